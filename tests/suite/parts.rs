//! Learning a corpus in parts.

use crate::support::{Scratch, assert_mentions};

#[test]
fn a_later_part_is_aligned_by_what_the_parts_before_it_taught() {
    let scratch = Scratch::new();
    let line = |n: u32| {
        // The second part brings new words, and the third has a single pair of all of them.
        let slots = [n % 4, 4 + n / 4 % 4, 8 + n / 16];
        let [[a, b, c], [x, y, z]] =
            ['a', 'а'].map(|first| slots.map(|word| char::from_u32(first as u32 + word).unwrap()));
        format!("{a} {b} {c} ||| {x} {z} {y}\n")
    };
    let last = "a p e ||| д а п\n";
    scratch.write("text", (0..128).map(line).collect::<String>() + last);
    scratch.write("last", last);
    let links = "0-0 1-2 2-1\n".repeat(128) + "0-1 1-2 2-0\n";
    assert_eq!(scratch.ok("words text --part-size 64"), links);
    scratch.ok("train text --part-size 64 -o model");
    assert_eq!(scratch.ok("words text --model model"), links);
    assert_mentions(&scratch.ok("export model"), &["a\tа\t33\t", "p\tп\t17\t"]);
    assert_ne!(scratch.ok("words last"), "0-1 1-2 2-0\n");
}

#[test]
fn the_first_part_gets_its_own_links_and_each_pair_keeps_its_place() {
    let scratch = Scratch::new();
    let pairs = scratch.read("gold.links").lines().count();
    for side in ["s", "t"] {
        let trees = scratch.ok(&format!("convert {side}.penn --to penn"));
        scratch.write(side, trees.split_inclusive('\n').take(60).collect::<String>());
    }
    let links = scratch.ok("align s.penn t.penn --part-size 60 --rules rules --threads 1");
    assert!(links.starts_with(&scratch.ok("align s t")));
    assert_eq!(links, scratch.ok("align s.penn t.penn --part-size 60 --threads 3"));
    let whole = scratch.ok("align s.penn t.penn");
    assert_ne!(links, whole);
    assert_eq!(scratch.ok(&format!("align s.penn t.penn --part-size {pairs}")), whole);
    assert_eq!(scratch.ok("rules s.penn t.penn --part-size 60"), scratch.read("rules"));
    let report =
        scratch.feed("eval links s.penn t.penn --gold gold.links --links - --json", &links);
    let report: serde_json::Value = serde_json::from_str(&report.out).unwrap();
    assert!(report["all"]["f"].as_f64().unwrap() > 0.8, "{report}");
}

#[test]
fn sides_of_different_lengths_are_counted_whole_and_leave_no_file() {
    let scratch = Scratch::new();
    for (command, sentence, noun) in [("align", "(S (A a))\n", "trees"), ("words", "a\n", "lines")]
    {
        scratch.write("s", sentence.repeat(20));
        scratch.write("t", sentence.repeat(47));
        let message = scratch.fails(1, &format!("{command} s t --part-size 10 -o links"));
        assert_mentions(&message, &[&format!("s has 20 {noun} and t has 47")]);
        assert!(!scratch.path("links").exists());
    }
}

#[test]
fn no_parse_of_an_n_best_list_is_lost_between_two_stretches() {
    let scratch = Scratch::new();
    scratch.ok("train s.penn t.penn -o model");
    // Long labels make the file several stretches long.
    let parse = |score| format!("-{score}.0\t(S{} (A a) (B b))\n", "x".repeat(20_000));
    scratch.write("lists", ((1..=9).map(parse).collect::<String>() + "\n").repeat(50));
    scratch.ok("convert lists --to jsonl -o lists.jsonl");
    let align = |more| {
        scratch.ok(&format!("align lists.jsonl lists.jsonl --model model --to jsonl {more}"))
    };
    assert!(align("") == align("--pairs position"));
    assert_eq!(align("").matches("nbest.chosen").count(), 100);
}

#[test]
fn options_of_other_models_are_refused_beside_a_part_size() {
    let scratch = Scratch::new();
    for option in ["--checkpoints saved", "--frequent-words 3", "--unigram", "--vote 0.9"] {
        assert_eq!(scratch.run(&format!("words s.penn t.penn --part-size 20 {option}")).code, 2);
    }
}
