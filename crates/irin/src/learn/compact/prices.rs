//! What each part of a model must earn, and the prior on its coefficients.
//!
//! The search minimises the log loss, plus a ridge penalty, plus the price of the page. An attribute, a threshold,
//! a set of categories and a rule are each paid for once, however often they are used, so rules come to share
//! them.

use foldhash::HashMap;

use super::constants::Constants;
use super::features::{Feature, Literal, Shape};
use super::model::{Conjunction, Term};
use super::ridge::Ridge;

/// The ridge on a score's constant, which only keeps it finite for a class with no rows.
const CONSTANT_RIDGE: f64 = 1e-3;

/// The price of a rule beyond the limit, which no gain can pay.
pub const OVER_LIMIT: f64 = 1e10;

/// The parts in use, with how often each is.
#[derive(Debug, Clone)]
pub struct Prices<'a> {
    pub constants: &'a Constants,
    features: &'a [Feature],
    /// The price of using each attribute at all.
    pub admission: Vec<f64>,
    /// The ridge on an attribute's plain trend.
    pub ridge: f64,
    /// No rule is added beyond this many.
    pub most_rules: usize,
    rules: HashMap<Conjunction, u32>,
    attributes: Vec<u32>,
    knots: Vec<Vec<u32>>,
    sets: HashMap<(usize, Shape), u32>,
    /// Conditions beyond the first of each rule.
    extra_conditions: usize,
}

impl<'a> Prices<'a> {
    pub fn new(constants: &'a Constants, features: &'a [Feature], most_rules: usize) -> Self {
        Self {
            constants,
            features,
            admission: vec![0.0; features.len()],
            ridge: constants.ridge,
            most_rules,
            rules: HashMap::default(),
            attributes: vec![0; features.len()],
            knots: features.iter().map(|feature| vec![0; feature.knots.len()]).collect(),
            sets: HashMap::default(),
            extra_conditions: 0,
        }
    }

    pub fn rules(&self) -> usize {
        self.rules.len()
    }

    pub fn is_used(&self, attribute: usize) -> bool {
        self.attributes[attribute] > 0
    }

    /// For each of an attribute's knots, the rules that use it.
    pub fn knot_uses(&self, attribute: usize) -> &[u32] {
        &self.knots[attribute]
    }

    /// The sets of an attribute's categories that are in use, in order.
    pub fn sets(&self, attribute: usize) -> Vec<&Shape> {
        let mut sets: Vec<&Shape> = self.sets.keys().filter(|it| it.0 == attribute).map(|it| &it.1).collect();
        sets.sort();
        sets
    }

    /// The price of a coefficient in a score of so many terms, whose curvatures have this sum, for a class of this size.
    pub fn coefficient(&self, curvature: f64, size: f64, terms: usize) -> f64 {
        /// About the variance of a ramp's matches.
        const VARIANCE: f64 = 1.0 / 16.0;
        let Constants { coefficient, occam, large_size, large_price, halving_terms, .. } = *self.constants;
        let ratio = (size / large_size).powi(3);
        let large = large_price
            * (ratio / (1.0 + ratio) / (1.0 + terms as f64 / halving_terms) + ratio.ln_1p() / 27.0);
        coefficient + large + occam * (curvature * VARIANCE / self.ridge).ln_1p()
    }

    /// The price of an attribute, unless it is paid.
    pub fn attribute(&self, attribute: usize) -> f64 {
        if self.is_used(attribute) { 0.0 } else { self.admission[attribute] }
    }

    /// The full price of a knot. The ends of the plain trend are free.
    pub fn knot(&self, attribute: usize, knot: usize) -> f64 {
        match self.features[attribute].knots[knot].depth {
            0 => 0.0,
            depth => self.constants.knot + self.constants.knot_bit * f64::from(depth),
        }
    }

    /// The price of a knot, unless it is paid.
    pub fn unpaid_knot(&self, attribute: usize, knot: usize) -> f64 {
        if self.knots[attribute][knot] > 0 { 0.0 } else { self.knot(attribute, knot) }
    }

    /// The full price of a set of so many categories, which follows the logarithm of the number of such sets.
    pub fn set(&self, attribute: usize, members: usize) -> f64 {
        let all = self.features[attribute].categories();
        if all <= 2 {
            return 0.0;
        }
        if self.features[attribute].attribute.ordered {
            return self.constants.set * ((all - 1) as f64).ln();
        }
        // Stirling's approximation, which is within a tenth of a nat.
        let (all, some) = (all as f64, members as f64);
        let rest = all - some;
        let entropy = some * (all / some).ln() + rest * (all / rest).ln();
        self.constants.set * (entropy - (std::f64::consts::TAU * some * rest / all).ln() / 2.0)
    }

    /// The price of one more condition in a joint rule. It falls as a table proves to have interactions.
    pub fn extra_condition(&self) -> f64 {
        let Constants { joint, joint_discount, joint_floor, .. } = *self.constants;
        let choice = (self.features.len() as f64).ln();
        (joint + choice - joint_discount * (self.extra_conditions as f64).ln_1p()).max(joint_floor)
    }

    /// Counts one more use of a conjunction, and returns its price.
    pub fn add(&mut self, conjunction: &Conjunction) -> f64 {
        if let Some(uses) = self.rules.get_mut(conjunction) {
            *uses += 1;
            return 0.0;
        }
        self.rules.insert(conjunction.clone(), 1);
        let mut price = if self.rules.len() > self.most_rules { OVER_LIMIT } else { 0.0 };
        for _ in 1..conjunction.len() {
            price += self.extra_condition();
            self.extra_conditions += 1;
        }
        price + conjunction.iter().map(|literal| self.count(literal, 1)).sum::<f64>()
    }

    /// Undoes [`Prices::add`], and returns the refund.
    pub fn remove(&mut self, conjunction: &Conjunction) -> f64 {
        if let Some(uses) = self.rules.get_mut(conjunction).filter(|uses| **uses > 1) {
            *uses -= 1;
            return 0.0;
        }
        let mut price = if self.rules.len() > self.most_rules { OVER_LIMIT } else { 0.0 };
        self.rules.remove(conjunction);
        for _ in 1..conjunction.len() {
            self.extra_conditions -= 1;
            price += self.extra_condition();
        }
        price + conjunction.iter().map(|literal| self.count(literal, -1)).sum::<f64>()
    }

    /// Replaces some conjunctions with others, and returns the rise in price.
    pub fn exchange(&mut self, old: &[&Conjunction], new: &[&Conjunction]) -> f64 {
        let refund: f64 = old.iter().map(|it| self.remove(it)).sum();
        new.iter().map(|it| self.add(it)).sum::<f64>() - refund
    }

    /// [`Prices::exchange`], from one score's terms to others.
    pub fn replace(&mut self, old: &[Term], new: &[Term]) -> f64 {
        fn only_in<'t>(terms: &'t [Term], others: &[Term]) -> Vec<&'t Conjunction> {
            let own = terms.iter().map(|term| &term.conjunction);
            own.filter(|&own| others.iter().all(|other| other.conjunction != *own)).collect()
        }
        self.exchange(&only_in(old, new), &only_in(new, old))
    }

    /// What [`Prices::exchange`] would return.
    pub fn quote(&mut self, old: &[&Conjunction], new: &[&Conjunction]) -> f64 {
        let rise = self.exchange(old, new);
        self.exchange(new, old);
        rise
    }

    /// Changes the uses of a literal's parts by one, and returns the price of those that come into or go out of use.
    fn count(&mut self, literal: &Literal, change: i32) -> f64 {
        let turns = |uses: &mut u32| {
            let before = std::mem::replace(uses, uses.wrapping_add_signed(change));
            f64::from(before == 0 || *uses == 0)
        };
        let attribute = literal.attribute;
        let admission = turns(&mut self.attributes[attribute]) * self.admission[attribute];
        admission
            + match &literal.shape {
                &Shape::Ramp(from, to) => [from, to]
                    .map(|at| turns(&mut self.knots[attribute][at]) * self.knot(attribute, at))
                    .iter()
                    .sum(),
                Shape::Set(members) => {
                    let key = (attribute, literal.shape.clone());
                    let turned = turns(self.sets.entry(key.clone()).or_default());
                    if self.sets[&key] == 0 {
                        self.sets.remove(&key);
                    }
                    turned * self.set(attribute, members.len())
                }
                &Shape::Step(at) => turns(&mut self.knots[attribute][at]) * self.knot(attribute, at),
                Shape::Term(..) => 0.0,
                Shape::Gap => self.constants.gap,
            }
    }

    /// A condition's ridge, over that of a plain trend. The fewer rows a ramp spans, the smaller its likely rise,
    /// unless the labels are seen to jump there.
    pub fn stiffness(&self, attribute: usize, shape: &Shape) -> f64 {
        let knots = &self.features[attribute].knots;
        let abrupt = |&(from, to): &(usize, usize)| to <= from + 1 && knots[to].abrupt;
        let width = shape
            .ends()
            .filter(|ends| !abrupt(ends))
            .map_or(0.5, |(from, to)| knots[to].rank - knots[from].rank);
        1.0 / (width + self.constants.least_width)
    }

    pub fn ridges_on(&self, terms: &[Term]) -> Ridge {
        self.ridges(terms.iter().map(|term| &term.conjunction))
    }

    /// The prior on the coefficients of these terms.
    pub fn ridges<'c>(&self, terms: impl Iterator<Item = &'c Conjunction>) -> Ridge {
        let (mut ridge, mut lone) = (Ridge::default(), Vec::<(usize, &Literal)>::new());
        for (at, term) in terms.enumerate() {
            let total: f64 = term.iter().map(|it| self.stiffness(it.attribute, &it.shape)).sum();
            ridge.diagonal.push(if term.is_empty() {
                CONSTANT_RIDGE
            } else {
                self.ridge_share(term.len()) * total
            });
            if let [own] = term.as_slice() {
                let others = lone.iter().filter(|(_, other)| other.attribute == own.attribute);
                ridge.pairs.extend(others.map(|&(other_at, other)| {
                    (other_at, at, self.overlap(own.attribute, &own.shape, &other.shape))
                }));
                lone.push((at, own));
            }
        }
        ridge
    }

    /// The ridge between two rules on one attribute alone. The prior is on the curve that their ramps add up to, so
    /// nothing is gained by sharing a slope between two of them.
    pub fn overlap(&self, attribute: usize, first: &Shape, second: &Shape) -> f64 {
        let (&Shape::Ramp(a, b), &Shape::Ramp(c, d)) = (first, second) else { return 0.0 };
        let knots = &self.features[attribute].knots;
        let shared = knots[b.min(d)].rank - knots[a.max(c)].rank;
        if shared <= 0.0 {
            0.0
        } else {
            self.ridge * shared * self.stiffness(attribute, first) * self.stiffness(attribute, second)
        }
    }

    /// The ridge on a term of so many conditions, for each unit of their summed stiffness.
    pub fn ridge_share(&self, conditions: usize) -> f64 {
        self.ridge / conditions as f64
    }
}
