//! Cross-validates the compact method with its constants changed, to see what each one does.
//!
//!     cargo bench -p irin-formats --bench constants -- TABLE... [NAME=VALUE,...]...
//!
//! Each list of changes is tried beside the defaults. The names are those in `learn/compact/constants.rs`.

use std::error::Error;

use irin::Learner;
use irin::evaluate::CrossValidation;
use irin::learn::Compact;
use irin_formats::{ReadOptions, read_training};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let (changes, paths): (Vec<String>, Vec<String>) = arguments.partition(|argument| argument.contains('='));
    if paths.is_empty() {
        println!("Name some tables, and any changes such as ridge=0.2,knot=0.");
        return Ok(());
    }
    let read = |path: &String| read_training(path.as_ref(), &ReadOptions::default());
    let tables = paths.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    println!(
        "| mean of {} tables | accuracy, % | log loss | conditions |\n|---|---:|---:|---:|",
        tables.len()
    );
    for list in std::iter::once("").chain(changes.iter().map(String::as_str)) {
        let mut learner = Compact::default().check()?;
        for (name, value) in list.split(',').filter_map(|change| change.split_once('=')) {
            for constants in learner.constants_mut() {
                *constants.by_name(name).ok_or(format!("there is no constant {name:?}"))? = value.parse()?;
            }
        }
        let mut sums = [0.0; 3];
        for table in &tables {
            let scores = CrossValidation::default().repeats(3).run(&learner, &table.data)?.scores;
            let own = [
                100.0 * scores.accuracy,
                scores.log_loss,
                learner.fit(&table.data)?.condition_count() as f64,
            ];
            sums.iter_mut().zip(own).for_each(|(sum, own)| *sum += own);
        }
        let [accuracy, log_loss, conditions] = sums.map(|sum| sum / tables.len() as f64);
        let label = if list.is_empty() { "defaults" } else { list };
        println!("| {label} | {accuracy:.2} | {log_loss:.4} | {conditions:.1} |");
    }
    Ok(())
}
