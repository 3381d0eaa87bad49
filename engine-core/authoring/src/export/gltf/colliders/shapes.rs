//! The list of `OMI_physics_shape`, with each shape once.

use engine_core::collision::{Geometry, Mesh, Part, Shape};
use engine_core::level::Transform;
use engine_core::model::Topology;
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::export::colliders::{described, scales_evenly};
use crate::export::gltf::writer::{VERTICES, Writer};
use crate::export::numbers::{number, numbers};

const SHAPE: &str = "OMI_physics_shape";

#[derive(Clone)]
pub struct WrittenShape {
    pub index: usize,
    /// The same, as a node's extras have it.
    pub extras: Value,
}

#[derive(Default)]
pub struct Shapes {
    /// Godot reads a capsule's height with its caps, and the extension now gives it without.
    capsules_as_hulls: bool,
    /// Those that are written as meshes, by [`Shape::id`].
    meshes: FxHashMap<usize, (Shape, WrittenShape)>,
}

fn listed(out: &mut Writer, kind: &str, measures: Value) -> usize {
    out.extensions.insert(SHAPE);
    out.share("shapes", json!({ "type": kind, kind: measures }))
}

/// The shape of a mesh that is in the file already.
pub fn of_mesh(out: &mut Writer, mesh: usize, is_convex: bool) -> WrittenShape {
    let (kind, name) = if is_convex { ("convex", "ConvexHull") } else { ("trimesh", "TriangleMesh") };
    WrittenShape { index: listed(out, kind, json!({ "mesh": mesh })), extras: json!({ "type": name, "mesh": mesh }) }
}

/// A mesh that no node shows.
fn add_mesh(out: &mut Writer, mesh: &Mesh, transform: &Affine3A) -> usize {
    let positions = mesh.vertices.iter().flat_map(|vertex| transform.transform_point3(*vertex).to_array());
    let positions = out.floats(positions, 3, VERTICES);
    let is_mirrored = transform.matrix3.determinant() < 0.0;
    let corners = mesh.triangles.iter().flat_map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
    let indices = out.indices(&Vec::from_iter(corners), Topology::Triangles, mesh.vertices.len());
    let primitive = json!({ "attributes": { "POSITION": positions }, "indices": indices });
    out.add("meshes", json!({ "name": "Collider", "primitives": [primitive] }))
}

impl Shapes {
    pub fn new(capsules_as_hulls: bool) -> Self {
        Self { capsules_as_hulls, ..Self::default() }
    }

    /// Returns the shape, and where its node goes. `None` if it has no triangles.
    pub fn write(
        &mut self,
        out: &mut Writer,
        part: &Part,
        world_from_parent: &Affine3A,
    ) -> Option<(WrittenShape, Affine3A)> {
        let geometry = part.shape.geometry();
        // A node cannot hold shear, so that goes into the vertices.
        let is_sheared = !Transform::default().fitted_to(&part.transform).matches(&part.transform);
        let is_round = scales_evenly(&(*world_from_parent * part.transform));
        if !is_sheared && let Some(index) = self.primitive(out, geometry, is_round) {
            return Some((WrittenShape { index, extras: described(geometry) }, part.transform));
        }
        let triangles = Some(part.shape.triangles()).filter(|mesh| !mesh.triangles.is_empty())?;
        let mut as_mesh = |transform: &Affine3A| {
            let mesh = add_mesh(out, triangles, transform);
            of_mesh(out, mesh, !matches!(geometry, Geometry::Mesh(_)))
        };
        if is_sheared {
            return Some((as_mesh(&part.transform), Affine3A::IDENTITY));
        }
        let known = self.meshes.entry(part.shape.id());
        let (_, written) = known.or_insert_with(|| (part.shape.clone(), as_mesh(&Affine3A::IDENTITY)));
        Some((written.clone(), part.transform))
    }

    /// Engines cannot stretch a sphere or a capsule, so one that is not round is no primitive.
    fn primitive(&self, out: &mut Writer, geometry: &Geometry, is_round: bool) -> Option<usize> {
        let (kind, measures) = match *geometry {
            Geometry::Box { half_extents } => {
                ("box", json!({ "size": numbers((half_extents * 2.0).max(Vec3::splat(1e-6)).to_array()) }))
            }
            _ if !is_round => return None,
            Geometry::Sphere { radius } => ("sphere", json!({ "radius": number(radius) })),
            Geometry::Capsule { radius, height } if height <= 2.0 * radius => {
                ("sphere", json!({ "radius": number(radius) }))
            }
            Geometry::Capsule { radius, height } if !self.capsules_as_hulls => {
                let between_caps = number(height - 2.0 * radius);
                (
                    "capsule",
                    json!({ "height": between_caps, "radiusBottom": number(radius), "radiusTop": number(radius) }),
                )
            }
            _ => return None,
        };
        Some(listed(out, kind, measures))
    }
}
