//! The named buffers that passes draw into and read. Each view has its own, made when first drawn into.

use glam::{Mat4, UVec2};
use rustc_hash::FxHashMap;

use crate::camera::Section;
use crate::gl::{Format, Framebuffer, Gl, GlError};

/// In pixels, of the sun's map and of the spot lights' atlas.
pub const SHADOW_MAP_SIDE: u32 = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// Depth as the sun sees it.
    SunShadow,
    /// An atlas of depth as each spot light sees it.
    SpotShadows,
    /// The multisampled colour and depth of the scene. Without antialiasing, passes get `Picture` in its place.
    Scene,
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

impl Target {
    fn size(self, picture: UVec2) -> UVec2 {
        match self {
            Self::SunShadow | Self::SpotShadows => UVec2::splat(SHADOW_MAP_SIDE),
            Self::Scene | Self::Picture | Self::EdgeIds | Self::WithoutEdges | Self::OutlineIds | Self::Overlaid => {
                picture
            }
        }
    }

    fn create(self, gl: &Gl, size: UVec2) -> Result<Framebuffer, GlError> {
        match self {
            Self::SunShadow | Self::SpotShadows => Framebuffer::new(gl, Format::Depth, size),
            Self::Scene => Framebuffer::multisampled(gl, size),
            Self::Picture | Self::WithoutEdges | Self::Overlaid => Framebuffer::new(gl, Format::Bytes, size),
            Self::EdgeIds => Framebuffer::new(gl, Format::Ids, size),
            Self::OutlineIds => Framebuffer::new(gl, Format::Id, size),
        }
    }
}

/// What a shadow map holds. It is drawn again only when this changes.
#[derive(Default)]
pub struct DrawnShadows {
    pub shape_revision: u64,
    pub section: Option<Section>,
    /// The `clip_from_world` of each light in it.
    pub views: Vec<Mat4>,
}

#[derive(Default)]
pub struct Targets {
    framebuffers: FxHashMap<Target, Framebuffer>,
    pub drawn_sun_shadow: DrawnShadows,
    pub drawn_spot_shadows: DrawnShadows,
}

impl Targets {
    /// `None` until a pass has drawn into it.
    pub fn get(&self, target: Target) -> Option<&Framebuffer> {
        self.framebuffers.get(&target)
    }

    /// Makes the target if it is missing, or was made for a picture of another size.
    pub fn prepare(&mut self, gl: &Gl, target: Target, picture: UVec2) -> Result<&Framebuffer, GlError> {
        let size = target.size(picture);
        if self.get(target).is_none_or(|framebuffer| framebuffer.size != size) {
            // The old one goes first, so that the two never take memory together.
            self.framebuffers.remove(&target);
            self.framebuffers.insert(target, target.create(gl, size)?);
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
