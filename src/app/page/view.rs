//! All that the page shows, in words that are ready to print. `assets/types.d.ts` describes the
//! same fields from the other side.

use serde::Serialize;

use super::address;
use super::board::Board;
use super::hint::SearchSummary;
use super::replay::Replay;
use super::state::State;
use crate::app::play::history::Entry;
use crate::app::play::session::Status;
use crate::app::play::setup::{Setup, Side};
use crate::app::play::{sentences, turns};
use crate::game::Player;

/// The turns that are listed on each side of the one on show.
const TURNS_AROUND: usize = 100;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[expect(clippy::struct_excessive_bools, reason = "each switches a part of the page")]
pub struct View {
    #[serde(rename = "viewId")]
    id: u64,
    position_id: u64,
    game_id: u64,
    busy: bool,
    trouble: Option<String>,
    title: String,
    rule: String,
    players: [String; 2],
    #[serde(flatten)]
    headline: Headline,
    #[serde(flatten)]
    board: Board,
    /// A legal turn, unless the game is over.
    example: Option<String>,
    ply: usize,
    moves: Vec<ListedTurn>,
    can_undo: bool,
    can_redo: bool,
    search: Option<SearchSummary>,
    analysing: bool,
    /// Which game of the record file is on show.
    replayed: Option<usize>,
    blunders: Option<Blunders>,
    /// The person's game, as it follows the # of an address.
    address: String,
    /// Whether the person is to open a game from its usual heaps.
    usual_start: bool,
    /// Whether an unfinished game waits behind the replay.
    game_waiting: bool,
}

/// The words around the board, which differ between a game and a replay.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Headline {
    phase: &'static str,
    status: String,
    detail: String,
    moves_note: String,
    /// The player whose colour is the warm one.
    warm: usize,
    /// The player to move, or the winner.
    active: usize,
}

#[derive(Serialize)]
struct ListedTurn {
    number: usize,
    player: usize,
    r#move: String,
    words: String,
    note: Option<String>,
    blunder: Option<String>,
}

/// Where a replay's blunders lie from the position on show.
#[derive(Serialize)]
struct Blunders {
    previous: Option<usize>,
    next: Option<usize>,
    /// A winning turn here, if the next one is a blunder.
    winning: Option<String>,
}

impl View {
    pub fn of(state: &State) -> Self {
        let (history, replay) = (state.history(), state.replay.as_ref());
        let (setup, own_game) = (state.session.setup(), state.session.history());
        let near = history.entries().enumerate().skip(history.ply().saturating_sub(TURNS_AROUND));
        let listed = |(index, entry)| ListedTurn::new(replay, index, entry);
        let name = |player| {
            replay.map_or_else(
                || state.session.side(player).name().to_owned(),
                |replay| replay.name(player),
            )
        };
        // These look at the turns, and so come before any word on whether the rule is faulty.
        let (board, example) =
            (Board::of(history), turns::example(history.game(), history.position()));
        let fault = history.game().fault();
        Self {
            id: state.view_id,
            position_id: state.position_id,
            game_id: state.game_id,
            busy: state.needs_job(),
            trouble: fault.map(sentences::sentence).or_else(|| state.trouble.clone()),
            title: sentences::title(history.rules()),
            rule: sentences::rules(history.rules()).join("\n"),
            players: [Player::P1, Player::P2].map(name),
            headline: replay.map_or_else(|| Headline::of_game(state), Headline::of_replay),
            board,
            example: example.filter(|_| fault.is_none()).map(|turn| turn.to_string()),
            ply: history.ply(),
            moves: near.take(2 * TURNS_AROUND).map(listed).collect(),
            can_undo: state.undo_to().is_some(),
            can_redo: history.next_ply().is_some(),
            search: state.search.clone(),
            analysing: state.analysing,
            replayed: replay.map(Replay::index),
            blunders: replay.and_then(Blunders::of),
            address: address::write(setup, own_game),
            usual_start: replay.is_none()
                && own_game.length() == 0
                && setup.first == Side::Human
                && setup.start == Setup::usual_start(&setup.rules.game),
            game_waiting: replay.is_some() && own_game.length() > 0 && own_game.winner().is_none(),
        }
    }
}

impl ListedTurn {
    fn new(replay: Option<&Replay>, index: usize, entry: &Entry) -> Self {
        let blunder = replay.and_then(|replay| replay.blunder(index));
        Self {
            number: index + 1,
            player: Player::P1.after(index).index(),
            r#move: entry.turn().to_string(),
            words: crate::game::capital(&entry.instruction),
            note: entry.note.clone(),
            blunder: blunder.map(|blunder| blunder.explanation.clone()),
        }
    }
}

impl Blunders {
    fn of(replay: &Replay) -> Option<Self> {
        let ply = replay.history().ply();
        replay.blunders().next().map(|_| Self {
            previous: replay.blunders().rfind(|&after| after < ply),
            next: replay.blunders().find(|&after| after > ply),
            winning: replay.blunder(ply).map(|blunder| blunder.winning.to_string()),
        })
    }
}

impl Headline {
    fn of_game(state: &State) -> Self {
        let session = &state.session;
        let (history, setup) = (session.history(), session.setup());
        let last = session.announcement().unwrap_or_default();
        let (phase, status, detail) = match session.status() {
            _ if history.game().fault().is_some() => ("faulty", "The rule is faulty", last),
            Status::ToMove(Side::Human) => ("human", "Your move", last),
            Status::ToMove(Side::Computer) if state.needs_job() => ("computer", "Thinking…", last),
            Status::ToMove(Side::Computer) if state.trouble.is_none() => {
                ("computer", "Computer's move", format!("{last} Redo plays the computer's move."))
            }
            Status::ToMove(Side::Computer) => ("computer", "The engine has stopped", last),
            Status::WonBy(side) => ("over", side.victory(), session.ending()),
        };
        let warning = session.warning().map(sentences::sentence);
        Self {
            phase,
            status: status.to_owned(),
            detail,
            moves_note: warning.unwrap_or_else(|| sentences::depth(setup.depth)),
            warm: setup.human().index(),
            active: history.winner().unwrap_or(history.mover()).index(),
        }
    }

    fn of_replay(replay: &Replay) -> Self {
        let (history, winner) = (replay.history(), replay.record().winner);
        let ended = history.next_ply().is_none();
        let forfeit = replay.forfeit().filter(|_| ended);
        let mut detail = Vec::new();
        if let Some(entry) = history.last() {
            let name = replay.name(history.mover().other());
            let does = sentences::third_person(&entry.instruction);
            detail.push(format!("{name} {does} ({}).", entry.turn()));
            if let Some(blunder) = replay.blunder(history.ply() - 1) {
                detail.push(blunder.explanation.clone());
            }
        } else if ended {
            detail.push("No move was played.".to_owned());
        } else {
            detail.push("Step through it with Next, or the arrow keys.".to_owned());
        }
        let status = match history.ply() {
            _ if forfeit.is_some() => {
                format!("{} wins, as the other forfeits", replay.name(winner))
            }
            _ if ended => format!("{} wins", replay.name(winner)),
            0 => "Replay".to_owned(),
            ply => format!("Move {ply} of {}", history.length()),
        };
        detail.extend(forfeit);
        Self {
            phase: "replay",
            status,
            detail: detail.join(" "),
            moves_note: replay.summary(),
            warm: 0,
            active: if ended { winner } else { history.mover() }.index(),
        }
    }
}
