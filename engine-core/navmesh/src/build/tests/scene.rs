//! Small levels, and questions about their meshes.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{Affine3A, EulerRot, Quat, Vec3, vec3};

use crate::{Agent, Builder, Effect, NavMesh, Piece, PolygonId, Settings, TriangleMesh, Volume};

pub fn box_between(min: Vec3, max: Vec3) -> Affine3A {
    Affine3A::from_scale_rotation_translation(max - min, Quat::IDENTITY, (min + max) / 2.0)
}

pub fn block(min: [f32; 3], max: [f32; 3]) -> Piece {
    Piece { mesh: Arc::new(TriangleMesh::cube()), transform: box_between(min.into(), max.into()), is_solid: true }
}

/// A square slab around the origin, whose top is at zero.
pub fn floor(half_size: f32) -> Piece {
    block([-half_size, -0.5, -half_size], [half_size, 0.0, half_size])
}

pub fn volume(min: [f32; 3], max: [f32; 3], effect: Effect) -> Volume {
    Volume { transform: box_between(min.into(), max.into()), effect }
}

/// An open sheet over the square from the origin to `squares` times `spacing`.
pub fn terrain(squares: u32, spacing: f32, height: impl Fn(f32, f32) -> f32) -> Piece {
    let row = squares + 1;
    let point = |index: u32| {
        let x = (index % row) as f32 * spacing;
        let z = (index / row) as f32 * spacing;
        vec3(x, height(x, z), z)
    };
    let triangles = (0..squares * row)
        .filter(|index| index % row < squares)
        .flat_map(|at| [[at, at + row, at + 1], [at + 1, at + row, at + row + 1]]);
    let mesh = TriangleMesh::new((0..row * row).map(point).collect(), triangles.collect()).unwrap();
    Piece { mesh: Arc::new(mesh), transform: Affine3A::IDENTITY, is_solid: false }
}

pub fn moved(piece: Piece, by: Affine3A) -> Piece {
    Piece { transform: by * piece.transform, ..piece }
}

pub fn builder_of(settings: Settings, pieces: impl IntoIterator<Item = Piece>) -> Builder {
    let mut builder = Builder::new(settings).unwrap();
    for (piece, owner) in pieces.into_iter().zip(0..) {
        builder.set_piece(u128::into(owner), piece).unwrap();
    }
    builder
}

pub fn updated(builder: &mut Builder) -> NavMesh {
    builder.update().unwrap();
    builder.mesh().clone()
}

/// The mesh of the default agent.
pub fn mesh_of(pieces: impl IntoIterator<Item = Piece>) -> NavMesh {
    updated(&mut builder_of(Settings::default(), pieces))
}

pub fn between(random: &mut fastrand::Rng, low: f32, high: f32) -> f32 {
    low + random.f32() * (high - low)
}

/// A box within 10 m of the origin: a slab, a wall or a crate, which may be on the grid, turned, tilted or mirrored.
pub fn random_box(random: &mut fastrand::Rng) -> Affine3A {
    let largest = [vec3(12.0, 0.4, 12.0), vec3(10.0, 4.0, 0.4), Vec3::splat(3.0)][random.usize(..3)];
    let mut size = largest * Vec3::from_array([(); 3].map(|()| between(random, 0.1, 1.0)));
    let centre = vec3(between(random, -10.0, 10.0), between(random, -0.5, 2.0).powi(2), between(random, -10.0, 10.0));
    if random.u8(..4) == 0 {
        return box_between((centre - size / 2.0).floor(), (centre + size / 2.0).ceil());
    }
    if random.u8(..4) == 0 {
        size.x = -size.x;
    }
    let tilt = if random.bool() { between(random, 0.0, 0.9) } else { 0.0 };
    let rotation = Quat::from_euler(EulerRot::YXZ, between(random, 0.0, 6.3), tilt, 0.0);
    Affine3A::from_scale_rotation_translation(size, rotation, centre)
}

pub fn random_piece(random: &mut fastrand::Rng) -> Piece {
    Piece { mesh: Arc::new(TriangleMesh::cube()), transform: random_box(random), is_solid: random.bool() }
}

pub fn random_volume(random: &mut fastrand::Rng) -> Volume {
    let effect = [Effect::Block, Effect::Cost(0.5), Effect::Cost(1.0), Effect::Cost(4.0)][random.usize(..4)];
    Volume { transform: random_box(random), effect }
}

/// Agents from a point to a tank, on tiles that are mostly small, so that there are many seams.
pub fn random_settings(random: &mut fastrand::Rng) -> Settings {
    let agent = Agent {
        radius: [0.0, 0.2, 0.3, 0.6][random.usize(..4)],
        height: [0.5, 1.8][random.usize(..2)],
        climb: [0.0, 0.35, 0.9][random.usize(..3)],
        slope: [20.0, 45.0, 90.0][random.usize(..3)],
    };
    let cell_size = [0.15, 0.25][random.usize(..2)];
    Settings { agent, cell_size, cell_height: 0.1, tile_cells: [16, 37, 128][random.usize(..3)] }
}

/// Each polygon above or below a point, with its height there.
pub fn surfaces_at(mesh: &NavMesh, point: Vec3) -> Vec<(PolygonId, f32)> {
    let height_in = |[a, b, c]: [Vec3; 3]| {
        let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).cross(point - from).y);
        let height = (weights[0] * a.y + weights[1] * b.y + weights[2] * c.y) / weights.iter().sum::<f32>();
        weights.iter().all(|&weight| weight >= -1e-5).then_some(height)
    };
    let height_on = |id: PolygonId| mesh.tile(id.tile).surface(mesh.polygon(id)).find_map(height_in);
    mesh.polygon_ids().filter_map(|id| Some((id, height_on(id)?))).collect()
}

/// The polygon that a point is on.
pub fn polygon_at(mesh: &NavMesh, point: Vec3) -> Option<PolygonId> {
    surfaces_at(mesh, point).into_iter().find(|(_, height)| (height - point.y).abs() < 0.3).map(|(id, _)| id)
}

/// Whether one can walk between two points, which must both be on the mesh.
pub fn is_joined(mesh: &NavMesh, from: Vec3, to: Vec3) -> bool {
    let [from, to] =
        [from, to].map(|point| polygon_at(mesh, point).unwrap_or_else(|| panic!("{point} is off the mesh")));
    let mut reached = BTreeSet::from([from]);
    let mut waiting = vec![from];
    while let Some(id) = waiting.pop() {
        waiting.extend(mesh.portals(id).map(|portal| portal.to).filter(|&next| reached.insert(next)));
    }
    reached.contains(&to)
}
