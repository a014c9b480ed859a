//! Finds the commands of a page.
//!
//! A code block, indented or fenced as `sh`, is a script if it calls `treelink`. A block fenced as
//! `text` is the output of the script before it.

use regex::Regex;
use std::sync::LazyLock;

pub struct Page {
    pub name: String,
    pub blocks: Vec<Block>,
    /// Commands in running text, which may be incomplete.
    pub mentions: Vec<String>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Block {
    pub script: String,
    pub output: String,
}

/// A template file begins with `treelink templates 1`, which is no call.
static CALL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)(^|[\s"'(|])treelink +(-|[a-z-]+($|[^a-z -]| +[^1 ]| +1\S))"#).unwrap()
});

impl Page {
    pub fn from_markdown(name: &str, text: &str) -> Self {
        let (mut blocks, mut prose) = (Vec::<Block>::new(), String::new());
        let mut lines = text.lines().peekable();
        while let Some(line) = lines.next() {
            let mut code = Vec::new();
            let language = line.trim_start().strip_prefix("```");
            if language.is_some() {
                code.extend(lines.by_ref().take_while(|line| line.trim() != "```"));
            } else if line.starts_with("    ") {
                let more = || lines.next_if(|line| line.starts_with("    ") || line.is_empty());
                code.extend([line].into_iter().chain(std::iter::from_fn(more)));
                code.iter_mut().for_each(|line| *line = line.get(4..).unwrap_or_default());
            } else {
                prose += &format!("{line} ");
                continue;
            }
            let code = code.join("\n");
            let script = without_cargo(code.trim_end());
            if language == Some("text") {
                blocks.last_mut().expect("output follows a command").output += &(code + "\n");
            } else if CALL.is_match(&script) {
                let is_shell = matches!(language, None | Some("" | "sh" | "bash"));
                assert!(is_shell, "{name}: no shell can run\n{script}");
                blocks.push(Block { script, output: String::new() });
            }
        }
        let spans = prose.split('`').skip(1).step_by(2);
        let mentions = spans.filter(|span| span.starts_with("treelink ")).map(Into::into).collect();
        Self { name: name.into(), blocks, mentions }
    }

    pub fn from_help(command: &str, help: &str) -> Self {
        let examples =
            section(help, "Examples:").join("\n").replace("\\\n", "").replace("|\n", "|");
        let block = |line: &str| Block { script: line.into(), ..Block::default() };
        let blocks = examples.lines().map(block).collect();
        Self { name: format!("treelink {command} --help"), blocks, mentions: Vec::new() }
    }
}

/// The lines of a `--help` under this heading.
pub fn section<'a>(help: &'a str, heading: &str) -> Vec<&'a str> {
    let lines = help.lines().skip_while(|&line| line != heading).skip(1);
    lines.map_while(|line| line.strip_prefix("  ")).collect()
}

/// A test must not build, test or install the crate again.
fn without_cargo(script: &str) -> String {
    let script = script.replace("cargo run --release --", "treelink");
    Vec::from_iter(script.lines().filter(|line| !line.starts_with("cargo "))).join("\n")
}

#[test]
fn commands_are_found_wherever_they_stand() {
    let text = "Use `--to` with `treelink\nconvert`.\n\n    cat a |\n      treelink words -\n\n\
                It gives\n\n```text\n0-0\n```\n\n    0:1-0:1\n\n```\ntreelink templates 1\n```\n\n\
                ```sh\nsrun 'treelink sample'\n```\n\n    \
                cargo run --release -- man\n    cargo test\n";
    let page = Page::from_markdown("page", text);
    let block = |script: &str, output: &str| Block { script: script.into(), output: output.into() };
    let expected = [
        block("cat a |\n  treelink words -", "0-0\n"),
        block("srun 'treelink sample'", ""),
        block("treelink man", ""),
    ];
    assert_eq!(page.blocks, expected);
    assert_eq!(page.mentions, ["treelink convert"]);
}
