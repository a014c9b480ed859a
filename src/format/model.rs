//! The file of a saved model: a title line, the format version, a checksum, and the data in postcard.

use super::{Input, Output};
use crate::{Error, Result};
use serde::Serialize;
use std::io::Read;
use xxhash_rust::xxh3::xxh3_64;

const TITLE: &[u8] = b"treelink model\n";
/// The format version that is written. Postcard does not name fields, so any change to a stored
/// type needs a new version, and a migration from the old one.
pub const VERSION: u32 = 2;

pub(crate) fn write(model: &impl Serialize, output: &mut Output) -> Result<()> {
    let data = postcard::to_stdvec(model).expect("a model holds only sequences of known length");
    output.write_bytes(
        &[TITLE, &VERSION.to_le_bytes(), &xxh3_64(&data).to_le_bytes(), &data].concat(),
    )
}

/// `decode` gets the file's version and its data.
pub(crate) fn read<T>(
    mut input: Input,
    decode: impl FnOnce(u32, &[u8]) -> postcard::Result<T>,
) -> Result<T> {
    let (name, mut bytes) = (input.name().to_owned(), Vec::new());
    let refuse = |reason: &str| Error::Job(format!("{name} {reason}"));
    input
        .stream
        .by_ref()
        .take(TITLE.len() as u64)
        .read_to_end(&mut bytes)
        .map_err(Error::io(&name))?;
    if bytes != TITLE {
        return Err(refuse("is not a model; `treelink train` writes one"));
    }
    input.stream.read_to_end(&mut bytes).map_err(Error::io(&name))?;
    let damaged = || refuse("is cut short or damaged; copy it or train it again");
    let (version, rest) = bytes[TITLE.len()..].split_first_chunk().ok_or_else(damaged)?;
    let version = u32::from_le_bytes(*version);
    if !(1..=VERSION).contains(&version) {
        return Err(refuse(&format!(
            "has format version {version}, but this treelink reads up to version {VERSION}"
        )));
    }
    let (checksum, data) = rest.split_first_chunk().ok_or_else(damaged)?;
    if u64::from_le_bytes(*checksum) != xxh3_64(data) {
        return Err(damaged());
    }
    decode(version, data).map_err(|_| damaged())
}
