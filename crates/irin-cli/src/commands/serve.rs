//! `irin serve`.

use irin_report::Workbench;

use crate::failure::{Failure, Result};
use crate::output::{Format, Output, note};
use crate::subject::{Subject, SubjectFiles};

/// Try cases, edit rules or explore an assessment in a browser on this machine
#[derive(Debug, clap::Args)]
pub(crate) struct Serve {
    /// The port to listen on [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    #[command(flatten)]
    input: SubjectFiles,
}

impl Serve {
    pub(crate) fn run(self, output: Output) -> Result {
        let workbench = match self.input.read()? {
            (Subject::Model(base, sample), file) => Workbench::model(*base, sample.map(|it| *it), file),
            (Subject::Assessment(document), file) => Workbench::assessment(*document, file),
        };
        let port = self.port.unwrap_or(0);
        let refused =
            |error| Failure::new(format!("cannot listen on port {port}: {error}; try another with --port"));
        let server = workbench.listen(port).map_err(refused)?;
        note("Open this address in a browser. Ctrl-C stops the workbench, and discards what is not saved.");
        match output.format() {
            Format::Json => output.json(&serde_json::json!({ "url": server.url() }))?,
            Format::Table | Format::Csv => output.text(server.url())?,
        }
        server.run().map_err(|error| Failure::new(format!("the workbench stopped: {error}")))
    }
}
