//! From a file to an answer: learns rules from a table, prints them, and explains the first row of another.
//!
//!     cargo run --example answer -- examples/penguins.csv examples/penguins.csv

use std::error::Error;
use std::path::PathBuf;

use irin::Learner;
use irin::answer::ErrorCosts;
use irin::learn::Compact;
use irin_formats::{ReadOptions, read_cases, read_training};

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();
    let [training, new] = &paths[..] else {
        return Err("name a table to learn from, and a table of cases".into());
    };

    let read = read_training(training, &ReadOptions::default())?;
    // The model keeps how its table was read, so that the cases are read the same way.
    let model = read.remember_in(Compact::default().check()?.fit(&read.data)?)?;
    println!("{model}\n");

    let cases = read_cases(new, &ReadOptions::default(), &model)?;
    let explanation = model.explain(&cases.table, 0, &ErrorCosts::default())?;
    println!("{}", explanation.summary.join("\n"));
    Ok(())
}
