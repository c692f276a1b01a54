//! What a solver keeps of its searches, and how `Hash` is shared out.

use super::misere::MisereSearch;
use crate::game::Game;
use crate::search::Table;

pub(super) struct Memory {
    mib: usize,
    pub table: Table,
    /// Made when it is first needed, and then given most of the memory.
    pub misere: Option<MisereSearch>,
}

impl Memory {
    /// At most `mib` mebibytes, unless the system refuses them.
    pub fn new(mib: usize) -> Option<Self> {
        Some(Self { mib, table: Table::new(mib)?, misere: None })
    }

    /// Forgets the positions.
    pub fn clear(&mut self) {
        self.table.clear();
        self.misere.iter_mut().for_each(MisereSearch::clear);
    }

    /// Also forgets the game, and gives all the memory back to the table.
    pub fn reset(&mut self) {
        if self.misere.take().is_some()
            && let Some(whole) = Table::new(self.mib)
        {
            self.table = whole;
        }
        self.table.clear();
    }

    /// The misère search, unless the system refuses its memory.
    pub fn misere_search(&mut self, game: &Game) -> Option<&mut MisereSearch> {
        if self.misere.is_none() {
            let proofs = self.mib.div_ceil(3);
            self.table = Table::new(proofs)?;
            self.misere = MisereSearch::new(game, (self.mib - proofs).max(1));
        }
        self.misere.as_mut()
    }
}
