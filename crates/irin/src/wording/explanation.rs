//! An explanation, in sentences and tables.

use super::answer::{Section, bounds, names, places, small, verdict};
use super::{count, printable, significant, sum};
use crate::Definition;
use crate::answer::{ErrorCosts, Flag};
use crate::explain::{Explanation, Firing, Met, Reading};
use crate::infer::argmax;

/// The table of rules shows at most this many, and sums the shifts of the rest.
const MOST_RULES: usize = 15;
/// The table of conditions takes no further rule once it has this many.
const MOST_CONDITIONS: usize = 40;
/// A rule whose conditions take more characters than this is shown by its matches alone.
const LONGEST_CONDITION: usize = 70;
/// What rounds to 0 at three places.
const NEGLIGIBLE: f64 = 0.0005;

pub(crate) fn explanation_summary(
    base: &Definition,
    explanation: &Explanation,
    costs: &ErrorCosts,
) -> Vec<String> {
    let Explanation { answer, rules, inputs, .. } = explanation;
    let (class, likeliest) = (answer.class, argmax(&answer.probability));
    let mut sentences = verdict(answer).to_vec();
    if answer.probability[likeliest] > answer.probability[class] {
        let [chosen, other] =
            [class, likeliest].map(|it| significant(costs.expected(&answer.probability, it), 3));
        sentences.push(format!(
            "The most probable class is {}, but its expected cost is {other}, against {chosen}.",
            printable(&base.classes[likeliest].name)
        ));
    }
    sentences.extend(answer.utility.map(|utility| {
        let [expected, lower, upper] =
            [utility.expected, utility.lower, utility.upper].map(|it| significant(it, 4));
        let range =
            if lower == upper { String::new() } else { format!("; ignorance allows {lower} to {upper}") };
        format!("The expected utility is {expected}{range}.")
    }));
    sentences.extend(match &explanation.points {
        Some(totals) => sum::reasons(base, explanation, totals),
        None => reasons(explanation),
    });
    let source = |rule: &&Firing| rule.ignorance.map_or(0.0, |source| source.drop);
    let chief = rules.iter().max_by(|a, b| source(a).total_cmp(&source(b)));
    if let Some(chief) = chief.filter(|chief| source(chief) >= NEGLIGIBLE) {
        sentences.push(format!(
            "The ignorance is {}; completing {} would lower it most, by {}.",
            small(answer.ignorance),
            printable(&chief.id),
            small(source(&chief))
        ));
    }
    sentences.extend(flagged_inputs(inputs, &answer.flags));
    sentences
}

/// For each of these flags that marks inputs, a sentence that names them.
pub(super) fn flagged_inputs(inputs: &[Reading], flags: &[Flag]) -> Vec<String> {
    let kinds = [
        (Flag::MissingInput, "Missing"),
        (Flag::OutOfRange, "Far out of range"),
        (Flag::UnseenCategory, "Of an unseen category, and so taken as missing"),
    ];
    let sentence = |(flag, what)| {
        let flagged = inputs.iter().filter(|input| input.flag == Some(flag)).map(|input| &input.attribute);
        format!("{what}: {}.", names(flagged, "and"))
    };
    kinds.into_iter().filter(|(flag, _)| flags.contains(flag)).map(sentence).collect()
}

/// What spoke for the prediction, and what against it.
fn reasons(Explanation { answer, rules, .. }: &Explanation) -> Vec<String> {
    if answer.flags.contains(&Flag::NoRuleFired) {
        let rest = if rules.is_empty() { "nothing is known" } else { "the answer is the default" };
        return vec![format!("No rule's conditions match, so {rest}.")];
    }
    let conditional = || rules.iter().filter(|rule| !rule.conditions.is_empty());
    let favours = |rule: &Firing| {
        let others = rule.belief.iter().enumerate().filter(|&(class, _)| class != answer.class);
        rule.belief[answer.class] - others.map(|(_, &belief)| belief).fold(0.0, f64::max)
    };
    let sentence = |side: &str, rule: &Firing| {
        let premise: Vec<&str> = rule.conditions.iter().map(|met| met.text.as_str()).collect();
        let premise = if is_brief(rule) { format!(": {}", premise.join(" and ")) } else { String::new() };
        format!("The strongest rule {side} it is {}{premise}.", printable(&rule.id))
    };
    let mut sentences = Vec::new();
    sentences.extend(conditional().find(|rule| favours(rule) > 0.0).map(|rule| sentence("for", rule)));
    sentences.extend(conditional().find(|rule| favours(rule) < 0.0).map(|rule| sentence("against", rule)));
    sentences.extend(answer.flags.contains(&Flag::Conflict).then(|| "The rules are in conflict.".into()));
    sentences
}

fn is_brief(rule: &Firing) -> bool {
    rule.conditions.len() <= 8
        && rule.conditions.iter().all(|met| met.text.chars().count() <= LONGEST_CONDITION)
}

impl Explanation {
    /// The summary, then tables of the classes, the rules that fired, their conditions and the imprecise inputs.
    pub fn sections(&self) -> Vec<Section> {
        let mut sections = vec![Section::prose(&self.summary), self.classes()];
        let tables = [self.rule_table(), self.condition_table(), self.input_table()];
        sections.extend(tables.into_iter().filter(|table| !table.rows.is_empty()));
        sections
    }

    fn classes(&self) -> Section {
        if let Some(totals) = &self.points {
            return sum::classes(self, totals);
        }
        let answer = &self.answer;
        let row = |(class, name): (usize, &String)| {
            let possible = if answer.possible.contains(name) { "yes" } else { "no" };
            let (probability, belief) = (places(answer.probability[class]), places(answer.belief[class]));
            let bounds = bounds(answer.lower[class], answer.upper[class]);
            vec![printable(name).into(), probability, bounds, belief, possible.into()]
        };
        let mut rows: Vec<_> = answer.probability.names().iter().enumerate().map(row).collect();
        rows.push(vec!["(ignorance)".into(), String::new(), String::new(), small(answer.ignorance)]);
        Section::table(&["class", "probability", "bounds", "belief", "possible"], rows)
    }

    /// The rules that fired, with what each did to the prediction's probability, or the points that each added.
    pub fn rule_table(&self) -> Section {
        if let Some(totals) = &self.points {
            return sum::rule_table(self, totals);
        }
        let (class, names) = (self.answer.class, self.answer.probability.names());
        let signed = |shift: f64| format!("{}{}", if shift > -NEGLIGIBLE { "+" } else { "" }, places(shift));
        let row = |rule: &Firing| {
            let leader = argmax(&rule.belief);
            let says = match rule.belief[leader] {
                0.0 => "nothing".into(),
                belief => format!("{} {}", printable(&names[leader]), significant(belief, 3)),
            };
            let mut row = vec![printable(&rule.id).into(), says, places(rule.matched), places(rule.weight)];
            row.extend([signed(rule.shift[class]), places(rule.probability[class])]);
            row.extend(
                rule.ignorance
                    .iter()
                    .flat_map(|source| [source.contribution, source.drop])
                    .map(|it| format!("{:.5}", it + 0.0)),
            );
            row
        };
        let (shown, rest) = self.rules.split_at(self.rules.len().min(MOST_RULES));
        let mut rows: Vec<Vec<String>> = shown.iter().map(row).collect();
        if let Some(last) = rest.last() {
            let mut row = vec![format!("{} more", rest.len()), String::new(), String::new(), String::new()];
            row.extend([
                signed(rest.iter().map(|rule| rule.shift[class]).sum()),
                places(last.probability[class]),
            ]);
            rows.push(row);
        }
        let header = ["rule", "believes", "match", "weight", "shift", "probability", "contribution", "drop"];
        let traced = shown.iter().any(|rule| rule.ignorance.is_some());
        let mut sentences = vec![format!(
            "{} fired. From {}, each in turn shifts the probability of {}.",
            count(self.rules.len(), "rule"),
            places(1.0 / names.len() as f64),
            printable(&names[class])
        )];
        sentences.extend(traced.then(|| {
            "Contribution is its sway over the ignorance, and drop is the fall in that if it were complete.".into()
        }));
        Section { sentences, ..Section::table(&header[..if traced { 8 } else { 6 }], rows) }
    }

    fn condition_table(&self) -> Section {
        // The rules of a published base each mention every attribute, which would fill many screens.
        // Where rules give points, the table of rules holds the conditions.
        let mut room = if self.points.is_some() { 0 } else { MOST_CONDITIONS };
        let shown = self.rules.iter().take(MOST_RULES).take_while(|rule| {
            let any = room > 0;
            room = room.saturating_sub(rule.conditions.len());
            any
        });
        let rows = shown.flat_map(|rule| {
            let id = |index| if index == 0 { printable(&rule.id).into() } else { String::new() };
            let row = |(index, met): (usize, &Met)| {
                let brief = met.text.chars().count() <= LONGEST_CONDITION;
                let text = if brief {
                    met.text.clone()
                } else {
                    format!("{} is as in the rule", printable(&met.attribute))
                };
                vec![id(index), text, met.value.clone(), places(met.matched)]
            };
            rule.conditions.iter().enumerate().map(row).collect::<Vec<_>>()
        });
        Section::table(&["rule", "condition", "value", "match"], rows.collect())
    }

    fn input_table(&self) -> Section {
        let row = |input: &Reading| {
            let (least, most) = input.swing?;
            Some(vec![printable(&input.attribute).into(), input.value.clone(), places(least), places(most)])
        };
        let rows = self.inputs.iter().filter_map(row).collect();
        let prediction = printable(&self.answer.prediction);
        Section {
            sentences: vec![format!(
                "An exact value of one of these inputs could move the probability of {prediction}:"
            )],
            ..Section::table(&["input", "value", "from", "to"], rows)
        }
    }
}
