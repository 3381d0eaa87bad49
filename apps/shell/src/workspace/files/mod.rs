//! What is done to the project's files.

mod declarations;
mod import_settings;
mod importing;
mod new_assets;
mod operations;
mod pasting;
mod selected;
mod watching;
