//! `.fgd` files, which tell an editor the classes of entity that a game has, and their keys.

mod inheritance;
mod read;
mod tokens;

use std::sync::Arc;

pub use self::inheritance::{Fault, with_inherited};
pub use self::read::read;
use crate::Problem;

/// The largest file that is read.
pub const MAX_BYTES: usize = 16 << 20;
/// How many classes may stand between a class and its farthest base.
pub const MAX_INHERITANCE: usize = 64;
/// The most keys, choices and flags that all classes have together, inherited ones included.
pub const MAX_PARTS: usize = 500_000;

/// One file, without those that it includes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fgd {
    pub includes: Vec<Include>,
    pub classes: Vec<Class>,
    /// What was left out in reading.
    pub warnings: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Include {
    pub line: usize,
    /// From the including file's folder.
    pub path: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ClassKind {
    /// Only hands its keys down.
    Base,
    #[default]
    Point,
    /// Its entities have brushes.
    Solid,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Class {
    pub line: usize,
    pub kind: ClassKind,
    pub name: String,
    pub description: String,
    pub bases: Vec<String>,
    /// What the editor draws it in.
    pub color: Option<[u8; 3]>,
    pub properties: Vec<Arc<Property>>,
}

/// A key that a class has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Property {
    pub key: String,
    /// In lower case, such as `integer`, `choices` or `color255`. Each editor has some of its own.
    pub kind: String,
    pub label: String,
    /// As a map would hold it, or empty.
    pub default: String,
    pub description: String,
    /// Its choices or its flags.
    pub choices: Vec<Choice>,
}

/// One of a key's values, or one of its flags.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choice {
    pub value: String,
    pub label: String,
    /// For a flag: it is on in a new entity.
    pub is_on: bool,
    pub description: String,
}
