//! The report on a model, whose parts the workbench shows too.

mod cases;
mod importance;
mod performance;
mod rule;
mod scorecard;

use irin::answer::ErrorCosts;
use irin::base::{Activation, Combination};
use irin::wording::{self, count, percent};
use irin::{Definition, RuleBase};
use irin_formats::{Result, Sample};

pub(crate) use rule::{Cards, class_name, premise_in_words};
pub(crate) use scorecard::{PointsPage, Subject};

use crate::html::Html;
use crate::report::{KeyFigure, Report, Section};
use crate::words::{file_name, names_or_count};

/// More rules than this would bury the findings, and so come after them.
const MOST_RULES_FIRST: usize = 20;

impl Report {
    /// Writes up a model: its rules, and the attributes that matter.
    pub fn model(base: &RuleBase) -> Self {
        outline(base, None, importance::stated(base), Vec::new())
    }

    /// The same, with how the model does on some rows and which of them it is least certain of.
    ///
    /// # Errors
    /// Rows that the model cannot answer or be scored on.
    pub fn model_on(base: &RuleBase, sample: &Sample) -> Result<Self> {
        on_sample(base, sample).map_err(|error| sample.origin.locate(error))
    }
}

fn on_sample(base: &RuleBase, sample: &Sample) -> irin::Result<Report> {
    let answers = base.answers(sample.table(), &ErrorCosts::default())?;
    let (mut figures, mut sections) = (Vec::new(), Vec::new());
    let rows = match sample.trained(base) {
        true => count(sample.table().rows(), "training row"),
        false => count(sample.table().rows(), "row"),
    };
    if let Some(data) = sample.data() {
        let (label, value, content) = performance::of(base, data)?;
        figures.push(KeyFigure::new(label, value, format!("on {rows}")));
        sections.push(Section { title: "How well it does", content });
    }
    if !answers.settled.is_empty() {
        let settled = answers.settled.iter().filter(|&&it| it).count() as f64 / answers.settled.len() as f64;
        figures.push(KeyFigure::new("Settled", percent(settled), "no rival within the bounds"));
        sections.push(Section {
            title: "The least certain cases",
            content: cases::least_certain(base, sample, &answers),
        });
    }
    if base.gives_points() && sample.table().rows() > 0 {
        let explanation = base.explain(sample.table(), 0, &ErrorCosts::default())?;
        let content = crate::draw::waterfall(base, &explanation).into();
        sections.push(Section { title: "One case, worked", content });
    }
    let mut report = outline(base, Some(sample), importance::measured(base, sample.table())?, sections);
    report.figures.extend(figures);
    report.summary = report.summary + provenance(base, sample);
    Ok(report)
}

fn outline(base: &RuleBase, sample: Option<&Sample>, importance: Html, findings: Vec<Section>) -> Report {
    let points = PointsPage::new(base, sample);
    let cards: Html = match &points {
        Some(points) => points.whole(None),
        None => Cards::new(base, sample).all(|_, _| Html::default()).into_iter().collect(),
    };
    let rules = Html::aside(how_to_read(base, sample)) + Html::tag("div", "rules", cards);
    let curves = crate::draw::Curves::new(base, sample).map(|curves| curves.all(false));
    let mut sections = vec![
        Section { title: "What matters", content: importance + curves },
        Section { title: "The rules", content: rules },
    ];
    sections.extend(findings);
    if base.rules.len() > MOST_RULES_FIRST {
        sections[1..].rotate_left(1);
    }
    sections.push(Section { title: "To work a case by hand", content: by_hand(base) });
    if let Some(notes) = points.as_ref().map(|points| &points.page().notes).filter(|notes| !notes.is_empty())
    {
        sections.push(Section { title: "What the figures mean", content: Html::list("plain", notes) });
    }

    let used = base.mentioned().count();
    let figures = vec![
        KeyFigure::new(
            "Rules",
            base.rules.len(),
            format!("with {}", count(base.condition_count(), "condition")),
        ),
        KeyFigure::new("Attributes used", used, format!("of {}", base.attributes.len())),
    ];
    let summary = match &points {
        Some(points) if used == 0 => points.page().introduction.join(" "),
        _ => summary(base),
    };
    let summary = Html::tag("p", "lede", summary);
    Report { kind: "Model report", title: title(base), summary, figures, sections, source: None }
}

pub(crate) fn title(base: &Definition) -> String {
    // A column called "class" says nothing of what is decided, and the classes' own names do.
    let unnamed =
        ["", "class", "label", "outcome", "target", "y"].contains(&base.target.to_lowercase().as_str());
    let classes: Vec<_> = base.classes.iter().map(|class| &class.name).collect();
    match classes.len() {
        _ if !unnamed => format!("Rules for {}", base.target),
        ..=4 => format!("Rules for {}", wording::series(&classes, "or")),
        many => format!("Rules for {}", count(many, "class")),
    }
}

fn summary(base: &Definition) -> String {
    let classes = names_or_count(base.classes.iter().map(|class| &class.name), "class");
    let attributes = names_or_count(base.mentioned().map(|(_, attribute)| &attribute.name), "attribute");
    let history = match base.trained_on {
        Some(trained) => format!("It learned from {}.", count(trained.rows, "row")),
        None => "It has no record of being trained on data.".into(),
    };
    format!("This model decides between {classes} from {attributes}. {history}")
}

/// Whether the model has seen these rows, which decides what its scores on them are worth.
pub(crate) fn provenance(base: &Definition, sample: &Sample) -> Html {
    let rows = format!("the {} of {}", count(sample.table().rows(), "row"), file_name(sample.origin.file()));
    match base.trained_on {
        _ if sample.trained(base) => Html::notice(
            "These are its training rows.",
            format!("The model learned from {rows}, so expect it to do less well on new cases."),
        ),
        Some(trained) => Html::aside(format!(
            "This is not the table that the model was trained on: {rows} differ from its {}. They are a fair \
             test if none of them was among those, which the model's file cannot show.",
            count(trained.rows, "training row")
        )),
        None => Html::aside(format!("The model has no record of being trained on {rows}, or on any others.")),
    }
}

pub(crate) fn how_to_read(base: &Definition, sample: Option<&Sample>) -> String {
    let line = match base.combination {
        Combination::Ends => "The dark marks show how much of each level a condition expects.",
        Combination::Beliefs => {
            "The dark line shows how well each value meets a condition, from not at all to fully."
        }
    };
    let columns = match sample.map(|sample| sample.data().is_some_and(|data| data.labels().is_ok())) {
        Some(true) if base.gives_points() => match base.positive {
            Some(_) => {
                " The columns behind are the rows, with those of the class that the points are for in colour."
            }
            None => " The columns behind are the rows, with those of the rule's first class in colour.",
        },
        Some(true) => " The columns behind are the rows, with those of the rule's own class in colour.",
        Some(false) => " The columns behind are the rows.",
        None if base.mentioned().any(|(_, it)| it.has_distribution()) => {
            " The columns behind are the training rows."
        }
        None => "",
    };
    let joined = match base.activation {
        Activation::Absolute => {
            "Every rule that matches a case adds its evidence, by its weight and its match."
        }
        Activation::Points => "Every rule adds its points, times its match, and 10 points double the odds.",
        Activation::Normalised => "The rules that match a case share the say, by their weights and matches.",
    };
    let intervals = base.rules.iter().any(|rule| rule.lower != rule.upper);
    let whisker = match base.rules.iter().flat_map(|rule| &rule.points).any(|it| it.lower < it.upper) {
        true => " The brackets after the points, and the whisker, give their interval.",
        false if intervals => " A whisker spans the interval that a belief could lie in.",
        false => "",
    };
    format!("{joined} {line}{columns}{whisker}")
}

fn by_hand(base: &Definition) -> Html {
    let steps = wording::method(base).into_iter().map(|step| Html::tag("li", "", step));
    let facts = wording::scales(base).into_iter().map(|(heading, entries)| {
        Html::part(
            heading,
            Html::list(
                "plain",
                entries.into_iter().map(|(name, said)| Html::tag("b", "", name) + " " + said),
            ),
        )
    });
    Html::tag("ol", "steps", steps.collect::<Html>()) + Html::tag("div", "columns", facts.collect::<Html>())
}
