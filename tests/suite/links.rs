//! The `links` format, and scoring links against gold.

use crate::support::{assert_mentions, corpus, corpus_of, fault, linked};
use treelink::corpus::ParallelTreebank;
use treelink::eval::{Punctuation, Tally, score_links};
use treelink::format::{Input, links, penn};
use treelink::tree::{Leaf, Tree, TreeBuilder};

fn houses() -> ParallelTreebank {
    corpus(
        "(ROOT (S (NP (D the) (A red) (N house)) (NP (-NONE- *)) (. .)))\n(NP (N yes))",
        "(S (NP (D la) (N casa) (AP (A roja))) (. .))\n(NP (N sí))",
    )
}

fn written(corpus: &ParallelTreebank) -> String {
    let mut text = String::new();
    (0..corpus.len())
        .for_each(|pair| links::write(corpus.trees(pair), &corpus.links()[pair].nodes, &mut text));
    text
}

/// "ruft sie an", with the verb and its particle in one phrase.
pub fn discontinuous() -> Tree {
    let mut builder = TreeBuilder::default();
    builder.open("S");
    builder.open("VP");
    let [verb, particle] =
        [("V", "ruft"), ("PTK", "an")].map(|(tag, word)| builder.leaf(tag, word, Leaf::Word));
    builder.close();
    let subject = builder.leaf("PRO", "sie", Leaf::Word);
    builder.order(vec![verb, subject, particle]);
    builder.finish()
}

#[test]
fn spans_name_nodes_and_are_written_back() {
    let corpus = linked(houses(), "0:4-0:4  1:2?2:3=0.05\t3:4-3:4=.99999\r\n\r\n\r\n");
    let [source, target] = corpus.trees(0);
    let labels =
        corpus.links()[0].nodes.iter().map(|l| [source.label(l.source), target.label(l.target)]);
    assert_eq!(labels.collect::<Vec<_>>(), [["S", "S"], ["A", "AP"], [".", "."]]);
    assert_eq!(written(&corpus), "0:4-0:4=1.0000 1:2?2:3=0.0500 3:4-3:4=1.0000\n\n");
}

#[test]
fn a_discontinuous_yield_is_a_list_of_blocks() {
    let english = penn::parse("(S (PRO she) (V calls))").unwrap();
    let text = "0:1,2:3-1:2=0.5000 1:2-0:1=0.2500\n";
    let corpus = linked(corpus_of(&[[discontinuous(), english]]), text);
    assert_eq!(corpus.trees(0)[0].label(corpus.links()[0].nodes[0].source), "VP");
    assert_eq!(written(&corpus), text);
}

#[test]
fn faulty_links_name_their_place() {
    for (text, place, message) in [
        ("0:3-0:3 0:2-0:1\n\n", (1, 9), "0:2 matches no node in the source tree of pair 1"),
        ("\n0:1-0:9\n", (2, 1), "0:9 matches no node in the target"),
        ("0-0 1-2\n\n", (1, 1), "`0-0` is not a node link"),
        ("0:1-0:1=NaN\n\n", (1, 1), "not between 0 and 1"),
        ("\n\n0:1-0:1\n", (3, 1), "past the last of the 2 pairs"),
    ] {
        let fault = fault(links::read(Input::from_text("f", text), &houses()));
        assert_eq!((fault.line, fault.column), place);
        assert_mentions(&fault.message, &[message]);
    }
    let short = links::read(Input::from_text("f", "0:1-0:1\n"), &houses()).unwrap_err();
    assert_mentions(&short.to_string(), &["f has 1 lines", "2 pairs"]);
}

#[test]
fn scores_on_a_worked_example() {
    let corpus = houses();
    let read = |text| links::read(Input::from_text("f", text), &corpus).unwrap();
    let gold = read("0:3-0:3 0:1-0:1 1:2?2:3 2:3-1:2\n0:1-0:1\n");
    let predicted = read("0:4-0:4 0:3-0:3 1:2-2:3 2:3-0:1 3:4-3:4\n\n");

    // Without the full stop, the link between the sentences is the one between the noun phrases.
    let trimmed = score_links(&corpus, &gold, &predicted, Punctuation::Trim);
    assert_eq!(trimmed.non_lexical, Tally { gold: 1, predicted: 1, correct: 1 });
    assert_eq!(trimmed.lexical, Tally { gold: 4, predicted: 2, correct: 1 });
    let all = trimmed.all();
    assert_eq!((all.precision(), all.recall(), all.f_score()), (2.0 / 3.0, 2.0 / 5.0, 0.5));

    let kept = score_links(&corpus, &gold, &predicted, Punctuation::Keep);
    assert_eq!(kept.all(), Tally { gold: 5, predicted: 5, correct: 2 });
    assert_eq!(Tally::default().f_score(), 0.0);
}
