//! Asks a checker program whether an output is right, as the problem package format has it:
//! `checker INPUT ANSWER FEEDBACK_DIR/ [ARG]... < output`.

use crate::model::{Case, Collect, Ending, Failure, Input, Limits, Row};
use crate::sandbox::Program;
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::{escape, text};

const ACCEPTED: Ending = Ending::Exited(42);
const REJECTED: Ending = Ending::Exited(43);
const FOR_STUDENT: &str = "feedback/teammessage.txt";
const FOR_STAFF: &str = "feedback/judgemessage.txt";
/// How many lines of a checker's message are kept.
const MAX_LINES: usize = 8;

/// Why `checker` rejects `stdout`, if it does. Any other ending of the checker is an error.
pub fn ask(
    checker: &Program,
    case: &Case,
    stdout: &[u8],
    cancel: &Cancel,
) -> Result<Option<Failure>> {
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
        collect: Collect::Named([FOR_STUDENT, FOR_STAFF].map(String::from).into()),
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
    let output = checker.run(&input, limits, cancel)?;
    let message = |name| {
        lines(
            output
                .written
                .get(name)
                .and_then(|file| file.as_deref().ok())
                .unwrap_or_default(),
        )
    };
    let ending = match output.ending {
        ACCEPTED => return Ok(None),
        REJECTED => {
            let said = Some(message(FOR_STUDENT).join(" ")).filter(|said| !said.is_empty());
            return Ok(Some(Failure {
                output: Row::first_lines(stdout),
                for_staff: message(FOR_STAFF),
                ..Failure::new(said.unwrap_or("this output is not a right answer".to_owned()))
            }));
        }
        Ending::Exited(status) => format!("it exited with {status}, not 42 (right) or 43 (wrong)"),
        Ending::Signalled(signal) => format!("it was ended by signal {signal}"),
        Ending::OutOfTime | Ending::Idle => format!("it took more than {} s", limits.cpu_seconds),
        _ => "it met a limit on memory or output".to_owned(),
    };
    let name = case.compare.checker.as_deref().unwrap_or_default();
    let heading = format!("the checker {name} failed on {}: {ending}", case.name);
    Err(Error::new(
        [vec![heading], message(FOR_STAFF), lines(&output.stderr)]
            .concat()
            .join("\n"),
    ))
}

fn lines(message: &[u8]) -> Vec<String> {
    let start = String::from_utf8_lossy(&message[..message.len().min(8 << 10)]);
    escape::log(&start).into_iter().take(MAX_LINES).collect()
}
