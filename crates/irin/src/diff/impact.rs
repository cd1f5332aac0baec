//! What a change to a rule does to the cases that it matches.

use std::fmt;

use serde::Serialize;

use super::cases::{example_case, matching_rows};
use crate::base::{Class, Rule, Stated};
use crate::edit::Names;
use crate::infer::{Input, Inputs, argmax};
use crate::wording::{chance, printable, row_count, significant};
use crate::{Definition, Result, RuleBase, Table, Target};

/// With more changed rules than this, as after retraining, the cases of each would say little.
const MOST_RULES: usize = 8;

const ESTIMATE: &str = "estimate";

/// The mean answer of the cases that a changed rule matches, before and after the whole change.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Impact {
    /// `rule`, or `attribute` for the cases in which an attribute is not known.
    pub part: &'static str,
    /// The rule's id, or the attribute's name.
    pub name: String,
    /// The table's rows that match, each counted by its match. With no table there is one case, which matches fully
    /// and has nothing else known.
    pub rows: Option<f64>,
    /// The class whose probability is given: the positive one, or else the one that moved most. For an estimate it is the
    /// target.
    pub outcome: String,
    /// `probability`, or `estimate` for a number or an expected utility.
    pub measure: &'static str,
    /// Its mean before the change.
    pub old: f64,
    /// Its mean after the change.
    pub new: f64,
    /// Its share of those rows or its mean in them, if their outcomes are known.
    pub observed: Option<f64>,
}

impl fmt::Display for Impact {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, outcome) = (printable(&self.name), printable(&self.outcome));
        let cases = match (self.part, self.rows) {
            ("rule", Some(rows)) => format!("In the {} that {name} matches", rows_in_words(rows)),
            ("rule", None) => format!("In a case that matches {name}, with nothing else known"),
            (_, Some(rows)) => format!("In the {} where {name} is not known", rows_in_words(rows)),
            (_, None) => format!("In a case where {name} is not known, nor anything else"),
        };
        let shown = |value| if self.measure == ESTIMATE { significant(value, 3) } else { chance(value) };
        let [old, new] = [self.old, self.new].map(shown);
        let change = if old == new { format!("stays at {old}") } else { format!("goes from {old} to {new}") };
        write!(out, "{cases}, the {} of {outcome} {change}", self.measure)?;
        self.observed.map_or(Ok(()), |observed| write!(out, "; in the table it is {}", shown(observed)))
    }
}

fn rows_in_words(rows: f64) -> String {
    let rows = row_count(rows);
    format!("{rows} {}", if rows == "1" { "row" } else { "rows" })
}

/// Whether two rules have the same effect on every case, whatever their bases' order of attributes.
fn is_same(old: (&Definition, &Rule), new: (&Definition, &Rule)) -> bool {
    let effect = |(base, rule): (&Definition, &Rule)| {
        let mut conditions: Vec<_> =
            rule.conditions.iter().map(|it| crate::wording::whole_condition(base, it)).collect();
        conditions.sort();
        let points: Vec<f64> = rule.points.iter().map(|points| points.value).collect();
        (conditions, points, rule.belief.clone(), rule.weight, rule.reliability, rule.stated)
    };
    effect(old) == effect(new)
}

/// The positions of the rules of `base` that `other` lacks or has with another effect.
pub(super) fn differing(base: &Definition, other: &Definition) -> Vec<usize> {
    let ids = Names::rules(other);
    let kept =
        |rule: &Rule| ids.get(&rule.id).is_some_and(|at| is_same((other, &other.rules[at]), (base, rule)));
    (0..base.rules.len()).filter(|&at| !kept(&base.rules[at])).collect()
}

/// For each rule that was added, removed or given another effect, what becomes of its cases. If there is no such
/// rule, the same for each attribute whose points for "not known" changed. `target` has the outcomes of the table.
///
/// There are none for more than eight rules, for bases of different classes, or for a rule that matches no row.
///
/// # Errors
/// As for [`RuleBase::predict`], with a table.
pub fn impacts(
    old: &RuleBase,
    new: &RuleBase,
    table: Option<&Table<'_>>,
    target: Option<&Target>,
) -> Result<Vec<Impact>> {
    let ids = Names::rules(new);
    let removed = (0..old.rules.len()).filter(|&at| ids.get(&old.rules[at].id).is_none());
    let rules: Vec<_> =
        differing(new, old).into_iter().map(|at| (new, at)).chain(removed.map(|at| (old, at))).collect();
    if rules.len() > MOST_RULES || Names::classes(old).all() != Names::classes(new).all() {
        return Ok(Vec::new());
    }
    let mut impacts = Vec::new();
    for &(base, at) in &rules {
        let (rule, other) = (&base.rules[at], if std::ptr::eq(base, new) { old } else { new });
        let subject = Subject { part: "rule", name: &rule.id, stated: rule.stated, old, new };
        impacts.extend(match table {
            Some(table) => subject.in_table(table, &matching_rows(base, at, table)?, target)?,
            None => example_case(base, rule, other).ok().and_then(|case| subject.in_case(&case)),
        });
    }
    let names = Names::attributes(old);
    for (position, attribute) in new.attributes.iter().enumerate().filter(|_| rules.is_empty()) {
        if names.get(&attribute.name).is_none_or(|at| old.attributes[at].not_known == attribute.not_known) {
            continue;
        }
        let subject = Subject { part: "attribute", name: &attribute.name, stated: None, old, new };
        impacts.extend(match table {
            Some(table) => {
                let inputs = Inputs::bind(new, table)?;
                let gaps = (0..table.rows()).filter(|&row| inputs.get(row, position) == Input::Missing);
                subject.in_table(table, &gaps.map(|row| (row, 1.0)).collect::<Vec<_>>(), target)?
            }
            None => example_case(new, &Rule::default(), old).ok().and_then(|case| subject.in_case(&case)),
        });
    }
    Ok(impacts)
}

/// Each class's mean probability in these rows of a table, each counted by its match.
pub(super) fn mean_probabilities(
    base: &RuleBase,
    table: &Table<'_>,
    rows: &[(usize, f64)],
) -> Result<Vec<f64>> {
    let (all, classes) = (base.probabilities(table)?, base.classes.len());
    Ok((0..classes).map(|class| mean(rows, |row| all[row * classes + class])).collect())
}

fn mean(rows: &[(usize, f64)], value: impl Fn(usize) -> f64) -> f64 {
    rows.iter().map(|&(row, matched)| matched * value(row)).sum::<f64>()
        / rows.iter().map(|it| it.1).sum::<f64>()
}

/// Something that changed between two bases.
struct Subject<'b> {
    part: &'static str,
    name: &'b str,
    stated: Option<Stated>,
    old: &'b RuleBase,
    new: &'b RuleBase,
}

impl Subject<'_> {
    /// Nothing if either base cannot read the case.
    fn in_case(&self, case: &Table<'_>) -> Option<Impact> {
        Some(Impact { rows: None, ..self.in_table(case, &[(0, 1.0)], None).ok()?? })
    }

    fn in_table(
        &self,
        table: &Table<'_>,
        rows: &[(usize, f64)],
        target: Option<&Target>,
    ) -> Result<Option<Impact>> {
        if rows.is_empty() {
            return Ok(None);
        }
        let (part, name, total) = (self.part, self.name.into(), Some(rows.iter().map(|it| it.1).sum()));
        let has_number = |base: &RuleBase| base.quantity().is_some() || base.utilities().is_some();
        let is_of_classes = self.new.quantity().is_none()
            && (self.stated.is_some() || matches!(target, Some(Target::Classes(_))));
        if has_number(self.old) && has_number(self.new) && !is_of_classes {
            let (old, new) = (self.old.expected_utilities(table)?, self.new.expected_utilities(table)?);
            let [old, new] = [old, new].map(|all| mean(rows, |row| all[row].expected));
            let observed =
                if let Some(Target::Numbers(all)) = target { Some(mean(rows, |row| all[row])) } else { None };
            let outcome = Class::for_number(&self.new.target).name;
            return Ok(Some(Impact {
                part,
                name,
                rows: total,
                outcome,
                measure: ESTIMATE,
                old,
                new,
                observed,
            }));
        }
        let (old, new) =
            (mean_probabilities(self.old, table, rows)?, mean_probabilities(self.new, table, rows)?);
        // A rise and a fall are often equal, and then the rise is what the rule is about.
        let moves: Vec<f64> =
            old.iter().zip(&new).map(|(old, new)| (new - old).abs() + 1e-6 * (new - old)).collect();
        let class = self.new.positive.unwrap_or_else(|| argmax(&moves));
        let classes = self.stated.map_or(class..class + 1, |stated| stated.classes_in(self.new));
        let named = &self.new.classes[classes.clone()];
        let observed = match target {
            Some(Target::Classes(labels)) => {
                Some(mean(rows, |row| f64::from(named.iter().any(|it| labels.get(row) == Some(&it.name)))))
            }
            _ => None,
        };
        let outcome = named[0].name.clone() + if named.len() > 1 { " or above" } else { "" };
        let [old, new] = [old, new].map(|all| all[classes.clone()].iter().sum());
        Ok(Some(Impact { part, name, rows: total, outcome, measure: "probability", old, new, observed }))
    }
}
