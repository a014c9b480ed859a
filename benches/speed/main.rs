//! Times every subcommand and the library's entry points; see `docs/speed.md`.

mod generate;
mod jobs;
mod library;
mod measure;

use clap::Parser;
use generate::Shape;
use measure::Cost;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Error, Result, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;

const TREELINK: &str = env!("CARGO_BIN_EXE_treelink");

/// Below so many CPU seconds, growth is noise.
const MEASURABLE: f64 = 0.05;

/// Time every subcommand, and the library's entry points
#[derive(Parser)]
#[command(bin_name = "cargo bench --")]
struct Options {
    /// Run only the jobs whose input and command match one of these regular expressions
    filter: Vec<regex::Regex>,

    /// Multiply each size by this
    #[arg(long, default_value_t = 1.0)]
    scale: f64,

    /// A job fails if it takes more seconds than this
    #[arg(long, value_name = "SECONDS", default_value_t = 300)]
    limit: u64,

    /// Use the first pairs of these treebanks in place of the usual generated ones
    #[arg(long, num_args = 2, value_names = ["SOURCE", "TARGET"])]
    corpus: Vec<PathBuf>,

    /// Also time `--encoder` with this model: a name on the hub, or an absolute path
    #[arg(long, value_name = "NAME")]
    encoder: Option<String>,

    /// Keep the inputs and outputs in this folder, for profiling, and reuse those that it has
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,

    /// `cargo bench` passes this, and `cargo test` does not.
    #[arg(long, hide = true)]
    bench: bool,

    #[arg(long, hide = true)]
    entry: Option<String>,

    /// The generator runs as a child, because no child's peak memory is less than its parent's.
    #[arg(long, hide = true)]
    generate: Option<String>,
}

/// One input at one size, with its files.
struct Bench<'a> {
    options: &'a Options,
    shape: Shape,
    size: usize,
    folder: PathBuf,
}

impl Bench<'_> {
    /// Makes what `job` reads, and then times it.
    fn run(&self, job: &str) -> Result<Cost> {
        let (reads, written) = job.split_once(" -o ").unwrap_or((job, ""));
        fs::create_dir_all(&self.folder)?;
        let mut command = Command::new(TREELINK);
        if let Some(entry) = job.split(' ').next().filter(|name| name.contains("::")) {
            command = Command::new(std::env::current_exe()?);
            command.args(["--entry", entry]);
            ["s.penn", "t.penn"].into_iter().try_for_each(|name| self.provide(name))?;
        } else {
            let encoder = self.options.encoder.as_deref().unwrap_or_default();
            command.args(job.split(' ').map(|word| if word == "ENCODER" { encoder } else { word }));
        }
        reads.split(' ').try_for_each(|word| self.provide(word))?;
        // A review would go on from its earlier work, and later jobs must not read half a folder.
        let remove = || match self.folder.join(written) {
            path if written.is_empty() || !path.exists() => Ok(()),
            path if path.is_dir() => fs::remove_dir_all(path),
            path => fs::remove_file(path),
        };
        remove()?;
        self.measure(&mut command).or_else(|error| remove().and(Err(error)))
    }

    fn measure(&self, command: &mut Command) -> Result<Cost> {
        measure::run(command.current_dir(&self.folder), Duration::from_secs(self.options.limit))
    }

    fn provide(&self, name: &str) -> Result<()> {
        let side = ["s.penn", "t.penn"].iter().position(|&file| file == name);
        let real = side.and_then(|side| self.options.corpus.get(side));
        if self.folder.join(name).exists() {
            Ok(())
        } else if let Some(maker) = jobs::maker(name) {
            self.run(maker).map(drop).map_err(|error| Error::other(format!("{maker}: {error}")))
        } else if let Some(path) = real.filter(|_| self.shape == Shape::Usual) {
            head(path, self.size, &self.folder.join(name))
        } else if name == "test.txt" {
            self.provide("s.txt")?;
            head(&self.folder.join("s.txt"), 50, &self.folder.join(name))
        } else if generate::FILES.split(' ').any(|file| file == name) {
            let order = serde_json::to_string(&(name, self.shape, self.size))?;
            self.measure(Command::new(std::env::current_exe()?).args(["--generate", &order]))
                .map(drop)
        } else {
            Ok(())
        }
    }
}

fn lines(path: &Path) -> Result<impl Iterator<Item = Result<String>>> {
    Ok(BufReader::new(File::open(path)?).lines())
}

fn head(from: &Path, count: usize, to: &Path) -> Result<()> {
    let mut out = BufWriter::new(File::create(to)?);
    lines(from)?.take(count).try_for_each(|line| writeln!(out, "{}", line?))?;
    out.flush()
}

/// Rewrites the real corpus with one tree a line, and returns its number of pairs.
fn import(options: &mut Options, root: &Path) -> Result<usize> {
    let (mut pairs, limit) = (usize::MAX, Duration::from_secs(options.limit));
    for (path, name) in options.corpus.iter_mut().zip(["source.penn", "target.penn"]) {
        let given = std::mem::replace(path, root.join(name));
        measure::run(Command::new(TREELINK).arg("convert").arg(given).arg("-o").arg(&path), limit)?;
        pairs = pairs.min(lines(path)?.count());
    }
    Ok(pairs)
}

/// Why `job` cannot run here.
fn lacks(job: &str, options: &Options) -> Option<&'static str> {
    let has_pair = || {
        let modes = Command::new("apertium").arg("-l").output();
        modes.is_ok_and(|modes| String::from_utf8_lossy(&modes.stdout).contains("spa-cat"))
    };
    let encoder = job.contains("ENCODER") && options.encoder.is_none();
    let apertium = job.contains("spa-cat") && !has_pair();
    encoder.then_some("--encoder").or(apertium.then_some("Apertium with spa-cat"))
}

/// Prints a row for each job, and returns the number that failed.
fn time_all(mut options: Options) -> Result<usize> {
    let temporary = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let root = options.keep.clone().unwrap_or(temporary.path().into());
    fs::create_dir_all(&root)?;
    let (most, options) = (import(&mut options, &root)?, &options);
    let (mut growths, mut failures) = (Vec::new(), 0);
    println!("100 pairs    size   CPU s  wall s      MB  CPU growth  MB growth  input: job");
    for &(shape, full, jobs) in jobs::JOBS {
        let input = format!("{shape:?}").to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
        let size = ((full as f64 * options.scale) as usize).max(20);
        let size = if shape == Shape::Usual { size.min(most) } else { size };
        for job in jobs {
            let name = format!("{input}: {job}");
            if !options.filter.is_empty() && !options.filter.iter().any(|f| f.is_match(&name)) {
                continue;
            }
            if let Some(lacking) = lacks(job, options) {
                println!("skipped, as it needs {lacking}: {name}");
                continue;
            }
            let time = |size| {
                Bench {
                    options,
                    shape,
                    size,
                    folder: root.join(format!("{shape:?}-{size}").replace(['(', ')'], "")),
                }
                .run(job)
            };
            let row = || {
                let small = (shape == Shape::Usual).then(|| time(100)).transpose()?;
                let small = small.map_or(String::new(), |cost| format!("{:.3}", cost.cpu));
                if full == 0 {
                    return Ok((format!("{small:>9}{:55}", ""), None));
                }
                let (tenth, Cost { cpu, wall, megabytes }) = (time(size / 10)?, time(size)?);
                let growth = (cpu >= MEASURABLE).then_some(cpu / tenth.cpu);
                let shown = growth.map_or(String::new(), |growth| format!("{growth:.1}"));
                let more = megabytes / tenth.megabytes;
                let row = format!(
                    "{small:>9}{size:8}{cpu:8.2}{wall:8.2}{megabytes:8.0}{shown:>12}{more:11.1}"
                );
                Ok::<_, Error>((row, growth))
            };
            match row() {
                Ok((row, growth)) => {
                    let row = format!("{row}  {name}");
                    println!("{row}");
                    growths.extend(growth.map(|growth| (growth, row)));
                }
                Err(error) => {
                    println!("FAILED  {name}: {error}");
                    failures += 1;
                }
            }
        }
    }
    growths.sort_by(|a, b| a.0.total_cmp(&b.0));
    println!("\nThe worst growth at ten times the size:");
    growths[growths.len().saturating_sub(15)..].iter().for_each(|(_, row)| println!("{row}"));
    Ok(failures)
}

fn main() -> std::result::Result<ExitCode, Box<dyn std::error::Error>> {
    let options = Options::parse();
    if let Some(entry) = &options.entry {
        library::call(entry)?;
    } else if let Some(order) = &options.generate {
        let (name, shape, size): (String, _, _) = serde_json::from_str(order)?;
        // It recurses into deep trees.
        let thread = std::thread::Builder::new().stack_size(1 << 30);
        thread.spawn(move || generate::file(&name, shape, size))?.join().expect("no panic")?;
    } else if options.bench
        && let failures @ 1.. = time_all(options)?
    {
        eprintln!("error: {failures} of the jobs failed");
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}
