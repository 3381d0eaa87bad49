//! Bodies and colliders, from OMI's physics extensions or from Khronos's. What makes no sense is passed over.

use std::collections::BTreeSet;

use glam::Vec3;
use serde_json::Value;

use super::json;
use crate::model::{
    BoxSize, CapsuleSize, Collider, ColliderMotion, ColliderShape, CollisionLayer, NodePhysics, NodeShape, ShapeSource,
    SphereSize,
};

/// A plane becomes a box this thick, and this wide where it has no end.
const PLANE_THICKNESS: f32 = 0.01;
const PLANE_WIDTH: f32 = 1000.0;

/// The lists of one pair of extensions.
struct Family<'a> {
    root: &'a json::Root,
    is_omi: bool,
    shapes: &'a Value,
    /// Holds the materials and the filters.
    bodies: &'a Value,
}

fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

fn number(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite())
}

fn names(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn layer(name: &str) -> CollisionLayer {
    CollisionLayer(if name == CollisionLayer::DEFAULT { String::new() } else { name.to_owned() })
}

fn box_of(size: Vec3) -> ColliderShape {
    ColliderShape::Box { custom: Some(BoxSize { size, ..BoxSize::default() }) }
}

/// `None` if the node has neither extension.
pub fn read(root: &json::Root, node: &json::Node) -> Option<Box<NodePhysics>> {
    let lists = &root.extensions;
    let (given, family) = match (&node.extensions.omi_body, &node.extensions.khronos_body) {
        (Some(given), _) => {
            (given, Family { root, is_omi: true, shapes: &lists.omi_shapes, bodies: &lists.omi_bodies })
        }
        (_, Some(given)) => {
            (given, Family { root, is_omi: false, shapes: &lists.khronos_shapes, bodies: &lists.khronos_bodies })
        }
        _ => return None,
    };
    let motion = motion_of(&given["motion"]);
    let mass = number(&given["motion"]["mass"]).filter(|mass| *mass > 0.0 && motion == ColliderMotion::Dynamic);
    let shapes = [family.shape(&given["collider"], false), family.shape(&given["trigger"], true)];
    Some(Box::new(NodePhysics { motion, mass, shapes: shapes.into_iter().flatten().collect() }))
}

fn motion_of(motion: &Value) -> ColliderMotion {
    match motion["type"].as_str() {
        _ if !motion.is_object() => ColliderMotion::Auto,
        Some("static") => ColliderMotion::Static,
        Some("kinematic") => ColliderMotion::Moved,
        None if motion["isKinematic"] == true => ColliderMotion::Moved,
        _ => ColliderMotion::Dynamic,
    }
}

impl Family<'_> {
    fn shape(&self, given: &Value, trigger: bool) -> Option<NodeShape> {
        let geometry = if self.is_omi { given } else { &given["geometry"] };
        let (shape, source) = match index(&geometry["shape"]) {
            Some(shape) => self.listed_shape(&self.shapes["shapes"][shape])?,
            None => {
                let of_node = index(&geometry["node"]).and_then(|node| self.root.nodes.get(node)?.mesh);
                self.mesh_shape(index(&geometry["mesh"]).or(of_node)?, geometry["convexHull"] == true)?
            }
        };
        let mut collider = Collider { shape, trigger, ..Collider::default() };
        if let Some(material) = index(&given["physicsMaterial"]).and_then(|at| self.bodies["physicsMaterials"].get(at))
        {
            collider.friction = number(&material["dynamicFriction"]).unwrap_or(0.6).clamp(0.0, 2.0);
            collider.bounce = number(&material["restitution"]).unwrap_or(0.0).clamp(0.0, 1.0);
        }
        if let Some(filter) = index(&given["collisionFilter"]).and_then(|at| self.bodies["collisionFilters"].get(at)) {
            collider.layer = names(&filter["collisionSystems"]).next().map(layer).unwrap_or_default();
            collider.ignores = self.ignored_by(filter).into_iter().take(CollisionLayer::MAX).map(layer).collect();
        }
        Some(NodeShape { collider, source })
    }

    /// A filter that lists what it meets ignores the file's other layers.
    fn ignored_by<'a>(&'a self, filter: &'a Value) -> BTreeSet<&'a str> {
        let met: BTreeSet<_> = names(&filter["collideWithSystems"]).collect();
        if met.is_empty() {
            return names(&filter["notCollideWithSystems"]).collect();
        }
        let filters = self.bodies["collisionFilters"].as_array().into_iter().flatten().take(1024);
        filters.flat_map(|other| names(&other["collisionSystems"])).filter(|name| !met.contains(name)).collect()
    }

    fn mesh_shape(&self, mesh: usize, is_convex: bool) -> Option<(ColliderShape, ShapeSource)> {
        let shape = if is_convex { ColliderShape::ConvexHull } else { ColliderShape::TriangleMesh };
        (mesh < self.root.meshes.len()).then_some((shape, ShapeSource::Mesh(mesh)))
    }

    fn listed_shape(&self, listed: &Value) -> Option<(ColliderShape, ShapeSource)> {
        let kind = listed["type"].as_str()?;
        let given = &listed[kind];
        let length = |name: &str| number(&given[name]).filter(|length| *length > 0.0);
        let (usual_radius, usual_heights) = if self.is_omi { (0.5, [1.0, 2.0]) } else { (0.25, [0.5, 0.5]) };
        let radii = ["radius", "radiusTop", "radiusBottom"].into_iter().filter_map(length);
        let radius = radii.reduce(f32::max);
        let shape = match kind {
            "box" => {
                let sides = [0, 1, 2].map(|axis| number(&given["size"][axis]).unwrap_or(1.0).abs().max(0.001));
                box_of(sides.into())
            }
            "plane" => {
                let [x, z] = ["sizeX", "sizeZ"].map(|name| length(name).unwrap_or(PLANE_WIDTH));
                box_of(Vec3::new(x, PLANE_THICKNESS, z))
            }
            "sphere" => {
                ColliderShape::Sphere { custom: Some(SphereSize { radius: radius.unwrap_or(0.5), offset: Vec3::ZERO }) }
            }
            "capsule" => {
                let radius = radius.unwrap_or(usual_radius);
                // With one `radius`, as Godot writes it, the height is the whole. Otherwise it lies between the caps.
                let height = match length("radius") {
                    Some(_) => length("height").unwrap_or(2.0),
                    None => length("height").unwrap_or(usual_heights[0]) + 2.0 * radius,
                };
                ColliderShape::Capsule { custom: Some(CapsuleSize { radius, height, ..CapsuleSize::default() }) }
            }
            "cylinder" => {
                let width = 2.0 * radius.unwrap_or(usual_radius);
                let size = Vec3::new(width, length("height").unwrap_or(usual_heights[1]), width);
                return Some((ColliderShape::ConvexHull, ShapeSource::Cylinder(size)));
            }
            "convex" | "trimesh" => return self.mesh_shape(index(&given["mesh"])?, kind == "convex"),
            _ => return None,
        };
        Some((shape, ShapeSource::Nothing))
    }
}
