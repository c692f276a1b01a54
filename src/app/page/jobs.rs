//! The page's work for the solver: each [`Job`], the [`JobQueue`] in which it waits, and the
//! [`Worker`] that runs one at a time. In the single HTML file, jobs and reports pass between two Web
//! Workers as JSON.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use serde_with::{As, TryFromInto};

use super::input::{Refusal, SetupFields, in_field};
use super::trees::TreeRequest;
use crate::app::play::hint::{self, BinaryTable, PATIENCE, within};
use crate::app::play::sentences;
use crate::app::play::session::ComputerMove;
use crate::app::play::setup::Setup;
use crate::app::protocol::{Dialect, Info, Score};
use crate::app::record::{self, Ply, Record, Verdict};
use crate::game::{Position, Rules, Turn};
use crate::search::instant::Instant;
use crate::search::{Cancel, Limits, Outcome};
use crate::solver::{BestMove, Engine, Eval, Progress, Reason, Request, Solution};
use crate::text::with_commas;

/// The least time between two reports of progress. Work that ends sooner makes none.
const REPORT_GAP: Duration = Duration::from_millis(100);
/// A page that is left open must not keep a core busy for ever.
const MAX_ANALYSIS: Duration = Duration::from_mins(1);
/// The time for judging a game, which its positions share.
const REVIEW_TIME: Duration = Duration::from_secs(15);
/// The most winning turns that are looked for. It is more than the page can draw sticks for.
const MAX_WINNING: usize = 10_000;
/// The most turns of the expected line that are shown.
const MAX_LINE: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
pub enum Job {
    /// The computer's move. It is `hurried` if the person has already asked for it now.
    Move {
        snapshot: Snapshot,
        seed: Option<u64>,
        hurried: bool,
    },
    /// A hint, and whether it is to have every winning turn.
    Hint(Snapshot, bool),
    Tree(Snapshot, TreeRequest),
    /// A verdict on each move of a replay.
    Review(Record),
    /// A search that goes on until it has a proof or is stopped.
    Analysis(Snapshot),
}

impl Job {
    /// A job interrupts any of a lower priority, which starts again later. Among equals the newest
    /// goes first, since that is the one that the person waits for.
    fn priority(&self) -> u8 {
        match self {
            Self::Move { .. } => 3,
            Self::Hint(..) | Self::Tree(..) => 2,
            Self::Review(_) => 1,
            Self::Analysis(_) => 0,
        }
    }

    /// Whether the game or the replay is not complete without it, so that Stop must not end it.
    pub fn is_awaited(&self) -> bool {
        matches!(self, Self::Move { .. } | Self::Review(_))
    }

    pub fn is_analysis(&self) -> bool {
        matches!(self, Self::Analysis(_))
    }
}

/// The game up to the position on show, copied for a job so that play can go on meanwhile.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Snapshot {
    pub position_id: u64,
    pub game_id: u64,
    #[serde(with = "As::<TryFromInto<SetupFields>>")]
    pub setup: Setup,
    pub plies: Vec<Ply>,
    /// Who is to move, as the object of a sentence.
    pub mover: String,
}

impl Snapshot {
    fn position(&self) -> Position {
        let mut position = self.setup.start.clone();
        self.plies.iter().for_each(|ply| self.setup.rules.game.play(&mut position, &ply.played));
        position
    }
}

/// What the worker must be told.
pub enum Command {
    /// Run this job. The worker is idle.
    Start(Box<Job>),
    /// End the job soon.
    Stop,
}

/// What a worker says of its job. Any but `Progress` is the last. A job that is told to stop
/// reports what it has by then.
#[derive(Serialize, Deserialize)]
pub enum Report {
    /// `best` is what the computer would play now, in case its worker has to be ended.
    Progress {
        search: Value,
        best: Option<ComputerMove>,
    },
    Moved(ComputerMove),
    /// The reply, as JSON, to the request that waits for the job.
    Answered(String),
    Reviewed(Vec<Verdict>),
    Analysed(Value),
    /// The engine broke, for this reason.
    Failed(String),
    /// The job was ended before it had anything to say.
    Aborted,
}

/// Sends the JSON that it is given as the reply to one request.
pub type Responder = Box<dyn FnOnce(String) + Send>;
/// A job, and the request that waits for its result, if one does.
type Queued = (Job, Option<Responder>);
/// A job's priority, and its number in the order of arrival. The greatest goes first.
type Rank = (u8, u64);

#[derive(Default)]
pub struct JobQueue {
    /// The jobs whose results are wanted, among them the one that runs.
    jobs: BTreeMap<Rank, Queued>,
    pushed: u64,
    /// The job that the worker has yet to end, even if it is cancelled.
    running: Option<Rank>,
    /// Whether that job is to end with what it has, and not start again.
    stop_wanted: bool,
    stop_sent: bool,
}

impl JobQueue {
    pub fn push(&mut self, job: Job, respond: Option<Responder>) {
        self.pushed += 1;
        self.jobs.insert((job.priority(), self.pushed), (job, respond));
    }

    /// Whether a job runs whose result is wanted.
    pub fn is_running(&self) -> bool {
        self.running.is_some_and(|rank| self.jobs.contains_key(&rank))
    }

    /// Whether one of the chosen jobs waits or runs.
    pub fn has(&self, chosen: impl Fn(&Job) -> bool) -> bool {
        self.jobs.values().any(|(job, _)| chosen(job))
    }

    /// Drops the chosen jobs, and tells the requests that wait for them.
    pub fn cancel(&mut self, chosen: impl Fn(&Job) -> bool) {
        let cancelled = self.jobs.extract_if(.., |_, (job, _)| chosen(job));
        for respond in cancelled.filter_map(|(_, (_, respond))| respond) {
            respond(Refusal::stopped().to_json());
        }
    }

    /// Takes out the chosen jobs that wait. If one runs, it will end soon with what it has.
    pub fn stop(&mut self, chosen: impl Fn(&Job) -> bool) -> Vec<Queued> {
        let running = self.running.and_then(|rank| self.jobs.get(&rank));
        self.stop_wanted |= running.is_some_and(|(job, _)| chosen(job));
        let waits = |&rank: &Rank, (job, _): &mut Queued| Some(rank) != self.running && chosen(job);
        self.jobs.extract_if(.., waits).map(|(_, queued)| queued).collect()
    }

    /// Notes that the worker has ended its job, and gives the job if its result is wanted. A job
    /// that was stopped only to let another pass stays in the queue.
    pub fn end(&mut self) -> Option<Queued> {
        let was_overtaken = self.stop_sent && !self.stop_wanted;
        self.jobs.remove(&self.running.take().filter(|_| !was_overtaken)?)
    }

    /// What the worker must be told now, if anything.
    pub fn next_command(&mut self) -> Option<Command> {
        let first = self.jobs.last_key_value();
        if self.running.is_none() {
            let (&rank, (job, _)) = first?;
            (self.running, self.stop_wanted, self.stop_sent) = (Some(rank), false, false);
            return Some(Command::Start(Box::new(job.clone())));
        }
        let may_go_on = first.map(|(&rank, _)| rank) == self.running && !self.stop_wanted;
        let is_due = !may_go_on && !self.stop_sent;
        self.stop_sent |= is_due;
        is_due.then_some(Command::Stop)
    }
}

/// It keeps its engines from job to job, for what they learn.
#[derive(Default)]
pub struct Worker {
    /// It plays the computer's side, and learns nothing from the person's hints.
    pub player: Option<Engine>,
    /// It does all other work.
    pub adviser: Option<Engine>,
    /// The engine that `--engine` names, which plays in place of `player`.
    #[cfg(feature = "gui")]
    pub opponent: Option<crate::app::play::opponent::Opponent>,
    /// The id of the game in which the computer last moved.
    game_id: Option<u64>,
}

/// Hears the figures of a running search, and the move that it would play now.
type Listener<'a> = &'a dyn Fn(&Info, Option<ComputerMove>);

impl Worker {
    /// Runs a job until it ends or `cancel` stops it, and gives the last report. `send` is given the
    /// reports before that.
    pub fn run(&mut self, job: &Job, cancel: &Cancel, send: &dyn Fn(Report)) -> Report {
        let reported = Cell::new(Instant::now());
        let progress = |info: &Info, best| {
            if reported.get().elapsed() >= REPORT_GAP {
                reported.set(Instant::now());
                send(Report::Progress { search: search_summary(info, None), best });
            }
        };
        let limits = within(PATIENCE, cancel);
        let reply = match job {
            Job::Move { snapshot, seed, hurried } => {
                if *hurried {
                    cancel.cancel();
                }
                return self.choose_move(snapshot, seed.unwrap_or(0), cancel, &progress);
            }
            Job::Review(record) => return self.review(record, cancel),
            Job::Analysis(snapshot) => return self.analyse(snapshot, cancel, &progress),
            Job::Hint(snapshot, every_move) => self.hint(snapshot, *every_move, &limits),
            Job::Tree(snapshot, tree) => {
                let engine = ready(&mut self.adviser, &snapshot.setup.rules, tree.eval());
                let setup = snapshot.setup.starting_at(&snapshot.position());
                tree.reply(&mut engine.solver, setup, &snapshot.mover, &limits)
            }
        };
        Report::Answered(reply.unwrap_or_else(|refusal| refusal.to_json()))
    }

    fn choose_move(
        &mut self,
        snapshot: &Snapshot,
        seed: u64,
        hurry: &Cancel,
        progress: Listener,
    ) -> Report {
        let (setup, position, started) = (&snapshot.setup, snapshot.position(), Instant::now());
        let is_new_game = self.game_id.replace(snapshot.game_id) != Some(snapshot.game_id);
        #[cfg(feature = "gui")]
        if let Some(opponent) = &mut self.opponent {
            if is_new_game {
                opponent.new_game(setup.clone());
            }
            let on_info = &mut |info: &Info| progress(info, None);
            let chosen = opponent.choose(&snapshot.plies, &position, hurry, on_info);
            return chosen
                .map_or_else(|failure| Report::Failed(failure.to_string()), Report::Moved);
        }
        let engine = ready(&mut self.player, &setup.rules, setup.eval);
        if is_new_game {
            engine.new_game();
        }
        (engine.skill, engine.seed) = (setup.skill, seed);
        let chosen = |info: &Info, best: &BestMove, hurried| {
            let note = sentences::search(info, Some(best.decided_by), setup.depth, hurried);
            Some(ComputerMove { ply: Ply::new(best.turn.clone()?, info, started.elapsed()), note })
        };
        let limits =
            Limits { depth: Some(setup.depth), cancel: hurry.clone(), ..Limits::default() };
        let (best, info) = search(engine, &position, &limits, &|info, best| {
            progress(info, best.and_then(|best| chosen(info, best, true)));
        });
        let no_move =
            || unless_faulty(engine, Report::Failed("the engine found no move".to_owned()));
        chosen(&info, &best, hurry.is_cancelled()).map_or_else(no_move, Report::Moved)
    }

    fn hint(
        &mut self,
        snapshot: &Snapshot,
        every_move: bool,
        limits: &Limits,
    ) -> Result<String, Refusal> {
        let solver = &mut ready(&mut self.adviser, &snapshot.setup.rules, Eval::Exact).solver;
        let position = snapshot.position();
        let solution = solver.solve(&position, limits, &mut |_| ());
        let reason = hint::reason(solver, &position, &solution, &limits.cancel);
        let mut reply = hint_reply(snapshot, &solution, &reason);
        if let Some(best) = solution.winning_turn().filter(|_| every_move) {
            let found = solver.winning_moves(&position, MAX_WINNING, limits);
            let others = found.moves.iter().filter(|&turn| turn != best);
            reply["winning"] = [best].into_iter().chain(others).map(Turn::to_string).collect();
            reply["complete"] = (found.complete && !found.more).into();
        }
        in_field("engine", solver.rules().game.check_rule())?;
        Ok(reply.to_string())
    }

    fn analyse(&mut self, snapshot: &Snapshot, cancel: &Cancel, progress: Listener) -> Report {
        let engine = ready(&mut self.adviser, &snapshot.setup.rules, snapshot.setup.eval);
        let (position, limits) = (snapshot.position(), within(MAX_ANALYSIS, cancel));
        let (best, info) = search(engine, &position, &limits, &|info, _| progress(info, None));
        let proof = best.solutions.first().filter(|it| it.outcome.is_proved()).map(|solution| {
            let reason = hint::reason(&mut engine.solver, &position, solution, cancel);
            hint_reply(snapshot, solution, &reason)
        });
        unless_faulty(engine, Report::Analysed(search_summary(&info, proof)))
    }

    fn review(&mut self, record: &Record, cancel: &Cancel) -> Report {
        let engine = ready(&mut self.adviser, &record.rules(), Eval::Exact);
        let share = REVIEW_TIME.div_f64(record.moves.len().max(1) as f64);
        let time = share.clamp(Duration::from_millis(10), Duration::from_secs(3));
        let prove = |position: &Position, _| {
            if cancel.is_cancelled() {
                return Ok((Outcome::Unknown, None));
            }
            let solution = engine.solver.solve(position, &within(time, cancel), &mut |_| ());
            Ok::<_, Infallible>((solution.outcome, solution.best))
        };
        let Ok(verdicts) = record::review(record, prove);
        unless_faulty(engine, Report::Reviewed(verdicts))
    }
}

/// The engine in `slot`, set to these rules. It is made when it is first needed. After a fault in
/// the rule it is replaced, since the next game may not meet that fault.
fn ready<'a>(slot: &'a mut Option<Engine>, rules: &Rules, eval: Eval) -> &'a mut Engine {
    slot.take_if(|engine| engine.solver.rules().game.fault().is_some());
    let engine = slot.get_or_insert_with(|| Engine::new(rules.clone()));
    engine.solver.set_rules(rules.clone());
    engine.solver.set_eval(eval);
    engine
}

/// `report`, or the fault of the rule if the engine has met one.
fn unless_faulty(engine: &Engine, report: Report) -> Report {
    engine.solver.rules().game.fault().map_or(report, |fault| Report::Failed(fault.to_owned()))
}

/// Lets the engine search ply by ply, and gives its answer with the figures that the daemon would
/// print. `progress` hears the same as they are so far.
fn search(
    engine: &mut Engine,
    position: &Position,
    limits: &Limits,
    progress: &dyn Fn(&Info, Option<&BestMove>),
) -> (BestMove, Info) {
    let (started, latest) = (Instant::now(), RefCell::new(None));
    let info = |best: Option<&BestMove>| Info {
        time: Some(started.elapsed().as_millis() as u64),
        ..best.map(|best| Info::of(&best.solutions[0], Dialect::Ugi)).unwrap_or_default()
    };
    let mut on_progress = |step| {
        let latest = latest.borrow();
        let mut info = info(latest.as_ref());
        if let Progress::Search(nodes) = step {
            info.nodes = Some(nodes);
        }
        progress(&info, latest.as_ref());
    };
    let on_round = |best: &BestMove| {
        progress(&info(Some(best)), Some(best));
        latest.replace(Some(best.clone()));
    };
    let request = Request { deepens: true, ..Request::default() };
    let best = engine.go(position, limits, request, &mut on_progress, &on_round);
    let info = info(Some(&best));
    (best, info)
}

/// A hint in the page's words, with one winning turn.
fn hint_reply(snapshot: &Snapshot, solution: &Solution, reason: &Reason) -> Value {
    let (game, mover) = (&snapshot.setup.rules.game, &snapshot.mover);
    let in_words = |turn| sentences::instruction(game, &snapshot.position(), turn);
    let verdict = match (solution.outcome, solution.winning_turn()) {
        (_, Some(turn)) => format!("A win for {mover}: {}", in_words(turn)),
        (Outcome::Win, None) => format!("A win for {mover}"),
        (Outcome::Loss, _) => format!("A loss for {mover}, against best play"),
        (Outcome::Unknown, _) => "Too hard to tell".to_owned(),
    };
    let turn = solution.winning_turn().map(Turn::to_string);
    json!({
        "positionId": snapshot.position_id,
        "outcome": solution.outcome.to_string(),
        "verdict": verdict,
        "turn": turn,
        "reason": reason.text,
        "replies": reason.replies.iter().map(|reply| &reply.text).collect_vec(),
        "theory": reason.theory,
        "tables": reason.columns.iter().map(BinaryTable::of).collect_vec(),
        "winning": turn.as_slice(),
        "complete": solution.outcome == Outcome::Loss,
    })
}

/// What an engine says of its search, written for people. `proof` is a hint that it has proved.
fn search_summary(info: &Info, proof: Option<Value>) -> Value {
    let figures = [
        ("Depth", info.depth.map(with_commas)),
        ("Positions", info.nodes.map(with_commas)),
        ("Seconds", info.time.map(|time| format!("{:.2}", time as f64 / 1000.0))),
    ];
    let figures = figures.iter().filter(|(_, figure)| figure.is_some()).collect_vec();
    // A search that has proved nothing gives no verdict, since theory may have given one.
    let verdict = info.score.and_then(|score| {
        let result = if score.wins()? { "wins" } else { "loses" };
        let Score::Mate(plies) = score else { return Some(format!("The mover {result}.")) };
        Some(format!("The mover {result} within {}.", sentences::plies(plies.unsigned_abs())))
    });
    let more = if info.pv.len() > MAX_LINE { " …" } else { "" };
    let turns = info.pv.iter().take(MAX_LINE).join(" ") + more;
    let line = match verdict {
        _ if turns.is_empty() => verdict.unwrap_or_default(),
        Some(verdict) => format!("{verdict} Best line: {turns}"),
        None => format!("Its guess so far: {turns}"),
    };
    json!({ "figures": figures, "line": line, "proof": proof })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A queue in which the analysis runs.
    fn analysing() -> JobQueue {
        let mut queue = JobQueue::default();
        queue.push(Job::Analysis(Snapshot::default()), None);
        assert!(matches!(started(&mut queue), Some(Job::Analysis(_))));
        queue
    }

    fn started(queue: &mut JobQueue) -> Option<Job> {
        let Command::Start(job) = queue.next_command()? else { panic!("a job was stopped") };
        Some(*job)
    }

    #[test]
    fn the_newest_request_goes_first_and_what_it_interrupted_starts_again() {
        let mut queue = analysing();
        for position_id in [1, 2] {
            queue.push(Job::Hint(Snapshot { position_id, ..Snapshot::default() }, false), None);
        }
        assert!(matches!(queue.next_command(), Some(Command::Stop)));
        assert!(queue.next_command().is_none() && queue.end().is_none());
        for id in [2, 1] {
            assert!(matches!(started(&mut queue), Some(Job::Hint(..))));
            assert!(matches!(queue.end(), Some((Job::Hint(of, _), _)) if of.position_id == id));
        }
        assert!(matches!(started(&mut queue), Some(Job::Analysis(_))));
    }

    #[test]
    fn a_stopped_job_gives_its_result_and_a_cancelled_one_does_not() {
        let (mut stopped, mut cancelled) = (analysing(), analysing());
        assert!(stopped.stop(|_| true).is_empty());
        cancelled.cancel(|_| true);
        for (mut queue, is_wanted) in [(stopped, true), (cancelled, false)] {
            assert_eq!(queue.has(Job::is_analysis), is_wanted);
            assert!(matches!(queue.next_command(), Some(Command::Stop)));
            assert_eq!(queue.end().is_some(), is_wanted);
            assert!(started(&mut queue).is_none());
        }
    }
}
