//! Making a level's classes fine enough for a new set of P-positions, as one minimises an automaton.
//!
//! The points are the pairs `(j, r)` of a number of copies of the level's heap and a class below.
//! They are split by membership, then until equal points stay equal under one more copy, and then
//! likewise under each generator below. As these commute, a later split never undoes the
//! stability that an earlier one won, so each is needed only once.

use std::task::Poll;

use super::cayley::Cayley;
use super::level::Level;
use super::limits::Limit;
use super::sets::{Bits, Class};
use crate::theory::period::Period;

/// A partition of the points `(j, r)`, for every `j` until the rows repeat.
#[derive(Clone, Debug)]
pub(super) struct Partition {
    rows: Period,
    columns: usize,
    classes: Vec<Class>,
    /// The first point of each class, as its row and column.
    leaders: Vec<(u16, Class)>,
    /// The class of the old partition that each class is a part of.
    origins: Vec<Class>,
}

impl Partition {
    /// The present classes of `level`, over rows that repeat no sooner than its own.
    fn of(level: &Level, rows: Period) -> Self {
        let phases =
            (0..(rows.preperiod + rows.period) as usize).map(|j| &level.phase(j).class[..]);
        let phases: Vec<&[Class]> = phases.collect();
        let mut leaders = vec![(0, 0); level.order()];
        for (j, phase) in level.phases.iter().enumerate().rev() {
            for (r, &class) in phase.class.iter().enumerate().rev() {
                leaders[usize::from(class)] = (j as u16, r as Class);
            }
        }
        let origins = (0..level.order() as Class).collect();
        Self { rows, columns: phases[0].len(), classes: phases.concat(), leaders, origins }
    }

    pub fn order(&self) -> usize {
        self.leaders.len()
    }

    pub fn origins(&self) -> &[Class] {
        &self.origins
    }

    #[inline]
    pub fn row(&self, copies: usize) -> &[Class] {
        let rows = (self.rows.preperiod + self.rows.period) as usize;
        let row = if copies < rows { copies } else { self.rows.fold(copies as u64) as usize };
        &self.classes[row * self.columns..][..self.columns]
    }

    /// The class of the level's own heap.
    pub fn heap(&self) -> Class {
        self.row(1)[0]
    }

    /// How the powers of the level's heap repeat.
    pub fn powers(&self) -> Period {
        let powers = (1..).map(|j| (j, (0..j).find(|&i| self.row(i)[0] == self.row(j)[0])));
        let mut repeats = powers.filter_map(|(j, first)| Some((first? as u64, j as u64)));
        repeats.next().map_or(self.rows, |(i, j)| Period { preperiod: i, period: j - i })
    }

    /// The monoid of the classes, once they are stable.
    pub fn monoid(&self, below: &Cayley) -> Cayley {
        let leader = |class: usize| {
            let (j, r) = self.leaders[class];
            (usize::from(j), usize::from(r))
        };
        let mut monoid = Cayley::new(self.order());
        for action in below.actions() {
            monoid.adjoin(|class| {
                let (j, r) = leader(class);
                self.classes[j * self.columns + usize::from(action[r])]
            });
        }
        monoid.adjoin(|class| {
            let (j, r) = leader(class);
            self.row(j + 1)[r]
        });
        monoid
    }

    /// The points whose key is not that of their class's leader. The key of `(j, r)` is
    /// `keys(j)[column[r]]`.
    fn dissenters<'a>(
        &self,
        keys: impl Fn(usize) -> &'a [Class],
        column: &[Class],
    ) -> Vec<Dissenter> {
        let keys: Vec<&[Class]> = (0..self.classes.len() / self.columns).map(keys).collect();
        let key =
            |&(j, r): &(u16, Class)| keys[usize::from(j)][usize::from(column[usize::from(r)])];
        let expected: Vec<Class> = self.leaders.iter().map(key).collect();
        let mut dissenters = Vec::new();
        for (j, (row, keys)) in self.classes.chunks(self.columns).zip(&keys).enumerate() {
            for (r, (&class, &column)) in row.iter().zip(column).enumerate() {
                let key = keys[usize::from(column)];
                if key != expected[usize::from(class)] {
                    dissenters.push(Dissenter { point: (j as u16, r as Class), key });
                }
            }
        }
        dissenters
    }

    /// Moves the dissenters to new classes, one for each old class and key.
    fn split(&mut self, dissenters: &[Dissenter], max_order: usize) -> Result<(), Limit> {
        // The parts that leave a class hang from it in a chain of their keys and numbers.
        let mut chain: Vec<Option<(Class, Class)>> = vec![None; self.order()];
        for &Dissenter { point, key } in dissenters {
            let class =
                &mut self.classes[usize::from(point.0) * self.columns + usize::from(point.1)];
            let mut link = usize::from(*class);
            *class = loop {
                match chain[link] {
                    Some((its_key, part)) if its_key == key => break part,
                    Some((_, part)) => link = usize::from(part),
                    None if chain.len() >= max_order => return Err(Limit::Order(max_order)),
                    None => {
                        chain[link] = Some((key, chain.len() as Class));
                        chain.push(None);
                        self.leaders.push(point);
                        self.origins.push(self.origins[link]);
                    }
                }
            };
        }
        Ok(())
    }
}

struct Dissenter {
    point: (u16, Class),
    key: Class,
}

/// A partition on its way to being a congruence.
#[derive(Clone, Debug)]
pub(super) struct Refinement {
    pub partition: Partition,
    /// Under how many maps it is stable: first one more copy, then the generators below.
    stable: usize,
}

impl Refinement {
    /// Splits the classes of `level` by a set of points, which is given row by row.
    pub fn new<'a>(
        level: &Level,
        rows: Period,
        set: impl Iterator<Item = &'a [u64]>,
        max_order: usize,
    ) -> Result<Self, Limit> {
        let mut partition = Partition::of(level, rows);
        let columns: Vec<Class> = (0..partition.columns as Class).collect();
        let flags = |row: &[u64]| columns.iter().map(|&r| Class::from(row.has(r))).collect();
        let keys: Vec<Vec<Class>> = set.map(flags).collect();
        partition.split(&partition.dissenters(|j| &keys[j], &columns), max_order)?;
        Ok(Self { partition, stable: 0 })
    }

    /// Makes one pass over the points.
    pub fn step(
        &mut self,
        below: &Cayley,
        max_order: usize,
        work: &mut u64,
    ) -> Result<Poll<()>, Limit> {
        let partition = &mut self.partition;
        let dissenters = match self.stable.checked_sub(1) {
            None => {
                let columns: Vec<Class> = (0..partition.columns as Class).collect();
                partition.dissenters(|j| partition.row(j + 1), &columns)
            }
            Some(generator) => {
                partition.dissenters(|j| partition.row(j), &below.actions()[generator])
            }
        };
        *work += (100 + partition.classes.len() + partition.order() + 8 * dissenters.len()) as u64;
        if dissenters.is_empty() {
            self.stable += 1;
        } else {
            partition.split(&dissenters, max_order)?;
        }
        Ok(if self.stable > below.actions().len() { Poll::Ready(()) } else { Poll::Pending })
    }
}
