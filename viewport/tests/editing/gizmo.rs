//! The gizmo's handles.

use glam::{BVec3, Quat, Vec2, Vec3, vec2};
use viewport::CameraView;
use viewport::gizmo::{Frame, Gizmo, Mode, Motion};

use crate::stage::{flat_view_from, slanted_view};

const SIZE: Vec2 = Vec2::splat(600.0);
const CENTER: Vec2 = Vec2::splat(300.0);

fn grabbed(view: &CameraView, mode: Mode, axes: Quat, pointer: Vec2) -> Gizmo {
    let mut gizmo = Gizmo::default();
    assert!(gizmo.place(view, 1.0, mode, Frame { origin: Vec3::ZERO, axes }, Some(pointer)), "{mode:?} {pointer}");
    assert_eq!(gizmo.grabbed_axes(), BVec3::FALSE);
    assert!(gizmo.grab(pointer));
    gizmo
}

#[test]
fn the_centre_scales_evenly_by_how_far_it_is_dragged_wherever_it_was_grabbed() {
    let view = CameraView { size: SIZE, ..slanted_view() };
    for start in [CENTER, CENTER + vec2(-5.0, 4.0)] {
        let mut gizmo = grabbed(&view, Mode::Scale, Quat::IDENTITY, start);
        assert_eq!(gizmo.grabbed_axes(), BVec3::TRUE);
        for (x, y, factor) in
            [(0.0, 0.0, 1.0), (150.0, 0.0, 2.0), (0.0, -300.0, 4.0), (-75.0, 75.0, 0.5), (1e6, 0.0, 1e3)]
        {
            assert_eq!(gizmo.drag(start + vec2(x, y), None), Some(Motion::Scale(Vec3::splat(factor))));
        }
    }
}

#[test]
fn each_handle_names_its_axes_before_it_moves() {
    let turned = Quat::from_rotation_y(0.2);
    for (view, axes) in [(slanted_view(), turned), (flat_view_from(Vec3::Y), Quat::IDENTITY)] {
        let view = CameraView { size: SIZE, ..view };
        let metres_per_unit = view.half_extent(view.depth_of(Vec3::ZERO)).y / 300.0;
        let at = |units: [f32; 3]| view.project(axes * Vec3::from(units) * metres_per_unit).unwrap();
        for (mode, pointer, expected) in [
            (Mode::Move, at([70.0, 0.0, 0.0]), [true, false, false]),
            (Mode::Move, at([45.0, 0.0, 45.0]), [true, false, true]),
            (Mode::Move, CENTER, [true; 3]),
            (Mode::Scale, at([0.0, 0.0, 70.0]), [false, false, true]),
            (Mode::Scale, CENTER + Vec2::splat(69.6), [true; 3]),
            (Mode::Rotate, at([40.0, 0.0, 79.0]), [false, true, false]),
            (Mode::Rotate, CENTER - Vec2::splat(72.0), [true; 3]),
        ] {
            let mut gizmo = grabbed(&view, mode, axes, pointer);
            assert_eq!(gizmo.grabbed_axes(), BVec3::from(expected), "{mode:?} at {pointer}");
            if let Some(Motion::Move(offset)) = gizmo.drag(pointer, None) {
                assert!(offset.length() < 0.02);
            }
        }
    }
}
