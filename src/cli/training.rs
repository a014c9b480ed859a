//! The options that say where word links come from.

use crate::console::Console;
use crate::subwords::Subwords;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use treelink::corpus::{FactorKind, Glossary, WordAlignment, WordLink};
use treelink::format::{Input, Output, ReadOptions, lexicon, pharaoh};
use treelink::pipeline::{Model, PartSizes, Pretrained, Training};
use treelink::words::neural::{self, Variant};
use treelink::words::{Method, classical::Schedule};
use treelink::{Error, Progress, Result};

/// How a word model is trained.
#[derive(clap::Args)]
#[command(next_help_heading = "Word model")]
pub struct TrainingArguments {
    /// Take extra evidence from a pretrained encoder: a folder, or a model on the Hugging Face hub.
    /// It is slow, and much the most accurate for a small corpus [default: LaBSE, 1.9 GB]
    #[arg(long, value_name = "NAME", num_args = 0..=1)]
    encoder: Option<Option<String>>,

    /// The encoder's layer whose output is used [default: the middle one]
    #[arg(long, value_name = "N", requires = "encoder")]
    encoder_layer: Option<usize>,

    /// Train classical models in place of the default one, such as 1:5,hmm:5,3:3,4:3; or the epochs
    /// of --neural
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

    /// Learn a larger corpus in parts of so many pairs, one in memory at a time [default: 400000
    /// trees or 2000000 lines]
    #[arg(long, value_name = "PAIRS", conflicts_with_all = ["schedule", "neural", "subword"])]
    part_size: Option<NonZeroUsize>,

    /// For all that is drawn at random in training
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// Train a neural Model 1 and HMM, by default for --schedule 1:2,hmm:3
    #[arg(long, value_name = "VARIANT", ignore_case = true, help_heading = "Networks")]
    neural: Option<Variant>,

    /// Save each epoch in this folder, and resume from it
    #[arg(long, value_name = "FOLDER", requires = "neural", help_heading = "Networks")]
    checkpoints: Option<PathBuf>,

    /// Each softmax runs over the words of its batch and so many of the commonest [default: 500]
    #[arg(long, value_name = "N", requires = "neural", help_heading = "Networks")]
    frequent_words: Option<u16>,

    #[command(flatten)]
    subwords: Subwords,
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
        training.subwords = self.subwords.settings(self.seed);
        training.encoder = self.encoder(None);
        training.neural = self.neural.map(|variant| {
            let mut settings = neural::Settings::new(variant);
            settings.schedule = self.schedule.clone().unwrap_or(settings.schedule);
            settings.frequent_words =
                self.frequent_words.map_or(settings.frequent_words, usize::from);
            (settings.seed, settings.checkpoints) = (self.seed, self.checkpoints.clone());
            settings
        });
        training
    }

    /// `None` if the model must have the whole corpus at once.
    pub fn part_sizes(&self) -> Option<PartSizes> {
        let sizes = self
            .part_size
            .map_or(PartSizes::default(), |size| PartSizes { trees: size, text: size });
        self.settings(ReadOptions::default()).takes_parts().then_some(sizes)
    }

    /// What `--encoder` asks for. Without a name, that is `usual` or else the default.
    fn encoder(&self, usual: Option<&Pretrained>) -> Option<Pretrained> {
        let usual = usual.cloned().unwrap_or_default();
        let name = self.encoder.clone()?.unwrap_or(usual.name);
        Some(Pretrained { name, layer: self.encoder_layer.or(usual.layer) })
    }

    /// Refuses options that do not go together, before any input is read.
    pub fn check(&self) -> Result<()> {
        let training = self.settings(ReadOptions::default());
        training.subwords.map_or(Ok(()), |subwords| subwords.check())?;
        training.neural.map_or(Ok(()), |neural| neural.epochs().map(drop))
    }

    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.bitext
            .iter()
            .chain(&self.dictionary)
            .chain(&self.lexicons)
            .chain(self.subwords.inputs())
    }
}

/// Training, a saved model, or links that were made elsewhere.
#[derive(clap::Args)]
pub struct WordSource {
    #[command(flatten)]
    pub training: TrainingArguments,

    /// Use a model from `treelink train`, and learn nothing
    #[arg(long, value_name = "FILE", help_heading = "Word model")]
    model: Option<PathBuf>,

    /// Use these word links, one Pharaoh line for each pair, and learn nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = ["encoder", "model"], help_heading = "Word model")]
    word_links: Option<PathBuf>,
}

impl WordSource {
    /// Those of its training, if it trains.
    pub fn part_sizes(&self) -> Option<PartSizes> {
        self.training.part_sizes().filter(|_| self.model.is_none() && self.word_links.is_none())
    }

    pub fn is_chosen(&self) -> bool {
        self.inputs().next().is_some()
            || self.training.settings(ReadOptions::default()) != Training::default()
    }

    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.training.inputs().chain(&self.model).chain(&self.word_links)
    }

    /// The saved model, if one is named. Also refuses options that do not go together.
    pub fn model(&self, console: &Console) -> Result<Option<Model>> {
        self.training.check()?;
        let mut training = self.training.settings(ReadOptions::default());
        training.encoder = None;
        if training != Training::default() && (self.model.is_some() || self.word_links.is_some()) {
            let reason = "--model and --word-links learn nothing, and cannot be used with options for training";
            return Err(Error::Arguments(reason.into()));
        }
        let Some(path) = &self.model else { return Ok(None) };
        let mut model = Model::read(Input::open(path)?)?;
        if let Some(encoder) = self.training.encoder(model.encoder()) {
            model.use_encoder(&encoder, console)?;
        }
        Ok(Some(model))
    }

    /// After a corpus of `pairs` pairs has been aligned with nothing else to learn from.
    pub fn suggest_encoder(&self, pairs: usize, console: &Console) {
        const SMALL: usize = 5_000;
        if pairs < SMALL && self.training.encoder.is_none() && self.inputs().next().is_none() {
            console.note("a corpus this small aligns better with --encoder, which downloads a pretrained model");
        }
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
