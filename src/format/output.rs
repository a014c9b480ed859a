//! Writing a file so that it appears whole or not at all.

use crate::{Error, Result};
use atomic_write_file::AtomicWriteFile;
use flate2::{Compression, write::GzEncoder};
use rayon::prelude::*;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Where results go. A file is replaced only by [`Output::commit`].
pub struct Output {
    name: String,
    sink: Sink,
    gzip: bool,
    written: bool,
    /// The reader of a pipe has gone. The job goes on for the sake of its other outputs.
    closed: bool,
}

enum Sink {
    File(AtomicWriteFile),
    Stream(Box<dyn Write + Send>),
}

impl Output {
    /// Prepares to write `path`; `-` is standard output, and a name in `.gz` is compressed.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if path == Path::new("-") || path == Path::new("/dev/stdout") {
            return Ok(Self::new("<stdout>", io::stdout()));
        }
        let name = path.display().to_string();
        let sink = match fs::metadata(path) {
            // These name a file that someone else has open.
            _ if ["/dev/stderr", "/dev/fd", "/proc"].iter().any(|name| path.starts_with(name)) => {
                File::options().append(true).open(path).map(|f| Sink::Stream(Box::new(f)))
            }
            // Pipes and devices cannot be replaced, and a folder gives its error here.
            Ok(found) if !found.is_file() => File::create(path).map(|f| Sink::Stream(Box::new(f))),
            _ if name.ends_with(std::path::is_separator) => Err(io::ErrorKind::IsADirectory.into()),
            _ => behind_links(path).and_then(AtomicWriteFile::open).map(Sink::File),
        };
        let gzip = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("gz"));
        Ok(Self {
            sink: sink.map_err(Error::io(&name))?,
            name,
            gzip,
            written: false,
            closed: false,
        })
    }

    /// Writes to any stream; `name` appears in errors.
    pub fn new(name: &str, stream: impl Write + Send + 'static) -> Self {
        let sink = Sink::Stream(Box::new(stream));
        Self { name: name.into(), sink, gzip: false, written: false, closed: false }
    }

    /// Writes items `0..count` in order, while all threads render and compress them.
    pub fn write_items(
        &mut self,
        count: usize,
        render: impl Fn(usize, &mut String) + Sync,
    ) -> Result<()> {
        const BLOCK: usize = 128;
        self.write_blocks(count.div_ceil(BLOCK), |block, out| {
            (block * BLOCK..count.min((block + 1) * BLOCK)).for_each(|item| render(item, out));
        })
    }

    /// Writes `text` as it is.
    pub fn write(&mut self, text: &str) -> Result<()> {
        self.write_blocks(usize::from(!text.is_empty()), |_, out| out.push_str(text))
    }

    pub(super) fn write_bytes(&mut self, bytes: Vec<u8>) -> Result<()> {
        self.put(vec![pack(bytes, self.gzip)])
    }

    /// Like [`Output::write_items`], for items that are each worth a task of their own.
    pub fn write_blocks(
        &mut self,
        count: usize,
        render: impl Fn(usize, &mut String) + Sync,
    ) -> Result<()> {
        let gzip = self.gzip;
        let block = |block: usize| {
            let mut text = String::new();
            render(block, &mut text);
            pack(text.into_bytes(), gzip)
        };
        let blocks: Vec<usize> = (0..count).filter(|_| !self.closed).collect();
        let mut ready = Vec::new();
        for wave in blocks.chunks(8 * rayon::current_num_threads()) {
            let (written, next) =
                rayon::join(|| self.put(ready), || wave.par_iter().map(|&n| block(n)).collect());
            written?;
            ready = next;
            if self.closed {
                break;
            }
        }
        self.put(ready)
    }

    fn put(&mut self, blocks: Vec<io::Result<Vec<u8>>>) -> Result<()> {
        self.written |= !blocks.is_empty();
        let sink: &mut dyn Write = match &mut self.sink {
            Sink::File(file) => file,
            Sink::Stream(stream) => stream,
        };
        let written = blocks.into_iter().try_for_each(|block| sink.write_all(&block?));
        match written.and_then(|()| sink.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.closed = true,
            written => written.map_err(Error::io(&self.name))?,
        }
        Ok(())
    }

    /// An error if this is a pipe whose reader has gone.
    pub fn require_reader(&self) -> Result<()> {
        if self.closed {
            Err(Error::io(&self.name)(io::ErrorKind::BrokenPipe.into()))
        } else {
            Ok(())
        }
    }

    /// Commits the outputs of one job. A closed pipe among them does not hold the files back.
    pub fn commit_all(outputs: impl IntoIterator<Item = Self>) -> Result<()> {
        let (closed, open): (Vec<_>, Vec<_>) =
            outputs.into_iter().partition(|output| output.closed);
        open.into_iter().chain(closed).try_for_each(Self::commit)
    }

    /// Puts the finished file in place. An `Output` that is dropped leaves the old file as it was.
    pub fn commit(mut self) -> Result<()> {
        if !self.written {
            // An empty gzip file still needs its header.
            self.put(vec![pack(Vec::new(), self.gzip)])?;
        }
        match self.sink {
            Sink::File(file) => file.commit().map_err(Error::io(&self.name)),
            Sink::Stream(_) => self.require_reader(),
        }
    }
}

/// Output goes through a symbolic link and not over it, even if its file does not exist yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let chain = std::iter::successors(Some(path.to_owned()), |path| {
        Some(path.with_file_name(fs::read_link(path).ok()?))
    });
    chain
        .take(40)
        .find(|path| !path.is_symlink())
        .ok_or_else(|| io::Error::other("too many symbolic links"))
}

/// A gzip file may be a series of members (RFC 1952, 2.2), so blocks are compressed apart.
fn pack(bytes: Vec<u8>, gzip: bool) -> io::Result<Vec<u8>> {
    if !gzip {
        return Ok(bytes);
    }
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&bytes)?;
    encoder.finish()
}
