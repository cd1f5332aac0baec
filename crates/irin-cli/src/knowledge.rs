//! The options that declare what is known of columns, for training and for editing.

use irin::learn::{Fact, Knowledge, Trend};

/// What is known of the columns.
#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "What you know of the columns", about = None, long_about = None)]
pub(crate) struct KnowledgeOptions {
    /// The class's probability may only rise with the column, as in glucose=diabetic. A number or a grade needs
    /// no class
    #[arg(long, value_name = "COL[=CLASS]", value_parser = |text: &str| trend(text, Trend::Rising))]
    rising: Vec<Declared>,

    /// The class's probability may only fall as the column rises
    #[arg(long, value_name = "COL[=CLASS]", value_parser = |text: &str| trend(text, Trend::Falling))]
    falling: Vec<Declared>,

    /// Either trend, as in glucose=diabetic:rising or water=falling
    #[arg(long, value_name = "COL=[CLASS:]TREND", value_parser = monotone)]
    monotone: Vec<Declared>,

    /// A column's categories, from the lowest to the highest, as in stage=I,II,III
    #[arg(long, value_name = "COL=A,B,...", value_parser = ordered)]
    ordered: Vec<Declared>,

    /// A named range, as in "glucose=raised:rising from 100 to 126". A column that has any gets no other thresholds
    #[arg(long, value_name = "COL=NAME:WORDS", value_parser = term)]
    term: Vec<Declared>,

    /// The values that a column can take, as in age=0..120 or mass=0.. Any other is an error
    #[arg(long, value_name = "COL=LEAST..MOST", value_parser = possible)]
    possible: Vec<Declared>,

    /// A column whose intervals are real spreads, such as a day's least and greatest, so that rules may use their
    /// ends, middle and width
    #[arg(long, value_name = "COL")]
    spread: Vec<String>,

    /// Every column of intervals holds spreads
    #[arg(long)]
    all_spreads: bool,
}

type Declared = (String, Fact);
type Parsed = Result<Declared, String>;

impl KnowledgeOptions {
    pub(crate) fn resolve(&self) -> Knowledge {
        let Self { rising, falling, monotone, ordered, term, possible, spread, all_spreads } = self.clone();
        let spreads = spread.into_iter().map(|column| (column, Fact::Spread)).collect();
        Knowledge {
            facts: [ordered, rising, falling, monotone, term, possible, spreads].concat(),
            all_spreads,
        }
    }
}

fn trend(text: &str, trend: Trend) -> Parsed {
    let (column, class) =
        text.split_once('=').map_or((text, None), |(column, class)| (column, Some(class.into())));
    Ok((column.into(), Fact::Trend(class, trend)))
}

fn monotone(text: &str) -> Parsed {
    const FORM: &str = "write it as in glucose=diabetic:rising or water=falling";
    let (column, rest) = text.split_once('=').ok_or(FORM)?;
    let (class, trend) =
        rest.rsplit_once(':').map_or((None, rest), |(class, trend)| (Some(class.into()), trend));
    Ok((column.into(), Fact::Trend(class, trend.parse().map_err(|_| FORM)?)))
}

fn ordered(text: &str) -> Parsed {
    const FORM: &str = "write a column and at least two categories, the lowest first, as in stage=I,II,III";
    let (column, list) = text.split_once('=').ok_or(FORM)?;
    let order: Vec<String> = list.split(',').map(|category| category.trim().into()).collect();
    let usable = order.len() > 1 && !order.contains(&String::new());
    usable.then(|| (column.into(), Fact::Ordered(order))).ok_or(FORM.into())
}

fn term(text: &str) -> Parsed {
    const FORM: &str =
        "write a column, a name and a condition, as in \"glucose=raised:rising from 100 to 126\"";
    let (column, rest) = text.split_once('=').ok_or(FORM)?;
    let (name, words) = rest.split_once(':').ok_or(FORM)?;
    Ok((column.into(), Fact::Term(name.trim().into(), words.trim().into())))
}

fn possible(text: &str) -> Parsed {
    let (column, range) = text.split_once('=').ok_or("write a column and its range, as in age=0..120")?;
    Ok((column.into(), Fact::Possible(range.parse().map_err(|error: irin::Error| error.to_string())?)))
}
