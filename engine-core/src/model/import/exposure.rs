//! The exposure that a model's lights are meant to be seen at.

use crate::model::{Light, LightKind, Model, Node};

/// What Blender multiplies its lights by as it writes glTF, and divides them by as it reads it.
pub const LUMENS_PER_WATT: f32 = 683.0;

/// In lux, what looks like daylight with no exposure.
const DAYLIGHT: f32 = 3.0;
/// In lux, the most that is not burnt out with no exposure.
const BRIGHTEST: f32 = 12.0;
/// How far a lamp is taken to be from what it lights, in metres.
const LAMP_DISTANCE: f32 = 3.0;
/// A light that names no range ends where it has faded to this many lux, after exposure.
const FAINTEST: f32 = 0.01;

/// The stops that bring the brightest light of `nodes` into range.
pub(super) fn exposure_for(nodes: &[Node], is_in_blender_units: bool) -> f32 {
    let illuminance = |light: Light| match light.kind {
        LightKind::Sun => light.intensity,
        _ => light.intensity / (LAMP_DISTANCE * LAMP_DISTANCE),
    };
    let brightest = nodes.iter().filter_map(|node| node.light).map(illuminance).fold(0.0, f32::max);
    let suits_blender = (0.5..=BRIGHTEST).contains(&(brightest / LUMENS_PER_WATT));
    if brightest <= BRIGHTEST {
        0.0
    } else if is_in_blender_units || suits_blender {
        -LUMENS_PER_WATT.log2()
    } else {
        (DAYLIGHT / brightest).log2().max(-24.0)
    }
}

impl Model {
    /// Gives a range to each light that has none, and hides those of hidden nodes.
    pub(super) fn finish_lights(&mut self) {
        for node in &mut self.nodes {
            let Some(light) = &mut node.light else { continue };
            light.hidden |= node.is_hidden;
            if let LightKind::Point { range } | LightKind::Spot { range, .. } = &mut light.kind
                && *range <= 0.0
            {
                *range = (light.intensity * self.exposure.exp2() / FAINTEST).sqrt().ceil().max(1.0);
            }
        }
    }

    /// A node's light as bright as it looks at [`Self::exposure`], which suits a level that has no exposure of its own.
    pub fn exposed_light(&self, node: &Node) -> Option<Light> {
        node.light.map(|light| Light { intensity: light.intensity * self.exposure.exp2(), ..light })
    }
}
