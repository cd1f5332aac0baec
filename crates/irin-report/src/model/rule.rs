//! One rule as a card: its conditions in words and drawn, and its beliefs as interval bars.

use askama::Template;
use irin::Definition;
use irin::base::{Combination, Condition, Rule, Test};
use irin::wording::{self, number};
use irin_formats::Sample;

use crate::draw::{self, Colour, Distribution};
use crate::html::Html;
use crate::words::{rounded, span};

/// Conditions after these are given in words alone, which keeps the page of a huge base usable.
pub(super) const MOST_DRAWN: usize = 3_000;
/// A rule with more conditions than this is cut short where it must fit a line.
const MOST_IN_A_LINE: usize = 4;

#[derive(Template)]
#[template(path = "rule.html")]
struct Card<'r> {
    rule: &'r Rule,
    standing: String,
    conditions: Vec<(Html, Html)>,
    beliefs: Vec<Belief>,
    actions: Html,
}

struct Belief {
    name: Html,
    bar: Html,
    value: String,
    interval: String,
}

/// Draws the rules of one base.
pub(crate) struct Cards<'b> {
    base: &'b Definition,
    distributions: Vec<Distribution>,
}

impl<'b> Cards<'b> {
    pub fn new(base: &'b Definition, sample: Option<&Sample>) -> Self {
        Self { base, distributions: Distribution::all(base, sample) }
    }

    /// Every rule, each with the controls that `actions` gives it.
    pub fn all(&self, actions: impl Fn(usize, &Rule) -> Html) -> Vec<Html> {
        let mut drawn = 0;
        let card = |(position, rule): (usize, &Rule)| {
            drawn += rule.conditions.len();
            self.card(rule, drawn <= MOST_DRAWN, actions(position, rule))
        };
        self.base.rules.iter().enumerate().map(card).collect()
    }

    pub fn one(&self, rule: &Rule, actions: Html) -> Html {
        self.card(rule, true, actions)
    }

    fn card(&self, rule: &Rule, drawn: bool, actions: Html) -> Html {
        let condition = |own: &Condition| {
            let (attribute, values) =
                (&self.base.attributes[own.attribute], &self.distributions[own.attribute]);
            let drawing = drawn.then(|| draw::condition(attribute, &own.test, values, rule.leading_class()));
            (condition_in_words(self.base, own), drawing.into())
        };
        // The lock has a badge of its own.
        let standing =
            wording::standing(self.base, &Rule { locked: false, ..rule.clone() }).replace("; ", " · ");
        let conditions = rule.conditions.iter().map(condition).collect();
        Html::of(&Card { rule, standing, conditions, beliefs: self.beliefs(rule), actions })
    }

    fn beliefs(&self, rule: &Rule) -> Vec<Belief> {
        let ends = self.base.combination == Combination::Ends;
        let shown = |value| rounded(value, if ends { 2 } else { 4 });
        let said = if ends { &rule.upper } else { &rule.belief };
        let classes = (0..said.len()).filter(|&class| said[class] > 0.0);
        let belief = |class: usize| {
            let (value, lower, upper) = (rule.belief[class], rule.lower[class], rule.upper[class]);
            Belief {
                name: (&self.base.classes[class].name).into(),
                bar: draw::interval_bar(value, lower, upper, Colour::Class(class)).into(),
                value: shown(value),
                interval: if lower < upper { span(shown(lower), shown(upper)) } else { String::new() },
            }
        };
        let unknown = (rule.ignorance() >= 5e-5).then(|| Belief {
            name: Html::tag("em", "", "unknown"),
            bar: draw::unknown_bar(rule.ignorance()).into(),
            value: shown(rule.ignorance()),
            interval: String::new(),
        });
        classes.map(belief).chain(unknown).collect()
    }
}

/// A rule's conditions on one line, cut short if they are many.
pub(crate) fn premise_in_words(base: &Definition, rule: &Rule) -> Html {
    let shown = if rule.conditions.len() > MOST_IN_A_LINE { 2 } else { MOST_IN_A_LINE };
    let conditions = rule.conditions.iter().take(shown).enumerate();
    let conditions = conditions
        .map(|(at, it)| Html::from(if at > 0 { " and " } else { "" }) + condition_in_words(base, it));
    let rest = match rule.conditions.len() {
        0 => Some("In every case".into()),
        all => (all > shown).then(|| format!(", and {} more", all - shown)),
    };
    conditions.collect::<Html>() + rest
}

/// A condition with its attribute's name picked out, and its finer points set back.
fn condition_in_words(base: &Definition, condition: &Condition) -> Html {
    let attribute = &base.attributes[condition.attribute];
    let words = wording::brief_phrase(base, condition);
    if base.gives_points() {
        return Html::tag("b", "", &attribute.name) + " " + words;
    }
    let (main, detail) = match (&condition.test, words.split_once(" (")) {
        (Test::Likeness { lower, upper }, _) => likeness(&attribute.level_names(), lower, upper),
        (Test::Trapezoid(_), Some((main, detail))) => (main.into(), format!("({detail}")),
        _ => (words, String::new()),
    };
    let weight = condition.weight.map(|weight| format!(" (attribute weight {})", number(weight)));
    let detail = detail + &weight.unwrap_or_default();
    let class = if matches!(condition.test, Test::Likeness { .. }) { "detail intervals" } else { "detail" };
    let detail = (!detail.is_empty()).then(|| Html::tag("span", class, format!(" {}", detail.trim_start())));
    Html::tag("b", "", &attribute.name) + " is " + main + detail
}

/// The level that a distribution leans to, and then all its intervals.
fn likeness(names: &[&str], lower: &[f64], upper: &[f64]) -> (String, String) {
    let middles: Vec<f64> = lower.iter().zip(upper).map(|(lower, upper)| lower.midpoint(*upper)).collect();
    let term = |at: usize| format!("{} {}", names[at], span(rounded(lower[at], 2), rounded(upper[at], 2)));
    let terms: Vec<_> = (0..names.len()).filter(|&level| upper[level] > 0.0).map(term).collect();
    let leader = names.get(irin::infer::argmax(&middles)).unwrap_or(&"");
    (format!("most like {leader}"), format!("({})", terms.join(", ")))
}

/// A class's name after its colour.
pub(crate) fn class_name(base: &Definition, class: usize) -> Html {
    Html::tag("span", "class", Html::from(draw::swatch(class)) + &base.classes[class].name)
}
