//! On a platform, work reaches neither the course, nor the results, nor the credentials.

use super::course::{Course, RIGHT};
use super::site::{Outcome, Site, TOKEN};
use crate::common::landlock::{another_user_could_build, without_landlock};

/// Hands in a right solution that fails if it can reach any of the site's own files or variables.
fn probe(site: &Site) -> Outcome {
    let [course, results, _] = site.places().map(|path| path.display().to_string());
    site.grade(&format!(
        r#"assert!(std::fs::read({course:?}).is_err());
        assert!(std::fs::read_dir({results:?}).is_err());
        assert!(std::fs::write("{results}/points", "1/1").is_err());
        assert!(option_env!("GITHUB_TOKEN").or(option_env!("SID")).is_none());
        assert!(std::env::vars().all(|(_, value)| value != {TOKEN:?}));
        {RIGHT}"#
    ))
}

fn assert_full_marks(outcome: &Outcome) {
    let is_full = outcome.points.is_some_and(|(score, most)| score == most);
    assert!(is_full, "{}{}", outcome.log, outcome.feedback);
}

#[test]
fn work_is_kept_from_the_platform() {
    for site in Site::all(&Course::new()) {
        assert_full_marks(&probe(&site));
    }
}

/// .ci/checks/users.sh runs this again with a toolchain that is open to others.
#[test]
fn without_landlock_work_runs_as_another_user_or_not_at_all() {
    let sites = Site::all(&Course::new());
    for outcome in without_landlock(|| sites.iter().map(probe).collect::<Vec<_>>()) {
        if another_user_could_build() {
            assert_full_marks(&outcome);
        } else {
            assert_eq!(outcome.points, None);
            assert!(
                outcome
                    .log
                    .contains("cannot keep students' code from the answers"),
                "{}",
                outcome.log
            );
        }
    }
}
