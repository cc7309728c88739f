//! Holds a running process to its limits. Time counts only while the grader is there to see it
//! pass, so a suspended job or a closed lid costs the work nothing.

use std::time::{Duration, Instant, SystemTime};

use super::doubt::Doubt;
use super::usage::{self, State, Usage};
use crate::model::{Ending, Limits};

/// How often a running process is looked at.
pub const TICK: Duration = Duration::from_millis(20);
/// A process that may fork is sampled at each fifth look, since its children must be searched for.
const TICKS_FOR_A_GROUP: u32 = 5;
/// To stand still for so long is to be suspended.
const PAUSE: Duration = Duration::from_secs(2);
/// A busy machine hands out memory slowly. So past its CPU time a process runs on for as long as it
/// grows fast enough to meet the memory limit within this many times that CPU time.
pub const GROWTH_PERIODS: u32 = 8;

pub struct Watch {
    limits: Limits,
    is_build: bool,
    /// The steady clock stands still under a closed lid, and the other may be set back.
    last_tick: (Instant, SystemTime),
    ticks: u32,
    awake: Duration,
    idle: Duration,
    stopped: Duration,
    was_suspended: bool,
    /// How many times it has used its CPU time, and its memory when it last had.
    periods: u32,
    resident_bytes: u64,
}

impl Watch {
    pub fn new(limits: Limits, is_build: bool) -> Self {
        Self {
            limits,
            is_build,
            last_tick: (Instant::now(), SystemTime::now()),
            ticks: 0,
            awake: Duration::ZERO,
            idle: Duration::ZERO,
            stopped: Duration::ZERO,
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
        self.ticks += 1;
        if time > PAUSE {
            self.was_suspended = true;
        } else {
            self.awake += time;
        }
    }

    /// The reason to end `process` now, if there is one.
    pub fn look(&mut self, process: u32) -> Option<Ending> {
        if self.awake > self.wall_limit() {
            return Some(Ending::OutOfTime);
        }
        let every = if self.is_build { TICKS_FOR_A_GROUP } else { 1 };
        if !self.ticks.is_multiple_of(every) {
            return None;
        }
        self.weigh(&usage::sample(process, self.is_build)?, TICK * every)
    }

    fn weigh(&mut self, usage: &Usage, period: Duration) -> Option<Ending> {
        match usage.state {
            State::Busy => {}
            State::Idle => self.idle += period,
            State::Stopped => self.stopped += period,
        }
        if usage.resident_bytes > self.limits.memory_bytes() {
            return Some(Ending::OutOfMemory);
        } else if usage.threads > Limits::THREADS {
            return Some(Ending::TooManyThreads);
        } else if usage.cpu > self.limits.cpu() * (self.periods + 1) {
            let growth = usage.resident_bytes.saturating_sub(self.resident_bytes);
            (self.periods, self.resident_bytes) = (self.periods + 1, usage.resident_bytes);
            if growth < self.limits.memory_bytes() / u64::from(GROWTH_PERIODS) {
                return Some(Ending::OutOfTime);
            }
        }
        (self.idle >= self.limits.idle() || self.stopped >= PAUSE).then_some(Ending::Idle)
    }

    /// The last resort. Where CPU time cannot be sampled, it is also the usual one.
    fn wall_limit(&self) -> Duration {
        let factor = if usage::IS_AVAILABLE { 100 } else { 5 };
        self.limits.cpu().max(Duration::from_secs(1)) * factor
    }

    /// Whether it was ready to run for all that time, and still did not get to use its CPU time.
    pub fn is_starved(&self) -> bool {
        usage::IS_AVAILABLE && self.awake > self.wall_limit() && self.periods == 0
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
        let mut watch = Watch::new(Limits::CASE, false);
        let step = |tenths: u32| {
            let usage = Usage {
                state: State::Busy,
                resident_bytes: (u64::from(tenths) * mib).min(most_mib) << 20,
                cpu: Duration::from_millis(100) * tenths,
                threads: 1,
            };
            Some((watch.weigh(&usage, TICK)?, tenths))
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
        let mut watch = Watch::new(Limits::CASE, false);
        watch.pass(Duration::from_secs(3600));
        assert_eq!(watch.awake, Duration::ZERO);
        assert_eq!(watch.doubt(), Some(Doubt::Suspended));
        (0..101).for_each(|_| watch.pass(Duration::from_secs(1)));
        assert_eq!(watch.is_starved(), usage::IS_AVAILABLE);
    }
}
