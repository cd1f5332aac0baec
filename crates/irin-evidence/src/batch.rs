//! Combining many sets of pieces at once, one set to a vector lane.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use crate::combine::{PLAIN_PIECES, PLAIN_TOTAL};
use crate::evidence::{ROUNDING, check_length};
use crate::state::Uncommitted;
use crate::{BELIEF_TOLERANCE, Error, Evidence, Result};

/// About how many beliefs one thread takes at a time.
const TASK_BELIEFS: usize = 1 << 17;
/// The numbers in the widest vector.
const MOST_LANES: usize = 8;
/// The numbers in a cache line.
const CACHE_LINE: usize = 8;

/// Many cases, each with the same numbers of pieces and grades, borrowed from the caller.
///
/// Each case gets the very result that [`Evidence::combine`] gives it, at any thread count.
#[derive(Debug, Clone, Copy)]
pub struct Batch<'a> {
    beliefs: &'a [f64],
    weights: PerPiece<'a>,
    reliabilities: Option<PerPiece<'a>>,
    cases: usize,
    pieces: usize,
    grades: usize,
}

/// A number for each piece. `stride` is the distance between cases, and 0 where they share the numbers.
#[derive(Debug, Clone, Copy)]
struct PerPiece<'a> {
    values: &'a [f64],
    stride: usize,
}

impl<'a> PerPiece<'a> {
    fn new(what: &'static str, values: &'a [f64], cases: usize, pieces: usize) -> Result<Self> {
        if values.len() == pieces {
            return Ok(Self { values, stride: 0 });
        }
        let expected = if values.len() > pieces && cases > 1 { cases * pieces } else { pieces };
        check_length(what, expected, values.len()).map(|()| Self { values, stride: pieces })
    }

    #[inline(always)]
    fn load<S: Simd>(self, simd: S, first_case: usize, piece: usize) -> S::f64s {
        match self.stride {
            0 => S::f64s::splat(simd, self.values[piece]),
            stride => S::f64s::from_fn(simd, |lane| self.values[(first_case + lane) * stride + piece]),
        }
    }
}

impl<'a> Batch<'a> {
    /// `beliefs` is cases by pieces by grades, the last varying fastest. `weights` and `reliabilities` each hold
    /// one number for each piece, which all cases share, or one for each piece of each case.
    ///
    /// # Errors
    /// Lengths that disagree. The numbers are checked as they are combined.
    pub fn new(
        beliefs: &'a [f64],
        [cases, pieces, grades]: [usize; 3],
        weights: &'a [f64],
        reliabilities: Option<&'a [f64]>,
    ) -> Result<Self> {
        if pieces == 0 || grades == 0 {
            return Err(Error::Empty);
        }
        check_length("beliefs", cases.saturating_mul(pieces).saturating_mul(grades), beliefs.len())?;
        let weights = PerPiece::new("weights", weights, cases, pieces)?;
        let reliabilities =
            reliabilities.map(|all| PerPiece::new("reliabilities", all, cases, pieces)).transpose()?;
        Ok(Self { beliefs, weights, reliabilities, cases, pieces, grades })
    }

    /// The number of cases.
    pub fn cases(&self) -> usize {
        self.cases
    }

    /// Applies `work`, such as [`Evidence::trace`], to every case, on all threads.
    ///
    /// # Errors
    /// [`Error::Case`], holding the first failure.
    pub fn map<T: Send>(&self, work: impl Fn(Evidence<'a>) -> Result<T> + Sync) -> Result<Vec<T>> {
        let results: Vec<_> = (0..self.cases).into_par_iter().map(|case| self.on_case(case, &work)).collect();
        results.into_iter().collect()
    }

    /// Writes each case's combined beliefs (cases by grades) and its ignorance into the caller's buffers.
    ///
    /// # Errors
    /// A buffer of the wrong length, or [`Error::Case`], holding the first failure.
    pub fn combine_into(&self, beliefs: &mut [f64], ignorance: &mut [f64]) -> Result<()> {
        check_length("combined beliefs", self.cases * self.grades, beliefs.len())?;
        check_length("combined ignorance", self.cases, ignorance.len())?;
        if self.cases == 0 {
            return Ok(());
        }
        let level = Level::new();
        let run = |first: usize, beliefs: &mut [f64], ignorance: &mut [f64]| dispatch!(level, simd => self.combine_run(simd, first, beliefs, ignorance));
        let task = (TASK_BELIEFS / (self.pieces * self.grades)).max(1).next_multiple_of(MOST_LANES);
        if self.cases <= task {
            return run(0, beliefs, ignorance);
        }
        let tasks =
            beliefs.par_chunks_mut(task * self.grades).zip(ignorance.par_chunks_mut(task)).enumerate();
        let failure =
            tasks.filter_map(|(index, (beliefs, ignorance))| run(index * task, beliefs, ignorance).err());
        failure.find_first(|_| true).map_or(Ok(()), Err)
    }

    fn on_case<T>(&self, case: usize, work: impl FnOnce(Evidence<'a>) -> Result<T>) -> Result<T> {
        let size = self.pieces * self.grades;
        let of_case = |all: PerPiece<'a>| &all.values[case * all.stride..][..self.pieces];
        Evidence::new(
            &self.beliefs[case * size..][..size],
            of_case(self.weights),
            self.reliabilities.map(of_case),
        )
        .and_then(work)
        .map_err(|error| Error::Case { case, error: Box::new(error) })
    }

    /// Combines the cases from `first` on. Whatever the vectors cannot vouch for is done again singly, which
    /// either succeeds in wider numbers or names the fault.
    #[inline(always)]
    fn combine_run<S: Simd>(
        &self,
        simd: S,
        first: usize,
        beliefs: &mut [f64],
        ignorance: &mut [f64],
    ) -> Result<()> {
        let lanes = S::f64s::LEN;
        let mut scratch = vec![S::f64s::splat(simd, 0.0); (1 + self.pieces.min(PLAIN_PIECES)) * self.grades];
        let blocks = beliefs.chunks_mut(lanes * self.grades).zip(ignorance.chunks_mut(lanes));
        for (block, (beliefs, ignorance)) in blocks.enumerate() {
            let first = first + block * lanes;
            let suits_vectors = ignorance.len() == lanes && self.pieces <= PLAIN_PIECES;
            if suits_vectors && self.combine_lanes(simd, first, &mut scratch, beliefs, ignorance) {
                continue;
            }
            for (lane, (beliefs, ignorance)) in beliefs.chunks_mut(self.grades).zip(ignorance).enumerate() {
                *ignorance = self.on_case(first + lane, |evidence| evidence.combine_into(beliefs))?;
            }
        }
        Ok(())
    }

    /// Combines one case in each lane, and says whether all were valid and within the range of `f64`.
    #[inline(always)]
    fn combine_lanes<S: Simd>(
        &self,
        simd: S,
        first: usize,
        scratch: &mut [S::f64s],
        beliefs: &mut [f64],
        ignorance: &mut [f64],
    ) -> bool {
        let (zero, one) = (S::f64s::splat(simd, 0.0), S::f64s::splat(simd, 1.0));
        let size = self.pieces * self.grades;
        let cases = &self.beliefs[first * size..][..S::f64s::LEN * size];
        let (masses, rows) = scratch.split_at_mut(self.grades);
        // Reading across cases defeats the processor's prefetching. Touching the next ones in order restores it.
        let next = self.beliefs[first * size + cases.len()..].iter().take(cases.len());
        std::hint::black_box(next.step_by(CACHE_LINE).fold(0, |bits, belief| bits ^ belief.to_bits()));
        transpose(simd, cases, rows);
        masses.fill(zero);
        let mut joined = Uncommitted { ignorance: zero, residue: one };
        let mut valid = one.simd_gt(zero);

        for (piece, row) in rows.chunks_exact(self.grades).enumerate() {
            let (mut sum, mut least) = (zero, zero);
            for &belief in row {
                sum += belief;
                least = least.min(belief);
            }
            let weight = self.weights.load(simd, first, piece);
            let residue = match self.reliabilities {
                Some(reliabilities) => {
                    let reliability = reliabilities.load(simd, first, piece);
                    valid &= reliability.simd_ge(zero) & reliability.simd_le(one);
                    one - reliability
                }
                None => one - weight,
            };
            // A NaN belief fails on the sum. Weight 0 with reliability 1 fails on the total, below.
            valid &= least.simd_ge(zero) & sum.simd_le(1.0 + BELIEF_TOLERANCE);
            valid &= weight.simd_ge(zero) & weight.simd_le(one);

            let rest = one - sum;
            let next = Uncommitted { ignorance: weight * rest.simd_gt(ROUNDING).select(rest, zero), residue };
            for (mass, &belief) in masses.iter_mut().zip(row) {
                *mass = joined.join_grade(*mass, next, weight * belief);
            }
            joined = joined.join(next);
        }

        let mut total = joined.ignorance;
        for &mass in &*masses {
            total += mass;
        }
        for (grade, &mass) in masses.iter().enumerate() {
            for (lane, &belief) in (mass / total).as_slice().iter().enumerate() {
                beliefs[lane * self.grades + grade] = belief;
            }
        }
        (joined.ignorance / total).store_slice(ignorance);
        (valid & total.simd_ge(PLAIN_TOTAL)).all_true()
    }
}

/// Turns one case after another into vectors that hold the same position of every case.
#[inline(always)]
fn transpose<S: Simd>(simd: S, cases: &[f64], vectors: &mut [S::f64s]) {
    let (lanes, size) = (S::f64s::LEN, vectors.len());
    if size < lanes || lanes > MOST_LANES {
        for (position, vector) in vectors.iter_mut().enumerate() {
            *vector = S::f64s::from_fn(simd, |lane| cases[lane * size + position]);
        }
        return;
    }
    let mut square = [S::f64s::splat(simd, 0.0); MOST_LANES];
    for index in 0..size.div_ceil(lanes) {
        // The last square overlaps the one before, so that it is whole.
        let start = (index * lanes).min(size - lanes);
        for (lane, vector) in square[..lanes].iter_mut().enumerate() {
            *vector = S::f64s::from_slice(simd, &cases[lane * size + start..][..lanes]);
        }
        for _ in 0..lanes.ilog2() {
            let before = square;
            for pair in 0..lanes / 2 {
                (square[2 * pair], square[2 * pair + 1]) = before[pair].interleave(before[pair + lanes / 2]);
            }
        }
        vectors[start..][..lanes].copy_from_slice(&square[..lanes]);
    }
}
