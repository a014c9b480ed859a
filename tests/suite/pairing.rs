//! Which sentences, and which files, go together.

use crate::support::{Scratch, assert_mentions};

#[test]
fn auto_finds_joined_and_missing_sentences() {
    let scratch = Scratch::new();
    let [mut source, mut target] = ["s.penn", "t.penn"]
        .map(|file| scratch.read(file).lines().map(String::from).collect::<Vec<_>>());
    // Each entry: the source and the target sentences of one pair, by their first numbers.
    let mut expected: Vec<[Vec<usize>; 2]> = (0..200).map(|n| [vec![n], vec![n]]).collect();
    for (side, trees, at) in [(0, &mut source, 50), (1, &mut target, 120)] {
        trees[at] = format!("(X {} {})", trees[at], trees[at + 1]);
        trees[at + 1].clear();
        expected[at][1 - side].push(at + 1);
        expected[at + 1] = Default::default();
    }
    for at in 170..180 {
        target[at].clear();
        expected[at][1].clear();
    }
    scratch.write("s.penn", source.join("\n"));
    scratch.write("t.penn", target.join("\n"));
    let lines = expected.iter().filter(|pair| !pair[0].is_empty()).map(|pair| {
        let number = |trees: &[String], n: usize| {
            trees[..=n].iter().filter(|tree| !tree.is_empty()).count().to_string()
        };
        [(0, &source), (1, &target)]
            .map(|(side, trees)| {
                Vec::from_iter(pair[side].iter().map(|&n| number(trees, n))).join(" ")
            })
            .join("\t")
    });

    assert_mentions(&scratch.fails(1, "align s.penn t.penn"), &["--pairs auto"]);
    let links = scratch.ok("align s.penn t.penn --pairs auto --pair-list pairs --threads 1");
    let found = scratch.read("pairs");
    let wrong: Vec<_> = lines.filter(|line| !found.lines().any(|found| found == line)).collect();
    assert!(wrong.len() <= 2, "{wrong:?}");
    assert_mentions(&found, &["\n51\t51 52\n", "\n120 121\t121\n", "\n175\t\n"]);
    assert_eq!(links.lines().count(), found.lines().count());
    assert_eq!(links, scratch.ok("align s.penn t.penn --pairs auto --threads 3"));
}

#[test]
fn ids_pair_only_on_request_and_leave_no_sentence_out() {
    let scratch = Scratch::new();
    scratch.write("a.psd", "( (N one) (ID x))\n( (N two) (ID y))\n( (N six) (ID w))");
    scratch.write("b.psd", "( (N two) (ID y))\n( (N ten) (ID z))\n( (N one) (ID x))");
    assert_eq!(scratch.ok("align a.psd b.psd -o out --pair-list -"), "1\t1\n2\t2\n3\t3\n");
    assert_eq!(
        scratch.ok("align a.psd b.psd -o out --pair-list - --pairs id"),
        "1\t3\n2\t1\n\t2\n3\t\n"
    );
    assert_mentions(
        &scratch.fails(1, "align s.penn t.penn --pairs id"),
        &["s.penn:1:1: this sentence has no id"],
    );
}

#[test]
fn folders_pair_by_name_or_in_order_and_train_as_one_corpus() {
    let scratch = Scratch::new();
    for (file, names) in [
        ("s.penn", ["en/a.en.mrg", "en/x/b.en.mrg"]),
        ("t.penn", ["fr/a.fr.penn", "fr/x/b.fr.penn"]),
    ] {
        let text = scratch.read(file);
        let lines: Vec<_> = text.lines().collect();
        names
            .iter()
            .zip(lines.chunks(100))
            .for_each(|(name, half)| scratch.write(name, half.join("\n")));
    }
    let whole = scratch.ok("align s.penn t.penn");
    scratch.ok("align en fr -o out");
    assert_eq!(scratch.read("out/a.en.links") + &scratch.read("out/x/b.en.links"), whole);

    std::fs::rename(scratch.path("fr/a.fr.penn"), scratch.path("fr/1.penn")).unwrap();
    assert_mentions(
        &scratch.fails(1, "align en fr"),
        &["en/a.en.mrg", "fr/1.penn", "--files sorted"],
    );
    assert_eq!(scratch.ok("align en fr --files sorted"), whole);
}
