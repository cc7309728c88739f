//! Explains failures that come of how a program asks for its input.

use super::origin::printed_by;
use crate::compare::dialogue::without_likely_prompts;
use crate::course::cases::DIALOGUE;
use crate::engine::{FailedRun, Subject};
use crate::model::{
    Case, Ending, Failure, Feed, Output, Row, Screen, Verdict, split_prompt, without_prompts,
};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::{escape, files, text};

const ASKS_FOR_MORE: &str = "it asks for more input than the case has";
const ASKS_FOR_EVER: &str = "When the input has ended, it asks again for ever. Check which \
    input it should have accepted, and that it stops when a read fails.";
/// How many characters of a prompt a summary quotes.
const QUOTED: usize = 48;
/// Nobody types more, and each line costs a stop on a terminal.
const TYPED_BYTES: usize = 1024;
/// Enough to see that a program asks again and again.
const BRIEF_CPU_SECONDS: f64 = 0.3;
const BRIEF_OUTPUT_MIB: f64 = 0.1;

/// Shows the screen of a dialogue, and says so if the program read past its end.
pub fn show_screen(run: &FailedRun, failure: &mut Failure) {
    let (case, output) = (&run.case, &run.output);
    let (Some(typed_at), Some(asked)) = (&case.expected.typed_at, &output.asked) else {
        if let Some((input, folder)) = failure.input.as_mut().zip(case.path.as_ref()) {
            input.file = Some(escape::text(files::shown(&folder.join(DIALOGUE))));
        }
        return;
    };
    let differs_at = failure.in_stdout().map(|at| at.line);
    let last_line = differs_at.map_or(usize::MAX, |line| line + 2);
    (failure.input, failure.screen) = (None, Row::last_lines(&run.printed, last_line));

    let Some(&end) = asked.get(typed_at.len()) else {
        return;
    };
    let mut until_then = Screen::new(&output.stdout[..end], asked, &case.input.stdin);
    let drawn = until_then.draw();
    let last = until_then.printed.pop().unwrap_or_default();
    let was_right = differs_at.is_none_or(|line| line > text::lines(&until_then.draw()).count());
    // A program may also read to the end on purpose, and then give a wrong answer.
    let due = &case.expected.stdout()[typed_at.last().copied().unwrap_or(0)..];
    let is_prompt = !due.starts_with(last.trim_ascii());
    if !was_right || (run.ran_to_its_end && !is_prompt) {
        return;
    }
    let ending = std::mem::replace(&mut failure.summary, ASKS_FOR_MORE.to_owned());
    failure.screen = Row::last_lines(&drawn, usize::MAX);
    let note = Row::note("here it asks for a line, and the case has no more");
    failure.screen.push(note);
    (failure.difference, failure.cosmetic) = (None, None);
    if asks_for_ever(case, output) {
        (failure.advice, failure.afterwards) = (Some(ASKS_FOR_EVER.to_owned()), None);
    } else if !run.ran_to_its_end && failure.afterwards.is_none() {
        failure.advice = Some(format!("It got none, and then: {ending}."));
    }
}

/// For a case with input.txt. It may run the work again, on a terminal, to see when it reads.
/// False if that was in vain.
pub fn explain(
    subject: &Subject,
    verdict: Verdict,
    run: &FailedRun,
    failure: &mut Failure,
    cancel: &Cancel,
) -> Result<bool> {
    let is_endless = matches!(verdict, Verdict::OutputLimit | Verdict::TimedOut);
    let may_be_prompt = verdict == Verdict::WrongOutput
        && run.case.input.feed == Feed::File
        && run.case.expected.exit.accepts(run.output.ending)
        && failure.in_stdout().is_some()
        && has_the_right_line_ends(run);
    if !(is_endless || may_be_prompt) || run.case.input.stdin.len() > TYPED_BYTES {
        return Ok(true);
    }
    let mut case = run.case.clone();
    case.input.feed = Feed::Terminal;
    if is_endless {
        case.limits.cpu_seconds = case.limits.cpu_seconds.min(BRIEF_CPU_SECONDS);
        case.limits.output_mib = case.limits.output_mib.min(BRIEF_OUTPUT_MIB);
    }
    let output = subject.run(&case, 0, cancel)?;
    if is_endless && asks_for_ever(&case, &output) {
        ASKS_FOR_MORE.clone_into(&mut failure.summary);
        (failure.advice, failure.progress) = (Some(ASKS_FOR_EVER.to_owned()), None);
        (failure.afterwards, failure.location) = (None, None);
        return Ok(true);
    }
    Ok(may_be_prompt && blame_prompt(subject, run, &output, failure).is_some())
}

/// Whether it kept reading at the end of its input, or kept printing the prompt of that read. The
/// C library reads only once there, and then remembers.
fn asks_for_ever(case: &Case, output: &Output) -> bool {
    const REPEATS: usize = 100;
    let (asked, lines) = (output.asked.as_deref(), text::lines(&case.input.stdin));
    let Some(&end) = asked.and_then(|asked| asked.get(lines.count())) else {
        return false;
    };
    let (before, after) = output.stdout.split_at(end);
    let previous = asked.and_then(|asked| asked.iter().rev().nth(1));
    let asking = before[previous.copied().unwrap_or(0)..].trim_ascii();
    let repeats = |prompt: &[u8]| {
        let mut places = after.windows(prompt.len());
        places
            .by_ref()
            .filter(|one| *one == prompt)
            .nth(REPEATS)
            .is_some()
    };
    match output.ending {
        Ending::OutOfInput => true,
        Ending::TooMuchOutput | Ending::OutOfTime => {
            text::lines(asking).next_back().is_some_and(repeats)
        }
        _ => false,
    }
}

/// A cheap test that most wrong answers fail: a prompt changes only the start of a line.
fn has_the_right_line_ends(run: &FailedRun) -> bool {
    let last_word = |line: &[u8]| {
        let mut words = line.trim_ascii_end().rsplit(u8::is_ascii_whitespace);
        words.next().unwrap_or_default().to_vec()
    };
    let mut printed = text::lines(&run.printed);
    let is_alike = |line| {
        let own = printed.next().unwrap_or_default();
        own.trim_ascii_end().ends_with(&last_word(line))
            || last_word(line).ends_with(&last_word(own))
    };
    text::lines(run.case.expected.stdout()).all(is_alike)
        && printed.all(|line| !line.ends_with(b"\n"))
}

/// Rewords `failure` if the `output` on a terminal shows that only its prompts are wrong.
fn blame_prompt(
    subject: &Subject,
    run: &FailedRun,
    output: &Output,
    failure: &mut Failure,
) -> Option<()> {
    let (case, asked) = (&run.case, output.asked.as_ref()?);
    let screen = Screen::new(&output.stdout, asked, &case.input.stdin);
    let prompts = screen.printed[..screen.typed.len()].iter();
    let prompts: Vec<&[u8]> = prompts.map(|piece| split_prompt(piece).1).collect();
    let expected = case.expected.stdout();
    let is_expected = |prompt: &[u8]| expected.windows(prompt.len()).any(|one| one == prompt);
    let mut own = prompts.into_iter().filter(|prompt| !prompt.is_empty());
    let prompt = own.find(|prompt| !is_expected(prompt))?;
    let quoted = escape::line(prompt, QUOTED);

    let answers = without_prompts(&output.stdout, asked);
    let is_right = |expected: &[u8]| run.masks.accept(expected, &answers, &case.compare);
    if output.stdout != run.output.stdout || answers.is_empty() {
        return None;
    } else if is_right(expected) {
        failure.summary = format!("the answer is right, but the prompt \"{quoted}\" is extra");
        failure.advice = Some("This exercise expects no such prompt: read without it.".to_owned());
    } else if is_right(&without_likely_prompts(expected, &answers))
        && starts_with_prompts(expected, &answers)
    {
        failure.summary = format!("the output differs only where it asks \"{quoted}\"");
        failure.advice = Some("Prompts are compared too: word them as expected.".to_owned());
    } else {
        return None;
    }
    let code = subject.submission();
    failure.location = code.and_then(|code| printed_by(code, prompt));
    Some(())
}

/// Whether all that `expected` has before each line of `answers` ends as a question does.
fn starts_with_prompts(expected: &[u8], answers: &[u8]) -> bool {
    let mut lines = text::lines(expected).zip(text::lines(answers));
    lines.all(|(line, answer)| {
        let start = line.strip_suffix(answer).unwrap_or_default();
        let last = start.trim_ascii_end().last();
        last.is_none_or(|mark| b":?>".contains(mark))
    })
}
