//! A handle is a number: what kind of thing it is, which game has it, where it is kept, and a serial number.

use std::sync::atomic::{AtomicU64, Ordering};

use super::failure::Failure;
use crate::status::quintet_status::{QUINTET_BAD_HANDLE, QUINTET_OVER_LIMIT};

const SERIAL_BITS: u32 = 28;
const INDEX_BITS: u32 = 22;
const OWNER_BITS: u32 = 10;
const KIND_SHIFT: u32 = SERIAL_BITS + INDEX_BITS + OWNER_BITS;

pub const MAX_GAMES: usize = 1 << OWNER_BITS;
pub const MAX_OF_A_KIND: usize = 1 << INDEX_BITS;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Game = 1,
    Entity,
    Mesh,
    Material,
    Image,
    Graph,
    Animator,
    /// An entity's animator. It differs from the entity's handle only in its kind, and so lasts as long.
    LevelAnimator,
    Emitter,
    /// As `LevelAnimator`.
    LevelEmitter,
    Font,
    Navigator,
    /// Never handed out. It marks an object that a call is using.
    Busy,
}

/// By [`Kind`].
const NOUNS: [&str; 12] = [
    "a game",
    "an entity",
    "a mesh",
    "a material",
    "an image",
    "a graph",
    "an animator",
    "an animator",
    "an emitter",
    "an emitter",
    "a font",
    "a navigator",
];

impl Kind {
    pub fn noun(self) -> &'static str {
        NOUNS.get(self as usize - 1).unwrap_or(&"an object")
    }

    pub fn over_limit(self, limit: usize) -> Failure {
        Failure::new(QUINTET_OVER_LIMIT, format!("{} more would pass the limit of {limit}", self.noun()))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Handle(pub u64);

impl Handle {
    pub const NONE: Self = Self(0);

    /// `owner` is the index of the game that has it, or 0 for what stands alone.
    pub fn new(kind: Kind, owner: usize, index: usize) -> Self {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(1);
        let serial = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed) % (1 << SERIAL_BITS);
        let place = (owner << INDEX_BITS | index) as u64;
        Self(place << SERIAL_BITS | serial).as_kind(kind)
    }

    #[inline]
    pub fn is(self, kind: Kind) -> bool {
        self.0 >> KIND_SHIFT == kind as u64
    }

    #[inline]
    pub fn as_kind(self, kind: Kind) -> Self {
        let rest = self.0 % (1 << KIND_SHIFT);
        Self((kind as u64) << KIND_SHIFT | rest)
    }

    #[inline]
    pub fn owner(self) -> usize {
        (self.0 >> (SERIAL_BITS + INDEX_BITS)) as usize % MAX_GAMES
    }

    #[inline]
    pub fn index(self) -> usize {
        (self.0 >> SERIAL_BITS) as usize % MAX_OF_A_KIND
    }

    /// Why it does not stand for anything of the `wanted` kind in the game whose index is `owner`.
    #[cold]
    pub fn refusal(self, wanted: Kind, owner: usize) -> Failure {
        let given = ((self.0 >> KIND_SHIFT) as usize).checked_sub(1).and_then(|kind| NOUNS.get(kind));
        let cause = match given {
            _ if self == Self::NONE => "QUINTET_NONE".to_owned(),
            None => format!("{:#x}, which is not a handle", self.0),
            Some(noun) if !self.is(wanted) => (*noun).to_owned(),
            Some(_) if self.owner() != owner => "one of another game".to_owned(),
            Some(_) => "one that is gone".to_owned(),
        };
        Failure::new(QUINTET_BAD_HANDLE, format!("expected {}, but was given {cause}", wanted.noun()))
    }
}
