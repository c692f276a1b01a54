//! `bouton solve`: who wins a position, or each position of a file.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, StdoutLock, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::bail;
use parking_lot::Mutex;

use super::answer::{Answer, Format};
use super::arguments::{DEFAULT_HASH, Setup, whole_number};
use crate::app::checkpoint::{Checkpoint, CheckpointArgs};
use crate::app::files::BackgroundReader;
use crate::app::program::{Failure, Work, warn};
use crate::game::{Game, LineError, Position, PositionList, Rules, decode, pluralize};
use crate::games::read_sum;
use crate::search::Limits;
use crate::solver::{Eval, Solver};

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
pub struct Args {
    /// The sizes of the heaps, or a sum of games such as 'kayles(5) + nim(3, 4)'
    #[arg(
        value_name = "N",
        required_unless_present = "file",
        conflicts_with = "file",
        allow_negative_numbers = true
    )]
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
    /// exact (theory where it is known) or none (search alone) [default: exact]
    #[arg(long)]
    eval: Option<Eval>,
    /// Say only what minimax to this many plies proves, with no theory: win, loss or unknown
    #[arg(long, value_name = "M", value_parser = whole_number, allow_negative_numbers = true)]
    depth: Option<u64>,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    checkpoint: CheckpointArgs,
}

pub fn run(mut args: Args) -> Result<(), Failure> {
    let position = args.file.is_none().then(|| args.setup.position(&args.heaps)).transpose()?;
    let eval = match (args.eval, args.depth) {
        (Some(Eval::Exact), Some(_)) => {
            return Err(Failure::bad_input("--depth uses no theory, so leave out --eval exact"));
        }
        (_, Some(_)) => Eval::None,
        (eval, None) => eval.unwrap_or_default(),
    };
    let hash = args.setup.hash;
    let (mut solver, limits, work) = args.setup.start(eval)?;
    let checkpoint = args.checkpoint.open("solve", solver.rules())?;
    let checkpoint = checkpoint.map(|file| go_on_from(file, &mut solver, hash)).transpose()?;
    let out = &RefCell::new(BufWriter::with_capacity(1 << 16, io::stdout().lock()));
    let mut run = Run {
        format: Format::new(solver.rules(), args.json),
        game: solver.rules().game.clone(),
        solver,
        has_checkpoint: checkpoint.is_some(),
        in_sum: false,
        limits: Limits { depth: args.depth, ..limits },
        work: &work,
        out,
        all: args.all,
        unreached: None,
    };
    let result = match args.file {
        Some(path) => run.solve_file(path, args.keep_going),
        None => run.solve(&position.unwrap_or_default()),
    };
    let saved = checkpoint.map_or(Ok(()), |file| file.lock().save(|body| run.solver.save(body)));
    let flushed = out.borrow_mut().flush();
    saved?;
    flushed?;
    result?;
    run.unreached.map_or(Ok(()), |why| Err(work.fell_short(why)))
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
    format: Format,
    all: bool,
    /// Why the first unsolved position is unsolved. It is said at the end.
    unreached: Option<String>,
}

impl Run<'_> {
    /// A bad line ends the run or gets an answer of its own, so answer k is always to position k.
    fn solve_file(&mut self, path: PathBuf, keep_going: bool) -> Result<(), Failure> {
        let (work, out) = (self.work, self.out);
        let stdin = path == Path::new("-");
        let name = if stdin { "stdin".to_owned() } else { path.display().to_string() };
        let open = move || -> io::Result<Box<dyn Read>> {
            if stdin {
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
        let (mut flushed, mut line, mut bad_lines) = (Instant::now(), 0, 0);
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
            let all_reached = self.unreached.is_none();
            match position {
                Ok(position) => {
                    self.solve(&position)
                        .map_err(|it| it.at(format_args!("{name}, line {line}")))?;
                }
                Err(why) if keep_going => {
                    self.format.write_error(&mut *out.borrow_mut(), line, &why.to_string())?;
                    bad_lines += 1;
                }
                Err(why) => return Err(Failure::BadInput(format!("{name}, line {line}: {why}"))),
            }
            if all_reached && let Some(why) = &mut self.unreached {
                *why = format!("{name}, line {line}: {why}");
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
            self.unreached.iter().for_each(warn);
            return Err(Failure::BadInput(format!(
                "{name} has {}",
                pluralize(bad_lines, "bad line")
            )));
        }
        Ok(())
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
            self.format =
                Format::new(self.solver.rules(), matches!(self.format, Format::Json { .. }));
        }
        self.solver
            .rules()
            .game
            .check_position(&position)
            .map(|()| position)
            .map_err(anyhow::Error::msg)
    }

    fn solve(&mut self, position: &Position) -> Result<(), Failure> {
        let Self { solver, limits, work, out, .. } = self;
        let solution = solver.solve(position, limits, &mut |progress| {
            // A failure shows again at the next write.
            let _ = out.borrow_mut().flush();
            let _ = work.report(progress);
        });
        let winning = self.all.then(|| solver.winning_moves(position, MAX_MOVES, limits));
        work.clear();
        solver.rules().game.check_rule()?;
        if self.unreached.is_none() {
            if !solution.is_final(limits) {
                self.unreached = Some(solver.explain(position, &solution));
            } else if winning.as_ref().is_some_and(|winning| !winning.complete) {
                self.unreached = Some("Not every move was decided, so more may win.".to_owned());
            }
        }
        let is_json = matches!(self.format, Format::Json { .. });
        let value = is_json.then(|| solver.nim_value(position, &self.limits)).flatten();
        let answer = Answer { position, depth: self.limits.depth, solution, winning, value };
        Ok(self.format.write(&mut *out.borrow_mut(), &answer, solver)?)
    }
}
