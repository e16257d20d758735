//! Halves pieces until they are small, and deals them out.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::FIRST_BEST;
use super::gauge::{Gauge, Piece};
use crate::Settings;

/// The pieces of a job. A short job has few, since each takes work to start.
const FEWEST_PIECES: f64 = 3.0;
const MOST_PIECES: f64 = 16.0;
/// Past this many pieces in all, jobs get the fewest.
const MANY_PIECES: f64 = 50_000.0;
/// The dives behind the estimate of a piece that stays whole.
const LAST_DIVES: u32 = 8;
/// In units of the solo work: about what the dives of a search for the best may take. They are slow,
/// so after that the halves of a piece are taken to be equal.
const DIVING: f64 = 400.0;
/// The share of the search that may go to estimates.
const SHARE: f64 = 0.03;

/// Halves the largest piece until none is more than a small part of a job.
pub fn refine(
    roots: Vec<Piece>,
    gauges: &mut [Gauge],
    jobs: f64,
    is_priced: bool,
    settings: &Settings,
) -> Vec<Piece> {
    let (sample_work, solo_work) = (settings.sample_work, settings.solo_work as f64);
    // A task of a search for the best takes far longer to start.
    let (least, fewest) = if is_priced {
        (FIRST_BEST as f64 * solo_work, 1.5)
    } else {
        (sample_work as f64, FEWEST_PIECES)
    };
    let first = sample_work / roots.len().max(1) as u64;
    let mut last = 1.0;
    let weighed = |piece: Piece| {
        let gauge = &mut gauges[piece.gauge];
        let is_spent = is_priced
            && (gauge.is_slow || gauge.spent as f64 > DIVING.min(20.0 * jobs) * solo_work);
        let piece =
            if is_spent { Piece { work: last, ..piece } } else { gauge.weigh(piece, first) };
        last = piece.work;
        piece
    };
    let mut open: BinaryHeap<Piece> = roots.into_iter().map(weighed).collect();
    let (mut closed, mut total) = (Vec::<Piece>::new(), 0.0);
    let most = open.len()
        + (4.0 * (jobs * FEWEST_PIECES).max(MANY_PIECES.min(jobs * MOST_PIECES))) as usize;
    while let Some(piece) =
        (open.len() + closed.len() < most && jobs > 1.0).then(|| open.pop()).flatten()
    {
        // A running sum would lose its small terms beside a piece that makes much of it.
        let is_large = 4.0 * piece.work >= total;
        if is_large {
            total = open
                .iter()
                .chain(&closed)
                .chain([&piece])
                .filter(|piece| piece.is_divisible)
                .map(|piece| piece.work)
                .sum();
        }
        let each = (total / jobs / least).min(MANY_PIECES / jobs);
        let size = total / jobs / each.max(fewest).min(MOST_PIECES);
        let effort = ((SHARE * size / 3.0) as u64).min(2 * sample_work);
        let (gauge, before) = (&mut gauges[piece.gauge], piece.work);
        let budget = (SHARE * total / solo_work.max(1.0))
            .clamp(DIVING.min(20.0 * jobs), 10.0 * DIVING)
            * solo_work;
        let may_dive = !is_priced || !gauge.is_slow && (gauge.spent as f64) < budget;
        let halves = (piece.work > size).then(|| gauge.halve(&piece)).flatten();
        let next = match halves {
            Some(halves) => Vec::from(halves),
            // Pieces that seem small are those whose dives fell short, so they get more.
            None if may_dive && piece.is_divisible && piece.dives < LAST_DIVES => vec![piece],
            None => {
                closed.push(piece);
                continue;
            }
        };
        let next = Vec::from_iter(next.into_iter().map(|piece| {
            if may_dive {
                gauge.weigh(piece, effort)
            } else {
                Piece { work: before / 2.0, ..piece }
            }
        }));
        total = if is_large {
            0.0
        } else {
            total - before + next.iter().map(|piece| piece.work).sum::<f64>()
        };
        open.extend(next);
    }
    [closed, open.into_vec()].concat()
}

/// Each piece, the largest first, goes to the job that has least so far.
pub fn deal(mut pieces: Vec<Piece>, jobs: usize) -> Vec<Vec<Piece>> {
    pieces.sort_by(|a, b| b.cmp(a));
    // Positive floats are in the order of their bits.
    let mut loads: BinaryHeap<_> = (0..jobs).map(|job| Reverse((0, job))).collect();
    let mut hands = vec![Vec::new(); jobs];
    for piece in pieces {
        let Some(mut least) = loads.peek_mut() else { break };
        let Reverse((load, job)) = *least;
        *least = Reverse(((f64::from_bits(load) + piece.work).to_bits(), job));
        hands[job].push(piece);
    }
    hands
}
