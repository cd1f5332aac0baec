//! What `irin predict` says of each row.

use std::collections::HashMap;
use std::hash::Hash;

use irin::answer::{Answers, ErrorCosts, Flag, Flags, PredictionSets};
use irin::{RuleBase, Table, Utility};
use irin_formats::write::{Records, Values};

use crate::costs::DecisionOptions;
use crate::failure::{Failure, Result};
use crate::numeric_predictions::{NumberPredictions, NumberPredictor};
use crate::output::note;
use crate::query::LimitOption;

/// How to give a model a fresh score.
pub(crate) const REMEDY: &str = "save a score from new rows with irin evaluate DATA --model MODEL --save";

/// The options that change what is predicted.
#[derive(Debug, Clone, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct PredictionOptions {
    /// Give only the prediction, the probabilities and any utility, which is quicker
    #[arg(long)]
    pub(crate) plain: bool,

    /// Also give a set of classes that holds the right one in this share of cases, such as 0.9. For a number,
    /// the share that its prediction interval holds [default: 0.9]
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
    coverage: Option<f64>,

    /// Make the sets cover that share of each class's cases, and not only of all cases together
    #[arg(long, requires = "coverage")]
    by_class: bool,

    #[command(flatten)]
    limit: LimitOption,

    #[command(flatten)]
    decision: DecisionOptions,
}

impl PredictionOptions {
    pub(crate) fn predictor<'b>(&self, base: &'b RuleBase) -> Result<Predictor<'b>> {
        let costs = self.decision.costs(base)?;
        if let Some(query) = self.limit.query(base, self.coverage)? {
            if self.by_class {
                return Err(Failure::usage("--by-class is for classes, and the outcome is a number"));
            }
            return NumberPredictor::new(base, query, self.plain, self.coverage.is_some())
                .map(Predictor::Number);
        }
        let classes = base.classes.iter().map(|class| class.name.as_str()).collect();
        let interest = base
            .class_of_interest()
            .map(|class| (class, format!("probability_{}", base.classes[class].name)));
        let sets = self.sets(base)?;
        Ok(Predictor::Classes(ClassPredictor { base, classes, interest, costs, sets, plain: self.plain }))
    }

    fn sets(&self, base: &RuleBase) -> Result<Option<PredictionSets>> {
        let sets =
            self.coverage.map(|coverage| PredictionSets::new(base, coverage, self.by_class)).transpose();
        let sets = sets.map_err(|error| match error {
            irin::Error::Setting { .. } => error.into(),
            _ => Failure::new(format!("{error}; train it again, or {REMEDY}")),
        })?;
        if sets.is_some() && base.validation_is_stale() {
            note(format!(
                "note: the rules have changed since they were scored, so the sets may cover less; {REMEDY}"
            ));
        }
        Ok(sets)
    }
}

/// Answers for one batch of rows after another, on any thread.
pub(crate) enum Predictor<'b> {
    Classes(ClassPredictor<'b>),
    Number(NumberPredictor<'b>),
}

/// The answers for one batch.
pub(crate) enum Predictions<'p> {
    Classes(Box<ClassPredictions<'p>>),
    Number(NumberPredictions<'p>),
}

impl Predictor<'_> {
    pub(crate) fn answer(&self, table: &Table<'_>) -> irin::Result<Predictions<'_>> {
        Ok(match self {
            Self::Classes(predictor) => Predictions::Classes(predictor.answer(table)?.into()),
            Self::Number(predictor) => Predictions::Number(predictor.answer(table)?),
        })
    }
}

impl Predictions<'_> {
    /// The columns of the output.
    pub(crate) fn records(&self, for_terminal: bool) -> Records<'_> {
        match self {
            Self::Classes(predictions) => predictions.records(for_terminal),
            Self::Number(predictions) => predictions.records(for_terminal),
        }
    }
}

pub(crate) struct ClassPredictor<'b> {
    base: &'b RuleBase,
    classes: Vec<&'b str>,
    /// With two classes, the one whose probability a terminal shows, and the heading of that.
    interest: Option<(usize, String)>,
    costs: ErrorCosts,
    sets: Option<PredictionSets>,
    plain: bool,
}

pub(crate) struct ClassPredictions<'p> {
    predictor: &'p ClassPredictor<'p>,
    /// Plain ones hold only the predictions and the probabilities.
    answers: Answers,
    /// If the classes carry utilities.
    utilities: Option<Vec<Utility>>,
}

impl ClassPredictor<'_> {
    fn answer(&self, table: &Table<'_>) -> irin::Result<ClassPredictions<'_>> {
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
        Ok(ClassPredictions { predictor: self, answers, utilities })
    }
}

impl ClassPredictions<'_> {
    /// A terminal has room for the numbers of one class: the class of interest if there
    /// are two, and otherwise the predicted one.
    fn records(&self, for_terminal: bool) -> Records<'_> {
        let (answers, ClassPredictor { base, classes, interest, sets, plain, .. }) =
            (&self.answers, self.predictor);
        let mut records = Records::new(answers.prediction.len());
        records
            .push("prediction", Values::Names { names: classes.to_vec(), codes: answers.prediction.clone() });
        let ignorance = Values::Numbers(answers.ignorance.as_slice().into());
        if *plain {
            records.push_group("probability", classes, &answers.probability);
        } else if for_terminal {
            let heading = interest.as_ref().map_or("probability", |(_, heading)| heading);
            for (name, matrix) in
                [(heading, &answers.probability), ("lower", &answers.lower), ("upper", &answers.upper)]
            {
                let own = matrix
                    .chunks_exact(classes.len())
                    .zip(&answers.prediction)
                    .map(|(row, &predicted)| row[interest.as_ref().map_or(predicted, |it| it.0)]);
                records.push(name, Values::Numbers(own.collect::<Vec<_>>().into()));
            }
            // Points leave no ignorance. Files keep its column, so that every model's have one shape.
            if !base.gives_points() {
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
        let named =
            |row: &[bool]| classes.iter().zip(row).filter_map(|(&name, held)| held.then_some(name)).collect();
        if !plain {
            records.push("settled", Values::Flags(answers.settled.clone()));
            records.push("possible", lists(answers.possible.chunks_exact(classes.len()), named));
            push_cautions(&mut records, base, &answers.flags, &answers.unfamiliar);
        }
        if let Some(sets) = sets {
            records.push("set", lists(sets.members(&answers.probability).chunks_exact(classes.len()), named));
        }
        records
    }
}

/// Adds each row's flags, and the names of its unfamiliar inputs, which are given by row and attribute.
pub(crate) fn push_cautions<'a>(
    records: &mut Records<'a>,
    base: &'a RuleBase,
    flags: &[Flags],
    unfamiliar: &[(usize, usize)],
) {
    records.push("flags", lists(flags.iter(), |flags| flags.iter().map(Flag::name).collect()));
    let (rows, attributes): (Vec<usize>, Vec<usize>) = unfamiliar.iter().copied().unzip();
    let start = |row: usize| rows.partition_point(|&own| own < row);
    let of_rows = (0..flags.len()).map(|row| &attributes[start(row)..start(row + 1)]);
    let columns = |own: &[usize]| own.iter().map(|&at| base.attributes[at].name.as_str()).collect();
    records.push("unfamiliar", lists(of_rows, columns));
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
