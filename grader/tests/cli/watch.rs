//! `grader watch`, in a real pseudo-terminal.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::process::Child;
use std::sync::{Arc, Mutex};

use crate::common::tally::{self, LIB, RIGHT, hanging};
use crate::common::{Scratch, assert_has, wait_until};
use rustix::process::{Pid, Signal, ioctl_tiocsctty, kill_process, setsid};
use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
use rustix::termios::{Winsize, tcgetattr, tcgetwinsize, tcsetwinsize};

const CLEAR: &str = "\x1B[1;1H\x1B[J";
const DOWN: &str = "\x1B[B";
const END: &str = "\x1B[F";

struct Watch {
    course: Scratch,
    grader: Child,
    keyboard: File,
    terminal: File,
    modes_before: String,
    output: Arc<Mutex<Vec<u8>>>,
}

fn set_size(terminal: &File, columns: u16, rows: u16) {
    let size = Winsize {
        ws_row: rows,
        ws_col: columns,
        ws_xpixel: 0,
        ws_ypixel: 0,
    };
    tcsetwinsize(terminal, size).unwrap();
}

impl Watch {
    fn start(course: Scratch) -> Self {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let keyboard = File::from(openpt(flags).unwrap());
        unlockpt(&keyboard).unwrap();
        let terminal = File::from(ioctl_tiocgptpeer(&keyboard, flags).unwrap());
        set_size(&terminal, 80, 24);
        let modes_before = format!("{:?}", tcgetattr(&terminal).unwrap());

        let end = || terminal.try_clone().unwrap();
        let mut command = course.process("watch");
        command.env("TERM", "xterm").env("NO_COLOR", "1");
        // Else the grader would measure the terminal in which the tests were started.
        let own_session = || {
            setsid()?;
            Ok(ioctl_tiocsctty(rustix::stdio::stdin())?)
        };
        // SAFETY: two system calls, which neither allocate nor lock.
        #[expect(unsafe_code, reason = "std has no way to start a session")]
        unsafe {
            command.pre_exec(own_session);
        }
        let grader = command
            .stdin(end())
            .stdout(end())
            .stderr(end())
            .spawn()
            .unwrap();
        let output = Arc::new(Mutex::new(Vec::new()));
        let (mut screen, seen) = (keyboard.try_clone().unwrap(), Arc::clone(&output));
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = screen.read(&mut buffer) {
                seen.lock().unwrap().extend(&buffer[..length]);
            }
        });
        Self {
            course,
            grader,
            keyboard,
            terminal,
            modes_before,
            output,
        }
    }

    fn output(&self) -> String {
        String::from_utf8_lossy(&self.output.lock().unwrap()).into_owned()
    }

    /// Waits for a whole screen that has `text`, and returns it. It must fit, and have its footer.
    fn sees(&self, text: &str) -> String {
        let (size, mut screen) = (tcgetwinsize(&self.terminal).unwrap(), String::new());
        wait_until(&format!("the screen has {text:?}"), || {
            screen = self
                .output()
                .rsplit(CLEAR)
                .next()
                .unwrap()
                .replace('\r', "");
            let is_whole =
                screen.contains("q quit") && screen.lines().count() == usize::from(size.ws_row);
            is_whole && screen.contains(text)
        });
        assert!(screen.contains(" done"), "{screen}");
        let fits = |line: &str| line.chars().count() <= size.ws_col.into();
        assert!(screen.lines().all(fits), "{screen}");
        screen
    }

    /// As vim does: the file is gone for a moment, and comes back as another.
    fn save_by_rename(&self, source: &str) {
        let lib = self.course.path(LIB);
        let draft = self.course.write("exercises/tally/src/.lib.rs.new", source);
        fs::rename(&lib, lib.with_extension("rs~")).unwrap();
        fs::rename(draft, lib).unwrap();
    }

    fn press(&mut self, key: &str) {
        self.keyboard.write_all(key.as_bytes()).unwrap();
    }

    fn ends_tidily(mut self, status: i32) {
        assert_eq!(self.grader.wait().unwrap().code(), Some(status));
        assert_eq!(
            format!("{:?}", tcgetattr(&self.terminal).unwrap()),
            self.modes_before
        );
        wait_until("the cursor and the first screen are back", || {
            self.output().contains("\x1B[?25h\x1B[?1049l")
        });
        self.course.assert_nothing_is_left();
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.grader.kill();
    }
}

#[test]
fn regrades_on_save_and_answers_its_keys() {
    let course = Scratch::tally();
    course.run("new reverse").success();
    let mut watch = Watch::start(course);
    watch.sees("not implemented yet; start with");
    watch.save_by_rename(&tally::with(&[tally::LARGEST_REPEAT]));
    watch.sees("You report the largest repeat");
    for step in ["Hint 1 of 3 for `repeats`", "Hint 2 of 3"] {
        watch.press("h");
        watch.sees(step);
    }
    watch.save_by_rename(RIGHT);
    let passed = watch.sees("1 of 2 done  exercises/tally/src/lib.rs: passed, 100 of 100");
    assert_has(&passed, "Next comes reverse");
    watch.press("n");
    watch.sees("exercises/reverse/src/lib.rs: 0 of 100");
    watch.press("p");
    watch.sees("tally/src/lib.rs: passed");
    watch.press("l");
    watch.sees("▶ ✓ tally    100/100  done");
    watch.press(&format!("{DOWN}\r"));
    watch.sees("exercises/reverse/src/lib.rs: 0 of 100");
    watch.press("q");
    watch.ends_tidily(0);
}

#[test]
fn it_leads_through_the_groups_in_their_order() {
    let course = Scratch::tally();
    course.write(LIB, tally::with(&[tally::UNDRAWN, tally::LARGEST_REPEAT]));
    let screen = Watch::start(course).sees("go on with: draw");
    let [unwritten, wrong] = ["go on with", "✗ repeats/"].map(|text| screen.find(text).unwrap());
    assert!(unwritten < wrong, "{screen}");
}

#[test]
fn the_assignment_scrolls_and_a_reset_is_asked_about_first() {
    let course = Scratch::tally();
    let steps: Vec<String> = (1..=60).map(|step| format!("- step {step}\n")).collect();
    course.write("exercises/tally/README.md", steps.concat());
    course.write(LIB, "fn");
    let mut watch = Watch::start(course);
    watch.sees("does not compile");
    watch.press("a");
    assert!(!watch.sees("• step 1\n").contains("step 60"));
    watch.press(DOWN);
    assert!(watch.sees("↑↓ more").starts_with("• step 2\n"));
    watch.press(END);
    watch.sees("• step 60\n");

    watch.press("r");
    watch.sees("Start tally afresh?");
    watch.press("na");
    watch.sees("does not compile");
    assert_eq!(watch.course.read(LIB), "fn");
    watch.press("ry");
    let afresh = watch.sees("not implemented yet");
    assert_has(&afresh, "kept in .grader/backups/tally-1/src/lib.rs");
    assert_eq!(
        watch.course.read(".grader/backups/tally-1/src/lib.rs"),
        "fn"
    );
    // Ctrl-C, which comes as a key.
    watch.press("\x03");
    watch.ends_tidily(130);
}

#[test]
fn a_small_window_keeps_the_input_that_failed_and_the_difference() {
    let settings = "title = 'Sums'\n[languages.shell]\nfiles = ['sum.sh']\n\
        run = ['sh', '{build}/sum.sh']\n[[groups]]\nname = 'all'\npoints = 100\n";
    let course = Scratch::exercise("sums", settings);
    let part = |number: u8| {
        format!(
            "# Part {number}\n{}",
            format!("{number} {number} {number}\n").repeat(9)
        )
    };
    course.case("all/three", &[1, 2, 3].map(part).concat(), "27\n54\n81\n");
    course.write("exercises/sums/sum.sh", "echo 27; echo 45; echo 81");
    let mut watch = Watch::start(course);
    let mut screens = Vec::new();
    for (columns, rows) in [(80, 24), (140, 12), (40, 16)] {
        set_size(&watch.terminal, columns, rows);
        let screen = watch.sees("0 of 100");
        screens.extend(screen.lines().map(|line| line.trim_end().to_owned()));
        screens.push("═".repeat(columns.into()));
    }
    insta::assert_snapshot!(screens.join("\n"));
    watch.press(END);
    watch.sees("yours  2 │ 45");
    watch.press("q");
    watch.ends_tidily(0);
}

#[test]
fn a_save_overtakes_a_hanging_run() {
    let course = Scratch::tally();
    // Each of the other cases would hang for a minute, which in all is longer than `sees` waits.
    course.short_limit("print/1-empty");
    let mut watch = Watch::start(course);
    watch.save_by_rename(&hanging());
    watch.sees("took too long");
    watch.save_by_rename(RIGHT);
    watch.sees("passed, 100 of 100");
    assert!(
        !watch.output().contains("skipped after two time-outs"),
        "the overtaken run was finished"
    );
    assert_eq!(watch.course.processes().len(), 0);

    watch.save_by_rename(&hanging());
    watch.course.wait_for_a_case();
    watch.press("q");
    watch.ends_tidily(0);
}

#[test]
fn an_interrupt_gives_the_terminal_back() {
    let watch = Watch::start(Scratch::tally());
    watch.save_by_rename(&hanging());
    watch.course.wait_for_a_case();
    kill_process(Pid::from_child(&watch.grader), Signal::INT).unwrap();
    watch.ends_tidily(130);
}
