//! `irin evaluate`.

use std::path::{Path, PathBuf};

use irin::Target;
use irin::evaluate::{CrossValidation, Evaluation, NumericEvaluation, score, score_numbers};
use irin::wording::count;
use irin_formats::write::aligned_text;

use crate::data::{ColumnOptions, DataOptions, load_model, locate};
use crate::failure::Result;
use crate::learning::{LearningOptions, Lesson};
use crate::output::{Format, Output, note};
use crate::progress::Progress;

/// Cross-validate learning on a table, or score a saved model on it
#[derive(Debug, clap::Args)]
pub(crate) struct Evaluate {
    /// A CSV, TSV, xlsx or Parquet file, or - for standard input
    data: PathBuf,

    /// Score this model, and learn nothing
    #[arg(long, conflicts_with_all = ["folds", "inverse", "repeats", "method", "max_rules"])]
    #[arg(conflicts_with_all = ["CompactOptions", "PublishedOptions", "DescentOptions", "ColumnOptions"])]
    #[arg(conflicts_with_all = ["from", "caution"])]
    model: Option<PathBuf>,

    /// The number of stratified folds
    #[arg(long, value_name = "K", default_value_t = 5)]
    folds: usize,

    /// Train on one fold and test on the others
    #[arg(long)]
    inverse: bool,

    /// Repeat with this many different splits
    #[arg(long, value_name = "N", default_value_t = 1)]
    repeats: usize,

    #[command(flatten)]
    learning: LearningOptions,

    #[command(flatten)]
    columns: ColumnOptions,

    #[command(flatten)]
    reading: DataOptions,
}

impl Evaluate {
    pub(crate) fn run(self, output: Output) -> Result {
        let (title, evaluation) = match &self.model {
            Some(model) => self.score(model)?,
            None => self.cross_validate()?,
        };
        note("");
        match output.format() {
            Format::Json => output.json(&evaluation),
            Format::Csv => {
                let (header, rows) = evaluation.scores(|score| score.to_string());
                output.rows(header, &rows)
            }
            Format::Table => {
                let (header, rows) = evaluation.scores(rounded);
                let mut tables = vec![aligned_text(header, &rows)];
                if let Scored::Classes(evaluation) = &evaluation {
                    tables.extend([by_class(evaluation), confusion(evaluation), calibration(evaluation)]);
                }
                output.text(format!("{title}\n\n{}", tables.join("\n")))
            }
        }
    }

    fn score(&self, model: &Path) -> Result<(String, Scored)> {
        let base = load_model(model)?;
        let read = self.reading.labelled(&self.data, &base)?;
        if base.trained_on == Some(read.data.identity()) {
            note("note: the model was trained on these rows, so it will score worse on new ones");
        }
        let evaluation = match read.data.target() {
            Target::Classes(_) => score(&base, &read.data).map(Scored::Classes),
            Target::Numbers(_) => score_numbers(&base, &read.data).map(Scored::Numbers),
        };
        let evaluation = evaluation.map_err(|error| locate(&read.origin, error))?;
        Ok((format!("{} on {}", model.display(), count(read.data.rows(), "row")), evaluation))
    }

    fn cross_validate(&self) -> Result<(String, Scored)> {
        let lesson = self.learning.lesson(&self.data, &self.reading, &self.columns)?;
        lesson.warn_of_leak();
        let Lesson { learner, read, .. } = lesson;
        let validation = CrossValidation::default()
            .folds(self.folds)
            .repeats(self.repeats)
            .inverse(self.inverse)
            .seed(self.learning.seed);
        let progress = Progress::new("Cross-validating");
        let (kind, evaluation) = match read.data.target() {
            Target::Classes(_) => {
                ("Stratified", validation.run_with(&*learner, &read.data, &progress).map(Scored::Classes))
            }
            Target::Numbers(_) => {
                ("Shuffled", validation.run_numbers(&*learner, &read.data, &progress).map(Scored::Numbers))
            }
        };
        let evaluation = evaluation.map_err(|error| locate(&read.origin, error))?;
        let kind = if self.inverse { "Inverse" } else { kind };
        let (rows, repeats) = (count(read.data.rows(), "row"), count(self.repeats, "repeat"));
        Ok((format!("{kind} {}-fold cross-validation on {rows}, {repeats}", self.folds), evaluation))
    }
}

fn rounded(score: f64) -> String {
    format!("{score:.3}")
}

/// An evaluation against either kind of target.
#[derive(serde::Serialize)]
#[serde(untagged)]
enum Scored {
    Classes(Evaluation),
    Numbers(NumericEvaluation),
}

impl Scored {
    fn scores(&self, show: fn(f64) -> String) -> (&'static [&'static str], Vec<Vec<String>>) {
        let (overall, spread) = match self {
            Self::Classes(it) => (it.scores.named().to_vec(), it.spread.map(|it| it.named().to_vec())),
            Self::Numbers(it) => (it.scores.named().to_vec(), it.spread.map(|it| it.named().to_vec())),
        };
        let mut rows: Vec<Vec<String>> =
            overall.into_iter().map(|(name, score)| vec![name.into(), show(score)]).collect();
        if let Self::Classes(Evaluation { calibration, settled, .. }) = self {
            let trust = [
                ("calibration error", Some(calibration.error)),
                ("share settled", Some(settled.share)),
                ("accuracy if settled", settled.accuracy),
                ("accuracy if unsettled", settled.unsettled_accuracy),
            ];
            rows.extend(trust.map(|(name, score)| vec![name.into(), score.map(show).unwrap_or_default()]));
        }
        let Some(spread) = spread else { return (&["score", "value"], rows) };
        for (row, (_, spread)) in rows.iter_mut().zip(spread) {
            row.extend([spread.deviation, spread.least, spread.most].map(show));
        }
        rows.iter_mut().for_each(|row| row.resize(5, String::new()));
        (&["score", "value", "fold deviation", "least", "most"], rows)
    }
}

fn by_class(evaluation: &Evaluation) -> String {
    let rows = evaluation.classes.iter().map(|class| {
        let scores = [class.precision, class.recall, class.f1].map(rounded);
        [class.name.clone(), class.rows.to_string()].into_iter().chain(scores).collect()
    });
    aligned_text(&["class", "rows", "precision", "recall", "F1"], &rows.collect::<Vec<_>>())
}

fn calibration(evaluation: &Evaluation) -> String {
    let rows = evaluation.calibration.bins.iter().map(|bin| {
        vec![
            format!("{} to {}", bin.from, bin.to),
            bin.rows.to_string(),
            rounded(bin.confidence),
            rounded(bin.accuracy),
        ]
    });
    aligned_text(&["probability", "predictions", "mean probability", "accuracy"], &rows.collect::<Vec<_>>())
}

fn confusion(evaluation: &Evaluation) -> String {
    let names = || evaluation.classes.iter().map(|class| class.name.clone());
    let header: Vec<String> = ["actual \\ predicted".into()].into_iter().chain(names()).collect();
    let rows = names().zip(&evaluation.confusion);
    let rows =
        rows.map(|(name, counts)| [name].into_iter().chain(counts.iter().map(usize::to_string)).collect());
    aligned_text(&header, &rows.collect::<Vec<_>>())
}
