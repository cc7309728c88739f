//! On a platform, work reaches neither the course, nor the results, nor the credentials.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use crate::course::{Course, RIGHT};
use crate::site::{Outcome, Site, TOKEN};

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

/// .ci/checks/platforms.sh runs this again with a toolchain that is open to others.
#[test]
fn without_landlock_work_runs_as_another_user_or_not_at_all() {
    let sites = Site::all(&Course::new());
    // The filter binds this thread and the processes that it starts.
    let probe_all = || {
        take_landlock_away();
        sites.iter().map(probe).collect::<Vec<_>>()
    };
    let outcomes = std::thread::scope(|scope| scope.spawn(probe_all).join().unwrap());
    for outcome in outcomes {
        if another_user_could_build() {
            assert_full_marks(&outcome);
        } else {
            assert_eq!(outcome.points, None);
            assert!(
                outcome.log.contains("the submission was not run"),
                "{}",
                outcome.log
            );
        }
    }
}

fn take_landlock_away() {
    let rules = [(libc::SYS_landlock_create_ruleset, Vec::new())].into();
    let (allow, refuse) = (
        SeccompAction::Allow,
        SeccompAction::Errno(libc::ENOSYS.unsigned_abs()),
    );
    let architecture = std::env::consts::ARCH.try_into().unwrap();
    let filter = SeccompFilter::new(rules, allow, refuse, architecture).unwrap();
    seccompiler::apply_filter(&BpfProgram::try_from(filter).unwrap()).unwrap();
}

fn another_user_could_build() -> bool {
    let sysroot = Command::new("rustc")
        .arg("--print=sysroot")
        .output()
        .unwrap()
        .stdout;
    let sysroot = String::from_utf8(sysroot).unwrap();
    let is_open = |folder: &Path| {
        folder
            .ancestors()
            .all(|step| step.metadata().unwrap().mode() & 1 == 1)
    };
    rustix::process::geteuid().is_root()
        && is_open(Path::new(sysroot.trim()))
        && is_open(&std::env::temp_dir())
}
