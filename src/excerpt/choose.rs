//! Chooses the lines that weigh most together, where each gap costs a line for its mark.

use super::pool::Pooled;
use rustc_hash::FxHashMap;

/// The code fence.
const FRAME: usize = 2;
/// A file's heading, and the mark of a gap at its end.
const FILE_FRAME: usize = 2;
const LINES_PER_FILE: usize = 15;
/// Of a longer run of like lines, the first and the last stand for all.
const LONGEST_RUN: u64 = 5;
/// The nth line of a kind is divided by n to this power.
const FADING: f32 = 0.5;
const PARTICULAR_FADING: f32 = 0.25;

/// The weights, where each further line of one kind counts for less, and a repeat for less than nothing.
fn worths(lines: &[&Pooled]) -> Vec<f32> {
    let mut order: Vec<_> = (0..lines.len()).collect();
    order.sort_by(|a, b| lines[*b].weight.total_cmp(&lines[*a].weight));
    let (mut worths, mut counts) = (vec![-f32::EPSILON; lines.len()], FxHashMap::<u64, f32>::default());
    for at in order {
        let (line, (first, last)) = (lines[at], lines[at].run);
        let is_amid_run = last - first >= LONGEST_RUN && ![first, last].contains(&line.ordinal) && !line.is_particular;
        if line.is_anchor || !line.is_repeat && !is_amid_run {
            let count = *counts.entry(line.key).and_modify(|count| *count += 1.0).or_insert(1.0);
            let fading = if line.is_particular { PARTICULAR_FADING } else { FADING };
            worths[at] = if line.is_anchor { line.weight } else { line.weight / count.powf(fading) };
        }
    }
    worths
}

/// The lines of the files that matter most, and how many files those are.
fn of_best_files(pool: &[Pooled], most: usize) -> (Vec<&Pooled>, usize) {
    let heaviest = |lines: &&[Pooled]| lines.iter().map(|line| line.weight).fold(0.0, f32::max);
    let mut files: Vec<_> = pool.chunk_by(|a, b| a.file == b.file).map(|lines| (heaviest(&lines), lines)).collect();
    files.sort_by(|a, b| b.0.total_cmp(&a.0));
    files.truncate(most);
    (files.iter().flat_map(|(_, lines)| *lines).collect(), files.len())
}

/// `pool` is in order of file and line. The text that is laid out from the result has at most `most_lines`.
pub fn choose(pool: &[Pooled], most_lines: usize) -> Vec<Pooled> {
    let (lines, files) = of_best_files(pool, (most_lines / LINES_PER_FILE).max(1));
    let room = most_lines.saturating_sub(FRAME + FILE_FRAME * files);
    let follows =
        |at: usize| at > 0 && (lines[at - 1].file, lines[at - 1].ordinal + 1) == (lines[at].file, lines[at].ordinal);
    let cost = |at: usize, after_taken: bool| if lines[at].ordinal == 1 || after_taken && follows(at) { 1 } else { 2 };

    // A knapsack. For each amount of room: the most worth with the latest line left out, and with it taken.
    let mut best = vec![[0.0, f32::NEG_INFINITY]; room + 1];
    let mut came_from_taken = Vec::with_capacity(lines.len());
    for (at, worth) in worths(&lines).into_iter().enumerate() {
        let mut from = vec![[false; 2]; room + 1];
        for left in (0..=room).rev() {
            let taking = [false, true].map(|after_taken| {
                left.checked_sub(cost(at, after_taken))
                    .map_or(f32::NEG_INFINITY, |rest| best[rest][usize::from(after_taken)] + worth)
            });
            from[left] = [best[left][1] > best[left][0], taking[1] > taking[0]];
            best[left] = [best[left][0].max(best[left][1]), taking[0].max(taking[1])];
        }
        came_from_taken.push(from);
    }
    let (mut left, mut is_taken, mut taken) = (room, best[room][1] > best[room][0], vec![false; lines.len()]);
    for at in (0..lines.len()).rev() {
        let after_taken = came_from_taken[at][left][usize::from(is_taken)];
        left -= if is_taken { cost(at, after_taken) } else { 0 };
        (taken[at], is_taken) = (is_taken, after_taken);
    }
    // One line takes no more room than the mark of its gap.
    let fills_gap = |at: usize| follows(at) && taken[at - 1] && taken.get(at + 1) == Some(&true) && follows(at + 1);
    (0..lines.len()).filter(|at| taken[*at] || fills_gap(*at)).map(|at| lines[at].clone()).collect()
}

/// The heaviest lines that a baseline lacks, one of each kind, in the order of the log.
pub fn most_telling_new(pool: &[Pooled], most: usize) -> Vec<Pooled> {
    let says_something = |line: &&Pooled| line.is_new && (!line.in_traceback || line.is_anchor);
    let mut new: Vec<_> = pool.iter().filter(says_something).collect();
    new.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let mut seen = rustc_hash::FxHashSet::default();
    let mut chosen: Vec<_> = new.into_iter().filter(|line| seen.insert(line.key)).take(most).cloned().collect();
    chosen.sort_by_key(|line| (line.file, line.ordinal));
    chosen
}
