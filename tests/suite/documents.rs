//! Folders that hold several documents, or several kinds of file.

use crate::support::{Scratch, assert_mentions};

fn linked(files: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("tree", "(S (N Paris) (N 1900))\n(S (N Oslo) (N 17))\n");
    for file in files {
        scratch.write(file, "");
        scratch.ok(&format!("align tree tree -o {file}"));
    }
    scratch
}

#[test]
fn converting_a_folder_passes_over_the_files_that_hold_both_sides() {
    let scratch = linked(&["in/both.jsonl"]);
    scratch.write("in/one.penn", "(S (N a))");
    let run = scratch.run("convert in --to text");
    assert_eq!((run.code, run.out.as_str()), (0, "a\n"));
    assert_mentions(&run.err, &["both.jsonl is passed over", "--side"]);
    let named = scratch.run("convert in/one.penn in/both.jsonl --to text -o out");
    assert_eq!(named.code, 1, "{}", named.err);
}

#[test]
fn two_inputs_with_one_output_are_both_named() {
    let scratch = Scratch::new();
    scratch.write("in/a.mrg", "(S (N a))");
    scratch.write("in/a.penn", "(S (N b))");
    assert_mentions(&scratch.fails(2, "convert in --to text -o out"), &["a.mrg and ", "a.penn"]);
}

#[test]
fn dublin_links_are_no_gold_however_they_arrive() {
    let scratch = linked(&["in/own.dublin"]);
    for input in ["- --gold", "in --gold", "tree tree --gold -", "tree tree --gold in"] {
        let run = scratch.feed(&format!("train {input} -o model"), &scratch.read("in/own.dublin"));
        assert_eq!(run.code, 2, "{input}: {}", run.err);
        assert_mentions(&run.err, &["who made"]);
    }
}

#[test]
fn a_conflict_is_placed_in_its_document() {
    let scratch = linked(&["in/a.jsonl", "in/b.jsonl"]);
    scratch.write("yes", "\n\n\n0:1-0:1 0:1-1:2\n");
    let run = scratch.run("align in --accepted yes");
    assert_mentions(&run.err, &["in pair 2 of b.jsonl, the given links"]);
}
