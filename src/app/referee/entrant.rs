//! An entrant of a match, and its [`Entry`]: an engine with its name, limits and options. That is
//! read from `KEY=VALUE` words, as in cutechess and fastchess, or from a row of a roster. Its
//! version is a hash by which `--resume` notices that it has changed.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;

use super::game::{Clock, MARGIN, TimeControl, milliseconds, positive_seconds};
use crate::app::engine_process::{EngineError, EngineOption, Launch};
use crate::app::files::open_input;
use crate::app::parallel::Fingerprint;
use crate::app::record::{Excluded, Termination};
use crate::collections::Queue;
use crate::text::{Table, escape_controls, parse_number, quoted};

const KEYS: &str =
    "name, cmd, arg, args, dir, depth, nodes, st, tc, timemargin, timeout, proto, fen";
const OPTION: &str = "option.";

/// How to start an engine, what to tell it, and what it may spend. The match fills in the last
/// three fields when it first starts the engine.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub(super) launch: Launch,
    pub(crate) given_name: Option<String>,
    pub(super) clock: Clock,
    /// How long it may be silent when no clock is running.
    pub(super) timeout: Duration,
    /// Whether it was given a `cmd`, which may be `builtin`.
    has_command: bool,
    /// If it is a row of a roster that names no engine, the place of that row.
    pub(super) empty_row: Option<String>,
    /// Its name in results and records.
    pub(super) name: String,
    pub(super) version: Version,
    /// Why it is left out, if it cannot play.
    pub(super) excluded: Option<Excluded>,
}

impl Entry {
    /// What every entry starts as: our own engine, with these words added.
    ///
    /// # Errors
    ///
    /// If a word has an unknown key or a bad value. The message names the word.
    pub fn defaults(timeout: Duration, words: &[String]) -> Result<Self> {
        let mut entry = Self { timeout, ..Self::default() };
        entry.clock.margin = MARGIN;
        entry.set_words(words)?;
        entry.launch.options.iter_mut().for_each(|option| option.is_required = false);
        Ok(entry)
    }

    /// The entry of one `--engine`. A later word overrides an earlier one, but `arg` adds up.
    pub(crate) fn with_words(&self, words: &[String]) -> Result<Self> {
        let mut entry = self.clone();
        entry.set_words(words)?;
        ensure!(
            entry.has_command || entry.launch.dir == self.launch.dir,
            "an engine has dir= but no cmd=; for our own engine write cmd=builtin"
        );
        entry.checked()
    }

    /// The entry of a roster's row, and whether the row names an engine.
    ///
    /// A forgotten cell must not enter our engine, which plays perfectly, under a student's name.
    /// So a row with no `cmd` means our engine only if no row can have one, and it says how to play.
    fn with_row(&self, row: &[(&str, &str)], has_commands: bool) -> Result<(Self, bool)> {
        let (mut entry, mut says_how_to_play) = (self.clone(), false);
        for (key, cell) in row.iter().filter(|(_, cell)| !cell.is_empty()) {
            entry.set(key, cell)?;
            let key = key.to_ascii_lowercase();
            says_how_to_play |=
                key.starts_with(OPTION) || ["depth", "nodes", "st", "tc"].contains(&&*key);
        }
        if entry.has_command {
            return Ok((entry.checked()?, true));
        }
        let has_files = entry.launch.dir.is_some() || !entry.launch.args.is_empty();
        Ok((entry, says_how_to_play && !has_commands && !has_files))
    }

    fn checked(self) -> Result<Self> {
        let has_stray_args = self.launch.is_ours() && !self.launch.args.is_empty();
        ensure!(!has_stray_args, "an engine has arg= but no cmd= that names a program");
        Ok(self)
    }

    fn set_words(&mut self, words: &[String]) -> Result<()> {
        let hint = |why| anyhow!("{why}; a program is given as in cmd=python3 arg=my.py");
        words.iter().try_for_each(|word| {
            let (key, value) = key_and_value(word).map_err(hint)?;
            self.set(key, value)
        })
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let word = || quoted(&format!("{key}={value}"));
        self.set_value(key, value).map_err(|why| anyhow!("{}: {why}", word()))
    }

    fn set_value(&mut self, key: &str, value: &str) -> Result<()> {
        // pandas writes 2 as 2.0 in a column that has empty cells.
        let number =
            |what| parse_number(value.trim().strip_suffix(".0").unwrap_or(value.trim()), what);
        let text = || (!value.is_empty()).then(|| value.to_owned()).context("it is empty");
        let Self { launch, clock, .. } = self;
        match key.to_ascii_lowercase().as_str() {
            "cmd" => {
                launch.program = Some(text()?).filter(|it| !it.eq_ignore_ascii_case("builtin"));
                self.has_command = true;
            }
            "arg" => launch.args.push(value.to_owned()),
            "args" => launch.args.extend(Launch::split(value).context("a quote is left open")?),
            "dir" => launch.dir = Some(text()?.into()),
            "proto" => launch.dialect = Launch::dialect_named(value)?,
            "fen" => {
                let switch = value.trim().to_ascii_lowercase().parse().ok();
                launch.reads_fen = switch.context("it is true or false")?;
            }
            "name" => self.given_name = Some(text()?),
            // `plies` is fastchess's word.
            "depth" | "plies" => clock.depth = Some(number("a depth")?),
            "nodes" => clock.nodes = Some(number("a node count")?),
            "st" => clock.control = TimeControl::per_move(value)?,
            "tc" => clock.control = TimeControl::per_game(value)?,
            "timemargin" => {
                let margin = u32::try_from(number("a time in milliseconds")?).ok();
                clock.margin = Duration::from_millis(margin.context("it is too long")?.into());
            }
            "timeout" => self.timeout = positive_seconds(value)?,
            lower if lower.starts_with(OPTION) => {
                self.set_option(key[OPTION.len()..].trim(), value)?;
            }
            _ => bail!("the keys are {KEYS} and {OPTION}NAME"),
        }
        Ok(())
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        ensure!(!name.is_empty(), "the option has no name");
        let has_control = [name, value].iter().any(|text| text.contains(char::is_control));
        ensure!(!has_control, "an option must fit on one line of the protocol");
        let is_rule = ["game", "play"].iter().any(|rule| name.eq_ignore_ascii_case(rule));
        ensure!(!is_rule, "the rules are the same for all, and are set by --game and --play");
        let options = &mut self.launch.options;
        options.retain(|other| !other.name.eq_ignore_ascii_case(name));
        options.push(EngineOption { name: name.into(), value: value.into(), is_required: true });
        Ok(())
    }

    /// The reason, if this error keeps the engine from playing at all.
    pub(super) fn cannot_play(&self, error: &EngineError) -> Option<String> {
        let words = self.launch.program.as_deref().and_then(Launch::split).unwrap_or_default();
        match error {
            EngineError::CannotStart(_) if words.len() > 1 => {
                let words = words.iter().filter_map(|word| shlex::try_quote(word).ok());
                let keys = escape_controls(&words.format(" arg=").to_string());
                Some(format!("{error}; cmd= is the program alone, so write cmd={keys}"))
            }
            EngineError::CannotStart(_) => Some(error.to_string()),
            EngineError::NoHandshake(_) | EngineError::RefusedOption(_) => {
                Some(format!("{} {error}", self.launch))
            }
            _ => None,
        }
    }

    /// The message for a reason why it cannot play, with what it wrote to stderr.
    pub(super) fn blame(&self, reason: &str, stderr: &[String]) -> String {
        let name = self.given_name.as_deref().map(escape_controls);
        let mut parts =
            [self.empty_row.as_deref(), name.as_deref(), Some(reason)].into_iter().flatten();
        parts.join(": ") + &stderr_below(reason, stderr)
    }

    /// Adds the keys that decide how the engine plays, as they were typed. The margin and the
    /// timeout are left out, so that a match can be resumed on a slower machine.
    pub(super) fn fingerprint(&self, hash: Fingerprint) -> Fingerprint {
        let Launch { program, args, dir, dialect, reads_fen, options, .. } = &self.launch;
        let times = match self.clock.control {
            TimeControl::Untimed => vec![],
            TimeControl::PerMove(time) => vec![milliseconds(time)],
            TimeControl::PerGame { base, increment, moves } => {
                [base, increment].map(milliseconds).into_iter().chain(moves).collect()
            }
        };
        let hash = hash
            .text(self.given_name.as_deref().unwrap_or_default())
            .text(program.as_deref().unwrap_or_default())
            .text(&dir.clone().unwrap_or_default().to_string_lossy())
            .text(&dialect.to_string())
            .numbers(self.clock.depth.as_slice())
            .numbers(self.clock.nodes.as_slice())
            .numbers(&times)
            .numbers(&[args.len() as u64, options.len() as u64]);
        let hash = if *reads_fen { hash.text("fen") } else { hash };
        let hash = args.iter().fold(hash, |hash, arg| hash.text(arg));
        options.iter().fold(hash, |hash, it| hash.text(&it.name.to_lowercase()).text(&it.value))
    }
}

/// What an engine wrote to stderr, as lines to go below the `reason` why it failed. There are none if
/// the reason quotes it all.
pub(super) fn stderr_below(reason: &str, stderr: &[String]) -> String {
    if matches!(stderr, [line] if reason.ends_with(&escape_controls(line.trim()))) {
        return String::new();
    }
    stderr.iter().flat_map(|line| ["\n    ! ".to_owned(), escape_controls(line)]).collect()
}

/// Splits `KEY=VALUE`, as engines and the SPRT are described on the command line.
pub(super) fn key_and_value(word: &str) -> Result<(&str, &str)> {
    let parts = word.split_once('=').map(|(key, value)| (key.trim(), value));
    parts.with_context(|| format!("{} is not of the form KEY=VALUE", quoted(word)))
}

fn is_key(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    word.starts_with(OPTION) || KEYS.split(", ").any(|key| key == word)
}

/// Reads a CSV file, or stdin for `-`, with a header of keys and then an entry a row. An empty cell
/// leaves its key as it is in `defaults`.
///
/// # Errors
///
/// If the file cannot be read, or a column or a cell is wrong. The message names its line.
pub fn read_roster(path: &Path, defaults: &Entry) -> Result<Vec<Entry>> {
    let (input, name) = open_input(path)?;
    let mut defaults = defaults.clone();
    defaults.launch.base = path.parent().filter(|it| *it != Path::new("")).map(Path::to_owned);
    let advice = "write a header such as name,cmd,args and then an engine a row";
    let no_engines = || anyhow!("{name} holds no engines: {advice}");
    let in_file = |why| anyhow!("{name}: {why}");
    let mut table = Table::with_header(input, is_key).map_err(in_file)?.ok_or_else(no_engines)?;
    let line = table.line();
    check_headings(table.headings()).map_err(|why| anyhow!("{name}: line {line}: {why}"))?;
    let has_commands = table.headings().any(|key| key.eq_ignore_ascii_case("cmd"));

    let mut entries = Vec::new();
    while let Some(row) = table.next_row().map_err(in_file)? {
        let entry = defaults.with_row(&row, has_commands);
        let place = format!("{name}: line {}", table.line());
        let (entry, names_engine) = entry.map_err(|why| anyhow!("{place}: {why}"))?;
        entries.push(Entry { empty_row: (!names_engine).then_some(place), ..entry });
    }
    if entries.is_empty() { Err(no_engines()) } else { Ok(entries) }
}

fn check_headings<'a>(headings: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut seen = BTreeSet::new();
    for key in headings.filter(|key| !key.eq_ignore_ascii_case("arg")) {
        ensure!(
            is_key(key),
            "{} is no key: the keys are {KEYS} and {OPTION}NAME; a column of notes needs a heading \
             that starts with #",
            quoted(key)
        );
        let key = key.to_lowercase();
        ensure!(seen.insert(key.clone()), "there are two columns {}", quoted(&key));
    }
    Ok(())
}

/// The hashes by which `--resume` notices that an entry has changed.
#[derive(Clone, Debug, Default)]
pub(super) struct Version {
    /// Of its program, and of each argument that names a file. Early records have only this.
    pub files: String,
    /// Of those, of its keys, and of the code in its own folders.
    whole: String,
    /// Of all that, and of its timeout and margin, which matter only to a game that it lost by them.
    with_patience: String,
}

impl Version {
    /// Works out the version of each entry.
    pub fn set_each(entries: &mut [Entry]) {
        // Engines often share an interpreter, which is then read once.
        let mut known: HashMap<PathBuf, u64> = HashMap::new();
        let mut hash_all = |paths: Vec<PathBuf>| {
            let hash =
                |path| *known.entry(path).or_insert_with_key(|it| hash_file(it).unwrap_or(0));
            Fingerprint::default().numbers(&paths.into_iter().map(hash).collect_vec())
        };
        // An entry's own folders are those that hold no other entry, and that we do not run in.
        let mut folders = entries.iter().map(|entry| entry.launch.folders()).collect_vec();
        folders.push(Launch::default().folders());
        for (place, entry) in entries.iter_mut().enumerate() {
            let others = folders[..place].iter().chain(&folders[place + 1..]).flatten();
            let is_own = |folder: &&PathBuf| !others.clone().any(|it| it.starts_with(folder));
            let code = code_in(folders[place].iter().filter(is_own).cloned().collect());
            let files = hash_all(entry.launch.files());
            let whole = entry.fingerprint(hash_all(code)).number(files.0);
            let patience = whole.numbers(&[entry.timeout, entry.clock.margin].map(milliseconds));
            let [whole, with_patience] = [whole, patience].map(|it| format!("{:012x}", it.0 >> 16));
            entry.version = Self { files: format!("{:08x}", files.0 as u32), whole, with_patience };
        }
    }

    /// The version in the record of a game, which the entry may have lost in this way.
    pub fn recorded(&self, loss: Option<Termination>) -> &str {
        let was_too_slow = matches!(loss, Some(Termination::Time | Termination::Stall));
        if was_too_slow { &self.with_patience } else { &self.whole }
    }

    pub fn is(&self, recorded: &str) -> bool {
        recorded == self.whole || recorded == self.with_patience
    }
}

/// The executables and the files of code in these folders and below them. Other files are left out,
/// since an engine may write them as it plays.
fn code_in(folders: BTreeSet<PathBuf>) -> Vec<PathBuf> {
    const EXTENSIONS: &str = "py sh js mjs cjs ts rb pl php lua r jl java class jar so dll dylib \
                              c cpp h cs go rs hs kt";
    const MAX_VISITED: usize = 10_000;

    let has_extension_of_code = |path: &Path| {
        let extension = path.extension().unwrap_or_default();
        EXTENSIONS.split(' ').any(|known| extension.eq_ignore_ascii_case(known))
    };
    let (mut waiting, mut code) = (Queue::from_iter(folders), BTreeSet::new());
    for _ in 0..MAX_VISITED {
        let Some(path) = waiting.pop() else { break };
        if let Ok(listing) = path.read_dir() {
            let shown =
                listing.flatten().filter(|it| !it.file_name().to_string_lossy().starts_with('.'));
            waiting.extend(shown.map(|it| it.path()).sorted());
        } else if path.is_file() && (has_extension_of_code(&path) || which::which(&path).is_ok()) {
            code.insert(path);
        }
    }
    code.into_iter().collect()
}

fn hash_file(path: &Path) -> io::Result<u64> {
    /// How much of a file is read. Of a longer one, the rest counts only by its length.
    const MAX_HASHED: u64 = 256 << 20;

    let file = File::open(path)?;
    let mut hash = Fingerprint::default().number(file.metadata()?.len());
    let (mut input, mut block) = (file.take(MAX_HASHED), Vec::new());
    while input.by_ref().take(1 << 16).read_to_end(&mut block)? > 0 {
        block.resize(block.len().next_multiple_of(8), 0);
        let words = block.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
        hash = words.fold(hash, Fingerprint::number);
        block.clear();
    }
    Ok(hash.0)
}
