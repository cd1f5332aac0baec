//! What `irin predict` says of each row.

use std::collections::HashMap;
use std::hash::Hash;

use irin::answer::{Answers, ErrorCosts, Flag};
use irin::{RuleBase, Table, Utility};
use irin_formats::write::{Records, Values};

use crate::costs::DecisionOptions;
use crate::failure::Result;

/// The options that change what is predicted.
#[derive(Debug, Clone, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct PredictionOptions {
    /// Give only the prediction, the probabilities and any utility, which is quicker
    #[arg(long)]
    pub(crate) plain: bool,

    #[command(flatten)]
    decision: DecisionOptions,
}

impl PredictionOptions {
    pub(crate) fn predictor<'b>(&self, base: &'b RuleBase) -> Result<Predictor<'b>> {
        let classes = base.classes.iter().map(|class| class.name.as_str()).collect();
        Ok(Predictor { base, classes, costs: self.decision.costs(base)?, plain: self.plain })
    }
}

/// Answers for one batch of rows after another, on any thread.
pub(crate) struct Predictor<'b> {
    base: &'b RuleBase,
    classes: Vec<&'b str>,
    costs: ErrorCosts,
    plain: bool,
}

/// The answers for one batch.
pub(crate) struct Predictions<'p> {
    classes: &'p [&'p str],
    /// Plain ones hold only the predictions and the probabilities.
    answers: Answers,
    plain: bool,
    /// Rules that give points leave no ignorance. Files keep its column, so that every model's have one shape.
    gives_points: bool,
    /// If the classes carry utilities.
    utilities: Option<Vec<Utility>>,
}

impl Predictor<'_> {
    pub(crate) fn answer(&self, table: &Table<'_>) -> irin::Result<Predictions<'_>> {
        let (base, mut answers) = (self.base, Answers::default());
        let utilities = if self.plain {
            answers.probability = base.probabilities(table)?;
            let rows = answers.probability.chunks_exact(self.classes.len());
            answers.prediction = rows.map(|row| self.costs.decide(row)).collect();
            base.utilities().map(|_| base.expected_utilities(table)).transpose()?
        } else {
            answers = base.answers(table, &self.costs)?;
            answers.utilities(base)
        };
        Ok(Predictions {
            classes: &self.classes,
            answers,
            plain: self.plain,
            gives_points: base.gives_points(),
            utilities,
        })
    }
}

impl Predictions<'_> {
    /// The columns of the output. A terminal has room for the numbers of the predicted class alone.
    pub(crate) fn records(&self, for_terminal: bool) -> Records<'_> {
        let (answers, classes) = (&self.answers, self.classes);
        let mut records = Records::new(answers.prediction.len());
        records
            .push("prediction", Values::Names { names: classes.to_vec(), codes: answers.prediction.clone() });
        let ignorance = Values::Numbers(answers.ignorance.as_slice().into());
        if self.plain {
            records.push_group("probability", classes, &answers.probability);
        } else if for_terminal {
            for (name, matrix) in
                [("probability", &answers.probability), ("lower", &answers.lower), ("upper", &answers.upper)]
            {
                let own = matrix
                    .chunks_exact(classes.len())
                    .zip(&answers.prediction)
                    .map(|(row, &class)| row[class]);
                records.push(name, Values::Numbers(own.collect::<Vec<_>>().into()));
            }
            if !self.gives_points {
                records.push("ignorance", ignorance);
            }
        } else {
            records.push_group("probability", classes, &answers.probability);
            records.push_group("belief", classes, &answers.belief);
            records.push("ignorance", ignorance);
            records.push_group("lower", classes, &answers.lower);
            records.push_group("upper", classes, &answers.upper);
        }
        for (name, numbers) in self.utilities.iter().flat_map(|utilities| utility_columns(utilities)) {
            records.push(name, Values::Numbers(numbers.into()));
        }
        if !self.plain {
            let named = |row: &[bool]| {
                classes.iter().zip(row).filter_map(|(&name, held)| held.then_some(name)).collect()
            };
            records.push("settled", Values::Flags(answers.settled.clone()));
            records.push("possible", lists(answers.possible.chunks_exact(classes.len()), named));
            records
                .push("flags", lists(answers.flags.iter(), |flags| flags.iter().map(Flag::name).collect()));
        }
        records
    }
}

/// A column of sets, each of which is spelled out once however often it recurs.
fn lists<'a, K: Copy + Eq + Hash>(
    sets: impl Iterator<Item = K>,
    names: impl Fn(K) -> Vec<&'a str>,
) -> Values<'a> {
    let (mut lists, mut known) = (Vec::new(), HashMap::new());
    let codes = sets.map(|set| {
        *known.entry(set).or_insert_with(|| {
            lists.push(names(set));
            lists.len() - 1
        })
    });
    let codes = codes.collect();
    Values::Lists { lists, codes }
}

/// Expected utilities and their ranges, as named columns.
pub(crate) fn utility_columns(utilities: &[Utility]) -> [(&'static str, Vec<f64>); 3] {
    let column = |pick: fn(&Utility) -> f64| utilities.iter().map(pick).collect();
    [
        ("utility", column(|it| it.expected)),
        ("utility_lower", column(|it| it.lower)),
        ("utility_upper", column(|it| it.upper)),
    ]
}
