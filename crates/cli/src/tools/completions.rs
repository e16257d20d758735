//! `exacta completions`.

use clap::builder::PossibleValuesParser;
use clap_complete::Shell;

use crate::args::Cli;

/// In memory, because `generate` panics when it cannot write.
pub fn script(shell: Shell) -> Vec<u8> {
    let names = PossibleValuesParser::new(exacta_gallery::specs().map(|spec| spec.name()));
    let mut command = Cli::definition()
        .mut_subcommand("new", |new| new.mut_arg("like", |like| like.value_parser(names)));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "exacta", &mut script);
    script
}
