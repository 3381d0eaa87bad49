//! Lights and cameras. A light is written so that it looks in the project's engine as it does in Quintet.

use std::f32::consts::{FRAC_PI_2, PI};

use engine_core::level::{Camera, Environment, Light, LightKind, Projection};
use engine_core::model::LUMENS_PER_WATT;
use engine_core::runtime::Engine;
use glam::Vec3;
use serde_json::{Value, json};

use crate::export::numbers::{number, numbers};

/// Bevy's default camera has an EV100 of 9.7, and so divides light by 1.2 × 2^9.7.
const BEVY_EXPOSURE: f32 = 998.1;
/// Godot's lamps fade with distance and not with its square, so they can agree at one distance only. In metres.
const GODOT_DISTANCE: f32 = 2.0;

/// glTF has no exposure, so that goes into the lights and into what glows.
#[derive(Clone, Copy)]
pub struct Brightness {
    engine: Engine,
    exposure: f32,
    /// Multiplies emission.
    pub glow: f32,
}

impl Default for Brightness {
    fn default() -> Self {
        Self::new(Engine::default(), &Environment::default())
    }
}

/// An import sets factors that cancel out, but for rounding.
fn snapped_to_one(factor: f32) -> f32 {
    if (factor - 1.0).abs() < 1e-4 { 1.0 } else { factor }
}

impl Brightness {
    /// Lights and emission keep their values.
    pub const UNCHANGED: Self = Self { engine: Engine::Other, exposure: 1.0, glow: 1.0 };

    pub fn new(engine: Engine, environment: &Environment) -> Self {
        let exposure = environment.exposure_factor();
        Self { engine, exposure, glow: snapped_to_one(environment.glow.max(0.0) * exposure) }
    }

    fn factor(self, kind: LightKind) -> f32 {
        let of_engine = match self.engine {
            Engine::Blender => LUMENS_PER_WATT,
            Engine::Bevy => BEVY_EXPOSURE,
            // It takes an intensity as its energy, and multiplies that by π.
            Engine::Godot if kind == LightKind::Sun => 1.0 / PI,
            Engine::Godot => 1.0 / (PI * GODOT_DISTANCE),
            _ => 1.0,
        };
        snapped_to_one(of_engine * self.exposure)
    }

    pub fn light(self, light: Light) -> Value {
        let (kind, range, cone) = match light.kind {
            LightKind::Sun => ("directional", 0.0, None),
            LightKind::Point { range } => ("point", range, None),
            LightKind::Spot { range, inner_angle, outer_angle } => {
                ("spot", range, Some(cone(inner_angle, outer_angle)))
            }
        };
        let color = light.emitted_color();
        let excess = color.max_element().max(1.0);
        let mut written = json!({
            "type": kind,
            "color": numbers((color.max(Vec3::ZERO) / excess).to_array()),
            "intensity": number(light.intensity.max(0.0) * excess * self.factor(light.kind)),
            "range": (range > 0.0).then(|| number(range)),
            "spot": cone,
        });
        if !light.shadows {
            written["extras"][Light::GLTF_EXTRAS]["shadows"] = false.into();
        }
        if let Some(size) = light.size
            && light.kind != LightKind::Sun
        {
            written["extras"][Light::GLTF_EXTRAS]["size"] = json!(number(size.max(0.0)));
        }
        written
    }
}

fn cone(inner_degrees: f32, outer_degrees: f32) -> Value {
    let outer = outer_degrees.to_radians().clamp(0.002, FRAC_PI_2 - 1e-4);
    let inner = inner_degrees.to_radians().clamp(0.0, outer - 0.001);
    json!({ "innerConeAngle": number(inner), "outerConeAngle": number(outer) })
}

pub fn camera(Camera { projection, near, far }: Camera) -> Value {
    let near = near.max(1e-4);
    let znear = number(near);
    let zfar = number(far.max(near * 1.01));
    match projection {
        Projection::Perspective { field_of_view } => {
            let yfov = number(field_of_view.clamp(1.0, 179.0).to_radians());
            json!({ "type": "perspective", "perspective": { "yfov": yfov, "znear": znear, "zfar": zfar } })
        }
        Projection::Orthographic { height } => {
            let half = height.max(1e-4) * 0.5;
            let lens = json!({ "xmag": number(half * 16.0 / 9.0), "ymag": number(half), "znear": znear, "zfar": zfar });
            json!({ "type": "orthographic", "orthographic": lens })
        }
    }
}
