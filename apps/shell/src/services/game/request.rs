//! Where a game should begin.

use engine_core::document::RecordId;
use glam::{EulerRot, Quat, Vec3};

/// What an editor knows of where a game should begin.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlayRequest {
    pub camera_position: Vec3,
    pub camera_orientation: Quat,
    /// The selected Player start.
    pub start: Option<RecordId>,
    /// The game is to begin at the camera, whatever the level says.
    pub is_from_here: bool,
    /// Quintet's player is wanted even if the project names a game.
    pub is_walk_test: bool,
}

/// With a comma between each two, and no negative zero.
pub(crate) fn numbers(numbers: &[f32]) -> String {
    numbers.iter().map(|number| (number + 0.0).to_string()).collect::<Vec<_>>().join(",")
}

impl PlayRequest {
    pub(crate) fn yaw_and_pitch(&self) -> [f32; 2] {
        let (yaw, pitch, _) = self.camera_orientation.to_euler(EulerRot::YXZ);
        [yaw, pitch].map(f32::to_degrees)
    }

    pub(crate) fn camera(&self) -> String {
        format!("{},{}", numbers(&self.camera_position.to_array()), numbers(&self.yaw_and_pitch()))
    }

    /// What Quintet's player is given after the level.
    pub fn player_arguments(&self) -> Vec<String> {
        if self.is_from_here {
            return vec![format!("--from={}", self.camera())];
        }
        let mut arguments = vec![format!("--or-from={}", self.camera())];
        arguments.extend(self.start.map(|id| format!("--start={id}")));
        arguments
    }
}
