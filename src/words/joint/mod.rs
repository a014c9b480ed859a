//! The default word model: both directions trained together on one table, by EM.
//!
//! A word's translations back off from its whole form to its first letters and its tag. One pass of
//! IBM Model 1 is followed by passes of an HMM. The corpus is cut into batches, and a batch's own
//! counts are taken out of the tables while it is aligned, so a rare word cannot vouch for itself.
//! `docs/method.md` has the formulas.

mod batch;
mod cell;
mod cognates;
mod expectation;
mod keys;
mod level;
mod nulls;
mod settings;
mod train;

pub use train::train;

use super::jumps::Jumps;
use super::{Posteriors, WordModel, stored};
use crate::corpus::{Bitext, Key};
use batch::Example;
use cognates::Spellings;
use expectation::{Expectation, Workspace};
use fearless_simd::dispatch;
use keys::Unit;
use level::Level;
use nulls::Nulls;
use serde::{Deserialize, Serialize};
use settings::Settings;
use std::cell::RefCell;

const LEVELS: usize = 3;

/// The tables, jumps and null rates, and none of the pairs. Its posteriors for a pair depend on that
/// pair alone.
#[derive(Debug, Serialize, Deserialize)]
pub struct JointModel {
    settings: Settings,
    units: [Unit; LEVELS],
    /// From coarse to fine.
    levels: Vec<Level>,
    jumps: [Jumps; 2],
    nulls: [Nulls; 2],
}

#[derive(Debug, Clone, Copy)]
struct Pass {
    /// From 0.
    number: usize,
    is_last: bool,
}

impl Pass {
    fn is_hmm(self) -> bool {
        self.number > 0
    }

    fn limits_fertility(self) -> bool {
        self.number > 1
    }
}

impl JointModel {
    fn expect(&self, pass: Pass, example: &mut Example, count_jumps: bool) -> Expectation {
        thread_local!(static WORKSPACE: RefCell<Workspace> = RefCell::default());
        WORKSPACE.with_borrow_mut(|work| {
            dispatch!(fearless_simd::Level::new(), simd => expectation::expect(simd, self, pass, example, count_jumps, work))
        })
    }
}

impl WordModel for JointModel {
    /// Two passes: the first gives the counts by which the second limits fertility.
    fn posteriors(&self, bitext: &Bitext, pair: usize) -> Posteriors {
        let (texts, shape) = (bitext.sides().each_ref(), bitext.words(pair).map(<[_]>::len));
        if shape.contains(&0) {
            return stored::unpack(&[], shape);
        }
        let mut keys = Vec::new();
        for (&unit, level) in self.units.iter().zip(&self.levels) {
            (0..2).for_each(|side| {
                keys::push_any(texts[side], pair, unit, &level.vocabularies[side], &mut keys)
            });
        }
        let positions = shape.map(|length| (0..length as Key).collect::<Vec<_>>());
        let cognates = Spellings::new(texts.map(|text| text.forms(pair).collect()))
            .cognates([&positions[0], &positions[1]]);
        let mut example = Example {
            pair,
            source_length: shape[0],
            keys: keys.into(),
            cognates,
            ..Example::default()
        };
        self.expect(Pass { number: 1, is_last: false }, &mut example, false);
        stored::unpack(
            &self.expect(Pass { number: 2, is_last: true }, &mut example, false).posteriors,
            shape,
        )
    }
}
