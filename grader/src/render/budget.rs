//! Keeps feedback inside a platform's size limit, past which it is thrown away whole.

use crate::util::text::count;

/// The first of `failures` that fit in `most_bytes`, and a sentence that counts the rest.
pub fn within(
    most_bytes: usize,
    failures: impl IntoIterator<Item = String>,
) -> (String, Option<String>) {
    let (mut kept, mut failures) = (String::new(), failures.into_iter());
    while let Some(failure) = failures.next() {
        if kept.len() + failure.len() > most_bytes {
            let rest = count(1 + failures.count(), "more failure");
            return (kept, Some(format!("There is no room here for {rest}.")));
        }
        kept += &failure;
    }
    (kept, None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_whole_failures_in_order_and_counts_the_rest() {
        let failures = || ["ab", "cd", "efg", "h"].map(String::from);
        assert_eq!(within(8, failures()), ("abcdefgh".to_owned(), None));
        let rest = "There is no room here for 2 more failures.".to_owned();
        assert_eq!(within(6, failures()), ("abcd".to_owned(), Some(rest)));
    }
}
