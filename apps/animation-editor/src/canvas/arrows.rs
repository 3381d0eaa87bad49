//! The lines of transitions, kept apart when they are parallel, opposed or loops.

use egui::{Color32, Painter, Pos2, Rect, Shape, Vec2, vec2};

const GAP: f32 = 20.0;

/// The path of the `lane`th arrow from one box to another. Each direction keeps to its own side.
pub fn path(from: Rect, to: Rect, lane: usize, zoom: f32) -> Vec<Pos2> {
    if from == to {
        let radius = (17.0 + lane as f32 * 15.0) * zoom;
        let point = |step: u8| {
            from.center_top()
                + Vec2::angled(std::f32::consts::PI * (1.0 + f32::from(step) / 16.0)) * radius * vec2(1.0, 1.3)
        };
        return (0..=16).map(point).collect();
    }
    let along = (to.center() - from.center()).normalized();
    let [start, end] = [from, to].map(|rect| rect.center() - along.rot90() * (lane as f32 + 0.5) * GAP * zoom);
    // Where the line leaves a box, or abreast of it if it passes outside.
    let exit = |rect: Rect, point: Pos2, direction: Vec2| {
        let reach = |axis: usize| {
            (if direction[axis] > 0.0 { rect.max[axis] } else { rect.min[axis] } - point[axis]) / direction[axis]
        };
        if rect.contains(point) { point + direction * reach(0).abs().min(reach(1).abs()) } else { rect.clamp(point) }
    };
    vec![exit(from, start, along), exit(to, end, -along)]
}

pub fn point_along(path: &[Pos2], share: f32) -> Pos2 {
    let place = share.clamp(0.0, 0.9999) * (path.len() - 1) as f32;
    path[place as usize].lerp(path[place as usize + 1], place.fract())
}

pub fn distance(path: &[Pos2], point: Pos2) -> f32 {
    let to_segment = |ends: &[Pos2]| {
        let along = ends[1] - ends[0];
        point.distance(ends[0] + along * ((point - ends[0]).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0))
    };
    path.windows(2).map(to_segment).fold(f32::MAX, f32::min)
}

pub fn paint(painter: &Painter, path: &[Pos2], width: f32, color: Color32, zoom: f32) {
    let [.., before, tip] = *path else { return };
    let along = (tip - before).normalized() * 10.0 * zoom.max(0.6);
    painter.add(Shape::line(path.to_vec(), (width, color)));
    painter.add(Shape::convex_polygon(
        vec![tip, tip - along - along.rot90() * 0.5, tip - along + along.rot90() * 0.5],
        color,
        egui::Stroke::NONE,
    ));
}
