//! The columns of the table.

use egui::Rect;

use crate::project::listing::Column;

const MIN_NAME_WIDTH: f32 = 220.0;

/// The columns after the name, with their titles and widths.
const COLUMNS: [(Column, &str, f32); 5] = [
    (Column::Kind, "Kind", 76.0),
    (Column::Size, "Size", 76.0),
    (Column::UsedBy, "Used by", 76.0),
    (Column::Modified, "Modified", 112.0),
    (Column::Folder, "Folder", 200.0),
];

/// The table's columns that fit in `row`. The name takes what is left.
pub fn columns(row: Rect) -> Vec<(Column, &'static str, Rect)> {
    let total = |count: usize| COLUMNS[..count].iter().map(|(_, _, width)| width).sum::<f32>();
    let count = (0..=COLUMNS.len()).rfind(|count| total(*count) + MIN_NAME_WIDTH < row.width()).unwrap_or(0);
    let name = (Column::Name, "Name", row.width() - total(count));
    let mut placed = Vec::with_capacity(count + 1);
    let mut right = row.left();
    for (column, title, width) in std::iter::once(name).chain(COLUMNS.into_iter().take(count)) {
        right += width;
        placed.push((column, title, row.with_min_x(right - width).with_max_x(right - 8.0)));
    }
    placed
}
