//! A folder to run `nim` in, which holds the mock engine.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// The engine that behaves.
pub const GOOD: &str = "--engine cmd=sh arg=mock.sh name=good";

/// An engine with a fault of `mock.sh`, and perhaps its detail.
pub fn bad(fault: &str) -> String {
    format!("--engine cmd=sh arg=mock.sh args=\"{fault}\" name=bad")
}

pub struct Arena(TempDir);

impl Arena {
    /// A folder with one opening in `one.txt`. Between mocks it takes four moves, and p1 wins.
    pub fn new() -> Self {
        let arena = Self(TempDir::new().unwrap());
        arena.write("mock.sh", include_str!("mock.sh"));
        arena.write("one.txt", "1 2 1\n");
        arena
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

    /// Starts `nim`, with its arguments as a shell reads them, after the shell commands `limits`.
    pub fn start(&self, limits: &str, arguments: &str) -> Child {
        let script = format!("{limits}\nexec \"$0\" {arguments}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_nim")]).current_dir(self.0.path());
        shell.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn nim(&self, arguments: &str) -> Run {
        Run::of(self.start("", arguments))
    }

    /// Runs a match that must succeed, and gives its records in the order of their indices.
    pub fn play(&self, arguments: &str) -> (Run, Vec<Value>) {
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

#[track_caller]
pub fn wait_until(mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_mins(1);
    while !holds() {
        assert!(Instant::now() < deadline, "waited a minute in vain");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// One field of each record.
pub fn column(records: &[Value], field: &str) -> Value {
    records.iter().map(|record| record[field].clone()).collect()
}

/// The records without their times, which no two runs share.
pub fn timeless(mut records: Vec<Value>) -> Vec<Value> {
    for ply in records.iter_mut().flat_map(|record| record["moves"].as_array_mut().unwrap()) {
        ply.as_object_mut().unwrap().remove("time");
    }
    records
}

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(child: Child) -> Self {
        let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn with_status(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self
    }

    /// Asserts that stderr has this text.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.stderr.contains(text), "{text:?} is not in {self:#?}");
        self
    }

    /// Asserts that stdout has this text.
    #[track_caller]
    pub fn shows(&self, text: &str) -> &Self {
        assert!(self.stdout.contains(text), "{text:?} is not in\n{}", self.stdout);
        self
    }

    pub fn json(&self) -> Value {
        self.stdout.parse().unwrap()
    }
}
