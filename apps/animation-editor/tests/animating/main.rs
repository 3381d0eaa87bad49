//! Flows in the animation editor, driven as a user would.

mod characters;
mod clips;
mod cutting;
mod dropping;
mod mapping;
mod nesting;
mod nodes;
mod previewing;
mod reusing;
mod rewinding;
mod setup;
mod timeline;
mod times;
mod transitions;
