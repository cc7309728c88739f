//! Takes the work through the suite's groups in order, and observes what it does.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use super::judge::{FailedRun, Judged};
use super::protocol::Turn;
use super::subject::Subject;
use super::suite::TestGroup;
use super::{Grader, score};
use crate::model::{Failure, GroupReport, GroupRun, Observation, Scoring, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::parallel;

/// Output that is one of two at random goes unnoticed once in 2^this times.
const RERUNS: usize = 4;
/// Where a suite stops early. With the runs that explain the first, an endless loop then costs
/// no more than four time limits.
const TIMEOUTS_TO_STOP: usize = 3;

/// Hears of each failure, in the report's order. It may reword one, but cannot change a score.
pub trait Observer {
    fn started(&mut self, _group: &TestGroup) {}

    fn failed(&mut self, _group: &TestGroup, _case: Failed) {}
}

impl Observer for () {}

pub struct Failed<'a> {
    pub name: &'a str,
    pub verdict: Verdict,
    pub failure: &'a mut Failure,
    /// None if the case is not an input and its answer.
    pub run: Option<&'a FailedRun>,
}

pub struct Turns<'a> {
    pub grader: &'a Grader,
    pub subject: &'a Subject<'a>,
    pub observer: &'a mut dyn Observer,
    pub cancel: &'a Cancel,
}

impl<'a> Turns<'a> {
    pub fn all_groups(&mut self, is_built: bool) -> Result<Vec<GroupRun>> {
        let suite = &self.grader.suite;
        let run_optional = self.grader.options.run_optional || suite.is_partial;
        let (mut runs, mut earlier) = (Vec::new(), Vec::new());
        let mut timeouts_left = if suite.stops_early {
            TIMEOUTS_TO_STOP
        } else {
            usize::MAX
        };
        for group in &suite.groups {
            let turn = self.turn(group, &earlier, 0);
            let (obstacle, config) = (group.protocol.obstacle(&turn), &group.config);
            let obstacle = group.unavailable.or(obstacle);
            let blocked = score::blocker(config, obstacle, &earlier, run_optional, is_built);
            let run = match blocked {
                None => self.one_group(group, &turn, &mut timeouts_left)?,
                Some(_) => GroupRun {
                    blocked,
                    ..GroupRun::default()
                },
            };
            // Chosen cases wait for no other.
            earlier.extend((!suite.is_partial).then(|| score::group(group, &run)));
            runs.push(run);
        }
        Ok(runs)
    }

    fn one_group(
        &mut self,
        group: &TestGroup,
        turn: &Turn,
        timeouts_left: &mut usize,
    ) -> Result<GroupRun> {
        let mut run = GroupRun::default();
        if *timeouts_left == 0 {
            run.blocked = Some((Verdict::Skipped, "grading had stopped".to_owned()));
            run.stopped_early = true;
            return Ok(run);
        }
        log::debug!("running group {}", group.config.name);
        self.observer.started(group);
        group.protocol.cases(turn.jobs, self.cancel)?;
        // So many time-outs in a row skip the rest of the group.
        let most_timeouts = match group.config.scoring {
            Scoring::Share if !group.protocol.stops_after_timeouts() => usize::MAX,
            Scoring::Share => 2,
            Scoring::All | Scoring::UntilFailure => 1,
        };
        let is_timeout = |seen: &&Observation| seen.verdict() == Verdict::TimedOut;
        let one = |name: &String, cancel: &Cancel| group.protocol.run(name, turn, cancel);
        // Once work is known to hang, cases that run ahead of the last time-out only waste a core.
        let left = NonZeroUsize::new(*timeouts_left).filter(|left| left.get() < TIMEOUTS_TO_STOP);
        let jobs = left.map_or(turn.jobs, |left| left.min(turn.jobs));
        parallel::in_order(&group.names, jobs, self.cancel, one, |_, judged| {
            let seen = self.observe(group, judged);
            *timeouts_left -= usize::from(is_timeout(&&seen));
            run.cases.push(seen);
            // Counted in the report's order, so that the number of jobs changes no grade.
            let in_a_row = run.cases.iter().rev().take_while(is_timeout).count();
            let is_over = in_a_row >= most_timeouts || run.cases.len() == group.names.len();
            run.stopped_early = !is_over && *timeouts_left == 0;
            Ok(if is_over || run.stopped_early {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })?;
        Ok(run)
    }

    /// Whether a wrong output comes out otherwise when its case is run again.
    pub fn output_varies(&self, runs: &[GroupRun]) -> Result<bool> {
        let groups = self.grader.suite.groups.iter().zip(runs);
        let untimed = groups.filter(|(group, _)| !group.protocol.is_timed());
        let cases =
            untimed.flat_map(|(group, run)| run.cases.iter().map(move |seen| (group, seen)));
        let wrong = cases.filter(|(_, seen)| seen.verdict() == Verdict::WrongOutput);
        for (attempt, (group, seen)) in (1..=RERUNS).zip(wrong.cycle()) {
            let again = self.run_again(group, seen, attempt)?.seen;
            if !again.verdict().is_limit() && again.behaviour != seen.behaviour {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Work whose output varies may have passed by luck, so each case must pass again and again.
    pub fn repeat_passes(&mut self, runs: &mut [GroupRun]) -> Result<()> {
        let groups = self.grader.suite.groups.iter().zip(runs);
        for (group, run) in groups.filter(|(group, _)| !group.protocol.is_timed()) {
            for seen in &mut run.cases {
                for attempt in 1..=RERUNS {
                    if seen.verdict() == Verdict::Passed {
                        let judged = self.run_again(group, seen, attempt)?;
                        *seen = self.observe(group, judged);
                    }
                }
            }
        }
        Ok(())
    }

    fn run_again(&self, group: &TestGroup, seen: &Observation, attempt: usize) -> Result<Judged> {
        log::debug!("running {} again", seen.case);
        let turn = self.turn(group, &[], attempt);
        group.protocol.run(&seen.case, &turn, self.cancel)
    }

    fn observe(&mut self, group: &TestGroup, Judged { mut seen, run }: Judged) -> Observation {
        if let Some(failure) = &mut seen.failure {
            let case = Failed {
                name: &seen.case,
                verdict: seen.behaviour.verdict,
                failure,
                run: run.as_ref(),
            };
            self.observer.failed(group, case);
        }
        seen
    }

    fn turn<'b>(&self, group: &'b TestGroup, earlier: &'b [GroupReport], attempt: usize) -> Turn<'b>
    where
        'a: 'b,
    {
        let jobs = if group.protocol.is_timed() {
            NonZeroUsize::MIN
        } else {
            self.grader.options.jobs
        };
        Turn {
            subject: self.subject,
            group: &group.config,
            names: &group.names,
            earlier,
            attempt,
            jobs,
        }
    }
}
