//! The lines of transitions, kept apart when they are parallel, opposed or loops, and bent round other states.

use egui::{Color32, Painter, Pos2, Rect, Shape, Vec2, vec2};

/// Between the middles of neighbouring arrows. A line of a label fits in it.
const GAP: f32 = 22.0;
const STEPS: u8 = 16;
/// How much further each try bends an arrow, and how many tries there are to each side.
const BEND_STEP: f32 = 20.0;
const BEND_TRIES: u8 = 10;
/// How near an arrow may pass a state.
const CLEARANCE: f32 = 8.0;

/// The least move of their middle that takes the arrows between two boxes past all other `boxes`. Zero if none does.
///
/// It is the same in both directions, so that opposed arrows stay side by side.
pub fn bend(from: Rect, to: Rect, boxes: &[Rect], zoom: f32) -> Vec2 {
    let mut ends = [from, to];
    ends.sort_by(|a, b| a.min.x.total_cmp(&b.min.x).then(a.min.y.total_cmp(&b.min.y)));
    let aside = (ends[1].center() - ends[0].center()).normalized().rot90();
    let reach = from.union(to).expand(BEND_STEP * f32::from(BEND_TRIES) * zoom);
    let others = boxes.iter().filter(|rect| !ends.contains(rect) && rect.intersects(reach));
    let obstacles: Vec<_> = others.map(|rect| rect.expand(CLEARANCE * zoom)).collect();
    let is_clear = |path: Vec<Pos2>| !obstacles.iter().any(|rect| crosses(&path, *rect));
    for step in 0..=BEND_TRIES {
        for side in [aside, -aside] {
            let bend = side * f32::from(step) * BEND_STEP * zoom;
            if is_clear(path(from, to, 0, bend, zoom)) && is_clear(path(to, from, 0, bend, zoom)) {
                return bend;
            }
        }
    }
    Vec2::ZERO
}

/// The path of the `lane`th arrow from one box to another. Each direction keeps to its own side.
pub fn path(from: Rect, to: Rect, lane: usize, bend: Vec2, zoom: f32) -> Vec<Pos2> {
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
    let middle = from.center().lerp(to.center(), 0.5);
    // A parabola sets out towards twice its height.
    let leave =
        |rect: Rect| exit(rect, rect.center() + aside * at_ends, (middle + bend * 2.0 - rect.center()).normalized());
    let start = leave(from);
    let end = leave(to);
    let bow = aside * (wanted + aside.dot(middle + bend - start.lerp(end, 0.5)));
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

/// Dashes the stretch of an arrow that lies over a box, so that it does not seem to end there.
pub fn paint_over(painter: &Painter, path: &[Pos2], rect: Rect, color: Color32) {
    painter.with_clip_rect(rect).extend(Shape::dashed_line(path, (1.5, color), 4.0, 3.0));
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
