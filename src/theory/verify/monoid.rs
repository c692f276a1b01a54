//! The multiplication table of the commutative monoid that a presentation gives.
//!
//! The elements are the words that no relation rewrites, found from the empty word by multiplying
//! by generators. Rewriting uses only the relations, so the presented monoid has no more elements
//! than are found. If the generators commute on them and every relation holds, it has no fewer.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;

use super::certificate::{Certificate, Rejection, ensure};
use crate::text::quoted;

/// The most relations that are applied to one word, in case they go round in a circle.
const MAX_REWRITES: usize = 10_000;
/// The longest word. With the limit above, it keeps every exponent within 32 bits.
const MAX_WORD_BYTES: usize = 4096;

/// A word, as pairs of a generator and its exponent. No generator is there twice.
type Word = Vec<(usize, u32)>;

/// Its elements are numbered, and the identity is 0.
pub(super) struct Monoid<'a> {
    names: Vec<&'a str>,
    /// For each element, the exponent of each generator in its word.
    exponents: Vec<Vec<u32>>,
    /// `actions[x][g]` is `x` times generator `g`.
    actions: Vec<Vec<u16>>,
    /// `table[x][y]` is `x` times `y`.
    pub table: Vec<Vec<u16>>,
}

impl<'a> Monoid<'a> {
    pub fn presented_by(claim: &'a Certificate) -> Result<Self, Rejection> {
        let names: Vec<&str> = claim.generators.iter().map(|generator| &*generator.name).collect();
        let exponents = vec![vec![0; names.len()]];
        let mut monoid = Self { names, exponents, actions: Vec::new(), table: Vec::new() };
        for (g, name) in monoid.names.iter().enumerate() {
            if monoid.read(name)? != [(g, 1)] {
                return Err(Rejection::Unreadable(format!("{} is no new name", quoted(name))));
            }
        }
        let relations = claim.relations.iter();
        let relations =
            relations.map(|(left, right)| Ok((monoid.read(left)?, monoid.read(right)?)));
        let relations: Vec<_> = relations.try_collect()?;
        let origins = monoid.find_elements(&relations, claim.order)?;

        for (x, times_x) in monoid.actions.iter().enumerate() {
            for (g, h) in (0..times_x.len()).flat_map(|g| (0..g).map(move |h| (g, h))) {
                ensure!(
                    monoid.act(times_x[g], h) == monoid.act(times_x[h], g),
                    "the relations give no commutative monoid: {} times {} and {} has two results",
                    monoid.word(x),
                    monoid.names[g],
                    monoid.names[h]
                );
            }
        }
        monoid.table.push((0..claim.order as u16).collect());
        for (parent, g) in origins {
            monoid.table.push(monoid.table[parent].iter().map(|&y| monoid.act(y, g)).collect());
        }
        for (left, right) in &claim.relations {
            let holds = monoid.element(left)? == monoid.element(right)?;
            ensure!(holds, "the relation {left} = {right} contradicts the others");
        }
        Ok(monoid)
    }

    /// Fills in `exponents` and `actions`. For each element after the identity, it gives the
    /// earlier element and the generator whose product that is.
    fn find_elements(
        &mut self,
        relations: &[(Word, Word)],
        order: usize,
    ) -> Result<Vec<(usize, usize)>, Rejection> {
        let mut numbers = HashMap::from([(self.exponents[0].clone(), 0)]);
        let mut origins = Vec::new();
        while self.actions.len() < self.exponents.len() {
            let (x, mut times_x) = (self.actions.len(), Vec::new());
            for (g, name) in self.names.iter().enumerate() {
                let mut product = self.exponents[x].clone();
                product[g] += 1;
                let ends = rewrite(&mut product, relations);
                ensure!(ends, "the relations rewrite {} times {name} without end", self.word(x));
                times_x.push(*numbers.entry(product).or_insert_with_key(|product| {
                    self.exponents.push(product.clone());
                    origins.push((x, g));
                    origins.len() as u16
                }));
            }
            self.actions.push(times_x);
            ensure!(numbers.len() <= order, "the relations leave more than {order} elements");
        }
        let found = numbers.len();
        ensure!(found == order, "the relations leave {found} elements, not {order}");
        Ok(origins)
    }

    fn act(&self, x: u16, generator: usize) -> u16 {
        self.actions[usize::from(x)][generator]
    }

    #[inline]
    pub fn times(&self, x: u16, y: u16) -> u16 {
        self.table[usize::from(x)][usize::from(y)]
    }

    /// The distinct periods of the elements, rising. The powers of an element end in a cycle, and its
    /// period is the length of that.
    pub fn element_periods(&self) -> Vec<u64> {
        let period = |x: u16| {
            let (mut exponent_of, mut power, mut exponent) = (HashMap::new(), x, 1);
            loop {
                if let Some(earlier) = exponent_of.insert(power, exponent) {
                    return exponent - earlier;
                }
                (power, exponent) = (self.times(power, x), exponent + 1);
            }
        };
        (0..self.table.len() as u16).map(period).sorted().dedup().collect()
    }

    /// The element of a word such as `ab^2c1`.
    pub fn element(&self, word: &str) -> Result<u16, Rejection> {
        let times_power = |x, (g, exponent)| (0..exponent).fold(x, |x, _| self.act(x, g));
        Ok(self.read(word)?.into_iter().fold(0, times_power))
    }

    /// The word of an element.
    pub fn word(&self, x: usize) -> String {
        let powers =
            self.names.iter().zip(&self.exponents[x]).map(|(name, exponent)| match exponent {
                0 => String::new(),
                1 => (*name).to_owned(),
                _ => format!("{name}^{exponent}"),
            });
        Some(powers.collect::<String>()).filter(|word| !word.is_empty()).unwrap_or("1".to_owned())
    }

    fn read(&self, text: &str) -> Result<Word, Rejection> {
        let is_spelt = (1..=MAX_WORD_BYTES).contains(&text.len())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'^');
        let read_power = |power: &[u8]| {
            let power = str::from_utf8(power).ok()?;
            let (name, exponent) = power.split_once('^').unwrap_or((power, "1"));
            self.names.iter().position(|&known| known == name).zip(exponent.parse::<u8>().ok())
        };
        let powers = text.as_bytes().chunk_by(|_, next| !next.is_ascii_alphabetic());
        let powers = is_spelt.then(|| powers.filter(|_| text != "1").map(read_power).collect());
        let refusal = || format!("{} is not a word in the generators", quoted(text));
        let powers: Vec<_> = powers.flatten().ok_or_else(|| Rejection::Unreadable(refusal()))?;
        let mut word = BTreeMap::new();
        for (generator, exponent) in powers {
            *word.entry(generator).or_default() += u32::from(exponent);
        }
        Ok(word.into_iter().collect())
    }
}

/// Replaces left sides by right sides until none is left, or gives up and returns false.
fn rewrite(exponents: &mut [u32], relations: &[(Word, Word)]) -> bool {
    for _ in 0..MAX_REWRITES {
        let divides = |left: &Word| left.iter().all(|&(g, exponent)| exponent <= exponents[g]);
        let Some((left, right)) = relations.iter().find(|(left, _)| divides(left)) else {
            return true;
        };
        for &(g, exponent) in left {
            exponents[g] -= exponent;
        }
        for &(g, exponent) in right {
            exponents[g] += exponent;
        }
    }
    false
}
