//! Regrades on every save. Grading has a thread of its own, so the keys always answer.

use std::io::{self, Read};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use super::screen::{Screen, Shown};
use super::terminal::{self, Terminal};
use crate::course::Exercise;
use crate::engine::Listener;
use crate::model::CaseReport;
use crate::render::hint::hint;
use crate::submission::Found;
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::files::Files;
use crate::util::invocation::Invocation;
use crate::workspace::progress::Progress;

/// Files are polled, since WSL2 and network drives drop the events that would announce a save.
const POLL: Duration = Duration::from_millis(25);
/// How long a file may be missing or empty before we believe it: editors save by way of both.
const SAVE_TAKES: Duration = Duration::from_millis(300);

enum Event {
    Key(u8),
    /// From the run with this number.
    Run(u64, Shown),
}

/// Watches `exercises[start]`, and then whichever the user turns to, until they quit.
pub fn watch(
    exercises: &[Exercise],
    start: usize,
    progress: &Progress,
    grader: &Invocation,
    cancel: &Cancel,
) -> Result<()> {
    let terminal = Terminal::take_over()?;
    let (sender, events) = mpsc::channel();
    let keys = sender.clone();
    // Never joined: a read of the keyboard cannot be cancelled.
    thread::spawn(move || {
        io::stdin()
            .lock()
            .bytes()
            .map_while(Result::ok)
            .try_for_each(|key| keys.send(Event::Key(key)).ok())
    });

    thread::scope(|scope| {
        let screen = Screen::new(exercises, start, progress, grader);
        let mut watcher = Watcher {
            screen,
            progress,
            sender,
            cancel,
            run: Run::default(),
            graded: None,
            unsettled_since: None,
        };
        let mut drawn = String::new();
        while cancel.check().is_ok() {
            watcher.look_for_save(scope);
            let picture = watcher.screen.draw(terminal.size());
            if picture != drawn {
                terminal.show(&picture)?;
                drawn = picture;
            }
            match events.recv_timeout(POLL) {
                Ok(Event::Key(b'q' | b'Q' | terminal::CTRL_D)) => return Ok(()),
                Ok(Event::Key(b'h' | b'H')) => watcher.give_hint(),
                Ok(Event::Key(b'n' | b'N')) => watcher.turn_to_next(),
                Ok(Event::Run(number, news)) if number == watcher.run.number => watcher.hear(news),
                _ => {}
            }
        }
        Err(Error::Cancelled)
    })
}

struct Watcher<'a> {
    screen: Screen<'a>,
    progress: &'a Progress<'a>,
    sender: Sender<Event>,
    cancel: &'a Cancel,
    run: Run,
    /// The files that the run is of; none of them if they were missing.
    graded: Option<Files>,
    unsettled_since: Option<Instant>,
}

/// The latest run. Dropping it, for a newer one or to quit, kills what it has started.
#[derive(Default)]
struct Run {
    number: u64,
    cancel: Cancel,
}

impl Drop for Run {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

impl<'a> Watcher<'a> {
    fn look_for_save<'scope>(&mut self, scope: &'scope Scope<'scope, '_>)
    where
        'a: 'scope,
    {
        let exercise = self.screen.exercise();
        let work = self.progress.work(exercise);
        let files = work
            .as_ref()
            .ok()
            .and_then(|found| found.as_ref().ok())
            .map(|own| own.files.clone())
            .unwrap_or_default();
        if self.graded.as_ref() == Some(&files) {
            self.unsettled_since = None;
            return;
        }
        let is_mid_save = files.is_empty() || files.values().any(Vec::is_empty);
        if is_mid_save
            && self
                .unsettled_since
                .get_or_insert_with(Instant::now)
                .elapsed()
                < SAVE_TAKES
        {
            return;
        }
        (self.graded, self.unsettled_since) = (Some(files), None);
        self.run = Run {
            number: self.run.number + 1,
            cancel: self.cancel.child(),
        };
        self.screen.is_grading = true;

        let mut reporter = Reporter {
            sender: self.sender.clone(),
            run: self.run.number,
        };
        let (progress, cancel) = (self.progress, self.run.cancel.clone());
        scope.spawn(move || {
            let report =
                work.and_then(|work: Found| progress.grade(exercise, work, &mut reporter, &cancel));
            reporter.send(match report {
                Ok(report) => Shown::Report(Box::new(report)),
                Err(error) => Shown::Error(error.to_string()),
            });
        });
    }

    fn hear(&mut self, news: Shown) {
        self.screen.is_grading = matches!(news, Shown::FirstFailure(_));
        self.screen.show(news);
    }

    fn give_hint(&mut self) {
        self.screen.hint = match self.screen.report() {
            Some(report) => hint(
                report,
                self.progress
                    .next_hint(self.screen.exercise(), report)
                    .as_ref(),
            ),
            None => "Hints come once the work has been graded.\n".to_owned(),
        };
    }

    fn turn_to_next(&mut self) {
        self.screen.turn_to_next();
        self.run = Run {
            number: self.run.number + 1,
            cancel: Cancel::default(),
        };
        self.graded = None;
    }
}

struct Reporter {
    sender: Sender<Event>,
    run: u64,
}

impl Reporter {
    fn send(&self, news: Shown) {
        // Nobody listens once the user has quit.
        let _ = self.sender.send(Event::Run(self.run, news));
    }
}

impl Listener for Reporter {
    fn first_failure(&mut self, case: &CaseReport) {
        self.send(Shown::FirstFailure(Box::new(case.clone())));
    }
}
