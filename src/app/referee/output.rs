//! Printing a summary: as text for people, as JSON, or as CSV.

use std::collections::HashMap;
use std::io::{self, Write};

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::entrant::stderr_below;
use super::feedback::{Blunder, Blunders, Forfeit, Forfeits, Moment};
use super::results::{PairingResult, Standing, Summary, WinsAndLosses};
use crate::app::program::{json_line, output_width};
use crate::app::record::{Excluded, Termination};
use crate::text::{escape_controls, join_list, pluralize};

/// The width of the output when it is no terminal.
const DEFAULT_WIDTH: usize = 100;
const FORFEITS: [Termination; 4] =
    [Termination::IllegalMove, Termination::Time, Termination::Crash, Termination::Stall];

type Row = Vec<String>;

/// A row of the cells given, and then of those of each list after `;`.
macro_rules! row {
    ($($cell:expr),* $(; $more:expr)*) => {
        [$($cell.to_string()),*].into_iter()$(.chain($more.into_iter().map(|it| it.to_string())))*.collect::<Row>()
    };
}

/// The flags that choose how results are printed.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct OutputArgs {
    /// With more than two engines, also print the result of each pairing
    #[arg(long)]
    pairings: bool,
    /// Print the results as one line of JSON
    #[arg(long)]
    json: bool,
    /// Print the standings as CSV
    #[arg(long, conflicts_with_all = ["json", "pairings"])]
    csv: bool,
}

impl OutputArgs {
    pub fn print(self, summary: &Summary) -> io::Result<()> {
        let mut out = Vec::new();
        if self.json {
            out = json_line(summary)?.into_bytes();
        } else if self.csv {
            let blunders = summary.blunders.as_ref().map(|engines| blunders_csv(summary, engines));
            let mut csv = csv::Writer::from_writer(&mut out);
            for row in blunders.unwrap_or_else(|| standings_csv(summary)) {
                csv.write_record(row)?;
            }
        } else {
            let paragraphs = self.paragraphs(summary).into_iter().filter(|it| !it.is_empty());
            writeln!(out, "{}", paragraphs.format("\n\n"))?;
        }
        io::stdout().write_all(&out)
    }

    /// The text for people. A paragraph that has nothing to say is empty.
    fn paragraphs(self, summary: &Summary) -> Vec<String> {
        let Summary { games, pairings, is_of_one_engine, .. } = summary;
        if *games == 0 {
            return vec!["No games.".to_owned(), absences(summary)];
        }
        let rules = escape_controls(&join_list(&summary.rules, "and"));
        let mut text = vec![format!("{} of {rules}", pluralize(*games, "game"))];
        let (ranked, is_tournament) = (summary.ranked(), summary.engines.len() > 2);
        let is_match = !(is_tournament || *is_of_one_engine);
        if is_match {
            text.push(match_table(summary));
        } else {
            let has_groups = ranked.iter().any(|engine| engine.group > Some(1));
            for engines in ranked.chunk_by(|a, b| !has_groups || a.group == b.group) {
                let group = engines[0].group.filter(|_| has_groups);
                text.extend(group.map(|it| format!("Group {it}, which no game links to another:")));
                text.push(ranked_table(engines));
            }
        }
        text.push(absences(summary));
        text.extend(is_tournament.then(|| crosstable(&ranked, pairings)));
        if self.pairings || is_match {
            text.extend(pairings.iter().filter_map(pairing_text));
        } else if *is_of_one_engine {
            let mut rows = vec![row!["Opponent", "Wins", "Losses"]];
            rows.extend(pairings.iter().map(|it| row![escape_controls(&it.engines[1]); it.wins]));
            text.push(aligned(&rows, 0, "  "));
        }
        text.extend(summary.sprt.as_ref().map(ToString::to_string));
        text.extend(summary.forfeits.iter().flatten().map(first_forfeits));
        text.extend(summary.blunders.as_deref().map(blunder_table));
        text.extend(summary.blunders.iter().flatten().filter_map(smallest_blunders));
        text
    }
}

/// Rows of equal length as text, with `gap` between columns. The column of `names` is set to
/// the left, and the figures to the right.
fn aligned(rows: &[Row], names: usize, gap: &str) -> String {
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(widest).collect();
    let line = |row: &Row| {
        let mut cells = row.iter().enumerate().map(|(column, cell)| {
            let padding = " ".repeat(widths[column] - cell.width());
            if column == names { format!("{cell}{padding}") } else { padding + cell }
        });
        cells.join(gap)
    };
    rows.iter().map(line).join("\n")
}

fn percentage(part: u64, whole: u64) -> String {
    if whole == 0 { "-".to_owned() } else { format!("{:.1}%", 100.0 * part as f64 / whole as f64) }
}

/// The table of a match: wins and losses by side, and by each way in which games ended.
fn match_table(summary: &Summary) -> String {
    let endings = || summary.terminations.keys();
    let mut rows = vec![row!["Engine", "Wins", "Losses", "Score", "As p1", "As p2"; endings()]];
    for engine @ Standing { name, total, p1, p2, .. } in &summary.engines {
        let score = percentage(total.wins, total.games());
        let by_ending = endings().map(|&ending| engine.ended_by(ending));
        rows.push(row![escape_controls(name), total.wins, total.losses, score, p1, p2; by_ending]);
    }
    aligned(&rows, 0, "  ")
}

/// The table of a tournament, with a column for each kind of forfeit that these engines made.
fn ranked_table(ranked: &[&Standing]) -> String {
    let occurs = |&kind: &Termination| ranked.iter().any(|engine| engine.ended_by(kind).losses > 0);
    let kinds: Vec<Termination> = FORFEITS.into_iter().filter(occurs).collect();
    let mut rows =
        vec![row!["Rank", "Engine", "Games", "Wins", "Losses", "Score", "Elo", "±"; &kinds]];
    for engine in ranked {
        let total @ WinsAndLosses { wins, losses } = engine.total;
        let rank = engine.rank.map_or("-".to_owned(), |rank| rank.to_string());
        let elo = engine.elo.map_or("-".to_owned(), |elo| format!("{:+}", elo.round() + 0.0));
        let margin = engine.margin.map_or("-".to_owned(), |margin| format!("{margin:.0}"));
        let (name, score) = (escape_controls(&engine.name), percentage(wins, total.games()));
        let forfeits = kinds.iter().map(|&kind| engine.ended_by(kind).losses);
        rows.push(row![rank, name, total.games(), wins, losses, score, elo, margin; forfeits]);
    }
    aligned(&rows, 1, "  ")
}

/// A line for each engine that was withdrawn or left out.
fn absences(summary: &Summary) -> String {
    let withdrawn = summary.engines.iter().filter(|engine| engine.unplayed > 0).map(|engine| {
        let (name, games) = (escape_controls(&engine.name), pluralize(engine.unplayed, "game"));
        format!("{name} was withdrawn for its forfeits, and lost {games} without playing.")
    });
    let excluded = summary.excluded.iter().map(|Excluded { name, reason, stderr }| {
        let stderr =
            if summary.is_of_one_engine { stderr_below(reason, stderr) } else { String::new() };
        format!("{} was left out: {}{stderr}", escape_controls(name), escape_controls(reason))
    });
    withdrawn.chain(excluded).join("\n")
}

fn crosstable(ranked: &[&Standing], pairings: &[PairingResult]) -> String {
    const TOO_WIDE: &str = "The crosstable is too wide to show; --pairings lists its results.";
    let width = output_width().unwrap_or(DEFAULT_WIDTH);
    // Each engine needs two columns at the least, which spares building a huge table in vain.
    if 2 * ranked.len() > width {
        return TOO_WIDE.to_owned();
    }
    let mut wins = HashMap::new();
    for PairingResult { engines: [a, b], wins: [of_a, of_b], .. } in pairings {
        wins.extend([((a, b), of_a.to_string()), ((b, a), of_b.to_string())]);
    }
    let mut rows = vec![row!["", ""; (1..=ranked.len())]];
    for (number, Standing { name, .. }) in (1..).zip(ranked) {
        let cells = ranked.iter().map(|it| wins.get(&(name, &it.name)).map_or(".", String::as_str));
        rows.push(row![number, escape_controls(name); cells]);
    }
    match aligned(&rows, 1, " ") {
        table if table.lines().any(|line| line.width() > width) => TOO_WIDE.to_owned(),
        table => format!("Wins of each row against each column:\n\n{table}"),
    }
}

fn pairing_text(pairing: &PairingResult) -> Option<String> {
    let PairingResult { won, split, lost, repeated, .. } = *pairing;
    let (elo, names) = (pairing.elo?, escape_controls(&pairing.engines.join(" against ")));
    let pairs = pluralize(won + split + lost, "pair");
    let repeats = (repeated > 0).then(|| format!("; {repeated} not counted, as repeats"));
    let estimate = match (elo.difference, elo.margin, elo.low, elo.high) {
        (Some(difference), Some(margin), ..) => format!("{difference:+.1} ± {margin:.1}"),
        (Some(difference), _, Some(low), _) => format!("{difference:+.1}, at least {low:+.1}"),
        (Some(difference), .., Some(high)) => format!("{difference:+.1}, at most {high:+.1}"),
        (None, _, Some(low), _) => format!("at least {low:+.1}"),
        (None, .., Some(high)) => format!("at most {high:+.1}"),
        _ => "unknown".to_owned(),
    };
    let likelihood = match 100.0 * elo.los {
        ..0.1 => "under 0.1".to_owned(),
        99.9.. => "over 99.9".to_owned(),
        percent => format!("{percent:.1}"),
    };
    Some(format!(
        "{names}: {pairs}, {won} won, {split} split, {lost} lost{}\n  \
         Elo {estimate} (95%), likelihood of superiority {likelihood}%",
        repeats.unwrap_or_default()
    ))
}

fn first_forfeits(Forfeits { name, examples }: &Forfeits) -> String {
    let mut lines = vec![format!("First forfeits of {}:", escape_controls(name))];
    for Forfeit { moment, termination, reason, sent, stderr } in examples {
        let Moment { position, rules, index, ply, .. } = moment;
        let reason = reason.as_deref().unwrap_or("forfeited");
        let (reason, stderr) = (escape_controls(reason), stderr_below(reason, stderr));
        let place = format!("{termination}; {rules}, game {index}, move {ply}");
        lines.push(format!("  in {position} it {reason} ({place}){stderr}"));
        lines.extend(sent.iter().map(|line| format!("    < {}", escape_controls(line))));
    }
    lines.join("\n")
}

/// ` within 3 plies`, if moves were judged to a depth.
fn within(depth: Option<u64>) -> String {
    depth.map(|depth| format!(" within {}", pluralize(depth, "ply"))).unwrap_or_default()
}

fn blunder_table(engines: &[Blunders]) -> String {
    let depth = engines.first().and_then(|engine| engine.depth);
    let won = depth.map_or("In won positions".to_owned(), |_| format!("Won{}", within(depth)));
    let mut rows = vec![row!["Engine", "Moves", won, "Blunders", "Rate", "Unproved"]];
    for engine @ Blunders { name, moves, won, count, unproved, .. } in engines {
        let rate = percentage(*count, engine.chances());
        rows.push(row![escape_controls(name), moves, won, count, rate, unproved]);
    }
    aligned(&rows, 0, "  ")
}

fn smallest_blunders(Blunders { name, examples, depth, .. }: &Blunders) -> Option<String> {
    let within = within(*depth);
    let mut lines = examples.iter().map(|Blunder { moment, played, right, right_wins, .. }| {
        let Moment { position, rules, index, ply, .. } = moment;
        let error = if *right_wins {
            format!("where {right} wins{within}")
        } else {
            format!("which loses{within}, where {right} does not")
        };
        format!("  in {position} it played {played}, {error} ({rules}, game {index}, move {ply})")
    });
    let heading = format!("Smallest blunders of {}:", escape_controls(name));
    (!examples.is_empty()).then(|| format!("{heading}\n{}", lines.join("\n")))
}

fn standings_csv(summary: &Summary) -> Vec<Row> {
    let first = ["rank", "name", "games", "wins", "losses", "score", "elo", "margin"];
    let mut rows = vec![row![first[0]; &first[1..]; FORFEITS; ["group", "unplayed", "status"]]];
    let mut add = |name: &str, engine: &Standing, status: &str| {
        let Standing { total, elo, margin, unplayed, .. } = *engine;
        let [rank, group] =
            [engine.rank, engine.group].map(|it| it.map(|it| it.to_string()).unwrap_or_default());
        let figures = [decimal(total.score(), 4), decimal(elo, 1), decimal(margin, 1)];
        let forfeits = FORFEITS.map(|kind| engine.ended_by(kind).losses);
        let last = row![group, unplayed, status];
        rows.push(row![rank, as_text(name), total.games(), total.wins, total.losses; figures; forfeits; last]);
    };
    summary.ranked().into_iter().for_each(|engine| add(&engine.name, engine, status(engine)));
    summary.excluded.iter().for_each(|it| add(&it.name, &Standing::default(), "excluded"));
    rows
}

/// An engine that forfeits makes few blunders, so its forfeits and its status stand beside them.
fn blunders_csv(summary: &Summary, engines: &[Blunders]) -> Vec<Row> {
    let mut rows =
        vec![row!["name", "moves", "blunders", "won", "unproved", "rate", "forfeits", "status"]];
    for (engine, standing) in engines.iter().zip(&summary.engines) {
        let Blunders { name, moves, count, won, unproved, .. } = engine;
        let rate = (engine.chances() > 0).then(|| *count as f64 / engine.chances() as f64);
        let (name, rate, forfeits) = (as_text(name), decimal(rate, 4), standing.forfeits());
        rows.push(row![name, moves, count, won, unproved, rate, forfeits, status(standing)]);
    }
    for Excluded { name, .. } in &summary.excluded {
        rows.push(row![as_text(name), 0, 0, 0, 0, "", 0, "excluded"]);
    }
    rows
}

fn status(engine: &Standing) -> &'static str {
    if engine.unplayed > 0 { "withdrawn" } else { "ok" }
}

fn decimal(figure: Option<f64>, places: usize) -> String {
    figure.map(|figure| format!("{figure:.places$}")).unwrap_or_default()
}

/// Puts an apostrophe before whatever a spreadsheet would run as a formula. Some split a row at `;`
/// and not at `,`, so a cell may also start inside a name.
fn as_text(name: &str) -> String {
    let guarded = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if start.starts_with(['=', '+', '-', '@']) { format!("'{part}") } else { part.to_owned() }
    };
    escape_controls(name).split_inclusive([';', ',']).map(guarded).collect()
}
