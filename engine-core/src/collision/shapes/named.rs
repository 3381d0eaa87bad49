//! The shapes of meshes that are named for collision.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use physics::{Geometry, Mesh, Part};
use rustc_hash::FxHashMap;

use super::{convex, triangles};
use crate::Bounds;
use crate::model::{Figure, MeshShape, PlacedMesh};

/// A mesh of more separate pieces than this is loose triangles, and gets one hull.
const MAX_PIECES: usize = 256;

pub fn parts_of(meshes: &[PlacedMesh]) -> Vec<Part> {
    let mut cooked = FxHashMap::default();
    let mut parts = Vec::new();
    for mesh in meshes {
        let key = (Arc::as_ptr(&mesh.figure), mesh.shape as u8);
        let own: &Vec<Part> = cooked.entry(key).or_insert_with(|| parts_of_figure(&mesh.figure, mesh.shape));
        parts.extend(
            own.iter().map(|part| Part { shape: part.shape.clone(), transform: mesh.transform * part.transform }),
        );
    }
    parts
}

fn parts_of_figure(figure: &Figure, shape: MeshShape) -> Vec<Part> {
    let mut cooked = FxHashMap::default();
    let mut parts = Vec::new();
    for instance in &triangles::parts_of(figure) {
        let own: &Vec<Part> =
            cooked.entry(instance.shape.id()).or_insert_with(|| parts_of_mesh(&instance.shape, shape));
        parts.extend(
            own.iter().map(|part| Part { shape: part.shape.clone(), transform: instance.transform * part.transform }),
        );
    }
    parts
}

fn parts_of_mesh(source: &physics::Shape, shape: MeshShape) -> Vec<Part> {
    let mesh = source.triangles();
    match shape {
        MeshShape::Triangles => vec![Part { shape: source.clone(), transform: Affine3A::IDENTITY }],
        MeshShape::Hull => Vec::from_iter(convex::hull_of(&mesh.vertices)),
        MeshShape::Hulls => pieces_of(mesh).iter().filter_map(|points| convex::hull_of(points)).collect(),
        MeshShape::Sphere => vec![sphere_around(&mesh.vertices)],
        MeshShape::Capsule => vec![capsule_around(&mesh.vertices)],
    }
}

/// The vertices of each set of triangles that are joined.
fn pieces_of(mesh: &Mesh) -> Vec<Vec<Vec3>> {
    let mut parents = Vec::from_iter(0..mesh.vertices.len());
    for triangle in &mesh.triangles {
        let roots = triangle.map(|corner| root_of(&mut parents, corner as usize));
        for root in roots {
            parents[root] = roots[0];
        }
    }
    let mut pieces: BTreeMap<usize, Vec<Vec3>> = BTreeMap::new();
    for (index, vertex) in mesh.vertices.iter().enumerate() {
        pieces.entry(root_of(&mut parents, index)).or_default().push(*vertex);
    }
    if pieces.len() > MAX_PIECES { vec![mesh.vertices.clone()] } else { pieces.into_values().collect() }
}

fn root_of(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}

fn center_of(points: &[Vec3]) -> Vec3 {
    points.iter().copied().collect::<Bounds>().center()
}

fn largest(numbers: impl Iterator<Item = f32>) -> f32 {
    numbers.fold(0.0, f32::max)
}

fn sphere_around(points: &[Vec3]) -> Part {
    let center = center_of(points);
    let radius = largest(points.iter().map(|point| point.distance(center)));
    convex::placed(Geometry::Sphere { radius }, Affine3A::from_translation(center))
}

/// It may lie any way, since an exporter can apply a node's rotation to its vertices.
fn capsule_around(points: &[Vec3]) -> Part {
    let center = center_of(points);
    let offsets = || points.iter().map(|point| *point - center);
    // From the farthest point, the power method finds the direction in which the points spread most.
    let farthest = offsets().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    let mut axis = farthest.unwrap_or_default().normalize_or(Vec3::Y);
    for _ in 0..16 {
        axis = offsets().map(|offset| offset * offset.dot(axis)).sum::<Vec3>().normalize_or(axis);
    }
    let radius = largest(offsets().map(|offset| offset.reject_from_normalized(axis).length()));
    let height = 2.0 * largest(offsets().map(|offset| offset.dot(axis).abs())).max(radius);
    let rotation = Quat::from_rotation_arc_colinear(Vec3::Y, axis);
    convex::placed(Geometry::Capsule { radius, height }, Affine3A::from_rotation_translation(rotation, center))
}
