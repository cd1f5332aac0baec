//! One result over one parameter, or a grid of two.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::check::{check_range, largest_weight};
use super::pass::Pass;
use super::{Assessment, Error, Fault, Place, Result, limits};

/// What to sweep.
///
/// A parameter is `weight:NAME`, `reliability:NAME` or `ignorance:NAME`, for the criterion of that name. As in
/// the papers, `w1`, `r1` and `d1` mean those of the first criterion, and so on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sweep {
    /// The figure's title.
    pub title: Option<String>,
    /// The parameter along the horizontal axis.
    pub x: String,
    /// The parameter along the vertical axis. Without one the result is a curve.
    pub y: Option<String>,
    /// The ends of the horizontal axis. The default is 0 to 1, or for weights that sum to more than 1 and are
    /// normalised, 0 to twice the largest in the group.
    pub x_range: Option<[f64; 2]>,
    /// The ends of the vertical axis, with the same default.
    pub y_range: Option<[f64; 2]>,
    /// `ignorance`, `utility`, `contribution:NAME` or `slope:NAME`. `ctr1` is the first criterion's
    /// contribution, and so on. The default is `utility` along one axis, and `ignorance` over two.
    pub show: Option<String>,
    /// Other parameters to change first, with their values.
    pub set: std::collections::BTreeMap<String, f64>,
    /// The alternative. It may be left out where there is only one.
    pub alternative: Option<String>,
    /// The number of points along each axis. The default is 41.
    pub steps: Option<usize>,
}

/// The result of a sweep.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Surface {
    /// The sweep's title, or else the alternative's name.
    pub title: String,
    /// What the values are.
    pub label: String,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis, unless the sweep has only one.
    pub y: Option<Axis>,
    /// A row for each point of `y`, or else one row, holding a value for each point of `x`. There is none
    /// where the evidence has no combination, as when every weight is 0.
    pub values: Vec<Vec<Option<f64>>>,
}

/// One axis of a [`Surface`].
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Axis {
    /// The parameter, in words.
    pub label: String,
    /// Its values, evenly spaced and rising.
    pub values: Vec<f64>,
}

const DEFAULT_STEPS: usize = 41;

/// A quantity, by its long and short names.
type Named<T> = (&'static str, &'static str, T);

#[derive(Clone, Copy, PartialEq)]
enum Input {
    Weight,
    Reliability,
    Ignorance,
}

const INPUTS: [Named<Input>; 3] = [
    ("weight", "w", Input::Weight),
    ("reliability", "r", Input::Reliability),
    ("ignorance", "d", Input::Ignorance),
];

#[derive(Clone, Copy)]
enum Shown {
    Ignorance,
    Utility,
    Contribution,
    Slope,
}

const EFFECTS: [Named<Shown>; 2] =
    [("contribution", "ctr", Shown::Contribution), ("slope", "slope", Shown::Slope)];

/// A quantity of one criterion.
#[derive(PartialEq)]
struct Of<T> {
    quantity: T,
    criterion: usize,
    label: String,
}

/// A sweep whose names and numbers have been checked.
struct Resolved {
    alternative: usize,
    x: (Of<Input>, Vec<f64>),
    y: Option<(Of<Input>, Vec<f64>)>,
    set: Vec<(Of<Input>, f64)>,
    shown: Of<Shown>,
}

fn refuse<T>(problem: impl Into<String>) -> Result<T> {
    Err(Error::new(Fault::Value, problem))
}

impl Assessment {
    /// Runs sweeps, such as those saved in the definition, and gives a surface for each.
    ///
    /// # Errors
    /// An unknown name, a value out of range, or grids past the [`limits`].
    pub fn sweep(&self, sweeps: &[Sweep]) -> Result<Vec<Surface>> {
        limits::check("sweeps", sweeps.len(), limits::SWEEPS)?;
        let resolved = sweeps.iter().map(|sweep| self.resolve(sweep)).collect::<Result<Vec<_>>>()?;
        let points: usize =
            resolved.iter().map(|sweep| sweep.x.1.len() * sweep.y.as_ref().map_or(1, |y| y.1.len())).sum();
        limits::check("points to sweep", points, limits::SWEEP_POINTS)?;
        let beliefs = points.saturating_mul((self.tree.nodes() - 1) * self.scale.grades());
        limits::check("beliefs to sweep (points x criteria x grades)", beliefs, limits::SWEEP_BELIEFS)?;
        Ok(resolved
            .into_par_iter()
            .zip(sweeps)
            .map(|(resolved, sweep)| self.surface(resolved, sweep.title.clone()))
            .collect())
    }

    pub(super) fn check_saved_sweeps(&self) -> Result<()> {
        for (index, sweep) in self.definition.sweeps.iter().enumerate() {
            self.resolve(sweep)
                .map_err(|error| error.of(format_args!("sweep {}", index + 1)).at(Place::Sweep(index)))?;
        }
        Ok(())
    }

    fn surface(
        &self,
        Resolved { alternative, x, y, set, shown }: Resolved,
        title: Option<String>,
    ) -> Surface {
        let (given, tree) = (&self.passes[alternative], &self.tree);
        let row = |y: Option<(&Of<Input>, f64)>| {
            let mut pass = given.clone();
            set.iter().for_each(|(parameter, value)| parameter.apply(*value, given, &mut pass));
            y.inspect(|(parameter, value)| parameter.apply(*value, given, &mut pass));
            let point = |&x_value: &f64| {
                x.0.apply(x_value, given, &mut pass);
                pass.combine(tree).ok()?;
                let value = match shown.quantity {
                    Shown::Ignorance => pass.shares(tree.root())[self.definition.grades.len()],
                    Shown::Utility => self.mean_utility(&pass),
                    Shown::Contribution => pass.effects(tree)[shown.criterion].contribution,
                    Shown::Slope => pass.effects(tree)[shown.criterion].slope,
                };
                value.is_finite().then_some(value)
            };
            x.1.iter().map(point).collect()
        };
        let values = match &y {
            Some((parameter, values)) => {
                values.par_iter().map(|&value| row(Some((parameter, value)))).collect()
            }
            None => vec![row(None)],
        };
        let axis = |(parameter, values): (Of<Input>, _)| Axis { label: parameter.label, values };
        let (x, y) = (axis(x), y.map(axis));
        let title = title.unwrap_or_else(|| self.definition.alternatives[alternative].name.clone());
        Surface { title, label: shown.label, x, y, values }
    }

    fn resolve(&self, sweep: &Sweep) -> Result<Resolved> {
        let alternative = match (&sweep.alternative, &self.definition.alternatives[..]) {
            (Some(name), _) => self.definition.alternative(name)?,
            (None, [_]) => 0,
            (None, several) => {
                return refuse(format!("name the alternative to sweep, such as {:?}", several[0].name));
            }
        };
        let steps = sweep.steps.unwrap_or(DEFAULT_STEPS);
        limits::check("steps along an axis", steps, limits::SWEEP_STEPS)?;
        if steps < 2 {
            return refuse(format!("a sweep needs at least 2 steps, not {steps}"));
        }
        if sweep.y.is_none() && sweep.y_range.is_some() {
            return refuse("there is a range for y, but no parameter for it");
        }
        let x = self.axis(&sweep.x, sweep.x_range, steps)?;
        let y = sweep.y.as_ref().map(|name| self.axis(name, sweep.y_range, steps)).transpose()?;
        let set = sweep.set.iter().map(|(name, &value)| Ok((self.parameter(name, &[value])?, value)));
        let set = set.collect::<Result<Vec<_>>>()?;
        let mut seen = std::collections::HashSet::new();
        let mut parameters =
            std::iter::once(&x).chain(&y).map(|axis| &axis.0).chain(set.iter().map(|set| &set.0));
        if let Some(repeated) = parameters.find(|parameter| !seen.insert(&parameter.label)) {
            return refuse(format!(
                "the {} is given twice; the axes and settings must all differ",
                repeated.label
            ));
        }
        let overall = |quantity, label: &str| Of { quantity, criterion: 0, label: label.into() };
        let shown = match sweep.show.as_deref().unwrap_or(if y.is_some() { "ignorance" } else { "utility" }) {
            "ignorance" => overall(Shown::Ignorance, "overall ignorance"),
            "utility" => overall(Shown::Utility, "mean utility"),
            text => self.quantity(text, &EFFECTS, "ignorance, utility, contribution:NAME or slope:NAME")?,
        };
        Ok(Resolved { alternative, x, y, set, shown })
    }

    fn axis(&self, name: &str, range: Option<[f64; 2]>, steps: usize) -> Result<(Of<Input>, Vec<f64>)> {
        let parameter = self.parameter(name, range.as_ref().map_or(&[], |ends| ends))?;
        let [from, to] = range.unwrap_or_else(|| {
            let siblings = &self.tree.children[self.tree.parents[parameter.criterion]];
            let weights = siblings.iter().map(|&sibling| self.definition.criteria[sibling].weight);
            let relative = parameter.quantity == Input::Weight
                && self.definition.normalise_weights
                && weights.clone().sum::<f64>() > 1.001;
            [0.0, if relative { 2.0 * weights.fold(0.0, f64::max) } else { 1.0 }]
        });
        if from >= to {
            return refuse(format!(
                "the range of the {} must rise, and runs from {from} to {to}",
                parameter.label
            ));
        }
        let values = (0..steps).map(|step| (from + (to - from) * step as f64 / (steps - 1) as f64).min(to));
        Ok((parameter, values.collect()))
    }

    /// Reads a parameter's name, and checks that it can take these `values`.
    fn parameter(&self, name: &str, values: &[f64]) -> Result<Of<Input>> {
        let parameter = self.quantity(name, &INPUTS, "weight:NAME, reliability:NAME or ignorance:NAME")?;
        if parameter.quantity == Input::Ignorance && !self.tree.is_leaf(parameter.criterion) {
            let source = if self.tree.has_opinions(parameter.criterion) {
                "its experts' opinions, and cannot be set"
            } else {
                "its members; sweep one of those"
            };
            return refuse(format!("the {} comes from {source}", parameter.label));
        }
        let most = if parameter.quantity == Input::Weight { largest_weight(&self.definition) } else { 1.0 };
        values.iter().try_for_each(|&value| check_range(Fault::Value, &parameter.label, value, most))?;
        Ok(parameter)
    }

    fn quantity<T: Copy>(&self, text: &str, known: &[Named<T>], expected: &str) -> Result<Of<T>> {
        let criteria = &self.definition.criteria;
        for &(long, short, quantity) in known {
            let criterion = match (text.split_once(':'), text.strip_prefix(short).map(str::parse::<usize>)) {
                (Some((kind, name)), _) if kind == long => self.definition.criterion(name.trim())?,
                (_, Some(Ok(number))) if (1..=criteria.len()).contains(&number) => number - 1,
                (_, Some(Ok(_))) => {
                    return refuse(format!("{text:?}: criteria are numbered from 1 to {}", criteria.len()));
                }
                _ => continue,
            };
            return Ok(Of { quantity, criterion, label: format!("{long} of {}", criteria[criterion].name) });
        }
        refuse(format!(
            "expected {expected}, where NAME is a criterion such as {:?}, but got {text:?}",
            criteria[0].name
        ))
    }
}

impl Of<Input> {
    /// Sets the parameter in `pass`. A leaf's beliefs keep the proportions that they have in `given`.
    fn apply(&self, value: f64, given: &Pass, pass: &mut Pass) {
        match self.quantity {
            Input::Weight => pass.given_weights[self.criterion] = value,
            Input::Reliability => pass.reliabilities[self.criterion] = Some(value),
            Input::Ignorance => {
                let beliefs = given.piece(self.criterion).completed().map(|belief| belief * (1.0 - value));
                pass.shares_mut(self.criterion)
                    .iter_mut()
                    .zip(beliefs.chain([value]))
                    .for_each(|(share, new)| *share = new);
            }
        }
    }
}
