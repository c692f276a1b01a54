//! Opening the files that a user names: inputs, and the records, checkpoints and logs that hold
//! results.
//!
//! Every file of results is opened by `open_locked` before the work starts, and is written only
//! after its contents have turned out to be of the right kind.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::{Context, anyhow, bail, ensure};
use same_file::Handle;

use crate::app::program::json_line;
use crate::app::record::{ReadError, Record, RecordReader, StoredRecord};
use crate::text::{decode, escape_controls};

/// How a checkpoint begins.
pub(super) const CHECKPOINT_SIGNATURE: &str = "bouton checkpoint ";

/// The name of an input as a message shows it. `-` is stdin.
pub(crate) fn input_name(path: &Path) -> String {
    if path == Path::new("-") {
        "stdin".to_owned()
    } else {
        escape_controls(&path.to_string_lossy())
    }
}

/// Opens a file of text, or stdin for `-`, and gives its name too.
pub(crate) fn open_input(path: &Path) -> anyhow::Result<(Box<dyn BufRead + Send>, String)> {
    let name = input_name(path);
    if path == Path::new("-") {
        return Ok((Box::new(decode(io::stdin())), name));
    }
    let file = File::open(path).with_context(|| format!("cannot open {name}"))?;
    Ok((Box::new(decode(file)), name))
}

const PIECE_BYTES: usize = 1 << 16;
/// How often a wait asks whether it should go on.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Reads input that may be slow to come, such as a pipe from a script. It does so on a thread of its
/// own, so that its user can act before a wait, and give the wait up.
pub(crate) struct BackgroundReader<F> {
    pieces: Receiver<io::Result<Vec<u8>>>,
    piece: Cursor<Vec<u8>>,
    waiting: F,
}

impl<F: FnMut() -> io::Result<()>> BackgroundReader<F> {
    /// Reads what `open` opens, which for a named pipe is a wait too. `waiting` is called whenever
    /// no input is at hand, and an error from it ends the read.
    pub fn new<R: Read>(open: impl FnOnce() -> io::Result<R> + Send + 'static, waiting: F) -> Self {
        let (sender, pieces) = mpsc::sync_channel(2);
        thread::spawn(move || {
            let copied = open().and_then(|mut input| {
                let mut buffer = vec![0; PIECE_BYTES];
                loop {
                    let length = match input.read(&mut buffer) {
                        Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                        length => length?,
                    };
                    if length == 0 || sender.send(Ok(buffer[..length].to_vec())).is_err() {
                        return Ok(());
                    }
                }
            });
            copied.or_else(|error| sender.send(Err(error)))
        });
        Self { pieces, piece: Cursor::default(), waiting }
    }
}

impl<F: FnMut() -> io::Result<()>> Read for BackgroundReader<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut wait = Duration::ZERO;
        while self.piece.fill_buf()?.is_empty() {
            match self.pieces.recv_timeout(wait) {
                Ok(piece) => self.piece = Cursor::new(piece?),
                Err(RecvTimeoutError::Timeout) => (self.waiting)()?,
                Err(RecvTimeoutError::Disconnected) => break,
            }
            wait = POLL_INTERVAL;
        }
        self.piece.read(buffer)
    }
}

/// Opens or creates a file of results, to read it and append to it. It is locked against every other
/// run until it is closed. A pipe or a device is only opened for writing.
pub(super) fn open_locked(path: &Path) -> io::Result<File> {
    // Holding the reading end of a pipe would hide that its reader has gone.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return File::options().append(true).open(path);
    }
    // Windows cannot shorten a file that is open to append. There the lock does as well.
    let mut options = File::options();
    options.read(true).write(true).append(cfg!(unix)).create(true).truncate(false);
    let file = options.open(path)?;
    // Some network file systems have no locks, which is no reason to refuse them. A run that has
    // just replaced its checkpoint holds the lock of the new file, and not of the one opened here.
    if matches!(file.try_lock(), Err(TryLockError::WouldBlock))
        || Handle::from_path(path)? != Handle::from_file(file.try_clone()?)?
    {
        return Err(io::Error::other(
            "it is in use by another run or flag; give each a file of its own",
        ));
    }
    Ok(file)
}

/// The first few kilobytes of a file that [`open_locked`] has opened. A pipe or a device has none.
fn start_of(mut file: &File) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    if file.metadata()?.is_file() {
        file.take(4096).read_to_end(&mut start)?;
        file.rewind()?;
    }
    Ok(start)
}

/// Opens a log to append to it. Each line of a log starts with a time and a worker: `0.25 [1] `.
/// A file that is in use or holds something else is refused, and left as it is.
pub(crate) fn open_log(path: &Path) -> anyhow::Result<File> {
    let is_log_line =
        |line: &str| line.split_once(" [").is_some_and(|(time, _)| time.parse::<f64>().is_ok());
    let open = || {
        let mut file = open_locked(path)?;
        let start = String::from_utf8_lossy(&start_of(&file)?).into_owned();
        let stream = standard_stream_of(&file);
        let holds_results =
            start.starts_with(CHECKPOINT_SIGNATURE) || start.starts_with("{\"format\":");
        if holds_results
            || !(start.trim().is_empty() || stream.is_some() || start.lines().any(is_log_line))
        {
            return Err(io::Error::other("it holds something other than a log; name another file"));
        }
        match stream {
            // Two handles of one file would write over each other.
            Some(stream) => stream.as_file().try_clone(),
            None if start.is_empty() => Ok(file),
            None => file.seek(SeekFrom::End(0)).map(|_| file),
        }
    };
    open().with_context(|| format!("cannot write the log {}", path.display()))
}

/// An id for a game that is no part of a match, from the time and the number of this process.
pub(crate) fn new_game_id() -> u64 {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64;
    now ^ u64::from(std::process::id()).reverse_bits()
}

/// Our stdout or stderr, if it goes to `file`.
pub(super) fn standard_stream_of(file: &File) -> Option<Handle> {
    let file = file.try_clone().and_then(Handle::from_file).ok()?;
    [Handle::stdout(), Handle::stderr()].into_iter().flatten().find(|stream| *stream == file)
}

/// A file that games are appended to. It is locked against other writers while this lives.
#[derive(Debug)]
pub struct Recorder<T = Record> {
    file: File,
    name: String,
    tail: Tail,
    kind: PhantomData<T>,
}

/// What must be mended before the first append. Until then the file is untouched.
#[derive(Debug)]
enum Tail {
    Sound,
    Unterminated,
    Torn,
}

impl<T: StoredRecord> Recorder<T> {
    /// Opens or creates a file, and shows each record in it to `inspect`, which may refuse it.
    /// Pass `|_| Ok(())` to append to any file of records.
    ///
    /// # Errors
    ///
    /// If the file cannot be opened, is in use, holds something else, or is refused. The message
    /// names the file, which is unchanged.
    pub fn open(path: &Path, inspect: impl FnMut(T) -> anyhow::Result<()>) -> anyhow::Result<Self> {
        let name = escape_controls(&path.to_string_lossy());
        let file = open_locked(path).with_context(|| format!("cannot open {name}"))?;
        let tail = read_existing(&file, inspect).context(name.clone())?;
        Ok(Self { file, name, tail, kind: PhantomData })
    }

    /// Opens the file of a run that must have each game once. A file that has records is taken only
    /// if the run is to `resume`.
    pub(crate) fn open_run(
        path: &Path,
        resume: bool,
        mut inspect: impl FnMut(T) -> anyhow::Result<()>,
    ) -> anyhow::Result<Self> {
        Self::open(path, |record| {
            ensure!(resume, "it has games already; add --resume to go on, or name another file");
            inspect(record)
        })
    }

    /// Appends a game in one write, so it is safe as soon as this returns, even from SIGKILL. After an
    /// error, as on a full disk, the file still opens.
    pub(crate) fn append(&mut self, record: &T) -> anyhow::Result<()> {
        self.append_lines(json_line(record)?.as_bytes())
    }

    /// The same for games that are lines of JSON already.
    pub(crate) fn append_lines(&mut self, lines: &[u8]) -> anyhow::Result<()> {
        self.write(lines).map_err(|error| anyhow!("cannot record a game in {}: {error}", self.name))
    }

    fn write(&mut self, lines: &[u8]) -> io::Result<()> {
        match self.tail {
            Tail::Sound => {}
            Tail::Unterminated => self.file.write_all(b"\n")?,
            Tail::Torn => self.drop_torn_line()?,
        }
        self.tail = Tail::Sound;
        self.file.write_all(lines).inspect_err(|_| {
            if self.drop_torn_line().is_err() {
                self.tail = Tail::Torn;
            }
        })
    }

    /// Cuts the file after its last line ending.
    fn drop_torn_line(&mut self) -> io::Result<()> {
        let mut block = [0; 4096];
        let mut end = self.file.metadata()?.len();
        while end > 0 {
            let size = end.min(block.len() as u64);
            end = self.file.seek(SeekFrom::Start(end - size))?;
            let block = &mut block[..size as usize];
            self.file.read_exact(block)?;
            if let Some(at) = block.iter().rposition(|byte| matches!(byte, b'\n' | b'\r')) {
                end += at as u64 + 1;
                break;
            }
        }
        self.file.set_len(end)?;
        self.file.seek(SeekFrom::End(0)).map(drop)
    }
}

fn read_existing<T: StoredRecord>(
    file: &File,
    mut inspect: impl FnMut(T) -> anyhow::Result<()>,
) -> anyhow::Result<Tail> {
    if !file.metadata()?.is_file() {
        return Ok(Tail::Sound);
    } else if standard_stream_of(file).is_some() {
        bail!("the output goes there too, and would spoil the records; name another file");
    } else if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = start_of(file)?[..] {
        bail!("it is UTF-16; save it as UTF-8 to add games");
    }
    let mut records = RecordReader::new(BufReader::new(file));
    for read in &mut records {
        match read {
            Err(ReadError::Torn(_)) => return Ok(Tail::Torn),
            read => inspect(read?)?,
        }
    }
    Ok(if records.lines.terminated { Tail::Sound } else { Tail::Unterminated })
}
