//! What bounds all long work. The caller sets [`Limits`], the work pays for each step from a
//! [`Budget`], and work that cannot go on ends in a [`Halt`].

use std::collections::TryReserveError;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use super::instant::Instant;

/// When to stop and answer with what is known. The default has no limit.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// Plies to look ahead.
    pub depth: Option<u64>,
    /// Positions to visit.
    pub nodes: Option<u64>,
    /// The time to answer by.
    pub deadline: Option<Instant>,
    /// Stops the work from another thread.
    pub cancel: Cancel,
}

impl Limits {
    /// The most plies in a line. An outcome that lies beyond stays unknown.
    pub const MAX_LINE: u32 = 1 << 20;

    /// Looks at the token and the clock, and gives the time.
    pub(crate) fn check(&self) -> Result<Instant, Halt> {
        if self.cancel.is_cancelled() {
            return Err(Halt::Cancelled);
        }
        let now = Instant::now();
        if self.deadline.is_some_and(|deadline| now >= deadline) {
            Err(Halt::Deadline)
        } else {
            Ok(now)
        }
    }
}

/// A request to stop. Its clones share it, so one can be kept while another is handed to the work.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// A token that is not yet cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks the work to stop soon, and answer with what it has.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Why work stopped before its end.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Halt {
    /// The [`Cancel`] token was cancelled, or the listener to the progress broke the work off.
    #[error("the work was stopped")]
    Cancelled,
    /// The deadline passed.
    #[error("the time ran out")]
    Deadline,
    /// As many positions were visited as the limits allow.
    #[error("the search reached its limit on positions")]
    Nodes,
    /// Nothing is forced within the depth, and only a proof would do.
    #[error("nothing is forced within the limit on depth")]
    Depth,
    /// A line passed [`Limits::MAX_LINE`].
    #[error("a line of play is longer than {} plies", Limits::MAX_LINE)]
    LineTooLong,
    /// Theory has used the work that its [`Budget`] allows.
    #[error("the work reached its limit")]
    Work,
    /// A misère quotient needs a monoid with more elements than this.
    #[error("the work needs more than {0} elements")]
    Order(usize),
    /// In a misère quotient, the outcomes do not repeat within this many copies of one heap.
    #[error("the quotient may be infinite: outcomes do not repeat within {0} copies of a heap")]
    Copies(usize),
    /// No period is proved by this heap, which is the last that is computed.
    #[error("no period shows within {0} heaps")]
    Heaps(u64),
    /// The work needs more bytes than this, which is all that it was allowed.
    #[error("the work needs more than {} MiB", *.0 as f64 / f64::from(1 << 20))]
    Memory(usize),
    /// The system would give no more memory.
    #[error("the system has no more memory")]
    OutOfMemory,
    /// The game cannot have a result: its rule is faulty, or play can return to a position.
    #[error("{0}")]
    Fault(Arc<str>),
}

impl From<TryReserveError> for Halt {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

/// How far long work has come. It displays as a short phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[non_exhaustive]
pub enum Progress {
    /// Nim-values are known up to this heap.
    #[strum(to_string = "nim-values to heap {0}")]
    Values(u64),
    /// The misère quotient covers heaps up to this one.
    #[strum(to_string = "misère quotient to heap {0}")]
    Quotient(u64),
    /// The search has visited this many positions.
    #[strum(to_string = "{0} positions searched")]
    Search(u64),
}

/// One piece of work within its limits. It counts what is spent, and now and then looks at the
/// clock and the token, and tells a listener of the progress.
///
/// It is made from [`Limits`], from a listener, or from both.
///
/// ```
/// use bouton::search::{Budget, Halt, Limits};
/// use bouton::theory::values::NimValues;
///
/// let mut values = NimValues::new(&"officers".parse()?);
/// let limits = Limits::default();
/// assert_eq!(values.reach(1000, &limits), Ok(()));
/// assert_eq!(values.reach(u64::MAX, Budget::from(&limits).with_work(1000)), Err(Halt::Work));
/// # Ok::<(), bouton::text::InputError>(())
/// ```
pub struct Budget<'a> {
    limits: &'a Limits,
    listener: Option<&'a mut dyn FnMut(Progress) -> ControlFlow<()>>,
    /// A deadline that comes before that of the limits.
    until: Option<Instant>,
    nodes: u64,
    node_limit: u64,
    line_limit: usize,
    longest_line: usize,
    /// The work that theory has done and may do, in units of about a nanosecond.
    work: u64,
    work_limit: u64,
    /// The count of positions at which the clock is next read.
    next_poll: u64,
    /// The positions between two readings of the clock.
    stride: u64,
    polled_at: Option<Instant>,
}

impl<'a> From<&'a Limits> for Budget<'a> {
    fn from(limits: &'a Limits) -> Self {
        Self {
            limits,
            listener: None,
            until: None,
            nodes: 1,
            node_limit: limits.nodes.unwrap_or(u64::MAX),
            line_limit: Limits::MAX_LINE as usize,
            longest_line: 0,
            work: 0,
            work_limit: u64::MAX,
            next_poll: 0,
            stride: 1,
            polled_at: None,
        }
    }
}

impl<'a, F: FnMut(Progress) -> ControlFlow<()>> From<&'a mut F> for Budget<'a> {
    fn from(listener: &'a mut F) -> Self {
        Self { listener: Some(listener), ..Self::default() }
    }
}

/// The default budget never ends.
impl Default for Budget<'_> {
    fn default() -> Self {
        static NO_LIMITS: LazyLock<Limits> = LazyLock::new(Limits::default);
        Self::from(&*NO_LIMITS)
    }
}

impl<'a> Budget<'a> {
    /// The time that should pass between two readings of the clock.
    const POLL_GAP: Duration = Duration::from_micros(15);
    const MAX_STRIDE: u64 = 512;
    /// The work of theory that a limit on positions allows for each position.
    const WORK_A_NODE: u64 = 200;

    /// The budget of `limits`. `listener` hears of the progress many times a second, and may break
    /// the work off.
    pub fn new(
        limits: &'a Limits,
        listener: &'a mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Self {
        Self { listener: Some(listener), ..limits.into() }
    }

    /// A budget for a part of the work. It has the same limits and listener, and its own counts.
    pub fn part(&mut self) -> Budget<'_> {
        let listener = self.listener.as_mut().map(|listener| &mut **listener as _);
        Budget { listener, until: self.until, ..self.limits.into() }
    }

    /// Allows theory only about this much work, in units of roughly a nanosecond. The count is the
    /// same on every run and machine.
    #[must_use]
    pub fn with_work(self, work: u64) -> Self {
        Self { work_limit: work, ..self }
    }

    /// Leaves half of the time before the deadline for later work.
    pub(crate) fn in_half_the_time(self) -> Self {
        let halfway = |deadline: Instant| {
            let now = Instant::now();
            now + deadline.saturating_duration_since(now) / 2
        };
        Self { until: self.limits.deadline.map(halfway), ..self }
    }

    /// Keeps lines to `plies`, in place of [`Limits::MAX_LINE`].
    pub(crate) fn with_line_limit(self, plies: usize) -> Self {
        Self { line_limit: plies, ..self }
    }

    /// The limits that the caller set.
    pub fn limits(&self) -> &'a Limits {
        self.limits
    }

    /// The positions visited, the root among them.
    #[inline]
    pub(crate) fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Counts positions that other threads have visited.
    pub(crate) fn add(&mut self, nodes: u64) {
        self.nodes += nodes;
    }

    pub(crate) fn longest_line(&self) -> usize {
        self.longest_line
    }

    /// Pays for one position, `ply` moves from the root.
    #[inline]
    pub(crate) fn spend(&mut self, ply: usize) -> Result<(), Halt> {
        if ply > self.longest_line {
            if ply > self.line_limit {
                let is_too_long = ply > Limits::MAX_LINE as usize;
                return Err(if is_too_long { Halt::LineTooLong } else { Halt::OutOfMemory });
            }
            self.longest_line = ply;
        }
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        self.nodes += 1;
        Ok(())
    }

    /// Runs `work` with at most `nodes` more positions. If they run out, that is `None` and no halt.
    pub(crate) fn allowing<T>(
        &mut self,
        nodes: u64,
        work: impl FnOnce(&mut Self) -> Result<T, Halt>,
    ) -> Result<Option<T>, Halt> {
        let outer = self.node_limit;
        self.node_limit = outer.min(self.nodes.saturating_add(nodes));
        (self.next_poll, self.stride) = (0, 1);
        let result = work(self);
        self.node_limit = outer;
        match result {
            Err(Halt::Nodes) if self.nodes < outer => Ok(None),
            other => other.map(Some),
        }
    }

    /// Pays for some `work` of theory, which has come as far as `progress`.
    ///
    /// # Errors
    ///
    /// If the work must stop.
    pub fn spend_work(&mut self, work: u64, progress: Progress) -> Result<(), Halt> {
        self.work += work;
        self.report(progress)?;
        if self.work / Self::WORK_A_NODE >= self.limits.nodes.unwrap_or(u64::MAX) {
            Err(Halt::Nodes)
        } else if self.work >= self.work_limit {
            Err(Halt::Work)
        } else {
            Ok(())
        }
    }

    /// Looks at the token and the clock, tells the listener, and gives the time.
    fn report(&mut self, progress: Progress) -> Result<Instant, Halt> {
        let now = self.limits.check()?;
        if self.listener.as_mut().is_some_and(|listener| listener(progress).is_break()) {
            Err(Halt::Cancelled)
        } else if self.until.is_some_and(|until| now >= until) {
            Err(Halt::Deadline)
        } else {
            Ok(now)
        }
    }

    /// Reading the clock costs more than a small position does, while a position of 100,000 heaps
    /// takes so long that `stop` must be looked for after each. So the number of positions between
    /// two readings is doubled while they come too soon, and halved when they come too late.
    #[cold]
    fn poll(&mut self) -> Result<(), Halt> {
        let now = self.report(Progress::Search(self.nodes))?;
        if self.nodes >= self.node_limit {
            return Err(Halt::Nodes);
        }
        let too_soon =
            self.polled_at.replace(now).is_some_and(|before| now - before < Self::POLL_GAP);
        self.stride =
            (if too_soon { self.stride * 2 } else { self.stride / 2 }).clamp(1, Self::MAX_STRIDE);
        self.next_poll = self.node_limit.min(self.nodes + self.stride);
        Ok(())
    }
}
