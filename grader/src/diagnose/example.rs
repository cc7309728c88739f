//! Finds the one trial that shows why a topic failed.

use super::runner::{Outcome, Runner};
use crate::engine::Judged;
use crate::model::{Trial, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;

/// How many earlier trials are each tried before one that passes alone, for a short example.
const PAIRED: usize = 8;

const KEPT_STATE: &str = "The last part of this input gets the right answer when it comes \
    alone, so something is kept from the part before. Look for a static or global variable.";

pub struct Example {
    /// None if no part of the input fails as the whole did.
    pub judged: Option<Judged>,
    /// Whether what a trial does depends on the trials before it.
    pub keeps_state: bool,
}

/// A run of few of a topic's `trials` that gets the `verdict` of them all.
pub fn find(
    runner: &Runner,
    trials: &[&Trial],
    verdict: Verdict,
    cancel: &Cancel,
) -> Result<Example> {
    let example = |judged: Option<Judged>, keeps_state| Example {
        judged: judged.filter(|judged| judged.seen.verdict() == verdict),
        keeps_state,
    };
    let outcomes = runner.run(trials, 0, cancel)?;
    let failed = outcomes.iter().enumerate();
    let failed = failed.filter_map(|(place, outcome)| Some((place, outcome, outcome.failure()?)));
    let Some((place, outcome, recorded)) = failed.min_by_key(|(place, outcome, _)| {
        let is_wrong = matches!(outcome, Outcome::Wrong(_));
        let is_unlike = is_wrong != (verdict == Verdict::WrongOutput);
        (is_unlike, trials[*place].size())
    }) else {
        return Ok(example(None, false));
    };
    let trial = trials[place];
    // Running into a limit again would only take as long, and no one trial need be to blame.
    if outcome.is_final() {
        let mut judged = runner.judge(&[trial], recorded.clone(), cancel)?;
        let is_late = place > 0 && verdict == Verdict::TimedOut;
        if let Some(failure) = judged.seen.failure.as_mut().filter(|_| is_late) {
            let (number, total) = (place + 1, trials.len());
            failure.summary = format!("{}, at trial {number} of {total}", failure.summary);
        }
        return Ok(example(Some(judged), false));
    }

    let alone = runner.output(&[trial], 0, cancel)?;
    let differs = matches!(outcome, Outcome::Wrong(_)) && !runner.is_same(recorded, &alone);
    let judged = runner.judge(&[trial], alone, cancel)?;
    if judged.seen.failure.is_some() {
        return Ok(example(Some(judged), differs));
    }
    let earlier = trials[..place].iter().rev().take(PAIRED);
    let pairs = earlier.map(|&before| vec![before, trial]);
    for run in pairs.chain([trials[..=place].to_vec()]) {
        let output = runner.output(&run, 0, cancel)?;
        let mut judged = runner.judge(&run, output.clone(), cancel)?;
        let is_alike = judged.seen.verdict() == verdict;
        if let Some(failure) = judged.seen.failure.as_mut().filter(|_| is_alike) {
            // Output that varies by chance would look like state too.
            if runner.is_same(&output, &runner.output(&run, 1, cancel)?) {
                failure.advice = Some(KEPT_STATE.to_owned());
            }
            return Ok(example(Some(judged), true));
        }
    }
    Ok(example(None, true))
}
