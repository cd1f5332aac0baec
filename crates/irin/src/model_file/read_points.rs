//! The points of a rule, or of a value that is not known.

use super::node::{Fault, Node, Read};
use super::outcome::STEP;
use crate::Definition;
use crate::base::{Found, Gaps, NotKnown, Points};
use crate::edit::Names;
use crate::wording::number;

const EXAMPLE: &str = "{ good = 12, bad = -5 }";

/// Each class's points, from a table of them and perhaps one of their intervals. Grades may give just their step. An interval that no longer holds
/// its points was left behind by an edit, so it slides after them, with a notice.
pub(super) fn points(
    (base, classes): (&Definition, &Names<'_>),
    values: &Node<'_>,
    intervals: Option<Node<'_>>,
    notices: &mut Vec<Fault>,
) -> Read<Vec<Points>> {
    let mut points = vec![Points::default(); classes.all().len()];
    let is_step = base.has_grades()
        && points.len() > 1
        && matches!(values.entries(EXAMPLE)?[..], [only] if only.name == STEP);
    let place = |entry: &Node<'_>| if is_step && entry.name == STEP { Ok(1) } else { classes.of_key(entry) };
    for entry in values.entries(EXAMPLE)? {
        points[place(&entry)?] = if entry.is_list() {
            let (lower, upper) = entry.pair(Node::number)?;
            Points { value: lower.midpoint(upper), lower, upper }
        } else if let Ok(words) = entry.text() {
            Points::exactly(base.points_in_words(words).map_err(|problem| entry.fault(problem))?)
        } else {
            Points::exactly(entry.number()?)
        };
    }
    for entry in intervals.map(|it| it.entries("{ good = [8, 16] }")).transpose()?.unwrap_or_default() {
        let own = &mut points[place(&entry)?];
        let (value, (lower, upper)) = (own.value, entry.pair(Node::number)?);
        *own = Points { value, lower, upper };
        if !(lower..=upper).contains(&value) {
            *own = Points { value: lower.midpoint(upper), lower, upper }.moved_to(value);
            let [value, lower, upper] = [value, own.lower, own.upper].map(number);
            notices.push(entry.fault(format!(
                "the interval for {:?} is moved to [{lower}, {upper}] to hold its {value} points",
                entry.name
            )));
        }
    }
    Ok(if is_step { base.points_for(points[1]) } else { points })
}

/// An attribute's points for a value that is not known, if it has any.
pub(super) fn not_known(
    classes: (&Definition, &Names<'_>),
    attribute: &Node<'_>,
    notices: &mut Vec<Fault>,
) -> Read<Option<NotKnown>> {
    let (intervals, gaps_node) = (attribute.get("not_known_interval"), attribute.get("gaps"));
    let Some(values) = attribute.get("not_known") else {
        let stray = |key: Node<'_>| Err(key.fault(format!("{} needs not_known = {EXAMPLE}", key.name)));
        return intervals.or(gaps_node).map_or(Ok(None), stray);
    };
    let points = points(classes, &values, intervals, notices)?;
    Ok(Some(NotKnown { points, gaps: attribute.optional("gaps", gaps)? }))
}

fn gaps(node: &Node<'_>) -> Read<Gaps> {
    node.only("gaps", &["rows", "found"])?;
    Ok(Gaps { rows: node.required("rows", "120")?.number()?, found: node.optional("found", found)? })
}

pub(super) fn found(node: &Node<'_>) -> Read<Found> {
    const ALLOWED: &str = "two whole numbers in brackets, as [7, 10] for 7 of 10 refits";
    let count = |item: &Node<'_>| item.whole_number().ok().and_then(|count| count.try_into().ok());
    match node.items(ALLOWED)?.iter().map(count).collect::<Vec<_>>()[..] {
        [Some(times), Some(of)] => Ok(Found { times, of }),
        _ => Err(node.expected(ALLOWED)),
    }
}
