//! What a person types on the page, and the [`Refusal`] that says what is wrong with it. There are the
//! fields of the dialog for a new game, the fields of a large heap, and the game after the # of an
//! address, as in `game=kayles&play=normal&heaps=10,6&moves=1:2:3`.

use std::collections::BTreeMap;

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::app::play::session::{History, PlayedTurn};
use crate::app::play::setup::{Setup, Side};
use crate::app::play::{moves, sentences};
use crate::app::record::Ply;
use crate::game::{Game, Move, Position, Rest, Rules, Turn};
use crate::search::Halt;
use crate::text::{InputError, is_grouped, join_list, parse_number, quoted};

const GAME_KEYS: [&str; 9] =
    ["game", "play", "heaps", "first", "depth", "skill", "eval", "moves", "ply"];
/// The keys that say which tree to show. The browser reads them, since each window has its own.
const TREE_KEYS: [&str; 6] = ["tab", "tree-depth", "tree-eval", "tree-prune", "leaves", "step"];
const TABS: [&str; 4] = ["board", "tree", "alpha-beta", "strategy"];
/// The marks of the notation are left as they are, so that an address can be read.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b':')
    .remove(b',')
    .remove(b'.')
    .remove(b'-')
    .remove(b'+')
    .remove(b'(')
    .remove(b')');
/// The dialog offers these after the named games: one of each family that has parameters.
const EXAMPLES: [&str; 6] =
    ["moore:2", "sub:1,3,4", "sub:squares", "allbut:2,4", "0.137", "n -> n-k for k in 1..n//2"];

/// Why a request was not granted, for the page to put beside a field. The game is as it was.
#[derive(Debug, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    field: &'static str,
    message: String,
}

impl Refusal {
    pub fn new(field: &'static str, why: impl ToString) -> Self {
        Self { field, message: sentences::sentence(why) }
    }

    pub fn stopped() -> Self {
        Self::new("engine", Halt::Cancelled)
    }

    pub fn to_json(&self) -> String {
        json!({ "refusal": self }).to_string()
    }
}

/// What was read from a field, with any error laid to that field.
pub fn in_field<T>(field: &'static str, read: Result<T, impl ToString>) -> Result<T, Refusal> {
    read.map_err(|why| Refusal::new(field, why))
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("nothing that the page sends has a key that JSON refuses")
}

/// A [`Setup`] as it is typed. No field can name an engine or a file, and none holds the seed.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct SetupFields {
    heaps: String,
    /// Empty if the heaps are a sum, which names its own games.
    game: String,
    play: String,
    first: String,
    depth: String,
    skill: String,
    eval: String,
}

impl From<Setup> for SetupFields {
    fn from(Setup { rules, start, first, depth, eval, skill, .. }: Setup) -> Self {
        Self {
            heaps: heaps_text(&rules.game, &start),
            game: if start.parts().is_empty() { rules.game.to_string() } else { String::new() },
            play: rules.play.to_string(),
            first: if first == Side::Human { "human" } else { "computer" }.to_owned(),
            depth: depth.to_string(),
            skill: skill.to_string(),
            eval: eval.to_string(),
        }
    }
}

impl TryFrom<SetupFields> for Setup {
    type Error = Refusal;

    fn try_from(fields: SetupFields) -> Result<Self, Refusal> {
        let game = (!fields.game.trim().is_empty()).then(|| fields.game.parse());
        let game = in_field("game", game.transpose())?;
        let (game, start) = in_field("heaps", Self::read_start(game, &[fields.heaps]))?;
        let setup = Self {
            rules: Rules { game, play: in_field("play", fields.play.parse())? },
            start,
            first: in_field("first", fields.first.parse())?,
            depth: in_field("depth", Self::read_depth(&fields.depth))?,
            skill: in_field("skill", Self::read_skill(&fields.skill))?,
            eval: in_field("eval", fields.eval.parse())?,
            seed: None,
        };
        in_field("game", setup.check_rule())?;
        Ok(setup)
    }
}

impl SetupFields {
    /// Reads the fields as a person typed them, who may have meant commas to group a heap's digits.
    pub fn read_typed(self) -> Result<Setup, Refusal> {
        let heaps = self.heaps.trim();
        if heaps.contains(',') && is_grouped(heaps) {
            let advice = "write it without commas, or with a space after each";
            let why = format!("{} could be one heap or several: {advice}", quoted(heaps));
            return Err(Refusal::new("heaps", why));
        }
        self.try_into()
    }
}

/// A position as it is typed.
pub fn heaps_text(game: &Game, position: &Position) -> String {
    if position.parts().is_empty() { position.to_string() } else { game.show(position) }
}

/// The games in the dialog's list.
pub fn listed_games() -> Vec<Value> {
    let examples = EXAMPLES.iter().flat_map(|name| name.parse());
    let describe = |game: Game| {
        let (title, start) = (sentences::game_title(&game), game.start().to_string());
        json!({ "name": game.name(), "title": title, "rule": game.rule(), "start": start })
    };
    Game::named().chain(examples).unique_by(|game| game.name()).map(describe).collect()
}

/// The fields of a large heap. A field holds one number, so its digits may be grouped.
#[derive(Deserialize)]
pub struct MoveFields {
    heap: usize,
    /// Empty for a move that only splits.
    take: String,
    /// Empty for a move that does not split, and `A:B` for a split in three.
    stay: String,
}

impl MoveFields {
    /// The turn, if it is legal. A refusal names the field at fault.
    pub fn read(&self, history: &History) -> Result<Turn, Refusal> {
        let (game, position) = (history.game(), &history.position);
        let sticks =
            |field, text: &str| in_field(field, parse_number(text.trim(), "a number of sticks"));
        let split = match self.stay.split_once(':') {
            _ if self.stay.trim().is_empty() => None,
            None => Some(Rest::InTwo(sticks("stay", &self.stay)?)),
            Some((stay, next)) => Some(Rest::InThree(sticks("stay", stay)?, sticks("stay", next)?)),
        };
        let take = match self.take.trim() {
            "" if split.is_none() => return Err(Refusal::new("take", "say how many to take")),
            "" => 0,
            text => sticks("take", text)?,
        };
        let with_split = |split| Move { heap: self.heap, take, split };
        let turn = moves::completed(game, position, with_split(split));
        let Err(illegal) = game.check_turn(position, &turn) else { return Ok(turn) };
        // The take is right if some split makes it legal. Equal parts may be barred, so two are tried.
        let check = |split| game.check_turn(position, &with_split(split).into());
        let splits = [Rest::InTwo(1), Rest::InTwo(2), Rest::InThree(1, 1)];
        match check(None) {
            Err(unsplit) if splits.iter().all(|&split| check(Some(split)).is_err()) => {
                Err(Refusal::new("take", unsplit.reason))
            }
            _ => Err(Refusal::new("stay", illegal.reason)),
        }
    }
}

/// The address of a game. It names the rules and the heaps, and the rest only if it is not usual.
pub fn write_address(history: &History) -> String {
    let [own, usual] = [history.setup.clone(), Setup::default()].map(SetupFields::from);
    let heaps = if history.setup.start.parts().is_empty() {
        own.heaps.replace(' ', ",")
    } else {
        own.heaps.replace(", ", ",").replace(") + ", ")+")
    };
    // In the order of the keys: each value, and the value that is left out.
    let values = [
        (own.game, String::new()),
        (own.play, String::new()),
        (heaps, String::new()),
        (own.first, usual.first),
        (own.depth, usual.depth),
        (own.skill, usual.skill),
        (own.eval, usual.eval),
        (history.turns.iter().map(PlayedTurn::turn).join(","), String::new()),
        (history.ply.to_string(), history.turns.len().to_string()),
    ];
    let needed = GAME_KEYS.iter().zip(values).filter(|(_, (value, left_out))| value != left_out);
    needed
        .map(|(key, (value, _))| format!("{key}={}", utf8_percent_encode(&value, ESCAPED)))
        .join("&")
}

/// The game of an address.
pub fn read_address(address: &str) -> Result<History, Refusal> {
    let read = read_keys(address).and_then(read_game).map_err(sentences::sentence);
    read.map_err(|why| Refusal::new("address", format!("this address holds no game. {why}")))
}

/// The address that the page would show for the game of `address`, if it holds one. It serves the
/// fuzzer.
pub fn standard_address(address: &str) -> Option<String> {
    read_address(address).ok().as_ref().map(write_address)
}

/// The value of each key of an address.
fn read_keys(address: &str) -> Result<BTreeMap<String, String>, InputError> {
    let (mut values, keys) = (BTreeMap::new(), [&GAME_KEYS[..], &TREE_KEYS].concat());
    for pair in address.split('&').filter(|pair| !pair.is_empty()) {
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        let key = percent_decode_str(key).decode_utf8_lossy().to_lowercase();
        let value = percent_decode_str(value).decode_utf8_lossy().into_owned();
        let refuse = |why| Err(InputError(why));
        if !keys.contains(&key.as_str()) {
            return refuse(format!("{} is none of its keys: {}", quoted(&key), keys.join(", ")));
        } else if key == "tab" && !TABS.contains(&value.to_lowercase().as_str()) {
            return refuse(format!("the tab is {}, not {}", join_list(TABS, "or"), quoted(&value)));
        } else if values.insert(key.clone(), value).is_some() {
            return refuse(format!("it gives {key} twice"));
        }
    }
    Ok(values)
}

fn read_game(values: BTreeMap<String, String>) -> Result<History, InputError> {
    let number = |key, what| values.get(key).map(|text| parse_number(text, what)).transpose();
    number("step", "a step")?;
    let ply = number("ply", "a ply")?;
    let given = |key, usual| values.get(key).cloned().unwrap_or(usual);
    let (game, usual) = (given("game", String::new()), SetupFields::from(Setup::default()));
    let heaps = match values.get("heaps") {
        // A form writes a space as +, but in a sum, which has brackets, + is itself.
        Some(sum) if sum.contains('(') => sum.clone(),
        Some(heaps) => heaps.replace('+', " "),
        None => {
            game.parse().map_or(usual.heaps, |game| heaps_text(&game, &Setup::usual_start(&game)))
        }
    };
    let (play, first) = (given("play", usual.play), given("first", usual.first));
    let (depth, skill) = (given("depth", usual.depth), given("skill", usual.skill));
    let eval = given("eval", usual.eval);
    let fields = SetupFields { heaps, game, play, first, depth, skill, eval };

    let setup = Setup::try_from(fields).map_err(|refusal| InputError(refusal.message))?;
    let (mut history, turns) = (History::new(setup), given("moves", String::new()));
    for (number, text) in (1..).zip(turns.split([',', ' ']).filter(|text| !text.is_empty())) {
        if let Err(illegal) = history.play(Ply::bare(text.parse()?), None) {
            let why = format!("move {number}, {}, is illegal: {}", quoted(text), illegal.reason);
            return Err(InputError(why));
        }
    }
    if let Some(ply) = ply {
        if ply > history.ply as u64 {
            return Err(InputError(format!("ply {ply} is past its last move")));
        }
        history.seek(ply as usize);
    }
    Ok(history)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_dialog_lists_a_game_of_every_family() {
        let games = super::listed_games();
        for notation in &crate::games::NOTATIONS {
            let mut names = games.iter().filter_map(|game| game["name"].as_str());
            let is_listed = names.any(|name| matches!((notation.read)(name), Some(Ok(_))));
            assert!(is_listed, "{}", notation.phrase);
        }
    }
}
