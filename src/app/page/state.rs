//! What the page shows: the person's game, or a replay, which hides that game while it is open.

use super::address::Snapshot;
use super::hint::SearchSummary;
use super::jobs::{Job, MoveJob};
use super::refusal::{Refusal, in_field};
use super::replay::Replay;
use crate::app::play::history::History;
use crate::app::play::session::{ComputerMove, Session, Status};
use crate::app::play::setup::{Setup, Side};
use crate::app::play::{sentences, turns};
use crate::app::record::Verdict;

pub struct State {
    pub session: Session,
    pub replay: Option<Replay>,
    /// Rises whenever anything in the view changes.
    pub view_id: u64,
    /// Rises whenever the position on show changes.
    pub position_id: u64,
    /// Rises whenever another game is put on show.
    pub game_id: u64,
    /// What went wrong with the engine or the record file, until the player tries again.
    pub trouble: Option<String>,
    /// The latest figures of the computer's search for its move, or of the analysis.
    pub search: Option<SearchSummary>,
    pub analysing: bool,
    /// What the computer would play now.
    pub best_so_far: Option<ComputerMove>,
    /// What the computer's mistakes in this game follow from.
    seed: Option<u64>,
}

impl State {
    pub fn new(mut session: Session) -> Self {
        let mut state = Self {
            seed: session.choose_seed(),
            session,
            replay: None,
            view_id: 0,
            position_id: 0,
            game_id: 0,
            trouble: None,
            search: None,
            analysing: false,
            best_so_far: None,
        };
        state.position_changed();
        state
    }

    /// The game on show.
    pub fn history(&self) -> &History {
        self.replay.as_ref().map_or(self.session.history(), Replay::history)
    }

    /// Whether the computer's move or a replay's verdicts are still to come. If a link has given the
    /// computer's next move, it waits for Redo.
    pub fn needs_job(&self) -> bool {
        let history = self.history();
        let is_computers_turn = self.session.status() == Status::ToMove(Side::Computer);
        let has_work = match &self.replay {
            Some(replay) => !replay.is_judged(),
            None => is_computers_turn && history.next_ply().is_none(),
        };
        has_work && self.trouble.is_none() && history.game().fault().is_none()
    }

    pub fn undo_to(&self) -> Option<usize> {
        match &self.replay {
            Some(replay) => replay.history().ply().checked_sub(1),
            None => self.session.undo_to(),
        }
    }

    /// Plays the person's turn, which they chose in the position of this id.
    pub fn play(&mut self, text: &str, position_id: u64) -> Result<(), Refusal> {
        if self.replay.is_some() {
            return Err(Refusal::new("move", "this is a replay; choose Play from here to move"));
        }
        if position_id != self.position_id {
            return Err(Refusal::new(
                "move",
                "the position had changed, so that move was not played",
            ));
        }
        let history = self.history();
        let turn = in_field("move", turns::read(text, history.game(), history.position()))?;
        in_field("move", self.session.play(turn).map_err(|illegal| illegal.reason))?;
        self.position_changed();
        Ok(())
    }

    /// A typed turn in words, if it is legal.
    pub fn describe(&self, text: &str) -> Result<String, Refusal> {
        let (game, position) = (self.history().game(), self.history().position());
        let turn = in_field("move", turns::read(text, game, position))?;
        in_field("move", game.check_turn(position, &turn).map_err(|illegal| illegal.reason))?;
        Ok(crate::game::capital(&sentences::instruction(game, position, &turn)))
    }

    pub fn play_computer(&mut self, chosen: ComputerMove) {
        match self.session.play_computer(chosen) {
            Ok(()) => self.position_changed(),
            Err(illegal) => self.fail(&illegal.to_string()),
        }
    }

    /// Shows why the engine gave no move, verdicts or analysis.
    pub fn fail(&mut self, why: &str) {
        self.trouble = Some(format!("{} Your game is kept.", sentences::sentence(why)));
        self.search = None;
        self.view_id += 1;
    }

    pub fn set_verdicts(&mut self, verdicts: Vec<Verdict>) {
        if let Some(replay) = &mut self.replay {
            replay.set_verdicts(verdicts);
            self.view_id += 1;
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        let history = self.history();
        let mover = match (&self.replay, self.session.side(history.mover())) {
            (Some(replay), _) => replay.name(history.mover()),
            (None, Side::Human) => "you".to_owned(),
            (None, Side::Computer) => "the computer".to_owned(),
        };
        let (rules, start) = (history.rules().clone(), history.start().clone());
        let setup = Setup { rules, start, ..*self.session.setup() };
        Snapshot { position_id: self.position_id, setup, plies: history.plies(), mover }
    }

    pub fn move_job(&self, hurried: bool) -> Job {
        Job::Move(MoveJob {
            snapshot: self.snapshot(),
            game_id: self.game_id,
            seed: self.seed,
            hurried,
        })
    }

    pub fn seek(&mut self, ply: Option<usize>) {
        let Some(ply) = ply else { return };
        match &mut self.replay {
            Some(replay) => replay.seek(ply),
            None => self.session.seek(ply),
        }
        self.position_changed();
    }

    /// Forgets the trouble, so that the job or the saving that failed is tried again.
    pub fn retry(&mut self) {
        self.trouble = None;
        self.save_if_over();
        self.view_id += 1;
    }

    fn save_if_over(&mut self) {
        if let Err(why) = self.session.archive_if_over() {
            self.trouble = Some(sentences::sentence(why));
        }
    }

    /// Starts a game, or goes on from its `history`. The seed stays that of the command line.
    pub fn start_game(&mut self, setup: Setup, history: Option<History>) {
        let history =
            history.unwrap_or_else(|| History::new(setup.rules.clone(), setup.start.clone()));
        self.session.replace_game(Setup { seed: self.session.setup().seed, ..setup }, history);
        self.seed = self.session.choose_seed();
        self.show(None);
    }

    /// Puts a replay on show, or with none the person's game.
    pub fn show(&mut self, replay: Option<Replay>) {
        self.replay = replay;
        self.game_id += 1;
        self.position_changed();
    }

    fn position_changed(&mut self) {
        self.position_id += 1;
        self.view_id += 1;
        (self.search, self.best_so_far, self.trouble) = (None, None, None);
        self.save_if_over();
    }
}
