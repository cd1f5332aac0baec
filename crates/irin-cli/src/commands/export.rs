//! `irin export`.

use std::path::PathBuf;

use irin::wording::count;
use irin_formats::{onnx, rule_sheet};

use crate::data::load_model;
use crate::failure::{Failure, Result};
use crate::models::protect_expert_work;
use crate::output::{Output, note, protect_inputs};

/// Write a model's rules as a spreadsheet, or its probabilities as an ONNX model
#[derive(Debug, clap::Args)]
pub(crate) struct Export {
    /// A model file
    model: PathBuf,

    /// The file to write: .xlsx, .csv or .onnx
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Replace a spreadsheet that exists
    #[arg(long)]
    force: bool,
}

impl Export {
    pub(crate) fn run(self, _output: Output) -> Result {
        protect_inputs(&self.output, &[&self.model])?;
        let base = load_model(&self.model)?;
        match self.output.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "xlsx" | "csv" => {
                if !self.force {
                    protect_expert_work(&self.output, None, "")?;
                }
                rule_sheet::write(&base, &self.output)?;
            }
            "onnx" => onnx::write(&base, &self.output)?,
            _ => return Err(Failure::usage("-o must end in .xlsx, .csv or .onnx")),
        }
        note(format!("Wrote {} to {}", count(base.rules.len(), "rule"), self.output.display()));
        Ok(())
    }
}
