//! Plays a graph's modifiers, and takes what the game says of the world around the character.

pub(super) mod changes;
pub(super) mod run;
pub(super) mod state;
