//! The game in a terminal, or through a pipe.

mod screen;

use std::io;
use std::time::{Duration, Instant};

use anstyle::Style;
use itertools::Itertools;
use screen::{COMPUTER, FAINT, GOOD, MISTAKE, PLAIN, Prompt, STRONG, StatusLine, say, show};

use crate::app::files::Recorder;
use crate::app::play::hint::{self, BinaryTable, PATIENCE, within};
use crate::app::play::opponent::{EngineFailure, Opponent};
use crate::app::play::session::{ComputerMove, Session, Status};
use crate::app::play::setup::{Setup, Side};
use crate::app::play::{moves, sentences};
use crate::app::program::signals::Exit;
use crate::app::program::{Failure, signals, warn};
use crate::app::protocol::Info;
use crate::app::record::Record;
use crate::search::{Cancel, Outcome};
use crate::solver::Solver;

/// A move that comes sooner than this needs no progress line.
const QUIET: Duration = Duration::from_millis(400);

const HELP: &str = "  hint   a good move, and why
  undo   take back your last move
  redo   play it again
  board  draw the heaps
  help   say this
  quit   leave the game
On the board, > marks the last move and x a stick that it took.
Ctrl-C makes the computer move now.";

/// Plays one game, to its end or until the player leaves.
///
/// # Errors
///
/// If the engine breaks, the record or the output cannot be written, or Ctrl-C ends the game.
pub fn play(mut opponent: Opponent, recorder: Option<Recorder>) -> Result<(), Failure> {
    #[cfg(unix)]
    signals::on_stop(screen::remember_terminal());
    signals::catch(Exit::AtOnce);
    let result = opponent.start().and_then(|profile| {
        let session = opponent.session(profile, recorder);
        Terminal { session, opponent, prompt: Prompt::new(), solver: None }.run()
    });
    // An engine that a signal made us kill is not to blame.
    signals::unless_received(result)
}

/// Runs `work` with a token that Ctrl-C cancels. At any other time, or a second time, Ctrl-C ends
/// the program as SIGTERM does.
fn until_ctrl_c<T>(work: impl FnOnce(Cancel) -> T) -> T {
    let cancel = Cancel::new();
    let token = cancel.clone();
    signals::divert_ctrl_c(move || token.cancel(), || work(cancel))
}

struct Terminal {
    session: Session,
    opponent: Opponent,
    prompt: Prompt,
    /// Made at the first hint, and kept for what it learns.
    solver: Option<Solver>,
}

impl Terminal {
    fn run(mut self) -> Result<(), Failure> {
        let Setup { rules, depth, .. } = &self.session.history.setup;
        say(STRONG, &sentences::title(rules))?;
        self.say_rules()?;
        if self.session.history.winner().is_none() {
            say(PLAIN, &sentences::depth(*depth))?;
            say(FAINT, &self.how_to_type())?;
            say(FAINT, "You can also type hint, undo, help or quit.")?;
        }
        self.draw()?;
        loop {
            // To find the status may show a fault of the rule.
            let status = self.session.status();
            if let Some(fault) = self.session.history.game().fault() {
                return Err(Failure::BadInput(format!("the rule is faulty: {fault}")));
            }
            match status {
                Status::WonBy(winner) => return self.finish(winner),
                Status::ToMove(Side::Computer) => self.computer_moves()?,
                Status::ToMove(Side::Human) => {
                    let line = self.prompt.read()?.unwrap_or_else(|| "quit".to_owned());
                    if ["quit", "q", "exit"].contains(&line.trim().to_lowercase().as_str()) {
                        return Ok(say(PLAIN, "The game is left unfinished. Goodbye.")?);
                    }
                    self.obey(&line)?;
                }
            }
        }
    }

    fn say_rules(&self) -> io::Result<()> {
        sentences::rules(&self.session.history.setup.rules)
            .iter()
            .try_for_each(|line| say(PLAIN, line))
    }

    fn how_to_type(&self) -> String {
        let history = &self.session.history;
        sentences::sentence(moves::how_to_type(history.game(), &history.position))
    }

    fn draw(&self) -> io::Result<()> {
        show(&screen::board(&self.session.history, screen::width()))
    }

    fn obey(&mut self, line: &str) -> io::Result<()> {
        match line.trim().to_lowercase().as_str() {
            "" => Ok(()),
            "help" | "h" | "?" => {
                self.say_rules()?;
                say(PLAIN, &self.how_to_type())?;
                HELP.lines().try_for_each(|line| say(PLAIN, line))
            }
            "hint" => self.hint(),
            "board" | "b" => self.draw(),
            "undo" | "u" => self.go_to(self.session.undo_to(), "undo", "taken back"),
            "redo" | "r" => self.go_to(self.session.history.redo_to(), "redo", "played again"),
            _ => match self.session.play(line) {
                Ok(()) => self.announce(PLAIN),
                Err(why) => say(MISTAKE, &format!("Not quite: {why}.")),
            },
        }
    }

    fn go_to(&mut self, ply: Option<usize>, command: &str, done: &str) -> io::Result<()> {
        let Some(ply) = ply else {
            return say(MISTAKE, &format!("There is no move of yours to {command}."));
        };
        self.session.seek(ply);
        say(PLAIN, &format!("Your move is {done}, with the computer's reply."))?;
        self.draw()
    }

    fn hint(&mut self) -> io::Result<()> {
        let history = &self.session.history;
        let solver = self.solver.get_or_insert_with(|| Solver::new(history.setup.rules.clone()));
        let (reason, solution) = until_ctrl_c(|cancel| {
            let solution = solver.solve(&history.position, &within(PATIENCE, &cancel), &mut |_| ());
            (hint::reason(solver, &history.position, &solution, &cancel), solution)
        });
        let Some(best) = solution.best else { return Ok(()) };
        let action = sentences::instruction(history.game(), &history.position, &best);
        let (style, lead) = match solution.outcome {
            Outcome::Win => (GOOD, "to win,"),
            Outcome::Loss => (STRONG, "every move loses against best play. To hold out,"),
            Outcome::Unknown => (STRONG, "no winning move is known. As a guess,"),
        };
        say(style, &format!("Hint: {lead} {action} ({best})."))?;
        reason.text.iter().try_for_each(|paragraph| say(PLAIN, &format!("  {paragraph}")))?;
        reason.replies.iter().try_for_each(|reply| say(PLAIN, &format!("    {}", reply.text)))?;
        if let Some(theory) = reason.theory {
            say(FAINT, &format!("  The theory behind it: {theory}"))?;
        }
        let draw = |columns| screen::columns(&BinaryTable::of(columns), screen::width()).join("\n");
        let drawn = reason.columns.iter().map(draw).join("\n\n");
        if drawn.is_empty() { Ok(()) } else { show(&[drawn]) }
    }

    fn computer_moves(&mut self) -> Result<(), Failure> {
        match until_ctrl_c(|hurry| self.await_move(&hurry)) {
            Ok(chosen) => {
                self.session.play_computer(chosen).map_err(Failure::failed)?;
                Ok(self.announce(COMPUTER)?)
            }
            Err(_) if signals::received() => Err(Failure::Interrupted),
            Err(failure) => {
                let termination =
                    failure.termination.ok_or_else(|| Failure::bad_input(&failure))?;
                let reason = Some(failure.reason.clone());
                let record = self.session.record_won_by(self.session.history.setup.human());
                self.session.save(&Record { termination, reason, ..record }).unwrap_or_else(warn);
                Err(Failure::Failed(format!("the game cannot go on: {failure}")))
            }
        }
    }

    /// Waits for the computer's move, with a progress line on a terminal if it takes long.
    fn await_move(&mut self, hurry: &Cancel) -> Result<ComputerMove, EngineFailure> {
        let (started, mut line) = (Instant::now(), StatusLine::default());
        let mut progress = |info: &Info| {
            if started.elapsed() > QUIET {
                let depth = info.depth.map(|depth| format!(" past {}", sentences::plies(depth)));
                line.set(format!("Thinking{}. Ctrl-C: move now", depth.unwrap_or_default()));
            }
        };
        let history = &self.session.history;
        self.opponent.choose(&history.plies(), &history.position, hurry, &mut progress)
    }

    fn announce(&self, style: Style) -> io::Result<()> {
        say(style, &self.session.announcement())?;
        if let Some(note) = self.session.history.last().and_then(|last| last.note.as_ref()) {
            say(FAINT, &format!("  {note}"))?;
        }
        self.draw()
    }

    fn finish(&mut self, winner: Side) -> Result<(), Failure> {
        let kept = self.session.save_if_over().map_err(Failure::failed);
        say(PLAIN, &self.session.ending())?;
        say(if winner == Side::Human { GOOD } else { COMPUTER }, winner.victory())?;
        kept
    }
}
