//! A match from its start to its results. The entries are tried, and then a scheduler gives out the
//! games to workers, and takes in their records.

use std::collections::HashMap;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::iter::Peekable;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use itertools::Itertools;
use parking_lot::Mutex;

use super::counted_games::{GameSet, History, Resumption};
use super::entry::{Entry, Version, stderr_below};
use super::game;
use super::results::{Summary, Tally};
use super::schedule::{Match, PlannedGame, round_of, schedule};
use crate::app::engine_process::{EngineError, EngineProcess, kill_all};
use crate::app::files::{Recorder, open_log};
use crate::app::program::signals::{self, Exit};
use crate::app::program::{Failure, ProgressBar, warn};
use crate::app::record::{Excluded, Lineup, Record, Records, Termination};
use crate::game::{Player, Rules, escape_controls, join_list, pluralize, quoted};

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

/// Plays a match. It gives the results, and the failure that cut it short if one did.
pub(crate) fn run_match(mut config: Match) -> Result<(Summary, Option<Failure>), Failure> {
    let pairings = config.entries.len() * (config.entries.len() - 1) / 2;
    let workers = config.games.saturating_mul(pairings as u64).min(config.concurrency as u64);
    allow_open_files(workers)?;
    signals::catch(Exit::AfterResults);
    let log = config.log.as_deref().map(open_log).transpose()?;
    let log = log.map(|file| Arc::new(Log { file: Mutex::new(Some(file)), start: Instant::now() }));
    let mut workers = (1..=workers).map(|it| Worker::new(it, &config, log.clone())).collect_vec();
    signals::unless_received(try_entries(&mut config, &mut workers[0].engines))?;

    let resumption = Resumption::new(read_history(&config), &config);
    let lineups = resumption.entries.lineups.clone();
    let scheduler = Mutex::new(Scheduler::open(&config, &lineups, resumption)?);
    thread::scope(|scope| {
        // Nothing is sent on this channel. It closes when the last worker ends.
        let (working, all_ended) = mpsc::channel::<()>();
        for (working, worker) in std::iter::repeat_n(working, workers.len()).zip(workers) {
            let work = || {
                worker.run(&config, &scheduler);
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
    let (tally, failure) = scheduler.into_inner().close();
    Ok((tally.summary(config.excluded()), failure))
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

/// The first reading of a file that is resumed. Whatever is wrong with it is reported in the second.
fn read_history(config: &Match) -> History {
    let mut history = History::default();
    let path = config.records.as_ref().filter(|path| config.resume && path.is_file());
    if let Some(Ok(file)) = path.map(File::open) {
        Records::new(file).map_while(Result::ok).for_each(|record| history.note(&record));
    }
    history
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

/// An engine's forfeits so far.
#[derive(Clone, Copy, Debug, Default)]
struct ForfeitCount {
    all: u64,
    in_a_row: u64,
    has_crashed: bool,
    /// If it is withdrawn, the kind of its last forfeit.
    withdrawn: Option<Termination>,
}

/// It serves one worker at a time, so a game is on disk before it is counted.
struct Scheduler<'a> {
    config: &'a Match,
    resumption: Resumption,
    waiting: Peekable<Box<dyn Iterator<Item = PlannedGame<'a>> + Send + 'a>>,
    /// The pair of the game that was last given out.
    last_pair: Option<u64>,
    recorder: Option<Recorder>,
    /// The last record of the file as it was opened.
    last_record: Option<Record>,
    tally: Tally,
    forfeits: HashMap<&'a str, ForfeitCount>,
    forfeits_in_this_run: u64,
    total: u64,
    progress: ProgressBar,
    failure: Option<Failure>,
}

impl<'a> Scheduler<'a> {
    /// Opens the record file, and takes in the games that it has if the match is resumed.
    fn open(
        config: &'a Match,
        lineups: &'a [Lineup],
        mut resumption: Resumption,
    ) -> Result<Self, Failure> {
        let mut tally = Tally::new(config.sprt.clone());
        tally.list_engines(lineups.last());
        let mut forfeits = config.entries.iter().map(|it| (&*it.name, <_>::default())).collect();
        let (mut played, mut last_record) = (GameSet::default(), None);
        let inspect = |record: Record| {
            if resumption
                .counts(&record, config)
                .map_err(|why| anyhow!("cannot resume, as {why}"))?
            {
                played.insert(&record.match_id, record.index);
                tally.add(&record);
                count_forfeits(&mut forfeits, &record, config.withdraw_after);
            }
            last_record = Some(record);
            Ok(())
        };
        let open = |path| Recorder::open_run(path, config.resume, inspect);
        let recorder = config.records.as_deref().map(open).transpose()?;
        if !resumption.changed.is_empty() {
            let names = join_list(resumption.changed.iter().map(|it| escape_controls(it)), "and");
            warn(format_args!("games of {names} are out of date, and are played again"));
        }
        let (total, games) = schedule(lineups, config.games, config.shard);
        let missing: Box<dyn Iterator<Item = PlannedGame> + Send> =
            Box::new(games.filter(move |game| !played.contains(game.match_id, game.index)));
        let total = total.max(tally.games);
        Ok(Self {
            config,
            resumption,
            waiting: missing.peekable(),
            last_pair: None,
            recorder,
            last_record,
            forfeits,
            forfeits_in_this_run: 0,
            total,
            progress: ProgressBar::counter("games", tally.games, Some(total)),
            tally,
            failure: None,
        })
    }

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
        let tournament = &self.resumption.tournament;
        record.joins = (record.match_id != *tournament).then(|| tournament.clone());
        self.append(&mut record)?;
        self.tally.add(&record);
        count_forfeits(&mut self.forfeits, &record, self.config.withdraw_after);
        if let Some(reason) = record.reason.as_ref().filter(|_| !record.withdrawn) {
            self.warn_of_forfeit(&record, reason);
        }
        self.progress.show_count(self.tally.games, &self.tally);
        Ok(())
    }

    fn append(&mut self, record: &mut Record) -> Result<(), Failure> {
        let Some(recorder) = &mut self.recorder else { return Ok(()) };
        let is_news = std::mem::take(&mut self.resumption.is_news);
        record.entries = is_news.then(|| Box::new(self.resumption.entries.clone()));
        recorder.append(record).map_err(Failure::failed)
    }

    fn warn_of_forfeit(&mut self, record: &Record, reason: &str) {
        let Record { index, termination, stderr, .. } = record;
        let ForfeitCount { all, in_a_row, .. } = self.forfeits[record.loser()];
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
            warn(format!(
                "{name} has {forfeits} in a row; --withdraw-after would spare waiting for it"
            ));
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

    /// The results, and what cut the match short if anything did.
    fn close(mut self) -> (Tally, Option<Failure>) {
        if self.lacks_openings() && !self.tally.is_decided() {
            self.progress.warn("the match stops, as its games only repeat: it needs more openings");
        }
        // Every line of the file is a game. So a change of entries that needed no new game is
        // recorded on a copy of the last one, which replaces it.
        if let Some(mut copy) = self.last_record.take()
            && self.resumption.is_news
            && self.resumption.changes_results
            && let Err(failure) = self.append(&mut copy)
        {
            self.fail(failure);
        }
        (self.tally, self.failure)
    }
}

fn count_forfeits(all: &mut HashMap<&str, ForfeitCount>, record: &Record, limit: Option<u64>) {
    for side in SIDES.into_iter().filter(|_| !record.withdrawn) {
        let Some(forfeits) = all.get_mut(record.name(side)) else { continue };
        if record.winner == side || record.termination == Termination::Normal {
            forfeits.in_a_row = 0;
        } else {
            forfeits.all += 1;
            forfeits.in_a_row += 1;
            forfeits.has_crashed |= record.termination == Termination::Crash;
            if limit == Some(forfeits.in_a_row) {
                forfeits.withdrawn = Some(record.termination);
            }
        }
    }
}

/// A thread that plays one game after another, with its own processes of the engines.
struct Worker {
    /// Counted from 1.
    number: u64,
    /// One for each entry. Only those of the game in progress are running.
    engines: Vec<EngineProcess>,
    log: Option<Arc<Log>>,
}

impl Worker {
    fn new(number: u64, config: &Match, log: Option<Arc<Log>>) -> Self {
        let engine = |(entry, place): (&Entry, usize)| {
            let mut engine = EngineProcess::new(entry.launch.clone(), entry.timeout);
            engine.configure(&config.rules, []);
            if let Some(log) = log.clone() {
                let name = entry.given_name.clone().unwrap_or_else(|| format!("engine-{place}"));
                let listener =
                    move |mark, line: &str| log.write(number, format!("{name} {mark} {line}"));
                engine.process.listener = Some(Box::new(listener));
            }
            engine
        };
        Self { number, engines: config.entries.iter().zip(1..).map(engine).collect(), log }
    }

    /// Plays games until there are no more. A failure here also ends the other workers' games.
    fn run(mut self, config: &Match, scheduler: &Mutex<Scheduler>) {
        for engine in &mut self.engines {
            engine.time_to_start = engine.time_to_start.max(TIME_TO_RESTART);
        }
        let places = config.places();
        let played = std::iter::from_fn(|| scheduler.lock().next_game()).try_for_each(|game| {
            let players = game.names.map(|name| places[name]);
            signals::unless_received(self.decide(game, players, config, scheduler))
        });
        if let Err(failure) = played {
            scheduler.lock().fail(failure);
            kill_all();
        }
    }

    /// Decides a game between the entries at these places, and hands in its record.
    fn decide(
        &mut self,
        PlannedGame { match_id, index, round, names }: PlannedGame,
        players: [usize; 2],
        config: &Match,
        scheduler: &Mutex<Scheduler>,
    ) -> Result<(), Failure> {
        self.log(format_args!("game {index}: {} against {}", names[0], names[1]));
        let (heaps, names) = (config.openings.get(round), names.map(str::to_owned));
        let record = Record::new(match_id.into(), &config.rules, heaps, names, vec![], Player::P1);
        let mut record = Record { index, ..record };
        let forfeits_of = |name: &str| scheduler.lock().forfeits[name];

        // If both engines are withdrawn, each loses its game as `p1`.
        let withdrawn = |side| Some((side, forfeits_of(record.name(side)).withdrawn?));
        let played = if let Some(limit) = config.withdraw_after
            && let Some((loser, termination)) = SIDES.into_iter().find_map(withdrawn)
        {
            let reason =
                Some(format!("was withdrawn after {} in a row", pluralize(limit, "forfeit")));
            record =
                Record { winner: loser.other(), termination, reason, withdrawn: true, ..record };
            Ok(())
        } else {
            self.play(&mut record, players, config)
        };
        // Under a faulty rule nobody wins, however the game ended.
        config.rules.game.check_rule()?;
        played?;

        if record.reason.is_some() {
            let loser = &self.engines[players[record.winner.other().index()]];
            let wait = match record.termination == Termination::Crash && !record.withdrawn {
                true if loser.process.was_asked_to_stop() => WAIT_AFTER_SIGNAL,
                true if !forfeits_of(record.loser()).has_crashed => WAIT_AFTER_FIRST_CRASH,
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
        self.log(format_args!("game {index}: {} wins ({termination})", record.name(winner)));
        scheduler.lock().finish_game(record)
    }

    /// Ends all engines but the two players, makes those ready, and has them play.
    fn play(
        &mut self,
        record: &mut Record,
        players: [usize; 2],
        config: &Match,
    ) -> Result<(), Failure> {
        let idle = self.engines.iter_mut().enumerate().filter(|(at, _)| !players.contains(at));
        idle.for_each(|(_, engine)| engine.quit());
        for (side, place) in SIDES.into_iter().zip(players) {
            let (entry, engine) = (&config.entries[place], &mut self.engines[place]);
            let Err(error) = engine.new_game() else { continue };
            // If the system cannot run a program that it ran before, the engine may not be to blame.
            let costs_one_game =
                config.skip_broken && !matches!(error, EngineError::CannotStart(_));
            if let Some(reason) = entry.cannot_play(&error).filter(|_| !costs_one_game) {
                return Err(Failure::failed(entry.blame(&reason, &engine.process.stderr())));
            }
            game::forfeit(record, side, &error, engine, &entry.clock);
            return Ok(());
        }
        let Ok(engines) = self.engines.get_disjoint_mut(players) else {
            unreachable!("the schedule pairs two different engines");
        };
        game::play(record, engines, players.map(|place| config.entries[place].clock.started()))
    }

    fn log(&self, text: impl Display) {
        self.log.as_ref().inspect(|log| log.write(self.number, text));
    }
}

/// `--log`: every line to and from the engines, written as it passes so that a killed match has it.
struct Log {
    /// `None` once a write has failed.
    file: Mutex<Option<File>>,
    start: Instant,
}

impl Log {
    fn write(&self, worker: u64, text: impl Display) {
        let mut file = self.file.lock();
        let seconds = self.start.elapsed().as_secs_f64();
        let line = format!("{seconds:.6} [{worker}] {}\n", escape_controls(&text.to_string()));
        if let Some(Err(error)) = file.as_mut().map(|file| file.write_all(line.as_bytes())) {
            warn(format_args!("the log ends here, and the match goes on: {error}"));
            *file = None;
        }
    }
}
