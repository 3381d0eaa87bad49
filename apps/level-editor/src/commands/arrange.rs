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
use crate::ops::{create, place, to_millimetres};
use crate::scene::World;
use crate::tools::STAMP;

/// How finely the ground under something is looked at.
const SAMPLES: u32 = 3;

/// The height of the highest unselected surface under the middle part of `bounds`, or else zero.
fn floor_under(workspace: &mut Workspace, world: &World, bounds: Bounds) -> f32 {
    let size = (Vec2::new(bounds.size().x, bounds.size().z) * 0.9).max(Vec2::splat(0.01));
    let lens = Camera { projection: Projection::Orthographic { height: size.y }, near: 0.0, far: 2000.0 };
    let looking_down = Affine3A::from_translation(bounds.center() + Vec3::Y * 0.01)
        * Affine3A::from_rotation_x(-std::f32::consts::FRAC_PI_2);
    let camera = CameraView::through(lens, &looking_down, size);
    let document = &mut workspace.tab.document;
    let selection = &mut workspace.tab.selection;
    let renderer = &mut workspace.services.renderer;
    let is_selected = |id| world.hierarchy.lineage(id).any(|id| selection.contains(id));
    let accepts = |id| document.record(id).is_some() && !is_selected(id) && !world.is_decal(id);
    let heights = (0..SAMPLES * SAMPLES).filter_map(|sample| {
        let screen = (UVec2::new(sample % SAMPLES, sample / SAMPLES).as_vec2() + 0.5) / SAMPLES as f32 * size;
        let hit = renderer.pick(&world.level.scene, &camera, UVec2::splat(SAMPLES), screen, accepts).ok()??;
        Some(to_millimetres(hit.position.y))
    });
    heights.reduce(f32::max).unwrap_or(0.0)
}

impl LevelEditor {
    fn movable(&self) -> Vec<(RecordId, Bounds)> {
        let with_bounds = self.world.movable().map(|id| (id, self.world.bounds(&[id])));
        with_bounds.filter(|(_, bounds)| !bounds.is_empty()).collect()
    }

    pub fn align(&mut self, workspace: &mut Workspace, axis: usize, share: f32) {
        workspace.edit("Align", |tx| place::align(tx, &self.world.hierarchy, &self.movable(), axis, share));
    }

    pub fn distribute(&mut self, workspace: &mut Workspace, axis: usize) {
        workspace.edit("Distribute", |tx| place::distribute(tx, &self.world.hierarchy, &self.movable(), axis));
    }

    /// Onto the highest thing under the middle part of each, or else the ground. What is sunk less than halfway rises.
    pub fn drop_to_floor(&mut self, workspace: &mut Workspace) {
        let mut falls = Vec::new();
        for (id, bounds) in self.movable() {
            let floor = floor_under(workspace, &self.world, bounds);
            falls.push((id, Vec3::Y * (floor - bounds.min.y)));
        }
        workspace.edit("Drop to the floor", |tx| {
            falls.iter().try_for_each(|(id, by)| place::shift(tx, &self.world.hierarchy, *id, *by))
        });
    }

    pub fn can_turn(&self, workspace: &Workspace) -> bool {
        let has_keys = workspace.window.key_subject() == shell::Subject::Selection;
        self.tools.tool == Some(STAMP.id) || (has_keys && !workspace.tab.selection.is_empty())
    }

    /// Turns the stamp, or else the selection, about the vertical.
    pub fn turn(&mut self, workspace: &mut Workspace, degrees: f32) {
        if self.tools.tool == Some(STAMP.id) {
            self.tools.stamp_turn = (self.tools.stamp_turn + degrees).rem_euclid(360.0);
            return;
        }
        let turn = Motion::Turn { axis: Vec3::Y, radians: degrees.to_radians() };
        self.transform(workspace, "Turn", false, |drag, tx| drag.apply(tx, turn));
    }

    pub fn can_repeat(&self, workspace: &Workspace) -> bool {
        let is_ready = |(original, copy): &(RecordId, RecordId)| {
            workspace.tab.document.record(*original).is_some() && workspace.tab.selection.contains(*copy)
        };
        self.memory.last_copies.len() == workspace.tab.selection.len()
            && self.memory.last_copies.first().is_some_and(is_ready)
    }

    pub fn repeat(&mut self, workspace: &mut Workspace) {
        if let Some(new) =
            workspace.edit("Repeat", |tx| place::repeat(tx, &self.world.hierarchy, &self.memory.last_copies))
        {
            self.select_copies(workspace, new);
        }
    }

    pub fn replace(&mut self, workspace: &mut Workspace) {
        let ids: Vec<_> = self.world.tops.iter().copied().filter(|id| !self.world.is_locked(*id)).collect();
        workspace.choose_asset("Replace with", &[AssetKind::Model, AssetKind::Level], move |workspace, asset| {
            let index = workspace.project.index();
            let old_name = |old: &Record| Some(create::for_asset(&index, &create::asset_of(old)?)?.name().to_owned());
            if let Some(like) = create::for_asset(&index, &asset) {
                workspace.edit("Replace", |tx| place::replace(tx, &ids, &like, old_name));
            }
        });
    }
}
