//! What `watch` shows: as much of the report as fits, above a footer that is always there.

use unicode_width::UnicodeWidthStr;

use super::terminal::Size;
use crate::course::Exercise;
use crate::model::{CaseReport, ExerciseReport, Verdict};
use crate::render::style::{self, BAD, COMMAND, FAINT, GOOD, NOTICE, STRONG, paint};
use crate::render::{failure, text, words};
use crate::util::files;
use crate::util::invocation::Invocation;
use crate::workspace::progress::Progress;

pub enum Shown {
    Nothing,
    /// Of a run that is still going on.
    FirstFailure(Box<CaseReport>),
    Report(Box<ExerciseReport>),
    Error(String),
}

pub struct Screen<'a> {
    exercises: &'a [Exercise],
    progress: &'a Progress<'a>,
    grader: &'a Invocation,
    current: usize,
    done: Vec<bool>,
    shown: Shown,
    pub is_grading: bool,
    pub hint: String,
}

impl<'a> Screen<'a> {
    pub fn new(
        exercises: &'a [Exercise],
        current: usize,
        progress: &'a Progress,
        grader: &'a Invocation,
    ) -> Self {
        let (done, shown, hint) = (Vec::new(), Shown::Nothing, String::new());
        let mut screen = Self {
            exercises,
            progress,
            grader,
            current,
            done,
            shown,
            is_grading: true,
            hint,
        };
        screen.show(Shown::Nothing);
        screen
    }

    pub fn exercise(&self) -> &'a Exercise {
        &self.exercises[self.current]
    }

    pub fn report(&self) -> Option<&ExerciseReport> {
        match &self.shown {
            Shown::Report(report) => Some(report),
            _ => None,
        }
    }

    pub fn show(&mut self, shown: Shown) {
        self.shown = shown;
        self.hint.clear();
        self.done = self
            .exercises
            .iter()
            .map(|exercise| self.progress.is_done(exercise))
            .collect();
        self.done[self.current] = self
            .report()
            .is_some_and(|report| report.verdict == Verdict::Passed);
    }

    pub fn turn_to_next(&mut self) {
        self.current = (self.current + 1) % self.exercises.len();
        self.show(Shown::Nothing);
    }

    /// `size` is None where the output is not a terminal, and so has no end.
    pub fn draw(&self, size: Option<Size>) -> String {
        let (footer, bodies) = (self.footer(), self.bodies());
        let Some(Size { rows, columns }) = size else {
            return format!("{}{footer}\n", bodies[0]);
        };
        let height = |text: &str| -> usize {
            style::plain(text)
                .lines()
                .map(|line| line.width().div_ceil(columns).max(1))
                .sum()
        };
        let room = rows.saturating_sub(height(&footer));
        if let Some(body) = bodies.iter().find(|body| height(body) <= room) {
            return format!("{body}{footer}");
        }
        let check = self.grader.with(["check", &self.exercise().name]);
        let note = format!(
            "{}\n",
            paint(FAINT, format!("⟨no room for more; `{check}` shows all⟩"))
        );
        // The middle goes first: a failure's input stands there, and its difference at the end.
        let lines: Vec<&str> = bodies[bodies.len() - 1].split_inclusive('\n').collect();
        let fitting = |lines: &mut dyn Iterator<Item = &&str>, room: usize| {
            let mut used = 0;
            let fits = |line: &&&str| {
                used += height(line);
                used <= room
            };
            lines.take_while(fits).count()
        };
        let room = room.saturating_sub(height(&note));
        let tail = lines[lines.len() - fitting(&mut lines.iter().rev(), room / 2)..].concat();
        let head = lines[..fitting(&mut lines.iter(), room - height(&tail))].concat();
        head + &note + &tail + &footer
    }

    /// Ways to show the result, from the fullest to the leanest.
    fn bodies(&self) -> Vec<String> {
        let heading = text::heading(&self.exercise().name, &self.exercise().title);
        let (full, essential) = match &self.shown {
            Shown::Nothing => (Vec::new(), String::new()),
            Shown::Error(error) => (
                Vec::new(),
                format!("{} {error}\n\n", paint(BAD.bold(), "error:")),
            ),
            Shown::FirstFailure(case) => (Vec::new(), text::first_failure(case)),
            Shown::Report(report) => {
                let first = report
                    .featured()
                    .map(text::first_failure)
                    .unwrap_or_default();
                let with_rest = |listed| format!("{heading}{first}{}", text::rest(report, listed));
                let essential = match &report.build {
                    Some(build) => failure::in_full(None, report.verdict, build),
                    None if first.is_empty() => text::rest(report, 0),
                    None => {
                        text::mistakes(report)
                            .iter()
                            .fold(String::new(), |all, line| all + line + "\n")
                            + &first
                    }
                };
                (vec![with_rest(text::LISTED), with_rest(0)], essential)
            }
        };
        let dense = essential
            .lines()
            .filter(|line| !line.is_empty())
            .fold(String::new(), |all, line| all + line + "\n");
        // The list of failures is `check`'s, and so is the flag that it speaks of.
        let full = full
            .into_iter()
            .map(|body| body.replace("; --verbose lists them", ""));
        full.chain([heading.clone() + &essential, essential, dense])
            .collect()
    }

    fn footer(&self) -> String {
        let exercise = self.exercise();
        let done = self.done.iter().filter(|&&done| done).count();
        let step = |(index, &done): (usize, &bool)| match (done, index == self.current) {
            (true, _) => paint(GOOD, '■'),
            (false, true) => paint(NOTICE, '▶'),
            (false, false) => paint(FAINT, '□'),
        };
        let bar: String = self.done.iter().enumerate().map(step).collect();
        let state = match self.report() {
            _ if self.is_grading => paint(NOTICE, "grading…"),
            Some(report) if report.verdict == Verdict::Passed => {
                paint(GOOD.bold(), format!("passed, {}", words::points(report)))
            }
            Some(report) => paint(STRONG, words::points(report)),
            None => paint(BAD, "not graded"),
        };
        let file = files::shown(&exercise.folder().join(exercise.languages[0].main_file()));
        let keys = [("h", "hint"), ("n", "next"), ("q", "quit")]
            .map(|(key, action)| format!("{} {action}", paint(COMMAND.bold(), key)));
        format!(
            "{}{bar} {done} of {} done  {}: {state}\nEdit {}   {}",
            self.hint,
            self.exercises.len(),
            exercise.name,
            paint(STRONG, file),
            keys.join("  ")
        )
    }
}
