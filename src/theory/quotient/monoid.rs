//! Finite commutative monoids: sets of their elements, with a bit for each, and their Cayley graphs.

use std::ops::{Index, IndexMut};

use smallvec::{SmallVec, smallvec};

/// An element of a monoid, which is a class of positions. The identity is 0.
pub(crate) type Class = u16;

/// A set that owns its words. Up to order 640 it needs no allocation.
pub(crate) type ClassSet = SmallVec<[u64; 10]>;

/// How many words a set takes in a monoid of this order.
pub(super) fn set_width(order: usize) -> usize {
    order.div_ceil(64)
}

pub(crate) fn empty_set(order: usize) -> ClassSet {
    smallvec![0; set_width(order)]
}

/// The operations of a set, on its words.
pub(crate) trait Bits {
    fn has(&self, class: Class) -> bool;
    fn add(&mut self, class: Class);
    fn count(&self) -> usize;
    fn members(&self) -> impl Iterator<Item = Class>;
    fn meets(&self, other: &Self) -> bool;
    fn is_within(&self, other: &Self) -> bool;
    /// The last member that is not in `other`.
    fn last_outside(&self, other: &Self) -> Option<Class>;
    fn unite(&mut self, other: &Self);
    fn intersect(&mut self, other: &Self);
    fn subtract(&mut self, other: &Self);
    /// Adds each `x` for which `map[x]` is in `image`.
    fn add_preimage(&mut self, map: &[Class], image: &Self);
    /// Adds each `x` for which `flags[x]` is 1 and not 0. There is a flag for every bit.
    fn add_flagged(&mut self, flags: &[u8]);
}

impl Bits for [u64] {
    #[inline]
    fn has(&self, class: Class) -> bool {
        self[usize::from(class / 64)] >> (class % 64) & 1 != 0
    }

    #[inline]
    fn add(&mut self, class: Class) {
        self[usize::from(class / 64)] |= 1 << (class % 64);
    }

    fn count(&self) -> usize {
        self.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    fn members(&self) -> impl Iterator<Item = Class> {
        let (mut index, mut word) = (0, self[0]);
        std::iter::from_fn(move || {
            while word == 0 {
                index += 1;
                word = *self.get(index)?;
            }
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            Some((64 * index + bit) as Class)
        })
    }

    #[inline]
    fn meets(&self, other: &Self) -> bool {
        self.iter().zip(other).any(|(ours, theirs)| ours & theirs != 0)
    }

    #[inline]
    fn is_within(&self, other: &Self) -> bool {
        self.iter().zip(other).all(|(ours, theirs)| ours & !theirs == 0)
    }

    #[inline]
    fn last_outside(&self, other: &Self) -> Option<Class> {
        let words = self.iter().zip(other).map(|(ours, theirs)| ours & !theirs);
        let (index, word) = words.enumerate().rfind(|&(_, word)| word != 0)?;
        Some((64 * index + word.ilog2() as usize) as Class)
    }

    #[inline]
    fn unite(&mut self, other: &Self) {
        self.iter_mut().zip(other).for_each(|(ours, theirs)| *ours |= theirs);
    }

    #[inline]
    fn intersect(&mut self, other: &Self) {
        self.iter_mut().zip(other).for_each(|(ours, theirs)| *ours &= theirs);
    }

    #[inline]
    fn subtract(&mut self, other: &Self) {
        self.iter_mut().zip(other).for_each(|(ours, theirs)| *ours &= !theirs);
    }

    #[inline(never)]
    fn add_preimage(&mut self, map: &[Class], image: &Self) {
        for (word, classes) in self.iter_mut().zip(map.chunks(64)) {
            let bits = classes.iter().rev().map(|&class| u64::from(image.has(class)));
            *word |= bits.fold(0, |word, bit| 2 * word + bit);
        }
    }

    #[inline]
    fn add_flagged(&mut self, flags: &[u8]) {
        // The product gathers the lowest bits of eight bytes in its highest byte.
        let byte =
            |flags| (u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
        for (word, flags) in self.iter_mut().zip(flags.as_chunks::<8>().0.as_chunks::<8>().0) {
            *word |= u64::from_le_bytes(flags.map(byte));
        }
    }
}

/// A set of elements for each element.
#[derive(Clone, Debug)]
pub(super) struct Relation {
    width: usize,
    words: Vec<u64>,
}

impl Relation {
    pub fn empty(order: usize) -> Self {
        Self { width: set_width(order), words: vec![0; order * set_width(order)] }
    }

    /// The size of a relation on a monoid of this order.
    pub fn bytes(order: usize) -> usize {
        8 * order * set_width(order)
    }

    /// Adds `member` to the set of `class`.
    #[inline]
    pub fn add(&mut self, class: Class, member: Class) {
        self.words[usize::from(class) * self.width + usize::from(member / 64)] |=
            1 << (member % 64);
    }

    /// Adds to `set` the sets of all `classes`.
    #[inline]
    pub fn add_image(&self, classes: impl Iterator<Item = Class>, set: &mut [u64]) {
        classes.for_each(|class| set.unite(&self[class]));
    }
}

impl Index<Class> for Relation {
    type Output = [u64];

    #[inline]
    fn index(&self, class: Class) -> &[u64] {
        &self.words[usize::from(class) * self.width..][..self.width]
    }
}

impl IndexMut<Class> for Relation {
    #[inline]
    fn index_mut(&mut self, class: Class) -> &mut [u64] {
        &mut self.words[usize::from(class) * self.width..][..self.width]
    }
}

/// How an element is first reached: it is `parent` times generator number `generator`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct CayleyEdge {
    pub parent: Class,
    pub generator: u16,
}

/// The Cayley graph of a monoid, with a spanning tree.
///
/// Order words lexicographically, with later generators weighing more. The tree's path to an
/// element then spells its least word, and the elements are listed in the order of those words.
#[derive(Clone, Debug)]
pub(super) struct Cayley {
    /// `actions[g][x]` is `x` times generator `g`.
    pub actions: Vec<Vec<Class>>,
    /// Every element, each after its parent.
    pub listing: Vec<Class>,
    tree: Vec<Option<CayleyEdge>>,
}

impl Cayley {
    /// The identity alone, in a monoid of `order` elements whose generators are yet to come.
    pub fn new(order: usize) -> Self {
        let mut listing = Vec::with_capacity(order);
        listing.push(0);
        Self { actions: Vec::new(), listing, tree: vec![None; order] }
    }

    /// Makes a generator of the element that acts by `times`, unless it is generated already.
    pub fn adjoin(&mut self, times: impl Fn(usize) -> Class) {
        if self.generates(times(0)) {
            return;
        }
        let action: Vec<Class> = (0..self.order()).map(times).collect();
        let generator = self.actions.len() as u16;
        let mut next = 0;
        while let Some(&parent) = self.listing.get(next) {
            let child = action[usize::from(parent)];
            if !self.generates(child) {
                self.tree[usize::from(child)] = Some(CayleyEdge { parent, generator });
                self.listing.push(child);
            }
            next += 1;
        }
        self.actions.push(action);
    }

    fn generates(&self, class: Class) -> bool {
        class == 0 || self.edge(class).is_some()
    }

    pub fn order(&self) -> usize {
        self.tree.len()
    }

    /// The last edge of the path to `class`. The identity has none.
    #[inline]
    pub fn edge(&self, class: Class) -> Option<CayleyEdge> {
        self.tree[usize::from(class)]
    }

    /// The generators in the least word of `class`, from the last to the first.
    pub fn word(&self, class: Class) -> impl Iterator<Item = u16> {
        let path = std::iter::successors(self.edge(class), |edge| self.edge(edge.parent));
        path.map(|edge| edge.generator)
    }

    #[inline]
    pub fn act(&self, class: Class, generator: u16) -> Class {
        self.actions[usize::from(generator)][usize::from(class)]
    }

    pub fn times(&self, left: Class, right: Class) -> Class {
        self.word(right).fold(left, |class, generator| self.act(class, generator))
    }

    /// The same monoid with its elements numbered as they are listed, and each one's new number.
    /// Isomorphic monoids on the same generators come out equal.
    pub fn renumbered(&self) -> (Self, Vec<Class>) {
        let mut number = vec![0; self.order()];
        for (place, &class) in self.listing.iter().enumerate() {
            number[usize::from(class)] = place as Class;
        }
        let mut monoid = Self::new(self.order());
        for action in &self.actions {
            monoid.adjoin(|x| number[usize::from(action[usize::from(self.listing[x])])]);
        }
        (monoid, number)
    }

    pub fn bytes(&self) -> usize {
        self.order() * (2 * self.actions.len() + 8)
    }
}
