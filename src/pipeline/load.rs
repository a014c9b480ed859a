//! Reading a parallel treebank.

use super::pairing::{StepCheck, pair, require_trees};
use crate::corpus::ParallelTreebank;
use crate::format::{Input, jsonl, penn};
use crate::{Progress, Result};

/// Reads a source and a target treebank side by side, and pairs their trees by position.
pub fn read_sides(
    [source, target]: [Input; 2],
    check: StepCheck,
    progress: &dyn Progress,
) -> Result<ParallelTreebank> {
    progress.begin("reading trees", None);
    let (source, target) =
        rayon::join(|| penn::read(source, progress), || penn::read(target, progress));
    let corpus = pair([source?, target?], check)?;
    tracing::info!(pairs = corpus.len(), "read");
    Ok(corpus)
}

/// Reads one file that holds both sides, and their links.
pub fn read_pairs(input: Input, progress: &dyn Progress) -> Result<ParallelTreebank> {
    progress.begin("reading trees", None);
    let corpus = jsonl::read(input, progress)?;
    require_trees(&corpus.sides()[0])?;
    Ok(corpus)
}
