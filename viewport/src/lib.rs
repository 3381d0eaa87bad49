//! The OpenGL 3.3 renderer behind every Quintet program, with its camera, picking and gizmo.
//!
//! The `widget` feature adds an egui view, `window` a bare window for a game, and `headless` draws with no window or display.

mod asset_preview;
mod camera;
mod camera_view;
mod effects;
pub mod gizmo;
mod gl;
mod level_scene;
mod octree;
mod render;
mod scene;
mod sky;
#[cfg(feature = "widget")]
pub mod widget;

pub use asset_preview::{AssetPreview, Subject, ball, clip_frame};
pub use camera::OrbitCamera;
pub use camera_view::{CameraView, Ray};
pub use engine_core::stage::{AnimationSystem, Look, fault_of};
#[cfg(feature = "window")]
pub use gl::GameWindow;
pub use gl::GlError;
pub use level_scene::LevelScene;
pub use render::{Backdrop, Grid, Hit, Quality, RenderTarget, Renderer, Settings, Stats, ViewMode};
pub use scene::{Scene, SceneEnvironment};
pub use sky::Sky;
