//! Holds a running job to its limits. Time counts only while the grader is there to see it
//! pass, so a suspended job or a closed lid costs the work nothing.

use std::time::{Duration, Instant, SystemTime};

use super::doubt::Doubt;
use super::os::{State, Usage};
use crate::model::{Ending, Limits};

/// How often a running process is looked at.
pub const TICK: Duration = Duration::from_millis(20);
/// Once the first process has ended, the others may do nothing for so long before they are killed.
/// A child that its parent did not wait for thus gets to print, however the two are scheduled.
const LINGER: Duration = Duration::from_millis(250);
/// A grader or a job that stands still for so long counts as suspended.
const PAUSE: Duration = Duration::from_secs(2);
/// A busy machine hands out memory slowly. So past its CPU time a process runs on for as long as it
/// grows fast enough to meet the memory limit within this many times that CPU time.
pub const GROWTH_PERIODS: u32 = 8;

pub struct Watch {
    limits: Limits,
    /// As [`Limits::SEES_WAITING`].
    sees_waiting: bool,
    /// The steady clock stands still under a closed lid, and the other may be set back.
    last_tick: (Instant, SystemTime),
    awake: Duration,
    idle: Duration,
    stopped: Duration,
    lingered: Duration,
    was_suspended: bool,
    /// How many times over it has used its CPU time.
    periods: u32,
    /// Its memory at the end of the last of those periods.
    resident_bytes: u64,
}

impl Watch {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            sees_waiting: Limits::SEES_WAITING,
            last_tick: (Instant::now(), SystemTime::now()),
            awake: Duration::ZERO,
            idle: Duration::ZERO,
            stopped: Duration::ZERO,
            lingered: Duration::ZERO,
            was_suspended: false,
            periods: 0,
            resident_bytes: 0,
        }
    }

    pub fn tick(&mut self) {
        let (steady, wall) = self.last_tick;
        self.last_tick = (Instant::now(), SystemTime::now());
        self.pass(steady.elapsed().max(wall.elapsed().unwrap_or_default()));
    }

    fn pass(&mut self, time: Duration) {
        if time > PAUSE {
            self.was_suspended = true;
        } else {
            self.awake += time;
        }
    }

    /// The reason to end the job now, if there is one.
    pub fn look(&mut self, usage: &Usage) -> Option<Ending> {
        if !self.sees_waiting && self.awake > self.limits.clock() {
            return Some(Ending::Idle);
        } else if self.is_overdue() {
            return Some(Ending::OutOfTime);
        }
        match usage.state {
            State::Busy => {}
            _ if usage.has_first_ended => self.lingered += TICK,
            State::Idle if self.sees_waiting => self.idle += TICK,
            // It may be waiting for a core, or for a virus scanner.
            State::Idle => {}
            State::Stopped => self.stopped += TICK,
        }
        if usage.resident_bytes > self.limits.memory_bytes() {
            return Some(Ending::OutOfMemory);
        } else if usage.threads > Limits::THREADS {
            return Some(Ending::TooManyThreads);
        } else if usage.processes > self.limits.processes {
            return Some(Ending::TooManyProcesses);
        } else if usage.cpu > self.limits.cpu() * (self.periods + 1) {
            let growth = usage.resident_bytes.saturating_sub(self.resident_bytes);
            (self.periods, self.resident_bytes) = (self.periods + 1, usage.resident_bytes);
            if growth < self.limits.memory_bytes() / u64::from(GROWTH_PERIODS) {
                return Some(Ending::OutOfTime);
            }
        }
        (self.idle >= self.limits.idle() || self.stopped >= PAUSE).then_some(Ending::Idle)
    }

    pub fn forget_idleness(&mut self) {
        self.idle = Duration::ZERO;
    }

    /// Whether all that is left of the job is processes that do nothing.
    pub fn has_lingered(&self) -> bool {
        self.lingered >= LINGER
    }

    /// A backstop, for a job that is ready to run and gets no CPU time.
    fn is_overdue(&self) -> bool {
        self.awake > self.limits.cpu().max(Duration::from_secs(1)) * 100
    }

    /// Whether it was ready to run for all that time, and still did not get to use its CPU time.
    pub fn is_starved(&self) -> bool {
        self.is_overdue() && self.periods == 0
    }

    pub fn doubt(&self) -> Option<Doubt> {
        if self.stopped >= PAUSE {
            return Some(Doubt::Killed);
        }
        (self.was_suspended || !self.stopped.is_zero()).then_some(Doubt::Suspended)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How a busy process ends that takes `mib` in each tenth of a second, and after how many.
    fn growing_by(mib: u64, most_mib: u64) -> (Ending, u32) {
        let mut watch = Watch::new(Limits::CASE);
        let step = |tenths: u32| {
            let usage = Usage {
                state: State::Busy,
                resident_bytes: (u64::from(tenths) * mib).min(most_mib) << 20,
                cpu: Duration::from_millis(100) * tenths,
                ..Usage::default()
            };
            Some((watch.look(&usage)?, tenths))
        };
        (1..).find_map(step).unwrap()
    }

    #[test]
    fn a_memory_hog_is_one_however_slowly_the_machine_feeds_it() {
        assert_eq!(growing_by(100, 999), (Ending::OutOfMemory, 6));
        assert_eq!(growing_by(10, 999), (Ending::OutOfMemory, 52));
        assert_eq!(growing_by(1, 999), (Ending::OutOfTime, 11));
        assert_eq!(growing_by(100, 200), (Ending::OutOfTime, 21));
    }

    #[test]
    fn time_under_suspension_is_not_counted() {
        let mut watch = Watch::new(Limits::CASE);
        watch.pass(Duration::from_secs(3600));
        assert_eq!(watch.awake, Duration::ZERO);
        assert_eq!(watch.doubt(), Some(Doubt::Suspended));
        (0..101).for_each(|_| watch.pass(Duration::from_secs(1)));
        assert!(watch.is_starved());
    }

    /// How a job ends that is always seen to use `usage`, and after how many seconds.
    fn ending(sees_waiting: bool, usage: &Usage) -> (Ending, u64) {
        let mut watch = Watch {
            sees_waiting,
            ..Watch::new(Limits::CASE)
        };
        loop {
            watch.pass(TICK);
            if let Some(ending) = watch.look(usage) {
                return (ending, watch.awake.as_secs());
            }
        }
    }

    #[test]
    fn where_waiting_cannot_be_seen_only_the_clock_ends_a_job_that_uses_nothing() {
        assert_eq!(ending(true, &Usage::default()), (Ending::Idle, 2));
        assert_eq!(ending(false, &Usage::default()), (Ending::Idle, 5));
        let busy = Usage {
            cpu: Duration::from_millis(1001),
            ..Usage::default()
        };
        assert_eq!(ending(false, &busy), (Ending::OutOfTime, 0));
        let crowd = Usage {
            processes: 65,
            ..Usage::default()
        };
        assert_eq!(ending(false, &crowd), (Ending::TooManyProcesses, 0));
    }
}
