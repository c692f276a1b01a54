//! `nim <c|h> <m> <N1> ...`: a person against an engine, in the terminal or in a browser.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{anyhow, ensure};

use crate::app::engine_process::Launch;
use crate::app::files::Recorder;
use crate::app::play::opponent::Opponent;
use crate::app::play::setup::Setup;
use crate::app::program::Failure;
use crate::app::referee::positive_seconds;
use crate::app::terminal;
use crate::game::{Game, Play, Rules};
use crate::solver::Eval;

const USAGE: &str = "nim [OPTIONS] <c|h> <m> <N1> ... <Nk>
       nim [OPTIONS] --gui
       nim <COMMAND>";

#[derive(Debug, clap::Args)]
#[command(override_usage = USAGE, after_help = "Examples:
  nim c 4 1 2 1                             the computer starts, and looks 4 plies ahead
  nim h 2 3 4 5 --eval none                 you start, against plain minimax
  nim h 4 10 --game kayles --play normal    a game that splits heaps
  nim h 4 'kayles(5) + nim(3, 4)'           a sum of games
  nim c 4 3 4 5 --engine 'python3 my.py'    against an engine of your own
  nim --gui                                 in the browser

Type a move as a heap and how many to take: 2 1 or 2:1. A third number splits the heap, and says
how many sticks stay. Where a turn changes several heaps, join its moves with +: 1 3 + 2 3. You can
also type hint, undo, redo, help or quit.")]
pub struct Args {
    /// Who moves first: c for the computer, h for the human
    #[arg(value_name = "c|h", allow_negative_numbers = true)]
    first: Option<String>,
    /// How many plies the computer looks ahead. A ply is one move by one player
    #[arg(value_name = "m", allow_negative_numbers = true)]
    depth: Option<String>,
    /// The sticks in each heap, or a sum of games such as 'kayles(5) + nim(3, 4)'
    #[arg(value_name = "N", allow_negative_numbers = true)]
    heaps: Vec<String>,
    /// A game's name such as kayles, a subtraction set such as sub:1,3,4, an octal code such as
    /// 0.137, or a rule such as 'n -> n-1 | n-4'. `bouton games` lists them all [default: nim]
    #[arg(long)]
    game: Option<Game>,
    /// misere (the last move loses) or normal (it wins)
    #[arg(long, default_value = "misere")]
    play: Play,
    /// What judges a position m plies ahead: exact (theory) or none (pure minimax)
    #[arg(long, default_value = "exact")]
    eval: Eval,
    /// From 0 to 100: below 100 the computer errs on purpose
    #[arg(long, default_value = "100", value_parser = Setup::read_skill, allow_negative_numbers = true)]
    skill: u64,
    /// Make the computer's errors the same in every game
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play against this engine. It is split into words as a shell would, but no shell runs
    #[arg(long, value_name = "CMD", value_parser = Launch::from_command_line)]
    engine: Option<Launch>,
    /// How long that engine may think before it is told to move
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = positive_seconds)]
    #[arg(allow_negative_numbers = true)]
    timeout: Duration,
    /// Add each finished game to this file, as a line of JSON
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Play in the browser. Arguments that are left out are h, 4 and the game's usual heaps
    #[arg(long)]
    gui: bool,
    /// Serve the page on this port, not on any free one
    #[arg(long, requires = "gui")]
    port: Option<u16>,
    /// Print the page's address, and do not open a browser
    #[arg(long, requires = "gui")]
    no_open: bool,
}

impl Args {
    fn setup(&self) -> anyhow::Result<Setup> {
        let Self { play, eval, skill, seed, .. } = *self;
        let missing = match (&self.first, &self.depth) {
            (None, _) => "who starts, how far the computer looks, and the heaps",
            (_, None) => "how many plies the computer looks ahead, and the heaps",
            _ => "how many sticks are in each heap, after the depth",
        };
        let mut setup = Setup { eval, skill, seed, ..Setup::default() };
        if let Some(word) = &self.first {
            setup.first =
                word.parse().map_err(|why| anyhow!("{why}, or a command such as match"))?;
        }
        if let Some(word) = &self.depth {
            setup.depth = Setup::read_depth(word)?;
        }
        let (game, start) = if self.heaps.is_empty() {
            ensure!(self.gui, "say {missing}");
            let game = self.game.clone().unwrap_or_default();
            (game.clone(), Setup::usual_start(&game))
        } else {
            Setup::read_start(self.game.clone(), &self.heaps)?
        };
        Ok(Setup { rules: Rules { game, play }, start, ..setup })
    }
}

pub fn run(args: Args) -> Result<(), Failure> {
    if args.gui && cfg!(not(feature = "gui")) {
        return Err(Failure::failed(
            "this nim was built without the browser page; install it again with --features gui",
        ));
    }
    let setup = args.setup().map_err(|why| {
        Failure::BadInput(format!(
            "{why}\n\nUsage: {USAGE}\n\nExample: nim c 4 1 2 1\n\
             The computer starts, looks 4 plies ahead, and the heaps hold 1, 2 and 1.\n\
             For more, try nim --help."
        ))
    })?;
    setup.check_rule().map_err(Failure::bad_input)?;
    let recorder = args.record.as_deref().map(|path| Recorder::open(path, |_| Ok(())));
    let recorder = recorder.transpose()?;
    let opponent = Opponent::new(args.engine.unwrap_or_default(), args.timeout, setup);
    #[cfg(feature = "gui")]
    if args.gui {
        let port = args.port.unwrap_or(0);
        return crate::app::page::server::serve(opponent, recorder, port, !args.no_open);
    }
    terminal::play(opponent, recorder)
}
