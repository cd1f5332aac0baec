//! The workbench for models: a table to learn from, the models made or opened so far, and the one that is open.

mod choices;
mod columns;
mod learning;
mod outputs;
mod setup;

use askama::Template;
use irin::RuleBase;
use irin_formats::Sample;

use super::exchange::{Outcome, Redraw, Refusal, Reply, Request};
use super::job::Job;
use super::model::{Model, ModelBench, Rows};
use super::session::{Bench, Session};
use super::site::{Frame, Site};
use super::table_file::{UPLOAD_BYTES, too_large};
use super::text::with_controls;
use super::{SourceFile, TableFile};
use crate::html::Html;
use crate::words::capitalised;
use learning::Learned;
pub use outputs::Predict;
use setup::Setup;

const DATA: &str = "/data";
const OUTPUTS: &str = "/outputs";
const TABS: [(&str, &str); 5] = [
    (DATA, "Data"),
    ("/", "Try a case"),
    ("/rules", "Edit rules"),
    ("/curves", "Curves"),
    (OUTPUTS, "Hand over"),
];
/// What may be asked while long work is under way.
const WHILE_BUSY: [&str; 5] = ["progress", "stop", "case", "row", "clear"];

pub(super) struct Studio {
    setup: Option<Setup>,
    /// Opening one model closes no other, so no edit is lost.
    models: Vec<Entry>,
    /// The number of the open model. None has the number 0.
    open: usize,
    last_number: usize,
    job: Option<Job<Learned>>,
    /// How the last long work ended, until a page has been told.
    ending: Option<Outcome<String>>,
    predict: Predict,
}

struct Entry {
    number: usize,
    /// Its name in the list of models.
    label: String,
    session: Session<ModelBench>,
}

#[derive(Template)]
#[template(path = "workbench/data.html")]
struct DataPage {
    file: Html,
    setup: Option<Html>,
    models: Option<Html>,
    /// The table's name, if the open model is not yet tried on it.
    untried: Option<String>,
}

#[derive(Template)]
#[template(path = "workbench/file_field.html")]
struct FileField {
    label: &'static str,
    bytes: usize,
    too_large: String,
}

fn file_field(label: &'static str) -> Html {
    Html::of(&FileField { label, bytes: UPLOAD_BYTES, too_large: capitalised(&too_large()) + "." })
}

/// A refusal about a table, in terms of the controls on the page for data.
fn about_table(error: impl std::fmt::Display) -> Refusal {
    Refusal::new(with_controls(&error.to_string()))
}

impl Studio {
    pub fn new(table: Option<TableFile>, predict: Predict) -> Self {
        let setup = table.map(Setup::new);
        Self { setup, models: Vec::new(), open: 0, last_number: 0, job: None, ending: None, predict }
    }

    pub fn with_model(
        base: RuleBase,
        file: SourceFile,
        table: Option<(TableFile, Sample)>,
        predict: Predict,
    ) -> Self {
        let rows = table.map(|(table, sample)| Rows::new(table, sample, &base));
        let mut studio = Self::new(None, predict);
        let table = rows.as_ref().map(|rows| &rows.file).filter(|it| it.options.can_read_again(&it.path));
        studio.setup = table.map(|table| Setup::for_model(table.clone(), &base));
        studio.open =
            studio.add(file.name(), Model { base, origin: file.text().map(Into::into) }, file, rows);
        studio
    }

    fn add(&mut self, label: String, model: Model, file: SourceFile, rows: Option<Rows>) -> usize {
        self.last_number += 1;
        let session = Session::new(ModelBench::new(rows), model, file);
        self.models.push(Entry { number: self.last_number, label, session });
        self.last_number
    }

    fn session(&self) -> Option<&Session<ModelBench>> {
        self.models.iter().find(|entry| entry.number == self.open).map(|entry| &entry.session)
    }

    fn entry(&mut self) -> Outcome<&mut Entry> {
        let entry = self.models.iter_mut().find(|entry| entry.number == self.open);
        entry.ok_or_else(|| Refusal::new("there is no model yet"))
    }

    fn setup(&mut self, request: &Request) -> Outcome<&mut Setup> {
        let setup = self.setup.as_mut().filter(|setup| setup.id == request.text("table"));
        setup.ok_or_else(|| {
            Refusal::until_reloaded("nothing was done, because another table was opened in another tab")
        })
    }

    fn data_page(&self) -> Html {
        let tried = self.session().map(|it| it.bench.rows.as_ref().map(|rows| &rows.file));
        let untried =
            self.setup.as_ref().filter(|setup| tried.is_some_and(|it| !it.is_some_and(|it| setup.is_of(it))));
        Html::of(&DataPage {
            file: file_field("Choose a table or a model"),
            setup: self.setup.as_ref().map(Setup::page),
            models: self.comparison(),
            untried: untried.map(|setup| setup.table().name()),
        })
    }

    /// Takes a table to learn from, or a model that was downloaded earlier.
    fn upload(&mut self, request: &Request) -> Outcome {
        let file = TableFile::uploaded(request)?;
        if file.path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) {
            let text = str::from_utf8(request.upload.as_deref().unwrap_or_default()).unwrap_or("\0");
            let model = ModelBench::parse(text.trim_start_matches('\u{feff}')).map_err(|refusal| {
                Refusal::new(format!("the file {} is not a model. {}", file.name(), refusal.problem))
            })?;
            let rows = self
                .setup
                .as_ref()
                .and_then(|setup| Rows::read(setup.table_for(&model.base), &model.base).ok());
            self.open = self.add(file.name(), model, SourceFile::read_only(&file.path), rows);
            return Ok(Reply::going("/rules"));
        }
        self.setup = Some(match self.session() {
            Some(session) => Setup::for_model(file, &session.history.current().base),
            None => Setup::new(file),
        });
        Ok(Reply::redrawing(Redraw::Page))
    }

    /// Tries the open model on the table. It gets a new number, since the rows that other tabs show are not these.
    fn try_on_table(&mut self) -> Outcome {
        let (Some(setup), Some(session)) = (&self.setup, self.session()) else {
            return Err(Refusal::unknown_action());
        };
        let base = &session.history.current().base;
        let rows = Rows::read(setup.table_for(base), base).map_err(about_table)?;
        let number = self.last_number + 1;
        let entry = self.entry()?;
        (entry.session.bench.rows, entry.number) = (Some(rows), number);
        (self.open, self.last_number) = (number, number);
        Ok(Reply::going("/rules"))
    }

    fn progress(&mut self) -> Reply {
        let reply = Reply::redrawing(Redraw::Page);
        match (&self.job, self.ending.take()) {
            (Some(job), _) => Reply::default().with("progress", job.bar()),
            (None, Some(Ok(message))) => reply.saying(message).focusing("models"),
            (None, Some(Err(refusal))) => reply.refusing(refusal),
            (None, None) => reply,
        }
    }
}

impl Site for Studio {
    fn version(&self) -> (usize, u64) {
        (self.open, self.session().map_or(0, |session| session.history.revision()))
    }

    fn catch_up(&mut self) {
        if let Some(result) = self.job.as_mut().and_then(Job::result) {
            (self.job, self.ending) = (None, Some(result.and_then(|learned| self.take_in(learned))));
        }
    }

    fn frame(&mut self, path: &str) -> Option<Frame> {
        let frame = match (self.session(), path) {
            (None, "/" | DATA) => {
                Frame { title: "Learn rules from a table".into(), main: self.data_page(), ..Frame::default() }
            }
            (None, _) => return None,
            (Some(session), _) => {
                let main = match path {
                    DATA => self.data_page(),
                    OUTPUTS => outputs::page(session),
                    _ => session.bench.page(&session.history, path)?,
                };
                let shown = if path.starts_with("/rows/") { "/" } else { path };
                let has_curves = session.history.current().base.gives_points();
                let tabs = TABS.iter().filter(|tab| has_curves || tab.0 != "/curves");
                Frame {
                    tabs: tabs.map(|&(path, name)| (path, name, path == shown)).collect(),
                    ..session.around(main)
                }
            }
        };
        Some(Frame { job: self.job.as_ref().map(Job::dialog).into(), ..frame })
    }

    fn toolbar(&self) -> Html {
        self.session().map(Site::toolbar).into()
    }

    fn act(&mut self, action: &str, request: &Request) -> Outcome {
        if let Some(job) = self.job.as_ref().filter(|_| !WHILE_BUSY.contains(&action)) {
            let work = job.title.to_lowercase();
            return Err(Refusal::new(format!(
                "nothing was done, because {work} is under way in another tab"
            )));
        }
        match action {
            "progress" => Ok(self.progress()),
            "stop" if self.job.take().is_some() => {
                Ok(Reply::redrawing(Redraw::Page).saying("Cancelled. Nothing was changed."))
            }
            "stop" => Ok(self.progress()),
            "upload" => self.upload(request),
            "columns" => {
                let setup = self.setup(request)?;
                setup.change(request).map(|()| Reply::default().with("columns", setup.understood()))
            }
            "train" => self.train(request),
            "try" => self.try_on_table(),
            "choose" => {
                let chosen =
                    self.models.iter().find(|entry| entry.number.to_string() == request.text("model"));
                self.open =
                    chosen.ok_or_else(|| Refusal::until_reloaded("there is no such model now"))?.number;
                Ok(Reply::going("/rules"))
            }
            "retrain" | "grow" | "score" | "export" => match self.entry()?.session.outdated(request) {
                Some(reply) => Ok(reply),
                None if action == "score" => {
                    outputs::score(self.session().ok_or_else(Refusal::unknown_action)?, self.predict, request)
                }
                None if action == "export" => outputs::export(&self.entry()?.session, request),
                None => self.refit(action == "grow"),
            },
            _ => self.entry()?.session.act(action, request),
        }
    }
}
