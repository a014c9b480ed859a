//! Word-translation tables as SubTreeAligner reads them and Moses writes them: on each line a
//! word, the word that is given, and the probability. `NULL` is the empty word.

use super::records::{self, Record, each_line};
use super::{Input, Notes, Output};
use crate::Result;
use crate::corpus::{Bitext, Key, Lexicon, fold_case};
use foldhash::HashMap;

const NULL: &str = "NULL";

/// Reads P(target | source) and P(source | target), for the words that `bitext` has.
///
/// Case is ignored; where that makes two entries one, the higher stands.
pub fn read(inputs: [Input; 2], bitext: &Bitext) -> Result<Lexicon> {
    let keys = bitext.sides().each_ref().map(|text| {
        text.words()
            .names()
            .iter()
            .map(|name| spelling(name))
            .zip(0..)
            .collect::<HashMap<String, Key>>()
    });
    let mut lexicon = Lexicon::default();
    for (given, input) in inputs.into_iter().enumerate() {
        let line = |(): &mut (), record: Record<'_>| {
            let fields: Vec<_> = record.text()?.split_ascii_whitespace().collect();
            let entry = match fields[..] {
                [] => return Ok(None),
                [word, known, p] => p
                    .parse::<f64>()
                    .ok()
                    .filter(|p| (0.0..=1.0).contains(p))
                    .map(|p| (word, known, p)),
                _ => None,
            };
            let (word, known, probability) = entry.ok_or_else(|| {
                record.fault(0, "expected two words and a probability between 0 and 1")
            })?;
            let key = |side: usize, word: &str| match word {
                NULL => Some(None),
                word => keys[side].get(&spelling(&fold_case(word))).copied().map(Some),
            };
            let [source, target] = if given == 0 { [known, word] } else { [word, known] };
            Ok(key(0, source).zip(key(1, target)).map(|words| (<[_; 2]>::from(words), probability)))
        };
        for (words, probability) in records::collect(input, each_line(), line)? {
            let entry = &mut lexicon.entries.entry(words).or_default()[given];
            *entry = entry.max(probability);
        }
    }
    Ok(lexicon)
}

/// A word as it stands in a bracketed tree, in lower case.
fn spelling(word: &str) -> String {
    let mut text = String::new();
    super::penn::escape(word, &mut text, &mut Notes::default());
    text.to_lowercase()
}

/// Writes the table in which the words of side `given` are given, sorted by them.
pub fn write(lexicon: &Lexicon, bitext: &Bitext, given: usize, output: &mut Output) -> Result<()> {
    let name = |side: usize, key: Option<Key>| {
        key.map_or(NULL.into(), |key| spelling(&bitext.sides()[side].words().names()[key as usize]))
    };
    let entries = lexicon.entries.iter().filter(|(_, probabilities)| probabilities[given] > 0.0);
    let mut lines: Vec<_> = entries
        .map(|(words, p)| ([given, 1 - given].map(|side| name(side, words[side])), p[given]))
        .collect();
    lines.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    output.write_items(lines.len(), |n, out| {
        let ([known, word], probability) = &lines[n];
        out.extend([word, " ", known, " ", &probability.to_string(), "\n"]);
    })
}
