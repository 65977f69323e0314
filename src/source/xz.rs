//! One xz stream, down to the last bytes of one that is cut off.

use super::frames::Frame;
use super::xz_parts::Parts;
use lzma_rust2::{Action, Status, XzStream};
use std::collections::VecDeque;
use std::io::{self, BufRead, ErrorKind, Read};

/// The decoder keeps this much of its output; `xz -9` needs 64 MiB.
const MAX_WINDOW_KIB: u32 = 129 * 1024;
/// The decoder drops what it made of a slice in which it meets damage, so slices are short.
const SLICE: usize = 256;
/// It starts no symbol until it holds this many bytes, the most that one can take.
const HELD_BACK: usize = 20;
/// The range coder reads four bytes ahead, so two made-up ones hardly ever change a symbol.
const HARMLESS_PADDING: usize = 2;

pub struct Xz<R> {
    input: R,
    stream: XzStream,
    parts: Parts,
    /// How much of the latest part the decoder has had, and why no more will follow it.
    fed: usize,
    input_error: Option<io::Error>,
    ended: bool,
    /// The last output of a stream that fails, and the error to give after it.
    last: VecDeque<u8>,
    failure: Option<io::Error>,
}

impl<R: BufRead> Frame<R> for Xz<R> {
    fn open(input: R) -> Self {
        let stream = XzStream::new_mem_limit(false, MAX_WINDOW_KIB);
        Self {
            input,
            stream,
            parts: Parts::default(),
            fed: 0,
            input_error: None,
            ended: false,
            last: VecDeque::new(),
            failure: None,
        }
    }

    fn close(self) -> R {
        self.input
    }
}

impl<R: BufRead> Xz<R> {
    fn step(&mut self, out: &mut [u8]) -> usize {
        let (ahead, before) = (&self.parts.bytes[self.fed..], self.stream.total_out());
        let outcome = self.stream.process(&ahead[..ahead.len().min(SLICE)], out, Action::Run);
        let produced = (self.stream.total_out() - before) as usize;
        match outcome {
            Ok(step) if step.status == Status::StreamEnd => self.ended = true,
            Ok(step) if step.bytes_consumed + produced > 0 => self.fed += step.bytes_consumed,
            Ok(_) if !ahead.is_empty() => self.failure = Some(ErrorKind::InvalidData.into()),
            Ok(_) => match self.input_error.take() {
                None => (self.fed, self.input_error) = (0, self.parts.read(&mut self.input).err()),
                Some(error) => {
                    self.last = if self.parts.is_open_ended { self.held_back().into() } else { VecDeque::new() };
                    self.failure = Some(error);
                }
            },
            Err(error) => {
                let is_telling = matches!(error.kind(), ErrorKind::OutOfMemory | ErrorKind::Unsupported);
                self.failure = Some(if is_telling { error } else { ErrorKind::InvalidData.into() });
            }
        }
        produced
    }

    /// Pushes the last real bytes through with zeros, one at a time. What a zero yields is kept once a later one yields
    /// more, which shows that its symbols ended before the padding could spoil them.
    fn held_back(&mut self) -> Vec<u8> {
        let (mut bytes, mut sure) = (Vec::new(), 0);
        for pushed in 1..=HELD_BACK + HARMLESS_PADDING {
            let Ok(more) = self.push_zero() else { break };
            if !more.is_empty() {
                sure = bytes.len();
            }
            if pushed <= HELD_BACK {
                bytes.extend(more);
            }
        }
        bytes.truncate(sure);
        bytes
    }

    fn push_zero(&mut self) -> io::Result<Vec<u8>> {
        let (mut zero, mut bytes, mut out) = (&[0][..], Vec::new(), [0; 4096]);
        loop {
            let step = self.stream.process(zero, &mut out, Action::Run)?;
            if step.bytes_consumed + step.bytes_produced == 0 {
                return Ok(bytes);
            }
            zero = &zero[step.bytes_consumed..];
            bytes.extend(&out[..step.bytes_produced]);
        }
    }
}

impl<R: BufRead> Read for Xz<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while !self.ended && self.failure.is_none() {
            let length = self.step(out);
            if length > 0 {
                return Ok(length);
            }
        }
        match self.last.read(out)? {
            0 => self.failure.take().map_or(Ok(0), Err),
            length => Ok(length),
        }
    }
}
