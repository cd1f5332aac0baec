//! A definition, laid out for the vector kernels in [`Block`](super::Block).

use std::collections::HashMap;
use std::ops::Range;

use super::Input;
use super::points::Addends;
use super::tree::Tree;
use crate::base::{Activation, Attribute, Combination, Definition, Rule, Test, Trapezoid};

/// A product of more matches than this could underflow, so their logarithms are summed instead.
pub(super) const LONGEST_PRODUCT: usize = 16;

/// A distinct test on one attribute. Rules that share it share its evaluation.
#[derive(Debug, Clone)]
pub(crate) struct Term {
    pub test: Test,
    /// Its place among a block's matches.
    pub slot: usize,
    /// Its membership function, on a numeric attribute.
    pub shape: Option<Trapezoid>,
    /// Its match for each category or level.
    pub by_level: Vec<f64>,
    pub if_missing: f64,
}

/// The work to do on one attribute.
#[derive(Debug, Clone, Default)]
pub(crate) struct Feed {
    pub terms: Vec<Term>,
    /// Its levels' places among a block's memberships. Empty unless a likeness needs them.
    pub memberships: Range<usize>,
    /// One over their number.
    pub level_share: f64,
    /// In a base that gives points, the place among a block's matches of the share of its input that is not known.
    pub unknown: Option<usize>,
    /// Whether a block records how complete its inputs are.
    pub counts_known: bool,
}

impl Feed {
    /// The match of one input for one of its terms.
    pub fn matched(&self, attribute: &Attribute, term: &Term, input: Input<'_>) -> f64 {
        match input {
            Input::Level(level) => term.by_level[level],
            Input::Missing | Input::Unseen => term.if_missing,
            Input::Belief(degrees) if self.unknown.is_some() => {
                attribute.belief_match(&term.test, degrees, term.if_missing)
            }
            _ => attribute.mean_match(&term.test, input).unwrap_or_default(),
        }
    }
}

/// One condition of one rule.
#[derive(Debug, Clone)]
pub(crate) struct Factor {
    pub attribute: usize,
    pub exponent: f64,
    pub kind: FactorKind,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum FactorKind {
    /// The match in this slot.
    Term(usize),
    /// Likeness to the intervals that start here in [`Engine::intervals`]. `spread` sums their squared radii.
    Likeness { start: usize, spread: f64 },
}

/// One rule.
#[derive(Debug, Clone, Default)]
pub(crate) struct Piece {
    /// Its conditions' places in [`Engine::factors`].
    pub factors: Range<usize>,
    /// What multiplies its match. In a normalised base, the weight over the largest weight. In an absolute
    /// one, weight / (1 - reliability), which leaves a residual of exactly 1 in the ER rule.
    pub scale: f64,
    pub log_scale: f64,
    pub ignorance: f64,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Engine {
    /// One for each attribute.
    pub feeds: Vec<Feed>,
    pub used: Vec<bool>,
    pub factors: Vec<Factor>,
    /// One for each rule.
    pub pieces: Vec<Piece>,
    pub tree: Tree,
    /// Set in a base that gives points, which has no use for the tree.
    pub addends: Option<Addends>,
    /// Rule after rule, its beliefs and then its ignorance. Empty unless the rules can be packed.
    pub masses: Vec<f64>,
    /// The centre and radius of each interval in each likeness.
    pub intervals: Vec<(f64, f64)>,
    pub term_count: usize,
    pub membership_count: usize,
    /// Whether matches are held as logarithms.
    pub logarithmic: bool,
}

impl Engine {
    pub fn new(base: &Definition) -> Self {
        let mut engine = Self {
            feeds: vec![Feed::default(); base.attributes.len()],
            used: base.used_attributes(),
            ..Self::default()
        };
        let mut slots = HashMap::new();
        for rule in &base.rules {
            let start = engine.factors.len();
            for condition in &rule.conditions {
                let (position, test) = (condition.attribute, &condition.test);
                let attribute = &base.attributes[position];
                let replaced = attribute.not_known.is_some() && rule.conditions.len() == 1;
                let if_missing = || match base.activation {
                    Activation::Points if replaced => 0.0,
                    Activation::Points => attribute.unknown_match(test),
                    _ => attribute.mean_match(test, Input::Missing).unwrap_or_default(),
                };
                let kind = match test {
                    Test::Likeness { lower, upper } => engine.add_likeness(position, lower, upper),
                    _ => *slots
                        .entry((position, replaced, identity(test)))
                        .or_insert_with(|| engine.add_term(position, attribute, test, if_missing())),
                };
                engine.factors.push(Factor { attribute: position, exponent: 1.0, kind });
            }
            engine.pieces.push(Piece { factors: start..engine.factors.len(), ..Piece::default() });
        }
        engine.reweigh(base);
        for ((feed, attribute), &used) in engine.feeds.iter_mut().zip(&base.attributes).zip(&engine.used) {
            feed.unknown = (used && base.gives_points()).then_some(engine.term_count);
            feed.counts_known = base.gives_points() || !attribute.has_distribution();
            engine.term_count += usize::from(feed.unknown.is_some());
        }
        if base.gives_points() {
            engine.addends = Some(Addends::new(base, &engine));
            return engine;
        }
        engine.logarithmic = engine.membership_count > 0
            || engine.factors.iter().any(|it| it.exponent != 1.0)
            || base.rules.iter().any(|rule| rule.conditions.len() > LONGEST_PRODUCT);
        engine.tree = Tree::new(&engine.pieces, &engine.factors);
        engine
    }

    /// Takes up changes to the base's beliefs and weights. Attribute weights may change only in a
    /// logarithmic engine whose rules do not override them, and not to or from 0.
    pub fn reweigh(&mut self, base: &Definition) {
        let heaviest_rule = largest(base.rules.iter().map(|rule| rule.weight));
        let heaviest_attribute = largest(base.attributes.iter().map(|attribute| attribute.weight));
        for (piece, rule) in self.pieces.iter_mut().zip(&base.rules) {
            let factors = &mut self.factors[piece.factors.clone()];
            for (factor, exponent) in factors.iter_mut().zip(exponents(base, rule, heaviest_attribute)) {
                factor.exponent = exponent;
            }
            piece.scale = match base.activation {
                Activation::Normalised => rule.weight / heaviest_rule,
                Activation::Points => 1.0,
                Activation::Absolute => rule.weight / (1.0 - rule.reliability.unwrap_or(rule.weight)),
            };
            piece.log_scale = piece.scale.ln().max(crate::simd::LOG_ZERO);
            piece.ignorance = if base.combination == Combination::Ends { 0.0 } else { rule.ignorance() };
        }
        self.masses.clear();
        if super::packed::suits(base) {
            for rule in &base.rules {
                self.masses.extend(rule.belief.iter().chain([&rule.ignorance()]));
            }
        }
    }

    fn add_term(
        &mut self,
        position: usize,
        attribute: &Attribute,
        test: &Test,
        if_missing: f64,
    ) -> FactorKind {
        let mean = |input| attribute.mean_match(test, input).unwrap_or_default();
        let slot = self.term_count;
        self.term_count += 1;
        self.feeds[position].terms.push(Term {
            test: test.clone(),
            slot,
            shape: attribute.shape(test),
            by_level: (0..attribute.level_count()).map(|level| mean(Input::Level(level))).collect(),
            if_missing,
        });
        FactorKind::Term(slot)
    }

    fn add_likeness(&mut self, position: usize, lower: &[f64], upper: &[f64]) -> FactorKind {
        if self.feeds[position].memberships.is_empty() {
            self.feeds[position].memberships = self.membership_count..self.membership_count + lower.len();
            self.feeds[position].level_share = 1.0 / lower.len() as f64;
            self.membership_count += lower.len();
        }
        let start = self.intervals.len();
        self.intervals
            .extend(lower.iter().zip(upper).map(|(&lower, &upper)| centre_and_radius(lower, upper)));
        let spread = self.intervals[start..].iter().map(|(_, radius)| radius * radius).sum();
        FactorKind::Likeness { start, spread }
    }
}

/// In these coordinates the IRIN paper's equation 5 is the root mean square distance between intervals.
pub(crate) fn centre_and_radius(lower: f64, upper: f64) -> (f64, f64) {
    (lower.midpoint(upper), (upper - lower) / 2.0)
}

fn largest(weights: impl Iterator<Item = f64>) -> f64 {
    weights.fold(f64::MIN_POSITIVE, f64::max)
}

/// The exponent on each of a rule's matches: the IRIN paper's equation 7.
fn exponents(base: &Definition, rule: &Rule, heaviest_attribute: f64) -> impl Iterator<Item = f64> {
    let weights =
        || rule.conditions.iter().map(|it| it.weight.unwrap_or(base.attributes[it.attribute].weight));
    let overrides = rule.conditions.iter().any(|condition| condition.weight.is_some());
    let heaviest = if overrides { largest(weights()) } else { heaviest_attribute };
    weights().map(move |weight| weight / heaviest)
}

/// A key that is equal for equal tests.
fn identity(test: &Test) -> (u8, Vec<u64>) {
    let bits = |side: Option<(f64, f64)>| side.map_or([u64::MAX; 2], |(a, b)| [a.to_bits(), b.to_bits()]);
    match test {
        Test::Trapezoid(shape) => (0, [bits(shape.rise), bits(shape.fall)].concat()),
        Test::Level(level) => (1, vec![*level as u64]),
        Test::Categories(members) => (2, members.iter().map(|&member| member as u64).collect()),
        Test::Likeness { .. } => (3, Vec::new()),
    }
}
