//! Opening a file, or standard input, as UTF-8 text.

use crate::{Error, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use quick_xml::events::Event;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

pub use encoding_rs::Encoding;

const GZIP_MAGIC: [u8; 2] = [0x1F, 0x8B];

/// So much of a file is looked at to tell what it is.
const HEAD: usize = 1 << 16;

type Stream = Box<dyn Read + Send>;

/// A named stream of text. Gzip is unpacked.
///
/// The encoding is that of a byte-order mark, else the one asked for (unless the text is plainly
/// UTF-8), else that of an XML
/// declaration, else UTF-8.
pub struct Input {
    name: String,
    pub(super) stream: Stream,
    /// An encoding other than UTF-8, whose decoder marks bad bytes with U+FFFD.
    pub(super) decoded_from: Option<&'static Encoding>,
}

/// The next `length` bytes of `stream`, which will still be read from it.
fn peek(stream: &mut Stream, length: usize) -> io::Result<Vec<u8>> {
    let mut head = Vec::with_capacity(length);
    stream.take(length as u64).read_to_end(&mut head)?;
    let rest = std::mem::replace(stream, Box::new(io::empty()));
    *stream = Box::new(Cursor::new(head.clone()).chain(rest));
    Ok(head)
}

fn declared_encoding(head: &[u8]) -> Option<&'static Encoding> {
    let text = head.utf8_chunks().next()?.valid().trim_ascii_start();
    let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_str(text).read_event() else {
        return None;
    };
    // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    Some(Encoding::for_label(declaration.encoding()?.ok()?.as_bytes())?.output_encoding())
}

impl Input {
    /// Opens a file; `-` is standard input.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_as(path.as_ref(), None)
    }

    /// Opens a file that may be in another encoding.
    pub fn open_as(path: &Path, encoding: Option<&'static Encoding>) -> Result<Self> {
        if path == Path::new("-") {
            return Self::new("<stdin>", io::stdin(), encoding);
        }
        let name = path.display().to_string();
        Self::new(&name, File::open(path).map_err(Error::io(&name))?, encoding)
    }

    /// Reads from any stream; `name` appears in errors.
    pub fn new(
        name: &str,
        stream: impl Read + Send + 'static,
        encoding: Option<&'static Encoding>,
    ) -> Result<Self> {
        let mut stream: Stream = Box::new(stream);
        if peek(&mut stream, 2).map_err(Error::io(name))? == GZIP_MAGIC {
            stream = Box::new(MultiGzDecoder::new(BufReader::new(stream)));
        }
        let head = peek(&mut stream, 256).map_err(Error::io(name))?;
        let marked = Encoding::for_bom(&head).map(|(encoding, _)| encoding);
        // One name may be given for files in different encodings, and other text is not UTF-8 by chance.
        let start = if encoding.is_some() {
            peek(&mut stream, HEAD).map_err(Error::io(name))?
        } else {
            Vec::new()
        };
        let text = start.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let is_utf8 =
            text.len() + 4 > start.len() && text.chars().filter(|c| !c.is_ascii()).count() >= 3;
        let encoding = marked
            .or(encoding.map(|named| if is_utf8 { encoding_rs::UTF_8 } else { named }))
            .or_else(|| declared_encoding(&head));
        let decoded_from = encoding.filter(|&encoding| encoding != encoding_rs::UTF_8);
        let mut decoder = DecodeReaderBytesBuilder::new();
        let stream =
            decoder.encoding(decoded_from).utf8_passthru(true).strip_bom(true).build(stream);
        Ok(Self { name: name.into(), stream: Box::new(stream), decoded_from })
    }

    /// Reads text that is already in memory.
    pub fn from_text(name: &str, text: impl Into<String>) -> Self {
        Self { name: name.into(), stream: Box::new(Cursor::new(text.into())), decoded_from: None }
    }

    /// The name that errors use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The start of the text, from which its format is told.
    pub(super) fn head(&mut self) -> Result<String> {
        let head = peek(&mut self.stream, HEAD).map_err(Error::io(&self.name))?;
        Ok(String::from_utf8_lossy(&head).into_owned())
    }
}
