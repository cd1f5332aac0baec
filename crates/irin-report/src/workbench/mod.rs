//! The workbench: a local server for training a model, trying cases, editing rules and exploring an assessment.
//!
//! The server holds the documents and draws every page. The page's script posts a form's fields to an action, and
//! puts the pieces of page that come back in their places. Only the case being tried belongs to the tab.
//!
//! Each request says which document and which revision of it its page shows. [`site`] refuses a page of another
//! document, and [`session`] a change that was asked of an older revision.

mod assessment;
mod exchange;
mod file;
mod guard;
mod history;
mod job;
mod model;
mod routes;
mod session;
mod site;
mod studio;
mod table_file;
mod text;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};

use axum::Router;
use axum::serve::ListenerExt;
use irin::RuleBase;
use irin_evidence::assessment::Document;
use irin_formats::Sample;

pub use file::SourceFile;
use session::Session;
pub use studio::Predict;
use studio::Studio;
pub use table_file::TableFile;

/// A model, a table or an assessment, ready to be served.
#[derive(Debug)]
pub struct Workbench(Router);

/// A workbench that has its port.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    router: Router,
}

impl Workbench {
    /// For trying cases on a model and editing its rules. Edits are scored on the table, if there is one.
    pub fn model(
        base: RuleBase,
        file: SourceFile,
        table: Option<(TableFile, Sample)>,
        predict: Predict,
    ) -> Self {
        Self(routes::router(Studio::with_model(base, file, table, predict)))
    }

    /// For training a model on this table or, with none, on one that the user will upload.
    pub fn table(table: Option<TableFile>, predict: Predict) -> Self {
        Self(routes::router(Studio::new(table, predict)))
    }

    /// For exploring an assessment.
    pub fn assessment(document: Document, file: SourceFile) -> Self {
        Self(routes::router(Session::new(assessment::AssessmentBench, document, file)))
    }

    /// Takes a port on the loopback address, which no other machine can reach. Port 0 takes any free one.
    ///
    /// # Errors
    /// The system's refusal.
    pub fn listen(self, port: u16) -> io::Result<Server> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        Ok(Server { listener, address, router: guard::around(self.0, address.port()) })
    }
}

impl Server {
    /// The address to open in a browser.
    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Answers requests until the process ends.
    ///
    /// They are answered in turn on the calling thread. There is one user, so each would wait for the one before
    /// in any case. Training runs beside them, on as many threads as the caller's pool has.
    ///
    /// # Errors
    /// The system's refusal to watch the port.
    pub fn run(self) -> io::Result<()> {
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            // Without this a small reply can wait 40 ms for an acknowledgement. If it fails, that is all it costs.
            let listener =
                tokio::net::TcpListener::from_std(self.listener)?.tap_io(|it| drop(it.set_nodelay(true)));
            axum::serve(listener, self.router).await
        })
    }
}
