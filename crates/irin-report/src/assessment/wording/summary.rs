//! The sentences that lead every output.

use irin::wording::{count, number, percent, series, significant};
use irin_evidence::assessment::{
    AlternativeOutcome, Challenger, Conflict, Draws, Finding, Goal, Investigation, Judgement, Outcome,
    Prospect, Topic,
};

use super::values::{Figures, chance, judgement, leaf, some_names};

/// A sentence names at most this many values, alternatives or steps, and counts any more.
const MOST_NAMED: usize = 3;

/// Three sentences: which alternative is best, whether that could change and to which, and what to investigate
/// first. With one alternative: its utility, how far that could move, and what to investigate first.
pub fn summary(outcome: &Outcome) -> [String; 3] {
    let figures = Figures::of(&outcome.grades);
    let [best, change] = match &outcome.alternatives[..] {
        [only] => alone(outcome, only, figures),
        _ => [best(outcome, figures), change(outcome, figures) + &without_experts(outcome)],
    };
    [best, change, investigate(outcome, figures)].map(|sentence| sentence + ".")
}

fn alone(outcome: &Outcome, only: &AlternativeOutcome, figures: Figures) -> [String; 2] {
    let beliefs = outcome.grades.iter().zip(only.beliefs.iter().copied()).filter(|it| it.1 > 0.0);
    let greatest = beliefs.clone().map(|it| it.1).fold(0.0, f64::max);
    let likeliest: Vec<&String> = beliefs.filter(|it| it.1 > greatest - 1e-12).map(|it| &it.0.name).collect();
    let most = match &likeliest[..] {
        [] => "no belief in any grade".into(),
        [grade] => format!("most belief in {grade} ({})", significant(greatest, 2)),
        grades => {
            format!("most belief in {} ({} each)", some_names(grades, MOST_NAMED), significant(greatest, 2))
        }
    };
    let [floor, ceiling] = figures.range(only.utility);
    let range = match outcome.decision.unknowns {
        0 => "Nothing is unknown, so only other weights or judgements could change that".into(),
        _ => format!("However the unknowns turn out, it stays between {floor} and {ceiling}"),
    };
    [format!("The utility of {} is {}, with {most}", only.name, figures.one(only.utility.mean)), range]
}

fn best(outcome: &Outcome, figures: Figures) -> String {
    let [first, second] = [0, 1].map(|place| &outcome.alternatives[place]);
    if outcome.decision.best.len() > 1 {
        let names = some_names(&outcome.decision.best, MOST_NAMED);
        return format!("{names} tie for best, with a utility of {}", figures.one(first.utility.mean));
    }
    let [own, other] = figures.apart([first.utility.mean, second.utility.mean]);
    format!("{} is best, with a utility of {own} against {other} for {}", first.name, second.name)
}

fn with_prospect(outcome: &Outcome, prospect: Prospect) -> impl Iterator<Item = &String> {
    outcome.alternatives.iter().filter(move |it| it.prospect == prospect).map(|it| &it.name)
}

fn change(outcome: &Outcome, figures: Figures) -> String {
    let decision = &outcome.decision;
    if let Some(challenger) = decision.challengers.first() {
        return could_change(outcome, challenger);
    }
    if !decision.settled {
        let undecided: Vec<_> = with_prospect(outcome, Prospect::Undecided).collect();
        let who = if undecided.is_empty() { "another".into() } else { some_names(&undecided, MOST_NAMED) };
        return format!(
            "No way was found for the unknowns to change that, but a win for {who} is not ruled out"
        );
    }
    if decision.unknowns == 0 {
        return "Nothing is unknown, so only other weights or judgements could change that".into();
    }
    let rivals = outcome.alternatives.iter().filter(|it| it.prospect != Prospect::Best);
    let highest = rivals.max_by(|left, right| left.utility.ceiling.total_cmp(&right.utility.ceiling));
    let reason = highest.map(|it| {
        [&figures.range(outcome.alternatives[0].utility)[0], &figures.range(it.utility)[1]].map(String::clone)
    });
    match reason.filter(|[floor, ceiling]| floor.parse::<f64>().ok() >= ceiling.parse().ok()) {
        Some([floor, ceiling]) if decision.best.len() == 1 => format!(
            "What is unknown cannot change that: {} stays at {floor} or more, and no other can pass {ceiling}",
            decision.best[0]
        ),
        _ => "What is unknown cannot change that".into(),
    }
}

fn could_change(outcome: &Outcome, challenger: &Challenger) -> String {
    let (name, witness) = (&challenger.alternative, &challenger.witness);
    let chance: String =
        outcome.alternatives.iter().filter(|it| it.name == *name).map(|it| chance(outcome, it)).collect();
    let finding = |Finding { topic, value }: &Finding| {
        let text = judgement(value, &outcome.grades);
        let is_split = matches!(value, Judgement::Beliefs { upper, .. } if upper.iter().filter(|&&it| it > 0.0).count() > 1);
        format!("{} is {}", subject(topic), if is_split { format!("{{{text}}}") } else { text })
    };
    let condition = match witness.len() {
        ..=MOST_NAMED => series(&witness.iter().map(finding).collect::<Vec<_>>(), "and"),
        many => format!("{many} of the unknowns go its way"),
    };
    let mut others: Vec<&String> =
        outcome.decision.challengers[1..].iter().map(|it| &it.alternative).collect();
    let unlisted: Vec<_> =
        with_prospect(outcome, Prospect::Could).filter(|it| *it != name && !others.contains(it)).collect();
    others.extend(unlisted);
    let others =
        if others.is_empty() { String::new() } else { format!("; so could {}", some_names(&others, 2)) };
    let wins = if outcome.decision.best.contains(name) { "win outright" } else { "win instead" };
    format!("{name} could {wins} ({chance} chance), for example if {condition}{others}")
}

fn without_experts(outcome: &Outcome) -> String {
    let Some(without) = outcome.experts.iter().find(|it| it.changes_winner) else { return String::new() };
    let result = if without.best.len() > 1 { "would tie" } else { "would be best" };
    format!(
        "; without the opinions of {}, {} {result}",
        without.expert,
        some_names(&without.best, MOST_NAMED)
    )
}

fn subject(topic: &Topic) -> String {
    format!("{} for {}", leaf(topic), topic.alternative)
}

fn investigate(outcome: &Outcome, figures: Figures) -> String {
    let several = outcome.alternatives.len() > 1;
    if let Some(first) = outcome.decision.questions.first() {
        let what = if several { subject(&first.topic) } else { leaf(&first.topic) };
        let whose = if several { format!("{}'s", first.topic.alternative) } else { "the".into() };
        let [lowest, highest] = figures.apart([first.lowest, first.highest]);
        let alone = if several && first.gain <= Some(0.0) {
            ", though it will take more to settle the choice"
        } else {
            ""
        };
        return format!(
            "Investigate {what} first: it alone could put {whose} utility anywhere from {lowest} to {highest}{alone}"
        );
    }
    let nothing = match (several, outcome.decision.best.len()) {
        (false, _) => "Nothing is left to investigate",
        (true, 1) => "Nothing needs investigating to make this choice",
        (true, _) => "No investigation can break the tie",
    };
    // Within a group of an alternative that loses anyway, criteria that differ are no news.
    let matters = |it: &&Conflict| {
        it.between_experts || it.criterion.is_none() || outcome.decision.best.contains(&it.alternative)
    };
    let Some(conflict) = outcome.conflicts.iter().find(matters) else { return nothing.into() };
    let [first, second] = conflict.sides.each_ref().map(|side| &side.name);
    let about = conflict.criterion.as_ref().map_or_else(String::new, |criterion| format!("{criterion} for "));
    format!("{nothing}, but note that {first} and {second} conflict on {about}{}", conflict.alternative)
}

/// What the range and the chances mean, and where the chances come from.
pub fn notes(outcome: &Outcome) -> Vec<String> {
    let (figures, mut notes) = (Figures::of(&outcome.grades), Vec::new());
    if outcome.decision.unknowns > 0 {
        notes.push(
            "The floor and the ceiling hold however the gaps and intervals turn out, all together.".into(),
        );
    }
    let slack = figures.one(outcome.alternatives.iter().map(|it| it.utility.slack).fold(0.0, f64::max));
    if slack != figures.one(0.0) {
        notes.push(format!("They may lie up to {slack} beyond what can be reached."));
    }
    if let Some(draws) = outcome.decision.draws {
        let hopeless: Vec<_> = with_prospect(outcome, Prospect::Cannot).collect();
        notes.extend(
            (!hopeless.is_empty()).then(|| format!("{} cannot win.", some_names(&hopeless, MOST_NAMED))),
        );
        // Twice the greatest standard error of a share.
        let margin = count((100.0 / (draws.count as f64).sqrt()).ceil() as usize, "point");
        let margin =
            if draws.exhaustive { String::new() } else { format!(", and are good to about {margin}") };
        notes.push(format!("The chances come from {}{margin}.", cases(draws)));
        notes.push(
            "Independently, each gap turns out to be one grade, any being as likely, and each interval is uniform.".into(),
        );
    }
    notes
}

fn cases(Draws { count, seed, exhaustive }: Draws) -> String {
    if exhaustive { format!("all {count} possible cases") } else { format!("{count} draws with seed {seed}") }
}

/// One sentence on what a plan buys.
pub fn plan_summary(plan: &Investigation) -> String {
    let budget = number(plan.budget);
    let named = |name: fn(&Topic) -> String| {
        some_names(&plan.steps.iter().map(|step| name(&step.topic)).collect::<Vec<_>>(), MOST_NAMED)
    };
    if let [first, rest @ ..] = &plan.steps[..] {
        let alternative = &first.topic.alternative;
        let is_one = rest.iter().all(|step| step.topic.alternative == *alternative);
        let steps = if is_one { format!("{} for {alternative}", named(leaf)) } else { named(subject) };
        return format!("With a budget of {budget}, investigate {steps}.");
    }
    match plan.goal {
        Goal::Decision if plan.draws.is_none() => "Spend nothing: no finding can change the choice.".into(),
        Goal::Decision => format!("Nothing was found to improve the choice within a budget of {budget}."),
        Goal::Ignorance => format!("Nothing was found to cut the ignorance within a budget of {budget}."),
    }
}

/// What a plan gains, and whether it is known to be the best.
pub(super) fn plan_effect(plan: &Investigation) -> Vec<String> {
    let (cost, [before, after]) = (number(plan.cost), [plan.before, plan.after].map(|it| significant(it, 3)));
    let effect = match plan.chance_right {
        _ if plan.steps.is_empty() => Vec::new(),
        Some(chances) => {
            let exhaustive = plan.draws.is_some_and(|draws| draws.exhaustive);
            let [now, then] = chances.map(|it| percent(if exhaustive { it } else { it.min(1.0 - 1e-9) }));
            vec![
                format!(
                    "This costs {cost} and cuts the expected loss from choosing wrongly from {before} to {after}."
                ),
                format!("The chance of choosing the best goes from {now} to {then}."),
            ]
        }
        None => vec![
            format!("This costs {cost} and cuts the mean ignorance from {before} to {after}."),
            "That takes each leaf to be completed in proportion to its beliefs.".into(),
        ],
    };
    let best = match (plan.exact, plan.goal, plan.draws) {
        (false, ..) => {
            Some("There are too many affordable plans to try them all, so a better one may exist.".into())
        }
        (true, Goal::Ignorance, _) => Some("No affordable plan leaves less ignorance.".into()),
        (true, Goal::Decision, draws) => {
            draws.map(|it| format!("No affordable plan does better over {}.", cases(it)))
        }
    };
    effect.into_iter().chain(best).collect()
}
