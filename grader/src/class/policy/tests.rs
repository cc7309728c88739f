use super::*;

const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;

/// So many seconds after the deadline.
fn after(seconds: i64) -> Option<Time> {
    let deadline: Time = "2026-03-01T23:59:00+02:00".parse().ok()?;
    Some(Time(&deadline.0 + jiff::SignedDuration::from_secs(seconds)))
}

fn policy(late_penalty: &str) -> Policy {
    Policy {
        attempt: Some(AttemptPolicy::Best),
        deadline: after(0),
        late_penalty: late_penalty.parse().ok(),
        ..Policy::default()
    }
}

fn timed(seconds: i64, tested: u32) -> AttemptRecord {
    AttemptRecord {
        time: after(seconds),
        ..marked(LateMark::Untold, tested)
    }
}

fn marked(mark: LateMark, tested: u32) -> AttemptRecord {
    AttemptRecord {
        mark,
        tested: Some(tested),
        ..AttemptRecord::default()
    }
}

#[test]
fn each_period_begun_costs_its_share_rounded_for_the_student() {
    for (rule, seconds, tested, points) in [
        ("10%/day", -DAY, 100, 0),
        ("10%/day", 0, 100, 0),
        ("10%/day", 1, 100, 10),
        ("10%/day", DAY, 100, 10),
        ("10%/day", DAY + 1, 100, 20),
        ("10%/day", 1, 79, 7),
        ("10%/day", 3 * DAY, 79, 23),
        ("10%/day", 400 * DAY, 79, 79),
        ("2.5%/hour", 2 * HOUR + 1, 100, 7),
        ("20%", 9 * DAY, 60, 12),
        ("none", 9 * DAY, 60, 0),
    ] {
        let penalty = policy(rule).penalty(&timed(seconds, tested));
        assert_eq!(penalty, Some(points), "{rule} after {seconds} s");
    }
}

#[test]
fn late_days_follow_the_calendar_of_the_deadlines_zone() {
    for (deadline, time, points) in [
        (
            "2026-03-28 23:59 Europe/Helsinki",
            "2026-03-29 23:59:59 +03",
            10,
        ),
        (
            "2026-03-28 23:59 Europe/Helsinki",
            "2026-03-30 00:30 +03",
            20,
        ),
        (
            "2026-10-24 23:59 Europe/Helsinki",
            "2026-10-25 23:30 +02",
            10,
        ),
        (
            "2026-10-24 23:59 Europe/Helsinki",
            "2026-10-26 00:00 +02",
            20,
        ),
        ("2026-10-24 23:59 +03:00", "2026-10-25 23:30 +02", 20),
    ] {
        let policy = Policy {
            deadline: dates::deadline(deadline, None).ok(),
            ..policy("10%/day")
        };
        let attempt = AttemptRecord {
            time: time.parse().ok(),
            ..timed(0, 100)
        };
        assert_eq!(policy.penalty(&attempt), Some(points), "{time}");
    }
}

#[test]
fn an_extension_moves_the_deadline_but_never_forward() {
    for (extension, seconds, points) in [(2, 2, 0), (2, 3, 10), (-2, -1, 0)] {
        let attempt = AttemptRecord {
            extension: after(extension * DAY),
            ..timed(seconds * DAY, 100)
        };
        assert_eq!(policy("10%/day").penalty(&attempt), Some(points));
    }
}

#[test]
fn a_penalty_that_needs_an_unknown_time_is_flagged_and_not_guessed() {
    for (rule, mark, extension, penalty) in [
        ("20%", LateMark::Late, None, Some(20)),
        ("10%/day", LateMark::OnTime, None, Some(0)),
        ("20%", LateMark::OnTime, after(DAY), Some(0)),
        ("10%/day", LateMark::Late, None, None),
        ("20%", LateMark::Untold, None, None),
        ("20%", LateMark::Unknown, None, None),
        ("20%", LateMark::Late, after(DAY), None),
    ] {
        let attempt = AttemptRecord {
            extension,
            ..marked(mark, 100)
        };
        assert_eq!(policy(rule).penalty(&attempt), penalty, "{attempt:?}");
        assert_eq!(policy(rule).doubt(&attempt).is_some(), penalty.is_none());
    }
}

#[test]
fn work_is_penalised_only_if_neither_its_time_nor_its_mark_says_on_time() {
    for (seconds, mark, penalty) in [
        (0, LateMark::Late, Some(0)),
        (1, LateMark::OnTime, None),
        (1, LateMark::Late, Some(20)),
    ] {
        let attempt = AttemptRecord {
            mark,
            ..timed(seconds, 100)
        };
        assert_eq!(policy("20%").penalty(&attempt), penalty);
    }
}

#[test]
fn the_best_attempt_is_the_best_after_penalties() {
    let attempts = [timed(-DAY, 80), timed(0, 80), timed(3 * DAY, 100)];
    assert_eq!(policy("10%/day").choose(&attempts, 100), Some(1));
    assert_eq!(policy("20%").choose(&attempts, 100), Some(1));
    assert_eq!(policy("5%/day").choose(&attempts, 100), Some(2));
    assert_eq!(Policy::default().choose(&attempts, 100), Some(2));
    assert_eq!(policy("20%").choose(&[], 100), None);
}

#[test]
fn an_attempt_that_the_grader_failed_on_counts_unless_nothing_could_beat_another() {
    let failed = AttemptRecord::default;
    assert_eq!(
        policy("20%").choose(&[failed(), timed(0, 99)], 100),
        Some(0)
    );
    assert_eq!(
        policy("20%").choose(&[timed(0, 100), failed()], 100),
        Some(0)
    );
}

#[test]
fn an_adjustment_follows_the_penalty_and_stays_in_range() {
    let score = |points| final_score(Some(80), Some(16), Some(points), 100);
    assert_eq!([5, 50, -70].map(score), [Some(69), Some(100), Some(0)]);
    assert_eq!(final_score(None, None, Some(5), 100), None);
}

#[test]
fn a_penalty_is_read_as_it_is_written_back() {
    let read = |text: &str| text.parse::<LatePenalty>().ok().map(|own| own.to_string());
    for (text, same) in [("10 % / Day", "10%/day"), ("2,5%/h", "2.5%/hour")] {
        assert_eq!(read(text).as_deref(), Some(same));
    }
    for text in ["10", "%", "-5%", "101%", "0.125%", "10%/week", "10/day"] {
        assert_eq!(read(text), None, "{text}");
    }
}

#[test]
fn lateness_in_words_never_hides_a_period_begun() {
    let words = |seconds| policy("").lateness(&timed(seconds, 0)).to_string();
    assert_eq!(words(1), "late by 1 second");
    assert_eq!(words(DAY + 1), "late by 1 day 1 minute");
    assert_eq!(words(2 * DAY + 3 * HOUR), "late by 2 days 3 hours");
}

/// 10% a day, with all three limits: the cutoff is a week after the deadline.
fn limited() -> Policy {
    Policy {
        grace: "15m".parse().ok(),
        late_cap: "50%".parse().ok(),
        cutoff: after(7 * DAY),
        ..policy("10%/day")
    }
}

#[test]
fn the_grace_period_the_cap_and_the_cutoff_each_hold_to_their_last_second() {
    for (extension, seconds, points) in [
        (0, 900, 0),
        (0, 901, 7),
        // Past the grace period, days count from the deadline.
        (0, DAY + 1, 15),
        (0, 5 * DAY, 39),
        (0, 7 * DAY, 39),
        (0, 7 * DAY + 1, 79),
        (2, 2 * DAY + 900, 0),
        (2, 7 * DAY + 1, 79),
        (9, 9 * DAY + 900, 0),
        (9, 9 * DAY + 901, 79),
    ] {
        let attempt = AttemptRecord {
            extension: after(extension * DAY),
            ..timed(seconds, 79)
        };
        assert_eq!(limited().penalty(&attempt), Some(points), "{attempt:?}");
    }
}

#[test]
fn a_late_mark_alone_cannot_tell_the_grace_period_or_the_cutoff() {
    let (mut graced, mut cut_off) = (policy("20%"), policy("none"));
    (graced.grace, cut_off.cutoff) = (limited().grace, limited().cutoff);
    for policy in [graced, cut_off] {
        assert!(policy.doubt(&marked(LateMark::Late, 100)).is_some());
        assert_eq!(policy.penalty(&marked(LateMark::OnTime, 100)), Some(0));
    }
}

#[test]
fn an_attempt_past_the_cutoff_never_displaces_an_earlier_one() {
    let failed = AttemptRecord {
        tested: None,
        ..timed(9 * DAY, 0)
    };
    let attempts = [timed(0, 90), timed(DAY, 50), timed(8 * DAY, 100), failed];
    let latest = Policy {
        attempt: None,
        ..limited()
    };
    assert_eq!(limited().choose(&attempts, 100), Some(0));
    assert_eq!(latest.choose(&attempts, 100), Some(1));
    assert_eq!(latest.to_grade(&attempts), [1]);
    assert_eq!(latest.choose(&attempts[2..], 100), Some(1));
}

#[test]
fn a_grace_period_is_read_as_people_type_it() {
    let read = |text: &str| text.parse::<Grace>().ok().map(|own| own.to_string());
    for text in ["90m", "1h30m", "90 min", " 1 Hour 30 Minutes", "1.5h"] {
        assert_eq!(read(text).as_deref(), Some("1h 30m"), "{text}");
    }
    for text in ["", "15", "-5m", "1 month", "169h", "1:30"] {
        assert_eq!(read(text), None, "{text}");
    }
}
