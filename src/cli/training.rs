//! The options that say where word links come from.

use std::path::{Path, PathBuf};
use treelink::corpus::{FactorKind, Glossary, WordAlignment, WordLink};
use treelink::format::{Input, Output, ReadOptions, lexicon, pharaoh};
use treelink::pipeline::{Model, Training};
use treelink::words::{Method, classical::Schedule};
use treelink::{Error, Result};

/// How a word model is trained.
#[derive(clap::Args)]
#[group(id = "training")]
#[command(next_help_heading = "Word model")]
pub struct TrainingArguments {
    /// Train classical models in place of the default one, such as 1:5,hmm:5,3:3,4:3
    #[arg(long, value_name = "MODEL:ITERATIONS,...")]
    schedule: Option<Schedule>,

    /// What stands for a word: form, lemma, tag or prefix:N, for both sides or as SOURCE,TARGET; or
    /// auto, which brings the vocabularies closest in size [default: form]
    #[arg(long, value_name = "FACTORS", value_parser = factors)]
    factors: Option<Factors>,

    /// Also learn from this parallel text: two files, or one with `source ||| target` lines
    #[arg(long, num_args = 1..=2, value_name = "FILE", action = clap::ArgAction::Set)]
    bitext: Vec<PathBuf>,

    /// Also learn from this word list, with a source and a target on each line; may be repeated
    #[arg(long, value_name = "FILE")]
    dictionary: Vec<PathBuf>,

    /// Also learn from Moses's lex.f2e and lex.e2f; score1 and score2 use them as their tables
    #[arg(long, num_args = 2, value_name = "FILE", action = clap::ArgAction::Set)]
    lexicons: Vec<PathBuf>,
}

/// `None` is the automatic choice.
#[derive(Clone, Copy)]
struct Factors(Option<[FactorKind; 2]>);

fn factors(text: &str) -> Result<Factors, &'static str> {
    let text = text.to_lowercase();
    let kind = |name: &str| match name.trim() {
        "form" => Some(FactorKind::Form),
        "lemma" => Some(FactorKind::Lemma),
        "tag" => Some(FactorKind::Tag),
        "prefix" => Some(FactorKind::Prefix(4)),
        name => name
            .strip_prefix("prefix:")?
            .parse()
            .ok()
            .filter(|&letters| letters > 0)
            .map(FactorKind::Prefix),
    };
    let (source, target) = text.split_once(',').unwrap_or((&text, &text));
    match kind(source).zip(kind(target)) {
        None if text != "auto" => Err(
            "expected auto, or form, lemma, tag or prefix:N, once or twice with a comma between",
        ),
        kinds => Ok(Factors(kinds.map(Into::into))),
    }
}

impl TrainingArguments {
    pub fn settings(&self, read: ReadOptions) -> Training {
        let mut training = Training::default();
        training.encoding = read.encoding;
        training.method = self.schedule.clone().map_or(Method::Joint, Method::Classical);
        training.factors = self.factors.map_or(training.factors, |factors| factors.0);
        (training.bitext, training.dictionaries) = (self.bitext.clone(), self.dictionary.clone());
        training.lexicons = self.lexicons.clone().try_into().ok();
        training
    }

    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.bitext.iter().chain(&self.dictionary).chain(&self.lexicons)
    }
}

/// Training, a saved model, or links that were made elsewhere.
#[derive(clap::Args)]
pub struct WordSource {
    #[command(flatten)]
    pub training: TrainingArguments,

    /// Use a model from `treelink train`, and learn nothing
    #[arg(long, value_name = "FILE", conflicts_with = "training", help_heading = "Word model")]
    model: Option<PathBuf>,

    /// Use these word links, one Pharaoh line for each pair, and learn nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = ["training", "model"], help_heading = "Word model")]
    word_links: Option<PathBuf>,
}

impl WordSource {
    pub fn is_chosen(&self) -> bool {
        self.inputs().next().is_some()
            || self.training.settings(ReadOptions::default()) != Training::default()
    }

    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.training.inputs().chain(&self.model).chain(&self.word_links)
    }

    pub fn model(&self) -> Result<Option<Model>> {
        self.model.as_ref().map(|path| Model::read(Input::open(path)?)).transpose()
    }

    /// The links of `--word-links`, for a corpus of `pairs` pairs with these sentence lengths.
    pub fn given_links(
        &self,
        pairs: usize,
        lengths: impl Fn(usize) -> [usize; 2],
    ) -> Result<Option<Vec<Vec<WordLink>>>> {
        let Some(path) = &self.word_links else { return Ok(None) };
        let mut links =
            read_word_links(path, usize::MAX, |pair| (pair < pairs).then(|| lengths(pair)))?;
        while links.len() > pairs && links.pop_if(|last| last.all.is_empty()).is_some() {}
        if links.len() != pairs {
            return Err(Error::Job(format!(
                "{} has {} lines, but the corpus has {pairs} pairs",
                path.display(),
                links.len()
            )));
        }
        Ok(Some(links.into_iter().map(|links| links.all).collect()))
    }
}

pub fn read_word_links(
    path: &Path,
    limit: usize,
    lengths: impl Fn(usize) -> Option<[usize; 2]>,
) -> Result<Vec<WordAlignment>> {
    pharaoh::read(Input::open(path)?, limit, lengths)
}

pub fn write_lexicons(glossary: &Glossary, of_trees: bool, outputs: &mut [Output]) -> Result<()> {
    outputs
        .iter_mut()
        .enumerate()
        .try_for_each(|(given, output)| lexicon::write(glossary, given, of_trees, output))
}
