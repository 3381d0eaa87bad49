//! A context that draws to a window.

use std::error::Error;
use std::num::NonZeroU32;
use std::rc::Rc;

use glutin::config::ConfigTemplateBuilder;
use glutin::context::{ContextApi, ContextAttributesBuilder, PossiblyCurrentContext, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, SwapInterval, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::HasWindowHandle;
use winit::window::{Window, WindowAttributes};

use super::{DRIVER_ADVICE, Gl, GlError};

pub struct WindowContext {
    pub gl: Gl,
    native: Rc<Native>,
}

/// The fields are in the order that they must be dropped.
struct Native {
    context: PossiblyCurrentContext,
    surface: Surface<WindowSurface>,
    window: Window,
}

impl WindowContext {
    pub fn open(events: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self, GlError> {
        let native = Native::create(events, attributes)
            .map_err(|cause| GlError(format!("it needs OpenGL 3.3 ({cause}). {DRIVER_ADVICE}")))?;
        let native = Rc::new(native);
        let display = native.context.display();
        let context = unsafe { glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)) };
        let gl = Gl { _owner: native.clone(), ..Gl::new(context.into())? };
        Ok(Self { gl, native })
    }

    pub fn window(&self) -> &Window {
        &self.native.window
    }

    /// Makes what is drawn to as large as the window.
    pub fn resize_surface(&self) {
        self.native.window.resize_surface(&self.native.surface, &self.native.context);
    }

    pub fn swap_buffers(&self) -> Result<(), GlError> {
        self.native.window.pre_present_notify();
        self.native.surface.swap_buffers(&self.native.context).map_err(|cause| cause.to_string().into())
    }
}

impl Native {
    fn create(events: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self, Box<dyn Error>> {
        let builder = DisplayBuilder::new().with_window_attributes(Some(attributes));
        let (window, config) = builder.build(events, ConfigTemplateBuilder::new().with_alpha_size(0), |configs| {
            configs.min_by_key(GlConfig::num_samples).expect("glutin reports it if there is no configuration")
        })?;
        let window = window.ok_or("no window")?;
        let display = config.display();
        let context_attributes = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
            .build(Some(window.window_handle()?.as_raw()));
        let context = unsafe { display.create_context(&config, &context_attributes) }?;
        let surface_attributes = window.build_surface_attributes(Default::default())?;
        let surface = unsafe { display.create_window_surface(&config, &surface_attributes) }?;
        let context = context.make_current(&surface)?;
        // A driver that cannot wait for the screen still draws.
        _ = surface.set_swap_interval(&context, SwapInterval::Wait(NonZeroU32::MIN));
        Ok(Self { context, surface, window })
    }
}
