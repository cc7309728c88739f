//! Kills and stops from outside, and work that does the same to itself.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Output, Stdio};
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use super::{BOTH, Way, reasons, side_by_side};
use crate::common::{Scratch, assert_has, double, report, tally, wait_until};

/// A grader at work, with a `TMPDIR` by which its processes are told from all others.
struct Running {
    grader: Child,
    temporary: TempDir,
    /// The processes that ran before it, which are not worth a look every 2 ms.
    earlier: HashSet<OsString>,
}

impl Running {
    fn start(course: &Scratch, line: &str) -> Self {
        let temporary = open_folder();
        let earlier = all_processes().map(|entry| entry.file_name()).collect();
        let mut grader = course.process(line);
        grader.env("TMPDIR", temporary.path());
        let grader = grader
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        Self {
            grader,
            temporary,
            earlier,
        }
    }

    /// Those of its confined processes whose program has one of these `names`.
    fn processes(&self, names: &[&str]) -> Vec<Pid> {
        let own = |entry: fs::DirEntry| {
            let folder = entry.path().join("cwd").read_link().ok()?;
            let name = fs::read_to_string(entry.path().join("comm")).ok()?;
            let is_own = folder.starts_with(&self.temporary) && names.contains(&name.trim());
            Pid::from_raw(entry.file_name().to_str()?.parse().ok()?).filter(|_| is_own)
        };
        let new = all_processes().filter(|entry| !self.earlier.contains(&entry.file_name()));
        new.filter_map(own).collect()
    }

    fn case(&self) -> Pid {
        wait_until("a case runs", || !self.processes(&["sh"]).is_empty());
        self.processes(&["sh"])[0]
    }

    /// Kills up to `most` such processes, until the grader ends. Tells how many that was.
    fn kill_each(&mut self, names: &[&str], most: usize) -> usize {
        let mut killed = Vec::new();
        while killed.len() < most && self.grader.try_wait().unwrap().is_none() {
            for process in self.processes(names) {
                if !killed.contains(&process) && kill_process(process, Signal::KILL).is_ok() {
                    killed.push(process);
                }
            }
            sleep(Duration::from_millis(2));
        }
        killed.len()
    }

    fn finish(self) -> Output {
        self.grader.wait_with_output().unwrap()
    }
}

fn all_processes() -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir("/proc").unwrap().flatten()
}

fn open_folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o755)).unwrap();
    folder
}

/// Right work, whose case `small/one` does not end until the gate is opened.
struct Gated {
    course: Scratch,
    gate: PathBuf,
    _folder: TempDir,
}

impl Gated {
    /// `first` is a line of the work's own.
    fn new(first: &str) -> Self {
        let (course, folder) = (Scratch::double(), open_folder());
        fs::remove_dir_all(course.path("fixtures/double/small/two")).unwrap();
        let gate = folder.path().join("open");
        let waits = format!("until [ -e '{}' ]; do :; done", gate.display());
        course.write("in/ada.sh", format!("{first}\n{waits}\n{}", double::RIGHT));
        Self {
            course,
            gate,
            _folder: folder,
        }
    }

    fn open(&self) {
        fs::write(&self.gate, "").unwrap();
    }
}

#[test]
fn a_case_that_is_killed_once_is_run_again() {
    // The last is how a JVM takes SIGTERM.
    let faults =
        [Signal::KILL, Signal::TERM, Signal::SEGV, Signal::XCPU].map(|signal| (signal, ""));
    for (signal, first) in faults
        .into_iter()
        .chain([(Signal::TERM, "trap 'exit 143' TERM")])
    {
        for way in BOTH {
            let work = Gated::new(first);
            let running = Running::start(&work.course, &way.line("double", "ada.sh"));
            kill_process(running.case(), signal).unwrap();
            work.open();
            let run = running.finish();
            assert_eq!(
                way.score(&work.course, &run),
                Some(100),
                "{signal:?}: {run:?}"
            );
        }
    }
}

#[test]
fn a_case_that_is_always_killed_has_no_score_and_nothing_is_stored() {
    side_by_side(BOTH, |way| {
        let (work, line) = (Gated::new(""), way.line("double", "ada.sh"));
        let mut running = Running::start(&work.course, &line);
        running.kill_each(&["sh"], usize::MAX);
        let run = running.finish();
        assert_eq!(way.score(&work.course, &run), None);
        assert_has(
            &reasons(&work.course, &run),
            "sh was killed from outside, by signal 9",
        );
        work.open();
        way.assert_full_marks(&work.course, &line);
    });
}

const LINKERS: [&str; 5] = ["cc", "collect2", "ld", "ld.lld", "rust-lld"];

#[test]
fn a_killed_compiler_or_linker_is_no_compile_error() {
    let once = [
        (Way::Check, &["rustc"][..], 1),
        (Way::Check, &LINKERS[1..], 1),
    ];
    let always = [
        (Way::Class, &["rustc"][..], usize::MAX),
        (Way::Class, &LINKERS, usize::MAX),
    ];
    side_by_side(once.into_iter().chain(always), |(way, names, most)| {
        let (course, line) = (Scratch::tally(), way.line("tally", "ada.rs"));
        course.write("in/ada.rs", tally::RIGHT);
        // A process that is quick may slip through unseen.
        wait_until("one is killed", || {
            let _ = fs::remove_dir_all(course.path("out"));
            let mut running = Running::start(&course, &line);
            let killed = running.kill_each(names, most);
            let run = running.finish();
            let score = way.score(&course, &run);
            assert!(
                score == Some(100) || (score.is_none() && most > 1),
                "{names:?}: {run:?}"
            );
            killed > 0
        });
        way.assert_full_marks(&course, &line);
    });
}

#[test]
fn work_that_signals_itself_has_failed() {
    let works = [
        ("kill -KILL $$", "crashed"),
        ("kill -TERM $$", "crashed"),
        ("kill -SEGV $$", "crashed"),
        ("exit 137", "crashed"),
        ("kill -STOP $$", "timed_out"),
        ("echo No space left on device >&2; exit 1", "crashed"),
        ("echo Resource temporarily unavailable", "wrong_output"),
    ];
    side_by_side(works, |(line, verdict)| {
        let course = Scratch::double();
        let report = report(&mut course.check_file("mine.sh", line, "--case small/one"));
        assert_eq!(report["verdict"], verdict, "{line}");
    });
}

/// A process that is traced shows a small letter.
fn is_stopped(process: Pid) -> bool {
    let status = Path::new("/proc").join(process.to_string()).join("status");
    fs::read_to_string(status).is_ok_and(|status| status.to_lowercase().contains("state:\tt"))
}

/// That two minutes count no more than these seconds is a unit test of the grader's clock.
#[test]
fn a_suspended_job_loses_nothing() {
    let suspend = |way: Way, stops_grader: bool, stops_case: bool| {
        let work = Gated::new("");
        let running = Running::start(&work.course, &way.line("double", "ada.sh"));
        let (grader, case) = (Pid::from_child(&running.grader), running.case());
        let both = [(grader, stops_grader), (case, stops_case)];
        let stopped = both
            .into_iter()
            .filter(|&(_, stops)| stops)
            .map(|(process, _)| process);
        for process in stopped.clone() {
            kill_process(process, Signal::STOP).unwrap();
            wait_until("it stops", || is_stopped(process));
        }
        work.open();
        if stops_grader {
            sleep(Duration::from_millis(2500));
            stopped
                .rev()
                .for_each(|process| kill_process(process, Signal::CONT).unwrap());
        }
        let run = running.finish();
        assert_eq!(way.score(&work.course, &run), Some(100), "{run:?}");
    };
    side_by_side(BOTH, |way| {
        let stops = [(true, true), (true, false), (false, true)];
        side_by_side(stops, |(grader, case)| suspend(way, grader, case));
    });
}
