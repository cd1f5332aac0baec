//! How an attribute's values fall: the histogram behind each of its conditions.

use irin::base::Domain;
use irin::infer::{Input, Inputs};
use irin::{Definition, Target};
use irin_formats::Sample;

use super::{Scale, Svg};

/// The most bins of a numeric attribute.
const BINS: usize = 24;
/// Room at each end of an axis, so that a threshold at the end of the range can be seen.
pub(super) const MARGIN: f64 = 0.04;

/// Counts in equal bins of a numeric attribute's span, or one for each category.
#[derive(Debug)]
pub(crate) struct Distribution {
    /// What the bins cover. A categorical attribute has none.
    pub(super) span: Option<Scale>,
    pub(super) all: Vec<f64>,
    /// The same for each class's rows. Empty where they are not known.
    pub(super) by_class: Vec<Vec<f64>>,
}

impl Distribution {
    /// One for each attribute: from the sample where it has values, and else from what the base remembers.
    pub(crate) fn all(base: &Definition, sample: Option<&Sample>) -> Vec<Self> {
        let inputs = sample.and_then(|sample| Inputs::bind(base, sample.table()).ok());
        let classes = match sample.and_then(Sample::data).map(|data| data.target()) {
            Some(Target::Classes(labels)) => &labels.codes[..],
            _ => &[],
        };
        let used = base.used_attributes();
        let of = |position: usize| {
            let inputs = inputs.iter().filter(|_| used[position]);
            let values = inputs.flat_map(|inputs| (0..inputs.rows()).map(|row| inputs.get(row, position)));
            Self::new(base, position, &values.collect::<Vec<_>>(), classes)
        };
        (0..base.attributes.len()).map(of).collect()
    }

    fn new(base: &Definition, position: usize, values: &[Input<'_>], classes: &[u32]) -> Self {
        let attribute = &base.attributes[position];
        let mut this = match &attribute.domain {
            Domain::Categorical { categories, .. } => Self::empty(None, categories.len()),
            Domain::Numeric { .. } => Self::empty(Some(span(base, position, values)), BINS),
        };
        if !classes.is_empty() {
            this.by_class = vec![this.all.clone(); base.classes.len()];
        }
        for (row, &value) in values.iter().enumerate() {
            let class = classes.get(row).map(|&class| class as usize);
            match (value, &attribute.domain) {
                (Input::Level(category), Domain::Categorical { .. }) => this.count(category, 1.0, class),
                _ => ends(value).into_iter().for_each(|(lower, upper)| this.spread(lower, upper, class)),
            }
        }
        if this.all.iter().all(|&count| count == 0.0) {
            this.recall(&attribute.domain);
        }
        this
    }

    fn empty(span: Option<Scale>, bins: usize) -> Self {
        Self { span, all: vec![0.0; bins], by_class: Vec::new() }
    }

    /// Each quantile stands for the values between the midpoints to its neighbours, or for itself if repeated.
    fn recall(&mut self, domain: &Domain) {
        self.by_class.clear();
        match domain {
            Domain::Categorical { shares, .. } => {
                self.all.iter_mut().zip(shares).for_each(|(bin, it)| *bin = *it)
            }
            Domain::Numeric { quantiles, .. } => {
                for (index, &value) in quantiles.iter().enumerate() {
                    let neighbours = [index.checked_sub(1), Some(index + 1)].map(|at| quantiles.get(at?));
                    let [lower, upper] = match neighbours.contains(&Some(&value)) {
                        true => [value; 2],
                        false => neighbours.map(|other| other.map_or(value, |other| other.midpoint(value))),
                    };
                    self.spread(lower, upper, None);
                }
            }
        }
    }

    fn count(&mut self, bin: usize, amount: f64, class: Option<usize>) {
        self.all[bin] += amount;
        if let Some(bins) = class.and_then(|class| self.by_class.get_mut(class)) {
            bins[bin] += amount;
        }
    }

    /// Shares one row among the bins that an interval covers.
    fn spread(&mut self, lower: f64, upper: f64, class: Option<usize>) {
        let Some(span) = self.span else { return };
        let [start, end] = [lower, upper].map(|value| span.at(value) * BINS as f64);
        let [first, last] = [start, end].map(|place| (place as usize).min(BINS - 1));
        for bin in first..=last {
            let covered = (end.min(bin as f64 + 1.0) - start.max(bin as f64)) / (end - start);
            self.count(bin, if first == last { 1.0 } else { covered }, class);
        }
    }

    /// The axis that a numeric attribute is drawn on.
    pub(super) fn axis(&self) -> Option<Scale> {
        self.span.map(|span| span.padded(MARGIN))
    }

    /// The counts of a categorical attribute, with one bin for each group of categories.
    pub(super) fn grouped(&self, groups: &[Vec<usize>]) -> Self {
        let sums = |bins: &Vec<f64>| groups.iter().map(|it| it.iter().map(|&at| bins[at]).sum()).collect();
        Self { span: None, all: sums(&self.all), by_class: self.by_class.iter().map(sums).collect() }
    }
}

/// Draws the bins as columns on a line. The rows of `class`, if there is one, are picked out in the canvas's colour.
pub(super) fn histogram(
    svg: &mut Svg,
    values: &Distribution,
    axis: Option<Scale>,
    class: Option<usize>,
    [top, floor]: [f64; 2],
) {
    let (start, end, gap) = match axis.zip(values.span) {
        Some((axis, span)) => (axis.at(span.least), axis.at(span.most), 0.06),
        None => (0.0, 1.0, 0.25),
    };
    let tallest = values.all.iter().fold(f64::MIN_POSITIVE, |tallest, &count| count.max(tallest)) * 1.12;
    let column = |(bin, count): (usize, &f64)| {
        let [left, right] = [gap, 1.0 - gap]
            .map(|side| start + (end - start) * (bin as f64 + side) / values.all.len() as f64);
        let top = (floor - count / tallest * (floor - top)).min(floor - 1.0).round();
        [(left, floor), (left, top), (right, top), (right, floor)]
    };
    let own = class.and_then(|class| values.by_class.get(class));
    for (style, counts) in [("rows", Some(&values.all)), ("fill", own)] {
        let Some(counts) = counts.filter(|counts| counts.iter().any(|&count| count > 0.0)) else { continue };
        svg.path(style, counts.iter().enumerate().filter(|(_, count)| **count > 0.0).flat_map(column));
    }
    svg.line("axis", [0.0, 1.0], [floor + 0.5; 2]);
}

fn ends(value: Input<'_>) -> Option<(f64, f64)> {
    match value {
        Input::Number(number) => Some((number, number)),
        Input::Interval(lower, upper) => Some((lower, upper)),
        _ => None,
    }
}

/// The attribute's own span or, failing that, one that holds the values and the rules' thresholds.
fn span(base: &Definition, position: usize, values: &[Input<'_>]) -> Scale {
    let attribute = &base.attributes[position];
    let conditions = base.rules.iter().flat_map(|rule| &rule.conditions);
    let shapes = conditions.filter(|it| it.attribute == position).filter_map(|it| attribute.shape(&it.test));
    let sides = shapes.flat_map(|shape| [shape.rise, shape.fall]).flatten();
    let seen = values.iter().filter_map(|&value| ends(value)).chain(sides);
    let stated = attribute.span().and_then(|ends| Scale::around(<[f64; 2]>::from(ends)));
    let found = || Scale::around(seen.flat_map(<[f64; 2]>::from));
    stated.or_else(found).unwrap_or(Scale { least: 0.0, most: 1.0 })
}
