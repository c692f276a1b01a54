//! An engine's process and all that it starts, which live and die as one process group.
//!
//! Off Unix there are no groups, and only the engine itself is ended.

use std::io;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(super) type Ends = (ChildStdin, ChildStdout, ChildStderr);

/// The leaders of the groups that are alive. They are global because a signal is.
static LEADERS: Mutex<Vec<Arc<Mutex<Child>>>> = Mutex::new(Vec::new());
static ENDING: AtomicBool = AtomicBool::new(false);

/// Kills every engine, and lets no more start. Call it before `process::exit`, which drops nothing.
pub(crate) fn kill_all() {
    ENDING.store(true, Ordering::SeqCst);
    for leader in lock(&LEADERS).drain(..) {
        kill(&mut lock(&leader));
    }
}

/// Whether [`kill_all`] was called, in which case an engine that is gone is not to blame.
pub(crate) fn is_ending() -> bool {
    ENDING.load(Ordering::SeqCst)
}

#[derive(Debug)]
pub(super) struct Group {
    leader: Arc<Mutex<Child>>,
    fate: Option<String>,
}

impl Group {
    pub fn spawn(mut command: Command) -> io::Result<(Self, Ends)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        // CREATE_NEW_PROCESS_GROUP, which keeps the console's Ctrl-C away.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x200);

        // Held from the check to the entry, so that `kill_all` misses no one.
        let mut leaders = lock(&LEADERS);
        if is_ending() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let mut child = command.spawn()?;
        let (Some(stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three pipes were asked for");
        };
        let leader = Arc::new(Mutex::new(child));
        leaders.push(Arc::clone(&leader));
        Ok((Self { leader, fate: None }, (stdin, stdout, stderr)))
    }

    /// Whether the leader has exited. If so the group is ended, before its number can be reused.
    pub fn has_exited(&mut self) -> bool {
        let exited = !matches!(lock(&self.leader).try_wait(), Ok(None));
        if exited {
            self.end();
        }
        exited
    }

    pub fn is_over(&self) -> bool {
        self.fate.is_some()
    }

    /// Kills whatever is left, and says how the leader ended.
    pub fn end(&mut self) -> String {
        let end = || {
            let mut leaders = lock(&LEADERS);
            if let Some(at) = leaders.iter().position(|other| Arc::ptr_eq(other, &self.leader)) {
                kill(&mut lock(&leaders.swap_remove(at)));
            }
            drop(leaders);
            lock(&self.leader).wait().map_or_else(|_| "ended".to_owned(), describe)
        };
        self.fate.get_or_insert_with(end).clone()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.end();
    }
}

/// An error here means that there is nothing left to kill.
fn kill(leader: &mut Child) {
    #[cfg(unix)]
    let _ = nix::sys::signal::killpg(
        nix::unistd::Pid::from_raw(leader.id().cast_signed()),
        nix::sys::signal::SIGKILL,
    );
    let _ = leader.kill();
}

fn describe(status: ExitStatus) -> String {
    #[cfg(unix)]
    match std::os::unix::process::ExitStatusExt::signal(&status).map(TryInto::try_into) {
        Some(Ok(nix::sys::signal::SIGKILL)) => return "closed its output or was killed".to_owned(),
        Some(Ok(signal)) => return format!("died of {signal}"),
        _ => {}
    }
    status.code().map_or_else(|| "died".to_owned(), |code| format!("exited with status {code}"))
}

/// What these locks guard stays sound through a panic, and must still be cleaned up after one.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
