//! The options that give the costs of errors and of measurements.

use irin::Definition;
use irin::answer::ErrorCosts;

use crate::failure::{Failure, Result};

/// A name and what it costs.
pub(crate) type Priced = (String, f64);

pub(crate) fn priced(text: &str) -> std::result::Result<Priced, &'static str> {
    let (name, cost) = text.rsplit_once('=').ok_or("give a name and its cost, joined by =")?;
    Ok((
        name.trim().into(),
        cost.trim().parse().map_err(|_| "the cost after = must be a number, such as 2.5")?,
    ))
}

/// What errors cost, which sets the decision.
#[derive(Debug, Clone, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct DecisionOptions {
    /// The cost of missing a class, or of taking it for one other; other errors cost 1
    #[arg(long, value_name = "CLASS[:TAKEN_FOR]=COST", value_parser = priced, allow_hyphen_values = true)]
    error_cost: Vec<Priced>,
}

impl DecisionOptions {
    pub(crate) fn costs(&self, base: &Definition) -> Result<ErrorCosts> {
        let is_class = |name: &str| base.classes.iter().any(|class| class.name == name);
        let entries = self.error_cost.iter().map(|(text, cost)| {
            // A class's own name may hold a colon.
            let splits = || text.match_indices(':').map(|(at, _)| (&text[..at], &text[at + 1..]));
            match splits()
                .find(|&(actual, decided)| is_class(actual) && is_class(decided))
                .or(splits().next())
            {
                Some((actual, decided)) if !is_class(text) => (actual, Some(decided), *cost),
                _ => (text.as_str(), None, *cost),
            }
        });
        ErrorCosts::from_names(base, entries)
            .map_err(|error| Failure::usage(format!("--error-cost: {error}")))
    }
}
