//! How to start an engine. No shell runs, so a name is never taken for a command.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fmt, io};

use anyhow::{Context, Result};
use itertools::Itertools;

use crate::app::protocol::Dialect;
use crate::text::{escape_controls, quoted};

static BUILTIN_COMMAND: OnceLock<(PathBuf, Vec<OsString>)> = OnceLock::new();

/// Says how our own engine is started, for a caller whose executable is not one of our programs,
/// as under Python. The default is the running executable with the argument `engine`. Only the
/// first call has any effect.
pub fn set_builtin_command(program: PathBuf, args: Vec<OsString>) {
    BUILTIN_COMMAND.get_or_init(|| (program, args));
}

/// An option that the user gave an engine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct EngineOption {
    pub name: String,
    pub value: String,
    /// Whether the engine must list it. One that is meant for many goes only to those that do.
    pub is_required: bool,
}

/// A program, its arguments and its folder. The default is our own engine.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Launch {
    /// The program, or `None` for our own engine.
    pub program: Option<String>,
    /// Its arguments.
    pub args: Vec<String>,
    /// The folder that it runs in. A relative `program` is looked for there first.
    pub dir: Option<PathBuf>,
    /// The folder that relative paths start from, and that it runs in without `dir`, if not ours.
    pub base: Option<PathBuf>,
    /// The words that it speaks.
    pub dialect: Dialect,
    /// Whether it is sent `position fen` in place of `position heaps`.
    pub reads_fen: bool,
    /// What it is told after its handshake. With any of these, it must report no error.
    pub(crate) options: Vec<EngineOption>,
}

impl Launch {
    /// Whether this is our own engine.
    pub(crate) fn is_ours(&self) -> bool {
        self.program.is_none()
    }

    /// Splits a command into words as a shell would.
    pub(crate) fn from_command_line(text: &str) -> Result<Self> {
        if Path::new(text).is_file() {
            return Self::from_words(&[text.to_owned()]);
        }
        let refusal = || format!("the command {} leaves a quote open", quoted(text));
        Self::from_words(&Self::split(text).with_context(refusal)?)
    }

    /// A program, and then its arguments.
    pub(crate) fn from_words(words: &[String]) -> Result<Self> {
        let (program, args) = words.split_first().context("the engine's command is empty")?;
        Ok(Self { program: Some(program.clone()), args: args.to_vec(), ..Self::default() })
    }

    /// The words of a command, unless a quote is left open. On Windows a backslash is in a path.
    pub(crate) fn split(text: &str) -> Option<Vec<String>> {
        if cfg!(windows) { shlex::split(&text.replace('\\', r"\\")) } else { shlex::split(text) }
    }

    /// Reads `ugi` or `uci`.
    pub(crate) fn dialect_named(text: &str) -> Result<Dialect> {
        let named = |dialect: &Dialect| dialect.to_string().eq_ignore_ascii_case(text.trim());
        let refusal = || format!("{} is not a protocol: choose ugi or uci", quoted(text));
        [Dialect::Ugi, Dialect::Uci].into_iter().find(named).with_context(refusal)
    }

    pub(super) fn command(&self) -> io::Result<Command> {
        let (program, first_args) = match (&self.program, BUILTIN_COMMAND.get()) {
            (Some(program), _) => (self.locate(program)?, Vec::new()),
            (None, Some(builtin)) => builtin.clone(),
            (None, None) => (env::current_exe()?, vec!["engine".into()]),
        };
        let mut command = Command::new(program);
        command.args(first_args).args(&self.args);
        if let Some(dir) = self.working_folder() {
            if !dir.is_dir() {
                let message = format!("there is no folder {}", quoted(&dir.to_string_lossy()));
                return Err(io::Error::new(ErrorKind::NotFound, message));
            }
            command.current_dir(dir);
        }
        Ok(command)
    }

    /// The folder that it runs in, unless that is ours.
    fn working_folder(&self) -> Option<PathBuf> {
        self.dir.as_ref().map(|dir| self.in_base(dir)).or_else(|| self.base.clone())
    }

    fn in_base(&self, path: impl AsRef<Path>) -> PathBuf {
        self.base.clone().unwrap_or_default().join(path)
    }

    /// Systems differ on which folder a relative path starts from, so it is made absolute here.
    fn locate(&self, program: &str) -> io::Result<PathBuf> {
        match self.working_folder().map(|dir| dir.join(program)).filter(|path| path.is_file()) {
            Some(in_dir) => path::absolute(in_dir),
            None if program.contains(path::is_separator) => path::absolute(self.in_base(program)),
            None => Ok(program.into()),
        }
    }

    /// The engine's program, and each argument that names a file. Our own engine has none.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let Some(program) = &self.program else { return Vec::new() };
        let program = self.locate(program).ok().and_then(|path| which::which(path).ok());
        let folder = self.working_folder().unwrap_or_default();
        let args = self.args.iter().map(|arg| folder.join(arg)).filter(|path| path.is_file());
        program.into_iter().chain(args).collect()
    }

    /// The folder that the engine runs in, and those that its command names by a relative path.
    pub(crate) fn folders(&self) -> Vec<PathBuf> {
        let working = self.working_folder().unwrap_or(".".into());
        let words = self.program.iter().chain(&self.args).filter(|it| Path::new(it).is_relative());
        let paths = words.map(|word| working.join(word)).filter(|path| path.exists());
        let folder_of = |path: PathBuf| if path.is_dir() { path } else { path.with_file_name("") };
        let folders = paths.map(folder_of).chain([working.clone()]);
        folders.filter_map(|folder| folder.canonicalize().ok()).collect()
    }

    /// An error in starting, with the program's name and the likely cure.
    pub(super) fn explain(&self, error: &io::Error) -> String {
        let is_there = |program: &&str| self.locate(program).is_ok_and(|path| path.is_file());
        let here = self.program.as_deref().filter(is_there);
        let cure = match (error.kind(), here.map(escape_controls)) {
            (ErrorKind::NotFound, Some(file)) if !file.contains(path::is_separator) => {
                format!("; for the file in this folder write ./{file}, or name what runs it")
            }
            (ErrorKind::PermissionDenied, Some(_)) => {
                "; make the file executable, or name what runs it".to_owned()
            }
            _ => String::new(),
        };
        format!("cannot start {self}: {error}{cure}")
    }
}

/// As a message names it: the command in quotes, or `our engine`.
impl fmt::Display for Launch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(program) = &self.program else { return f.write_str("our engine") };
        let words = [program].into_iter().chain(&self.args).join(" ");
        write!(f, "'{}'", escape_controls(&words))
    }
}
