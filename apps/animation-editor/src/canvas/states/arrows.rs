//! The lines of transitions, kept apart when they are parallel, opposed or loops.

use egui::{Color32, Painter, Pos2, Rect, Shape, Vec2, vec2};

/// Between the middles of neighbouring arrows. A line of a label fits in it.
const GAP: f32 = 22.0;
const STEPS: u8 = 16;

/// The path of the `lane`th arrow from one box to another. Each direction keeps to its own side.
pub fn path(from: Rect, to: Rect, lane: usize, zoom: f32) -> Vec<Pos2> {
    let shares = (0..=STEPS).map(|step| f32::from(step) / f32::from(STEPS));
    if from == to {
        let radius = (17.0 + lane as f32 * 17.0) * zoom;
        let turned = shares.map(|share| Vec2::angled(std::f32::consts::PI * (1.0 + share)));
        return turned.map(|direction| from.center_top() + direction * radius * vec2(1.0, 1.3)).collect();
    }
    let along = (to.center() - from.center()).normalized();
    let aside = -along.rot90();
    let wanted = (lane as f32 + 0.5) * GAP * zoom;
    // A box is too low for more than one lane, so the outer ones end close together and bow out between.
    let room = |rect: Rect| (rect.size() * aside.abs()).length() * 0.5;
    let at_ends = wanted.min(room(from).min(room(to)) * (1.0 - 0.5 / (lane as f32 + 1.0)));
    let start = exit(from, from.center() + aside * at_ends, along);
    let end = exit(to, to.center() + aside * at_ends, -along);
    let bow = aside * (wanted - at_ends);
    if bow.length() < 1.0 {
        return vec![start, end];
    }
    shares.map(|share| start.lerp(end, share) + bow * 4.0 * share * (1.0 - share)).collect()
}

/// Where a line from `point` leaves a box, or abreast of it if it passes outside.
fn exit(rect: Rect, point: Pos2, direction: Vec2) -> Pos2 {
    if !rect.contains(point) {
        return rect.clamp(point);
    }
    let reach = |axis: usize| {
        let edge = if direction[axis] > 0.0 { rect.max[axis] } else { rect.min[axis] };
        ((edge - point[axis]) / direction[axis]).abs()
    };
    point + direction * reach(0).min(reach(1)).min(rect.size().length())
}

pub fn point_along(path: &[Pos2], share: f32) -> Pos2 {
    let place = share.clamp(0.0, 0.9999) * (path.len() - 1) as f32;
    path[place as usize].lerp(path[place as usize + 1], place.fract())
}

/// Its start and its tip.
pub fn ends(path: &[Pos2]) -> [Pos2; 2] {
    [path[0], path[path.len() - 1]]
}

pub fn distance(path: &[Pos2], point: Pos2) -> f32 {
    let to_segment = |ends: &[Pos2]| {
        let along = ends[1] - ends[0];
        point.distance(ends[0] + along * ((point - ends[0]).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0))
    };
    path.windows(2).map(to_segment).fold(f32::MAX, f32::min)
}

pub fn crosses(path: &[Pos2], rect: Rect) -> bool {
    path.windows(2).any(|ends| {
        let across = (ends[1] - ends[0]).rot90();
        let is_near_line = (rect.center() - ends[0]).dot(across).abs() <= (rect.size() / 2.0).dot(across.abs());
        is_near_line && rect.intersects(Rect::from_two_pos(ends[0], ends[1]))
    })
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
