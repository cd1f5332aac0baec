//! From an assessment to TOML.

use serde::Serialize;
use toml_edit::ser::ValueSerializer;
use toml_edit::{DocumentMut, InlineTable, Item, Table, Value};

use super::{Assessment, Criterion, Expert, FORMAT, Grade, Judgement};

impl Assessment {
    /// The text of a file that reads back as this assessment. To keep an existing file's comments, edit it
    /// through a [`Document`](super::Document) instead.
    pub fn to_toml(&self) -> String {
        let definition = &self.definition;
        let mut document = DocumentMut::new();
        document["format"] = FORMAT.into();
        if let Some(title) = &definition.title {
            document["title"] = title.into();
        }
        document["grades"] = definition.grades.iter().map(|grade| &grade.name).collect::<Value>().into();
        document["utilities"] = numbers(&definition.utilities()).into();
        if !definition.normalise_weights {
            document["normalise_weights"] = false.into();
        }
        let criteria = definition.criteria.iter().map(|each| (&each.name, criterion(each)));
        document["criteria"] = Item::Table(criteria.collect());
        if !definition.experts.is_empty() {
            let experts = definition.experts.iter().map(|each| (&each.name, expert(each)));
            document["experts"] = Item::Table(experts.collect());
        }

        let mut alternatives = Table::new();
        alternatives.set_implicit(true);
        for alternative in &definition.alternatives {
            let leaves = self.tree.judged().map(|leaf| {
                (
                    &definition.criteria[leaf].name,
                    judgement(&alternative.judgements[leaf], &definition.grades),
                )
            });
            alternatives[&alternative.name] = Item::Table(leaves.collect());
        }
        document["alternatives"] = Item::Table(alternatives);

        let sweeps = definition.sweeps.serialize(ValueSerializer::new()).expect("sweeps are plain values");
        if let Ok(tables) = Item::from(sweeps).into_array_of_tables() {
            document["sweeps"] = Item::ArrayOfTables(tables);
        }
        document.to_string()
    }
}

/// A whole number is written as people write it, without a point.
pub(super) fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

fn numbers(values: &[f64]) -> Value {
    values.iter().copied().map(number).collect()
}

pub(super) fn ends(lower: f64, upper: f64) -> Value {
    if lower == upper { number(lower) } else { numbers(&[lower, upper]) }
}

fn criterion(criterion: &Criterion) -> InlineTable {
    let fields = [
        ("parent", criterion.parent.as_ref().map(Value::from)),
        ("weight", (criterion.weight != 1.0).then(|| number(criterion.weight))),
        ("reliability", criterion.reliability.map(number)),
        ("cost", criterion.cost.map(number)),
        ("references", criterion.references.as_deref().map(numbers)),
    ];
    fields.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

fn expert(expert: &Expert) -> InlineTable {
    let particular: InlineTable =
        expert.reliability_on.iter().map(|(name, &it)| (name, number(it))).collect();
    let fields = [
        ("reliability", expert.reliability.map(number)),
        ("reliability_on", (!particular.is_empty()).then(|| particular.into())),
    ];
    fields.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

pub(super) fn judgement(judgement: &Judgement, grades: &[Grade]) -> Value {
    match judgement {
        Judgement::Unknown => InlineTable::new().into(),
        Judgement::Measurement { lower, upper } => ends(*lower, *upper),
        Judgement::Grades { lower, upper } => {
            [lower, upper].into_iter().map(|&end| &grades[end].name).collect()
        }
        Judgement::Experts { opinions } => {
            opinions.iter().map(|it| (&it.expert, self::judgement(&it.judgement, grades))).collect()
        }
        Judgement::Beliefs { lower, upper } => {
            let believed =
                grades.iter().zip(lower.iter().zip(upper)).filter(|(_, (_, upper))| **upper != 0.0);
            believed.map(|(grade, (&lower, &upper))| (&grade.name, ends(lower, upper))).collect()
        }
    }
}
