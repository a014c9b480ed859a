//! Metrics, against sums done by hand and against sacreBLEU's figures.

use treelink::eval::translation::{Metric, References, Settings};

fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
}

/// The example in sacreBLEU's documentation, with its figures.
#[test]
fn bleu_and_chrf_with_two_references() {
    let references = References::new(
        &[
            ["The dog bit the man.", "It was not unexpected.", "The man bit him first."],
            ["The dog had bit the man.", "No one was surprised.", "The man had bitten the dog."],
        ],
        Settings::default(),
    );
    let system = ["The dog bit the man.", "It wasn't surprising.", "The man had just bitten him."];
    assert_near(references.score(Metric::Bleu, &system), 48.5308);
    assert_near(references.score(Metric::Chrf, &system), 59.7275);
}

#[test]
fn small_cases_by_hand() {
    let score = |metric, settings, system, reference| {
        References::new(&[[reference]], settings).score(metric, &[system])
    };
    let plain = Settings::default();
    assert_near(score(Metric::Wer, plain, "c a b", "a b c d"), 75.0);
    assert_near(score(Metric::Per, plain, "c a b", "a b c d"), 25.0);
    // Each word carries 2 bits, and the bigram none.
    let penalty = 0.5_f64.powf((0.75_f64.ln() / 1.5_f64.ln()).powi(2));
    assert_near(score(Metric::Nist, plain, "c a b", "a b c d"), 2.0 * penalty);
    // Three matches in two chunks.
    let meteor = 100.0 * (10.0 * 0.75 / (0.75 + 9.0)) * (1.0 - 0.5 * (2.0_f64 / 3.0).powi(3));
    assert_near(score(Metric::Meteor, plain, "C a b", "a b c d"), meteor);
    let english = Settings { stems: "en".parse().ok(), ..plain };
    assert_near(score(Metric::Meteor, english, "cats a b", "a b cat d"), meteor);
    for metric in Metric::ALL {
        let expected = if matches!(metric, Metric::Wer | Metric::Per) { 100.0 } else { 0.0 };
        assert_near(score(metric, plain, "", "a b"), expected);
        assert_near(score(metric, plain, "", ""), 0.0);
    }
}
