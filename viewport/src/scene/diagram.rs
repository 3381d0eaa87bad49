//! Flat-coloured lines and faces that an editor lays over the scene, such as a navigation mesh.

use std::sync::Arc;

use engine_core::Bounds;
use engine_core::model::Geometry;
use glam::{Affine3A, Vec4};

/// Lines or triangles of one colour. Objects hide them, but those that lie on a surface show. They are never picked.
#[derive(Clone, Debug)]
pub struct DiagramPart {
    pub(crate) geometry: Arc<Geometry>,
    pub(crate) color: Vec4,
    pub(crate) places: Arc<[Affine3A]>,
    pub(crate) is_bold: bool,
    /// In the geometry's own space.
    pub(crate) bounds: Bounds,
}

impl DiagramPart {
    /// `color` is sRGB, with straight alpha. The geometry is in the world, and is uploaded once for each `Arc`.
    pub fn new(geometry: Arc<Geometry>, color: Vec4) -> Self {
        Self { bounds: geometry.bounds(), geometry, color, places: Arc::new([Affine3A::IDENTITY]), is_bold: false }
    }

    /// Drawn once at each of these places instead.
    #[must_use]
    pub fn at(self, places: impl Into<Arc<[Affine3A]>>) -> Self {
        Self { places: places.into(), ..self }
    }

    /// With lines that are two pixels wide, not one.
    #[must_use]
    pub fn bold(self) -> Self {
        Self { is_bold: true, ..self }
    }
}

impl PartialEq for DiagramPart {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.geometry, &other.geometry)
            && (self.color, self.is_bold) == (other.color, other.is_bold)
            && self.places == other.places
    }
}
