//! Telling another spelling of a name from another name.

use std::collections::HashMap;

use irin::table::Categories;
use unicode_normalization::UnicodeNormalization;

/// Text with single spaces between its words.
pub(super) fn tidy(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Text with its letter case, its spacing and the way that its accents are encoded made uniform.
pub(super) fn fold(text: &str) -> String {
    tidy(text).nfkc().collect::<String>().to_lowercase()
}

/// As [`fold`], with no spaces and no final full stop: all that two typings of a name are sure to share.
pub(crate) fn squeeze(text: &str) -> String {
    fold(text).trim_end_matches('.').replace(' ', "")
}

/// What all spellings of a name share, with or without a full stop.
/// Letter case stays in a genotype such as `Aa` or `AaBB`, and in a
/// lone letter unless it abbreviates yes, no, true, false, male or female.
fn key(name: &str, keep_case: bool) -> String {
    let folded = fold(name);
    let letters: Vec<char> = folded.chars().filter(|&letter| letter != '/').collect();
    let is_genotype = letters.chunk_by(|a, b| a == b).all(|run| run.len() > 1 && run[0].is_alphabetic());
    let is_symbol = letters.len() == 1 && !"yntfm".contains(letters[0]);
    if keep_case || is_genotype || is_symbol {
        tidy(name).nfc().collect()
    } else {
        folded.strip_suffix('.').unwrap_or(&folded).into()
    }
}

/// Makes one category of those that `key` gives the same value, under the commonest spelling. Returns each
/// merged set of spellings, the one kept first.
pub(super) fn merge_by(categories: &mut Categories, key: impl Fn(&str) -> String) -> Vec<Vec<String>> {
    let counts = counts(categories);
    let mut positions = HashMap::new();
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut recode = Vec::new();
    for (code, name) in categories.names.iter().enumerate() {
        let group = *positions.entry(key(name)).or_insert(groups.len());
        groups.resize(groups.len().max(group + 1), Vec::new());
        groups[group].push(code);
        recode.push(group as u32);
    }
    let spellings = groups.into_iter().map(|mut group| {
        group.sort_by_key(|&code| std::cmp::Reverse(counts[code]));
        group.into_iter().map(|code| categories.names[code].clone()).collect::<Vec<_>>()
    });
    let mut spellings: Vec<Vec<String>> = spellings.collect();
    categories.names = spellings.iter().map(|group| tidy(&group[0])).collect();
    apply(&mut categories.codes, &recode);
    spellings.retain(|group| group.len() > 1);
    spellings
}

/// Merges the spellings that differ only in letter case or spacing. Names too many to be usable even once
/// merged are left alone, so that their refusal is quick.
pub(super) fn merge(categories: &mut Categories, keep_case: bool) -> Vec<Vec<String>> {
    if categories.names.iter().filter(|name| !name.starts_with('{')).count() > 4 * irin::limits::CATEGORIES {
        return Vec::new();
    }
    merge_by(categories, |name| key(name, keep_case))
}

/// How many rows have each name.
pub(super) fn counts(categories: &Categories) -> Vec<usize> {
    let mut counts = vec![0; categories.names.len()];
    for &code in categories.codes.iter().filter(|&&code| code != Categories::MISSING) {
        counts[code as usize] += 1;
    }
    counts
}

/// Replaces each code that is not missing with its entry in `recode`.
pub(super) fn apply(codes: &mut [u32], recode: &[u32]) {
    for code in codes {
        *code = recode.get(*code as usize).copied().unwrap_or(Categories::MISSING);
    }
}

fn truth(text: &str) -> Option<bool> {
    let is = |figure, word| text == figure || text.eq_ignore_ascii_case(word);
    if is("1", "true") { Some(true) } else { is("0", "false").then_some(false) }
}

/// A model's names for categories, levels or classes, which a file may spell otherwise.
#[derive(Debug, Clone, Default)]
pub(super) struct Vocabulary {
    names: Vec<String>,
    exact: HashMap<String, usize>,
    alike: HashMap<String, Option<usize>>,
    keep_case: bool,
}

impl Vocabulary {
    pub(super) fn new<'n>(names: impl IntoIterator<Item = &'n str>, keep_case: bool) -> Self {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        let mut alike = HashMap::new();
        for (position, name) in names.iter().enumerate() {
            let only = alike.entry(Self::key(name, keep_case));
            only.and_modify(|only| *only = None).or_insert(Some(position));
        }
        Self { exact: names.iter().cloned().zip(0..).collect(), names, alike, keep_case }
    }

    /// A code is the same whether a program wrote it as `1`, `1.0` or `1,0`.
    fn key(name: &str, keep_case: bool) -> String {
        let number = crate::cell::number(name, crate::cell::Decimal::Either);
        number.map_or_else(|_| key(name, keep_case), |number| number.to_string())
    }

    pub(super) fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether it has exactly this name.
    pub(super) fn has(&self, text: &str) -> bool {
        self.exact.contains_key(text)
    }

    pub(super) fn position(&self, text: &str) -> Option<usize> {
        self.exact.get(text).copied().or_else(|| {
            let key = Self::key(text, self.keep_case);
            self.alike.get(&key).copied().unwrap_or_else(|| self.position_of_truth(truth(&key)?))
        })
    }

    /// Where the names are only truth values, one program's `True` is another's `1`.
    fn position_of_truth(&self, wanted: bool) -> Option<usize> {
        let truths: Vec<bool> = self.names.iter().map(|name| truth(name)).collect::<Option<_>>()?;
        let position = truths.iter().position(|&it| it == wanted)?;
        (!truths[position + 1..].contains(&wanted)).then_some(position)
    }

    /// The model's spelling of `text`, if it has one.
    pub(super) fn find(&self, text: &str) -> Option<&str> {
        self.position(text).map(|position| self.names[position].as_str())
    }

    /// The model's spelling of `text`, or else `text`.
    pub(super) fn spell(&self, text: &str) -> String {
        self.find(text).unwrap_or(text).into()
    }
}
