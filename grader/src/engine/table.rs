//! Tells work that knows the visible answers from work that can compute them, and caps its score.

use std::collections::BTreeMap;

use super::suite::TestGroup;
use super::trials::share;
use crate::model::{ExerciseReport, GroupKind, GroupRun, TopicFault, TopicRun, Verdict};

const MAX_PERCENT: u32 = 40;
/// By how much the share of cases passed must exceed that of trials.
const GAP: f64 = 1.0 / 3.0;

/// Honest work fails its own topics, and fails visible cases at least as often as trials, which
/// are smaller. A table passes the cases and fails trials in every topic that it is used for.
pub fn is_answer_table(groups: &[TestGroup], runs: &[GroupRun]) -> bool {
    let (mut visible, mut topics) = (BTreeMap::new(), Vec::new());
    let (mut earned, mut points) = (0.0, 0.0);
    for (group, run) in groups.iter().zip(runs) {
        let config = &group.config;
        topics.extend(group.chosen_topics().zip(run.trials.topics.iter().copied()));
        if config.kind == GroupKind::Cases && !config.hidden && !group.names.is_empty() {
            let cases = run.cases.iter();
            let passed = cases.filter(|seen| seen.verdict() == Verdict::Passed);
            let passed = share(passed.count(), group.names.len());
            visible.insert(&*config.name, passed);
            earned += f64::from(group.points) * passed;
            points += f64::from(group.points);
        }
    }
    // Trials may ask for what no visible case does, unless a group has their topic's name.
    let is_contradicted = |(name, topic): &&(&str, TopicRun)| {
        visible
            .get(name)
            .is_some_and(|cases| cases - topic.passed >= GAP)
    };
    let contradicted = topics.iter().filter(is_contradicted).count();
    let topics: Vec<TopicRun> = topics.into_iter().map(|(_, topic)| topic).collect();
    let keeps_state = runs.iter().any(|run| run.trials.keeps_state);
    contradicted >= 2 && fits(earned / f64::max(points, 1.0), &topics, keeps_state)
}

/// `visible` is the share of the visible cases' points that the work earned, before any rounding.
fn fits(visible: f64, topics: &[TopicRun], keeps_state: bool) -> bool {
    let is_nearly_right = visible >= 0.9;
    // Slow work, and work that keeps state, pass fewer trials than they could.
    let fails = |topic: &&TopicRun| match topic.fault {
        TopicFault::Alone => is_nearly_right || !keeps_state,
        TopicFault::Limit => is_nearly_right,
        TopicFault::None | TopicFault::Other => false,
    };
    let failed: Vec<&TopicRun> = topics.iter().filter(fails).collect();
    let passed = topics.iter().map(|topic| topic.passed).sum::<f64>() * share(1, topics.len());
    let hopeless = failed.iter().filter(|topic| topic.passed <= 0.25).count();
    let is_whole_table = failed.len() == topics.len() && visible - passed >= GAP;
    is_whole_table || (is_nearly_right && 2 * hopeless >= topics.len())
}

/// Scales every group down alike, so that the groups still add up to the score.
pub fn cap(report: &mut ExerciseReport) {
    report.answer_table = true;
    let most = report.max_score * MAX_PERCENT / 100;
    let Some(score) = report.score.filter(|&score| score > most) else {
        return;
    };
    for group in report.groups.iter_mut().filter(|group| group.score > 0) {
        group.score = group.score * most / score;
        group.reason = Some("counts only in part".to_owned());
    }
    report.score = Some(report.groups.iter().map(|group| group.score).sum());
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A digit for each topic: the tenths of its trials that pass. `.` passes them all.
    fn topics(row: &str, fault: TopicFault) -> Vec<TopicRun> {
        let topic = |c: char| TopicRun {
            passed: f64::from(c.to_digit(10).unwrap_or(10)) / 10.0,
            fault: if c == '.' { TopicFault::None } else { fault },
        };
        row.chars().map(topic).collect()
    }

    #[test]
    fn a_table_is_known_by_what_it_passes_and_what_it_does_not() {
        for (visible, row, is_table) in [
            (1.0, "0000", true),
            // It says `true` to whatever it does not know.
            (1.0, "5555", true),
            // It leaves out some cases, or does a part of the work honestly.
            (0.6, "0000", true),
            (1.0, "..00", true),
            // One cell is overlooked; one topic is wrong; much is wrong, in the cases too.
            (1.0, "9999", false),
            (1.0, "0...", false),
            (0.95, ".555", false),
            (0.5, "3333", false),
        ] {
            let topics = topics(row, TopicFault::Alone);
            assert_eq!(fits(visible, &topics, false), is_table, "{visible} {row}");
        }
    }

    #[test]
    fn state_or_slowness_does_not_make_honest_work_a_table() {
        assert!(!fits(0.95, &topics("0000", TopicFault::Other), true));
        assert!(!fits(0.6, &topics("0000", TopicFault::Alone), true));
        assert!(!fits(0.6, &topics("0000", TopicFault::Limit), false));
        assert!(fits(1.0, &topics("0000", TopicFault::Limit), false));
    }
}
