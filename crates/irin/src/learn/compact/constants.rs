//! Every tuned number. Prices are in nats, like the summed log loss.
//!
//! A class's *size* is the square root of its rows times the other rows, over twice the number of classes. For two
//! even classes that is a quarter of the rows.

use super::Detail;

macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        /// The numbers that steer the compact method.
        #[derive(Debug, Clone, PartialEq)]
        pub struct Constants {
            $($(#[$doc])* pub(super) $name: f64,)*
        }

        impl Constants {
            const STANDARD: Self = Self { $($name: $value,)* };

            /// The constant with this name.
            pub fn by_name(&mut self, name: &str) -> Option<&mut f64> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)*
                    _ => None,
                }
            }
        }
    };
}

constants! {
    /// The first ridge on a plain trend, which expects it to span about three nats.
    ridge = 0.1;
    /// How many coefficients that first value counts as, when the ridge is estimated.
    ridge_weight = 4.0;
    /// How many times stronger than its estimate the ridge is in a small table.
    stiffening = 3.5;
    /// The power of that by which the ridge is weakened again for a score's overall scale.
    loosening = 0.7;
    /// Added to the share of the rows that a ramp spans, so that a step's ridge is finite.
    least_width = 0.05;
    /// The weight of the rows with hidden cells in the last fit, against the real rows.
    hidden_weight = 0.12;

    /// The size from which a table can tell a true rule from a correlated one. There the stiffening fades, and
    /// coefficients grow dear.
    large_size = 400.0;
    /// The price of a score's first coefficient in a large table. A ninth of it is also paid by every coefficient
    /// for each unit of the logarithm of the size, as in the Bayesian information criterion.
    large_price = 9.0;
    /// The number of terms in a score that halves it, since a long score shows that there is more to find.
    halving_terms = 5.0;
    /// The price of every coefficient, and the share of its Occam factor that it also pays.
    coefficient = 0.0;
    occam = 0.06;
    /// The price of a threshold other than the ends of the plain trend, and of each bit that it takes to name it.
    knot = 0.15;
    knot_bit = 0.2;
    /// The share of the logarithm of the number of possible sets that a set of categories pays.
    set = 0.9;
    /// The price of a term for an attribute's gaps, and what it must gain for the page to call them evidence.
    /// Gaps at random pass the second about once in two hundred.
    gap = 2.0;
    gap_evidence = 4.0;
    /// The price of the first joint condition, besides the logarithm of the number of attributes. It falls by the
    /// discount times the logarithm of the number in use, down to the floor.
    joint = 6.0;
    joint_discount = 1.3;
    joint_floor = 1.0;

    /// A table shows something if the logarithm of its Bayes factor against pure noise is above this. About one
    /// table of noise in fifty passes.
    significance = 0.5;
    /// In a table that does not, the price of an attribute besides the logarithm of their number.
    noise_admission = 6.0;
    /// In one that does, the price of an attribute that shows nothing by itself, besides its prior log odds of
    /// being idle. The second part is for each unit of the logarithm of the size.
    admission = -1.0;
    admission_growth = 2.0;
    /// Added to an attribute's log odds of mattering, when the price is waived in proportion to that chance.
    leniency = 0.5;

    /// For grades or a number, the size that each row adds.
    row_size = 0.25;
    /// How many times wider than the noise is the quadratic part of an exact number's loss. A wider one aims more
    /// nearly at the mean, and gives outliers more pull.
    widening = 2.0;

    /// Two variances that are added to the start's. The first is the share taken of what the refits' choices of rules
    /// add, which the jackknife overstates. The second stands for effects that were too small to be found, as so many
    /// coefficients in a tiny table, and half as many at the given size.
    choice_doubt = 0.2;
    omitted_doubt = 20.0;
    omitted_halving = 25.0;

    /// A table of three or more classes, with fewer rows than this, is also searched with so much more on the price of each coefficient.
    /// That search is kept only if its loss is lower by so many nats a row, as it does worse when cells are hidden.
    sparse_rows = 3000.0;
    sparse_coefficient = 1.5;
    sparse_margin = 0.06;

    /// The most rules, unless the user asks for more.
    rules_for_each_class = 40.0;
    /// The number of refits, each of which leaves out one fold of the rows.
    refits = 5.0;
}

impl Constants {
    /// Higher prices, if a table of classes with so many rows is worth a search with them too.
    pub(super) fn sparse(&self, rows: f64) -> Option<Self> {
        let sparse = Self { coefficient: self.sparse_coefficient, knot: self.knot.max(0.5), ..self.clone() };
        (rows < self.sparse_rows && self.coefficient < sparse.coefficient).then_some(sparse)
    }

    /// For learning around given rules. The table need not first prove that it shows anything, and what the given
    /// rules leave is expected to be weaker and plainer than they are.
    pub(super) fn for_growing(self) -> Self {
        Self {
            significance: f64::MIN,
            admission: 0.3,
            ridge: 0.25,
            loosening: 0.0,
            knot: self.knot.max(0.6),
            ..self
        }
    }

    /// The constants to try, from the shortest page on. The refits choose among them.
    ///
    /// A number or a grade says far more in each row than a class does, so that slight bends and interactions are
    /// significant although they hardly lessen the error. Its `standard` page therefore pays more for each part.
    pub(super) fn of(detail: Detail, is_ordered: bool) -> Vec<Self> {
        let ordered = Self {
            coefficient: 0.4,
            knot: 1.5,
            joint: 8.0,
            joint_discount: 0.5,
            joint_floor: 6.0,
            ..Self::STANDARD
        };
        let longer = Self {
            large_price: 1.0,
            knot: 0.0,
            joint: 1.0,
            joint_discount: 0.7,
            rules_for_each_class: 80.0,
            stiffening: 2.5,
            ..Self::STANDARD
        };
        let longest = Self {
            large_price: 0.0,
            occam: 0.0,
            knot_bit: 0.05,
            joint: -1.5,
            joint_floor: 0.3,
            ..longer.clone()
        };
        match (detail, is_ordered) {
            (Detail::Short, false) => vec![Self { coefficient: 1.5, knot: 0.5, ..Self::STANDARD }],
            (Detail::Short, true) => vec![Self { coefficient: 1.5, ..ordered }],
            (Detail::Standard, false) => vec![Self::STANDARD],
            (Detail::Standard, true) => vec![ordered],
            (Detail::Full, false) => vec![Self::STANDARD, longer, longest],
            (Detail::Full, true) => vec![ordered, Self::STANDARD, longer],
        }
    }
}
