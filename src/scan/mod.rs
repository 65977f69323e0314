//! Reads a log once and keeps a bounded record of what the rules matched.

mod capture;
mod ci_steps;
mod hit;
mod matching;
mod observe;
mod passed_test;
mod quote;
mod result;
mod segment;
mod stream;
mod tail;
mod tally;

pub use ci_steps::CiStep;
pub use hit::{Hit, Place, TracePlace};
pub use quote::{Excerpts, Quote};
pub use result::FileScan;
pub use stream::{Layout, Part, Scanner, Tuning};
pub use tail::{Step, Tail};
pub use tally::{RankSeen, Tally};
