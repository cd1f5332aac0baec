//! Effects and rates in plain words.

use crate::Definition;
use crate::base::{DOUBLING, Scale, to_hundredths};

/// What some words say, before it is known what the base predicts.
#[derive(Debug, Clone, Copy)]
enum Effect {
    Points(f64),
    /// In the outcome's own units.
    Adds(f64),
    Times(f64),
}

fn number(word: &str) -> Option<f64> {
    word.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

fn effect(words: &str) -> Option<Effect> {
    let text = words.to_lowercase().replace('×', "x");
    let is_filler = |word: &&str| ["about", "the", "its", "their", "it", "by", "odds"].contains(word);
    let parts: Vec<&str> = text.split_whitespace().filter(|word| !is_filler(word)).collect();
    let change = |sign: f64, amount: &str| match amount.strip_suffix('%') {
        Some(percent) => number(percent).map(|percent| Effect::Times(1.0 + sign * percent / 100.0)),
        None => number(amount).map(|amount| Effect::Adds(sign * amount)),
    };
    let effect = match parts[..] {
        [points] | [points, "point" | "points"] if number(points).is_some() => {
            number(points).map(Effect::Points)
        }
        ["no", "effect"] => Some(Effect::Points(0.0)),
        ["adds" | "raises", amount] => change(1.0, amount),
        ["subtracts" | "lowers", amount] => change(-1.0, amount),
        [factor, "times" | "x"] | ["multiplies", factor] => number(factor).map(Effect::Times),
        ["divides", factor] => number(factor).map(|factor| Effect::Times(1.0 / factor)),
        [verb] => factor_of(verb).map(Effect::Times),
        _ => None,
    };
    effect.filter(|effect| !matches!(*effect, Effect::Times(factor) if factor <= 0.0 || factor.is_infinite()))
}

fn factor_of(verb: &str) -> Option<f64> {
    match verb.trim_end_matches('s') {
        "double" | "twice" => Some(2.0),
        "triple" | "treble" => Some(3.0),
        "quadruple" => Some(4.0),
        "halve" | "half" => Some(0.5),
        other => number(other.strip_prefix('x').or(other.strip_suffix('x'))?),
    }
}

/// Whether words state an effect on an outcome of some kind.
pub(crate) fn is_effect(words: &str) -> bool {
    effect(words).is_some()
}

impl Definition {
    /// The points that some words stand for in this base. A bare number is points in any.
    ///
    /// | Outcome | Words |
    /// |---|---|
    /// | Classes or grades | "doubles the odds", "halves the odds", "3 times the odds", "raises the odds by 50%" |
    /// | A number whose points add up | "adds 5", "subtracts 0.2" |
    /// | A number that 10 points double | "doubles", "3 times", "adds 20%" |
    ///
    /// # Errors
    /// What is allowed, if the words are none of those.
    pub fn points_in_words(&self, words: &str) -> Result<f64, String> {
        let (scale, of_odds) = (self.quantity().map(|it| it.scale), words.to_lowercase().contains("odds"));
        // For a class, "adds 20%" would be taken to speak of the risk.
        let is_clear = if scale.is_some() { !of_odds } else { of_odds || !words.contains('%') };
        match (effect(words).filter(|_| is_clear), scale) {
            (Some(Effect::Points(points)), _) | (Some(Effect::Adds(points)), Some(Scale::Linear)) => {
                Ok(points)
            }
            (Some(Effect::Times(factor)), None | Some(Scale::Doubling)) => {
                Ok(to_hundredths(DOUBLING * factor.log2()))
            }
            _ => Err(format!(
                "{words:?} is not an effect here; write points, or words such as {}",
                match scale {
                    None if words.contains('%') =>
                        "\"doubles the odds\". A share of the cases is given as a rate",
                    None => "\"doubles the odds\", \"halves the odds\" and \"3 times the odds\"",
                    Some(Scale::Linear) => "\"adds 5\" and \"subtracts 0.2\", in the outcome's units",
                    Some(Scale::Doubling) =>
                        "\"doubles\", \"3 times\" and \"adds 20%\", as this model multiplies",
                }
            )),
        }
    }

    /// The share that words such as "about 40%", "0.4" and "2 in 5" stand for. If the outcome is a number, it is the
    /// average in words such as "about 35".
    ///
    /// # Errors
    /// What is allowed, if the words are none of those.
    pub fn rate_in_words(&self, words: &str) -> Result<f64, String> {
        let text = words.trim().to_lowercase();
        let text = text.strip_prefix("about ").unwrap_or(&text);
        if self.quantity().is_some() {
            return number(text).ok_or_else(|| format!("{words:?} is not an average; write a plain number"));
        }
        let share = match (text.strip_suffix('%'), text.split_once(" in ")) {
            (Some(percent), _) => number(percent).map(|percent| super::tidy(percent / 100.0)),
            (_, Some((some, all))) => number(some).zip(number(all)).map(|(some, all)| some / all),
            _ => number(text),
        };
        share.ok_or_else(|| format!("{words:?} is not a rate; write it as 40%, 0.4 or 2 in 5"))
    }
}
