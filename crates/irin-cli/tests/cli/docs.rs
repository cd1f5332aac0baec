//! The `$` lines in the documentation's `console` blocks, run in order in one folder for each page.
#![cfg(unix)]

use std::fs;

use crate::scratch::{Scratch, repository};

/// The commands in a page. A line that ends in a backslash goes on in the next.
fn commands(page: &str) -> Vec<String> {
    let page = page.replace("\\\n", "");
    let blocks = page.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next());
    blocks.flat_map(str::lines).filter_map(|line| line.strip_prefix("$ ")).map(String::from).collect()
}

#[test]
fn every_command_in_the_documentation_succeeds() {
    let root = repository();
    let files =
        ["docs", "examples", "."].into_iter().flat_map(|folder| fs::read_dir(root.join(folder)).unwrap());
    let pages =
        files.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "md"));
    let mut count = 0;
    for page in pages {
        let scratch = Scratch::new();
        for command in commands(&fs::read_to_string(&page).unwrap()) {
            let run = scratch.shell(&command);
            assert_eq!(run.code, Some(0), "{}: {command}\n{}", page.display(), run.stderr);
            count += 1;
        }
    }
    assert!(count > 0);
}
