//! The files that examples take for granted.

use super::shell::Shell;
use std::collections::HashSet;

/// Names, and the script that makes any of them as `$F`. A script may use other fixtures.
type Table = [(&'static str, &'static str)];

/// From the first 50 pairs of the sample.
#[rustfmt::skip]
const SAMPLE: &Table = &[
    ("source.penn target.penn gold.links", "head -50 \"$CRATE\"/treebanks/sample-en-fr/$F > $F"),
    ("corpus", "mkdir $F; cp source.penn target.penn $F"),
    ("source.nbest", "sed G source.penn | sed '/./s/^/-1.5\t/' > $F"),
    ("target.nbest", "sed G target.penn | sed '/./s/^/-1.5\t/' > $F"),
    ("corpus.en test.en 1.en 2.en test.de", "treelink convert source.penn --to text -o $F"),
    ("corpus.fr test.fr test.es 1.fr 2.fr", "treelink convert target.penn --to text -o $F"),
    ("corpus.en-fr", "paste corpus.en corpus.fr | sed 's/\t/ ||| /' > $F"),
    ("source.conllu", concat!("< corpus.en ", conllu!())),
    ("target.conllu", concat!("< corpus.fr ", conllu!())),
    ("words.tsv", "printf 'printer\\timprimante\\n' > $F"),
    ("links.txt aligned.jsonl project.xml", "treelink align source.penn target.penn -o $F"),
    ("first.xml second.xml", "cp project.xml $F"),
    ("first.review second.review", "treelink review project.xml --author ${F%.*} --work $F"),
    ("corpus.align gold.align 1.align 2.align", "treelink words corpus.en corpus.fr -o $F"),
    ("forward.align reverse.align", "treelink words corpus.en corpus.fr --direction ${F%.*} -o $F"),
    ("en-fr.model", "treelink train source.penn target.penn -o $F"),
    ("fragments.txt", "treelink rules source.penn target.penn --links gold.links --kind fragment -o $F"),
    ("output.txt", "treelink translate --rules fragments.txt test.en -o $F"),
    ("gold.json automatic.json", "treelink translate --rules fragments.txt test.en --json -o $F"),
];

/// From `../shared`, with Apertium.
#[rustfmt::skip]
const APERTIUM: &Table = &[
    ("corpus.spa corpus.cat train.spa train.cat test.spa test.cat", "head -200 \"$CRATE\"/../shared/data/apertium/spa-cat/train.${F#*.} > $F"),
    ("spa-cat.autobil.bin spa-cat.autogen.bin", "ln -s /usr/share/apertium/*/$F ."),
    ("text.lex", concat!("L=spa-cat; < corpus.spa ", tag!())),
    ("corpus.lex train.lex dev.lex", concat!("L=cat-spa; < corpus.cat ", tag!())),
    ("corpus.bil train.bil dev.bil text.bil", "lt-proc -b spa-cat.autobil.bin < text.lex > $F"),
    ("templates.txt", "treelink templates infer train.bil train.lex --dev dev.bil dev.lex -o $F"),
];

/// Every word depends on the first.
macro_rules! conllu {
    () => {
        r#"awk '{ for (i = 1; i <= NF; i++) print i, $i, $i, "X", "_", "_", (i > 1), "dep", "_", "_"
                  print "" }' OFS='\t' > $F"#
    };
}

macro_rules! tag {
    () => {
        r"sed 's#[][\\/^$<>@{}]#\\&#g' | lt-proc /usr/share/apertium/*/$L.automorf.bin |
          apertium-tagger -g /usr/share/apertium/*/$L.prob | apertium-pretransfer > $F"
    };
}
use {conllu, tag};

/// The words of a script, but for those that it first names as an output.
fn inputs(script: &str) -> Vec<&str> {
    let words = script.split(|sign: char| sign.is_whitespace() || "'\";()<|".contains(sign));
    let (mut seen, mut last) = (HashSet::new(), "");
    let words = words.filter(|word| !word.is_empty()).filter_map(|word| word.split('/').next());
    let is_output = |before| matches!(before, "-o" | ">");
    words
        .filter(|&word| seen.insert(word) & !is_output(std::mem::replace(&mut last, word)))
        .collect()
}

fn recipe(table: &Table, name: &str) -> Option<&'static str> {
    table.iter().find(|row| row.0.split(' ').any(|known| known == name)).map(|row| row.1)
}

pub fn need_apertium(script: &str) -> bool {
    inputs(script).iter().any(|name| recipe(APERTIUM, name).is_some())
}

/// Makes those that the script names and the folder lacks.
pub fn provide(shell: &Shell, script: &str) -> Result<(), String> {
    for name in inputs(script) {
        let recipe = recipe(SAMPLE, name).or(recipe(APERTIUM, name));
        if let Some(recipe) = recipe.filter(|_| !shell.path(name).exists()) {
            provide(shell, recipe)?;
            let made = shell.run(&format!("F='{name}'; {recipe}"));
            made.map_err(|output| format!("the fixture {name} failed:\n{output}"))?;
        }
    }
    Ok(())
}
