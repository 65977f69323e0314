//! One zstd frame, down to the last whole block of one that is cut off.

use super::damage::Watched;
use super::frames::Frame;
use ruzstd::decoding::BlockDecodingStrategy::UptoBlocks;
use ruzstd::decoding::FrameDecoder;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError::SkipFrame};
use std::io::{self, BufRead, ErrorKind, Read};

const HEADER: usize = 3;
const STORED: u32 = 0;
const REPEATED_BYTE: u32 = 1;
const LARGEST_BLOCK: u32 = 128 * 1024;

pub struct Zstd<R> {
    input: R,
    decoder: FrameDecoder,
    started: bool,
    block: Vec<u8>,
    /// Waits until all that was decoded before it has been read.
    failure: Option<io::Error>,
}

impl<R: BufRead> Frame<R> for Zstd<R> {
    fn open(input: R) -> Self {
        Self { input, decoder: FrameDecoder::new(), started: false, block: Vec::new(), failure: None }
    }

    fn close(self) -> R {
        self.input
    }
}

impl<R: BufRead> Zstd<R> {
    fn start(&mut self) -> io::Result<()> {
        let mut input = Watched::new(&mut self.input);
        let outcome = match self.decoder.reset(&mut input) {
            Ok(()) => Ok(()),
            Err(FrameDecoderError::ReadFrameHeaderError(SkipFrame { length, .. })) => {
                io::copy(&mut (&mut input).take(length.into()), &mut io::sink()).map(drop)
            }
            Err(FrameDecoderError::WindowSizeTooBig { .. }) => Err(ErrorKind::OutOfMemory.into()),
            Err(FrameDecoderError::DictNotProvided { .. }) => Err(ErrorKind::Unsupported.into()),
            Err(_) => Err(ErrorKind::InvalidData.into()),
        };
        input.stop().map_or(outcome, Err)
    }

    fn decode_block(&mut self) -> io::Result<()> {
        self.block.clear();
        self.block.resize(HEADER, 0);
        self.input.read_exact(&mut self.block)?;
        let (kind, size) = self.block_header();
        let size = if kind == REPEATED_BYTE { 1 } else { size.min(LARGEST_BLOCK) };
        if (&mut self.input).take(size.into()).read_to_end(&mut self.block)? < size as usize {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        let block = std::mem::take(&mut self.block);
        // After the last block the decoder reads on, for the checksum.
        let mut rest = Watched::new(&mut self.input);
        let outcome = self.decoder.decode_blocks(block.as_slice().chain(&mut rest), UptoBlocks(1));
        self.block = block;
        self.block.clear();
        outcome.map(drop).map_err(|_| rest.stop().unwrap_or(ErrorKind::InvalidData.into()))
    }

    fn block_header(&self) -> (u32, u32) {
        let header = u32::from_le_bytes([self.block[0], self.block[1], self.block[2], 0]);
        (header >> 1 & 3, header >> 3)
    }

    /// The decoder holds its window back until the frame ends, so end the frame with a block of our own. A stored
    /// block that was cut off is good as far as it goes.
    fn end_early(&mut self) {
        let is_stored = self.block.len() > HEADER && self.block_header().0 == STORED;
        let rest = if is_stored { &self.block[HEADER..] } else { &[] };
        let last_stored = ((rest.len() as u32) << 3 | 1).to_le_bytes();
        let _ = self.decoder.decode_blocks(last_stored[..HEADER].chain(rest).chain(&[0; 4][..]), UptoBlocks(1));
    }
}

impl<R: BufRead> Read for Zstd<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if !std::mem::replace(&mut self.started, true) {
            self.start()?;
        }
        while self.failure.is_none() && self.decoder.can_collect() == 0 && !self.decoder.is_finished() {
            self.failure = self.decode_block().inspect_err(|_| self.end_early()).err();
        }
        match self.decoder.read(out)? {
            0 => self.failure.take().map_or_else(|| self.verify().map(|()| 0), Err),
            length => Ok(length),
        }
    }
}

impl<R> Zstd<R> {
    fn verify(&self) -> io::Result<()> {
        match self.decoder.get_checksum_from_data() {
            Some(sum) if Some(sum) != self.decoder.get_calculated_checksum() => Err(ErrorKind::InvalidData.into()),
            _ => Ok(()),
        }
    }
}
