//! Work on several threads whose outcome does not depend on their number.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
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
    let (stop, next) = (cancel.child(), AtomicUsize::new(0));
    let (sender, finished) = mpsc::channel();
    thread::scope(|scope| {
        let mut workers = 0;
        for sender in vec![sender; jobs.get().min(items.len())] {
            let (stop, next, work) = (&stop, &next, &work);
            let started = thread::Builder::new().spawn_scoped(scope, move || {
                while stop.check().is_ok() {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    let Some(item) = items.get(index) else { break };
                    let _ = sender.send((index, work(item, stop)));
                }
            });
            workers += usize::from(started.is_ok());
        }
        let mut early = BTreeMap::new();
        let mut take_all = || {
            for (index, item) in items.iter().enumerate() {
                let result = loop {
                    // At the machine's limit on processes, there may be no thread but this one.
                    if workers == 0 {
                        break work(item, &stop);
                    } else if let Some(result) = early.remove(&index) {
                        break result;
                    }
                    let Ok((index, result)) = finished.recv() else {
                        return cancel.check();
                    };
                    early.insert(index, result);
                };
                if take(item, result?)?.is_break() {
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
