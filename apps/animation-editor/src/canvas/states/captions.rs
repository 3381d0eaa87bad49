//! The words on arrows, placed so that they cover neither a state nor each other.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Color32, FontId, Galley, Pos2, Rect, Ui, vec2};
use engine_core::document::{Document, RecordId};

use super::arrows;
use super::picture::{Arrow, Picture, font_size};
use crate::{labels, rig};

/// Further out than this, words would be too small to read or too large for their arrows.
const MIN_ZOOM: f32 = 0.55;
/// More than a canvas can show legibly. It bounds the search for room.
const MAX_CAPTIONS: usize = 120;
/// The widths that a caption may wrap at. A narrow one can fit between two states.
const WIDTHS: [f32; 2] = [160.0, 85.0];
/// What makes a place worse, each in points of distance from the arrow: covering another arrow, each line of text, being
/// on the side of the arrows that go the other way, and being away from the middle.
const CROSSING_COST: f32 = 45.0;
const ROW_COST: f32 = 7.0;
const WRONG_SIDE_COST: f32 = 12.0;
const OFF_CENTRE_COST: f32 = 40.0;
const MAX_ROWS: usize = 4;
pub const PADDING: egui::Vec2 = vec2(4.0, 1.0);

pub struct Caption {
    pub transition: RecordId,
    pub galley: Arc<Galley>,
    pub rect: Rect,
    /// The point of its arrow that it belongs to.
    pub anchor: Pos2,
}

/// Its place in the order, its states where the arrow does not show them, and when it fires.
pub fn text(document: &Document, arrow: &Arrow) -> String {
    let mut text = arrow.order.map_or(String::new(), |order| format!("{order}.\u{a0}"));
    if !arrow.is_direct {
        text += &rig::name(document, arrow.id);
        text += "\n";
    }
    text + labels::when_it_fires(document, &arrow.transition).as_str()
}

/// A caption for each arrow in view for which there is room.
pub fn lay_out(ui: &Ui, document: &Document, picture: &Picture) -> Vec<Caption> {
    let zoom = picture.view.zoom;
    if zoom < MIN_ZOOM {
        return Vec::new();
    }
    let is_in_view = |arrow: &&Arrow| arrows::crosses(&arrow.path, picture.area);
    let shown: Vec<_> = picture.arrows.iter().filter(is_in_view).take(MAX_CAPTIONS).collect();
    let nodes = picture.nodes.iter().map(|(_, rect)| rect.expand(3.0));
    let heads = shown.iter().map(|arrow| Rect::from_pos(arrows::ends(&arrow.path)[1]).expand(11.0 * zoom));
    let mut taken: Vec<_> = nodes.chain(heads).filter(|rect| rect.intersects(picture.area)).collect();
    let mut captions = Vec::new();
    for arrow in &shown {
        let font = FontId::proportional(font_size(11.0, zoom.max(0.9)));
        let text = text(document, arrow);
        let mut best: Option<(f32, Caption)> = None;
        for width in WIDTHS {
            let mut job = LayoutJob::simple(text.clone(), font.clone(), Color32::PLACEHOLDER, width * zoom.max(0.9));
            job.wrap.max_rows = MAX_ROWS;
            let galley = ui.painter().layout_job(job);
            if best.is_some() && (galley.elided || text.split([' ', '\n']).count() < galley.rows.len()) {
                // Being narrow is not worth losing or breaking a word.
                continue;
            }
            for Spot { rect, anchor, cost } in spots(&arrow.path, galley.size() + PADDING * 2.0) {
                let cost = cost + galley.rows.len() as f32 * ROW_COST;
                let is_better = |cost: f32| best.as_ref().is_none_or(|(least, _)| cost < *least);
                if !is_better(cost) || taken.iter().any(|other| other.intersects(rect)) {
                    continue;
                }
                let crossed = shown.iter().filter(|other| other.id != arrow.id && arrows::crosses(&other.path, rect));
                let cost = cost + crossed.count() as f32 * CROSSING_COST;
                if is_better(cost) {
                    best = Some((cost, Caption { transition: arrow.id, galley: galley.clone(), rect, anchor }));
                }
            }
        }
        if let Some((_, caption)) = best {
            taken.push(caption.rect.expand(1.0));
            captions.push(caption);
        }
    }
    captions
}

/// Where a caption could go.
struct Spot {
    rect: Rect,
    anchor: Pos2,
    cost: f32,
}

/// On the arrow, and then further and further to either side.
fn spots(path: &[Pos2], size: egui::Vec2) -> Vec<Spot> {
    let [start, tip] = arrows::ends(path);
    let mut aside = -(tip - start).normalized().rot90();
    if aside.dot(arrows::point_along(path, 0.5) - start) < -1.0 {
        // A loop bulges the other way.
        aside = -aside;
    }
    let clear = (size / 2.0).dot(aside.abs()) + 3.0;
    let mut offsets = vec![(0.0, 0.0)];
    for gap in (0..10_u8).map(|step| f32::from(step) * 9.0) {
        offsets.push((clear + gap, gap + 3.0));
        offsets.push((-clear - gap, gap + 3.0 + WRONG_SIDE_COST));
    }
    let mut spots = Vec::new();
    for (offset, cost) in offsets {
        for share in [0.5, 0.42, 0.3, 0.68, 0.18_f32] {
            let anchor = arrows::point_along(path, share);
            let rect = Rect::from_center_size(anchor + aside * offset, size);
            spots.push(Spot { rect, anchor, cost: cost + (share - 0.5).abs() * OFF_CENTRE_COST });
        }
    }
    spots
}
