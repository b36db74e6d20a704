//! How many positions lie below one.

use crate::eval::{Position, Value};
use crate::number::Int;
use crate::query::thresholds::GRID;

fn cells(sizes: impl Iterator<Item = usize>) -> usize {
    sizes.fold(1, |cells, size| cells.saturating_mul(size.saturating_add(1)))
}

pub(super) fn cells_below(position: &Position) -> usize {
    cells(position.coordinates().iter().map(Int::clamped))
}

/// Whether a loop up to one of its numbers would be a long one.
pub fn has_large_number(position: &Position) -> bool {
    let is_large = |item: &Value| matches!(item, Value::Int(number) if number.bits() > 20);
    position.bits() > 20
        || matches!(position.shaped(), Some(Value::List(items)) if items.iter().any(is_large))
}

/// Whether a list or a tuple of three or more has too many positions below it for any table.
pub(super) fn is_vast(position: &Position) -> bool {
    match (position.shaped(), position.coordinates()) {
        (Some(Value::List(items)), _) => {
            let sizes =
                items.iter().map(|item| item.clone().into_int().map_or(0, |item| item.clamped()));
            has_large_number(position) || cells(sizes) >= u32::MAX as usize
        }
        (_, [_, _, _, ..]) => cells_below(position) > 64 * GRID,
        _ => false,
    }
}
