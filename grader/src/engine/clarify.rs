//! Makes a failure point at its cause: the first wrong output rather than the crash that followed,
//! the part of the input that failed, a stray print, the idea that a slow program lacks.
//!
//! Nothing here runs anything, or changes a score.

use super::stderr;
use super::suite::TestSuite;
use crate::compare::diff::{cells, whole};
use crate::compare::excerpt::{self, Focus};
use crate::compare::stray::{Shapes, without_strays};
use crate::compare::{self, Masks};
use crate::course::Exercise;
use crate::course::cases::Listing;
use crate::course::config::Group;
use crate::course::profile::RUST;
use crate::language::{Printing, printing, recursive_calls};
use crate::model::{Case, Channel, Ending, Failure, Location, Output, Verdict};
use crate::submission::Submission;
use crate::util::invocation::quote;
use crate::util::{escape, text};

/// How many characters of a line a summary quotes.
const QUOTED: usize = 48;
/// How far to look for a line on the other stream, which may be a flood.
const SEARCHED_LINES: usize = 2000;
/// So much on standard error may be what used up the time.
const FLOOD_BYTES: usize = 32 << 10;

/// One run that failed.
pub struct FailedRun<'a> {
    pub suite: &'a TestSuite,
    pub group: &'a Group,
    pub case: &'a Case,
    pub masks: &'a Masks,
    pub code: Option<&'a Submission>,
    pub output: &'a Output,
    /// As much of the standard output as was compared, with LF.
    pub printed: &'a [u8],
}

impl FailedRun<'_> {
    /// `failure` is what the run comes to, and `wrong` what is wrong in its output, however it ended.
    pub fn clarify(
        &self,
        mut verdict: Verdict,
        mut failure: Failure,
        wrong: Option<Failure>,
    ) -> (Verdict, Failure) {
        let language = self.code.map(|code| code.language.name());
        failure.exception =
            verdict == Verdict::Panicked && language.is_some_and(|name| name != RUST.name);
        if verdict == Verdict::WrongOutput {
            self.reword(&mut failure);
        } else if let Some(mut first) = wrong.filter(|wrong| self.came_first(verdict, wrong)) {
            self.reword(&mut first);
            failure = Failure {
                afterwards: Some(afterwards(verdict, &failure)),
                log: failure.log,
                cosmetic: None,
                ..first
            };
            // Any other verdict stays: mistakes.json and problem packages know runs by theirs.
            if verdict == Verdict::NotImplemented {
                verdict = Verdict::WrongOutput;
            }
        } else if verdict == Verdict::TimedOut {
            self.time_out(&mut failure);
        } else if verdict == Verdict::NotImplemented && self.went_astray(&mut failure) {
            verdict = Verdict::WrongOutput;
        }
        self.show_input(verdict, &mut failure);
        (verdict, failure)
    }

    /// Whether the output went wrong before the run was cut short, and not just by that.
    fn came_first(&self, verdict: Verdict, wrong: &Failure) -> bool {
        let Some(at) = wrong
            .in_stdout()
            .filter(|_| verdict != Verdict::OutputLimit)
        else {
            return false;
        };
        let is_last = at.line >= self.lines_printed();
        let is_start = |(expected, actual): (&String, &String)| expected.starts_with(actual);
        let is_unfinished = !self.printed.ends_with(b"\n")
            || at
                .expected
                .as_ref()
                .zip(at.actual.as_ref())
                .is_some_and(is_start);
        // Under a checker, the expected output is only one of the right ones.
        if at.actual.is_none() || (is_last && is_unfinished) || self.case.compare.checker.is_some()
        {
            return false;
        }
        // Whoever prints to debug a crash wants to hear of the crash.
        self.without_strays(at.line).is_none()
    }

    /// Says what a difference means, if that can be told.
    fn reword(&self, failure: &mut Failure) {
        if self.case.expected.stderr.is_none() {
            failure.log = stderr::shown(&self.output.stderr, 0..usize::MAX, self.code);
        }
        if !self.wrong_stream(failure) && !self.stray(failure) && failure.in_stdout().is_some() {
            cells::explain(&self.suite.exercise.explain, self.printed, failure);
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
        let suite = self.suite;
        let all = suite.shapes.get_or_init(|| visible_shapes(&suite.exercise));
        without_strays(self.printed, line, &[&own, all])
    }

    fn time_out(&self, failure: &mut Failure) {
        let (done, total) = (self.lines_finished(), self.lines_expected());
        if self.shows_where_it_was() && total > 0 && self.case.compare.checker.is_none() {
            failure.progress = Some(match excerpt::questions(self.case) {
                _ if done >= total => "It had printed all its output, but did not end.".to_owned(),
                Some(_) if self.suite.exercise.prompt.is_none() => {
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

    /// Recognises unwritten code that right code would not have come to in this group.
    fn went_astray(&self, failure: &mut Failure) -> bool {
        let words = failure
            .summary
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        let mut named = words.filter_map(|word| self.group.must_not_reach.get_key_value(word));
        let Some((name, cause)) = named.next_back() else {
            return false;
        };
        failure.summary = format!("it went on to `{name}`, which this case does not need");
        failure.advice = Some(cause.clone());
        true
    }

    /// Adds what the program was given, and marks the place in it at which it went wrong.
    fn show_input(&self, verdict: Verdict, failure: &mut Failure) {
        let (exercise, case) = (&self.suite.exercise, self.case);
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
        }
        failure.files = excerpt::data_files(case);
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

fn afterwards(verdict: Verdict, ending: &Failure) -> String {
    let place = ending.location.as_ref();
    let place = place.map(|at| format!(" at {}:{}", at.file, at.line));
    let (place, summary) = (place.unwrap_or_default(), &ending.summary);
    let what = match verdict {
        Verdict::NotImplemented => format!("it came to unwritten code{place}"),
        Verdict::Panicked => format!("it {}{place} ({summary})", ending.title(verdict)),
        _ => format!("{summary}{place}"),
    };
    format!("Later {what}. That may follow from this, so fix this first.")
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

/// The one line of `code` that has a literal which starts as `printed` does.
fn printed_by(code: &Submission, printed: &[u8]) -> Option<Location> {
    let printed = str::from_utf8(printed).ok()?;
    let fixed = printed.split(|c: char| !c.is_alphabetic() && c != ' ' && c != '_');
    let start = fixed
        .take(1)
        .map(str::trim_end)
        .find(|start| !start.is_empty())?;
    let literals = ['"', '\''].map(|quote| format!("{quote}{start}"));
    let mut places = code.files.iter().flat_map(|(name, source)| {
        let has_it = |(_, line): &(usize, &[u8])| {
            let line = String::from_utf8_lossy(line);
            literals.iter().any(|literal| line.contains(literal))
        };
        let lines = (1..).zip(text::lines(source)).filter(has_it);
        lines.map(move |(number, _)| (name, number))
    });
    let (name, line) = places.next().filter(|_| places.next().is_none())?;
    code.locate(name, line)
}
