//! Aligning trees with a saved model.

use super::align::with_labels;
use super::{AlignOptions, Model, Scoring, Summary, link_nodes};
use crate::corpus::{Key, Lexicon, ParallelText, ParallelTreebank};
use crate::nodes::{Candidates, Evidence, Hypothesis, LabelPrior, Overlap, Published, Scorer};
use crate::{Progress, Result};

/// A pair's links depend on nothing but the pair and the model, so a corpus can be aligned in any
/// number of parts.
#[derive(Debug)]
pub struct Aligner<'a> {
    model: &'a Model,
    options: AlignOptions,
    overlap: LabelPrior<Overlap>,
    /// Only for the published scores.
    lexicon: Lexicon,
}

impl<'a> Aligner<'a> {
    /// Prepares the scorer once.
    pub fn new(model: &'a Model, options: &AlignOptions) -> Self {
        let lexicon = if options.scoring == Scoring::Overlap {
            Lexicon::default()
        } else {
            model.glossary().counts.lexicon(0)
        };
        Self { model, options: *options, overlap: with_labels(&model.labels()), lexicon }
    }

    /// Like [`align`](super::align), but learns nothing from `corpus`.
    pub fn align(&self, corpus: &mut ParallelTreebank, progress: &dyn Progress) -> Result<Summary> {
        let bitext = self.model.bitext(ParallelText::from_treebank(corpus))?;
        let mut link = |scorer: &dyn Scorer| {
            link_nodes(corpus, &bitext, self.model.words(), scorer, &self.options.search, progress)
        };
        let Scoring::Published(score) = self.options.scoring else {
            return Ok(link(&self.overlap));
        };
        let keys = [0, 1].map(|side| {
            bitext.sides()[side]
                .words()
                .names()
                .iter()
                .map(|word| self.model.glossary().vocabularies[side].key(word))
                .collect()
        });
        Ok(link(&Rekeyed { inner: Published { score, lexicon: &self.lexicon }, keys }))
    }
}

/// A scorer that knows words by the model's keys, and not by those of the text.
struct Rekeyed<'a> {
    inner: Published<'a>,
    keys: [Vec<Key>; 2],
}

impl Scorer for Rekeyed<'_> {
    fn name(&self) -> &'static str {
        self.inner.name()
    }

    fn score(&self, candidates: &[Candidates<'_>; 2], evidence: Evidence<'_>) -> Vec<Hypothesis> {
        let words = [0, 1].map(|side| {
            evidence.words[side]
                .iter()
                .map(|&key| self.keys[side][key as usize])
                .collect::<Vec<_>>()
        });
        self.inner.score(candidates, Evidence { words: [&words[0], &words[1]], ..evidence })
    }
}
