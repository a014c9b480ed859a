//! The files that a command is given.

use crate::Failure;
use crate::console::{Console, count};
use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use treelink::corpus::{MAX_DEPTH, MAX_WORDS, Oversize, ParallelTreebank};
use treelink::format::penn::LeafStyle;
use treelink::format::{Encoding, Format, ReadOptions, Source};
use treelink::pipeline::{
    self, Annotation, Collection, FileOrder, LoadOptions, LoadedText, Pairing, PartSizes, StepCheck,
};
use treelink::{Error, Result};

/// How trees are read.
#[derive(clap::Args)]
pub struct Reading {
    /// The format of the input [default: known from its first bytes and its name]
    #[arg(long, value_name = "FORMAT", ignore_case = true, help_heading = "Input")]
    from: Option<Format>,

    /// The encoding of files that are not UTF-8 and do not say, such as latin1 or gbk
    #[arg(long, value_name = "NAME", value_parser = encoding, help_heading = "Input")]
    encoding: Option<&'static Encoding>,

    /// In Penn brackets, what several words in one bracket are [default: told from the first trees]
    #[arg(long, value_name = "KIND", ignore_case = true, help_heading = "Input")]
    leaves: Option<LeafStyle>,
}

pub fn encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    let spellings = [name.into(), name.replace('_', "-"), name.replace(['-', '_'], "")];
    let found =
        spellings.iter().find_map(|name| Encoding::for_label_no_replacement(name.as_bytes()));
    found.ok_or("no such encoding; try utf-8, latin1, windows-1250, gbk, big5, shift_jis or euc-kr")
}

impl Reading {
    pub fn options(&self) -> ReadOptions {
        ReadOptions { format: self.from, encoding: self.encoding, leaves: self.leaves }
    }

    pub fn load_options(&self) -> LoadOptions {
        let mut options = LoadOptions::default();
        options.read = self.options();
        options
    }
}

/// `SOURCE TARGET`, or files that hold both.
#[derive(clap::Args)]
pub struct Corpus {
    /// A source and a target treebank or tokenised text, or two folders of treebanks; or files that hold both sides
    /// (jsonl, Stockholm TreeAligner, dublin). Gzip is read as it is, and `-` is standard input
    #[arg(required = true, value_name = "SOURCE TARGET")]
    pub paths: Vec<PathBuf>,

    #[command(flatten)]
    reading: Reading,

    /// Which sentences go together [default: position, or a project's own pairs]
    #[arg(long, value_name = "HOW", ignore_case = true, help_heading = "Input")]
    pairs: Option<Pairing>,

    /// Which files of two folders go together
    #[arg(
        long,
        value_name = "HOW",
        default_value = "name",
        ignore_case = true,
        help_heading = "Input"
    )]
    files: FileOrder,

    /// Go on even if sentence lengths say that the sides have slipped out of step
    #[arg(long, help_heading = "Input")]
    no_step_check: bool,
}

impl Corpus {
    pub fn options(&self) -> LoadOptions {
        let mut options = self.reading.load_options();
        (options.pairing, options.file_order) = (self.pairs, self.files);
        options.step_check = if self.no_step_check { StepCheck::Off } else { StepCheck::On };
        options
    }
}

/// Parallel text, or the words of a parallel treebank.
#[derive(clap::Args)]
#[command(mut_arg("paths", |argument| argument.help(
    "Two tokenised text files, or one with `source ||| target` lines, whose tokens may be \
     form|lemma|tag; or any treebanks that `align` takes. `-` is standard input"
)))]
pub struct Sentences {
    #[command(flatten)]
    pub corpus: Corpus,

    /// The input is text, even if it looks like trees
    #[arg(long, help_heading = "Input", conflicts_with = "from")]
    pub text: bool,
}

impl Sentences {
    pub fn load(&self, console: &Console) -> Result<LoadedText> {
        self.load_first(None, console)
    }

    /// With `parts`, only the first is read yet.
    pub fn load_first(&self, parts: Option<PartSizes>, console: &Console) -> Result<LoadedText> {
        let mut options = self.corpus.options();
        options.parts = parts;
        let loaded = pipeline::load_text(&self.corpus.paths, &options, self.text, console)?;
        loaded.trees.iter().for_each(|trees| warn_of_oversize(trees, console));
        Ok(loaded)
    }
}

/// Parses an option's value.
pub fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a number from 0 to 1")
}

pub fn load(paths: &[PathBuf], options: &LoadOptions, console: &Console) -> Result<Collection> {
    load_from(paths, None, options, console)
}

/// Reads a corpus, whose first file may be open already, and warns of what will be left out.
pub fn load_from(
    paths: &[PathBuf],
    first: Option<Source>,
    options: &LoadOptions,
    console: &Console,
) -> Result<Collection> {
    let collection = pipeline::load_from(paths, first, options, console)?;
    console.passed_over(&collection.passed_over);
    if let Some(first) = collection.stale.first() {
        let entries = count(collection.stale.len(), "id");
        console.report(format_args!(
            "warning: the treebanks lack {entries} of the project; the first is at {first}"
        ));
    }
    Ok(collection)
}

/// An input file, with the name that its output gets in a folder.
pub struct Found {
    pub path: PathBuf,
    pub name: PathBuf,
}

/// The files that `paths` name, with each folder's treebanks in its place. There is at least one.
pub fn expand(
    paths: &[PathBuf],
    except: Option<&PathBuf>,
    options: ReadOptions,
    console: &Console,
) -> Result<Vec<Found>> {
    let mut found = Vec::new();
    for path in paths {
        let name =
            Path::new(path.file_name().filter(|&name| name != "-").unwrap_or("stdin".as_ref()));
        if !path.is_dir() {
            found.push(Found { path: path.clone(), name: name.into() });
            continue;
        }
        let listed = pipeline::list_folder(path, except.map(PathBuf::as_path), options)?;
        console.passed_over(&listed.others.iter().map(|file| path.join(file)).collect::<Vec<_>>());
        if listed.treebanks.is_empty() {
            return Err(Error::Job(format!("{} holds no trees", path.display())));
        }
        // Several folders keep their own names, as `cp -r` would.
        let prefix = path.file_name().filter(|_| paths.len() > 1).map_or(Path::new(""), Path::new);
        found.extend(
            listed
                .treebanks
                .iter()
                .map(|file| Found { path: path.join(file), name: prefix.join(file) }),
        );
    }
    Ok(found)
}

/// Names each pair that is too large to align or to give rules.
pub fn warn_of_oversize(collection: &Collection, console: &Console) {
    for (document, tree) in collection.oversize() {
        let (file, line) = (
            document.files[tree.side].display(),
            collection.corpus.sides()[tree.side].line(tree.pair),
        );
        warn_of_tree(
            format_args!("{file}:{line}: pair {}", tree.pair - document.pairs.start + 1),
            tree,
            console,
        );
    }
}

/// The same for a stretch of two files, after `before` pairs.
pub fn warn_of_trees(corpus: &ParallelTreebank, before: usize, console: &Console) {
    for tree in (0..corpus.len()).filter_map(|pair| corpus.oversize(pair)) {
        let (side, pair) = (&corpus.sides()[tree.side], before + tree.pair + 1);
        warn_of_tree(
            format_args!("{}:{}: pair {pair}", side.name, side.line(tree.pair)),
            tree,
            console,
        );
    }
}

pub fn warn_of_tree(place: impl std::fmt::Display, tree: Oversize, console: &Console) {
    let excess = match tree.words > MAX_WORDS {
        true => format!("has {} words, over the limit of {MAX_WORDS}", tree.words),
        false => format!("has a depth of {}, over the limit of {MAX_DEPTH}", tree.depth),
    };
    console.report(format_args!("warning: {place} is left out: this tree {excess}"));
}

/// Whether `-o` names a folder: one that exists, one with a final slash, or, for a job that has
/// several files by nature, a new name without an extension.
pub fn is_folder(output: &Path, is_batch: bool) -> bool {
    let has_slash = output.to_string_lossy().ends_with(std::path::is_separator);
    let is_bare = !output.exists() && output.extension().is_none() && output != Path::new("-");
    output.is_dir() || has_slash || (is_batch && is_bare)
}

/// Makes the folders that `file` will be in.
pub fn create_parents(file: &Path) -> Result<()> {
    let folder = file.parent().unwrap_or(file);
    std::fs::create_dir_all(folder)
        .map_err(|cause| Error::Io { file: folder.display().to_string(), cause })
}

/// The extension of a file's name, before any `.gz`, in lower case.
pub fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').map_or("", |(_, extension)| extension).into()
}

/// Reads links in any format, and warns of those that the corpus has no pair for.
pub fn read_annotation(
    path: &Path,
    corpus: &ParallelTreebank,
    console: &Console,
) -> Result<Annotation> {
    let annotation = Annotation::read(path, corpus)?;
    if annotation.strays > 0 {
        console.report(format_args!(
            "warning: {} has links for {} whose words the corpus lacks",
            path.display(),
            count(annotation.strays, "pair")
        ));
    }
    Ok(annotation)
}

/// Users' text, with nothing that would drive a terminal or break a line.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{FFFD}")
}

/// Leaves memory for the exit to free: millions of small frees on one thread take a while.
pub fn abandon<T>(data: T) {
    std::mem::forget(data);
}

/// The files of `collection` that no output may replace.
pub fn read_from(collection: &Collection) -> impl Iterator<Item = &PathBuf> {
    collection.inputs().filter(|path| path.as_os_str() != "-")
}

/// Refuses to read standard input twice, to write over an input, or to write one file twice.
pub fn check_distinct<'a>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<(), Failure> {
    let is_standard = |path: &&PathBuf| path.as_os_str() == "-";
    let (standard, inputs): (Vec<_>, Vec<_>) = inputs.into_iter().partition(is_standard);
    if standard.len() > 1 {
        return Err(Failure::Usage("only one input can come from standard input".into()));
    }
    // Standard input may be a file too.
    let redirected = standard.first().map(|_| resolve(Path::new("/dev/stdin")));
    let (standard, files): (Vec<_>, Vec<_>) = outputs.into_iter().partition(is_standard);
    if standard.len() > 1 {
        return Err(Failure::Usage("only one result can go to standard output".into()));
    }
    let mut taken: HashSet<_> =
        inputs.into_iter().map(|path| resolve(path)).chain(redirected).collect();
    for output in files.into_iter().filter(|path| path.is_file() || !path.exists()) {
        if !taken.insert(resolve(output)) {
            let reason = "is an input, or would be written twice: that would lose data";
            return Err(Failure::Usage(format!("{} {reason}", output.display())));
        }
    }
    Ok(())
}

/// The one name of a file that may not exist yet, in folders that may not either.
fn resolve(path: &Path) -> PathBuf {
    let step = |mut so_far: PathBuf, part: Component<'_>| {
        match part {
            Component::ParentDir => _ = so_far.pop(),
            part => so_far.push(part),
        }
        so_far.canonicalize().unwrap_or(so_far)
    };
    path.canonicalize().unwrap_or_else(|_| {
        std::path::absolute(path).unwrap_or(path.into()).components().fold(PathBuf::new(), step)
    })
}
