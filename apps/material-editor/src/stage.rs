//! What the material is shown on, and in what light. It is the user's own, and never in the material.

use egui::Key;
use engine_core::assets::{AssetId, AssetRef};
use engine_core::level::ToneMapping;
use engine_core::model::Shape;
use serde::{Deserialize, Serialize};
use shell::{ActionName, icons, named};
use viewport::{OrbitCamera, ViewMode};

/// The built-in bodies: each one's index in [`Shape::ALL`], then its action's name, icon and key.
pub const BODIES: [(usize, ActionName, &str, Key); 4] = [
    (Shape::Sphere as usize, named("on_sphere", "On a sphere"), icons::SPHERE, Key::Num1),
    (Shape::Cube as usize, named("on_cube", "On a cube"), icons::CUBE, Key::Num2),
    (Shape::Plane as usize, named("on_plane", "On a plane"), icons::PARALLELOGRAM, Key::Num3),
    (Shape::Cylinder as usize, named("on_cylinder", "On a cylinder"), icons::CYLINDER, Key::Num4),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Body {
    Shape(usize),
    Model(AssetRef),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Lighting {
    /// What a level has until it is given an environment.
    #[default]
    Daylight,
    Studio,
    Panorama(AssetId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stage {
    pub body: Body,
    pub lighting: Lighting,
    /// How far the light is turned, in degrees.
    pub turn: f32,
    pub exposure: f32,
    pub blur: f32,
    #[serde(skip)]
    pub tone_mapping: ToneMapping,
    /// `None` keeps the body in view.
    pub camera: Option<OrbitCamera>,
    /// Whether the saved version is shown beside the edited one.
    pub compares: bool,
    #[serde(skip)]
    pub mode: ViewMode,
}

impl Default for Stage {
    fn default() -> Self {
        Self {
            body: Body::Shape(BODIES[0].0),
            lighting: Lighting::default(),
            turn: 0.0,
            exposure: 0.0,
            blur: 0.2,
            tone_mapping: ToneMapping::default(),
            camera: None,
            compares: false,
            mode: ViewMode::default(),
        }
    }
}

impl Stage {
    /// Shows the material on `body`, and frames it.
    pub fn set_body(&mut self, body: Body) {
        self.body = body;
        self.camera = None;
    }
}

pub fn is_panorama(path: &str) -> bool {
    path.to_lowercase().ends_with(".hdr")
}
