//! Proposals for joint rules: a parent conjunction, and one more condition.
//!
//! Sixteen parents are scanned at once, one to a vector lane. The gain here allows only for the parent, so it
//! serves to make a shortlist, which the stepwise search then judges exactly.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::conditions::offered_knots;
use super::expansion::Expansion;
use super::terms;
use crate::learn::compact::features::{Feature, Literal, Shape};
use crate::learn::compact::model::{Conjunction, conjunction};
use crate::learn::compact::prices::Prices;
use crate::learn::compact::vector::{Chunk, Panel, WIDTH};
use crate::simd::dispatch;

/// Beyond this many categories, a joint rule is offered only the sets that are already in use.
const MOST_CATEGORIES: usize = 32;

/// The present terms, each with a condition left out, and the opposites of the lone conditions.
pub fn parents(expansion: &Expansion<'_>) -> Vec<Conjunction> {
    let mut parents = Vec::new();
    for literals in expansion.score.terms[1..].iter().map(|term| &term.conjunction) {
        parents.push(literals.clone());
        match literals.as_slice() {
            [lone] => parents.push(vec![lone.opposite()]),
            _ => {
                parents.extend((0..literals.len()).map(|at| [&literals[..at], &literals[at + 1..]].concat()))
            }
        }
    }
    parents.retain(|parent| parent[0].shape != Shape::Gap);
    parents.sort();
    parents.dedup();
    parents
}

/// Conditions that split an attribute's rows, as parents for interactions that have no effect of their own.
pub fn splits(attribute: usize, feature: &Feature) -> Vec<Conjunction> {
    let literals: Vec<Literal> = if feature.has_terms() {
        feature.term_literals(attribute).take(3).collect()
    } else if feature.attribute.ordered {
        let share = |members: &[u32]| members.iter().map(|&it| feature.means[it as usize]).sum::<f64>();
        let evenest = feature.cuts().min_by(|a, b| (share(a) - 0.5).abs().total_cmp(&(share(b) - 0.5).abs()));
        evenest.map(|members| Literal::set(attribute, members, feature.categories())).into_iter().collect()
    } else if feature.is_numeric() {
        let mut ends = (0..feature.knots.len()).filter(|&at| feature.knots[at].depth == 0);
        let trend = ends.next().zip(ends.next());
        trend.map(|(from, to)| Literal::new(attribute, Shape::Ramp(from, to))).into_iter().collect()
    } else {
        let mut commonest: Vec<u32> = (0..feature.categories() as u32).collect();
        commonest.sort_by(|&a, &b| feature.means[b as usize].total_cmp(&feature.means[a as usize]));
        commonest.truncate(feature.categories().saturating_sub(1).min(3));
        commonest.into_iter().map(|it| Literal::set(attribute, vec![it], feature.categories())).collect()
    };
    literals.into_iter().map(|literal| vec![literal]).collect()
}

/// The most promising extensions of the parents by the attributes, each with the condition both ways round.
pub fn extensions(
    expansion: &Expansion<'_>,
    prices: &Prices<'_>,
    parents: &[Conjunction],
    attributes: &[usize],
    most: usize,
) -> Vec<Conjunction> {
    let panels: Vec<Panel> = (expansion.map(&parents.chunks(WIDTH).collect::<Vec<_>>(), |parents| {
        Panel::of(&parents.iter().map(|it| expansion.matches(it)).collect::<Vec<_>>())
    }))
    .concat();
    let unpaid = |parent: &Conjunction| {
        parent.iter().map(|it| prices.attribute(it.attribute)).sum::<f64>()
            + parent.len() as f64 * prices.extra_condition()
    };
    let present: Vec<bool> = parents.iter().map(|parent| expansion.score.has(parent)).collect();
    // An extension of a present term may take its place, and then pays for only one condition.
    let parent_prices: Vec<f64> = (parents.iter().zip(&present))
        .map(
            |(parent, &present)| {
                if present { unpaid(parent).midpoint(prices.extra_condition()) } else { unpaid(parent) }
            },
        )
        .collect();
    let scans =
        expansion.map(attributes, |&attribute| match expansion.cases.features[attribute].has_terms() {
            true => terms::scan(expansion, prices, parents, attribute),
            false => scan(expansion, prices, &panels, attribute),
        });
    let mut found = Vec::new();
    for (&attribute, scan) in attributes.iter().zip(scans) {
        for (at, (gain, shape)) in scan.into_iter().take(parents.len()).enumerate() {
            if parents[at].iter().all(|it| it.attribute != attribute) {
                found.push((
                    gain - prices.attribute(attribute) - parent_prices[at],
                    at,
                    Literal::new(attribute, shape),
                ));
            }
        }
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    // Two from one parent are enough, since the first to enter changes the gains of the others.
    let mut taken = vec![0; parents.len()];
    found.retain(|&(_, at, _)| {
        taken[at] += 1;
        taken[at] <= 2
    });
    let mut proposals = Vec::new();
    for (_, at, literal) in found.into_iter().take(most) {
        if parents[at].len() == 1 {
            proposals.push(conjunction([literal.clone()]));
        }
        for literal in [literal.opposite(), literal] {
            proposals.push(conjunction(parents[at].iter().cloned().chain([literal])));
        }
        if !present[at] {
            proposals.push(conjunction(parents[at].iter().cloned()));
        }
    }
    proposals
}

/// For each parent, the best condition on one attribute, with its gain less the price of its thresholds or set.
fn scan(
    expansion: &Expansion<'_>,
    prices: &Prices<'_>,
    panels: &[Panel],
    attribute: usize,
) -> Vec<(f64, Shape)> {
    let (feature, kernels) = (&expansion.cases.features[attribute], expansion.cases.kernels);
    let knots = offered_knots(expansion, prices, attribute, &[]);
    let offers = if feature.is_numeric() {
        ramps(feature, prices, attribute, &knots)
    } else {
        sets(feature, prices, attribute)
    };
    if offers.is_empty() {
        return Vec::new();
    }
    let (entries, bins) = expansion.entries(attribute, &knots, None);
    let mut best = Vec::with_capacity(panels.len() * WIDTH);
    for panel in panels {
        let histogram = kernels.quadratic_histogram(panel, &expansion.sample.gradient, &entries, bins);
        let (gains, choices) = dispatch!(kernels.0, simd => best_offers(simd, &histogram, &offers));
        best.extend(
            gains
                .into_iter()
                .zip(choices)
                .map(|(gain, at)| (f64::from(gain), offers[at as usize].shape.clone())),
        );
    }
    best
}

/// A condition, with what the scan needs to know of it.
struct Offer {
    shape: Shape,
    /// For a ramp, its last bin, and the share of its width that lies before that. Ramps that start at one knot
    /// come in order of width, so each follows from the one before.
    extends: (usize, f32),
    mean: f32,
    ridge: f32,
    price: f32,
}

impl Offer {
    fn new(
        feature: &Feature,
        prices: &Prices<'_>,
        literal: Literal,
        extends: (usize, f32),
        price: f64,
    ) -> Self {
        let ridge = (prices.ridge * prices.stiffness(literal.attribute, &literal.shape)) as f32;
        Self {
            mean: feature.mean_match(&literal) as f32,
            shape: literal.shape,
            extends,
            ridge,
            price: price as f32,
        }
    }
}

fn ramps(feature: &Feature, prices: &Prices<'_>, attribute: usize, knots: &[usize]) -> Vec<Offer> {
    let mut offers = Vec::new();
    for (low, &from) in knots.iter().enumerate() {
        for (high, &to) in knots.iter().enumerate().skip(low + 1) {
            let width = |end: usize| feature.positions[end] - feature.positions[from];
            let price = prices.unpaid_knot(attribute, from) + prices.unpaid_knot(attribute, to);
            let extends = (high, width(knots[high - 1]) / width(to));
            offers.push(Offer::new(
                feature,
                prices,
                Literal::new(attribute, Shape::Ramp(from, to)),
                extends,
                price,
            ));
        }
    }
    offers
}

fn sets(feature: &Feature, prices: &Prices<'_>, attribute: usize) -> Vec<Offer> {
    let categories = feature.categories();
    let singles = if (2..=MOST_CATEGORIES).contains(&categories) { categories as u32 } else { 0 };
    let new: Vec<Vec<u32>> = match feature.attribute.ordered {
        true => feature.cuts().take(singles as usize).collect(),
        false => (0..singles).map(|it| vec![it]).collect(),
    };
    let new =
        new.into_iter().map(|it| (Literal::set(attribute, it, categories).shape, prices.set(attribute, 1)));
    let used = prices.sets(attribute).into_iter().map(|shape| (shape.clone(), 0.0));
    let offer = |(shape, price)| Offer::new(feature, prices, Literal::new(attribute, shape), (0, 0.0), price);
    used.chain(new).map(offer).collect()
}

/// For each lane, the greatest gain less price, and the position of the offer that has it.
#[inline(always)]
fn best_offers<S: Simd>(simd: S, histogram: &[[Chunk; 5]], offers: &[Offer]) -> ([f32; WIDTH], [f32; WIDTH]) {
    let (zero, last) = (f32x16::splat(simd, 0.0), histogram.len() - 1);
    let (gap_gradient, gap_curvature) = (histogram[last][0].load(simd), histogram[last][2].load(simd));
    // For each bin, the sums of g x, h u x and h x² where x is the parent times the ramp across that bin.
    let (mut across, mut gradient, mut curvature) = (vec![[zero; 3]; last], zero, zero);
    for (across, sums) in across.iter_mut().zip(histogram).rev() {
        *across =
            [gradient + sums[1].load(simd), curvature + sums[3].load(simd), curvature + sums[4].load(simd)];
        gradient += sums[0].load(simd);
        curvature += sums[2].load(simd);
    }
    let inverse = f32x16::splat(simd, 1.0) / (curvature + gap_curvature + 1e-3);
    let parent = (gradient + gap_gradient) * inverse;

    let (mut best, mut choice, mut sums) = (f32x16::splat(simd, f32::MIN), zero, [zero; 3]);
    for (at, offer) in offers.iter().enumerate() {
        if let Shape::Set(members) = &offer.shape {
            sums = [zero; 3];
            for &member in members.iter() {
                sums[0] += histogram[member as usize][0].load(simd);
                sums[1] += histogram[member as usize][2].load(simd);
            }
            sums[2] = sums[1];
        } else {
            let ([gradient, linear, square], old) = (across[offer.extends.0], offer.extends.1);
            let new = 1.0 - old;
            sums = [
                sums[0].mul_add(old, gradient * new),
                sums[1].mul_add(old, linear * new),
                sums[2].mul_add(old * old, linear.mul_add(2.0 * old * new, square * (new * new))),
            ];
        }
        let linear = gap_curvature.mul_add(offer.mean, sums[1]);
        let gradient = gap_gradient.mul_add(offer.mean, sums[0]) - parent * linear;
        let square = gap_curvature.mul_add(offer.mean * offer.mean, sums[2]) - linear * linear * inverse;
        let gain = (gradient * gradient / (square.max(0.0) + offer.ridge)).mul_add(0.5, -offer.price);
        let improves = gain.simd_gt(best);
        (best, choice) =
            (improves.select(gain, best), improves.select(f32x16::splat(simd, at as f32), choice));
    }
    (best.to_array(), choice.to_array())
}
