//! The best condition on one attribute: for a new rule of its own, or in place of a present one.

use super::Change;
use super::expansion::Expansion;
use super::profile::{Gain, Profile, Replacement, add_scaled};
use super::terms;
use super::trends::Trends;
use crate::learn::compact::features::{Literal, Shape};
use crate::learn::compact::model::{Conjunction, conjunction};
use crate::learn::compact::prices::Prices;
use crate::learn::compact::vector::Vector;

/// The knots to try: the coarse ones, those in use, and the neighbours of those in `near`. If too many are in use,
/// only this score's count.
pub fn offered_knots(
    expansion: &Expansion<'_>,
    prices: &Prices<'_>,
    attribute: usize,
    near: &[usize],
) -> Vec<usize> {
    const MOST_SHARED: usize = 48;
    const STEPS: [usize; 11] = [0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32];
    let (knots, uses) = (&expansion.cases.features[attribute].knots, prices.knot_uses(attribute));
    // Pairs of knots are scanned, so offering those of very many classes to each would take cubic time.
    let shared = uses.iter().filter(|&&uses| uses > 0).count() <= MOST_SHARED;
    let mut offered: Vec<bool> =
        knots.iter().zip(uses).map(|(knot, &uses)| knot.coarse || (shared && uses > 0)).collect();
    let own = expansion.score.terms.iter().flat_map(|term| &term.conjunction);
    for (from, to) in own.filter(|it| it.attribute == attribute).filter_map(|it| it.shape.ends()) {
        (offered[from], offered[to]) = (true, true);
    }
    for at in
        near.iter().flat_map(|&knot| STEPS.map(|step| [knot.saturating_sub(step), knot + step])).flatten()
    {
        offered[at.min(knots.len() - 1)] = true;
    }
    (0..knots.len()).filter(|&at| offered[at]).collect()
}

/// Calls `visit` with each rule on offer for one attribute alone, its gain, and the price of its thresholds or set.
pub fn visit_new_rules(
    expansion: &Expansion<'_>,
    prices: &Prices<'_>,
    attribute: usize,
    mut visit: impl FnMut(&dyn Fn() -> Literal, Gain, f64),
) {
    let feature = &expansion.cases.features[attribute];
    let knots = offered_knots(expansion, prices, attribute, &[]);
    let profile = Profile::new(expansion, attribute, &knots, None);
    let ridge = |shape: &Shape| prices.ridge * prices.stiffness(attribute, shape);
    for (low, &from) in knots.iter().enumerate() {
        for (high, &to) in knots.iter().enumerate().skip(low + 1) {
            let shape = Shape::Ramp(from, to);
            let gain =
                profile.ramp(low, high, ridge(&shape), |other| prices.overlap(attribute, &shape, other));
            let price = prices.unpaid_knot(attribute, from) + prices.unpaid_knot(attribute, to);
            visit(&|| Literal::new(attribute, shape.clone()), gain, price);
        }
    }
    let ridge = ridge(&Shape::Gap);
    if feature.has_gaps {
        visit(&|| Literal::new(attribute, Shape::Gap), profile.gap(ridge), prices.constants.gap);
    }
    if feature.has_terms() {
        let price = prices.constants.set * (feature.attribute.terms.len() as f64).ln();
        let gains = terms::gains(expansion, prices, attribute);
        return gains.into_iter().for_each(|(literal, gain)| visit(&|| literal.clone(), gain, price));
    }
    if feature.categories() < 2 {
        return;
    }
    if feature.attribute.ordered {
        let used = prices.sets(attribute);
        for members in feature.cuts() {
            let literal = Literal::set(attribute, members.clone(), feature.categories());
            let price =
                if used.contains(&&literal.shape) { 0.0 } else { prices.set(attribute, members.len()) };
            visit(&|| literal.clone(), profile.set(&profile.sum(&members), ridge), price);
        }
        return;
    }
    // The cuts of the categories in order of their effect, each category by itself, and the sets in use.
    let categories = feature.categories();
    let effects: Vec<f64> = (0..categories).map(|it| profile.effect(it, ridge.max(1.0))).collect();
    let mut order: Vec<u32> = (0..categories as u32).collect();
    order.sort_by(|&a, &b| effects[b as usize].total_cmp(&effects[a as usize]));
    let mut offer = |members: &[u32], sum: &[f64], price: f64| {
        visit(&|| Literal::set(attribute, members.to_vec(), categories), profile.set(sum, ridge), price);
    };
    let mut sum = profile.sum(&order[..1]);
    for count in 2..categories - 1 {
        add_scaled(&mut sum, 1.0, profile.part(order[count - 1] as usize));
        offer(&order[..count], &sum, prices.set(attribute, count));
    }
    let single = prices.set(attribute, 1);
    for category in usize::from(categories == 2)..categories {
        offer(&[category as u32], profile.part(category), single);
    }
    for shape in prices.sets(attribute) {
        let Shape::Set(members) = shape else { continue };
        offer(members, &profile.sum(members), 0.0);
    }
}

/// The best new rule on one attribute alone, with its gain less its price.
pub fn new_rule(
    expansion: &Expansion<'_>,
    prices: &Prices<'_>,
    trends: Trends<'_>,
    attribute: usize,
) -> Option<(f64, Literal)> {
    let mut best: Option<(f64, Literal)> = None;
    visit_new_rules(expansion, prices, attribute, |literal, gain, price| {
        let net = gain.nats - price - prices.attribute(attribute);
        if best.as_ref().is_none_or(|best| net > best.0) {
            let rule = [literal()];
            if trends.allow(&rule, gain.coefficient) && !expansion.score.has(&rule) {
                best = rule.into_iter().next().map(|literal| (net, literal));
            }
        }
    });
    best
}

/// A condition, and the positions of some terms that hold it or its opposite.
pub struct Holders {
    pub literal: Literal,
    pub terms: Vec<usize>,
}

/// Each condition of each term by itself, and then with all the terms that share it.
pub fn holders(expansion: &Expansion<'_>) -> Vec<Holders> {
    let (mut alone, mut shared) = (Vec::new(), Vec::<Holders>::new());
    for (position, term) in expansion.score.terms.iter().enumerate() {
        for own in term.conjunction.iter().filter(|it| it.shape != Shape::Gap) {
            let (literal, feature) =
                (Literal::new(own.attribute, own.shape.clone()), &expansion.cases.features[own.attribute]);
            if feature.knots.len().max(feature.categories()) <= 2 {
                continue;
            }
            match shared.iter_mut().find(|it| it.literal == literal) {
                Some(holders) => holders.terms.push(position),
                None => shared.push(Holders { literal: literal.clone(), terms: vec![position] }),
            }
            alone.push(Holders { literal, terms: vec![position] });
        }
    }
    alone.extend(shared.into_iter().filter(|it| it.terms.len() > 1));
    alone
}

/// The best change to the thresholds or the set of a condition. Its gain does not yet allow for prices.
pub fn replacement(expansion: &Expansion<'_>, prices: &Prices<'_>, holders: &Holders) -> Option<Change> {
    let (score, kernels, attribute) = (&expansion.score, expansion.cases.kernels, holders.literal.attribute);
    let zeros = || Vector::filled(expansion.rows(), 0.0);
    let mut old = Replacement { factor: zeros(), rest: None, constraint: vec![0.0; score.terms.len()] };
    let length: f64 = holders.terms.iter().map(|&at| score.coefficients[at].powi(2)).sum();
    // The new column's ridge is fixed + rate × the new condition's stiffness.
    let (mut fixed, mut rate) = (0.0, 0.0);
    for &at in &holders.terms {
        let (literals, coefficient) = (&score.terms[at].conjunction, score.coefficients[at]);
        let (own, others): (Conjunction, Conjunction) =
            literals.iter().cloned().partition(|it| it.attribute == attribute);
        let matches = expansion.matches(&others);
        kernels.add_scaled(
            &mut old.factor,
            if own[0].negated { -coefficient } else { coefficient },
            &matches,
        );
        if own[0].negated {
            kernels.add_scaled(old.rest.get_or_insert_with(zeros), coefficient, &matches);
        }
        old.constraint[at] = coefficient / length;
        let share = prices.ridge_share(literals.len()) * coefficient * coefficient;
        fixed += share * others.iter().map(|it| prices.stiffness(it.attribute, &it.shape)).sum::<f64>();
        rate += share;
    }
    let ridge = |shape: &Shape| fixed + rate * prices.stiffness(attribute, shape);

    let (literal, gain) = match &holders.literal.shape {
        &Shape::Ramp(from, to) => move_ramp(expansion, prices, holders, (from, to), &old, ridge),
        shape @ Shape::Set(members) if expansion.cases.features[attribute].attribute.ordered => {
            move_cut(expansion, (attribute, members), &old, ridge(shape))?
        }
        shape @ Shape::Set(members) => regroup(expansion, prices, (attribute, members), &old, ridge(shape)),
        Shape::Step(_) | Shape::Term(..) | Shape::Gap => return None,
    };
    if literal == holders.literal || gain.coefficient <= 0.0 {
        return None;
    }
    let replaced = |&at: &usize| {
        let own = |it: &Literal| Literal { negated: it.negated != literal.negated, ..literal.clone() };
        let literals: Conjunction = (score.terms[at].conjunction.iter())
            .map(|it| if it.attribute == attribute { own(it) } else { it.clone() })
            .collect();
        let sign = if matches!(&literals[..], [lone] if lone.negated) { -1.0 } else { 1.0 };
        (conjunction(literals), sign * gain.coefficient * score.coefficients[at])
    };
    Some(Change {
        removed: holders.terms.clone(),
        added: holders.terms.iter().map(replaced).collect(),
        gain: gain.nats,
    })
}

/// Climbs from the present ends, and from the best pair of offered knots, by moving one end at a time.
fn move_ramp(
    expansion: &Expansion<'_>,
    prices: &Prices<'_>,
    holders: &Holders,
    present: (usize, usize),
    old: &Replacement,
    ridge: impl Fn(&Shape) -> f64,
) -> (Literal, Gain) {
    let attribute = holders.literal.attribute;
    let (knots, uses) =
        (offered_knots(expansion, prices, attribute, &[present.0, present.1]), prices.knot_uses(attribute));
    let profile = Profile::new(expansion, attribute, &knots, Some(old));
    let price = |&at: &usize| {
        let leaving = if at == present.0 || at == present.1 { holders.terms.len() as u32 } else { 0 };
        if uses[at] > leaving { 0.0 } else { prices.knot(attribute, at) }
    };
    let knot_prices: Vec<f64> = knots.iter().map(price).collect();
    let (terms, coefficients) = (&expansion.score.terms, &expansion.score.coefficients);
    let alone = holders
        .terms
        .iter()
        .find(|&&at| terms[at].conjunction.len() == 1)
        .map_or(0.0, |&at| coefficients[at]);
    let gain = |(low, high): (usize, usize)| {
        let shape = Shape::Ramp(knots[low], knots[high]);
        profile.ramp(low, high, ridge(&shape), |other| alone * prices.overlap(attribute, &shape, other))
    };
    let net = |(low, high): (usize, usize)| match gain((low, high)) {
        Gain { nats, coefficient, .. } if coefficient > 0.0 => nats - knot_prices[low] - knot_prices[high],
        _ => f64::NEG_INFINITY,
    };
    let place = |knot: usize| knots.partition_point(|&it| it < knot);
    // A rule on this attribute alone may not run into its neighbours.
    let (mut first, mut last) = (0, knots.len() - 1);
    for term in terms.iter().filter(|_| alone != 0.0) {
        match term.conjunction[..] {
            [Literal { attribute: own, shape: Shape::Ramp(from, to), .. }] if own == attribute => {
                first = if to <= present.0 { first.max(place(to)) } else { first };
                last = if from >= present.1 { last.min(place(from)) } else { last };
            }
            _ => {}
        }
    }
    let mut best = (place(present.0), place(present.1));
    let mut best_net = net(best) + 1e-3;
    for _ in 0..3 {
        let (low, high) = best;
        let lows = (0..high).map(|it| (it, high));
        let highs = (low + 1..knots.len()).map(|it| (low, it));
        let both = (0..knots.len()).flat_map(|it| {
            // Shifted, and widened or narrowed about the middle.
            [(it, it + high - low), (it, (low + high).saturating_sub(it))]
        });
        for ends in
            lows.chain(highs).chain(both).filter(|&(low, high)| first <= low && low < high && high <= last)
        {
            let net = net(ends);
            if net > best_net {
                (best, best_net) = (ends, net);
            }
        }
        if best == (low, high) {
            break;
        }
    }
    (Literal::new(attribute, Shape::Ramp(knots[best.0], knots[best.1])), gain(best))
}

/// The best cut of ordered categories that keeps the same end of them as `present` does.
fn move_cut(
    expansion: &Expansion<'_>,
    (attribute, present): (usize, &[u32]),
    old: &Replacement,
    ridge: f64,
) -> Option<(Literal, Gain)> {
    let (profile, feature) =
        (Profile::new(expansion, attribute, &[], Some(old)), &expansion.cases.features[attribute]);
    let sets = feature.cuts().map(|upper| if present[0] == 0 { (0..upper[0]).collect() } else { upper });
    let gains = sets.map(|members: Vec<u32>| (profile.set(&profile.sum(&members), ridge), members));
    let (gain, members) =
        gains.filter(|it| it.0.coefficient > 0.0).max_by(|a, b| a.0.nats.total_cmp(&b.0.nats))?;
    Some((Literal::set(attribute, members, feature.categories()), gain))
}

/// Moves categories in or out of a set for as long as that gains.
fn regroup(
    expansion: &Expansion<'_>,
    prices: &Prices<'_>,
    (attribute, present): (usize, &[u32]),
    old: &Replacement,
    ridge: f64,
) -> (Literal, Gain) {
    let (profile, categories) = (
        Profile::new(expansion, attribute, &[], Some(old)),
        expansion.cases.features[attribute].categories(),
    );
    let (mut sum, mut count, mut inside) = (profile.sum(present), present.len(), vec![false; categories]);
    present.iter().for_each(|&member| inside[member as usize] = true);
    let mut best = profile.set(&sum, ridge).nats - prices.set(attribute, count);
    for _ in 0..3 {
        let before = best;
        for (category, inside) in inside.iter_mut().enumerate() {
            let (sign, new_count) = if *inside { (-1.0, count - 1) } else { (1.0, count + 1) };
            if new_count == 0 || new_count == categories {
                continue;
            }
            add_scaled(&mut sum, sign, profile.part(category));
            let net = profile.set(&sum, ridge).nats - prices.set(attribute, new_count);
            if net > best + 1e-3 {
                (best, count, *inside) = (net, new_count, !*inside);
            } else {
                add_scaled(&mut sum, -sign, profile.part(category));
            }
        }
        if best == before {
            break;
        }
    }
    let members = (0..).zip(inside).filter_map(|(category, inside)| inside.then_some(category)).collect();
    (Literal::set(attribute, members, categories), profile.set(&sum, ridge))
}
