//! Shapes, which placements share, and what is derived from them when it is first needed.

mod decomposition;
mod geometry;
mod hull;
mod mesh;
mod rigid;
mod surface;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub use decomposition::convex_decomposition;
pub use geometry::Geometry;
pub(crate) use geometry::Round;
use glam::{Affine3A, Mat3};
pub use hull::convex_hull;
pub use mesh::Mesh;
use rapier3d::parry::shape::SharedShape;
use rigid::RigidShapes;
use surface::Surface;

use crate::bounds::Bounds;
use crate::pose::Pose;

/// A shared geometry. Make one for each mesh, and clone it for each placement.
#[derive(Clone)]
pub struct Shape(Arc<Shared>);

struct Shared {
    geometry: Geometry,
    bounds: Option<Bounds>,
    /// Of any geometry but a mesh.
    triangles: OnceLock<Mesh>,
    surface: OnceLock<Surface>,
    hull_surface: OnceLock<Surface>,
    rigid: Mutex<RigidShapes>,
}

impl Shape {
    /// Builds no tree yet. Numbers that are not finite give a shape, or a triangle, that touches nothing.
    pub fn new(geometry: Geometry) -> Self {
        Self(Arc::new(Shared {
            bounds: geometry.bounds(),
            geometry,
            triangles: OnceLock::new(),
            surface: OnceLock::new(),
            hull_surface: OnceLock::new(),
            rigid: Mutex::default(),
        }))
    }

    pub fn geometry(&self) -> &Geometry {
        &self.0.geometry
    }

    /// The same for its clones and for no other shape, for as long as one of them lives.
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// Its surface, whatever its kind. That of a sphere or a capsule lies just inside it.
    pub fn triangles(&self) -> &Mesh {
        match self.geometry() {
            Geometry::Mesh(mesh) => mesh,
            convex => self.0.triangles.get_or_init(|| convex.triangles()),
        }
    }

    /// Whether its surface has no holes and faces outwards. For a mesh, each call looks at every triangle.
    pub fn is_closed(&self) -> bool {
        match self.geometry() {
            Geometry::Mesh(mesh) => mesh.is_closed(),
            _ => true,
        }
    }

    /// The triangles. `is_filled` asks for a shape with an inside, so a mesh gives its hull's.
    pub(crate) fn surface(&self, is_filled: bool) -> &Surface {
        let Shared { geometry, surface, hull_surface, .. } = &*self.0;
        if is_filled && matches!(geometry, Geometry::Mesh(_)) {
            return hull_surface.get_or_init(|| Surface::new(geometry.hull(Mat3::IDENTITY).unwrap_or_default()));
        }
        surface.get_or_init(|| Surface::new(geometry.triangles()))
    }

    #[cfg(test)]
    pub(crate) fn has_tree(&self) -> bool {
        self.0.surface.get().is_some()
    }
}

impl std::fmt::Debug for Shape {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.geometry().fmt(formatter)
    }
}

/// A shape in a body.
#[derive(Clone, Debug)]
pub struct Part {
    pub shape: Shape,
    /// Into the body's space. It may scale unevenly, mirror and shear.
    pub transform: Affine3A,
}

impl From<Geometry> for Part {
    fn from(geometry: Geometry) -> Self {
        Self { shape: Shape::new(geometry), transform: Affine3A::IDENTITY }
    }
}

impl Part {
    /// Its box, when its body is at `placement`.
    pub(crate) fn bounds(&self, placement: &Affine3A) -> Option<Bounds> {
        Some(self.shape.0.bounds?.transformed(&(*placement * self.transform))).filter(|bounds| bounds.is_in_range())
    }

    /// Its scaled size, if it is a sphere or a capsule and its transform keeps it round.
    pub(crate) fn round(&self) -> Option<Round> {
        self.shape.geometry().round(self.transform.matrix3.into())
    }

    /// The shape for rapier, and its pose in the body.
    pub(crate) fn rigid(&self, is_filled: bool) -> Option<(Pose, SharedShape)> {
        let (pose, scale) = Pose::split(self.transform);
        let mut known = self.shape.0.rigid.lock().unwrap_or_else(PoisonError::into_inner);
        Some((pose, known.get(self.shape.geometry(), scale.matrix3.into(), is_filled)?))
    }
}
