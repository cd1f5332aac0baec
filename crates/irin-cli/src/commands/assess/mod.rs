//! `irin assess`.

mod tables;

use irin::wording::{printable, significant};
use irin_evidence::assessment::{self, Investigation, Outcome};
use irin_formats::write::aligned_text;
use irin_report::assessment_wording::{self as wording, Listing, Summarised};
use serde::Serialize;

use crate::assessment_file::AssessmentFile;
use crate::failure::{Failure, Result};
use crate::output::{Format, Output, note};

/// Without `--all`, the most challengers that are shown, and the most rows in a table that supports the summary.
const MOST_CHALLENGERS: usize = 2;
const MOST_QUESTIONS: usize = 5;
const MOST_ROWS: usize = 8;

/// Say which alternative is best, whether that could change, and what to investigate
#[derive(Debug, clap::Args)]
pub(crate) struct Assess {
    /// Choose what to investigate, at a total cost of at most X
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    budget: Option<f64>,
    /// What the budget is for [default: decision, or ignorance with one alternative]
    #[arg(long, requires = "budget")]
    goal: Option<Goal>,
    /// Assess this alternative alone
    #[arg(long, value_name = "NAME")]
    alternative: Option<String>,
    /// The seed for the draws of the unknowns
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Show every table in full, the beliefs at every criterion, and the derivatives of the ignorance
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    input: AssessmentFile,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Goal {
    /// The least expected loss from choosing the wrong alternative
    Decision,
    /// The least overall ignorance, averaged over the alternatives
    Ignorance,
}

#[derive(Serialize)]
struct Results<'r> {
    #[serde(flatten)]
    outcome: Summarised<'r, [String; 3], Outcome>,
    plan: Option<Summarised<'r, String, Investigation>>,
}

impl Assess {
    pub(crate) fn run(self, output: Output) -> Result {
        let mut assessment = self.input.read()?;
        if let Some(name) = &self.alternative {
            assessment = assessment.only(name).map_err(Failure::usage)?;
        }
        let goal = self.goal.map(|goal| match goal {
            Goal::Decision => assessment::Goal::Decision,
            Goal::Ignorance => assessment::Goal::Ignorance,
        });
        let analysis = assessment.analyse(self.seed);
        let plan =
            self.budget.map(|budget| analysis.plan(budget, goal)).transpose().map_err(Failure::usage)?;
        let (outcome, plan) = (&analysis.outcome(), plan.as_ref());
        match output.format() {
            Format::Json => output.json(&Results { outcome: outcome.into(), plan: plan.map(Into::into) }),
            Format::Table => output.text(self.page(outcome, plan)),
            Format::Csv => {
                note(summary(outcome, plan));
                plan.into_iter().flat_map(|plan| wording::plan(plan).notes).for_each(note);
                let (header, rows) = match plan {
                    Some(plan) => tables::step_rows(plan),
                    None if self.all => tables::source_rows(outcome),
                    None => tables::ranking_rows(outcome),
                };
                output.rows(&header, &rows)
            }
        }
    }

    fn page(&self, outcome: &Outcome, plan: Option<&Investigation>) -> String {
        let most = |brief: usize| if self.all { usize::MAX } else { brief };
        let mut parts: Vec<String> = outcome.title.iter().map(|title| printable(title).into()).collect();
        parts.push(summary(outcome, plan));
        let worth =
            outcome.grades.iter().map(|it| format!("{} {}", printable(&it.name), significant(it.utility, 4)));
        let worth = format!("The grades' utilities are {}.", worth.collect::<Vec<_>>().join(", "));
        parts.push(tables::ranking(outcome) + &lines(&[vec![worth], wording::notes(outcome)].concat()));

        let challengers = outcome.decision.challengers.iter().take(most(MOST_CHALLENGERS));
        let listings = (plan.map(wording::plan).filter(|it| !it.notes.is_empty()).into_iter())
            .chain(challengers.map(|challenger| wording::witness(outcome, challenger, most(MOST_ROWS))))
            .chain(wording::questions(outcome, most(MOST_QUESTIONS)))
            .chain(wording::conflicts(outcome, most(MOST_ROWS)))
            .chain(wording::experts(outcome))
            .chain(wording::weights(&outcome.sensitivity, most(MOST_ROWS)));
        parts.extend(listings.map(|listing| listing_text(&listing)));
        if outcome.sensitivity.omitted > 0 {
            parts.push("`irin sweep --weights` tries more of them.".into());
        }
        for alternative in outcome.alternatives.iter().filter(|_| self.all) {
            parts.extend(tables::bounds(outcome, alternative));
            parts.extend([tables::criteria(outcome, alternative), tables::sources(alternative)]);
        }
        parts.iter().map(|part| part.trim_end()).collect::<Vec<_>>().join("\n\n")
    }
}

/// The three sentences, a line each. A plan takes the place of the first thing to investigate.
fn summary(outcome: &Outcome, plan: Option<&Investigation>) -> String {
    let [best, change, investigate] = wording::summary(outcome);
    lines(&[best, change, plan.map_or(investigate, wording::plan_summary)])
}

fn lines(sentences: &[String]) -> String {
    sentences.iter().map(|sentence| printable(sentence)).collect::<Vec<_>>().join("\n")
}

pub(super) fn listing_text(Listing { title, header, rows, notes }: &Listing) -> String {
    let table = if rows.is_empty() { String::new() } else { aligned_text(header, rows) };
    format!("{}\n{table}{}", printable(title), lines(notes))
}
