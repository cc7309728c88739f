//! Times the work against the reference.

use std::time::Duration;

use super::Reference;
use super::judge::Judge;
use crate::model::{Case, GroupRun, Observation, Race, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;

/// Each case counts with the best of this many runs.
const RUNS: usize = 3;

/// Runs the two in turn, one at a time. A wrong answer ends the race.
pub fn race(
    judge: &Judge,
    reference: &Reference,
    cases: &[&Case],
    cancel: &Cancel,
) -> Result<GroupRun> {
    let mut run = GroupRun::default();
    let mut totals = [Duration::ZERO; 2];
    for &case in cases {
        let (mut own_best, mut reference_best) = (Duration::MAX, Duration::MAX);
        for _ in 0..RUNS {
            let output = judge.subject.run_afresh(&case.input, case.limits, cancel)?;
            let seen = judge.observe(case, &output, cancel)?;
            if seen.verdict() != Verdict::Passed {
                run.cases.push(seen);
                return Ok(run);
            }
            own_best = own_best.min(seen.cpu);
            reference_best = reference_best.min(reference.run(case, cancel)?.cpu);
        }
        run.cases
            .push(Observation::new(&case.name, Verdict::Passed, None));
        totals = [totals[0] + own_best, totals[1] + reference_best];
    }
    let [own, reference] = totals.map(|time| time.max(Duration::from_micros(1)).as_secs_f64());
    run.race = Some(Race {
        ratio: (own / reference * 100.0).round() / 100.0,
        cpu_seconds: own,
        reference_cpu_seconds: reference,
    });
    Ok(run)
}
