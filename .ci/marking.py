"""Marks a class of 30 by keyboard in Chromium, and checks that every file agrees with the marker.

Arguments: the grader, and a folder for screenshots.
"""

import csv
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from playwright.sync_api import BrowserContext, Page, expect, sync_playwright

GRADER, SHOTS = (Path(argument).resolve() for argument in sys.argv[1:])
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-component-update"]
SETTINGS = """version = 1
title = "The largest number"
[languages.python]
files = ["main.py"]
[[groups]]
name = "positive"
points = 50
[[groups]]
name = "negative"
points = 30
[[groups]]
name = "design"
kind = "manual"
points = 20
rubric = [
    { name = "long", points = -5, says = "Split `main` into smaller functions." },
    { name = "names", points = -2, says = "Give the variables names that say what they hold." },
]
"""
RIGHT = '''"""Prints the largest number on a line."""


def main():
    xs = [int(word) for word in input().split()]
    best = xs[0]
    for x in xs:
        if x > best:  # <script>document.title = "obeyed"</script>
            best = x
    print(best)


main()
'''
IDS = range(101, 131)
# These start from 0, and so fail alike where all numbers are negative.
CLUSTER = range(125, 131)
ON_LINE = "`max(xs)` does what this loop does, and says so in one word."
TO_CLUSTER = "What if every number is below zero?"


def write(name: str, text: str) -> None:
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def hand_in(student: int, source: str, name: str = "main.py") -> None:
    write(f"in/student_{student}_9{student}_{name}", source)


def set_up() -> None:
    write("fixtures/course.toml", 'version = 1\ntitle = "A course"\nexercises = ["largest"]\n')
    write("fixtures/largest/exercise.toml", SETTINGS)
    write("solutions/largest/main.py", RIGHT)
    for group, numbers, answer in [("positive", "3 9 4", 9), ("negative", "-3 -9", -3)]:
        write(f"fixtures/largest/{group}/1/input.txt", f"{numbers}\n")
        write(f"fixtures/largest/{group}/1/output.txt", f"{answer}\n")
    for student in IDS:
        source = RIGHT.replace("xs[0]", "0") if student in CLUSTER else RIGHT
        hand_in(student, f"{source}# {student}\n")
    hand_in(101, "<script>document.title = 'obeyed'</script>", "report.html")
    hand_in(101, "%PDF-1.4", "report.pdf")
    names = {103: "Åsa Mäki", 104: "Søren Maki", 120: "Li Mäkinen"}
    rows = [f"{own},{names.get(own, f'Student {own}')}\n" for own in IDS]
    write("roster.csv", "id,name\n" + "".join(rows))


def grade() -> None:
    command = [str(GRADER), "class", "largest", "in", "--out", "out", "--roster", "roster.csv"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


class Server:
    def __init__(self) -> None:
        command = [str(GRADER), "review", "out"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        self.address = next(line.strip() for line in self.process.stdout if "http://" in line)

    def page_of(self, student: int) -> str:
        return self.address.replace("index.html", f"review/{student}.html")

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()


def press(page: Page, keys: str) -> None:
    for key in keys:
        page.keyboard.press(key)


def type_in(page: Page, key: str, text: str) -> None:
    page.keyboard.press(key)
    page.keyboard.type(text)
    page.keyboard.press("Escape")


def arrive(page: Page, student: int) -> None:
    page.wait_for_url(re.compile(rf"/review/{student}\.html"))


def saved(page: Page, words: str = "Saved") -> None:
    expect(page.locator("#said.good")).to_contain_text(words)


def screenshots(page: Page, name: str) -> None:
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
    page.emulate_media(color_scheme="dark")
    page.screenshot(path=SHOTS / f"{name}-dark.png", full_page=True)
    page.emulate_media(color_scheme="light")
    page.screenshot(path=SHOTS / f"{name}-light.png", full_page=True)


def mark_in_turn(page: Page, students: range, scores: dict[int, int]) -> None:
    """Goes on without waiting for a save, as a quick marker does."""
    for student in students:
        arrive(page, student)
        keys, lost = [("0", 0), ("1", 5), ("2", 2), ("12", 7)][student % 4]
        press(page, keys + "u")
        scores[student] = 100 - lost
    arrive(page, students.stop)


def follow_a_filter(page: Page, index: str) -> None:
    page.goto(index)
    listed = page.locator("#students tbody tr:not([hidden]) th")
    for typed, found in [("maki, asa", ["103"]), ("soren", ["104"]), ("maki", ["103", "104", "120"])]:
        page.fill("#filter", typed)
        expect(listed).to_have_text(found)
    for _ in range(2):
        page.locator("#students th button").first.click()
    page.locator("#students").get_by_role("link", name="120").click()
    arrive(page, 120)
    press(page, "n")
    arrive(page, 104)
    expect(page.locator("#position")).to_have_text("2 of 3 listed")
    page.go_back()
    page.go_back()
    expect(listed).to_have_text(["120", "104", "103"])


def before_the_kill(page: Page, server: Server, scores: dict[int, int]) -> None:
    follow_a_filter(page, server.address)
    page.locator("#students").get_by_role("link", name="104").click()
    arrive(page, 104)
    press(page, "u")
    arrive(page, 103)

    page.goto(server.page_of(101))
    press(page, "jjjjjjj")
    type_in(page, "l", ON_LINE)
    expect(page.locator(".remark")).to_have_text(ON_LINE)
    press(page, "2")
    type_in(page, "c", "Clear and correct.")
    type_in(page, "t", "Show this in the lecture.")
    saved(page)
    expect(page.locator("#standing")).to_contain_text("98 of 100")
    assert page.locator(".source .keyword").count() > 0 and "obeyed" not in page.title()
    scores[101] = 98

    press(page, "u")
    arrive(page, 102)
    press(page, "jjjjjjjl")
    page.keyboard.type("loop")
    expect(page.locator("#line-comments button:visible")).to_have_text(ON_LINE)
    for key in ["Tab", "Enter", "Escape"]:
        page.keyboard.press(key)
    mark_in_turn(page, range(102, 115), scores)

    server.process.kill()
    server.process.wait()
    press(page, "1")
    expect(page.locator("#said.bad")).to_contain_text("Not saved")
    press(page, "u")
    expect(page.locator("#said.bad")).to_contain_text("Not saved")
    arrive(page, 115)


def mark_the_cluster(page: Page, scores: dict[int, int]) -> None:
    press(page, "1" + "j" * 6)
    type_in(page, "l", "Start from the first number.")
    type_in(page, "c", TO_CLUSTER)
    saved(page)
    press(page, "m")
    saved(page, "Saved for 5 other students")
    press(page, "z")
    saved(page, "Undid marking the cluster")
    expect(page.locator("#next-unmarked")).to_contain_text("5 left")
    press(page, "m")
    expect(page.locator("#next-unmarked")).to_contain_text("0 left")
    screenshots(page, "marking")

    page.get_by_role("button", name="Edit").first.click()
    page.fill("#item-editor input", "-4")
    page.keyboard.press("Enter")
    expect(page.locator("#standing")).to_contain_text("66 of 100")
    for student in scores:
        scores[student] += scores[student] in (93, 95)
    scores.update(dict.fromkeys(CLUSTER, 66))


def use_two_tabs(tabs: BrowserContext, server: Server) -> None:
    first, second = tabs.new_page(), tabs.new_page()
    for tab in (first, second):
        tab.goto(server.page_of(110))
    type_in(first, "c", "From the first tab.")
    saved(first)
    type_in(second, "c", "From the second tab.")
    expect(second.locator("#said.bad")).to_contain_text("changed elsewhere")
    expect(second.locator("#comment")).to_contain_text("From the first tab.")
    expect(second.locator("#to-student")).to_have_value("From the second tab.")
    first.goto(server.address.replace("index.html", "other-files/101/1-report.html.txt"))
    expect(first.locator("body")).to_contain_text("<script>")
    for tab in (first, second):
        tab.close()


def regrade_newer_work(page: Page, server: Server, scores: dict[int, int]) -> None:
    hand_in(101, f"# Now with a comment at the top.\n{RIGHT}")
    hand_in(126, RIGHT)
    grade()
    assert_files_agree({own: score for own, score in scores.items() if own not in (101, 126)})
    page.goto(server.page_of(101))
    expect(page.locator(".held")).to_contain_text("the work has changed")
    screenshots(page, "stale")
    press(page, "y")
    expect(page.locator(".remark")).to_have_attribute("data-line", "8")
    press(page, "u")
    arrive(page, 126)
    press(page, "y")
    saved(page)
    scores[126] = 96


def column(file: str, key: str, value: str) -> dict[int, int]:
    with open(f"out/{file}", encoding="utf-8-sig") as table:
        return {int(row[key]): int(row[value]) for row in csv.DictReader(table) if row[value]}


def assert_files_agree(scores: dict[int, int]) -> None:
    """Those who are not among `scores` must have none."""
    assert column("grades.csv", "id", "score") == scores
    assert column("canvas.csv", "ID", "The largest number") == scores
    index = Path("out/index.html").read_text()
    with zipfile.ZipFile("out/canvas-feedback.zip") as packed:
        pages = {int(name.split("_")[1]): packed.read(name).decode() for name in packed.namelist()}
    assert pages.keys() == scores.keys()
    for row in json.loads(Path("out/class.json").read_text())["rows"]:
        student = int(row["id"])
        feedback = Path(f"out/feedback/{student}.html").read_text()
        assert json.loads(Path(f"out/results/{student}.json").read_text())["student"] == row
        if student not in scores:
            assert "no final score yet" in feedback
            continue
        score = scores[student]
        assert row["tested"] + row["groups"]["design"] == score
        assert f"Score: {score} of 100<" in feedback and pages[student].endswith(feedback)
        assert f">{score} of 100 " in Path(f"out/review/{student}.html").read_text()
        assert re.search(rf'review/{student}\.html.*"number total">{score}<', index)
        assert (TO_CLUSTER in feedback) == (student in CLUSTER)
        assert ("does what this loop does" in feedback) == (student in (101, 102))
        assert "in the lecture" not in feedback and "second tab" not in feedback


def mark_two_groups(page: Page) -> None:
    """`0` means the group that is still unmarked, also before the first one's save is back."""
    report = '[[groups]]\nname = "report"\nkind = "manual"\npoints = 10\n'
    write("fixtures/largest/exercise.toml", SETTINGS.replace("= 50", "= 40") + report)
    hand_in(131, RIGHT)
    grade()
    with Server() as server:
        page.goto(server.page_of(131))
        page.evaluate("for (const key of '20') dispatchEvent(new KeyboardEvent('keydown', { key }))")
        expect(page.locator("#standing")).to_contain_text("98 of 100")


def mark(tabs: BrowserContext) -> None:
    page, errors = tabs.new_page(), list[object]()
    page.on("pageerror", lambda error: errors.append(error))
    scores: dict[int, int] = {}
    with Server() as server:
        before_the_kill(page, server, scores)
    with Server() as server:
        assert_files_agree(scores)
        page.goto(server.page_of(101))
        press(page, "u")
        mark_in_turn(page, range(115, CLUSTER.start), scores)
        mark_the_cluster(page, scores)
        use_two_tabs(tabs, server)
        regrade_newer_work(page, server, scores)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait() == 0
    assert len(scores) == len(IDS)
    assert_files_agree(scores)
    grade()
    assert_files_agree(scores)

    follow_a_filter(page, Path("out/index.html").resolve().as_uri())
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(Path("out/feedback/125.html").resolve().as_uri())
    screenshots(page, "feedback")
    mark_two_groups(page)
    assert not errors, errors


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        os.chdir(folder)
        set_up()
        grade()
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        expect.set_options(timeout=30_000)
        mark(browser.new_context(viewport={"width": 1360, "height": 860}))
    print("30 students were marked, and every file agrees.")


if __name__ == "__main__":
    main()
