//! The language server.

use std::io;

/// Speaks the protocol on standard input and output until the editor says to exit.
pub fn serve() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
