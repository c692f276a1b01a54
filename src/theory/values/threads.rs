//! Sharing a slice of work among threads, when it is long enough to repay starting them.

use std::sync::{Mutex, PoisonError};
use std::thread;

/// The least work that repays starting a thread. Tests lower it, to use threads on small heaps.
const WORTHWHILE: u64 = if cfg!(test) { 500 } else { 100_000 };

/// How many of the `allowed` threads to use for this much work.
pub(super) fn worthwhile(allowed: usize, work: u64) -> usize {
    allowed.min((work / WORTHWHILE) as usize).max(1)
}

/// The work to do in one slice on `threads`, where one thread would do `quota`.
pub(super) fn quota(threads: usize, quota: u64) -> u64 {
    if threads == 1 { quota } else { 8 * quota * threads as u64 }
}

/// Does the job on each share, as `threads` come free, and adds up the results.
pub(super) fn sum<S: Send>(
    threads: usize,
    shares: &mut [S],
    job: impl Fn(&mut S) -> u64 + Sync,
) -> u64 {
    if let [share] = shares {
        return job(share);
    }

    let state = Mutex::new((shares.iter_mut(), 0));
    let lock = || state.lock().unwrap_or_else(PoisonError::into_inner);
    let next = || lock().0.next();
    let work = || {
        while let Some(share) = next() {
            let result = job(share);
            lock().1 += result;
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no thread to give, the others take that share.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    lock().1
}
