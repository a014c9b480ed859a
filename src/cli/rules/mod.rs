//! `treelink rules`

mod options;

use crate::Failure;
use crate::console::{Console, count};
use crate::files::{self, Sentences};
use crate::method::{self, Method};
use crate::stream::Trees;
use crate::words::warn_of_long_pairs;
use options::{Size, Writing};
use std::path::{Path, PathBuf};
use treelink::Result;
use treelink::corpus::{ParallelText, ParallelTreebank, WordLink};
use treelink::extract::{Counter, Kind, Pairs, Pruning, Resources, Settings, Skipped, Syntax};
use treelink::format::tables::TableFormat;
use treelink::format::{Input, Output};
use treelink::pipeline::{self, Collection, LoadedText, Model, Role, Words};

/// Extract weighted translation rules from linked nodes or words
#[derive(clap::Args)]
#[command(
    after_help = EXAMPLES,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    disable_help_subcommand = true,
    mut_arg("paths", |argument| argument.help(
        "Any treebanks that `align` takes; for phrase and hiero rules also two tokenised text files, \
         or one with `source ||| target` lines. `-` is standard input"
    ))
)]
pub struct Arguments {
    #[command(subcommand)]
    merge: Option<Subcommand>,

    #[command(flatten)]
    sentences: Sentences,

    /// The kind of rule
    #[arg(long, default_value = "synchronous", ignore_case = true)]
    kind: Kind,

    /// Node links to use [default: those that the input holds, or else align first]
    #[arg(long, value_name = "FILE")]
    links: Option<PathBuf>,

    #[command(flatten)]
    writing: Writing,

    /// Whose trees shape hiero rules [default: none] or ghkm rules [default: source]
    #[arg(long, value_name = "SIDE", ignore_case = true)]
    syntax: Option<Syntax>,

    /// Count each occurrence as the product of the scores of its root's and its gaps' links
    #[arg(long)]
    by_score: bool,

    /// Give with each rule the numbers of the first N pairs that it came from
    #[arg(long, value_name = "N", default_value_t = 0)]
    examples: usize,

    #[command(flatten)]
    size: Size,

    #[command(flatten)]
    method: Box<Method>,
}

const EXAMPLES: &str = "\
In the text format each line is a rule, its weight and its count, with tabs between.

Examples:
  treelink rules source.penn target.penn --links gold.links --kind labelled
  treelink rules aligned.jsonl --kind fragment --depth 2 --filter test.txt -o fragments.txt
  treelink rules corpus.fr corpus.en --word-links corpus.align --kind phrase --to moses -o table.gz
  treelink rules source.penn target.penn --kind ghkm --to travatar --memory 2G -o model.gz";

#[derive(clap::Subcommand)]
enum Subcommand {
    /// Join the counts of shards into the table that one run over all of them gives
    #[command(after_help = MERGE_EXAMPLES)]
    Merge {
        /// Files from `rules --to counts`, in the order of the corpus
        #[arg(required = true, value_name = "SHARD")]
        shards: Vec<PathBuf>,

        #[command(flatten)]
        writing: Box<Writing>,
    },
}

const MERGE_EXAMPLES: &str = "\
Examples:
  treelink rules 1.fr 1.en --word-links 1.align --kind phrase --to counts -o 1.counts
  treelink rules 2.fr 2.en --word-links 2.align --kind phrase --to counts -o 2.counts
  treelink rules merge 1.counts 2.counts --to moses -o table.gz";

impl Arguments {
    pub fn run(&self, console: &Console) -> Result<(), Failure> {
        if let Some(Subcommand::Merge { shards, writing }) = &self.merge {
            return merge(shards, writing, console);
        }
        let settings = self.settings()?;
        files::check_distinct(self.inputs(), [&self.writing.output])?;
        let (pruning, model) = (self.writing.pruning()?, self.method.model(console)?);
        let mut outputs = vec![Output::create(&self.writing.output)?];
        let (paths, options) = (&self.sentences.corpus.paths, self.sentences.corpus.options());
        let counter = |held: usize| {
            let mut resources = self.writing.resources(held, console);
            resources.max_rules = self.size.max_rules;
            Counter::new(settings, self.writing.to, pruning.clone(), &resources)
        };
        let count_all = |pairs: Pairs<'_>| -> Result<Counter> {
            let mut counter = counter(pairs.memory())?;
            counter.add(pairs, console).map(|()| counter)
        };
        // Composed rules are counted ahead, which needs all pairs at once.
        let can_stream =
            self.kind.uses_node_links() && self.links.is_none() && !settings.is_composed();
        let mut count_trees = |mut trees: Collection| -> Result<_, Failure> {
            let summary = self.link(&mut trees, model.as_ref(), &mut outputs, console)?;
            let counter = count_all(Pairs::Trees(&trees.corpus))?;
            files::abandon(trees);
            Ok((counter, summary))
        };
        let (counter, summary) = if settings.uses_trees().contains(&true) {
            match Trees::open(paths, options, (&self.method, model.as_ref()), can_stream, console)?
            {
                Trees::Stream(stream) => {
                    if model.is_none() {
                        self.warn_of_training(console);
                    }
                    let mut counter = counter(0)?;
                    let summary = stream
                        .align(console, console, |part| counter.add(Pairs::Trees(part), &()))?;
                    (counter, Some(method::describe(&summary)))
                }
                Trees::Whole(trees) => {
                    require_trees(&trees.corpus, &settings)?;
                    files::warn_of_oversize(&trees, console);
                    count_trees(*trees)?
                }
            }
        } else {
            let LoadedText { text, trees, .. } = self.sentences.load(console)?;
            warn_of_long_pairs(&text, 0, console);
            if let Some(trees) = trees {
                drop(text);
                count_trees(trees)?
            } else {
                let lengths = |pair| text.lengths(pair);
                let links =
                    self.word_links(text.len(), lengths, || text.clone(), model.as_ref(), console)?;
                (count_all(Pairs::Text(&text, &links))?, None)
            }
        };
        let summary = summary.unwrap_or_else(|| count(counter.pairs(), "pair"));
        let rules = finish(counter, (&mut outputs[0], &self.writing.output), console)?;
        Output::commit_all(outputs)?;
        console.summary(format_args!("{summary}, {rules}"));
        Ok(())
    }

    fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        let own = self.sentences.corpus.paths.iter().chain(&self.links).chain(&self.writing.filter);
        own.chain(self.method.inputs())
    }

    fn settings(&self) -> Result<Settings, Failure> {
        let mut settings = Settings::new(self.kind);
        (settings.syntax, settings.limits) = (self.syntax, self.size.limits());
        (settings.by_score, settings.examples) = (self.by_score, self.examples);
        let format = self.writing.to;
        let chooses_nodes = self.method.chooses_node_method();
        let finds_links = chooses_nodes || self.method.is_chosen() && !format.shows_word_links();
        let fault = if !self.kind.uses_node_links() && (self.links.is_some() || chooses_nodes) {
            "phrase, hiero and ghkm rules come from word links, not node links; see --word-links"
        } else if self.links.is_some() && finds_links {
            "--links gives the links, so no option can say how to find them"
        } else if self.sentences.text && settings.uses_trees().contains(&true) {
            "--text is for rules that need no trees: --kind phrase or hiero"
        } else if self.examples > 0 && format.is_for_decoders() {
            "a decoder's table has no place for --examples; use --to text or jsonl"
        } else {
            format.narrow(settings.layout())?;
            return Ok(settings.resolved()?);
        };
        Err(Failure::Usage(fault.into()))
    }

    /// Gives the trees the node links and the word links that the rules need. Returns the summary of
    /// an alignment, whose files join `outputs`.
    fn link(
        &self,
        trees: &mut Collection,
        model: Option<&Model>,
        outputs: &mut Vec<Output>,
        console: &Console,
    ) -> Result<Option<String>, Failure> {
        files::check_distinct(
            self.inputs().chain(files::read_from(trees)),
            self.method.outputs().chain([&self.writing.output]),
        )?;
        let (corpus, uses_nodes) = (&mut trees.corpus, self.kind.uses_node_links());
        if let Some(path) = &self.links {
            files::read_annotation(path, corpus, console)?.attach(corpus, Role::Links)?;
        } else if uses_nodes && (!trees.has_links || self.method.is_chosen()) {
            if model.is_none() {
                self.warn_of_training(console);
            }
            let read = self.sentences.corpus.options().read;
            let (summary, files) = self.method.align(corpus, read, model, console)?;
            outputs.extend(files);
            return Ok(Some(summary));
        }
        let lacks_words = corpus.links().iter().all(|links| links.words.is_empty());
        if (!uses_nodes || self.writing.to.shows_word_links())
            && (lacks_words || self.method.is_chosen())
        {
            let lengths = |pair| corpus.trees(pair).map(|tree| tree.word_count());
            let text = || ParallelText::from_treebank(corpus);
            let found = self.word_links(corpus.len(), lengths, text, model, console)?;
            corpus.links_mut().iter_mut().zip(found).for_each(|(links, found)| links.words = found);
        }
        Ok(None)
    }

    fn warn_of_training(&self, console: &Console) {
        if self.writing.to == TableFormat::Counts {
            console.report("warning: this shard's links are learned from it alone; for the table of one run, give \
                 each shard its part of the whole corpus's links, or one --model");
        }
    }

    /// From `--word-links`, from the saved model, or from one that is trained now.
    fn word_links(
        &self,
        pairs: usize,
        lengths: impl Fn(usize) -> [usize; 2],
        text: impl FnOnce() -> ParallelText,
        model: Option<&Model>,
        console: &Console,
    ) -> Result<Vec<Vec<WordLink>>> {
        if let Some(given) = self.method.words.given_links(pairs, lengths)? {
            return Ok(given);
        }
        if let Some(model) = model {
            let bitext = model.bitext(text())?;
            return Ok(pipeline::word_links(&model.words().on(&bitext), &bitext, pairs));
        }
        self.warn_of_training(console);
        let training = self.method.words.training.settings(self.sentences.corpus.options().read);
        let (bitext, posteriors) = Words::Train(&training).posteriors(text(), console)?;
        Ok(pipeline::word_links(&posteriors, &bitext, pairs))
    }
}

/// Node links give plain text its trees, but word links do not.
fn require_trees(corpus: &ParallelTreebank, settings: &Settings) -> Result<(), Failure> {
    let needed = corpus.sides().iter().zip(settings.uses_trees());
    let mut needed = needed.filter(|&(_, is_needed)| is_needed && !settings.kind.uses_node_links());
    match needed.find(|(side, _)| side.trees.iter().any(|tree| tree.is_string())) {
        Some((side, _)) => Err(Failure::Usage(format!(
            "{} is plain text; --syntax must name the side that has trees",
            side.name
        ))),
        None => Ok(()),
    }
}

fn merge(shards: &[PathBuf], writing: &Writing, console: &Console) -> Result<(), Failure> {
    files::check_distinct(shards.iter().chain(&writing.filter), [&writing.output])?;
    let mut seen = std::collections::HashSet::new();
    if let Some(twice) =
        shards.iter().find(|path| path.canonicalize().is_ok_and(|file| !seen.insert(file)))
    {
        return Err(Failure::Usage(format!("{} is named twice", twice.display())));
    }
    let (pruning, mut output) = (writing.pruning()?, Output::create(&writing.output)?);
    let resources = writing.resources(0, console);
    let counter =
        Counter::merge(shards.iter().map(Input::open), writing.to, &pruning, &resources, console)?;
    let (shards, pairs) = (count(shards.len(), "shard"), count(counter.pairs(), "pair"));
    let rules = finish(counter, (&mut output, &writing.output), console)?;
    output.commit()?;
    console.summary(format_args!("{shards}, {pairs}, {rules}"));
    Ok(())
}

/// Writes the rules to the output that has this path, and returns their part of the summary.
pub fn finish(
    counter: Counter,
    (output, path): (&mut Output, &Path),
    console: &Console,
) -> Result<String> {
    warn_of_skipped(counter.skipped(), counter.settings().kind, console);
    let (rules, notes) = counter.write(output, console.beside(path))?;
    console.notes(&notes);
    Ok(count(rules, "rule"))
}

/// For the rules of `align --rules`.
pub fn counter() -> Result<Counter> {
    Counter::new(Settings::default(), TableFormat::Text, Pruning::default(), &Resources::default())
}

fn warn_of_skipped(Skipped { ill_formed, discontinuous }: Skipped, kind: Kind, console: &Console) {
    console.clear();
    let warn = |skipped: usize, noun: &str, reason: &str| {
        if skipped > 0 {
            console.report(format_args!("warning: no rule from {} {reason}", count(skipped, noun)));
        }
    };
    warn(ill_formed, "link", "repeating, or in conflict with, a link that is kept");
    match kind.uses_node_links() {
        true => warn(discontinuous, "link", "on a discontinuous node"),
        false => warn(discontinuous, "node", "with a hole in its words"),
    }
}
