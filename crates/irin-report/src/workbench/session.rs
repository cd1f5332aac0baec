//! What models and assessments share: the frame of the page, undoing and saving.

use askama::Template;

use super::SourceFile;
use super::exchange::{Outcome, Refusal, Reply, Request};
use super::history::History;
use crate::html::Html;

/// The pages and the actions for one kind of document.
pub(super) trait Bench: Send + 'static {
    type Document: Clone + Send;

    /// Each tab's path and name. The first also stands for any path that is no tab's.
    const TABS: &[(&str, &str)];

    fn title(document: &Self::Document) -> String;

    fn is_edited(history: &History<Self::Document>) -> bool;

    /// The text to save, given that of the file if it is TOML.
    fn text(document: &Self::Document, original: Option<&str>) -> Outcome<String>;

    /// The main part of the page at a path.
    fn page(&self, history: &History<Self::Document>, path: &str) -> Option<Html>;

    /// Does an action that changes no document and is right whichever version the page shows, if this is one.
    fn query(&mut self, _document: &Self::Document, _action: &str, _request: &Request) -> Option<Outcome> {
        None
    }

    /// Does any other action. With no reply of its own, the whole page is drawn again.
    fn act(
        &self,
        history: &mut History<Self::Document>,
        action: &str,
        request: &Request,
    ) -> Outcome<Option<Reply>>;
}

pub(super) struct Session<B: Bench> {
    bench: B,
    history: History<B::Document>,
    file: SourceFile,
}

#[derive(Template)]
#[template(path = "workbench/page.html")]
struct Page {
    title: String,
    file: String,
    /// Each one's path and name, and whether it is the one shown.
    tabs: Vec<(&'static str, &'static str, bool)>,
    revision: u64,
    toolbar: Html,
    main: Html,
}

#[derive(Template)]
#[template(path = "workbench/toolbar.html")]
struct Toolbar {
    edited: bool,
    can_undo: bool,
    can_save: bool,
    copy_name: String,
}

impl<B: Bench> Session<B> {
    pub fn new(bench: B, document: B::Document, file: SourceFile) -> Self {
        Self { bench, history: History::new(document), file }
    }

    pub fn page(&self, path: &str) -> Option<String> {
        let shown = B::TABS.iter().position(|tab| tab.0 == path).unwrap_or(0);
        let page = Page {
            title: B::title(self.history.current()),
            file: self.file.name(),
            tabs: B::TABS.iter().enumerate().map(|(at, &(path, name))| (path, name, at == shown)).collect(),
            revision: self.history.revision(),
            toolbar: self.toolbar(),
            main: self.bench.page(&self.history, path)?,
        };
        Some(page.to_string())
    }

    pub fn text(&self) -> Outcome<String> {
        B::text(self.history.current(), self.file.text())
    }

    pub fn act(&mut self, action: &str, request: &Request) -> Outcome {
        if let Some(outcome) = self.bench.query(self.history.current(), action, request) {
            return outcome;
        }
        if request.revision != self.history.revision() {
            return Err(Refusal::new(
                "this was changed in another tab; reload the page to see how it stands",
            ));
        }
        let reply = match action {
            "undo" => {
                self.history.undo();
                None
            }
            "save" => {
                self.file.save(self.text()?)?;
                self.history.mark_saved();
                None
            }
            _ => self.bench.act(&mut self.history, action, request)?,
        };
        let redrawn = || {
            Reply::default().with("main", self.bench.page(&self.history, &request.page)).with("editor", "")
        };
        let mut reply = reply.unwrap_or_else(redrawn).with("toolbar", self.toolbar());
        reply.revision = Some(self.history.revision());
        Ok(reply)
    }

    fn toolbar(&self) -> Html {
        Html::of(&Toolbar {
            edited: B::is_edited(&self.history),
            can_undo: self.history.can_undo(),
            can_save: self.file.text().is_some(),
            copy_name: self.file.copy_name(),
        })
    }
}
