//! Reads a compressed file as a run of frames: appending to one adds a frame, and tapes and `dd` pad it with zeros.

use super::damage::plain;
use std::io::{self, BufRead, Read};

/// flate2 and bzip2 drop the output of a call that meets damage, so no call is asked for much.
const LARGEST_READ: usize = 64 * 1024;

/// A decoder of one frame, which leaves its input just after it.
pub trait Frame<R>: Read {
    fn open(input: R) -> Self;
    fn close(self) -> R;
}

impl<R: BufRead> Frame<R> for flate2::bufread::GzDecoder<R> {
    fn open(input: R) -> Self {
        Self::new(input)
    }

    fn close(self) -> R {
        self.into_inner()
    }
}

impl<R: BufRead> Frame<R> for bzip2::bufread::BzDecoder<R> {
    fn open(input: R) -> Self {
        Self::new(input)
    }

    fn close(self) -> R {
        self.into_inner()
    }
}

pub fn frames<'a, R: BufRead + 'a, F: Frame<R> + 'a>(input: R) -> Box<dyn Read + 'a> {
    Box::new(Frames { frame: Some(F::open(input)), failure: None, input: std::marker::PhantomData })
}

struct Frames<R, F> {
    frame: Option<F>,
    /// Given again at each read, lest a later reader take the silence for a proper end.
    failure: Option<String>,
    input: std::marker::PhantomData<R>,
}

impl<R: BufRead, F: Frame<R>> Frames<R, F> {
    fn decode(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while let Some(frame) = self.frame.as_mut().filter(|_| !out.is_empty()) {
            let length = frame.read(out)?;
            if length > 0 {
                return Ok(length);
            }
            if let Some(mut input) = self.frame.take().map(F::close) {
                self.frame = skip_zeros(&mut input)?.then(|| F::open(input));
            }
        }
        Ok(0)
    }
}

impl<R: BufRead, F: Frame<R>> Read for Frames<R, F> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if let Some(why) = &self.failure {
            return Err(io::Error::other(why.clone()));
        }
        let room = out.len().min(LARGEST_READ);
        self.decode(&mut out[..room]).map_err(plain).inspect_err(|error| self.failure = Some(error.to_string()))
    }
}

/// Whether anything follows them.
pub fn skip_zeros(input: &mut dyn BufRead) -> io::Result<bool> {
    loop {
        let ahead = input.fill_buf()?;
        let (zeros, length) = (ahead.iter().take_while(|byte| **byte == 0).count(), ahead.len());
        input.consume(zeros);
        if zeros < length || length == 0 {
            return Ok(length > 0);
        }
    }
}
