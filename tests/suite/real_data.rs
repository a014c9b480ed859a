//! Accuracy on real treebanks, read from an independent scorer. The data may not be passed on, so it
//! lies outside the repository, in `../shared`.

use crate::support::Scratch;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path)
}

/// F over all links and over non-lexical links. `eval links` must agree with the scorer.
fn f_scores(set: &str, method: &str) -> [f64; 2] {
    let (scratch, folder) = (treebank(set), shared("data/treebanks").join(set));
    scratch.ok(&format!("align source.penn target.penn -o links.txt {method}"));
    let mut scorer = Command::new("python3");
    let report =
        scorer.arg(shared("tools/score_links.py")).arg(folder).arg(scratch.path("links.txt"));
    let report = String::from_utf8(report.output().unwrap().stdout).unwrap();

    let ours =
        scratch.ok("eval links source.penn target.penn --gold gold.links --links links.txt --json");
    let ours: serde_json::Value = serde_json::from_str(&ours).unwrap();
    for (line, class) in report.lines().zip(["lexical", "non-lexical"]) {
        let [gold, predicted, correct] =
            ["gold", "predicted", "correct"].map(|count| &ours[class][count]);
        assert_eq!(line, format!("{class}: gold={gold} predicted={predicted} correct={correct}"));
    }
    let scores: Vec<f64> =
        report.split_whitespace().filter_map(|f| f.strip_prefix("F=")?.parse().ok()).collect();
    [scores[0], scores[2]]
}

#[test]
#[ignore = "needs ../shared and Python"]
fn default_links_on_squoia() {
    let [all, non_lexical] = f_scores("squoia-de-es", "");
    assert!(all >= 78.0 && non_lexical >= 83.0, "{all} / {non_lexical}");
}

#[test]
#[ignore = "needs ../shared and Python"]
fn default_links_on_tblign() {
    let [_, non_lexical] = f_scores("tblign-nl-en", "");
    assert!(non_lexical >= 85.0, "{non_lexical}");
}

#[test]
#[ignore = "needs ../shared and Python"]
fn the_published_method_is_no_worse_than_its_authors_program() {
    let [all, non_lexical] = f_scores("squoia-de-es", "--scorer score2 --skip 2 --span1");
    assert!(all >= 59.9 && non_lexical >= 70.1, "{all} / {non_lexical}");
}

#[test]
#[ignore = "needs ../shared"]
fn the_hansards_raise_no_alarm_and_give_the_same_bytes_on_any_threads() {
    let scratch = Scratch::new();
    for side in ["source", "target"] {
        let file = format!("data/treebanks/hansards-en-fr/{side}.penn.gz");
        scratch.write(side, std::fs::read(shared(&file)).unwrap());
    }
    let [two, five] = [2, 5].map(|threads| {
        (
            scratch.ok(&format!("align source target --rules rules --threads {threads}")),
            scratch.read("rules"),
        )
    });
    assert_eq!(two.0.lines().count(), 100_447);
    assert!(two == five);
}

/// A copy of a gold set, as `source.penn`, `target.penn` and `gold.links`.
fn treebank(set: &str) -> Scratch {
    let (scratch, folder) = (Scratch::new(), shared("data/treebanks").join(set));
    for file in ["source.penn", "target.penn", "gold.links"] {
        scratch.write(file, std::fs::read(folder.join(file)).unwrap());
    }
    scratch
}

/// What `eval links` says of `align` on `files`.
fn measured(scratch: &Scratch, files: &str, align: &str, eval: &str) -> serde_json::Value {
    scratch.ok(&format!("align {files} -o links.txt {align}"));
    let eval = format!("eval links {files} --gold gold.links --links links.txt --json {eval}");
    serde_json::from_str(&scratch.ok(&eval)).unwrap()
}

const TREES: &str = "source.penn target.penn";

#[test]
#[ignore = "needs ../shared"]
fn scores_are_calibrated_on_both_treebanks() {
    for (set, class) in [("squoia-de-es", ""), ("tblign-nl-en", "--non-lexical")] {
        let figures = measured(&treebank(set), TREES, "", &format!("--calibration {class}"));
        assert!(figures["calibration"]["error"].as_f64().unwrap() < 0.08, "{set}: {figures}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn corrected_pairs_help_the_word_links_of_other_documents_and_do_the_phrases_no_harm() {
    let scratch = treebank("squoia-de-es");
    let gold = scratch.read("gold.links");
    scratch.write("corrected", gold.split_inclusive('\n').take(200).collect::<String>());
    let [plain, learned] = ["", "--gold corrected"].map(|option| {
        let figures = measured(&scratch, TREES, option, "--range 539-");
        ["all", "non-lexical"].map(|class| figures[class]["f"].as_f64().unwrap())
    });
    assert!(
        learned[0] > plain[0] + 0.003 && learned[1] > plain[1] - 0.003,
        "{plain:?} {learned:?}"
    );
}

#[test]
#[ignore = "needs ../shared"]
fn phrases_are_found_in_plain_text_and_the_exact_search_ends() {
    let scratch = treebank("squoia-de-es");
    scratch.ok("convert target.penn --to text -o target.txt");
    let figures = measured(&scratch, "source.penn target.txt", "", "");
    assert!(figures["non-lexical"]["recall"].as_f64().unwrap() >= 0.7, "{figures}");
    let run = scratch.run(&format!("align {TREES} --search exact -q"));
    assert_eq!((run.out.lines().count(), run.err.as_str()), (3688, ""));
}

/// The AER of `words` with `options`. `eval words` must agree with the scorer.
fn error_rate(scratch: &Scratch, options: &str) -> f64 {
    scratch.ok(&format!("words source target -o links {options}"));
    let mut scorer = Command::new("python3");
    let report = scorer
        .arg(shared("tools/score_aer.py"))
        .args(["gold", "links"].map(|file| scratch.path(file)));
    let report = String::from_utf8(report.output().unwrap().stdout).unwrap();
    let ours: serde_json::Value =
        serde_json::from_str(&scratch.ok("eval words --gold gold --links links --json")).unwrap();
    let rate = 100.0 * ours["aer"].as_f64().unwrap();
    assert!(report.contains(&format!("AER={rate:.2} ")), "{rate}: {report}");
    rate
}

/// The limits are eflomal's best, with or without stems, and a stricter one for the Hansards.
#[test]
#[ignore = "needs ../shared and Python"]
fn default_word_links_beat_eflomal_and_a_saved_model_keeps_up() {
    let mut small = Vec::new();
    for (set, limit) in [
        ("en-fr-100k", 4.8),
        ("en-cs", 13.3),
        ("ro-en", 31.8),
        ("zh-en", 31.5),
        ("ja-en", 54.7),
        ("xlwa-en-es", 19.6),
        ("xlwa-en-hu", 34.3),
        ("xlwa-en-ru", 21.1),
        ("xlwa-en-et", 29.5),
        ("xlwa-en-nl", 13.0),
    ] {
        let (scratch, folder) = (Scratch::new(), shared("data/bitext").join(set));
        for file in std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()) {
            scratch.write(
                file.file_name().unwrap().to_str().unwrap().split('.').next().unwrap(),
                std::fs::read(&file).unwrap(),
            );
        }
        let rate = error_rate(&scratch, "");
        assert!(rate < limit, "{set}: {rate}");
        scratch.ok("train source target -o model");
        assert!(error_rate(&scratch, "--model model") < rate + 1.0, "{set}");
        small.extend(set.starts_with("xlwa").then_some(rate));
    }
    assert!(small.iter().sum::<f64>() / 5.0 <= 19.5, "{small:?}");
}
