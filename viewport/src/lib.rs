//! The OpenGL 3.3 renderer behind every Quintet program, with its camera, picking and gizmo.
//!
//! The `widget` feature adds an egui view; `headless` draws with no window or display.

mod actors;
mod camera;
mod effects;
mod eye;
pub mod gizmo;
mod gl;
mod lettering;
mod level_scene;
mod portrait;
mod render;
mod scene;
mod sky;
#[cfg(feature = "widget")]
pub mod widget;

pub use actors::Actors;
pub use camera::OrbitCamera;
pub use eye::{Eye, Ray};
pub use gl::GlError;
pub use level_scene::{LevelScene, fault_of};
pub use portrait::{Portrait, Subject, ball, clip_frame};
pub use render::{Backdrop, Canvas, Grid, Hit, Quality, Renderer, Settings, Stats, ViewMode};
pub use scene::{Ambience, Look, Scene};
pub use sky::Sky;
