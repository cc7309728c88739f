//! Makes a failure point at its cause: the part of the input that failed, a stray print, the wrong
//! stream, the idea that a slow program lacks. Nothing here runs anything.

use std::cell::OnceCell;

use super::excerpt::{self, Focus};
use super::origin::printed_by;
use super::stray::{Shapes, without_strays};
use super::{cells, prompts, stderr};
use crate::compare::dialogue::is_transcript;
use crate::compare::diff::whole;
use crate::compare::{self, Masks};
use crate::course::Exercise;
use crate::course::cases::Listing;
use crate::course::config::Group;
use crate::engine::{FailedRun, Judged, Subject};
use crate::language::{Printing, printing, recursive_calls};
use crate::model::{Case, Channel, Ending, Failure, Feed, Generated, Output, Verdict};
use crate::submission::Submission;
use crate::util::invocation::quote;
use crate::util::{escape, text};

/// How many characters of a line a summary quotes.
const QUOTED: usize = 48;
/// How far to look for a line on the other stream, which may be a flood.
const SEARCHED_LINES: usize = 2000;
/// So much on standard error may be what used up the time.
const FLOOD_BYTES: usize = 32 << 10;
/// A longer generated input is not put in the report whole.
const KEPT_INPUT_BYTES: usize = 4 << 10;

pub struct Rewording<'a> {
    subject: &'a Subject<'a>,
    /// Of the visible outputs' lines, read when a stray line is first suspected.
    shapes: OnceCell<Shapes>,
}

impl<'a> Rewording<'a> {
    pub fn new(subject: &'a Subject) -> Self {
        let shapes = OnceCell::new();
        Self { subject, shapes }
    }

    /// What to tell of a run that a diagnosis made. None if it passed.
    pub fn of(&self, group: &Group, Judged { seen, run }: Judged) -> Option<Failure> {
        let (verdict, mut failure) = (seen.verdict(), seen.failure?);
        self.apply(group, verdict, &run?, &mut failure);
        Some(failure)
    }

    pub fn apply(&self, group: &Group, verdict: Verdict, run: &FailedRun, failure: &mut Failure) {
        let view = View {
            exercise: self.subject.exercise,
            shapes: &self.shapes,
            group,
            case: &run.case,
            masks: &run.masks,
            code: self.subject.submission(),
            output: &run.output,
            printed: &run.printed,
        };
        if run.case.is_conversation() {
            return view.conversation(verdict, run, failure);
        }
        let line = failure.in_stdout().map(|at| at.line);
        let is_stray = || line.is_some_and(|line| view.without_strays(line).is_some());
        match &run.later_ending {
            // Whoever prints to debug a crash wants to hear of the crash.
            Some(ending) if verdict != Verdict::WrongOutput && is_stray() => {
                *failure = ending.clone();
            }
            Some(_) => {
                let log = failure.log.clone();
                view.reword(failure);
                failure.log = log;
            }
            None if verdict == Verdict::WrongOutput && run.ran_to_its_end => view.reword(failure),
            None => {}
        }
        if verdict == Verdict::TimedOut && failure.afterwards.is_none() {
            view.time_out(failure);
        }
        view.show_input(verdict, failure);
    }
}

/// One run that failed, with all that may explain it.
struct View<'a> {
    exercise: &'a Exercise,
    shapes: &'a OnceCell<Shapes>,
    group: &'a Group,
    case: &'a Case,
    masks: &'a Masks,
    code: Option<&'a Submission>,
    output: &'a Output,
    printed: &'a [u8],
}

impl View<'_> {
    /// Shows the screen in place of the input.
    fn conversation(&self, verdict: Verdict, run: &FailedRun, failure: &mut Failure) {
        if run.ran_to_its_end && self.case.expected.stderr.is_none() {
            failure.log = stderr::shown(&self.output.stderr, 0..usize::MAX, self.code);
        }
        self.show_input(verdict, failure);
        failure.command = None;
        match self.case.input.feed {
            Feed::Interactor => failure.input = None,
            _ => prompts::show_screen(run, failure),
        }
    }

    /// Recognises an expected output that was copied from a terminal.
    fn transcript(&self, failure: &mut Failure) -> bool {
        let (expected, stdin) = (self.case.expected.stdout(), &self.case.input.stdin);
        let is_so = self.case.path.is_some() && is_transcript(expected, self.printed, stdin);
        if is_so {
            "the expected output has the input in it too, and is otherwise the same"
                .clone_into(&mut failure.summary);
            failure.advice = Some(
                "A terminal shows what is typed, but a program does not print it. Unless the \
                assignment asks you to, the case is at fault: its author must make it a dialogue.txt."
                    .to_owned(),
            );
        }
        is_so
    }

    /// Says what a difference means, if that can be told.
    fn reword(&self, failure: &mut Failure) {
        if self.case.expected.stderr.is_none() {
            failure.log = stderr::shown(&self.output.stderr, 0..usize::MAX, self.code);
        }
        let is_told = self.transcript(failure) || self.wrong_stream(failure) || self.stray(failure);
        if !is_told && failure.in_stdout().is_some() {
            cells::explain(&self.exercise.explain, self.printed, failure);
        }
    }

    /// Recognises the right line on the other stream.
    fn wrong_stream(&self, failure: &mut Failure) -> bool {
        let Some(at) = &failure.difference else {
            return false;
        };
        let Printing {
            to_stdout,
            to_stderr,
            ..
        } = self.printing();
        let stderr = text::unix_line_ends(&self.output.stderr);
        let find = |stream: &[u8], wanted: &Option<String>| {
            let wanted = wanted.as_ref().filter(|line| !line.trim().is_empty())?;
            let mut lines = text::lines(stream).take(SEARCHED_LINES);
            let line = lines.find(|line| whole(line) == *wanted)?;
            Some(escape::line(text::without_newline(line), QUOTED))
        };
        // A program that also echoes its answers for debugging prints as many lines as it should.
        let is_short = self.lines_printed() < self.lines_expected();
        let found = match (&at.channel, &self.case.expected.stderr) {
            (Channel::Stdout, _) if is_short => find(&stderr, &at.expected).map(|line| {
                (
                    line,
                    [Channel::Stderr, Channel::Stdout],
                    [to_stdout, to_stderr],
                )
            }),
            (Channel::Stdout, Some(expected)) => find(expected, &at.actual).map(|line| {
                (
                    line,
                    [Channel::Stdout, Channel::Stderr],
                    [to_stderr, to_stdout],
                )
            }),
            _ => None,
        };
        let Some((line, [went, belongs], [right, used])) = found else {
            return false;
        };
        failure.summary = format!("\"{line}\" went to {went}, but belongs on {belongs}");
        failure.advice = Some(format!("Print it {right}, not {used}."));
        true
    }

    /// Recognises a line that was printed besides the answers.
    fn stray(&self, failure: &mut Failure) -> bool {
        let Some(line) = failure.in_stdout().map(|at| at.line) else {
            return false;
        };
        let has_more = self.lines_printed() > self.lines_expected();
        let Some(rest) = has_more.then(|| self.without_strays(line)).flatten() else {
            return false;
        };
        let outlook = match compare::stdout(self.case, &rest, self.masks) {
            None => " Without such lines, this case's output is right.",
            Some(left) if left.in_stdout().is_some_and(|at| at.line > line) => "",
            // A wrong answer in unusual words, perhaps with a stray line after it.
            Some(_) if text::lines(&rest).count() < self.lines_expected() => return false,
            Some(_) => "",
        };
        let stray = text::lines(self.printed).nth(line - 1).unwrap_or_default();
        let quoted = escape::line(text::without_newline(stray), QUOTED);
        failure.summary = format!("a stray line, which no case expects: \"{quoted}\"");
        failure.location = self.code.and_then(|code| printed_by(code, stray));
        failure.advice = Some(format!(
            "If it is for debugging, print it {}, which is not compared.{outlook}",
            self.printing().to_stderr
        ));
        if self.case.expected.stderr.is_some() {
            failure.advice = Some(format!("Take it out.{outlook}"));
        }
        true
    }

    fn without_strays(&self, line: usize) -> Option<Vec<u8>> {
        // A program that answers with parts of its input may print any of them by mistake.
        let mut own = Shapes::default();
        own.add(self.case.expected.stdout());
        own.add(&self.case.input.stdin);
        let all = self.shapes.get_or_init(|| visible_shapes(self.exercise));
        without_strays(self.printed, line, &[&own, all])
    }

    fn time_out(&self, failure: &mut Failure) {
        let (done, total) = (self.lines_finished(), self.lines_expected());
        if self.shows_where_it_was() && total > 0 && self.case.compare.checker.is_none() {
            failure.progress = Some(match excerpt::questions(self.case) {
                _ if done >= total => "It had printed all its output, but did not end.".to_owned(),
                Some(_) if self.exercise.prompt.is_none() => {
                    format!(
                        "By then it had given {done} of {}.",
                        text::count(total, "answer")
                    )
                }
                _ => format!(
                    "By then it had printed {done} of {}.",
                    text::count(total, "line")
                ),
            });
        }
        if self.output.ending != Ending::OutOfTime || self.output.stderr.len() > FLOOD_BYTES {
            return;
        }
        if let Some(idea) = &self.group.idea {
            failure.advice = Some(format!("This group needs a faster method. {idea}"));
        } else if let Some(calls) = self.code.and_then(recursive_calls) {
            // A recursion that does much in each call runs out of time before it runs out of stack.
            failure.advice = Some(format!(
                "Look for a loop or a recursion that never ends ({}), or for work that is done far \
                too often.",
                escape::text(calls)
            ));
        }
    }

    /// Adds what the program was given, and marks the place in it at which it went wrong.
    fn show_input(&self, verdict: Verdict, failure: &mut Failure) {
        let (exercise, case) = (self.exercise, self.case);
        let differs_at = failure.in_stdout().map(|first| first.line);
        let lines_before = differs_at.map_or(usize::MAX, |line| line - 1);
        let echo = excerpt::last_echo(self.printed, lines_before, exercise.prompt.as_deref())
            .filter(|_| differs_at.is_some() || failure.difference.is_none());
        failure.command = echo.as_ref().map(|echo| escape::line(echo.command, 80));
        let was_stopped = verdict != Verdict::WrongOutput && self.shows_where_it_was();
        let answer = differs_at.map(|line| line - 1);
        let answer = answer.or(was_stopped.then(|| self.lines_finished()));
        let question = || excerpt::questions(case)?.into_iter().nth(answer?);
        let focus = match &echo {
            Some(echo) => excerpt::echoed(case, echo).map(Focus::Command),
            None => question().map(Focus::Question),
        };
        let input = &case.input;
        if !input.stdin.is_empty() || (input.args.is_empty() && input.files.is_empty()) {
            let is_brief = failure.afterwards.is_none()
                && verdict == Verdict::TimedOut
                && self.group.idea.is_some();
            let focus = focus.unwrap_or(Focus::Nowhere);
            failure.input = Some(excerpt::excerpt(case, &focus, is_brief));
            let lines = match focus {
                Focus::Question(part) => part,
                _ => 0..usize::MAX,
            };
            cells::mark_board(&exercise.explain, case, lines, failure);
        }
        failure.files = excerpt::data_files(case);
        let is_generated = case.path.is_none() && input.stdin.len() <= KEPT_INPUT_BYTES;
        let exact = str::from_utf8(&input.stdin).ok().filter(|_| is_generated);
        failure.generated = exact.map(|exact| Generated {
            input: exact.to_owned(),
            args: input.args.clone(),
            typed: case.expected.typed_at.is_some(),
        });
        if !input.args.is_empty() {
            let words = [&exercise.name].into_iter().chain(&input.args);
            let words: Vec<String> = words.map(|word| quote(word)).collect();
            failure.command_line = Some(escape::text(words.join(" ")));
        }
    }

    /// Whether the output of a run that was cut short ends where the program had come to.
    fn shows_where_it_was(&self) -> bool {
        self.printing().is_unbuffered
    }

    fn printing(&self) -> Printing {
        printing(self.code.map(|code| &code.language))
    }

    fn lines_expected(&self) -> usize {
        text::lines(self.case.expected.stdout()).count()
    }

    fn lines_printed(&self) -> usize {
        text::lines(self.printed).count()
    }

    /// How many whole lines were printed, strays aside.
    fn lines_finished(&self) -> usize {
        let kept = compare::stdout(self.case, self.printed, self.masks)
            .and_then(|wrong| self.without_strays(wrong.in_stdout()?.line));
        let lines = text::lines(kept.as_deref().unwrap_or(self.printed));
        lines.filter(|line| line.ends_with(b"\n")).count()
    }
}

/// From the disk, so that `--case` changes no advice, and never from a hidden case.
fn visible_shapes(exercise: &Exercise) -> Shapes {
    let mut shapes = Shapes::default();
    let groups = exercise.groups.iter();
    for group in groups.filter(|group| exercise.shows_cases_of(&group.name)) {
        let listed = Listing::of_group(exercise, group).into_iter();
        let stored = listed.flat_map(|listing| listing.cases);
        for case in stored.filter_map(|case| case.read(exercise, group).ok()) {
            shapes.add(case.expected.stdout());
        }
    }
    shapes
}
