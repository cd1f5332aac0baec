//! Fitting the points of rules whose conditions are given, from the points that they have.

use fearless_simd::Level;

use super::errors::errors_given_factors;
use super::finish::spread_over_grades;
use super::given::{gaps_are_evidence, matches, mean_match};
use super::kernels::Kernels;
use super::loss::{Loss, Offsets, Targets};
use super::newton::Regression;
use super::ridge::Ridge;
use super::rows::{Row, distinct_rows};
use super::search::{Intercepts, fit_precision, number_targets};
use super::target::{Numbers, Target};
use super::vector::Vector;
use super::whole::Units;
use crate::base::{Definition, Outcome, Points, Rule};
use crate::edit::tidy;
use crate::infer::Inputs;
use crate::learn::rounding::to_two_digits;
use crate::{Dataset, Monitor, Result, RuleBase};

/// About the curvature that one row adds to the log loss of classes.
const ROW_CURVATURE: f64 = 0.2;
/// The prior behind an interval counts as this many rows, about as the ridge of a fresh fit does.
const VAGUE_ROWS: f64 = 0.25;
/// Passes over the classes, whose scores are fitted in turn.
const PASSES: usize = 8;
/// A number's errors are measured afresh from at least this many rows.
const FEWEST_FOR_ERRORS: f64 = 20.0;

/// One rule's points for one class.
struct Free {
    rule: usize,
    /// As a score, from where they began.
    moved: f64,
    /// They have met a constraint, and stay there.
    held: bool,
}

/// What the fits of all the scores share.
struct Retraining<'a> {
    base: &'a RuleBase,
    kernels: Kernels,
    target: Target,
    rows: Vec<Row>,
    weights: Vector,
    /// Each rule's matches.
    columns: Vec<Vector>,
    caution: f64,
    earlier: &'a [f64],
}

/// The base with its unlocked rules' points fitted to the data, which has the base's classes or a number. Each rule's
/// present points count as `caution` rows and its `earlier` ones. A class that a rule does not name stays out of it.
pub fn refit_points(
    base: &RuleBase,
    data: &Dataset<'_>,
    (caution, earlier): (f64, &[f64]),
    monitor: &dyn Monitor,
) -> Result<Definition> {
    let (kernels, inputs) = (Kernels(Level::new()), Inputs::bind(base, data.table())?);
    let (rows, _) = distinct_rows(data, &inputs, base.attributes.len())?;
    let weights = Vector::from_fn(rows.len(), |at| rows[at].weight as f32);
    let columns = base.rules.iter().map(|rule| matches(base, rule, &inputs, &rows)).collect();
    let totals = base.totals(&data.table().take(&rows.iter().map(|it| it.source).collect::<Vec<_>>()))?;
    let job = Retraining {
        base,
        kernels,
        target: Target::of(base, data, &rows),
        rows,
        weights,
        columns,
        caution,
        earlier,
    };

    let scored: Vec<usize> =
        base.scored_class().map_or_else(|| (0..base.classes.len()).collect(), |class| vec![class]);
    let first_intercepts = job.intercepts();
    let mut scores: Vec<Vector> =
        scored.iter().map(|&class| job.first_score(&totals, class, &first_intercepts)).collect();
    let mut free: Vec<Vec<Free>> = scored.iter().map(|&class| job.free(class)).collect();
    let mut shared = job.shared_targets(&first_intercepts);
    let mut fitted = base.definition().clone();
    for pass in 1..=PASSES {
        let mut offsets = Offsets::new(kernels, &scores.iter().collect::<Vec<_>>());
        for ((&class, score), free) in scored.iter().zip(&mut scores).zip(&mut free) {
            monitor.check(pass as f64 / PASSES as f64)?;
            let shares = || {
                Targets::Shares(Vector::from_fn(job.rows.len(), |at| {
                    f32::from(job.rows[at].label as usize == class)
                }))
            };
            let targets = shared.clone().unwrap_or_else(shares);
            let mut loss = Loss { kernels, targets, weights: &job.weights, offsets: offsets.next() };
            job.fit_shared(&mut loss, score, free, &first_intercepts);
            shared = shared.map(|_| loss.targets.clone());
            job.fit_score((class, pass == PASSES), loss, score, free, &mut fitted);
            offsets.advance(score);
        }
    }
    match (&job.target, shared) {
        (Target::Numbers(numbers), Some(Targets::Numbers { precision, .. })) => {
            job.finish_number(&mut fitted, numbers, (&scores[0], &free[0]), 1.0 / precision, &inputs);
        }
        (_, Some(Targets::Grades { intercepts, .. })) => {
            job.finish_grades(&mut fitted, &free[0], [&first_intercepts, &intercepts])
        }
        _ => {}
    }
    follow_with_not_known(base, &mut fitted);
    Ok(fitted)
}

impl Retraining<'_> {
    /// With grades, what the rules with no conditions give each.
    fn intercepts(&self) -> Vec<f64> {
        let starts = || self.base.rules.iter().filter(|rule| rule.conditions.is_empty());
        let own = |grade: usize| {
            starts().map(|rule| rule.points[grade].value).sum::<f64>() * self.target.per_point()
        };
        (0..self.base.classes.len()).filter(|_| self.base.has_grades()).map(own).collect()
    }

    fn first_score(&self, totals: &[f64], class: usize, intercepts: &[f64]) -> Vector {
        let width = self.base.classes.len();
        Vector::from_fn(self.rows.len(), |at| {
            let (totals, per_point) = (&totals[at * width..][..width], self.target.per_point());
            (match &self.target {
                Target::Classes => totals[class] * per_point,
                Target::Grades(_) => (totals[1] - totals[0]) * per_point - (intercepts[1] - intercepts[0]),
                Target::Numbers(numbers) => (totals[0] - numbers.centre) * per_point,
            }) as f32
        })
    }

    fn shared_targets(&self, intercepts: &[f64]) -> Option<Targets> {
        let grades = || Vector::from_fn(self.rows.len(), |at| self.rows[at].label as f32);
        match &self.target {
            Target::Classes => None,
            Target::Grades(_) => Some(Targets::Grades { grades: grades(), intercepts: intercepts.into() }),
            Target::Numbers(numbers) => Some(number_targets(numbers)),
        }
    }

    fn free(&self, class: usize) -> Vec<Free> {
        let base = self.base;
        let speaks = |rule: &Rule| {
            base.scored_class().is_some() || rule.conditions.is_empty() || !rule.points[class].is_zero()
        };
        // The grades' start moves as a whole, which limits on single grades do not allow for.
        let limited =
            |rule: &Rule| base.has_grades() && rule.conditions.is_empty() && !rule.constraints.is_empty();
        let rules = (0..base.rules.len())
            .filter(|&at| !base.rules[at].locked && !limited(&base.rules[at]) && speaks(&base.rules[at]));
        let reached = rules.filter(|&at| self.kernels.dot(&self.columns[at], &self.weights) > 0.0);
        reached.map(|rule| Free { rule, moved: 0.0, held: false }).collect()
    }

    fn start<'f>(&self, free: &'f [Free]) -> Option<&'f Free> {
        free.iter().find(|it| self.base.rules[it.rule].conditions.is_empty())
    }

    /// Fits a number's precision, or the grades' intercepts if a start may hold them.
    fn fit_shared(&self, loss: &mut Loss<'_>, score: &Vector, free: &[Free], first_intercepts: &[f64]) {
        if let Some(numbers) = self.target.numbers() {
            fit_precision(loss, score, (1.0, numbers.least_noise), free.len() as f64 / 2.0);
        } else if let Some(start) = self.start(free).filter(|_| self.base.has_grades()) {
            let ridge = (self.caution + self.earlier[start.rule] + 1.0) / first_intercepts.len() as f64;
            let problem = Intercepts {
                loss: loss.clone(),
                scores: score,
                ridge: None,
                prior: (first_intercepts, ridge),
            };
            if let Targets::Grades { intercepts, .. } = &mut loss.targets {
                *intercepts = problem.solve().0;
            }
        }
    }

    /// Moves one score's free points, and on the last pass rounds them.
    fn fit_score(
        &self,
        (class, is_last): (usize, bool),
        mut loss: Loss<'_>,
        score: &mut Vector,
        free: &mut [Free],
        fitted: &mut Definition,
    ) {
        let (base, kernels) = (self.base, self.kernels);
        let mut moving: Vec<&mut Free> = free.iter_mut().filter(|it| !it.held).collect();
        if moving.is_empty() {
            return;
        }
        let rows = kernels.dot(&self.weights, &Vector::filled(self.rows.len(), 1.0));
        let row_curvature = match self.target {
            Target::Classes => ROW_CURVATURE,
            _ => kernels.dot(&loss.at(score).curvature, &Vector::filled(self.rows.len(), 1.0)) / rows,
        };
        let units = Units::new(&self.target, rows, rows * row_curvature);
        let own: Vec<&Vector> = moving.iter().map(|it| &self.columns[it.rule]).collect();
        let moved: Vec<f64> = moving.iter().map(|it| it.moved).collect();
        kernels.add_scaled(score, -1.0, &kernels.combine(&own, &moved));
        kernels.add_scaled(&mut loss.offsets, -1.0, score);
        let ridges = |rows: f64| -> Ridge {
            moving
                .iter()
                .map(|it| row_curvature * (rows + self.earlier[it.rule]) + 1e-3)
                .collect::<Vec<_>>()
                .into()
        };
        // Caution is no evidence, and the present points may come from these same rows, so it narrows no interval.
        let (ridges, vague) = (ridges(self.caution), ridges(VAGUE_ROWS));
        let regression = Regression { loss: &loss, columns: &own, ridges: &ridges };
        let fit = regression.solve(moved);

        let began = |it: &Free| base.rules[it.rule].points[class].value;
        let totals =
            moving.iter().zip(&fit.coefficients).map(|(it, moved)| began(it) * units.per_point + moved);
        let totals: Vec<f64> = totals.collect();
        let values = match is_last {
            true => units.round_all(kernels, &regression.sample(&fit).hessian, &totals),
            false => totals.iter().map(|it| it / units.per_point).collect(),
        };
        let factor = Regression { ridges: &vague, ..regression }.sample(&fit).factor;
        let mut variances = factor.variances();
        if let Some(start) = moving.iter().position(|it| base.rules[it.rule].conditions.is_empty()) {
            variances[start] =
                factor.variance(moving.iter().map(|it| mean_match(base, &base.rules[it.rule])).collect());
        }
        for ((own, value), variance) in moving.iter_mut().zip(values).zip(variances) {
            let (least, most) = base.rules[own.rule].limits(class);
            let points = units.with_interval(value.clamp(least, most), variance);
            (own.held, own.moved) = (points.value != value, (points.value - began(own)) * units.per_point);
            kernels.add_scaled(score, own.moved, &self.columns[own.rule]);
            fitted.rules[own.rule].points[class] =
                Points { lower: points.lower.max(least), upper: points.upper.min(most), ..points };
        }
    }

    /// Spreads each step over the grades, and puts the intercepts' moves in the start.
    fn finish_grades(&self, fitted: &mut Definition, free: &[Free], [first, last]: [&[f64]; 2]) {
        spread_over_grades(fitted, &mut []);
        let starts = free.iter().filter(|it| self.base.rules[it.rule].conditions.is_empty());
        for (index, start) in starts.enumerate() {
            let each = fitted.rules[start.rule].points.iter_mut().zip(&self.base.rules[start.rule].points);
            for (grade, (new, old)) in each.enumerate() {
                let moved =
                    grade as f64 * start.moved + if index == 0 { last[grade] - first[grade] } else { 0.0 };
                *new = old.moved_to(tidy(old.value + (moved / self.target.per_point()).round()));
            }
        }
    }

    /// Aims the start at the mean, and measures the errors again unless earlier rows said more of them.
    fn finish_number(
        &self,
        fitted: &mut Definition,
        numbers: &Numbers,
        (score, free): (&Vector, &[Free]),
        noise: f64,
        inputs: &Inputs<'_>,
    ) {
        let rows: f64 = self.rows.iter().map(|row| row.weight).sum();
        let earlier = self.earlier.iter().copied().fold(0.0, f64::max);
        let mut shift = 0.0;
        if let Some(start) = self.start(free).filter(|it| self.base.rules[it.rule].constraints.is_empty()) {
            let units = Units::new(&self.target, rows, rows / (3.0 * noise * noise));
            let wanted =
                numbers.shift_to_mean(score, &self.weights, noise) * rows / (rows + self.caution + earlier);
            let (points, by) =
                (&mut fitted.rules[start.rule].points[0], units.round(wanted / units.per_point));
            (*points, shift) = (points.moved_to(tidy(points.value + by)), (by * units.per_point) as f32);
        }
        let freedom = rows - free.len() as f64;
        if let Outcome::Number(quantity) = &mut fitted.outcome
            && freedom >= FEWEST_FOR_ERRORS
            && (rows > earlier || quantity.errors.is_empty())
        {
            // Errors on the rows that were fitted are smaller than those on new ones, by about this factor.
            let optimism = (freedom / (rows + free.len() as f64)).sqrt();
            let scored: Vec<_> =
                self.rows.iter().enumerate().map(|(at, row)| (at, row.weight, score[at] + shift)).collect();
            let stretch = |at: usize| {
                let matched = |it: &_| self.base.noise_match(it, inputs, self.rows[at].source);
                optimism * numbers.quantity.noise_at(numbers.total(score[at] + shift), matched)
            };
            quantity.errors = errors_given_factors(numbers, &scored, noise, stretch);
        }
    }
}

fn follow_with_not_known(old: &Definition, new: &mut Definition) {
    for attribute in (0..old.attributes.len()).filter(|&at| !gaps_are_evidence(&old.attributes[at])) {
        let (before, after) = (old.usual_points(attribute), new.usual_points(attribute));
        let points = new.attributes[attribute].not_known.iter_mut().flat_map(|it| &mut it.points);
        for (points, (before, after)) in points.zip(before.iter().zip(after)) {
            let by = if old.quantity().is_some() {
                to_two_digits(after - before)
            } else {
                (after - before).round()
            };
            *points = points.moved_to(tidy(points.value + by));
        }
    }
    if new.has_grades() {
        spread_over_grades(new, &mut []);
    }
}
