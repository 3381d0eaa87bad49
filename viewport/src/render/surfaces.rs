//! Draws batches with the surface shader, for a picture, an id buffer or a shadow map.

use engine_core::material::{Alpha, Map, Surface};
use engine_core::model::Topology;
use glam::{Mat3, Mat4};

use super::Renderer;
use super::batches::{Batch, Batches};
use super::lights::Lights;
use super::programs::{Features, Shader};
use crate::Eye;
use crate::gl::{Depth, GlError, Program, State};

/// A blended surface can be picked where it is at least this opaque.
const FAINTEST_PICKED: f32 = 0.02;

pub enum Pass<'a> {
    Shaded(&'a Eye, &'a Lights),
    Ids(&'a Eye),
    Shadow(Mat4),
}

struct MapSlot {
    feature: Features,
    of: fn(&Surface) -> &Option<Map>,
    is_color: bool,
    /// The uniforms for its sampler and its placing.
    uniforms: [&'static str; 2],
}

/// They take texture units from 1 up.
const MAP_SLOTS: [MapSlot; 5] = [
    MapSlot {
        feature: Features::BASE_COLOR_MAP,
        of: |surface| &surface.base_color_map,
        is_color: true,
        uniforms: ["u_base_color_map", "u_base_color_uv"],
    },
    MapSlot {
        feature: Features::METALLIC_ROUGHNESS_MAP,
        of: |surface| &surface.metallic_roughness_map,
        is_color: false,
        uniforms: ["u_metallic_roughness_map", "u_metallic_roughness_uv"],
    },
    MapSlot {
        feature: Features::NORMAL_MAP,
        of: |surface| &surface.normal_map,
        is_color: false,
        uniforms: ["u_normal_map", "u_normal_uv"],
    },
    MapSlot {
        feature: Features::OCCLUSION_MAP,
        of: |surface| &surface.occlusion_map,
        is_color: false,
        uniforms: ["u_occlusion_map", "u_occlusion_uv"],
    },
    MapSlot {
        feature: Features::EMISSION_MAP,
        of: |surface| &surface.emission_map,
        is_color: true,
        uniforms: ["u_emission_map", "u_emission_uv"],
    },
];

impl Pass<'_> {
    fn features(&self, Batch { geometry, surface, .. }: &Batch) -> Features {
        let maps = MAP_SLOTS.iter().filter(|slot| (slot.of)(surface).is_some());
        let mut features: Features = maps.map(|slot| slot.feature).collect();
        features.set(Features::COLORS, !geometry.colors.is_empty());
        let for_alpha = features & (Features::BASE_COLOR_MAP | Features::COLORS);
        let Self::Shaded(_, lights) = self else {
            let holes = if surface.alpha == Alpha::Opaque { Features::empty() } else { for_alpha | Features::CUT_OUT };
            return if matches!(self, Self::Ids(_)) { holes | Features::IDS } else { holes };
        };
        if surface.unlit || (geometry.normals.is_empty() && geometry.topology != Topology::Triangles) {
            features = for_alpha | Features::UNLIT;
        } else {
            features.set(Features::NORMALS, !geometry.normals.is_empty());
            let is_bumpy = features.contains(Features::NORMALS | Features::NORMAL_MAP);
            features.set(Features::TANGENTS, is_bumpy && !geometry.tangents.is_empty());
            features |= lights.features();
        }
        features.set(Features::CUT_OUT, matches!(surface.alpha, Alpha::CutOut(_)));
        features.set(Features::BLEND, surface.alpha == Alpha::Blend);
        features | Features::SHADED
    }

    fn state(&self, batch: &Batch) -> State {
        let blends = matches!(self, Self::Shaded(..)) && batch.surface.alpha == Alpha::Blend;
        let is_shadow = matches!(self, Self::Shadow(_));
        let depth = if blends { Depth::Test } else { Depth::TestAndWrite };
        let culls = !batch.surface.double_sided && !is_shadow;
        State { depth, blends, culls, is_mirrored: batch.is_mirrored, is_receded: is_shadow }
    }

    fn set_uniforms(&self, program: &Program) {
        match self {
            Self::Shadow(clip_from_world) => _ = program.set("u_clip_from_world", *clip_from_world),
            Self::Shaded(eye, _) | Self::Ids(eye) => {
                program.set("u_clip_from_world", eye.clip_from_world()).set("u_eye", eye.position);
                program.set("u_forward", eye.forward()).set("u_orthographic", f32::from(eye.is_orthographic()));
            }
        }
        if let Self::Shaded(_, lights) = self {
            lights.set_uniforms(program);
        }
    }
}

impl Renderer {
    pub(super) fn upload<'a>(&mut self, batches: Batches<'a>) -> Batches<'a> {
        self.instances.set_instances(&batches.instances);
        batches
    }

    pub(super) fn draw_batches(&mut self, batches: &[Batch], pass: &Pass) -> Result<(), GlError> {
        let mut prepared = Vec::new();
        for batch in batches {
            let (features, surface) = (pass.features(batch), batch.surface);
            let program = self.programs.bind(Shader::Surface, features)?;
            if !prepared.contains(&features) {
                prepared.push(features);
                pass.set_uniforms(program);
            }
            for (unit, slot) in (1..).zip(&MAP_SLOTS).filter(|(_, slot)| features.contains(slot.feature)) {
                let Some(map) = (slot.of)(surface) else { continue };
                self.resources.bind_map(unit, map, slot.is_color)?;
                // The corner that an affine matrix leaves free holds the UV set.
                let mut placing = Mat3::from(map.transform);
                placing.z_axis.z = f32::from(map.uv_set == 1 && !batch.geometry.uvs[1].is_empty());
                program.set(slot.uniforms[0], unit as i32).set(slot.uniforms[1], placing);
            }
            let cut_off = if let Alpha::CutOut(cut_off) = surface.alpha { cut_off } else { FAINTEST_PICKED };
            program.set("u_base_color", surface.base_color).set("u_cut_off", cut_off);
            program.set("u_metallic", surface.metallic).set("u_roughness", surface.roughness);
            program.set("u_normal_strength", surface.normal_strength).set("u_emission", surface.emission);
            program.set("u_occlusion_strength", surface.occlusion_strength);
            self.gl.set_state(pass.state(batch));
            self.resources.mesh(batch.geometry)?.draw(&self.instances, batch.instances.clone());
            self.stats.draw_calls += 1;
            self.stats.instances += batch.instances.len();
        }
        Ok(())
    }
}
