//! `irin import`.

use std::path::PathBuf;

use irin::diff::Report;
use irin_formats::{Layout, overwrite, rule_sheet};

use super::diff::print_report;
use crate::data::{load_model, note_remarks};
use crate::failure::Result;
use crate::models::ModelOutput;
use crate::output::{Output, protect_inputs};

/// Make a model file from a spreadsheet of rules
#[derive(Debug, clap::Args)]
pub(crate) struct Import {
    /// An xlsx or CSV file laid out as irin export writes it, or - for standard input
    rules: PathBuf,

    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,

    /// The model that the sheet came from. Its comments are kept, and it supplies the classes and
    /// attributes if the sheet has only rules [default: the file given to -o, unless --force is given]
    #[arg(long, value_name = "MODEL")]
    from: Option<PathBuf>,

    /// Replace the file given to -o even if it holds other locked rules, constraints or notes, or is not a model
    #[arg(long)]
    force: bool,

    /// The worksheet of an xlsx file, by name or from 1 [default: the first]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

impl Import {
    pub(crate) fn run(self, output: Output) -> Result {
        protect_inputs(&self.output, &[&self.rules])?;
        let replaced = !self.force && overwrite::current_text(&self.output).is_some();
        let from = self.from.as_deref().or(replaced.then_some(&self.output));
        let saved = ModelOutput::new(&self.output, from, self.force, "")?;
        let old = from.map(load_model).transpose()?;
        let layout = Layout { sheet: self.sheet, ..Layout::default() };
        let new = rule_sheet::read(&self.rules, &layout, old.as_deref())?;
        note_remarks(&self.rules, &new.notices);
        saved.save(&new.base)?;
        old.map_or(Ok(()), |old| print_report(&Report::new(&old, &new.base), output))
    }
}
