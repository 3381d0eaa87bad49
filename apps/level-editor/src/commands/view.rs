//! The commands that move the view or start the game. None changes the level.

use engine_core::document::{Record, RecordId};
use engine_core::level::{Camera, PlayerStart};
use glam::Vec3;
use shell::{PlayRequest, Workspace};

use crate::LevelEditor;
use crate::ops::to_millimetres;

/// In metres above the floor.
const FIRST_SECTION: f32 = 2.5;
/// A line of sight that falls less than this in a metre meets a section too far off to count.
const MIN_DOWNWARD_LOOK: f32 = -0.05;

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

    /// The first section lies a little above the heads of those who would stand on the selection's floor.
    pub fn toggle_section(&mut self, _: &mut Workspace) {
        let selected = self.world.bounds(&self.world.tops);
        let floor = if selected.is_empty() { 0.0 } else { selected.min.y.round() };
        self.world.marks.section_height.get_or_insert(floor + FIRST_SECTION);
        self.world.marks.has_section ^= true;
    }

    /// By a number of grid steps.
    pub fn move_section(&mut self, steps: f32) {
        if let Some(height) = &mut self.world.marks.section_height {
            *height = to_millimetres(*height + steps * self.tools.steps.grid);
        }
    }

    pub fn restart_particles(&mut self, _: &mut Workspace) {
        for id in self.world.hierarchy.with_descendants(&self.world.tops) {
            self.world.level.restart_particles(id);
        }
    }

    /// It names the selected Player start, and gives the camera for a level that has none.
    pub(crate) fn play_request(&self, workspace: &Workspace) -> PlayRequest {
        let selection = &workspace.tab.selection;
        let is_start = |id: &RecordId| workspace.tab.document.record(*id).is_some_and(Record::has::<PlayerStart>);
        PlayRequest {
            camera_position: self.viewpoint(),
            camera_orientation: self.view.camera_view().orientation,
            start: selection.active().into_iter().chain(selection.ids()).find(is_start),
            ..PlayRequest::default()
        }
    }

    /// Where the camera is. From above a section it is brought down into the rooms that it sees.
    fn viewpoint(&self) -> Vec3 {
        let camera = self.view.camera_view();
        let direction = camera.orientation * Vec3::NEG_Z;
        let mut position = camera.position;
        if let Some(section) = self.world.marks.section()
            && position.y > section
            && direction.y < MIN_DOWNWARD_LOOK
        {
            position += direction * (section - position.y) / direction.y;
        }
        position
    }
}
