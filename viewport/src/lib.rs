//! The OpenGL 3.3 renderer behind every Quintet program, with its camera, picking and gizmo.
//!
//! The `widget` feature adds an egui view, `window` a bare window for a game, and `headless` draws with no window or display.

mod camera;
mod effects;
mod eye;
pub mod gizmo;
mod gl;
mod level_scene;
mod octree;
mod portrait;
mod render;
mod scene;
mod sky;
#[cfg(feature = "widget")]
pub mod widget;

pub use camera::OrbitCamera;
pub use engine_core::stage::{Actors, Look, fault_of};
pub use eye::{Eye, Ray};
#[cfg(feature = "window")]
pub use gl::GameWindow;
pub use gl::GlError;
pub use level_scene::LevelScene;
pub use portrait::{Portrait, Subject, ball, clip_frame};
pub use render::{Backdrop, Canvas, Grid, Hit, Quality, Renderer, Settings, Stats, ViewMode};
pub use scene::{Ambience, Scene};
pub use sky::Sky;
