//! Things to draw into.

use glam::{IVec2, UVec2};
use glow::{HasContext, PixelPackData};

use super::texture::SAMPLES;
use super::{Format, Gl, GlError, Texture};

/// A texture or a multisampled picture, most often with a depth buffer.
pub struct Framebuffer {
    gl: Gl,
    name: glow::Framebuffer,
    buffers: Vec<glow::Renderbuffer>,
    texture: Option<Texture>,
    /// A second colour texture.
    coverage: Option<Texture>,
    pub size: UVec2,
}

/// The buffers of a framebuffer, besides its depth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Layout {
    pub format: Format,
    pub is_multisampled: bool,
    /// It has a second texture, of bytes.
    pub has_coverage: bool,
}

impl Framebuffer {
    pub fn new(gl: &Gl, format: Format, size: UVec2) -> Result<Self, GlError> {
        let texture = Texture::new(gl, format, size, None)?;
        let mut framebuffer = Self::bare(gl, size)?;
        let point = if format.is_depth() { glow::DEPTH_ATTACHMENT } else { glow::COLOR_ATTACHMENT0 };
        unsafe { gl.framebuffer_texture_2d(glow::FRAMEBUFFER, point, glow::TEXTURE_2D, Some(texture.name), 0) };
        framebuffer.texture = Some(texture);
        if format.is_depth() {
            unsafe {
                gl.draw_buffer(glow::NONE);
                gl.read_buffer(glow::NONE);
            }
        } else {
            framebuffer.attach(glow::DEPTH_ATTACHMENT, Format::Depth, 0)?;
        }
        framebuffer.checked()
    }

    pub fn multisampled(gl: &Gl, size: UVec2) -> Result<Self, GlError> {
        let mut framebuffer = Self::bare(gl, size)?;
        framebuffer.attach(glow::COLOR_ATTACHMENT0, Format::Bytes, SAMPLES)?;
        framebuffer.attach(glow::DEPTH_ATTACHMENT, Format::Depth, SAMPLES)?;
        framebuffer.checked()
    }

    /// A texture that is read with filtering, and has no depth buffer.
    pub fn flat(gl: &Gl, format: Format, size: UVec2) -> Result<Self, GlError> {
        let mut framebuffer = Self::bare(gl, size)?;
        let texture = framebuffer.attach_texture(glow::COLOR_ATTACHMENT0, format, false)?;
        texture.filter_linearly();
        framebuffer.texture = Some(texture);
        framebuffer.checked()
    }

    /// One whose samples a shader can read.
    pub fn with_layout(gl: &Gl, layout: Layout, size: UVec2) -> Result<Self, GlError> {
        let Layout { format, is_multisampled, has_coverage } = layout;
        let mut framebuffer = Self::bare(gl, size)?;
        framebuffer.texture = Some(framebuffer.attach_texture(glow::COLOR_ATTACHMENT0, format, is_multisampled)?);
        if has_coverage {
            let coverage = framebuffer.attach_texture(glow::COLOR_ATTACHMENT1, Format::Bytes, is_multisampled)?;
            framebuffer.coverage = Some(coverage);
            unsafe { gl.draw_buffers(&[glow::COLOR_ATTACHMENT0, glow::COLOR_ATTACHMENT1]) };
        }
        framebuffer.attach(glow::DEPTH_ATTACHMENT, Format::Depth, if is_multisampled { SAMPLES } else { 0 })?;
        framebuffer.checked()
    }

    /// Only a depth buffer, like that of a framebuffer with this layout.
    pub fn depth_for(gl: &Gl, layout: Layout, size: UVec2) -> Result<Self, GlError> {
        let mut framebuffer = Self::bare(gl, size)?;
        framebuffer.attach(glow::DEPTH_ATTACHMENT, Format::Depth, if layout.is_multisampled { SAMPLES } else { 0 })?;
        unsafe {
            gl.draw_buffer(glow::NONE);
            gl.read_buffer(glow::NONE);
        }
        framebuffer.checked()
    }

    fn attach_texture(&self, point: u32, format: Format, is_multisampled: bool) -> Result<Texture, GlError> {
        let gl = &self.gl;
        let texture = if is_multisampled {
            Texture::multisampled(gl, format, self.size)?
        } else {
            Texture::new(gl, format, self.size, None)?
        };
        unsafe { gl.framebuffer_texture_2d(glow::FRAMEBUFFER, point, texture.kind, Some(texture.name), 0) };
        Ok(texture)
    }

    fn bare(gl: &Gl, size: UVec2) -> Result<Self, GlError> {
        let name = unsafe { gl.create_framebuffer() }?;
        let framebuffer = Self { gl: gl.clone(), name, buffers: Vec::new(), texture: None, coverage: None, size };
        framebuffer.bind();
        Ok(framebuffer)
    }

    fn attach(&mut self, point: u32, format: Format, samples: i32) -> Result<(), GlError> {
        let gl = &self.gl;
        let IVec2 { x, y } = self.size.as_ivec2();
        unsafe {
            let buffer = *self.buffers.push_mut(gl.create_renderbuffer()?);
            gl.bind_renderbuffer(glow::RENDERBUFFER, Some(buffer));
            gl.renderbuffer_storage_multisample(glow::RENDERBUFFER, samples, format.describe().internal, x, y);
            gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, point, glow::RENDERBUFFER, Some(buffer));
        }
        Ok(())
    }

    fn checked(self) -> Result<Self, GlError> {
        match unsafe { self.gl.check_framebuffer_status(glow::FRAMEBUFFER) } {
            glow::FRAMEBUFFER_COMPLETE => Ok(self),
            _ => Err(format!("cannot make a picture of {}×{} pixels", self.size.x, self.size.y).into()),
        }
    }

    /// Directs drawing to the whole of it.
    pub fn bind(&self) {
        unsafe { self.gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.name)) };
        self.gl.switch(glow::SCISSOR_TEST, false);
        self.gl.set_viewport(IVec2::ZERO, self.size);
    }

    pub fn bind_texture(&self, unit: u32) {
        if let Some(texture) = &self.texture {
            texture.bind(unit, None);
        }
    }

    /// From what its texture holds now. Shaders can then read any one level, with filtering.
    pub fn make_mipmaps(&self) {
        let Some(texture) = &self.texture else { return };
        texture.make_mipmaps();
        unsafe {
            self.gl.tex_parameter_i32(texture.kind, glow::TEXTURE_MIN_FILTER, glow::LINEAR_MIPMAP_NEAREST as i32)
        };
    }

    pub fn bind_coverage(&self, unit: u32) {
        if let Some(texture) = &self.coverage {
            texture.bind(unit, None);
        }
    }

    /// Copies the depth between a lower left and an upper right corner, and leaves this one bound.
    pub fn copy_depth_from(&self, source: &Self, corners: [UVec2; 2]) {
        let [a, b] = corners.map(|corner| corner.as_ivec2());
        self.bind();
        unsafe {
            self.gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(source.name));
            self.gl.blit_framebuffer(a.x, a.y, b.x, b.y, a.x, a.y, b.x, b.y, glow::DEPTH_BUFFER_BIT, glow::NEAREST);
        }
        self.bind();
    }

    /// Copies the colour of a framebuffer of the same size, and leaves this one bound.
    pub fn copy_from(&self, source: &Self) {
        self.bind();
        blit(&self.gl, source.name, source.size, IVec2::ZERO, self.size.as_ivec2());
    }

    /// Copies the depth of a smaller framebuffer of the same format into its lower left corner, and leaves this one bound.
    pub fn copy_depth_corner_from(&self, source: &Self) {
        self.bind();
        let IVec2 { x, y } = source.size.as_ivec2();
        unsafe {
            self.gl.depth_mask(true);
            self.gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(source.name));
            self.gl.blit_framebuffer(0, 0, x, y, 0, 0, x, y, glow::DEPTH_BUFFER_BIT, glow::NEAREST);
        }
        self.bind();
    }

    /// The pixels as 32-bit words, bottom row first.
    pub fn read(&self) -> Vec<u32> {
        let Some(texture) = &self.texture else { return Vec::new() };
        let format = texture.format.describe();
        let IVec2 { x, y } = self.size.as_ivec2();
        let mut words = vec![0_u32; x as usize * y as usize * format.pixel_bytes / 4];
        self.bind();
        let data = PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut words)));
        unsafe { self.gl.read_pixels(0, 0, x, y, format.layout, format.data_type, data) };
        words
    }

    #[cfg(any(feature = "widget", feature = "window"))]
    pub fn blit_source(&self) -> BlitSource {
        BlitSource { name: self.name, size: self.size }
    }
}

impl Drop for Framebuffer {
    fn drop(&mut self) {
        unsafe {
            self.gl.delete_framebuffer(self.name);
            for buffer in &self.buffers {
                self.gl.delete_renderbuffer(*buffer);
            }
        }
    }
}

/// Names a framebuffer for a paint callback, which runs later in the same frame and must be `Send`.
#[cfg(any(feature = "widget", feature = "window"))]
#[derive(Clone, Copy)]
pub struct BlitSource {
    name: glow::Framebuffer,
    size: UVec2,
}

#[cfg(any(feature = "widget", feature = "window"))]
impl BlitSource {
    /// Stretches the picture over a rectangle of the framebuffer being drawn to.
    pub fn blit(self, gl: &glow::Context, origin: IVec2, size: IVec2) {
        if unsafe { gl.is_framebuffer(self.name) } {
            blit(gl, self.name, self.size, origin, size);
        }
    }
}

fn blit(gl: &glow::Context, source: glow::Framebuffer, from: UVec2, origin: IVec2, size: IVec2) {
    let from = from.as_ivec2();
    let end = origin + size;
    let filter = if from == size { glow::NEAREST } else { glow::LINEAR };
    unsafe {
        let previous = gl.get_parameter_framebuffer(glow::READ_FRAMEBUFFER_BINDING);
        gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(source));
        gl.blit_framebuffer(0, 0, from.x, from.y, origin.x, origin.y, end.x, end.y, glow::COLOR_BUFFER_BIT, filter);
        gl.bind_framebuffer(glow::READ_FRAMEBUFFER, previous);
    }
}
