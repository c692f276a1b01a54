//! The daemon.

/// Serves the protocol on stdin and stdout.
///
/// # Errors
///
/// If stdout cannot be written.
pub fn serve() -> std::io::Result<()> {
    Err(std::io::Error::other("the daemon is not built yet"))
}
