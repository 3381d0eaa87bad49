//! The columns of the table.

use egui::Rect;

use crate::project::listing::Column;

const COLUMNS: [(Column, &str, f32); 5] = [
    (Column::Kind, "Kind", 76.0),
    (Column::Size, "Size", 76.0),
    (Column::UsedBy, "Used by", 76.0),
    (Column::Modified, "Modified", 112.0),
    (Column::Folder, "Folder", 200.0),
];

/// The table's columns that fit in `row`. The name takes what is left.
pub fn columns(row: Rect) -> Vec<(Column, &'static str, Rect)> {
    let total = |count: usize| COLUMNS[..count].iter().map(|column| column.2).sum::<f32>();
    let count = (0..=COLUMNS.len()).rfind(|count| total(*count) + 220.0 < row.width()).unwrap_or(0);
    let mut left = row.left();
    let place = |(column, title, width): (Column, &'static str, f32)| {
        left += width;
        (column, title, row.with_min_x(left - width).with_max_x(left - 8.0))
    };
    [(Column::Name, "Name", row.width() - total(count))]
        .into_iter()
        .chain(COLUMNS.into_iter().take(count))
        .map(place)
        .collect()
}
