//! Work on several threads whose outcome does not depend on their number.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use crate::util::cancel::Cancel;
use crate::util::error::Result;

pub fn all_cores() -> NonZeroUsize {
    thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

/// Does `work` on each item, and hands the results to `take` in the items' order.
///
/// When `take` breaks or anything fails, later items are cancelled and their results dropped.
pub fn in_order<'a, T: Sync, R: Send>(
    items: &'a [T],
    jobs: NonZeroUsize,
    cancel: &Cancel,
    work: impl Fn(&'a T, &Cancel) -> Result<R> + Sync,
    mut take: impl FnMut(&'a T, R) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let slots: Vec<_> = items.iter().map(|_| Mutex::new(None)).collect();
    let swap = |index: usize, result| {
        let mut slot = slots[index].lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(&mut *slot, result)
    };
    by_index(
        items.len(),
        jobs,
        cancel,
        &|index, stop| drop(swap(index, Some(work(&items[index], stop)))),
        &mut |index| take(&items[index], swap(index, None).expect("it is done")?),
    )
}

/// Not generic, since threads and channels are slow to compile for each kind of result.
fn by_index(
    count: usize,
    jobs: NonZeroUsize,
    cancel: &Cancel,
    work: &(dyn Fn(usize, &Cancel) + Sync),
    take: &mut dyn FnMut(usize) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let (stop, next) = (cancel.child(), AtomicUsize::new(0));
    let (sender, finished) = mpsc::channel();
    thread::scope(|scope| {
        let mut workers = 0;
        for sender in vec![sender; jobs.get().min(count)] {
            let (stop, next) = (&stop, &next);
            let started = thread::Builder::new().spawn_scoped(scope, move || {
                while stop.check().is_ok() {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    if index >= count {
                        break;
                    }
                    work(index, stop);
                    let _ = sender.send(index);
                }
            });
            workers += usize::from(started.is_ok());
        }
        let mut is_done = vec![false; count];
        let mut take_all = || {
            for index in 0..count {
                // At the machine's limit on processes, there may be no thread but this one.
                if workers == 0 {
                    work(index, &stop);
                }
                while workers > 0 && !is_done[index] {
                    let Ok(other) = finished.recv() else {
                        return cancel.check();
                    };
                    is_done[other] = true;
                }
                if take(index)?.is_break() {
                    break;
                }
            }
            Ok(())
        };
        let outcome = take_all();
        stop.cancel();
        outcome
    })
}

/// The results of `work` on every item, in order.
pub fn map<'a, T: Sync, R: Send>(
    items: &'a [T],
    jobs: NonZeroUsize,
    cancel: &Cancel,
    work: impl Fn(&'a T, &Cancel) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let mut results = Vec::new();
    in_order(items, jobs, cancel, work, |_, result| {
        results.push(result);
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(results)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::error::Error;

    const TWO: NonZeroUsize = NonZeroUsize::new(2).unwrap();

    #[test]
    fn results_come_in_the_items_order_though_the_first_ends_last() {
        let started = AtomicUsize::new(0);
        let work = |&item: &usize, _: &Cancel| {
            started.fetch_add(1, Ordering::Relaxed);
            while item == 0 && started.load(Ordering::Relaxed) < 4 {
                thread::yield_now();
            }
            Ok(item * 10)
        };
        let results = map(&[0, 1, 2, 3], TWO, &Cancel::default(), work);
        assert_eq!(results.unwrap(), [0, 10, 20, 30]);
    }

    #[test]
    fn a_failure_cancels_the_later_items() {
        let work = |&item: &usize, stop: &Cancel| -> Result<()> {
            while item > 0 && stop.check().is_ok() {
                thread::yield_now();
            }
            Err(Error::new(format!("item {item}")))
        };
        let error = map(&[0, 1, 2], TWO, &Cancel::default(), work).unwrap_err();
        assert_eq!(error.to_string(), "item 0");
    }
}
