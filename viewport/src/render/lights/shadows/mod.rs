//! Which shadow maps a picture uses, and what each looks at. `passes/shadows` draws them.

mod budget;
mod map;
mod sun;

pub use budget::Budget;
pub use map::{Face, ShadowMap, single_face_right};
pub use sun::SunShadow;
