//! A partition of a level's positions, which can be split further.
//!
//! Its points are the pairs `(j, r)` of a number of copies of the level's heap and a class below.
//! They stand in rows, one for each `j` until the rows repeat.

use std::collections::hash_map::Entry;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::cayley::Cayley;
use super::level::Level;
use super::limits::Limit;
use super::sets::Class;
use crate::theory::period::Period;

/// A row and a column.
pub(super) type Point = (u16, Class);

/// A point that has to leave its class, for a new one of the points with the same key.
pub(super) struct Dissenter {
    point: Point,
    key: Class,
}

#[derive(Debug)]
pub(super) struct Partition {
    rows: Period,
    columns: usize,
    classes: Vec<Class>,
    /// A point of each class.
    leaders: Vec<Point>,
    /// The class of the old partition that each class is a part of.
    origins: Vec<Class>,
}

impl Partition {
    /// The present classes of `level`, over rows that repeat no sooner than its own.
    pub fn of(level: &Level, rows: Period) -> Self {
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

    pub fn points(&self) -> usize {
        self.classes.len()
    }

    #[inline]
    pub fn class(&self, (j, r): Point) -> Class {
        self.classes[usize::from(j) * self.columns + usize::from(r)]
    }

    /// The point with one more copy of the heap.
    #[inline]
    fn above(&self, (j, r): Point) -> Point {
        let is_last = u64::from(j) + 1 == self.rows.preperiod + self.rows.period;
        (if is_last { self.rows.preperiod as u16 } else { j + 1 }, r)
    }

    /// Pairs of equal points, from which all others follow by adding copies of the heap: each point
    /// of row 0 or above a leader, with its own leader. There is about one for each column.
    pub fn relations(&self) -> Vec<[Point; 2]> {
        let mut relations = Vec::with_capacity(self.columns + 1);
        let row = (0..self.columns as Class).map(|r| (0, r));
        row.chain(self.leaders.iter().map(|&leader| self.above(leader))).for_each(|point| {
            let leader = self.leaders[usize::from(self.class(point))];
            if point != leader {
                relations.push([point, leader]);
            }
        });
        relations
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
        let mut monoid = Cayley::new(self.order());
        for action in below.actions() {
            monoid.adjoin(|class| {
                let (j, r) = self.leaders[class];
                self.class((j, action[usize::from(r)]))
            });
        }
        monoid.adjoin(|class| self.class(self.above(self.leaders[class])));
        monoid
    }

    /// The points whose key is not that of their class's leader. The key of `(j, r)` is
    /// `keys(j)[column[r]]`.
    pub fn dissenters<'a>(
        &self,
        keys: impl Fn(usize) -> &'a [Class],
        column: &[Class],
    ) -> Vec<Dissenter> {
        let keys: Vec<&[Class]> = (0..self.classes.len() / self.columns).map(keys).collect();
        let key = |&(j, r): &Point| keys[usize::from(j)][usize::from(column[usize::from(r)])];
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
    pub fn split(&mut self, dissenters: &[Dissenter], max_order: usize) -> Result<(), Limit> {
        let mut parts =
            FxHashMap::with_capacity_and_hasher(dissenters.len().min(max_order), FxBuildHasher);
        for &Dissenter { point, key } in dissenters {
            let class =
                &mut self.classes[usize::from(point.0) * self.columns + usize::from(point.1)];
            let origin = self.origins[usize::from(*class)];
            *class = match parts.entry(u32::from(*class) << 16 | u32::from(key)) {
                Entry::Occupied(part) => *part.get(),
                Entry::Vacant(_) if self.leaders.len() >= max_order => {
                    return Err(Limit::Order(max_order));
                }
                Entry::Vacant(part) => {
                    self.leaders.push(point);
                    self.origins.push(origin);
                    *part.insert(self.leaders.len() as Class - 1)
                }
            };
        }
        Ok(())
    }
}
