//! Colliders in the window: the inspector, handles, models, the view mode and Settle.

mod editing;
mod models;
mod settle;
mod view_mode;

use engine_core::Bounds;
use engine_core::level::Collider;
use glam::Vec3;
use shell::testing::Sandbox;

use super::{Desk, id};

/// A pyramid that stands on its origin, 2 m wide and 3 m high.
const SPIRE: &str =
    "o Spire\nv -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv 0 3 0\nf 1 2 3 4\nf 1 5 2\nf 2 5 3\nf 3 5 4\nf 4 5 1\n";

/// The model has the number 50.
fn with_spire(records: &[(u32, &str)]) -> Desk {
    let sandbox = Sandbox::default();
    fixtures::write_asset(&sandbox.project(), "spire.obj", 50, "Model", SPIRE);
    Desk::in_sandbox(sandbox, &fixtures::level(records))
}

fn corners(bounds: Bounds) -> [Vec3; 2] {
    [bounds.min, bounds.max].map(|corner| (corner * 1e3).round() / 1e3)
}

impl Desk {
    fn collider(&mut self, number: u32) -> Option<Collider> {
        self.workspace().tab.document.component(id(number))
    }

    /// Waits until the outline of an entity's collider spans this box, in the entity's space.
    fn wait_for_outline(&mut self, number: u32, wanted: [Vec3; 2]) {
        self.wait_until("the outline fits", |driver| {
            let mut outlines = driver.app().editor.world.selected_colliders.outlines();
            outlines
                .any(|(own, _, outline)| own == id(number) && corners(outline.segments().flatten().collect()) == wanted)
        });
    }
}
