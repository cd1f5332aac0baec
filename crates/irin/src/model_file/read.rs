//! From the text of a model file to a checked base.

use toml_edit::{Document, TomlError};

use super::node::{Fault, Lines, Node, Read};
use super::read_condition::ConditionReader;
use super::read_rule::RuleReader;
use super::{FORMAT, ModelFile, Notice, as_saved, knowledge, outcome, read_points, records, reviews};
use crate::base::{Activation, Attribute, Class, Combination, Domain, Level, Outcome, TrainedOn};
use crate::edit::{Names, solve_rates};
use crate::wording::printable;
use crate::{Definition, Error, Place, Result, RuleBase, limits};

const KEYS: &[&str] = &[
    "format",
    "target",
    "classes",
    "activation",
    "combination",
    "positive",
    "shares",
    "trained_on",
    "earlier_tables",
    "rules",
    "attributes",
    "reading",
    "error_costs",
    "validation",
    "outcome",
    "verdicts",
    "interval_factors",
];
const NUMERIC_KEYS: [&str; 3] = ["levels", "range", "quantiles"];
const ATTRIBUTE_KEYS: [&str; 8] =
    ["categories", "weight", "cost", "importance", "terms", "not_known", "not_known_interval", "gaps"];

/// At least this many rules have headers in the text. Parsing takes kilobytes for each, so too many are
/// refused before it.
fn rule_headers(text: &str) -> usize {
    let ids = text.lines().filter_map(|line| line.strip_prefix("[rules.")?.split(['.', ']']).next());
    ids.collect::<std::collections::HashSet<_>>().len()
}

pub(super) fn model_file(text: &str) -> Result<ModelFile> {
    limits::check("rules", rule_headers(text), limits::RULES)?;
    let lines = Lines::of(text);
    let located = |fault: Fault| fault.on(&lines);

    let document = Document::parse(text).map_err(|error| located(syntax_fault(text, &error)))?;
    let root = Node::root(document.as_item());
    let mut notices = Vec::new();
    let mut definition = frame(&root, &mut notices).map_err(located)?;
    let rules = root.entries_of("rules", "[rules.R1], with one for each rule").map_err(located)?;
    limits::check("classes", definition.classes.len(), limits::CLASSES)?;
    limits::check("rules", rules.len(), limits::RULES)?;
    limits::check("belief intervals", intervals(&definition, &rules), limits::INTERVALS)?;

    let mut reader = RuleReader::new(&definition);
    let read = rules.iter().map(|rule| reader.rule(rule)).collect::<Read<_>>().map_err(located)?;
    notices.splice(..0, reader.notices);
    definition.rules = read;
    if let Some(format) =
        root.get("format").filter(|it| it.number().is_ok_and(|it| it < definition.format() as f64))
    {
        let problem = "points, terms, found, positive, shares, error_costs, validation and knowledge about attributes need format = 2";
        return Err(located(format.fault(problem)));
    }
    let on_its_line = |error| match error {
        Error::Definition { place, field, problem } => {
            located(locate(&root, place, field).unwrap_or(root).fault(problem))
        }
        other => other,
    };
    let base = RuleBase::new(definition).map_err(on_its_line)?;
    let attributes = root.entries_of("attributes", "").map_err(located)?;
    let base = as_saved::follow(base, &attributes, &mut notices).map_err(located)?;
    let unsolved: Vec<usize> = (0..rules.len())
        .filter(|&at| base.rules[at].rate().is_some() && rules[at].get("then").is_none())
        .collect();
    let (base, estimates) = solve_rates(base, &unsolved, None, false).map_err(on_its_line)?;
    notices.extend(unsolved.iter().zip(estimates).map(|(&at, estimate)| rules[at].fault(estimate)));
    let notice = |notice: Fault| Notice { line: lines.at(notice.offset), change: notice.problem };
    Ok(ModelFile { base, notices: notices.into_iter().map(notice).collect() })
}

/// How many intervals the rules will hold. A short file can ask for many, since it leaves out the zeros.
fn intervals(base: &Definition, rules: &[Node<'_>]) -> usize {
    let attributes = Names::attributes(base);
    let conditions = rules.iter().flat_map(|rule| rule.entries_of("if", "").unwrap_or_default());
    let likenesses =
        conditions.filter(|it| it.get("like").is_some()).filter_map(|it| attributes.get(it.name));
    rules.len() * base.classes.len() + likenesses.map(|at| base.attributes[at].level_count()).sum::<usize>()
}

/// All that a text declares but its rules, unchecked.
pub(super) fn frame_of(text: &str) -> Result<Definition> {
    let document = Document::parse(text).map_err(|error| syntax_fault(text, &error));
    document
        .and_then(|document| frame(&Node::root(document.as_item()), &mut Vec::new()))
        .map_err(|it| it.on(&Lines::of(text)))
}

fn syntax_fault(text: &str, error: &TomlError) -> Fault {
    let offset = error.span().map_or(0, |span| span.start);
    let start = text.get(..offset).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
    let line: String = text[start..].lines().next().unwrap_or_default().trim().chars().take(80).collect();
    let hint = if error.message().contains("duplicate") {
        "each rule needs an id of its own, and a key may appear once in it"
    } else {
        "a model file is TOML: text and names with spaces go in quotes, and numbers are written like 0.5"
    };
    let problem = format!("{} in `{line}`; {hint}", error.message().trim_end());
    Fault { offset, problem: printable(&problem).into() }
}

/// Everything but the rules.
fn frame(root: &Node<'_>, notices: &mut Vec<Fault>) -> Read<Definition> {
    let format = root.required("format", "2 at the top of a model file")?;
    match format.whole_number()? as i64 {
        1..=FORMAT => {}
        later if later > FORMAT => {
            return Err(format.fault(format!(
                "this file has format {later}, and this version of irin reads up to format {FORMAT}; upgrade irin"
            )));
        }
        _ => return Err(format.expected(&format!("from 1 to {FORMAT}"))),
    }
    root.only("a model file", KEYS)?;
    let target = root.optional("target", Node::text)?.unwrap_or_default();
    let kind = root.optional("outcome", outcome::read)?.unwrap_or_default();
    let (names, utilities) = match (&kind, root.get("classes")) {
        (Outcome::Number(_), None) => (vec![Class::for_number(target).name], Vec::new()),
        _ => named_numbers(&root.required("classes", r#"["good", "bad"]"#)?)?,
    };
    let class = |(position, name)| Class { name, utility: utilities.get(position).copied(), share: None };
    let activations =
        [Activation::Normalised, Activation::Absolute, Activation::Points].map(|it| (it.name(), it));
    let combinations = [Combination::Beliefs, Combination::Ends].map(|it| (it.name(), it));
    let attributes = root.entries_of("attributes", "[attributes.pressure], with one for each attribute")?;
    let options = root.entries_of("reading", "[reading]")?;
    let mut base = Definition {
        target: target.into(),
        outcome: kind,
        interval_factors: Vec::new(),
        reviews: reviews::read(root)?,
        classes: names.into_iter().enumerate().map(class).collect(),
        attributes: attributes.iter().map(attribute).collect::<Read<_>>()?,
        rules: Vec::new(),
        positive: None,
        activation: root.optional("activation", |node| node.choice(&activations))?.unwrap_or_default(),
        combination: root.optional("combination", |node| node.choice(&combinations))?.unwrap_or_default(),
        reading: options
            .iter()
            .map(|option| Ok((option.name.into(), option.texts()?)))
            .collect::<Read<_>>()?,
        trained_on: root.optional("trained_on", trained_on)?,
        earlier_tables: root
            .optional("earlier_tables", |list| list.items("a list")?.iter().map(trained_on).collect())?
            .unwrap_or_default(),
        validation: root.optional("validation", records::validation)?,
        error_costs: Default::default(),
    };
    let class = |node: &Node<'_>| Names::classes(&base).find(node.text()?).map_err(|it| node.fault(it));
    base.positive = root.optional("positive", class)?;
    base.error_costs = records::error_costs(&base, root)?;
    let declared = Definition {
        classes: base.classes.clone(),
        positive: base.positive,
        outcome: base.outcome.clone(),
        ..Definition::default()
    };
    let classes = Names::classes(&declared);
    for entry in root.entries_of("shares", "{ good = 0.7, bad = 0.3 }")? {
        base.classes[classes.of_key(&entry)?].share = Some(entry.degree()?);
    }
    for entry in root.entries_of("interval_factors", "{ good = 0.7 }")? {
        base.interval_factors.resize(base.classes.len(), 1.0);
        base.interval_factors[classes.of_key(&entry)?] = entry.degree()?;
    }
    for (position, node) in attributes.iter().enumerate() {
        base.attributes[position].not_known = read_points::not_known((&declared, &classes), node, notices)?;
        base.attributes[position].terms = ConditionReader::new(&base, position).terms(node)?;
        knowledge::read(&declared, node, &mut base.attributes[position])?;
    }
    base.complete_spreads();
    let noise = root.optional("outcome", |node| outcome::read_noise(node, &base))?;
    if let Outcome::Number(quantity) = &mut base.outcome {
        quantity.noise = noise.unwrap_or_default();
    }
    Ok(base)
}

/// A list of names, or a table that gives each name a number.
fn named_numbers(node: &Node<'_>) -> Read<(Vec<String>, Vec<f64>)> {
    if node.is_list() {
        return Ok((node.texts()?, Vec::new()));
    }
    let entries = node.entries(r#"{ low = 0, high = 1 }, or a list such as ["low", "high"]"#)?;
    entries.iter().map(|entry| Ok((String::from(entry.name), entry.number()?))).collect()
}

fn trained_on(node: &Node<'_>) -> Read<TrainedOn> {
    node.only("trained_on", &["rows", "fingerprint"])?;
    Ok(TrainedOn {
        rows: node.required("rows", "150")?.whole_number()?,
        fingerprint: records::read_fingerprint(node)?,
    })
}

fn attribute(node: &Node<'_>) -> Read<Attribute> {
    let keys = [&NUMERIC_KEYS[..], &ATTRIBUTE_KEYS, &knowledge::KEYS, &[as_saved::KEY]].concat();
    node.only(&format!("the attribute {:?}", node.name), &keys)?;
    let domain = if let Some(categories) = node.get("categories") {
        if let Some(stray) = NUMERIC_KEYS.iter().find_map(|key| node.get(key)) {
            let problem = format!("{:?} has categories, so it cannot have {}", node.name, stray.name);
            return Err(stray.fault(problem));
        }
        let (categories, shares) = named_numbers(&categories)?;
        Domain::Categorical { categories, shares }
    } else {
        let level = |entry: &Node<'_>| Ok(Level { name: entry.name.into(), value: entry.number()? });
        let quantiles = node.optional("quantiles", |list| list.items("a list of numbers"))?;
        let levels = node.entries_of("levels", "{ Low = 0, High = 10 }")?;
        Domain::Numeric {
            range: node.optional("range", |range| range.pair(Node::number))?,
            levels: levels.iter().map(level).collect::<Read<_>>()?,
            quantiles: quantiles.iter().flatten().map(Node::number).collect::<Read<_>>()?,
        }
    };
    Ok(Attribute {
        weight: node.optional("weight", Node::number)?.unwrap_or(1.0),
        cost: node.optional("cost", Node::number)?,
        importance: node.optional("importance", Node::number)?,
        ..Attribute::new(node.name, domain)
    })
}

/// Where the file states a field of a part of its definition, or failing that the part.
fn locate<'d>(root: &Node<'d>, place: Place, field: &str) -> Option<Node<'d>> {
    let nth =
        |parent: &Node<'d>, name, position: usize| parent.entries_of(name, "").ok()?.get(position).copied();
    let part = match place {
        Place::Base if root.get("outcome").is_some_and(|it| it.get(field).is_some()) => {
            root.get("outcome")?
        }
        Place::Base => *root,
        Place::Class(_) => return root.get("classes"),
        Place::Attribute(position) => nth(root, "attributes", position)?,
        Place::Rule(position) => nth(root, "rules", position)?,
        Place::Condition { rule, condition } => nth(&nth(root, "rules", rule)?, "if", condition)?,
    };
    let key = match field {
        "belief" | "points" => "then",
        "interval" if part.get(field).is_none() => "then",
        "shares" => "categories",
        same => same,
    };
    part.get(key).or(Some(part))
}
