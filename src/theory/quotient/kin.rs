//! The heaps so far, gathered by element, and which of those elements are common.
//!
//! As with nim-values, most heaps of a hard game share a few *common* elements, and no split into
//! two common heaps has a move that would keep a common heap from being P. So only the few splits
//! with a *rare* part can rule out a common element.

use std::cmp::Reverse;

use super::sets::{self, Bits, Class, Relation, Set};
use super::{Element, Quotient};

/// The heaps that have moves and share an element.
#[derive(Debug)]
pub(super) struct Kin {
    pub element: Class,
    /// The companies in which all of them have a winning move.
    pub wins: Set,
    pub size: usize,
}

/// A set of common elements, and the heaps that do not have one.
#[derive(Debug)]
pub(super) struct SparseSpace {
    common: Set,
    rare_heaps: Vec<u32>,
}

impl SparseSpace {
    /// Takes the largest kin first, each that keeps the rule. The rare heaps are among `heaps`.
    pub fn choose(
        kin: &[Kin],
        heaps: usize,
        residues: &Relation,
        quotient: &Quotient,
        work: &mut u64,
    ) -> Self {
        let mut by_size: Vec<&Kin> = kin.iter().collect();
        by_size.sort_by_key(|kin| Reverse(kin.size));
        let mut common = sets::empty(quotient.order());
        // The companies in which a split into common heaps wins, and in which a common heap is P.
        let (mut wins, mut losses) = (common.clone(), common.clone());
        for &Kin { element, .. } in by_size {
            let (mut more_wins, mut more_losses) = (wins.clone(), losses.clone());
            let products = common
                .members()
                .chain([element])
                .map(|other| quotient.row(element)[usize::from(other)]);
            residues.add_image(products, &mut more_wins);
            more_losses.unite(&residues[element]);
            *work += ((20 + common.count()) * wins.len()) as u64;
            if !more_wins.meets(&more_losses) {
                common.add(element);
                (wins, losses) = (more_wins, more_losses);
            }
        }
        let mut space = Self { common, rare_heaps: Vec::new() };
        (1..heaps).for_each(|heap| space.note(heap, quotient.heaps[heap]));
        *work += heaps as u64;
        space
    }

    /// Takes note of the next heap.
    pub fn note(&mut self, heap: usize, element: Element) {
        if heap > 0 && !self.is_common(element.0) {
            self.rare_heaps.push(heap as u32);
        }
    }

    pub fn is_common(&self, element: Class) -> bool {
        self.common.has(element)
    }

    pub fn rare_heaps(&self) -> &[u32] {
        &self.rare_heaps
    }
}
