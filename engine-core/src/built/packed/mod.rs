//! A document's records in binary, exactly as memory holds them. Reading needs no schema and parses no text.
//!
//! | Part | Holds |
//! |---|---|
//! | Heading | [`MAGIC`], and [`VERSION`] as a count |
//! | Names | Those of all fields and variants, in rising order. Elsewhere they go by their index |
//! | Asset paths | An id and a text for each |
//! | Shared values | The components that several records have alike |
//! | Blocks | For each, its length in bytes and then its records, as an id and fields. Each is read on a core of its own |
//!
//! Each list starts with its count. A count is LEB128, other numbers are little-endian, and a value starts with a tag.

mod read;
mod write;

pub use read::unpack;
pub use write::pack;

const MAGIC: &[u8] = b"QuintetPacked\n";
const VERSION: usize = 1;

/// The first byte of each value.
mod tag {
    pub const FALSE: u8 = 0;
    pub const TRUE: u8 = 1;
    pub const INT: u8 = 2;
    pub const FLOAT: u8 = 3;
    pub const DOUBLE: u8 = 4;
    pub const DOUBLES: u8 = 5;
    pub const TEXT: u8 = 6;
    pub const VECTOR: u8 = 7;
    pub const RECORD: u8 = 8;
    pub const ASSET: u8 = 9;
    pub const PART_OF_ASSET: u8 = 10;
    pub const NONE: u8 = 11;
    pub const SOME: u8 = 12;
    pub const LIST: u8 = 13;
    pub const STRUCT: u8 = 14;
    pub const VARIANT: u8 = 15;
    pub const RAW: u8 = 16;
    /// Only a record's own fields can be shared, so a small file cannot stand for a vast tree.
    pub const SHARED: u8 = 17;
}
