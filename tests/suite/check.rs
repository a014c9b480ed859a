//! `treelink check`

use crate::support::{Scratch, assert_mentions};
use serde_json::{Value, json};

fn check(scratch: &Scratch, arguments: &str) -> (i32, Vec<Value>) {
    let run = scratch.run(&format!("check --json {arguments}"));
    (run.code, run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

#[test]
fn every_fault_is_reported_in_one_run() {
    let scratch = Scratch::new();
    scratch.write("a", b"(S (N a)\n(S (N b) (V c))\n(())\n(S (N \xe9))\n(S\n  (N ) (N d))\n(S (NP (N e) (-NONE- *)))\n");
    let (code, files) = check(&scratch, "a absent s.penn");
    let places = files[0]["errors"]
        .as_array()
        .unwrap()
        .iter()
        .map(|error| json!([error["line"], error["column"]]));
    assert_eq!((code, Value::from_iter(places)), (1, json!([[1, 1], [4, 7], [6, 3]])));
    let figures = [
        "format",
        "trees",
        "words",
        "failed_parses",
        "empty_elements",
        "longest",
        "deepest",
        "labels",
    ];
    assert_eq!(
        json!(figures.map(|name| &files[0][name])),
        json!(["penn", 3, 3, 1, 1, 2, 3, {"NP": 1, "S": 2}])
    );
    assert_eq!(
        (files[1]["errors"].as_array().unwrap().len(), &files[2]["errors"]),
        (1, &json!([]))
    );
}

#[test]
fn rare_labels_that_look_like_slips_are_pointed_out_and_are_no_fault() {
    let scratch = Scratch::new();
    let usual = "(S (NP-SBJ (NN a)) (VP (VB b)))\n".repeat(40);
    scratch.write("a", usual + "(S (NP-SJB (NNS a)) (Vp (VB b)))\n");
    let (code, files) = check(&scratch, "a");
    let expected = json!([{"label": "SJB", "likely": "SBJ", "count": 1, "line": 41}, {"label": "Vp", "likely": "VP", "count": 1, "line": 41}]);
    assert_eq!((code, &files[0]["suspect_labels"]), (0, &expected));
}

#[test]
fn a_parallel_corpus_is_checked_for_its_step_even_with_faults() {
    let scratch = Scratch::new();
    assert_eq!(check(&scratch, "--parallel s.penn t.penn").0, 0);
    let mut lines: Vec<_> = scratch.read("t.penn").lines().map(String::from).collect();
    lines[4].pop();
    lines.remove(59);
    scratch.write("t.penn", lines.join("\n"));
    let run = scratch.run("check --parallel s.penn t.penn");
    assert_eq!(run.code, 1);
    assert_mentions(
        &run.out,
        &["t.penn:5:1:", "has 200 trees and t.penn has 199", "missing from t.penn near line"],
    );
}
