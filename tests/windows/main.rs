//! The real programs in real windows, driven by a real pointer.

mod asset_browser;
mod c_example;
mod desktop;
mod export;
mod font_editor;
mod layouts;
mod level_editor;
mod player;
mod recovery;
