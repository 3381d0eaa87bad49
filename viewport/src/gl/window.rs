//! A double-buffered window with an OpenGL 3.3 context, for a game.

use std::error::Error;
use std::num::NonZeroU32;
use std::rc::Rc;

use glam::{IVec2, UVec2};
use glutin::config::ConfigTemplateBuilder;
use glutin::context::{ContextApi, ContextAttributesBuilder, PossiblyCurrentContext, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, SwapInterval, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::HasWindowHandle;
use winit::window::{Window, WindowAttributes};

use super::{Gl, GlError};
use crate::{RenderTarget, Renderer};

/// In the order that they must be dropped.
struct Owned(PossiblyCurrentContext, Surface<WindowSurface>, Window);

pub struct GameWindow {
    gl: Gl,
    owned: Rc<Owned>,
}

impl std::ops::Deref for GameWindow {
    type Target = Window;

    fn deref(&self) -> &Window {
        &self.owned.2
    }
}

impl GameWindow {
    pub fn open(events: &ActiveEventLoop, attributes: WindowAttributes) -> Result<(Self, Renderer), GlError> {
        let advice = "Update the graphics driver, or on Linux set LIBGL_ALWAYS_SOFTWARE=1";
        let owned = Rc::new(
            Self::create(events, attributes)
                .map_err(|cause| GlError(format!("it needs OpenGL 3.3 ({cause}). {advice}")))?,
        );
        let context =
            unsafe { glow::Context::from_loader_function_cstr(|name| owned.0.display().get_proc_address(name)) };
        let gl = Gl { _owner: owned.clone(), ..Gl::new(context.into())? };
        Ok((Self { gl: gl.clone(), owned }, Renderer::on(gl)?))
    }

    fn create(events: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Owned, Box<dyn Error>> {
        let builder = DisplayBuilder::new().with_window_attributes(Some(attributes));
        let (window, config) = builder.build(events, ConfigTemplateBuilder::new().with_alpha_size(0), |configs| {
            configs.min_by_key(GlConfig::num_samples).expect("glutin reports it if there is no configuration")
        })?;
        let (window, display) = (window.ok_or("no window")?, config.display());
        let api = ContextAttributesBuilder::new().with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))));
        let context = unsafe { display.create_context(&config, &api.build(Some(window.window_handle()?.as_raw()))) }?;
        let surface =
            unsafe { display.create_window_surface(&config, &window.build_surface_attributes(Default::default())?) }?;
        let context = context.make_current(&surface)?;
        _ = surface.set_swap_interval(&context, SwapInterval::Wait(NonZeroU32::MIN));
        Ok(Owned(context, surface, window))
    }

    /// In pixels.
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.inner_size().width, self.inner_size().height).max(UVec2::ONE)
    }

    /// Stretches a picture over the window, and swaps the buffers.
    pub fn present(&self, canvas: &RenderTarget) -> Result<(), GlError> {
        let Owned(context, surface, window) = &*self.owned;
        window.resize_surface(surface, context);
        canvas
            .finished()
            .into_iter()
            .for_each(|picture| picture.shown().blit(&self.gl, IVec2::ZERO, self.size().as_ivec2()));
        window.pre_present_notify();
        surface.swap_buffers(context).map_err(|cause| cause.to_string().into())
    }
}
