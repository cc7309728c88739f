//! What needs the reference beside the work: cutting a failure down, and the race.

use std::time::Duration;

use super::case::{Judge, Judged};
use super::reference::Reference;
use super::shrink::{Probe, shrink};
use crate::check::diff::comparable;
use crate::model::{Case, Failure, Race, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::text;

/// Shrinking may use this many times the case's own limit of CPU time.
const SHRINK_BUDGET: u32 = 4;
const RACE_RUNS: usize = 3;

/// The smallest input found on which the work fails as it did on `case`, and that failure.
pub fn cut_down(
    judge: &Judge,
    reference: &Reference,
    case: &Case,
    verdict: Verdict,
    cancel: &Cancel,
) -> Result<Option<(Case, Failure)>> {
    // Each trial of a failure that meets a limit would take as long as the limit.
    if !matches!(
        verdict,
        Verdict::WrongOutput | Verdict::Panicked | Verdict::Crashed
    ) {
        return Ok(None);
    }
    let (mut smallest, mut spent) = (None, Duration::ZERO);
    let budget = judge.limits(case).cpu() * SHRINK_BUDGET;
    shrink(&case.input, &judge.exercise.simplify, &mut |input| {
        if spent > budget {
            return Ok(Probe::GiveUp);
        }
        let answer = reference.program.run(input, case.limits, cancel)?;
        spent += answer.cpu;
        if !answer.succeeded() {
            return Ok(Probe::Differs);
        }
        let expected = comparable(&answer.stdout, &judge.exercise.masks);
        let smaller = Case {
            name: case.name.clone(),
            folder: None,
            input: input.to_vec(),
            expected,
            limits: case.limits,
            hint: None,
        };
        let judged = judge.run(&smaller, cancel)?;
        spent += if judged.verdict() == Verdict::TimedOut {
            judge.limits(case).idle()
        } else {
            judged.cpu
        };
        if judged.verdict() != verdict {
            return Ok(Probe::Differs);
        }
        smallest = judged.failure.map(|failure| (smaller, failure));
        Ok(Probe::StillFails)
    })?;
    if let Some(input) = smallest
        .as_mut()
        .and_then(|(_, failure)| failure.input.as_mut())
    {
        input.shrunk_from = Some(text::lines(&case.input).count());
    }
    Ok(smallest)
}

/// Times the work and the reference in turn, one at a time. A wrong answer ends the race.
pub fn race<'a>(
    judge: &Judge,
    reference: &Reference,
    cases: &[&'a Case],
    cancel: &Cancel,
) -> Result<Result<Race, (&'a Case, Judged)>> {
    let (mut own_total, mut reference_total) = (Duration::ZERO, Duration::ZERO);
    for &case in cases {
        let (mut own_best, mut reference_best) = (Duration::MAX, Duration::MAX);
        for _ in 0..RACE_RUNS {
            let judged = judge.run(case, cancel)?;
            if judged.verdict() != Verdict::Passed {
                return Ok(Err((case, judged)));
            }
            own_best = own_best.min(judged.cpu);
            reference_best = reference_best.min(reference.run(judge.exercise, case, cancel)?.cpu);
        }
        own_total += own_best;
        reference_total += reference_best;
    }
    let [own, reference] =
        [own_total, reference_total].map(|time| time.max(Duration::from_micros(1)).as_secs_f64());
    let ratio = (own / reference * 100.0).round() / 100.0;
    Ok(Ok(Race {
        ratio,
        cpu_seconds: own,
        reference_cpu_seconds: reference,
    }))
}
