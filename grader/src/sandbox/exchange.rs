//! Runs the work and a partner at once, each reading what the other prints, and records both.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};
use std::thread;

use super::blame::{self, Attempt};
use super::os::{State, Usage};
use super::watch::{TICK, Watch};
use super::{Program, Wiring};
use crate::model::{Ending, Input, Limits, Output};
use crate::util::cancel::Cancel;
use crate::util::error::{IoContext, Result, retry};

/// A program, and what to run it with. Its standard input is the other's output.
pub type Party<'a> = (&'a Program, &'a Input, Limits);

pub struct Exchange {
    pub work: Output,
    pub partner: Output,
    /// What the partner printed.
    pub heard: Vec<u8>,
    /// For each line of that, how much the work had printed before it.
    pub heard_at: Vec<usize>,
    /// Whether the partner ended without being told that the work had.
    pub has_partner_ended_first: bool,
}

/// One party's side of the line.
pub struct End<'a> {
    line: &'a Line,
    is_work: bool,
    /// Its standard input and output, until its process takes them.
    pipes: Mutex<Option<(PipeReader, PipeWriter)>>,
}

#[derive(Default)]
struct Line {
    record: Mutex<Record>,
    has_carried_something: AtomicBool,
    /// At how many looks in a row the partner was doing nothing.
    partner_idle_looks: AtomicU32,
    has_partner_ended: AtomicBool,
    has_work_ended: AtomicBool,
}

#[derive(Default)]
struct Record {
    said: Vec<u8>,
    heard: Vec<u8>,
    heard_at: Vec<usize>,
}

pub fn exchange(work: Party, partner: Party, cancel: &Cancel) -> Result<Exchange> {
    let mut last = None;
    let mut attempt = || {
        let (run, exchange) = attempt(work, partner, cancel)?;
        last = Some(exchange);
        Ok(run)
    };
    retry(|| blame::settle(&mut attempt))?;
    Ok(last.expect("the last attempt is the one that counts"))
}

fn attempt(work: Party, partner: Party, cancel: &Cancel) -> Result<(Attempt, Exchange)> {
    let (line, most) = (&Line::default(), work.2.output_bytes());
    let connect = |is_work| End::new(line, is_work).cannot("make", "a pipe");
    let (work_end, from_work, mut to_work) = connect(true)?;
    let (partner_end, from_partner, mut to_partner) = connect(false)?;
    let run = |(program, input, limits): Party, end: End| {
        program.attempt(input, Wiring::Joined(&end), limits, cancel)
    };
    let (run, partner, has_partner_ended_first) = thread::scope(|scope| {
        let partner = scope.spawn(move || {
            let attempt = run(partner, partner_end);
            line.has_partner_ended.store(true, SeqCst);
            attempt
        });
        scope.spawn(move || line.carry(from_partner, &mut to_work, Record::hear, most));
        // Gives the pipe back, so that the partner's input ends only when that is dropped.
        let carrier = scope.spawn(move || {
            line.carry(from_work, &mut to_partner, Record::say, most);
            to_partner
        });
        let run = run(work, work_end);
        line.has_work_ended.store(true, SeqCst);
        let to_partner = carrier.join();
        if run.as_ref().is_ok_and(|run| !run.output.succeeded()) {
            line.let_partner_catch_up();
        }
        let has_ended_first = line.has_partner_ended.load(SeqCst);
        drop(to_partner);
        let partner = partner.join().expect("a run does not panic");
        (run, partner, has_ended_first)
    });
    let (mut run, partner) = (run?, partner?.output);
    let record = std::mem::take(&mut *line.record.lock().unwrap_or_else(PoisonError::into_inner));
    if record.said.len() as u64 > most {
        (run.output.ending, run.doubts) = (Ending::TooMuchOutput, Vec::new());
    }
    run.output.stdout = record.said;
    let exchange = Exchange {
        work: run.output.clone(),
        partner,
        heard: record.heard,
        heard_at: record.heard_at,
        has_partner_ended_first,
    };
    Ok((run, exchange))
}

impl Line {
    /// Passes bytes on until their writer ends, or the work has printed `most` of them. They are
    /// taken even when their reader is gone, so that neither party dies of a broken pipe.
    fn carry(&self, mut from: PipeReader, to: &mut PipeWriter, note: Note, most: u64) {
        let mut buffer = [0; 8192];
        loop {
            let bytes = match from.read(&mut buffer) {
                Ok(length @ 1..) => &buffer[..length],
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                _ => return,
            };
            let mut record = self.record.lock().unwrap_or_else(PoisonError::into_inner);
            note(&mut record, bytes, most);
            if record.said.len() as u64 > most {
                return;
            }
            drop(record);
            self.has_carried_something.store(true, SeqCst);
            let _ = to.write_all(bytes);
        }
    }

    /// A wrong answer that came before a crash must count, however slow the partner is to read it.
    fn let_partner_catch_up(&self) {
        self.partner_idle_looks.store(0, SeqCst);
        // The first look may have begun before the last bytes arrived.
        while self.partner_idle_looks.load(SeqCst) < 3 && !self.has_partner_ended.load(SeqCst) {
            thread::sleep(TICK / 4);
        }
    }
}

/// Adds bytes to the record, of which there is room for so many.
type Note = fn(&mut Record, &[u8], u64);

impl Record {
    fn say(&mut self, bytes: &[u8], _: u64) {
        self.said.extend(bytes);
    }

    fn hear(&mut self, bytes: &[u8], most: u64) {
        if self.heard.len() as u64 > most {
            return;
        }
        for &byte in bytes {
            if self.heard.last().is_none_or(|&last| last == b'\n') {
                self.heard_at.push(self.said.len());
            }
            self.heard.push(byte);
        }
    }
}

impl<'a> End<'a> {
    /// With the grader's ends of the party's output and input.
    fn new(line: &'a Line, is_work: bool) -> io::Result<(Self, PipeReader, PipeWriter)> {
        let ((stdin, to_party), (from_party, stdout)) = (io::pipe()?, io::pipe()?);
        let end = Self {
            line,
            is_work,
            pipes: Mutex::new(Some((stdin, stdout))),
        };
        Ok((end, from_party, to_party))
    }

    pub(super) fn take_pipes(&self) -> (PipeReader, PipeWriter) {
        let mut pipes = self.pipes.lock().unwrap_or_else(PoisonError::into_inner);
        pipes.take().expect("an end serves one process")
    }

    /// To wait for the other party is not to be idle. When both wait, that counts against the work.
    pub(super) fn excuse_waiting(&self, usage: &mut Usage, watch: &mut Watch) {
        let line = self.line;
        if !self.is_work {
            let is_idle = usage.state != State::Busy;
            let looks = &line.partner_idle_looks;
            if is_idle {
                looks.fetch_add(1, SeqCst);
            } else {
                looks.store(0, SeqCst);
            }
            if !line.has_work_ended.load(SeqCst) {
                watch.forget_idleness();
            }
        } else if line.has_carried_something.swap(false, SeqCst) {
            watch.forget_idleness();
        } else if !usage.has_first_ended
            && line.partner_idle_looks.load(SeqCst) == 0
            && !line.has_partner_ended.load(SeqCst)
        {
            usage.state = usage.state.max(State::Busy);
        }
    }
}
