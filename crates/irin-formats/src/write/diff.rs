//! A comparison of two rule bases, for people.

use irin::diff::{Change, Compared, Effect, Flip, Moved, Report};
use irin::wording::{count, significant};

use super::aligned_text;

/// The flipped rows that are shown. The report itself holds them all.
const MOST_FLIPS_SHOWN: usize = 20;

/// The changes in words and then, if there was data, the scores, the flipped rows and the rules to look at.
pub fn diff_text(report: &Report) -> String {
    let mut sections = vec![changes_in_words(&report.changes)];
    if !report.impacts.is_empty() {
        sections.push(report.impacts.iter().map(|impact| format!("{impact}.\n")).collect());
    }
    if !report.misleading.is_empty() {
        let lines: String = report.misleading.iter().map(|rule| format!("  {rule}\n")).collect();
        sections.push(format!(
            "Against its own words:\n{lines}A belief is evidence for one class over the others, and not a risk. \
             To give the risk of a rule's cases, state a rate, with a table to solve it against.\n"
        ));
    }
    sections.extend(report.effect.iter().flat_map(effect_in_words));
    sections.join("\n")
}

fn changes_in_words(changes: &[Change]) -> String {
    if changes.is_empty() {
        return "Nothing changed.\n".into();
    }
    let groups = changes.chunk_by(|a, b| (a.part, &a.name) == (b.part, &b.name)).map(|group| {
        let lines = group.iter().map(|change| match (&change.old, &change.new) {
            // Long values are easier to compare one above the other.
            (Some(old), Some(new)) if old.len() + new.len() > 70 => {
                format!("  {}\n    was {old}\n    now {new}\n", change.field)
            }
            _ => format!("  {}\n", change.description()),
        });
        format!("{}\n{}", group[0].subject(), lines.collect::<String>())
    });
    groups.collect()
}

fn effect_in_words(effect: &Effect) -> Vec<String> {
    let mut sections = Vec::new();
    if let Some(scores) = &effect.scores {
        let row = |(name, old, new): (&str, f64, f64)| {
            vec![name.into(), format!("{old:.3}"), format!("{new:.3}"), format!("{:+.3}", new - old)]
        };
        let rows: Vec<_> = scores.named().into_iter().map(row).collect();
        sections.push(aligned_text(&["score", "old", "new", "change"], &rows));
    }
    sections
        .push(effect.estimates.map_or_else(|| flips_in_words(effect), |it| moved_in_words(it, effect.rows)));
    if !effect.contradicted.is_empty() {
        let lines = effect.contradicted.iter().map(|doubt| format!("  {doubt}\n"));
        sections.push(format!(
            "The data contradicts {}:\n{}",
            count(effect.contradicted.len(), "rule"),
            lines.collect::<String>()
        ));
    } else if effect.scores.is_some() {
        sections.push("The data contradicts no rule.\n".into());
    }
    if !effect.unreached.is_empty() {
        let ids = irin::wording::printable(&effect.unreached.join(", ")).into_owned();
        sections.push(format!("No row reaches {}: {ids}\n", count(effect.unreached.len(), "rule")));
    }
    sections
}

fn moved_in_words(moved: Moved, rows: usize) -> String {
    let [mean, largest] = [moved.mean, moved.largest].map(|size| significant(size, 3));
    let sizes =
        if moved.rows > 0 { format!(", by {mean} on average and at most {largest}") } else { String::new() };
    format!("The estimate changed on {} of {}{sizes}.\n", moved.rows, count(rows, "row"))
}

fn flips_in_words(effect: &Effect) -> String {
    let (flips, labelled) = (&effect.flips, matches!(effect.scores, Some(Compared::Classes { .. })));
    let mut text = format!("The decision changed on {} of {}", flips.len(), count(effect.rows, "row"));
    if flips.is_empty() {
        return text + ".\n";
    }
    if labelled {
        let (right, wrong) = effect.right_and_wrong();
        text += &format!(": {right} became right, and {wrong} became wrong");
    }
    let row = |flip: &Flip| {
        let decisions = [(&flip.old, flip.old_probability), (&flip.new, flip.new_probability)];
        let decisions = decisions.map(|(class, probability)| format!("{class} ({probability:.2})"));
        [flip.row.to_string()].into_iter().chain(decisions).chain(flip.actual.clone()).collect()
    };
    let header = &["row", "old", "new", "actual"][..if labelled { 4 } else { 3 }];
    text += &format!(
        ".\n\n{}",
        aligned_text(header, &flips.iter().take(MOST_FLIPS_SHOWN).map(row).collect::<Vec<_>>())
    );
    if flips.len() > MOST_FLIPS_SHOWN {
        text += &format!("and {} more\n", flips.len() - MOST_FLIPS_SHOWN);
    }
    text
}
