//! What the actions do: each runs an operation on the selection, then selects its result.

use engine_core::document::{Document, Record, RecordId};
use engine_core::level::Camera;
use engine_core::text::counted;
use glam::Affine3A;
use shell::Workspace;

use crate::LevelEditor;
use crate::ops::arrange::{self, Distortion};
use crate::ops::{Spot, copy, create};
use crate::world::World;

/// "Move Crate" or "Move 3 entities".
pub fn step_label(verb: &str, document: &Document, ids: &[RecordId]) -> String {
    match ids {
        [only] => format!("{verb} {}", document.record(*only).map_or("", shown_name)),
        _ => format!("{verb} {}", counted(ids.len(), "entity")),
    }
}

pub fn shown_name(record: &Record) -> &str {
    if record.name().is_empty() { "Unnamed" } else { record.name() }
}

fn own_entities(document: &Document) -> impl Iterator<Item = RecordId> {
    document.records().filter(|(_, record)| record.instance().is_none()).map(|(id, _)| id)
}

fn warn_of(workspace: &mut Workspace, distortion: Distortion) {
    distortion.warning().into_iter().for_each(|warning| workspace.warn(warning));
}

pub fn move_to(workspace: &mut Workspace, world: &World, tops: &[RecordId], spot: Spot) {
    let stays_in_parent = tops.iter().all(|id| world.hierarchy.parent(*id) == spot.parent(&world.hierarchy));
    let label = step_label(if stays_in_parent { "Reorder" } else { "Reparent" }, &workspace.document, tops);
    let moved = workspace.edit(&label, |tx| arrange::move_to(tx, &world.hierarchy, tops, spot));
    warn_of(workspace, moved.unwrap_or_default());
}

pub fn add(workspace: &mut Workspace, world: &World, spot: Spot, records: &[Record]) {
    let added = workspace.edit(&add_label(records), |tx| create::insert(tx, &world.hierarchy, spot, records));
    added.into_iter().for_each(|ids| workspace.selection.set(ids));
}

pub fn add_label(records: &[Record]) -> String {
    if let [only] = records {
        format!("Add {}", only.name())
    } else {
        format!("Add {}", counted(records.len(), "entity"))
    }
}

impl LevelEditor {
    fn label(&self, verb: &str, workspace: &Workspace) -> String {
        step_label(verb, &workspace.document, &self.world.tops)
    }

    pub fn create(&mut self, workspace: &mut Workspace, record: Record) {
        let point = self.view.spawn_point(workspace, &self.world, &self.tools);
        add(workspace, &self.world, Spot::Inside(None), &[create::shifted(&record, point)]);
    }

    pub fn delete(&mut self, workspace: &mut Workspace) {
        if let Some(locked) = self.world.locked_among(&self.world.tops).and_then(|id| workspace.document.record(id)) {
            return workspace.warn(format!("{} is locked, so nothing was deleted", shown_name(locked)));
        }
        workspace.edit(&self.label("Delete", workspace), |tx| {
            arrange::delete(tx, &self.world.hierarchy, &self.world.tops);
            Ok(())
        });
    }

    pub fn duplicate(&mut self, workspace: &mut Workspace) {
        let label = self.label("Duplicate", workspace);
        let copies = workspace.edit(&label, |tx| copy::duplicate(tx, &self.world.hierarchy, &self.world.tops));
        self.last_copies = self.world.tops.iter().copied().zip(copies.clone().unwrap_or_default()).collect();
        copies.into_iter().for_each(|ids| workspace.selection.set(ids));
    }

    pub fn copy(&mut self, workspace: &mut Workspace) {
        let text = copy::to_text(&workspace.document, &self.world.hierarchy, workspace.catalog(), &self.world.tops);
        workspace.ctx.copy_text(text);
    }

    pub fn cut(&mut self, workspace: &mut Workspace) {
        self.copy(workspace);
        self.delete(workspace);
    }

    pub fn paste(&mut self, workspace: &mut Workspace) {
        let Some(text) = workspace.take_pasted().filter(|text| !shell::inspector::paste_component(workspace, text))
        else {
            return;
        };
        let Ok(copied) = Document::parse(text.as_bytes(), "clipboard".as_ref(), workspace.document.format()) else {
            return workspace.warn("The clipboard holds no entities or component");
        };
        let (copied, catalog) = (copied.document, workspace.assets.catalog().clone());
        workspace.document.learn_asset_paths(&copied);
        let pasted = workspace.edit("Paste", |tx| copy::paste(tx, &self.world.hierarchy, &catalog, &copied, None));
        pasted.into_iter().for_each(|ids| workspace.selection.set(ids));
    }

    pub fn group(&mut self, workspace: &mut Workspace) {
        let label = self.label("Group", workspace);
        if let Some((group, distortion)) =
            workspace.edit(&label, |tx| arrange::group(tx, &self.world.hierarchy, &self.world.tops))
        {
            workspace.selection.set([group]);
            warn_of(workspace, distortion);
        }
    }

    pub fn ungroup(&mut self, workspace: &mut Workspace) {
        let label = self.label("Ungroup", workspace);
        if let Some((freed, distortion)) =
            workspace.edit(&label, |tx| arrange::ungroup(tx, &self.world.hierarchy, &self.world.tops))
        {
            workspace.selection.set(freed);
            warn_of(workspace, distortion);
        }
    }

    /// The others go under the one selected last.
    pub fn parent_to_active(&mut self, workspace: &mut Workspace) {
        let active = workspace.selection.active();
        let others = self.world.hierarchy.tops(workspace.selection.ids().filter(|id| Some(*id) != active));
        move_to(workspace, &self.world, &others, Spot::Inside(active));
    }

    pub fn unparent(&mut self, workspace: &mut Workspace) {
        let nested: Vec<_> =
            self.world.tops.iter().copied().filter(|id| self.world.hierarchy.parent(*id).is_some()).collect();
        move_to(workspace, &self.world, &nested, Spot::Inside(None));
    }

    /// Gives the active entity the place and direction of the view, and keeps its scale.
    pub fn align_to_view(&mut self, workspace: &mut Workspace) {
        let (Some(id), eye) = (workspace.selection.active(), self.view.camera_view()) else { return };
        let (hierarchy, mut distortion) = (&self.world.hierarchy, Distortion::default());
        let scale = engine_core::level::Transform::default().fitted_to(&hierarchy.world_from_local(id)).scale;
        let wanted = Affine3A::from_scale_rotation_translation(scale, eye.orientation, eye.position);
        let label = step_label("Align", &workspace.document, &[id]);
        workspace.edit(&label, |tx| distortion.fit(tx, id, hierarchy.world_from_parent(id), wanted));
        warn_of(workspace, distortion);
    }

    /// Leaves out what is hidden or locked, so that it cannot be deleted unseen.
    pub fn select_all(&mut self, workspace: &mut Workspace) {
        workspace.selection.set(own_entities(&workspace.document).filter(|id| self.world.is_touchable(*id)));
    }

    pub fn invert_selection(&mut self, workspace: &mut Workspace) {
        let hierarchy = &self.world.hierarchy;
        let below = hierarchy.with_descendants(&self.world.tops).into_iter();
        let involved: rustc_hash::FxHashSet<_> =
            self.world.tops.iter().flat_map(|id| hierarchy.lineage(*id)).chain(below).collect();
        workspace
            .selection
            .set(own_entities(&workspace.document).filter(|id| !involved.contains(id) && self.world.is_touchable(*id)));
    }

    pub fn select_relatives(&self, workspace: &mut Workspace, upward: bool) {
        let hierarchy = &self.world.hierarchy;
        let relatives: Vec<_> = match upward {
            true => self.world.tops.iter().filter_map(|id| hierarchy.parent(*id)).collect(),
            false => workspace.selection.ids().flat_map(|id| hierarchy.children(Some(id))).collect(),
        };
        if !relatives.is_empty() {
            workspace.selection.set(relatives);
        }
    }

    pub fn toggle_hidden(&mut self, _: &mut Workspace) {
        let tops = self.world.tops.clone();
        let hides = tops.iter().any(|id| !self.world.marks.hidden.contains(id));
        tops.iter().for_each(|id| self.world.set_hidden(*id, hides));
    }

    pub fn toggle_locked(&mut self, _: &mut Workspace) {
        let tops = self.world.tops.clone();
        let locks = tops.iter().any(|id| !self.world.marks.locked.contains(id));
        tops.iter().for_each(|id| self.world.set_locked(*id, locks));
    }

    pub fn show_all(&mut self, _: &mut Workspace) {
        self.world.isolate(&[]);
        self.world.marks.hidden.clone().into_iter().for_each(|id| self.world.set_hidden(id, false));
    }

    /// The active entity if it is a camera, or else the level's first.
    pub fn camera_to_look_through(&self, workspace: &Workspace) -> Option<RecordId> {
        let mut candidates = workspace.selection.active().into_iter().chain(self.world.cameras.iter().copied());
        candidates.find(|id| workspace.document.record(*id).is_some_and(|record| record.has::<Camera>()))
    }
}
