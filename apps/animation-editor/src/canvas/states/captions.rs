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
const MAX_WIDTH: f32 = 150.0;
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
        let mut job = LayoutJob::simple(text(document, arrow), font, Color32::PLACEHOLDER, MAX_WIDTH * zoom.max(0.7));
        job.wrap.max_rows = 4;
        let galley = ui.painter().layout_job(job);
        let is_free = |(rect, _): &(Rect, Pos2)| taken.iter().all(|other| !other.intersects(*rect));
        let hides_no_arrow = |(rect, _): &(Rect, Pos2)| {
            shown.iter().all(|other| other.id == arrow.id || !arrows::crosses(&other.path, *rect))
        };
        let mut free = spots(&arrow.path, galley.size() + PADDING * 2.0).into_iter().filter(is_free).peekable();
        let nearest = free.peek().copied();
        if let Some((rect, anchor)) = free.find(hides_no_arrow).or(nearest) {
            taken.push(rect.expand(1.0));
            captions.push(Caption { transition: arrow.id, galley, rect, anchor });
        }
    }
    captions
}

/// Where a caption could go, best first: on its arrow, and then further and further to the arrow's own side.
fn spots(path: &[Pos2], size: egui::Vec2) -> Vec<(Rect, Pos2)> {
    let [start, tip] = arrows::ends(path);
    let mut aside = -(tip - start).normalized().rot90();
    if aside.dot(arrows::point_along(path, 0.5) - start) < -1.0 {
        // A loop bulges the other way.
        aside = -aside;
    }
    let clear = (size / 2.0).dot(aside.abs()) + 3.0;
    let mut spots = Vec::new();
    for distance in [0.0].into_iter().chain((0..12).map(|step| clear + step as f32 * 9.0)) {
        for share in [0.5, 0.42, 0.3, 0.68] {
            let anchor = arrows::point_along(path, share);
            spots.push((Rect::from_center_size(anchor + aside * distance, size), anchor));
        }
    }
    spots
}
