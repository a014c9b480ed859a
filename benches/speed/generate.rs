//! Seeded inputs: random trees, and their translations.

use fastrand::Rng;
use std::fs::{self, File};
use std::io::{BufWriter, Result, Write};

/// A kind of corpus. Where it holds a number of pairs, its size is the words of a sentence.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Shape {
    /// Sentences of 2 to 32 words, from a Zipf vocabulary of 50,000.
    Usual,
    /// Usual trees over long sentences.
    Long(usize),
    /// All words are sisters.
    Flat(usize),
    /// Each word opens a phrase that runs to the end.
    Deep(usize),
    /// A chain of dependencies that visits the words in random order.
    Crossing(usize),
    /// Half of the words, and a tenth of the labels, occur once.
    Vocabulary,
    /// Usual pairs, two to a file.
    Files,
}

#[derive(Clone, Copy)]
struct Token {
    rank: usize,
    /// Whether it has the rarer of two spellings.
    second: bool,
    /// A word shares this with its translation.
    origin: u64,
}

impl Token {
    fn new(rank: usize, random: &mut Rng) -> Self {
        Self { rank, second: false, origin: random.u64(..) }
    }

    fn tag(self) -> &'static str {
        TAGS[self.rank % TAGS.len()]
    }

    fn text(self, side: usize) -> String {
        spelled(self.rank, side) + if self.second { "x" } else { "" }
    }
}

#[derive(Clone)]
enum Node {
    Word(Token),
    Phrase(usize, Vec<Node>),
}
use Node::{Phrase, Word};

const TAGS: [&str; 8] = ["det", "n", "adj", "vblex", "n", "pr", "adv", "n"];
const LABELS: [&str; 6] = ["NP", "VP", "PP", "AP", "S", "SBAR"];
const WORDS: usize = 50_000;

impl Shape {
    /// The number of pairs, and the words of each if that is fixed.
    fn extent(self, size: usize) -> (usize, Option<usize>) {
        match self {
            Self::Long(pairs) | Self::Flat(pairs) | Self::Deep(pairs) | Self::Crossing(pairs) => {
                (pairs, Some(size))
            }
            _ => (size, None),
        }
    }

    fn tree(self, words: usize, random: &mut Rng) -> Node {
        let is_rare = |random: &mut Rng, share| self == Self::Vocabulary && random.f64() < share;
        if words == 1 {
            let zipf = (WORDS as f64).powf(random.f64()) as usize;
            let rank = if is_rare(random, 0.5) { random.usize(WORDS..1 << 30) } else { zipf };
            return Word(Token::new(rank, random));
        }
        let (first, second) = (random.usize(1..words), random.usize(1..words));
        let sizes = match self {
            Self::Flat(_) => vec![1; words],
            Self::Deep(_) => vec![1, words - 1],
            _ if first < second => vec![first, second - first, words - second],
            _ => vec![first, words - first],
        };
        let labels = if is_rare(random, 0.1) { 1 << 30 } else { LABELS.len() };
        let label = random.usize(..labels);
        Phrase(label, sizes.into_iter().map(|words| self.tree(words, random)).collect())
    }
}

impl Node {
    /// Some words have a second translation, some are dropped or added, and some phrases turn round.
    fn translated(&self, random: &mut Rng) -> Node {
        let Phrase(label, children) = self else {
            return Word(Token { second: random.u8(..6) == 0, ..self.words()[0] });
        };
        let mut children: Vec<_> = children.iter().map(|child| child.translated(random)).collect();
        match random.u8(..16) {
            0 if matches!(children[0], Word(..)) => drop(children.remove(0)),
            1 => children.insert(0, Word(Token::new(random.usize(1..9), random))),
            _ if *label == 3 => children.swap(0, 1),
            _ => {}
        }
        Phrase(*label, children)
    }

    /// Another parse of the same words, in which some phrases are missing.
    fn flattened(self, random: &mut Rng) -> Node {
        let Phrase(label, children) = self else { return self };
        let children = children.into_iter().flat_map(|child| match child.flattened(random) {
            Phrase(_, below) if random.u8(..5) == 0 => below,
            child => vec![child],
        });
        Phrase(label, children.collect())
    }

    fn words(&self) -> Vec<Token> {
        let (mut words, mut open) = (Vec::new(), vec![self]);
        while let Some(node) = open.pop() {
            match node {
                Word(word) => words.push(*word),
                Phrase(_, children) => open.extend(children.iter().rev()),
            }
        }
        words
    }

    fn write(&self, side: usize, out: &mut impl Write) -> Result<()> {
        match self {
            Word(word) => write!(out, "({} {}", word.tag(), word.text(side))?,
            Phrase(label, children) => {
                match LABELS.get(*label) {
                    Some(label) => write!(out, "({label} ")?,
                    None => write!(out, "({} ", spelled(*label, 0).to_uppercase())?,
                }
                children.iter().try_for_each(|child| child.write(side, out))?;
            }
        }
        write!(out, ")")
    }
}

/// Commoner words are shorter, and the two sides share no consonant.
fn spelled(rank: usize, side: usize) -> String {
    let consonants = [b"bdfghjkl", b"mnprstvz"][side];
    let digits = std::iter::successors(Some(rank), |rest| Some(rest / 40).filter(|&rest| rest > 0));
    let letters = digits.flat_map(|rest| [consonants[rest % 8], b"aeiou"[rest % 40 / 8]]);
    letters.map(char::from).collect()
}

/// What [`file`] can write.
pub const FILES: &str = "s/ t/ s.penn t.penn s.nbest t.nbest s.conllu t.conllu s.bil t.lex \
                         system.txt reference.txt text.spa text.cat true.align";

pub fn file(name: &str, shape: Shape, size: usize) -> Result<()> {
    let (pairs, words) = shape.extent(size);
    let side = usize::from(!name.starts_with("s.") && name != "s/" && name != "text.spa");
    let write = |path: &str, mut pairs: std::ops::Range<usize>| {
        let mut out = BufWriter::new(File::create(path)?);
        pairs.try_for_each(|pair| {
            let random = &mut Rng::with_seed(pair as u64);
            let usual = random.usize(1..=16) + random.usize(1..=16);
            let mut tree = shape.tree(words.unwrap_or(usual), random);
            if name == "system.txt" {
                random.u64(..);
            }
            if name == "true.align" {
                let target = tree.translated(random).words();
                for (i, word) in tree.words().iter().enumerate() {
                    let j = target.iter().position(|other| other.origin == word.origin);
                    j.into_iter().try_for_each(|j| write!(out, "{i}-{j} "))?;
                }
                return writeln!(out);
            }
            if side == 1 && name != "t.lex" {
                tree = tree.translated(random);
            }
            sentence(name, tree, side, shape, pair, &mut out)
        })?;
        out.flush()
    };
    if !name.ends_with('/') {
        return write(name, 0..pairs);
    }
    fs::create_dir(name)?;
    (0..pairs)
        .step_by(2)
        .try_for_each(|first| write(&format!("{name}{first}.penn"), first..first + 2))
}

fn sentence(
    name: &str,
    tree: Node,
    side: usize,
    shape: Shape,
    pair: usize,
    out: &mut impl Write,
) -> Result<()> {
    let (words, random) = (tree.words(), &mut Rng::with_seed(!(pair as u64)));
    match name.rsplit('.').next().unwrap_or_default() {
        "txt" => words.iter().try_for_each(|&word| write!(out, "{} ", word.text(side)))?,
        "nbest" => (1..=5).try_for_each(|rank| {
            write!(out, "-{rank}.0\t")?;
            tree.clone().flattened(random).write(side, out)?;
            writeln!(out)
        })?,
        "conllu" => {
            let mut heads: Vec<_> = (0..words.len())
                .map(|n| n.saturating_sub(random.usize(..3)).max(n.min(1)))
                .collect();
            if let Shape::Crossing(_) = shape {
                let mut chain: Vec<_> = (0..words.len()).collect();
                random.shuffle(&mut chain);
                heads[chain[0]] = 0;
                chain.windows(2).for_each(|link| heads[link[1]] = link[0] + 1);
            }
            for ((n, &word), head) in (1..).zip(&words).zip(heads) {
                let (form, tag) = (word.text(side), word.tag());
                writeln!(out, "{n}\t{form}\t{form}\t{tag}\t_\t_\t{head}\tdep\t_\t_")?;
            }
        }
        // In the target, the article and the adjective agree with the noun, which comes between them.
        "bil" | "lex" => {
            for phrase in words.chunks(4).map(|words| [words[0], words[words.len() - 1]]) {
                let [[noun, adjective], [nom, adjectif]] =
                    [0, 1].map(|side| phrase.map(|word| word.text(side)));
                let (gender, number) =
                    (["m", "f"][phrase[0].rank % 2], ["sg", "pl"][random.usize(..2)]);
                let tags = format!("<{gender}><{number}>");
                match side {
                    0 => write!(
                        out,
                        "^the<det>/el<det><GD><ND>$ ^{adjective}<adj>/{adjectif}<adj><GD><ND>$ ^{noun}<n><{number}>/{nom}<n>{tags}$ "
                    )?,
                    _ => write!(out, "^el<det>{tags}$ ^{nom}<n>{tags}$ ^{adjectif}<adj>{tags}$ ")?,
                }
            }
        }
        "spa" | "cat" => {
            for _ in 0..words.len().div_ceil(6) {
                for choices in CLAUSE {
                    write!(out, "{} ", choices[random.usize(..choices.len())][side])?;
                }
                write!(out, ". ")?;
            }
        }
        _ => tree.write(side, out)?,
    }
    writeln!(out)
}

/// A subject, a verb and an object, in Spanish and Catalan.
const CLAUSE: [[[&str; 2]; 3]; 3] = [
    [["El perro", "El gos"], ["Mi hermana", "La meva germana"], ["Su amigo", "El seu amic"]],
    [["compró", "va comprar"], ["busca", "busca"], ["encontró", "va trobar"]],
    [
        ["la señal roja", "el senyal vermell"],
        ["una casa", "una casa"],
        ["los libros", "els llibres"],
    ],
];
