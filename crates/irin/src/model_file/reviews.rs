//! The verdicts on the rules that a base was grown from.

use super::node::{Node, Read};
use super::syntax::{list, string, table};
use crate::base::{Points, Review, Verdict};
use crate::wording::exact;

pub(super) fn read(root: &Node<'_>) -> Read<Vec<Review>> {
    let review = |node: &Node<'_>| {
        node.only("a verdict", &["says", "class", "stated", "estimate", "interval", "given_as"])?;
        let value = node.optional("estimate", Node::number)?;
        let ends = node.optional("interval", |it| it.pair(Node::number))?;
        Ok(Review {
            rule: node.name.into(),
            verdict: node
                .required("says", "\"supported\"")?
                .choice(&Verdict::ALL.map(|it| (it.name(), it)))?,
            class: node.optional("class", Node::text)?.map(Into::into),
            stated: node.required("stated", "10")?.number()?,
            estimate: value.zip(ends).map(|(value, (lower, upper))| Points { value, lower, upper }),
            given_as: node.optional("given_as", Node::text)?.unwrap_or_default().into(),
        })
    };
    root.entries_of("verdicts", "[verdicts]")?.iter().map(review).collect()
}

/// A review as an inline table.
pub(super) fn write(review: &Review) -> String {
    let mut fields = vec![("says", string(review.verdict.name()))];
    fields.extend(review.class.as_ref().map(|class| ("class", string(class))));
    fields.push(("stated", exact(review.stated)));
    if let Some(Points { value, lower, upper }) = review.estimate {
        fields.extend([("estimate", exact(value)), ("interval", list([lower, upper].map(exact)))]);
    }
    fields.extend((!review.given_as.is_empty()).then(|| ("given_as", string(&review.given_as))));
    table(fields)
}
