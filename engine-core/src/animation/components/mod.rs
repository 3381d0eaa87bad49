//! What a graph's records hold. Their doc comments are the inspector's tooltips.
//!
//! A layer's children are states and transitions, as are a nested machine's. A state's children are the nodes of its
//! tree. A blendspace's children are its samples, and a picker's are its choices.

mod character;
mod following;
mod machines;
mod masks;
mod modifiers;
mod pickers;
mod timeline;
mod transitions;
mod trees;

pub use self::character::*;
pub use self::following::*;
pub use self::machines::*;
pub use self::masks::*;
pub use self::modifiers::*;
pub use self::pickers::*;
pub use self::timeline::*;
pub use self::transitions::*;
pub use self::trees::*;
pub use crate::model::Joint;
