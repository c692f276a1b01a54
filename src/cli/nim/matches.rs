//! The arguments of `nim match`, the checks that they go together, and help for a command line
//! that was written for fastchess or cutechess.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::{Arg, ArgAction, ArgMatches, Command, ValueEnum, value_parser};
use itertools::Itertools;

use crate::app::parallel::Shard;
use crate::app::program::Failure;
use crate::app::referee::{
    Entry, Match, Openings, OutputArgs, Sprt, positive_seconds, read_roster, run_match,
};
use crate::game::{Game, Play, Rules};
use crate::text::{escape_controls, quoted};

const EXAMPLES: &str = "\
Engine keys:
  cmd=PROGRAM       the engine; builtin, the default, is ours
  arg=WORD          one argument, as often as needed; args='A B' gives several
  dir=FOLDER        where it runs
  name=NAME         its name in results and records
  depth=N, nodes=N  limits on each search; with no limit at all, depth=6
  st=SECONDS        time for each move
  tc=10+0.1         seconds for the game, plus seconds gained after each move
  tc=40/20          20 seconds for each 40 moves
  timemargin=MS     how far it may overrun st or tc [default: 100]
  timeout=SECONDS   its own --timeout
  proto=ugi|uci     the words that it speaks [default: ugi]
  fen=true          send it position fen, in place of position heaps
  option.NAME=VALUE sent by setoption

Examples:
  nim match --engine name=deep depth=6 --engine name=shallow depth=2 --each option.Eval=none
  nim match --engine depth=1 --engine cmd=python3 arg=my.py name=mine --records games.jsonl
  nim match --engine cmd=./new --engine cmd=./old --tc 1+0.01 --sprt elo1=10 --concurrency 4
  nim match --roster class.csv --games 20 --skip-broken --withdraw-after 10 --csv";

const GAMES: u64 = 100;
const GAMES_OF_AN_SPRT: u64 = 200_000;
const MAX_GAMES: u64 = 1_000_000_000_000;
const MAX_ENGINES: usize = 512;

/// Play engines against each other
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, arg_required_else_help = true)]
#[command(override_usage = "nim match --engine [KEY=VALUE]... --engine [KEY=VALUE]... [OPTIONS]
       nim match --roster <FILE> [OPTIONS]")]
pub struct Args {
    #[command(flatten)]
    engines: Engines,
    /// More engines from a CSV file: a header row of keys, and then an engine a row
    #[arg(long, value_name = "FILE")]
    roster: Vec<PathBuf>,
    /// Keys for every engine, which its own keys override
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    each: Vec<String>,
    /// In a round robin all engines meet. In a gauntlet the first ones meet each of the rest
    #[arg(long, value_name = "KIND", default_value = "roundrobin", ignore_case = true)]
    tournament: Tournament,
    /// How many first engines a gauntlet has [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    seeds: Option<u16>,
    /// Leave out an engine that cannot start, and let the rest play
    #[arg(long)]
    skip_broken: bool,
    /// After this many forfeits in a row, an engine loses the rest of its games without playing
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    withdraw_after: Option<u64>,
    /// The game, such as nim, kayles, sub:1,3,4 or 0.137
    #[arg(long, default_value = "nim")]
    game: Game,
    /// misere or normal
    #[arg(long, default_value = "misere")]
    play: Play,
    /// Games for each two engines. Each opening is played twice, with sides swapped
    /// [default: 100; with --openings, two for each; with --sprt, 200000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: Option<u64>,
    /// A file with a position on each line, or - for stdin. Without it, openings are drawn
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// The order in which the positions of that file are played
    #[arg(long, default_value = "sequential", ignore_case = true)]
    order: Order,
    /// What decides the drawn openings, and a random order
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// A clock for every engine: seconds for the game, plus seconds gained after each move
    #[arg(long, value_name = "10+0.1")]
    tc: Option<String>,
    /// How long an engine may be silent when no clock is running
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = positive_seconds)]
    timeout: Duration,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    concurrency: u16,
    /// Stop once the first engine is shown stronger by elo0 or by elo1
    /// [default: elo0=0 elo1=5 alpha=0.05 beta=0.05 model=logistic]
    #[arg(long, value_name = "KEY=VALUE", num_args = 0..)]
    sprt: Option<Vec<String>>,
    /// Append each game to this file as it ends
    #[arg(long, value_name = "FILE")]
    records: Option<PathBuf>,
    /// Play only the games that the record file lacks, or whose engines have changed
    #[arg(long, requires = "records")]
    resume: bool,
    /// Play only share I of N, counted from 1; nim report merges the shares
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Append every line to and from the engines to this file, with times
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Tournament {
    Roundrobin,
    Gauntlet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Order {
    Sequential,
    Random,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let output = args.output;
    run_match(prepare(args)?, output)
}

fn prepare(args: Args) -> Result<Match> {
    let entries = entries(&args)?;
    let engines = entries.len();
    let seeds = match (args.tournament, args.seeds.map(usize::from)) {
        (Tournament::Gauntlet, Some(seeds)) if seeds >= engines => {
            bail!("--seeds {seeds} leaves none of the {engines} engines to meet them")
        }
        (Tournament::Gauntlet, seeds) => Some(seeds.unwrap_or(1)),
        (Tournament::Roundrobin, Some(_)) => bail!("--seeds needs --tournament gauntlet"),
        (Tournament::Roundrobin, None) => None,
    };
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let sprt = args.sprt.as_deref().map(Sprt::from_words).transpose()?;
    if sprt.is_some() {
        ensure!(engines == 2, "--sprt compares two engines, not {engines}");
        let advice = "give --sprt to nim report";
        ensure!(shard == Shard::WHOLE, "a shard sees too few games to end an SPRT; {advice}");
    }
    let mut openings = match &args.openings {
        Some(path) => Openings::read(path, &args.game)?,
        None => Openings::drawn(&args.game, args.seed)?,
    };
    if args.order == Order::Random {
        openings.shuffle(args.seed);
    }
    let games = args.games.unwrap_or(match &openings {
        _ if sprt.is_some() => GAMES_OF_AN_SPRT,
        Openings::Listed(list) => 2 * list.len() as u64,
        Openings::Drawn { .. } => GAMES,
    });
    Ok(Match {
        entries,
        seeds,
        skip_broken: args.skip_broken,
        withdraw_after: args.withdraw_after,
        rules: Rules { game: args.game, play: args.play },
        openings,
        seed: args.seed,
        games,
        shard,
        concurrency: args.concurrency.into(),
        sprt,
        records: args.records,
        resume: args.resume,
        log: args.log,
    })
}

fn entries(args: &Args) -> Result<Vec<Entry>> {
    let clock = args.tc.iter().map(|control| format!("tc={control}"));
    let words: Vec<String> = clock.chain(args.each.iter().cloned()).collect();
    let defaults = Entry::defaults(args.timeout, &words)?;
    let entries = args.engines.0.iter().map(|words| defaults.with_words(words));
    let mut entries = entries.collect::<Result<Vec<_>>>()?;
    for path in &args.roster {
        entries.extend(read_roster(path, &defaults)?);
    }
    ensure!(
        (2..=MAX_ENGINES).contains(&entries.len()),
        "a match needs --engine 2 to {MAX_ENGINES} times, not {}; each row of a --roster counts as one",
        entries.len()
    );
    if let Some(name) = entries.iter().filter_map(|it| it.given_name.as_ref()).duplicates().next() {
        bail!("two engines are named {}", quoted(name));
    }
    Ok(entries)
}

/// The words of each `--engine`, which clap's derive would run together.
#[derive(Debug)]
struct Engines(Vec<Vec<String>>);

impl clap::Args for Engines {
    fn augment_args(command: Command) -> Command {
        let engine = Arg::new("engine").long("engine").value_name("KEY=VALUE");
        let engine = engine.required_unless_present("roster");
        let help = "An engine, by the keys below. More than two play a tournament";
        command.arg(engine.num_args(0..).action(ArgAction::Append).help(help))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Engines {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let engines = matches.get_occurrences::<String>("engine").into_iter().flatten();
        Ok(Self(engines.map(|words| words.cloned().collect()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|engines| *self = engines)
    }
}

/// The flags of fastchess and cutechess, and what to write here. Those that start with a dash are
/// ours too, once they have a second one. The rest are not ours, with one dash or two.
const FOREIGN_FLAGS: [(&str, &str); 19] = [
    ("-engine", "write --engine"),
    ("-concurrency", "write --concurrency"),
    ("-tournament", "write --tournament"),
    ("-seeds", "write --seeds"),
    ("-each", "write --each; here an engine's own keys override it"),
    ("-games", "write --games, with the total for each two engines"),
    ("-sprt", "write --sprt, and add model=normalized for fastchess's default"),
    ("-openings", "write --openings FILE, and --order random if you want that"),
    ("-log", "write --log FILE"),
    ("rounds", "write --games, with twice the number"),
    ("repeat", "leave it out, as each opening is always played from both sides"),
    ("srand", "write --seed"),
    ("pgnout", "write --records FILE"),
    ("config", "write --records FILE --resume"),
    ("recover", "leave it out, as an engine that crashes is always restarted"),
    ("ratinginterval", "leave it out, as the score is always shown"),
    ("variant", "write --game and --play"),
    ("draw", "leave it out, as there are no draws"),
    ("resign", "leave it out, as every game is played to its end"),
];

/// If the arguments of `nim` are a match in the spelling of those programs, a message with ours.
/// Such a line is not simply accepted, since some of the same words mean other things there.
pub(super) fn advice_on_spelling(args: &[OsString]) -> Option<String> {
    let words: Vec<_> = args.iter().skip(1).map(|word| word.to_string_lossy()).collect();
    let start = match words.first()?.as_ref() {
        "match" => None,
        "-engine" | "-each" => Some("a match starts with nim match".to_owned()),
        _ => return None,
    };
    let advice_on = |(word, next): (&str, &str)| {
        let (flag, value) = word.split_once('=').unwrap_or((word, next));
        let takes_file = ["--openings", "--log", "--records"].contains(&flag);
        if takes_file && let Some(file) = value.strip_prefix("file=").map(escape_controls) {
            return Some(format!("{flag} file={file}: write {flag} {file}"));
        }
        let name = flag.strip_prefix('-')?.trim_start_matches('-');
        let (_, advice) = FOREIGN_FLAGS.iter().find(|(known, _)| [flag, name].contains(known))?;
        Some(format!("{flag}: {advice}"))
    };
    let with_next = words.iter().map(AsRef::as_ref).chain([""]).tuple_windows();
    let advice = start.into_iter().chain(with_next.filter_map(advice_on)).unique().join("\n  ");
    let heading = "this is the spelling of fastchess or cutechess, and ours differs:";
    (!advice.is_empty()).then(|| format!("{heading}\n  {advice}"))
}
