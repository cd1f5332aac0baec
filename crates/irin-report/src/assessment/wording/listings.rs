//! The tables that support an assessment's summary.

use irin::wording::{number, series, significant};
use irin_evidence::assessment::{
    Challenger, Conflict, Finding, Investigation, Outcome, Question, Sensitivity, Step, Switch, WeightRange,
    WithoutExpert,
};

use super::summary::plan_effect;
use super::values::{Figures, beliefs, judgement, leaf, some_names};

/// A table of text, with a title above it and notes below.
#[derive(Debug, Clone, PartialEq)]
pub struct Listing {
    /// What it shows.
    pub title: String,
    /// The columns' names.
    pub header: Vec<&'static str>,
    /// There may be none, and the notes then say why.
    pub rows: Vec<Vec<String>>,
    /// How to read it, and what was left out. Each is a sentence.
    pub notes: Vec<String>,
}

impl Listing {
    /// Lists the first `most` of some items.
    fn of<T>(
        title: impl Into<String>,
        header: &[&'static str],
        items: &[T],
        most: usize,
        row: impl Fn(&T) -> Vec<String>,
    ) -> Self {
        let note = (items.len() > most).then(|| format!("These are the first {most} of {}.", items.len()));
        Self {
            title: title.into(),
            header: header.into(),
            rows: items.iter().take(most).map(row).collect(),
            notes: note.into_iter().collect(),
        }
    }

    fn noting<S: Into<String>>(mut self, notes: impl IntoIterator<Item = S>) -> Self {
        self.notes.extend(notes.into_iter().map(Into::into).filter(|note| !note.is_empty()));
        self
    }
}

/// The values with which a challenger wins, or the first `most` of them.
pub fn witness(outcome: &Outcome, challenger: &Challenger, most: usize) -> Listing {
    let [own, other] = Figures::of(&outcome.grades).apart([challenger.utility, challenger.overtaken_utility]);
    let title = format!(
        "{} would win, with {own} against {other} for {}, if these were found",
        challenger.alternative, challenger.overtaken
    );
    let row = |Finding { topic, value }: &Finding| {
        vec![topic.alternative.clone(), leaf(topic), judgement(value, &outcome.grades)]
    };
    Listing::of(title, &["alternative", "criterion", "value"], &challenger.witness, most, row)
}

/// The first `most` of the unknowns that are worth investigating, if there are any.
pub fn questions(outcome: &Outcome, most: usize) -> Option<Listing> {
    let (questions, figures) = (&outcome.decision.questions, Figures::of(&outcome.grades));
    let has_gain = questions.first()?.gain.is_some();
    let header = ["alternative", "criterion", "known now", "cost", "lowest", "highest", "gain"];
    let row = |it: &Question| {
        let known = judgement(&it.known, &outcome.grades);
        let numbers = [number(it.cost), figures.one(it.lowest), figures.one(it.highest)];
        let gain = it.gain.map(|gain| figures.finer().one(gain.max(0.0)));
        [it.topic.alternative.clone(), leaf(&it.topic), known]
            .into_iter()
            .chain(numbers)
            .chain(gain)
            .collect()
    };
    let shown = &questions[..questions.len().min(most)];
    let listing = Listing::of(
        "Most worth investigating, for the cost",
        &header[..6 + usize::from(has_gain)],
        shown,
        most,
        row,
    );
    let listing =
        listing.noting(["Lowest and highest are the alternative's utility if that alone were resolved."]);
    let loss = significant(outcome.decision.expected_loss, 2);
    let gain = format!(
        "Choosing now loses {loss} of utility on average, and the gain is how much of that it would save."
    );
    Some(listing.noting(has_gain.then_some(gain)))
}

/// The steps of a plan, and what they gain.
pub fn plan(plan: &Investigation) -> Listing {
    let row = |step: &Step| vec![step.topic.alternative.clone(), leaf(&step.topic), number(step.cost)];
    let title = format!("The plan for a budget of {}", number(plan.budget));
    Listing::of(title, &["alternative", "criterion", "cost"], &plan.steps, usize::MAX, row)
        .noting(plan_effect(plan))
}

/// The first `most` of the conflicts, if there are any.
pub fn conflicts(outcome: &Outcome, most: usize) -> Option<Listing> {
    let row = |conflict: &Conflict| {
        let sides = conflict.sides.iter().map(|side| {
            let rounded: Vec<f64> =
                side.beliefs.iter().map(|belief| (belief * 100.0).round() / 100.0).collect();
            format!("{}: {}", side.name, beliefs(&rounded, &rounded, &outcome.grades))
        });
        let on = conflict.criterion.clone().unwrap_or_else(|| "overall".into());
        [conflict.alternative.clone(), on].into_iter().chain(sides).collect()
    };
    let header = ["alternative", "on", "against", "for"];
    let listing = Listing::of("Where the evidence conflicts", &header, &outcome.conflicts, most, row);
    (!outcome.conflicts.is_empty())
        .then(|| listing.noting(["The utility blends these, and does not show that they disagree."]))
}

/// The winner with each expert left out, if there are several experts.
pub fn experts(outcome: &Outcome) -> Option<Listing> {
    let figures = Figures::of(&outcome.grades);
    let row = |it: &WithoutExpert| vec![it.expert.clone(), some_names(&it.best, 3), figures.one(it.utility)];
    let deciding: Vec<&String> =
        outcome.experts.iter().filter(|it| it.changes_winner).map(|it| &it.expert).collect();
    let agreed =
        if outcome.conflicts.iter().any(|it| it.between_experts) { "" } else { "No two experts conflict." };
    let verdict = match &deciding[..] {
        _ if outcome.alternatives.len() == 1 => String::new(),
        [] => "The winner is the same whichever one is left out.".into(),
        names => format!("The winner changes without {}.", series(names, "or")),
    };
    let listing = Listing::of(
        "Leaving one expert out",
        &["without", "best", "utility"],
        &outcome.experts,
        usize::MAX,
        row,
    );
    (!outcome.experts.is_empty()).then(|| listing.noting([agreed, &verdict]))
}

/// The first `most` of the weights that can change the winner, unless no weight was tried.
pub fn weights(sensitivity: &Sensitivity, most: usize) -> Option<Listing> {
    let best = sensitivity.best.as_ref().filter(|_| sensitivity.weights.len() + sensitivity.omitted > 0)?;
    let switch = |switch: &Option<Switch>| match switch {
        Some(switch) => [significant(switch.weight, 4), switch.winner.clone()],
        None => ["-".into(), String::new()],
    };
    let row = |it: &&WeightRange| {
        [[it.criterion.clone(), number(it.weight)], switch(&it.lower), switch(&it.upper)].concat()
    };
    let deciding: Vec<&WeightRange> =
        sensitivity.weights.iter().filter(|it| it.lower.is_some() || it.upper.is_some()).collect();
    let title = format!("How far one weight can move before {best} loses the lead");
    let header = ["criterion", "weight", "down to", "then best", "up to", "then best"];
    let rest = match (deciding.len(), sensitivity.weights.len()) {
        (_, 0) => "",
        (0, _) => "No change of winner was found by moving any one weight.",
        (listed, tried) if listed < tried => "No change was found for the other weights.",
        _ => "",
    };
    let omitted = match sensitivity.omitted {
        0 => String::new(),
        _ if sensitivity.weights.is_empty() => "The assessment is so large that no weight was tried.".into(),
        omitted => format!("The {omitted} lightest criteria were not tried."),
    };
    Some(Listing::of(title, &header, &deciding, most, row).noting([rest, &omitted]))
}
