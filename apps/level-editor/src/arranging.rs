//! The commands of the Arrange menu.

use engine_core::Bounds;
use engine_core::assets::AssetKind;
use engine_core::document::{Record, RecordId};
use engine_core::level::{Camera, Projection};
use glam::{Affine3A, UVec2, Vec2, Vec3};
use shell::Workspace;
use viewport::CameraView;
use viewport::gizmo::Motion;

use crate::LevelEditor;
use crate::commands::step_label;
use crate::ops::{create, place};
use crate::tools::{Tool, ToolSettings, TransformDrag, gizmo_frame};

/// How finely the ground under something is looked at.
const SAMPLES: u32 = 3;

impl LevelEditor {
    fn movable(&self) -> Vec<(RecordId, Bounds)> {
        let tops = self.world.tops.iter().filter(|id| self.world.is_touchable(**id));
        tops.map(|id| (*id, self.world.bounds(&[*id]))).filter(|(_, it)| !it.is_empty()).collect()
    }

    pub fn align(&mut self, workspace: &mut Workspace, axis: usize, share: f32) {
        workspace.edit("Align", |tx| place::align(tx, &self.world.hierarchy, &self.movable(), axis, share));
    }

    pub fn distribute(&mut self, workspace: &mut Workspace, axis: usize) {
        workspace.edit("Distribute", |tx| place::distribute(tx, &self.world.hierarchy, &self.movable(), axis));
    }

    /// Onto the highest thing under the middle part of each, or else the ground. What is sunk less than halfway rises.
    pub fn drop_to_floor(&mut self, workspace: &mut Workspace) {
        let is_selected = |id| self.world.hierarchy.lineage(id).any(|id| workspace.selection.contains(id));
        let mut falls = Vec::new();
        for (id, bounds) in self.movable() {
            let size = (Vec2::new(bounds.size().x, bounds.size().z) * 0.9).max(Vec2::splat(0.01));
            let lens = Camera { projection: Projection::Orthographic { height: size.y }, near: 0.0, far: 2000.0 };
            let eye = CameraView::through(
                lens,
                &(Affine3A::from_translation(bounds.center() + Vec3::Y * 0.01)
                    * Affine3A::from_rotation_x(-std::f32::consts::FRAC_PI_2)),
                size,
            );
            let spots = (0..SAMPLES * SAMPLES)
                .map(|at| (UVec2::new(at % SAMPLES, at / SAMPLES).as_vec2() + 0.5) / SAMPLES as f32 * size);
            let hits = spots.filter_map(|spot| {
                workspace
                    .renderer
                    .pick(&self.world.level.scene, &eye, UVec2::splat(SAMPLES), spot, |id| {
                        workspace.document.record(id).is_some() && !is_selected(id)
                    })
                    .ok()?
            });
            let floor = hits.map(|hit| (hit.position.y * 1e3).round() / 1e3).reduce(f32::max).unwrap_or(0.0);
            falls.push((id, Vec3::Y * (floor - bounds.min.y)));
        }
        workspace.edit("Drop to the floor", |tx| {
            falls.iter().try_for_each(|(id, by)| place::shift(tx, &self.world.hierarchy, *id, *by))
        });
    }

    pub fn can_turn(&self, workspace: &Workspace) -> bool {
        let has_keys = workspace.key_subject() == shell::Subject::Selection;
        self.tools.tool == Tool::Stamp || (has_keys && !workspace.selection.is_empty())
    }

    /// Turns the stamp, or else the selection, about the vertical.
    pub fn turn(&mut self, workspace: &mut Workspace, degrees: f32) {
        if self.tools.tool == Tool::Stamp {
            self.tools.stamp_turn = (self.tools.stamp_turn + degrees).rem_euclid(360.0);
            return;
        }
        let ids: Vec<_> = self.movable().into_iter().map(|(id, _)| id).collect();
        let (active, tools) =
            (workspace.selection.active().unwrap_or_default(), ToolSettings { is_local: false, ..self.tools });
        if let Some(frame) = gizmo_frame(&workspace.document, &self.world, &ids, active, &tools) {
            let (drag, label) = (
                TransformDrag::new(&workspace.document, &self.world, &ids, active, frame, &tools),
                step_label("Turn", &workspace.document, &ids),
            );
            workspace.edit(&label, |tx| drag.apply(tx, Motion::Turn { axis: Vec3::Y, radians: degrees.to_radians() }));
        }
    }

    pub fn can_repeat(&self, workspace: &Workspace) -> bool {
        let is_ready = |(original, copy): &(RecordId, RecordId)| {
            workspace.document.record(*original).is_some() && workspace.selection.contains(*copy)
        };
        self.last_copies.len() == workspace.selection.len() && self.last_copies.first().is_some_and(is_ready)
    }

    pub fn repeat(&mut self, workspace: &mut Workspace) {
        if let Some(new) = workspace.edit("Repeat", |tx| place::repeat(tx, &self.world.hierarchy, &self.last_copies)) {
            self.last_copies = self.last_copies.iter().map(|(_, copy)| *copy).zip(new.iter().copied()).collect();
            workspace.selection.set(new);
        }
    }

    pub fn replace(&mut self, workspace: &mut Workspace) {
        let ids: Vec<_> = self.world.tops.iter().copied().filter(|id| !self.world.is_locked(*id)).collect();
        workspace.choose_asset("Replace with", &[AssetKind::Model, AssetKind::Level], move |workspace, asset| {
            let index = workspace.index();
            let name = |old: &Record| {
                create::asset_of(old).and_then(|it| create::for_asset(&index, &it)).map(|it| it.name().to_owned())
            };
            create::for_asset(&index, &asset)
                .map(|like| workspace.edit("Replace", |tx| place::replace(tx, &ids, &like, name)));
        });
    }

    pub fn select_same(&mut self, workspace: &mut Workspace) {
        let wanted: std::collections::BTreeSet<_> =
            workspace.selection.ids().filter_map(|id| create::asset_of(workspace.document.record(id)?)).collect();
        let goes_inside = workspace.selection.ids().any(|id| workspace.document.instances().origin(id).is_some());
        let same = workspace.document.records().filter(|(id, it)| {
            (goes_inside || it.instance().is_none())
                && create::asset_of(it).is_some_and(|it| wanted.contains(&it))
                && self.world.is_touchable(*id)
        });
        workspace.selection.add(same.map(|(id, _)| id));
    }
}
