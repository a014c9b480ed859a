//! Telling a file's format from its first bytes and its name.

use super::records::filled_lines;
use super::{bitext, conllu, discbracket, dublin, nbest, psd, xml};

/// A format that trees can be read from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Format {
    /// Penn brackets, in any dialect
    #[cfg_attr(feature = "cli", value(alias = "ptb", alias = "mrg", alias = "brackets"))]
    Penn,
    /// CorpusSearch brackets, as in the Penn historical corpora
    Psd,
    /// Brackets whose words carry their positions
    Discbracket,
    /// NeGra export, version 3 or 4
    #[cfg_attr(feature = "cli", value(alias = "negra", alias = "export3", alias = "export4"))]
    Export,
    /// TIGER-XML
    #[cfg_attr(feature = "cli", value(alias = "tiger"))]
    TigerXml,
    /// Alpino XML
    #[cfg_attr(feature = "cli", value(alias = "alpino"))]
    AlpinoXml,
    /// Moses `<tree>` markup, one tree a line
    #[cfg_attr(feature = "cli", value(alias = "moses"))]
    MosesXml,
    /// CoNLL-U; each head with its dependents becomes a phrase
    Conllu,
    /// Berkeley parser lists: the parses of a sentence, then a blank line
    BerkeleyKbest,
    /// BLLIP parser lists: a count, then a score and a tree for each parse
    BllipNbest,
    /// JSON Lines, with one tree or one aligned pair a line
    Jsonl,
    /// A Stockholm TreeAligner alignment file, which names its two treebanks
    Stockholm,
    /// SubTreeAligner's input or output: a source tree, then its target tree
    Dublin,
    /// Plain text, one tokenised sentence a line
    Text,
}

impl Format {
    /// The name that `--from` takes and `check` reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Penn => "penn",
            Self::Psd => "psd",
            Self::Discbracket => "discbracket",
            Self::Export => "export",
            Self::TigerXml => "tiger-xml",
            Self::AlpinoXml => "alpino-xml",
            Self::MosesXml => "moses-xml",
            Self::Conllu => "conllu",
            Self::BerkeleyKbest => "berkeley-kbest",
            Self::BllipNbest => "bllip-nbest",
            Self::Jsonl => "jsonl",
            Self::Stockholm => "stockholm",
            Self::Dublin => "dublin",
            Self::Text => "text",
        }
    }

    /// The first bytes decide, and the name where they leave it open. `None` if neither says.
    pub(super) fn detect(name: &str, head: &str) -> Option<Self> {
        let named = Self::by_name(name);
        match Self::by_content(head) {
            Some(Self::Penn) if matches!(named, Some(Self::Psd | Self::Dublin)) => named,
            found => found.or(named),
        }
    }

    fn by_name(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        Some(match name.trim_end_matches(".gz").rsplit_once('.')?.1 {
            "penn" | "mrg" | "ptb" | "prd" | "parse" | "tree" | "trees" | "fid" => Self::Penn,
            "psd" => Self::Psd,
            "dbr" | "discbracket" => Self::Discbracket,
            "export" | "negra" => Self::Export,
            "conllu" | "conll" => Self::Conllu,
            "jsonl" => Self::Jsonl,
            "dublin" => Self::Dublin,
            _ => return None,
        })
    }

    /// The first line that only one format can have.
    fn by_content(head: &str) -> Option<Self> {
        if head.trim_ascii_start().starts_with('<')
            && let Some(format) = xml::format(head)
        {
            return Some(format);
        }
        let first = filled_lines(head).next()?;
        if first.strip_prefix('{').is_some_and(|rest| rest.trim_ascii_start().starts_with('"')) {
            return Some(Self::Jsonl);
        }
        filled_lines(head).find_map(|line| {
            if ["#BOS", "#FORMAT", "#BOT"].contains(&line.split_ascii_whitespace().next()?) {
                Some(Self::Export)
            } else if conllu::is_token(line) {
                Some(Self::Conllu)
            } else if line.starts_with("<tree ") {
                Some(Self::MosesXml)
            } else {
                // The source of `TREE ||| TREE` may be a failed parse.
                let line = line.strip_prefix("|||").map_or(line, str::trim_ascii_start);
                ((line.starts_with('(') || nbest::is_scored(line))
                    && is_bracketed(&head[line.as_ptr().addr() - head.as_ptr().addr()..]))
                .then(|| Self::of_brackets(head))
            }
        })
    }

    fn of_brackets(head: &str) -> Self {
        if bitext::holds_tree_pairs(head) {
            Self::Penn
        } else if let Some(list) = nbest::format(head) {
            list
        } else if discbracket::fits(head) {
            Self::Discbracket
        } else if psd::fits(head) {
            Self::Psd
        } else if dublin::fits(head) {
            Self::Dublin
        } else {
            Self::Penn
        }
    }
}

/// Prose has lines that start with a bracket too, but far fewer brackets than words, and does not nest them.
fn is_bracketed(text: &str) -> bool {
    let tokens: Vec<_> = text.split_ascii_whitespace().take(400).collect();
    let closing = tokens.iter().map(|token| token.matches(')').count()).sum::<usize>();
    let labels = tokens
        .iter()
        .filter(|token| token.starts_with('(') && token.len() > 1 && !token.contains(')'))
        .count();
    6 * closing >= tokens.len()
        && (6 * labels >= tokens.len() || tokens.iter().any(|token| token.contains("))")))
}
