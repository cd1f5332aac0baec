//! `irin predict`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use irin::wording::count;
use irin_formats::CaseReader;
use irin_formats::write::{TableFormat, TableWriter, Values};

use crate::data::{DataOptions, load_model, note_remarks};
use crate::failure::{Failure, Result};
use crate::output::{Format, Output, note, protect_inputs_and_models};
use crate::predictions::PredictionOptions;
use crate::progress::Progress;

/// Predict each row's class, grade or number
#[derive(Debug, clap::Args)]
pub(crate) struct Predict {
    /// A model file
    model: PathBuf,

    /// A CSV, TSV, xlsx or Parquet file, or - for standard input
    data: PathBuf,

    /// Write to a .csv, .tsv, .json, .xlsx or .parquet file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    answers: PredictionOptions,

    #[command(flatten)]
    reading: DataOptions,
}

impl Predict {
    pub(crate) fn run(self, output: Output) -> Result {
        let path = self.output.as_deref().filter(|&path| path != Path::new("-"));
        let format = format(path, output.requested)?;
        if let Some(path) = path {
            protect_inputs_and_models(path, &[&self.model, &self.data])?;
        }
        let base = load_model(&self.model)?;
        let (rows, remarks) =
            write_answers(&base, &self.answers, (&self.data, &self.reading.resolve()), path, format)?;
        note_remarks(&self.data, &remarks);
        if let Some(path) = path {
            note(format!("Wrote {} to {}", count(rows, "prediction"), path.display()));
        }
        Ok(())
    }
}

/// Streams a table's answers to a file or to standard output. Gives the number of rows, and the reader's guesses.
pub(super) fn write_answers(
    base: &irin::RuleBase,
    options: &PredictionOptions,
    (data, reading): (&Path, &irin_formats::ReadOptions),
    path: Option<&Path>,
    format: TableFormat,
) -> Result<(usize, Vec<String>)> {
    let predictor = options.predictor(base)?;
    // A full answer flags a strange value even in a column that no rule uses.
    let open = if options.plain { CaseReader::open } else { CaseReader::open_whole };
    let mut reader = open(data, reading, base)?;
    reader.find_carried_types(format)?;
    let mut writer = TableWriter::create(path)?;
    // A bar would be drawn across rows that go to the same terminal.
    let progress = (path.is_some() || !io::stdout().is_terminal()).then(|| Progress::new("Predicting"));
    while let Some(batches) = reader.map_next(|batch| {
        let answers = predictor.answer(&batch.table).map_err(|error| batch.locate(error))?;
        let mut records = answers.records(format == TableFormat::Aligned);
        let numbers =
            (format == TableFormat::Aligned).then(|| ("row", Values::Counting(batch.first_row() + 1)));
        records.carry(numbers.into_iter().chain(batch.carried(format)));
        Ok(format.encode(&records))
    })? {
        batches.into_iter().try_for_each(|batch| writer.write(batch))?;
        if let (Some(progress), Some(fraction)) = (&progress, reader.fraction_read()) {
            progress.show(fraction);
        }
    }
    drop(progress);
    Ok((writer.finish()?, reader.remarks()))
}

/// The format that the file's extension or `--format` names. They must not disagree.
pub(super) fn format(path: Option<&Path>, requested: Option<Format>) -> Result<TableFormat> {
    let requested = requested.map(|format| match format {
        Format::Table => TableFormat::Aligned,
        Format::Csv => TableFormat::Csv,
        Format::Json => TableFormat::Json,
    });
    match (path.and_then(TableFormat::of), requested) {
        (Some(named), Some(requested)) if named != requested => {
            Err(Failure::usage("--format disagrees with the extension of the file given to -o; leave it out"))
        }
        (Some(format), _) | (_, Some(format)) => Ok(format),
        _ if path.and_then(Path::extension).is_some_and(|extension| extension != "txt") => Err(
            Failure::usage("-o must end in .csv, .tsv, .json, .xlsx or .parquet, unless --format is given"),
        ),
        _ if path.is_none() && io::stdout().is_terminal() => Ok(TableFormat::Aligned),
        _ => Ok(TableFormat::Csv),
    }
}
