//! The classes of a level's positions, and splitting them until they are fine enough for a new set
//! of P-positions, as one minimises an automaton.
//!
//! A *point* is a pair `(j, r)` of a number of copies of the level's heap and a class of the level
//! below. The points form a grid with a column for each `r` and a *row* for each `j`. The rows become
//! periodic, so only those up to the end of the first period are kept.
//!
//! The loops over all points are kept out of line. Inside the tower's large function they run out of
//! registers, and their speed then depends on what else is compiled with them.

use std::task::Poll;

use super::monoid::{Bits, Cayley, Class};
use crate::game::Period;
use crate::search::Halt;

/// The classes of one row's positions.
#[derive(Debug)]
pub(super) struct RowClasses {
    /// For each class of the level below, the class that it has in this row.
    pub class: Vec<Class>,
    /// For each class of this level, how many classes below have it in this row.
    pub class_sizes: Vec<u16>,
}

impl RowClasses {
    pub fn new(class: Vec<Class>, order: usize) -> Self {
        let mut class_sizes = vec![0; order];
        for &class in &class {
            class_sizes[usize::from(class)] += 1;
        }
        Self { class, class_sizes }
    }

    /// Adds to `image` the classes of a set of the level below.
    pub fn lift(&self, below: &[u64], image: &mut [u64]) {
        for r in below.members() {
            image.add(self.class[usize::from(r)]);
        }
    }
}

/// The place in the grid where a row starts, and a column.
type Point = (u32, Class);

/// The classes of the points, which are split until they are a congruence, so that they can be
/// multiplied.
///
/// They are split by membership of the new set, then until equal positions stay equal with one more
/// copy of the level's heap, and then likewise with each generator below. As these maps commute, a
/// later split never undoes an earlier one's stability, so each map is needed only once.
#[derive(Debug)]
pub(super) struct Partition {
    rows: Period,
    columns: usize,
    /// Row after row.
    classes: Vec<Class>,
    /// A point of each class.
    representatives: Vec<Point>,
    /// The class of the old partition that each class is a part of.
    pub origins: Vec<Class>,
    max_order: usize,
    /// Once it is stable under one more copy: its relations, and under how many generators below it
    /// is stable too.
    progress: Option<(Vec<[Point; 2]>, usize)>,
}

impl Partition {
    /// The present classes of a level, whose rows are `present` and repeat by `powers`. They are laid
    /// out in rows that repeat by `rows`, which must be a period of the present ones too.
    pub fn new(present: &[RowClasses], powers: Period, rows: Period, max_order: usize) -> Self {
        let (columns, order) = (present[0].class.len(), present[0].class_sizes.len());
        let row = |copies| &present[powers.fold(copies) as usize].class[..];
        let classes = (0..rows.preperiod + rows.period).map(row).collect::<Vec<_>>().concat();
        let mut representatives = vec![(0, 0); order];
        for (j, row) in present.iter().enumerate().rev() {
            for (r, &class) in row.class.iter().enumerate().rev() {
                representatives[usize::from(class)] = ((j * columns) as u32, r as Class);
            }
        }
        let origins = (0..order as Class).collect();
        Self { rows, columns, classes, representatives, origins, max_order, progress: None }
    }

    /// Splits the classes by a set of points, which is given row by row.
    pub fn split_by<'a>(&mut self, set: impl Iterator<Item = &'a [u64]>) -> Result<(), Halt> {
        let mut is_member = vec![0; self.classes.len()];
        for (row, flags) in set.zip(is_member.chunks_mut(self.columns)) {
            for r in row.members() {
                flags[usize::from(r)] = 1;
            }
        }
        self.split(&is_member)
    }

    /// Makes at most one pass over the points. Ready when the partition is a congruence.
    #[inline(never)]
    pub fn step(&mut self, below: &Cayley, work: &mut u64) -> Result<Poll<()>, Halt> {
        if let Some((relations, stable)) = &mut self.progress {
            let Some(action) = below.actions.get(*stable) else { return Ok(Poll::Ready(())) };
            *work += 20 + relations.len() as u64;
            if keeps_all(relations, action, &self.classes) {
                *stable += 1;
                return Ok(Poll::Pending);
            }
            let (stable, mut images) = (*stable, Vec::with_capacity(self.classes.len()));
            for row in self.classes.chunks(self.columns) {
                images.extend(action.iter().map(|&r| row[usize::from(r)]));
            }
            self.split(&images)?;
            self.progress = Some((self.relations(), stable));
        } else {
            let (order, after_last) = (self.order(), self.row(self.rows.preperiod));
            self.split(&[&self.classes[self.columns..], after_last].concat())?;
            self.progress = (self.order() == order).then(|| (self.relations(), 0));
        }
        *work += (200 + self.classes.len() + 5 * self.order()) as u64;
        Ok(Poll::Pending)
    }

    /// Splits the classes until the points of each have the same key. A representative stays in its
    /// class, and the new classes are numbered in the order of their first points.
    fn split(&mut self, keys: &[Class]) -> Result<(), Halt> {
        let key_of = |&(row, r): &Point| keys[row as usize + usize::from(r)];
        let mut class_keys: Vec<Class> = self.representatives.iter().map(key_of).collect();
        // For each class, the next part of the same old class, or 0 if there is none yet.
        let mut next_part: Vec<Class> = vec![0; self.order()];
        for point in misplaced(&self.classes, keys, &class_keys) {
            let (point, key) = (point as usize, keys[point as usize]);
            let mut part = usize::from(self.classes[point]);
            while class_keys[part] != key {
                if next_part[part] == 0 {
                    if self.order() >= self.max_order {
                        return Err(Halt::Order(self.max_order));
                    }
                    next_part[part] = self.order() as Class;
                    next_part.push(0);
                    class_keys.push(key);
                    let r = point % self.columns;
                    self.representatives.push(((point - r) as u32, r as Class));
                    self.origins.push(self.origins[part]);
                }
                part = next_part[part].into();
            }
            self.classes[point] = part as Class;
        }
        Ok(())
    }

    /// Pairs of points in the same class, from which all other such pairs follow by adding copies
    /// of the heap. Each pairs a point of row 0, or a point just above a representative, with the
    /// representative of its class. There is about one for each column.
    fn relations(&self) -> Vec<[Point; 2]> {
        let (mut relations, mut count) = (vec![[(0, 0); 2]; self.columns + self.order()], 0);
        let row = (0..self.columns as Class).map(|r| (0, r));
        row.chain(self.representatives.iter().map(|&point| self.above(point))).for_each(|point| {
            let representative = self.representatives[usize::from(self.class(point))];
            relations[count] = [point, representative];
            count += usize::from(point != representative);
        });
        relations.truncate(count);
        relations
    }

    pub fn order(&self) -> usize {
        self.representatives.len()
    }

    #[inline]
    fn class(&self, (row, r): Point) -> Class {
        self.classes[row as usize + usize::from(r)]
    }

    /// The point with one more copy of the heap.
    #[inline]
    fn above(&self, (row, r): Point) -> Point {
        let (next, columns) = (row + self.columns as u32, self.columns as u32);
        let is_past_the_end = next == self.classes.len() as u32;
        (if is_past_the_end { self.rows.preperiod as u32 * columns } else { next }, r)
    }

    pub fn row(&self, copies: u64) -> &[Class] {
        &self.classes[self.rows.fold(copies) as usize * self.columns..][..self.columns]
    }

    /// How the powers of the level's heap repeat.
    pub fn powers(&self) -> Period {
        let earlier = |j| (0..j).find(|&i| self.row(i)[0] == self.row(j)[0]);
        (1..u64::MAX).find_map(|j| earlier(j).map(|i| Period::new(i, j - i))).unwrap_or(self.rows)
    }

    /// The monoid of the classes, once they are stable.
    pub fn monoid(&self, below: &Cayley) -> Cayley {
        let mut monoid = Cayley::new(self.order());
        let (classes, representatives) = (&self.classes[..], &self.representatives[..]);
        for action in below.actions.iter().map(Vec::as_slice) {
            monoid.adjoin(move |class| image(representatives[class], action, classes));
        }
        monoid.adjoin(|class| self.class(self.above(self.representatives[class])));
        monoid
    }
}

/// The class of a point when `action` has moved its column.
#[inline]
fn image((row, r): Point, action: &[Class], classes: &[Class]) -> Class {
    classes[row as usize + usize::from(action[usize::from(r)])]
}

/// Whether the points of each relation still share a class after `action`.
#[inline(never)]
fn keeps_all(relations: &[[Point; 2]], action: &[Class], classes: &[Class]) -> bool {
    let image = |point| image(point, action, classes);
    relations.iter().all(|&[left, right]| image(left) == image(right))
}

/// The points whose key is not that of their class. It takes no branch, since none could be predicted.
#[inline(never)]
fn misplaced(classes: &[Class], keys: &[Class], class_keys: &[Class]) -> Vec<u32> {
    let (mut points, mut count) = (vec![0; classes.len()], 0);
    for (point, (&class, &key)) in classes.iter().zip(keys).enumerate() {
        points[count] = point as u32;
        count += usize::from(key != class_keys[usize::from(class)]);
    }
    points.truncate(count);
    points
}
