//! Tells the machine's failures from the work's. What the machine may have caused counts against
//! the work only if it happens again, and no test of the machine then explains it.

use std::env;
use std::path::PathBuf;
use std::sync::{PoisonError, RwLock};

use super::doubt::Doubt;
use super::machine;
use crate::model::{Ending, Limits, Output};
use crate::util::error::{Error, Result};

/// Runs hold this for reading. One that must have the disk and the threads to itself holds it for
/// writing.
static MACHINE: RwLock<()> = RwLock::new(());

/// A defect may crash only now and then. One crash is overlooked after so many runs without another.
const RUNS_TO_CLEAR_A_CRASH: usize = 8;

/// One run, and what is needed to weigh it.
pub struct Attempt {
    pub output: Output,
    pub doubts: Vec<Doubt>,
    pub program: PathBuf,
    pub limits: Limits,
    /// Where its folder was made.
    pub place: Option<PathBuf>,
    /// Whether it may have sent itself one of the signals of [`Doubt::Killed`], if that is known.
    pub signalled_itself: Option<bool>,
    /// The `ulimit` that kept it below its limits.
    pub lowered_limit: Option<&'static str>,
}

/// Runs `attempt` until it raises no new doubt, which is nearly always once.
pub fn settle(mut attempt: impl FnMut() -> Result<Attempt>) -> Result<Output> {
    let (mut seen, mut without_crash) = (Vec::new(), 0);
    loop {
        let is_alone = seen.iter().any(|doubt: &Doubt| doubt.is_shortage());
        let _shared = (!is_alone).then(|| MACHINE.read().unwrap_or_else(PoisonError::into_inner));
        let _whole = is_alone.then(|| MACHINE.write().unwrap_or_else(PoisonError::into_inner));
        let run = attempt()?;
        if run.doubts.iter().any(|doubt| !seen.contains(doubt)) {
            log::debug!("running it again, because of {:?}", run.doubts);
            seen.extend(run.doubts);
            continue;
        }
        if let Some(cause) = run
            .doubts
            .iter()
            .find_map(|&doubt| run.machine_fault(doubt))
        {
            return Err(Error::Machine(cause));
        }
        without_crash += 1;
        let is_clear = !seen.contains(&Doubt::Crashed) || without_crash == RUNS_TO_CLEAR_A_CRASH;
        if is_clear || !run.doubts.is_empty() || !matches!(run.output.ending, Ending::Exited(_)) {
            return Ok(run.output);
        }
    }
}

impl Attempt {
    /// What is wrong with the machine, if that explains a `doubt` that has come up twice.
    fn machine_fault(&self, doubt: Doubt) -> Option<String> {
        const SIGKILL: i32 = 9;
        let name = self.program.file_name().unwrap_or_default().display();
        let place = self.place.clone().unwrap_or_else(env::temp_dir);
        let is_at_fault = match doubt {
            Doubt::Killed => match self.signalled_itself {
                Some(itself) => !itself,
                // A program hardly ever kills or stops itself, but may well raise another signal.
                None => matches!(
                    self.output.ending,
                    Ending::Signalled(SIGKILL) | Ending::Idle
                ),
            },
            Doubt::Crashed => self.lowered_limit.is_some(),
            Doubt::Suspended => false,
            Doubt::DiskFull => true,
            Doubt::SaysNoRoom => !machine::has_room_for(&place, self.limits),
            Doubt::SaysNoThreads => !machine::can_start(Limits::THREADS),
        };
        is_at_fault.then(|| match (doubt, self.output.ending) {
            (Doubt::Killed, Ending::Signalled(signal)) => format!(
                "{name} was killed from outside, by signal {signal}; is the machine out of memory?"
            ),
            (Doubt::Killed | Doubt::Suspended, _) => format!("{name} was stopped from outside"),
            (Doubt::Crashed, _) => format!(
                "{name} crashed, and `{}` gives it less than the exercise does; raise that limit",
                self.lowered_limit.unwrap_or_default()
            ),
            (Doubt::DiskFull | Doubt::SaysNoRoom, _) => format!(
                "{name} ran out of room in {}; free some, or name another folder in TMPDIR",
                place.display()
            ),
            (Doubt::SaysNoThreads, _) => format!(
                "{name} met this machine's limit on processes; raise `ulimit -u`, or lower --jobs"
            ),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sandbox::doubt::Doubt::{Crashed, DiskFull, Killed, Suspended};

    /// The number of the run that counts, if any does. All of `runs` must be used.
    fn counts(runs: &[&[Doubt]]) -> Option<i32> {
        counts_if(false, runs)
    }

    fn counts_if(signalled_itself: bool, runs: &[&[Doubt]]) -> Option<i32> {
        let mut runs = runs.iter().zip(1..);
        let outcome = settle(|| {
            let (doubts, number) = runs.next().unwrap();
            let output = Output::new(Ending::Exited(number), Vec::new(), Vec::new());
            Ok(Attempt {
                output,
                doubts: doubts.to_vec(),
                program: "program".into(),
                limits: Limits::CASE,
                place: None,
                signalled_itself: Some(signalled_itself),
                lowered_limit: None,
            })
        });
        assert!(runs.next().is_none());
        match outcome.map(|output| output.ending) {
            Ok(Ending::Exited(number)) => Some(number),
            Err(Error::Machine(_)) => None,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn a_run_counts_when_it_raises_no_new_doubt() {
        assert_eq!(counts(&[&[]]), Some(1));
        assert_eq!(counts(&[&[Killed], &[]]), Some(2));
        assert_eq!(counts(&[&[Crashed], &[Crashed]]), Some(2));
        assert_eq!(counts(&[&[Suspended], &[Killed], &[]]), Some(3));
        assert_eq!(counts(&[&[DiskFull], &[DiskFull]]), None);
    }

    #[test]
    fn a_crash_that_comes_now_and_then_is_the_works_own() {
        assert_eq!(counts(&[&[Crashed], &[], &[], &[Crashed]]), Some(4));
        let mut once: [&[Doubt]; 9] = [&[]; 9];
        once[0] = &[Crashed];
        assert_eq!(counts(&once), Some(9));
    }

    #[test]
    fn a_kill_is_the_works_own_only_if_it_sent_such_a_signal() {
        assert_eq!(counts_if(true, &[&[Killed], &[Killed]]), Some(2));
        assert_eq!(counts_if(false, &[&[Killed], &[Killed]]), None);
    }
}
