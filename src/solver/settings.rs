//! What can be set on a solver.

use std::fmt;
use std::str::FromStr;

use super::{Memory, Solver};
use crate::game::{Rules, quoted};
use crate::theory::Theory;

/// What judges a position that is not searched to its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Eval {
    /// Theory, wherever it knows the game.
    #[default]
    Exact,
    /// Nothing: pure minimax, with no theory even to order moves.
    None,
}

impl fmt::Display for Eval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["exact", "none"][*self as usize])
    }
}

impl FromStr for Eval {
    type Err = SettingError;

    fn from_str(text: &str) -> Result<Self, SettingError> {
        let known = [Self::Exact, Self::None]
            .into_iter()
            .find(|eval| text.trim().eq_ignore_ascii_case(&eval.to_string()));
        known.ok_or_else(|| {
            SettingError(format!("{} is not an evaluation: choose exact or none", quoted(text)))
        })
    }
}

/// A setting that was refused, and why. The old one stays.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SettingError(String);

impl Solver {
    /// The size of a new solver's table, in MiB.
    pub const DEFAULT_HASH: usize = 16;
    /// The largest table, in MiB.
    pub const MAX_HASH: usize = 1 << 20;
    /// The most threads.
    pub const MAX_THREADS: usize = 256;

    /// The rules that positions are solved under.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Changes the rules. If they differ from the old ones, all that was learnt is forgotten.
    pub fn set_rules(&mut self, rules: Rules) {
        if rules != self.rules {
            self.theory = Theory::new(&rules);
            self.effort = super::prepare::Effort::default();
            self.memory.reset();
        }
        self.rules = rules;
    }

    pub(crate) fn eval(&self) -> Eval {
        self.eval
    }

    /// Chooses what judges positions.
    pub fn set_eval(&mut self, eval: Eval) {
        // The table holds what theory proved, which pure minimax may not use.
        if std::mem::replace(&mut self.eval, eval) != eval {
            self.memory.reset();
        }
    }

    /// Replaces the table with an empty one of `mib` mebibytes.
    ///
    /// # Errors
    ///
    /// If `mib` is not from 1 to [`Self::MAX_HASH`], or the system refuses the memory.
    pub fn set_hash(&mut self, mib: usize) -> Result<(), SettingError> {
        if !(1..=Self::MAX_HASH).contains(&mib) {
            return Err(SettingError(format!(
                "a table takes 1 to {} MiB, not {mib}",
                Self::MAX_HASH
            )));
        }
        let refused = || SettingError(format!("the system cannot spare {mib} MiB for the table"));
        self.memory = Memory::new(mib).ok_or_else(refused)?;
        Ok(())
    }

    /// Sets the number of threads, kept within 1 to [`Self::MAX_THREADS`]. With one, the solver is
    /// deterministic; with more, only the choice among equal moves may vary.
    pub fn set_threads(&mut self, threads: usize) {
        // Threads beyond the cores would only take turns, and make stopping slow.
        let cores = || std::thread::available_parallelism().map_or(Self::MAX_THREADS, usize::from);
        self.threads = if threads <= 2 {
            threads.max(1)
        } else {
            threads.min(cores()).clamp(2, Self::MAX_THREADS)
        };
    }

    /// Forgets the positions that were searched. Nim-values and quotients are kept.
    pub fn clear(&mut self) {
        self.memory.clear();
    }
}
