//! Comparing and adjudicating.

use super::*;
use crate::support::assert_mentions;

/// Both link the roots and the first words; they differ on one link, and on the type of another.
fn two_annotators() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("s.penn", "(S (A a) (B b) (C c))\n(S (A a) (B b))");
    scratch.write("t.penn", "(S (A a) (B b) (C c))\n(S (A a) (B b))");
    for (name, kind, last) in
        [("first", "good", accept(3, 3, "good")), ("second", "fuzzy", reject(3, 3))]
    {
        let served =
            Served::new(&scratch, &format!("s.penn t.penn --author {name} --work {name}.review"));
        for action in
            [accept(0, 0, "good"), accept(1, 1, "good"), accept(2, 2, kind), last, step("finish")]
        {
            served.edit(0, action);
        }
        served.edit(1, reject(0, 0));
    }
    scratch
}

#[test]
fn an_adjudicator_starts_from_what_both_made() {
    let scratch = two_annotators();
    let both = "s.penn t.penn --compare first.review --compare second.review --author third";
    let served = Served::new(&scratch, both);
    let comparison = &served.ask("session", None)["comparison"];
    assert_eq!((&comparison["pairs"], &comparison["agreement"]), (&json!(1), &json!(6.0 / 7.0)));
    let pair = served.pair(0);
    assert_eq!(
        [0, 1, 2, 3].map(|n| status(&pair, n, n)),
        ["proposed", "proposed", "disputed", "disputed"]
    );
    assert_eq!(line(&pair["lines"], 3, 3)["votes"], json!(["good", null]));
    assert_eq!(status(&served.edit(0, accept(2, 2, "fuzzy")), 2, 2), "accepted");
    drop(served);

    let served = Served::new(&scratch, both);
    assert_eq!(served.search("is:disputed"), [0]);
    assert_eq!(served.edit(0, step("finish"))["counts"]["disputed"], 0);
    let links = scratch.ok("review s.penn t.penn --finished-only");
    assert_eq!(links, "0:3-0:3=1.0000 0:1-0:1=1.0000 1:2?1:2=1.0000\n\n");
}

#[test]
fn own_work_is_compared_with_a_journal_or_any_export() {
    let scratch = two_annotators();
    for file in ["second.review", "second.jsonl", "second.xml", "second.links"] {
        if !file.ends_with("review") {
            scratch.ok(&format!(
                "review s.penn t.penn --work second.review --finished-only -o {file}"
            ));
        }
        let run = scratch
            .run(&format!("review s.penn t.penn --work first.review --compare {file} --to links"));
        assert_mentions(&run.err, &["agreement F 85.7 on 1 pair, 1 in dispute"]);
    }
    let served = Served::new(&scratch, "s.penn t.penn --work first.review --compare second.review");
    assert_eq!(status(&served.pair(0), 3, 3), "disputed");
    assert_eq!(status(&served.edit(0, accept(3, 3, "good")), 3, 3), "accepted");
}

#[test]
fn half_done_pairs_of_an_export_are_not_compared() {
    let scratch = Scratch::new();
    for (name, action) in [("first", step("finish")), ("second", accept(9, 9, "good"))] {
        let served = Served::new(&scratch, &format!("s.penn t.penn --work {name}.review"));
        served.edit(0, action);
        served.edit(1, step("finish"));
    }
    for file in ["second.jsonl", "second.xml", "second.links"] {
        scratch.ok(&format!("review s.penn t.penn --work second.review -o {file}"));
        let run = scratch
            .run(&format!("review s.penn t.penn --work first.review --compare {file} --to links"));
        assert_mentions(&run.err, &[" on 1 pair,"]);
    }
}

#[test]
fn one_of_two_links_within_a_unary_chain_can_be_rejected() {
    let scratch = Scratch::new();
    scratch.write("s", "(S (P (A a)) (B b))");
    scratch.write("t", "(S (P (A a)) (B b))");
    let served = Served::new(&scratch, "s t");
    for action in [accept(1, 1, "good"), reject(2, 2), step("finish")] {
        served.edit(0, action);
    }
    drop(served);
    scratch.ok("review s t -o done.jsonl");
    assert_mentions(&scratch.ok("align s t --gold done.jsonl"), &["0:1-0:1=1.0000"]);
}
