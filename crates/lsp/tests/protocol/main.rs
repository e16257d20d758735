//! Drives the server through a connection in memory. `‸` in a text marks the cursor.

mod diagnostics;
mod editor;
mod requests;
mod slips;
