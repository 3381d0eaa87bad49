//! What is done to the project's files.

mod bakes;
mod building;
mod clip_uses;
mod declarations;
mod import_settings;
mod importing;
mod installed_fonts;
mod model_materials;
mod new_assets;
mod operations;
mod pasting;
mod pictures;
mod selected;
mod watching;
