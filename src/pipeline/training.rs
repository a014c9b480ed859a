//! What a word model is trained on, and the model that is saved.

use super::align::count_labels;
use super::{LoadOptions, load_text};
use crate::corpus::{Bitext, FactorKind, Glossary, ParallelText, ParallelTreebank};
use crate::format::{Input, Output, bitext, lexicon, model};
use crate::nodes::{Greedy, LabelCounts};
use crate::words::{self, Method, Trained};
use crate::{Progress, Result};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// How a word model is trained.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Training {
    /// The model.
    pub method: Method,
    /// What stands for the words of each side. `None` brings the vocabularies closest in size.
    pub factors: Option<[FactorKind; 2]>,
    /// More parallel text, as [`load_text`] takes it. It is learned from, and not aligned.
    pub bitext: Vec<PathBuf>,
    /// Word lists.
    pub dictionaries: Vec<PathBuf>,
    /// Moses's two `lex` tables, whose entries count like those of a word list.
    pub lexicons: Option<[PathBuf; 2]>,
    /// Of those files, if it is not UTF-8.
    pub encoding: Option<&'static encoding_rs::Encoding>,
}

impl Default for Training {
    fn default() -> Self {
        Self {
            method: Method::Joint,
            factors: Some(Default::default()),
            bitext: Vec::new(),
            dictionaries: Vec::new(),
            lexicons: None,
            encoding: None,
        }
    }
}

impl Training {
    /// `text`, followed by all else that is learned from.
    pub fn bitext(&self, mut text: ParallelText) -> Result<Bitext> {
        let factors = self.factors.unwrap_or_else(|| text.closest_factors());
        text.require(factors)?;
        tracing::info!(?factors, pairs = text.len(), "prepared the text");
        if !self.bitext.is_empty() {
            let mut options = LoadOptions::default();
            options.read.encoding = self.encoding;
            let more = load_text(&self.bitext, &options, false, &())?.text;
            // A form can stand in for its lemma, but not for its tag.
            more.require(
                factors.map(|kind| if kind == FactorKind::Tag { kind } else { FactorKind::Form }),
            )?;
            text.append(&more);
        }
        self.dictionaries
            .iter()
            .try_for_each(|path| bitext::read_dictionary(self.open(path)?, &mut text))?;
        for (words, [forward, reverse]) in self.read_lexicons()?.into_iter().flatten() {
            if let ([Some(source), Some(target)], weight @ 0.01..) =
                (&words, (forward * reverse).sqrt())
            {
                text.push_entry([source, target], weight as f32);
            }
        }
        Ok(text.finish(factors))
    }

    fn open(&self, path: &Path) -> Result<Input> {
        Input::open_as(path, self.encoding)
    }

    pub(super) fn read_lexicons(&self) -> Result<Option<lexicon::Entries>> {
        self.lexicons
            .as_ref()
            .map(|[forward, reverse]| lexicon::read([self.open(forward)?, self.open(reverse)?]))
            .transpose()
    }
}

/// All that is needed to align new pairs, and none of the pairs that it was trained on.
#[derive(Debug, Serialize, Deserialize)]
pub struct Model {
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
        let bitext = training.bitext(text)?;
        let (words, posteriors) = training.method.train(&bitext, progress);
        let labels = trees
            .map(|trees| count_labels(trees, &bitext, &posteriors, &Greedy::default()).entries());
        let glossary = words::glossary(&posteriors, &bitext);
        Ok(Self { factors: bitext.factors(), words, glossary, labels: labels.unwrap_or_default() })
    }

    /// Reads a file that [`Model::write`] wrote.
    pub fn read(input: Input) -> Result<Self> {
        model::read(input)
    }

    /// The same training gives the same bytes.
    pub fn write(&self, output: &mut Output) -> Result<()> {
        model::write(self, output)
    }

    /// `text` as this model must see it. It must have the model's factors.
    pub fn bitext(&self, text: ParallelText) -> Result<Bitext> {
        text.require(self.factors)?;
        Ok(text.finish(self.factors))
    }

    /// The word model, which answers for any bitext from [`Model::bitext`].
    pub fn words(&self) -> &Trained {
        &self.words
    }

    /// The word links of its training text, counted.
    pub fn glossary(&self) -> &Glossary {
        &self.glossary
    }

    pub(super) fn labels(&self) -> LabelCounts<'_> {
        LabelCounts::from_entries(&self.labels)
    }
}
