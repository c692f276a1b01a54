//! What a solver keeps of its searches, and how `Hash` is shared out.

use super::Eval;
use super::sifted::SiftedSearch;
use crate::game::Rules;
use crate::search::Table;

pub(super) struct Memory {
    mib: usize,
    pub table: Table,
    /// Made when it is first needed, and then given most of the memory.
    pub sifted: Option<SiftedSearch>,
}

impl Memory {
    /// At most `mib` mebibytes, unless the system refuses them.
    pub fn new(mib: usize) -> Option<Self> {
        Some(Self { mib, table: Table::new(mib)?, sifted: None })
    }

    /// Forgets the positions.
    pub fn clear(&mut self) {
        self.table.clear();
        self.sifted.iter_mut().for_each(SiftedSearch::clear);
    }

    /// Also forgets the game, and gives all the memory back to the table.
    pub fn reset(&mut self) {
        if self.sifted.take().is_some()
            && let Some(whole) = Table::new(self.mib)
        {
            self.table = whole;
        }
        self.table.clear();
    }

    /// The sifted search, unless the system refuses its memory.
    pub fn sifted_search(&mut self, rules: &Rules, eval: Eval) -> Option<&mut SiftedSearch> {
        if self.sifted.is_none() {
            let proofs = self.mib.div_ceil(3);
            self.table = Table::new(proofs)?;
            self.sifted = SiftedSearch::new(rules, eval, (self.mib - proofs).max(1));
        }
        self.sifted.as_mut()
    }
}
