//! The real programs in real windows, driven by a real pointer.

mod asset_browser;
mod desktop;
mod font_editor;
mod level_editor;
