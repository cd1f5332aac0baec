//! The headers of Orange's tables: rows of types and flags under the names, or letters before each name.

use super::heading::Declared;
use crate::Grid;
use crate::arrow::Kind;

fn kind(text: &str) -> Option<Kind> {
    Some(match text {
        "c" | "continuous" | "numeric" => Kind::Numbers,
        "d" | "discrete" | "categorical" => Kind::Categories,
        "s" | "string" | "text" => Kind::Excluded,
        "t" | "time" | "datetime" => Kind::Times,
        "" => Kind::Text,
        _ => return None,
    })
}

fn is_flag(word: &str) -> bool {
    matches!(word, "class" | "c" | "meta" | "m" | "ignore" | "i" | "weight" | "w") || word.contains('=')
}

/// Whether the third row is the file's third line. An empty line of flags is no row.
fn has_flags(grid: &Grid) -> bool {
    grid.rows() > 2 && grid.line(2) == grid.line(1) + 1
}

/// Whether the first row has rows of types and flags under it. A type may also be a list of categories.
pub(super) fn has_types(grid: &Grid) -> bool {
    let flags = || grid.row(2).filter(|_| has_flags(grid));
    // Data whose categories are single letters would have one in every column.
    let is_unlike_data = || flags().any(|flag| flag.len() != 1) || flags().count() < grid.width(0);
    grid.rows() > 2
        && grid.width(1) > 0
        && grid.row(1).all(|text| kind(text).is_some() || text.contains(' '))
        && flags().flat_map(str::split_whitespace).all(is_flag)
        && (grid.row(1).any(|text| !text.is_empty() && kind(text).is_some())
            || flags().any(|flag| flag == "class"))
        && is_unlike_data()
}

/// Reads those rows, and returns the first row of data.
pub(super) fn read_types(grid: &Grid, declared: &mut [Declared]) -> usize {
    for (column, declared) in declared.iter_mut().enumerate() {
        declared.kind = kind(grid.cell(1, column)).unwrap_or(Kind::Categories);
        grid.cell(2, column)
            .split_whitespace()
            .filter(|_| has_flags(grid))
            .for_each(|it| apply_flag(it, declared));
    }
    2 + usize::from(has_flags(grid))
}

fn apply_flag(flag: &str, declared: &mut Declared) {
    match flag {
        "class" | "c" => declared.is_target = true,
        _ if !flag.contains('=') => declared.kind = Kind::Excluded,
        _ => {}
    }
}

/// Reads and takes off prefixes such as that of `cD#species`: flags in small letters, and a type in a capital.
pub(super) fn read_prefixes(names: &mut [String], declared: &mut [Declared]) {
    for (name, declared) in names.iter_mut().zip(declared) {
        let Some((letters, own)) = name.split_once('#') else { continue };
        let flag = letters.trim_end_matches(['C', 'D', 'S', 'T']);
        let Some(kind) = kind(&letters[flag.len()..].to_lowercase()) else { continue };
        // `C#` and `S# count` are names.
        if matches!(flag, "" | "c" | "m" | "i") && !letters.is_empty() && own.starts_with(char::is_alphabetic)
        {
            declared.kind = kind;
            if !flag.is_empty() {
                apply_flag(flag, declared);
            }
            *name = own.into();
        }
    }
}
