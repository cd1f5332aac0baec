//! Whether the answers' own statements of confidence can be trusted.

use serde::Serialize;

/// Predictions are grouped by their probability into this many bins of equal width.
const BINS: usize = 10;

/// How well the probabilities of the predicted classes match how often they are right. This says little of a rare
/// class, which is seldom predicted: see [`Risk`](super::Risk) and [`ClassScores`](super::ClassScores) for that.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Calibration {
    /// The expected calibration error: the mean over the predictions of their bin's gap between confidence
    /// and accuracy.
    pub error: f64,
    /// The bins that hold any prediction, in rising order.
    pub bins: Vec<Bin>,
}

/// The predictions whose probability lies in one range.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Bin {
    /// The range's lower end.
    pub from: f64,
    /// Its upper end, which only the last bin includes.
    pub to: f64,
    /// The number of predictions, over all repeats.
    pub rows: usize,
    /// Their mean probability.
    pub confidence: f64,
    /// The share of them that were right.
    pub accuracy: f64,
}

/// How the settled predictions fare against the rest.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Settled {
    /// The share of the predictions that are settled.
    pub share: f64,
    /// The accuracy among those, if there are any.
    pub accuracy: Option<f64>,
    /// The accuracy among the others, if there are any.
    pub unsettled_accuracy: Option<f64>,
}

/// Sums over some predictions.
#[derive(Clone, Copy, Default)]
struct Group {
    rows: usize,
    right: usize,
    confidence: f64,
}

impl Group {
    fn add(&mut self, other: &Self) {
        self.rows += other.rows;
        self.right += other.right;
        self.confidence += other.confidence;
    }

    fn accuracy(&self) -> Option<f64> {
        (self.rows > 0).then(|| self.right as f64 / self.rows as f64)
    }
}

#[derive(Default)]
pub(super) struct Trust {
    bins: [Group; BINS],
    /// The unsettled predictions, and then the settled.
    standings: [Group; 2],
}

impl Trust {
    pub fn count(&mut self, confidence: f64, settled: bool, right: bool) {
        let own = Group { rows: 1, right: right.into(), confidence };
        self.bins[((confidence * BINS as f64) as usize).min(BINS - 1)].add(&own);
        self.standings[usize::from(settled)].add(&own);
    }

    pub fn calibration(&self) -> Calibration {
        let bin = |(index, group): (usize, &Group)| {
            let [from, to] = [index, index + 1].map(|edge| edge as f64 / BINS as f64);
            let (rows, accuracy) = (group.rows, group.accuracy()?);
            Some(Bin { from, to, rows, confidence: group.confidence / rows as f64, accuracy })
        };
        let gaps: f64 = self.bins.iter().map(|group| (group.confidence - group.right as f64).abs()).sum();
        Calibration {
            error: gaps / self.rows(),
            bins: self.bins.iter().enumerate().filter_map(bin).collect(),
        }
    }

    pub fn settled(&self) -> Settled {
        let [unsettled, settled] = &self.standings;
        let share = settled.rows as f64 / self.rows();
        Settled { share, accuracy: settled.accuracy(), unsettled_accuracy: unsettled.accuracy() }
    }

    fn rows(&self) -> f64 {
        self.standings.iter().map(|group| group.rows as f64).sum()
    }
}
