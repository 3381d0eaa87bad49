//! A camera, as a model's node or a level's entity has one.

use crate::Reflect;
use crate::document::Component;

/// A point of view. It looks along the entity's −Z axis.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(icon = "video-camera")]
pub struct Camera {
    /// Whether far things look smaller, and how much is in view.
    pub projection: Projection,
    /// Nothing nearer than this is drawn.
    #[reflect(range = 0.0.., step = 0.01, unit = "m")]
    pub near: f32,
    /// Nothing further than this is drawn.
    #[reflect(range = 0.0.., step = 1.0, unit = "m")]
    pub far: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { projection: Projection::default(), near: 0.1, far: 1000.0 }
    }
}

/// How a camera flattens the level into a picture.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub enum Projection {
    /// Far things look smaller.
    Perspective {
        /// From the bottom of the picture to the top.
        #[reflect(default = 50.0, range = 1.0..=179.0, unit = "°")]
        field_of_view: f32,
    },
    /// Things look the same size at any distance.
    Orthographic {
        /// From the bottom of the picture to the top.
        #[reflect(default = 10.0, range = 0.0.., unit = "m")]
        height: f32,
    },
}

impl Default for Projection {
    fn default() -> Self {
        Self::Perspective { field_of_view: 50.0 }
    }
}

crate::document::components!(Camera);
