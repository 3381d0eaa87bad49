//! Where a level is begun, and by whom.

mod landing;
mod own_player;
mod viewpoint;

use std::f32::consts::PI;

use engine_core::level::{Camera, PlayerStart};
use engine_core::runtime::{Entity, Game};
use glam::{Affine3A, Quat, Vec3};
use landing::Landing;
pub use landing::REACH;
pub use own_player::{OwnPlayer, Sources, WALKER_NAME, named_player};
pub use viewpoint::{Viewpoint, drawn_boxes};

/// What the designer has said about where to begin. The place is worked out afresh each time, so it follows edits.
#[derive(Clone, Default)]
pub struct Start {
    /// Comes before any Player start.
    pub from: Option<Viewpoint>,
    /// The id or the name of one of the Player starts.
    pub chosen: Option<String>,
    /// For a level with no Player start.
    pub camera: Option<Viewpoint>,
}

#[derive(Clone, Copy)]
pub struct Place {
    /// What it was found from: a Player start or a camera.
    pub view: Viewpoint,
    pub is_player_start: bool,
    /// `None` if there is nothing to stand on.
    pub feet: Option<Vec3>,
}

impl Start {
    /// The Player start that [`Self::chosen`] means.
    pub fn chosen_entity(&self, game: &Game) -> Option<Entity> {
        let chosen = self.chosen.as_deref()?;
        let is_chosen = |start: &Entity| game.name(*start) == Some(chosen) || start.id().to_string() == chosen;
        game.all::<PlayerStart>().map(|(start, _)| start).find(is_chosen)
    }

    fn player_start(&self, game: &Game) -> Option<Viewpoint> {
        let first = || game.all::<PlayerStart>().map(|(start, _)| start).next();
        let place = game.world_from_local(self.chosen_entity(game).or_else(first)?)?;
        (self.from.is_none() && place.is_finite()).then(|| Viewpoint::at(&place))
    }

    /// `player` is the one who is to be put there, if they exist yet.
    pub fn place(&self, game: &Game, player: Option<Entity>) -> Place {
        if let Some(view) = self.player_start(game) {
            let walker = game.settings().walker;
            let middle = view.0.position + Vec3::Y * walker.height / 2.0;
            let ground = game.cast_sphere(middle, Vec3::NEG_Y, walker.radius / 2.0, REACH, player);
            return Place { view, is_player_start: true, feet: ground.map(|_| view.0.position) };
        }
        let view = self.from.or(self.camera).unwrap_or_else(|| Viewpoint::of_level(game));
        Place { view, is_player_start: false, feet: Landing::new(game, player).find(view) }
    }

    /// Puts a level's own player at the Player start, or where the designer plays from. With neither, it stays.
    pub fn move_own_player(&self, game: &mut Game, player: Entity) {
        if self.from.is_none() && self.player_start(game).is_none() {
            return;
        }
        let Place { view, feet, .. } = self.place(game, Some(player));
        let Some(now) = game.world_from_local(player) else { return };
        let (scale, ..) = now.to_scale_rotation_translation();
        // A camera looks along −Z, and a glTF character along +Z.
        let own_camera = game.all::<Camera>().map(|(camera, _)| camera).find(|camera| game.is_within(*camera, player));
        let turn = match own_camera.and_then(|camera| game.world_from_local(camera)) {
            Some(camera) => (Viewpoint::at(&now).yaw() - Viewpoint::at(&camera).yaw()).to_radians(),
            None => PI,
        };
        let facing = Quat::from_rotation_y(view.yaw().to_radians() + turn);
        let position = feet.unwrap_or(view.0.position);
        game.set_world_from_local(player, Affine3A::from_scale_rotation_translation(scale, facing, position));
    }
}
