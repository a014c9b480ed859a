//! `combine` and `eval words`.

use crate::support::{Scratch, assert_mentions};

#[test]
fn each_symmetrisation_of_a_worked_example() {
    let scratch = Scratch::new();
    // 1-1 touches the intersection; 0-3 has one new word, and 5-5 two.
    scratch.write("f", "0-0 1-1 0-3 5-5\n\n");
    scratch.write("r", "0-0 1-0\n\n");
    for (method, links) in [
        ("intersection", "0-0"),
        ("union", "0-0 0-3 1-0 1-1 5-5"),
        ("grow-diag", "0-0 1-0 1-1"),
        ("grow-diag-final", "0-0 0-3 1-0 1-1 5-5"),
        ("grow-diag-final-and", "0-0 1-0 1-1 5-5"),
    ] {
        for like in ["atools", "moses"] {
            assert_eq!(
                scratch.ok(&format!("combine f r --method {method} --like {like}")),
                format!("{links}\n\n"),
                "{method}"
            );
        }
    }
    assert_eq!(scratch.ok("combine r --invert"), "0-0 0-1\n\n");
}

#[test]
fn votes_keep_sure_and_possible_apart() {
    let scratch = Scratch::new();
    for (file, links) in [("a", "0-0 1-1 2-2\n"), ("b", "0-0 1?1\n"), ("c", "3-3\n")] {
        scratch.write(file, links);
    }
    assert_eq!(scratch.ok("combine a b c --vote 0.67"), "0-0 1?1\n");
    assert_eq!(scratch.ok("combine a b c --vote 1"), "\n");
}

#[test]
fn pharaoh_and_naacl_gold_give_the_same_worked_scores() {
    let scratch = Scratch::new();
    scratch.write("pharaoh", "0-0 1-1 2?2\n0-1\n");
    scratch.write("naacl", "0001 1 1 S\n0001 2 2\n0001 3 3 P\n0002 1 2 S\n0002 2 0 S\n");
    scratch.write("links", "0-0 2-2 0-1\n1-1\n7-7\n");
    for gold in ["pharaoh", "naacl"] {
        let scores = scratch.ok(&format!("eval words --gold {gold} --links links --json"));
        let scores: serde_json::Value = serde_json::from_str(&scores).unwrap();
        for (name, expected) in
            [("precision", 0.5), ("recall", 1.0 / 3.0), ("f", 0.4), ("aer", 4.0 / 7.0)]
        {
            assert!((scores[name].as_f64().unwrap() - expected).abs() < 1e-9, "{name} in {scores}");
        }
    }
}

#[test]
fn words_in_the_report_stay_text() {
    let scratch = Scratch::new();
    scratch.write("text", "<script> b ||| x y z\n");
    scratch.write("gold", "0-0 1-1\n");
    scratch.write("a&b", "0-0 0-1 0-2\n");
    scratch.ok("eval words text --gold gold --links a&b --links gold --report page");
    let page = scratch.read("page");
    assert_mentions(&page, &["a&amp;b", "&lt;script&gt;", "<svg"]);
    assert!(!page.contains("<script"));
}
