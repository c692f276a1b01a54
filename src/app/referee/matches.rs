//! A match from its start to its results. The entries are tried, and then a scheduler gives out the
//! games to workers, and takes in their records.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::iter::{Peekable, repeat_n};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use itertools::{Itertools, izip};
use parking_lot::Mutex;

use super::counted_games::MatchRecords;
use super::entrant::{Entry, Version, stderr_below};
use super::game;
use super::output::OutputArgs;
use super::results::Tally;
use super::schedule::{Match, PlannedGame, round_of, schedule};
use crate::app::engine_process::{EngineError, EngineProcess, kill_all};
use crate::app::files::open_log;
use crate::app::program::signals::{self, Exit};
use crate::app::program::{Failure, ProgressBar, warn};
use crate::app::record::{Excluded, Record, Termination};
use crate::game::{Player, Rules};
use crate::text::{escape_controls, pluralize, quoted};

/// When stderr is no terminal, the score is first printed after this long. The wait then doubles.
const FIRST_SCORE_INTERVAL: Duration = Duration::from_secs(10);
const MAX_SCORE_INTERVAL: Duration = Duration::from_mins(1);
/// How many forfeits are explained as they happen, besides the first of each engine.
const MAX_FORFEIT_WARNINGS: u64 = 10;
/// After this many stalls in a row, the user is told how to withdraw an engine.
const STALLS_BEFORE_HINT: u64 = 4;
/// The least time for the handshake of an engine that has shown that it can start. A tournament
/// starts each engine many times, and one slow start on a busy machine should not cost a game.
const TIME_TO_RESTART: Duration = Duration::from_secs(10);

// A batch system signals every process of a job, and the engines may get theirs first. So before a
// crash counts, the worker waits to see whether our own signal is on its way.

/// The wait for an engine that was ended by such a signal.
const WAIT_AFTER_SIGNAL: Duration = Duration::from_secs(2);
/// The wait for an engine that has not crashed before. It may have caught a signal, and exited.
const WAIT_AFTER_FIRST_CRASH: Duration = Duration::from_millis(500);

const SIDES: [Player; 2] = [Player::P1, Player::P2];

/// Plays a match, and prints its results.
pub(crate) fn run_match(mut config: Match, output: OutputArgs) -> Result<(), Failure> {
    let pairings = config.entries.len() * (config.entries.len() - 1) / 2;
    let workers = config.games.saturating_mul(pairings as u64).min(config.concurrency as u64);
    allow_open_files(workers)?;
    signals::catch(Exit::AfterResults);
    let file = Arc::new(Mutex::new(config.log.as_deref().map(open_log).transpose()?));
    let start = Instant::now();
    let logs = (1..=workers).map(|worker| Log { file: Arc::clone(&file), start, worker });
    let mut engines = logs.clone().map(|log| new_engines(&config, &log)).collect_vec();
    signals::unless_received(try_entries(&mut config, &mut engines[0]))?;

    let mut tally = Tally::new(config.sprt.clone(), config.withdraw_after);
    tally.list_engines([&config.lineup(&config.working())]);
    let (records, played) = MatchRecords::open(&config, |record| tally.add(record))?;
    let lineups = records.entries.lineups.clone();
    let (total, games) = schedule(&lineups, config.games, config.shard);
    let missing: Games = Box::new(games.filter(move |it| !played.contains(it.match_id, it.index)));
    let total = total.max(tally.games);
    let scheduler = Mutex::new(Scheduler {
        config: &config,
        waiting: missing.peekable(),
        last_pair: None,
        records,
        forfeits_in_this_run: 0,
        total,
        progress: ProgressBar::counter("games", tally.games, Some(total)),
        tally,
        failure: None,
    });
    thread::scope(|scope| {
        // Nothing is sent on this channel. It closes when the last worker ends.
        let (working, all_ended) = mpsc::channel::<()>();
        for (working, engines, log) in izip!(repeat_n(working, engines.len()), engines, logs) {
            let worker = Worker { config: &config, scheduler: &scheduler, engines, log };
            let work = move || {
                worker.run();
                drop(working);
            };
            if let Err(error) = thread::Builder::new().spawn_scoped(scope, work) {
                scheduler.lock().fail(Failure::failed(format!("cannot start a thread: {error}")));
            }
        }
        let mut interval = FIRST_SCORE_INTERVAL;
        while all_ended.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
            scheduler.lock().print_score();
            interval = (2 * interval).min(MAX_SCORE_INTERVAL);
        }
    });
    scheduler.into_inner().close(output)
}

/// Raises the system's limit on open files, which the pipes of many games at once would exceed.
fn allow_open_files(games: u64) -> Result<(), Failure> {
    /// Two engines have three pipes each.
    const FOR_A_GAME: u64 = 6;
    /// Our own files, those that we inherit, and the extra pipes of an engine as it starts.
    const RESERVE: u64 = 24;

    let needed = RESERVE + FOR_A_GAME * games;
    let limit = rlimit::increase_nofile_limit(needed).unwrap_or(needed);
    if limit >= needed || games == 1 {
        return Ok(());
    }
    let allowed = (limit.saturating_sub(RESERVE) / FOR_A_GAME).max(1);
    Err(Failure::bad_input(format!(
        "{games} games at once need {needed} open files, and the limit is {limit}: use \
         --concurrency {allowed}, or raise ulimit -n"
    )))
}

/// A worker's own process for each entry. None is running yet.
fn new_engines(config: &Match, log: &Log) -> Vec<EngineProcess> {
    let engine = |(entry, place): (&Entry, usize)| {
        let mut engine = EngineProcess::new(entry.launch.clone(), entry.timeout);
        engine.configure(&config.rules, []);
        if config.log.is_some() {
            let name = entry.given_name.clone().unwrap_or_else(|| format!("engine-{place}"));
            let log = log.clone();
            let write = move |mark, line: &str| log.write(format_args!("{name} {mark} {line}"));
            engine.process.listener = Some(Box::new(write));
        }
        engine
    };
    config.entries.iter().zip(1..).map(engine).collect()
}

/// Starts each entry in turn, to learn its name and whether it can play. The two of a match are
/// left running, and those of a tournament not.
fn try_entries(config: &mut Match, engines: &mut [EngineProcess]) -> Result<(), Failure> {
    if config.records.is_some() {
        // An entry that is edited from now on will be found to have changed.
        Version::set_each(&mut config.entries);
    }
    let mut taken = config.entries.iter().filter_map(|it| it.given_name.clone()).collect_vec();
    let (mut messages, mut is_bad_input, count) = (Vec::new(), true, engines.len());
    for (entry, engine) in config.entries.iter_mut().zip(&mut *engines) {
        let reason = if entry.empty_row.is_some() {
            Some("its row has no cmd; for our own engine write builtin there".to_owned())
        } else {
            let error = engine.start().err();
            is_bad_input &=
                !matches!(error, Some(EngineError::CannotStart(_) | EngineError::NoHandshake(_)));
            error.and_then(|error| entry.cannot_play(&error))
        };
        entry.name = entry.given_name.clone().unwrap_or_else(|| own_name(entry, engine, &taken));
        taken.push(entry.name.clone());
        if let Some(reason) = reason {
            let stderr = engine.process.stderr();
            messages.push(entry.blame(&reason, &stderr));
            entry.excluded = Some(Excluded { name: entry.name.clone(), reason, stderr });
        }
        if count > 2 {
            engine.quit();
        }
    }
    signals::unless_received(Ok(()))?;

    let has_pairing = round_of(&config.lineup(&config.working())).next().is_some();
    if !(messages.is_empty() || config.skip_broken && has_pairing) {
        if config.skip_broken {
            messages.push("That leaves no two engines that are to meet.".to_owned());
        } else if has_pairing {
            messages.push("With --skip-broken the other engines would play.".to_owned());
        }
        let failure = if is_bad_input { Failure::BadInput } else { Failure::Failed };
        return Err(failure(messages.join("\n")));
    }
    for message in messages {
        warn(format_args!("left out: {message}"));
    }
    check_options(config, engines)
}

/// An engine that was given no name takes its own, with a number added if that is taken.
fn own_name(entry: &Entry, engine: &EngineProcess, taken: &[String]) -> String {
    let own = match &entry.launch.program {
        None => entry.empty_row.as_deref().unwrap_or("bouton"),
        Some(program) => engine.name.as_ref().unwrap_or(program),
    };
    let numbered = (2..=taken.len() + 1).map(|number| format!("{own}-{number}"));
    let mut candidates = std::iter::once(own.to_owned()).chain(numbered);
    candidates.find(|name| !taken.contains(name)).unwrap_or_default()
}

/// Refuses an option of `--each` that no engine has, and warns of engines that cannot be told the
/// rules. Those may have been written for these rules alone.
fn check_options(config: &Match, engines: &[EngineProcess]) -> Result<(), Failure> {
    let (rules, working) = (&config.rules, config.working());
    for &at in &working {
        for option in &engines[at].launch.options {
            if !working.iter().any(|&other| engines[other].has_option(&option.name)) {
                let option = quoted(&option.name);
                return Err(Failure::bad_input(format!("no engine has the option {option}")));
            }
        }
        let untold = ["Game", "Play"].iter().filter(|it| !engines[at].has_option(it)).join(" or ");
        if !untold.is_empty() && *rules != Rules::default() {
            let name = escape_controls(&config.entries[at].name);
            warn(format!("{name} has no {untold} option, so it is not told that this is {rules}"));
        }
    }
    Ok(())
}

type Games<'a> = Box<dyn Iterator<Item = PlannedGame<'a>> + Send + 'a>;

/// It serves one worker at a time, so a game is on disk before it is counted.
struct Scheduler<'a> {
    config: &'a Match,
    waiting: Peekable<Games<'a>>,
    /// The pair of the game that was last given out.
    last_pair: Option<u64>,
    records: MatchRecords,
    tally: Tally,
    forfeits_in_this_run: u64,
    total: u64,
    progress: ProgressBar,
    failure: Option<Failure>,
}

impl<'a> Scheduler<'a> {
    /// The next game to play. Once the SPRT has ended, only a pair that was begun is finished.
    fn next_game(&mut self) -> Option<PlannedGame<'a>> {
        let has_ended = self.tally.is_decided() || self.lacks_openings();
        let is_wanted = |game: &PlannedGame| !has_ended || self.last_pair == Some(game.index / 2);
        let game = self.waiting.next_if(|game| self.failure.is_none() && is_wanted(game))?;
        self.last_pair = Some(game.index / 2);
        Some(game)
    }

    /// Whether this is an SPRT that further games would not move, as they only repeat earlier ones.
    fn lacks_openings(&self) -> bool {
        self.config.sprt.is_some() && self.tally.only_repeats(self.config.openings.cycle())
    }

    fn finish_game(&mut self, mut record: Record) -> Result<(), Failure> {
        self.records.append(&mut record).map_err(Failure::failed)?;
        self.tally.add(&record);
        if let Some(reason) = record.reason.as_ref().filter(|_| !record.withdrawn) {
            self.warn_of_forfeit(&record, reason);
        }
        self.progress.show_count(self.tally.games, &self.tally);
        Ok(())
    }

    fn warn_of_forfeit(&mut self, record: &Record, reason: &str) {
        let Record { index, termination, stderr, .. } = record;
        let loser = &self.tally.engines[record.loser()];
        let (all, in_a_row) = (loser.forfeits(), loser.forfeits_in_a_row);
        let (name, forfeits) = (escape_controls(record.loser()), pluralize(in_a_row, "forfeit"));
        let warn = |message: String| self.progress.warn(message);
        self.forfeits_in_this_run += 1;
        if all == 1 || self.forfeits_in_this_run <= MAX_FORFEIT_WARNINGS {
            let stderr = if all == 1 { stderr_below(reason, stderr) } else { String::new() };
            warn(format!("{name} loses game {index} by {termination}: it {reason}{stderr}"));
        }
        if self.forfeits_in_this_run == MAX_FORFEIT_WARNINGS + 1 {
            warn("from now on, only an engine's first forfeit is shown".to_owned());
        }
        let keeps_stalling = in_a_row == STALLS_BEFORE_HINT && *termination == Termination::Stall;
        if self.config.withdraw_after == Some(in_a_row) {
            warn(format!("{name} is withdrawn after {forfeits} in a row"));
        } else if self.config.withdraw_after.is_none() && keeps_stalling {
            let hint = "--withdraw-after would spare waiting for it";
            warn(format!("{name} has {forfeits} in a row; {hint}"));
        }
    }

    /// Prints the score on a line of its own, unless a terminal is showing it.
    fn print_score(&self) {
        if self.progress.is_hidden() {
            let Self { tally, total, .. } = self;
            // With stderr closed there is nobody to tell.
            let _ = writeln!(io::stderr(), "{} of {total} games: {tally}", tally.games);
        }
    }

    /// Gives out no more games. The first failure is the one that is reported.
    fn fail(&mut self, failure: Failure) {
        self.failure.get_or_insert(failure);
    }

    /// Prints the results. The error is what cut the match short, if anything did.
    fn close(self, output: OutputArgs) -> Result<(), Failure> {
        if self.lacks_openings() && !self.tally.is_decided() {
            self.progress.warn("the match stops, as its games only repeat: it needs more openings");
        }
        self.progress.clear();
        let failure = self.failure.or(self.records.close().err().map(Failure::failed));
        let summary = self.tally.summary(self.config.excluded());
        // A match that was cut short still shows the games that it has, unless their rule is faulty.
        let has_results = match failure {
            None => true,
            Some(Failure::BadInput(_)) => false,
            Some(_) => summary.games > 0,
        };
        let printed = if has_results { output.print(&summary) } else { Ok(()) };
        failure.map_or(signals::unless_received(printed.map_err(Failure::from)), Err)
    }
}

/// A thread that plays one game after another.
struct Worker<'a, 'b> {
    config: &'a Match,
    scheduler: &'b Mutex<Scheduler<'a>>,
    /// One for each entry. Only those of the game in progress are running.
    engines: Vec<EngineProcess>,
    log: Log,
}

impl Worker<'_, '_> {
    /// Plays games until there are no more. A failure here also ends the other workers' games.
    fn run(mut self) {
        for engine in &mut self.engines {
            engine.time_to_start = engine.time_to_start.max(TIME_TO_RESTART);
        }
        let (places, scheduler) = (self.config.places(), self.scheduler);
        let played = std::iter::from_fn(|| scheduler.lock().next_game()).try_for_each(|game| {
            signals::unless_received(self.decide(game, game.names.map(|name| places[name])))
        });
        if let Err(failure) = played {
            scheduler.lock().fail(failure);
            kill_all();
        }
    }

    /// Decides a game between the entries at these places, and hands in its record.
    fn decide(&mut self, game: PlannedGame, players: [usize; 2]) -> Result<(), Failure> {
        let Self { config, scheduler, .. } = *self;
        let PlannedGame { match_id, index, round, names } = game;
        self.log.write(format_args!("game {index}: {} against {}", names[0], names[1]));
        let (heaps, names) = (config.openings.get(round), names.map(str::to_owned));
        let record = Record::new(match_id.into(), &config.rules, heaps, names, vec![], Player::P1);
        let mut record = Record { index, ..record };

        // If both engines are withdrawn, each loses its game as `p1`.
        let withdrawn =
            |side| Some((side, scheduler.lock().tally.engines[record.name(side)].withdrawn?));
        let played = if let Some(limit) = config.withdraw_after
            && let Some((loser, termination)) = SIDES.into_iter().find_map(withdrawn)
        {
            let forfeits = pluralize(limit, "forfeit");
            record.reason = Some(format!("was withdrawn after {forfeits} in a row"));
            (record.winner, record.termination, record.withdrawn) =
                (loser.other(), termination, true);
            Ok(())
        } else {
            self.play(&mut record, players)
        };
        // Under a faulty rule nobody wins, however the game ended.
        config.rules.game.check_rule()?;
        played?;

        if record.reason.is_some() {
            let loser = &self.engines[players[record.winner.other().index()]];
            let crashes =
                scheduler.lock().tally.engines[record.loser()].ended_by(Termination::Crash);
            let wait = match record.termination == Termination::Crash && !record.withdrawn {
                true if loser.process.was_asked_to_stop() => WAIT_AFTER_SIGNAL,
                true if crashes.losses == 0 => WAIT_AFTER_FIRST_CRASH,
                _ => Duration::ZERO,
            };
            // An engine that was killed because the match is ending has forfeited nothing.
            if signals::received_within(wait) || scheduler.lock().failure.is_some() {
                return Err(Failure::Interrupted);
            }
        }
        let Record { winner, termination, .. } = record;
        let version = |side: Player| {
            let version = &config.entries[players[side.index()]].version;
            version.recorded((side != winner).then_some(termination)).to_owned()
        };
        record.versions = config.records.is_some().then(|| SIDES.map(version));
        self.log.write(format_args!("game {index}: {} wins ({termination})", record.name(winner)));
        scheduler.lock().finish_game(record)
    }

    /// Ends all engines but the two players, makes those ready, and has them play.
    fn play(&mut self, record: &mut Record, players: [usize; 2]) -> Result<(), Failure> {
        let Match { entries, skip_broken, .. } = self.config;
        let idle = self.engines.iter_mut().enumerate().filter(|(at, _)| !players.contains(at));
        idle.for_each(|(_, engine)| engine.quit());
        for (side, place) in SIDES.into_iter().zip(players) {
            let (entry, engine) = (&entries[place], &mut self.engines[place]);
            let Err(error) = engine.new_game() else { continue };
            // If the system cannot run a program that it ran before, the engine may not be to blame.
            let costs_one_game = *skip_broken && !matches!(error, EngineError::CannotStart(_));
            if let Some(reason) = entry.cannot_play(&error).filter(|_| !costs_one_game) {
                return Err(Failure::failed(entry.blame(&reason, &engine.process.stderr())));
            }
            game::forfeit(record, side, &error, engine, &entry.clock);
            return Ok(());
        }
        let Ok(engines) = self.engines.get_disjoint_mut(players) else {
            unreachable!("the schedule pairs two different engines");
        };
        game::play(record, engines, players.map(|place| entries[place].clock.started()))
    }
}

/// `--log`: every line to and from the engines, written as it passes so that a killed match has it.
#[derive(Clone)]
struct Log {
    /// `None` without the flag, and once a write has failed.
    file: Arc<Mutex<Option<File>>>,
    start: Instant,
    /// The number of the worker that writes, from 1.
    worker: u64,
}

impl Log {
    fn write(&self, text: impl Display) {
        let mut file = self.file.lock();
        let Some(output) = &mut *file else { return };
        let (seconds, text) = (self.start.elapsed().as_secs_f64(), text.to_string());
        let line = format!("{seconds:.6} [{}] {}\n", self.worker, escape_controls(&text));
        if let Err(error) = output.write_all(line.as_bytes()) {
            warn(format_args!("the log ends here, and the match goes on: {error}"));
            *file = None;
        }
    }
}
