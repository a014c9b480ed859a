//! Aligning trees with a saved model.

use super::node_model::NodeModel;
use super::pair_job::Sentences;
use super::{AlignOptions, Model, Scoring, Summary};
use crate::corpus::{ParallelText, ParallelTreebank};
use crate::{Progress, Result};

/// A pair's links depend on nothing but the pair and the model, so a corpus can be aligned in any
/// number of parts.
#[derive(Debug)]
pub struct Aligner<'a> {
    model: &'a Model,
    scoring: Scoring,
    nodes: NodeModel,
}

impl<'a> Aligner<'a> {
    /// Prepares the scorer once.
    pub fn new(model: &'a Model, options: &AlignOptions) -> Self {
        Self { model, scoring: options.scoring, nodes: NodeModel::saved(model, options) }
    }

    /// Like [`align`](super::align), but learns nothing from `corpus`.
    pub fn align(&self, corpus: &mut ParallelTreebank, progress: &dyn Progress) -> Result<Summary> {
        let bitext = self.model.bitext(ParallelText::from_treebank(corpus))?;
        let words = self.model.words_for(self.scoring);
        let sentences = Sentences { bitext: &bitext, words: &words };
        Ok(self.nodes.with_job(sentences, |job| job.align(corpus, progress)))
    }
}
