//! Misère quotients, which decide misère play as nim-values decide normal play.
//!
//! A position is *P* if the player to move loses, and *N* otherwise. Call two positions the same if
//! they have the same outcome whatever is added to both. The classes form a commutative monoid, the
//! [`Quotient`]. Each heap has an [`Element`] of it, and the player to move loses just if the product
//! of the heaps' elements is in a subset of the monoid, its *P-portion*.
//!
//! A [`QuotientBuilder`] computes the quotient heap by heap. Most heaps take an element that exists
//! already, which the two `laws` of outcomes confirm. When none fits, the `tower` finds the larger
//! quotient. `docs/quotients.md` explains the method, and says why the result is a proof.
//!
//! ```
//! use bouton::search::Limits;
//! use bouton::theory::quotient::QuotientBuilder;
//!
//! let mut builder = QuotientBuilder::new(&"kayles".parse()?);
//! builder.reach(u64::MAX, &Limits::default())?;
//! let kayles = builder.quotient();
//! assert_eq!(kayles.order(), 40);
//!
//! let position = kayles.product([7, 11, 703_457]).ok_or("a heap is beyond the quotient")?;
//! assert!(kayles.is_p(position));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod kernel;
mod laws;
mod monoid;
mod partition;
mod tower;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::iter::{once, successors};
use std::task::Poll;

pub(crate) use self::builder::MAX_HEAP;
pub use self::builder::{Growth, QuotientBuilder};
pub(crate) use self::monoid::{Bits, ClassSet, empty_set};
use self::monoid::{Cayley, CayleyEdge, Class};
use super::memory::reserve;
use crate::game::Period;
use crate::search::Halt;

/// An element of a [`Quotient`]: a class of positions that have the same outcome in every sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Element(pub(crate) Class);

impl Element {
    /// The element of the empty position.
    pub const IDENTITY: Self = Self(0);

    /// The element's place among [`Quotient::elements`].
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// The reduced misère quotient of a game's heaps up to [`last_heap`](Self::last_heap), or of all
/// its heaps if it has a [`period`](Self::period). Its methods take only its own elements.
#[derive(Clone, Debug)]
pub struct Quotient {
    /// Its elements are numbered in the order of their least words.
    monoid: Cayley,
    table: Vec<Class>,
    p: ClassSet,
    heaps: Vec<Element>,
    period: Option<Period>,
}

impl Quotient {
    /// The quotient of heap 0.
    fn trivial() -> Self {
        let (monoid, heaps) = (Cayley::new(1), vec![Element::IDENTITY]);
        Self { monoid, table: vec![0], p: empty_set(1), heaps, period: None }
    }

    /// The quotient with this monoid, P-portion and class of each heap. It can be used once
    /// [`Self::fill_row`] has filled its table.
    fn without_table(
        monoid: &Cayley,
        p_portion: &[u64],
        heaps: impl Iterator<Item = Class>,
        work: &mut u64,
    ) -> Result<Box<Self>, Halt> {
        let (monoid, number) = monoid.renumbered();
        let order = monoid.order();
        let mut p = empty_set(order);
        for class in p_portion.members() {
            p.add(number[usize::from(class)]);
        }
        let heaps: Vec<_> = heaps.map(|class| Element(number[usize::from(class)])).collect();
        let mut table = Vec::new();
        reserve(&mut table, order * order)?;
        table.extend(0..order as Class);
        *work += (2 * monoid.bytes() + heaps.len()) as u64;
        Ok(Box::new(Self { monoid, table, p, heaps, period: None }))
    }

    /// Fills the next row of the table. Ready if it was full already.
    fn fill_row(&mut self, work: &mut u64) -> Poll<()> {
        let (order, start) = (self.order(), self.table.len());
        let row = (start < order * order).then(|| self.monoid.edge((start / order) as Class));
        let Some(CayleyEdge { parent, generator }) = row.flatten() else { return Poll::Ready(()) };
        let action = &self.monoid.actions[usize::from(generator)][..];
        self.table.extend_from_within(usize::from(parent) * order..usize::from(parent + 1) * order);
        self.table[start..].iter_mut().for_each(|product| *product = action[usize::from(*product)]);
        *work += 20 + order as u64;
        Poll::Pending
    }

    /// The number of elements.
    #[inline]
    pub fn order(&self) -> usize {
        self.monoid.order()
    }

    /// Every element, from the identity on.
    pub fn elements(&self) -> impl ExactSizeIterator<Item = Element> + Clone + use<> {
        (0..self.order() as Class).map(Element)
    }

    /// The last heap that was computed.
    pub fn last_heap(&self) -> u64 {
        self.heaps.len() as u64 - 1
    }

    /// The period of the heaps' elements, if one is proved. The game is then solved.
    pub fn period(&self) -> Option<Period> {
        self.period
    }

    /// The element of a heap, unless the heap is beyond a partial quotient.
    #[inline]
    pub fn element(&self, heap: u64) -> Option<Element> {
        let computed = |heap| self.heaps.get(usize::try_from(heap).ok()?).copied();
        computed(heap).or_else(|| computed(self.period?.fold(heap)))
    }

    /// The element of a position, unless one of its heaps is beyond a partial quotient.
    pub fn product(&self, heaps: impl IntoIterator<Item = u64>) -> Option<Element> {
        let include = |product, heap| Some(self.times(product, self.element(heap)?));
        heaps.into_iter().try_fold(Element::IDENTITY, include)
    }

    /// The element of the sum of two positions.
    #[inline]
    pub fn times(&self, left: Element, right: Element) -> Element {
        Element(self.table[left.index() * self.order() + right.index()])
    }

    /// Whether the player to move loses the positions of this element.
    #[inline]
    pub fn is_p(&self, element: Element) -> bool {
        self.p.has(element.0)
    }

    /// The elements that the player to move loses.
    pub fn p_portion(&self) -> impl Iterator<Item = Element> {
        self.p.members().map(Element)
    }

    /// The distinct periods of the elements, rising. The period of `x` is the least `p` with
    /// `x^(n+p) = x^n` for some `n`.
    pub fn element_periods(&self) -> Vec<u64> {
        let period = |x| {
            // The powers of x have begun to repeat by x^65536, since no quotient is that large.
            let late = (0..Class::BITS).fold(x, |power, _| self.times(power, power));
            let powers = successors(Some(self.times(late, x)), |&power| Some(self.times(power, x)));
            1 + powers.take_while(|&power| power != late).count() as u64
        };
        self.elements().map(period).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Adds to `set` the elements with which `class` makes a P-position.
    pub(crate) fn add_complement(&self, class: Class, set: &mut [u64]) {
        set.add_preimage(self.row(class), &self.p);
    }

    /// The products of `class` with each element.
    #[inline]
    fn row(&self, class: Class) -> &[Class] {
        &self.table[usize::from(class) * self.order()..][..self.order()]
    }

    fn bytes(&self) -> usize {
        self.monoid.bytes() + 2 * (self.table.len() + self.heaps.capacity())
    }
}

/// The generators and relations of a [`Quotient`].
///
/// A heap is a generator if its element is no product of smaller heaps. The generators are named
/// `a` to `z`, then `a1` to `z1`, and so on. A word is `1` or like `ab^2c`. Each element is written
/// as its least word, where a later generator outweighs any number of earlier ones.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Presentation {
    /// Each generator's name, and the smallest heap that has it as its element.
    pub generators: Vec<(String, u64)>,
    /// Pairs of equal words. To replace left sides by right sides, in any order, turns any word
    /// into the least word of its element, and none of them can be spared for that.
    pub relations: Vec<(String, String)>,
}

impl Quotient {
    /// The element in the generators of the [`Presentation`], such as `ab^2c`.
    pub fn word(&self, element: Element) -> String {
        spell(self.monoid.word(element.0))
    }

    /// Works out the generators and relations.
    pub fn presentation(&self) -> Presentation {
        let monoid = &self.monoid;
        let count = monoid.actions.len() as u16;
        let generators = (0..count).filter_map(|generator| {
            let element = Element(monoid.act(0, generator));
            let heap = self.heaps.iter().position(|&heap| heap == element)?;
            Some((spell(once(generator)), heap as u64))
        });
        let mut relations = Vec::new();
        for generator in 0..count {
            let is_earlier =
                |&x: &Class| monoid.edge(x).is_none_or(|edge| edge.generator <= generator);
            for x in monoid.listing.iter().copied().take_while(is_earlier) {
                if is_least_reducible(monoid, x, generator) {
                    let left = spell(once(generator).chain(monoid.word(x)));
                    relations.push((left, spell(monoid.word(monoid.act(x, generator)))));
                }
            }
        }
        Presentation { generators: generators.collect(), relations }
    }
}

/// Whether the word of `x` followed by `generator` is the left side of a relation: it is not the
/// least word of its element, but it becomes a least word when any one letter is dropped.
fn is_least_reducible(monoid: &Cayley, x: Class, generator: u16) -> bool {
    let stays_least = |parent| {
        monoid.edge(monoid.act(parent, generator)) == Some(CayleyEdge { parent, generator })
    };
    let without = |dropped: usize| {
        let kept = monoid.word(x).enumerate().filter(|&(place, _)| place != dropped);
        kept.fold(0, |product, (_, generator)| monoid.act(product, generator))
    };
    !stays_least(x) && (0..monoid.word(x).count()).all(|dropped| stays_least(without(dropped)))
}

/// Writes a word whose generators come from the last to the first.
fn spell(word: impl Iterator<Item = u16>) -> String {
    let word: Vec<u16> = word.collect();
    let mut text = String::new();
    for run in word.chunk_by(u16::eq).rev() {
        text.push(char::from(b'a' + (run[0] % 26) as u8));
        if run[0] >= 26 {
            let _ = write!(text, "{}", run[0] / 26);
        }
        if run.len() > 1 {
            let _ = write!(text, "^{}", run.len());
        }
    }
    if text.is_empty() { "1".into() } else { text }
}
