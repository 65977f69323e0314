//! Reads a log once and keeps a bounded record of what the rules matched.

mod capture;
mod greeting;
mod hit;
mod looks;
mod marks;
mod matching;
mod observe;
mod passed_test;
mod quote;
mod result;
mod segment;
mod stream;
mod tail;
mod tally;
mod template;

pub use hit::{Hit, Place, TracePlace};
pub use looks::Looks;
pub use marks::Mark;
pub use quote::{Excerpts, Quote};
pub use result::FileScan;
pub use stream::{Layout, Part, Scanner, Tuning};
pub use tail::{Step, Tail};
pub use tally::{MESSAGES_KEPT, RankSeen, Tally};
pub use template::{hash, wording};
