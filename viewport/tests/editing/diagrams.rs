//! Lines and faces that an editor lays over the scene.

use std::sync::Arc;

use engine_core::model::Shape;
use glam::Vec4;
use viewport::DiagramPart;

use crate::stage::{Stage, between, grey, slanted_view};

const RED: [u8; 3] = [255, 0, 0];

#[test]
fn a_diagram_shows_on_its_surface_but_not_through_objects_above_the_section_or_in_a_games_view() {
    let mut stage = Stage::new();
    stage.view = slanted_view();
    let floor = stage.put(&grey(Shape::Cube), [-4.0, -1.0, -4.0], [4.0, 0.0, 4.0]);
    stage.put(&grey(Shape::Cube), [-1.0, 0.0, -1.0], [1.0, 1.0, 1.0]);
    let plain = stage.picture();
    let sheet = DiagramPart::new(Arc::new(Shape::Plane.geometry()), Vec4::new(1.0, 0.0, 0.0, 1.0));
    let places = [between([-3.0, 0.0, -3.0], [3.0, 0.0, 3.0]), between([3.0, 2.0, 0.0], [4.0, 2.0, 1.0])];
    let parts = vec![sheet.at(places)];
    stage.scene.set_diagram("sheets", parts.clone());
    assert_eq!(stage.color_at([2.0, 0.0, 2.0]), RED);
    assert_eq!(stage.color_at([3.5, 2.0, 0.5]), RED);
    assert_ne!(stage.color_at([0.0, 1.0, 0.0]), RED);
    assert_eq!(stage.id_at([2.0, 0.0, 2.0]), Some(floor));

    let pictures = stage.renderer.stats().pictures;
    stage.scene.set_diagram("sheets", parts);
    stage.picture();
    assert_eq!(stage.renderer.stats().pictures, pictures);

    stage.view.section = Some(1.5);
    assert_eq!(stage.color_at([2.0, 0.0, 2.0]), RED);
    assert_ne!(stage.color_at([3.5, 2.0, 0.5]), RED);
    stage.view.section = None;

    stage.settings.editing_aids = false;
    assert!(stage.picture() == plain);
    stage.settings.editing_aids = true;
    stage.scene.set_diagram("sheets", Vec::new());
    assert!(stage.picture() == plain);
}
