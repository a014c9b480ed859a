//! `treelink draw`

use crate::Failure;
use crate::console::Console;

#[derive(clap::Args)]
pub struct Arguments {}

impl Arguments {
    pub fn run(&self, _: &Console) -> Result<(), Failure> {
        Err(Failure::Usage("not built yet".into()))
    }
}
