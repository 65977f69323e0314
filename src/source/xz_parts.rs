//! Cuts an xz stream into its headers and LZMA2 chunks, to find a chunk that is cut off before the decoder does.

use std::io::{self, ErrorKind, Read};

#[derive(Default)]
enum Next {
    #[default]
    StreamHeader,
    BlockHeader,
    Chunk,
    Index,
}

#[derive(Default)]
pub struct Parts {
    next: Next,
    check_size: usize,
    block_size: usize,
    /// The latest part, or as much of it as there was.
    pub bytes: Vec<u8>,
    /// Whether it is a compressed chunk that was cut off. Its header then claims the largest sizes, so that the decoder
    /// takes no padding for the chunk's end.
    pub is_open_ended: bool,
}

impl Parts {
    pub fn read(&mut self, input: &mut dyn Read) -> io::Result<()> {
        self.bytes.clear();
        let first = self.take(input, 1)?[0];
        match (&self.next, first) {
            (Next::StreamHeader, _) => {
                let check = self.take(input, 11)?[7] & 15;
                self.check_size = if check == 0 { 0 } else { 4 << ((check - 1) / 3) };
                self.next = Next::BlockHeader;
            }
            // Byte by byte from here, so as to take nothing that follows the stream.
            (Next::BlockHeader, 0) | (Next::Index, _) => self.next = Next::Index,
            (Next::BlockHeader, size) => {
                self.take(input, 4 * usize::from(size) + 3)?;
                (self.next, self.block_size) = (Next::Chunk, 0);
            }
            (Next::Chunk, 0) => {
                self.take(input, 3 - self.block_size % 4 + self.check_size)?;
                self.next = Next::BlockHeader;
            }
            (Next::Chunk, control) => self.read_chunk(input, control)?,
        }
        Ok(())
    }

    fn read_chunk(&mut self, input: &mut dyn Read, control: u8) -> io::Result<()> {
        let (is_compressed, has_properties) = (control >= 0x80, control >= 0xc0);
        let header = self.take(input, if is_compressed { 4 } else { 2 })?;
        let size = 1 + usize::from(u16::from_be_bytes([header[header.len() - 2], header[header.len() - 1]]));
        let outcome = self.take(input, size + usize::from(has_properties)).map(drop);
        self.block_size = (self.block_size + self.bytes.len()) % 4;
        if outcome.is_err() && is_compressed {
            self.bytes[..5].copy_from_slice(&[control | 0x1f, 0xff, 0xff, 0xff, 0xff]);
            self.is_open_ended = true;
        }
        outcome
    }

    /// Gives the whole part so far.
    fn take(&mut self, input: &mut dyn Read, count: usize) -> io::Result<&[u8]> {
        match input.take(count as u64).read_to_end(&mut self.bytes)? == count {
            true => Ok(&self.bytes),
            false => Err(ErrorKind::UnexpectedEof.into()),
        }
    }
}
