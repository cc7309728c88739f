//! Answers the input a batch of lines at a time, on any number of threads, and prints in order.

use std::sync::{Mutex, mpsc};
use std::thread;

use exercise_support::{BadInput, Input, Line};

/// Adds the answer to a line to the output.
type Answer<'a> = &'a (dyn Fn(&Line, &mut Vec<u8>) -> Result<(), BadInput> + Sync);
type Batch = Vec<Result<Line, BadInput>>;

/// The most lines of 9×9 puzzles in a batch.
const FULL_BATCH: usize = 512;
/// A line this long may be a large grid, so it takes the room of many lines in a batch.
const LONG_LINE: usize = 500;
const LONG_LINE_WEIGHT: usize = 128;
/// How many batches each thread may be ahead of the output. This bounds the memory.
const LEAD: usize = 16;
/// As much stack as a main thread has, so that `--jobs` breaks no recursive solver.
const STACK_BYTES: usize = 8 << 20;

/// Prints the answers up to the first line that cannot be read.
pub fn answer_all(input: Input, jobs: usize, answer: Answer) -> Result<(), BadInput> {
    let mut batches = Batches {
        input,
        lines_read: 0,
    };
    if jobs == 1 {
        return batches.try_for_each(|batch| Answers::to(batch, answer).print());
    }
    // With each batch, a thread queues the channel on which its answers will come.
    let (queue, queued) = mpsc::sync_channel(jobs * LEAD);
    let batches = &Mutex::new(batches);
    thread::scope(|scope| {
        for queue in vec![queue; jobs] {
            let take_batch = move || {
                let mut batches = batches.lock().ok()?;
                let batch = batches.next()?;
                let (sender, receiver) = mpsc::sync_channel(1);
                queue.send(receiver).ok()?;
                Some((batch, sender))
            };
            let work = move || {
                while let Some((batch, sender)) = take_batch() {
                    // This fails only after a bad line, when no more is to be printed.
                    let _ = sender.send(Answers::to(batch, answer));
                }
            };
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            builder
                .spawn_scoped(scope, work)
                .expect("the system refuses so many threads");
        }
        // Answers fail to come if their thread has panicked, which the scope then reports.
        let mut in_order = queued.into_iter().map_while(|answers| answers.recv().ok());
        in_order.try_for_each(Answers::print)
    })
}

/// Batches start as single lines and grow, so a short file shows each answer as it is found.
struct Batches {
    input: Input,
    lines_read: usize,
}

impl Iterator for Batches {
    type Item = Batch;

    fn next(&mut self) -> Option<Batch> {
        let mut room = (self.lines_read / 64).clamp(1, FULL_BATCH);
        let mut batch = Vec::with_capacity(room);
        while room > 0
            && let Some(line) = self.input.next()
        {
            let is_long = line.as_ref().is_ok_and(|line| line.text.len() > LONG_LINE);
            room = room.saturating_sub(if is_long { LONG_LINE_WEIGHT } else { 1 });
            batch.push(line);
        }
        self.lines_read += batch.len();
        (!batch.is_empty()).then_some(batch)
    }
}

/// The output for a batch, as far as its lines could be read.
struct Answers {
    output: Vec<u8>,
    outcome: Result<(), BadInput>,
}

impl Answers {
    fn to(batch: Batch, answer: Answer) -> Self {
        let mut output = Vec::with_capacity(82 * batch.len());
        let outcome = batch
            .into_iter()
            .try_for_each(|line| answer(&line?, &mut output));
        Self { output, outcome }
    }

    fn print(self) -> Result<(), BadInput> {
        print!(
            "{}",
            str::from_utf8(&self.output).expect("answers are ASCII")
        );
        self.outcome
    }
}
