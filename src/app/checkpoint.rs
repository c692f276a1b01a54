//! `--checkpoint`: a file from which long work goes on. It is laid out like this:
//!
//! ```text
//! bouton checkpoint 1
//! {"command":"solve","game":"0.07","play":"misere"}
//! the body, which is the command's own and may be of any length
//! the CRC-32 of all the above, in four bytes with the lowest first
//! ```

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Context;
use atomic_write_file::AtomicWriteFile;
use crc32fast::Hasher;
use serde::{Deserialize, Serialize};

use super::files::{CHECKPOINT_SIGNATURE, open_locked, standard_stream_of};
use crate::app::program::{Failure, parse_seconds, signals};
use crate::game::{Game, Rules};
use crate::search::word_io::damaged;
use crate::text::quoted;

/// It must be raised whenever the layout of the file, or of any command's body, changes.
const FORMAT: u32 = 1;
const CHECKSUM_BYTES: u64 = 4;
/// The longest line of the header that is read. The name of a game is far shorter.
const MAX_LINE: u64 = 1 << 20;
const BUFFER_BYTES: usize = 1 << 18;

/// The flags of every subcommand whose work can be stopped and taken up again.
#[derive(Debug, clap::Args)]
pub(crate) struct CheckpointArgs {
    /// Go on from this file if it exists, and save the work in it now and then and at any stop
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The time between two saves, and so the most work that a kill can lose
    #[arg(long, value_name = "SECONDS", default_value = "60", requires = "checkpoint", value_parser = parse_seconds)]
    checkpoint_every: Duration,
}

impl CheckpointArgs {
    /// The checkpoint of the subcommand `command` under `rules`, if one was asked for. A file that
    /// could not be saved is refused now, before there is any work to lose.
    pub fn open(&self, command: &str, rules: &Rules) -> anyhow::Result<Option<Checkpoint>> {
        let Some(path) = &self.checkpoint else { return Ok(None) };
        let open = || {
            let is_other = path.metadata().is_ok_and(|found| !found.is_file());
            if is_other || path == Path::new("-") {
                return Err(io::Error::other("it must be the name of a regular file"));
            }
            let checkpoint = Checkpoint {
                file: open_locked(path)?,
                // It is the file behind a symbolic link that is replaced, and not the link.
                path: fs::canonicalize(path)?,
                name: path.display().to_string(),
                subject: Subject::new(command, rules),
                game: rules.game.clone(),
                interval: self.checkpoint_every,
                saved_at: Instant::now(),
            };
            checkpoint.check_replaceable().map(|()| Some(checkpoint))
        };
        open().with_context(|| format!("cannot write the checkpoint {}", path.display()))
    }
}

/// The file of one run. A command loads it, and saves it when that is due and when the work stops.
#[derive(Debug)]
pub(crate) struct Checkpoint {
    /// It holds the lock. It is empty until the first save.
    file: File,
    path: PathBuf,
    name: String,
    subject: Subject,
    game: Game,
    interval: Duration,
    saved_at: Instant,
}

impl Checkpoint {
    /// The size of the file, in bytes.
    pub fn size(&self) -> u64 {
        self.file.metadata().map_or(0, |found| found.len())
    }

    /// Hands the saved work to `read_body`, if there is any yet. That is called only after the whole
    /// file has passed its checks, and must read the body to its end.
    pub fn load(
        &mut self,
        read_body: impl FnOnce(&mut dyn BufRead) -> io::Result<()>,
    ) -> io::Result<()> {
        if self.file.metadata()?.len() == 0 {
            return Ok(());
        }
        self.file.rewind()?;
        let loaded = read(&self.file, &self.subject, read_body);
        self.saved_at = Instant::now();
        loaded
    }

    /// The failure of a command that could not [load](Self::load) the file.
    pub fn unusable(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::BadInput(format!("cannot go on from the checkpoint {}: {cause}", self.name))
    }

    /// Whether it is time for the next save.
    pub fn is_due(&self) -> bool {
        self.saved_at.elapsed() >= self.interval
    }

    /// Replaces the file with one whose body `write_body` writes. Whatever goes wrong, the file is
    /// either the old one or the new one. A signal does not end the process in the middle. Once the
    /// game's rule has shown a fault, the work cannot be trusted, and the old file stays.
    pub fn save(
        &mut self,
        write_body: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let saved = signals::without_exit(|| {
            let mut new = AtomicWriteFile::options().read(true).open(&self.path)?;
            let written = write(&mut new, &self.subject, write_body);
            if self.game.fault().is_some() {
                return new.discard();
            }
            written?;
            // The new file is locked before it gets the name, so no other run can come between.
            // This fails only where the file system has no locks.
            let locked = new.try_clone()?;
            let _ = locked.try_lock();
            new.commit().map(|()| self.file = locked)
        });
        self.saved_at = Instant::now();
        saved.map_err(|error| {
            Failure::Failed(format!("cannot write the checkpoint {}: {error}", self.name))
        })
    }

    fn check_replaceable(&self) -> io::Result<()> {
        if self.file.metadata()?.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        } else if standard_stream_of(&self.file).is_some() {
            return Err(io::Error::other("the output goes there too; name another file"));
        }
        // For a moment, a new file has a name that is eight characters longer.
        let mut longer = self.path.clone().into_os_string();
        longer.push(".XXXXXXX");
        match fs::metadata(longer) {
            Err(error) if error.kind() == ErrorKind::InvalidFilename => Err(error),
            _ => AtomicWriteFile::open(&self.path)?.discard(),
        }
    }
}

/// A run that saved nothing leaves no empty file behind.
impl Drop for Checkpoint {
    fn drop(&mut self) {
        let is_empty = self.file.metadata().is_ok_and(|found| found.len() == 0);
        if is_empty && standard_stream_of(&self.file).is_none() {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// The work that a checkpoint is of.
#[derive(Debug, Serialize, Deserialize)]
pub struct Subject {
    command: String,
    game: String,
    play: String,
}

impl Subject {
    /// The work of the subcommand `command` under these rules.
    pub fn new(command: &str, Rules { game, play }: &Rules) -> Self {
        Self { command: command.to_owned(), game: game.to_string(), play: play.to_string() }
    }

    /// Refuses other work than that which is `wanted`. A game may go by another of its names.
    fn check(&self, wanted: &Self) -> io::Result<()> {
        let game = |subject: &Self| subject.game.parse::<Game>().ok();
        let is_same_game =
            self.game == wanted.game || game(self).is_some_and(|own| Some(own) == game(wanted));
        let (what, found, wanted) = if self.command != wanted.command {
            ("command", &self.command, &wanted.command)
        } else if !is_same_game {
            ("game", &self.game, &wanted.game)
        } else if self.play != wanted.play {
            ("play", &self.play, &wanted.play)
        } else {
            return Ok(());
        };
        let (found, wanted) = (quoted(found), quoted(wanted));
        Err(io::Error::other(format!("it is for the {what} {found}, not {wanted}")))
    }
}

/// Writes a whole file.
pub fn write(
    file: impl Write,
    subject: &Subject,
    write_body: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let file = Checksummed { out: file, checksum: Hasher::new() };
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, file);
    writeln!(out, "{CHECKPOINT_SIGNATURE}{FORMAT}\n{}", serde_json::to_string(subject)?)?;
    write_body(&mut out)?;
    let Checksummed { mut out, checksum } = out.into_inner()?;
    out.write_all(&checksum.finalize().to_le_bytes())
}

/// Reads the file twice: once for its checksum, and then to hand its body to `read_body`.
///
/// # Errors
///
/// If the file is damaged or for other work, or `read_body` fails.
pub fn read(
    file: impl Read + Seek,
    wanted: &Subject,
    read_body: impl FnOnce(&mut dyn BufRead) -> io::Result<()>,
) -> io::Result<()> {
    let mut file = BufReader::with_capacity(BUFFER_BYTES, file);
    check_format(&read_line(&mut file)?)?;
    let start = file.stream_position()?;
    let end = check_checksum(&mut file)?;
    file.seek(SeekFrom::Start(start))?;
    let mut rest = file.take(end.saturating_sub(start));
    let subject = serde_json::from_slice::<Subject>(&read_line(&mut rest)?);
    subject.map_err(|_| damaged("it does not name its work"))?.check(wanted)?;
    match read_body(&mut rest) {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Err(damaged("it ends too soon")),
        Ok(()) if rest.limit() > 0 => Err(damaged("it goes on past its end")),
        other => other,
    }
}

fn read_line(input: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    input.take(MAX_LINE).read_until(b'\n', &mut line)?;
    Ok(line)
}

fn check_format(first_line: &[u8]) -> io::Result<()> {
    let line = String::from_utf8_lossy(first_line);
    match line.strip_prefix(CHECKPOINT_SIGNATURE).map(|number| number.trim_end().parse::<u32>()) {
        None => Err(io::Error::other("it is not a checkpoint, or its first line is damaged")),
        Some(Ok(FORMAT)) => Ok(()),
        Some(Ok(newer)) if newer > FORMAT => Err(io::Error::other(format!(
            "it has format {newer}, from a newer version of bouton; this one reads format {FORMAT}"
        ))),
        Some(_) => Err(damaged("it has no format number")),
    }
}

/// Gives the place where the checksum starts, if it is right.
fn check_checksum(file: &mut (impl BufRead + Seek)) -> io::Result<u64> {
    let end = file.seek(SeekFrom::End(0))?.saturating_sub(CHECKSUM_BYTES);
    file.rewind()?;
    let mut read = Checksummed { out: io::sink(), checksum: Hasher::new() };
    let mut stored = [0; CHECKSUM_BYTES as usize];
    io::copy(&mut file.take(end), &mut read)?;
    file.read_exact(&mut stored)?;
    if read.checksum.finalize().to_le_bytes() == stored {
        Ok(end)
    } else {
        Err(damaged("its checksum is wrong"))
    }
}

/// A writer that keeps the checksum of all that has gone through it.
struct Checksummed<W> {
    out: W,
    checksum: Hasher,
}

impl<W: Write> Write for Checksummed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes)?;
        self.checksum.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn subject(command: &str, game: &str, play: &str) -> Subject {
        let rules = Rules { game: game.parse().unwrap(), play: play.parse().unwrap() };
        Subject::new(command, &rules)
    }

    fn kayles() -> Subject {
        subject("solve", "kayles", "misere")
    }

    fn file_with(body: &[u8]) -> Vec<u8> {
        let mut file = Vec::new();
        write(&mut file, &kayles(), |out| out.write_all(body)).unwrap();
        file
    }

    /// The body, which must be of four bytes, or the cause of the refusal.
    fn body_of(file: &[u8], wanted: &Subject) -> Result<[u8; 4], String> {
        let mut body = [0; 4];
        let read = read(io::Cursor::new(file), wanted, |input| input.read_exact(&mut body));
        read.map(|()| body).map_err(|error| error.to_string())
    }

    #[test]
    fn a_file_serves_only_its_own_work_under_any_name_of_its_game() {
        let file = file_with(b"a\nb\0");
        assert_eq!(body_of(&file, &subject("solve", "0.77", "misere")), Ok(*b"a\nb\0"));
        for (other, cause) in [
            (subject("period", "kayles", "misere"), "command 'solve', not 'period'"),
            (subject("solve", "0.76", "misere"), "game 'kayles', not '0.76'"),
            (subject("solve", "kayles", "normal"), "play 'misere', not 'normal'"),
        ] {
            assert_eq!(body_of(&file, &other), Err(format!("it is for the {cause}")));
        }
    }

    #[test]
    fn a_file_with_any_bit_changed_or_any_end_cut_off_is_refused() {
        let file = file_with(b"body");
        for at in 0..file.len() {
            assert!(body_of(&file[..at], &kayles()).is_err(), "cut at {at}");
            for bit in 0..8 {
                let mut changed = file.clone();
                changed[at] ^= 1 << bit;
                assert!(body_of(&changed, &kayles()).is_err(), "bit {bit} of byte {at}");
            }
        }
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (file, cause) in [
            (b"3 4 5\n".to_vec(), "not a checkpoint"),
            (b"bouton checkpoint 2\n".to_vec(), "format 2, from a newer version"),
            ([file_with(b"body"), vec![0]].concat(), "checksum"),
            (file_with(b"bod"), "ends too soon"),
            (file_with(b"body!"), "past its end"),
        ] {
            let refusal = body_of(&file, &kayles()).unwrap_err();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}
