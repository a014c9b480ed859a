//! Reading sentence pairs for the word models, from text or from any treebank.

use super::load::load_opened;
use super::pairing::{Outline, StepCheck, check_outlines, opening};
use super::{Collection, LoadOptions};
use crate::corpus::{ParallelText, Text};
use crate::format::bitext::{self, Factors};
use crate::format::{Input, Lines, Source};
use crate::{Error, Progress, Result};
use std::path::PathBuf;

/// Sentence pairs, with the trees that they came from if they did.
#[derive(Debug)]
#[non_exhaustive]
pub struct LoadedText {
    /// The sentences.
    pub text: ParallelText,
    /// Their trees.
    pub trees: Option<Collection>,
}

/// Reads two text files, one file of `source ||| target` lines, or anything that
/// [`load`](super::load) reads. With `is_text`, nothing is taken for a tree.
pub fn load_text(
    paths: &[PathBuf],
    options: &LoadOptions,
    is_text: bool,
    progress: &dyn Progress,
) -> Result<LoadedText> {
    let files = paths.iter().take(2).take_while(|path| !path.is_dir());
    let opened: Vec<_> =
        files.map(|path| Source::open(path, options.read)).collect::<Result<_>>()?;
    if opened.is_empty() || (!is_text && opened.iter().any(Source::is_recognised)) {
        let trees = load_opened(paths, opened, options, progress)?;
        let text = ParallelText::from_treebank(&trees.corpus);
        return Ok(LoadedText { text, trees: Some(trees) });
    }
    if opened.len() < paths.len() {
        return Err(not_text());
    }
    let mut inputs = opened.into_iter().map(Source::into_input);
    let first = inputs.next().expect("there is one");
    Ok(LoadedText { text: read_text(first, inputs.next(), progress)?, trees: None })
}

fn not_text() -> Error {
    Error::Arguments("give two text files, or one with `source ||| target` lines".into())
}

fn read_text(first: Input, second: Option<Input>, progress: &dyn Progress) -> Result<ParallelText> {
    progress.begin("reading text", None);
    let (mut text, name) = (ParallelText::default(), first.name().to_owned());
    match second {
        None => Lines::each_batch(first, |batch| {
            bitext::read_pairs(batch, &mut text).map(|()| progress.advance(batch.len()))
        })?,
        Some(second) => {
            let names = [name.clone(), second.name().to_owned()];
            let (source, target) = rayon::join(
                || read_side(first, Factors::Split, progress),
                || read_side(second, Factors::Split, &()),
            );
            text.sides = [source?, target?];
            let words = |side: usize, n: usize| opening(text.sides[side].forms(n));
            let outlines = [0, 1].map(|side| Outline::of_text(&names[side], &text.sides[side]));
            // Bad pairs are what the scores are for, so only the counts must agree.
            check_outlines(outlines, "line", StepCheck::Off, &words)?;
        }
    }
    if text.is_empty() { Err(Error::Job(format!("{name} holds no lines"))) } else { Ok(text) }
}

/// The sentences of one text file.
pub fn read_side(input: Input, factors: Factors, progress: &dyn Progress) -> Result<Text> {
    let mut text = Text::default();
    Lines::each_batch(input, |batch| {
        bitext::read_sentences(batch, factors, &mut text).map(|()| progress.advance(batch.len()))
    })?;
    Ok(text)
}

fn open_target(others: &[PathBuf], options: &LoadOptions) -> Result<Option<Input>> {
    match others {
        [] => Ok(None),
        [target] => Input::open_as(target, options.read.encoding).map(Some),
        _ => Err(not_text()),
    }
}

/// Hands the pairs of one or two text files to `take` as their lines arrive. Trees are refused,
/// unless `is_text` says that they are none.
pub fn stream_text(
    paths: &[PathBuf],
    options: &LoadOptions,
    is_text: bool,
    mut take: impl FnMut(ParallelText) -> Result<()>,
) -> Result<()> {
    let first = Input::open_as(&paths[0], options.read.encoding)?;
    let (mut second, mut count) = (open_target(&paths[1..], options)?.map(Lines::new), 0);
    let ends_early = |short: usize, count: usize| {
        Error::Job(format!(
            "{} ends after {count} lines, but {} goes on",
            paths[short].display(),
            paths[1 - short].display()
        ))
    };
    Lines::each_batch(first, |batch| {
        if count == 0 && !is_text && Source::new(batch.to_input(), None)?.is_recognised() {
            let name = batch.to_input().name().to_owned();
            return Err(Error::Job(format!(
                "{name} looks like trees; name their format with --from, or give --text"
            )));
        }
        // The lines before a fault are answered, however many arrived together.
        let (mut text, lines) = (ParallelText::default(), batch.len());
        let read = if let Some(second) = &mut second {
            let targets = second.next(Some(lines))?;
            batch.truncate(targets.len());
            bitext::read_sentences(batch, Factors::Split, &mut text.sides[0])?;
            bitext::read_sentences(&targets, Factors::Split, &mut text.sides[1])?;
            if targets.len() < lines { Err(ends_early(1, count + targets.len())) } else { Ok(()) }
        } else {
            bitext::read_pairs(batch, &mut text)
        };
        count += lines;
        take(text).and(read)
    })?;
    match second.map(|mut second| second.next(None)).transpose()? {
        Some(rest) if !rest.is_empty() => Err(ends_early(0, count)),
        _ => Ok(()),
    }
}
