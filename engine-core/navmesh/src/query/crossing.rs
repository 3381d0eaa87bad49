//! Where to cross a portal between two points, when a metre costs one rate before it and another beyond it.

use glam::Vec2;

/// A way over a portal, as seen from above.
pub struct Crossing {
    pub portal: [Vec2; 2],
    pub from: Vec2,
    pub to: Vec2,
    pub rate: f32,
    pub rate_beyond: f32,
}

impl Crossing {
    /// By Snell's law for small angles. It is exact if the rates are equal, or if that beyond is zero.
    pub fn quick_point(&self) -> Vec2 {
        let [start, end] = self.portal;
        let along = end - start;
        let from = self.from - start;
        let to = self.to - start;
        let pull_of_from = along.perp_dot(to).abs() * self.rate + f32::EPSILON;
        let pull_of_to = along.perp_dot(from).abs() * self.rate_beyond;
        let reach = from.dot(along) * pull_of_from + to.dot(along) * pull_of_to;
        start.lerp(end, (reach / (along.length_squared() * (pull_of_from + pull_of_to))).clamp(0.0, 1.0))
    }

    /// The cheapest point, found by halving the portal this many times.
    pub fn best_point(&self, halvings: usize) -> Vec2 {
        let [start, end] = self.portal;
        let mut low = 0.0;
        let mut high = 1.0;
        for _ in 0..halvings {
            let middle = (low + high) / 2.0;
            let point = start.lerp(end, middle);
            let [before, beyond] = [point - self.from, point - self.to].map(Vec2::normalize_or_zero);
            if (before * self.rate + beyond * self.rate_beyond).dot(end - start) > 0.0 {
                high = middle;
            } else {
                low = middle;
            }
        }
        if low == 0.0 { start } else { start.lerp(end, high) }
    }
}
