//! An outline as closed runs of short straight lines, in pixels with Y down.

use engine_core::font::Area;
use glam::{Vec2, vec2};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;

/// How far a straight line may stray from its curve, in pixels.
const TOLERANCE: f32 = 0.012;

#[derive(Clone, Default)]
pub struct Shape(pub Vec<Vec<Vec2>>);

impl Shape {
    pub fn lines(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.0.iter().flat_map(|contour| contour.iter().zip(contour.iter().cycle().skip(1)).map(|(a, b)| [*a, *b]))
    }

    pub fn area(&self) -> Option<Area> {
        self.0
            .iter()
            .flatten()
            .map(|at| Area { min: at.floor().as_ivec2(), max: at.ceil().as_ivec2() })
            .reduce(Area::union)
    }

    pub fn shift(&mut self, by: Vec2) {
        for point in self.0.iter_mut().flatten() {
            *point += by;
        }
    }

    /// Without the overlaps that variable fonts are full of, and wound so that `perp_dot` is positive inside.
    pub fn united(&self) -> Self {
        let contours: Vec<Vec<[f32; 2]>> =
            self.0.iter().map(|contour| contour.iter().map(Vec2::to_array).collect()).collect();
        let united = contours.simplify_shape(FillRule::NonZero).into_iter().flatten();
        let mut shape = Self(united.map(|contour| contour.into_iter().map(Vec2::from).collect()).collect());
        if shape.lines().map(|[a, b]| a.perp_dot(b)).sum::<f32>() < 0.0 {
            for contour in &mut shape.0 {
                contour.reverse();
            }
        }
        shape
    }

    /// Where the outline crosses a level line.
    pub fn crossings(&self, y: f32) -> impl Iterator<Item = f32> {
        self.lines().filter_map(move |line| crossing(line, y))
    }

    /// Whether a point is inside it, once it has been united.
    pub fn contains(&self, point: Vec2) -> bool {
        self.crossings(point.y).filter(|x| *x < point.x).count() % 2 == 1
    }

    /// `bend` bounds the curve's second derivative.
    fn curve(&mut self, bend: impl Fn(Vec2) -> f32, at: impl Fn(Vec2, f32) -> Vec2) {
        let Some((start, contour)) = self.0.last_mut().and_then(|contour| Some((*contour.last()?, contour))) else {
            return;
        };
        let steps = ((bend(start) / (8.0 * TOLERANCE)).sqrt().ceil() as usize).clamp(1, 64);
        contour.extend((1..=steps).map(|step| at(start, step as f32 / steps as f32)));
    }
}

/// Where a line crosses a level one, if it does.
#[inline]
pub fn crossing([a, b]: [Vec2; 2], y: f32) -> Option<f32> {
    if (a.y <= y) == (b.y <= y) { None } else { Some(a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x)) }
}

impl skrifa::outline::OutlinePen for Shape {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.push(vec![vec2(x, -y)]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.curve(|_| 0.0, |_, _| vec2(x, -y));
    }

    fn quad_to(&mut self, bx: f32, by: f32, x: f32, y: f32) {
        let b = vec2(bx, -by);
        let c = vec2(x, -y);
        self.curve(|a| 2.0 * (a - 2.0 * b + c).length(), |a, t| a.lerp(b, t).lerp(b.lerp(c, t), t));
    }

    fn curve_to(&mut self, bx: f32, by: f32, cx: f32, cy: f32, x: f32, y: f32) {
        let b = vec2(bx, -by);
        let c = vec2(cx, -cy);
        let d = vec2(x, -y);
        let quadratic = |a: Vec2, b: Vec2, c: Vec2, t| a.lerp(b, t).lerp(b.lerp(c, t), t);
        self.curve(
            |a| 6.0 * (a - 2.0 * b + c).length().max((b - 2.0 * c + d).length()),
            |a, t| quadratic(a, b, c, t).lerp(quadratic(b, c, d, t), t),
        );
    }

    fn close(&mut self) {}
}
