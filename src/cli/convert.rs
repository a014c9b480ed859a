//! `treelink convert`

use crate::console::{Console, count};
use crate::files::{self, Reading};
use crate::{Failure, align};
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use treelink::format::{Output, Source, TreeFormat};
use treelink::pipeline::{self, ConvertOptions, Converted, Converter, PairFormat};
use treelink::tree::Transform;
use treelink::{Error, Fault, Progress, Result};

/// Convert treebanks from one format to another, and transform their trees
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Files or folders; `-` is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    paths: Vec<PathBuf>,

    /// The format to write [default: by PATH's extension, else that of the input]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<To>,

    /// One file for all trees (compressed if it ends in .gz), or a folder that mirrors the input
    #[arg(short, long, value_name = "PATH", default_value = "-")]
    output: PathBuf,

    /// Write brackets over several lines, indented, and not one tree a line
    #[arg(long)]
    pretty: bool,

    /// Report a faulty tree and write an empty one in its place; report and drop text outside trees
    #[arg(long)]
    keep_going: bool,

    /// Of an n-best list, write only the first parse of each sentence
    #[arg(long)]
    best: bool,

    /// Of a file that holds both sides of a corpus, write the trees of this side
    #[arg(long, ignore_case = true)]
    side: Option<Side>,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    transforms: Transforms,
}

const EXAMPLES: &str = "\
Examples:
  treelink convert tiger.xml --to penn -o tiger.penn
  treelink convert wsj/ --strip-functions --remove-empty -o clean/
  treelink convert parses.txt --keep-going --to text
  treelink convert project.xml --to links";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum To {
    #[value(alias = "ptb", alias = "mrg", alias = "brackets")]
    Penn,
    Psd,
    Discbracket,
    #[value(alias = "export4", alias = "negra")]
    Export,
    Export3,
    #[value(alias = "tiger")]
    TigerXml,
    #[value(alias = "moses")]
    MosesXml,
    Jsonl,
    Text,
    Tagged,
    Links,
    Stockholm,
    Dublin,
    DublinInput,
}

impl To {
    /// As a format for trees, and as one for pairs.
    pub fn formats(self) -> (Option<TreeFormat>, Option<PairFormat>) {
        let trees = |format| (Some(format), None);
        match self {
            Self::Penn => trees(TreeFormat::Penn),
            Self::Psd => trees(TreeFormat::Psd),
            Self::Discbracket => trees(TreeFormat::Discbracket),
            Self::Export => trees(TreeFormat::Export4),
            Self::Export3 => trees(TreeFormat::Export3),
            Self::TigerXml => trees(TreeFormat::TigerXml),
            Self::MosesXml => trees(TreeFormat::MosesXml),
            Self::Text => trees(TreeFormat::Text),
            Self::Tagged => trees(TreeFormat::Tagged),
            Self::Jsonl => (Some(TreeFormat::Jsonl), Some(PairFormat::Jsonl)),
            Self::Links => (None, Some(PairFormat::Links)),
            Self::Stockholm => (None, Some(PairFormat::Stockholm)),
            Self::Dublin => (None, Some(PairFormat::Dublin)),
            Self::DublinInput => (None, Some(PairFormat::DublinInput)),
        }
    }

    pub fn by_extension(path: &Path) -> Option<Self> {
        let extension = files::extension(path);
        let name = match extension.as_str() {
            "dbr" => "discbracket",
            "xml" => "tiger",
            "text" | "tagged" => return None,
            other => other,
        };
        clap::ValueEnum::from_str(name, true).ok()
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    Source,
    Target,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Transforms, applied in this order")]
struct Transforms {
    /// Undo --binarize: remove phrases whose label holds `|<` or starts with `@`
    #[arg(long, alias = "unbinarise")]
    unbinarize: bool,
    /// Undo --collapse-unary
    #[arg(long)]
    expand_unary: bool,
    /// Strip function tags, indices and edge labels: NP-SBJ-1 becomes NP
    #[arg(long)]
    strip_functions: bool,
    /// Remove empty elements, and phrases that hold nothing else
    #[arg(long)]
    remove_empty: bool,
    /// Remove a bare outer bracket, ROOT, TOP, VROOT or S1 that has one child
    #[arg(long)]
    drop_root: bool,
    /// Merge unary chains of phrases: S over VP becomes S+VP
    #[arg(long)]
    collapse_unary: bool,
    /// Put each tree under a root, or rename its wrapper; --add-root= gives a bare bracket
    #[arg(long, value_name = "LABEL", num_args = 0..=1, require_equals = true, default_missing_value = "ROOT")]
    add_root: Option<String>,
    /// Give each phrase at most two children, adding phrases such as NP|<JJ-NN>
    #[arg(long, alias = "binarise")]
    binarize: bool,
    /// Number sentences and nodes afresh, as when joining files
    #[arg(long)]
    renumber: bool,
}

impl Transforms {
    fn list(&self) -> Vec<Transform> {
        let chosen = [
            self.unbinarize.then_some(Transform::Unbinarize),
            self.expand_unary.then_some(Transform::ExpandUnary),
            self.strip_functions.then_some(Transform::StripFunctions),
            self.remove_empty.then_some(Transform::RemoveEmpty),
            self.drop_root.then_some(Transform::DropRoot),
            self.collapse_unary.then_some(Transform::CollapseUnary),
            self.add_root.clone().map(Transform::AddRoot),
            self.binarize.then_some(Transform::Binarize),
            self.renumber.then_some(Transform::Renumber),
        ];
        chosen.into_iter().flatten().collect()
    }
}

impl Arguments {
    pub fn run(&self, console: &Console) -> Result<(), Failure> {
        files::check_distinct(&self.paths, [])?;
        let is_batch = self.paths.len() > 1 || self.paths[0].is_dir();
        let to_folder = files::is_folder(&self.output, is_batch);
        let (holds_pairs, first) = self.look_at_first()?;
        let named = To::by_extension(&self.output).filter(|_| !to_folder);
        let is_project = holds_pairs && self.side.is_none() && named == Some(To::TigerXml);
        let (trees, pairs) = self
            .to
            .or(if is_project { Some(To::Stockholm) } else { named })
            .map_or((None, None), To::formats);
        match (self.side, trees, pairs) {
            (Some(_), None, Some(_)) => {
                return Err(Failure::Usage(
                    "--side writes trees, so --to must name a format for trees".into(),
                ));
            }
            (Some(side), ..) => {
                return self.one_side(
                    first,
                    side,
                    trees.unwrap_or(TreeFormat::Penn),
                    to_folder,
                    console,
                );
            }
            (None, _, Some(format)) if trees.is_none() || holds_pairs => {
                return self.pairs(first, format, console);
            }
            (None, ..) if holds_pairs => {
                let advice =
                    "choose one with --side, or convert to links, jsonl, stockholm or dublin";
                return Err(Failure::Usage(format!(
                    "{} holds both sides of a corpus; {advice}",
                    self.paths[0].display()
                )));
            }
            _ => {}
        }

        let inputs = files::expand(
            &self.paths,
            to_folder.then_some(&self.output),
            self.reading.options(),
            console,
        )?;
        console.begin("converting", None);
        if self.output == Path::new("-") {
            console.clear();
        }
        let (done, failed) = match to_folder {
            true => self.mirror(&inputs, first, trees, console)?,
            false => (self.join(&inputs, first, trees, console)?, 0),
        };
        report(&done, inputs.len() - failed, console);
        if failed > 0 {
            console.report(format_args!("error: {} could not be converted", count(failed, "file")));
            return Err(Failure::Reported);
        }
        Ok(())
    }

    /// Whether the first input, or all of its folder, holds both sides of a corpus. A pipe is handed on open.
    fn look_at_first(&self) -> Result<(bool, Option<Source>)> {
        let (path, options) = (&self.paths[0], self.reading.options());
        let files: Vec<_> = match path.is_dir() {
            true => pipeline::list_folder(path, Some(&self.output), options)?
                .treebanks
                .iter()
                .map(|file| path.join(file))
                .collect(),
            false if path.is_file() => vec![path.clone()],
            false => {
                return Source::open(path, options)
                    .map(|source| (source.is_parallel(), Some(source)));
            }
        };
        let is_parallel =
            |file: &PathBuf| Source::open(file, options).is_ok_and(|source| source.is_parallel());
        Ok((!files.is_empty() && files.iter().all(is_parallel), None))
    }

    fn options(&self, format: TreeFormat) -> ConvertOptions {
        let mut options = ConvertOptions::new(format);
        (options.pretty, options.keep_going, options.best_only) =
            (self.pretty, self.keep_going, self.best);
        options.transforms = self.transforms.list();
        options
    }

    fn open(&self, open: Option<Source>, input: &files::Found) -> Result<Source> {
        open.map_or_else(|| Source::open(&input.path, self.reading.options()), Ok)
    }

    /// Without a format, that of `source` is written.
    fn options_for(&self, format: Option<TreeFormat>, source: &Source) -> Result<ConvertOptions> {
        let unwritable = || {
            Error::Arguments(format!(
                "{}: {} cannot be written; name a format with --to",
                source.name(),
                source.format().name()
            ))
        };
        Ok(self.options(format.or(TreeFormat::like(source.format())).ok_or_else(unwritable)?))
    }

    /// All inputs into one output. A fault leaves no output, since the trees after it would be out of step.
    fn join(
        &self,
        inputs: &[files::Found],
        first: Option<Source>,
        format: Option<TreeFormat>,
        console: &Console,
    ) -> Result<Converted, Failure> {
        files::check_distinct(inputs.iter().map(|input| &input.path), [&self.output])?;
        let first = self.open(first, &inputs[0])?;
        let (options, mut first) = (self.options_for(format, &first)?, Some(first));
        let mut converter = Converter::new(&options, inputs.len(), Output::create(&self.output)?);
        for input in inputs {
            converter.add(
                self.open(first.take(), input)?,
                &|fault| warn(fault, console),
                console,
            )?;
        }
        Ok(converter.finish()?)
    }

    /// One output for each input. Returns the totals, and the number of files that failed.
    fn mirror(
        &self,
        inputs: &[files::Found],
        first: Option<Source>,
        format: Option<TreeFormat>,
        console: &Console,
    ) -> Result<(Converted, usize), Failure> {
        let name = |input: &files::Found| {
            format.map_or(input.name.clone(), |format| {
                pipeline::renamed(&input.name, format.extension())
            })
        };
        let outputs: Vec<_> = inputs.iter().map(|input| self.output.join(name(input))).collect();
        files::check_distinct(inputs.iter().map(|input| &input.path), &outputs)?;
        let convert = |((input, output), open): ((&files::Found, &PathBuf), Option<Source>)| {
            let source = self.open(open, input)?;
            let options = self.options_for(format, &source)?;
            files::create_parents(output)?;
            let mut converter = Converter::new(&options, 1, Output::create(output)?);
            converter.add(source, &|fault| warn(fault, console), console)?;
            converter.finish()
        };
        let open: Vec<_> = [first].into_iter().chain(inputs[1..].iter().map(|_| None)).collect();
        let (mut total, mut failed) = (Converted::default(), 0);
        for result in inputs.par_iter().zip(&outputs).zip(open).map(convert).collect::<Vec<_>>() {
            failed += usize::from(result.is_err());
            result.map_or_else(
                |error| console.report(format_args!("error: {error}")),
                |done| total.merge(&done),
            );
        }
        Ok((total, failed))
    }

    fn one_side(
        &self,
        first: Option<Source>,
        side: Side,
        format: TreeFormat,
        to_folder: bool,
        console: &Console,
    ) -> Result<(), Failure> {
        let collection =
            files::load_from(&self.paths, first, &self.reading.load_options(), console)?;
        let own_file = |document: &pipeline::Document| {
            (
                self.output.join(pipeline::renamed(&document.name, format.extension())),
                document.pairs.clone(),
            )
        };
        let outputs: Vec<_> = match to_folder {
            true => collection.documents.iter().map(own_file).collect(),
            false => vec![(self.output.clone(), 0..collection.corpus.len())],
        };
        files::check_distinct(
            self.paths.iter().chain(files::read_from(&collection)),
            outputs.iter().map(|output| &output.0),
        )?;
        console.clear();
        let (options, mut total) = (self.options(format), Converted::default());
        for (path, pairs) in outputs {
            to_folder.then(|| files::create_parents(&path)).transpose()?;
            let mut converter = Converter::new(&options, 1, Output::create(path)?);
            converter.write(None, &collection.corpus.sides()[side as usize].trees[pairs])?;
            total.merge(&converter.finish()?);
        }
        report(&total, collection.documents.len(), console);
        Ok(())
    }

    /// From one format for links to another, with no aligning.
    fn pairs(
        &self,
        first: Option<Source>,
        format: PairFormat,
        console: &Console,
    ) -> Result<(), Failure> {
        if !self.transforms.list().is_empty() {
            return Err(Failure::Usage(
                "transforms would change the nodes that links name; take the trees out with --side"
                    .into(),
            ));
        }
        let collection =
            files::load_from(&self.paths, first, &self.reading.load_options(), console)?;
        let saving = align::plan_saving(
            &collection,
            Some(format),
            &self.output,
            self.paths.iter(),
            Vec::new(),
        )?;
        console.clear();
        console.notes(&saving.save(&collection, Vec::new())?);
        let links = collection.corpus.links().iter().map(|links| links.nodes.len()).sum();
        console.summary(format_args!(
            "{}, {}",
            count(collection.corpus.len(), "pair"),
            count(links, "link")
        ));
        Ok(())
    }
}

fn warn(fault: &Fault, console: &Console) {
    console.report(format_args!("warning: {fault}"));
}

fn report(done: &Converted, files: usize, console: &Console) {
    console.notes(&done.notes);
    let faults = if done.faults > 0 {
        format!(", {} passed over", count(done.faults, "fault"))
    } else {
        String::new()
    };
    console.summary(format_args!(
        "{}, {}{faults}",
        count(files, "file"),
        count(done.trees, "tree")
    ));
}
