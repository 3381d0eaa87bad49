//! What the glTF and the JSON of a level both say about its colliders.

use std::collections::BTreeMap;
use std::f32::consts::PI;
use std::sync::Arc;

use engine_core::collision::{Colliders, DENSITY, EntityCollider, Geometry, LayerNames, Motion, Part, Source};
use engine_core::document::RecordId;
use engine_core::runtime::ExportedColliders;
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::numbers::{number, numbers};

/// The colliders that go into a file.
#[derive(Default)]
pub struct ColliderSet {
    /// Any but a dynamic one has no place and no `body`, so that the placements of one thing share an entry.
    pub entities: BTreeMap<RecordId, Arc<EntityCollider>>,
    /// For each dynamic body, the entities that it is made of.
    members: BTreeMap<RecordId, Vec<RecordId>>,
    weights: BTreeMap<RecordId, Weight>,
    pub layers: LayerNames,
}

/// How heavy a dynamic body is.
pub struct Weight {
    /// In kilograms.
    pub mass: f32,
    /// In its entity's space.
    pub center: Vec3,
}

/// The last collider that was seen with each first shape.
#[derive(Default)]
struct Alike(FxHashMap<Option<usize>, Arc<EntityCollider>>);

impl Alike {
    fn share(&mut self, collider: &EntityCollider) -> Arc<EntityCollider> {
        let mut unplaced = collider.clone();
        unplaced.world_from_local = Affine3A::IDENTITY;
        unplaced.body = RecordId::default();
        let first_shape = collider.parts().first().map(|part| part.shape.id());
        let known = self.0.entry(first_shape).or_insert_with(|| Arc::new(unplaced.clone()));
        if **known != unplaced {
            *known = Arc::new(unplaced);
        }
        known.clone()
    }
}

impl ColliderSet {
    /// A dynamic body with no shape at all is left out, as the game leaves it.
    pub fn new(colliders: &Colliders, wanted: ExportedColliders) -> Self {
        let mut set = Self { layers: colliders.layers().clone(), ..Self::default() };
        if wanted == ExportedColliders::None {
            return set;
        }
        colliders.cook_all();
        let mut alike = Alike::default();
        for (id, collider) in colliders.iter() {
            let is_dynamic = collider.motion == Motion::Dynamic;
            let is_chosen = collider.source != Source::Mesh || is_dynamic || collider.trigger;
            let is_body = is_dynamic && collider.body == id;
            let has_shapes = if is_body { colliders.body(id).is_some() } else { !collider.parts().is_empty() };
            if has_shapes && (is_chosen || wanted == ExportedColliders::All) {
                set.entities.insert(id, if is_dynamic { collider.clone() } else { alike.share(collider) });
            }
        }
        for (id, collider) in set.entities.iter().filter(|(_, collider)| collider.motion == Motion::Dynamic) {
            set.members.entry(collider.body).or_default().push(*id);
        }
        set.weights = set.members.keys().filter_map(|body| Some((*body, set.weigh(*body)?))).collect();
        set
    }

    /// The shapes of a dynamic body in its entity's space, each with the member that it belongs to.
    pub fn parts_of_body(&self, body: RecordId) -> Vec<(&Arc<EntityCollider>, Part)> {
        let mut parts = Vec::new();
        for member in self.members.get(&body).into_iter().flatten().map(|member| &self.entities[member]) {
            let in_body = |part: Part| (member, Part { transform: member.body_from_local * part.transform, ..part });
            parts.extend(member.parts().into_iter().map(in_body));
        }
        parts
    }

    /// `None` unless the entity is a dynamic body.
    pub fn weight_of(&self, body: RecordId) -> Option<&Weight> {
        self.weights.get(&body)
    }

    fn weigh(&self, body: RecordId) -> Option<Weight> {
        let own = self.entities.get(&body)?;
        let mut volume = 0.0;
        let mut moment = Vec3::ZERO;
        for (_, part) in self.parts_of_body(body) {
            let (own_volume, center) = volume_and_center(&part);
            let placed_volume = own_volume * part.transform.matrix3.determinant().abs();
            volume += placed_volume;
            moment += part.transform.transform_point3(center) * placed_volume;
        }
        let as_wood = volume * own.world_from_local.matrix3.determinant().abs() * DENSITY;
        let center = if volume > 0.0 { moment / volume } else { Vec3::ZERO };
        Some(Weight { mass: own.mass.unwrap_or(as_wood).max(1e-6), center })
    }

    pub fn layer_of(&self, collider: &EntityCollider) -> &str {
        self.layers.names_in(collider.layers.member_of).next().unwrap_or_default()
    }

    pub fn ignored_by(&self, collider: &EntityCollider) -> Vec<&str> {
        self.layers.names_in(!collider.layers.collides_with).collect()
    }

    /// All but its shapes and its place, as an object.
    pub fn settings_of(&self, collider: &EntityCollider) -> Value {
        json!({
            "motion": format!("{:?}", collider.motion),
            "body": collider.mover,
            "trigger": collider.trigger,
            "layer": self.layer_of(collider),
            "ignores": self.ignored_by(collider),
            "friction": number(collider.friction),
            "bounce": number(collider.bounce),
        })
    }
}

/// In the shape's own space.
fn volume_and_center(part: &Part) -> (f32, Vec3) {
    let ball = |radius: f32| 4.0 / 3.0 * PI * radius.powi(3);
    match *part.shape.geometry() {
        Geometry::Box { half_extents } => (8.0 * half_extents.element_product(), Vec3::ZERO),
        Geometry::Sphere { radius } => (ball(radius), Vec3::ZERO),
        Geometry::Capsule { radius, height } => {
            (ball(radius) + PI * radius * radius * (height - 2.0 * radius), Vec3::ZERO)
        }
        Geometry::Hull(_) | Geometry::Mesh(_) => {
            let mesh = part.shape.triangles();
            let apex = mesh.vertices.first().copied().unwrap_or_default();
            let mut volume = 0.0;
            let mut moment = Vec3::ZERO;
            for triangle in &mesh.triangles {
                let [a, b, c] = triangle.map(|corner| mesh.vertices[corner as usize] - apex);
                let tetrahedron = a.dot(b.cross(c)) / 6.0;
                volume += tetrahedron;
                moment += (a + b + c) / 4.0 * tetrahedron;
            }
            if volume > 0.0 { (volume, apex + moment / volume) } else { (0.0, apex) }
        }
    }
}

/// Its kind as `type`, and a primitive's measures.
pub fn described(geometry: &Geometry) -> Value {
    match *geometry {
        Geometry::Box { half_extents } => json!({ "type": "Box", "size": numbers((half_extents * 2.0).to_array()) }),
        Geometry::Sphere { radius } => json!({ "type": "Sphere", "radius": number(radius) }),
        Geometry::Capsule { radius, height } => {
            json!({ "type": "Capsule", "radius": number(radius), "height": number(height) })
        }
        Geometry::Hull(_) => json!({ "type": "ConvexHull" }),
        Geometry::Mesh(_) => json!({ "type": "TriangleMesh" }),
    }
}

/// Whether a matrix keeps a sphere round.
pub fn scales_evenly(transform: &Affine3A) -> bool {
    let stretch = transform.matrix3.transpose() * transform.matrix3;
    (stretch / stretch.x_axis.x).abs_diff_eq(glam::Mat3A::IDENTITY, 1e-3)
}
