//! The files that a command is given.

use crate::{Failure, console::Console};
use std::path::{Path, PathBuf};
use treelink::Result;
use treelink::corpus::{NodeLink, ParallelTreebank};
use treelink::format::{Input, links};
use treelink::pipeline::{self, StepCheck};

/// `SOURCE TARGET`, or one file in their place.
#[derive(clap::Args)]
pub struct Corpus {
    /// The source treebank, in Penn brackets; or, alone, a file from `align --to jsonl`.
    /// Gzip is read as it is, and `-` is standard input
    source: PathBuf,

    /// The target treebank: its tree n translates tree n of the source
    target: Option<PathBuf>,

    /// Go on even if sentence lengths say that the sides have slipped out of step
    #[arg(long, help_heading = "Input")]
    no_step_check: bool,
}

impl Corpus {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.source).chain(&self.target)
    }

    /// Whether it is one file, which also holds links.
    pub fn has_links(&self) -> bool {
        self.target.is_none()
    }

    pub fn read(&self, console: &Console) -> Result<ParallelTreebank> {
        let source = Input::open(&self.source)?;
        let check = if self.no_step_check { StepCheck::Off } else { StepCheck::On };
        match &self.target {
            Some(target) => pipeline::read_sides([source, Input::open(target)?], check, console),
            None => pipeline::read_pairs(source, console),
        }
    }
}

pub fn read_links(path: &Path, corpus: &ParallelTreebank) -> Result<Vec<Vec<NodeLink>>> {
    links::read(Input::open(path)?, corpus)
}

/// Leaves memory for the exit to free: millions of small frees on one thread take a while.
pub fn abandon<T>(data: T) {
    std::mem::forget(data);
}

/// Refuses to read standard input twice, to write over an input, or to write one file twice.
pub fn check_distinct<'a>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<(), Failure> {
    let is_standard = |path: &&PathBuf| path.as_os_str() == "-";
    let (standard, mut taken): (Vec<_>, Vec<_>) = inputs.into_iter().partition(is_standard);
    if standard.len() > 1 {
        return Err(Failure::Usage("only one input can come from standard input".into()));
    }
    let (standard, files): (Vec<_>, Vec<_>) = outputs.into_iter().partition(is_standard);
    if standard.len() > 1 {
        return Err(Failure::Usage("only one result can go to standard output".into()));
    }
    for output in files.into_iter().filter(|path| path.is_file() || !path.exists()) {
        if taken.iter().any(|other| resolve(other) == resolve(output)) {
            let message =
                format!("{} is named twice: writing it would lose data", output.display());
            return Err(Failure::Usage(message));
        }
        taken.push(output);
    }
    Ok(())
}

/// The one name of a file that may not exist yet.
fn resolve(path: &Path) -> PathBuf {
    let in_folder = || {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.into())
}
