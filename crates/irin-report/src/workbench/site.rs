//! What every request goes through: the check that its page is of this run and this document, the memory of
//! replies that may have been lost, and the frame around each page.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};

use askama::Template;

use super::exchange::{Outcome, Redraw, Refusal, Reply, Request};
use crate::html::Html;

/// How many replies are kept in case they were lost, and how many files wait to be downloaded.
const KEPT: usize = 8;

/// The pages and the actions of one run of the workbench.
pub(super) trait Site: Send {
    /// The number of the open document, and its revision.
    fn version(&self) -> (usize, u64);

    /// Takes in the result of any work that has ended since the last request.
    fn catch_up(&mut self) {}

    fn frame(&mut self, path: &str) -> Option<Frame>;

    fn toolbar(&self) -> Html;

    fn act(&mut self, action: &str, request: &Request) -> Outcome;
}

/// The parts of a page. As a template it is the heading alone.
#[derive(Debug, Default, Template)]
#[template(path = "workbench/heading.html")]
pub(super) struct Frame {
    pub title: String,
    pub file: String,
    /// Each one's path and name, and whether it is the one shown.
    pub tabs: Vec<(&'static str, &'static str, bool)>,
    pub notice: Html,
    pub main: Html,
    /// The progress of long work, if any is under way.
    pub job: Html,
}

impl Frame {
    fn heading(&self) -> Html {
        Html::of(self)
    }
}

#[derive(Template)]
#[template(path = "workbench/page.html")]
struct Page {
    frame: Frame,
    version: (String, u64),
    toolbar: Html,
}

pub(super) struct Dispatcher {
    site: Box<dyn Site>,
    /// Tells this run from any other on the same port.
    run: String,
    /// Each with the id of its request.
    replies: VecDeque<(String, Reply)>,
    /// Each with the last part of its address.
    files: VecDeque<(String, Vec<u8>)>,
    files_made: usize,
}

fn keep<T>(latest: &mut VecDeque<T>, item: T) {
    latest.push_front(item);
    latest.truncate(KEPT);
}

impl Dispatcher {
    pub fn new(site: Box<dyn Site>) -> Self {
        let run = format!("{:016x}", RandomState::new().hash_one(std::process::id()));
        Self { site, run, replies: VecDeque::new(), files: VecDeque::new(), files_made: 0 }
    }

    fn version(&self) -> (String, u64) {
        let (document, revision) = self.site.version();
        (format!("{}-{document}", self.run), revision)
    }

    pub fn page(&mut self, path: &str) -> Option<String> {
        self.site.catch_up();
        let frame = self.site.frame(path)?;
        Some(Page { frame, version: self.version(), toolbar: self.site.toolbar() }.to_string())
    }

    pub fn file(&self, name: &str) -> Option<Vec<u8>> {
        self.files.iter().find(|file| file.0 == name).map(|file| file.1.clone())
    }

    /// Does an action once, however often its request arrives.
    pub fn act(&mut self, action: &str, request: &Request) -> Reply {
        if let Some((_, reply)) = self.replies.iter().find(|(id, _)| *id == request.id) {
            return reply.clone();
        }
        self.site.catch_up();
        let outcome = self.check(request).and_then(|()| self.site.act(action, request));
        let reply = self.complete(outcome.unwrap_or_else(Reply::from), &request.page);
        keep(&mut self.replies, (request.id.clone(), reply.clone()));
        reply
    }

    fn check(&self, request: &Request) -> Outcome<()> {
        match &request.document {
            shown if *shown == self.version().0 => Ok(()),
            shown if shown.starts_with(&self.run) => Err(Refusal::until_reloaded(
                "nothing was done, because another model was opened in another tab",
            )),
            _ => Err(Refusal::until_reloaded(
                "nothing was done, because the workbench was started again after this page was opened",
            )),
        }
    }

    /// Adds the parts of the page that the reply says are out of date, and the address of its file.
    fn complete(&mut self, mut reply: Reply, path: &str) -> Reply {
        if let Some((name, bytes)) = reply.file.take() {
            self.files_made += 1;
            let address = format!("{}-{}", self.run, self.files_made);
            reply.download = Some((format!("/download/{address}"), name));
            keep(&mut self.files, (address, bytes));
        }
        if reply.redraw == Redraw::Page {
            let message = reply.message.take().map(|message| Html::tag("p", "message", message));
            match self.site.frame(path) {
                Some(frame) => {
                    reply = reply.with("heading", frame.heading()).with("notice", frame.notice + message);
                    reply = reply.with("main", frame.main).with("job", frame.job);
                }
                None => reply.go = Some("/".into()),
            }
        }
        if reply.redraw != Redraw::Nothing {
            reply.version = Some(self.version());
            reply = reply.with("toolbar", self.site.toolbar());
        }
        reply
    }
}
