//! The entities that have a `Character`, and their controllers.

use std::collections::BTreeMap;

use glam::Quat;
use physics::{BodyId, Pose};

use super::placement::{Change, Placement, mover};
use crate::collision::{Colliders, LayerNames};
use crate::document::RecordId;
use crate::level::{Character, CharacterSize, Collider, Transform};
use crate::runtime::settings::WalkerSettings;
use crate::runtime::world::World;

pub(super) type Characters = BTreeMap<RecordId, Walker>;

pub(super) struct Walker {
    pub body: BodyId,
    pub placement: Placement,
    settings: physics::Character,
    /// How far platforms had turned it when the entity was last turned to match.
    turn: Quat,
}

/// The controller's settings for an entity, if it is a character.
pub(super) fn settings_of(
    id: RecordId,
    level: &World,
    colliders: &Colliders,
    walker: &WalkerSettings,
) -> Option<physics::Character> {
    let Character { size, push_force } = level.document.component(id)?;
    let WalkerSettings { height, radius, step_height, max_slope, .. } = *walker;
    let CharacterSize { height, radius, step_height, max_slope } =
        size.unwrap_or(CharacterSize { height, radius, step_height, max_slope });
    let layers = level.document.component(id).map_or(LayerNames::WALKER, |own: Collider| colliders.layers().of(&own));
    Some(physics::Character { height, radius, step_height, max_slope, push_force, layers })
}

impl Walker {
    pub fn new(settings: physics::Character, placement: Placement, physics: &mut physics::World) -> Self {
        Self { body: physics.add_character(settings, placement.position()), placement, settings, turn: Quat::IDENTITY }
    }

    /// Takes in what the game has done to the entity.
    pub fn follow(
        &mut self,
        settings: physics::Character,
        now: Placement,
        level: &World,
        physics: &mut physics::World,
    ) -> Change {
        if self.settings != settings {
            self.settings = settings;
            physics.set_character(self.body, settings);
        }
        let change = self.placement.change(&now, false, level);
        if change == Change::Put {
            physics.teleport(self.body, Pose::at(now.position()));
            self.turn = Quat::IDENTITY;
        }
        self.placement = now;
        change
    }

    /// The entity's transform at the controller's place, turned as far as platforms have turned that since last time.
    pub fn take_transform(
        &mut self,
        id: RecordId,
        ground: Option<RecordId>,
        level: &World,
        physics: &physics::World,
    ) -> Option<Transform> {
        let pose = physics.pose(self.body)?;
        let position = level.hierarchy.world_from_parent(id).inverse().transform_point3(pose.position);
        let mut transform = Transform { position, ..level.document.component(id).unwrap_or_default() };
        let before = std::mem::replace(&mut self.turn, pose.rotation);
        let platform = ground.and_then(|ground| mover(ground, level));
        let turns_as_its_child = level.hierarchy.lineage(id).any(|above| Some(above) == platform);
        if before != pose.rotation && !turns_as_its_child {
            let turn = pose.rotation * before.inverse();
            transform.rotation.y += (2.0 * (turn.y / turn.w).atan()).to_degrees();
        }
        position.is_finite().then_some(transform)
    }
}
