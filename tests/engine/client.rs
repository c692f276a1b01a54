//! A client of the `bouton` binary. In the text that it sends, ` | ` ends a line.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// After this long, a wait is taken for a hang.
pub const PATIENCE: Duration = Duration::from_mins(2);

pub struct Client {
    child: Child,
    stdin: Option<ChildStdin>,
    lines: Receiver<String>,
}

impl Client {
    pub fn start(args: &[&str]) -> Self {
        Self::reading(args, usize::MAX)
    }

    /// A client that closes the program's stdout after `most` lines.
    pub fn reading(args: &[&str], most: usize) -> Self {
        let mut child = Command::new(env!("CARGO_BIN_EXE_bouton"))
            .args(args)
            .env_remove("RUST_LOG")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
        thread::spawn(move || {
            BufReader::new(stdout)
                .lines()
                .take(most)
                .try_for_each(|line| sender.send(line.unwrap()))
        });
        Self { stdin: child.stdin.take(), child, lines }
    }

    /// Sends the lines in one write.
    pub fn send(&mut self, lines: &str) -> &mut Self {
        self.send_bytes((lines.replace(" | ", "\n") + "\n").as_bytes())
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.stdin.as_mut().unwrap().write_all(bytes).unwrap();
        self
    }

    pub fn end_input(&mut self) -> &mut Self {
        self.stdin = None;
        self
    }

    /// The lines up to the first that starts with `start`, or else to the end of the output.
    fn lines_until(&mut self, start: Option<&str>) -> Vec<String> {
        let (deadline, mut lines) = (Instant::now() + PATIENCE, Vec::<String>::new());
        while !lines.last().zip(start).is_some_and(|(line, start)| line.starts_with(start)) {
            match self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(line) => lines.push(line),
                Err(RecvTimeoutError::Disconnected) if start.is_none() => break,
                Err(error) => panic!("waiting for {start:?} after {:?}: {error}", lines.last()),
            }
        }
        lines
    }

    pub fn until(&mut self, start: &str) -> Vec<String> {
        self.lines_until(Some(start))
    }

    /// Waits for the program to exit, and gives its status, its last lines and its stderr.
    pub fn exit(&mut self) -> (Option<i32>, Vec<String>, String) {
        let (lines, deadline) = (self.lines_until(None), Instant::now() + PATIENCE);
        while self.child.try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline, "the program does not exit");
            thread::sleep(Duration::from_millis(1));
        }
        let mut stderr = String::new();
        self.child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        (self.child.wait().unwrap().code(), lines, stderr)
    }

    /// The last lines of a program that must exit with 0, and say nothing on stderr.
    pub fn quiet_exit(&mut self) -> Vec<String> {
        let (status, lines, stderr) = self.exit();
        assert_eq!((status, &*stderr), (Some(0), ""));
        lines
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// The most memory that the program has had, or 0 where the system does not say.
    pub fn peak_mib(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.id()));
        let kib = status.ok().and_then(|status| {
            status.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse::<u64>().ok()
        });
        assert!(kib.is_some() || !cfg!(target_os = "linux"));
        kib.unwrap_or(0) / 1024
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // It has mostly exited already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// All that the daemon replies to `lines` and the end of input.
pub fn replies(lines: &str) -> Vec<String> {
    Client::start(&[]).send(lines).end_input().quiet_exit()
}

/// The rest of each line that starts with `start`.
pub fn after<'a>(start: &str, lines: &'a [String]) -> Vec<&'a str> {
    lines.iter().filter_map(|line| line.strip_prefix(start)).collect()
}

/// What the daemon said of one `go`.
#[derive(Debug, PartialEq)]
pub struct Answer {
    pub best: String,
    /// The last `info` line of the best move.
    pub info: String,
    pub cut_short: bool,
}

impl Answer {
    pub fn number(&self, field: &str) -> u64 {
        self.info.split(' ').skip_while(|&word| word != field).nth(1).unwrap().parse().unwrap()
    }

    pub fn score(&self) -> &str {
        self.info.split(" score ").nth(1).unwrap().split(" nodes").next().unwrap()
    }

    /// Whether the mover is said to win.
    pub fn wins(&self) -> Option<bool> {
        (self.score() != "cp 0").then(|| !self.score().contains('-'))
    }
}

/// The answer to each `go`. Each must have an `info` line.
pub fn answers(lines: &[String]) -> Vec<Answer> {
    let answer = |lines: &[String]| {
        let best = lines.last()?.strip_prefix("bestmove ")?.to_owned();
        let info =
            lines.iter().rfind(|line| line.contains(" multipv 1 ")).expect("no info").clone();
        Some(Answer { best, info, cut_short: lines.iter().any(|line| line.ends_with("cut short")) })
    };
    lines.split_inclusive(|line| line.starts_with("bestmove")).filter_map(answer).collect()
}

/// The answers to a script with `N` searches.
pub fn searches<const N: usize>(lines: &str) -> [Answer; N] {
    answers(&replies(lines)).try_into().unwrap()
}
