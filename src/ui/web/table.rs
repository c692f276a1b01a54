//! What is on the table: the person's game, or a replay laid over it.

use std::time::Duration;

use super::analyst::{Analyst, Order};
use super::api::Refusal;
use super::replay::{Replay, Shelf};
use super::study::Question;
use crate::game::Player;
use crate::search::Cancel;
use crate::ui::session::Turn;
use crate::ui::sheet::Sheet;
use crate::ui::{Session, Setup, Side, advice, typed, words};

pub(super) struct Table {
    session: Session,
    replay: Option<Replay>,
    analyst: Analyst,
    /// Rises whenever the position on show changes.
    version: u64,
    /// Rises whenever another game is put on show.
    serial: u64,
    /// What went wrong with the engine or the record file, until the player tries again.
    trouble: Option<String>,
    /// Stops the solver's work on the position on show.
    cancel: Cancel,
}

impl Table {
    pub fn new(session: Session) -> Self {
        let (analyst, cancel) = (Analyst::new(), Cancel::new());
        let mut table =
            Self { session, replay: None, analyst, version: 0, serial: 0, trouble: None, cancel };
        table.moved();
        table
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn replaying(&self) -> Option<&Replay> {
        self.replay.as_ref()
    }

    pub fn analyst(&self) -> &Analyst {
        &self.analyst
    }

    /// The game on show.
    pub fn sheet(&self) -> &Sheet {
        self.replay.as_ref().map_or(self.session.sheet(), Replay::sheet)
    }

    pub fn name(&self, player: Player) -> String {
        let seated = || self.session.side(player).name().to_owned();
        self.replay.as_ref().map_or_else(seated, |replay| replay.name(player))
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn serial(&self) -> u64 {
        self.serial
    }

    pub fn trouble(&self) -> Option<&str> {
        self.trouble.as_deref()
    }

    /// Whether [`work`](Self::work) has something to do.
    pub fn is_busy(&self) -> bool {
        match &self.replay {
            Some(replay) => replay.is_judging(),
            None => self.trouble.is_none() && self.session.turn() == Turn::Move(Side::Computer),
        }
    }

    /// Looks in on the computer's move or a replay's verdicts, and says whether they are still to come.
    pub fn work(&mut self) -> bool {
        if let Some(replay) = &mut self.replay {
            replay.collect_verdicts();
        } else if self.is_busy() {
            match self.session.think(Duration::ZERO) {
                Ok(false) => {}
                Ok(true) => self.moved(),
                Err(breakdown) => {
                    let what = words::sentence(breakdown);
                    self.trouble = Some(format!("{what} Your game is kept."));
                }
            }
        }
        self.is_busy()
    }

    /// Plays what was typed or clicked. A move that was meant for an earlier position, as after a
    /// double click or in a second tab, is dropped.
    pub fn play(&mut self, text: &str, version: u64) -> Result<(), String> {
        if self.replay.is_some() {
            return Err("this is a replay; choose Play from here to move".to_owned());
        }
        if version == self.version {
            self.session.play(typed::read_move(text, self.session.sheet())?)?;
            self.moved();
        }
        Ok(())
    }

    pub fn undo_to(&self) -> Option<usize> {
        match &self.replay {
            Some(replay) => replay.sheet().ply().checked_sub(1),
            None => self.session.undo_to(),
        }
    }

    pub fn redo_to(&self) -> Option<usize> {
        self.sheet().next_ply()
    }

    pub fn seek(&mut self, ply: usize) {
        match &mut self.replay {
            Some(replay) => replay.seek(ply),
            None => self.session.seek(ply),
        }
        self.moved();
    }

    pub fn hurry(&mut self) {
        self.session.hurry();
    }

    pub fn retry(&mut self) {
        self.trouble = self.session.keep_record().err().map(words::sentence);
    }

    pub fn new_game(&mut self, setup: Setup) {
        self.session.new_game(setup);
        self.show(None);
    }

    pub fn replay(&mut self, shelf: Shelf) {
        self.session.pause();
        self.show(Some(Replay::new(shelf)));
    }

    /// Replays the game just finished.
    pub fn review(&mut self) {
        if let Some(record) = self.session.record() {
            self.replay(Shelf::of(record));
        }
    }

    pub fn choose(&mut self, index: usize) {
        if let Some(mut replay) = self.replay.take() {
            replay.choose(index);
            self.show(Some(replay));
        }
    }

    pub fn close_replay(&mut self) {
        self.show(None);
    }

    /// The game just finished, as a line of a record file.
    pub fn record_line(&self) -> Result<String, Refusal> {
        let line = self.session.record().and_then(|record| serde_json::to_string(&record).ok());
        line.map(|line| line + "\n").ok_or_else(|| Refusal::new("record", "the game is not over"))
    }

    pub fn direct_analyst(&mut self, order: Order) {
        let sheet = self.replay.as_ref().map_or(self.session.sheet(), Replay::sheet);
        self.analyst.obey(order, sheet, self.session.setup().eval);
    }

    /// Looks in on the analyst's search, and says whether it goes on.
    pub fn analyse(&mut self) -> bool {
        self.analyst.listen()
    }

    /// The position on show, for the solver to take away.
    pub fn question(&self) -> Question {
        let sheet = self.sheet();
        let mover = match (&self.replay, self.session.side(sheet.mover())) {
            (Some(replay), _) => replay.name(sheet.mover()),
            (None, Side::Human) => "you".to_owned(),
            (None, Side::Computer) => "the computer".to_owned(),
        };
        Question {
            version: self.version,
            rules: sheet.rules().clone(),
            position: sheet.position().clone(),
            mover,
            limits: advice::limits(self.cancel.clone()),
        }
    }

    fn show(&mut self, replay: Option<Replay>) {
        self.replay = replay;
        self.serial += 1;
        self.moved();
    }

    /// Ends all work on the position that was on show.
    fn moved(&mut self) {
        self.version += 1;
        std::mem::take(&mut self.cancel).cancel();
        self.analyst.forget();
        self.retry();
    }
}
