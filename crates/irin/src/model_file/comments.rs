//! Carrying comments from an old model file to a new one.
//!
//! The new text is always written afresh, so that it means exactly the new base. Each old comment is then
//! placed by the key that it stood above or beside.

use std::collections::{BTreeMap, HashMap};

use toml_edit::Document;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::node::{Lines, Node};
use super::syntax::key;
use super::write::{self, Order};
use crate::Definition;

/// The keys that lead from the top of the file to one value.
type Path<'d> = Vec<&'d str>;

/// The comments that belong to one line of keys.
#[derive(Default)]
struct Remarks {
    /// Whole lines, with the empty lines among and after them.
    above: Vec<String>,
    /// Comments that followed something on their line, each with a word on what that was.
    beside: Vec<(String, String)>,
}

pub(super) fn any_in(text: &str) -> bool {
    Source::new(text).lex().any(|token| token.kind() == TokenKind::Comment)
}

pub(super) fn write_over(base: &Definition, original: &str) -> String {
    let old_document = Document::parse(original).expect("the original has been read");
    let old = Node::root(old_document.as_item());
    let attributes_first =
        old.get("attributes").zip(old.get("rules")).is_some_and(|(a, r)| a.offset < r.offset);
    let fresh =
        write::model_file(base, if attributes_first { Order::AttributesFirst } else { Order::RulesFirst });
    let new_document = Document::parse(fresh.as_str()).expect("the writer writes TOML");
    let new_lines: HashMap<Path<'_>, usize> =
        keys(Node::root(new_document.as_item()), &fresh).into_iter().collect();

    let subjects = subjects(keys(old, original));
    let (remarks, mut ending) = gather(original, &subjects);
    let mut placed = BTreeMap::<usize, Remarks>::new();
    let mut last_removed = &[][..];
    for (line, mut own) in remarks {
        let path = &subjects[&line];
        // A rule or an attribute that is gone must not hand its comments to a neighbour.
        let kept = if matches!(path[..], ["rules" | "attributes", _, ..]) { 2 } else { 1 };
        let home = (kept..=path.len()).rev().find_map(|depth| Some((depth, *new_lines.get(&path[..depth])?)));
        if home.is_none_or(|(depth, _)| depth < path.len()) {
            own.lift();
        }
        if let Some((_, line)) = home {
            let there = placed.entry(line).or_default();
            there.above.append(&mut own.above);
            there.beside.append(&mut own.beside);
        } else {
            if std::mem::replace(&mut last_removed, &path[..kept]) != &path[..kept] {
                let name: Vec<String> = last_removed.iter().map(|name| key(name)).collect();
                ending.extend([String::new(), format!("# On {}, which was removed:", name.join("."))]);
            }
            ending.append(&mut own.above);
        }
    }
    join(&fresh, placed, &ending, if original.contains("\r\n") { "\r\n" } else { "\n" })
}

impl Remarks {
    /// Gives the comments beside the line lines of their own, saying what each is about.
    fn lift(&mut self) {
        let lifted = self.beside.drain(..).map(|(about, comment)| format!("# {about}:{}", &comment[1..]));
        self.above.extend(lifted);
    }
}

/// Every key's path, with the line on which it first appears. A key comes before those inside it.
fn keys<'d>(root: Node<'d>, text: &str) -> Vec<(Path<'d>, usize)> {
    fn visit<'d>(node: Node<'d>, path: &[&'d str], lines: &Lines, found: &mut Vec<(Path<'d>, usize)>) {
        for entry in node.is_table().then(|| node.entries("").ok()).flatten().unwrap_or_default() {
            let path = [path, &[entry.name]].concat();
            found.push((path.clone(), lines.at(entry.offset)));
            visit(entry, &path, lines, found);
        }
    }
    let mut found = Vec::new();
    visit(root, &[], &Lines::of(text), &mut found);
    found
}

/// For each line that has keys, the innermost one that holds all the values on it.
fn subjects<'d>(keys: Vec<(Path<'d>, usize)>) -> BTreeMap<usize, Path<'d>> {
    let mut subjects = BTreeMap::<usize, (Path<'d>, bool)>::new();
    for (path, line) in keys {
        let (subject, forked) = subjects.entry(line).or_default();
        if !*forked && path.starts_with(subject) {
            *subject = path;
        } else {
            let shared = subject.iter().zip(&path).take_while(|(a, b)| a == b).count();
            subject.truncate(shared.max(1));
            *forked = true;
        }
    }
    subjects.into_iter().map(|(line, (subject, _))| (line, subject)).collect()
}

/// The comments of each line in `subjects`, and those that follow the last.
fn gather(text: &str, subjects: &BTreeMap<usize, Path<'_>>) -> (BTreeMap<usize, Remarks>, Vec<String>) {
    let lines = Lines::of(text);
    let (mut remarks, mut waiting) = (BTreeMap::<usize, Remarks>::new(), Vec::new());
    let (mut code_from, mut commented, mut open_lists) = (None, false, 0);
    for token in Source::new(text).lex() {
        let (start, end) = (token.span().start(), token.span().end());
        let line = lines.at(start);
        match token.kind() {
            TokenKind::Whitespace | TokenKind::Eof => {}
            TokenKind::Newline => {
                if code_from.is_none() && !commented && !waiting.is_empty() {
                    waiting.push(String::new());
                }
                (code_from, commented) = (None, false);
            }
            TokenKind::Comment => {
                commented = true;
                let comment = text[start..end].trim_end().to_owned();
                match (subjects.range(..=line).next_back(), code_from) {
                    (Some((&owner, path)), Some(from)) => {
                        let item =
                            text[from..start].lines().last().unwrap_or_default().trim().trim_end_matches(',');
                        let about = if owner == line { key(path[path.len() - 1]) } else { item.into() };
                        remarks.entry(owner).or_default().beside.push((about, comment));
                    }
                    (Some((&owner, _)), None) if open_lists > 0 => {
                        remarks.entry(owner).or_default().above.push(comment)
                    }
                    _ => waiting.push(comment),
                }
            }
            kind => {
                open_lists += i32::from(kind == TokenKind::LeftSquareBracket);
                open_lists -= i32::from(kind == TokenKind::RightSquareBracket);
                code_from.get_or_insert(start);
                if !waiting.is_empty() && subjects.contains_key(&line) {
                    remarks.entry(line).or_default().above.append(&mut waiting);
                }
            }
        }
    }
    if !waiting.is_empty() {
        waiting.insert(0, String::new());
    }
    while waiting.pop_if(|line| line.is_empty()).is_some() {}
    (remarks, waiting)
}

fn join(fresh: &str, mut placed: BTreeMap<usize, Remarks>, ending: &[String], line_end: &str) -> String {
    let mut text = String::with_capacity(fresh.len());
    for (line, number) in fresh.lines().zip(1..) {
        let mut remarks = placed.remove(&number).unwrap_or_default();
        if remarks.beside.len() > 1 {
            remarks.lift();
        }
        remarks.above.iter().for_each(|comment| text.extend([comment, line_end]));
        text.push_str(line);
        remarks.beside.iter().for_each(|(_, comment)| text.extend(["  ", comment]));
        text.push_str(line_end);
    }
    ending.iter().for_each(|comment| text.extend([comment, line_end]));
    text
}
