//! Ghosts, and what is dimmed.

use engine_core::document::RecordId;
use engine_core::level::Light;
use engine_core::model::Shape;
use glam::{Affine3A, Vec3};
use viewport::Emphasis;

use crate::stage::{Stage, between, boxes, grey, look_of, slanted_view};

#[test]
fn a_ghost_shows_what_is_behind_it_but_not_its_own_inside() {
    let mut stage = Stage::new();
    stage.put(&look_of(Shape::Cube.geometry(), Vec3::X), [-4.0, -1.0, 0.0], [4.0, 0.0, 4.0]);
    let inner_first = boxes(&[[[1.0, 1.0, -3.0], [2.0, 2.0, 3.0]], [[-3.0, 0.5, -3.5], [3.0, 3.0, 3.5]]]);
    let ghost = stage.place(&look_of(inner_first, Vec3::splat(0.5)), Affine3A::IDENTITY);
    stage.scene.set_emphasis(ghost, Emphasis::Ghost);
    let over_nothing = stage.color_at([-1.5, 3.0, -2.0]);
    assert!(over_nothing[2] > over_nothing[0] + 15 && over_nothing[0] > 40, "{over_nothing:?}");
    assert!(stage.color_at([-1.5, 3.0, 2.0])[0] > over_nothing[0] + 40);
    assert_eq!(stage.color_at([1.5, 3.0, -2.0]), over_nothing);
    assert_eq!(stage.id_at([0.0; 3]), Some(ghost));
}

#[test]
fn a_ghost_has_no_shadow_and_no_light_even_if_it_is_made_one_before_it_is_there() {
    let mut stage = Stage::new();
    stage.put(&grey(Shape::Cube), [-4.0, -1.0, -4.0], [4.0, 0.0, 4.0]);
    let beside = [0.5, 0.0, -1.8];
    let plain = stage.color_at(beside);
    let id = RecordId::random();
    let place = between([-1.0, 0.0, -1.0], [1.0, 3.0, 1.0]);
    stage.scene.set_emphasis(id, Emphasis::Ghost);
    stage.scene.remove(id);
    stage.scene.set(id, place, Some(grey(Shape::Cube)), Some(Light::default()));
    assert_eq!((stage.color_at(beside), stage.scene.lights()), (plain, 0));
    stage.scene.set_emphasis(id, Emphasis::Normal);
    assert_eq!(stage.scene.lights(), 1);

    stage.scene.set(id, place, Some(grey(Shape::Cube)), None);
    assert!(stage.color_at(beside)[0] < plain[0] - 20);
    stage.scene.set_emphasis(id, Emphasis::Ghost);
    assert_eq!(stage.color_at(beside), plain);
}

#[test]
fn a_ghost_tints_all_of_a_piece_that_it_coincides_with() {
    let mut stage = Stage::new();
    stage.view = slanted_view();
    stage.put(&look_of(Shape::Cube.geometry(), Vec3::X), [-2.0; 3], [2.0; 3]);
    let alone = stage.picture();
    let turned = between([-2.0; 3], [2.0; 3]) * Affine3A::from_rotation_y(std::f32::consts::FRAC_PI_2);
    let ghost = stage.place(&grey(Shape::Cube), turned);
    stage.scene.set_emphasis(ghost, Emphasis::Ghost);
    let both = stage.picture();
    let covered: Vec<_> = alone.pixels().zip(both.pixels()).filter(|(alone, _)| alone[0] > 0).collect();
    assert!(covered.len() > 500 && covered.iter().all(|(alone, both)| both[2] > alone[2] + 30));
}

#[test]
fn what_is_dimmed_is_grey_opaque_and_still_drawn_together() {
    let mut stage = Stage::new();
    stage.settings.shadows = false;
    let red = look_of(Shape::Cube.geometry(), Vec3::X);
    let ids: Vec<_> = (0..100).map(|_| stage.put(&red, [-4.0, 0.0, -2.0], [-1.0, 1.0, 2.0])).collect();
    stage.put(&red, [1.0, 0.0, -2.0], [4.0, 1.0, 2.0]);
    let plain = stage.color_at([2.0, 1.0, 0.0]);
    for id in &ids {
        stage.scene.set_emphasis(*id, Emphasis::Dimmed);
    }
    let before = stage.renderer.stats().draw_calls;
    let dimmed = stage.color_at([-2.0, 1.0, 0.0]);
    assert_eq!(stage.renderer.stats().draw_calls - before, 2);
    assert!(dimmed[0].abs_diff(dimmed[1]) < 5 && (40..130).contains(&dimmed[0]), "{dimmed:?}");
    assert_eq!(stage.color_at([2.0, 1.0, 0.0]), plain);
    stage.put(&grey(Shape::Cube), [-4.0, -2.0, -2.0], [-1.0, -1.0, 2.0]);
    assert_eq!(stage.color_at([-2.0, 1.0, 0.0]), dimmed);
    assert!(ids.contains(&stage.id_at([-2.0, 1.0, 0.0]).unwrap()));
}
