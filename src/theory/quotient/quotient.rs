//! A finished [`Quotient`]: its elements, their products, and its presentation.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::iter::{once, successors};
use std::mem;
use std::task::Poll;

use super::monoid::{self, Bits, Cayley, CayleyEdge, Class, ClassSet};
use crate::game::Period;
use crate::search::Halt;
use crate::theory::memory::reserve;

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
    pub(super) monoid: Cayley,
    pub(super) table: Vec<Class>,
    pub(super) p: ClassSet,
    pub(super) heaps: Vec<Element>,
    pub(super) period: Option<Period>,
}

impl Quotient {
    /// The quotient of heap 0.
    pub(super) fn trivial() -> Self {
        let (monoid, heaps) = (Cayley::new(1), vec![Element::IDENTITY]);
        Self { monoid, table: vec![0], p: monoid::empty_set(1), heaps, period: None }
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
    pub(super) fn row(&self, class: Class) -> &[Class] {
        &self.table[usize::from(class) * self.order()..][..self.order()]
    }

    pub(super) fn bytes(&self) -> usize {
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
        let count = monoid.actions().len() as u16;
        let generators = (0..count).filter_map(|generator| {
            let element = Element(monoid.act(0, generator));
            let heap = self.heaps.iter().position(|&heap| heap == element)?;
            Some((spell(once(generator)), heap as u64))
        });
        let mut relations = Vec::new();
        for generator in 0..count {
            let is_earlier =
                |&x: &Class| monoid.edge(x).is_none_or(|edge| edge.generator <= generator);
            for x in monoid.listing().iter().copied().take_while(is_earlier) {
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

/// Fills in a quotient's multiplication table, a row at a time.
#[derive(Debug)]
pub(super) struct Tabulation(Quotient);

impl Tabulation {
    /// Starts from a monoid, its P-portion and the class of each heap.
    pub fn new(
        monoid: &Cayley,
        p_portion: &[u64],
        heaps: impl Iterator<Item = Class>,
        work: &mut u64,
    ) -> Result<Self, Halt> {
        let (monoid, number) = monoid.renumbered();
        let order = monoid.order();
        let mut p = monoid::empty_set(order);
        for class in p_portion.members() {
            p.add(number[usize::from(class)]);
        }
        let heaps: Vec<_> = heaps.map(|class| Element(number[usize::from(class)])).collect();
        let mut table = Vec::new();
        reserve(&mut table, order * order)?;
        table.extend(0..order as Class);
        *work += (2 * monoid.bytes() + heaps.len()) as u64;
        Ok(Self(Quotient { monoid, table, p, heaps, period: None }))
    }

    /// Fills a row, or hands over the quotient if its table is full.
    pub fn step(&mut self, work: &mut u64) -> Poll<Quotient> {
        let Quotient { monoid, table, .. } = &mut self.0;
        let (order, start) = (monoid.order(), table.len());
        let row = (start < order * order).then(|| monoid.edge((start / order) as Class));
        let Some(edge) = row.flatten() else {
            return Poll::Ready(mem::replace(&mut self.0, Quotient::trivial()));
        };
        let action = &monoid.actions()[usize::from(edge.generator)];
        table.extend_from_within(
            usize::from(edge.parent) * order..(usize::from(edge.parent) + 1) * order,
        );
        table[start..].iter_mut().for_each(|product| *product = action[usize::from(*product)]);
        *work += 20 + order as u64;
        Poll::Pending
    }

    pub fn order(&self) -> usize {
        self.0.order()
    }

    /// The size of the table of a monoid of this order.
    pub fn bytes(order: usize) -> usize {
        size_of::<Class>() * order * order
    }
}
