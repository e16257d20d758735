//! The language server.
//!
//! The message loop answers requests from the [names](syntax) of a document, which take no
//! evaluation. Specs are [compiled](check) on other threads, and an edit cancels the check before it.

mod check;
mod checkers;
mod document;
mod features;
mod files;
mod handshake;
mod server;
mod syntax;
mod text;

use std::io;

use lsp_server::Connection;

/// Speaks the protocol on standard input and output until the editor says to exit.
pub fn serve() -> io::Result<()> {
    let (connection, threads) = Connection::stdio();
    serve_on(connection)?;
    threads.join()
}

/// Likewise on any connection. It is an error if the editor leaves without asking to shut down.
pub fn serve_on(connection: Connection) -> io::Result<()> {
    let encoding = handshake::initialize(&connection)?;
    server::Server::new(connection, encoding)?.run()
}
