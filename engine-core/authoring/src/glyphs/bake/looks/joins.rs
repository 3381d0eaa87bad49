//! Where a letter of a joined script meets its neighbours. A bevel or an inner glow must see no edge there.

use glam::{Vec2, vec2};
use skrifa::{FontRef, MetadataProvider};

use super::super::shape::Shape;

/// The most that a joining stroke reaches into its neighbour, in ems.
const OVERLAP: f32 = 0.12;
/// A stroke is measured this many ems inside the letter, since its end may be slanted or round.
const INSET: f32 = 0.02;

/// Whether its script has strokes that run on from letter to letter.
pub fn can_join(character: char) -> bool {
    // Arabic to Gurmukhi without Thaana, then Mongolian, Arabic's presentation forms and Adlam.
    matches!(character, '\u{600}'..='\u{77f}' | '\u{7c0}'..='\u{a7f}' | '\u{1800}'..='\u{18af}')
        || matches!(character, '\u{fb50}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{1e900}'..='\u{1e95f}')
}

/// Whether a typeface has a common letter of such a script.
pub fn has_joins(font: &FontRef) -> bool {
    let map = font.charmap();
    "\u{628}\u{712}\u{7d3}\u{915}\u{995}\u{a15}\u{182a}\u{1e904}".chars().any(|letter| map.map(letter).is_some())
}

/// `shape`, with each stroke that ends at the pen or at the advance carried on for an em. `None` if there is none.
pub fn carried_on(shape: &Shape, advance: f32, em: f32) -> Option<Shape> {
    if advance <= 0.0 {
        return None;
    }
    let mut longer = shape.clone();
    for (edge, outwards) in [(0.0, -1.0), (advance, 1.0)] {
        let inside = edge - outwards * em * INSET;
        let beyond = strokes_at(shape, edge + outwards * em * OVERLAP);
        for [top, bottom] in strokes_at(shape, inside) {
            // A tail that hangs over the neighbour is no join.
            if beyond.iter().any(|[from, to]| *from < bottom && *to > top) {
                continue;
            }
            let end = edge + outwards * em;
            let left = inside.min(end);
            let right = inside.max(end);
            longer.0.push(vec![vec2(left, top), vec2(right, top), vec2(right, bottom), vec2(left, bottom)]);
        }
    }
    if longer.0.len() > shape.0.len() { Some(longer.united()) } else { None }
}

/// The top and bottom of each stretch of ink on an upright line. `shape` has no overlaps.
fn strokes_at(shape: &Shape, x: f32) -> Vec<[f32; 2]> {
    let height = |[a, b]: [Vec2; 2]| a.y + (x - a.x) / (b.x - a.x) * (b.y - a.y);
    let mut heights: Vec<_> = shape.lines().filter(|[a, b]| (a.x <= x) != (b.x <= x)).map(height).collect();
    heights.sort_by(f32::total_cmp);
    heights.as_chunks().0.to_vec()
}
