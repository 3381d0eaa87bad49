//! The real programs in real windows, driven by a real pointer.

mod desktop;
mod level_editor;
