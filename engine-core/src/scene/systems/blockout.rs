//! Boxes, ramps and stairs.

use crate::document::Component;
use crate::level::Blockout;
use crate::scene::{EntityContext, GeometrySystem, Look, Meshes, Use};

pub struct BlockoutSystem;

impl GeometrySystem for BlockoutSystem {
    fn reads(&self) -> &'static [&'static str] {
        &[Blockout::NAME]
    }

    fn build(&mut self, entity: &mut EntityContext, meshes: &mut Meshes) {
        if let Some(blockout) = entity.component::<Blockout>() {
            meshes.add(Use::DRAWING | Use::SOLID, Look::of(blockout.figure()));
        }
    }
}
