//! `irin chain`.

use std::path::{Path, PathBuf};

use irin::infer::argmax;
use irin::wording::count;
use irin::{Definition, RuleBase};
use irin_formats::CaseReader;
use irin_formats::write::{Records, TableFormat, TableWriter, Values};

use super::predict::format;
use crate::data::{DataOptions, load_model, note_remarks};
use crate::failure::Result;
use crate::models::needing;
use crate::numeric_predictions::amounts;
use crate::output::{Output, note, protect_inputs_and_models};
use crate::predictions::utility_columns;

/// Run several models on a table, where one's target is another's attribute
#[derive(Debug, clap::Args)]
pub(crate) struct Chain {
    /// Model files, in any order
    #[arg(required = true)]
    models: Vec<PathBuf>,

    /// A CSV, TSV, xlsx or Parquet file, or - for standard input
    data: PathBuf,

    /// Write to a .csv, .tsv, .json, .xlsx or .parquet file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    reading: DataOptions,
}

impl Chain {
    pub(crate) fn run(self, output: Output) -> Result {
        let path = self.output.as_deref().filter(|&path| path != Path::new("-"));
        let format = format(path, output.requested)?;
        if let Some(path) = path {
            protect_inputs_and_models(
                path,
                &self.models.iter().chain([&self.data]).map(PathBuf::as_path).collect::<Vec<_>>(),
            )?;
        }
        let chain =
            irin::Chain::new(self.models.iter().map(|path| load_model(path)).collect::<Result<Vec<_>>>()?)?;
        // Each base's training table had its own columns, but its other ways of reading still apply.
        let reading = chain
            .bases()
            .iter()
            .flat_map(|base| base.reading.clone())
            .filter(|(option, _)| option != "columns");
        let inputs =
            needing(&Definition { reading: reading.collect(), ..Definition::default() }, chain.inputs());
        let mut reader = CaseReader::open(&self.data, &self.reading.resolve(), &inputs)?;
        reader.find_carried_types(format)?;
        let mut writer = TableWriter::create(path)?;
        while let Some(batches) = reader.map_next(|batch| {
            let beliefs = chain.beliefs(&batch.table).map_err(|error| batch.locate(error))?;
            let stages: Vec<Stage<'_>> = chain.bases().iter().zip(&beliefs).map(Stage::new).collect();
            let mut records = Records::new(batch.table.rows());
            // A terminal has room for the last base in full, and for the decisions that led to it.
            for (position, stage) in stages.iter().enumerate() {
                let for_terminal = format == TableFormat::Aligned;
                stage.add_to(&mut records, for_terminal, !for_terminal || position + 1 == stages.len());
            }
            records.carry(batch.carried(format));
            Ok(format.encode(&records))
        })? {
            batches.into_iter().try_for_each(|batch| writer.write(batch))?;
        }
        let rows = writer.finish()?;
        note_remarks(&self.data, &reader.remarks());
        if let Some(path) = path {
            note(format!("Wrote {} to {}", count(rows, "row"), path.display()));
        }
        Ok(())
    }
}

/// One base's answers, as columns named after its target.
struct Stage<'b> {
    base: &'b RuleBase,
    belief: (String, Vec<f64>),
    figures: Vec<(String, Vec<f64>)>,
}

impl<'b> Stage<'b> {
    fn new((base, answers): (&'b RuleBase, &Vec<f64>)) -> Self {
        let (classes, name) = (base.classes.len(), |field: &str| format!("{}_{field}", base.target));
        let columns = irin::Chain::amounts(base, answers).map(|amounts| utility_columns(&amounts));
        if let (Some(_), Some([(_, estimates), (_, lower), (_, upper)])) = (base.quantity(), &columns) {
            let figures = [
                (base.target.clone(), estimates),
                (name("interval_lower"), lower),
                (name("interval_upper"), upper),
            ];
            return Self {
                base,
                belief: Default::default(),
                figures: figures.map(|(name, it)| (name, it.clone())).into(),
            };
        }
        let rows = || answers.chunks(classes + 1);
        let mut figures = vec![(name("ignorance"), rows().map(|row| row[classes]).collect())];
        figures.extend(columns.into_iter().flatten().map(|(field, numbers)| (name(field), numbers)));
        Self {
            base,
            belief: (name("belief"), rows().flat_map(|row| &row[..classes]).copied().collect()),
            figures,
        }
    }

    fn add_to<'r>(&'r self, records: &mut Records<'r>, for_terminal: bool, in_full: bool) {
        if self.base.quantity().is_some() {
            for (name, numbers) in &self.figures[..if in_full { self.figures.len() } else { 1 }] {
                records.push(name, amounts(self.base, numbers.clone(), for_terminal));
            }
            return;
        }
        let names: Vec<&str> = self.base.classes.iter().map(|class| class.name.as_str()).collect();
        // A base that believes nothing makes no decision, which the empty name stands for.
        let decide = |row: &[f64]| {
            let ignorance = (1.0 - row.iter().sum::<f64>()).max(0.0) / names.len() as f64;
            let probabilities: Vec<f64> = row.iter().map(|belief| belief + ignorance).collect();
            if row[argmax(row)] > 0.0 { self.base.error_costs.decide(&probabilities) } else { names.len() }
        };
        let codes = self.belief.1.chunks(names.len()).map(decide).collect();
        records.push(&self.base.target, Values::Names { names: [&names[..], &[""]].concat(), codes });
        if in_full {
            records.push_group(&self.belief.0, &names, &self.belief.1);
            self.figures
                .iter()
                .for_each(|(name, numbers)| records.push(name, Values::Numbers(numbers[..].into())));
        }
    }
}
