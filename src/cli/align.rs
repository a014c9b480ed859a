//! `treelink align`

use crate::console::Console;
use crate::files::{self, Corpus};
use crate::gold::Gold;
use crate::method::{self, Method};
use crate::stream::{Stream, Trees};
use crate::{Failure, explain, rules};
use std::path::{Path, PathBuf};
use treelink::extract::Pairs;
use treelink::format::{Notes, Output, TreeFormat};
use treelink::pipeline::{self, Collection, PairFormat, Saving};

/// Link the nodes of two treebanks that translate each other
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    corpus: Corpus,

    /// Where the links go: a file (compressed if it ends in .gz), or a folder for one file per document
    #[arg(short, long, value_name = "PATH", default_value = "-")]
    output: PathBuf,

    /// The format of the links [default: by PATH's extension; stockholm for projects; else links]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<PairFormat>,

    /// Also write the synchronous rules that the links license
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,

    /// Also write the source trees, as chosen from n-best lists or induced from plain text
    #[arg(long, value_name = "FILE")]
    source_trees: Option<PathBuf>,

    /// Also write the target trees; both are in Penn brackets, unless FILE ends in .xml, .export,
    /// .dbr or .jsonl
    #[arg(long, value_name = "FILE")]
    target_trees: Option<PathBuf>,

    /// In place of the links, show each hypothesis of pair N with its score and what became of it
    #[arg(long, value_name = "N", conflicts_with_all = ["to", "rules", "source_trees", "target_trees", "pair_list", "save_lexicons", "conflicts"])]
    explain: Option<std::num::NonZeroUsize>,

    /// Also write which sentences each pair is made of, counted from 1
    #[arg(long, value_name = "FILE")]
    pair_list: Option<PathBuf>,

    /// Drop this author's links from the input and find them afresh; may be repeated
    #[arg(long, value_name = "NAME")]
    redo_author: Vec<String>,

    #[command(flatten)]
    method: Method,

    #[command(flatten)]
    gold: Gold,
}

const EXAMPLES: &str = "\
Examples:
  treelink align source.penn target.penn -o links.txt --rules rules.txt
  treelink align en.conllu de.conllu --pairs auto -o aligned.jsonl.gz
  treelink align *alignments*.xml -o aligned/ --redo-author treelink
  treelink align source.penn target.txt --target-trees induced.penn
  treelink align source.penn target.penn --accepted sure.links --explain 12
  treelink align source.penn target.penn --scorer score2 --skip 2 --span1";

impl Arguments {
    pub fn run(&self, console: &Console) -> Result<(), Failure> {
        let inputs =
            || self.corpus.paths.iter().chain(self.method.inputs()).chain(self.gold.inputs());
        files::check_distinct(inputs(), [])?;
        let mut options = self.corpus.options();
        options.redo_authors.clone_from(&self.redo_author);
        let model = self.method.model(console)?;
        let (method, format) = ((&self.method, model.as_ref()), self.streamed_format());
        let mut collection = match Trees::open(
            &self.corpus.paths,
            options.clone(),
            method,
            format.is_some(),
            console,
        )? {
            Trees::Whole(collection) => *collection,
            Trees::Stream(stream) => {
                files::check_distinct(inputs(), self.rules.iter().chain([&self.output]))?;
                return self.stream(stream, format.unwrap_or(PairFormat::Links), console);
            }
        };
        if collection.reopened == 0 && !self.redo_author.is_empty() {
            console.report("warning: no link has the author that --redo-author names");
        }
        let linker = |corpus: &mut _| {
            self.method.learning_linker(corpus, options.read, model.as_ref(), &self.gold, console)
        };
        if let Some(number) = self.explain {
            files::check_distinct(inputs().chain(files::read_from(&collection)), [&self.output])?;
            let pairs = collection.corpus.len();
            if number.get() > pairs {
                return Err(Failure::Usage(format!(
                    "--explain {number}: the last pair is {pairs}"
                )));
            }
            files::warn_of_oversize(&collection, console);
            let (mut output, linker) =
                (Output::create(&self.output)?, linker(&mut collection.corpus)?);
            console.clear();
            output.write(&explain::table(&linker.explain(&collection.corpus, number.get() - 1)))?;
            return Ok(output.commit()?);
        }
        let extras = [&self.rules, &self.pair_list, &self.source_trees, &self.target_trees];
        let others = extras.into_iter().flatten().chain(self.method.outputs()).collect();
        let saving = plan_saving(&collection, self.to, &self.output, inputs(), others)?;
        let create = |path: &Option<PathBuf>| path.as_ref().map(Output::create).transpose();
        let (mut rules_output, mut list_output) = (create(&self.rules)?, create(&self.pair_list)?);
        let tree_outputs = [create(&self.source_trees)?, create(&self.target_trees)?];

        files::warn_of_oversize(&collection, console);
        let (mut summary, mut outputs) =
            self.method.align_by(&mut collection.corpus, console, linker)?;
        let paths = [&self.source_trees, &self.target_trees];
        for ((output, path), side) in
            tree_outputs.into_iter().zip(paths).zip(collection.corpus.sides())
        {
            let Some((mut output, path)) = output.zip(path.as_ref()) else { continue };
            console.notes(&pipeline::write_trees(&side.trees, tree_format(path), &mut output)?);
            outputs.push(output);
        }
        if let Some(output) = rules_output.as_mut().zip(self.rules.as_deref()) {
            let mut counter = rules::counter()?;
            counter.add(Pairs::Trees(&collection.corpus), console)?;
            summary += &format!(", {}", rules::finish(counter, output, console)?);
        }
        console.clear();
        list_output.iter_mut().try_for_each(|output| output.write(&pair_list(&collection)))?;
        outputs.extend(rules_output.into_iter().chain(list_output));
        console.notes(&saving.save(&collection, outputs)?);
        self.method.words.suggest_encoder(collection.corpus.len(), console);
        console.summary(summary);
        files::abandon(collection);
        Ok(())
    }

    /// The format, if the outputs can be written a pair at a time.
    fn streamed_format(&self) -> Option<PairFormat> {
        let format = self.to.or(format_by_name(&self.output)).unwrap_or(PairFormat::Links);
        (format != PairFormat::Stockholm
            && [&self.pair_list, &self.source_trees, &self.target_trees]
                .iter()
                .all(|file| file.is_none())
            && self.explain.is_none()
            && !self.gold.is_chosen()
            && !files::is_folder(&self.output, false))
        .then_some(format)
    }

    fn stream(
        &self,
        stream: Stream<'_>,
        format: PairFormat,
        console: &Console,
    ) -> Result<(), Failure> {
        let (mut output, mut notes) = (Output::create(&self.output)?, Notes::default());
        let start =
            |path| Ok::<_, treelink::Error>((rules::counter()?, Output::create(path)?, path));
        let mut rules = self.rules.as_deref().map(start).transpose()?;
        let summary = stream.align(console, console.beside(&self.output), |corpus| {
            notes.merge(&pipeline::write_pairs(corpus, 0..corpus.len(), format, &mut output)?);
            rules.as_mut().map_or(output.require_reader(), |(counter, ..)| {
                counter.add(Pairs::Trees(corpus), &())
            })
        })?;
        let (mut summary, mut outputs) = (method::describe(&summary), vec![output]);
        if let Some((counter, mut output, path)) = rules {
            summary += &format!(", {}", rules::finish(counter, (&mut output, path), console)?);
            outputs.push(output);
        }
        Output::commit_all(outputs)?;
        console.notes(&notes);
        console.summary(summary);
        Ok(())
    }
}

fn tree_format(path: &Path) -> TreeFormat {
    [TreeFormat::TigerXml, TreeFormat::Export4, TreeFormat::Discbracket, TreeFormat::Jsonl]
        .into_iter()
        .find(|format| format.extension() == files::extension(path))
        .unwrap_or(TreeFormat::Penn)
}

fn format_by_name(path: &Path) -> Option<PairFormat> {
    [PairFormat::Jsonl, PairFormat::Stockholm, PairFormat::Dublin]
        .into_iter()
        .find(|format| format.extension() == files::extension(path))
}

/// Settles the format and the files, and makes sure that they can be written and are no inputs.
pub fn plan_saving<'a>(
    collection: &'a Collection,
    format: Option<PairFormat>,
    output: &Path,
    inputs: impl Iterator<Item = &'a PathBuf>,
    other_outputs: Vec<&PathBuf>,
) -> Result<Saving, Failure> {
    let are_projects = collection.documents.iter().all(|document| document.project.is_some());
    let to_folder = files::is_folder(output, are_projects || collection.documents.len() > 1);
    let stays_project = are_projects && (to_folder || files::extension(output).is_empty());
    let named = format_by_name(output)
        .filter(|_| !to_folder)
        .or(stays_project.then_some(PairFormat::Stockholm));
    let format = format.or(named).unwrap_or(PairFormat::Links);
    let saving = if to_folder {
        Saving::to_folder(collection, format, output)
    } else {
        Saving::to_file(collection, format, output)
    };
    let saving = saving?;
    let inputs: Vec<&PathBuf> = inputs.chain(files::read_from(collection)).collect();
    files::check_distinct(inputs, saving.paths().chain(other_outputs))?;
    for path in saving.paths() {
        if to_folder {
            files::create_parents(path)?;
        }
        // Opening a pipe would use it up.
        if path.is_file() || !path.exists() {
            Output::create(path)?;
        }
    }
    Ok(saving)
}

/// For each pair: its source sentences, a tab, and its target sentences.
fn pair_list(collection: &Collection) -> String {
    let mut text = String::new();
    for document in &collection.documents {
        for n in 0..document.pairs.len() {
            let sides = document.beads.get(n).cloned().unwrap_or_else(|| [vec![n], vec![n]]);
            let [source, target] = sides
                .map(|side| side.iter().map(|n| (n + 1).to_string()).collect::<Vec<_>>().join(" "));
            text.extend([&source, "\t", &target, "\n"]);
        }
    }
    text
}
