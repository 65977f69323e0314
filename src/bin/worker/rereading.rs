//! Reads files line by line: a baseline once, and the incident's a second time.

use crate::Call;
use crate::blob::BlobReader;
use std::io::Read;
use std::ops::ControlFlow;
use whyfail::baseline::{Baseline, Readers};
use whyfail::kb::Kb;
use whyfail::source;

pub fn baseline(kb: &Kb, names: &[String], call: &Call) -> Baseline {
    let (readers, mut baseline) = (Readers::new(kb), Baseline::default());
    for (name, blob) in names.iter().zip(&call.files) {
        source::walk_file(name, &mut BlobReader::new(blob, &|_| ()), &mut |name, member| {
            baseline.add(&readers, name, member);
            ControlFlow::Continue(())
        });
    }
    baseline
}

/// `members` says how many scans each of the call's files has.
pub fn read_again(call: &Call, members: &[usize], visit: &mut dyn FnMut(usize, &mut dyn Read)) {
    let mut first = 0;
    for (blob, count) in call.files.iter().zip(members) {
        let mut positions = first..first + count;
        source::walk_file("", &mut BlobReader::new(blob, &|_| ()), &mut |_, member| {
            positions.next().zip(member.ok()).into_iter().for_each(|(position, input)| visit(position, input));
            ControlFlow::Continue(())
        });
        first += count;
    }
}
