//! Which records count, in a file that has grown over several runs.
//!
//! No record is ever deleted. A game is named by its `match` and `index`, and its last record
//! replaces the earlier ones. The latest [`Entries`] of its tournament say whether it still counts:
//! its engines must still meet, and neither may have changed since.
//!
//! So the records are read twice. [`History::note`] sees them all, and [`History::counts`] then
//! picks among them. Each game takes a few bits of memory, unless it has several records.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use anyhow::{Result, anyhow, ensure};
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::entrant::Entry;
use super::schedule::{Match, pairings, round_of};
use crate::app::files::Recorder;
use crate::app::program::warn;
use crate::app::record::{Entries, Lineup, Record, Records};
use crate::text::{escape_controls, join_list, pluralize, quoted};

/// A hash for use within this process.
pub(super) fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// A set of games. For each match it has a bit for each of 64 games in a row.
#[derive(Debug, Default)]
pub(super) struct GameSet(HashMap<(u64, u64), u64>);

impl GameSet {
    /// Adds a game, and says whether it is new.
    pub fn insert(&mut self, match_id: &str, index: u64) -> bool {
        let word = self.0.entry((hash(match_id), index / 64)).or_default();
        let bit = 1 << (index % 64);
        std::mem::replace(word, *word | bit) & bit == 0
    }

    pub fn contains(&self, match_id: &str, index: u64) -> bool {
        self.0.get(&(hash(match_id), index / 64)).is_some_and(|word| word >> (index % 64) & 1 == 1)
    }

    /// For each match that has more than its first game, how many pairs are missing below the last.
    fn gaps(&self) -> HashMap<u64, u64> {
        let mut matches: HashMap<u64, (u64, u64)> = HashMap::new();
        for (&(match_id, block), &word) in &self.0 {
            let (last, pairs) = matches.entry(match_id).or_default();
            *last = (block * 64 + u64::from(word.ilog2())).max(*last);
            *pairs += u64::from(((word | word >> 1) & 0x5555_5555_5555_5555).count_ones());
        }
        let longer = matches.into_iter().filter(|&(_, (last, _))| last > 0);
        longer.map(|(match_id, (last, pairs))| (match_id, last / 2 + 1 - pairs)).collect()
    }
}

/// The games of one match with the same players on the same sides. They count or not together.
#[derive(Debug)]
struct Series {
    tournament: String,
    match_id: String,
    /// The name and version of `p1` and `p2`.
    players: [(String, String); 2],
    first_index: u64,
}

impl Series {
    fn names(&self) -> [&str; 2] {
        self.players.each_ref().map(|(name, _)| name.as_str())
    }
}

fn series_key(record: &Record) -> u64 {
    hash((&record.match_id, &record.p1, &record.p2, &record.versions))
}

/// What a first reading of the records has shown.
#[derive(Debug, Default)]
pub(crate) struct History {
    records: u64,
    games: GameSet,
    /// For each game that has several records, the number of the last.
    last_records: HashMap<(u64, u64), u64>,
    replaced: u64,
    series: IndexMap<u64, Series>,
    /// The latest entries of each tournament.
    pub entries: IndexMap<String, Entries>,
    /// The series that do not count.
    dropped: HashSet<u64>,
    /// How many records the second reading has had.
    read_again: u64,
}

impl History {
    pub fn note(&mut self, record: &Record) {
        self.records += 1;
        if !self.games.insert(&record.match_id, record.index) {
            self.last_records.insert((hash(&record.match_id), record.index), self.records);
            self.replaced += 1;
        }
        let series = self.series.entry(series_key(record)).or_insert_with(|| {
            let [first, second] = record.versions.clone().unwrap_or_default();
            Series {
                tournament: record.tournament().to_owned(),
                match_id: record.match_id.clone(),
                players: [(record.p1.clone(), first), (record.p2.clone(), second)],
                first_index: record.index,
            }
        });
        series.first_index = series.first_index.min(record.index);
        if let Some(entries) = &record.entries {
            let latest = self.entries.entry(record.tournament().to_owned()).or_default();
            if entries.revision >= latest.revision {
                latest.clone_from(entries);
            }
        }
    }

    /// Ends the first reading, and says whether some records do not count.
    pub fn select(&mut self) -> bool {
        let dropped = self.entries.iter().flat_map(|(id, entries)| self.dropped_by(id, entries));
        self.dropped = dropped.collect();
        !self.dropped.is_empty() || self.replaced > 0
    }

    /// The series of a tournament that do not count under these entries.
    fn dropped_by(&self, tournament: &str, entries: &Entries) -> HashSet<u64> {
        let meet: HashSet<_> =
            pairings(&entries.lineups).iter().map(|it| (it.match_id, it.names)).collect();
        let counts = |series: &Series| {
            let [a, b] = series.names();
            [[a, b], [b, a]].iter().any(|&names| meet.contains(&(&series.match_id, names)))
                && !series.players.iter().any(|player| entries.outdated.contains(player))
        };
        let dropped =
            self.series.iter().filter(|(_, it)| it.tournament == tournament && !counts(it));
        dropped.map(|(&key, _)| key).collect()
    }

    /// Whether the next record of the second reading counts. One that was appended after the first
    /// reading does not.
    pub fn counts(&mut self, record: &Record) -> bool {
        self.read_again += 1;
        let last = self.last_records.get(&(hash(&record.match_id), record.index));
        self.read_again <= self.records
            && last.is_none_or(|&last| last == self.read_again)
            && !self.dropped.contains(&series_key(record))
    }

    /// A player that the lineup of its match does not have, as after the file was edited.
    fn unlisted_name(&self) -> Option<&str> {
        let mut listed: HashMap<&String, HashSet<&str>> = HashMap::new();
        for Lineup { match_id, engines, .. } in self.entries.values().flat_map(|it| &it.lineups) {
            listed.entry(match_id).or_default().extend(engines.iter().map(String::as_str));
        }
        self.series.values().find_map(|series| {
            let known = listed.get(&series.match_id)?;
            series.names().into_iter().find(|name| !known.contains(name))
        })
    }

    /// Warnings of what is odd in a merge of files. A tournament whose entries have changed has
    /// gaps and replaced records by design.
    pub fn warnings(&self) -> Vec<String> {
        let mut gaps = self.games.gaps();
        for series in self.series.values().filter(|it| it.match_id != it.tournament) {
            gaps.remove(&hash(&series.match_id));
        }
        let changed: Vec<_> = self.entries.iter().filter(|(_, it)| it.revision > 0).collect();
        for (tournament, _) in &changed {
            gaps.insert(hash(tournament), 0);
        }
        let (matches, missing) = (gaps.len(), gaps.into_values().fold(0, u64::saturating_add));
        let (replaced, pairs) = (pluralize(self.replaced, "record"), pluralize(missing, "pair"));
        let cause = "a shard is missing or was cut short";
        let warnings = [
            self.unlisted_name().map(quoted).map(|name| {
                format!("games of {name} do not count, as their tournament lists no such name")
            }),
            (self.replaced > 0 && changed.is_empty())
                .then(|| format!("passed over {replaced} with the match and index of a later one")),
            (matches > 1).then(|| {
                format!("these are {matches} matches; engines of the same name count as one")
            }),
            (missing > 0).then(|| format!("the records skip {pairs} of games, as when {cause}")),
        ];
        warnings.into_iter().flatten().collect()
    }
}

/// The record file of a match, if it has one, and how the match goes on from the games in it.
#[derive(Debug)]
pub(super) struct MatchRecords {
    recorder: Option<Recorder>,
    /// The `match` that the tournament began as.
    tournament: String,
    pub entries: Entries,
    /// Whether the next record should have `entries`, for the sake of later runs.
    is_news: bool,
    /// The last record of the file as it was opened, if a report would be wrong without `entries`.
    last_record: Option<Record>,
}

impl MatchRecords {
    /// Opens the file, and gives the games in it that count. Each is also shown to `take`.
    pub fn open(config: &Match, mut take: impl FnMut(&Record)) -> Result<(Self, GameSet)> {
        // Whatever is wrong with the file is reported in the second reading.
        let mut history = History::default();
        let path = config.records.as_deref();
        if let Some(Ok(file)) = path.filter(|it| config.resume && it.is_file()).map(File::open) {
            Records::new(file).map_while(Result::ok).for_each(|record| history.note(&record));
        }
        let today = config.lineup(&config.working());
        let first = history.series.values().next();
        let tournament = first.map_or(&today.match_id, |it| &it.tournament).clone();
        let stored = history.entries.get(&tournament).cloned();
        let old = stored.clone().unwrap_or_default();
        let mut lineups = old.lineups;
        add_unlisted_lineups(&mut lineups, &history, config);
        if lineups.last() != Some(&today) {
            lineups.push(today);
        }

        let outdated = outdated_players(&history, &lineups, config);
        let (revision, excluded) = (old.revision, config.excluded());
        let mut entries =
            Entries { revision, lineups, excluded, outdated: outdated.iter().cloned().collect() };
        history.select();
        let dropped = history.dropped_by(&tournament, &entries);
        let changes_results = dropped != history.dropped || entries.excluded != old.excluded;
        history.dropped = dropped;
        let has_changed = stored.is_some() || changes_results || entries.lineups.len() > 1;
        // The lineup of two engines is plain from any of their records.
        let is_news =
            changes_results || stored.map_or(config.entries.len() > 2, |it| it != entries);
        entries.revision += u64::from(history.records > 0 && has_changed);

        let size = |it: &Lineup| (it.match_id.clone(), round_of(it).count().max(1) as u64);
        let pairs_in_round: HashMap<String, u64> = entries.lineups.iter().map(size).collect();
        let (mut played, mut last_record) = (GameSet::default(), None);
        let inspect = |record: Record| {
            let pairs = pairs_in_round.get(&record.match_id).copied();
            let belongs = check_belongs(&record, &tournament, pairs, &history, config);
            belongs.map_err(|why| anyhow!("cannot resume, as {why}"))?;
            if history.counts(&record) {
                played.insert(&record.match_id, record.index);
                take(&record);
            }
            last_record = changes_results.then_some(record);
            Ok(())
        };
        let recorder = path.map(|it| Recorder::open_run(it, config.resume, inspect)).transpose()?;

        let changed = outdated.iter().filter(|it| !old.outdated.contains(it)).map(|(name, _)| name);
        let changed =
            changed.unique().filter(|&name| entries.excluded.iter().all(|it| it.name != *name));
        let names = join_list(changed.map(|name| escape_controls(name)), "and");
        if !names.is_empty() {
            warn(format_args!("games of {names} are out of date, and are played again"));
        }
        Ok((Self { recorder, tournament, entries, is_news, last_record }, played))
    }

    /// Adds to a record what ties it to its tournament, and appends it to the file.
    pub fn append(&mut self, record: &mut Record) -> Result<()> {
        record.joins = (record.match_id != self.tournament).then(|| self.tournament.clone());
        record.entries = std::mem::take(&mut self.is_news).then(|| Box::new(self.entries.clone()));
        self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.append(record))
    }

    /// Every line of the file is a game. So a change of entries that needed no new game is recorded
    /// on a copy of the last one, which replaces it.
    pub fn close(mut self) -> Result<()> {
        let copy = self.last_record.take().filter(|_| self.is_news);
        copy.map_or(Ok(()), |mut copy| self.append(&mut copy))
    }
}

/// Each recorded name and version whose entry has changed since.
fn outdated_players(
    history: &History,
    lineups: &[Lineup],
    config: &Match,
) -> IndexSet<(String, String)> {
    let places = config.places();
    // Early records have no hash of an entry's keys, but their `match` is one of all the keys.
    let has_same_keys = |lineup: &&Lineup| {
        let list = lineup.engines.iter().map(|name| places.get(name.as_str()).copied());
        list.collect::<Option<Vec<_>>>().is_some_and(|list| config.lineup(&list) == **lineup)
    };
    let same_keys = lineups.iter().filter(has_same_keys).map(|it| &it.match_id).collect_vec();
    let mut outdated = IndexSet::new();
    for series in history.series.values() {
        for player @ (name, recorded) in &series.players {
            let Some(&place) = places.get(name.as_str()) else { continue };
            let Entry { version, launch, .. } = &config.entries[place];
            let has_same_files = recorded.is_empty()
                || *recorded == version.files
                || launch.is_ours() && recorded.len() == version.files.len();
            if !(version.is(recorded) || has_same_files && same_keys.contains(&&series.match_id)) {
                outdated.insert(player.clone());
            }
        }
    }
    outdated
}

/// Refuses the next record of a file if it is of some other match. A round of its lineup has so many
/// `pairs`, if that is known.
fn check_belongs(
    record: &Record,
    tournament: &str,
    pairs: Option<u64>,
    history: &History,
    config: &Match,
) -> Result<()> {
    let (Record { index, heaps, .. }, rules) = (record, record.rules());
    ensure!(history.read_again < history.records, "another run has just added to it");
    let is_same = rules.to_string() == config.rules.to_string();
    ensure!(is_same, "it was played with other rules: {rules}, not {}", config.rules);
    ensure!(record.tournament() == tournament, "it holds the games of several matches");

    let is_first = history.read_again == 0;
    let is_opening = |round| config.openings.get(round).heaps() == heaps.heaps();
    let is_right = match pairs {
        Some(pairs) => is_opening(index / 2 / pairs),
        // Without its lineup, the game may be of any round up to the number of its pair.
        None => !is_first || (0..=index / 2).take(1 << 20).any(is_opening),
    };
    let heaps = || quoted(&heaps.to_string());
    ensure!(is_right, "it has other openings or seed: game {index} starts from {}", heaps());
    if is_first {
        let names: IndexSet<&str> = history.series.values().flat_map(Series::names).collect();
        let theirs = join_list(names.iter().map(|name| quoted(name)), "and");
        let has_one_of_ours = config.entries.iter().any(|it| names.contains(&*it.name));
        ensure!(has_one_of_ours, "it was played by other engines: {theirs}");
    }
    Ok(())
}

/// Adds the lineups of recorded matches that no record lists, as in a match of two engines or a
/// file of an early version. The likely ones are made from today's entries, and the one that has
/// the right hash is taken. A match that has none does not count, and is played again.
fn add_unlisted_lineups(lineups: &mut Vec<Lineup>, history: &History, config: &Match) {
    let places = config.places();
    let place_of = |name: &str| places.get(name).copied();
    let mut matches: IndexMap<&String, Vec<&Series>> = IndexMap::new();
    for series in history.series.values() {
        matches.entry(&series.match_id).or_default().push(series);
    }
    matches.retain(|&id, _| lineups.iter().all(|lineup| lineup.match_id != *id));
    let (working, everyone) = (config.working(), (0..config.entries.len()).collect_vec());
    for (id, mut series) in matches {
        series.sort_by_key(|it| it.first_index);
        let sides = |it: &Series| if it.first_index.is_multiple_of(2) { [0, 1] } else { [1, 0] };
        let names = series.iter().flat_map(|it| sides(it).map(|side| it.names()[side]));
        let seen = names.filter_map(place_of).unique().collect_vec();
        // Late entries joined the engines of the earlier lineups, at the end or in today's order.
        let earlier = lineups.iter().flat_map(|it| &it.engines).filter_map(|name| place_of(name));
        let joined = earlier.chain(seen.clone()).unique().collect_vec();
        let sorted = |list: &[usize]| list.iter().copied().sorted().collect_vec();
        let likeliest = [&seen, &sorted(&seen), &joined, &sorted(&joined)].map(Vec::clone);
        // A match that was cut short may have had engines that did not come to play.
        let beginnings = [&working, &everyone]
            .into_iter()
            .flat_map(|list| (2..=list.len()).rev().map(|length| list[..length].to_vec()));
        let mut candidates = likeliest.into_iter().chain(beginnings).map(|it| config.lineup(&it));
        lineups.extend(candidates.find(|lineup| lineup.match_id == *id));
    }
}
