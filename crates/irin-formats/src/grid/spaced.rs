//! Text whose cells are separated by runs of blanks, as in aligned columns and R's `write.table`.

use super::Grid;
use super::delimited::UNCLOSED;
use super::split::{Fields, numbered_lines};
use super::syntax::LineError;

const BLANKS: [char; 2] = [' ', '\t'];

/// Splits whole lines, of which the first is `line`.
pub(super) fn split(text: &str, line: usize) -> Result<Grid, LineError> {
    let mut grid = Grid::default();
    let (mut cells, mut ends, mut quoted) = (String::new(), Vec::new(), Vec::new());
    for (line, text) in numbered_lines(text, line) {
        let mut rest = text.trim_start_matches(BLANKS);
        while !rest.is_empty() {
            quoted.push(rest.starts_with('"'));
            rest = match rest.strip_prefix('"') {
                Some(inside) => unquote(inside, &mut cells).ok_or_else(|| (line, UNCLOSED.into()))?,
                None => {
                    let (cell, after) = rest.split_once(BLANKS).unwrap_or((rest, ""));
                    cells.push_str(cell);
                    after
                }
            };
            ends.push(cells.len());
            rest = rest.trim_start_matches(BLANKS);
        }
        if !ends.is_empty() {
            Fields { text: &cells, ends: &ends, quoted: &quoted }.push_rejoined(&mut grid, b' ');
            grid.end_row(line);
            cells.clear();
            ends.clear();
            quoted.clear();
        }
    }
    Ok(grid)
}

/// Appends the text up to the closing quotation mark, and returns what follows it. A mark inside the text is
/// doubled or, as R writes it, has a backslash before it.
fn unquote<'t>(mut text: &'t str, out: &mut String) -> Option<&'t str> {
    loop {
        let (before, after) = text.split_once('"')?;
        let (words, rest) = match (before.strip_suffix('\\'), after.strip_prefix('"')) {
            (Some(words), _) => (words, after),
            (None, Some(rest)) => (before, rest),
            (None, None) => {
                out.push_str(before);
                return Some(after);
            }
        };
        out.extend([words, "\""]);
        text = rest;
    }
}
