//! What a number format, such as `0.0%` or `00000`, adds to the meaning of a number.

use std::collections::HashMap;

use crate::cell;

/// More digits than this are not padded with zeros.
const MOST_DIGITS: usize = 30;

/// The parts of a format that a cell's text keeps. Rounding, thousands and currencies are not among them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct NumberFormat {
    pub(super) is_percent: bool,
    /// Whether the number is shown as TRUE or FALSE.
    pub(super) is_flag: bool,
    /// The fewest digits shown before the point, and after it.
    pub(super) digits: (usize, usize),
}

impl NumberFormat {
    /// The formats that a workbook need not declare and that add anything, by their ids.
    pub(super) fn built_in() -> HashMap<u16, Self> {
        [(2, "0.00"), (4, "#,##0.00"), (9, "0%"), (10, "0.00%")]
            .map(|(id, code)| (id, Self::parse(code)))
            .into()
    }

    /// Reads the section of a format code that applies to positive numbers (ECMA-376, part 1, 18.8.31).
    pub(super) fn parse(code: &str) -> Self {
        let (mut format, mut letters) = (Self::default(), code.chars());
        let (mut is_after_point, mut is_padded) = (false, true);
        while let Some(letter) = letters.next() {
            match letter {
                ';' => break,
                '"' => _ = letters.find(|&it| it == '"'),
                '[' => _ = letters.find(|&it| it == ']'),
                '\\' | '_' | '*' => _ = letters.next(),
                '%' => format.is_percent = true,
                '.' => is_after_point = true,
                '0' if is_after_point => format.digits.1 += 1,
                '0' => format.digits.0 += 1,
                // The zeros of an exponent or a denominator are not the number's own.
                'E' | 'e' | '/' => is_padded = false,
                _ => {}
            }
        }
        if !is_padded || format.digits.0.max(format.digits.1) > MOST_DIGITS {
            format.digits = (0, 0);
        }
        format
    }

    /// The format of a number that is shown as this text.
    pub(super) fn showing(text: &str, is_percent: bool) -> Self {
        let figure = text.trim_end_matches('%');
        let (whole, fraction) = figure.split_once('.').unwrap_or((figure, ""));
        let is_plain = figure.len() <= MOST_DIGITS
            && whole.bytes().chain(fraction.bytes()).all(|it| it.is_ascii_digit());
        let zeros = |digits: &str, is_padded: bool| if is_plain && is_padded { digits.len() } else { 0 };
        let digits = (
            zeros(whole, whole.len() > 1 && whole.starts_with('0')),
            zeros(fraction, fraction.ends_with('0')),
        );
        Self { is_percent, is_flag: matches!(text, "TRUE" | "FALSE"), digits }
    }

    /// The number with every digit that it has, and with the zeros and the percent sign that the cell shows.
    pub(super) fn show(self, number: f64) -> String {
        let number = if self.is_percent { cell::shifted(number, 2) } else { number };
        let mut text = number.to_string();
        let (whole, fraction) = text.split_once('.').map_or((text.len(), 0), |it| (it.0.len(), it.1.len()));
        if fraction > 0 {
            text.extend(std::iter::repeat_n('0', self.digits.1.saturating_sub(fraction)));
        }
        if number >= 0.0 && whole < self.digits.0 && !self.is_percent {
            text.insert_str(0, &"0".repeat(self.digits.0 - whole));
        }
        text + if self.is_percent { "%" } else { "" }
    }
}
