//! Handles and versions

use std::ffi::c_char;

use crate::boundary::calls::act;
use crate::boundary::failure::{Failure, last_message};
use crate::status::quintet_status;

/// Goes up with a change that breaks compiled programs. It is the number in libquintet.so.0.
pub const QUINTET_ABI: u32 = 0;
/// Goes up when functions, values or fields are added.
pub const QUINTET_REVISION: u32 = 1;

/// The handle that stands for nothing.
pub const QUINTET_NONE: u64 = 0;

/// A project or a built folder, and the level of it that is playing.
pub type quintet_game = u64;
/// An entity of one loading of one level.
pub type quintet_entity = u64;
/// Vertices and indices. They never change, so the handle can key a GPU buffer.
pub type quintet_mesh = u64;
/// Factors and maps. They never change.
pub type quintet_material = u64;
/// Pixels. They never change, so the handle can key a GPU texture.
pub type quintet_image = u64;
/// An animation graph, compiled for one skeleton.
pub type quintet_graph = u64;
/// One character that plays a graph.
pub type quintet_animator = u64;
/// A source of particles.
pub type quintet_emitter = u64;
/// A font that is ready to lay text out.
pub type quintet_font = u64;
/// A navigation mesh as it was at one time, with the memory for searching it.
pub type quintet_navigator = u64;

/// Call it first, as quintet_check_version(QUINTET_ABI, QUINTET_REVISION). It fails if the library is of another ABI, or
/// is older than your header.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_check_version(abi: u32, revision: u32) -> quintet_status {
    act(|| {
        if abi == QUINTET_ABI && revision <= QUINTET_REVISION {
            return Ok(());
        }
        let own = format!("the library has ABI {QUINTET_ABI} and revision {QUINTET_REVISION}");
        let cause = format!("the program needs ABI {abi} and revision {revision}, but {own}");
        Err(Failure::new(quintet_status::QUINTET_WRONG_VERSION, cause))
    })
}

/// The release that the library is from, such as "0.1.0". The text lasts for ever.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Why the last call that failed on this thread did so, or "". The text lasts until another fails on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_last_error() -> *const c_char {
    last_message()
}
