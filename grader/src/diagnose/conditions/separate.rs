//! Conditions from trials that each take a process, so that only some of them can be run.
//!
//! A fair sample suggests the simplest condition that fits. The trials that have its tags then try
//! to refute it, and each that passes leads to a narrower one.

use std::cmp::Reverse;
use std::num::NonZeroUsize;

use itertools::Itertools;

use super::table::{Candidate, Goal, MAX_TAGS, Set, Table, both, without};
use super::wording::condition;
use crate::diagnose::reword::Rewording;
use crate::diagnose::simplest::{Shrunk, Trier};
use crate::model::{Condition, GroupRun, Observation, Trial, Tried, Verdict};
use crate::util::error::Result;
use crate::util::parallel;

const MAX_CONDITIONS: usize = 3;
/// How many conditions may be refuted before the search gives up.
const MAX_REFUTED: usize = 24;
/// A condition is told only if its trials were drawn this often, so that they stand for the rest.
const LEAST_DRAWS: usize = 20;
/// So many trials are run at once, whatever the number of jobs, so that it changes no diagnosis.
const BATCH: usize = 8;
/// How many runs one that meets a limit on memory or output counts as.
const COST_OF_A_LIMIT: usize = 20;

struct Search<'a, 't> {
    trier: &'t Trier<'t>,
    table: Table<'a>,
    jobs: NonZeroUsize,
    /// How many more runs can be afforded.
    runs: usize,
}

/// The conditions, and the graded trials, on which a mistake may be named. `run` is the graded one,
/// and `shown` the trial that its first failure shows.
pub fn find<'a>(
    (trier, rewording): (&Trier<'a>, &Rewording),
    (run, shown): (&GroupRun, Option<&Trial>),
    jobs: NonZeroUsize,
) -> Result<(Vec<Condition>, Vec<Tried<'a>>)> {
    let (protocol, cancel) = (&trier.group.protocol, trier.cancel);
    let failed = run.cases.iter().find(|seen| seen.verdict().is_defect());
    // Each further trial might take as long as the limit.
    let mut verdicts = run.cases.iter().map(Observation::verdict);
    let is_slow = verdicts.clone().all(Verdict::is_limit) || verdicts.contains(&Verdict::TimedOut);
    let Some(failed) = failed.filter(|_| !is_slow) else {
        return Ok(Default::default());
    };
    // Of work that fails everything, any tag would be true, and none would tell anything.
    let Some(failures) = trier.graded(jobs)?.filter(|all| all.contains(&false)) else {
        return Ok(Default::default());
    };
    let (graded, spare) = (
        protocol.trials(0, jobs, cancel)?,
        protocol.trials(1, jobs, cancel)?,
    );
    let known = graded
        .iter()
        .zip(failures)
        .map(|(trial, failed)| Tried { trial, failed });
    let known = known.collect_vec();
    let different = known
        .iter()
        .unique_by(|one| one.trial.given())
        .collect_vec();
    let mut search = Search {
        table: Table::new(different.iter().map(|one| one.trial).chain(spare).collect()),
        runs: trier.affordable_runs(),
        trier,
        jobs,
    };
    for (place, one) in different.iter().enumerate() {
        search.table.note(place, one.failed);
    }
    let sample = (different.len()..search.table.trials.len()).take(search.runs / 6);
    for batch in sample.collect_vec().chunks(BATCH) {
        search.run(batch)?;
    }

    let (chosen, mut conditions) = (search.conditions()?, Vec::new());
    for own in &chosen {
        let others = chosen.iter().filter(|other| other.tags != own.tags);
        let shrunk = search.example(own, &others.collect_vec(), shown)?;
        let (Some(Shrunk { trial, judged, .. }), Some(first)) =
            (shrunk.filter(|own| !own.met_a_pass), own.trials.minimum())
        else {
            continue;
        };
        let found = (
            &*own.tags,
            own.trials.intersection_count(&search.table.failed),
        );
        let failure = rewording.of(&trier.group.config, judged);
        let told = |failure| {
            condition(
                search.table.trials[first],
                found,
                &trial,
                failed.case.clone(),
                failure,
            )
        };
        conditions.extend(failure.map(told));
    }
    Ok((conditions, known))
}

/// The least says most, about the fewest values, in the fewest letters.
fn plainness(own: &Candidate) -> impl Ord + use<> {
    let subjects = own.tags.iter().map(|tag| tag.split(' ').next());
    let letters: usize = own.tags.iter().map(|tag| tag.len()).sum();
    (
        Reverse(own.trials.count_ones(..)),
        subjects.dedup().count(),
        letters,
    )
}

impl<'a> Search<'a, '_> {
    fn run(&mut self, places: &[usize]) -> Result<()> {
        let (trier, trials) = (self.trier, &self.table.trials);
        let places = &places[..places.len().min(self.runs)];
        let verdicts = parallel::map(places, self.jobs, trier.cancel, |&place, cancel| {
            Ok(trier.judge(trials[place], cancel)?.seen.verdict())
        })?;
        for (&place, verdict) in places.iter().zip(verdicts) {
            self.table.note(place, verdict != Verdict::Passed);
            self.runs = self.runs.saturating_sub(match verdict {
                Verdict::TimedOut => usize::MAX,
                _ if verdict.is_limit() => COST_OF_A_LIMIT,
                _ => 1,
            });
        }
        Ok(())
    }

    fn conditions(&mut self) -> Result<Vec<Candidate<'a>>> {
        let (mut chosen, mut refuted) = (Vec::<Candidate>::new(), 0);
        // Work that fails more than four in five probably passes by luck, and so may pass anywhere.
        // Only a condition that tells all its failures from its passes shows that it does not.
        let fails_most = self.table.failed.count_ones(..) > 4 * self.table.passed.count_ones(..);
        while chosen.len() < MAX_CONDITIONS && refuted < MAX_REFUTED {
            let failed = self.table.failed.clone();
            let left = chosen
                .iter()
                .fold(failed, |left, one| without(&left, &one.trials));
            let Some(likely) = self.simplest_that_fits(&left) else {
                break;
            };
            match self.test(&likely)? {
                Some(true) if fails_most && !left.is_subset(&likely.trials) => break,
                Some(true) => chosen.push(likely),
                Some(false) => refuted += 1,
                None => break,
            }
        }
        chosen.retain(|one| one.trials.is_disjoint(&self.table.passed));
        Ok(chosen)
    }

    /// A further tag must earn its place: by leaving half as many failures over, or by explaining
    /// half as many again.
    fn simplest_that_fits(&self, left: &Set) -> Option<Candidate<'a>> {
        let all = left.count_ones(..);
        let (mut best, mut least) = (None, all.div_ceil(3).max(1));
        for most_tags in 1..=MAX_TAGS {
            let found = self.table.widest(&Goal {
                left,
                core: left,
                least,
                most_tags,
                is_allowed: &|one| self.draws(&one.trials) >= LEAST_DRAWS,
                tie_break: |one, other| plainness(one).cmp(&plainness(other)),
            });
            if let Some(found) = found {
                let explained = found.trials.intersection_count(left);
                least = explained + ((all - explained).min(explained) / 2).max(all / 20).max(1);
                best = Some(found);
            }
        }
        best
    }

    fn draws(&self, trials: &Set) -> usize {
        let all = trials.ones().map(|place| self.table.trials[place]);
        all.map(|trial| 1 + trial.repeats).sum()
    }

    /// Whether `likely` holds on fresh trials. None if too few could be afforded to tell.
    fn test(&mut self, likely: &Candidate) -> Result<Option<bool>> {
        let order = self.rarest_first(&likely.trials);
        let enough = order.len().min(self.trier.affordable_runs() / 3);
        for batch in order[..enough].chunks(BATCH) {
            self.run(batch)?;
            if !likely.trials.is_disjoint(&self.table.passed) {
                return Ok(Some(false));
            }
        }
        let is_tested = order[..enough]
            .iter()
            .all(|&place| self.table.failed.contains(place));
        Ok(is_tested.then_some(true))
    }

    /// The trials among `own` that have not been run: first one with each tag that none of those run
    /// has, then a second, and so on. Wrong work is right by luck in the corners.
    fn rarest_first(&self, own: &Set) -> Vec<usize> {
        let (mut order, mut taken) = (Vec::new(), both(own, &self.table.failed));
        let kinds = self.table.with_tag.values().map(|trials| both(trials, own));
        let mut kinds = kinds.collect_vec();
        for round in 1..=self.runs {
            kinds.retain(|kind| !kind.is_subset(&taken));
            for kind in &kinds {
                if kind.intersection_count(&taken) < round
                    && let Some(place) = without(kind, &taken).minimum()
                {
                    taken.insert(place);
                    order.push(place);
                }
            }
            if order.len() >= self.runs {
                break;
            }
        }
        order.extend(own.difference(&taken));
        order
    }

    /// One that shows none of the `others`, if there is such.
    fn example(
        &self,
        own: &Candidate,
        others: &[&Candidate],
        shown: Option<&Trial>,
    ) -> Result<Option<Shrunk>> {
        let is_apart = |trial: &Trial| {
            others
                .iter()
                .all(|other| !self.trier.has(trial, &other.tags))
        };
        let alone = others.iter().fold(own.trials.clone(), |rest, other| {
            without(&rest, &other.trials)
        });
        let known = if alone.is_clear() {
            &own.trials
        } else {
            &alone
        };
        let known = known.ones().map(|place| self.table.trials[place]);
        // The failure that is shown anyway saves the student reading a second one.
        let shown = shown.filter(|trial| self.trier.has(trial, &own.tags) && is_apart(trial));
        let simplest = known.min_by_key(|trial| trial.complexity());
        let start = shown
            .into_iter()
            .chain(simplest)
            .min_by_key(|trial| trial.complexity().0);
        start
            .map(|start| {
                self.trier.shrink(start, &|trial| {
                    self.trier.has(trial, &own.tags) && is_apart(trial)
                })
            })
            .transpose()
    }
}
