//! Sharing a step of the work among threads.
//!
//! A step takes about 100 microseconds, which is less than starting a thread. So the threads come
//! from a pool, and stay awake through a *slice*: the many steps between two reports of progress.
//! Without the feature `parallel` there is no pool, and one thread does all the work.

#[cfg(feature = "parallel")]
use std::{
    panic::AssertUnwindSafe,
    sync::Arc,
    time::{Duration, Instant},
};

/// How many threads may be used, and for how much work.
#[derive(Clone, Copy, Debug)]
pub(super) struct Threads {
    pub allowed: usize,
    /// The least work that repays a thread.
    pub min_work: u64,
}

impl Default for Threads {
    fn default() -> Self {
        Self { allowed: 1, min_work: 1500 }
    }
}

impl Threads {
    /// Allows `count` threads, or one for each core if that is fewer. More would only wait.
    pub fn allow(&mut self, count: usize) {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.allowed = if count > 1 { count.min(cores()) } else { 1 };
    }

    /// How many to use for this much work.
    pub fn count_for(self, work: u64) -> usize {
        self.allowed.min((work / self.min_work) as usize).max(1)
    }

    /// The work to do in one slice, where one thread would do `quota`.
    pub fn quota(self, quota: u64) -> u64 {
        if self.allowed == 1 { quota } else { 8 * quota * self.allowed as u64 }
    }
}

/// The threads themselves.
#[derive(Clone, Debug, Default)]
pub(super) struct Pool {
    #[cfg(feature = "parallel")]
    threads: Option<Arc<AssertUnwindSafe<rayon_core::ThreadPool>>>,
}

impl Pool {
    /// Runs `slice`, in which [`share`] may be called with as many threads as `slice` is given.
    /// That is 1 if the system has no threads to give.
    #[cfg(feature = "parallel")]
    pub fn run<R: Send>(&mut self, wanted: Threads, slice: impl FnOnce(Threads) -> R + Send) -> R {
        if self.threads.as_ref().map_or(1, |pool| pool.current_num_threads()) != wanted.allowed {
            let builder = rayon_core::ThreadPoolBuilder::new().num_threads(wanted.allowed);
            self.threads = (wanted.allowed > 1)
                .then(|| builder.build().ok())
                .flatten()
                .map(AssertUnwindSafe)
                .map(Arc::new);
        }
        match &self.threads {
            Some(pool) => pool.install(|| with_others_awake(|| slice(wanted))),
            None => slice(Threads { allowed: 1, ..wanted }),
        }
    }

    #[cfg(not(feature = "parallel"))]
    #[expect(clippy::unused_self, reason = "the version with threads needs it")]
    pub fn run<R>(&mut self, wanted: Threads, slice: impl FnOnce(Threads) -> R) -> R {
        slice(Threads { allowed: 1, ..wanted })
    }
}

/// Runs `slice` while the pool's other threads keep asking for work. Left alone they would sleep
/// between two steps, and waking one takes longer than its share of a step.
///
/// A thread that gets no work stops asking. It may have begun to ask while it was waiting in the
/// middle of a task, and then `slice` cannot end before it stops.
#[cfg(feature = "parallel")]
fn with_others_awake<R>(slice: impl FnOnce() -> R) -> R {
    const MAX_IDLE: Duration = Duration::from_millis(1);
    let (own, running) = (rayon_core::current_thread_index(), Arc::new(()));
    let watched = Arc::downgrade(&running);
    rayon_core::spawn_broadcast(move |thread| {
        let mut idle_since = Instant::now();
        while Some(thread.index()) != own && watched.strong_count() > 0 {
            match rayon_core::yield_now() {
                Some(rayon_core::Yield::Executed) => idle_since = Instant::now(),
                _ if idle_since.elapsed() > MAX_IDLE => break,
                _ => std::thread::yield_now(),
            }
        }
    });
    slice()
}

/// Does the job on each of `tasks`, with a thread for each of `workspaces`.
pub(super) fn share<W: Send, T>(
    workspaces: &mut [W],
    tasks: impl Iterator<Item = T> + Send,
    job: impl Fn(&mut W, T) + Sync,
) {
    match workspaces {
        #[cfg(feature = "parallel")]
        [own, others @ ..] if !others.is_empty() => {
            let tasks = parking_lot::Mutex::new(tasks);
            let next = || tasks.lock().next();
            let work =
                &|workspace: &mut W| std::iter::from_fn(next).for_each(|task| job(workspace, task));
            rayon_core::in_place_scope(|scope| {
                for workspace in others {
                    scope.spawn(move |_| work(workspace));
                }
                work(own);
            });
        }
        _ => tasks.for_each(|task| job(&mut workspaces[0], task)),
    }
}

/// Does two jobs, each on a thread of its own if one is free.
#[cfg(feature = "parallel")]
pub(super) use rayon_core::join;

#[cfg(not(feature = "parallel"))]
pub(super) fn join<A, B>(first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
    (first(), second())
}
