//! The report on an assessment, whose parts the workbench shows too.

mod ranking;
mod sources;
mod tree;

use irin::wording::{count, significant};
use irin_evidence::assessment::{Assessment, Definition};

pub(crate) use ranking::{beliefs, headline, ranking};
pub(crate) use sources::sources;
pub(crate) use tree::indented;

use crate::html::Html;
use crate::report::{KeyFigure, Report, Section};
use crate::words::{fixed, names_or_count};

impl Report {
    /// Writes up an assessment: its ranking, its beliefs, its tree, and where its ignorance comes from.
    pub fn assessment(assessment: &Assessment) -> Self {
        let outcome = assessment.evaluate();
        let (alternatives, first) = (&outcome.alternatives, &outcome.alternatives[0]);
        let leaves = first.sources.len();
        let incomplete =
            alternatives.iter().flat_map(|it| &it.sources).filter(|it| it.ignorance > 0.0).count();
        let judged = names_or_count(alternatives.iter().map(|it| &it.name), "alternative");
        let scale = outcome.grades.iter().map(|it| format!("{} {}", it.name, significant(it.utility, 4)));
        let criteria = if leaves == 1 { "1 criterion".into() } else { format!("{leaves} criteria") };
        let scale = format!("Each grade is worth a utility: {}.", scale.collect::<Vec<_>>().join(", "));

        let each = alternatives.iter().map(|it| Html::part(&it.name, sources(it)));
        let sections = vec![
            Section { title: "Ranking", content: ranking(&outcome, None) + ranking::verdict(&outcome) },
            Section { title: "Beliefs", content: Html::aside(scale) + beliefs(&outcome) },
            Section {
                title: "Where the ignorance comes from",
                content: Html::aside(sources::HOW_TO_READ)
                    + Html::tag("div", "columns", each.collect::<Html>()),
            },
            Section { title: "The tree of criteria", content: tree::tree(assessment.definition(), &outcome) },
        ];
        let figures = vec![
            KeyFigure::new("Best utility", fixed(first.utility.mean, 3), &first.name),
            KeyFigure::new("Its ignorance", fixed(first.ignorance, 3), "belief given to no grade"),
            KeyFigure::new("Alternatives", alternatives.len(), format!("on {criteria}")),
            KeyFigure::new(
                "Incomplete",
                incomplete,
                format!("of {}", count(leaves * alternatives.len(), "judgement")),
            ),
        ];
        Self {
            kind: "Assessment report",
            title: title(assessment.definition()),
            summary: Html::tag(
                "p",
                "lede",
                format!("This weighs {judged} on {criteria}. {}", headline(&outcome)),
            ),
            figures,
            sections,
            source: None,
        }
    }
}

pub(crate) fn title(definition: &Definition) -> String {
    definition.title.clone().unwrap_or_else(|| "Assessment".into())
}
