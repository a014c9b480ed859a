//! Word links against gold with sure and possible links (Och and Ney 2003), pooled over the corpus.

use crate::corpus::{WordAlignment, WordLink};

/// With A the predicted links, S the sure ones and P the possible ones, which include S.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct WordScores {
    /// |S|
    pub sure: usize,
    /// |A|
    pub predicted: usize,
    /// |A and S|
    pub sure_found: usize,
    /// |A and P|
    pub possible_found: usize,
}

impl std::ops::AddAssign for WordScores {
    fn add_assign(&mut self, other: Self) {
        self.sure += other.sure;
        self.predicted += other.predicted;
        self.sure_found += other.sure_found;
        self.possible_found += other.possible_found;
    }
}

impl WordScores {
    /// Over as many pairs as both have.
    pub fn new(gold: &[WordAlignment], predicted: &[WordAlignment]) -> Self {
        let mut scores = Self::default();
        gold.iter()
            .zip(predicted)
            .for_each(|(gold, predicted)| scores.count(gold, &predicted.all, |_| true));
        scores
    }

    /// Adds those links of one pair that `counts` picks.
    pub fn count(
        &mut self,
        gold: &WordAlignment,
        predicted: &[WordLink],
        counts: impl Fn(WordLink) -> bool,
    ) {
        self.sure += gold.sure.iter().filter(|&&link| counts(link)).count();
        for &link in predicted.iter().filter(|&&link| counts(link)) {
            self.predicted += 1;
            self.sure_found += usize::from(gold.is_sure(link));
            self.possible_found += usize::from(gold.all.binary_search(&link).is_ok());
        }
    }

    /// |A and P| / |A|, or 0.
    pub fn precision(self) -> f64 {
        self.possible_found as f64 / self.predicted.max(1) as f64
    }

    /// |A and S| / |S|, or 0.
    pub fn recall(self) -> f64 {
        self.sure_found as f64 / self.sure.max(1) as f64
    }

    /// 1 / (alpha / precision + (1 - alpha) / recall), or 0.
    pub fn f_alpha(self, alpha: f64) -> f64 {
        let term = |weight: f64, share: f64| if weight == 0.0 { 0.0 } else { weight / share };
        1.0 / (term(alpha, self.precision()) + term(1.0 - alpha, self.recall()))
    }

    /// The alignment error rate, 1 - (|A and S| + |A and P|) / (|A| + |S|). With no links at all it is 0.
    pub fn error_rate(self) -> f64 {
        let links = self.predicted + self.sure;
        (links - self.sure_found - self.possible_found) as f64 / links.max(1) as f64
    }
}
