//! Flows in the animation editor, driven as a user would.

mod dropping;
mod nesting;
mod nodes;
mod rewinding;
mod clips;
mod setup;
mod timeline;
mod times;
mod transitions;
