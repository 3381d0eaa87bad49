//! What a new level is lit by.

use glam::{Vec3, vec3};

use super::environment::Environment;
use crate::document::Record;
use crate::hierarchy::Transform;
use crate::model::{Light, LightKind};

/// A sun as bright as daylight.
pub fn sun() -> Record {
    let transform = Transform { rotation: vec3(-50.0, -30.0, 0.0), ..Transform::at(Vec3::Y * 4.0) };
    let light = Light { kind: LightKind::Sun, intensity: 3.0, ..Light::default() };
    Record::default().with_name("Sun").with_component(&transform).with_component(&light)
}

/// The built-in sky, with bloom and ambient occlusion.
pub fn environment() -> Record {
    let transform = Transform::at(Vec3::Y * 6.0);
    Record::default().with_name("Environment").with_component(&transform).with_component(&Environment::with_effects())
}
