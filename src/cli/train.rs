//! `treelink train` and `treelink export`

use crate::console::{Console, count};
use crate::files::{self, Sentences};
use crate::gold::Gold;
use crate::training::{self, TrainingArguments};
use crate::{Failure, words};
use std::path::PathBuf;
use treelink::corpus::ParallelText;
use treelink::format::{Input, Output, lexicon};
use treelink::pipeline::{Model, Trainer};

/// Train a model and save it, for `--model` on words, align, rules and project
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    sentences: Sentences,

    /// Where the model goes
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,

    #[command(flatten)]
    gold: Gold,

    #[command(flatten)]
    training: TrainingArguments,
}

const EXAMPLES: &str = "\
Examples:
  treelink train corpus.en corpus.fr -o en-fr.model
  treelink train source.penn target.penn --bitext big.en big.fr --dictionary words.tsv -o en-fr.model
  treelink train source.penn target.penn --gold corrected.links -o project.model
  treelink export en-fr.model -o dictionary.tsv
  treelink export en-fr.model --lexicons lex.f2e lex.e2f";

impl Arguments {
    pub fn run(&self, console: &Console) -> Result<(), Failure> {
        files::check_distinct(
            self.sentences
                .corpus
                .paths
                .iter()
                .chain(self.training.inputs())
                .chain(self.gold.inputs()),
            [&self.output],
        )?;
        self.training.check()?;
        let mut output = Output::create(&self.output)?;
        let parts = self.training.part_sizes().filter(|_| !self.gold.is_chosen());
        let mut loaded = self.sentences.load_first(parts, console)?;
        files::check_distinct(loaded.trees.iter().flat_map(files::read_from), [&self.output])?;
        let mut corrected = Vec::new();
        if self.gold.is_chosen() {
            let Some(trees) = &mut loaded.trees else {
                return Err(Failure::Usage("--gold needs trees, but this is plain text".into()));
            };
            corrected = self.gold.attach(&mut trees.corpus, console)?;
            loaded.text = ParallelText::from_treebank(&trees.corpus);
        }
        let training = self.training.settings(self.sentences.corpus.options().read);
        let (mut trainer, mut pairs) = (None::<Trainer<'_>>, 0);
        loaded.each_part(console, |text, trees| {
            words::warn_of_long_pairs(&text, pairs, console);
            let before = pairs;
            pairs += text.len();
            if let Some(trainer) = &mut trainer {
                trees.into_iter().for_each(|part| files::warn_of_trees(&part, before, console));
                return trainer.add(text, console);
            }
            trainer = Some(Trainer::new(text, trees.as_ref(), &corrected, &training, console)?);
            Ok(())
        })?;
        let model = trainer.expect("there is always a first part").finish();
        let mut pairs = count(pairs, "pair");
        if self.gold.is_chosen() {
            pairs += &format!(" ({} corrected)", corrected.len());
        }
        console.clear();
        model.write(&mut output)?;
        output.commit()?;
        let [source, target] =
            model.glossary().vocabularies.each_ref().map(|words| words.names().len());
        console.summary(format_args!(
            "{pairs}, {}, {}",
            count(source, "source word"),
            count(target, "target word")
        ));
        Ok(())
    }
}

/// Write a model's word translations as a dictionary, or as Moses's tables
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Export {
    /// A file from `treelink train`
    model: PathBuf,

    /// Where the dictionary goes: source, target, links, P(target | source), P(source | target)
    /// [default: standard output, unless --lexicons is given]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write Moses's lex.f2e and lex.e2f
    #[arg(long, num_args = 2, value_name = "FILE", action = clap::ArgAction::Set)]
    lexicons: Vec<PathBuf>,
}

impl Export {
    pub fn run(&self) -> Result<(), Failure> {
        let dictionary = self.output.clone().or(self.lexicons.is_empty().then(|| "-".into()));
        files::check_distinct([&self.model], self.lexicons.iter().chain(&dictionary))?;
        let model = Model::read(Input::open(&self.model)?)?;
        let mut outputs: Vec<_> = self
            .lexicons
            .iter()
            .chain(&dictionary)
            .map(Output::create)
            .collect::<Result<_, _>>()?;
        let (tables, rest) = outputs.split_at_mut(self.lexicons.len());
        training::write_lexicons(model.glossary(), false, tables)?;
        rest.iter_mut()
            .try_for_each(|output| lexicon::write_dictionary(model.glossary(), output))?;
        Ok(Output::commit_all(outputs)?)
    }
}
