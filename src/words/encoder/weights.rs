//! A safetensors file, of which only what is needed is read. Most of a multilingual encoder is the
//! embeddings of pieces that one corpus never uses.

use crate::{Error, Result};
use candle_core::{DType, Device, Tensor};
use safetensors::tensor::{Metadata, TensorInfo};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;

/// The format's own limit.
const MAX_HEADER: u64 = 100_000_000;

#[derive(Debug)]
pub(super) struct Weights {
    name: String,
    file: Mutex<File>,
    header: Metadata,
    /// Where the data starts.
    start: u64,
    pub device: Device,
}

impl Weights {
    pub fn open(path: &Path, device: Device) -> Result<Self> {
        let name = path.display().to_string();
        let mut file = File::open(path).map_err(Error::io(&name))?;
        let size = file.metadata().map_err(Error::io(&name))?.len();
        let mut length = [0; 8];
        let header = file.read_exact(&mut length).ok().and_then(|()| {
            let (length, mut text) = (u64::from_le_bytes(length).min(MAX_HEADER), Vec::new());
            file.by_ref().take(length).read_to_end(&mut text).ok()?;
            let header: Metadata = serde_json::from_slice(&text).ok()?;
            (size.checked_sub(8 + length) == Some(header.data_len() as u64))
                .then_some((header, 8 + length))
        });
        let damaged = || Error::Job(format!("{name} is cut short, or is no safetensors file"));
        let (header, start) = header.ok_or_else(damaged)?;
        Ok(Self { name, file: file.into(), header, start, device })
    }

    /// Models with a head put the encoder under its type, and old ones name their norms otherwise.
    fn info(&self, name: &str) -> Result<&TensorInfo> {
        let old = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta");
        let names =
            ["", "bert.", "roberta."].map(|under| [name, &old].map(|n| [under, n].concat()));
        let found = names.as_flattened().iter().find_map(|name| self.header.info(name));
        found
            .filter(|info| info.shape.first().is_some_and(|&rows| rows > 0))
            .ok_or_else(|| Error::Job(format!("{} has no tensor {name}", self.name)))
    }

    pub fn tensor(&self, name: &str) -> Result<Tensor> {
        self.read(name, std::iter::once(0..self.info(name)?.shape[0]))
    }

    pub fn rows(&self, name: &str, rows: &[u32]) -> Result<Tensor> {
        self.read(name, rows.iter().map(|&row| row as usize..row as usize + 1))
    }

    fn read(&self, name: &str, stretches: impl Iterator<Item = Range<usize>>) -> Result<Tensor> {
        let TensorInfo { dtype, shape, data_offsets: (first, end) } = self.info(name)?;
        let (width, mut bytes, mut count) = ((end - first) / shape[0], Vec::new(), 0);
        let mut file = self.file.lock().expect("no reader panics");
        for rows in stretches {
            if rows.end > shape[0] {
                return Err(Error::Job(format!("{}: {name} has too few rows", self.name)));
            }
            count += rows.len();
            file.seek(SeekFrom::Start(self.start + (first + rows.start * width) as u64))
                .and_then(|_| (&*file).take((rows.len() * width) as u64).read_to_end(&mut bytes))
                .map_err(Error::io(&self.name))?;
        }
        drop(file);
        let shape = [&[count], &shape[1..]].concat();
        let tensor = Tensor::from_raw_buffer(&bytes, (*dtype).try_into()?, &shape, &self.device)?;
        Ok(tensor.to_dtype(DType::F32)?)
    }
}
