//! OpenGL's failures: those that are returned, and those that the driver only flags.

use glow::HasContext;

/// Why something could not be drawn, in words for the user.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct GlError(pub(super) String);

impl From<String> for GlError {
    fn from(cause: String) -> Self {
        Self(format!("OpenGL failed: {cause}"))
    }
}

/// Logs the errors that the driver flags. Each kind is logged once, since a fault comes again with every picture.
#[derive(Default)]
pub struct ErrorLog {
    logged: Vec<u32>,
}

impl ErrorLog {
    /// Calls `glGetError` once, as it can stall the driver. Any other flag stays set until the next call.
    pub fn poll(&mut self, gl: &glow::Context) {
        let code = unsafe { gl.get_error() };
        if code != glow::NO_ERROR && !self.logged.contains(&code) {
            self.logged.push(code);
            log::error!("OpenGL reported {} ({code:#06x}); repeats are not logged", name_of(code));
        }
    }
}

fn name_of(code: u32) -> &'static str {
    match code {
        glow::INVALID_ENUM => "GL_INVALID_ENUM",
        glow::INVALID_VALUE => "GL_INVALID_VALUE",
        glow::INVALID_OPERATION => "GL_INVALID_OPERATION",
        glow::INVALID_FRAMEBUFFER_OPERATION => "GL_INVALID_FRAMEBUFFER_OPERATION",
        glow::OUT_OF_MEMORY => "GL_OUT_OF_MEMORY",
        glow::CONTEXT_LOST => "GL_CONTEXT_LOST",
        _ => "an unknown error",
    }
}
