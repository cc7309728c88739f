//! Masks hide what may vary, such as a time. A failure is still shown in the program's own words.

use crate::course::values::Replacement;

/// `bytes` after each of `masks` in turn. Bytes that are not UTF-8 stay as they are.
pub fn masked(bytes: &[u8], masks: &[Replacement]) -> Vec<u8> {
    masks.iter().fold(bytes.to_vec(), |bytes, mask| {
        let mut result = Vec::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            result.extend(
                mask.pattern
                    .0
                    .replace_all(chunk.valid(), &mask.replace)
                    .as_bytes(),
            );
            result.extend(chunk.invalid());
        }
        result
    })
}

/// A masked text that remembers where its parts came from.
pub struct Traced<'a> {
    raw: &'a [u8],
    pub text: String,
    /// For each offset in `text` and for its end, the offset in `raw`. None inside a replacement.
    origins: Vec<Option<usize>>,
}

impl<'a> Traced<'a> {
    /// None for a text that is not UTF-8, or that is too long to be worth the memory.
    pub fn new(raw: &'a [u8], masks: &[Replacement]) -> Option<Self> {
        let mut text = str::from_utf8(raw)
            .ok()
            .filter(|raw| raw.len() <= 1 << 20)?
            .to_owned();
        let mut origins: Vec<_> = (0..=raw.len()).map(Some).collect();
        for mask in masks {
            let (mut new, mut new_origins, mut done) = (String::new(), Vec::new(), 0);
            for found in mask.pattern.0.captures_iter(&text) {
                let place = found.get(0)?.range();
                new += &text[done..place.start];
                new_origins.extend(&origins[done..=place.start]);
                found.expand(&mask.replace, &mut new);
                new_origins.resize(new.len(), None);
                done = place.end;
            }
            new_origins.extend(&origins[done..]);
            (text, origins) = (new + &text[done..], new_origins);
        }
        Some(Self { raw, text, origins })
    }

    /// The unmasked expected text, rewritten so that a diff against `actual` shows only the real
    /// difference, which starts at `offsets`. What stands before and after it is copied from `actual`.
    pub fn in_words_of(&self, actual: &Self, offsets: [usize; 2]) -> Option<Vec<u8>> {
        let origins = |own: usize, other: usize| self.origins[own].zip(actual.origins[other]);
        let [own, other] = offsets;
        let from = (0..=own.min(other)).find_map(|back| origins(own - back, other - back))?;
        let rests = [
            &self.text.as_bytes()[own..],
            &actual.text.as_bytes()[other..],
        ];
        let ends = rests[0].iter().rev().zip(rests[1].iter().rev());
        let common = ends.take_while(|(a, b)| a == b).count();
        let to = (0..=common)
            .rev()
            .find_map(|back| origins(self.text.len() - back, actual.text.len() - back))?;
        Some(
            [
                &actual.raw[..from.1],
                self.raw.get(from.0..to.0)?,
                &actual.raw[to.1..],
            ]
            .concat(),
        )
    }
}
