//! A context with no window and no display, on EGL.

use super::{Gl, GlError};

impl Gl {
    #[cfg(not(target_vendor = "apple"))]
    pub fn headless() -> Result<Self, GlError> {
        use glutin::api::egl::device::Device;

        let advice = "drawing without a window needs EGL and OpenGL 3.3; on Debian and Ubuntu, \
                      install libegl1 and libgl1-mesa-dri";
        let failed = |cause: String| GlError(format!("{advice} ({cause})"));
        let mut result = Err(failed("no device".into()));
        for device in Device::query_devices().map_err(|error| failed(error.to_string()))? {
            result = Self::on(&device).map_err(|error| failed(error.to_string()));
            if result.is_ok() {
                break;
            }
        }
        result
    }

    #[cfg(not(target_vendor = "apple"))]
    fn on(device: &glutin::api::egl::device::Device) -> Result<Self, Box<dyn std::error::Error>> {
        use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};
        use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
        use glutin::prelude::*;

        let display = unsafe { glutin::api::egl::display::Display::with_device(device, None) }?;
        let template = ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty()).build();
        let config = unsafe { display.find_configs(template) }?.next().ok_or("no configuration")?;
        let api = ContextApi::OpenGl(Some(Version::new(3, 3)));
        let attributes = ContextAttributesBuilder::new().with_context_api(api).build(None);
        let current = unsafe { display.create_context(&config, &attributes) }?.make_current_surfaceless()?;
        let context = unsafe { glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)) };
        Ok(Self { _owner: std::rc::Rc::new(current), ..Self::new(context.into())? })
    }

    #[cfg(target_vendor = "apple")]
    pub fn headless() -> Result<Self, GlError> {
        Err(GlError("drawing without a window needs EGL, which macOS does not have".into()))
    }
}
