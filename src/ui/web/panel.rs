//! The new-game panel: what its fields start with, and checking what is entered.

use std::fmt::Display;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::api::Refusal;
use super::table::Table;
use crate::game::{Game, Rules};
use crate::ui::{Setup, Side, words};

/// The fields, as they are typed. None of them can name an engine or a file.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entries {
    heaps: String,
    game: String,
    play: String,
    first: String,
    depth: String,
    skill: String,
    eval: String,
}

impl Entries {
    /// The new game. What the panel has no field for stays as it is in `old`.
    pub fn check(&self, old: &Setup) -> Result<Setup, Refusal> {
        fn field<T>(name: &'static str, read: Result<T, impl Display>) -> Result<T, Refusal> {
            read.map_err(|why| Refusal::new(name, why))
        }
        Ok(Setup {
            start: field("heaps", Setup::read_heaps(&self.heaps))?,
            rules: Rules {
                game: field("game", self.game.parse())?,
                play: field("play", self.play.parse())?,
            },
            first: field("first", self.first.parse())?,
            depth: field("depth", Setup::read_depth(&self.depth))?,
            skill: field("skill", Setup::read_skill(&self.skill))?,
            eval: field("eval", self.eval.parse())?,
            seed: old.seed,
        })
    }
}

/// The entries for the last game again, or for playing on from the position on show.
pub(super) fn fill(table: &Table, from_here: bool) -> Value {
    let (setup, sheet) = (table.session().setup(), table.sheet());
    let (rules, start, first) = if from_here {
        (sheet.rules(), sheet.position(), Side::Human)
    } else {
        (&setup.rules, &setup.start, setup.first)
    };
    let entries = Entries {
        heaps: start.to_string(),
        game: rules.game.to_string(),
        play: rules.play.to_string(),
        first: if first == Side::Human { "human" } else { "computer" }.to_owned(),
        depth: setup.depth.to_string(),
        skill: setup.skill.to_string(),
        eval: setup.eval.to_string(),
    };
    let choice = |game: Game| json!({ "name": game.to_string(), "title": words::game_title(&game), "rule": game.rule() });
    json!({ "setup": entries, "games": Game::named().map(choice).collect::<Vec<_>>() })
}
