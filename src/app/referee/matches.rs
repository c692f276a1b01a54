//! A match from its start to its results. The entries are tried, and then a scheduler gives out the
//! games to workers, and takes in their records.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::iter::Peekable;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use parking_lot::Mutex;

use super::counted_games::{Entrants, GameSet, History, Resumption};
use super::entry::{Entry, Version, stderr_below};
use super::game::{self, Ending};
use super::results::{Summary, Tally};
use super::schedule::{Match, PlannedGame, Schedule, round_of};
use crate::app::client::{Client, Fault, Listener, Settings, kill_all};
use crate::app::files::{Recorder, open_log};
use crate::app::program::signals::{self, Exit};
use crate::app::program::{Failure, ProgressBar, warn};
use crate::app::record::{Excluded, FORMAT, Record, Records, Termination};
use crate::game::{Player, Rules, escape_controls, join_list, pluralize, quoted};

/// When stderr is no terminal, the score is first printed after this long. The wait then doubles.
const FIRST_SCORE_INTERVAL: Duration = Duration::from_secs(10);
const MAX_SCORE_INTERVAL: Duration = Duration::from_mins(1);

/// Plays a match. It gives the results, and the failure that cut it short if one did.
pub(crate) fn run_match(config: &Match) -> Result<(Summary, Option<Failure>), Failure> {
    let pairings = config.entries.len() * (config.entries.len() - 1) / 2;
    let workers = config.games.saturating_mul(pairings as u64).min(config.concurrency as u64);
    allow_open_files(workers)?;
    signals::catch(Exit::AfterResults);
    let log = config.log.as_deref().map(Log::open).transpose()?;
    let mut workers: Vec<Worker> =
        (1..=workers).map(|number| Worker::new(number, config, log.as_ref())).collect();
    let entrants = signals::unless_received(try_entries(config, &mut workers[0].clients))?;

    let history = read_history(config);
    let resumption = Resumption::new(&history, config, &entrants);
    let lineups = resumption.entries.lineups.clone();
    let schedule = Schedule::new(&lineups, &entrants.names, config.games, config.shard);
    let scheduler = Mutex::new(Scheduler::open(config, &entrants, &schedule, resumption)?);

    thread::scope(|scope| {
        // Nothing is sent on this channel. It closes when the last worker ends.
        let (working, all_ended) = mpsc::channel::<()>();
        for worker in workers {
            let (working, scheduler, entrants) = (working.clone(), &scheduler, &entrants);
            let work = move || {
                worker.run(entrants, scheduler);
                drop(working);
            };
            if let Err(error) = thread::Builder::new().spawn_scoped(scope, work) {
                scheduler.lock().fail(Failure::failed(format!("cannot start a thread: {error}")));
            }
        }
        drop(working);
        let mut interval = FIRST_SCORE_INTERVAL;
        while all_ended.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
            scheduler.lock().print_score();
            interval = (2 * interval).min(MAX_SCORE_INTERVAL);
        }
    });

    let (tally, failure) = scheduler.into_inner().close();
    tally.repeat_warning().inspect(|message| warn(message));
    Ok((tally.summary(entrants.excluded.clone()), failure))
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
fn try_entries(config: &Match, clients: &mut [Client]) -> Result<Entrants, Failure> {
    let entries = &config.entries;
    // An entry that is edited from now on will be found to have changed.
    let versions = if config.records.is_some() { Version::of_each(entries) } else { Vec::new() };
    let (mut reasons, mut is_bad_input) = (Vec::new(), true);
    for (entry, client) in entries.iter().zip(&mut *clients) {
        let reason = if entry.empty_row.is_some() {
            Some("its row has no cmd; for our own engine write builtin there".to_owned())
        } else {
            let fault = client.start().err();
            is_bad_input &= !matches!(fault, Some(Fault::CannotStart(_) | Fault::NoHandshake(_)));
            fault.and_then(|fault| entry.cannot_play(&fault))
        };
        reasons.push(reason);
        if entries.len() > 2 {
            client.quit();
        }
    }
    signals::unless_received(Ok(()))?;

    let names = names(entries, clients);
    let working: Vec<usize> = (0..names.len()).filter(|&at| reasons[at].is_none()).collect();
    let has_pairing = round_of(&config.lineup(&working, &names)).next().is_some();
    let (mut messages, mut excluded) = (Vec::new(), Vec::new());
    for (at, reason) in reasons.into_iter().enumerate().filter_map(|(at, it)| Some((at, it?))) {
        let stderr = clients[at].stderr();
        messages.push(entries[at].blame(&reason, &stderr));
        excluded.push(Excluded { name: names[at].clone(), reason, stderr });
    }
    if !(messages.is_empty() || config.skip_broken && has_pairing) {
        if config.skip_broken {
            messages.push("That leaves no two engines that are to meet.".to_owned());
        } else if has_pairing {
            messages.push("With --skip-broken the other engines would play.".to_owned());
        }
        let message = messages.join("\n");
        return Err(if is_bad_input {
            Failure::bad_input(message)
        } else {
            Failure::failed(message)
        });
    }
    for message in messages {
        warn(format_args!("left out: {message}"));
    }
    let entrants = Entrants { names, versions, working, excluded };
    check_options(config, &entrants, clients)?;
    Ok(entrants)
}

/// An engine that was given no name takes its own, with a number added if that is taken.
fn names(entries: &[Entry], clients: &[Client]) -> Vec<String> {
    let mut names: Vec<Option<String>> = entries.iter().map(|entry| entry.name.clone()).collect();
    for (at, (entry, client)) in entries.iter().zip(clients).enumerate() {
        let own = match (&entry.launch.program, &client.identity().name) {
            _ if entry.name.is_some() => continue,
            (None, _) => entry.empty_row.as_deref().unwrap_or("bouton"),
            (_, Some(name)) | (Some(name), None) => name,
        };
        let numbered = (2..=names.len() + 1).map(|number| format!("{own}-{number}"));
        let mut candidates = std::iter::once(own.to_owned()).chain(numbered);
        names[at] = candidates.find(|name| !names.iter().flatten().any(|taken| taken == name));
    }
    names.into_iter().flatten().collect()
}

/// Refuses an option of `--each` that no engine has, and warns of engines that cannot be told the
/// rules. Those may have been written for these rules alone.
fn check_options(config: &Match, entrants: &Entrants, clients: &[Client]) -> Result<(), Failure> {
    let (rules, lacks) =
        (&config.rules, |at: usize, name| !clients[at].identity().has_option(name));
    for &at in &entrants.working {
        for option in &config.entries[at].options {
            if entrants.working.iter().all(|&other| lacks(other, &option.name)) {
                let option = quoted(&option.name);
                return Err(Failure::bad_input(format!("no engine has the option {option}")));
            }
        }
        let untold = join_list(["Game", "Play"].into_iter().filter(|name| lacks(at, name)), "or");
        if !untold.is_empty() && *rules != Rules::default() {
            let name = escape_controls(&entrants.names[at]);
            warn(format_args!(
                "{name} has no {untold} option, so it is not told that this is {rules}"
            ));
        }
    }
    Ok(())
}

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

/// An engine's forfeits so far.
#[derive(Clone, Copy, Debug, Default)]
struct Forfeits {
    all: u64,
    in_a_row: u64,
    crashes: u64,
    /// If it is withdrawn, the kind of its last forfeit.
    withdrawn: Option<Termination>,
}

/// It serves one worker at a time, so a game is on disk before it is counted.
struct Scheduler<'a> {
    config: &'a Match,
    entrants: &'a Entrants,
    resumption: Resumption<'a>,
    waiting: Peekable<Box<dyn Iterator<Item = PlannedGame<'a>> + Send + 'a>>,
    /// The pair of the game that was last given out.
    last_pair: Option<u64>,
    recorder: Option<Recorder>,
    /// The last record of the file as it was opened.
    last_record: Option<Record>,
    tally: Tally,
    forfeits: Vec<Forfeits>,
    forfeits_in_this_run: u64,
    total: u64,
    progress: ProgressBar,
    failure: Option<Failure>,
}

impl<'a> Scheduler<'a> {
    /// Opens the record file, and takes in the games that it has if the match is resumed.
    fn open(
        config: &'a Match,
        entrants: &'a Entrants,
        schedule: &'a Schedule<'a>,
        mut resumption: Resumption<'a>,
    ) -> Result<Self, Failure> {
        let mut tally = Tally::new(config.sprt.clone());
        tally.list_engines(entrants.working.iter().map(|&place| &entrants.names[place]));
        let mut forfeits = vec![Forfeits::default(); entrants.names.len()];
        let (mut played, mut last_record, places) = (GameSet::default(), None, entrants.places());
        let inspect = |record: Record| {
            let counts = resumption.counts(&record, config, entrants);
            if counts.map_err(|why| anyhow!("cannot resume, as {why}"))? {
                played.insert(&record.match_id, record.index);
                tally.add(&record);
                let players = [&record.p1, &record.p2].map(|name| places[name]);
                note_forfeits(&mut forfeits, players, &record, config.withdraw_after);
            }
            last_record = Some(record);
            Ok(())
        };
        let recorder =
            config.records.as_ref().map(|it| Recorder::open_run(it, config.resume, inspect));
        let recorder = recorder.transpose().map_err(Failure::bad_input)?;
        if !resumption.changed.is_empty() {
            let names =
                join_list(resumption.changed.iter().map(|name| escape_controls(name)), "and");
            warn(format_args!("games of {names} are out of date, and are played again"));
        }
        let missing =
            schedule.games().filter(move |game| !played.contains(game.match_id, game.index));
        let missing: Box<dyn Iterator<Item = PlannedGame> + Send> = Box::new(missing);
        let total = schedule.size().max(tally.games());
        Ok(Self {
            config,
            entrants,
            resumption,
            waiting: missing.peekable(),
            last_pair: None,
            recorder,
            last_record,
            forfeits,
            forfeits_in_this_run: 0,
            total,
            progress: ProgressBar::counter("games", tally.games(), Some(total)),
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

    fn finish_game(&mut self, players: [usize; 2], mut record: Record) -> Result<(), Failure> {
        let tournament = &self.resumption.tournament;
        record.joins = (record.match_id != *tournament).then(|| tournament.clone());
        self.append(&mut record)?;
        self.tally.add(&record);
        note_forfeits(&mut self.forfeits, players, &record, self.config.withdraw_after);
        if let Some(reason) = record.reason.as_ref().filter(|_| !record.withdrawn) {
            self.warn_of_forfeit(players[record.winner.other().index()], &record, reason);
        }
        self.progress.show_count(self.tally.games(), self.tally.score_line());
        Ok(())
    }

    fn append(&mut self, record: &mut Record) -> Result<(), Failure> {
        let Some(recorder) = &mut self.recorder else { return Ok(()) };
        let is_news = std::mem::take(&mut self.resumption.is_news);
        record.entries = is_news.then(|| Box::new(self.resumption.entries.clone()));
        recorder.append(record).map_err(Failure::failed)
    }

    fn warn_of_forfeit(&mut self, loser: usize, record: &Record, reason: &str) {
        let Record { index, termination, stderr, .. } = record;
        let name = escape_controls(&self.entrants.names[loser]);
        let Forfeits { all, in_a_row, .. } = self.forfeits[loser];
        self.forfeits_in_this_run += 1;
        if all == 1 || self.forfeits_in_this_run <= MAX_FORFEIT_WARNINGS {
            let stderr = if all == 1 { stderr_below(reason, stderr) } else { String::new() };
            self.progress
                .warn(format!("{name} loses game {index} by {termination}: it {reason}{stderr}"));
        }
        if self.forfeits_in_this_run == MAX_FORFEIT_WARNINGS + 1 {
            self.progress.warn("from now on, only an engine's first forfeit is shown");
        }
        let forfeits = pluralize(in_a_row, "forfeit");
        match self.config.withdraw_after {
            Some(limit) if in_a_row == limit => {
                self.progress.warn(format_args!("{name} is withdrawn after {forfeits} in a row"));
            }
            None if in_a_row == STALLS_BEFORE_HINT && *termination == Termination::Stall => {
                self.progress.warn(format_args!(
                    "{name} has {forfeits} in a row; --withdraw-after would spare waiting for it"
                ));
            }
            _ => {}
        }
    }

    /// Prints the score on a line of its own, unless a terminal is showing it.
    fn print_score(&self) {
        if self.progress.is_hidden() {
            let (done, total, score) = (self.tally.games(), self.total, self.tally.score_line());
            // With stderr closed there is nobody to tell.
            let _ = writeln!(io::stderr(), "{done} of {total} games: {score}");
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

fn note_forfeits(all: &mut [Forfeits], players: [usize; 2], record: &Record, limit: Option<u64>) {
    for side in [Player::P1, Player::P2].into_iter().filter(|_| !record.withdrawn) {
        let forfeits = &mut all[players[side.index()]];
        if record.winner == side || record.termination == Termination::Normal {
            forfeits.in_a_row = 0;
        } else {
            forfeits.all += 1;
            forfeits.in_a_row += 1;
            forfeits.crashes += u64::from(record.termination == Termination::Crash);
            if limit == Some(forfeits.in_a_row) {
                forfeits.withdrawn = Some(record.termination);
            }
        }
    }
}

/// A thread that plays one game after another, with its own processes of the engines.
struct Worker<'a> {
    /// Counted from 1.
    number: u64,
    config: &'a Match,
    /// One for each entry. Only those of the game in progress have a process.
    clients: Vec<Client>,
    log: Option<&'a Arc<Log>>,
}

impl<'a> Worker<'a> {
    fn new(number: u64, config: &'a Match, log: Option<&'a Arc<Log>>) -> Self {
        let client = |(entry, place): (&Entry, usize)| {
            let name = entry.name.clone().unwrap_or_else(|| format!("engine-{place}"));
            let listener = log.cloned().map(|log| -> Listener {
                Arc::new(move |stream, line| log.write(number, format!("{name} {stream} {line}")))
            });
            let options = entry.options.clone();
            let settings = Settings { options, ..Settings::of_rules(&config.rules) };
            Client::new(entry.launch.clone(), settings, entry.timeout).with_listener(listener)
        };
        Self { number, config, clients: config.entries.iter().zip(1..).map(client).collect(), log }
    }

    /// Plays games until there are no more. A failure here also ends the other workers' games.
    fn run(mut self, entrants: &Entrants, scheduler: &Mutex<Scheduler>) {
        self.clients.iter_mut().for_each(|client| client.allow_time_to_start(TIME_TO_RESTART));
        let mut games = std::iter::from_fn(|| scheduler.lock().next_game());
        let decide = |game| signals::unless_received(self.decide(game, entrants, scheduler));
        if let Err(failure) = games.try_for_each(decide) {
            scheduler.lock().fail(failure);
            kill_all();
        }
    }

    fn decide(
        &mut self,
        game: PlannedGame,
        entrants: &Entrants,
        scheduler: &Mutex<Scheduler>,
    ) -> Result<(), Failure> {
        let (config, PlannedGame { index, players, .. }) = (self.config, game);
        let [p1, p2] = players.map(|place| entrants.names[place].clone());
        self.log(format_args!("game {index}: {p1} against {p2}"));
        let (heaps, mut moves) = (config.openings.get(game.round), Vec::new());
        let forfeits_of = |side: Player| scheduler.lock().forfeits[players[side.index()]];

        // If both engines are withdrawn, each loses its game as `p1`.
        let unplayed = [Player::P1, Player::P2].into_iter().find_map(|side| {
            let forfeits = pluralize(config.withdraw_after?, "forfeit");
            let reason = format!("was withdrawn after {forfeits} in a row");
            Some(Ending::new(side, forfeits_of(side).withdrawn?, Some(reason)))
        });
        let withdrawn = unplayed.is_some();
        let play = || {
            let entries = players.map(|place| &config.entries[place]);
            game::play(
                &config.rules,
                config.skip_broken,
                entries,
                self.keep_only(players),
                &heaps,
                &mut moves,
            )
        };
        let ending = unplayed.map_or_else(play, Ok);
        // Under a faulty rule nobody wins, however the game ended.
        config.rules.game.check_rule()?;
        let Ending { loser, termination, reason, sent, was_asked_to_stop } = ending?;

        let has_crashed = termination == Termination::Crash && !withdrawn;
        let wait = match has_crashed {
            true if was_asked_to_stop => WAIT_AFTER_SIGNAL,
            true if forfeits_of(loser).crashes == 0 => WAIT_AFTER_FIRST_CRASH,
            _ => Duration::ZERO,
        };
        // An engine that was killed because the match is ending has forfeited nothing.
        if reason.is_some()
            && (signals::received_within(wait) || scheduler.lock().failure.is_some())
        {
            return Err(Failure::Interrupted);
        }
        let has_forfeited = reason.is_some() && !withdrawn;
        let stderr = has_forfeited.then(|| self.clients[players[loser.index()]].stderr());
        let version = |side: Player| {
            let version = &entrants.versions[players[side.index()]];
            version.recorded((side == loser).then_some(termination)).to_owned()
        };
        let record = Record {
            format: FORMAT,
            match_id: game.match_id.to_owned(),
            index,
            game: config.rules.game.clone(),
            play: config.rules.play,
            heaps,
            p1,
            p2,
            moves,
            winner: loser.other(),
            termination,
            reason,
            sent,
            stderr: stderr.unwrap_or_default(),
            withdrawn,
            versions: config.records.is_some().then(|| [Player::P1, Player::P2].map(version)),
            joins: None,
            entries: None,
        };
        self.log(format_args!("game {index}: {} wins ({termination})", record.name(record.winner)));
        scheduler.lock().finish_game(players, record)
    }

    /// Ends the processes of all engines but these two, and gives their clients.
    fn keep_only(&mut self, players: [usize; 2]) -> [&mut Client; 2] {
        let idle = self.clients.iter_mut().enumerate().filter(|(at, _)| !players.contains(at));
        idle.for_each(|(_, client)| client.quit());
        let Ok(clients) = self.clients.get_disjoint_mut(players) else {
            unreachable!("the schedule pairs two different engines");
        };
        clients
    }

    fn log(&self, text: impl Display) {
        self.log.inspect(|log| log.write(self.number, text));
    }
}

/// `--log`: every line to and from the engines, written as it passes so that a killed match has it.
#[derive(Debug)]
struct Log {
    /// `None` once a write has failed.
    file: Mutex<Option<File>>,
    start: Instant,
}

impl Log {
    fn open(path: &Path) -> Result<Arc<Self>> {
        let file = open_log(path)?;
        Ok(Arc::new(Self { file: Mutex::new(Some(file)), start: Instant::now() }))
    }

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
