//! Flows in the font editor, driven as a user would.

mod baked;
mod following;
mod looks;
mod sample;
mod scripts;
mod setup;
mod strings;
mod tables;
mod typefaces;
