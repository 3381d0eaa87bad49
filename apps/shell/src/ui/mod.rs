//! The look and the controls. Nothing here knows the workspace.

pub(crate) mod collider_outline;
pub(crate) mod drag;
pub(crate) mod input_queue;
pub(crate) mod layout;
pub(crate) mod scripts;
pub mod theme;
pub mod widgets;
