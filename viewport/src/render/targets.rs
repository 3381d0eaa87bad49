//! The named buffers that passes draw into and read. Each view has its own, made when first drawn into.

use glam::{Mat4, UVec2};
use rustc_hash::FxHashMap;

use crate::camera::Section;
use crate::gl::{Format, Framebuffer, Gl, GlError, Layout};

/// In pixels, of the sun's map.
pub const SHADOW_MAP_SIDE: u32 = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// Depth as the sun sees it.
    SunShadow,
    /// The scene's linear light and its depth. A picture that shows no light is drawn straight into `Screen`.
    Scene,
    /// A copy of that light with mipmaps, which glass refracts.
    Behind,
    /// The depth of the scene's solid surfaces, for glass to read.
    BehindDepth,
    /// The scene's depth, kept while glass writes its own.
    SolidDepth,
    /// The scene's light with its samples averaged, to be read back.
    Radiance,
    /// The object, depth and normal at every other pixel.
    OcclusionIds,
    /// How open each of those is to ambient light.
    Occlusion,
    HalfBlurredOcclusion,
    /// The light that bloom scatters. Each level is half the size of the one before.
    Bloom(usize),
    /// Multisampled screen colours and depth. Where there are no edges to smooth, passes get `Picture` in its place.
    Screen,
    /// The scene's finished colours.
    Picture,
    /// The object, depth and normal at each pixel, to find edges by.
    EdgeIds,
    /// A copy of the picture, which edge lines take their colours from.
    WithoutEdges,
    /// Which outlined object covers each pixel.
    OutlineIds,
    /// A copy of the picture with overlays on it, so that the picture itself can be kept.
    Overlaid,
}

/// Rounded up.
pub fn half_size(size: UVec2) -> UVec2 {
    (size + 1) / 2
}

impl Target {
    fn size(self, picture: UVec2) -> UVec2 {
        match self {
            Self::SunShadow => UVec2::splat(SHADOW_MAP_SIDE),
            Self::OcclusionIds | Self::Occlusion | Self::HalfBlurredOcclusion => half_size(picture),
            Self::Bloom(level) => (0..=level).fold(picture, |size, _| half_size(size)),
            _ => picture,
        }
    }

    fn create(self, gl: &Gl, size: UVec2, scene: Layout) -> Result<Framebuffer, GlError> {
        match self {
            Self::SunShadow => Framebuffer::new(gl, Format::Depth, size),
            Self::Scene => Framebuffer::with_layout(gl, scene, size),
            Self::Behind => Framebuffer::flat(gl, scene.format, size),
            Self::BehindDepth => Framebuffer::new(gl, Format::Depth, size),
            Self::SolidDepth => Framebuffer::depth_for(gl, scene, size),
            Self::Screen => Framebuffer::multisampled(gl, size),
            Self::Radiance | Self::Occlusion | Self::HalfBlurredOcclusion => {
                Framebuffer::flat(gl, Format::Floats, size)
            }
            Self::Bloom(_) => Framebuffer::flat(gl, Format::HalfFloats, size),
            Self::Picture | Self::WithoutEdges | Self::Overlaid => Framebuffer::new(gl, Format::Bytes, size),
            Self::EdgeIds | Self::OcclusionIds => Framebuffer::new(gl, Format::Ids, size),
            Self::OutlineIds => Framebuffer::new(gl, Format::Id, size),
        }
    }
}

/// What the sun's shadow map holds. It is drawn again only when this changes.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct DrawnShadows {
    pub shape_revision: u64,
    pub section: Option<Section>,
    pub clip_from_world: Mat4,
}

#[derive(Default)]
pub struct Targets {
    framebuffers: FxHashMap<Target, Framebuffer>,
    scene_layout: Layout,
    pub drawn_sun_shadow: DrawnShadows,
}

impl Targets {
    /// `None` until a pass has drawn into it.
    pub fn get(&self, target: Target) -> Option<&Framebuffer> {
        self.framebuffers.get(&target)
    }

    /// Says what `Target::Scene` is to hold from now on.
    pub fn set_scene_layout(&mut self, layout: Layout) {
        if self.scene_layout != layout {
            self.scene_layout = layout;
            for target in [Target::Scene, Target::Behind, Target::SolidDepth] {
                self.framebuffers.remove(&target);
            }
        }
    }

    /// Makes the target if it is missing, or was made for a picture of another size.
    pub fn prepare(&mut self, gl: &Gl, target: Target, picture: UVec2) -> Result<&Framebuffer, GlError> {
        let size = target.size(picture);
        if self.get(target).is_none_or(|framebuffer| framebuffer.size != size) {
            // The old one goes first, so that the two never take memory together.
            self.framebuffers.remove(&target);
            self.framebuffers.insert(target, target.create(gl, size, self.scene_layout)?);
        }
        Ok(&self.framebuffers[&target])
    }

    /// Lets shaders read a target through a texture unit.
    pub fn bind_texture(&self, target: Target, unit: u32) {
        if let Some(framebuffer) = self.get(target) {
            framebuffer.bind_texture(unit);
        }
    }

    /// Copies the colours of one target to another of the same size, and leaves that one bound.
    pub fn copy(&self, from: Target, to: Target) {
        if let (Some(from), Some(to)) = (self.get(from), self.get(to)) {
            to.copy_from(from);
        }
    }
}
