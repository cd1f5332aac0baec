//! One rule of a model file.

use super::node::{Fault, Node, Read};
use super::read_condition::ConditionReader;
use super::read_points;
use crate::Definition;
use crate::base::{Combination, Constraint, Outcome, Rule, SUM_TOLERANCE, Support, is_belief};
use crate::edit::{Names, tidy};
use crate::infer::argmax;
use crate::wording::{self, number};

const KEYS: &[&str] = &[
    "if",
    "then",
    "rate",
    "typed_belief",
    "interval",
    "others_at_most",
    "constraints",
    "weight",
    "reliability",
    "support",
    "found",
    "locked",
    "note",
];

pub(super) struct RuleReader<'b> {
    base: &'b Definition,
    classes: Names<'b>,
    attributes: Names<'b>,
    conditions: Vec<ConditionReader<'b>>,
    /// Where the rules read differ from what was typed.
    pub notices: Vec<Fault>,
}

impl<'b> RuleReader<'b> {
    pub fn new(base: &'b Definition) -> Self {
        Self {
            base,
            classes: Names::classes(base),
            attributes: Names::attributes(base),
            conditions: (0..base.attributes.len())
                .map(|position| ConditionReader::new(base, position))
                .collect(),
            notices: Vec::new(),
        }
    }

    pub fn rule(&mut self, node: &Node<'_>) -> Read<Rule> {
        node.only(&format!("the rule {:?}", node.name), KEYS)?;
        let earlier = self.notices.len();
        let name = |fault: &mut Fault| fault.problem.insert_str(0, &format!("rule {:?}: ", node.name));
        let mut read = self.fields(node);
        self.notices[earlier..].iter_mut().chain(read.as_mut().err()).for_each(name);
        read
    }

    fn fields(&mut self, node: &Node<'_>) -> Read<Rule> {
        let conditions = node.entries_of("if", r#"{ pressure = "High" }"#)?;
        let condition = |entry| self.conditions[self.attributes.of_key(entry)?].read(entry);
        let conditions = conditions.iter().map(condition).collect::<Read<_>>()?;
        let weight = node.optional("weight", Node::number)?.unwrap_or(1.0);
        let mut rule = Rule {
            reliability: node.optional("reliability", Node::number)?,
            support: node.optional("support", support)?,
            locked: node.optional("locked", Node::flag)?.unwrap_or_default(),
            found: node.optional("found", read_points::found)?,
            stated: super::stated::read(self.base, node)?,
            note: node.optional("note", Node::text)?.unwrap_or_default().into(),
            ..Rule::new(node.name, conditions, Vec::new(), weight)
        };
        // A weight is what tells beliefs from points, as every rule of an absolute base has one.
        if self.base.gives_points() && weight == 1.0 && rule.reliability.is_none() {
            self.points(node, &mut rule)?;
            return Ok(rule);
        }
        if self.base.outcome != Outcome::Classes {
            return Err(node.fault(
                "a number or a grade takes no weight or reliability; give points, an effect or a rate",
            ));
        }
        self.all_beliefs(node, &mut rule)?;
        if self.base.gives_points() {
            let then = node.get("then").unwrap_or(*node);
            let beliefs = rule.belief.clone();
            rule.convert_to_points().map_err(|problem| then.fault(problem))?;
            let points = self.restated(&mut rule);
            rule.stated = rule.stated.or(self.base.contrary_belief(&rule, beliefs.into_iter().enumerate()));
            let warning = wording::contrary(self.base, &rule).map(|it| format!(". {it}")).unwrap_or_default();
            self.notices.push(then.fault(format!("its beliefs and weight become points: {points}{warning}")));
        }
        Ok(rule)
    }

    /// Makes a rule's points speak of the positive class, if one is named, and gives them in words.
    fn restated(&self, rule: &mut Rule) -> String {
        rule.restate_for(self.base.precision_class(rule));
        wording::conclusion(self.base, rule)
    }

    fn points(&mut self, node: &Node<'_>, rule: &mut Rule) -> Read<()> {
        if let Some(stray) = node.get("others_at_most") {
            return Err(stray.fault("points have no others_at_most; give each class an interval"));
        }
        let unsolved = node.get("rate").filter(|_| node.get("then").is_none());
        let then = unsolved.map_or_else(|| node.required("then", "{ good = 12 }"), Ok)?;
        rule.points = match unsolved {
            Some(_) => self.base.blank_rule("").points,
            None => read_points::points(
                (self.base, &self.classes),
                &then,
                node.get("interval"),
                &mut self.notices,
            )?,
        };
        let mut given = rule.points.iter().filter(|points| points.value != 0.0).peekable();
        if self.base.outcome == Outcome::Classes
            && given.peek().is_some()
            && given.all(|points| is_belief(points.value))
        {
            self.notices
                .push(then.fault("these are read as points; if they are beliefs, give the rule a weight, and if they are the share of these cases, write rate in place of then"));
        }
        let Some(limits) = node.get("constraints") else { return Ok(()) };
        for entry in limits.entries("{ good = { at_least = 0 } }")? {
            let typed = self.constraint(&entry, Node::number, (f64::NEG_INFINITY, f64::INFINITY))?;
            let limit = match self.base.outcome {
                Outcome::Number(_) => typed,
                _ => rule.typed_limits(typed.class, typed.at_least, typed.at_most),
            };
            rule.constraints.push(limit);
            if limit != typed {
                let words = wording::constraint(self.base, rule, limit.class);
                self.notices.push(entry.fault(format!("its constraint becomes one on points: {words}")));
            }
        }
        if rule.meet_point_limits().map_err(|problem| limits.fault(problem))? {
            if !rule.conditions.is_empty() {
                self.base.align_steps(&mut rule.points);
            }
            let points = self.restated(rule);
            self.notices.push(limits.fault(format!("to meet its constraints it now reads {points}")));
        }
        Ok(())
    }

    /// Reads the beliefs with their intervals and constraints.
    fn all_beliefs(&mut self, node: &Node<'_>, rule: &mut Rule) -> Read<()> {
        for entry in node.entries_of("constraints", "{ good = { at_least = 0.8 } }")? {
            rule.constraints.push(self.constraint(&entry, Node::degree, (0.0, 1.0))?);
        }
        [rule.belief, rule.lower, rule.upper] = [(); 3].map(|()| vec![0.0; self.base.classes.len()]);
        self.beliefs(node, rule)?;
        let former_leader = self.intervals(node, rule)?;
        // Beliefs that sum above 1 are a mistake to report, not one to hide by moving them.
        if let Some(limits) = node.get("constraints").filter(|_| is_distribution(rule)) {
            let moved =
                rule.meet_constraints(self.base.combination).map_err(|problem| limits.fault(problem))?;
            if moved {
                let beliefs = wording::conclusion(self.base, rule);
                self.notices.push(limits.fault(format!("to meet its constraints it now reads {beliefs}")));
            }
        }
        // Its precision was measured for the class that it used to lead with.
        rule.support = rule.support.filter(|_| rule.leading_class() == former_leader);
        Ok(())
    }

    fn beliefs(&self, node: &Node<'_>, rule: &mut Rule) -> Read<()> {
        const EXAMPLE: &str = "{ good = 0.8, bad = 0.2 }";
        let ends = self.base.combination == Combination::Ends;
        if let Some(stray) =
            ["interval", "others_at_most"].iter().find_map(|key| node.get(key)).filter(|_| ends)
        {
            return Err(
                stray.fault("this base combines ends, so give intervals as in then = { good = [0.7, 0.9] }")
            );
        }
        rule.upper.fill(node.optional("others_at_most", Node::degree)?.unwrap_or(0.0));
        let mut spans = false;
        for entry in node.required("then", EXAMPLE)?.entries(EXAMPLE)? {
            let class = self.classes.of_key(&entry)?;
            (rule.lower[class], rule.upper[class]) = entry.interval().map_err(|mut fault| {
                if self.base.gives_points() {
                    fault.problem += "; points take no weight or reliability";
                }
                fault
            })?;
            rule.belief[class] = rule.lower[class];
            spans |= entry.is_list();
        }
        if ends || spans {
            rule.centre_belief();
        }
        Ok(())
    }

    /// Reads the intervals. One that no longer holds its belief was left behind by an edit, so it slides
    /// after the belief. Returns the class that led before that edit.
    fn intervals(&mut self, node: &Node<'_>, rule: &mut Rule) -> Read<usize> {
        let mut before = rule.belief.clone();
        for entry in node.entries_of("interval", "{ good = [0.7, 0.9] }")? {
            let class = self.classes.of_key(&entry)?;
            let (belief, (lower, upper)) = (rule.belief[class], entry.interval()?);
            (rule.lower[class], rule.upper[class]) = (lower, upper);
            before[class] = belief.clamp(lower, upper);
            if before[class] != belief {
                let slid = |end: f64| tidy(end + belief - before[class]).clamp(0.0, 1.0);
                (rule.lower[class], rule.upper[class]) = (slid(lower).min(belief), slid(upper).max(belief));
                let [belief, lower, upper] = [belief, rule.lower[class], rule.upper[class]].map(number);
                self.notices.push(entry.fault(format!(
                    "the interval for {:?} is moved to [{lower}, {upper}] to hold the belief {belief}",
                    entry.name
                )));
            }
        }
        Ok(argmax(&before))
    }

    /// Reads each limit with `read`. One that is not given is that end of `free`.
    fn constraint<'d>(
        &self,
        entry: &Node<'d>,
        read: fn(&Node<'d>) -> Read<f64>,
        free: (f64, f64),
    ) -> Read<Constraint> {
        let class = Names::figures(self.base).of_key(entry)?;
        entry.only("a constraint", &["at_least", "at_most"])?;
        let at_least = entry.optional("at_least", read)?.unwrap_or(free.0);
        Ok(Constraint { class, at_least, at_most: entry.optional("at_most", read)?.unwrap_or(free.1) })
    }
}

fn is_distribution(rule: &Rule) -> bool {
    rule.belief.iter().sum::<f64>() <= 1.0 + SUM_TOLERANCE
}

fn support(node: &Node<'_>) -> Read<Support> {
    node.only("support", &["rows", "precision"])?;
    let rows = node.required("rows", "50")?.number()?;
    Ok(Support { rows, precision: node.optional("precision", Node::number)?.unwrap_or(0.0) })
}
