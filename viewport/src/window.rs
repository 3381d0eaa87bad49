//! A bare window that shows pictures, for a game.

use glam::{IVec2, UVec2};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowAttributes};

use crate::gl::{GlError, WindowContext};
use crate::render::{RenderTarget, Renderer};

/// A double-buffered window with an OpenGL 3.3 context. It dereferences to winit's window.
pub struct GameWindow(WindowContext);

impl std::ops::Deref for GameWindow {
    type Target = Window;

    fn deref(&self) -> &Window {
        self.0.window()
    }
}

impl GameWindow {
    /// Opens a window, with the renderer that draws for it.
    pub fn open(events: &ActiveEventLoop, attributes: WindowAttributes) -> Result<(Self, Renderer), GlError> {
        let context = WindowContext::open(events, attributes)?;
        let renderer = Renderer::on(context.gl.clone())?;
        Ok((Self(context), renderer))
    }

    /// In pixels, and never zero.
    pub fn size(&self) -> UVec2 {
        let size = self.inner_size();
        UVec2::new(size.width, size.height).max(UVec2::ONE)
    }

    /// Stretches a picture over the window, and swaps the buffers.
    pub fn present(&self, target: &RenderTarget) -> Result<(), GlError> {
        self.0.resize_surface();
        if let Some(picture) = target.finished() {
            picture.blit_source().blit(&self.0.gl, IVec2::ZERO, self.size().as_ivec2());
        }
        self.0.swap_buffers()
    }
}
