//! Suns, point lights and spot lights.

mod caching;
mod lamps;
mod radiance;
mod shadows;

use engine_core::document::RecordId;
use engine_core::level::{Light, LightKind};
use engine_core::model::Shape;
use glam::Vec3;

use crate::stage::{Stage, grey};

/// A dark stage with a floor that fills the view.
fn floor() -> Stage {
    let mut stage = Stage::dark();
    block(&mut stage, [-50.0, -1.0, -50.0], [50.0, 0.0, 50.0]);
    stage
}

fn block(stage: &mut Stage, min: [f32; 3], max: [f32; 3]) -> RecordId {
    stage.put(&grey(Shape::Cube), min, max)
}

fn bulb(range: f32, intensity: f32) -> Light {
    Light { kind: LightKind::Point { range }, intensity, ..Light::default() }
}

fn hang(stage: &mut Stage, light: Light, position: [f32; 3]) -> RecordId {
    stage.light(light, position, Vec3::NEG_Y)
}

fn brightness(stage: &mut Stage, point: [f32; 3]) -> u8 {
    stage.color_at(point)[1]
}

/// The most that any channel of any pixel differs by.
fn difference(a: &image::RgbaImage, b: &image::RgbaImage) -> u8 {
    a.iter().zip(b.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

/// The most that shadows change the picture by.
fn shadowing(stage: &mut Stage) -> u8 {
    let with = stage.picture();
    stage.settings.shadows = false;
    let without = stage.picture();
    stage.settings.shadows = true;
    difference(&with, &without)
}

/// Adds faint lights out of sight but nearer to the camera's focus, which push others into coarser maps.
fn crowd(stage: &mut Stage, count: usize) {
    for _ in 0..count {
        let light =
            Light { kind: LightKind::Spot { range: 1e4, inner_angle: 0.0, outer_angle: 1.0 }, ..bulb(1.0, 0.0) };
        stage.light(light, [0.0, 20.0, 0.0], Vec3::Y);
    }
}
