//! What a game asks about colliders.

use std::cell::Ref;
use std::sync::Arc;

use super::{Entity, Game};
use crate::collision::{Colliders, EntityCollider, LayerNames};

impl Game {
    /// What an entity collides as: its shapes, and whether it is solid, moved or dynamic. `None` if nothing meets it.
    pub fn collider(&self, entity: Entity) -> Option<Arc<EntityCollider>> {
        self.colliders().get(self.id_of(entity)?).cloned()
    }

    /// The colliders of all entities. They cost nothing until they are first asked for.
    pub fn colliders(&self) -> Ref<'_, Colliders> {
        let world = &self.world;
        // While an earlier answer is held, the game cannot have changed.
        if let Ok(mut colliders) = world.colliders.try_borrow_mut() {
            if !colliders.layers().is_from(&self.settings.collision_layers) {
                colliders.set_layers(LayerNames::new(&self.settings.collision_layers));
            }
            colliders.update(&world.document, &world.hierarchy, &world.scene.looks);
        }
        world.colliders.borrow()
    }

    /// As [`Self::colliders`], for a caller that needs them once. The game keeps no copy.
    #[doc(hidden)]
    pub fn take_colliders(&mut self) -> Colliders {
        drop(self.colliders());
        self.world.colliders.take()
    }
}
