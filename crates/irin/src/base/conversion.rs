//! Beliefs and weights, as the points that have the same effect.
//!
//! Beside a complete and fully reliable prior, a rule of an absolute base that matches fully multiplies each class's
//! probability by 1 - reliability + weight × (belief + ignorance), before scaling. Points are the logarithms of
//! those factors. A rule that gives points is the case of weight 1, reliability 1 and no ignorance.

use super::{Constraint, DOUBLING, Points, Rule, SUM_TOLERANCE, to_hundredths};

/// Whether a number typed where points are expected can only have been meant as a belief.
pub fn is_belief(number: f64) -> bool {
    0.0 < number && number < 1.0
}

impl Rule {
    /// Turns a rule of beliefs into one that gives points, with the same effect on the odds at a full match as it
    /// has in an absolute base, to a hundredth of a point. Its intervals and constraints are converted too.
    ///
    /// # Errors
    /// What is wrong, if the beliefs or the weight are out of range, or would rule a class out.
    pub fn convert_to_points(&mut self) -> Result<(), String> {
        let (weight, reliability) = (self.weight, self.reliability.unwrap_or(self.weight));
        if ![weight, reliability].iter().chain(&self.belief).all(|it| (0.0..=1.0).contains(it)) {
            return Err("to become points, beliefs, weight and reliability must each be from 0 to 1".into());
        }
        let sum: f64 = self.belief.iter().sum();
        if sum > 1.0 + SUM_TOLERANCE {
            return Err(format!("the beliefs must sum to at most 1, not {sum:.10}"));
        }
        let factor = |belief: &f64| 1.0 - reliability + weight * (belief + self.ignorance());
        let least = self.belief.iter().map(factor).fold(f64::INFINITY, f64::min);
        if least <= 0.0 {
            return Err("no points can rule a class out, so the weight must be below 1; try 0.99".into());
        }
        let exact =
            self.belief.iter().map(|belief| Points::exactly(DOUBLING * (factor(belief) / least).log2()));
        self.points = exact.collect();

        let at = |class: usize, belief: f64| to_hundredths(self.points_for_belief(class, belief));
        let with_interval = |(class, points): (usize, &Points)| {
            let (belief, value) = (self.belief[class], to_hundredths(points.value));
            let end = |end: f64| {
                if end == belief { value } else { to_hundredths(value + at(class, end) - at(class, belief)) }
            };
            Points {
                value,
                lower: end(self.lower[class]).min(value),
                upper: end(self.upper[class]).max(value),
            }
        };
        let mut points: Vec<Points> = self.points.iter().enumerate().map(with_interval).collect();
        if points.len() == 2 {
            // Each class's interval already moves the odds between the two, so adding them would count it twice.
            let (leader, other) = (self.leading_class(), 1 - self.leading_class());
            let mirrored = points[other].negated().moved_to(points[leader].value);
            points[leader].lower = points[leader].lower.min(mirrored.lower);
            points[leader].upper = points[leader].upper.max(mirrored.upper);
            points[other] = Points::default();
        }
        let limits = self.constraints.iter().map(|&Constraint { class, at_least, at_most }| {
            let at_least = if at_least > 0.0 { at(class, at_least) } else { f64::NEG_INFINITY };
            let at_most = if at_most < 1.0 { at(class, at_most) } else { f64::INFINITY };
            Constraint::on_points(class, at_least, at_most)
        });
        self.constraints = limits.collect();
        (self.points, self.weight, self.reliability) = (points, 1.0, None);
        (self.belief, self.lower, self.upper) = Default::default();
        self.meet_point_limits().map(drop)
    }

    /// The points for one class at which a rule that gives points, at a full match, believes it to this degree,
    /// with the other classes' points as they are. With two classes they are its points over the other's.
    pub fn points_for_belief(&self, class: usize, belief: f64) -> f64 {
        let (weight, reliability) = (self.weight, self.reliability.unwrap_or(self.weight));
        // The other beliefs and the ignorance share what is left in their present proportions.
        let ignorance = (1.0 - belief)
            * match self.belief.get(class) {
                None => 0.0,
                Some(&own) if own < 1.0 => self.ignorance() / (1.0 - own),
                Some(_) => 1.0,
            };
        let floor = 1.0 - reliability + weight * ignorance;
        let rest = (self.points.len() - 1) as f64 * floor + weight * (1.0 - belief - ignorance);
        let others = || self.points.iter().enumerate().filter(|(at, _)| *at != class).map(|(_, it)| it.value);
        let most = others().fold(f64::NEG_INFINITY, f64::max);
        let sum: f64 = others().map(|points| ((points - most) / DOUBLING).exp2()).sum();
        let rivals = if self.points.len() == 2 { 0.0 } else { most + DOUBLING * sum.log2() };
        rivals + DOUBLING * ((floor + weight * belief) / rest).log2()
    }

    /// A constraint for a rule that gives points, from limits as they were typed. Each is in points, and may be
    /// infinite, unless it [is a belief](is_belief), which becomes [its points](Self::points_for_belief).
    pub fn typed_limits(&self, class: usize, at_least: f64, at_most: f64) -> Constraint {
        let in_points = |limit: f64, round: fn(f64) -> f64| {
            // Rounded inwards, so that the limit on the belief holds, but not for the last bits.
            let hundredths = || (self.points_for_belief(class, limit) * 1e8).round() / 1e6;
            if is_belief(limit) { round(hundredths()) / 100.0 } else { limit }
        };
        Constraint::on_points(class, in_points(at_least, f64::ceil), in_points(at_most, f64::floor))
    }
}

impl Constraint {
    /// Limits on points. One within a point of 0 would be read back as a belief, so it is tightened to a whole number.
    fn on_points(class: usize, at_least: f64, at_most: f64) -> Self {
        let at_least = if is_belief(at_least.abs()) { at_least.ceil() } else { at_least };
        let at_most = if is_belief(at_most.abs()) { at_most.floor() } else { at_most };
        Self { class, at_least: at_least + 0.0, at_most: at_most + 0.0 }
    }
}
