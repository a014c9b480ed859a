//! Any word model over pieces of words. Two words are linked if any of their pieces are.

use super::stored::{self, StoredCell};
use super::{Posteriors, StoredPosteriors, Trained, WordModel};
use crate::corpus::Bitext;
use crate::segment::{Settings, Splitter};
use crate::{Progress, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// Each voter's segmentation, with the model of its pieces.
#[derive(Debug, Serialize, Deserialize)]
pub struct SubwordModel {
    voters: Vec<(Splitter, Trained)>,
    /// The number of votes that a link needs.
    quorum: usize,
}

/// Trains a model by `train` on each segmentation that `settings` gives, and also returns the
/// posteriors of the words of `bitext`.
pub fn train(
    bitext: &Bitext,
    settings: &Settings,
    train: impl Fn(&Bitext) -> Result<(Trained, StoredPosteriors)>,
    progress: &dyn Progress,
) -> Result<(SubwordModel, StoredPosteriors)> {
    let (mut voters, mut votes) = (Vec::new(), vec![Vec::new(); bitext.len()]);
    for splitter in settings.splitters(bitext, progress)? {
        let (split, mut firsts, mut count) =
            (splitter.split(bitext, 0..bitext.len()), Vec::new(), 0);
        let pairings = (0..bitext.len()).flat_map(|pair| {
            firsts.push(count);
            count += split.pairings(pair);
            (0..split.pairings(pair)).map(move |pairing| (pair, pairing))
        });
        let (model, posteriors) =
            train(&bitext.respelled(pairings.map(|(pair, n)| split.respelling(pair, n))))?;
        votes.par_iter_mut().enumerate().for_each(|(pair, votes)| {
            votes.extend(of_words(&posteriors.0[firsts[pair]], &split.respelling(pair, 0).owners));
        });
        voters.push((splitter, model));
    }
    let quorum =
        super::combine::quorum(voters.len(), f64::from(settings.quorum.unwrap_or(500)) / 1000.0);
    let posteriors = votes.into_par_iter().map(|votes| ranked(votes, quorum).into()).collect();
    Ok((SubwordModel { voters, quorum }, StoredPosteriors(posteriors)))
}

/// For each two words, the posteriors of their most surely linked pieces.
fn of_words(cells: &[StoredCell], owners: &[Vec<u16>; 2]) -> Vec<StoredCell> {
    let owned = |cell: &StoredCell| StoredCell {
        source: owners[0][usize::from(cell.source)],
        target: owners[1][usize::from(cell.target)],
        ..*cell
    };
    ranked(cells.iter().map(owned).collect(), 1)
}

/// Of the cells for each place, the `rank`th likeliest. It makes a link just if so many do.
fn ranked(mut cells: Vec<StoredCell>, rank: usize) -> Vec<StoredCell> {
    cells.sort_by_key(|cell| {
        (cell.place(), Reverse(u32::from(cell.forward) + u32::from(cell.reverse)))
    });
    cells
        .chunk_by(|a, b| a.place() == b.place())
        .filter_map(|cells| cells.get(rank - 1).copied())
        .collect()
}

impl WordModel for SubwordModel {
    fn posteriors(&self, bitext: &Bitext, pair: usize) -> Posteriors {
        let votes = self.voters.iter().flat_map(|(splitter, model)| {
            let split = splitter.split(bitext, pair..pair + 1);
            let best = split.respelling(0, 0);
            let Posteriors { forward, reverse } =
                model.posteriors(&bitext.respelled([best.clone()]), 0);
            of_words(&stored::pack(&[forward.reversed_axes(), reverse]), &best.owners)
        });
        stored::unpack(&ranked(votes.collect(), self.quorum), bitext.words(pair).map(<[_]>::len))
    }
}
