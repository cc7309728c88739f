//! `grader watch`, in a real pseudo-terminal.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::process::Child;
use std::sync::{Arc, Mutex};

use crate::common::tally::{self, LIB, RIGHT, hanging};
use crate::common::{Scratch, wait_until};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
use rustix::termios::{Winsize, tcgetattr, tcsetwinsize};

const ROWS: u16 = 24;
const CLEAR: &str = "\x1B[H\x1B[J";

struct Watch {
    course: Scratch,
    grader: Child,
    keyboard: File,
    terminal: File,
    modes_before: String,
    output: Arc<Mutex<Vec<u8>>>,
}

fn set_rows(terminal: &File, rows: u16) {
    let size = Winsize {
        ws_row: rows,
        ws_col: 80,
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
        set_rows(&terminal, ROWS);
        let modes_before = format!("{:?}", tcgetattr(&terminal).unwrap());

        let end = || terminal.try_clone().unwrap();
        let mut command = course.process("watch");
        command.env("TERM", "xterm").env("NO_COLOR", "1");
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

    /// Waits for a whole screen that has `text`. Every screen must fit, and have its footer.
    fn sees(&self, text: &str) {
        let mut screen = String::new();
        wait_until(&format!("the screen has {text:?}"), || {
            self.output()
                .rsplit(CLEAR)
                .next()
                .unwrap()
                .clone_into(&mut screen);
            screen.contains(text) && screen.contains("h hint  n next  q quit")
        });
        assert!(
            screen.contains("Edit exercises/") && screen.contains(" done "),
            "{screen}"
        );
        assert!(screen.lines().count() <= ROWS.into(), "{screen}");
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
    watch.sees("1 of 2 done  tally: passed, 100 of 100");
    watch.press("n");
    watch.sees("1 of 2 done  reverse: 0 of 100");
    watch.press("q");
    watch.ends_tidily(0);
}

#[test]
fn a_failure_too_tall_for_the_screen_keeps_its_difference() {
    let mut watch = Watch::start(Scratch::tally());
    watch.sees("not implemented yet");
    set_rows(&watch.terminal, 9);
    let titled = "pub fn print(&self) { println!(\"Board\");";
    watch.save_by_rename(&tally::with(&[("pub fn print(&self) {", titled)]));
    watch.sees("no room for more");
    watch.sees("yours 2 │ Board");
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
