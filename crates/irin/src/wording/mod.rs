//! Rules in plain words, with the user's names.
//!
//! A [`RuleBase`](crate::RuleBase) displays as a page of rules. The functions here give its pieces. They
//! take parts of a valid definition, and all that they return is safe to send to a terminal.

mod advice;
mod answer;
mod conditions;
mod explanation;
mod knowledge;
mod numeric;
mod numeric_advice;
mod page;
mod parse;
mod points;
mod reviews;
mod rules;
mod scorecard;
mod sum;
mod text;
mod validation;

pub use advice::cases_section;
pub(crate) use advice::{advice_summary, survey_summary};
pub use answer::{Section, input, verdict};
pub use conditions::{brief_phrase, condition, not_known, phrase, test, whole_condition};
pub(crate) use explanation::explanation_summary;
pub(crate) use knowledge::{contrary, facts};
pub use knowledge::{knowledge, stated};
pub(crate) use numeric::numeric_explanation_summary;
pub use numeric::{coverage, measured, numeric_verdict};
pub(crate) use numeric_advice::{numeric_advice_summary, numeric_survey_summary};
pub use page::{Listing, method, scales};
pub(crate) use parse::{Series, parse_range, parse_series};
pub use points::{class_points, interval, refits};
pub use reviews::{review, reviews};
pub(crate) use rules::constraint;
pub use rules::{conclusion, premise, rule, standing};
pub use scorecard::{
    AttributeEntries, ClassPoints, Clause, Entry, LookupRow, ScaleStep, Scorecard, chance, outcome, row_count,
};
pub use text::{
    count, exact, is_unprintable, nearest, number, percent, printable, series, signed, significant,
};
pub use validation::{SavedScore, error_costs, saved_score};

/// The width at which prose and long lists are broken.
const WIDTH: usize = 100;
