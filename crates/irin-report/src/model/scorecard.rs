//! The page of a base that gives points, as a table with its conditions and points drawn.

use askama::Template;
use irin::base::Condition;
use irin::wording::{self, ClassPoints, Clause, Entry, Scorecard, significant};
use irin::{Definition, RuleBase};
use irin_formats::Sample;

use super::class_keys::ClassKeys;
use super::rule::MOST_DRAWN;
use crate::draw::{self, Colour, Distribution};
use crate::html::Html;
use crate::table::Holds;
use crate::words::{points, with_minus};

/// A class with a longer name than this has no room beside its points, and so is named above them.
const LONGEST_NAME: usize = 9;

/// What one line of the page shows, and so what its controls act on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    /// The rule at this position.
    Rule(usize),
    /// The points for not knowing the attribute at this position.
    NotKnown(usize),
}

#[derive(Template)]
#[template(path = "scorecard.html")]
struct Table {
    positive: Option<String>,
    groups: Vec<Group>,
    has_refits: bool,
    has_rows: bool,
    has_actions: bool,
    has_long_names: bool,
}

struct Group {
    /// Empty unless its rules are joint.
    title: &'static str,
    lines: Vec<Line>,
}

struct Line {
    /// Empty for a value that is not known.
    id: String,
    is_locked: bool,
    /// Each one's words, a finer point and its drawing.
    conditions: Vec<(Html, String, Html)>,
    effects: Vec<Effect>,
    refits: String,
    rows: String,
    remarks: Vec<String>,
    actions: Html,
}

/// The points for one class.
struct Effect {
    /// Empty with two classes.
    class: String,
    bar: Html,
    is_partial: bool,
    points: String,
    interval: String,
}

/// Draws the page of one base.
pub(crate) struct PointsPage<'b> {
    base: &'b RuleBase,
    page: Scorecard,
    distributions: Vec<Distribution>,
    /// The points that fill half of a bar's width.
    reach: f64,
}

impl<'b> PointsPage<'b> {
    /// `None` unless the base gives points.
    pub fn new(base: &'b RuleBase, sample: Option<&Sample>) -> Option<Self> {
        let page = base.scorecard()?;
        let own = page.attributes.iter().flat_map(|group| group.rules.iter().chain([&group.not_known]));
        let all = own.chain(&page.together).flat_map(|entry| &entry.points);
        let reach = all.map(|it| it.points.upper.max(-it.points.lower)).fold(irin::base::DOUBLING, f64::max);
        Some(Self { base, distributions: Distribution::all(base, sample), reach, page })
    }

    /// Every line, each with the controls that `actions` gives it, and then the scale.
    pub fn whole(&self, actions: Option<&dyn Fn(Subject) -> Html>) -> Html {
        self.table(self.groups(), actions) + scale(self.base, &self.page)
    }

    /// One line, with the others of its attribute, whose points for "not known" move with it.
    pub fn part(&self, subject: Subject) -> Html {
        let mut groups = self.groups();
        for (title, lines) in &mut groups {
            let is_shown = lines.iter().any(|line| line.0 == subject);
            lines.retain(|line| line.0 == subject || (is_shown && title.is_empty()));
        }
        self.table(groups, None)
    }

    /// With two classes, the outcome that the points speak of.
    fn positive(&self) -> Option<String> {
        self.base.positive.map(|class| wording::outcome(self.base, class))
    }

    fn groups(&self) -> Vec<(&'static str, Vec<(Subject, &Entry)>)> {
        fn rules(entries: &[Entry]) -> Vec<(Subject, &Entry)> {
            entries.iter().filter_map(|entry| Some((Subject::Rule(entry.position?), entry))).collect()
        }
        let mut groups = vec![("", rules(&self.page.start))];
        for group in &self.page.attributes {
            let not_known = vec![(Subject::NotKnown(group.position), &group.not_known)];
            groups.push(("", [rules(&group.rules), not_known].concat()));
        }
        groups.push(("Together", rules(&self.page.together)));
        groups
    }

    fn table(
        &self,
        groups: Vec<(&'static str, Vec<(Subject, &Entry)>)>,
        actions: Option<&dyn Fn(Subject) -> Html>,
    ) -> Html {
        let mut conditions = 0;
        let mut line = |(subject, entry): (Subject, &Entry)| {
            conditions += entry.conditions.len();
            self.line(entry, conditions <= MOST_DRAWN, actions.map(|actions| actions(subject)).into())
        };
        let shown = groups.into_iter().filter(|(_, lines)| !lines.is_empty());
        let groups: Vec<Group> = shown
            .map(|(title, lines)| Group { title, lines: lines.into_iter().map(&mut line).collect() })
            .collect();
        let any = |text: fn(&Line) -> &String| {
            groups.iter().flat_map(|it| &it.lines).any(|it| !text(it).is_empty())
        };
        let has_long_names = self.base.classes.iter().any(|class| class.name.chars().count() > LONGEST_NAME);
        let (has_refits, has_rows) = (any(|line| &line.refits), any(|line| &line.rows));
        Html::of(&Table {
            positive: self.positive(),
            groups,
            has_refits,
            has_rows,
            has_actions: actions.is_some(),
            has_long_names,
        })
    }

    fn line(&self, entry: &Entry, is_drawn: bool, actions: Html) -> Line {
        let rule = entry.position.map(|position| &self.base.rules[position]);
        let class = self.base.positive.or(entry.points.first().map(|it| it.position)).unwrap_or_default();
        let drawing = |own: &Condition| {
            let attribute = own.attribute;
            draw::condition(
                &self.base.attributes[attribute],
                &own.test,
                &self.distributions[attribute],
                class,
            )
        };
        let condition = |(index, clause): (usize, &Clause)| {
            let drawing = rule.filter(|_| is_drawn).map(|rule| drawing(&rule.conditions[index]));
            (clause_in_words(clause), finer_point(entry, clause), drawing.into())
        };
        let effect = |given: &ClassPoints| Effect {
            class: if self.page.positive.is_some() { String::new() } else { given.class.clone() },
            // The start is no effect of anything, so it is not set beside those.
            bar: (!entry.conditions.is_empty())
                .then(|| draw::points_bar(given.points, self.reach, Colour::Class(given.position)))
                .into(),
            is_partial: entry.partial,
            points: points(given.points.value),
            interval: wording::interval(given.points).map(|it| with_minus(&it)).unwrap_or_default(),
        };
        Line {
            id: entry.id.clone(),
            is_locked: rule.is_some_and(|rule| rule.locked),
            conditions: entry.conditions.iter().enumerate().map(condition).collect(),
            effects: entry.points.iter().map(effect).collect(),
            refits: entry.found.map(wording::refits).unwrap_or_default(),
            rows: entry.rows.map(wording::row_count).unwrap_or_default(),
            // The lock has a badge of its own.
            remarks: entry.remarks.iter().filter(|remark| *remark != "locked").cloned().collect(),
            actions,
        }
    }
}

/// The way from totals to probabilities.
pub(super) fn scale(base: &Definition, page: &Scorecard) -> Html {
    if page.scale.is_empty() {
        return lookup(base, page).into();
    }
    let step = |step: &wording::ScaleStep| {
        let (points, value) = match page.positive {
            Some(_) => (points(step.points), step.percent()),
            None => (wording::number(step.points), format!("{:.3}", step.value)),
        };
        Html::tag("div", "", Html::tag("dt", "", points) + Html::tag("dd", "", value))
    };
    let steps = Html::tag("dl", "scale", page.scale.iter().map(step).collect::<Html>());
    match base.positive.map(|class| wording::outcome(base, class)) {
        Some(class) => Html::part(format!("From the total to the probability of {class}"), steps),
        None => Html::part(
            "From points behind the greatest total to a class's weight",
            steps + Html::aside("A class's probability is its weight over the sum of the weights."),
        ),
    }
}

/// The way from totals to a number or to the grades' probabilities, in blocks of totals that stand side by side.
fn lookup(base: &Definition, page: &Scorecard) -> Option<Html> {
    let ((first, totals), rest) = page.lookup.split_first()?;
    let keys = ClassKeys::new(rest.iter().map(|(heading, _)| heading));
    let blocks = if rest.len() <= 4 { 2 } else { 1 };
    let block = |places: &[usize]| {
        let row = |&at: &usize| page.lookup.iter().map(|(_, cells)| with_minus(&cells[at]).into()).collect();
        let table = crate::table::Table::new(first).class("lookup");
        table.columns(Holds::Number, keys.headings()).rows(places.iter().map(row))
    };
    let places: Vec<usize> = (0..totals.len()).collect();
    let tables: Html = places.chunks(places.len().div_ceil(blocks).max(1)).map(block).collect();
    let title = if base.has_grades() {
        "From the total to each grade's probability"
    } else {
        "From the total to the outcome"
    };
    Some(Html::part(title, Html::from(keys.legend()) + Html::tag("div", "lookups", tables)))
}

fn clause_in_words(clause: &Clause) -> Html {
    Html::tag("b", "", &clause.attribute) + " " + &clause.words
}

pub(super) fn finer_point(entry: &Entry, clause: &Clause) -> String {
    match (clause.if_not_known, entry.per_unit) {
        (Some(matched), _) => format!("matches {} if not known", wording::number(matched)),
        (_, Some(slope)) => {
            format!(
                "{}{} for each unit",
                if slope > 0.0 { "+" } else { "" },
                with_minus(&significant(slope, 3))
            )
        }
        _ => String::new(),
    }
}
