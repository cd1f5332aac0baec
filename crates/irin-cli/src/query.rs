//! The options that say what to ask of a model that predicts a number.

use irin::Definition;
use irin::answer::NumericQuery;

use crate::failure::{Failure, Result};

/// A value of the outcome that matters.
#[derive(Debug, Clone, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct LimitOption {
    /// For a number, also give the chance that it is above this
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    limit: Option<f64>,
}

/// What to ask of one row.
#[derive(Debug, Clone, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct QueryOptions {
    /// For a number, the share of outcomes that its prediction interval should hold [default: 0.9]
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
    coverage: Option<f64>,

    #[command(flatten)]
    limit: LimitOption,
}

impl LimitOption {
    /// The query for a base that predicts a number. There is none for classes, which take no limit.
    pub(crate) fn query(&self, base: &Definition, coverage: Option<f64>) -> Result<Option<NumericQuery>> {
        if base.quantity().is_none() {
            return self.limit.map_or(Ok(None), |_| Err(needs_number("--limit")));
        }
        let coverage = coverage.unwrap_or(NumericQuery::default().coverage);
        let query = NumericQuery { coverage, limit: self.limit };
        query.check()?;
        Ok(Some(query))
    }
}

impl QueryOptions {
    /// As [`LimitOption::query`].
    pub(crate) fn query(&self, base: &Definition) -> Result<Option<NumericQuery>> {
        match self.coverage {
            Some(_) if base.quantity().is_none() => Err(needs_number("--coverage")),
            coverage => self.limit.query(base, coverage),
        }
    }
}

fn needs_number(flag: &str) -> Failure {
    Failure::usage(format!("{flag} is for a model that predicts a number, and this one predicts classes"))
}
