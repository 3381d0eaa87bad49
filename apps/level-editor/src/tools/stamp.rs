//! What a click or a drag of the stamp leaves.

use engine_core::document::Record;
use engine_core::level::Transform;
use glam::{IVec2, Quat, Vec3};

use super::{ToolSettings, snapped};

/// Along each side of one drag.
const MAX_PIECES: i32 = 50;

/// Where a stamp was put down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StampAnchor {
    pub point: Vec3,
    pub normal: Option<Vec3>,
    /// From one piece to the next.
    pub pitch: Vec3,
}

impl StampAnchor {
    /// Pieces of this size meet, or on a grid come as near to that as it allows.
    pub fn spaced(self, size: Vec3, grid: Option<f32>) -> Self {
        let step = grid.unwrap_or(0.001);
        Self { pitch: size.map(|it| if it.is_finite() { snapped(it, step) } else { 1.0 }.max(step).max(0.05)), ..self }
    }

    /// How many pieces away `point` is, along X and Z.
    pub fn cell_of(&self, point: Vec3) -> IVec2 {
        let cell = ((point - self.point) / self.pitch).round().as_ivec3();
        IVec2::new(cell.x, cell.z).clamp(IVec2::splat(1 - MAX_PIECES), IVec2::splat(MAX_PIECES - 1))
    }

    /// One of `choices` in each cell up to `far`. A cell keeps its piece, turn and size for as long as `seed` stays.
    pub fn pieces(&self, choices: &[Record], far: IVec2, seed: u64, tools: &ToolSettings) -> Vec<Record> {
        let tilt = self
            .normal
            .filter(|_| tools.follows_normal)
            .map_or(Quat::IDENTITY, |it| Quat::from_rotation_arc(Vec3::Y, it));
        let piece = |cell: IVec2| {
            let mut random = fastrand::Rng::with_seed(seed ^ (cell.x * 1000 + cell.y) as u64);
            let [turn, size] = tools.scatter.map(|most| (random.f32() * 2.0 - 1.0) * most);
            let (record, turn) =
                (random.choice(choices)?, snapped(turn, if tools.snaps { tools.steps.angle } else { 1.0 }));
            let own: Transform = record.component().unwrap_or_default();
            let placed =
                own.moved_to(self.point + own.position + self.pitch * Vec3::new(cell.x as f32, 0.0, cell.y as f32));
            let placed = Transform { rotation: Vec3::Y * tools.stamp_turn, ..placed }
                .turned_to(tilt * Quat::from_rotation_y((tools.stamp_turn + turn).to_radians()));
            Some(record.with_component(&placed.scaled_to(Vec3::splat(1.0 + snapped(size, 0.01)))))
        };
        (0..=far.y.abs())
            .flat_map(|z| (0..=far.x.abs()).map(move |x| IVec2::new(x, z) * far.signum()))
            .filter_map(piece)
            .collect()
    }
}
