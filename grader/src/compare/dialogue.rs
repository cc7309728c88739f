//! Compares the output of a program that ran on a terminal, where it is known when each line was read.

use super::Masks;
use crate::model::{Case, Failure, Output, Prompts, Screen, split_prompt, without_prompts};
use crate::util::{escape, text};

/// How many characters of a line a summary quotes.
const QUOTED: usize = 48;

/// What is wrong with `printed`, which is the start of the standard output in `output`.
pub fn wrong(case: &Case, output: &Output, printed: &[u8], masks: &Masks) -> Option<Failure> {
    let expected = case.expected.stdout.as_ref()?;
    let compare = |expected: &[u8], actual: &[u8]| masks.compare(expected, actual, &case.compare);
    let typed_at = case.expected.typed_at.as_deref();
    if let Some((typed_at, asked)) = typed_at.zip(output.asked.as_deref()) {
        let wanted = Screen::new(expected, typed_at, &case.input.stdin);
        return Comparison::new(case, masks, wanted, printed, asked).failure();
    }
    // An unfinished line may be a part of the answer too, so the output is first taken whole.
    let whole = compare(expected, printed)?;
    if case.compare.prompts == Prompts::Exact {
        return Some(whole);
    }
    let bare = if let Some(asked) = &output.asked {
        compare(expected, &without_prompts(printed, asked))?
    } else {
        let expected = without_prompts(expected, typed_at.unwrap_or_default());
        compare(&expected, &without_likely_prompts(printed, &expected))?
    };
    let place = |failure: &Failure| failure.difference.as_ref().map(|at| (at.line, at.column));
    [whole, bare].into_iter().max_by_key(place)
}

/// `printed` in the form whose lines a failure counts.
pub fn as_compared(case: &Case, output: &Output, printed: &[u8]) -> Vec<u8> {
    let (Some(asked), stdin) = (&output.asked, &case.input.stdin) else {
        return printed.to_vec();
    };
    match case.expected.typed_at {
        Some(_) => Screen::new(printed, asked, stdin).draw(),
        None => without_prompts(printed, asked),
    }
}

/// For a run whose reads were not seen: drops what stands before each expected line, and an
/// unfinished line after the last.
pub fn without_likely_prompts(printed: &[u8], expected: &[u8]) -> Vec<u8> {
    let (printed, mut wanted) = (text::unix_line_ends(printed), text::lines(expected));
    let is_in_a_word = |&byte: &u8| byte.is_ascii_alphanumeric() || b"-.".contains(&byte);
    let kept = text::lines(&printed).map(|line| match wanted.next() {
        Some(answer) => match line.strip_suffix(answer) {
            Some(prompt) if !prompt.last().is_some_and(is_in_a_word) => answer,
            _ => line,
        },
        None => split_prompt(line).0,
    });
    kept.collect::<Vec<_>>().concat()
}

/// Whether `expected` is `printed` with each line of `stdin` put in, as a terminal echoes it.
pub fn is_transcript(expected: &[u8], printed: &[u8], stdin: &[u8]) -> bool {
    let (mut typed, mut rest) = (text::lines(stdin).peekable(), printed);
    for line in text::lines(expected) {
        let prompt = typed.peek().and_then(|next| line.strip_suffix(*next));
        let prompt = prompt.filter(|_| !rest.starts_with(line));
        typed.next_if(|_| prompt.is_some());
        match rest.strip_prefix(prompt.unwrap_or(line)) {
            Some(after) => rest = after,
            None => return false,
        }
    }
    // A program that prints nothing has not shown that the rest is right.
    !printed.is_empty() && printed != expected && rest.is_empty() && typed.next().is_none()
}

/// Two screens are compared piece by piece, so that printed text can never pass for typed text.
struct Comparison<'a> {
    case: &'a Case,
    masks: &'a Masks,
    wanted: Screen,
    got: Screen,
    /// The last piece without the prompt of a read that met the end of the input.
    bare_end: Vec<u8>,
}

impl<'a> Comparison<'a> {
    fn new(
        case: &'a Case,
        masks: &'a Masks,
        wanted: Screen,
        printed: &[u8],
        asked: &[usize],
    ) -> Self {
        let got = Screen::new(printed, asked, &case.input.stdin);
        let end = &got.printed[got.typed.len()];
        let start = printed.len() - end.len();
        let past_the_end = asked[got.typed.len()..].iter();
        let past_the_end: Vec<_> = past_the_end.map(|at| at.saturating_sub(start)).collect();
        Self {
            case,
            masks,
            wanted,
            bare_end: without_prompts(end, &past_the_end),
            got,
        }
    }

    fn compare(&self, expected: &[u8], actual: &[u8]) -> Option<Failure> {
        self.masks.compare(expected, actual, &self.case.compare)
    }

    fn has_free_prompts(&self) -> bool {
        self.case.compare.prompts == Prompts::Any
    }

    /// What the piece with this `index` must be changed to. None if it is right.
    fn correction(&self, index: usize) -> Option<Vec<u8>> {
        let (wanted, read) = (&self.wanted.printed[index], self.got.typed.len());
        if index >= read && read < self.wanted.typed.len() {
            return Some(wanted.clone());
        }
        let got = &self.got.printed[index];
        if self.has_free_prompts() && index < read {
            let ((wanted, _), (got, prompt)) = (split_prompt(wanted), split_prompt(got));
            self.compare(wanted, got)?;
            return Some([wanted, prompt].concat());
        } else if self.has_free_prompts() {
            self.compare(wanted, &self.bare_end)?;
        }
        self.compare(wanted, got).map(|_| wanted.clone())
    }

    fn failure(&self) -> Option<Failure> {
        let pieces = 0..self.wanted.printed.len();
        let corrections: Vec<_> = pieces.map(|index| self.correction(index)).collect();
        let first = corrections.iter().position(Option::is_some)?;
        let piece = |(index, own): (usize, Option<_>)| {
            own.unwrap_or_else(|| self.got.printed[index].clone())
        };
        let corrected = Screen {
            printed: corrections.into_iter().enumerate().map(piece).collect(),
            typed: self.wanted.typed.clone(),
        };
        let mut failure = self
            .compare(&corrected.draw(), &self.got.draw())
            .unwrap_or_else(|| Failure::new("the screen differs"));
        if let Some(told) = self.out_of_turn(first) {
            (failure.summary, failure.advice) = (told.summary, told.advice);
            failure.cosmetic = None;
        }
        Some(failure)
    }

    /// Says so if the piece with this `index` is wrong because of when the program read, or did not.
    fn out_of_turn(&self, index: usize) -> Option<Failure> {
        let quoted = |text: &[u8]| format!("\"{}\"", escape::line(text.trim_ascii(), QUOTED));
        let typed = quoted(self.wanted.typed.get(index)?);
        let (wanted, got) = (&self.wanted.printed[index], &self.got.printed[index]);
        let ((lines, due), (_, prompt)) = (split_prompt(wanted), split_prompt(got));
        if index == self.got.typed.len() {
            let summary = format!("it ends without asking for the input {typed}");
            return Some(Failure::new(summary));
        }
        let is_asked_later = |later: &Vec<u8>| split_prompt(later).1 == prompt;
        let mut later = self.wanted.printed[index + 1..self.wanted.typed.len()].iter();
        if !self.has_free_prompts()
            && ![prompt, due].iter().any(|one| one.trim_ascii().is_empty())
            && prompt != due
            && later.any(is_asked_later)
        {
            let (prompt, due) = (quoted(prompt), quoted(due));
            let summary = format!("it asks in another order: {prompt} comes before {due}");
            return Some(Failure::new(summary));
        }
        let required = if self.has_free_prompts() {
            lines
        } else {
            wanted
        };
        let missing = required.strip_prefix(&got[..])?.trim_ascii();
        let missing = text::lines(missing).next()?.trim_ascii();
        let afterwards = self.got.printed[index + 1..].concat();
        if !afterwards.trim_ascii_start().starts_with(missing) {
            return None;
        }
        let summary = format!("it reads {typed} before {} is shown", quoted(missing));
        Some(Failure::new(summary).advise(
            "Print that before reading. If you do, flush the output: a line that is not finished \
            may be held back.",
        ))
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::course::dialogue::Dialogue;
    use crate::model::Limits;

    const PET: &str = "Pet: [[Bo]]\nAge: [[1]]\nBo is 7\n";

    /// The summary for a program whose screen was `actual`, or "right".
    fn told(rule: &str, actual: &str, are_reads_seen: bool) -> String {
        let [wanted, got] =
            [PET, actual].map(|text| Dialogue::parse(text.as_bytes(), Path::new("")).unwrap());
        let rule = toml::from_str(rule).unwrap();
        let mut case = Case::generated(String::new(), wanted.stdin, Limits::CASE, rule);
        case.expected.stdout = Some(wanted.stdout);
        case.expected.typed_at = Some(wanted.typed_at);
        let mut output = Output::printing(&got.stdout);
        output.asked = are_reads_seen.then_some(got.typed_at);
        let failure = wrong(&case, &output, &got.stdout, &Masks::new(&[], &[]));
        failure.map_or("right".to_owned(), |failure| failure.summary)
    }

    #[test]
    fn each_way_to_ask_out_of_turn_is_named() {
        for (actual, summary) in [
            (PET, "right"),
            ("Pet: [[Bo]]\nAge: [[1]]\nBo is 7\n[[]]\n", "right"),
            (
                "Pet: [[Bo]]\nAge: Bo is 7\n",
                r#"it ends without asking for the input "1""#,
            ),
            (
                "Pet: \\[[Bo]]\nAge: \\[[1]]\nBo is 7\n",
                r#"it ends without asking for the input "Bo""#,
            ),
            (
                "Age: [[Bo]]\nPet: [[1]]\nBo is 7\n",
                r#"it asks in another order: "Age:" comes before "Pet:""#,
            ),
            (
                "[[Bo]]\n[[1]]\nPet: Age: Bo is 7\n",
                r#"it reads "Bo" before "Pet:" is shown"#,
            ),
            (
                "Pet: [[Bo]]\nAge: [[1]]\nBo is 8\n",
                r#"expected "is 7", got "is 8""#,
            ),
        ] {
            assert_eq!(told("", actual, true), summary);
        }
    }

    #[test]
    fn free_prompts_overlook_the_prompts_alone() {
        for (actual, is_right) in [
            ("Name? [[Bo]]\n[[1]]\nBo is 7\n", true),
            ("[[Bo]]\n[[1]]\nBo is 7\nPress Enter[[]]\n", true),
            ("Name? [[Bo]]\n[[1]]\nBo is 17\n", false),
            ("Name? [[Bo]]\n[[1]]\nJimBo is 7\n", false),
            ("Name?\n[[Bo]]\n[[1]]\nBo is 7\n", false),
            ("[[Bo]]\nBo is 7[[1]]\n", false),
        ] {
            for are_reads_seen in [true, false] {
                let told = told("prompts = 'any'", actual, are_reads_seen);
                assert_eq!(told == "right", is_right, "{actual}: {told}");
            }
        }
        let late = "[[Bo]]\n[[1]]\nMaybe Bo is 7\n";
        assert_ne!(told("prompts = 'any'", late, true), "right");
    }

    #[test]
    fn the_other_rules_hold_between_typed_lines() {
        let actual = "PET:[[Bo]]\nAge:\n[[1]]\nbo  is 7";
        assert_eq!(
            told("by = 'tokens'\nignore_case = true", actual, true),
            "right"
        );
    }

    #[test]
    fn a_transcript_is_the_output_with_all_of_the_input_in_it() {
        let is_so = |expected: &str, printed: &str| {
            is_transcript(expected.as_bytes(), printed.as_bytes(), b"Bo\n1\n")
        };
        assert!(is_so("Pet: Bo\nAge: 1\nBo is 7\n", "Pet: Age: Bo is 7\n"));
        assert!(is_so("Pet?\nBo\nHi Bo\n1\n", "Pet?\nHi Bo\n"));
        assert!(!is_so("Pet: Bo\nAge: 1\nBo is 7\n", "Pet: Age: Bo is 8\n"));
        assert!(!is_so("Hi Bo\n", "Hi "));
        assert!(!is_so("Bo\n1\n", ""));
    }
}
