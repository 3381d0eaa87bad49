//! Draws batches with the surface shader: for a picture, an id buffer or a shadow map.

mod keys;

use engine_core::material::{Alpha, MapKind, Mapping, Surface};
use glam::{Mat4, Vec4};
pub use keys::Shading;

use self::keys::{shaded_key, silhouette_key};
use super::batches::{Batch, BatchKind, BatchList};
use super::frame::Frame;
use super::gpu::Gpu;
use super::material::{self, ChosenMaps};
use super::shaders::{Glass, MaterialFeatures, Output, Shader, ShaderKey, units};
use super::targets::{Target, Targets};
use crate::camera::{CameraView, Section};
use crate::gl::{Bias, Depth, GlError, Program, State};
use crate::scene::Emphasis;

/// A blended surface counts as solid where it is at least this opaque.
const FAINTEST_SOLID: f32 = 0.9;
const WIRE_FACE_COLOR: Vec4 = Vec4::new(0.035, 0.04, 0.05, 1.0);
const WIRE_EDGE_COLOR: Vec4 = Vec4::new(0.55, 0.62, 0.72, 1.0);

/// What surfaces are drawn as, and from where.
pub enum Style<'a> {
    Shaded(Shading<'a>),
    /// Only the depth of `Shaded`. The same programs draw it, so that the two agree to the last bit.
    ShadedDepth(Shading<'a>),
    WireFaces(&'a CameraView),
    WireEdges(&'a CameraView),
    Ids(&'a CameraView),
    /// Depth alone, where blended surfaces hide nearly all that is behind them.
    SolidParts(&'a CameraView),
    /// Depth alone, through a light's `clip_from_world`.
    Shadow {
        clip_from_world: Mat4,
        section: Option<Section>,
        /// The position and size of a point or spot light. The depth is then the distance from it.
        source: Option<Vec4>,
    },
}

/// Draws batches with their materials, under the frame's lights and in its view mode.
pub fn draw_shaded(gpu: &mut Gpu, frame: &Frame, targets: &Targets, list: BatchList) -> Result<(), GlError> {
    frame.lights.bind(&mut gpu.resources, targets)?;
    targets.bind_texture(Target::Occlusion, units::OCCLUSION);
    draw(gpu, list, &Style::Shaded(Shading::of(frame)))
}

/// Draws batches into the framebuffer that is bound.
pub fn draw(gpu: &mut Gpu, list: BatchList, style: &Style) -> Result<(), GlError> {
    gpu.instances.set_instances(list.instances);
    // The programs that already have the uniforms which all batches share.
    let mut prepared = Vec::new();
    let max_textures = gpu.gl.max_textures();
    for batch in list.batches {
        if style.omits(batch) {
            continue;
        }
        let (mut key, maps) = style.variant(batch, max_textures);
        let mut tangent_uv_set = None;
        if let Some(normal_map) = material::tangent_space_map(&key, batch.surface) {
            // Making tangents splits vertices, which a deformation would no longer fit.
            if batch.deform.is_none() {
                tangent_uv_set = Some(material::uv_set(normal_map, &batch.geometry));
            }
            key.vertices.has_tangents = gpu.resources.mesh(&batch.geometry, tangent_uv_set, batch.lod)?.has_tangents;
        }
        let program = gpu.programs.bind(key)?;
        if !prepared.contains(&key) {
            prepared.push(key);
            style.set_shared_uniforms(program);
        }
        maps.bind(&mut gpu.resources, program)?;
        material::set_factors(program, batch.surface, &key);
        program.set("u_base_color", style.base_color(batch));
        if matches!(style, Style::SolidParts(_)) {
            program.set("u_cut_off", FAINTEST_SOLID);
        }
        // The pose's texture must live until the batch is drawn.
        let _pose = match batch.deform {
            Some(deform) => Some(gpu.resources.bind_deform(program, deform, batch.geometry.positions.len())?),
            None => None,
        };
        gpu.gl.set_state(style.state(batch, &key));
        let uploaded = gpu.resources.mesh(&batch.geometry, tangent_uv_set, batch.lod)?;
        uploaded.mesh.draw(&gpu.instances, list.instances_of(batch));
        gpu.stats.draw_calls += 1;
        gpu.stats.instances += batch.instances.len();
    }
    Ok(())
}

impl Style<'_> {
    fn omits(&self, batch: &Batch) -> bool {
        match self {
            Self::WireEdges(_) => batch.kind == BatchKind::Cap,
            Self::Shadow { .. } => !material::casts_shadow(batch.surface),
            Self::SolidParts(_) => !has_solid_parts(batch.surface),
            _ => false,
        }
    }

    /// The key is complete but for tangents, which depend on the uploaded mesh.
    fn variant<'a>(&self, batch: &Batch<'a>, max_textures: usize) -> (ShaderKey, ChosenMaps<'a>) {
        let mut key = self.key(batch);
        if matches!(self, Self::WireFaces(_) | Self::WireEdges(_)) {
            return (key, ChosenMaps::default());
        }
        let is_read = |kind| material::is_read(kind, &key, batch.surface);
        let maps = ChosenMaps::new(batch.surface, &batch.geometry, max_textures - key.lighting_textures(), is_read);
        key.maps = maps.set;
        key.vertices.has_more_uvs = maps.need_more_uvs();
        if !maps.is_empty() {
            key.material.mapping = batch.surface.mapping;
        }
        let is_shaded = !matches!(key.output, Output::DepthOnly | Output::Ids | Output::Unlit);
        if is_shaded || key.material.mapping != Mapping::Uv || key.maps.contains(MapKind::Height) {
            key.vertices.has_normals = !batch.geometry.normals.is_empty();
        }
        (key, maps)
    }

    /// All that does not depend on the maps.
    fn key(&self, batch: &Batch) -> ShaderKey {
        let mut key = match self {
            Self::Shaded(shading) | Self::ShadedDepth(shading) => shaded_key(batch, shading),
            Self::WireFaces(_) | Self::WireEdges(_) => {
                ShaderKey { output: Output::Unlit, emphasis: batch.emphasis, ..ShaderKey::new(Shader::Surface) }
            }
            Self::Ids(_) => ShaderKey { output: Output::Ids, ..silhouette_key(batch) },
            Self::Shadow { .. } if material::is_glass(batch.surface) => {
                let material = MaterialFeatures { glass: Glass::Veil, ..MaterialFeatures::default() };
                ShaderKey { material, ..silhouette_key(batch) }
            }
            Self::Shadow { .. } | Self::SolidParts(_) => silhouette_key(batch),
        };
        key.vertices.is_deformed = batch.deform.is_some();
        key.lights.writes_distance = matches!(self, Self::Shadow { source: Some(_), .. });
        key.is_sectioned = self.cuts(batch);
        key
    }

    fn section(&self) -> Option<Section> {
        match self {
            Self::Shaded(shading) | Self::ShadedDepth(shading) => shading.view.section_plane(),
            Self::WireFaces(view) | Self::WireEdges(view) | Self::Ids(view) | Self::SolidParts(view) => {
                view.section_plane()
            }
            Self::Shadow { section, .. } => *section,
        }
    }

    fn cuts(&self, batch: &Batch) -> bool {
        batch.kind == BatchKind::InWorld && self.section().is_some()
    }

    fn state(&self, batch: &Batch, key: &ShaderKey) -> State {
        let is_ghost = batch.emphasis == Emphasis::Ghost;
        let glass = key.material.glass;
        let is_see_through = is_ghost || batch.surface.alpha.blends() || matches!(glass, Glass::Veil | Glass::Tinting);
        let blends = matches!(self, Self::Shaded(_)) && is_see_through;
        // A volume's far side would absorb the light a second time.
        let is_one_sided = !batch.surface.double_sided || (glass == Glass::Tinting && key.material.has_volume);
        let bias = match self {
            Self::Shadow { .. } | Self::WireFaces(_) => Bias::Loses,
            _ if is_ghost || batch.surface.decal_order.is_some() => Bias::Wins,
            _ => Bias::None,
        };
        let depth = match batch.kind {
            _ if !blends || glass == Glass::Refracting => Depth::TestAndWrite,
            BatchKind::OnScreen => Depth::Ignore,
            _ => Depth::Test,
        };
        State {
            depth,
            blends,
            tints: glass == Glass::Tinting,
            only_lowers_alpha: key.is_unlit_in_scene(),
            culls: is_one_sided && !matches!(self, Self::Shadow { .. }),
            is_mirrored: batch.is_mirrored,
            bias,
            writes_color: !matches!(self, Self::ShadedDepth(_) | Self::SolidParts(_)),
            is_clipped: self.cuts(batch),
            is_wire: matches!(self, Self::WireEdges(_)),
        }
    }

    fn base_color(&self, batch: &Batch) -> Vec4 {
        match self {
            Self::WireFaces(_) if batch.kind != BatchKind::Cap => WIRE_FACE_COLOR,
            Self::WireEdges(_) => WIRE_EDGE_COLOR,
            _ => batch.surface.base_color,
        }
    }

    fn set_shared_uniforms(&self, program: &Program) {
        match self {
            Self::Shaded(shading) | Self::ShadedDepth(shading) => {
                set_view_uniforms(program, shading.view);
                shading.set_uniforms(program);
            }
            Self::WireFaces(view) | Self::WireEdges(view) | Self::Ids(view) | Self::SolidParts(view) => {
                set_view_uniforms(program, view)
            }
            Self::Shadow { clip_from_world, source, .. } => {
                program.set("u_clip_from_world", *clip_from_world);
                program.set("u_light_source", source.unwrap_or_default());
            }
        }
        if let Some(section) = self.section() {
            program.set("u_cut_height", section.cut);
        }
    }
}

fn has_solid_parts(surface: &Surface) -> bool {
    surface.alpha == Alpha::Blend && surface.base_color.w >= FAINTEST_SOLID && !surface.transmits()
}

fn set_view_uniforms(program: &Program, view: &CameraView) {
    program.set("u_clip_from_world", view.clip_from_world());
    program.set("u_eye", view.position);
    program.set("u_forward", view.forward());
    program.set("u_orthographic", f32::from(view.is_orthographic()));
}
