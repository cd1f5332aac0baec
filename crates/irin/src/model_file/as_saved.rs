//! Keeps an attribute's points for "not known" in step with rules that were changed in the file.
//!
//! Beside `not_known`, a learned attribute has `as_saved`: for each class, those points, and what its own rules gave a
//! usual value, when the file was written. If the first is unchanged and the second is not, the points follow.

use super::node::{Fault, Node, Read};
use super::syntax::list;
use crate::base::Attribute;
use crate::edit::{Names, follow_usual_points, usual_points};
use crate::wording::{class_points, exact};
use crate::{Definition, RuleBase};

pub(super) const KEY: &str = "as_saved";

/// The entries of the key, for an attribute of `base`. There are none unless its points follow its rules.
pub(super) fn entries(base: &Definition, position: usize) -> Vec<(&str, String)> {
    let attribute = &base.attributes[position];
    let follows =
        attribute.not_known.as_ref().filter(|it| it.gaps.is_none() && attribute.importance.is_some());
    let Some(not_known) = follows.filter(|_| !base.rules.is_empty()) else { return Vec::new() };
    let (usual, figures) = (base.usual_points(position), base.figures(&not_known.points));
    let ends = |class: usize| [not_known.points[class].value, usual[class]];
    let given = figures.iter().filter(|(_, class)| ends(*class) != [0.0; 2] || *class == figures[0].1);
    given.map(|&(name, class)| (name, list(ends(class).map(exact)))).collect()
}

/// For each attribute whose points for "not known" are as they were saved, what its rules then gave a usual value.
fn saved(base: &Definition, nodes: &[Node<'_>]) -> Read<Vec<Option<Vec<f64>>>> {
    let (classes, mut all) = (Names::figures(base), usual_points(base));
    for (position, usual) in all.iter_mut().enumerate() {
        let Some(node) = nodes.get(position).and_then(|node| node.get(KEY)).filter(|_| usual.is_some())
        else {
            *usual = None;
            continue;
        };
        let (mut points, mut before) = (vec![0.0; base.classes.len()], vec![0.0; base.classes.len()]);
        for entry in node.entries("{ good = [24, 23.4] }")? {
            let class = classes.of_key(&entry)?;
            let [first, second] = entry.items("two numbers in brackets")?[..] else {
                return Err(entry.expected("two numbers in brackets"));
            };
            (points[class], before[class]) = (first.number()?, second.number()?);
        }
        let now = base.not_known_points(position);
        *usual = base.fitted_classes().all(|class| now[class].value == points[class]).then_some(before);
    }
    Ok(all)
}

/// The base after its points for "not known" have followed its rules, with a notice of each that moved. `nodes` are the
/// attributes' tables.
pub(super) fn follow(base: RuleBase, nodes: &[Node<'_>], notices: &mut Vec<Fault>) -> Read<RuleBase> {
    let before = saved(&base, nodes)?;
    let is_same =
        |(before, now): (&Vec<f64>, Vec<f64>)| base.fitted_classes().all(|at| before[at] == now[at]);
    if before
        .iter()
        .zip(usual_points(&base))
        .filter_map(|(before, now)| before.as_ref().zip(now))
        .all(is_same)
    {
        return Ok(base);
    }
    let had_rules: Vec<bool> =
        before.iter().map(|it| it.iter().flatten().any(|&usual| usual != 0.0)).collect();
    let mut new = base.definition().clone();
    follow_usual_points(&mut new, &before, &had_rules);
    for ((old, own), node) in base.attributes.iter().zip(&new.attributes).zip(nodes) {
        let Attribute { name, not_known, .. } = own;
        let change = match not_known {
            _ if *not_known == old.not_known => continue,
            Some(moved) => format!("follow its changed rules, to {}", class_points(&new, &moved.points)),
            None => "go with its last rule".into(),
        };
        notices.push(
            node.get("not_known")
                .unwrap_or(*node)
                .fault(format!("the points for {name:?} not known {change}")),
        );
    }
    RuleBase::new(new).map_err(|error| Fault { offset: 0, problem: error.to_string() })
}
