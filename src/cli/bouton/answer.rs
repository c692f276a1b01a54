//! How `bouton solve` prints an answer, as text or as a line of JSON.

use std::io::{self, Write};

use serde::Serialize;
use serde_with::{As, DisplayFromStr, skip_serializing_none};

use crate::game::{Position, Rules, Turn};
use crate::search::Outcome;
use crate::solver::{DecidedBy, Solution, Solver, WinningMoves};

/// What was found of one position.
pub struct Answer<'a> {
    pub position: &'a Position,
    /// The plies that `--depth` allowed.
    pub depth: Option<u64>,
    pub solution: Solution,
    /// Only `--all` asks for these.
    pub winning: Option<WinningMoves>,
    /// Only JSON asks for this.
    pub value: Option<u128>,
}

/// The form of the answers, with what each says of the rules, which is worked out only once.
pub enum Format {
    Text { rules: String },
    Json { game: String, play: String },
}

impl Format {
    pub fn new(rules: &Rules, json: bool) -> Self {
        if json {
            Self::Json { game: rules.game.to_string(), play: rules.play.to_string() }
        } else {
            Self::Text { rules: format!("The rules are {rules}: whoever {}.", rules.ending()) }
        }
    }

    pub fn write(&self, out: &mut impl Write, answer: &Answer, solver: &Solver) -> io::Result<()> {
        match self {
            Self::Text { rules } => write_text(out, answer, solver, rules),
            Self::Json { game, play } => {
                write_json(out, &JsonAnswer::new(answer, solver, game, play))
            }
        }
    }

    /// Writes what stands in the place of the answer to a bad line.
    pub fn write_error(&self, out: &mut impl Write, line: u64, error: &str) -> io::Result<()> {
        match self {
            Self::Text { .. } => writeln!(out, "line {line}: error: {error}"),
            Self::Json { .. } => write_json(out, &JsonError { line, error }),
        }
    }
}

#[skip_serializing_none]
#[derive(Serialize)]
struct JsonAnswer<'a> {
    heaps: &'a [u64],
    #[serde(with = "As::<DisplayFromStr>")]
    outcome: Outcome,
    #[serialize_always]
    #[serde(rename = "move", with = "As::<Option<DisplayFromStr>>")]
    best: Option<Turn>,
    #[serde(with = "As::<Option<Vec<DisplayFromStr>>>")]
    moves: Option<Vec<&'a Turn>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    more: bool,
    game: &'a str,
    play: &'a str,
    value: Option<u128>,
    /// In a sum, the nim-value of each term.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    values: Vec<Option<u128>>,
    depth: Option<u64>,
    /// Under `--depth`, how long a proved game lasts if the winner hurries and the loser delays.
    plies: Option<u64>,
}

impl<'a> JsonAnswer<'a> {
    fn new(
        Answer { position, depth, solution, winning, value }: &'a Answer,
        solver: &Solver,
        game: &'a str,
        play: &'a str,
    ) -> Self {
        Self {
            heaps: position.heaps(),
            outcome: solution.outcome,
            best: solution.best.clone(),
            moves: winning.as_ref().map(|winning| winning.moves.iter().collect()),
            more: winning.as_ref().is_some_and(|winning| winning.more || !winning.complete),
            game,
            play,
            value: *value,
            values: solver.part_values(position),
            depth: *depth,
            plies: depth.and(solution.best.as_ref().map_or(Some(0), |_| solution.distance())),
        }
    }
}

#[derive(Serialize)]
struct JsonError<'a> {
    line: u64,
    error: &'a str,
}

/// Nothing here can steer a terminal, since an error has already escaped the words that it quotes.
/// So this does without `program::json`, whose second look at every string would slow a long list.
fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}

fn write_text(
    out: &mut impl Write,
    Answer { position, solution, winning, .. }: &Answer,
    solver: &Solver,
    rules: &str,
) -> io::Result<()> {
    let game = &solver.rules().game;
    // Independent heaps are shown as their sizes, which need not be put in a string first.
    if game.has_independent_heaps() {
        write!(out, "{position}: ")?;
    } else {
        write!(out, "{}: ", game.show(position))?;
    }
    match (solution.outcome, &solution.best) {
        (Outcome::Win, Some(best)) => {
            let words = game.in_words(position, best);
            writeln!(out, "win for the player to move, by {best} ({words})")
        }
        (Outcome::Unknown, Some(best)) => {
            writeln!(out, "unknown; a move to try is {best}")
        }
        (outcome, _) if solution.decided_by == DecidedBy::GameOver => {
            writeln!(out, "{outcome} for the player to move; the game is over")
        }
        (outcome, _) => writeln!(out, "{outcome} for the player to move"),
    }?;
    writeln!(out, "  {} {rules}", solver.explain(position, solution))?;
    if let Some(winning) = winning.as_ref().filter(|winning| !winning.moves.is_empty()) {
        write!(out, "  Winning moves:")?;
        winning.moves.iter().try_for_each(|turn| write!(out, " {turn}"))?;
        let rest = match (winning.more, winning.complete) {
            (true, _) => ", and more",
            (false, false) => ", and perhaps more",
            (false, true) => "",
        };
        writeln!(out, "{rest}")?;
    }
    Ok(())
}
