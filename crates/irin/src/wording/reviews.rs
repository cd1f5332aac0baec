//! The verdicts on given rules, in words.

use super::points::interval;
use super::{printable, signed};
use crate::Definition;
use crate::base::{Review, Verdict};

/// What the rows said of one given rule, as a sentence without its id.
pub fn review(review: &Review) -> String {
    let finding = match review.verdict {
        Verdict::Supported => "The data supports it",
        Verdict::Stronger => "The data would make it stronger",
        Verdict::Weaker => "The data would make it weaker",
        Verdict::Contradicted => "The data contradicts it",
        Verdict::TooFewRows => "The data has too few rows to say",
    };
    let whose = review.class.as_ref().map(|class| format!(" for {}", printable(class))).unwrap_or_default();
    let stated = match review.given_as.as_str() {
        "" => format!("given as {} points{whose}", signed(review.stated)),
        words => format!(
            "given as \"{}\", which was read as {} points{whose}",
            printable(words),
            signed(review.stated)
        ),
    };
    let estimate = review.estimate.map(|points| {
        let ends = interval(points).map(|ends| format!(" ({ends})")).unwrap_or_default();
        format!(", and the rows alone say {}{ends}", signed(points.value))
    });
    format!("{finding}: {stated}{}.", estimate.unwrap_or_default())
}

/// A line for each given rule that a grown base still has, and then what is needed to read those lines.
pub fn reviews(base: &Definition) -> Vec<String> {
    let present = base.reviews.iter().filter(|review| base.rules.iter().any(|rule| rule.id == review.rule));
    let mut lines: Vec<String> =
        present.clone().map(|it| format!("{}: {}", printable(&it.rule), review(it))).collect();
    let shares_attribute = |review: &Review| {
        let own =
            || base.rules.iter().filter(|rule| rule.id == review.rule).flat_map(|rule| &rule.conditions);
        let learned = base.rules.iter().filter(|rule| rule.found.is_some() && rule.id != review.rule);
        learned.flat_map(|rule| &rule.conditions).any(|it| own().any(|own| own.attribute == it.attribute))
    };
    lines.extend(present.clone().any(shares_attribute).then(|| {
        "Each was judged without the learned rules on its own attributes. Those now carry a part of its effect, so its \
         points on this page may be fewer."
            .into()
    }));
    lines.extend(present.into_iter().any(|review| !review.given_as.is_empty()).then(|| {
        "A conclusion that was not in these points was read as the points that take a typical case to it."
            .into()
    }));
    lines
}
