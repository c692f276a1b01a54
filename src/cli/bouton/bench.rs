//! `bouton bench`: a fixed workload, whose node count changes only when the search does.

use std::io::{self, Write};
use std::time::Instant;

use crate::app::program::Failure;
use crate::game::{Play, Position, Rules};
use crate::search::Limits;
use crate::solver::{Eval, Solver};

/// Search a fixed workload, and print its node count and speed
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  bouton bench")]
pub struct Args {}

/// Both drivers, both plays, games with and without splits, and the reduced misère search.
const WORKLOAD: [(&str, Play, Eval, Option<u64>, &str); 6] = [
    ("nim", Play::Normal, Eval::None, None, "9 13 17 21 25 29"),
    ("nim", Play::Misere, Eval::None, Some(12), "5 7 9 11 13"),
    ("sub:1,3,4", Play::Misere, Eval::None, None, "20 30 40 50"),
    ("kayles", Play::Normal, Eval::None, Some(7), "9 14 20"),
    ("grundy", Play::Misere, Eval::None, None, "55"),
    ("dawson-kayles", Play::Misere, Eval::Exact, None, "131"),
];

pub fn run(_: Args) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    let (started, mut total) = (Instant::now(), 0);
    for (game, play, eval, depth, heaps) in WORKLOAD {
        let position: Position = heaps.parse().map_err(Failure::failed)?;
        let mut solver = Solver::new(Rules { game: game.parse().map_err(Failure::failed)?, play });
        solver.set_eval(eval);
        let solution = solver.solve(&position, &Limits { depth, ..Limits::default() }, &mut |_| ());
        let reach =
            depth.map_or_else(|| "to a proof".to_owned(), |depth| format!("to depth {depth}"));
        writeln!(
            out,
            "{} {heaps}, eval {eval}, {reach}: {}, {} nodes",
            solver.rules(),
            solution.outcome,
            solution.nodes
        )?;
        total += solution.nodes;
    }
    let elapsed = started.elapsed();
    writeln!(out, "\nNodes searched: {total}")?;
    writeln!(out, "Time (ms): {}", elapsed.as_millis())?;
    writeln!(out, "Nodes/second: {:.0}", total as f64 / elapsed.as_secs_f64())?;
    Ok(())
}
