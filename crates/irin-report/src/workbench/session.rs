//! What models and assessments share: undoing, saving, and following the file when something else changes it.

use askama::Template;

use super::SourceFile;
use super::exchange::{Outcome, Redraw, Refusal, Reply, Request};
use super::history::History;
use super::site::{Frame, Site};
use crate::html::Html;

/// The pages and the actions for one kind of document.
pub(super) trait Bench: Send + 'static {
    type Document: Clone + Send;

    /// The actions that name what they act on and check it themselves, and so suit a page of any revision.
    const ANY_REVISION: &[&str] = &[];

    fn title(document: &Self::Document) -> String;

    fn is_edited(history: &History<Self::Document>) -> bool;

    fn text(document: &Self::Document) -> Outcome<String>;

    fn parse(text: &str) -> Outcome<Self::Document>;

    /// `theirs` with the changes from `saved` to `mine`, if both can stand.
    fn merge(
        _saved: &Self::Document,
        _mine: &Self::Document,
        _theirs: &Self::Document,
    ) -> Option<Self::Document> {
        None
    }

    /// Hears of the current version after every action.
    fn follow(&mut self, _document: &Self::Document) {}

    /// The main part of the page at a path.
    fn page(&self, history: &History<Self::Document>, path: &str) -> Option<Html>;

    fn act(&self, history: &mut History<Self::Document>, action: &str, request: &Request) -> Outcome;
}

pub(super) struct Session<B: Bench> {
    pub bench: B,
    pub history: History<B::Document>,
    pub file: SourceFile,
}

#[derive(Template)]
#[template(path = "workbench/toolbar.html")]
struct Toolbar {
    edited: bool,
    is_new: bool,
    can_undo: bool,
    can_save: bool,
}

#[derive(Template)]
#[template(path = "workbench/file_changed.html")]
struct FileChanged {
    name: String,
    edited: bool,
}

impl<B: Bench> Session<B> {
    pub fn new(mut bench: B, document: B::Document, file: SourceFile) -> Self {
        bench.follow(&document);
        Self { bench, history: History::new(document), file }
    }

    pub fn is_edited(&self) -> bool {
        B::is_edited(&self.history)
    }

    /// The page's frame, around a main part.
    pub fn around(&self, main: Html) -> Frame {
        let changed =
            self.file.newer().map(|_| FileChanged { name: self.file.name(), edited: self.is_edited() });
        let (title, notice) = (B::title(self.history.current()), changed.as_ref().map(Html::of).into());
        Frame { title, file: self.file.name(), notice, main, ..Frame::default() }
    }

    /// The reply for a page that shows an older revision, if this is one.
    pub fn outdated(&self, request: &Request) -> Option<Reply> {
        let problem = "nothing was done, because this page was behind a change in another tab or an earlier \
                       request. It now shows how things stand";
        (request.revision != self.history.revision())
            .then(|| Reply::redrawing(Redraw::Page).refusing(Refusal::new(problem)))
    }

    pub fn push(&mut self, document: B::Document) {
        self.bench.follow(&document);
        self.history.push(document, None);
    }

    fn save(&mut self) -> Reply {
        let saved = B::text(self.history.current()).and_then(|text| self.file.save(text));
        let reply = Reply::redrawing(Redraw::Page);
        match saved {
            Ok(()) => self.history.mark_saved(),
            Err(refusal) => return reply.refusing(refusal),
        }
        reply
    }

    /// Makes the file's new text the saved version. Unsaved edits go on top of it, or else stay one step back.
    fn load(&mut self) -> Outcome {
        let (name, reply) = (self.file.name(), Reply::redrawing(Redraw::Page));
        let Some(newer) = self.file.newer() else { return Ok(reply) };
        let theirs = B::parse(newer.text().unwrap_or_default()).map_err(|refusal| {
            Refusal::new(format!("the file {name} cannot be loaded. {}", refusal.problem))
        })?;
        let merged =
            self.is_edited().then(|| B::merge(self.history.saved(), self.history.current(), &theirs));
        self.file = newer;
        self.push(theirs);
        self.history.mark_saved();
        Ok(reply.saying(match merged {
            None => format!("Loaded {name}."),
            Some(None) => format!(
                "Loaded {name}. Your unsaved edits could not be put on top of it, and Undo brings back your version."
            ),
            Some(Some(merged)) => {
                self.push(merged);
                format!("Loaded {name}, and put your unsaved edits on top of it.")
            }
        }))
    }
}

impl<B: Bench> Site for Session<B> {
    fn version(&self) -> (usize, u64) {
        (0, self.history.revision())
    }

    fn frame(&mut self, path: &str) -> Option<Frame> {
        Some(self.around(self.bench.page(&self.history, path)?))
    }

    fn toolbar(&self) -> Html {
        Html::of(&Toolbar {
            edited: self.is_edited(),
            is_new: self.file.is_new(),
            can_undo: self.history.can_undo(),
            can_save: self.file.text().is_some(),
        })
    }

    fn act(&mut self, action: &str, request: &Request) -> Outcome {
        if !B::ANY_REVISION.contains(&action)
            && let Some(reply) = self.outdated(request)
        {
            return Ok(reply);
        }
        let outcome = match action {
            "undo" => {
                self.history.undo();
                Ok(Reply::redrawing(Redraw::Page))
            }
            "save" => Ok(self.save()),
            "load" => self.load(),
            "copy" => Ok(Reply::handing(self.file.copy_name(), B::text(self.history.current())?.into())),
            _ => self.bench.act(&mut self.history, action, request),
        };
        self.bench.follow(self.history.current());
        outcome
    }
}
