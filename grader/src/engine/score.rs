//! Turns observations into points. Nothing here runs anything.

use std::time::Duration;

use super::suite::TestGroup;
use crate::course::config::Group;
use crate::model::{
    CaseReport, Cosmetic, ExerciseReport, GroupKind, GroupReport, GroupRun, Observation, Race,
    Scoring, Verdict,
};
use crate::util::escape;

/// The verdict and the reason, if `group` is not to be run.
pub fn blocker(
    group: &Group,
    obstacle: Option<&str>,
    earlier: &[GroupReport],
    run_optional: bool,
    is_built: bool,
) -> Option<(Verdict, String)> {
    let earned_nothing = |need: &&GroupReport| {
        let is_needed = group.needs.contains(&need.name) && need.verdict != Verdict::NotRun;
        is_needed && need.score == 0 && need.verdict != Verdict::Passed
    };
    let has_not_passed = |need: &&GroupReport| {
        group.needs_passed.contains(&need.name)
            && !matches!(need.verdict, Verdict::Passed | Verdict::NotRun)
    };
    Some(if let Some(reason) = obstacle {
        (Verdict::NotRun, reason.to_owned())
    } else if group.optional && !run_optional {
        let reason = format!("optional; `--case {}` runs it", group.name);
        (Verdict::NotRun, reason)
    } else if !is_built {
        (Verdict::Skipped, "nothing was built".to_owned())
    } else if let Some(need) = earlier.iter().find(has_not_passed) {
        (
            Verdict::Skipped,
            format!("waits for `{}` to pass", need.name),
        )
    } else {
        let need = &earlier.iter().find(earned_nothing)?.name;
        (Verdict::Skipped, format!("waits for points in `{need}`"))
    })
}

/// How many cases' worth `group` has earned. A passed case counts as 1, unless a checker scores it.
fn earned(group: &TestGroup, cases: &[Observation]) -> f64 {
    let has_passed = |seen: &&Observation| seen.verdict() == Verdict::Passed;
    let share = |seen: &Observation| seen.share.filter(|_| !group.is_chosen).unwrap_or(1.0);
    let passed = cases.iter().filter(has_passed).map(share);
    match group.config.scoring {
        Scoring::UntilFailure if !group.is_chosen => {
            cases.iter().take_while(has_passed).map(share).sum()
        }
        Scoring::Share | Scoring::UntilFailure => passed.sum(),
        Scoring::All if passed.clone().count() < group.names.len() => 0.0,
        Scoring::All => passed.fold(1.0, f64::min) * number(cases.len()),
    }
}

fn number(count: usize) -> f64 {
    u32::try_from(count).unwrap_or(u32::MAX).into()
}

/// Why a group has less than its passed cases alone would say, if it has.
fn shortfall(group: &TestGroup, run: &GroupRun) -> Option<String> {
    let cases = &run.cases;
    let has_passed = |seen: &&Observation| seen.verdict() == Verdict::Passed;
    let (passed, total) = (cases.iter().filter(has_passed).count(), group.names.len());
    let in_a_row = cases.iter().take_while(has_passed).count();
    let mut shares = cases.iter().filter_map(|seen| seen.share);
    if run.stopped_early {
        let left = total - cases.len();
        Some(format!(
            "{passed} of {total} cases passed; grading stopped with {left} to go"
        ))
    } else if group.is_chosen || group.points == 0 {
        None
    } else if group.config.scoring == Scoring::UntilFailure && in_a_row < total {
        Some(format!(
            "{in_a_row} of {total} cases passed before the first failure"
        ))
    } else if !shares.any(|share| share < 1.0) {
        None
    } else if passed == total {
        Some("right, but better answers earn more".to_owned())
    } else {
        Some(format!(
            "{passed} of {total} cases passed; better answers earn more"
        ))
    }
}

/// A group earns its points times its share of the cases, rounded down.
pub fn group(group: &TestGroup, run: &GroupRun) -> GroupReport {
    /// So that 10 × 0.7 is 7, whichever way the arithmetic errs.
    const SLACK: f64 = 1e-9;
    let cases = number(group.names.len().max(1));
    let exact = f64::from(group.points) * earned(group, &run.cases) / cases;
    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        reason = "it is from 0 to the points"
    )]
    let score = (exact + SLACK) as u32;
    let (verdict, reason) = run.blocked.clone().unzip();
    let verdict = verdict.unwrap_or_else(|| overall(run.cases.iter().map(Observation::verdict)));
    GroupReport {
        name: group.config.name.to_string(),
        kind: group.config.kind,
        score,
        max_score: if verdict == Verdict::NotRun {
            0
        } else {
            group.points
        },
        points: group.points,
        verdict,
        hidden: group.config.hidden,
        optional: group.config.optional,
        all_or_nothing: group.config.scoring == Scoring::All,
        practice: group.protocol.is_practice() && group.unavailable.is_none(),
        reason: reason.or_else(|| shortfall(group, run)),
    }
}

fn case(group: &Group, seen: &Observation) -> CaseReport {
    CaseReport {
        name: escape::text(&seen.case),
        group: group.name.to_string(),
        verdict: seen.verdict(),
        share: seen.share,
        failure: seen.failure.clone(),
    }
}

/// Fills in a blank `report` from the run of each of `groups`.
pub fn report(
    mut report: ExerciseReport,
    groups: &[TestGroup],
    runs: &[GroupRun],
) -> ExerciseReport {
    for (own, run) in groups.iter().zip(runs) {
        // A case that was not reached shares its group's verdict, or was cut off by time-outs.
        let rest = run
            .blocked
            .as_ref()
            .map_or(Verdict::Skipped, |(verdict, _)| *verdict);
        let unreached = own.names[run.cases.len()..].iter();
        let unreached: Vec<_> = unreached
            .map(|name| Observation::new(name, rest, None))
            .collect();
        let cases = run.cases.iter().chain(&unreached);
        report
            .cases
            .extend(cases.map(|seen| case(&own.config, seen)));
        report.groups.push(group(own, run));
        report.stopped_early |= run.stopped_early;
        report.race = race(&run.cases).or(report.race);
        let is_noisy =
            |seen: &Observation| seen.wrote_to_stderr && seen.verdict() == Verdict::Passed;
        report.writes_to_stderr |= !own.config.hidden && run.cases.iter().any(is_noisy);
    }
    let failures = report.cases.iter().filter_map(|case| case.failure.as_ref());
    let kinds = failures.map(|failure| failure.cosmetic);
    report.cosmetic = kinds.reduce(Cosmetic::together).flatten();
    let groups = report.groups.iter();
    report.score = Some(groups.clone().map(|group| group.score).sum());
    report.max_score = groups.clone().map(|group| group.max_score).sum();
    let counted = groups.filter(|group| report.partial || group.kind != GroupKind::Race);
    report.verdict = overall(counted.map(|group| group.verdict));
    report
}

/// The times of a group whose `cases` were all timed beside the reference.
fn race(cases: &[Observation]) -> Option<Race> {
    let own: Duration = cases.iter().map(|seen| seen.cpu).sum();
    let reference: Option<Duration> = cases.iter().map(|seen| seen.reference_cpu).sum();
    let times = [own, reference.filter(|_| !cases.is_empty())?];
    let [own, reference] = times.map(|time| time.max(Duration::from_micros(1)).as_secs_f64());
    Some(Race {
        ratio: (own / reference * 100.0).round() / 100.0,
        cpu_seconds: own,
        reference_cpu_seconds: reference,
    })
}

/// The first failure among `verdicts`; without one, whether anything was skipped, or run at all.
fn overall(verdicts: impl Iterator<Item = Verdict>) -> Verdict {
    let rank = |verdict: &Verdict| match verdict {
        Verdict::NotRun => 3,
        Verdict::Passed => 2,
        Verdict::Skipped => 1,
        _ => 0,
    };
    verdicts.min_by_key(rank).unwrap_or(Verdict::NotRun)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Judged;
    use crate::engine::protocol::{Protocol, Turn};
    use crate::util::cancel::Cancel;
    use crate::util::error::Result;

    struct FourCases;

    impl Protocol for FourCases {
        fn names(&self) -> Vec<String> {
            (0..4).map(|number| number.to_string()).collect()
        }

        fn run(&self, _: &str, _: &Turn, _: &Cancel) -> Result<Judged> {
            unreachable!("scoring runs nothing")
        }
    }

    /// A group of four cases. In `seen`, `.` passes, a digit passes with so many tenths, `t`
    /// times out and any other letter is wrong.
    fn ran(settings: &str, seen: &str) -> (TestGroup, GroupRun) {
        let observation = |letter| match letter {
            '.' => Observation::new("", Verdict::Passed, None),
            '0'..='9' => Observation {
                share: letter.to_digit(10).map(|tenths| f64::from(tenths) / 10.0),
                ..Observation::new("", Verdict::Passed, None)
            },
            't' => Observation::new("", Verdict::TimedOut, None),
            _ => Observation::new("", Verdict::WrongOutput, None),
        };
        let run = GroupRun {
            cases: seen.chars().map(observation).collect(),
            ..GroupRun::default()
        };
        (
            TestGroup::new(toml::from_str(settings).unwrap(), Box::new(FourCases)),
            run,
        )
    }

    #[test]
    fn a_group_earns_its_share_rounded_down_and_has_its_first_failure_as_verdict() {
        for (seen, score, verdict) in [
            ("....", 10, Verdict::Passed),
            ("...x", 7, Verdict::WrongOutput),
            (".tx.", 5, Verdict::TimedOut),
            (".tt", 2, Verdict::TimedOut),
        ] {
            let (own, run) = ran("name = 'a'\npoints = 10", seen);
            let scored = group(&own, &run);
            assert_eq!((scored.score, scored.verdict), (score, verdict), "{seen}");
        }
    }

    #[test]
    fn an_all_or_nothing_group_needs_every_case() {
        for (seen, score) in [("....", 10), ("...x", 0), ("..", 0)] {
            let (own, run) = ran("name = 'a'\npoints = 10\nscoring = 'all'", seen);
            assert_eq!(group(&own, &run).score, score, "{seen}");
        }
    }

    #[test]
    fn a_scored_case_counts_with_its_share_under_each_way_of_scoring() {
        for (scoring, seen, score) in [
            ("share", "7777", 7),
            ("share", ".5x5", 5),
            ("all", ".93.", 3),
            ("all", ".9x.", 0),
            ("until_failure", "..x.", 5),
            ("until_failure", "x...", 0),
            ("until_failure", "...6", 9),
        ] {
            let (own, run) = ran(
                &format!("name = 'a'\npoints = 10\nscoring = '{scoring}'"),
                seen,
            );
            assert_eq!(group(&own, &run).score, score, "{scoring} {seen}");
        }
    }

    #[test]
    fn a_group_may_wait_for_another_to_pass_every_case() {
        let (later, _) = ran("name = 'b'\nneeds_passed = ['a']", "");
        let is_blocked = |seen| {
            let (own, run) = ran("name = 'a'\npoints = 10", seen);
            blocker(&later.config, None, &[group(&own, &run)], false, true).is_some()
        };
        assert!(is_blocked("...x") && !is_blocked("...0"));
    }

    #[test]
    fn a_group_waits_only_for_a_need_that_earned_nothing() {
        let (later, _) = ran("name = 'b'\nneeds = ['a']", "");
        let verdict = |seen| {
            let (own, run) = ran("name = 'a'\npoints = 10", seen);
            blocker(&later.config, None, &[group(&own, &run)], false, true).map(|both| both.0)
        };
        assert_eq!(verdict("xxx."), None);
        assert_eq!(verdict("xxxx"), Some(Verdict::Skipped));
    }

    #[test]
    fn neither_a_race_nor_a_group_that_is_not_run_counts_against_the_work() {
        let (groups, mut runs): (Vec<_>, Vec<_>) = [
            ran("name = 'a'\npoints = 60", "...."),
            ran("name = 'b'\npoints = 40", ""),
            ran("name = 'c'\nkind = 'race'", ".x"),
        ]
        .into_iter()
        .unzip();
        runs[1].blocked = blocker(&groups[1].config, Some("elsewhere"), &[], false, true);
        let report = report(ExerciseReport::default(), &groups, &runs);
        assert_eq!((report.score, report.max_score), (Some(60), 60));
        assert_eq!(report.verdict, Verdict::Passed);
        assert_eq!(report.cases[4].verdict, Verdict::NotRun);
        assert_eq!(report.cases[11].verdict, Verdict::Skipped);
    }
}
