//! Owned OpenGL objects and the calls on them. This module holds all of Quintet's `unsafe`.
//!
//! Every call needs its context to be current. [`Gl`] cannot leave its thread, and a thread draws with one context.
#![allow(unsafe_code)]

mod errors;
mod framebuffer;
#[cfg(feature = "headless")]
mod headless;
mod mesh;
mod program;
mod texture;
#[cfg(feature = "window")]
mod window;

use std::any::Any;
use std::rc::Rc;
use std::sync::{Arc, Once};

pub use errors::{ErrorLog, GlError};
pub use framebuffer::{Framebuffer, Layout};
use glam::{IVec2, UVec2, Vec4};
use glow::HasContext;
pub use mesh::{Buffer, Instance, Mesh};
pub use program::Program;
#[cfg(test)]
pub use program::Stage;
pub use texture::{Format, Sampler, Texture};
#[cfg(feature = "window")]
pub use window::WindowContext;

const DRIVER_ADVICE: &str = "Update the graphics driver, or on Linux set LIBGL_ALWAYS_SOFTWARE=1";

/// A shared handle to a context.
#[derive(Clone)]
pub struct Gl {
    context: Arc<glow::Context>,
    /// Keeps a context of our own alive as long as the objects made in it.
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

/// Moves a surface a little along the line of sight, to settle ties with whatever lies in the same plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bias {
    None,
    Loses,
    Wins,
}

/// The fixed-function state of a draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State {
    pub depth: Depth,
    pub blends: bool,
    /// When it blends, the shader's second output says how much of each of the target's colours is covered up.
    pub tints: bool,
    /// When it blends, the target's alpha is covered up, and gains none of the source's.
    pub only_lowers_alpha: bool,
    pub culls: bool,
    pub is_mirrored: bool,
    pub bias: Bias,
    pub writes_color: bool,
    /// The shader writes `gl_ClipDistance[0]`, and that is to cut what is drawn.
    pub is_clipped: bool,
    /// Only the edges of triangles are drawn.
    pub is_wire: bool,
}

impl State {
    /// Blended over whatever is there.
    pub const OVERLAY: Self = Self {
        depth: Depth::Ignore,
        blends: true,
        tints: false,
        only_lowers_alpha: false,
        culls: false,
        is_mirrored: false,
        bias: Bias::None,
        writes_color: true,
        is_clipped: false,
        is_wire: false,
    };

    /// In place of whatever is there.
    pub const REPLACE: Self = Self { blends: false, ..Self::OVERLAY };
}

/// Only for a process's first context, as any others are for thumbnails and the like.
fn log_driver(context: &glow::Context) {
    static LOGGED: Once = Once::new();
    LOGGED.call_once(|| {
        let renderer = unsafe { context.get_parameter_string(glow::RENDERER) };
        let version = unsafe { context.get_parameter_string(glow::VERSION) };
        log::info!("OpenGL renderer: {renderer}; version: {version}");
    });
}

impl Gl {
    pub fn new(context: Arc<glow::Context>) -> Result<Self, GlError> {
        log_driver(&context);
        let version = context.version();
        if version.is_embedded || (version.major, version.minor) < (3, 3) {
            let api = if version.is_embedded { "OpenGL ES" } else { "OpenGL" };
            let offered = format!("{api} {}.{}", version.major, version.minor);
            return Err(GlError(format!(
                "Quintet needs OpenGL 3.3, and this system offers {offered}. {DRIVER_ADVICE}"
            )));
        }
        Ok(Self { context, _owner: Rc::new(()) })
    }

    pub fn is_software(&self) -> bool {
        let name = unsafe { self.get_parameter_string(glow::RENDERER) }.to_lowercase();
        ["llvmpipe", "softpipe", "swiftshader", "software", "basic render"].iter().any(|known| name.contains(known))
    }

    /// Blocks until all that has been asked for is drawn.
    pub fn wait(&self) {
        unsafe { self.finish() }
    }

    /// The longest side a texture may have.
    pub fn max_side(&self) -> u32 {
        unsafe { self.get_parameter_i32(glow::MAX_TEXTURE_SIZE) as u32 }
    }

    /// How many textures a fragment shader may read.
    pub fn max_textures(&self) -> usize {
        unsafe { self.get_parameter_i32(glow::MAX_TEXTURE_IMAGE_UNITS) as usize }
    }

    fn switch(&self, capability: u32, on: bool) {
        unsafe { if on { self.enable(capability) } else { self.disable(capability) } }
    }

    pub fn set_state(&self, state: State) {
        self.switch(glow::DEPTH_TEST, state.depth != Depth::Ignore);
        self.switch(glow::BLEND, state.blends);
        self.switch(glow::CULL_FACE, state.culls);
        self.switch(glow::POLYGON_OFFSET_FILL, state.bias != Bias::None);
        self.switch(glow::CLIP_DISTANCE0, state.is_clipped);
        self.switch(glow::PROGRAM_POINT_SIZE, true);
        let away = if state.bias == Bias::Wins { -1.0 } else { 1.0 };
        let kept_color = if state.tints { glow::ONE_MINUS_SRC1_COLOR } else { glow::ONE_MINUS_SRC_ALPHA };
        let added_alpha = if state.only_lowers_alpha { glow::ZERO } else { glow::ONE };
        self.set_color_mask(state.writes_color);
        unsafe {
            self.depth_mask(state.depth == Depth::TestAndWrite);
            self.depth_func(glow::LEQUAL);
            self.polygon_mode(glow::FRONT_AND_BACK, if state.is_wire { glow::LINE } else { glow::FILL });
            self.front_face(if state.is_mirrored { glow::CW } else { glow::CCW });
            self.polygon_offset(1.5 * away, 16.0 * away);
            self.blend_equation(glow::FUNC_ADD);
            self.blend_func_separate(glow::ONE, kept_color, added_alpha, glow::ONE_MINUS_SRC_ALPHA);
        }
    }

    fn set_color_mask(&self, writes: bool) {
        unsafe { self.color_mask(writes, writes, writes, writes) }
    }

    /// Places a picture of `size` with its lower left corner at `origin` in the target.
    pub fn set_viewport(&self, origin: IVec2, size: UVec2) {
        unsafe { self.viewport(origin.x, origin.y, size.x as i32, size.y as i32) }
    }

    pub fn set_scissor(&self, [min, max]: [UVec2; 2]) {
        self.switch(glow::SCISSOR_TEST, true);
        unsafe { self.scissor(min.x as i32, min.y as i32, (max.x - min.x) as i32, (max.y - min.y) as i32) }
    }

    /// Clears the depth and the colour of a target.
    pub fn clear_to_color(&self, color: Vec4) {
        self.clear_depth_buffer();
        unsafe { self.clear_buffer_f32_slice(glow::COLOR, 0, color.as_ref()) }
    }

    /// Clears the second texture of a target that has one.
    pub fn clear_coverage(&self) {
        unsafe { self.clear_buffer_f32_slice(glow::COLOR, 1, &[0.0; 4]) }
    }

    /// Clears the depth of a target, and its ids to zero if it has any.
    pub fn clear_depth_and_ids(&self) {
        self.clear_depth_buffer();
        unsafe { self.clear_buffer_u32_slice(glow::COLOR, 0, &[0; 4]) }
    }

    /// It also opens the colour mask, which would hold back a clear of the colours.
    fn clear_depth_buffer(&self) {
        self.set_color_mask(true);
        unsafe {
            self.depth_mask(true);
            self.clear_buffer_f32_slice(glow::DEPTH, 0, &[1.0]);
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
