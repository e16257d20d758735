//! The commands that search nothing.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use clap_complete::Shell;

#[derive(Subcommand)]
pub enum Tool {
    /// Start a spec, from the built-in gallery
    New(NewArgs),
    /// Lay out specs in place
    Fmt {
        /// The specs (.exa); `-` is standard input to standard output
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        /// Write nothing; name the files that would change, and exit with 1 if there are any
        #[arg(long)]
        check: bool,
    },
    /// Run the language server, for an editor
    Lsp {
        /// Some editors pass this, and there is no other transport
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print the completion script for a shell
    Completions {
        /// The shell that will read it
        shell: Shell,
    },
}

#[derive(Args)]
#[command(override_usage = "exacta new <NAME> [--like <SPEC>]\n       exacta new --list")]
pub struct NewArgs {
    /// The spec to make; `.exa` is added, and so are missing folders
    #[arg(required_unless_present = "list")]
    pub name: Option<PathBuf>,
    /// The gallery spec to copy [default: the one called NAME, or else a short starter]
    #[arg(long, value_name = "SPEC")]
    pub like: Option<String>,
    /// List the gallery
    #[arg(long, conflicts_with_all = ["name", "like"])]
    pub list: bool,
}
