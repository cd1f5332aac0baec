//! What the incompleteness paper says of its Figures 3 to 10, checked on the sweeps that redraw them.

use std::sync::LazyLock;

use irin_evidence::assessment::Surface;

use crate::support::assessment;

/// The last point along an axis, and the middle one.
const END: usize = 40;
const MIDDLE: usize = 20;
const TOLERANCE: f64 = 1e-12;

static SURFACES: LazyLock<Vec<Surface>> = LazyLock::new(|| {
    let assessment = assessment(include_str!("../../../../examples/incompleteness.toml"));
    assessment.sweep(&assessment.definition().sweeps).unwrap()
});

#[derive(Clone, Copy)]
struct Figure(&'static Surface);

fn figure(name: &str) -> Figure {
    Figure(SURFACES.iter().find(|surface| surface.title.starts_with(&format!("Figure {name}:"))).unwrap())
}

impl Figure {
    fn at(self, x: usize, y: usize) -> f64 {
        self.0.values[y][x].unwrap()
    }

    fn values(self) -> impl Iterator<Item = f64> {
        self.0.values.iter().flatten().flatten().copied()
    }

    fn is_least_at(self, x: usize, y: usize) -> bool {
        self.values().all(|value| value >= self.at(x, y) - TOLERANCE)
    }

    fn is_greatest_at(self, x: usize, y: usize) -> bool {
        self.values().all(|value| value <= self.at(x, y) + TOLERANCE)
    }

    /// Whether it equals `other` with the axes exchanged.
    fn mirrors(self, other: Self) -> bool {
        let same = |x: usize, y: usize| match (self.0.values[y][x], other.0.values[x][y]) {
            (Some(left), Some(right)) => (left - right).abs() < TOLERANCE,
            (left, right) => left == right,
        };
        (0..=END).all(|x| (0..=END).all(|y| same(x, y)))
    }

    fn along_x(self, y: usize) -> Vec<f64> {
        self.0.values[y].iter().flatten().copied().collect()
    }

    fn along_y(self, x: usize) -> Vec<f64> {
        self.0.values.iter().filter_map(|row| row[x]).collect()
    }

    /// The share of its variance that no plane explains.
    fn nonlinearity(self) -> f64 {
        let points = || (0..=END).flat_map(|x| (0..=END).map(move |y| (x, y)));
        let mean = self.values().sum::<f64>() / points().count() as f64;
        let explained = |coordinate: fn((usize, usize)) -> usize| {
            let centred = |point| coordinate(point) as f64 - MIDDLE as f64;
            let covariance: f64 = points().map(|point| centred(point) * self.at(point.0, point.1)).sum();
            covariance.powi(2) / points().map(|point| centred(point).powi(2)).sum::<f64>()
        };
        1.0 - (explained(|point| point.0) + explained(|point| point.1))
            / self.values().map(|value| (value - mean).powi(2)).sum::<f64>()
    }
}

fn rises(values: Vec<f64>) -> bool {
    values.is_sorted_by(|left, right| left < right)
}

fn falls(values: Vec<f64>) -> bool {
    values.is_sorted_by(|left, right| left > right)
}

fn is_one_half(values: Vec<f64>) -> bool {
    values.iter().all(|value| (value - 0.5).abs() < TOLERANCE)
}

#[test]
fn figure_3_is_symmetric() {
    assert!(figure("3a").mirrors(figure("3a")) && figure("3b").mirrors(figure("3c")));
}

#[test]
fn figure_4_is_asymmetric_and_its_panels_mirror_each_other() {
    let [a, b, c, d, e, f] = ["4a", "4b", "4c", "4d", "4e", "4f"].map(figure);
    assert!(!a.mirrors(a) && !b.mirrors(b) && c.mirrors(f) && d.mirrors(e));
    assert!(c.is_least_at(0, END) && f.is_least_at(END, 0));
    assert!(d.nonlinearity() > a.nonlinearity() && e.nonlinearity() > a.nonlinearity());
}

#[test]
fn figures_5_and_6_have_their_symmetries() {
    let [a, b, c] = ["5a", "5b", "5c"].map(figure);
    assert!(a.mirrors(a) && b.mirrors(c) && a.is_greatest_at(END, 0) && a.is_greatest_at(0, END));

    // Exchanging the rules exchanges their contributions too.
    let assessment = assessment(include_str!("../../../../examples/incompleteness.toml"));
    for (name, mirror) in [("6a", "6a"), ("6b", "6c")] {
        let is_named = |title: &String| title.starts_with(&format!("Figure {name}"));
        let mut sweep = assessment
            .definition()
            .sweeps
            .iter()
            .find(|sweep| sweep.title.iter().any(is_named))
            .unwrap()
            .clone();
        sweep.show = Some("ctr2".into());
        assert!(Figure(&assessment.sweep(&[sweep]).unwrap().leak()[0]).mirrors(figure(mirror)));
    }
}

#[test]
fn figure_7_has_its_extremes_and_trends() {
    let [a, b, c] = ["7a", "7b", "7c"].map(figure);
    assert!(a.is_least_at(0, END) && a.is_greatest_at(END, END) && is_one_half(a.along_x(0)));
    assert!(
        (1..=END).all(|weight| rises(a.along_x(weight)))
            && (0..MIDDLE).all(|ignorance| falls(a.along_y(ignorance)))
    );
    assert!(b.is_least_at(0, END) && (0..=END).all(|reliability| rises(b.along_x(reliability))));
    assert!((0..MIDDLE).all(|ignorance| falls(b.along_y(ignorance))));
    assert!(c.is_least_at(END, END) && is_one_half(c.along_y(0)));
    assert!(
        (0..END).all(|reliability| falls(c.along_x(reliability)))
            && (1..=END).all(|weight| falls(c.along_y(weight)))
    );
}

#[test]
fn figure_8_has_its_extremes_and_trend() {
    let [a, b] = ["8a", "8b"].map(figure);
    assert!(
        a.is_least_at(0, 0)
            && a.is_greatest_at(END, 0)
            && (0..MIDDLE).all(|ignorance| rises(a.along_y(ignorance)))
    );
    assert!(b.is_least_at(END, END));
}

#[test]
fn figure_9_has_its_extremes_and_is_mostly_flat() {
    let [a, b] = ["9a", "9b"].map(figure);
    // The corner itself, weight 0 with reliability 1, has no result.
    assert!(a.0.values[END][0].is_none() && a.is_least_at(0, END - 1) && a.is_greatest_at(END, END));
    let range = a.at(END, END) - a.at(0, END - 1);
    assert!(
        a.values().filter(|value| a.at(END, END) - value < range / 10.0).count() * 10
            > a.values().count() * 9
    );
    assert!(b.is_least_at(END, END) && b.is_greatest_at(0, 0));
    assert!((1..=END).all(|weight| falls(b.along_y(weight))));
}

#[test]
fn figure_10_has_its_extremes_and_trends() {
    let [a, b] = ["10a", "10b"].map(figure);
    assert!(
        a.is_least_at(0, 0) && a.is_greatest_at(0, END) && b.is_least_at(END, END) && b.is_greatest_at(0, 0)
    );
    let reliable = a.along_x(END);
    let turn = (0..END).find(|&ignorance| reliable[ignorance + 1] > reliable[ignorance]).unwrap();
    assert!(turn > 0 && rises(reliable[turn..].to_vec()));
    assert!(rises(a.along_x(0)) && falls(b.along_x(0)));
}

#[test]
fn the_claims_that_the_manual_disputes_do_not_hold() {
    let four = figure("4a");
    assert!(four.at(END, END).abs() < TOLERANCE && four.is_greatest_at(END, 0) && !four.is_least_at(0, END));
    assert!(figure("4d").is_least_at(END, END));
    assert!(figure("5a").0.values[0][0].is_none() && figure("5a").is_least_at(END, END));
    // The turn is at 7/11, between these two points.
    assert!(falls(figure("7a").along_y(25)) && rises(figure("7a").along_y(26)));
    assert!(falls(figure("7b").along_y(25)) && rises(figure("7b").along_y(26)));
    assert!(figure("7b").is_greatest_at(END, END) && figure("7c").is_greatest_at(0, 0));
    assert!(!figure("8b").is_greatest_at(0, 0));
    assert!(falls(figure("10b").along_y(0)));
}
