//! `bouton solve`: who wins a position, or each position of a file.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, StdoutLock, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{anyhow, bail};
use clap::builder::ArgPredicate;
use itertools::Itertools;
use parking_lot::Mutex;
use serde::Serialize;

use super::arguments::{DEFAULT_HASH, Setup, whole_number};
use crate::app::checkpoint::{Checkpoint, CheckpointArgs};
use crate::app::files::{BackgroundReader, input_name};
use crate::app::program::{Failure, Work, warn};
use crate::game::{Game, Position, PositionList, Rules};
use crate::games::read_sum;
use crate::search::{DecidedBy, Limits, Outcome};
use crate::solver::{Eval, Solution, Solver, WinningMoves};
use crate::text::{LineError, decode, pluralize};

/// The most winning moves that `--all` lists.
const MAX_MOVES: usize = 1000;
/// The longest that an answer waits in the buffer while more are found.
const MAX_BUFFER_TIME: Duration = Duration::from_millis(100);

/// Say who wins a position, by which move, and why
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  bouton solve 3 4 5
  bouton solve --game kayles --play normal --all 10 4
  bouton solve --play normal 'kayles(5) + nim(3, 4)'
  bouton solve --play normal --game 'n -> n-k for k in 1..n//2' 9 14 22
  bouton solve --depth 3 1 2 1
  seq 100 | bouton solve --game dawson-chess --json --file -
  bouton solve --game grundy --hash 4096 --checkpoint grundy.ckpt 270")]
#[command(mut_arg("eval", |eval| eval.default_value_if("depth", ArgPredicate::IsPresent, "none")))]
pub struct Args {
    /// The sizes of the heaps, or a sum of games such as 'kayles(5) + nim(3, 4)'
    #[arg(value_name = "N", required_unless_present = "file", conflicts_with = "file")]
    heaps: Vec<String>,
    /// Solve a position a line from this file, or from stdin if it is -
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// Answer a bad line of the file with its error, and go on to the next
    #[arg(long, conflicts_with = "heaps")]
    keep_going: bool,
    /// List every winning move, up to 1000
    #[arg(long)]
    all: bool,
    /// Print a line of JSON for each position
    #[arg(long)]
    json: bool,
    /// Say only what minimax to this many plies proves, with no theory: win, loss or unknown
    #[arg(long, value_name = "M", value_parser = whole_number)]
    depth: Option<u64>,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    checkpoint: CheckpointArgs,
}

pub fn run(mut args: Args) -> Result<(), Failure> {
    let position = args.file.is_none().then(|| args.setup.position(&args.heaps)).transpose()?;
    if args.depth.is_some() && args.setup.eval == Eval::Exact {
        return Err(Failure::bad_input("--depth uses no theory, so leave out --eval exact"));
    }
    let (mut solver, work) = args.setup.start()?;
    let checkpoint = args.checkpoint.open("solve", solver.rules())?;
    let checkpoint =
        checkpoint.map(|file| go_on_from(file, &mut solver, args.setup.hash)).transpose()?;
    let out = &RefCell::new(BufWriter::with_capacity(1 << 16, io::stdout().lock()));
    let mut run = Run {
        args: &args,
        rules_text: rules_text(solver.rules(), args.json),
        game: solver.rules().game.clone(),
        solver,
        has_checkpoint: checkpoint.is_some(),
        in_sum: false,
        limits: Limits { depth: args.depth, ..work.limits.clone() },
        work: &work,
        out,
    };
    let result = match &args.file {
        Some(path) => run.solve_file(path.clone()),
        None => run.solve(&position.unwrap_or_default()),
    };
    let saved = checkpoint.map_or(Ok(()), |file| file.lock().save(|body| run.solver.save(body)));
    let flushed = out.borrow_mut().flush();
    saved?;
    flushed?;
    result?.map_or(Ok(()), |why| Err(work.fell_short(why)))
}

/// Gives `solver` the work in a checkpoint, and has it saved whenever that is due. It is saved from
/// inside the search, which so goes on exactly as it would without a checkpoint.
///
/// A table that is too small would drop a part of the work. So it is doubled until all fits, unless
/// the user has chosen its size with `hash`.
fn go_on_from(
    mut checkpoint: Checkpoint,
    solver: &mut Solver,
    hash: Option<usize>,
) -> Result<Arc<Mutex<Checkpoint>>, Failure> {
    let mut mib = hash.unwrap_or(DEFAULT_HASH);
    while let Err(error) = checkpoint.load(|body| solver.load(body)) {
        if error.kind() != io::ErrorKind::QuotaExceeded {
            return Err(checkpoint.unusable(error));
        } else if hash.is_some() {
            let advice = "give more, or leave it out to get as much as the file needs";
            return Err(checkpoint.unusable(format!("--hash {mib} is too small for it; {advice}")));
        }
        mib = (2 * mib).max((checkpoint.size() >> 20).next_power_of_two() as usize / 2);
        solver.set_hash(mib).map_err(|error| checkpoint.unusable(error))?;
    }
    let checkpoint = Arc::new(Mutex::new(checkpoint));
    let shared = Arc::clone(&checkpoint);
    solver.set_on_poll(move |solver| {
        let mut checkpoint = shared.lock();
        // A failure does not end the work, since the next save may succeed.
        if checkpoint.is_due()
            && let Err(Failure::Failed(message)) = checkpoint.save(|body| solver.save(body))
        {
            warn(message);
        }
    });
    Ok(checkpoint)
}

struct Run<'a> {
    args: &'a Args,
    solver: Solver,
    has_checkpoint: bool,
    /// The game of a line that does not name its own.
    game: Game,
    /// Whether the solver is set to the game of a sum instead.
    in_sum: bool,
    limits: Limits,
    work: &'a Work,
    /// Shared, so that whatever is about to take long can first send the answers so far.
    out: &'a RefCell<BufWriter<StdoutLock<'static>>>,
    /// What each answer says of the rules, which is worked out only once.
    rules_text: String,
}

impl Run<'_> {
    /// Answers each position, and gives the reason why the first that is unsolved is so. A bad line
    /// ends the run or gets an answer of its own, so answer k is always to position k.
    fn solve_file(&mut self, path: PathBuf) -> Result<Option<String>, Failure> {
        let (work, out, name) = (self.work, self.out, input_name(&path));
        let open = move || -> io::Result<Box<dyn Read>> {
            if path == Path::new("-") {
                return Ok(Box::new(io::stdin()));
            }
            let file = File::open(path)?;
            Ok(if file.metadata()?.is_file() { Box::new(decode(file)) } else { Box::new(file) })
        };
        // A script may wait for an answer before it sends the next position.
        let mut list = PositionList::new(BufReader::new(BackgroundReader::new(open, || {
            out.borrow_mut().flush()?;
            if work.is_stopped() { Err(io::ErrorKind::TimedOut.into()) } else { Ok(()) }
        })));
        let (mut flushed, mut line, mut bad_lines, mut unsolved) = (Instant::now(), 0, 0, None);
        while let Some(read) = list.next_with_game(read_sum) {
            if work.is_stopped() {
                let why = format!("the time ran out before line {} of {name}", line + 1);
                return Err(work.fell_short(why));
            }
            let position;
            (line, position) = match read {
                Ok((game, position)) => (list.line(), self.enter(game, position)),
                Err(LineError::Invalid { line, cause }) => (line, Err(cause.into())),
                Err(LineError::Io(error)) => {
                    // The error may be that of the flush before a wait.
                    out.borrow_mut().flush()?;
                    return Err(Failure::BadInput(format!("cannot read {name}: {error}")));
                }
            };
            list.take_notes().into_iter().for_each(|note| warn(format_args!("{name}, {note}")));
            let place = format_args!("{name}, line {line}");
            match position {
                Ok(position) => {
                    let why = self.solve(&position).map_err(|failure| failure.at(place))?;
                    unsolved = unsolved.or_else(|| Some(format!("{place}: {}", why?)));
                }
                Err(why) if !self.args.keep_going => return Err(Failure::bad_input(why).at(place)),
                Err(why) => {
                    bad_lines += 1;
                    let (out, error) = (&mut *out.borrow_mut(), serde_json::json!(why.to_string()));
                    if self.args.json {
                        writeln!(out, r#"{{"line":{line},"error":{error}}}"#)?;
                    } else {
                        writeln!(out, "line {line}: error: {why}")?;
                    }
                }
            }
            if flushed.elapsed() > MAX_BUFFER_TIME {
                out.borrow_mut().flush()?;
                flushed = Instant::now();
            }
        }
        if line == 0 {
            warn(format_args!("{name} has no positions"));
        }
        if bad_lines > 0 && !self.limits.cancel.is_cancelled() {
            unsolved.iter().for_each(warn);
            return Err(anyhow!("{name} has {}", pluralize(bad_lines, "bad line")).into());
        }
        Ok(unsolved)
    }

    /// Sets the solver to a line's game, and passes on its position if that game can have it.
    fn enter(&mut self, sum: Option<Game>, position: Position) -> anyhow::Result<Position> {
        if self.has_checkpoint && sum.as_ref().is_some_and(|sum| *sum != self.game) {
            bail!("a checkpoint holds one game, so a line cannot name its own");
        }
        let was_in_sum = std::mem::replace(&mut self.in_sum, sum.is_some());
        if let Some(game) = sum.or_else(|| was_in_sum.then(|| self.game.clone()))
            && game.name() != self.solver.rules().game.name()
        {
            self.solver.set_rules(Rules { game, play: self.solver.rules().play });
            self.rules_text = rules_text(self.solver.rules(), self.args.json);
        }
        self.solver.rules().game.check_position(&position).map_err(anyhow::Error::msg)?;
        Ok(position)
    }

    /// Writes the answer. If it is not all that was asked for, this gives the reason.
    fn solve(&mut self, position: &Position) -> Result<Option<String>, Failure> {
        let Self { solver, limits, work, out, .. } = self;
        let solution = &solver.solve(position, limits, &mut |progress| {
            // A failure shows again at the next write.
            let _ = out.borrow_mut().flush();
            work.progress.show(progress);
        });
        let winning = self.args.all.then(|| solver.winning_moves(position, MAX_MOVES, limits));
        work.progress.clear();
        solver.rules().game.check_rule()?;
        if self.args.json {
            self.write_json(position, solution, winning.as_ref())?;
        } else {
            self.write_text(position, solution, winning.as_ref())?;
        }
        Ok(if !solution.is_final(&self.limits) {
            Some(self.solver.explain(position, solution))
        } else if winning.is_some_and(|winning| !winning.complete) {
            Some("Not every move was decided, so more may win.".to_owned())
        } else {
            None
        })
    }

    fn write_text(
        &self,
        position: &Position,
        solution: &Solution,
        winning: Option<&WinningMoves>,
    ) -> io::Result<()> {
        let (out, game) = (&mut *self.out.borrow_mut(), &self.solver.rules().game);
        // Independent heaps are shown as their sizes, which `write!` would be slow at in a long list.
        if game.has_independent_heaps()
            && let Some((last, others)) = position.heaps().split_last()
        {
            for (&size, end) in others.iter().map(|size| (size, " ")).chain([(last, ": ")]) {
                write_all(out, [itoa::Buffer::new().format(size), end])?;
            }
        } else {
            write!(out, "{}: ", game.show(position))?;
        }
        match (solution.outcome, &solution.best) {
            (Outcome::Win, Some(best)) => {
                write!(out, "win for the player to move, by {best}")?;
                write_all(out, [" (", &game.in_words(position, best), ")\n"])
            }
            (Outcome::Unknown, Some(best)) => {
                writeln!(out, "unknown; a move to try is {best}")
            }
            (outcome, _) if solution.decided_by == DecidedBy::GameOver => {
                writeln!(out, "{outcome} for the player to move; the game is over")
            }
            (outcome, _) => writeln!(out, "{outcome} for the player to move"),
        }?;
        write_all(out, ["  ", &self.solver.explain(position, solution), &self.rules_text])?;
        if let Some(winning) = winning.filter(|winning| !winning.moves.is_empty()) {
            let rest = match (winning.more, winning.complete) {
                (true, _) => ", and more",
                (false, false) => ", and perhaps more",
                (false, true) => "",
            };
            writeln!(out, "  Winning moves: {}{rest}", winning.moves.iter().format(" "))?;
        }
        Ok(())
    }

    /// The line is written field by field, which is much quicker than a struct of them would be.
    fn write_json(
        &self,
        position: &Position,
        solution: &Solution,
        winning: Option<&WinningMoves>,
    ) -> io::Result<()> {
        let (out, depth) = (&mut *self.out.borrow_mut(), self.limits.depth);
        write_field(out, r#"{"heaps":"#, Some(position.heaps()))?;
        match &solution.best {
            Some(best) => write!(out, r#","outcome":"{}","move":"{best}""#, solution.outcome),
            None => write!(out, r#","outcome":"{}","move":null"#, solution.outcome),
        }?;
        if let Some(WinningMoves { moves, more, complete, .. }) = winning {
            write_field(
                out,
                r#","moves":"#,
                Some(moves.iter().map(ToString::to_string).collect_vec()),
            )?;
            write_field(out, r#","more":"#, (*more || !complete).then_some(true))?;
        }
        out.write_all(self.rules_text.as_bytes())?;
        write_field(out, r#","value":"#, self.solver.nim_value(position, &self.limits))?;
        // In a sum, these are the nim-values of the terms.
        let values = self.solver.part_values(position);
        write_field(out, r#","values":"#, (!values.is_empty()).then_some(values))?;
        write_field(out, r#","depth":"#, depth)?;
        // This is how long a proved game lasts if the winner hurries and the loser delays.
        let plies = if solution.best.is_some() { solution.distance } else { Some(0) };
        write_field(out, r#","plies":"#, depth.and(plies))?;
        out.write_all(b"}\n")
    }
}

fn write_all<const N: usize>(out: &mut impl Write, pieces: [&str; N]) -> io::Result<()> {
    pieces.iter().try_for_each(|piece| out.write_all(piece.as_bytes()))
}

/// Writes `key` and then `value` as JSON, or nothing if there is no value.
fn write_field(out: &mut impl Write, key: &str, value: Option<impl Serialize>) -> io::Result<()> {
    let Some(value) = value else { return Ok(()) };
    out.write_all(key.as_bytes())?;
    Ok(serde_json::to_writer(out, &value)?)
}

fn rules_text(rules: &Rules, json: bool) -> String {
    if json {
        format!(r#","game":{},"play":"{}""#, serde_json::json!(rules.game.to_string()), rules.play)
    } else {
        format!(" The rules are {rules}: whoever {}.\n", rules.ending())
    }
}
