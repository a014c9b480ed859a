//! The model that is saved.

use super::node_model::{count_labels, fit_weights, habits};
use super::pair_job::Sentences;
use super::{Scoring, Training, second_opinion};
use crate::corpus::{Bitext, FactorKind, Glossary, ParallelText, ParallelTreebank};
use crate::format::{Input, Output, model};
use crate::nodes::{Greedy, Habits, LabelCounts, Weights};
use crate::words::{self, Mean, Trained};
use crate::{Progress, Result};
use serde::{Deserialize, Serialize};

/// All that is needed to align new pairs, and none of the pairs that it was trained on.
#[derive(Debug, Serialize, Deserialize)]
pub struct Model {
    core: Core,
    /// Empty unless it was trained on trees.
    habits: Habits,
    /// Only if it was trained on gold.
    weights: Option<Weights>,
    /// See [`second_opinion`].
    second: Option<Trained>,
}

/// The whole of format version 1.
#[derive(Debug, Serialize, Deserialize)]
struct Core {
    factors: [FactorKind; 2],
    words: Trained,
    glossary: Glossary,
    /// Empty unless it was trained on trees.
    labels: Vec<([String; 2], [u64; 2])>,
}

impl Model {
    /// `trees`, if given, are those of `text`, and teach it which labels go together.
    pub fn train(
        text: ParallelText,
        trees: Option<&ParallelTreebank>,
        training: &Training,
        progress: &dyn Progress,
    ) -> Result<Self> {
        Self::fit(text, trees, &[], training, progress)
    }

    /// Also fits the scorer to the confirmed and the rejected links of `pairs`.
    pub fn train_on_gold(
        trees: &ParallelTreebank,
        pairs: &[usize],
        training: &Training,
        progress: &dyn Progress,
    ) -> Result<Self> {
        Self::fit(ParallelText::from_treebank(trees), Some(trees), pairs, training, progress)
    }

    fn fit(
        text: ParallelText,
        trees: Option<&ParallelTreebank>,
        gold: &[usize],
        training: &Training,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let bitext = training.bitext(text)?;
        let (words, posteriors) = training.method.train(&bitext, progress);
        let sentences = Sentences { bitext: &bitext, words: &posteriors };
        let labels =
            trees.map(|trees| count_labels(trees, sentences, &Greedy::default()).entries());
        let second = trees
            .and_then(|trees| second_opinion::train(trees, sentences, &training.method, progress));
        let (second, second_posteriors) = second.unzip();
        let both = Mean(&posteriors, second_posteriors.as_ref());
        let sentences = Sentences { bitext: &bitext, words: &both };
        let habits = trees.map(|trees| habits(trees, sentences)).unwrap_or_default();
        let corrected = trees.filter(|_| !gold.is_empty());
        let weights = corrected.map(|trees| fit_weights(trees, sentences, &habits, gold));
        let (factors, glossary) = (bitext.factors(), words::glossary(&posteriors, &bitext));
        let core = Core { factors, words, glossary, labels: labels.unwrap_or_default() };
        Ok(Self { core, habits, weights, second })
    }

    /// Reads a file that [`Model::write`] wrote, in this release or an earlier one.
    pub fn read(input: Input) -> Result<Self> {
        model::read(input, |version, data| match version {
            1 => postcard::from_bytes(data).map(|core| Self {
                core,
                habits: Habits::default(),
                weights: None,
                second: None,
            }),
            _ => postcard::from_bytes(data),
        })
    }

    /// The same training gives the same bytes.
    pub fn write(&self, output: &mut Output) -> Result<()> {
        model::write(self, output)
    }

    /// `text` as this model must see it. It must have the model's factors.
    pub fn bitext(&self, text: ParallelText) -> Result<Bitext> {
        text.require(self.core.factors)?;
        Ok(text.finish(self.core.factors))
    }

    /// The word model, which answers for any bitext from [`Model::bitext`].
    pub fn words(&self) -> &Trained {
        &self.core.words
    }

    /// The word links of its training text, counted.
    pub fn glossary(&self) -> &Glossary {
        &self.core.glossary
    }

    /// The word evidence that a scorer gets.
    pub(super) fn words_for(&self, scoring: Scoring) -> Mean<&Trained> {
        Mean(&self.core.words, self.second.as_ref().filter(|_| scoring == Scoring::Calibrated))
    }

    pub(super) fn labels(&self) -> LabelCounts<'_> {
        LabelCounts::from_entries(&self.core.labels)
    }

    pub(super) fn habits(&self) -> &Habits {
        &self.habits
    }

    pub(super) fn weights(&self) -> Option<&Weights> {
        self.weights.as_ref()
    }
}
