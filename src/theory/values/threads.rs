//! Sharing the work among threads.
//!
//! A step takes about 100 microseconds, which is less than starting a thread. So the threads come
//! from a pool, and stay awake through a *slice*: the many steps between two reports of progress.
//! Without the feature `parallel` there is no pool, and one thread does all the work.

pub(super) use self::pool::{Pool, help, share, spawn};

/// How many threads may be used, and for how much work.
#[derive(Clone, Copy, Debug)]
pub struct Threads {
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

#[cfg(feature = "parallel")]
mod pool {
    use std::cell::Cell;
    use std::panic::AssertUnwindSafe;
    use std::sync::Arc;
    use std::time::{Duration, Instant};

    use parking_lot::Mutex;
    use rayon_core::{ThreadPool, ThreadPoolBuilder, Yield};

    use super::Threads;

    thread_local! {
        /// Whether this thread is in the middle of a job from [`spawn`]. Whenever it waits there, the
        /// pool may hand it other work. It must refuse a slice, which could wait for that job.
        static HAS_JOB: Cell<bool> = const { Cell::new(false) };
    }

    #[derive(Debug, Default)]
    pub struct Pool(Option<AssertUnwindSafe<ThreadPool>>);

    impl Pool {
        /// Runs `slice`, in which [`share`] may be called with as many threads as `slice` is given.
        /// That is 1 if the system has no threads to give.
        pub fn run<R: Send>(
            &mut self,
            wanted: Threads,
            mut slice: impl FnMut(Threads) -> R + Send,
        ) -> R {
            if self.0.as_ref().map(|pool| pool.current_num_threads()) != Some(wanted.allowed) {
                let builder = ThreadPoolBuilder::new().num_threads(wanted.allowed);
                self.0 = builder.build().ok().map(AssertUnwindSafe);
            }
            let Some(pool) = &self.0 else { return slice(Threads { allowed: 1, ..wanted }) };
            loop {
                let run = || (!HAS_JOB.get()).then(|| with_others_awake(|| slice(wanted)));
                if let Some(result) = pool.install(run) {
                    return result;
                }
            }
        }
    }

    /// Runs `slice` while the pool's other threads keep asking for work. Left alone they would sleep
    /// between two steps, and waking one takes longer than its share of a step.
    ///
    /// A thread that gets no work stops asking. It may have begun to ask while it was waiting in the
    /// middle of a task, and then `slice` cannot end before it stops.
    fn with_others_awake<R>(slice: impl FnOnce() -> R) -> R {
        const MAX_IDLE: Duration = Duration::from_millis(1);
        let (own, running) = (rayon_core::current_thread_index(), Arc::new(()));
        let watched = Arc::downgrade(&running);
        rayon_core::spawn_broadcast(move |thread| {
            let mut idle_since = Instant::now();
            while Some(thread.index()) != own && !HAS_JOB.get() && watched.strong_count() > 0 {
                if help() {
                    idle_since = Instant::now();
                } else if idle_since.elapsed() > MAX_IDLE {
                    break;
                }
            }
        });
        slice()
    }

    /// Does a task that another thread has shared, and says whether there was one.
    pub fn help() -> bool {
        let helped = rayon_core::yield_now() == Some(Yield::Executed);
        if !helped {
            std::thread::yield_now();
        }
        helped
    }

    /// Leaves `job` to another thread. It may go on after the slice has ended.
    pub fn spawn(job: impl FnOnce() + Send + 'static) {
        let (own, job) = (rayon_core::current_thread_index(), Mutex::new(Some(job)));
        rayon_core::spawn_broadcast(move |thread| {
            let job = job.lock().take_if(|_| Some(thread.index()) != own);
            if let Some(job) = job {
                let had_job = HAS_JOB.replace(true);
                job();
                HAS_JOB.set(had_job);
            }
        });
    }

    /// Does the job on each of `tasks`, with a thread for each of `workspaces`.
    pub fn share<W: Send, T>(
        workspaces: &mut [W],
        tasks: impl Iterator<Item = T> + Send,
        job: impl Fn(&mut W, T) + Sync,
    ) {
        let [own, others @ ..] = workspaces else { return };
        if others.is_empty() {
            return tasks.for_each(|task| job(own, task));
        }
        let tasks = Mutex::new(tasks);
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
}

#[cfg(not(feature = "parallel"))]
mod pool {
    use super::Threads;

    #[derive(Debug, Default)]
    pub struct Pool(());

    impl Pool {
        #[expect(clippy::unused_self, reason = "the version with threads needs it")]
        pub fn run<R>(&mut self, wanted: Threads, slice: impl FnOnce(Threads) -> R) -> R {
            slice(Threads { allowed: 1, ..wanted })
        }
    }

    pub fn help() {}

    pub fn spawn(job: impl FnOnce()) {
        job();
    }

    pub fn share<W, T>(
        workspaces: &mut [W],
        tasks: impl Iterator<Item = T>,
        job: impl Fn(&mut W, T),
    ) {
        tasks.for_each(|task| job(&mut workspaces[0], task));
    }
}
