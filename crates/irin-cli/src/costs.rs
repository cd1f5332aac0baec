//! The options that give the costs of errors and of measurements.

use irin::answer::ErrorCosts;
use irin::base::Class;
use irin::{Dataset, Definition, Learner, Monitor, RuleBase};

use crate::failure::{Failure, Result};
use crate::learning::Lesson;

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
    /// The cost of missing a class, or of taking it for one other; other errors cost 1 [default: the model's]
    #[arg(long, value_name = "CLASS[:TAKEN_FOR]=COST", value_parser = priced, allow_hyphen_values = true)]
    error_cost: Vec<Priced>,
}

impl DecisionOptions {
    /// The lesson's learner, made to save these costs in all that it learns. They are checked before any learning.
    pub(crate) fn learner<'l>(&self, lesson: &'l Lesson) -> Result<impl Learner + use<'l>> {
        let names = lesson.read.data.labels().map_or(&[][..], |labels| &labels.names);
        let learned =
            Definition { classes: names.iter().map(Class::named).collect(), ..Definition::default() };
        Ok(WithCosts(
            &*lesson.learner,
            self.costs(lesson.start.as_deref().filter(|_| !lesson.grows).unwrap_or(&learned))?,
        ))
    }

    /// The costs that were given, or else the base's own.
    pub(crate) fn costs(&self, base: &Definition) -> Result<ErrorCosts> {
        if !self.error_cost.is_empty() && (base.quantity().is_some() || base.classes.is_empty()) {
            return Err(Failure::usage("--error-cost is for classes, and the outcome is a number"));
        }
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
            .map(|given| given.or_saved(base).clone())
            .map_err(|error| Failure::usage(format!("--error-cost: {error}")))
    }
}

struct WithCosts<'l>(&'l dyn Learner, ErrorCosts);

impl Learner for WithCosts<'_> {
    fn fit_with(&self, data: &Dataset<'_>, monitor: &dyn Monitor) -> irin::Result<RuleBase> {
        let base = self.0.fit_with(data, monitor)?;
        if self.1.are_alike() { Ok(base) } else { base.with_error_costs(self.1.clone()) }
    }

    fn saves_score(&self) -> bool {
        self.0.saves_score()
    }
}
