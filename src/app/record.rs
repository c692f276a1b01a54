//! The record of a game, which is one line of JSON, the reader of a file of them, and the review of
//! a game's moves. `docs/records.md` has the format. Nothing here opens a file or starts a process.

use std::collections::BTreeSet;
use std::io::Read;
use std::marker::PhantomData;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use serde_with::{As, DisplayFromStr, FromInto, skip_serializing_none};
use strum::Display;

use crate::app::protocol::{Info, Score};
use crate::game::{Game, Play, Player, Position, Rules, Turn, Undo};
use crate::search::Outcome;
use crate::text::{Decoded, InputError, LineError, Lines, decode, escape_controls, quoted};

/// The most bytes in a record, which holds the longest game that a match allows.
const MAX_RECORD: usize = 64 << 20;

/// A finished game. `p1` moved first.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The version of the format. Fields may be added without a new one.
    pub format: u64,
    /// The match that it belongs to. With `index`, this names the game.
    #[serde(rename = "match")]
    pub match_id: String,
    /// Its place in the match. Games 2k and 2k + 1 are one opening, with the sides swapped.
    pub index: u64,
    /// Which moves there were.
    #[serde(with = "As::<DisplayFromStr>")]
    pub game: Game,
    /// Who wins when there are none.
    #[serde(with = "As::<DisplayFromStr>")]
    pub play: Play,
    /// The opening.
    #[serde(
        serialize_with = "heaps_of",
        deserialize_with = "As::<FromInto<Vec<u64>>>::deserialize"
    )]
    pub heaps: Position,
    /// The first player's name.
    pub p1: String,
    /// The second player's name.
    pub p2: String,
    /// The legal moves that were played.
    pub moves: Vec<Ply>,
    /// Who won.
    pub winner: Player,
    /// How the game ended.
    pub termination: Termination,
    /// What the loser did, if it forfeited.
    pub reason: Option<String>,
    /// The line that held an illegal move.
    pub sent: Option<String>,
    /// The last lines that the loser wrote to stderr, if it forfeited.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stderr: Vec<String>,
    /// Whether the loser had been withdrawn, so that the game was not played.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub withdrawn: bool,
    /// For each player, a hash of its files and keys, which changes when it is mended.
    pub versions: Option<[String; 2]>,
    /// The id of the tournament's first match, if engines were added or removed later.
    pub joins: Option<String>,
    /// Who takes part in its tournament. Only the first record after a change has this.
    pub entries: Option<Box<Entries>>,
}

fn heaps_of<S: Serializer>(position: &Position, to: S) -> Result<S::Ok, S::Error> {
    position.heaps().serialize(to)
}

impl Record {
    /// The first game of a match, which ended normally.
    pub(crate) fn new(
        match_id: String,
        rules: &Rules,
        heaps: Position,
        [p1, p2]: [String; 2],
        moves: Vec<Ply>,
        winner: Player,
    ) -> Self {
        let (format, Rules { game, play }) = (Self::FORMAT, rules.clone());
        Self { format, match_id, game, play, heaps, p1, p2, moves, winner, ..Self::default() }
    }

    /// The game and its play.
    pub(crate) fn rules(&self) -> Rules {
        Rules { game: self.game.clone(), play: self.play }
    }

    /// The name of one player.
    pub(crate) fn name(&self, player: Player) -> &str {
        [&self.p1, &self.p2][player.index()]
    }

    /// The loser's name.
    pub fn loser(&self) -> &str {
        self.name(self.winner.other())
    }

    /// The id of the tournament's first match.
    pub fn tournament(&self) -> &str {
        self.joins.as_ref().unwrap_or(&self.match_id)
    }
}

impl StoredRecord for Record {
    const NAME: &str = "game record";
    const FORMAT: u64 = 1;

    fn format(&self) -> u64 {
        self.format
    }

    /// Replays the game.
    fn check(&self) -> Result<(), InputError> {
        let mut position = self.heaps.clone();
        self.game.check_position(&position).map_err(InputError)?;
        let replayed = (1..).zip(&self.moves).try_for_each(|(number, Ply { played, .. })| {
            let result = self.game.try_play(&mut position, played);
            result.map_err(|why| format!("move {number}, {played}, is illegal: {}", why.reason))
        });
        let winner = self.rules().winner(&position, Player::P1.after(self.moves.len()));
        self.game.check_rule().map_err(|fault| InputError(fault.to_string()))?;
        Err(InputError(match (replayed, winner) {
            (Err(illegal), _) => illegal,
            _ if self.termination != Termination::Normal => return Ok(()),
            (_, None) => "the moves do not finish the game".to_owned(),
            (_, Some(winner)) if winner == self.winner => return Ok(()),
            (_, Some(winner)) => format!("the moves make {winner} the winner, not {}", self.winner),
        }))
    }
}

/// A move, and what is known of how it was chosen.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ply {
    /// The move.
    #[serde(rename = "move", with = "As::<DisplayFromStr>")]
    pub played: Turn,
    /// The mover's own score, with `mate` counted in plies.
    pub score: Option<Score>,
    /// How deep it says it looked.
    pub depth: Option<u64>,
    /// At how many positions.
    pub nodes: Option<u64>,
    /// The seconds that it took, by the referee's clock.
    pub time: Option<f64>,
}

impl Ply {
    /// A move of which nothing else is known.
    #[cfg(any(test, feature = "page"))]
    pub(crate) fn bare(played: Turn) -> Self {
        Self { played, score: None, depth: None, nodes: None, time: None }
    }

    /// A move with its last `info`, which for a person is the default, and the time it took.
    pub(crate) fn new(played: Turn, info: &Info, time: Duration) -> Self {
        let time = Some(time.as_micros() as f64 / 1e6);
        Self { played, score: info.score, depth: info.depth, nodes: info.nodes, time }
    }
}

/// How a game ended. All but `Normal` are forfeits by the loser.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Termination {
    /// No move was left.
    #[default]
    Normal,
    /// Its `bestmove` was not a legal move.
    IllegalMove,
    /// It overran its clock, or its time for the move.
    Time,
    /// Its process ended.
    Crash,
    /// It had no clock, and did not answer within the timeout.
    Stall,
}

/// Who takes part in a tournament, and so which of its recorded games count.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entries {
    /// How often this has changed. Of several, the highest counts.
    pub revision: u64,
    /// Each list of engines that the tournament has had. The last is the present one.
    pub lineups: Vec<Lineup>,
    /// The entries that could not start.
    pub excluded: Vec<Excluded>,
    /// Each name with a version of it that has been replaced.
    pub outdated: BTreeSet<(String, String)>,
}

/// The engines of one `match`.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lineup {
    /// The match.
    #[serde(rename = "match")]
    pub match_id: String,
    /// Their names, in order.
    pub engines: Vec<String>,
    /// In a gauntlet, how many of the first engines meet each of the rest.
    pub seeds: Option<usize>,
}

/// An entry that was left out of a tournament, since it could not start.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excluded {
    /// Its name.
    pub name: String,
    /// Why it could not start.
    pub reason: String,
    /// The last lines that it wrote to stderr.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stderr: Vec<String>,
}

/// What a move did to the outcome.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Verdict {
    /// The position was won, and still is.
    Sound,
    /// The position was lost, whatever was played.
    Lost,
    /// The position was won, and now is lost.
    Blunder {
        /// A move that wins.
        #[serde(with = "As::<DisplayFromStr>")]
        right: Turn,
    },
    /// None of these was proved.
    Unproved,
}

/// A verdict on each move of a record. `prove` gives the outcome of a position, and a move that wins
/// if there is one. It is asked about unfinished positions only, and is told how many moves lead to
/// each.
pub(crate) fn review<E>(
    record: &Record,
    mut prove: impl FnMut(&Position, usize) -> Result<(Outcome, Option<Turn>), E>,
) -> Result<Vec<Verdict>, E> {
    let mut position = record.heaps.clone();
    let undos: Vec<Undo> =
        record.moves.iter().map(|ply| record.game.make(&mut position, &ply.played)).collect();

    // From the end backwards: what is learnt of the small positions then helps with the large
    // ones, and a move to a lost position is its own proof.
    let mut after = if record.game.is_over(&position) {
        record.play.outcome_with_no_move()
    } else {
        prove(&position, undos.len())?.0
    };
    let mut verdicts = vec![Verdict::Unproved; record.moves.len()];
    for (made, (ply, undo)) in record.moves.iter().zip(undos).enumerate().rev() {
        undo.apply(&mut position);
        let (before, best) = match after {
            Outcome::Loss => (Outcome::Win, Some(ply.played.clone())),
            _ => prove(&position, made)?,
        };
        verdicts[made] = match (before, best) {
            (Outcome::Loss, _) => Verdict::Lost,
            (Outcome::Win, Some(right)) if right == ply.played => Verdict::Sound,
            (Outcome::Win, Some(right)) if after == Outcome::Win => Verdict::Blunder { right },
            _ => Verdict::Unproved,
        };
        after = before;
    }
    Ok(verdicts)
}

/// A kind of record. Each is stored as a line of JSON that opens with the field `format`.
pub trait StoredRecord: Serialize + DeserializeOwned {
    /// What a message calls it.
    const NAME: &str;
    /// The format that this version writes and reads.
    const FORMAT: u64;

    /// The format that the record has.
    fn format(&self) -> u64;

    /// Checks a record that was read, so that whoever holds one may trust it.
    ///
    /// # Errors
    ///
    /// With what is wrong in it.
    fn check(&self) -> Result<(), InputError>;
}

/// Why a line gave no record.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The file ends in the middle of a record, as when its writer was killed. The rest is sound.
    #[error("line {0}: the last record is cut short")]
    Torn(u64),
    /// A line is no sound record, or the input could not be read.
    #[error(transparent)]
    Bad(#[from] LineError),
}

/// The game records of a file, each replayed by the rules.
pub type Records<R> = RecordReader<R, Record>;

/// The records of a file, each checked. Blank lines and `#` comments are passed over.
#[derive(Debug)]
pub struct RecordReader<R, T> {
    pub(crate) lines: Lines<Decoded<R>>,
    kind: PhantomData<T>,
}

impl<R: Read, T> RecordReader<R, T> {
    /// Records read from `input`.
    pub fn new(input: R) -> Self {
        Self { lines: Lines::with_limit(decode(input), MAX_RECORD), kind: PhantomData }
    }
}

impl<R: Read, T: StoredRecord> Iterator for RecordReader<R, T> {
    type Item = Result<T, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let cause = loop {
            let text = match self.lines.next_line() {
                Ok(text) => text?.trim(),
                Err(error) => return Some(Err(error.into())),
            };
            if text.is_empty() || text.starts_with('#') {
                continue;
            }
            match parse(text) {
                Ok(record) => return Some(Ok(record)),
                Err(cause) if !is_cut_short(text) => break cause.0,
                Err(_) if self.lines.terminated => break "the record is cut short".to_owned(),
                Err(_) => return Some(Err(ReadError::Torn(self.lines.number))),
            }
        };
        Some(Err(LineError::at(self.lines.number, cause).into()))
    }
}

fn parse<T: StoredRecord>(text: &str) -> Result<T, InputError> {
    let is_binary = |c: char| c == char::REPLACEMENT_CHARACTER || (c.is_control() && c != '\t');
    let other_format = |format: u64| {
        format!("the record has format {format}, and this version reads {}", T::FORMAT)
    };
    Err(InputError(if text.starts_with('{') {
        match serde_json::from_str::<T>(text) {
            Ok(record) if record.format() == T::FORMAT => return record.check().map(|()| record),
            Ok(record) => other_format(record.format()),
            Err(error) => match text.parse::<Value>().unwrap_or_default()["format"].as_u64() {
                Some(format) if format != T::FORMAT => other_format(format),
                _ => {
                    let cause = error.to_string().replace(" at line 1 column ", " at column ");
                    format!("not a {}: {}", T::NAME, escape_controls(&cause))
                }
            },
        }
    } else if text.contains(is_binary) {
        "this is not a record file, which holds text".to_owned()
    } else {
        format!("{} is not a {}, which is a JSON object", quoted(text), T::NAME)
    }))
}

/// Whether `text` is the start of a record. A power cut may leave zeros in place of the rest.
fn is_cut_short(text: &str) -> bool {
    const OPENING: &str = "{\"format\":";
    let text = text.trim_end_matches('\0');
    let unfinished = text.parse::<Value>().is_err_and(|error| error.is_eof());
    OPENING.starts_with(text) || (text.starts_with(OPENING) && unfinished)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: &str = r#"{"format":1,"match":"m","index":0,"game":"nim","play":"normal","heaps":[1],"p1":"é\u001b","p2":"\"","moves":[{"move":"1:1","score":{"cp":-1},"time":1.5e-6}],"winner":"p1","termination":"normal"}"#;

    #[test]
    fn a_record_cut_at_any_byte_is_torn() {
        for end in 1..LINE.len() {
            let read = Records::new(&LINE.as_bytes()[..end]).next();
            assert!(matches!(read, Some(Err(ReadError::Torn(1)))), "{end}: {read:?}");
        }
    }

    /// A torn line gets dropped, which a record with a typing error in it must not be.
    #[test]
    fn a_whole_line_is_never_torn() {
        for line in [LINE.to_owned() + ",", LINE.replace("1.5e-6", "NaN")] {
            let read = Records::new(line.as_bytes()).next();
            assert!(
                matches!(read, Some(Err(ReadError::Bad(LineError::Invalid { .. })))),
                "{read:?}"
            );
        }
    }

    #[test]
    fn a_record_is_written_as_it_was_read() {
        let record = Records::new(LINE.as_bytes()).next().unwrap().unwrap();
        assert_eq!(serde_json::to_string(&record).unwrap(), LINE);
    }
}
