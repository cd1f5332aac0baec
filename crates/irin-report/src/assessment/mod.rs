//! The report on an assessment, whose parts the workbench shows too.

mod decision;
mod ranking;
mod sources;
mod tree;
pub mod wording;

use irin::wording::significant;
use irin_evidence::assessment::{Assessment, Definition, Outcome};

pub(crate) use decision::{disagreement, first_witness, questions, weights};
pub(crate) use ranking::{beliefs, ranking};
pub(crate) use sources::sources;
pub(crate) use tree::indented;

use self::wording::Figures;
use crate::html::Html;
use crate::report::{KeyFigure, Report, Section};

impl Report {
    /// Writes up an assessment: which alternative is best, what could change that, what to investigate, and
    /// then the evidence.
    pub fn assessment(assessment: &Assessment) -> Self {
        let outcome = assessment.evaluate();
        let scale = outcome.grades.iter().map(|it| format!("{} {}", it.name, significant(it.utility, 4)));
        let scale = format!("Each grade is worth a utility: {}.", scale.collect::<Vec<_>>().join(", "));
        let changes = decision::witnesses(&outcome).into_iter().chain(weights(&outcome.sensitivity));
        let each = outcome.alternatives.iter().map(|it| Html::part(&it.name, sources(it)));
        let ignorance =
            outcome.alternatives.iter().any(|it| it.ignorance > 0.0).then(|| {
                Html::aside(sources::HOW_TO_READ) + Html::tag("div", "columns", each.collect::<Html>())
            });
        let sections = [
            ("Ranking", Some(ranking(&outcome, None))),
            ("What would change the winner", changes.reduce(|first, second| first + second)),
            ("What to investigate", questions(&outcome)),
            ("Disagreement", disagreement(&outcome)),
            ("Beliefs", Some(Html::aside(scale) + beliefs(&outcome))),
            ("Where the ignorance comes from", ignorance),
            ("The tree of criteria", Some(tree::tree(assessment.definition(), &outcome))),
        ];
        Self {
            kind: "Assessment report",
            title: title(assessment.definition()),
            summary: Html::tag("p", "lede", wording::summary(&outcome).join(" ")),
            figures: key_figures(&outcome),
            sections: sections
                .into_iter()
                .filter_map(|(title, it)| Some(Section { title, content: it? }))
                .collect(),
            source: None,
        }
    }
}

fn key_figures(outcome: &Outcome) -> Vec<KeyFigure> {
    let (first, figures) = (&outcome.alternatives[0], Figures::of(&outcome.grades));
    let ([floor, ceiling], leaves) =
        (figures.range(first.utility), first.criteria.iter().filter(|it| it.leaf).count());
    let criteria = if leaves == 1 { "on 1 criterion".into() } else { format!("on {leaves} criteria") };
    let second = match outcome.alternatives.len() {
        1 => KeyFigure::new("Its ignorance", format!("{:.3}", first.ignorance), "belief given to no grade"),
        _ => KeyFigure::new("Its chance", wording::chance(outcome, first), "of being truly the best"),
    };
    vec![
        KeyFigure::new(
            "Best utility",
            figures.one(first.utility.mean),
            format!("{}, within {floor} to {ceiling}", first.name),
        ),
        second,
        KeyFigure::new("Alternatives", outcome.alternatives.len(), criteria),
        KeyFigure::new("Unknowns", outcome.decision.unknowns, "judgements with a gap or an interval"),
    ]
}

pub(crate) fn title(definition: &Definition) -> String {
    definition.title.clone().unwrap_or_else(|| "Assessment".into())
}
