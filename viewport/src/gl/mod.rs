//! Owned OpenGL objects and the calls on them. This module holds all of Quintet's `unsafe`.
//!
//! Every call needs its context to be current. [`Gl`] cannot leave its thread, and a thread draws with one context.
#![allow(unsafe_code)]

#[cfg(feature = "headless")]
mod headless;
mod mesh;
mod program;
mod target;
mod texture;
#[cfg(feature = "window")]
mod window;

use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;

use glam::{IVec2, UVec2, Vec4};
use glow::HasContext;
pub use mesh::{Buffer, Instance, Mesh};
pub use program::Program;
pub use target::Target;
pub use texture::{Format, Sampler, Texture};
#[cfg(feature = "window")]
pub use window::GameWindow;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct GlError(pub(crate) String);

impl From<String> for GlError {
    fn from(cause: String) -> Self {
        Self(format!("OpenGL failed: {cause}"))
    }
}

#[derive(Clone)]
pub struct Gl {
    context: Arc<glow::Context>,
    /// A headless context lives as long as the objects made in it.
    _owner: Rc<dyn Any>,
}

impl std::ops::Deref for Gl {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.context
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Depth {
    Ignore,
    Test,
    TestAndWrite,
}

/// The fixed-function state of a draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State {
    pub depth: Depth,
    pub blends: bool,
    pub culls: bool,
    pub is_mirrored: bool,
    /// Pushed back a little, to lose against whatever lies in the same plane.
    pub is_receded: bool,
    /// Only the edges of triangles are drawn.
    pub is_wire: bool,
}

impl State {
    pub const OVERLAY: Self = Self {
        depth: Depth::Ignore,
        blends: true,
        culls: false,
        is_mirrored: false,
        is_receded: false,
        is_wire: false,
    };
}

impl Gl {
    pub fn new(context: Arc<glow::Context>) -> Result<Self, GlError> {
        let version = context.version();
        if version.is_embedded || (version.major, version.minor) < (3, 3) {
            let (major, minor, kind) = (version.major, version.minor, if version.is_embedded { " ES" } else { "" });
            return Err(GlError(format!(
                "Quintet needs OpenGL 3.3, and this system offers OpenGL{kind} {major}.{minor}. \
                 Update the graphics driver, or on Linux set LIBGL_ALWAYS_SOFTWARE=1"
            )));
        }
        Ok(Self { context, _owner: Rc::new(()) })
    }

    pub fn is_software(&self) -> bool {
        let name = unsafe { self.get_parameter_string(glow::RENDERER) }.to_lowercase();
        ["llvmpipe", "softpipe", "swiftshader", "software", "basic render"].iter().any(|known| name.contains(known))
    }

    /// Until all that has been asked for is drawn.
    pub fn wait(&self) {
        unsafe { self.finish() }
    }

    /// The longest side a texture may have.
    pub fn max_side(&self) -> u32 {
        unsafe { self.get_parameter_i32(glow::MAX_TEXTURE_SIZE) as u32 }
    }

    fn switch(&self, capability: u32, on: bool) {
        unsafe { if on { self.enable(capability) } else { self.disable(capability) } }
    }

    pub fn set_state(&self, state: State) {
        self.switch(glow::DEPTH_TEST, state.depth != Depth::Ignore);
        self.switch(glow::BLEND, state.blends);
        self.switch(glow::CULL_FACE, state.culls);
        self.switch(glow::POLYGON_OFFSET_FILL, state.is_receded);
        self.switch(glow::PROGRAM_POINT_SIZE, true);
        unsafe {
            self.depth_mask(state.depth == Depth::TestAndWrite);
            self.depth_func(glow::LEQUAL);
            self.polygon_mode(glow::FRONT_AND_BACK, if state.is_wire { glow::LINE } else { glow::FILL });
            self.front_face(if state.is_mirrored { glow::CW } else { glow::CCW });
            self.polygon_offset(1.5, 16.0);
            self.blend_equation(glow::FUNC_ADD);
            self.blend_func(glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
        }
    }

    /// Places a picture of `size` with its lower left corner at `origin` in the target.
    pub fn set_viewport(&self, origin: IVec2, size: UVec2) {
        unsafe { self.viewport(origin.x, origin.y, size.x as i32, size.y as i32) }
    }

    pub fn set_scissor(&self, [min, max]: [UVec2; 2]) {
        self.switch(glow::SCISSOR_TEST, true);
        unsafe { self.scissor(min.x as i32, min.y as i32, (max.x - min.x) as i32, (max.y - min.y) as i32) }
    }

    /// Clears depth, and colour to `color`; with `None` the target holds integers, and they become zero.
    pub fn clear_to(&self, color: Option<Vec4>) {
        unsafe {
            self.depth_mask(true);
            self.clear_buffer_f32_slice(glow::DEPTH, 0, &[1.0]);
            match color {
                Some(color) => self.clear_buffer_f32_slice(glow::COLOR, 0, color.as_ref()),
                None => self.clear_buffer_u32_slice(glow::COLOR, 0, &[0; 4]),
            }
        }
    }

    /// Leaves things as a toolkit that shares the context expects them.
    pub fn release(&self) {
        self.set_state(State { blends: false, ..State::OVERLAY });
        self.switch(glow::SCISSOR_TEST, false);
        unsafe {
            self.depth_mask(true);
            self.bind_framebuffer(glow::FRAMEBUFFER, None);
            self.bind_vertex_array(None);
            self.bind_sampler(0, None);
            self.active_texture(glow::TEXTURE0);
        }
    }
}
