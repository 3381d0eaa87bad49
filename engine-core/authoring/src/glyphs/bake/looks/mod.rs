//! Paints glyphs with a stack of effects, and keeps such stacks as presets.

mod coat;
mod ink;
mod joins;
pub mod library;
mod look;
mod mask;
mod modes;
mod picture;
mod presets;
mod staleness;
mod surround;

pub use self::joins::{can_join, has_joins};
pub use self::look::{LineMetrics, Look};
pub use self::modes::{label, left_out, textures, why_unusable};
pub use self::picture::{MAX_SIDE, Picture, too_large};
pub use self::presets::{Preset, built_in};
pub use self::staleness::{stale_texture, texture_fingerprint};
