//! `.map` files: entities with keys, brushes and patches.

mod primitives;
mod projection;
mod quoting;
mod read;
mod scanner;
mod write;

use glam::{DVec2, DVec3};
use smol_str::SmolStr;

pub use self::projection::{Axis, Projection};
pub use self::read::{looks_like_map, read, read_fragment};
pub use self::write::{MAX_COMPILED_KEY, MAX_COMPILED_VALUE, is_compilable, write};
use crate::{Encoding, Problem};

/// The largest file that is read.
pub const MAX_BYTES: usize = 256 << 20;
/// The most entities, brushes and patches in one map, together.
pub const MAX_OBJECTS: usize = 500_000;
/// The most keys of one entity.
pub const MAX_KEYS: usize = 4096;
/// The most control points along a patch's side.
pub const MAX_PATCH_SIDE: usize = 129;

/// Starts what compilers take for a comment, and what [`read`] takes for part of the map.
const KEPT: &str = "//quintet ";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Map {
    /// The game that TrenchBroom names in its first comment, or empty.
    pub game: String,
    pub encoding: Encoding,
    pub entities: Vec<Entity>,
    /// What was left out in reading.
    pub warnings: Vec<Problem>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entity {
    pub line: usize,
    /// In the file's order. A key may repeat.
    pub keys: Vec<(String, String)>,
    pub brushes: Vec<Brush>,
    pub patches: Vec<Patch>,
}

impl Entity {
    /// Where a key repeats, the last counts, as in the games.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.keys.iter().rev().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// Empty if it has none.
    pub fn class(&self) -> &str {
        self.get("classname").unwrap_or_default()
    }
}

/// What lies behind all of its faces. That may be nothing, since the reader does not check.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Brush {
    pub line: usize,
    pub faces: Vec<Face>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Face {
    /// Three points of its plane, clockwise seen from outside.
    pub points: [DVec3; 3],
    pub texture: SmolStr,
    pub projection: Projection,
    pub surface: Surface,
}

/// The three numbers that Quake 2 and Quake 3 add to a face.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Surface {
    pub contents: u32,
    pub flags: u32,
    /// The brightness of a face that gives light.
    pub value: i32,
}

/// A grid of quadratic Bézier patches.
#[derive(Clone, Debug, PartialEq)]
pub struct Patch {
    pub line: usize,
    pub texture: SmolStr,
    pub surface: Surface,
    pub columns: usize,
    /// Row after row. The front is where (along a row) × (from row to row) points.
    pub points: Vec<ControlPoint>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ControlPoint {
    pub position: DVec3,
    /// In repeats of the texture.
    pub uv: DVec2,
}

/// What an editor has copied.
#[derive(Clone, Debug, PartialEq)]
pub enum Fragment {
    /// Bare brushes are in a `worldspawn` without other keys.
    Objects(Map),
    Faces(Vec<Face>),
}

/// The outward normal of a face with these points. Zero if they lie on one line.
pub fn normal_of([a, b, c]: [DVec3; 3]) -> DVec3 {
    (a - b).cross(c - b).normalize_or_zero()
}
