//! Opening a file, or standard input, as UTF-8 text.

use crate::{Error, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

const GZIP_MAGIC: [u8; 2] = [0x1F, 0x8B];

/// A named stream of text. Gzip is unpacked, and a byte-order mark picks the encoding.
pub struct Input {
    name: String,
    pub(super) reader: Box<dyn BufRead + Send>,
}

impl Input {
    /// Opens a file; `-` is standard input.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if path == Path::new("-") {
            return Self::new("<stdin>", io::stdin());
        }
        let name = path.display().to_string();
        Self::new(&name, File::open(path).map_err(Error::io(&name))?)
    }

    /// Reads from any stream; `name` appears in errors.
    pub fn new(name: &str, mut stream: impl Read + Send + 'static) -> Result<Self> {
        let mut magic = Vec::new();
        stream.by_ref().take(2).read_to_end(&mut magic).map_err(Error::io(name))?;
        let is_gzip = magic == GZIP_MAGIC;
        let stream = Cursor::new(magic).chain(stream);
        let bytes: Box<dyn Read + Send> = if is_gzip {
            Box::new(MultiGzDecoder::new(BufReader::new(stream)))
        } else {
            Box::new(stream)
        };
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        Ok(Self { name: name.into(), reader: Box::new(BufReader::with_capacity(1 << 16, text)) })
    }

    /// Reads text that is already in memory.
    pub fn from_text(name: &str, text: impl Into<String>) -> Self {
        Self { name: name.into(), reader: Box::new(Cursor::new(text.into())) }
    }

    /// The name that errors use.
    pub fn name(&self) -> &str {
        &self.name
    }
}
