//! A folder to run `nim` in, which holds the mock engine.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;

use serde_json::Value;
use tempfile::TempDir;

use crate::common::program::{Program, shell};
use crate::common::running::{Finished, Running};

/// The engine that behaves.
pub const GOOD: &str = "--engine cmd=sh arg=mock.sh name=good";

/// That engine, and one named `bad` that has no fault either.
pub const TWO: &str =
    "--engine cmd=sh arg=mock.sh name=good --engine cmd=sh arg=mock.sh arg=none name=bad";

/// An engine with a fault of `mock.sh`, and perhaps its detail.
pub fn bad(fault: &str) -> String {
    format!("--engine cmd=sh arg=mock.sh args=\"{fault}\" name=bad")
}

/// An engine that behaves for each of these names.
pub fn mocks(names: &str) -> String {
    let engines = names.split(' ').map(|name| format!("--engine cmd=sh arg=mock.sh name={name}"));
    engines.collect::<Vec<_>>().join(" ")
}

pub struct Folder(TempDir);

impl Folder {
    /// A folder with one opening in `one.txt`. Between mocks it takes four moves, and p1 wins.
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("mock.sh", include_str!("mock.sh"));
        folder.write("one.txt", "1 2 1\n");
        folder
    }

    /// A folder with one more file.
    pub fn with(name: &str, content: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, content);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    /// The file's text, or nothing if it is not there.
    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap_or_default()).into_owned()
    }

    /// `nim`, with its arguments as a shell reads them, after the shell commands `limits`.
    pub fn program(&self, limits: &str, arguments: &str) -> Program {
        shell(&format!("{limits}\nexec nim {arguments}")).in_folder(self.0.path())
    }

    pub fn start(&self, limits: &str, arguments: &str) -> Running {
        self.program(limits, arguments).start()
    }

    pub fn nim(&self, arguments: &str) -> Finished {
        self.program("", arguments).run()
    }

    /// Runs a match that must succeed, and gives its records in the order of their indices.
    pub fn play(&self, arguments: &str) -> (Finished, Vec<Value>) {
        self.write("games.jsonl", "");
        let run = self.nim(&format!("match {arguments} --records games.jsonl")).with_status(0);
        (run, self.records("games.jsonl"))
    }

    pub fn records(&self, name: &str) -> Vec<Value> {
        let text = self.read(name);
        let mut records: Vec<Value> = text.lines().map(|line| line.parse().unwrap()).collect();
        records.sort_by_key(|record| record["index"].as_u64());
        records
    }

    /// Makes the pipe that every mock and its children hold open.
    pub fn watch_processes(&self) -> Processes {
        nix::unistd::mkfifo(&self.path("alive"), nix::sys::stat::Mode::S_IRWXU).unwrap();
        let mut options = File::options();
        Processes(
            options.read(true).custom_flags(libc::O_NONBLOCK).open(self.path("alive")).unwrap(),
        )
    }
}

pub struct Processes(File);

impl Processes {
    /// A pipe is at its end just when it has no writer.
    pub fn are_gone(&self) -> bool {
        matches!((&self.0).read(&mut [0]), Ok(0))
    }
}

/// One field of each record.
pub fn column(records: &[Value], field: &str) -> Value {
    records.iter().map(|record| record[field].clone()).collect()
}

/// One field of each item of a list in JSON.
pub fn fields(list: &Value, field: &str) -> Value {
    column(list.as_array().unwrap(), field)
}

/// The records without their times, which no two runs share, and without `entries`, which goes on
/// the game that ends first.
pub fn timeless(mut records: Vec<Value>) -> Vec<Value> {
    for record in &mut records {
        record.as_object_mut().unwrap().remove("entries");
    }
    for ply in records.iter_mut().flat_map(|record| record["moves"].as_array_mut().unwrap()) {
        ply.as_object_mut().unwrap().remove("time");
    }
    records
}
