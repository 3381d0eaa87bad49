//! Paths, links and exports, on levels of boxes whose answers are known.

mod export;
mod links;
mod walking;

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use navmesh::{
    Builder, DrawnLink, Effect, Jumps, Linker, NavGraph, Path, Piece, Reach, Search, Settings, Travel, TriangleMesh,
    Volume,
};

/// Boxes for the default agent, whose radius is 0.3 m and whose tiles are 12.8 m.
struct Level {
    builder: Builder,
    linker: Linker,
    count: u128,
}

fn between(min: [f32; 3], max: [f32; 3]) -> Affine3A {
    let min = Vec3::from(min);
    let max = Vec3::from(max);
    Affine3A::from_scale_rotation_translation(max - min, Quat::IDENTITY, min.midpoint(max))
}

impl Level {
    fn new() -> Self {
        Self { builder: Builder::new(Settings::default()).unwrap(), linker: Linker::default(), count: 0 }
    }

    /// With a square floor around the origin, whose top is at zero.
    fn with_floor(half_side: f32) -> Self {
        let mut level = Self::new();
        level.block([-half_side, -0.5, -half_side], [half_side, 0.0, half_side]);
        level
    }

    fn block(&mut self, min: [f32; 3], max: [f32; 3]) {
        self.count += 1;
        self.set(self.count, between(min, max));
    }

    fn set(&mut self, owner: u128, transform: Affine3A) {
        let piece = Piece { mesh: Arc::new(TriangleMesh::cube()), transform, is_solid: true };
        self.builder.set_piece(owner.into(), piece).unwrap();
    }

    fn volume(&mut self, min: [f32; 3], max: [f32; 3], effect: Effect) {
        self.count += 1;
        self.builder.set_volume(self.count.into(), Volume { transform: between(min, max), effect }).unwrap();
    }

    fn linked(&mut self, jumps: Jumps, drawn: &[DrawnLink]) -> NavGraph {
        let update = self.builder.update().unwrap();
        self.linker.update(&self.builder, &update.rebuilt, jumps, drawn).unwrap()
    }

    fn walking(&mut self) -> NavGraph {
        self.linked(Jumps::default(), &[])
    }
}

/// The path between two points. It must keep to the mesh wherever it is walked.
fn path(graph: &NavGraph, from: [f32; 3], to: [f32; 3]) -> Option<Path> {
    let path = graph.path(from.into(), to.into(), &mut Search::default())?;
    for step in path.points.windows(2).filter(|step| step[1].travel == Travel::Walk) {
        for share in 0..=16 {
            let point = step[0].position.lerp(step[1].position, share as f32 / 16.0);
            let ground = graph.nearest_within(point, Reach { sideways: 0.02, vertical: 0.35 });
            assert!(ground.is_some(), "{point} is off the mesh, in {path:?}");
        }
    }
    Some(path)
}

/// How the steps that are not walked are taken.
fn leaps(path: &Path) -> Vec<Travel> {
    path.points.iter().map(|point| point.travel).filter(|travel| *travel != Travel::Walk).collect()
}

/// A box of any size up to `largest`, at any angle, somewhere on a floor.
fn scattered(random: &mut fastrand::Rng, half_side: f32, largest: Vec3) -> Affine3A {
    let size = largest * Vec3::from_array(std::array::from_fn(|_| 0.2 + 0.8 * random.f32()));
    let [x, z] = std::array::from_fn(|_| (random.f32() * 2.0 - 1.0) * half_side);
    let turn = Quat::from_rotation_y(random.f32() * 6.0);
    Affine3A::from_scale_rotation_translation(size, turn, Vec3::new(x, size.y / 2.0, z))
}
