//! Draws batches with the surface shader: for a picture, an id buffer or a shadow map.

use engine_core::image::ImageUse;
use engine_core::material::{Alpha, Map, MapKind, Surface};
use engine_core::model::{Geometry, Topology};
use glam::{Mat3, Mat4, Vec4};

use super::batches::{Batch, BatchKind, BatchList};
use super::frame::Frame;
use super::gpu::Gpu;
use super::lights::Lights;
use super::resources::Resources;
use super::settings::ViewMode;
use super::shaders::{AlphaMode, MapSet, Output, Shader, ShaderKey};
use super::targets::Targets;
use crate::camera::{CameraView, Section};
use crate::gl::{Bias, Depth, GlError, Program, State};
use crate::scene::Emphasis;

/// A blended surface can be picked where it is at least this opaque.
const FAINTEST_PICKED: f32 = 0.02;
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
    /// Depth alone, through a light's `clip_from_world`.
    Shadow {
        clip_from_world: Mat4,
        section: Option<Section>,
    },
}

/// How surfaces get their colours in a picture.
pub struct Shading<'a> {
    view: &'a CameraView,
    lights: &'a Lights,
    mode: ViewMode,
    has_work_light: bool,
}

impl<'a> Shading<'a> {
    pub fn of(frame: &'a Frame) -> Self {
        let settings = frame.settings;
        Self { view: frame.view, lights: &frame.lights, mode: settings.mode, has_work_light: settings.work_light }
    }
}

/// Draws batches with their materials, under the frame's lights and in its view mode.
pub fn draw_shaded(gpu: &mut Gpu, frame: &Frame, targets: &Targets, list: BatchList) -> Result<(), GlError> {
    frame.lights.bind(&mut gpu.resources, targets)?;
    draw(gpu, list, &Style::Shaded(Shading::of(frame)))
}

/// Draws batches into the framebuffer that is bound.
pub fn draw(gpu: &mut Gpu, list: BatchList, style: &Style) -> Result<(), GlError> {
    gpu.instances.set_instances(list.instances);
    // The programs that already have the uniforms which all batches share.
    let mut prepared = Vec::new();
    for batch in list.batches {
        if batch.kind == BatchKind::Cap && matches!(style, Style::WireEdges(_)) {
            continue;
        }
        let mut key = style.key(batch);
        let mut tangent_uv_set = None;
        if let Some(normal_map) = tangent_space_map(&key, batch.surface) {
            // Making tangents splits vertices, which a deformation would no longer fit.
            if batch.deform.is_none() {
                tangent_uv_set = Some(uv_set(normal_map, &batch.geometry));
            }
            key.vertices.has_tangents = gpu.resources.mesh(&batch.geometry, tangent_uv_set, batch.lod)?.has_tangents;
        }
        let program = gpu.programs.bind(key)?;
        if !prepared.contains(&key) {
            prepared.push(key);
            style.set_shared_uniforms(program);
        }
        bind_maps(&mut gpu.resources, program, key.maps, batch)?;
        set_material_uniforms(program, batch.surface, style.base_color(batch));
        // The pose's texture must live until the batch is drawn.
        let _pose = match batch.deform {
            Some(deform) => Some(gpu.resources.bind_deform(program, deform, batch.geometry.positions.len())?),
            None => None,
        };
        gpu.gl.set_state(style.state(batch));
        let uploaded = gpu.resources.mesh(&batch.geometry, tangent_uv_set, batch.lod)?;
        uploaded.mesh.draw(&gpu.instances, list.instances_of(batch));
        gpu.stats.draw_calls += 1;
        gpu.stats.instances += batch.instances.len();
    }
    Ok(())
}

impl Style<'_> {
    /// Complete but for tangents, which depend on the uploaded mesh.
    fn key(&self, batch: &Batch) -> ShaderKey {
        let mut key = match self {
            Self::Shaded(shading) | Self::ShadedDepth(shading) => shaded_key(batch, shading),
            Self::WireFaces(_) | Self::WireEdges(_) => {
                ShaderKey { output: Output::Unlit, emphasis: batch.emphasis, ..ShaderKey::new(Shader::Surface) }
            }
            Self::Ids(_) => ShaderKey { output: Output::Ids, ..silhouette_key(batch) },
            Self::Shadow { .. } => silhouette_key(batch),
        };
        key.vertices.has_more_uvs = batch.surface.maps().any(|(_, map)| uv_set(map, &batch.geometry) > 1);
        key.vertices.is_deformed = batch.deform.is_some();
        key.is_sectioned = self.cuts(batch);
        key
    }

    fn section(&self) -> Option<Section> {
        match self {
            Self::Shaded(shading) | Self::ShadedDepth(shading) => shading.view.section_plane(),
            Self::WireFaces(view) | Self::WireEdges(view) | Self::Ids(view) => view.section_plane(),
            Self::Shadow { section, .. } => *section,
        }
    }

    fn cuts(&self, batch: &Batch) -> bool {
        batch.kind == BatchKind::InWorld && self.section().is_some()
    }

    fn state(&self, batch: &Batch) -> State {
        let is_ghost = batch.emphasis == Emphasis::Ghost;
        let blends = matches!(self, Self::Shaded(_)) && (is_ghost || batch.surface.alpha == Alpha::Blend);
        let bias = match self {
            Self::Shadow { .. } | Self::WireFaces(_) => Bias::Loses,
            _ if is_ghost => Bias::Wins,
            _ => Bias::None,
        };
        State {
            depth: if blends { Depth::Test } else { Depth::TestAndWrite },
            blends,
            culls: !batch.surface.double_sided && !matches!(self, Self::Shadow { .. }),
            is_mirrored: batch.is_mirrored,
            bias,
            writes_color: !matches!(self, Self::ShadedDepth(_)),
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
                shading.lights.set_uniforms(program);
            }
            Self::WireFaces(view) | Self::WireEdges(view) | Self::Ids(view) => set_view_uniforms(program, view),
            Self::Shadow { clip_from_world, .. } => program.set("u_clip_from_world", *clip_from_world),
        }
        if let Some(section) = self.section() {
            program.set("u_cut_height", section.cut);
        }
    }
}

/// The features that give a surface its base colour and alpha.
fn base_color_key(Batch { geometry, surface, .. }: &Batch) -> ShaderKey {
    let mut key = ShaderKey::new(Shader::Surface);
    key.maps = MapSet::of(|kind| matches!(kind, MapKind::Color | MapKind::Opacity) && surface.map(kind).is_some());
    key.vertices.has_colors = !geometry.colors.is_empty();
    key.is_distance_field = surface.distance_range.is_some();
    key
}

/// The features that decide which pixels a surface covers.
fn silhouette_key(batch: &Batch) -> ShaderKey {
    match batch.surface.alpha {
        Alpha::Opaque => ShaderKey::new(Shader::Surface),
        Alpha::CutOut(_) | Alpha::Blend => ShaderKey { alpha: AlphaMode::CutOut, ..base_color_key(batch) },
    }
}

fn shaded_key(batch: &Batch, shading: &Shading) -> ShaderKey {
    let mut key = base_color_key(batch);
    key.output = shaded_output(batch, shading);
    key.emphasis = batch.emphasis;
    key.has_metre_grid = batch.surface.has_grid;
    key.alpha = match batch.surface.alpha {
        Alpha::Opaque => AlphaMode::Opaque,
        Alpha::CutOut(_) => AlphaMode::CutOut,
        Alpha::Blend => AlphaMode::Blend,
    };
    if key.output != Output::Unlit {
        key.maps = MapSet::of(|kind| batch.surface.map(kind).is_some());
        key.vertices.has_normals = !batch.geometry.normals.is_empty();
    }
    if key.output == Output::Lit {
        key.lights = shading.lights.features();
        key.environment = shading.lights.environment_features();
    }
    key
}

fn shaded_output(batch: &Batch, shading: &Shading) -> Output {
    // Points and lines have no face to take a normal from.
    let lacks_normals = batch.geometry.normals.is_empty() && batch.geometry.topology != Topology::Triangles;
    if lacks_normals || batch.kind == BatchKind::Cap {
        return Output::Unlit;
    }
    // A ghost has to be seen in the dark too.
    let has_work_light = shading.has_work_light || batch.emphasis == Emphasis::Ghost;
    match shading.mode {
        ViewMode::Lit if batch.surface.unlit => Output::Unlit,
        ViewMode::Lit | ViewMode::Wireframe if has_work_light => Output::WorkLit,
        ViewMode::Lit | ViewMode::Wireframe => Output::Lit,
        ViewMode::Unlit => Output::Unlit,
        ViewMode::Normals => Output::Normals,
        ViewMode::Roughness => Output::Roughness,
        ViewMode::UvChecker => Output::UvChecker,
    }
}

/// The normal map, if this variant reads it and has vertex normals to pair tangents with.
fn tangent_space_map<'a>(key: &ShaderKey, surface: &'a Surface) -> Option<&'a Map> {
    if key.vertices.has_normals && key.maps.contains(MapKind::Normal) { surface.normal_map.as_ref() } else { None }
}

/// The UV set that a map is read with. A geometry that lacks the map's own has to use its first.
fn uv_set(map: &Map, geometry: &Geometry) -> usize {
    if geometry.uvs.get(map.uv_set).is_some_and(|uvs| !uvs.is_empty()) { map.uv_set } else { 0 }
}

fn bind_maps(resources: &mut Resources, program: &Program, maps: MapSet, batch: &Batch) -> Result<(), GlError> {
    let surface = batch.surface;
    for (unit, slot) in maps.slots() {
        let Some(map) = surface.map(slot.kind) else { continue };
        let usage = match surface.distance_range {
            Some(_) => ImageUse::DATA,
            None => slot.kind.image_use(surface.alpha, map.sampler),
        };
        resources.bind_map(unit, map, usage)?;
        // The corner that an affine matrix leaves free holds the UV set.
        let mut transform = Mat3::from(map.transform);
        transform.z_axis.z = uv_set(map, &batch.geometry) as f32;
        program.set_unit(slot.sampler_uniform, unit);
        program.set(slot.transform_uniform, transform);
        program.set(slot.channel_uniform, Vec4::AXES[map.channel as usize]);
    }
    Ok(())
}

fn set_view_uniforms(program: &Program, view: &CameraView) {
    program.set("u_clip_from_world", view.clip_from_world());
    program.set("u_eye", view.position);
    program.set("u_forward", view.forward());
    program.set("u_orthographic", f32::from(view.is_orthographic()));
}

fn set_material_uniforms(program: &Program, surface: &Surface, base_color: Vec4) {
    let cut_off = if let Alpha::CutOut(cut_off) = surface.alpha { cut_off } else { FAINTEST_PICKED };
    program.set("u_base_color", base_color);
    program.set("u_cut_off", cut_off);
    program.set("u_is_gloss", f32::from(surface.is_gloss));
    program.set("u_metallic", surface.metallic);
    program.set("u_roughness", surface.roughness);
    program.set("u_normal_strength", surface.normal_strength);
    program.set("u_emission", surface.emission);
    program.set("u_occlusion_strength", surface.occlusion_strength);
    program.set("u_distance_range", surface.distance_range.unwrap_or(1.0));
}
