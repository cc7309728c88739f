//! All that a student is told about one failure.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Verdict;
use crate::util::invocation::{Invocation, quote};
use crate::util::{escape, text};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    /// What is wrong, in one line.
    pub summary: String,
    /// The usual cause, or what to do next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
    /// What the sandbox did not let the run do, such as "use the network".
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub refused: Vec<String>,
    /// How far a program had come when its time ran out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub progress: Option<String>,
    /// How the run ended, if it first printed something wrong and then ended badly too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub afterwards: Option<String>,
    /// The command that was run, if the case gives it arguments.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command_line: Option<String>,
    /// The echoed command at which it went wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// The student's line that panicked or printed, or at which the compiler stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Excerpt>,
    /// A generated input as it is, unless it is long.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generated: Option<Generated>,
    /// In place of `input`, for a dialogue or an interactor: the output with the input in between.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub screen: Vec<Row>,
    /// The unit test that failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<Excerpt>,
    /// The data files that the program was given.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<Excerpt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Difference>,
    /// Set if the output is right but for this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cosmetic: Option<Cosmetic>,
    /// The start of an output that a checker program rejected.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub output: Vec<Row>,
    /// What that checker said for the staff alone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub for_staff: Vec<String>,
    /// The compiler's own words, or some lines of the program's standard error.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub log: Vec<String>,
    /// The author's hint for this case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The command that grades just this case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
    /// The command that runs this case with nothing captured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
}

/// All that a generated case gives a program.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Generated {
    pub input: String,
    pub args: Vec<String>,
    /// Whether the input is the typed lines of a dialogue.
    pub typed: bool,
}

impl Generated {
    /// As it can end a sentence, if it is one short line with nothing invisible in it.
    pub fn in_a_line(&self) -> Option<String> {
        const LONGEST: usize = 40;
        let args: Vec<String> = self.args.iter().map(|word| quote(word)).collect();
        let line = match (args.join(" "), text::without_newline(self.input.as_bytes())) {
            (args, b"") => args,
            (args, input) if args.is_empty() => String::from_utf8_lossy(input).into_owned(),
            _ => return None,
        };
        let is_plain = line == escape::text(line.trim()) && !line.contains(char::is_control);
        (is_plain && (1..=LONGEST).contains(&line.len())).then_some(line)
    }
}

/// The two commands that repeat one case.
pub struct Rerun {
    pub check: String,
    pub run: String,
}

impl Rerun {
    /// `arguments` pick the exercise, the work and the case.
    pub fn new(grader: &Invocation, arguments: &[impl AsRef<str>]) -> Self {
        let command = |name| {
            let arguments = arguments.iter().map(AsRef::as_ref);
            grader.with([name]).with(arguments).to_string()
        };
        Self {
            check: command("check"),
            run: command("run"),
        }
    }
}

impl Failure {
    pub fn new(summary: impl Into<String>) -> Self {
        Self {
            summary: summary.into(),
            ..Self::default()
        }
    }

    pub fn advise(self, advice: impl Into<String>) -> Self {
        Self {
            advice: Some(advice.into()),
            ..self
        }
    }

    /// What it is called, by what went wrong first.
    pub fn title(&self, verdict: Verdict) -> &'static str {
        match verdict {
            _ if self.afterwards.is_some() => Verdict::WrongOutput.in_words(),
            // Too many processes have this verdict too.
            Verdict::MemoryLimit if !self.refused.is_empty() => "went past a limit",
            _ => verdict.in_words(),
        }
    }

    pub fn offer(&mut self, commands: Option<Rerun>) {
        (self.rerun, self.run) = commands.map(|both| (both.check, both.run)).unzip();
    }

    /// What was refused, in a sentence.
    pub fn refusal(&self) -> Option<String> {
        let refused = self.refused.join(", or to ");
        (!refused.is_empty()).then(|| format!("The grader did not allow it to {refused}."))
    }

    /// The difference, if it is in the standard output.
    pub fn in_stdout(&self) -> Option<&Difference> {
        self.difference.as_ref().filter(|at| at.channel.is_stdout())
    }
}

/// The failure as part of an error message, for the course's author.
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary)?;
        if let Some(at) = &self.location {
            write!(f, " at {}:{}", at.file, at.line)?;
        }
        let problems = self.problems.iter().map(|problem| &problem.message);
        problems
            .chain(&self.refusal())
            .chain(&self.log)
            .try_for_each(|line| write!(f, "\n{line}"))
    }
}

/// Something about the student's source.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub message: String,
    pub location: Option<Location>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Location {
    pub file: String,
    pub line: usize,
    /// That line's text.
    pub source: Option<String>,
}

/// A case's input, or the part of it that matters.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    /// None for a generated input.
    pub file: Option<String>,
    /// How many lines it had before it was cut down.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shrunk_from: Option<usize>,
    pub rows: Vec<Row>,
}

/// Where two outputs first differ.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    #[serde(default, skip_serializing_if = "Channel::is_stdout")]
    pub channel: Channel,
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// That line of each output. None where the output has ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    pub rows: Vec<Row>,
}

/// Where a program's results go.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    #[default]
    Stdout,
    Stderr,
    File(String),
    /// What an assertion compared.
    Value,
}

impl Channel {
    pub fn is_stdout(&self) -> bool {
        *self == Self::Stdout
    }
}

impl fmt::Display for Channel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdout => f.write_str("standard output"),
            Self::Stderr => f.write_str("standard error"),
            Self::Value => f.write_str("the value"),
            Self::File(name) => write!(f, "the file {name}"),
        }
    }
}

/// A difference that leaves the words and the numbers right.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cosmetic {
    WhiteSpace,
    LetterCase,
    Both,
}

impl Cosmetic {
    /// What two failures come to. None if either is more than cosmetic.
    pub fn together(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        Some(if one? == other? { one? } else { Self::Both })
    }
}

/// One drawn line of an input or a difference.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub kind: RowKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<usize>,
    pub text: String,
    /// The bytes of `text` that differ from the other side.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mark: Option<Range<usize>>,
    /// On a board in the input, the bytes of each cell that matters, from left to right.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<Range<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RowKind {
    /// A line of the input, or one that both outputs have.
    Context,
    /// A line of the part of the input on which it went wrong.
    Focus,
    Expected,
    Actual,
    /// The two sides of an assertion that does not say which is expected.
    Left,
    Right,
    /// Not data: says what is left out.
    Note,
}

impl Row {
    pub fn new(kind: RowKind, number: Option<usize>, text: String) -> Self {
        Self {
            kind,
            number,
            text,
            mark: None,
            cells: Vec::new(),
        }
    }

    pub fn note(text: &str) -> Self {
        Self::new(RowKind::Note, None, format!("⟨{text}⟩"))
    }

    /// A note that `count` lines are left out, "before" or "after", if any are.
    pub fn left_out(count: usize, place: &str) -> Option<Self> {
        (count > 0).then(|| Self::note(&format!("{} {place}", text::count(count, "line"))))
    }

    /// The start of a file or an output.
    pub fn first_lines(bytes: &[u8]) -> Vec<Self> {
        let mut lines = text::lines(bytes).map(text::without_newline);
        let row =
            |(number, line)| Self::new(RowKind::Context, Some(number), escape::line(line, 500));
        let mut rows: Vec<Self> = (1..=12).zip(lines.by_ref()).map(row).collect();
        match lines.count() {
            0 if rows.is_empty() => rows.push(Self::note("empty")),
            rest => rows.extend(Self::left_out(rest, "after")),
        }
        rows
    }

    /// What a small window shows of a screen, when it has come to the line with this `number`.
    pub fn last_lines(screen: &[u8], number: usize) -> Vec<Self> {
        const HEIGHT: usize = 20;
        let total = text::lines(screen).count();
        let end = number.min(total);
        let start = end.saturating_sub(HEIGHT);
        let lines = (1..=end).zip(text::lines(screen).map(text::without_newline));
        let row =
            |(number, line)| Self::new(RowKind::Context, Some(number), escape::line(line, 200));
        let mut rows = Vec::from_iter(Self::left_out(start, "before"));
        rows.extend(lines.skip(start).map(row));
        rows.extend(Self::left_out(total - end, "after"));
        rows.extend((total == 0).then(|| Self::note("empty")));
        rows
    }

    /// The text in pieces, each with whether it is the mark or one of the cells.
    pub fn pieces(&self) -> Vec<(&str, bool)> {
        let (mut pieces, mut done) = (Vec::new(), 0);
        for range in self.mark.iter().chain(&self.cells) {
            let [before, marked] = [done..range.start, range.clone()].map(|own| self.text.get(own));
            if let Some((before, marked)) = before.zip(marked) {
                pieces.extend([(before, false), (marked, true)]);
                done = range.end;
            }
        }
        pieces.push((&self.text[done..], false));
        pieces
    }

    /// The text before, inside and after the mark.
    pub fn parts(&self) -> [&str; 3] {
        let split = |mark: &Range<usize>| {
            let text = &self.text;
            Some([
                text.get(..mark.start)?,
                text.get(mark.clone())?,
                text.get(mark.end..)?,
            ])
        };
        self.mark
            .as_ref()
            .and_then(split)
            .unwrap_or([&self.text, "", ""])
    }
}
