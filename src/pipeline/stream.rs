//! Tree pairs a stretch at a time, so that a saved model can align any amount of them.

use super::LoadOptions;
use super::pairing::{Outline, check_outlines, without_trailing_blanks};
use crate::Result;
use crate::corpus::{ParallelTreebank, Treebank};
use crate::format::{Format, Input, Lines, Source, bitext, jsonl};
use std::path::PathBuf;

/// Whether [`stream_trees`] can read `paths`: two treebanks that pair by position, or one file or
/// pipe with a pair on each line.
pub fn can_stream(paths: &[PathBuf], options: &LoadOptions) -> bool {
    // A pipe cannot be looked into beforehand.
    let first = paths[0].is_file().then(|| Source::open(&paths[0], options.read).ok()).flatten();
    let by_line = |format| matches!(format, Format::Jsonl | Format::Penn);
    let fits = match paths.len() {
        1 => first.map_or(options.read.format.is_none_or(by_line), |source| {
            source.is_parallel() && by_line(source.format())
        }),
        2 => first.is_none_or(|source| !source.is_parallel()),
        _ => false,
    };
    fits && options.pairing.is_none()
        && options.redo_authors.is_empty()
        && !paths.iter().any(|path| path.is_dir())
}

/// Hands the pairs to `take` in order. From one input they come as their lines arrive, as JSON Lines
/// or `TREE ||| TREE`. Two treebanks are checked for their step only at the end.
pub fn stream_trees(
    paths: &[PathBuf],
    options: &LoadOptions,
    mut take: impl FnMut(ParallelTreebank) -> Result<()>,
) -> Result<()> {
    let [source, target] = paths else {
        return Lines::each_batch(Input::open_as(&paths[0], options.read.encoding)?, |batch| {
            let source = Source::new(batch.to_input(), None)?;
            take(if source.format() == Format::Jsonl {
                jsonl::read(source.into_input())
            } else {
                bitext::read_tree_pairs(source.into_input())
            }?)
        });
    };
    let open = |path| Source::open(path, options.read).map(Source::or_text);
    let sources = [open(source)?, open(target)?];
    let mut waiting = sources
        .each_ref()
        .map(|source| Treebank { name: source.name().into(), ..Treebank::default() });
    let are_texts = sources.each_ref().map(|source| source.format() == Format::Text);
    let [source, target] = sources.map(Source::blocks);
    let (mut readers, mut ended) = ([source?, target?], [false; 2]);
    let (mut lengths, mut lines) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
    while let Some(side) =
        (0..2).filter(|&side| !ended[side]).min_by_key(|&side| lengths[side].len())
    {
        let before = waiting[side].trees.len();
        match readers[side].next() {
            Some(items) => Source::keep_best(items?, &mut waiting[side])?,
            None => ended[side] = true,
        }
        lengths[side].extend(waiting[side].trees[before..].iter().map(|tree| tree.word_count()));
        lines[side].extend_from_slice(&waiting[side].lines[before..]);
        let ready = waiting[0].trees.len().min(waiting[1].trees.len());
        if ready > 0 {
            take(ParallelTreebank::new(waiting.each_mut().map(|side| Treebank {
                name: side.name.clone(),
                trees: side.trees.drain(..ready).collect(),
                lines: side.lines.drain(..ready).collect(),
            })))?;
        } else if ended[1 - side] {
            (waiting[side].trees, waiting[side].lines) = Default::default();
        }
    }
    for side in (0..2).filter(|&side| are_texts[side]) {
        let count = without_trailing_blanks(lengths[side].iter().copied(), lengths[1 - side].len());
        lengths[side].truncate(count);
    }
    let outlines = [0, 1].map(|side| Outline {
        name: &waiting[side].name,
        lengths: lengths[side].clone(),
        lines: &lines[side],
    });
    check_outlines(outlines, "tree", options.step_check, &|side, n| {
        format!("({} words)", lengths[side][n])
    })
}
