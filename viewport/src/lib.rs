//! The OpenGL 3.3 renderer behind every Quintet program, with its camera, picking and gizmo.
//!
//! A [`Renderer`] draws a [`Scene`], as a [`CameraView`] sees it, into a [`RenderTarget`].
//!
//! The `widget` feature adds an egui view, `window` a bare window for a game, and `headless` draws with no window or display.

#![warn(missing_docs)]

mod asset_preview;
mod camera;
pub mod gizmo;
mod gl;
mod render;
mod scene;
#[cfg(feature = "widget")]
pub mod widget;
#[cfg(feature = "window")]
mod window;

pub use asset_preview::{AssetPreview, NamedCamera, Subject, ball, clip_frame};
pub use camera::{CameraView, OrbitCamera, Ray};
pub use engine_core::scene::{AnimationSystem, Look, fault_of};
pub use gl::GlError;
pub use render::{AreaPick, Backdrop, Grid, Hit, Quality, RenderTarget, Renderer, Settings, Stats, ViewMode};
pub use scene::{BakedProbes, DiagramPart, Emphasis, LevelScene, Probes, Scene, SceneEnvironment, Sky};
#[cfg(feature = "window")]
pub use window::GameWindow;
