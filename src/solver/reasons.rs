//! Why a position has its outcome, in words that a student can check.
//!
//! [`Solver::explain`] gives the facts of the position in a sentence or two. [`Solver::reason`] puts
//! the rule that they rest on before them, and adds the binary columns. Where there is no such rule,
//! it gives the answer to each reply.

use std::fmt::{self, Write};

use rustc_hash::FxHashSet;

use super::{DecidedBy, Solution, Solver};
use crate::game::{Formula, Part, Play, Position, Theorem, Turn};
use crate::search::{Limits, Outcome};
use crate::text::{join_list, pluralize};
use crate::theory::Theory;
use crate::theory::quotient::Quotient;

/// The most rows of [`Columns`].
const MAX_ROWS: usize = 20;
/// The most replies that are listed, and the most turns that are looked at to find them.
const MAX_REPLIES: usize = 12;
const MAX_TURNS_TRIED: usize = 200;
/// The most heaps that are looked at over all those turns, beyond the first.
const MAX_HEAPS_TRIED: usize = 100_000;
/// A position with more heaps than this is not written out in a sentence.
const MAX_HEAPS_WRITTEN: usize = 12;

/// Why a move wins, or why a position is lost. [`Solver::reason`] gives it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reason {
    /// Paragraphs: the rule in plain words, and then what it says of this position.
    pub text: Vec<String>,
    /// The binary columns of the position, and those after the winning move, wherever they decide
    /// the outcome.
    pub columns: Vec<Columns>,
    /// Where no rule explains the outcome, the loser's first few moves, each with its answer.
    pub replies: Vec<Reply>,
    /// What proves the outcome, if that is theory which the text leaves out.
    pub theory: Option<String>,
}

/// Numbers that are written in binary, one below another. The position is lost just if each column
/// has a multiple of `modulus` ones.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Columns {
    /// Which position they show: `Now`, or as in `After 1:2`.
    pub title: String,
    /// What the numbers are: `sticks` or `nim-value`.
    pub label: &'static str,
    /// The name and the number of each of the first 20 heaps that count, or parts of a sum.
    pub rows: Vec<(String, u128)>,
    /// How many more rows there would be.
    pub more: usize,
    /// The ones in each column, from the highest, over all the rows.
    pub ones: Vec<usize>,
    /// It is 2, except in Moore's Nim.
    pub modulus: usize,
}

/// A move in a lost position, and how it is beaten.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply {
    /// The loser's move.
    pub turn: Turn,
    /// The winning answer. In misère play, a move that ends the game needs none.
    pub answer: Option<Turn>,
    /// Both of them in a sentence.
    pub text: String,
}

impl Reason {
    fn only(sentence: String) -> Self {
        Self { text: vec![sentence], ..Self::default() }
    }
}

impl Columns {
    fn new(
        title: String,
        label: &'static str,
        modulus: usize,
        numbers: &[(usize, u128)],
        name: impl Fn(usize) -> String,
    ) -> Self {
        let width = numbers.iter().fold(1, |any, (_, number)| any | number).ilog2() + 1;
        let ones = |bit| numbers.iter().filter(|(_, number)| number >> bit & 1 == 1).count();
        let rows = numbers.iter().take(MAX_ROWS).map(|&(index, number)| (name(index), number));
        Self {
            title,
            label,
            rows: rows.collect(),
            more: numbers.len().saturating_sub(MAX_ROWS),
            ones: (0..width).rev().map(ones).collect(),
            modulus,
        }
    }

    /// `number` in binary, with a digit for each column.
    pub fn bits(&self, number: u128) -> String {
        format!("{number:0width$b}", width = self.ones.len())
    }

    /// For each column, whether its ones are no multiple of the modulus.
    pub fn unbalanced(&self) -> Vec<bool> {
        self.ones.iter().map(|ones| ones % self.modulus != 0).collect()
    }

    /// The xor of all the rows, if the modulus is 2.
    pub fn nim_sum(&self) -> Option<u128> {
        let digits = self.ones.iter().map(|ones| (ones % 2) as u128);
        (self.modulus == 2).then(|| digits.fold(0, |sum, digit| 2 * sum + digit))
    }
}

/// What proves the outcome of a position.
enum Proof<'a> {
    /// The nim-value of each heap, and the formula that gives them, if one does.
    HeapValues(Vec<u128>, Option<&'a dyn Formula>),
    /// The nim-value of each part of a sum.
    PartValues(Vec<u128>),
    /// The theorem of the one part of a sum whose nim-value is not known. The other parts cancel.
    OnePart(Part<'a>, &'a dyn Theorem),
    Quotient(&'a Quotient),
    Theorem(&'a dyn Theorem),
    Search,
}

impl Solver {
    /// Why `solution`, which this solver gave for `position`, is as it is, in a sentence or two.
    pub fn explain(&self, position: &Position, solution: &Solution) -> String {
        let winning = solution.winning_turn();
        match solution.decided_by {
            DecidedBy::GameOver => format!("The player to move {}.", self.has_no_move()),
            DecidedBy::Theory | DecidedBy::Search => {
                self.facts(&self.proof(position), position, winning)
            }
            DecidedBy::Guess | DecidedBy::Chance => match &solution.why_unknown {
                Some(why) => format!("Nothing is proved: {why}."),
                None => format!("Nothing is forced within {}.", pluralize(solution.depth, "move")),
            },
        }
    }

    /// Why the move of `solution` wins, why the position is lost, or why nothing is proved. This
    /// solver must have just given `solution` for `position`.
    ///
    /// ```
    /// use bouton::game::{Play, Rules};
    /// use bouton::search::Limits;
    /// use bouton::solver::Solver;
    ///
    /// let mut solver = Solver::new(Rules { game: "nim".parse()?, play: Play::Normal });
    /// let (position, limits) = ("3 4 5".parse()?, Limits::default());
    /// let solution = solver.solve(&position, &limits, &mut |_| ());
    /// let reason = solver.reason(&position, &solution, &limits);
    /// assert_eq!(reason.columns[0].ones, [2, 1, 2]);
    /// assert_eq!(reason.columns[1].title, "After 1:2");
    /// assert_eq!(reason.columns[1].ones, [2, 0, 2]);
    /// # Ok::<(), bouton::text::InputError>(())
    /// ```
    pub fn reason(&mut self, position: &Position, solution: &Solution, limits: &Limits) -> Reason {
        let facts = self.explain(position, solution);
        if !solution.outcome.is_proved() || solution.decided_by == DecidedBy::GameOver {
            return Reason::only(facts);
        }
        let winning = solution.winning_turn();
        let after = winning.map(|turn| self.rules.game.after(position, turn));
        let lost = after.as_ref().unwrap_or(position);
        let proof = self.proof(position);
        let mut reason = Reason { text: self.rule(&proof), ..Reason::default() };
        if reason.text.is_empty() {
            reason = self.reason_by_replies(winning, lost, limits);
            reason.theory = (solution.decided_by == DecidedBy::Theory).then_some(facts);
        } else {
            reason.text.push(facts);
            reason.columns.extend(self.columns(&proof, position, "Now".to_owned()));
            if let Some(turn) = winning {
                let proof_after = self.proof(lost);
                reason.columns.extend(self.columns(&proof_after, lost, format!("After {turn}")));
                // A theorem speaks of one position at a time.
                if matches!(proof, Proof::Theorem(_) | Proof::OnePart(..)) {
                    let (left, facts) = (self.written(lost), self.facts(&proof_after, lost, None));
                    reason.text.push(format!("The move {turn} leaves {left}. {facts}"));
                }
            }
        }
        // The replies may meet a fault in the rule that the proof did not.
        let fault = self.rules.game.fault();
        fault.map_or(reason, |fault| Reason::only(format!("Nothing is proved: {fault}.")))
    }

    fn proof<'a>(&'a self, position: &'a Position) -> Proof<'a> {
        let proof = self.theory().and_then(|theory| match theory {
            Theory::Heaps(heaps) if heaps.quotient().is_none() => {
                Some(Proof::HeapValues(heaps.heap_values(position)?, heaps.formula()))
            }
            _ if !theory.outcome(position).is_proved() => None,
            Theory::Heaps(heaps) => heaps.quotient().map(Proof::Quotient),
            Theory::Theorem(_) => self.rules.game.theorem().map(Proof::Theorem),
            Theory::Sum(..) => match theory.deciding_part(position) {
                Some((part, _)) => part.game.theorem().map(|theorem| Proof::OnePart(part, theorem)),
                None => theory.part_values(position).collect::<Option<_>>().map(Proof::PartValues),
            },
        });
        proof.unwrap_or(Proof::Search)
    }

    /// The rule that `proof` rests on, in paragraphs. There are none if a student could not check
    /// the proof by hand.
    fn rule(&self, proof: &Proof) -> Vec<String> {
        const NIM_VALUE: &str = "the least number, from 0 up, that is not the nim-value of anything \
            that one move leaves of it";
        let by_columns = |numbers: &str| {
            format!(
                "Write the {numbers} in binary, one below another. Their nim-sum has a 1 under each \
                 column that has an odd number of 1s. The player to move loses just if it is 0: \
                 every move then makes some column odd, and in any other position some move \
                 makes them all even."
            )
        };
        match proof {
            Proof::HeapValues(_, formula) => {
                let (noun, mut text) = if is_nim(*formula) {
                    ("heap", vec![by_columns("heaps")])
                } else {
                    let values = format!(
                        "Each heap has a nim-value: {NIM_VALUE}. Several heaps have the nim-sum of \
                         their values."
                    );
                    ("value", vec![values, by_columns("values")])
                };
                if self.rules.play == Play::Misere {
                    text.push(format!(
                        "Misère play has one exception. When no {noun} is above 1, the columns do \
                         not count, and the player to move loses just if the number of {noun}s of \
                         1 is odd. So a move into such a position must leave an odd number."
                    ));
                }
                text
            }
            Proof::PartValues(_) | Proof::OnePart(..) => {
                let values = format!("Each part of a sum has a nim-value: {NIM_VALUE}.");
                let mut text = vec![values, by_columns("values")];
                if let Proof::OnePart(_, theorem) = proof {
                    text.extend(theorem.statement(Play::Normal));
                }
                text
            }
            Proof::Theorem(theorem) => Vec::from_iter(theorem.statement(self.rules.play)),
            Proof::Quotient(_) | Proof::Search => Vec::new(),
        }
    }

    /// What `proof` says of `position`, which is lost unless it has a `winning` turn.
    fn facts(&self, proof: &Proof, position: &Position, winning: Option<&Turn>) -> String {
        let (game, play) = (&self.rules.game, self.rules.play);
        let after = winning.map(|turn| (turn, game.after(position, turn)));
        let facts = match proof {
            Proof::HeapValues(values, formula) => {
                let values_of = |after| self.theory.heaps()?.heap_values(&after);
                let after = after.and_then(|(turn, after)| Some((turn, values_of(after)?)));
                facts_of_heaps(values, *formula, play, after).ok()
            }
            Proof::PartValues(values) => Some(self.facts_of_parts(values, position, after)),
            Proof::OnePart(part, theorem) => {
                let (name, facts) = (part.written(), theorem.reason(&part.position, play));
                Some(format!("The nim-sum of the other parts is 0, so {name} decides. {facts}"))
            }
            Proof::Quotient(quotient) => facts_of_quotient(quotient, position, after),
            Proof::Theorem(theorem) => Some(theorem.reason(position, play)),
            Proof::Search => None,
        };
        facts.unwrap_or_else(|| match winning {
            Some(turn) => format!("Search proves that every reply to {turn} loses."),
            None => "Search proves that every move has a winning reply.".to_owned(),
        })
    }

    fn facts_of_parts(
        &self,
        values: &[u128],
        position: &Position,
        after: Option<(&Turn, Position)>,
    ) -> String {
        let (game, total) = (&self.rules.game, nim_sum(values));
        let parts = || game.parts(position).zip(values);
        let stated =
            join_list(parts().map(|(part, value)| format!("{} = {value}", part.written())), "and");
        let changed = after.and_then(|(turn, after)| {
            let mut pairs = parts().zip(game.parts(&after));
            let ((_, value), new) = pairs.find(|((old, _), new)| old.position != new.position)?;
            Some(format!("{turn} leaves {} = {}", new.written(), value ^ total))
        });
        let ending = match changed {
            Some(change) => {
                format!(". The move {change}, and the nim-sum is 0, which loses for the opponent.")
            }
            None => ", which loses for the player to move.".to_owned(),
        };
        format!("The parts have the nim-values {stated}: the nim-sum is {total}{ending}")
    }

    /// The binary columns of `position`, if they decide it.
    fn columns(&self, proof: &Proof, position: &Position, title: String) -> Option<Columns> {
        let (game, play, heaps) = (&self.rules.game, self.rules.play, position.heaps());
        let heap_name = |index| format!("heap {}", index + 1);
        let columns = match proof {
            Proof::HeapValues(values, _) if is_misere_exception(values, play) => return None,
            Proof::HeapValues(values, formula) => {
                let label = if is_nim(*formula) { "sticks" } else { "nim-value" };
                let numbers = values.iter().copied().enumerate();
                let numbers: Vec<_> = numbers.filter(|&(index, _)| heaps[index] > 0).collect();
                Columns::new(title, label, 2, &numbers, heap_name)
            }
            Proof::PartValues(values) => {
                let parts: Vec<_> = game.parts(position).collect();
                let numbers: Vec<_> = values.iter().copied().enumerate().collect();
                Columns::new(title, "nim-value", 2, &numbers, |index| parts[index].written())
            }
            Proof::Theorem(theorem) => {
                let (indices, modulus) = theorem.binary_heaps(position, play)?;
                let numbers: Vec<_> =
                    indices.into_iter().map(|index| (index, heaps[index].into())).collect();
                Columns::new(title, "sticks", modulus, &numbers, heap_name)
            }
            Proof::OnePart(..) | Proof::Quotient(_) | Proof::Search => return None,
        };
        Some(columns).filter(|columns| !columns.rows.is_empty())
    }

    /// The answer to each move in the `lost` position, which the `winning` turn leaves if there is
    /// one.
    fn reason_by_replies(
        &mut self,
        winning: Option<&Turn>,
        lost: &Position,
        limits: &Limits,
    ) -> Reason {
        let game = self.rules.game.clone();
        let opening = match winning {
            Some(turn) if game.is_over(lost) => {
                return Reason::only(format!("After {turn} the opponent {}.", self.has_no_move()));
            }
            Some(turn) => format!(
                "The move {turn} leaves {}, in which every move of the opponent loses.",
                self.written(lost)
            ),
            None => "Every move in this position loses.".to_owned(),
        };
        let (mut replies, mut seen) = (Vec::new(), FxHashSet::default());
        let (mut has_repeats, mut has_more) = (false, false);
        let max_tried = MAX_TURNS_TRIED.min(1 + MAX_HEAPS_TRIED / lost.heaps().len().max(1));
        for (tried, turn) in game.turns(lost).enumerate() {
            let after = game.after(lost, &turn);
            let is_in_reach = tried < max_tried && limits.check().is_ok();
            if is_in_reach && !seen.insert(game.standard_form(&after)) {
                has_repeats = true;
            } else if is_in_reach
                && replies.len() < MAX_REPLIES
                && let Some(reply) = self.reply(turn, &after, limits)
            {
                replies.push(reply);
            } else {
                has_more = true;
                break;
            }
        }
        let mut text = vec![opening];
        if replies.iter().any(|reply| reply.answer.is_some()) {
            text.push("Each answer leaves a lost position again, and so on to the end.".to_owned());
        }
        if has_repeats {
            text.push("Of the moves that come to the same, only one is listed.".to_owned());
        }
        if has_more && !replies.is_empty() {
            text.push("There are more moves than are listed.".to_owned());
        }
        Reason { text, replies, ..Reason::default() }
    }

    /// How `turn`, which leads to `after`, is beaten, if that is found within the limits.
    fn reply(&mut self, turn: Turn, after: &Position, limits: &Limits) -> Option<Reply> {
        let solution = self.solve(after, limits, &mut |_| ());
        let game = &self.rules.game;
        let text = match &solution.best {
            _ if solution.outcome != Outcome::Win => return None,
            None => format!("The move {turn} {}, and so loses.", game.last_turn_in_words()),
            Some(answer) => {
                let next = game.after(after, answer);
                let effect = if game.is_over(&next) {
                    format!("{}, and so wins", game.last_turn_in_words())
                } else {
                    format!("leaves {}", self.written(&next))
                };
                let after = self.written(after);
                format!("The move {turn} leaves {after}, and the answer {answer} {effect}.")
            }
        };
        Some(Reply { turn, answer: solution.best, text })
    }

    fn has_no_move(&self) -> &'static str {
        match self.rules.play {
            Play::Misere => "has no move, which in misère play wins",
            Play::Normal => "has no move, which in normal play loses",
        }
    }

    /// A position as it stands in a sentence.
    fn written(&self, position: &Position) -> String {
        match position.heaps().len() {
            ..=MAX_HEAPS_WRITTEN => self.rules.game.show(position),
            heaps => format!("a position of {heaps} heaps"),
        }
    }
}

/// Whether each heap is its own nim-value.
fn is_nim(formula: Option<&dyn Formula>) -> bool {
    formula.is_some_and(|formula| formula.statement().is_none())
}

fn is_misere_exception(values: &[u128], play: Play) -> bool {
    play == Play::Misere && values.iter().all(|&value| value <= 1)
}

fn nim_sum(values: &[u128]) -> u128 {
    values.iter().fold(0, |xor, value| xor ^ value)
}

/// `after` is the winning turn, if there is one, with the values that it leaves.
fn facts_of_heaps(
    values: &[u128],
    formula: Option<&dyn Formula>,
    play: Play,
    after: Option<(&Turn, Vec<u128>)>,
) -> Result<String, fmt::Error> {
    let mut text = String::with_capacity(192);
    let noun = if is_nim(formula) {
        text.push_str("By Bouton's rule: ");
        "heap"
    } else {
        if let Some(statement) = formula.and_then(Formula::statement) {
            write!(text, "{statement} ")?;
        }
        let have =
            if values.len() == 1 { "heap has the nim-value" } else { "heaps have the nim-values" };
        write!(text, "The {have} {}: ", join_list(values, "and"))?;
        "value"
    };
    write_nim_sum(&mut text, values, play, noun)?;
    if let Some((turn, values)) = after {
        write!(text, ". After {turn} ")?;
        write_nim_sum(&mut text, &values, play, noun)?;
        text.push_str(", which loses for the opponent.");
    } else {
        text.push_str(", which loses for the player to move.");
    }
    Ok(text)
}

fn write_nim_sum(text: &mut String, values: &[u128], play: Play, noun: &str) -> fmt::Result {
    if is_misere_exception(values, play) {
        let ones = values.iter().filter(|&&value| value == 1).count() as u64;
        let verb = if ones == 1 { "is" } else { "are" };
        let parity = if ones % 2 == 1 { "odd" } else { "even" };
        let ones = pluralize(ones, noun);
        write!(text, "no {noun} is above 1 and there {verb} {ones} of 1, an {parity} number")
    } else if play == Play::Misere {
        write!(text, "some {noun} is above 1 and the nim-sum is {}", nim_sum(values))
    } else {
        write!(text, "the nim-sum is {}", nim_sum(values))
    }
}

fn facts_of_quotient(
    quotient: &Quotient,
    position: &Position,
    after: Option<(&Turn, Position)>,
) -> Option<String> {
    let word = |position: &Position| {
        Some(quotient.word(quotient.product(position.heaps().iter().copied())?))
    };
    let extent = match quotient.period() {
        Some(_) => String::new(),
        None => format!(" of heaps up to {}", quotient.last_heap()),
    };
    let ending = match after {
        Some((turn, after)) => format!(
            "which is not among the losing elements (the P-portion). After {turn} it has {}, which \
             is.",
            word(&after)?
        ),
        None => "which is in the P-portion and so loses for the player to move.".to_owned(),
    };
    let (order, element) = (quotient.order(), word(position)?);
    Some(format!(
        "In the misère quotient{extent}, of order {order}, the position has the element {element}, \
         {ending}"
    ))
}
