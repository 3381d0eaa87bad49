//! Editing a prefab where it stands. It opens in its own tab, with a dimmed picture of the level around it.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Id;
use engine_core::document::RecordId;
use engine_core::level::Light;
use glam::{Affine3A, Vec3};
use shell::{TabId, Workspace};
use viewport::OrbitCamera;

use super::prefabs::active_instance;
use crate::LevelEditor;
use crate::ops::to_millimetres;
use crate::scene::{Bystander, OuterLevel, Surroundings};

/// What one tab's editor leaves for that of the tab which is coming to the front.
#[derive(Clone)]
enum Handover {
    Entering {
        from: TabId,
        prefab: PathBuf,
        camera: OrbitCamera,
        section: Option<f32>,
        surroundings: Box<Surroundings>,
    },
    Leaving {
        to: TabId,
        camera: OrbitCamera,
    },
}

fn handover_id() -> Id {
    Id::new("prefab handover")
}

fn leave(workspace: &Workspace, handover: Handover) {
    workspace.window.ctx.data_mut(|data| data.insert_temp(handover_id(), Arc::new(handover)));
}

/// The camera that sees the same in another space, as far as one that never rolls can.
fn carried(camera: OrbitCamera, new_from_old: Affine3A) -> OrbitCamera {
    let target = new_from_old.transform_point3(camera.target);
    let back = new_from_old.transform_point3(camera.position()) - target;
    let right = new_from_old.transform_vector3(camera.orientation() * Vec3::X);
    let is_overhead = back.with_y(0.0).length() < 1e-3 * back.length();
    let yaw = if is_overhead { (-right.z).atan2(right.x) } else { back.x.atan2(back.z) };
    let pitch = -back.normalize_or(Vec3::Y).y.clamp(-1.0, 1.0).asin();
    OrbitCamera { target, distance: back.length().max(1e-3), yaw, pitch, ..camera }
}

impl LevelEditor {
    /// All that is seen but what `instance` supplies, in the space of its prefab.
    fn bystanders(&self, workspace: &Workspace, instance: RecordId, prefab_from_level: Affine3A) -> Surroundings {
        let document = &workspace.tab.document;
        let mut surroundings = Surroundings::default();
        let mut add = |id: RecordId, light: Option<Light>| {
            let look = self.world.level.scene.look(id).cloned();
            if look.is_some() || light.is_some() {
                let prefab_from_local = prefab_from_level * self.world.world_from_object(id);
                // A prefab that was made from this level has entities with the ids that they had here.
                surroundings.bystanders.insert(RecordId::random(), Bystander { prefab_from_local, look, light });
            }
        };
        for (id, record) in document.records() {
            let is_supplied = document.suppliers(id).any(|supplier| supplier == instance);
            if !is_supplied && !self.world.is_hidden(id) && !self.world.ghosts.contains(&id) {
                add(id, record.component());
            }
        }
        for (id, outer) in &self.world.surroundings.bystanders {
            add(*id, outer.light);
        }
        surroundings
    }

    pub fn edit_in_place(&mut self, workspace: &mut Workspace) {
        let Some((instance, prefab)) = active_instance(workspace) else { return };
        let Some(file) = workspace.catalog().file(prefab.level.id) else {
            return workspace.window.warn("Its prefab is missing");
        };
        let Some(prefab_from_level) = self.world.hierarchy.local_from_world(instance) else {
            return workspace.window.warn("An instance with a scale of zero has no place to be edited in");
        };
        let level = OuterLevel {
            tab: workspace.tab.id(),
            title: workspace.file_name(),
            level_from_prefab: self.world.hierarchy.world_from_local(instance),
            environment: self.world.level.scene.environment().clone(),
        };
        let surroundings =
            Surroundings { level: Some(level), ..self.bystanders(workspace, instance, prefab_from_level) };
        let surroundings = Box::new(surroundings);
        let origin = self.world.origin(instance);
        let section =
            self.world.marks.section().map(|height| prefab_from_level.transform_point3(origin.with_y(height)).y);
        let camera = carried(*self.view.camera_mut(), prefab_from_level);
        leave(
            workspace,
            Handover::Entering { from: workspace.tab.id(), prefab: file.clone(), camera, section, surroundings },
        );
        workspace.open(file);
        if prefab_from_level.matrix3.determinant() < 0.0 {
            workspace
                .window
                .tell("This instance is mirrored. The prefab shows as it is, so the level around it is mirrored");
        }
    }

    /// The level shows the change as it does any that is saved in one of its prefabs.
    pub fn leave_prefab(&mut self, workspace: &mut Workspace) {
        let Some(level) = self.world.surroundings.level.clone() else { return };
        let camera = carried(*self.view.camera_mut(), level.level_from_prefab);
        leave(workspace, Handover::Leaving { to: level.tab, camera });
        self.world.set_surroundings(Surroundings::default());
        workspace.save_and_return_to(level.tab);
    }

    pub fn take_handover(&mut self, workspace: &Workspace) {
        let waiting = workspace.window.ctx.data(|data| data.get_temp::<Arc<Handover>>(handover_id()));
        let tab = &workspace.tab;
        match waiting.as_deref() {
            Some(Handover::Entering { from, prefab, camera, section, surroundings })
                if *from != tab.id() && tab.document.path() == Some(prefab) =>
            {
                *self.view.camera_mut() = *camera;
                self.world.marks.has_section = section.is_some();
                self.world.marks.section_height = section.map(to_millimetres);
                self.world.set_surroundings(Surroundings::clone(surroundings));
            }
            Some(Handover::Leaving { to, camera }) if *to == tab.id() => *self.view.camera_mut() = *camera,
            _ => return,
        }
        workspace.window.ctx.data_mut(|data| data.remove::<Arc<Handover>>(handover_id()));
    }
}
