//! A base as Python's tables see it: a spread is one column, and its parts are none.

use irin::Definition;
use irin::base::Attribute;

/// The attributes that are columns of a table, with their positions.
pub fn columns(base: &Definition) -> impl Iterator<Item = (usize, &Attribute)> {
    base.attributes.iter().enumerate().filter(|&(position, _)| base.part_of(position).is_none())
}

/// One figure for each of the [`columns`], from one for each attribute. A spread's is made from its parts' by `join`.
pub fn by_column<T: Copy>(base: &Definition, figures: &[T], join: impl Fn(T, T) -> T) -> Vec<T> {
    let mut figures = figures.to_vec();
    for position in 0..figures.len() {
        if let Some((spread, _)) = base.part_of(position) {
            figures[spread] = join(figures[spread], figures[position]);
        }
    }
    columns(base).map(|(position, _)| figures[position]).collect()
}
