//! Inference: from a table's cells to beliefs in the classes.

/// The position of the largest number, or of the first among equals.
pub fn argmax(numbers: &[f64]) -> usize {
    (1..numbers.len()).fold(0, |best, next| if numbers[next] > numbers[best] { next } else { best })
}
