//! Runs one job at a time, with engines that it keeps for what they learn.

use std::cell::{Cell, RefCell};
use std::convert::Infallible;
use std::time::Duration;

use serde::Serialize;
use serde_json::json;

use super::address::Snapshot;
use super::hint::{HintReply, SearchSummary};
use super::jobs::{Job, MoveJob, Report};
use super::refusal::{Refusal, to_json};
use crate::app::play::hint::{self, Hint};
#[cfg(feature = "gui")]
use crate::app::play::opponent::Opponent;
use crate::app::play::sentences;
use crate::app::play::session::ComputerMove;
use crate::app::protocol::{Dialect, Info};
use crate::app::record::{self, Ply, Record};
use crate::game::{Position, Rules};
use crate::search::time::Instant;
use crate::search::{Cancel, Limits, Outcome};
use crate::solver::{BestMove, Engine, Eval, Progress, Request};

/// The least time between two reports of progress. Work that ends sooner makes none.
const REPORT_GAP: Duration = Duration::from_millis(100);
/// A page that is left open must not keep a core busy for ever.
const MAX_ANALYSIS: Duration = Duration::from_mins(1);
/// The time for judging a game, which its positions share.
const REVIEW_TIME: Duration = Duration::from_secs(15);

#[derive(Default)]
pub struct Worker {
    /// It plays the computer's side, and learns nothing from the person's hints.
    player: Option<Engine>,
    /// The id of the game in which the computer last moved.
    game_id: Option<u64>,
    /// It does all other work.
    adviser: Option<Engine>,
}

impl Worker {
    /// Runs a job until it ends or `cancel` stops it, and gives the last report. `send` is given the
    /// reports before that.
    pub fn run(&mut self, job: &Job, cancel: &Cancel, send: &dyn Fn(Report)) -> Report {
        let limits = hint::limits(cancel.clone());
        match job {
            Job::Move(job) => self.choose_move(job, cancel, send),
            Job::Hint { snapshot, every_move } => {
                let engine = ready(&mut self.adviser, &snapshot.setup.rules, Eval::Exact);
                answer(HintReply::find(&mut engine.solver, snapshot, *every_move, &limits))
            }
            Job::Tree(snapshot, tree) => {
                let engine = ready(&mut self.adviser, &snapshot.setup.rules, tree.eval());
                answer(tree.reply(&mut engine.solver, snapshot, &limits))
            }
            Job::Picture(snapshot, tree, open) => {
                let engine = ready(&mut self.adviser, &snapshot.setup.rules, tree.eval());
                let picture = tree.picture(&mut engine.solver, snapshot, open, &limits);
                answer(picture.map(|text| json!({ "text": text })))
            }
            Job::Review(record) => self.review(record, cancel),
            Job::Analysis(snapshot) => self.analyse(snapshot, cancel, send),
        }
    }

    /// Whether `job` is of another game than the computer's last move was.
    fn starts_game(&mut self, job: &MoveJob) -> bool {
        self.game_id.replace(job.game_id) != Some(job.game_id)
    }

    fn choose_move(&mut self, job: &MoveJob, cancel: &Cancel, send: &dyn Fn(Report)) -> Report {
        let (setup, is_new_game, started) =
            (&job.snapshot.setup, self.starts_game(job), Instant::now());
        let engine = ready(&mut self.player, &setup.rules, setup.eval);
        if is_new_game {
            engine.new_game();
        }
        (engine.skill, engine.seed) = (setup.skill, job.seed.unwrap_or(0));
        let chosen = |info: &Info, best: &BestMove, hurried| {
            let note = sentences::search(info, Some(best.decided_by), setup.depth, hurried);
            Some(ComputerMove { ply: Ply::new(best.turn.clone()?, info, started.elapsed()), note })
        };
        let deadline = job.hurried.then_some(started);
        let limits =
            Limits { depth: Some(setup.depth), deadline, cancel: cancel.clone(), nodes: None };
        let report = progress_reporter(send);
        let (best, info) = search(engine, &job.snapshot.position(), &limits, &|info, best| {
            report(info, best.and_then(|best| chosen(info, best, true)));
        });
        let no_move = || {
            failure(engine).unwrap_or_else(|| Report::Failed("the engine found no move".to_owned()))
        };
        chosen(&info, &best, job.hurried || cancel.is_cancelled())
            .map_or_else(no_move, Report::Moved)
    }

    /// As [`Self::run`], for the move of an engine that `--engine` names.
    #[cfg(feature = "gui")]
    pub fn ask(
        &mut self,
        opponent: &mut Opponent,
        job: &MoveJob,
        cancel: &Cancel,
        send: &dyn Fn(Report),
    ) -> Report {
        let snapshot = &job.snapshot;
        if self.starts_game(job) {
            opponent.new_game(snapshot.setup.clone());
        }
        if job.hurried {
            cancel.cancel();
        }
        let report = progress_reporter(send);
        let chosen = opponent
            .choose(&snapshot.plies, &snapshot.position(), cancel, &mut |info| report(info, None));
        chosen.map_or_else(|failure| Report::Failed(failure.to_string()), Report::Moved)
    }

    fn analyse(&mut self, snapshot: &Snapshot, cancel: &Cancel, send: &dyn Fn(Report)) -> Report {
        let engine = ready(&mut self.adviser, &snapshot.setup.rules, snapshot.setup.eval);
        let (position, report) = (snapshot.position(), progress_reporter(send));
        let (best, info) =
            search(engine, &position, &within(MAX_ANALYSIS, cancel), &|info, _| report(info, None));
        let proof = best.solutions[0].outcome.is_proved().then(|| {
            let hint = Hint::of(&mut engine.solver, &position, &best.solutions[0], cancel);
            HintReply::new(snapshot, hint)
        });
        failure(engine).unwrap_or_else(|| Report::Analysed(SearchSummary::new(&info, proof)))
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
        failure(engine).unwrap_or(Report::Reviewed(verdicts))
    }
}

/// The engine in `slot`, set to these rules. It is made when it is first needed. After a fault in
/// the rule it is replaced, since the next game may not meet that fault.
fn ready<'a>(slot: &'a mut Option<Engine>, rules: &Rules, eval: Eval) -> &'a mut Engine {
    slot.take_if(|engine| failure(engine).is_some());
    let engine = slot.get_or_insert_with(|| Engine::new(rules.clone()));
    engine.solver.set_rules(rules.clone());
    engine.solver.set_eval(eval);
    engine
}

/// The fault of the rule, if the engine has met one.
fn failure(engine: &Engine) -> Option<Report> {
    engine.solver.rules().game.fault().map(|fault| Report::Failed(fault.to_owned()))
}

fn answer(result: Result<impl Serialize, Refusal>) -> Report {
    Report::Answered(result.map_or_else(|refusal| refusal.to_json(), |reply| to_json(&reply)))
}

fn within(time: Duration, cancel: &Cancel) -> Limits {
    Limits { cancel: cancel.clone(), deadline: Some(Instant::now() + time), ..Limits::default() }
}

/// Gives a function that sends on the figures of a search and the move so far, but not too often.
fn progress_reporter(send: &dyn Fn(Report)) -> impl Fn(&Info, Option<ComputerMove>) {
    let reported = Cell::new(Instant::now());
    move |info, best| {
        if reported.get().elapsed() >= REPORT_GAP {
            reported.set(Instant::now());
            send(Report::Progress { search: SearchSummary::new(info, None), best });
        }
    }
}

/// Lets the engine search ply by ply, and gives its answer with the figures that the daemon would
/// print. `progress` hears the same as they are so far.
fn search(
    engine: &mut Engine,
    position: &Position,
    limits: &Limits,
    progress: &dyn Fn(&Info, Option<&BestMove>),
) -> (BestMove, Info) {
    let started = Instant::now();
    let info = |best: Option<&BestMove>| Info {
        time: Some(started.elapsed().as_millis() as u64),
        ..best.map(|best| Info::of(&best.solutions[0], Dialect::Ugi)).unwrap_or_default()
    };
    let latest = RefCell::new(None);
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
