//! `irin export`.

use std::path::PathBuf;

use irin::wording::count;
use irin_formats::export::{self, Format};

use crate::data::load_model;
use crate::failure::{Failure, Result};
use crate::models::protect_expert_work;
use crate::output::{Output, note, protect_inputs};

/// Write a model as SQL, as a spreadsheet of its rules with a calculator, or as ONNX
#[derive(Debug, clap::Args)]
pub(crate) struct Export {
    /// A model file
    model: PathBuf,

    /// The file to write: .sql, .xlsx, .csv or .onnx
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Replace a spreadsheet that exists, or SQL that irin did not write
    #[arg(long)]
    force: bool,
}

impl Export {
    pub(crate) fn run(self, _output: Output) -> Result {
        protect_inputs(&self.output, &[&self.model])?;
        let base = load_model(&self.model)?;
        let format = Format::of(&self.output)
            .ok_or_else(|| Failure::usage("-o must end in .sql, .xlsx, .csv or .onnx"))?;
        if !self.force && format != Format::Onnx {
            protect_expert_work(&self.output, None, "")?;
        }
        export::write(&base, &self.output)?;
        note(format!("Wrote {} to {}", count(base.rules.len(), "rule"), self.output.display()));
        Ok(())
    }
}
