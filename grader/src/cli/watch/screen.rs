//! What `watch` shows: a page that scrolls, above a footer that is always there.

use super::footer::Footer;
use super::result::Outcome;
use crate::cli::list;
use crate::course::Exercise;
use crate::model::Hints;
use crate::render::assignment::assignment;
use crate::render::hint::hint;
use crate::render::layout::{Layout, paragraphs};
use crate::render::style::{BAD, COMMAND, FAINT, GOOD, NOTICE, PLAIN, STRONG, paint};
use crate::render::{text, words};
use crate::util::files;
use crate::util::invocation::Invocation;
use crate::workspace::progress::Progress;

pub enum Page {
    Result,
    /// The result, below the hints for it. None if no group fails.
    Hint(Option<Hints>),
    /// Its Markdown.
    Assignment(String),
    /// With the exercise that is pointed at.
    List(usize),
}

pub struct Screen<'a> {
    pub exercises: &'a [Exercise],
    progress: &'a Progress<'a>,
    grader: &'a Invocation,
    pub current: usize,
    states: Vec<list::State>,
    pub outcome: Outcome,
    pub is_grading: bool,
    pub page: Page,
    /// How many lines of the page are above the window, and how many the window last held.
    scrolled: usize,
    pub room: usize,
    /// A question or an answer, which stands until the next key.
    pub notice: Option<String>,
}

impl<'a> Screen<'a> {
    pub fn new(
        exercises: &'a [Exercise],
        current: usize,
        progress: &'a Progress,
        grader: &'a Invocation,
    ) -> Self {
        let mut screen = Self {
            exercises,
            progress,
            grader,
            current,
            states: Vec::new(),
            outcome: Outcome::Nothing,
            is_grading: true,
            page: Page::Result,
            scrolled: 0,
            room: 0,
            notice: None,
        };
        screen.show(Outcome::Nothing);
        screen
    }

    pub fn exercise(&self) -> &'a Exercise {
        &self.exercises[self.current]
    }

    pub fn show(&mut self, outcome: Outcome) {
        self.outcome = outcome;
        let state = |exercise| list::State::known(exercise, self.progress);
        self.states = self.exercises.iter().map(state).collect();
        if matches!(self.page, Page::Result | Page::Hint(_)) {
            self.open(Page::Result);
        }
    }

    pub fn open(&mut self, page: Page) {
        (self.page, self.scrolled) = (page, 0);
    }

    /// Moves the window, or the pointer in the list.
    pub fn scroll(&mut self, lines: isize) {
        match &mut self.page {
            Page::List(at) => {
                *at = at
                    .saturating_add_signed(lines)
                    .min(self.exercises.len() - 1);
            }
            _ => self.scrolled = self.scrolled.saturating_add_signed(lines),
        }
    }

    /// The exercise that `n` turns to: after a pass, the next that is not done.
    pub fn next(&self) -> usize {
        let open = self.next_open().filter(|_| self.outcome.has_passed());
        open.unwrap_or((self.current + 1) % self.exercises.len())
    }

    fn next_open(&self) -> Option<usize> {
        let mut others = (self.current + 1..self.exercises.len()).chain(0..self.current);
        others.find(|&index| !self.states[index].is_done())
    }

    /// `size` is in columns and rows, and None where the output is no terminal and so has no end.
    pub fn draw(&mut self, size: Option<(usize, usize)>) -> Vec<String> {
        let footer = self.footer();
        let Some((columns, rows)) = size else {
            let page = self.page(Layout::UNLIMITED, usize::MAX);
            return [page, footer.lines(Layout::UNLIMITED, [false; 2])].concat();
        };
        let layout = Layout::of_width(columns);
        self.room = rows
            .saturating_sub(footer.lines(layout, [true; 2]).len())
            .max(1);
        let page = layout.folded(self.page(layout, self.room));
        if let Page::List(at) = self.page {
            self.scrolled = (at + 1).saturating_sub(self.room);
        }
        let most = page.len().saturating_sub(self.room);
        self.scrolled = self.scrolled.min(most);
        let mut lines: Vec<String> = page.into_iter().skip(self.scrolled).collect();
        lines.resize(self.room, String::new());
        lines.extend(footer.lines(layout, [self.scrolled > 0, self.scrolled < most]));
        lines.truncate(rows);
        lines
    }

    fn page(&self, layout: Layout, height: usize) -> Vec<String> {
        let exercise = self.exercise();
        let heading = text::heading(&exercise.name, &exercise.title);
        let result = |heading, height| {
            self.outcome
                .draw(heading, self.after_pass(layout), layout, height)
        };
        let text = match (&self.page, self.outcome.report()) {
            (Page::Assignment(markdown), _) => return assignment(markdown, layout),
            (Page::List(at), _) => return self.list(*at, layout),
            (Page::Hint(hints), Some(report)) => {
                let mut earlier = hint(report, hints.as_ref(), layout);
                let newest = earlier.pop().unwrap_or_default();
                let result = result("", height.saturating_sub(newest.len() + 1));
                paragraphs([newest]) + &result + &paragraphs([earlier.concat()])
            }
            _ => result(&heading, height),
        };
        text.trim_end().lines().map(String::from).collect()
    }

    fn list(&self, at: usize, layout: Layout) -> Vec<String> {
        let line = |(index, state): (usize, &list::State)| {
            let pointer = paint(COMMAND.bold(), if index == at { '▶' } else { ' ' });
            let lead = format!(
                "{pointer} {}",
                state.columns(&self.exercises[index], self.exercises)
            );
            // One line each, so that the pointer's line is known.
            let title = layout.hanging([&lead, ""], PLAIN, &self.exercises[index].title);
            title.into_iter().next()
        };
        self.states.iter().enumerate().filter_map(line).collect()
    }

    /// What there is to do once the work passes.
    fn after_pass(&self, layout: Layout) -> Vec<String> {
        let name = &*self.exercise().name;
        let mut lines = vec![format!(
            "`{}` zips that for you.",
            self.grader.with(["pack", name])
        )];
        if self.progress.course().publishes_solutions {
            let show = self.grader.with(["show", name, "--solution"]);
            lines.push(format!("`{show}` shows the course's solution."));
        }
        let next = match self.next_open().map(|index| &self.exercises[index]) {
            Some(next) => format!(
                "Next comes {}: {}. Press n to go on.",
                next.name, next.title
            ),
            None => "That was the last one: every exercise is done.".to_owned(),
        };
        let lines = lines.iter().flat_map(|line| layout.prose("", PLAIN, line));
        lines.chain(layout.prose("", STRONG, &next)).collect()
    }

    fn footer(&self) -> Footer {
        let (exercise, report) = (self.exercise(), self.outcome.report());
        let step = |(index, state): (usize, &list::State)| match state.is_done() {
            true => paint(GOOD, '■'),
            false if index == self.current => paint(NOTICE, '▶'),
            false => paint(FAINT, '□'),
        };
        let bar: String = self.states.iter().enumerate().map(step).collect();
        let done = self.states.iter().filter(|state| state.is_done()).count();
        let score = match report {
            _ if self.is_grading => paint(NOTICE, "grading…"),
            Some(report) if self.outcome.has_passed() => {
                paint(GOOD.bold(), format!("passed, {}", words::points(report)))
            }
            Some(report) => paint(STRONG, words::points(report)),
            None => paint(BAD, "not graded"),
        };
        let own = report.and_then(|report| report.language.as_deref());
        let own = exercise
            .languages
            .iter()
            .find(|language| Some(language.name()) == own);
        let main_file = own.unwrap_or(&exercise.languages[0]).main_file();
        let file = files::shown(&exercise.folder().join(main_file));
        let keys: &[_] = match self.page {
            Page::Assignment(_) => &[("a", "back"), ("h", "hint"), ("l", "list"), ("q", "quit")],
            Page::List(_) => &[
                ("↑↓", "choose"),
                ("Enter", "open"),
                ("l", "back"),
                ("q", "quit"),
            ],
            _ => &[
                ("h", "hint"),
                ("a", "assignment"),
                ("l", "list"),
                ("n", "next"),
                ("p", "previous"),
                ("r", "reset"),
                ("q", "quit"),
            ],
        };
        Footer {
            notice: self.notice.clone(),
            status: [
                format!("{bar} {done} of {} done", self.exercises.len()),
                format!("{}: {score}", paint(STRONG, file)),
            ],
            keys,
        }
    }
}
