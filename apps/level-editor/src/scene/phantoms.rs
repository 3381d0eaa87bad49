//! See-through copies of objects, which show what a tool would add without touching the level.

use engine_core::document::RecordId;
use glam::Affine3A;
use viewport::{Emphasis, Scene};

/// A copy of what `source` shows.
#[derive(Clone, Copy, PartialEq)]
pub struct Phantom {
    pub source: RecordId,
    pub world_from_local: Affine3A,
}

#[derive(Default)]
pub struct Phantoms {
    shown: Vec<Phantom>,
}

fn object_id(index: usize) -> RecordId {
    RecordId::derived(format!("phantom/{index}").as_bytes())
}

impl Phantoms {
    pub fn show(&mut self, scene: &mut Scene, wanted: &[Phantom]) {
        if self.shown == wanted {
            return;
        }
        for index in wanted.len()..self.shown.len() {
            scene.remove(object_id(index));
            scene.set_emphasis(object_id(index), Emphasis::Normal);
        }
        for (index, phantom) in wanted.iter().enumerate() {
            let look = scene.look(phantom.source).cloned();
            scene.set_emphasis(object_id(index), Emphasis::Ghost);
            scene.set(object_id(index), phantom.world_from_local, look, None);
        }
        self.shown = wanted.to_vec();
    }
}
