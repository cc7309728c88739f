//! Decides whether an output is right, and shows where a wrong one differs.

pub mod dialogue;
pub mod diff;
mod lenient;
mod mask;
mod number;
pub mod program;
mod stream;

pub use self::stream::Masks;
use crate::model::{Case, Channel, Compare, Cosmetic, Exit, Failure, Output};
use crate::util::digest::Digest;
use crate::util::{escape, text};

/// The first thing that is wrong in `output`, given what is wrong with its standard output.
///
/// The exit status is not looked at here, since a wrong one may be a crash.
pub fn check(
    case: &Case,
    output: &Output,
    masks: &Masks,
    stdout: Option<Failure>,
) -> Option<Failure> {
    let stderr = case.expected.stderr.as_ref().and_then(|expected| {
        let failure = masks.compare(expected, &output.stderr, &case.compare)?;
        Some(in_channel(failure, Channel::Stderr))
    });
    let written = case.expected.written.iter();
    let written = written.filter_map(|(name, expected)| file(name, expected, case, output, masks));
    stdout
        .into_iter()
        .chain(stderr)
        .chain(written)
        .reduce(|first, next| Failure {
            cosmetic: Cosmetic::together(first.cosmetic, next.cosmetic),
            ..first
        })
}

/// What is wrong with the standard output, if neither a checker nor the times of its reads count.
pub fn stdout(case: &Case, printed: &[u8], masks: &Masks) -> Option<Failure> {
    masks.compare(case.expected.stdout.as_ref()?, printed, &case.compare)
}

/// What is wrong with a written file. One that is not text must be equal byte for byte.
pub fn compare_file(
    expected: &[u8],
    actual: &[u8],
    masks: &Masks,
    rule: &Compare,
) -> Option<Failure> {
    if is_text(expected) {
        masks
            .compare(&text::decode(expected), actual, rule)
            .filter(|_| expected != actual)
    } else {
        diff::first_difference(expected, actual)
    }
}

pub fn is_text(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_ok_and(|text| !text.contains('\0'))
}

/// Equal for two runs that did the same in all that `case` looks at. mistakes.json stores these.
pub fn fingerprint(case: &Case, printed: &[u8], output: &Output, masks: &Masks) -> String {
    let add = |digest: Digest, text: &[u8]| {
        digest.with(lenient::canonical(&masks.apply(text), &case.compare))
    };
    let is_looked_at = case.expected.stdout.is_some() || case.compare.checker.is_some();
    let mut digest = add(Digest::default(), if is_looked_at { printed } else { b"" });
    if case.expected.stderr.is_some() {
        digest = add(digest, &output.stderr);
    }
    if case.expected.exit != Exit::Zero {
        digest = digest.with(format!("{:?}", output.ending));
    }
    for (name, bytes) in &output.written {
        digest = add(digest.with(name), bytes.as_deref().unwrap_or_default());
    }
    digest.finish()
}

fn file(
    name: &str,
    expected: &[u8],
    case: &Case,
    output: &Output,
    masks: &Masks,
) -> Option<Failure> {
    let shown = escape::text(name);
    Some(match output.written.get(name) {
        None => Failure::new(format!("the file {shown} was not written"))
            .advise("Check its name, letter case included, and write it in the working folder."),
        Some(Err(reason)) => Failure::new(format!("the file {shown} {reason}")),
        Some(Ok(actual)) => in_channel(
            compare_file(expected, actual, masks, &case.compare)?,
            Channel::File(shown),
        ),
    })
}

fn in_channel(mut failure: Failure, channel: Channel) -> Failure {
    failure.summary = format!("in {channel}, {}", failure.summary);
    if let Some(difference) = &mut failure.difference {
        difference.channel = channel;
    }
    failure
}
