//! `bouton strategy` and `bouton tree`.

use std::io::{self, BufWriter, Write};
use std::mem::ManuallyDrop;

use clap::builder::PossibleValue;

use super::arguments::{Setup, whole_number};
use crate::app::program::{Failure, Work, warn};
use crate::search::{Halt, Limits};
use crate::tree::{Format, Leaves, MAX_NODES, Pruning, Tree, TreeError, TreeOptions};

/// Show how the player to move wins against every reply
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  bouton strategy 1 2 1
  bouton strategy --second 1 1 1
  bouton strategy --game one-or-two --play normal 10
  bouton strategy --play normal 'kayles(5) + nim(3, 4)'
  bouton strategy --play normal --format svg 2 3 > strategy.svg")]
pub struct StrategyArgs {
    /// Show how the second player wins, where the player to move cannot
    #[arg(long)]
    second: bool,
    #[command(flatten)]
    common: CommonArgs,
}

/// Show the minimax game tree, with Max to move
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  bouton tree 1 2 1
  bouton tree --prune --merge --format svg 1 2 1 > tree.svg
  bouton tree --depth 2 --eval exact 3 4 5
  bouton tree --share --format svg 1 3 5 7 > slide.svg
  bouton tree --alpha-beta --depth 2 --leaves 3,12,8,2,4,6,14,5,2 --game sub:1,2,3 9
  bouton tree --alpha-beta --depth 2 --leaves random --blank --format tikz 2 3 > exercise.tex")]
#[command(mut_arg("eval", |eval| {
    eval.default_value("none").help("What judges the positions at --depth: none, or exact for theory")
}))]
#[expect(clippy::struct_excessive_bools, reason = "they are flags")]
pub struct TreeArgs {
    /// Stop this many moves down
    #[arg(long, value_name = "M", value_parser = whole_number)]
    depth: Option<u64>,
    /// Mark the moves that need not be tried once an earlier one wins
    #[arg(long, conflicts_with = "share")]
    prune: bool,
    /// Search by textbook alpha-beta, and show α, β and each cut-off
    #[arg(long, alias = "alphabeta", conflicts_with_all = ["share", "prune"])]
    alpha_beta: bool,
    /// Tell each step of alpha-beta in a sentence, in place of the tree
    #[arg(long, requires = "alpha_beta", conflicts_with_all = ["format", "json", "blank"])]
    explain: bool,
    /// The values of the leaves for Max, from left to right, such as 3,12,8; or random
    #[arg(long, value_name = "VALUES", conflicts_with = "share", allow_hyphen_values = true)]
    leaves: Option<Leaves>,
    /// The number that decides --leaves random [default: 0]
    #[arg(long, value_name = "S", value_parser = whole_number)]
    seed: Option<u64>,
    /// Shorten the tree: of several equal heaps, move only in the first
    #[arg(long)]
    merge: bool,
    /// Draw a graph in place of the tree, with each position once, as won (N) or lost (P)
    #[arg(long)]
    share: bool,
    /// Make an exercise: leave out what a student is to work out
    #[arg(long)]
    blank: bool,
    #[command(flatten)]
    common: CommonArgs,
}

#[derive(Debug, clap::Args)]
struct CommonArgs {
    /// The sizes of the heaps, or a sum of games such as 'kayles(5) + nim(3, 4)'
    #[arg(value_name = "N", required = true)]
    heaps: Vec<String>,
    /// How to write the tree
    #[arg(long, default_value = "text", ignore_case = true, value_parser = formats())]
    #[arg(default_value_if("json", "true", "json"))]
    format: String,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Refuse a tree with more nodes than this
    #[arg(long, value_name = "COUNT", default_value_t = MAX_NODES, value_parser = clap::value_parser!(u64).range(1..))]
    max_nodes: u64,
    #[command(flatten)]
    setup: Setup,
}

fn formats() -> [PossibleValue; 5] {
    [
        PossibleValue::new("text").help("For reading in a terminal"),
        PossibleValue::new("json").help("A flat list of nodes"),
        PossibleValue::new("dot").help("For Graphviz"),
        PossibleValue::new("svg").help("A picture"),
        PossibleValue::new("tikz").help("A picture for LaTeX"),
    ]
}

pub fn strategy(StrategyArgs { second, mut common }: StrategyArgs) -> Result<(), Failure> {
    let position = common.setup.position(&common.heaps)?;
    let (mut solver, work) = common.setup.start()?;
    let show = &mut |progress| work.progress.show(progress);
    let found =
        Tree::strategy(&mut solver, &position, second, common.max_nodes, &work.limits, show);
    let advice = "ask for smaller heaps or for just the first move with `bouton solve`, \
                  or allow more with --max-nodes";
    print(&work, found.map_err(|error| refusal(&work, error, advice))?, &common.format)
}

pub fn tree(args: TreeArgs) -> Result<(), Failure> {
    let TreeArgs { depth, merge, share, blank, mut common, .. } = args;
    let pruning = match (args.alpha_beta, args.prune) {
        (true, _) => Pruning::AlphaBeta,
        (_, true) => Pruning::AfterWin,
        _ => Pruning::None,
    };
    let leaves = match (args.leaves, args.seed) {
        (Some(Leaves::Random(_)), Some(seed)) => Leaves::Random(seed),
        (_, Some(_)) => return Err(Failure::bad_input("--seed goes with --leaves random")),
        (leaves, None) => leaves.unwrap_or_default(),
    };
    let position = common.setup.position(&common.heaps)?;
    let (mut solver, work) = common.setup.start()?;
    if merge && !share && !solver.rules().game.has_independent_heaps() {
        warn("--merge needs one game of independent heaps; --share works in any game");
    }
    let options = TreeOptions { depth, pruning, leaves, merge, share, blank };
    let advice = if share {
        "ask for less with a small --depth or smaller heaps, or allow more with --max-nodes"
    } else {
        "ask for less with a small --depth, --merge, --share or smaller heaps, \
         or allow more with --max-nodes"
    };
    let tree = Tree::of_game(&mut solver, &position, &options, common.max_nodes, &work.limits)
        .map_err(|error| refusal(&work, error, advice))?;
    if !args.explain {
        return print(&work, tree, &common.format);
    }
    print_whole(&work, |out| {
        writeln!(out, "{}\n", tree.title)?;
        (1..).zip(tree.steps()).try_for_each(|(n, step)| writeln!(out, "{n}. {}", step.sentence))
    })
}

fn print(work: &Work, tree: Tree, format: &str) -> Result<(), Failure> {
    // The process ends next, which is much quicker than freeing a million nodes one by one.
    let tree = ManuallyDrop::new(tree);
    // JSON is the only one that is no `Format`.
    let Ok(format) = format.parse::<Format>() else {
        return print_whole(work, |out| {
            serde_json::to_writer(&mut *out, &*tree)?;
            writeln!(out)
        });
    };
    let shown = tree.display(format, &work.limits);
    let shown = shown.map_err(|error| work.fell_short(error.to_string()))?;
    print_whole(work, |out| write!(out, "{shown}"))
}

/// Prints what `write` writes, which may be hundreds of megabytes, within Ctrl-C and `--timeout`.
fn print_whole(
    work: &Work,
    write: impl FnOnce(&mut BufWriter<Printer>) -> io::Result<()>,
) -> Result<(), Failure> {
    work.progress.clear();
    let mut out =
        BufWriter::with_capacity(1 << 16, Printer { limits: &work.limits, held: Vec::new() });
    let written = write(&mut out);
    let (Printer { held, .. }, rest) = out.into_parts();
    written.map_err(|error| match error.downcast::<Halt>() {
        Ok(halt) => work.fell_short(halt.to_string()),
        Err(error) => error.into(),
    })?;
    io::stdout().write_all(&held)?;
    Ok(io::stdout().write_all(&rest.unwrap_or_default())?)
}

/// Writes to stdout until the limits stop it. If they have a deadline, it holds all back, so that the
/// time cannot run out on half a document.
struct Printer<'a> {
    limits: &'a Limits,
    held: Vec<u8>,
}

impl Write for Printer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.limits.check().map_err(io::Error::other)?;
        if self.limits.deadline.is_none() {
            return io::stdout().write_all(bytes).map(|()| bytes.len());
        }
        self.held.try_reserve(bytes.len()).map_err(|_| io::Error::other(Halt::OutOfMemory))?;
        self.held.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Says why there is nothing to show. `advice` tells how to ask for less.
pub fn refusal(work: &Work, error: TreeError, advice: &str) -> Failure {
    match error {
        TreeError::BadInput(why) => Failure::BadInput(why),
        TreeError::Halted(Halt::Fault(fault)) => Failure::bad_input(fault),
        TreeError::TooLarge(why) => work.fell_short(format!("{why}; {advice}")),
        other => work.fell_short(other.to_string()),
    }
}
