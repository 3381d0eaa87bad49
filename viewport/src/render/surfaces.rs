//! Draws batches with the surface shader, for a picture, an id buffer or a shadow map.

use engine_core::image::ImageUse;
use engine_core::material::{Alpha, Map, MapKind};
use engine_core::model::{Geometry, Topology};
use glam::{Mat3, Mat4, Vec4};

use super::batches::{Batch, Batches};
use super::lights::Lights;
use super::programs::{Features, Shader};
use super::{Renderer, ViewMode};
use crate::CameraView;
use crate::gl::{Depth, GlError, Program, State};

/// A blended surface can be picked where it is at least this opaque.
const FAINTEST_PICKED: f32 = 0.02;

pub enum Pass<'a> {
    Shaded(&'a CameraView, &'a Lights, ViewMode),
    /// The faces of a wireframe, and then its edges.
    Flat {
        eye: &'a CameraView,
        is_wire: bool,
    },
    Ids(&'a CameraView),
    Shadow(Mat4),
}

struct MapSlot {
    feature: Features,
    kind: MapKind,
    /// The uniforms for its sampler, its placing and its channel.
    uniforms: [&'static str; 3],
}

macro_rules! slot {
    ($feature:ident, $map:ident, $kind:ident) => {
        MapSlot {
            feature: Features::$feature,
            kind: MapKind::$kind,
            uniforms: [
                concat!("u_", stringify!($map)),
                concat!("u_", stringify!($map), "_uv"),
                concat!("u_", stringify!($map), "_channel"),
            ],
        }
    };
}

/// They take texture units from 1 up.
const MAP_SLOTS: [MapSlot; 7] = [
    slot!(BASE_COLOR_MAP, base_color_map, Color),
    slot!(METALLIC_MAP, metallic_map, Metallic),
    slot!(ROUGHNESS_MAP, roughness_map, Roughness),
    slot!(NORMAL_MAP, normal_map, Normal),
    slot!(OCCLUSION_MAP, occlusion_map, Occlusion),
    slot!(EMISSION_MAP, emission_map, Emission),
    slot!(OPACITY_MAP, opacity_map, Opacity),
];

const WIRE_COLORS: [Vec4; 2] = [Vec4::new(0.035, 0.04, 0.05, 1.0), Vec4::new(0.55, 0.62, 0.72, 1.0)];

/// The UV set that a map is read with. A geometry that lacks it has to use its first.
fn uv_set(map: &Map, geometry: &Geometry) -> usize {
    if geometry.uvs.get(map.uv_set).is_some_and(|uvs| !uvs.is_empty()) { map.uv_set } else { 0 }
}

impl Pass<'_> {
    fn features(&self, Batch { geometry, surface, .. }: &Batch) -> Features {
        let maps = MAP_SLOTS.iter().filter(|slot| surface.map(slot.kind).is_some());
        let mut features: Features = maps.map(|slot| slot.feature).collect();
        features.set(Features::COLORS, !geometry.colors.is_empty());
        features.set(Features::DISTANCE_FIELD, surface.distance_range.is_some());
        let for_alpha =
            features & (Features::DISTANCE_FIELD | Features::BASE_COLOR_MAP | Features::OPACITY_MAP | Features::COLORS);
        if let Self::Flat { .. } = self {
            return Features::UNLIT | Features::SHADED;
        }
        let Self::Shaded(_, lights, mode) = self else {
            let holes = if surface.alpha == Alpha::Opaque { Features::empty() } else { for_alpha | Features::CUT_OUT };
            return if matches!(self, Self::Ids(_)) { holes | Features::IDS } else { holes };
        };
        let is_unlit = *mode == ViewMode::Unlit || (*mode == ViewMode::Lit && surface.unlit);
        if is_unlit || (geometry.normals.is_empty() && geometry.topology != Topology::Triangles) {
            features = for_alpha | Features::UNLIT;
        } else {
            features.set(Features::NORMALS, !geometry.normals.is_empty());
            features |= match mode {
                ViewMode::Normals => Features::SHOW_NORMALS,
                ViewMode::Roughness => Features::SHOW_ROUGHNESS,
                ViewMode::UvChecker => Features::SHOW_UVS,
                _ => lights.features(),
            };
        }
        features.set(Features::CUT_OUT, matches!(surface.alpha, Alpha::CutOut(_)));
        features.set(Features::BLEND, surface.alpha == Alpha::Blend);
        features.set(Features::METRE_GRID, surface.has_grid);
        features | Features::SHADED
    }

    fn state(&self, batch: &Batch) -> State {
        let blends = matches!(self, Self::Shaded(..)) && batch.surface.alpha == Alpha::Blend;
        let is_shadow = matches!(self, Self::Shadow(_));
        let depth = if blends { Depth::Test } else { Depth::TestAndWrite };
        let culls = !batch.surface.double_sided && !is_shadow;
        let (is_receded, is_wire) = (
            is_shadow || matches!(self, Self::Flat { is_wire: false, .. }),
            matches!(self, Self::Flat { is_wire: true, .. }),
        );
        State { depth, blends, culls, is_mirrored: batch.is_mirrored, is_receded, is_wire }
    }

    fn set_uniforms(&self, program: &Program) {
        match self {
            Self::Shadow(clip_from_world) => _ = program.set("u_clip_from_world", *clip_from_world),
            Self::Shaded(eye, ..) | Self::Flat { eye, .. } | Self::Ids(eye) => {
                program.set("u_clip_from_world", eye.clip_from_world()).set("u_eye", eye.position);
                program.set("u_forward", eye.forward()).set("u_orthographic", f32::from(eye.is_orthographic()));
            }
        }
        if let Self::Shaded(_, lights, _) = self {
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
            let (mut features, surface) = (pass.features(batch), batch.surface);
            let bumps =
                surface.normal_map.as_ref().filter(|_| features.contains(Features::NORMALS | Features::NORMAL_MAP));
            // Making tangents splits vertices, which a deformation would no longer fit.
            let bumped_set = bumps.filter(|_| batch.deform.is_none()).map(|map| uv_set(map, batch.geometry));
            features.set(Features::MORE_UVS, surface.maps().any(|(_, map)| uv_set(map, batch.geometry) > 1));
            features.set(Features::DEFORMED, batch.deform.is_some());
            features.set(
                Features::TANGENTS,
                bumps.is_some() && self.resources.mesh(batch.geometry, bumped_set, batch.cells)?.1,
            );
            let program = self.programs.bind(Shader::Surface, features)?;
            if !prepared.contains(&features) {
                prepared.push(features);
                pass.set_uniforms(program);
            }
            for (unit, slot) in (1..).zip(&MAP_SLOTS).filter(|(_, slot)| features.contains(slot.feature)) {
                let Some(map) = surface.map(slot.kind) else { continue };
                let usage = match surface.distance_range {
                    Some(_) => ImageUse::DATA,
                    None => slot.kind.image_use(surface.alpha, map.sampler),
                };
                self.resources.bind_map(unit, map, usage)?;
                // The corner that an affine matrix leaves free holds the UV set.
                let mut placing = Mat3::from(map.transform);
                placing.z_axis.z = uv_set(map, batch.geometry) as f32;
                program.set(slot.uniforms[0], unit as i32).set(slot.uniforms[1], placing);
                program.set(slot.uniforms[2], Vec4::AXES[map.channel as usize]);
            }
            let _pose = batch
                .deform
                .map(|deform| self.resources.bind_deform(program, deform, batch.geometry.positions.len()))
                .transpose()?;
            let cut_off = if let Alpha::CutOut(cut_off) = surface.alpha { cut_off } else { FAINTEST_PICKED };
            let color = if let Pass::Flat { is_wire, .. } = pass {
                WIRE_COLORS[usize::from(*is_wire)]
            } else {
                surface.base_color
            };
            program.set("u_base_color", color).set("u_cut_off", cut_off).set("u_is_gloss", f32::from(surface.is_gloss));
            program.set("u_metallic", surface.metallic).set("u_roughness", surface.roughness);
            program.set("u_normal_strength", surface.normal_strength).set("u_emission", surface.emission);
            program
                .set("u_occlusion_strength", surface.occlusion_strength)
                .set("u_distance_range", surface.distance_range.unwrap_or(1.0));
            self.gl.set_state(pass.state(batch));
            self.resources
                .mesh(batch.geometry, bumped_set, batch.cells)?
                .0
                .draw(&self.instances, batch.instances.clone());
            self.stats.draw_calls += 1;
            self.stats.instances += batch.instances.len();
        }
        Ok(())
    }
}
