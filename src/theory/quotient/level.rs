//! One level of the tower: the positions made of one heap and the heaps of the levels below.
//!
//! Such a position is `j` copies of the level's heap and a class `r` of the level below. The
//! level's monoid is the coarsest that tells apart all the sets of P-positions met so far.

use std::sync::Arc;

use super::answers::{Answer, Answers};
use super::cayley::Cayley;
use super::partition::Partition;
use super::sets::{self, Bits, Class, Relation, Set};
use crate::theory::period::Period;

/// The options of a heap, each as the levels of its two parts. Level 0 stands for no heap.
pub(super) type Options = Arc<[[u32; 2]]>;

/// The classes of the positions that have a given number of the level's heap.
#[derive(Debug)]
pub(super) struct Phase {
    /// The class here of each class below.
    pub class: Vec<Class>,
    /// How many classes below fall in each class here.
    pub fibre: Vec<u16>,
}

impl Phase {
    pub fn new(class: Vec<Class>, order: usize) -> Self {
        let mut fibre = vec![0; order];
        for &class in &class {
            fibre[usize::from(class)] += 1;
        }
        Self { class, fibre }
    }

    /// Adds to `image` the classes of a set of the level below.
    pub fn lift(&self, below: &[u64], image: &mut [u64]) {
        for r in below.members() {
            image.add(self.class[usize::from(r)]);
        }
    }
}

#[derive(Debug)]
pub(super) struct Level {
    pub options: Options,
    pub monoid: Cayley,
    /// The class of the heap of each level up to this one.
    pub heaps: Vec<Class>,
    /// How the powers of the level's heap repeat, with a phase for each different power.
    pub powers: Period,
    pub phases: Vec<Phase>,
    /// The first is the true outcome of misère play.
    pub answers: Answers,
    /// For each class, the `r` that some option of the next level's heap takes there.
    sources: Option<Relation>,
}

impl Level {
    /// Level 0, which has only the empty position. It is N in misère play, but as it has no move,
    /// it is P when other heaps stand beside it and it is not declared N.
    pub fn ground() -> Self {
        let mut level = Self::trivial([].into(), 0, 0);
        for (p, need) in [(0, 1), (1, 0)] {
            level.answers.remember(Set::from_slice(&[p]), Set::from_slice(&[need]));
        }
        level
    }

    /// A level of one class, on top of `below`.
    pub fn above(below: &Self, options: Options) -> Self {
        Self::trivial(options, below.heaps.len(), below.order())
    }

    fn trivial(options: Options, height: usize, order_below: usize) -> Self {
        Self {
            options,
            monoid: Cayley::new(1),
            heaps: vec![0; height + 1],
            powers: Period { preperiod: 0, period: 1 },
            phases: vec![Phase::new(vec![0; order_below], 1)],
            answers: Answers::default(),
            sources: None,
        }
    }

    pub fn order(&self) -> usize {
        self.monoid.order()
    }

    pub fn phase(&self, copies: usize) -> &Phase {
        &self.phases[self.powers.fold(copies as u64) as usize]
    }

    /// The escapes of an answer, where the next level's heap has these `options`.
    pub fn escape(&mut self, answer: usize, options: &Options, work: &mut u64) -> &Set {
        if self.answers[answer].escape.is_none() && self.sources.is_none() {
            self.sources = Some(self.sources_by(options, work));
        }
        let Answer { p, escape, .. } = &mut self.answers[answer];
        escape.get_or_insert_with(|| {
            let mut escape = sets::empty(self.monoid.order());
            self.sources.iter().for_each(|sources| sources.add_image(p.members(), &mut escape));
            *work += (p.count() * p.len()) as u64;
            escape
        })
    }

    fn sources_by(&self, options: &Options, work: &mut u64) -> Relation {
        let mut distinct = sets::empty(self.order());
        for parts in options.iter() {
            let [left, right] = parts.map(|level| self.heaps[level as usize]);
            distinct.add(self.monoid.times(left, right));
        }
        let mut sources = Relation::empty(self.order());
        distinct.members().for_each(|option| sources[option].add(0));
        let count = distinct.count();
        // `r` times each option follows from the same products for the parent of `r`.
        let mut products: Vec<Class> = distinct.members().collect();
        products.resize(count * self.order(), 0);
        for &r in self.monoid.listing() {
            let Some(edge) = self.monoid.edge(r) else { continue };
            let action = &self.monoid.actions()[usize::from(edge.generator)];
            let (from, to) = (usize::from(edge.parent) * count, usize::from(r) * count);
            for option in 0..count {
                let product = action[usize::from(products[from + option])];
                products[to + option] = product;
                sources[product].add(r);
            }
        }
        *work +=
            (10 * options.len() + 2 * products.len() + Relation::bytes(self.order()) / 16) as u64;
        sources
    }

    /// Takes on a finer partition, in which the old classes have kept their numbers. The answers
    /// have followed it already.
    pub fn refine(&mut self, partition: &Partition, below: &Self, work: &mut u64) {
        let order = partition.order();
        self.monoid = partition.monoid(&below.monoid);
        self.powers = partition.powers();
        let phases = 0..(self.powers.preperiod + self.powers.period) as usize;
        self.phases =
            phases.map(|copies| Phase::new(partition.row(copies).to_vec(), order)).collect();
        self.heaps.clear();
        self.heaps.extend(below.heaps.iter().map(|&r| partition.row(0)[usize::from(r)]));
        self.heaps.push(partition.heap());
        self.sources = None;
        *work += 2 * self.monoid.bytes() as u64;
    }

    /// Follows a refinement of the level below, where each class is a part of its origin.
    pub fn follow(&mut self, origins: &[Class]) {
        for Phase { class, fibre } in &mut self.phases {
            for &origin in &origins[class.len()..] {
                let here = class[usize::from(origin)];
                class.push(here);
                fibre[usize::from(here)] += 1;
            }
        }
    }

    pub fn bytes(&self) -> usize {
        let order = self.order();
        size_of::<Self>()
            + 8 * self.options.len()
            + self.monoid.bytes()
            + 2 * self.heaps.len()
            + self.phases.len() * (2 * order + 2 * self.phases[0].class.capacity() + 80)
            + self.answers.bytes()
            + self.sources.as_ref().map_or(0, |_| Relation::bytes(order))
    }
}
