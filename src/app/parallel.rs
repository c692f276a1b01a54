//! The division of a match or a survey among processes and threads, and the hash by which its parts
//! know that they are of one run.

use std::collections::BTreeMap;
use std::hash::Hasher;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;

use crate::app::program::Failure;
use crate::search::random::mix;
use crate::text::{InputError, quoted};

/// A running hash that is the same on every machine and in every version, unlike those of `std`.
/// A list goes in after its length, so that no two inputs run together.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fingerprint(pub u64);

impl Fingerprint {
    pub fn number(self, number: u64) -> Self {
        // The added constant keeps zeros from vanishing.
        Self(mix(self.0.wrapping_add(0x9e37_79b9_7f4a_7c15) ^ number))
    }

    pub fn numbers(self, numbers: &[u64]) -> Self {
        numbers.iter().copied().fold(self.number(numbers.len() as u64), Self::number)
    }

    pub fn text(self, text: &str) -> Self {
        text.bytes().map(u64::from).fold(self.number(text.len() as u64), Self::number)
    }
}

/// It is several times quicker than the hash of `std`, but `Hash` may differ between machines.
impl Hasher for Fingerprint {
    fn write(&mut self, bytes: &[u8]) {
        *self = bytes.iter().copied().map(u64::from).fold(*self, Self::number);
    }

    fn write_u64(&mut self, number: u64) {
        *self = self.number(number);
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// One of `of` fixed shares of the work, for processes that never talk to each other. The pieces
/// are dealt to the shares in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// Counted from 0.
    pub(crate) number: u64,
    pub(crate) of: u64,
}

impl Shard {
    /// All the work.
    pub const WHOLE: Self = Self { number: 0, of: 1 };

    /// Whether it has this piece, counted from 0.
    pub(crate) fn holds(self, piece: u64) -> bool {
        piece % self.of == self.number
    }

    /// How many it has of so many pieces.
    pub(crate) fn share_of(self, pieces: u64) -> u64 {
        pieces.saturating_sub(self.number).div_ceil(self.of)
    }
}

impl FromStr for Shard {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let read = || {
            let (number, of) = text.split_once('/')?;
            let [number, of] = [number, of].map(|part| part.trim().parse::<u32>().ok());
            let (number, of) = (u64::from(number?), u64::from(of?));
            (1..=of).contains(&number).then(|| Self { number: number - 1, of })
        };
        let refusal = || format!("{} is not a shard: write I/N with I from 1 to N", quoted(text));
        read().ok_or_else(|| InputError(refusal()))
    }
}

/// How often results are handed on. Waking a thread for each would cost more than a quick item does.
const HANDOVER_INTERVAL: Duration = Duration::from_millis(10);
/// How far the threads may go past an item that is slow, which bounds the results that wait for it.
const MAX_AHEAD: usize = 1 << 16;

/// Calls `work` on each item on one of `threads`, and `take` on runs of the results, in the order of
/// the items. There may be more items than memory holds.
///
/// The work ends when `work` gives `None`, and the results that were finished are all still taken.
/// After an error from `take`, each thread ends with the item that it has.
pub(crate) fn map_in_order<T, R: Send>(
    items: impl Iterator<Item = T> + Send,
    threads: usize,
    work: impl Fn(T) -> Option<R> + Sync,
    mut take: impl FnMut(Vec<R>) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let (items, finished) = (Mutex::new(items.fuse().enumerate()), Mutex::new(Vec::new()));
    let (taken, has_ended) = (AtomicUsize::new(0), AtomicBool::new(false));
    let work_on_next = || {
        let (index, item) = items.lock().next()?;
        while !has_ended.load(Ordering::Relaxed) {
            if index < taken.load(Ordering::Relaxed) + MAX_AHEAD {
                let result = work(item);
                if result.is_none() {
                    has_ended.store(true, Ordering::Relaxed);
                }
                return Some((index, result?));
            }
            thread::sleep(HANDOVER_INTERVAL);
        }
        None
    };
    thread::scope(|scope| {
        let mut run = || {
            // Nothing is sent. The channel closes when the last thread has ended.
            let (sender, running) = mpsc::channel::<()>();
            for sender in std::iter::repeat_n(sender, threads) {
                let (work_on_next, finished) = (&work_on_next, &finished);
                let thread = thread::Builder::new().spawn_scoped(scope, move || {
                    std::iter::from_fn(work_on_next)
                        .for_each(|result| finished.lock().push(result));
                    drop(sender);
                });
                thread
                    .map_err(|error| Failure::Failed(format!("cannot start a thread: {error}")))?;
            }
            let (mut waiting, mut due) = (BTreeMap::new(), 0);
            while running.recv_timeout(HANDOVER_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
                let results = std::mem::take(&mut *finished.lock());
                waiting.extend(results);
                let ready: Vec<R> = (due..).map_while(|index| waiting.remove(&index)).collect();
                due += ready.len();
                take(ready)?;
                taken.store(due, Ordering::Relaxed);
            }
            waiting.extend(finished.lock().drain(..));
            take(waiting.into_values().collect())
        };
        run().inspect_err(|_| has_ended.store(true, Ordering::Relaxed))
    })
}
