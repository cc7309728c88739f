//! Puts a condition in words.

use crate::model::{Condition, Failure, Trial};
use crate::util::escape;

/// `ordered` is a trial with the `tags`, whose order reads best.
pub fn condition(
    ordered: &Trial,
    (tags, tries): (&[&str], usize),
    example: &Trial,
    case: String,
    failure: Failure,
) -> Condition {
    let tags = ordered.tags().filter(|tag| tags.contains(tag));
    let tags: Vec<String> = tags.map(escape::text).collect();
    Condition {
        says: format!(
            "You fail whenever {} ({tries} of {tries} tries).",
            clause(&tags)
        ),
        tags,
        failed: tries,
        example: example.input.clone(),
        case,
        failure,
    }
}

fn clause(tags: &[String]) -> String {
    let mut parts: Vec<String> = Vec::new();
    for (place, tag) in tags.iter().enumerate() {
        let before = place.checked_sub(1).map(|before| &tags[before]);
        match before
            .and_then(|before| shortened(before, tag))
            .zip(parts.last_mut())
        {
            Some((rest, part)) => part.extend([" and ", &rest]),
            None => parts.push(tag.clone()),
        }
    }
    match &parts[..] {
        [first, second, third] => format!("{first}, {second}, and {third}"),
        _ if parts.len() < tags.len() => parts.join(", and "),
        _ => parts.join(" and "),
    }
}

/// What is left to say of `tag`, if the one `before` it is about the same value.
fn shortened(before: &str, tag: &str) -> Option<String> {
    let ((name, said), (own, rest)) = (before.split_once(' ')?, tag.split_once(' ')?);
    let is_verb = [
        "is ",
        "has ",
        "does ",
        "equals ",
        "contains ",
        "starts ",
        "ends ",
    ];
    if name != own || !is_verb.iter().any(|verb| rest.starts_with(verb)) {
        return None;
    }
    Some(match (said.strip_prefix("is "), rest.strip_prefix("is ")) {
        (Some(said), Some(rest)) if said.starts_with("divisible by") => {
            rest.replace("divisible by", "by")
        }
        // After "is not", a bare "and even" might be denied too.
        (Some(said), Some(rest)) if !said.starts_with("not ") => rest.to_owned(),
        _ => rest.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_named_once() {
        for (tags, said) in [
            (
                "year is divisible by 100|year is not divisible by 400",
                "year is divisible by 100 and not by 400",
            ),
            (
                "n is not 0|n is even|m is odd",
                "n is not 0 and is even, and m is odd",
            ),
            (
                "word is a palindrome|word contains a space",
                "word is a palindrome and contains a space",
            ),
            (
                "the digit is 9|the row is 0",
                "the digit is 9 and the row is 0",
            ),
            ("a is 1|b is 2|c is 3", "a is 1, b is 2, and c is 3"),
        ] {
            assert_eq!(
                clause(&tags.split('|').map(String::from).collect::<Vec<_>>()),
                said
            );
        }
    }
}
