//! Times each stage of the main job, in pairs per second.
//!
//! The corpus is the bundled sample, or the two files named by `TREELINK_SOURCE` and
//! `TREELINK_TARGET`.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use std::hint::black_box;
use std::io::sink;
use std::path::PathBuf;
use treelink::corpus::Bitext;
use treelink::extract::RuleKind;
use treelink::format::{
    Input, Notes, Output, ReadOptions, Source, TreeFormat, Writer, jsonl, links, rule_text,
};
use treelink::nodes::{Calibrated, Greedy, Overlap, Published, PublishedScore, Scorer, Weights};
use treelink::pipeline::{
    self, AlignOptions, ConvertOptions, Converter, Linker, LoadOptions, Training, Words,
};
use treelink::words::{glossary, joint};

fn paths() -> [PathBuf; 2] {
    ["source", "target"].map(|side| {
        let given = std::env::var(format!("TREELINK_{}", side.to_uppercase()));
        given.unwrap_or(format!("treebanks/sample-en-fr/{side}.penn")).into()
    })
}

fn stages(criterion: &mut Criterion) {
    let read = || pipeline::load(&paths(), &LoadOptions::default(), &()).unwrap().corpus;
    let mut corpus = read();
    let (pairs, bitext) = (corpus.len(), Bitext::from_treebank(&corpus));
    let model = joint::train(&bitext, &()).1;

    let mut group = criterion.benchmark_group("stage");
    group.throughput(Throughput::Elements(pairs as u64)).sample_size(10);
    group.bench_function("read", |b| b.iter(|| assert_eq!(read().len(), pairs)));
    group.bench_function("intern", |b| b.iter(|| Bitext::from_treebank(&corpus)));
    group.bench_function("word model", |b| b.iter(|| joint::train(&bitext, &())));
    group.bench_function("lexicon", |b| b.iter(|| glossary(&model, &bitext)));
    let lexicon = &glossary(&model, &bitext).counts.lexicon(0);
    let words = Words::Train(&Training::default());
    let linker = Linker::train(&corpus, words, &AlignOptions::default(), &()).unwrap();
    let published = |score| Published { score, lexicon };
    let scorers: [&dyn Scorer; 4] = [
        &Calibrated { habits: linker.habits(), weights: &Weights::default(), threshold: 0.38 },
        &Overlap { floor: 0.2 },
        &published(PublishedScore::Score1),
        &published(PublishedScore::Score2),
    ];
    for scorer in scorers {
        group.bench_function(format!("score and search, {}", scorer.name()), |b| {
            b.iter(|| {
                pipeline::link_nodes(&mut corpus, &bitext, &model, scorer, &Greedy::default(), &())
            });
        });
    }

    let mut align =
        || assert!(pipeline::align(&mut corpus, &AlignOptions::default(), &()).links > 0);
    align();
    group.bench_function("align", |b| b.iter(&mut align));
    let extract = || pipeline::extract_rules(&corpus, RuleKind::Synchronous, &()).rules;
    group.bench_function("count rules", |b| b.iter(extract));
    let rules = extract();
    let mut write = |name: &str, count: usize, render: &(dyn Fn(usize, &mut String) + Sync)| {
        let run = || Output::new("sink", sink()).write_items(black_box(count), render).unwrap();
        group.bench_function(format!("write {name}"), |b| b.iter(run));
    };
    write("links", pairs, &|n, out| links::write(corpus.trees(n), &corpus.links()[n].nodes, out));
    write("jsonl", pairs, &|n, out| jsonl::write(corpus.trees(n), &corpus.links()[n], out));
    write("rules", rules.len(), &|n, out| rule_text::write(&rules[n], out));
}

/// Each format is read and written as brackets, in bytes of input per second.
fn formats(criterion: &mut Criterion) {
    let trees = Source::open(&paths()[0], ReadOptions::default())
        .unwrap()
        .read_treebank(&())
        .unwrap()
        .trees;
    let mut group = criterion.benchmark_group("convert");
    use TreeFormat::{Discbracket, Export4, Jsonl, MosesXml, Penn, Psd, TigerXml};
    for format in [Penn, Psd, Discbracket, Export4, TigerXml, MosesXml, Jsonl] {
        let writer = Writer::new(format);
        let mut text = writer.header(None, trees.iter());
        (1..)
            .zip(&trees)
            .for_each(|(n, tree)| writer.write(tree, n, &mut text, &mut Notes::default()));
        text += writer.footer();
        let (name, options) = (format!("f.{}", format.extension()), ConvertOptions::new(Penn));
        let convert = || {
            let mut converter = Converter::new(&options, 1, Output::new("sink", sink()));
            converter
                .add(Source::new(Input::from_text(&name, &*text), None).unwrap(), &|_| (), &())
                .unwrap();
            assert_eq!(converter.finish().unwrap().trees, trees.len());
        };
        group.throughput(Throughput::Bytes(text.len() as u64)).sample_size(10);
        group.bench_function(format!("{format:?}"), |b| b.iter(convert));
    }
}

criterion_group!(benches, stages, formats);
criterion_main!(benches);
