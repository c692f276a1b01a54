//! The sequential probability ratio test, which stops a match as soon as it can tell whether the
//! first engine is stronger by `elo0` or by `elo1`.
//!
//! This is the generalized test: each hypothesis takes the likeliest distribution of scores that
//! has its mean. Unlike the normal approximation it needs no variance, so it also ends when every
//! pair has the same result.

use std::fmt;

use serde::Serialize;

use super::elo::{expected_score, scores};
use crate::game::{count, quoted};
use crate::referee::key_and_value;

/// After this many pairs, all split, a test that has not moved never will.
const STUCK_AFTER: u64 = 1000;

/// A test and its state.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sprt {
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
    /// The log-likelihood ratio, which with `pairs` stays as it was when the test ended.
    llr: f64,
    lower: f64,
    upper: f64,
    pairs: u64,
    result: Finding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Finding {
    Undecided,
    #[serde(rename = "H0")]
    H0,
    #[serde(rename = "H1")]
    H1,
    Stuck,
}

impl Sprt {
    /// Reads words such as `elo0=0 elo1=5 alpha=0.05 beta=0.05`, which are also the defaults.
    ///
    /// # Errors
    ///
    /// If a word is not one of these, or the figures make no test.
    pub fn from_words(words: &[String]) -> Result<Self, String> {
        let (mut elo0, mut elo1, mut alpha, mut beta) = (0.0, 5.0, 0.05, 0.05_f64);
        for word in words {
            let (key, value) = key_and_value(word)?;
            let (slot, range) = match key.to_lowercase().as_str() {
                "elo0" => (&mut elo0, -2000.0..=2000.0),
                "elo1" => (&mut elo1, -2000.0..=2000.0),
                "alpha" => (&mut alpha, 1e-9..=0.49),
                "beta" => (&mut beta, 1e-9..=0.49),
                _ => {
                    return Err(format!(
                        "--sprt takes elo0, elo1, alpha and beta, not {}",
                        quoted(key)
                    ));
                }
            };
            let (least, most) = (range.start(), range.end());
            let refusal = || format!("{}: {key} is a number from {least} to {most}", quoted(word));
            *slot = value.trim().parse().ok().filter(|n| range.contains(n)).ok_or_else(refusal)?;
        }
        if elo0 >= elo1 {
            return Err(format!("--sprt needs elo0 below elo1, not {elo0} and {elo1}"));
        }
        let (lower, upper) = ((beta / (1.0 - alpha)).ln(), ((1.0 - beta) / alpha).ln());
        let result = Finding::Undecided;
        Ok(Self { elo0, elo1, alpha, beta, llr: 0.0, lower, upper, pairs: 0, result })
    }

    /// Takes in the pairs lost, split and won so far, unless the test has ended.
    pub(super) fn update(&mut self, pairs: [u64; 3]) {
        if self.has_ended() {
            return;
        }
        self.pairs = pairs.iter().sum();
        self.llr = log_likelihood_ratio(&pairs, self.elo0, self.elo1);
        if self.llr >= self.upper {
            self.result = Finding::H1;
        } else if self.llr <= self.lower {
            self.result = Finding::H0;
        } else if pairs == [0, STUCK_AFTER, 0] && self.llr.abs() < 1e-6 {
            self.result = Finding::Stuck;
        }
    }

    pub(super) fn has_ended(&self) -> bool {
        self.result != Finding::Undecided
    }

    /// The ratio between its bounds, as in `LLR 1.20 (-2.94, 2.94)`.
    pub(super) fn standing(&self) -> String {
        format!("LLR {:.2} ({:.2}, {:.2})", self.llr, self.lower, self.upper)
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { elo0, elo1, .. } = self;
        let pairs = count(self.pairs, "pair");
        write!(f, "SPRT of {elo0} against {elo1} Elo: {} after {pairs}\n  ", self.standing())?;
        match self.result {
            Finding::H0 => write!(f, "H0 accepted: the difference is {elo0} rather than {elo1}"),
            Finding::H1 => write!(f, "H1 accepted: the difference is {elo1} rather than {elo0}"),
            Finding::Undecided => f.write_str("Undecided: it needs more games"),
            Finding::Stuck => write!(
                f,
                "It cannot end: every pair is split, which is as far from {elo0} as from {elo1}"
            ),
        }
    }
}

fn log_likelihood_ratio(counts: &[u64], elo0: f64, elo1: f64) -> f64 {
    misfit(counts, expected_score(elo0)) - misfit(counts, expected_score(elo1))
}

/// How much log-likelihood the results lose when the distribution must have this mean.
///
/// By Lagrange duality it is the greatest Σ count · ln(1 + θ(score - mean)) over the θ that keep
/// each logarithm's argument from going negative. That is concave, so bisect on its slope.
fn misfit(counts: &[u64], mean: f64) -> f64 {
    let seen = || scores(counts).filter(|&(_, count)| count > 0.0).map(|(s, n)| (s - mean, n));
    let (mut low, mut high) = (-(1.0 - mean).recip(), mean.recip());
    let mut theta = 0.0;
    for _ in 0..50 {
        theta = f64::midpoint(low, high);
        let slope: f64 = seen().map(|(gap, count)| count * gap / (1.0 + theta * gap)).sum();
        *(if slope > 0.0 { &mut low } else { &mut high }) = theta;
    }
    seen().map(|(gap, count)| count * (theta * gap).ln_1p()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    fn test(words: &str) -> Sprt {
        Sprt::from_words(&words.split_whitespace().map(String::from).collect::<Vec<_>>()).unwrap()
    }

    fn run(mut sprt: Sprt, mut pair: impl FnMut() -> usize) -> Sprt {
        let mut pairs = [0; 3];
        while !sprt.has_ended() {
            pairs[pair()] += 1;
            sprt.update(pairs);
        }
        sprt
    }

    /// The figures are from the test cases of fastchess.
    #[test]
    fn agrees_with_the_chess_referees() {
        let shown = |counts, elo0, elo1| format!("{:.2}", log_likelihood_ratio(counts, elo0, elo1));
        assert_eq!(shown(&[223, 9863, 21279, 10037, 246], 0.5, 2.5), "-3.07");
        assert_eq!(shown(&[871, 26175, 55983, 26678, 821], 0.0, 2.0), "-4.98");
        assert_eq!(test("").standing(), "LLR 0.00 (-2.94, 2.94)");
    }

    #[test]
    fn without_splits_it_is_walds_test_of_a_coin() {
        let (p0, p1) = (expected_score(-10.0), expected_score(30.0));
        let wald = 70.0 * (p1 / p0).ln() + 50.0 * ((1.0 - p1) / (1.0 - p0)).ln();
        assert!((log_likelihood_ratio(&[50, 0, 70], -10.0, 30.0) - wald).abs() < 1e-9);
    }

    #[test]
    fn ends_when_every_pair_is_alike() {
        assert_eq!(run(test(""), || 0).result, Finding::H0);
        assert_eq!(run(test(""), || 1).result, Finding::H0);
        assert_eq!(run(test(""), || 2).result, Finding::H1);
        assert_eq!(run(test("elo0=-5 elo1=0"), || 1).result, Finding::H1);
        assert_eq!(run(test("elo0=-5 elo1=5"), || 1).result, Finding::Stuck);
        assert_eq!(run(test("elo0=-2000 elo1=2000"), || 2).result, Finding::H1);
    }

    #[test]
    fn equal_engines_pass_about_as_seldom_as_alpha() {
        let mut random = Random::new(1);
        let mut pair = || [0, 1, 1, 2][random.below(4) as usize];
        let passed = (0..400).filter(|_| run(test("elo1=50"), &mut pair).result == Finding::H1);
        let passed = passed.count();
        assert!((5..=32).contains(&passed), "{passed} of 400");
    }
}
