//! The engine, which plays: it asks the [`Solver`] for the best move, and may err on purpose. The
//! daemon, the page and Python all call it.

use super::{Eval, Request, Solution, Solver};
use crate::game::{Position, Rules, Turn};
use crate::search::random::{Random, mix};
use crate::search::{DecidedBy, Limits, Progress};

/// A player of any game. All that it leaves to chance follows from its seed.
///
/// ```
/// use bouton::game::Rules;
/// use bouton::search::Limits;
/// use bouton::solver::{Engine, Request};
///
/// let limits = Limits { depth: Some(4), ..Limits::default() };
/// let mut engine = Engine::new(Rules::default());
/// let best = engine.go(&"1 2 1".parse()?, &limits, Request::default(), &mut |_| (), &|_| ());
/// assert_eq!(best.turn, Some("2:1".parse()?));
/// # Ok::<(), bouton::text::InputError>(())
/// ```
#[derive(Debug)]
pub struct Engine {
    /// It has the rules, the evaluation, the table and the threads.
    pub solver: Solver,
    /// At a skill of s, the engine plays at random in about 100 - s positions of 100.
    pub skill: u64,
    /// Decides the mistakes, and which of equal moves pure search plays.
    pub seed: u64,
    /// What seeded the last draw for a mistake, and the generator as that draw left it. When the
    /// same position is asked again, the draws go on from there.
    last_draw: Option<(u64, Random)>,
}

/// An engine's answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BestMove {
    /// The turn to play, unless the game is over or its rule is faulty.
    pub turn: Option<Turn>,
    /// Where that turn comes from.
    pub decided_by: DecidedBy,
    /// What the search found: at least one line, with the best first. A mistake does not change them.
    pub solutions: Vec<Solution>,
}

impl Engine {
    /// An engine that makes no mistakes.
    pub fn new(rules: Rules) -> Self {
        Solver::new(rules).into()
    }

    /// Forgets the positions that were searched, and starts its random choices afresh.
    pub fn new_game(&mut self) {
        self.solver.clear();
        self.last_draw = None;
    }

    /// Chooses a turn within `limits`. `on_progress` hears of long work several times a second, and
    /// `on_round` is given the answer so far after each round of deepening.
    pub fn go(
        &mut self,
        position: &Position,
        limits: &Limits,
        mut request: Request,
        on_progress: &mut dyn FnMut(Progress),
        on_round: &dyn Fn(&BestMove),
    ) -> BestMove {
        if self.solver.eval() == Eval::None {
            // Without this, two engines that prove nothing would take one stick after another, and
            // parity would decide every game.
            let mut random = Random::new(self.seed_for(position));
            request.tie_break = self.solver.rules().game.random_turn(position, &mut random);
        }
        let mistake = self.mistake(position, &request.candidates);
        let answer = |solutions: Vec<Solution>| match (&solutions[0].best, &mistake) {
            (Some(_), Some(_)) => {
                BestMove { turn: mistake.clone(), decided_by: DecidedBy::Chance, solutions }
            }
            (best, _) => {
                BestMove { turn: best.clone(), decided_by: solutions[0].decided_by, solutions }
            }
        };
        let on_round = |solutions: &[Solution]| on_round(&answer(solutions.to_vec()));
        answer(self.solver.analyse(position, limits, &request, on_progress, &on_round))
    }

    /// The random turn to play in place of the best, if the engine errs here. It is one of
    /// `candidates`, unless there are none.
    fn mistake(&mut self, position: &Position, candidates: &[Turn]) -> Option<Turn> {
        if self.skill >= 100 {
            return None;
        }
        let seed = self.seed_for(position);
        self.last_draw.take_if(|(last, _)| *last != seed);
        let (_, random) = self.last_draw.get_or_insert_with(|| (seed, Random::new(seed)));
        if random.below(100) < self.skill {
            None
        } else if candidates.is_empty() {
            self.solver.rules().game.random_turn(position, random)
        } else {
            candidates.get(random.below(candidates.len() as u64) as usize).cloned()
        }
    }

    fn seed_for(&self, position: &Position) -> u64 {
        let heaps = position.heaps().iter();
        heaps.fold(mix(self.seed), |hash, &size| mix(hash ^ size).wrapping_add(1))
    }
}

impl From<Solver> for Engine {
    fn from(solver: Solver) -> Self {
        Self { solver, skill: 100, seed: 0, last_draw: None }
    }
}
