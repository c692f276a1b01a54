//! The limits of a search, and the count of what it has used.

use std::time::{Duration, Instant};

use super::Cancel;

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

/// Why work stopped before its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Halt {
    #[error("the work was stopped")]
    Cancelled,
    #[error("the time ran out")]
    Deadline,
    #[error("the search reached its limit on positions")]
    Nodes,
    #[error("a line of play is longer than {} plies", Limits::MAX_LINE)]
    LineTooLong,
}

/// Counts positions, and looks at the clock and the token just often enough.
pub(crate) struct Budget<'a> {
    limits: &'a Limits,
    /// Hears the count at each look at the clock.
    heartbeat: &'a mut dyn FnMut(u64),
    nodes: u64,
    node_limit: u64,
    line_limit: usize,
    longest_line: usize,
    next_poll: u64,
    stride: u64,
    polled_at: Option<Instant>,
}

impl<'a> Budget<'a> {
    /// The gap to keep between looks at the clock, whatever a position costs.
    const POLL_GAP: Duration = Duration::from_micros(15);
    const LONGEST_STRIDE: u64 = 512;

    pub fn new(limits: &'a Limits, heartbeat: &'a mut dyn FnMut(u64)) -> Self {
        Self {
            limits,
            heartbeat,
            nodes: 1,
            node_limit: limits.nodes.unwrap_or(u64::MAX),
            line_limit: Limits::MAX_LINE as usize,
            longest_line: 0,
            next_poll: 0,
            stride: 1,
            polled_at: None,
        }
    }

    /// Lets lines grow as long as memory allows.
    pub fn without_line_limit(self) -> Self {
        Self { line_limit: usize::MAX, ..self }
    }

    pub fn limits(&self) -> &'a Limits {
        self.limits
    }

    /// The positions visited, the root among them.
    #[inline]
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Counts positions that other threads have visited.
    pub fn add(&mut self, nodes: u64) {
        self.nodes += nodes;
    }

    pub fn longest_line(&self) -> usize {
        self.longest_line
    }

    /// Pays for one position, `ply` moves from the root.
    #[inline]
    pub fn spend(&mut self, ply: usize) -> Result<(), Halt> {
        if ply > self.longest_line {
            if ply > self.line_limit {
                return Err(Halt::LineTooLong);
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
    pub fn allowing<T>(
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

    #[cold]
    fn poll(&mut self) -> Result<(), Halt> {
        let now = self.limits.check()?;
        (self.heartbeat)(self.nodes);
        if self.nodes >= self.node_limit {
            return Err(Halt::Nodes);
        }
        let prompt =
            self.polled_at.replace(now).is_some_and(|before| now - before < Self::POLL_GAP);
        self.stride =
            (if prompt { self.stride * 2 } else { self.stride / 2 }).clamp(1, Self::LONGEST_STRIDE);
        self.next_poll = self.node_limit.min(self.nodes + self.stride);
        Ok(())
    }
}
