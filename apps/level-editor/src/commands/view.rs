//! The commands that move the view or start the game. None changes the level.

use engine_core::document::RecordId;
use engine_core::level::Camera;
use shell::Workspace;

use crate::LevelEditor;

impl LevelEditor {
    /// In every pane. With no `ids`, frames the whole level.
    pub fn frame(&mut self, ids: &[RecordId]) {
        for view in self.sides.iter_mut().chain([&mut self.view]) {
            view.frame(&self.world, ids);
        }
    }

    /// The active entity if it is a camera, or else the level's first.
    pub fn camera_to_look_through(&self, workspace: &Workspace) -> Option<RecordId> {
        let mut candidates = workspace.tab.selection.active().into_iter().chain(self.world.cameras.iter().copied());
        candidates.find(|id| workspace.tab.document.record(*id).is_some_and(|record| record.has::<Camera>()))
    }

    pub fn toggle_looking_through(&mut self, workspace: &mut Workspace) {
        self.view.looking_through = match self.view.looking_through {
            Some(_) => None,
            None => self.camera_to_look_through(workspace),
        };
    }

    pub fn restart_particles(&mut self, _: &mut Workspace) {
        for id in self.world.hierarchy.with_descendants(&self.world.tops) {
            self.world.level.restart_particles(id);
        }
    }

    pub fn play_from_here(&mut self, workspace: &mut Workspace) {
        let camera = self.view.camera_view();
        let [x, y, z] = camera.position.to_array();
        let (yaw, pitch, _) = camera.orientation.to_euler(glam::EulerRot::YXZ);
        workspace.play(vec![format!("--from={x},{y},{z},{},{}", yaw.to_degrees(), pitch.to_degrees())]);
    }
}
