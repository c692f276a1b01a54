//! Strength in Elo: the difference between two engines, a rating for each of many, and a test that
//! stops a match as soon as it can tell which of two differences is right.
//!
//! The unit of evidence is the *pair*: two games from one opening, with the sides swapped. Most
//! openings are won for one side, so the two games of a pair are far from independent. Results are
//! given as counts of each score, from the worst to the best: the pairs lost, split and won.

use std::collections::BTreeMap;
use std::f64::consts::{LN_10, SQRT_2};
use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::entrant::key_and_value;
use crate::text::{pluralize, quoted};

/// The chance left beyond each end of the interval.
const TAIL: f64 = 0.025;

/// An estimate with its 95% interval. What is unbounded, as after nothing but wins, is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct Elo {
    pub difference: Option<f64>,
    /// Half the interval's width.
    pub margin: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// The likelihood of superiority: the chance that the true difference is above 0.
    pub los: f64,
}

impl Elo {
    /// The estimate, if there is any result.
    pub fn of(counts: &[u64]) -> Option<Self> {
        let total = Some(counts.iter().sum::<u64>()).filter(|&total| total > 0)? as f64;
        let mean = scores(counts).map(|(score, count)| score * count).sum::<f64>() / total;
        let squares = scores(counts).map(|(score, count)| (score - mean).powi(2) * count);
        let error = squares.sum::<f64>().sqrt() / total;
        let (low, high, los) = if error > 0.0 {
            let normal = Normal::standard();
            let reach = normal.inverse_cdf(1.0 - TAIL) * error;
            (mean - reach, mean + reach, normal.cdf((mean - 0.5) / error))
        } else {
            // Results that are all alike have no variance, yet prove no certainty. The exact
            // binomial bound says how large a share of other results could have gone unseen, and
            // the likelihood is that of a uniform prior.
            let unseen = 1.0 - TAIL.powf(total.recip());
            let sureness = 1.0 - 0.5_f64.powf(total);
            (mean - unseen * mean, mean + unseen * (1.0 - mean), 0.5 + (mean - 0.5) * sureness)
        };
        let (low, high) = (difference(low), difference(high));
        let margin = low.zip(high).map(|(low, high)| (high - low) / 2.0);
        Some(Self { difference: difference(mean), margin, low, high, los })
    }
}

/// Each score, from 0 to 1, with its count.
fn scores(counts: &[u64]) -> impl Iterator<Item = (f64, f64)> {
    let steps = (counts.len() - 1) as f64;
    counts.iter().enumerate().map(move |(step, &count)| (step as f64 / steps, count as f64))
}

/// The score expected of a player who is stronger by `elo`.
fn expected_score(elo: f64) -> f64 {
    (1.0 + 10_f64.powf(-elo / 400.0)).recip()
}

fn difference(score: f64) -> Option<f64> {
    (0.0 < score && score < 1.0).then(|| 400.0 * (score / (1.0 - score)).log10())
}

/// Openings are sorted into this many buckets, so that memory does not grow with their number.
pub(super) const OPENING_BUCKETS: u64 = 64;
/// The variation between fewer buckets than this says too little to use.
const MIN_BUCKETS: usize = 5;
/// The work grows with the cube of the number of engines.
const MAX_RATED: usize = 512;
/// Elo points for one unit of the natural logarithm of the odds.
const ELO: f64 = 400.0 / LN_10;

/// The games between two engines, as the first of them sees them.
#[derive(Clone, Debug, Default)]
pub(super) struct HeadToHead {
    /// The pairs that were lost, split and won.
    pub pairs: [u64; 3],
    /// The same, without the pairs that only repeat an earlier one.
    pub independent: [u64; 3],
    /// The games that were lost and won, for each bucket of openings.
    pub by_opening: BTreeMap<u8, [u64; 2]>,
}

impl HeadToHead {
    /// The games that were lost and won, whether or not they are part of a pair.
    pub fn games(&self) -> [u64; 2] {
        [0, 1].map(|result| self.by_opening.values().map(|games| games[result]).sum())
    }

    /// The variance of the number of wins, around a chance of `p` in each game.
    fn variance(&self, p: f64) -> f64 {
        let [pairs, independent] = [self.pairs, self.independent].map(|c| c.iter().sum::<u64>());
        let squares =
            (0..3).map(|wins| self.independent[wins] as f64 * (wins as f64 - 2.0 * p).powi(2));
        // A pair that is played again adds to the wins, but not to the evidence.
        let copies = pairs as f64 / independent.max(1) as f64;
        let unpaired = self.games().iter().sum::<u64>() - 2 * pairs;
        squares.sum::<f64>() * copies * copies + unpaired as f64 * p * (1.0 - p)
    }
}

/// A strength in Elo, where the average engine of a group has 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rating {
    pub elo: f64,
    /// Half the width of the 95% interval.
    pub margin: f64,
}

/// Two engines that have met.
struct Edge<'a> {
    first: usize,
    second: usize,
    head_to_head: &'a HeadToHead,
    /// The imaginary games, of which each engine won half.
    imaginary: f64,
    games: f64,
    wins: f64,
}

impl Edge<'_> {
    /// The first engine's chance to win a game.
    fn chance(&self, strengths: &[f64]) -> f64 {
        (1.0 + (strengths[self.second] - strengths[self.first]).exp()).recip()
    }
}

/// The rating of each of `engines` that has played. `head_to_heads` is keyed by their numbers.
///
/// The model is Bradley and Terry's, as in Ordo and `BayesElo`: the chance of a win depends on the
/// difference of two ratings, and the ratings are those under which the results are likeliest. Each
/// engine is also given one imaginary win and one imaginary loss, shared among its opponents, so
/// that an engine that won or lost everything still has a finite rating.
pub(super) fn fit_ratings(
    engines: usize,
    head_to_heads: &BTreeMap<[usize; 2], HeadToHead>,
) -> Vec<Option<Rating>> {
    if engines > MAX_RATED {
        return vec![None; engines];
    }
    let mut opponents = vec![0_u32; engines];
    head_to_heads.keys().flatten().for_each(|&engine| opponents[engine] += 1);
    let edges = head_to_heads.iter().map(|(&[first, second], head_to_head)| {
        let imaginary = [first, second].iter().map(|&e| f64::from(opponents[e]).recip()).sum();
        let [lost, won] = head_to_head.games().map(|games| games as f64 + imaginary / 2.0);
        Edge { first, second, head_to_head, imaginary, games: lost + won, wins: won }
    });
    let edges: Vec<Edge> = edges.collect();
    let (strengths, sensitivity) = likeliest_strengths(engines, &edges);
    let margins = margins(&edges, &strengths, &sensitivity);
    let rating =
        |engine: usize| Rating { elo: ELO * strengths[engine], margin: ELO * margins[engine] };
    (0..engines).map(|engine| (opponents[engine] > 0).then(|| rating(engine))).collect()
}

/// Newton's method. It also gives how far each strength moves for one more win of each engine.
fn likeliest_strengths(engines: usize, edges: &[Edge]) -> (Vec<f64>, Vec<Vec<f64>>) {
    let (mut strengths, mut inverse) = (vec![0.0; engines], Vec::new());
    for _ in 0..200 {
        // Only differences of strength matter, so without this small term there is no inverse.
        let mut curvature = vec![vec![0.0; engines]; engines];
        (0..engines).for_each(|engine| curvature[engine][engine] = 1e-3);
        let mut surplus = vec![0.0; engines];
        for edge in edges {
            let p = edge.chance(&strengths);
            let Edge { first, second, .. } = *edge;
            for (own, other, sign) in [(first, second, 1.0), (second, first, -1.0)] {
                surplus[own] += sign * (edge.wins - edge.games * p);
                curvature[own][own] += edge.games * p * (1.0 - p);
                curvature[own][other] -= edge.games * p * (1.0 - p);
            }
        }
        inverse = invert(curvature);
        let steps: Vec<f64> = inverse.iter().map(|row| dot(row, &surplus)).collect();
        // A long step could overshoot, so it is shortened.
        let longest = steps.iter().fold(0.0, |longest, step| step.abs().max(longest));
        for (strength, step) in strengths.iter_mut().zip(steps) {
            *strength += step / (2.0 * longest).max(1.0);
        }
        if longest < 1e-8 {
            break;
        }
    }
    (strengths, inverse)
}

/// Half the width of each engine's interval.
///
/// Games are not independent, so the interval does not come from the model. It comes from how much
/// the results really vary, by the "sandwich" estimator: once from pair to pair, and once from
/// opening to opening, since an engine that misplays an opening does so against everyone. The wider
/// of the two counts.
fn margins(edges: &[Edge], strengths: &[f64], sensitivity: &[Vec<f64>]) -> Vec<f64> {
    // For each bucket of openings, how many more games each engine won than its strength predicts.
    let mut surpluses: BTreeMap<u8, Vec<f64>> = BTreeMap::new();
    let mut variances = Vec::new();
    for edge in edges {
        let p = edge.chance(strengths);
        variances.push(edge.head_to_head.variance(p) + edge.imaginary * (0.25 + (p - 0.5).powi(2)));
        for (&bucket, &[lost, won]) in &edge.head_to_head.by_opening {
            let surplus = surpluses.entry(bucket).or_insert_with(|| vec![0.0; strengths.len()]);
            let extra = won as f64 - (lost + won) as f64 * p;
            surplus[edge.first] += extra;
            surplus[edge.second] -= extra;
        }
    }
    let buckets = surpluses.len() as f64;
    let normal = Normal::standard().inverse_cdf(1.0 - TAIL);
    let student = StudentsT::new(0.0, 1.0, buckets - 1.0).ok();
    let student = student.filter(|_| surpluses.len() >= MIN_BUCKETS);
    let student = student.map_or(0.0, |student| student.inverse_cdf(1.0 - TAIL));
    let margin = |row: &Vec<f64>| {
        let weights = edges.iter().map(|edge| (row[edge.first] - row[edge.second]).powi(2));
        let of_pairs: f64 = weights.zip(&variances).map(|(weight, it)| weight * it).sum();
        let of_openings: f64 = surpluses.values().map(|surplus| dot(row, surplus).powi(2)).sum();
        let of_openings = of_openings * buckets / (buckets - 1.0).max(1.0);
        (normal * of_pairs.sqrt()).max(student * of_openings.sqrt())
    };
    sensitivity.iter().map(margin).collect()
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

/// Gauss-Jordan elimination in place. A positive definite matrix needs no exchange of rows.
fn invert(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for at in 0..matrix.len() {
        let pivot = std::mem::replace(&mut matrix[at][at], 1.0);
        let pivot_row: Vec<f64> = matrix[at].iter().map(|entry| entry / pivot).collect();
        for row in &mut matrix {
            let factor = std::mem::take(&mut row[at]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, other)| *entry -= factor * other);
        }
        matrix[at] = pivot_row;
    }
    matrix
}

/// After this many pairs, all split, a test that has not moved never will.
const STUCK_AFTER: u64 = 1000;

/// The sequential probability ratio test of whether the first engine is stronger by `elo0` or by
/// `elo1`, and its state.
///
/// This is Van den Bergh's generalized test, as in fastchess. A hypothesis fixes only one statistic
/// of the distribution of scores, such as its mean, and is judged by the likeliest distribution
/// that has this statistic. Unlike the normal approximation it needs no estimate of the variance,
/// so it also ends when every pair has the same result.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Sprt {
    model: Model,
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

/// The scale of `elo0` and `elo1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(ascii_case_insensitive)]
enum Model {
    /// The usual Elo, which fixes the mean score.
    Logistic,
    /// The mean score's distance from one half in standard deviations, times 800 / ln 10. A test
    /// then takes about the same number of games however many pairs are split.
    #[strum(serialize = "normalized", serialize = "normalised")]
    Normalized,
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
    /// Reads words such as `elo0=0 elo1=5 alpha=0.05 beta=0.05 model=logistic`, the defaults.
    pub fn from_words(words: &[String]) -> Result<Self> {
        let (mut elo0, mut elo1, mut alpha, mut beta) = (0.0, 5.0, 0.05, 0.05_f64);
        let mut model = Model::Logistic;
        for word in words {
            let (key, value) = key_and_value(word)?;
            let (slot, range) = match key.to_lowercase().as_str() {
                "model" => {
                    let refusal = || {
                        format!("{} is not a model: choose logistic or normalized", quoted(value))
                    };
                    model = value.trim().parse().ok().with_context(refusal)?;
                    continue;
                }
                "elo0" => (&mut elo0, -2000.0..=2000.0),
                "elo1" => (&mut elo1, -2000.0..=2000.0),
                "alpha" => (&mut alpha, 1e-9..=0.49),
                "beta" => (&mut beta, 1e-9..=0.49),
                _ => bail!("--sprt takes elo0, elo1, alpha, beta and model, not {}", quoted(key)),
            };
            let (least, most) = (range.start(), range.end());
            let refusal = || format!("{}: {key} is a number from {least} to {most}", quoted(word));
            *slot =
                value.trim().parse().ok().filter(|n| range.contains(n)).with_context(refusal)?;
        }
        ensure!(elo0 < elo1, "--sprt needs elo0 below elo1, not {elo0} and {elo1}");
        let (lower, upper) = ((beta / (1.0 - alpha)).ln(), ((1.0 - beta) / alpha).ln());
        let result = Finding::Undecided;
        Ok(Self { model, elo0, elo1, alpha, beta, llr: 0.0, lower, upper, pairs: 0, result })
    }

    /// Takes in the pairs lost, split and won so far, unless the test has ended.
    pub fn update(&mut self, pairs: [u64; 3]) {
        if self.has_ended() {
            return;
        }
        self.pairs = pairs.iter().sum();
        let [h0, h1] = [self.elo0, self.elo1].map(|elo| match self.model {
            Model::Logistic => given_mean(&pairs, expected_score(elo)),
            // Normalized Elo is defined for one game, and a pair is two.
            Model::Normalized => given_t_value(pairs, elo * SQRT_2 * LN_10 / 800.0),
        });
        self.llr = h1 - h0;
        if self.llr >= self.upper {
            self.result = Finding::H1;
        } else if self.llr <= self.lower {
            self.result = Finding::H0;
        } else if matches!(pairs, [0, split, 0] if split >= STUCK_AFTER) && self.llr.abs() < 1e-6 {
            self.result = Finding::Stuck;
        }
    }

    pub fn has_ended(&self) -> bool {
        self.result != Finding::Undecided
    }

    /// The ratio between its bounds, as in `LLR 1.20 (-2.94, 2.94)`.
    pub fn standing(&self) -> String {
        format!("LLR {:.2} ({:.2}, {:.2})", self.llr, self.lower, self.upper)
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { elo0, elo1, .. } = self;
        let pairs = pluralize(self.pairs, "pair");
        let scale = if self.model == Model::Normalized { "normalized Elo" } else { "Elo" };
        write!(f, "SPRT of {elo0} against {elo1} {scale}: {} after {pairs}\n  ", self.standing())?;
        match self.result {
            Finding::H0 => write!(f, "H0 accepted: the difference is {elo0} rather than {elo1}"),
            Finding::H1 => write!(f, "H1 accepted: the difference is {elo1} rather than {elo0}"),
            Finding::Undecided => {
                f.write_str("Undecided: it needs more games, from openings that it has not seen")
            }
            Finding::Stuck => write!(
                f,
                "It cannot end: every pair is split, which is as far from {elo0} as from {elo1}"
            ),
        }
    }
}

/// The log-likelihood, up to a constant, of the hypothesis that the mean score is `mean`.
///
/// By Lagrange duality this is minus the greatest Σ count · ln(1 + θ(score - mean)), over the θ
/// that keep each logarithm's argument from going negative. That sum is concave in θ.
fn given_mean(counts: &[u64], mean: f64) -> f64 {
    let seen = || scores(counts).filter(|&(_, count)| count > 0.0).map(|(s, n)| (s - mean, n));
    let slope = |theta: f64| seen().map(|(gap, count)| count * gap / (1.0 + theta * gap)).sum();
    let theta = maximum_between(-(1.0 - mean).recip(), mean.recip(), slope);
    -seen().map(|(gap, count)| count * (theta * gap).ln_1p()).sum::<f64>()
}

/// The same for the hypothesis that the mean score is `t` standard deviations above one half.
///
/// Let u² be the chance that a result is not a split, and k = t / √(1 + t²). The hypothesis then
/// says that the chances of a loss, a split and a win are u(u - k)/2, 1 - u² and u(u + k)/2. The
/// log-likelihood is concave in u, which runs from |k| to 1.
fn given_t_value(counts: [u64; 3], t: f64) -> f64 {
    let k = t / t.hypot(1.0);
    let weighted = |terms: [f64; 3]| -> f64 {
        let seen = counts.into_iter().zip(terms).filter(|&(count, _)| count > 0);
        seen.map(|(count, term)| count as f64 * term).sum()
    };
    let slope = |u: f64| {
        let [lost, won] = [u - k, u + k].map(|factor| u.recip() + factor.recip());
        weighted([lost, -2.0 * u / (1.0 - u * u), won])
    };
    let u = maximum_between(k.abs(), 1.0, slope);
    weighted([u * (u - k) / 2.0, 1.0 - u * u, u * (u + k) / 2.0].map(f64::ln))
}

/// Where a concave function with this slope is greatest, by bisection.
fn maximum_between(mut low: f64, mut high: f64, slope: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..48 {
        let middle = f64::midpoint(low, high);
        *(if slope(middle) > 0.0 { &mut low } else { &mut high }) = middle;
    }
    f64::midpoint(low, high)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::random::Random;

    fn shown(counts: &[u64]) -> String {
        let elo = Elo::of(counts).unwrap();
        format!("{:.2} ± {:.2}", elo.difference.unwrap(), elo.margin.unwrap())
    }

    /// The figures are from the formulas and test cases of cutechess and fastchess.
    #[test]
    fn agrees_with_the_chess_referees() {
        // These three margins were made with a normal quantile of about 1.957, for 1.960.
        for (games, difference, margin) in [
            ([10, 10, 20], 88.74, 98.10),
            ([100, 100, 300], 147.19, 29.06),
            ([1000, 0, 1000], 0.0, 15.21),
        ] {
            let elo = Elo::of(&games).unwrap();
            assert!((elo.difference.unwrap() - difference).abs() < 0.005, "{elo:?}");
            assert!((elo.margin.unwrap() / margin - 1.0).abs() < 0.002, "{elo:?}");
        }
        assert_eq!(shown(&[34, 54, 63, 64, 75]), "55.58 ± 27.65");
        let pairs = [332, 433, 498, 333, 334];
        assert_eq!(shown(&pairs), "-8.64 ± 10.33");
        assert_eq!(format!("{:.4}", Elo::of(&pairs).unwrap().los), "0.0505");
    }

    #[test]
    fn results_that_are_all_alike_claim_no_certainty() {
        // 0.6915 is the Clopper-Pearson lower bound for 10 successes of 10.
        let swept = Elo::of(&[0, 0, 10]).unwrap();
        assert_eq!((swept.difference, swept.high), (None, None));
        assert!((expected_score(swept.low.unwrap()) - 0.6915).abs() < 1e-4);
        assert_eq!(shown(&[0, 1000, 0]), "0.00 ± 1.28");
        assert_eq!(Elo::of(&[0, 0, 0]), None);
    }

    #[test]
    fn every_small_result_is_finite_and_symmetric() {
        for code in 1..6 * 6 * 6 {
            let [lost, split, won] = [code % 6, code / 6 % 6, code / 36];
            let ours = Elo::of(&[lost, split, won]).unwrap();
            let theirs = Elo::of(&[won, split, lost]).unwrap();
            let figures = [ours.difference, ours.margin, ours.low, ours.high];
            assert!(figures.into_iter().flatten().all(f64::is_finite), "{ours:?}");
            assert!((ours.los + theirs.los - 1.0).abs() < 1e-9, "{ours:?} {theirs:?}");
        }
    }

    /// The ratings after these games, which are given as the losses and wins of the first engine.
    fn rate(engines: usize, games: &[([usize; 2], [u64; 2])]) -> Vec<Option<Rating>> {
        let head_to_head =
            |games| HeadToHead { by_opening: [(0, games)].into(), ..HeadToHead::default() };
        fit_ratings(engines, &games.iter().map(|&(key, it)| (key, head_to_head(it))).collect())
    }

    #[test]
    fn each_engine_is_expected_to_score_what_it_did() {
        let games = [([0, 1], [3000, 7000]), ([0, 2], [500, 9500]), ([1, 2], [4000, 4000])];
        let elo: Vec<f64> = rate(3, &games).iter().map(|rating| rating.unwrap().elo).collect();
        assert!(elo.iter().sum::<f64>().abs() < 1e-3);
        let mut surplus = [0.0; 3];
        for ([first, second], [lost, won]) in games {
            let expected = (lost + won + 1) as f64 * expected_score(elo[first] - elo[second]);
            surplus[first] += won as f64 + 0.5 - expected;
            surplus[second] -= won as f64 + 0.5 - expected;
        }
        assert!(surplus.iter().all(|wins| wins.abs() < 1e-3), "{surplus:?}");
    }

    #[test]
    fn a_sweep_is_finite_and_an_idle_engine_has_no_rating() {
        for wins in [1, 99, 1_000_000_000] {
            let ratings = rate(5, &[([0, 1], [0, wins]), ([2, 3], [5, 5])]);
            let [winner, loser] = [0, 1].map(|engine| ratings[engine].unwrap());
            let odds = 400.0 * (wins as f64 + 1.0).log10();
            assert!((winner.elo - loser.elo - odds).abs() < 0.01, "{ratings:?}");
            assert!((100.0..300.0).contains(&winner.margin), "{ratings:?}");
            assert!(ratings[2].unwrap().elo.abs() < 0.01 && ratings[4].is_none());
        }
    }

    fn uniform(random: &mut Random) -> f64 {
        random.below(1 << 53) as f64 / (1_u64 << 53) as f64
    }

    /// The wins in one simulated pair, for this mean score and this chance of a split.
    fn play_pair(random: &mut Random, score: f64, split: f64) -> usize {
        let draw = uniform(random);
        usize::from(draw < score - split / 2.0) + usize::from(draw < score + split / 2.0)
    }

    #[test]
    fn the_interval_of_a_match_covers_the_true_difference() {
        let mut random = Random::new(2);
        for (elo, split, pairs) in [(0.0, 0.5, 50), (60.0, 0.7, 200), (-200.0, 0.3, 100)] {
            let covered = (0..2000).filter(|_| {
                let mut counts = [0; 3];
                (0..pairs)
                    .for_each(|_| counts[play_pair(&mut random, expected_score(elo), split)] += 1);
                let Elo { low, high, .. } = Elo::of(&counts).unwrap();
                low.is_none_or(|low| low <= elo) && high.is_none_or(|high| elo <= high)
            });
            let rate = covered.count() as f64 / 2000.0;
            assert!((0.93..0.97).contains(&rate), "{elo}: {rate}");
        }
    }

    /// The share of intervals that cover the true rating, in round robins of ten openings. `luck` is
    /// how much an engine's strength varies with the opening, and `decided` is the share of the closest
    /// pairs that the opening splits.
    fn coverage(luck: f64, decided: f64) -> f64 {
        const ENGINES: usize = 12;
        const RUNS: usize = 200;
        let truth: Vec<f64> = (0..ENGINES).map(|engine| 30.0 * (engine as f64 - 5.5)).collect();
        let (mut random, mut covered) = (Random::new(3), 0);
        for _ in 0..RUNS {
            let mut head_to_heads: BTreeMap<[usize; 2], HeadToHead> = BTreeMap::new();
            for opening in 0..10 {
                let shifts = [(); ENGINES].map(|()| luck * (2.0 * uniform(&mut random) - 1.0));
                for [a, b] in (0..ENGINES).flat_map(|a| (a + 1..ENGINES).map(move |b| [a, b])) {
                    let score = expected_score(truth[a] - truth[b]) + shifts[a] - shifts[b];
                    let wins =
                        play_pair(&mut random, score, decided * 2.0 * score.min(1.0 - score));
                    let head_to_head = head_to_heads.entry([a, b]).or_default();
                    head_to_head.pairs[wins] += 1;
                    head_to_head.independent[wins] += 1;
                    head_to_head.by_opening.insert(opening, [2 - wins as u64, wins as u64]);
                }
            }
            let ratings = fit_ratings(ENGINES, &head_to_heads).into_iter().flatten();
            covered +=
                ratings.zip(&truth).filter(|(it, elo)| (it.elo - *elo).abs() <= it.margin).count();
        }
        covered as f64 / (RUNS * ENGINES) as f64
    }

    #[test]
    fn the_intervals_of_a_tournament_cover_the_true_ratings() {
        for (luck, decided) in [(0.0, 0.5), (0.0, 0.85), (0.12, 0.85)] {
            let rate = coverage(luck, decided);
            assert!((0.93..0.98).contains(&rate), "{luck}, {decided}: {rate}");
        }
    }

    fn sprt(words: &str) -> Sprt {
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

    /// The figures are from the test cases of fastchess. Its pairs may also score 1/4 and 3/4.
    #[test]
    fn the_logistic_model_agrees_with_fastchess() {
        for (counts, elo0, elo1, llr) in [
            (&[223, 9863, 21279, 10037, 246][..], 0.5, 2.5, "-3.07"),
            (&[871, 26175, 55983, 26678, 821], 0.0, 2.0, "-4.98"),
            (&[21184, 40708, 21404], 0.5, 2.5, "-1.57"),
            (&[57030, 106_593, 57433], 0.0, 2.0, "-2.59"),
        ] {
            let [h0, h1] = [elo0, elo1].map(|elo| given_mean(counts, expected_score(elo)));
            assert_eq!(format!("{:.2}", h1 - h0), llr);
        }
        assert_eq!(sprt("").standing(), "LLR 0.00 (-2.94, 2.94)");
    }

    /// The figures are from the test cases of fastchess, which allow 1%. Its first three count
    /// single games, whose t-value is that of a pair divided by the square root of 2.
    #[test]
    fn the_normalized_model_agrees_with_fastchess() {
        for (counts, elo0, elo1, scale, llr) in [
            ([36027, 68692, 36433], 0.0, 2.0, SQRT_2, 0.92),
            ([10650, 20431, 10871], -1.75, 0.25, SQRT_2, 2.30),
            ([0, 0, 4250], 0.0, 10.0, SQRT_2, 120.56),
            ([0, 0, 5550], 0.0, 5.0, 1.0, 111.82),
        ] {
            let mut sprt =
                sprt(&format!("model=Normalized elo0={} elo1={}", elo0 / scale, elo1 / scale));
            sprt.update(counts);
            assert!((sprt.llr / llr - 1.0).abs() < 0.005, "{sprt:?}");
        }
    }

    #[test]
    fn without_splits_it_is_walds_test_of_a_coin() {
        let (p0, p1) = (expected_score(-10.0), expected_score(30.0));
        let wald = 70.0 * (p1 / p0).ln() + 50.0 * ((1.0 - p1) / (1.0 - p0)).ln();
        let mut sprt = sprt("elo0=-10 elo1=30");
        sprt.update([50, 0, 70]);
        assert!((sprt.llr - wald).abs() < 1e-9);
    }

    #[test]
    fn ends_when_every_pair_is_alike() {
        for model in ["logistic", "normalized"] {
            let sprt = |words| sprt(&format!("model={model} {words}"));
            assert_eq!(run(sprt(""), || 0).result, Finding::H0);
            assert_eq!(run(sprt(""), || 1).result, Finding::H0);
            assert_eq!(run(sprt(""), || 2).result, Finding::H1);
            assert_eq!(run(sprt("elo0=-5 elo1=0"), || 1).result, Finding::H1);
            assert_eq!(run(sprt("elo0=-5 elo1=5"), || 1).result, Finding::Stuck);
            assert_eq!(run(sprt("elo0=-2000 elo1=2000"), || 2).result, Finding::H1);
        }
    }

    /// The likeliest distribution is sought on a grid, with nothing but the definition of t.
    #[test]
    fn the_t_value_has_its_likeliest_distribution() {
        for (counts, t) in [([3, 10, 7], 0.2), ([9, 0, 2], -0.1), ([0, 12, 1], 0.5)] {
            let mut best = f64::MIN;
            for (lost, won) in (1..1000).flat_map(|lost| (1..1000 - lost).map(move |w| (lost, w))) {
                let chances = [lost, 1000 - lost - won, won].map(|part| f64::from(part) / 1000.0);
                let mean = chances[1] / 2.0 + chances[2];
                let deviation = (chances[1] / 4.0 + chances[2] - mean * mean).sqrt();
                if ((mean - 0.5) / deviation - t).abs() < 0.001 {
                    best = best.max((0..3).map(|at| counts[at] as f64 * chances[at].ln()).sum());
                }
            }
            assert!((given_t_value(counts, t) - best).abs() < 0.06, "{counts:?}: {best}");
        }
    }

    #[test]
    fn the_sprt_errs_as_often_as_alpha_and_beta_say() {
        const RUNS: u32 = 1000;
        const SPLIT: f64 = 0.6;
        // A normalized Elo of 60 puts the mean score of a pair t deviations above one half.
        let t = 60.0 * 2_f64.sqrt() * LN_10 / 800.0;
        let normalized = 0.5 + t * ((1.0 - SPLIT) / (1.0 + t * t)).sqrt() / 2.0;
        let mut random = Random::new(1);
        for (hypotheses, stronger) in
            [("elo1=40", expected_score(40.0)), ("elo1=60 model=normalized", normalized)]
        {
            let words = format!("{hypotheses} alpha=0.05 beta=0.1");
            for (score, wrong, risk) in [(0.5, "H1", 0.05), (stronger, "H0", 0.1)] {
                let mut errors = 0;
                for _ in 0..RUNS {
                    let sprt = run(sprt(&words), || play_pair(&mut random, score, SPLIT));
                    errors += u32::from(sprt.to_string().contains(&format!("{wrong} accepted")));
                }
                let rate = f64::from(errors) / f64::from(RUNS);
                assert!((0.6 * risk..1.3 * risk).contains(&rate), "{hypotheses}, {wrong}: {rate}");
            }
        }
    }
}
