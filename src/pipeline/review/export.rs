//! Writing the reviewed links out.

use super::Review;
use crate::corpus::Author;
use crate::format::Notes;
use crate::pipeline::{PairFormat, Saving};
use crate::{Error, Result};
use std::path::PathBuf;
use std::{fs, io};

impl Review {
    /// Writes the links as they stand; with `decided_only`, without those that nobody has confirmed.
    pub fn save(&mut self, saving: &Saving, decided_only: bool) -> Result<Notes> {
        if !decided_only {
            return saving.save(&self.collection, Vec::new());
        }
        let all = self.corpus().links().to_vec();
        for links in self.collection.corpus.links_mut().iter_mut().filter(|links| !links.finished) {
            links.nodes.retain(|link| link.author != Author::Treelink);
        }
        let notes = saving.save(&self.collection, Vec::new());
        self.collection
            .corpus
            .links_mut()
            .iter_mut()
            .zip(all)
            .for_each(|(links, all)| *links = all);
        notes
    }

    /// [Saves](Review::save) into a new folder `reviewed-N` beside the journal, so that nothing is
    /// replaced. Returns the files.
    pub fn export(&mut self, format: PairFormat, decided_only: bool) -> Result<Vec<PathBuf>> {
        let saving = Saving::to_folder(&self.collection, format, &self.new_folder()?)?;
        for folder in saving.paths().filter_map(|path| path.parent()) {
            fs::create_dir_all(folder).map_err(Error::io(folder.display()))?;
        }
        self.save(&saving, decided_only)?;
        Ok(saving.paths().cloned().collect())
    }

    fn new_folder(&self) -> Result<PathBuf> {
        let mut number = 1;
        loop {
            let folder = self.stores[0].path.with_file_name(format!("reviewed-{number}"));
            match fs::create_dir(&folder) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
                made => return made.map_err(Error::io(folder.display())).map(|()| folder),
            }
        }
    }
}
