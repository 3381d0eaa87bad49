//! What a rectangle takes.

use std::f32::consts::FRAC_PI_4;
use std::sync::Arc;

use engine_core::Bounds;
use engine_core::document::RecordId;
use engine_core::material::Surface;
use engine_core::model::{Deform, Deformation, Figure, Shape};
use glam::{Affine3A, Mat4, Vec3};
use viewport::{AreaPick, Look};

use crate::stage::{Stage, flat_view_from, grey};

fn taken(stage: &mut Stage, kind: AreaPick, corners: [[f32; 3]; 2]) -> Vec<RecordId> {
    let [a, b] = corners.map(|corner| stage.view.project(corner.into()).unwrap());
    let pixels = stage.view.size.as_uvec2();
    stage.renderer.pick_area(&stage.scene, &stage.view, pixels, [a.min(b), a.max(b)], kind, |_| true).unwrap()
}

#[test]
fn a_tight_box_takes_a_turned_barrel_under_a_roof_and_touching_takes_the_roof_too() {
    let mut stage = Stage::new();
    stage.put(&grey(Shape::Cube), [-4.0, -2.0, -4.0], [4.0, -1.0, 4.0]);
    let barrel = stage.place(&grey(Shape::Cylinder), Affine3A::from_rotation_y(FRAC_PI_4));
    let roof = stage.put(&grey(Shape::Cube), [-4.0, 2.0, -4.0], [4.0, 3.0, 4.0]);
    let tight = [[-0.52, 0.0, -0.52], [0.52, 0.0, 0.52]];
    assert!(stage.scene.bounds_of(barrel).unwrap().max.x > 0.7);
    assert_eq!(taken(&mut stage, AreaPick::Enclosed, tight), [barrel]);
    assert_eq!(taken(&mut stage, AreaPick::Enclosed, [[-0.52, 0.0, -0.52], [0.48, 0.0, 0.52]]), []);
    assert_eq!(taken(&mut stage, AreaPick::Touched, tight), [barrel, roof]);
}

#[test]
fn only_what_is_under_a_section_counts() {
    let mut stage = Stage::new();
    stage.view = flat_view_from(Vec3::Z);
    let pillar = stage.put(&grey(Shape::Cube), [-1.0, 0.0, -1.0], [1.0, 4.0, 1.0]);
    let lamp = stage.put(&grey(Shape::Cube), [0.0, 2.1, 2.0], [0.2, 2.3, 2.2]);
    let up_to = |height| [[-2.0, -1.0, 0.0], [2.0, height, 0.0]];
    assert_eq!(taken(&mut stage, AreaPick::Enclosed, up_to(2.5)), [lamp]);
    stage.view.section = Some(2.0);
    assert_eq!(taken(&mut stage, AreaPick::Enclosed, up_to(2.5)), [pillar]);
    assert_eq!(taken(&mut stage, AreaPick::Touched, up_to(2.5)), [pillar]);
    assert_eq!(taken(&mut stage, AreaPick::Enclosed, up_to(1.9)), []);
}

#[test]
fn a_skinned_mesh_is_judged_in_its_pose() {
    let mut stage = Stage::new();
    let mut figure = Figure::single(Shape::Cube.geometry(), Surface::default());
    let vertices = figure.parts[0].geometry.positions.len();
    let influences = vec![vec![([0; 4], [1.0, 0.0, 0.0, 0.0]); vertices]];
    figure.parts[0].deform = Some(Arc::new(Deform {
        deformation: Arc::new(Deformation { morphs: Vec::new(), influences }),
        morph_weights: Vec::new(),
        joints: [Mat4::from_translation(Vec3::X * 3.0)].into(),
    }));
    figure.reach = Some(Bounds::around(Vec3::ZERO, Vec3::splat(4.0)));
    let posed = stage.place(&Look::of(figure), Affine3A::IDENTITY);
    assert_eq!(taken(&mut stage, AreaPick::Enclosed, [[-1.0; 3], [1.0; 3]]), []);
    assert_eq!(taken(&mut stage, AreaPick::Enclosed, [[2.0, 0.0, -1.0], [4.0, 0.0, 1.0]]), [posed]);
}

#[test]
fn a_rectangle_looks_only_at_what_is_near_it() {
    let mut stage = Stage::new();
    let cube = grey(Shape::Cube);
    for index in 0..5000 {
        stage.place(&cube, Affine3A::from_translation(Vec3::X * index as f32 * 4.0));
    }
    let before = engine_core::work::done();
    assert_eq!(taken(&mut stage, AreaPick::Enclosed, [[-1.0; 3], [1.0; 3]]).len(), 1);
    assert!(engine_core::work::done() - before < 500);
}
