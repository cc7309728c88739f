//! Asks a checker program whether an output is right, as the problem package format has it:
//! `checker INPUT ANSWER FEEDBACK_DIR/ [ARG]... < output`. An interactor is called in the same way.

use crate::model::{Case, Collect, Ending, Failure, Input, Limits, Output, Row, signal_name};
use crate::sandbox::Program;
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::{escape, text};

const ACCEPTED: Ending = Ending::Exited(42);
const REJECTED: Ending = Ending::Exited(43);
const FOR_STUDENT: &str = "feedback/teammessage.txt";
const FOR_STAFF: &str = "feedback/judgemessage.txt";
const SCORE: &str = "feedback/score.txt";
const MULTIPLIER: &str = "feedback/score_multiplier.txt";
/// How many lines of a checker's message are kept.
const MAX_LINES: usize = 8;

/// What a checker or an interactor is run with.
pub struct Call {
    pub input: Input,
    pub limits: Limits,
}

/// What it says of an answer.
#[derive(Default)]
pub struct Ruling {
    pub wrong: Option<Failure>,
    /// How much of the case a right answer earns, from 0 to 1, if the case has a `max_score`.
    pub share: Option<f64>,
}

impl From<Option<Failure>> for Ruling {
    fn from(wrong: Option<Failure>) -> Self {
        Self { wrong, share: None }
    }
}

impl Call {
    pub fn new(case: &Case, stdout: &[u8]) -> Self {
        let answer = text::without_mac_line_ends(case.expected.stdout());
        let files = [
            ("input", &case.input.stdin[..]),
            ("answer", &answer),
            (FOR_STUDENT, b""),
            (FOR_STAFF, b""),
        ];
        let mut input = Input {
            stdin: stdout.to_vec(),
            args: ["input", "answer", "feedback/"].map(String::from).into(),
            files: case.input.files.clone(),
            collect: Collect::Named(
                [FOR_STUDENT, FOR_STAFF, SCORE, MULTIPLIER]
                    .map(String::from)
                    .into(),
            ),
            ..Input::default()
        };
        input.args.extend_from_slice(&case.compare.checker_args);
        input
            .files
            .extend(files.map(|(name, bytes)| (name.to_owned(), bytes.to_vec())));
        let limits = Limits {
            cpu_seconds: (10.0 * case.limits.cpu_seconds).clamp(2.0, 60.0),
            memory_mib: Limits::BUILD.memory_mib,
            ..case.limits
        };
        Self { input, limits }
    }
}

/// What `checker` says of `stdout`.
pub fn ask(checker: &Program, case: &Case, stdout: &[u8], cancel: &Cancel) -> Result<Ruling> {
    let Call { input, limits } = Call::new(case, stdout);
    let mut ruling = verdict(case, &checker.run(&input, limits, cancel)?, limits)?;
    if let Some(failure) = &mut ruling.wrong {
        failure.output = Row::first_lines(stdout);
    }
    Ok(ruling)
}

/// What the `output` of a checker or an interactor means. Any ending but a verdict is an error.
pub fn verdict(case: &Case, output: &Output, limits: Limits) -> Result<Ruling> {
    let message = |name| {
        let file = output.written.get(name);
        lines(
            file.and_then(|file| file.as_deref().ok())
                .unwrap_or_default(),
        )
    };
    let ending = match output.ending {
        ACCEPTED => match case
            .compare
            .max_score
            .map(|most| share(output, most))
            .transpose()
        {
            Ok(share) => return Ok(Ruling { wrong: None, share }),
            Err(problem) => problem,
        },
        REJECTED => {
            let said = Some(message(FOR_STUDENT).join(" ")).filter(|said| !said.is_empty());
            return Ok(Some(Failure {
                for_staff: message(FOR_STAFF),
                ..Failure::new(said.unwrap_or("this output is not a right answer".to_owned()))
            })
            .into());
        }
        Ending::Exited(status) => format!("it exited with {status}, not 42 (right) or 43 (wrong)"),
        Ending::Signalled(signal) => format!("it was ended by {}", signal_name(signal)),
        Ending::OutOfTime | Ending::Idle => format!("it took more than {} s", limits.cpu_seconds),
        _ => "it met a limit on memory or output".to_owned(),
    };
    let (role, name) = (case.compare.role(), case.compare.program());
    let name = name.map_or("", String::as_str);
    let heading = format!("the {role} {name} failed on {}: {ending}", case.name);
    Err(Error::new(
        [vec![heading], message(FOR_STAFF), lines(&output.stderr)]
            .concat()
            .join("\n"),
    ))
}

/// The score that a checker wrote, as a share of the `most` that the case can earn.
fn share(output: &Output, most: f64) -> Result<f64, String> {
    /// A checker prints a score such as 100 / 3 with a few decimals.
    const ROUNDING: f64 = 1e-4;
    let (name, file, most) = match [SCORE, MULTIPLIER].map(|name| output.written.get(name)) {
        [None, None] => return Ok(1.0),
        [Some(file), None] => (SCORE, file, most),
        [None, Some(file)] => (MULTIPLIER, file, 1.0),
        [Some(_), Some(_)] => return Err(format!("it wrote both {SCORE} and {MULTIPLIER}")),
    };
    let text = String::from_utf8_lossy(file.as_deref().unwrap_or_default());
    match text.trim().parse::<f64>().map(|score| score / most) {
        Ok(share) if (share - 1.0).abs() <= ROUNDING => Ok(1.0),
        Ok(share) if (0.0..1.0).contains(&share) => Ok(share),
        _ => Err(format!(
            "{name} has \"{}\", which is no number from 0 to {most}",
            escape::line(text.trim().as_bytes(), 40)
        )),
    }
}

fn lines(message: &[u8]) -> Vec<String> {
    let start = String::from_utf8_lossy(&message[..message.len().min(8 << 10)]);
    escape::log(&start).into_iter().take(MAX_LINES).collect()
}
