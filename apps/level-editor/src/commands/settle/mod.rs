//! Settle: drops the selection by physics, on another thread, and writes where it came to rest as one undo step.

mod heap;
mod landing;

use std::cell::RefCell;
use std::rc::Rc;

use engine_core::collision::Outcome;
use engine_core::document::{Document, RecordId};
use engine_core::level::Transform;
use shell::Workspace;

use self::heap::{Heap, Landed};
use crate::LevelEditor;
use crate::ops::arrange::Distortion;
use crate::ops::{shown_name, step_label};

/// Of the entities in one notice.
const MAX_NAMED: usize = 4;

/// Where the job leaves its result, which waits there until no drag or typing is under way.
#[derive(Default)]
pub struct Settling(Rc<RefCell<Option<Vec<Landed>>>>);

impl Settling {
    /// The job holds the other reference, until it ends or is cancelled.
    pub fn is_under_way(&self) -> bool {
        Rc::strong_count(&self.0) > 1 || self.0.borrow().is_some()
    }
}

impl LevelEditor {
    pub fn settle(&mut self, workspace: &mut Workspace) {
        if workspace.project.assets.loading() > 0 {
            return workspace.window.warn("Assets are still loading, so nothing was dropped");
        }
        let (tops, held): (Vec<_>, Vec<_>) =
            self.world.tops.iter().copied().partition(|id| self.world.is_touchable(*id));
        name_in_notice(workspace, "Locked or hidden, so not dropped", &held);
        self.world.update_colliders(&workspace.tab.document);
        let (heap, shapeless) = Heap::gather(&workspace.tab.document, &self.world, &tops);
        name_in_notice(workspace, "No shape to drop", &shapeless);
        if heap.is_empty() {
            return;
        }
        let result = self.settling.0.clone();
        workspace.spawn(
            "Settling",
            move |progress| {
                heap.settle(&mut |share| {
                    progress.set(share);
                    !progress.is_cancelled()
                })
            },
            move |_, landed| *result.borrow_mut() = landed,
        );
    }

    /// Call it after a sync. Returns whether there was a result to take in.
    pub fn finish_settling(&mut self, workspace: &mut Workspace) -> bool {
        if workspace.tab.document.has_gesture() {
            return false;
        }
        let Some(all) = self.settling.0.take() else { return false };
        let (lost, caught): (Vec<_>, Vec<_>) = all.iter().partition(|landed| landed.outcome == Outcome::Fell);
        let (moved, edited): (Vec<_>, Vec<_>) =
            caught.into_iter().partition(|landed| self.is_as_dropped(&workspace.tab.document, landed));
        let ids = |all: &[&Landed]| all.iter().map(|landed| landed.start.id).collect::<Vec<_>>();
        let label = step_label("Settle", &workspace.tab.document, &ids(&moved));
        workspace.edit(&label, |tx| {
            for landed in &moved {
                tx.update(landed.start.id, |old: &mut Transform| *old = landed.transform)?;
            }
            Ok(())
        });

        let restless: Vec<_> = moved.iter().copied().filter(|landed| landed.outcome == Outcome::StillMoving).collect();
        let sheared = moved.iter().filter(|landed| landed.is_sheared).count();
        super::edit::warn_of(workspace, Distortion { sheared, flattened: 0 });
        name_in_notice(workspace, "Still moving after 30 seconds", &ids(&restless));
        name_in_notice(workspace, "Edited meanwhile, so not moved", &ids(&edited));
        name_in_notice(workspace, "Nothing to land on, so not moved", &ids(&lost));
        true
    }

    fn is_as_dropped(&self, document: &Document, landed: &Landed) -> bool {
        let start = &landed.start;
        document
            .record(start.id)
            .is_some_and(|record| record.component::<Transform>().unwrap_or_default() == start.transform)
            && self.world.hierarchy.world_from_parent(start.id) == start.world_from_parent
            && !self.world.is_locked(start.id)
    }
}

/// Says nothing if there are none, or they have been deleted.
fn name_in_notice(workspace: &mut Workspace, text: &str, ids: &[RecordId]) {
    let names: Vec<_> = ids.iter().filter_map(|id| workspace.tab.document.record(*id)).map(shown_name).collect();
    let notice = match names.len() {
        0 => return,
        1..=MAX_NAMED => format!("{text}: {}", names.join(", ")),
        count => format!("{text}: {} and {} more", names[..MAX_NAMED].join(", "), count - MAX_NAMED),
    };
    workspace.window.warn(notice);
}
