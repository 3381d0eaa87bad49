//! Textures, and the samplers that filter them.

use engine_core::material::{self, Mipmaps, Wrap};
use glam::{IVec2, UVec2, Vec4};
use glow::{HasContext, PixelUnpackData};

use super::{Gl, GlError};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Format {
    /// RGBA bytes, read as they are.
    #[default]
    Bytes,
    /// RGBA bytes, turned from sRGB to linear when read.
    Srgb,
    /// RGBA floats, kept at half precision.
    HalfFloats,
    /// RGBA floats.
    Floats,
    /// One integer a pixel.
    Id,
    /// Four integers a pixel.
    Ids,
    Depth,
    /// Depth in sixteen bits.
    ShortDepth,
}

/// A format in OpenGL's terms.
pub(super) struct FormatDescription {
    /// How it is stored.
    pub internal: u32,
    /// The channels of the data that is given or read back.
    pub layout: u32,
    pub data_type: u32,
    pub pixel_bytes: usize,
}

impl Format {
    /// The smaller of the two kinds of floats that holds all of `values`. A sun or a lamp in physical units needs the larger.
    pub fn floats_for(values: impl IntoIterator<Item = f32>) -> Self {
        const MAX_HALF: f32 = 65_504.0;
        if values.into_iter().any(|value| value > MAX_HALF) { Self::Floats } else { Self::HalfFloats }
    }

    pub(super) fn is_depth(self) -> bool {
        matches!(self, Self::Depth | Self::ShortDepth)
    }

    pub(super) fn describe(self) -> FormatDescription {
        let (internal, layout, data_type, pixel_bytes) = match self {
            Self::Bytes => (glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE, 4),
            Self::Srgb => (glow::SRGB8_ALPHA8, glow::RGBA, glow::UNSIGNED_BYTE, 4),
            Self::HalfFloats => (glow::RGBA16F, glow::RGBA, glow::FLOAT, 16),
            Self::Floats => (glow::RGBA32F, glow::RGBA, glow::FLOAT, 16),
            Self::Id => (glow::R32UI, glow::RED_INTEGER, glow::UNSIGNED_INT, 4),
            Self::Ids => (glow::RGBA32UI, glow::RGBA_INTEGER, glow::UNSIGNED_INT, 16),
            Self::Depth => (glow::DEPTH_COMPONENT24, glow::DEPTH_COMPONENT, glow::UNSIGNED_INT, 4),
            Self::ShortDepth => (glow::DEPTH_COMPONENT16, glow::DEPTH_COMPONENT, glow::UNSIGNED_SHORT, 2),
        };
        FormatDescription { internal, layout, data_type, pixel_bytes }
    }
}

/// The width of a [`Texture::table`]. `local_lights.glsl` has the same constant.
const TABLE_ROW: usize = 1024;

/// For each pixel, with antialiasing. `post/scene.glsl` has the same constant.
pub(super) const SAMPLES: i32 = 4;

pub struct Texture {
    gl: Gl,
    pub(super) name: glow::Texture,
    pub(super) format: Format,
    pub(super) kind: u32,
}

impl Texture {
    /// Without a sampler it is read pixel by pixel; a depth texture is compared, with filtering.
    pub fn new(gl: &Gl, format: Format, size: UVec2, data: Option<&[u8]>) -> Result<Self, GlError> {
        if size.max_element() > gl.max_side() {
            return Err(format!("{}×{} is over its limit of {} pixels a side", size.x, size.y, gl.max_side()).into());
        }
        let texture = Self { gl: gl.clone(), name: unsafe { gl.create_texture() }?, format, kind: glow::TEXTURE_2D };
        texture.set_level(glow::TEXTURE_2D, 0, size, data);
        let filter = if format.is_depth() { glow::LINEAR } else { glow::NEAREST };
        let set = |key: u32, value: u32| unsafe { gl.tex_parameter_i32(glow::TEXTURE_2D, key, value as i32) };
        set(glow::TEXTURE_MIN_FILTER, filter);
        set(glow::TEXTURE_MAG_FILTER, filter);
        set(glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE);
        set(glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE);
        if format.is_depth() {
            set(glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE);
        }
        Ok(texture)
    }

    /// With four samples a pixel, in the same places as those of a multisampled depth buffer.
    pub(super) fn multisampled(gl: &Gl, format: Format, size: UVec2) -> Result<Self, GlError> {
        let kind = glow::TEXTURE_2D_MULTISAMPLE;
        let texture = Self { gl: gl.clone(), name: unsafe { gl.create_texture() }?, format, kind };
        let IVec2 { x, y } = size.as_ivec2();
        texture.bind(0, None);
        unsafe { gl.tex_image_2d_multisample(kind, SAMPLES, format.describe().internal as i32, x, y, true) };
        Ok(texture)
    }

    /// From now on it is filtered, also without a sampler.
    pub fn filter_linearly(&self) {
        self.bind(0, None);
        for key in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
            unsafe { self.gl.tex_parameter_i32(self.kind, key, glow::LINEAR as i32) };
        }
    }

    /// A list that a shader reads by index, one item a texel.
    pub fn table<T: bytemuck::Pod>(gl: &Gl, format: Format, mut items: Vec<T>) -> Result<Self, GlError> {
        items.resize(items.len().next_multiple_of(TABLE_ROW), T::zeroed());
        let size = UVec2::new(TABLE_ROW as u32, (items.len() / TABLE_ROW) as u32);
        Self::new(gl, format, size, Some(bytemuck::cast_slice(&items)))
    }

    /// A filtered cube map of light. Each level holds six faces, half as wide as those before.
    pub fn cube(gl: &Gl, side: u32, levels: &[Vec<Vec4>]) -> Result<Self, GlError> {
        let kind = glow::TEXTURE_CUBE_MAP;
        let format = Format::floats_for(levels.iter().flatten().map(|light| light.max_element()));
        let texture = Self { gl: gl.clone(), name: unsafe { gl.create_texture() }?, format, kind };
        for (level, faces) in (0..).zip(levels) {
            for (face, light) in (glow::TEXTURE_CUBE_MAP_POSITIVE_X..).zip(faces.chunks(faces.len() / 6)) {
                texture.set_level(face, level, UVec2::splat(side >> level), Some(bytemuck::cast_slice(light)));
            }
        }
        unsafe {
            gl.tex_parameter_i32(kind, glow::TEXTURE_MAX_LEVEL, levels.len() as i32 - 1);
            gl.tex_parameter_i32(kind, glow::TEXTURE_MIN_FILTER, glow::LINEAR_MIPMAP_LINEAR as i32);
            gl.enable(glow::TEXTURE_CUBE_MAP_SEAMLESS);
        }
        Ok(texture)
    }

    fn set_level(&self, face: u32, level: i32, size: UVec2, data: Option<&[u8]>) {
        let FormatDescription { internal, layout, data_type, pixel_bytes } = self.format.describe();
        // The driver would read past the end of data that is too short.
        let needed = size.x as usize * size.y as usize * pixel_bytes;
        let data = PixelUnpackData::Slice(data.filter(|data| data.len() >= needed));
        let IVec2 { x: width, y: height } = size.as_ivec2();
        self.bind(0, None);
        unsafe {
            self.gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            self.gl.tex_image_2d(face, level, internal as i32, width, height, 0, layout, data_type, data);
        }
    }

    pub fn set_mipmap(&self, level: i32, size: UVec2, data: &[u8]) {
        self.set_level(glow::TEXTURE_2D, level, size, Some(data));
    }

    /// Replaces a rectangle of texels.
    pub fn set_region(&self, origin: UVec2, size: UVec2, data: &[u8]) {
        let FormatDescription { layout, data_type, pixel_bytes, .. } = self.format.describe();
        // The driver would read past the end of data that is too short.
        if data.len() < size.x as usize * size.y as usize * pixel_bytes {
            return;
        }
        let IVec2 { x, y } = origin.as_ivec2();
        let IVec2 { x: width, y: height } = size.as_ivec2();
        let data = PixelUnpackData::Slice(Some(data));
        self.bind(0, None);
        unsafe { self.gl.tex_sub_image_2d(glow::TEXTURE_2D, 0, x, y, width, height, layout, data_type, data) }
    }

    pub fn make_mipmaps(&self) {
        self.bind(0, None);
        unsafe { self.gl.generate_mipmap(glow::TEXTURE_2D) }
    }

    pub fn bind(&self, unit: u32, sampler: Option<&Sampler>) {
        unsafe {
            self.gl.active_texture(glow::TEXTURE0 + unit);
            self.gl.bind_texture(self.kind, Some(self.name));
            self.gl.bind_sampler(unit, sampler.map(|sampler| sampler.name));
        }
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        unsafe { self.gl.delete_texture(self.name) }
    }
}

pub struct Sampler {
    gl: Gl,
    name: glow::Sampler,
}

impl Sampler {
    pub fn new(gl: &Gl, wanted: material::Sampler, is_anisotropic: bool) -> Result<Self, GlError> {
        let name = unsafe { gl.create_sampler() }?;
        let set = |key: u32, value: u32| unsafe { gl.sampler_parameter_i32(name, key, value as i32) };
        for (key, wrap) in [glow::TEXTURE_WRAP_S, glow::TEXTURE_WRAP_T].into_iter().zip(wanted.wrap) {
            let mode = match wrap {
                Wrap::Repeat => glow::REPEAT,
                Wrap::Mirror => glow::MIRRORED_REPEAT,
                Wrap::Clamp => glow::CLAMP_TO_EDGE,
            };
            set(key, mode);
        }
        let minified = match (wanted.nearest_when_minified, wanted.mipmaps) {
            (true, Mipmaps::Unused) => glow::NEAREST,
            (true, Mipmaps::Nearest) => glow::NEAREST_MIPMAP_NEAREST,
            (true, Mipmaps::Blended) => glow::NEAREST_MIPMAP_LINEAR,
            (false, Mipmaps::Unused) => glow::LINEAR,
            (false, Mipmaps::Nearest) => glow::LINEAR_MIPMAP_NEAREST,
            (false, Mipmaps::Blended) => glow::LINEAR_MIPMAP_LINEAR,
        };
        set(glow::TEXTURE_MIN_FILTER, minified);
        set(glow::TEXTURE_MAG_FILTER, if wanted.nearest_when_magnified { glow::NEAREST } else { glow::LINEAR });
        let is_smooth = minified == glow::LINEAR_MIPMAP_LINEAR && !wanted.nearest_when_magnified;
        if is_anisotropic && is_smooth && gl.supported_extensions().contains("GL_EXT_texture_filter_anisotropic") {
            set(glow::TEXTURE_MAX_ANISOTROPY, 8);
        }
        Ok(Self { gl: gl.clone(), name })
    }
}

impl Drop for Sampler {
    fn drop(&mut self) {
        unsafe { self.gl.delete_sampler(self.name) }
    }
}
