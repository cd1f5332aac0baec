//! How many times one class's mass each of its rivals' can be.
//!
//! [`Masses`](super::masses::Masses) lets a rule be loud or ignorant for one class while it is quiet or sure for
//! another. Here two classes hear each rule alike. In the terms used there, rival n's mass over class j's is
//! 1 + (P_n / P_j - 1) / (1 - y), where y = ((N - 1) Q + R) / (N P_j). Each of those quotients is bounded rule by
//! rule, the first exactly enough to tell which class leads.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::masses::{LARGEST, Leeway, SMALLEST, Volume, rounding};
use crate::RuleBase;
use crate::simd::Lanes;

/// A rule that can fire: its position, and its volume at its quietest and its loudest.
pub(super) type Speaker<S> = (usize, [Volume<S>; 2]);

/// A product of quotients, kept as two products so that it takes one division.
#[derive(Clone, Copy)]
struct Quotient<S: Simd> {
    over: Lanes<S>,
    under: Lanes<S>,
}

impl<S: Simd> Quotient<S> {
    #[inline(always)]
    fn times(&mut self, over: Lanes<S>, under: Lanes<S>) {
        self.over *= over;
        self.under *= under;
    }

    /// At least its value, whatever underflowed or overflowed.
    #[inline(always)]
    fn most(self) -> Lanes<S> {
        (self.over + SMALLEST) / self.under.min(LARGEST)
    }

    /// At most its value.
    #[inline(always)]
    fn least(self) -> Lanes<S> {
        self.over.min(LARGEST) / (self.under + SMALLEST)
    }
}

pub(super) struct Duel<S: Simd> {
    /// For each class, 1 in the lanes where it is the one that the others are measured against, and else 0.
    pub champion: Vec<Lanes<S>>,
    /// For each class, the range of its mass as a multiple of the champion's.
    pub ratios: Vec<[Lanes<S>; 2]>,
    /// For each class, the most of its P over the champion's.
    leads: Vec<Quotient<S>>,
}

impl<S: Simd> Duel<S> {
    pub fn new(simd: S, classes: usize) -> Self {
        let zero = Lanes::splat(simd, 0.0);
        Self { champion: vec![zero; classes], ratios: vec![[zero; 2]; classes], leads: Vec::new() }
    }

    /// Finds the `ratios`, starting from the range of each class's own mass.
    #[simd]
    pub fn fight(&mut self, simd: S, base: &RuleBase, speakers: &[Speaker<S>], masses: &[[Lanes<S>; 2]]) {
        let mut own = masses[0];
        for (champion, mass) in self.champion.iter().zip(masses) {
            own = [champion.if_above(0.0, mass[0], own[0]), champion.if_above(0.0, mass[1], own[1])];
        }
        let error = rounding(speakers.len());
        let [least_idle, most_idle] = self.hear(simd, base, speakers);
        for (class, [least, most]) in masses.iter().enumerate() {
            let lead = self.leads[class].most() * (1.0 + error) - 1.0;
            let idle = lead.if_above(0.0, most_idle + error, least_idle - error);
            let together = 1.0 + lead / (1.0 - idle).max(0.0);
            let most = (*most / own[0]).min(together.if_nan(f64::INFINITY, together).max(0.0) + error);
            let champion = self.champion[class];
            self.ratios[class] =
                [champion.if_above(0.0, 1.0, *least / own[1]), champion.if_above(0.0, 1.0, most)];
        }
    }

    /// Fills `leads`, and returns the least and the most of y.
    #[inline(always)]
    fn hear(&mut self, simd: S, base: &RuleBase, speakers: &[Speaker<S>]) -> [Lanes<S>; 2] {
        let (zero, one) = (Lanes::splat(simd, 0.0), Lanes::splat(simd, 1.0));
        let unit = Quotient { over: one, under: one };
        self.leads.clear();
        self.leads.resize(self.champion.len(), unit);
        // Q / P and R / P, at their least and at their most.
        let (mut least, mut most) = ([unit; 2], [unit; 2]);
        for (position, [quiet, loud]) in speakers {
            let leeway = Leeway::new(base, *position);
            let (mut belief, mut ignorance, mut plausibility) = (zero, zero, zero);
            for (class, champion) in self.champion.iter().enumerate() {
                let [worst, best] = leeway.corners(class);
                belief = champion.mul_add(worst.belief, belief);
                ignorance = champion.mul_add(worst.ignorance, ignorance);
                plausibility = champion.mul_add(best.plausibility(), plausibility);
            }
            let [least_ignorance, most_ignorance] = leeway.ignorance();
            least[0].times(loud.factor(least_ignorance), loud.factor(plausibility));
            least[1].times(loud.residual, loud.factor(plausibility));
            most[0].times(quiet.factor(most_ignorance), quiet.factor(belief + most_ignorance));
            most[1].times(quiet.residual, quiet.factor(belief + ignorance));

            // A rival gains most from a rule that is loud and sure if it is for it, and quiet and ignorant if not.
            let against = loud.factor(belief + ignorance);
            for (class, lead) in self.leads.iter_mut().enumerate() {
                let best = leeway.corners(class)[1];
                lead.times(
                    belief.if_above(
                        best.belief,
                        quiet.factor(best.plausibility()),
                        loud.factor(ignorance + best.belief),
                    ),
                    belief.if_above(best.belief, quiet.factor(belief + best.ignorance), against),
                );
            }
        }
        let share = 1.0 / self.champion.len() as f64;
        [
            least[0].least().mul_add(1.0 - share, least[1].least() * share),
            most[0].most().min(1.0).mul_add(1.0 - share, most[1].most().min(1.0) * share),
        ]
    }
}
