//! `treelink eval`

mod links;
mod translation;
mod words;

use crate::Failure;
use crate::console::Console;

#[derive(clap::Subcommand)]
pub enum Arguments {
    Links(links::Links),
    Words(words::Words),
    Translation(translation::Arguments),
}

impl Arguments {
    pub fn run(&self, console: &Console) -> Result<(), Failure> {
        match self {
            Self::Links(arguments) => arguments.run(console),
            Self::Words(arguments) => arguments.run(console),
            Self::Translation(arguments) => arguments.run(console),
        }
    }
}
