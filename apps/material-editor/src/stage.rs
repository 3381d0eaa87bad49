//! What the material is shown on, and in what light. It is the user's own, and never in the material.

use egui::Key;
use engine_core::Reflect;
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
    /// The one chosen last.
    pub body: Body,
    pub lighting: Lighting,
    /// How far the light is turned, in degrees.
    pub turn: f32,
    pub exposure: f32,
    pub blur: f32,
    /// The name of a [`ToneMapping`].
    pub tone_mapping: String,
    pub bloom: bool,
    pub occlusion: bool,
    /// Whether there are checks behind a material that is see-through.
    pub backdrop: bool,
    /// `None` keeps the body in view.
    pub camera: Option<OrbitCamera>,
    /// The body that the camera is for.
    framed: Option<Body>,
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
            tone_mapping: String::new(),
            bloom: true,
            occlusion: true,
            backdrop: true,
            camera: None,
            framed: None,
            compares: false,
            mode: ViewMode::default(),
        }
    }
}

impl Stage {
    /// Drops a camera that was set for another body.
    pub fn frame_if_new(&mut self, body: &Body) {
        if self.framed.as_ref() != Some(body) {
            self.framed = Some(body.clone());
            self.camera = None;
        }
    }

    pub fn tone_mapping(&self) -> ToneMapping {
        let value = ToneMapping::schema().variant(&self.tone_mapping).map(|variant| variant.value(&Default::default()));
        value.and_then(|value| ToneMapping::from_value(&value)).unwrap_or_default()
    }
}
