//! Adding, removing, duplicating and reparenting entities.

use engine_core::document::{Record, RecordId};
use engine_core::level::{Decal, Transform};
use glam::Affine3A;
use shell::Workspace;

use crate::LevelEditor;
use crate::ops::arrange::{self, Distortion};
use crate::ops::brushes::scope::Overlaps;
use crate::ops::{Spot, add_label, copy, create, shown_name, step_label};
use crate::scene::World;

pub fn warn_of(workspace: &mut Workspace, distortion: Distortion) {
    if let Some(warning) = distortion.warning() {
        workspace.window.warn(warning);
    }
}

/// Those in which `tops` or anything below them takes part.
pub fn cut_overlaps(workspace: &Workspace, world: &World, tops: &[RecordId]) -> Overlaps {
    let ids = world.hierarchy.with_descendants(tops).into_iter();
    let mut pairs: Vec<_> = ids.flat_map(|id| world.level.brushes().cut_overlaps(id)).collect();
    pairs.retain(|(cut, brush)| !world.ghosts.contains(cut) && !world.ghosts.contains(brush));
    Overlaps::new(&workspace.tab.document, &world.hierarchy, pairs)
}

fn warn_of_changed_cuts(workspace: &mut Workspace, before: &Overlaps) {
    if let Some(warning) = before.warning(&workspace.tab.document) {
        workspace.window.warn(warning);
    }
}

/// Warns and returns true if any of `ids` is locked.
pub fn refuses_locked(workspace: &mut Workspace, world: &World, ids: &[RecordId]) -> bool {
    let locked = ids.iter().find(|id| world.is_locked(**id)).and_then(|id| workspace.tab.document.record(*id));
    if let Some(record) = locked {
        workspace.window.warn(format!("{} is locked, so nothing was changed", shown_name(record)));
    }
    locked.is_some()
}

pub fn move_to(workspace: &mut Workspace, world: &World, tops: &[RecordId], spot: Spot) {
    if refuses_locked(workspace, world, tops) {
        return;
    }
    let stays_in_parent = tops.iter().all(|id| world.hierarchy.parent(*id) == spot.parent(&world.hierarchy));
    let label = step_label(if stays_in_parent { "Reorder" } else { "Reparent" }, &workspace.tab.document, tops);
    let overlaps = cut_overlaps(workspace, world, tops);
    let moved = workspace.edit(&label, |tx| arrange::move_to(tx, &world.hierarchy, tops, spot));
    warn_of(workspace, moved.unwrap_or_default());
    warn_of_changed_cuts(workspace, &overlaps);
}

pub fn add(workspace: &mut Workspace, world: &World, spot: Spot, records: &[Record]) {
    let added = workspace.edit(&add_label(records), |tx| create::insert(tx, &world.hierarchy, spot, records));
    if let Some(ids) = added {
        workspace.tab.selection.set(ids);
    }
}

impl LevelEditor {
    fn label(&self, verb: &str, workspace: &Workspace) -> String {
        step_label(verb, &workspace.tab.document, &self.world.tops)
    }

    pub fn create(&mut self, workspace: &mut Workspace, record: Record) {
        let placed = if record.has::<Decal>() {
            record.with_component(&self.view.decal_place(workspace, &self.world))
        } else if create::floats(&record) {
            let transform: Transform = record.component().unwrap_or_default();
            let place = self.view.floating_point(workspace, &self.world, &self.tools, transform.position);
            record.with_component(&transform.moved_to(place))
        } else {
            create::shifted(&record, self.view.spawn_point(workspace, &self.world, &self.tools))
        };
        add(workspace, &self.world, Spot::Inside(None), &[placed]);
    }

    pub fn delete(&mut self, workspace: &mut Workspace) {
        let document = &workspace.tab.document;
        if let Some(locked) = self.world.locked_among(document, &self.world.tops).and_then(|id| document.record(id)) {
            return workspace.window.warn(format!("{} is locked, so nothing was deleted", shown_name(locked)));
        }
        workspace.edit(&self.label("Delete", workspace), |tx| {
            arrange::delete(tx, &self.world.hierarchy, &self.world.tops);
            Ok(())
        });
    }

    pub fn duplicate(&mut self, workspace: &mut Workspace) {
        let label = self.label("Duplicate", workspace);
        let copies = workspace.edit(&label, |tx| copy::duplicate(tx, &self.world.hierarchy, &self.world.tops));
        if let Some(copies) = copies {
            self.select_copies(workspace, copies);
        }
    }

    /// They are what Repeat goes on from.
    pub fn select_copies(&mut self, workspace: &mut Workspace, copies: copy::Copies) {
        workspace.tab.selection.set(copies.iter().map(|(_, copy)| *copy));
        self.memory.last_copies = copies;
    }

    pub fn group(&mut self, workspace: &mut Workspace) {
        if refuses_locked(workspace, &self.world, &self.world.tops) {
            return;
        }
        let label = self.label("Group", workspace);
        let overlaps = cut_overlaps(workspace, &self.world, &self.world.tops);
        let seat = overlaps.best_seat(&workspace.tab.document, &self.world.tops, false).map(|(seat, _)| seat);
        if let Some((group, distortion)) =
            workspace.edit(&label, |tx| arrange::group(tx, &self.world.hierarchy, &self.world.tops, seat))
        {
            workspace.tab.selection.set([group]);
            warn_of(workspace, distortion);
            warn_of_changed_cuts(workspace, &overlaps);
        }
    }

    pub fn ungroup(&mut self, workspace: &mut Workspace) {
        if refuses_locked(workspace, &self.world, &self.world.tops) {
            return;
        }
        let label = self.label("Ungroup", workspace);
        let overlaps = cut_overlaps(workspace, &self.world, &self.world.tops);
        if let Some((freed, distortion)) =
            workspace.edit(&label, |tx| arrange::ungroup(tx, &self.world.hierarchy, &self.world.tops))
        {
            workspace.tab.selection.set(freed);
            warn_of(workspace, distortion);
            warn_of_changed_cuts(workspace, &overlaps);
        }
    }

    /// The others go under the one selected last.
    pub fn parent_to_active(&mut self, workspace: &mut Workspace) {
        let active = workspace.tab.selection.active();
        let others = self.world.hierarchy.tops(workspace.tab.selection.ids().filter(|id| Some(*id) != active));
        move_to(workspace, &self.world, &others, Spot::Inside(active));
    }

    pub fn unparent(&mut self, workspace: &mut Workspace) {
        let nested: Vec<_> =
            self.world.tops.iter().copied().filter(|id| self.world.hierarchy.parent(*id).is_some()).collect();
        move_to(workspace, &self.world, &nested, Spot::Inside(None));
    }

    /// Gives the active entity the place and direction of the view, and keeps its scale.
    pub fn align_to_view(&mut self, workspace: &mut Workspace) {
        let Some(id) = workspace.tab.selection.active() else { return };
        if refuses_locked(workspace, &self.world, &[id]) {
            return;
        }
        let eye = self.view.camera_view();
        let hierarchy = &self.world.hierarchy;
        let mut distortion = Distortion::default();
        let scale = Transform::default().fitted_to(&hierarchy.world_from_local(id)).scale;
        let wanted = Affine3A::from_scale_rotation_translation(scale, eye.orientation, eye.position);
        let label = step_label("Align", &workspace.tab.document, &[id]);
        workspace.edit(&label, |tx| distortion.fit(tx, id, hierarchy.world_from_parent(id), wanted));
        warn_of(workspace, distortion);
    }
}
