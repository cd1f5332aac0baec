//! The report on a model, whose parts the workbench shows too.

mod authorship;
mod calibration;
mod cases;
mod class_keys;
mod importance;
mod limits;
mod numbers;
mod performance;
mod points_table;
mod rule;
mod score;
mod scorecard;

use irin::answer::NumericQuery;
use irin::base::{Activation, Combination, Outcome};
use irin::wording::{self, count, percent};
use irin::{Definition, RuleBase};
use irin_formats::{Result, Sample};

pub(crate) use rule::{Cards, class_name, premise_in_words};
pub(crate) use score::provenance;
pub(crate) use scorecard::{PointsPage, Subject};

use self::limits::Tally;
use crate::draw::Curves;
use crate::html::Html;
use crate::report::{KeyFigure, Report, Section};
use crate::words::{meaning_of_points, names_or_count};

impl Report {
    /// Writes up a model for a reviewer: what it predicts, how well, when not to trust it, and its rules.
    pub fn model(base: &RuleBase) -> Self {
        outline(base, None, Findings { importance: importance::stated(base), ..Findings::default() })
    }

    /// The same, with how the model does on some rows and which of them it is least certain of.
    ///
    /// # Errors
    /// Rows that the model cannot answer or be scored on.
    pub fn model_on(base: &RuleBase, sample: &Sample) -> Result<Self> {
        let findings = Findings::on(base, sample).map_err(|error| sample.origin.locate(error))?;
        Ok(outline(base, Some(sample), findings))
    }
}

/// What a table shows of a model.
#[derive(Default)]
struct Findings {
    importance: Html,
    /// The chief score, unless the model has learned from any of the rows.
    figure: Option<KeyFigure>,
    performance: Option<Section>,
    tally: Option<Tally>,
    cases: Option<Html>,
    worked_case: Option<Html>,
}

impl Findings {
    fn on(base: &RuleBase, sample: &Sample) -> irin::Result<Self> {
        let is_unseen = base.rows_learned_from(sample.table()) == 0;
        let scored = sample.data().map(|data| performance::of(base, data, is_unseen)).transpose()?;
        let (figure, performance) = scored.unzip();
        let title = if is_unseen {
            "How well it does on this table"
        } else {
            "How closely it fits rows that it has seen"
        };
        let findings = Self {
            importance: importance::measured(base, sample.table())?,
            figure: figure.filter(|_| is_unseen),
            performance: performance.map(|it| Section { title, content: provenance(base, sample) + it }),
            ..Self::default()
        };
        if base.quantity().is_some() {
            let answers = base.numeric_answers(sample.table(), &NumericQuery::default())?;
            let (tally, worked_case) = (
                Tally::new(answers.iter().map(|it| it.flags), &[]),
                cases::worked_number(base, sample, &answers)?,
            );
            return Ok(Self { tally: Some(tally), worked_case, ..findings });
        }
        let answers = base.answers(sample.table(), &base.error_costs)?;
        Ok(Self {
            tally: Some(Tally::new(answers.flags.iter().copied(), &answers.settled)),
            cases: (!answers.settled.is_empty()).then(|| cases::least_certain(base, sample, &answers)),
            worked_case: cases::worked(base, sample, &answers)?,
            ..findings
        })
    }
}

fn outline(base: &RuleBase, sample: Option<&Sample>, findings: Findings) -> Report {
    let page = base.scorecard();
    let rules = match &page {
        Some(page) => {
            let guide = Html::aside(page.introduction.last());
            Section { title: "The points", content: guide + points_table::points_table(base, page) }
        }
        None => {
            let cards: Html = Cards::new(base, sample).all(|_, _| Html::default()).into_iter().collect();
            Section {
                title: "The rules",
                content: Html::aside(how_to_read(base, sample)) + Html::tag("div", "rules", cards),
            }
        }
    };
    let notes = page.as_ref().map(|page| &page.notes).filter(|notes| !notes.is_empty());
    let notes = notes.map(|notes| Html::part("What the figures mean", Html::list("plain", notes)));
    let curves = Curves::new(base, sample)
        .map(|curves| Html::aside(how_to_read_curves(base, sample)) + curves.all(false));
    let section = |title, content: Option<Html>| Some(Section { title, content: content? });
    let sections = [
        section("How well it does on unseen rows", score::section(base)),
        findings.performance,
        section("When not to trust it", Some(limits::section(base, findings.tally))),
        section("What was set, and what was learned", Some(authorship::section(base))),
        section("What matters", Some(findings.importance)),
        section("What each attribute does", curves),
        Some(rules),
        section("To work a case by hand", Some(by_hand(base) + notes + findings.worked_case)),
        section("The least certain cases", findings.cases),
        section("Review", Some(review(base))),
    ];

    let used = base.mentioned().count();
    let size = [
        KeyFigure::new(
            "Rules",
            base.rules.len(),
            format!("with {}", count(base.condition_count(), "condition")),
        ),
        KeyFigure::new("Attributes used", used, format!("of {}", base.attributes.len())),
    ];
    let summary = match &page {
        Some(page) if used == 0 => page.introduction.join(" "),
        _ => summary(base),
    };
    Report {
        kind: "Model report",
        title: title(base),
        summary: Html::tag("p", "lede", summary),
        figures: score::figure(base).into_iter().chain(findings.figure).chain(size).collect(),
        sections: sections.into_iter().flatten().collect(),
        source: None,
    }
}

/// Lines to sign on, below what ties the signature to one version of the rules.
fn review(base: &Definition) -> Html {
    let version = format!(
        "This report is of the rules whose fingerprint is {:016x}. Any change to what they compute gives another.",
        base.fingerprint()
    );
    Html::aside(version) + Html::list("signature", ["Reviewed by", "Date", "Signature"])
}

pub(crate) fn title(base: &Definition) -> String {
    // A column called "class" says nothing of what is decided, and the classes' own names do.
    let unnamed =
        ["", "class", "label", "outcome", "target", "y"].contains(&base.target.to_lowercase().as_str());
    let classes: Vec<_> = base.classes.iter().map(|class| &class.name).collect();
    match classes.len() {
        _ if base.quantity().is_some() => format!("Rules for {}", classes[0]),
        _ if !unnamed => format!("Rules for {}", base.target),
        ..=4 => format!("Rules for {}", wording::series(&classes, "or")),
        many => format!("Rules for {}", count(many, "class")),
    }
}

fn summary(base: &Definition) -> String {
    let names: Vec<&String> = base.classes.iter().map(|class| &class.name).collect();
    let classes = names_or_count(names.iter().copied(), "class");
    let attributes = names_or_count(base.mentioned().map(|(_, attribute)| &attribute.name), "attribute");
    let shares = base.classes.iter().map(|class| Some(format!("{} {}", percent(class.share?), class.name)));
    let shares = shares.collect::<Option<Vec<_>>>().filter(|shares| (2..=4).contains(&shares.len()));
    let shares = shares.map(|shares| format!(": {}", wording::series(&shares, "and"))).unwrap_or_default();
    let history = match base.trained_on {
        Some(trained) if base.earlier_tables.is_empty() => {
            format!("It learned from {}{shares}.", count(trained.rows, "row"))
        }
        Some(trained) => format!(
            "It was last retrained on {}, and learned from others before.",
            count(trained.rows, "row")
        ),
        None => "It has no record of being trained on data.".into(),
    };
    let task = match base.outcome {
        Outcome::Classes => format!("decides between {classes}"),
        Outcome::Grades => {
            format!("gives a grade, on the scale from {} up to {},", names[0], names[names.len() - 1])
        }
        Outcome::Number(_) => format!("estimates {classes}"),
    };
    format!("This model {task} from {attributes}. {history}")
}

fn how_to_read_curves(base: &Definition, sample: Option<&Sample>) -> String {
    let columns = match (sample.map(|sample| sample.data().is_some()), base.positive) {
        (Some(true), Some(class)) => {
            format!(" Below it are this table's rows, with {} in colour.", base.classes[class].name)
        }
        (Some(_), _) => " Below it are this table's rows.".into(),
        (None, _) if base.has_typical_case() => " Below it are the training rows.".into(),
        (None, _) => String::new(),
    };
    let joint = base.rules.iter().any(|rule| rule.conditions.len() > 1);
    format!(
        "Each curve gives the points that one attribute adds, on the band of their interval, and all share one scale. \
         {}{columns}{}",
        meaning_of_points(base),
        if joint {
            " Rules that mention several attributes add to these, and are in the table of points."
        } else {
            ""
        }
    )
}

pub(crate) fn how_to_read(base: &Definition, sample: Option<&Sample>) -> String {
    let line = match base.combination {
        Combination::Ends => "The dark marks show how much of each level a condition expects.",
        Combination::Beliefs => {
            "The dark line shows how well each value meets a condition, from not at all to fully."
        }
    };
    let columns = match sample.map(|sample| sample.data().is_some_and(|data| data.labels().is_ok())) {
        Some(true) if base.has_grades() => " The columns behind are the rows.",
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
        Activation::Points => {
            &format!("Every rule adds its points, times its match. {}", meaning_of_points(base))
        }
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
    // What a person has declared of the attributes is among what was set.
    let knowledge = wording::knowledge(base);
    let facts = wording::scales(base).into_iter().filter(|(_, entries)| *entries != knowledge).map(
        |(heading, entries)| {
            Html::part(
                heading,
                Html::list(
                    "plain",
                    entries.into_iter().map(|(name, said)| Html::tag("b", "", name) + " " + said),
                ),
            )
        },
    );
    Html::tag("ol", "steps", steps.collect::<Html>()) + Html::tag("div", "columns", facts.collect::<Html>())
}
