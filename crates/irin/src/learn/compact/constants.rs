//! Every tuned number. Prices are in nats, like the summed log loss.

use super::Detail;

macro_rules! constants {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        /// The numbers that steer the search.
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
    ridge = 0.1;
    ridge_rows = 2.0;
    ridge_factor = 3.0;
    steepness = 1.0;
    least_width = 0.1;
    joint_ridge = 1.0;
    occam = 0.1;
    term = 0.0;
    rule = 0.0;
    knot = 0.1;
    knot_depth = 0.2;
    set = 0.8;
    gap = 2.0;
    joint = 4.0;
    joint_discount = 0.7;
    joint_floor = 1.0;
    joint_choice = 1.0;
    admission = 2.0;
    gate = 0.5;
    pace = 0.25;
    rounds = 40.0;
    least_gain = 0.0;
    refits = 5.0;
    hide = 0.3;
    size = 7.0;
    size_unit = 400.0;
    size_terms = 5.0;
    fade = 1.0;
    x4 = 0.5;
    x5 = 6.0;
    x1 = -0.5;
    x2 = 0.0;
    x3 = 1.0;
}

impl Constants {
    pub(super) fn of(detail: Detail) -> Self {
        match detail {
            Detail::Short => Self { term: 1.5, ..Self::STANDARD },
            Detail::Standard => Self::STANDARD,
            Detail::Full => Self { size: 0.0, ..Self::STANDARD },
        }
    }
}
