//! Which faces a material goes on when it is dropped on one.

use egui::Modifiers;
use engine_core::document::RecordId;
use shell::Workspace;

use crate::ops::faces::{FaceId, faces_of};
use crate::scene::World;
use crate::scene::faces::FaceSelection;

#[derive(Clone, Copy, PartialEq)]
pub enum Spread {
    /// The face, or all the selected ones if it is among them.
    Face,
    /// Its brush, or all the selected ones if that is among them.
    Brush,
    FlatSurface,
}

impl Spread {
    pub const HINT: &str = "Hold Shift for the whole brush, Ctrl for the flat surface, or Alt for a decal";

    pub fn of(held: Modifiers) -> Self {
        if held.shift {
            Self::Brush
        } else if held.command {
            Self::FlatSurface
        } else {
            Self::Face
        }
    }

    pub fn faces(self, workspace: &Workspace, world: &World, selected: &FaceSelection, under: FaceId) -> Vec<FaceId> {
        let document = &workspace.tab.document;
        let is_selected = |id: RecordId| world.hierarchy.lineage(id).any(|id| workspace.tab.selection.contains(id));
        match self {
            Self::Face if selected.contains(under) => selected.ids(),
            Self::Face => vec![under],
            Self::Brush if is_selected(under.brush) => {
                let all = world.hierarchy.with_descendants(&world.tops).into_iter();
                faces_of(document, all.filter(|id| world.is_touchable(*id)))
            }
            Self::Brush => faces_of(document, [under.brush]),
            Self::FlatSurface => world.flat_surface(document, &[under]),
        }
    }
}
