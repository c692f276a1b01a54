//! The game in a browser. The scripts in `assets` only draw, and all that the page knows is here.
//!
//! A click on a stick takes this way:
//!
//! 1. `assets/board.js` calls `play` in `assets/client.js`, and `transport.js` takes the request to a
//!    *host*: `server.rs` for `nim --gui`, or `wasm.rs` for the single HTML file.
//! 2. The host calls `Page::on_request`, below. That plays the turn in the `Session` of
//!    `play/session.rs`, which the terminal uses too.
//! 3. `Page::schedule_and_notify` follows every event. It replies with what `view.rs` writes, in
//!    which it is the computer's turn, and queues that move as a `Job`. The host gives the job to the
//!    `Worker` of `jobs.rs`, on another thread or Web Worker.
//! 4. The worker's move comes to `Page::on_report`, and is played. The browser always has a `watch`
//!    request waiting, and gets the new view as the reply to that.
//!
//! ```text
//! browser --request--> Page --start, stop--> Worker
//! browser <---reply--- Page <----report----- Worker
//! ```

mod input;
mod jobs;
mod replay;
#[cfg(feature = "gui")]
pub(crate) mod server;
mod trees;
mod view;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use input::standard_address;
use input::{MoveFields, Refusal, SetupFields, in_field, to_json};
use jobs::{Command, Job, JobQueue, Report, Responder, Snapshot};
use replay::Replay;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use trees::TreeRequest;

use crate::app::play::session::{ComputerMove, History, Session, Status};
use crate::app::play::setup::Side;
use crate::app::play::{moves, sentences};
use crate::game::{Game, Player};
use crate::text::{InputError, capital};

/// What a request of the browser asks for. It sends the name, and the fields as a body of JSON. The
/// reply is the view, unless another is named. `assets/types.d.ts` describes the replies.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case", rename_all_fields = "camelCase")]
enum Action {
    View,
    /// Waits until the view's id is not this one.
    Watch {
        view_id: u64,
    },
    /// `position_id` is that of the position that the player saw.
    Move {
        r#move: String,
        position_id: u64,
    },
    Undo,
    Redo,
    Seek {
        ply: usize,
    },
    /// Tries again after trouble with the engine or the record file.
    Retry,
    New(SetupFields),
    Again,
    Open {
        address: String,
    },
    /// Its body is the bytes of a record file.
    #[serde(skip)]
    ReplayOpen(Vec<u8>),
    /// Replays the game that has just ended.
    ReplayReview,
    ReplayChoose {
        index: usize,
    },
    ReplayClose,
    /// Starts the search that goes on until it has a proof.
    Analyse,
    /// Makes the computer move now.
    Hurry,
    /// Ends the analysis, and every hint and tree.
    Stop,
    /// Gives a hint, with one winning turn or all.
    Hint {
        #[serde(default)]
        every_move: bool,
    },
    /// Gives the nodes of a tree, or its picture.
    Tree(TreeRequest),
    /// Gives what the dialog for a new game starts with.
    Setup {
        #[serde(default)]
        from_here: bool,
    },
    /// Gives an opening.
    RandomHeaps {
        game: String,
    },
    /// Gives the turn that the fields of a large heap stand for.
    ReadFields(MoveFields),
    /// Gives a turn in words, if it is legal.
    Describe {
        r#move: String,
    },
    /// Gives the record of the finished game.
    Record,
    /// Gives a label for each game of the replay.
    ReplayGames,
}

impl Action {
    fn read(action: &str, body: &[u8]) -> Result<Self, InputError> {
        if action == "replay-open" {
            return Ok(Self::ReplayOpen(body.to_vec()));
        }
        let malformed = |error| InputError(format!("The request is malformed: {error}"));
        let body = if body.is_empty() { b"{}" } else { body };
        let mut fields: Map<String, Value> = serde_json::from_slice(body).map_err(malformed)?;
        fields.insert("action".to_owned(), action.into());
        serde_json::from_value(fields.into()).map_err(malformed)
    }
}

/// How a request is answered.
enum Reply {
    /// With the view, as soon as it has another id than this one, if one is given.
    View(Option<u64>),
    Now(Value),
    /// With the result of a job.
    After(Box<Job>),
}

/// The page's logic. It has no thread, timer or connection: it tells its host what to do.
struct Page {
    session: Session,
    /// It hides the person's game while it is open.
    replay: Option<Replay>,
    /// Rises whenever anything in the view changes.
    view_id: u64,
    /// Rises whenever the position on show changes.
    position_id: u64,
    /// Rises whenever another game is put on show.
    game_id: u64,
    /// What went wrong with the engine or the record file, until the player tries again.
    trouble: Option<String>,
    /// The latest figures of the computer's search for its move, or of the analysis.
    search: Option<Value>,
    /// What the computer would play now.
    best_so_far: Option<ComputerMove>,
    /// What the computer's mistakes in this game follow from.
    seed: Option<u64>,
    queue: JobQueue,
    /// The requests that wait for a view, each with the id of the view that it has seen, if any.
    watchers: Vec<(Responder, Option<u64>)>,
}

impl Page {
    fn new(mut session: Session) -> Self {
        let mut page = Self {
            seed: session.history.setup.engine_seed(session.random.next_u64()),
            session,
            replay: None,
            view_id: 0,
            position_id: 0,
            game_id: 0,
            trouble: None,
            search: None,
            best_so_far: None,
            queue: JobQueue::default(),
            watchers: Vec::new(),
        };
        page.position_changed();
        page
    }

    /// Takes a request, and gives its reply to `respond`, now or after a later event.
    fn on_request(&mut self, action: Action, respond: Responder) -> Option<Command> {
        match self.answer(action) {
            Ok(Reply::View(seen)) => self.watchers.push((respond, seen)),
            Ok(Reply::Now(value)) => respond(value.to_string()),
            Ok(Reply::After(job)) => self.queue.push(*job, Some(respond)),
            Err(refusal) => respond(refusal.to_json()),
        }
        self.schedule_and_notify()
    }

    fn answer(&mut self, action: Action) -> Result<Reply, Refusal> {
        let now = |value| Ok(Reply::Now(value));
        let after = |job| Ok(Reply::After(Box::new(job)));
        let own_setup = &self.session.history.setup;
        match action {
            Action::View => {}
            Action::Watch { view_id } => return Ok(Reply::View(Some(view_id))),
            Action::Move { r#move, position_id } => self.play(&r#move, position_id)?,
            Action::Undo => self.seek(self.undo_to()),
            Action::Redo => self.seek(self.history().redo_to()),
            Action::Seek { ply } => self.seek(Some(ply)),
            Action::Retry => self.clear_trouble_and_save(),
            Action::New(fields) => self.start_game(History::new(fields.read_typed()?)),
            Action::Again => self.start_game(History::new(own_setup.clone())),
            Action::Open { address } => self.start_game(input::read_address(&address)?),
            Action::ReplayOpen(file) => self.show(Some(Replay::read(&file, own_setup)?)),
            Action::ReplayReview => {
                let record = self.session.record();
                self.show(record.map(|record| Replay::of(record, &self.session.history.setup)));
            }
            Action::ReplayChoose { index } => {
                let replay = self.replay.take();
                self.show(replay.map(|replay| replay.choose(index)));
            }
            Action::ReplayClose => self.show(None),
            Action::Analyse if self.queue.has(Job::is_analysis) => {}
            Action::Analyse => {
                self.queue.push(Job::Analysis(self.snapshot()), None);
                self.show_search(None);
            }
            Action::Hurry => self.stop(|job| matches!(job, Job::Move { .. })),
            Action::Stop => self.stop(|job| !job.is_awaited()),
            Action::Hint { every_move } => return after(Job::Hint(self.snapshot(), every_move)),
            Action::Tree(tree) => return after(Job::Tree(self.snapshot(), tree)),
            Action::Setup { from_here } => {
                let History { setup, position, .. } = self.history();
                let setup = if from_here { &setup.starting_at(position) } else { own_setup };
                let fields = SetupFields::from(setup.clone());
                return now(json!({ "setup": fields, "games": input::listed_games() }));
            }
            Action::RandomHeaps { game } => {
                let game: Game = in_field("game", game.parse())?;
                let heaps = game.opening(&mut self.session.random).unwrap_or_else(|| game.start());
                return now(json!({ "heaps": input::heaps_text(&game, &heaps) }));
            }
            Action::ReadFields(fields) => {
                return now(json!({ "move": fields.read(self.history())?.to_string() }));
            }
            Action::Describe { r#move } => {
                let (game, position) = (self.history().game(), &self.history().position);
                let turn = in_field("move", moves::read(&r#move, game, position))?;
                in_field("move", game.check_turn(position, &turn).map_err(|why| why.reason))?;
                let words = capital(&sentences::instruction(game, position, &turn));
                return now(json!({ "words": words }));
            }
            Action::Record => {
                let record = self.session.record().ok_or("the game is not over");
                return now(json!({ "text": to_json(&in_field("record", record)?) + "\n" }));
            }
            Action::ReplayGames => {
                return now(json!({ "games": self.replay.as_ref().map(Replay::labels) }));
            }
        }
        Ok(Reply::View(None))
    }

    /// Plays the person's turn, which they chose in the position of this id.
    fn play(&mut self, text: &str, position_id: u64) -> Result<(), Refusal> {
        let refuse = |why| Err(Refusal::new("move", why));
        if self.replay.is_some() {
            return refuse("this is a replay; choose Play from here to move");
        }
        if position_id != self.position_id {
            return refuse("the position had changed, so that move was not played");
        }
        in_field("move", self.session.play(text))?;
        self.position_changed();
        Ok(())
    }

    /// Adds the job that the page waits for, and sends the view to those who have not seen it. It
    /// gives what the worker must be told.
    fn schedule_and_notify(&mut self) -> Option<Command> {
        if self.needs_job() && !self.queue.has(Job::is_awaited) {
            let review = self.replay.as_ref().map(|replay| Job::Review(replay.record().clone()));
            self.queue.push(review.unwrap_or_else(|| self.move_job(false)), None);
        }
        let is_due = |(_, seen): &mut (Responder, _)| *seen != Some(self.view_id);
        let due: Vec<_> = self.watchers.extract_if(.., is_due).collect();
        if !due.is_empty() {
            let view = self.view();
            for (respond, _) in due {
                respond(view.clone());
            }
        }
        self.queue.next_command()
    }

    /// Takes what the worker says of its job.
    fn on_report(&mut self, report: Report) -> Option<Command> {
        if let Report::Progress { search, best } = report {
            if self.queue.is_running() {
                self.best_so_far = best;
                self.show_search(Some(search));
            }
        } else if let Some((job, respond)) = self.queue.end() {
            self.finish(&job, respond, report);
        }
        self.schedule_and_notify()
    }

    fn stop(&mut self, chosen: impl Fn(&Job) -> bool) {
        for (job, respond) in self.queue.stop(chosen) {
            self.finish(&job, respond, Report::Aborted);
        }
    }

    /// Takes the last report of a job. `respond` is the request that waits for it, if one does.
    fn finish(&mut self, job: &Job, respond: Option<Responder>, report: Report) {
        match (report, respond) {
            (Report::Answered(reply), Some(respond)) => respond(reply),
            (Report::Failed(why), Some(respond)) => respond(Refusal::new("engine", why).to_json()),
            (_, Some(respond)) => respond(Refusal::stopped().to_json()),
            (Report::Moved(chosen), _) => self.play_computer(chosen),
            (Report::Analysed(search), _) => self.show_search(Some(search)),
            (Report::Reviewed(verdicts), _) => {
                if let Some(replay) = &mut self.replay {
                    replay.set_verdicts(verdicts);
                }
                self.view_id += 1;
            }
            (Report::Failed(why), _) => self.fail(why),
            // What is left is a job that was aborted.
            _ if !matches!(job, Job::Move { .. }) => self.view_id += 1,
            _ => match self.best_so_far.take() {
                Some(best) => self.play_computer(best),
                None => self.queue.push(self.move_job(true), None),
            },
        }
    }

    fn play_computer(&mut self, chosen: ComputerMove) {
        match self.session.play_computer(chosen) {
            Ok(()) => self.position_changed(),
            Err(illegal) => self.fail(illegal),
        }
    }

    /// Shows why the engine gave no move, verdicts or analysis.
    fn fail(&mut self, why: impl ToString) {
        self.trouble = Some(format!("{} Your game is kept.", sentences::sentence(why)));
        self.show_search(None);
    }

    fn show_search(&mut self, search: Option<Value>) {
        self.search = search;
        self.view_id += 1;
    }

    /// The game on show.
    fn history(&self) -> &History {
        self.replay.as_ref().map_or(&self.session.history, |replay| &replay.history)
    }

    /// Whether the computer's move or a replay's verdicts are still to come. If a link has given the
    /// computer's next move, it waits for Redo.
    fn needs_job(&self) -> bool {
        let is_computers_turn = self.session.status() == Status::ToMove(Side::Computer);
        let has_work = match &self.replay {
            Some(replay) => replay.verdicts.is_none(),
            None => is_computers_turn && self.history().redo_to().is_none(),
        };
        has_work && self.trouble.is_none() && self.history().game().fault().is_none()
    }

    fn snapshot(&self) -> Snapshot {
        let Self { position_id, game_id, .. } = *self;
        let history = self.history();
        let mover = match (&self.replay, history.setup.side(history.mover())) {
            (Some(_), _) => self.name(history.mover()),
            (None, Side::Human) => "you".to_owned(),
            (None, Side::Computer) => "the computer".to_owned(),
        };
        Snapshot {
            position_id,
            game_id,
            setup: history.setup.clone(),
            plies: history.plies(),
            mover,
        }
    }

    fn name(&self, player: Player) -> String {
        let own_name = || self.session.history.setup.side(player).to_string();
        self.replay.as_ref().map_or_else(own_name, |replay| replay.name(player))
    }

    fn move_job(&self, hurried: bool) -> Job {
        Job::Move { snapshot: self.snapshot(), seed: self.seed, hurried }
    }

    fn undo_to(&self) -> Option<usize> {
        match &self.replay {
            Some(replay) => replay.history.ply.checked_sub(1),
            None => self.session.undo_to(),
        }
    }

    fn seek(&mut self, ply: Option<usize>) {
        let Some(ply) = ply else { return };
        match &mut self.replay {
            Some(replay) => replay.history.seek(ply),
            None => self.session.seek(ply),
        }
        self.position_changed();
    }

    /// Starts a game, or goes on with one. The seed stays that of the command line.
    fn start_game(&mut self, mut history: History) {
        history.setup.seed = self.session.history.setup.seed;
        self.seed = history.setup.engine_seed(self.session.random.next_u64());
        self.session.replace_game(history);
        self.show(None);
    }

    /// Puts a replay on show, or with none the person's game.
    fn show(&mut self, replay: Option<Replay>) {
        self.replay = replay;
        self.game_id += 1;
        self.queue.cancel(|_| true);
        self.position_changed();
    }

    fn position_changed(&mut self) {
        self.position_id += 1;
        (self.search, self.best_so_far) = (None, None);
        // A review is of the whole game, so it outlasts a step in it.
        self.queue.cancel(|job| !matches!(job, Job::Review(_)));
        self.clear_trouble_and_save();
    }

    /// Saves the game if it is over. Any other trouble is forgotten, so its job is tried again.
    fn clear_trouble_and_save(&mut self) {
        self.trouble = self.session.save_if_over().err().map(sentences::sentence);
        self.view_id += 1;
    }
}
