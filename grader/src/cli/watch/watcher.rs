//! Regrades on every save. Grading has a thread of its own, so the keys always answer.

use std::sync::mpsc::{self, Sender};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use crossterm::event::KeyCode;

use super::result::Outcome;
use super::screen::{Page, Screen};
use super::terminal::{Key, Terminal};
use crate::cli::choice::Choice;
use crate::cli::console;
use crate::course::Exercise;
use crate::diagnose::Listener;
use crate::model::{Case, CaseReport, Rerun};
use crate::submission::Found;
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::files::{self, Files};
use crate::util::invocation::Invocation;
use crate::workspace::progress::Progress;
use crate::workspace::{self, reset::reset};

/// Files are polled, since WSL2 and network drives drop the events that would announce a save.
const POLL: Duration = Duration::from_millis(25);
/// How long a file may be missing or empty before we believe it: editors save by way of both.
const SAVE_TAKES: Duration = Duration::from_millis(300);

enum Event {
    Key(Key),
    /// From the run with this number.
    Run(u64, Outcome),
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
    terminal.listen(move |key| drop(keys.send(Event::Key(key))));

    thread::scope(|scope| {
        let screen = Screen::new(exercises, start, progress, grader);
        let mut watcher = Watcher {
            screen,
            progress,
            grader,
            sender,
            cancel,
            run: Run::default(),
            graded: None,
            unsettled_since: None,
            is_asking_to_reset: false,
        };
        let mut drawn = None;
        while cancel.check().is_ok() {
            let has_changed = watcher.look_for_save(scope);
            let size = console::size();
            if has_changed || drawn != Some(size) {
                terminal.show(&watcher.screen.draw(size))?;
                drawn = Some(size);
            }
            let Ok(first) = events.recv_timeout(POLL) else {
                continue;
            };
            // All that has come, so that a key that is held down does not queue up pictures.
            for event in [first].into_iter().chain(events.try_iter()) {
                match event {
                    Event::Key(Key::Interrupt) => return Err(Error::Cancelled),
                    Event::Key(Key::Plain(KeyCode::Char('q'))) => return Ok(()),
                    Event::Key(Key::Plain(key)) => watcher.answer(key),
                    Event::Run(number, news) if number == watcher.run.number => watcher.hear(news),
                    Event::Run(..) => continue,
                }
                drawn = None;
            }
        }
        Err(Error::Cancelled)
    })
}

struct Watcher<'a> {
    screen: Screen<'a>,
    progress: &'a Progress<'a>,
    grader: &'a Invocation,
    sender: Sender<Event>,
    cancel: &'a Cancel,
    run: Run,
    /// The files that the run is of; none of them if they were missing.
    graded: Option<Files>,
    unsettled_since: Option<Instant>,
    is_asking_to_reset: bool,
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
    /// Starts a run if the files have changed, and tells whether they have.
    fn look_for_save<'scope>(&mut self, scope: &'scope Scope<'scope, '_>) -> bool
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
            return false;
        }
        let is_mid_save = files.is_empty() || files.values().any(Vec::is_empty);
        if is_mid_save
            && self
                .unsettled_since
                .get_or_insert_with(Instant::now)
                .elapsed()
                < SAVE_TAKES
        {
            return false;
        }
        if self.graded.is_some() {
            self.screen.open(Page::Result);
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
            exercise,
            grader: self.grader,
        };
        let (progress, cancel) = (self.progress, self.run.cancel.clone());
        scope.spawn(move || {
            let report =
                work.and_then(|work: Found| progress.grade(exercise, work, &mut reporter, &cancel));
            reporter.send(match report {
                Ok(report) => Outcome::Report(Box::new(report)),
                Err(error) => Outcome::Error(error.to_string()),
            });
        });
        true
    }

    fn hear(&mut self, news: Outcome) {
        self.screen.is_grading = matches!(news, Outcome::FirstFailure(_));
        self.screen.show(news);
    }

    fn answer(&mut self, key: KeyCode) {
        let screen = &mut self.screen;
        screen.notice = None;
        if std::mem::take(&mut self.is_asking_to_reset) {
            if key == KeyCode::Char('y') {
                self.screen.notice = Some(self.reset().unwrap_or_else(|error| error.to_string()));
            }
            return;
        }
        let (exercise, count) = (screen.exercise(), screen.exercises.len());
        let (current, page) = (
            screen.current,
            screen.room.saturating_sub(1).max(1).cast_signed(),
        );
        match (key, &screen.page) {
            (KeyCode::Up | KeyCode::Char('k'), _) => screen.scroll(-1),
            (KeyCode::Down | KeyCode::Char('j'), _) => screen.scroll(1),
            (KeyCode::PageUp | KeyCode::Char('b'), _) => screen.scroll(-page),
            (KeyCode::PageDown | KeyCode::Char(' '), _) => screen.scroll(page),
            (KeyCode::Home, _) => screen.scroll(isize::MIN),
            (KeyCode::End, _) => screen.scroll(isize::MAX),
            (KeyCode::Esc, _)
            | (KeyCode::Char('a'), Page::Assignment(_))
            | (KeyCode::Char('l'), Page::List(_)) => screen.open(Page::Result),
            (KeyCode::Enter, &Page::List(chosen)) => self.turn_to(chosen),
            (KeyCode::Char('l'), _) => screen.open(Page::List(current)),
            (KeyCode::Char('a'), _) => match workspace::assignment(exercise) {
                Ok(markdown) => screen.open(Page::Assignment(markdown)),
                Err(error) => screen.notice = Some(error.to_string()),
            },
            (KeyCode::Char('h'), _) => match screen.outcome.report() {
                Some(report) => screen.open(Page::Hint(self.progress.next_hint(exercise, report))),
                None => screen.notice = Some("Hints come once the work is graded.".to_owned()),
            },
            (KeyCode::Char('n'), _) => self.turn_to(self.screen.next()),
            (KeyCode::Char('p'), _) => self.turn_to((current + count - 1) % count),
            (KeyCode::Char('r'), _) => {
                self.is_asking_to_reset = true;
                screen.notice = Some(format!(
                    "Start {} afresh? A copy of your work is kept. y yes  n no",
                    exercise.name
                ));
            }
            _ => {}
        }
    }

    /// Returns what to tell the user. The new files are graded as any save is.
    fn reset(&self) -> Result<String> {
        let exercise = self.screen.exercise();
        let backups: Vec<String> = reset(exercise)?
            .backups
            .iter()
            .map(|path| files::shown(path))
            .collect();
        self.progress.forget_hints(exercise);
        Ok(match &backups[..] {
            [] => "It is as it was at the start.".to_owned(),
            _ => format!("Your work is kept in {}", backups.join(", ")),
        })
    }

    fn turn_to(&mut self, index: usize) {
        self.screen.current = index;
        self.screen.open(Page::Result);
        self.screen.show(Outcome::Nothing);
        self.run = Run {
            number: self.run.number + 1,
            cancel: Cancel::default(),
        };
        self.graded = None;
    }
}

struct Reporter<'a> {
    sender: Sender<Event>,
    run: u64,
    exercise: &'a Exercise,
    grader: &'a Invocation,
}

impl Reporter<'_> {
    fn send(&self, news: Outcome) {
        // Nobody listens once the user has quit.
        let _ = self.sender.send(Event::Run(self.run, news));
    }
}

impl Listener for Reporter<'_> {
    fn rerun(&mut self, case: &Case, is_shrunk: bool) -> Option<Rerun> {
        Some(Choice::default().rerun(self.grader, self.exercise, case, is_shrunk))
    }

    fn first_failure(&mut self, case: &CaseReport) {
        self.send(Outcome::FirstFailure(Box::new(case.clone())));
    }
}
