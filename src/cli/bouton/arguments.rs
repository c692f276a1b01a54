//! The arguments that several subcommands share: the rules, the heaps and the solver's settings.

use anyhow::{Context, ensure};
use clap::builder::{ValueParser, ValueParserFactory};

use crate::app::program::{Failure, Work, WorkArgs, warn};
use crate::game::{Game, Play, Position, Rules};
use crate::games::read_position;
use crate::solver::{Eval, Solver};
use crate::text::{InputError, parse_number};

/// The mebibytes for searched positions, unless `--hash` is given.
pub const DEFAULT_HASH: usize = 64;

/// The rules, and the means to solve under them.
#[derive(Debug, clap::Args)]
pub struct Setup {
    /// A name from `bouton games`, a subtraction set (sub:1,3,4), an octal code (0.137) or a rule
    /// ('n -> n-1 | n-4') [default: nim]
    #[arg(long)]
    game: Option<Game>,
    /// misere (the last to move loses) or normal (the last to move wins)
    #[arg(long, default_value = "misere")]
    play: Play,
    /// exact (theory where it is known) or none (search alone)
    #[arg(long, default_value = "exact")]
    pub eval: Eval,
    /// Memory for searched positions [default: 64, or as much as a checkpoint needs]
    #[arg(long, value_name = "MIB")]
    pub hash: Option<usize>,
    #[command(flatten)]
    work: WorkArgs,
}

impl Setup {
    /// Starts the clock, and gives the solver.
    pub fn start(&self) -> Result<(Solver, Work), Failure> {
        let rules = Rules { game: self.game.clone().unwrap_or_default(), play: self.play };
        let mut solver =
            Solver::with_hash(rules, self.hash.unwrap_or(DEFAULT_HASH)).context("--hash")?;
        solver.set_eval(self.eval);
        solver.set_threads(self.work.threads.into());
        Ok((solver, Work::start(&self.work)))
    }

    /// The position that the arguments spell, as `1 2 1` or `1,2,1`. A sum, such as
    /// `kayles(5) + nim(3, 4)`, also sets the game.
    pub fn position(&mut self, heaps: &[String]) -> anyhow::Result<Position> {
        let (game, position) = read_position(self.game.take(), heaps)?;
        self.game = Some(game);
        Ok(position)
    }
}

/// A game of independent heaps, given either bare or by `--game`.
#[derive(Debug, clap::Args)]
#[group(required = true, multiple = false)]
pub struct HeapGameArg {
    /// A name such as kayles, an octal code such as 0.137, a set such as sub:1,3,4, or a rule
    #[arg(value_name = "GAME", value_parser = read_independent)]
    bare: Option<Game>,
    /// The game, in place of the bare argument
    #[arg(long, value_parser = read_independent)]
    game: Option<Game>,
}

impl HeapGameArg {
    pub fn into_game(self) -> Game {
        self.bare.or(self.game).expect("clap requires one of them")
    }
}

pub const TIME_RAN_OUT: &str = "the time ran out";

/// Warns, before the work starts, that `--max-heap` asks for more than is ever computed.
pub fn warn_past_limit(max_heap: u64, limit: u64) {
    if max_heap > limit {
        warn(format!(
            "--max-heap {max_heap} is past the limit: no heap beyond {limit} is computed"
        ));
    }
}

/// Reads a flag's number, whose digits may be grouped.
pub fn whole_number(text: &str) -> Result<u64, InputError> {
    parse_number(text, "this value")
}

/// Reads a game, for every argument of both programs that holds one.
///
/// The shell cuts `--game sub:1, 3, 8 22` after `sub:1,` and the other numbers would pass for
/// heaps. Nothing cuts a name in a record or in the protocol, so there a last comma does no harm.
fn read_game(text: &str) -> anyhow::Result<Game> {
    let is_cut = text.contains(':') && text.ends_with(',');
    ensure!(!is_cut, "the set ends in a comma: quote it, or leave out the spaces");
    Ok(text.parse()?)
}

/// Reads a game whose heaps must be independent.
fn read_independent(text: &str) -> anyhow::Result<Game> {
    Ok(read_game(text)?.with_independent_heaps()?)
}

impl ValueParserFactory for Game {
    type Parser = ValueParser;

    fn value_parser() -> ValueParser {
        ValueParser::new(read_game)
    }
}
