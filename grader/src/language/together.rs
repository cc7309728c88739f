//! Runs many cases in one process, for a runtime that is slow to start.
//!
//! A number is four bytes, the highest first, and a text is its length and then its bytes. For each
//! case the program reads the number of arguments, each of them, and the standard input. It answers
//! with [`MARK`], the exit status, the standard output and the standard error.

use crate::model::{Collect, Ending, Feed, Input, Limits, Output};
use crate::sandbox::Program;
use crate::util::cancel::Cancel;
use crate::util::error::Result;

/// Shows that nothing else has been written in between.
const MARK: usize = 0xFF00_CA5E;

/// Whether a case can share a process: files or a terminal would be shared too.
pub fn can_share(input: &Input) -> bool {
    input.files.is_empty() && input.collect == Collect::Nothing && input.feed == Feed::File
}

/// The outputs for the first of `inputs`, or for none. All together get half of the CPU time of one,
/// so that no case passes here that would be too slow by itself.
pub fn run(
    program: &Program,
    inputs: &[&Input],
    mut limits: Limits,
    cancel: &Cancel,
) -> Result<Vec<Output>> {
    let number = |value: usize| u32::try_from(value).unwrap_or(u32::MAX).to_be_bytes();
    let mut all = Input::default();
    for input in inputs {
        all.stdin.extend(number(input.args.len()));
        for text in input
            .args
            .iter()
            .map(String::as_bytes)
            .chain([&input.stdin[..]])
        {
            all.stdin.extend(number(text.len()));
            all.stdin.extend(text);
        }
    }
    limits.cpu_seconds /= 2.0;
    let output = program.run(&all, limits, cancel)?;
    let is_clean = output.stderr.is_empty() && output.refused.is_empty();
    if !matches!(output.ending, Ending::Exited(_)) || !is_clean {
        return Ok(Vec::new());
    }
    let mut rest = &output.stdout[..];
    Ok(std::iter::from_fn(|| answer(&mut rest)).collect())
}

fn answer(rest: &mut &[u8]) -> Option<Output> {
    let number = |rest: &mut &[u8]| {
        let bytes = rest.split_off(..4)?.try_into().ok()?;
        usize::try_from(u32::from_be_bytes(bytes)).ok()
    };
    let text = |rest: &mut &[u8]| {
        let length = number(rest)?;
        Some(rest.split_off(..length)?.to_vec())
    };
    number(rest).filter(|&mark| mark == MARK)?;
    let ending = Ending::Exited(number(rest)?.try_into().ok()?);
    Some(Output::new(ending, text(rest)?, text(rest)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_that_is_cut_short_or_out_of_place_is_none() {
        let whole = b"\xFF\0\xCA\x5E\0\0\0\0\0\0\0\x02hi\0\0\0\0";
        assert_eq!(answer(&mut &whole[..]).unwrap().stdout, b"hi");
        assert!(answer(&mut &whole[..whole.len() - 1]).is_none());
        assert!(answer(&mut &[b"stray", &whole[..]].concat()[..]).is_none());
    }
}
