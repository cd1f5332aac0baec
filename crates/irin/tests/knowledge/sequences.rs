//! No sequence of training, growing, editing, saving and loading breaks a declared trend, a lock or a constraint.

use std::collections::BTreeMap;

use irin::base::Rule;
use irin::edit::{Editor, Threshold};
use irin::learn::{Knowledge, Options};
use irin::{Dataset, RuleBase, Table, Target, wording};
use rand::prelude::*;

use crate::clinic::{Rng, *};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    TwoClasses,
    ThreeClasses,
    Grades,
    Number,
}

impl Kind {
    /// Rows whose outcome follows the clinic's risk, or half of the time goes against it.
    fn rows(self, rng: &mut Rng) -> Dataset<'static> {
        let sign = if rng.random_bool(0.5) { 1.0 } else { -1.0 };
        let (table, log_odds) = patients(rng.random(), rng.random_range(60..240));
        let scores: Vec<f64> =
            log_odds.iter().map(|it| sign * (it + 2.0) + rng.random_range(-2.0..2.0)).collect();
        let names: &[&str] =
            if self == Self::TwoClasses { &["alive", "died"] } else { &["alive", "ill", "died"] };
        let code = |&score: &f64| u32::from(score > -0.7) + u32::from(names.len() == 3 && score > 0.7);
        let labels = irin::table::Categories {
            names: names.iter().map(|&name| name.into()).collect(),
            codes: scores.iter().map(code).collect(),
        };
        let target = match self {
            Self::Number => Target::Numbers(scores),
            _ => Target::Classes(labels),
        };
        let data = Dataset::new(table, "outcome", target).unwrap();
        if self == Self::Grades { data.ordered().unwrap() } else { data }
    }

    fn knowledge(self) -> Knowledge {
        let mut knowledge = everything();
        for (_, fact) in &mut knowledge.facts {
            if let (irin::learn::Fact::Trend(class, _), Self::Grades | Self::Number) = (fact, self) {
                *class = None;
            }
        }
        knowledge
    }

    /// What must never fall. For grades that is the chance of the highest.
    fn answers(self, base: &RuleBase, table: &Table<'_>) -> Vec<f64> {
        if self == Self::Number { base.estimates(table).unwrap() } else { risks(base, table) }
    }
}

fn random_condition(rng: &mut Rng) -> (&'static str, String) {
    let (low, high) = (rng.random_range(20..55), rng.random_range(55..90));
    let mut pair: Vec<usize> = (0..STAGES.len()).sample(rng, 2);
    pair.sort_unstable();
    let first = rng.random_range(0..STAGES.len());
    match rng.random_range(0..8) {
        0 => ("age", format!("at least {low}")),
        1 => ("age", format!("at most {high}")),
        2 => ("age", format!("rising from {low} to {high}")),
        3 => ("age", format!("from {low} to {high}")),
        4 => ("stage", STAGES[first..].join(", ")),
        5 => ("stage", format!("{}, {}", STAGES[pair[0]], STAGES[pair[1]])),
        6 => ("width of temperature", "at least 3".into()),
        _ => ("bilirubin", "raised".into()),
    }
}

/// An edit that is as likely to go against the knowledge as with it.
fn random_edit(rng: &mut Rng, base: &RuleBase, kind: Kind) -> Editor {
    let (id, new) = (&base.rules.choose(rng).unwrap().id, &base.free_id());
    let class = &base.classes[base.scored_class().unwrap_or(rng.random_range(0..base.classes.len()))].name;
    let points = f64::from(rng.random_range(-20..=20)) * if kind == Kind::Number { 0.1 } else { 1.0 };
    let [(attribute, words), (other, other_words)] = [(); 2].map(|()| random_condition(rng));
    let added = || base.edit().add_points(new, [(attribute, &*words)], [(&**class, points)]);
    match rng.random_range(0..12) {
        0 | 1 => added(),
        2 => added().condition(new, other, &other_words),
        3 => added().lock(new),
        4 => added().rate(new, class, rng.random_range(0.1..0.9)),
        5 => base.edit().points(id, class, points),
        6 => base.edit().condition(id, attribute, &words),
        7 => base.edit().threshold(id, "age", Threshold::From, f64::from(rng.random_range(20..70))),
        8 => base.edit().lock(id),
        9 => base.edit().constrain_points(id, class, points.round() + 0.0, None),
        10 => base.edit().constrain_points(id, class, None, points.round() + 0.0),
        _ => base.edit().remove(id),
    }
}

/// Each rule's lock and limits, with all that a locked one says.
fn laid_down(base: &RuleBase) -> BTreeMap<&str, String> {
    let said = |rule: &Rule| {
        let whole = (rule.locked).then(|| (wording::premise(base, rule), &rule.points));
        let limits: Vec<_> = (0..base.classes.len()).map(|class| rule.limits(class)).collect();
        // A locked rate holds the rate, and its points follow.
        format!(
            "{:?} {limits:?} {:?}",
            whole.filter(|_| rule.rate().is_none()),
            rule.rate().filter(|_| rule.locked)
        )
    };
    let held = base.rules.iter().filter(|rule| rule.locked || !rule.constraints.is_empty());
    held.map(|rule| (rule.id.as_str(), said(rule))).collect()
}

/// How many steps of each kind were taken, and how many were refused.
fn run(kind: Kind, seed: u64, counts: &mut BTreeMap<&'static str, [usize; 2]>) {
    let rng = &mut Rng::seed_from_u64(seed);
    let options = Options { knowledge: kind.knowledge(), ..Options::default() };
    let mut base = options.learner(None).unwrap().fit(&kind.rows(rng)).unwrap();
    let declared = Knowledge::of(&base);
    for step in 0..16 {
        let learn = |rng: &mut Rng, grow| {
            let options = Options { grow, overrule: !grow && rng.random_bool(0.5), ..Options::default() };
            options.learner(Some(&base))?.fit(&kind.rows(rng))
        };
        let (name, next) = match rng.random_range(0..12) {
            0 | 1 => ("retrain", learn(rng, false)),
            2 => ("grow", learn(rng, true)),
            3 => ("file", RuleBase::from_toml(&base.to_toml())),
            4 => ("sheet", Ok(through_a_sheet(&base))),
            _ => ("edit", random_edit(rng, &base, kind).apply()),
        };
        let place = format!("{kind:?}, seed {seed}, step {step}, {name}");
        counts.entry(name).or_default()[usize::from(next.is_err())] += 1;
        let next = match next {
            Ok(next) => next,
            Err(_) if name == "edit" => continue,
            Err(error) => panic!("{place}: {error}\n{base}"),
        };
        if name != "edit" {
            assert_eq!(laid_down(&next), laid_down(&base), "{place}");
        }
        base = next;
        assert_eq!(Knowledge::of(&base), declared, "{place}");
        assert!(!skips_a_stage(&base), "{place}");
        for column in ["age", "stage"] {
            assert!(greatest_fall(column, |it| kind.answers(&base, it)) < 1e-9, "{place}: {column}\n{base}");
        }
        for (rule, class) in
            base.rules.iter().flat_map(|rule| (0..rule.points.len()).map(move |class| (rule, class)))
        {
            let (least, most) = rule.limits(class);
            assert!((least..=most).contains(&rule.points[class].value), "{place}");
        }
    }
}

/// `IRIN_SEEDS` sets the number of sequences, for a longer search.
fn run_all(kind: Kind) {
    let seeds = std::env::var("IRIN_SEEDS").map_or(12, |seeds| seeds.parse().unwrap());
    let mut counts = BTreeMap::new();
    (0..seeds).for_each(|seed| run(kind, seed, &mut counts));
    assert!(
        counts.len() == 5 && counts.values().all(|it| it[0] >= 5) && counts["edit"][1] >= 10,
        "{counts:?}"
    );
}

#[test]
fn with_two_classes() {
    run_all(Kind::TwoClasses);
}

#[test]
fn with_three_classes() {
    run_all(Kind::ThreeClasses);
}

#[test]
fn with_grades() {
    run_all(Kind::Grades);
}

#[test]
fn with_a_number() {
    run_all(Kind::Number);
}
