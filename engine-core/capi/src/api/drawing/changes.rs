//! Following a level with your own renderer
//!
//! Each frame, after the tick, take the changes. Keep a list of parts for each entity, and read it again when the entity
//! is listed. Upload a mesh or an image when you first meet its handle, and delete it when you hear that it is freed.
//! A file that is reloaded comes as new handles.

use self::quintet_change_kind::*;
use crate::api::basics::quintet_game;
use crate::boundary::calls::list;
use crate::boundary::failure::Failure;
use crate::boundary::handle::{Handle, Kind};
use crate::boundary::pointers::Out;
use crate::objects::entities::News;
use crate::objects::session::{Change, GAMES};
use crate::status::quintet_status;

/// What has happened. Pass over kinds that you do not know.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum quintet_change_kind {
    QUINTET_ENTITY_ADDED = 1,
    /// Its place, its pose, its parts or any of its components may differ.
    QUINTET_ENTITY_CHANGED = 2,
    /// The handle is stale already. It comes before any entity that takes over its quintet_index.
    QUINTET_ENTITY_REMOVED = 3,
    /// Call quintet_brush_parts again.
    QUINTET_BRUSHES_CHANGED = 4,
    /// Call quintet_get_environment again.
    QUINTET_ENVIRONMENT_CHANGED = 5,
    /// The handle is stale already. Its quintet_index is not used again before you have taken this.
    QUINTET_MESH_FREED = 6,
    QUINTET_MATERIAL_FREED = 7,
    QUINTET_IMAGE_FREED = 8,
}

/// One thing for a renderer to catch up with.
#[repr(C)]
pub struct quintet_change {
    pub kind: quintet_change_kind,
    /// The entity's place in the world differs. It is set for a new one too.
    pub has_moved: bool,
    /// The entity's parts have other meshes or materials. It is set for a new one too.
    pub has_new_parts: bool,
    /// The entity, mesh, material or image.
    pub handle: u64,
}

fn converted(change: Change) -> quintet_change {
    let (kind, handle, news) = match change {
        Change::Entity(handle, news) if news.contains(News::REMOVED) => (QUINTET_ENTITY_REMOVED, handle, news),
        Change::Entity(handle, news) if news.contains(News::ADDED) => (QUINTET_ENTITY_ADDED, handle, news),
        Change::Entity(handle, news) => (QUINTET_ENTITY_CHANGED, handle, news),
        Change::Brushes => (QUINTET_BRUSHES_CHANGED, Handle::NONE, News::empty()),
        Change::Environment => (QUINTET_ENVIRONMENT_CHANGED, Handle::NONE, News::empty()),
        Change::Freed(handle) if handle.is(Kind::Mesh) => (QUINTET_MESH_FREED, handle, News::empty()),
        Change::Freed(handle) if handle.is(Kind::Material) => (QUINTET_MATERIAL_FREED, handle, News::empty()),
        Change::Freed(handle) => (QUINTET_IMAGE_FREED, handle, News::empty()),
    };
    quintet_change {
        kind,
        has_moved: news.contains(News::MOVED),
        has_new_parts: news.contains(News::NEW_PARTS),
        handle: handle.0,
    }
}

/// Takes up to `capacity` of the changes since they were last taken. The rest wait, so call it until the count is 0. An
/// entity is listed once, however often it has changed.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_take_changes(
    game: quintet_game,
    out: Out<quintet_change>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let mut session = GAMES.take(game)?;
        if out.capacity() == 0 {
            return Err(Failure::bad_argument("`capacity` is 0"));
        }
        out.extend(std::iter::from_fn(|| session.next_change()).take(capacity).map(converted));
        Ok(())
    })
}
