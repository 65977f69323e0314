//! Notices bytes that are missing or damaged, and says so in plain words.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom};

pub const CUT_SHORT: &str = "it is cut short";
pub const DAMAGED: &str = "it is damaged";
pub const ENCRYPTED: &str = "it is encrypted";

/// Rewords a decoder's complaint. An error of the input beneath it has its words already.
pub fn plain(error: io::Error) -> io::Error {
    match error.kind() {
        ErrorKind::UnexpectedEof => io::Error::other(CUT_SHORT),
        ErrorKind::InvalidInput | ErrorKind::InvalidData => io::Error::other(DAMAGED),
        ErrorKind::OutOfMemory => io::Error::other("it needs a window of over 128 MiB; unpack it yourself"),
        ErrorKind::Unsupported => io::Error::other("it is packed in a way that whyfail cannot open"),
        _ => error,
    }
}

/// A member of an archive, which must give at least the bytes that its header promises.
pub struct Promised<R> {
    pub inner: R,
    pub left: u64,
}

impl<R: Read> Read for Promised<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(out).map_err(plain)?;
        if length == 0 && self.left > 0 && !out.is_empty() {
            return Err(io::Error::other(CUT_SHORT));
        }
        self.left = self.left.saturating_sub(length as u64);
        Ok(length)
    }
}

/// Remembers how its input stopped, for a decoder whose own errors do not tell.
pub struct Watched<R> {
    inner: R,
    stop: Option<io::Error>,
}

impl<R> Watched<R> {
    pub fn new(inner: R) -> Self {
        Self { inner, stop: None }
    }

    /// Why the input gave no more, if it was asked for more than it had.
    pub fn stop(self) -> Option<io::Error> {
        self.stop
    }
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let outcome = self.inner.read(out);
        match &outcome {
            Ok(0) if !out.is_empty() => _ = self.stop.get_or_insert(ErrorKind::UnexpectedEof.into()),
            Err(error) if error.kind() != ErrorKind::Interrupted => {
                self.stop.get_or_insert(io::Error::new(error.kind(), error.to_string()));
            }
            _ => {}
        }
        outcome
    }
}

/// A file that may grow while it is read, but fails if it shrinks, as when logrotate empties it.
pub struct Unshrinking<R> {
    inner: R,
    length: u64,
}

impl<R: Seek> Unshrinking<R> {
    /// `length` is the file's when it was first seen.
    pub fn new(inner: R, length: u64) -> Self {
        Self { inner, length }
    }

    pub fn check(&mut self) -> io::Result<()> {
        // Some of the kernel's files have no position or no end.
        let Ok(position) = self.inner.stream_position() else { return Ok(()) };
        let Ok(end) = self.inner.seek(SeekFrom::End(0)) else { return Ok(()) };
        self.inner.seek(SeekFrom::Start(position))?;
        if end < self.length { Err(io::Error::other("it shrank while it was being read")) } else { Ok(()) }
    }
}

impl<R: Read + Seek> Read for Unshrinking<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        match self.inner.read(out)? {
            0 => self.check().map(|()| 0),
            length => Ok(length),
        }
    }
}

impl<R: Seek> Seek for Unshrinking<R> {
    /// The end stays where it was first seen, so that threads which share the file agree on their parts.
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.inner.seek(match to {
            SeekFrom::End(offset) => {
                SeekFrom::Start(self.length.checked_add_signed(offset).ok_or(ErrorKind::InvalidInput)?)
            }
            other => other,
        })
    }
}
