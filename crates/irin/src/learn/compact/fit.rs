//! One fit, from a data set to a checked base.

use std::borrow::Cow;

use fearless_simd::Level;

use super::cases::Cases;
use super::given::{GivenTerm, given_terms};
use super::kernels::Kernels;
use super::refits::{Refit, search_and_refit};
use super::search::{Problem, Search};
use super::settings::trends_in;
use super::start::{Start, merge};
use super::target::{Numbers, Target};
use super::whole::Units;
use super::{CheckedCompact, Compact, Constants, finish, round, unseen, verdict};
use crate::base::{Activation, Definition, Outcome, Quantity, Review, Rule, Verdict};
use crate::evaluate::OutOfFoldEstimates;
use crate::infer::{Input, Inputs};
use crate::learn::describe::{describe, outcome};
use crate::learn::retrain::in_classes_of;
use crate::learn::rounding::to_power;
use crate::learn::support::with_support;
use crate::learn::{Knowledge, stated};
use crate::{Dataset, Error, Monitor, Result, RuleBase};

/// One form of the target, with the given rules in its points.
struct Form {
    target: Target,
    rules: Vec<Rule>,
    terms: Vec<Vec<GivenTerm>>,
}

pub(super) fn fit(
    learner: &CheckedCompact,
    level: Level,
    data: &Dataset<'_>,
    monitor: &dyn Monitor,
) -> Result<RuleBase> {
    let (settings, counted) = (&learner.settings, data.counted_rows()?);
    let original = settings.start.as_deref();
    let data = original.map_or(Ok(Cow::Borrowed(&*counted)), |start| in_terms_of(start, &counted))?;
    let solved = original.map(|original| stated::solve_before(original, &data)).transpose()?;
    let original = solved.as_ref();
    let mut base = frame(settings, &data)?;
    let start = original.map(|original| Start::new(original, &mut base)).transpose()?;
    let cases = Cases::new(Kernels(level), &base, &data)?;
    let mut forms = forms(&base, &data, &cases, start.as_ref(), original)?;
    let given: Vec<Vec<Rule>> = forms.iter_mut().map(|form| std::mem::take(&mut form.rules)).collect();

    let taken = given[0].iter().filter(|rule| !rule.conditions.is_empty()).count();
    let most_rules = settings.most_rules(cases.scored.len()).map(|most| most.saturating_sub(taken));
    let (declared, most_conditions) = (&trends_in(&base), settings.max_conditions);
    let usual = &learner.constants[usize::from(base.outcome != Outcome::Classes)];
    let sparse = usual[0].sparse(cases.total_weight()).filter(|_| cases.scored.len() > 1);
    // Each choice is a form with its constants, from the shortest page on.
    let mut choices: Vec<(usize, Vec<&Constants>)> =
        (0..forms.len()).map(|form| (form, usual.iter().collect())).collect();
    choices.extend(
        sparse.as_ref().map(|sparse| (0, [sparse].into_iter().chain(usual).take(usual.len()).collect())),
    );
    let problems = choices.iter().map(|(form, all)| {
        let Form { target, terms: given, .. } = &forms[*form];
        let problem = |&constants| Problem {
            cases: &cases,
            target,
            given,
            constants,
            declared,
            most_rules,
            most_conditions,
        };
        all.iter().map(problem).collect()
    });
    let problems: Vec<Vec<Problem<'_>>> = problems.collect();
    let (choice, mut search, refits) = search_and_refit(&problems, settings.seed, monitor)?;

    let (units, mut given) = (round::units(&mut search), given[choices[choice].0].clone());
    if let Some(start) = &start {
        base.reviews = reviews(&base, start, &mut search, &given, units);
        let is_contradicted = |rule: &usize| {
            base.reviews.iter().any(|it| it.rule == given[*rule].id && it.verdict == Verdict::Contradicted)
        };
        search.weaken((0..given.len()).filter(is_contradicted).collect(), monitor)?;
    }
    search.fit_coefficients();
    finish::finish(&mut base, &mut search, units, &refits, &mut given);
    merge(&mut base, given, units);
    let base = measure(stated::keep_after(base, &data)?, &data)?;
    // Rules that were learned may have seen these very rows, and would then flatter every refit.
    let has_seen = original.is_some_and(|original| original.trained_on.is_some());
    Ok(if has_seen { base } else { validated(base, &search, &refits) })
}

/// The data with the classes of the base to grow from, in its order unless the data's are grades.
fn in_terms_of<'d, 'a>(start: &RuleBase, data: &'d Dataset<'a>) -> Result<Cow<'d, Dataset<'a>>> {
    let name = data.target_name();
    match (data.labels().is_ok(), start.quantity().is_some()) {
        (false, false) if start.utilities().is_none() => Err(Error::data(format!(
            "the column {name:?} holds numbers, but the model's classes have no utilities to say what they are worth"
        ))),
        (true, is_number) if is_number || !data.is_ordered() => {
            let relabelled = in_classes_of(start, data)?;
            Ok(Cow::Owned(if start.has_grades() { relabelled.ordered()? } else { relabelled }))
        }
        _ => Ok(Cow::Borrowed(data)),
    }
}

/// All of the definition but its rules.
fn frame(settings: &Compact, data: &Dataset<'_>) -> Result<Definition> {
    let mut base = Definition { activation: Activation::Points, outcome: outcome(data)?, ..describe(data)? };
    set_shares(&mut base, data);
    base.positive = settings.positive_in(&base, data.is_ordered())?;
    if let Some(start) = &settings.start {
        // Knowledge of a column that the table lacks and no rule reads has nothing to bear on.
        let mut known = Knowledge::of(start);
        known.facts.retain(|(column, _)| {
            let is_part =
                start.attributes.iter().position(|it| it.name == *column).and_then(|it| start.part_of(it));
            is_part.is_some() || data.table().names().contains(column)
        });
        known.declare_for(&mut base, data)?;
        let tables = start.earlier_tables.iter().copied().chain(start.trained_on);
        base.earlier_tables = tables.filter(|&table| Some(table) != base.trained_on).collect();
        let same_classes = base.classes.iter().map(|it| &it.name).eq(start.classes.iter().map(|it| &it.name));
        base.error_costs = if same_classes { start.error_costs.clone() } else { Default::default() };
    }
    settings.knowledge.declare_for(&mut base, data)?;
    Ok(base)
}

fn forms(
    base: &Definition,
    data: &Dataset<'_>,
    cases: &Cases,
    start: Option<&Start<'_>>,
    original: Option<&RuleBase>,
) -> Result<Vec<Form>> {
    // Points that are given for a number fix its scale.
    let targets = match original.and_then(|it| it.quantity()).zip(base.quantity()) {
        Some((given, own)) => {
            let quantity = Quantity { scale: given.scale, ..own.clone() };
            vec![Target::Numbers(Numbers::new(quantity, data, &cases.rows))]
        }
        None => Target::candidates(base, data, &cases.rows),
    };
    let form = |target: Target| {
        let Some(start) = start else { return Ok(Form { target, rules: Vec::new(), terms: Vec::new() }) };
        let rules = start.rules(base, cases, &target)?;
        let terms = given_terms(base, &rules, &Inputs::bind(base, data.table())?, cases, target.per_point());
        Ok(Form { target, rules, terms })
    };
    targets.into_iter().map(form).collect()
}

fn reviews(
    base: &Definition,
    start: &Start<'_>,
    search: &mut Search<'_>,
    given: &[Rule],
    units: Units,
) -> Vec<Review> {
    let each = given.iter().zip(verdict::estimates(search, given, units)).enumerate();
    let review = |(position, (rule, estimate)): (usize, (&Rule, _))| {
        let class = base.scored_class().unwrap_or_else(|| rule.leading_class());
        let stated = rule.points[class].value;
        (!rule.conditions.is_empty() && stated != 0.0).then(|| Review {
            rule: rule.id.clone(),
            verdict: verdict::verdict(stated, estimate),
            class: base.scored_class().is_none().then(|| base.classes[class].name.clone()),
            stated,
            estimate,
            given_as: start.given_as(base, position),
        })
    };
    each.filter_map(review).collect()
}

/// Gives each class its share of the rows' weight.
pub(in crate::learn) fn set_shares(base: &mut Definition, data: &Dataset<'_>) {
    let Ok(labels) = data.labels() else { return };
    let mut weights = vec![0.0; base.classes.len()];
    for (row, &code) in labels.codes.iter().enumerate() {
        weights[code as usize] += data.weight(row);
    }
    let total: f64 = weights.iter().sum();
    for (class, weight) in base.classes.iter_mut().zip(weights) {
        class.share = Some(to_power(weight / total, -6));
    }
}

/// Adds what is counted on all the rows: each rule's support, and each attribute's gaps and importance.
fn measure(base: Definition, data: &Dataset<'_>) -> Result<RuleBase> {
    let base = with_support(base, data)?;
    let (importances, inputs) = (base.importances(data.table())?, Inputs::bind(&base, data.table())?);
    let mut base = base.into_definition();
    for (position, (attribute, importance)) in base.attributes.iter_mut().zip(importances).enumerate() {
        attribute.importance = Some(to_power(importance, -3));
        if let Some(gaps) = attribute.not_known.as_mut().and_then(|it| it.gaps.as_mut()) {
            gaps.rows =
                (0..data.rows()).filter(|&row| inputs.get(row, position) == Input::Missing).count() as f64;
        }
    }
    RuleBase::new(base)
}

/// The base with the refits' score on the rows that they left out.
fn validated(base: RuleBase, search: &Search<'_>, refits: &[Refit]) -> RuleBase {
    let (cases, rows) = (search.problem.cases, || unseen::all_rows(refits));
    let Some(numbers) = search.problem.target.numbers() else {
        return base.validated_by(&unseen::out_of_fold(cases, refits));
    };
    base.validated_by_estimates(&OutOfFoldEstimates {
        folds: refits.len(),
        outcomes: rows().map(|(row, ..)| numbers.ends[row]).collect(),
        weights: rows().map(|(_, weight, _)| weight).collect(),
        groups: unseen::groups(cases, refits),
        estimates: rows().map(|(.., score)| numbers.estimate(score)).collect(),
    })
}
