//! All that the page shows of the table, in words that are ready to print. `page/types.js`
//! describes the same fields from the other side.

use serde::Serialize;

use super::analyst::Figures;
use super::heaps::Board;
use super::replay::Replay;
use super::table::Table;
use crate::game::Player;
use crate::ui::session::Turn;
use crate::ui::{Session, Side, typed, words};

/// The moves that are listed on each side of the one on show.
const MOVES_AROUND: usize = 100;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct View {
    version: u64,
    serial: u64,
    busy: bool,
    trouble: Option<String>,
    title: String,
    rule: String,
    players: [String; 2],
    #[serde(flatten)]
    scene: Scene,
    #[serde(flatten)]
    board: Board,
    example: Option<String>,
    ply: usize,
    moves: Vec<Listed>,
    can_undo: bool,
    can_redo: bool,
}

/// What differs between a game and a replay.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Scene {
    phase: &'static str,
    status: String,
    detail: String,
    moves_note: String,
    warm: usize,
    active: usize,
    engine: Option<Figures>,
    replayed: Option<usize>,
}

#[derive(Serialize)]
struct Listed {
    number: usize,
    player: usize,
    r#move: String,
    words: String,
    note: Option<String>,
    blunder: Option<String>,
}

impl View {
    pub fn of(table: &Table) -> Self {
        let sheet = table.sheet();
        let near = sheet.entries().enumerate().skip(sheet.ply().saturating_sub(MOVES_AROUND));
        let moves = near.take(2 * MOVES_AROUND).map(|(index, entry)| Listed {
            number: index + 1,
            player: Player::P1.after(index).index(),
            r#move: entry.played.to_string(),
            words: words::capital(&words::action(entry.played, entry.size, "")),
            note: entry.thought.as_ref().and_then(words::report),
            blunder: table.replaying().and_then(|replay| replay.blunder(index)),
        });
        Self {
            version: table.version(),
            serial: table.serial(),
            busy: table.is_busy(),
            trouble: table.trouble().map(str::to_owned),
            title: words::title(sheet.rules()),
            rule: sheet.rules().summary(),
            players: [Player::P1, Player::P2].map(|player| table.name(player)),
            scene: table
                .replaying()
                .map_or_else(|| Scene::of_game(table.session(), table.is_busy()), Scene::of_replay),
            board: Board::of(sheet),
            example: typed::example(sheet).map(|played| played.to_string()),
            ply: sheet.ply(),
            moves: moves.collect(),
            can_undo: table.undo_to().is_some(),
            can_redo: table.redo_to().is_some(),
        }
    }
}

impl Scene {
    fn of_game(session: &Session, busy: bool) -> Self {
        let (sheet, setup) = (session.sheet(), session.setup());
        let before = session.side(sheet.mover().other());
        let last = sheet.last().map(|entry| words::announcement(before, entry)).unwrap_or_default();
        let (phase, status, detail) = match session.turn() {
            Turn::Move(Side::Human) => ("human", "Your move", last),
            Turn::Move(Side::Computer) if busy => ("computer", "Thinking…", last),
            Turn::Move(Side::Computer) => ("computer", "The engine has stopped", last),
            Turn::WonBy(side) => ("over", side.victory(), words::ending(sheet, before.name())),
        };
        let opening = format!("None yet. The computer looks {} ahead.", words::plies(setup.depth));
        let moves_note = session.warning().map(words::sentence);
        Self {
            phase,
            status: status.to_owned(),
            detail,
            moves_note: moves_note.or((sheet.length() == 0).then_some(opening)).unwrap_or_default(),
            warm: setup.human().index(),
            active: sheet.winner().unwrap_or(sheet.mover()).index(),
            engine: session.thought().map(|thought| Figures::of(&thought.info)),
            replayed: None,
        }
    }

    fn of_replay(replay: &Replay) -> Self {
        let sheet = replay.sheet();
        let last = sheet.last().map(|entry| {
            let name = replay.name(sheet.mover().other());
            let action = words::action(entry.played, entry.size, "s");
            let blunder = replay.blunder(sheet.ply() - 1).unwrap_or_default();
            format!("{name} {action} ({}). {blunder}", entry.played)
        });
        let ended = sheet.next_ply().is_none();
        Self {
            phase: "replay",
            status: match sheet.ply() {
                _ if ended => replay.result(),
                0 => "Replay".to_owned(),
                ply => format!("Move {ply} of {}", sheet.length()),
            },
            detail: last.unwrap_or_else(|| {
                if ended {
                    "No move was played."
                } else {
                    "Step through it with Next, or the arrow keys."
                }
                .to_owned()
            }),
            moves_note: replay.summary(),
            warm: 0,
            active: if ended { replay.winner() } else { sheet.mover() }.index(),
            engine: None,
            replayed: Some(replay.index()),
        }
    }
}
