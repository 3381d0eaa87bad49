use egui::{Key, Modifiers, Pos2, vec2};
use glam::{Vec3, vec3};

use super::{Desk, YARD};

impl Desk {
    /// The point on screen that lies `share` of the gizmo's size from `origin`, along `direction`.
    pub fn handle(&mut self, origin: Vec3, direction: Vec3, share: f32) -> Pos2 {
        let eye = self.editor().view.camera_view();
        let metres_per_point = eye.half_extent(eye.depth_of(origin)).y * 2.0 / eye.size.y;
        self.on_screen(origin + direction * share * 90.0 * metres_per_point)
    }

    pub fn pull(&mut self, origin: Vec3, from: Vec3, to: Vec3) {
        let (from, to) = (self.handle(origin, from, 1.0), self.handle(origin, to, 1.0));
        self.drag(from, to);
    }
}

#[test]
fn a_child_selected_with_its_parent_moves_once_in_one_step_and_is_saved_as_shown() {
    let mut desk = Desk::with(YARD);
    desk.select(&[1, 2, 3]);
    desk.pull(Vec3::Y * 0.5, Vec3::X * 0.7, Vec3::X * 1.7);
    let (shown, moved) = (desk.workspace().tab.document.to_ron(), desk.origin(3) - vec3(3.0, 0.5, 0.0));
    assert!(
        moved.x > 1.0
            && moved.y == 0.0
            && moved.z == 0.0
            && desk.shows(&format!("X {:.2}", (moved.x * 100.0).floor() / 100.0))
    );
    desk.release();
    assert!(desk.origin(2).abs_diff_eq(vec3(-3.0, 2.5, 0.0) + moved, 1e-4));
    assert_eq!(
        (desk.steps(), desk.saved(), desk.selected()),
        (vec!["Move 2 entities".to_owned()], shown, "Cart, Load, Well".into())
    );
}

#[test]
fn escape_ends_a_drag_with_no_step_and_keeps_the_selection() {
    let mut desk = Desk::with(YARD);
    desk.select(&[3]);
    let start = desk.origin(3);
    desk.pull(start, Vec3::Y * 0.7, Vec3::Y * 1.5);
    assert_ne!(desk.origin(3), start);
    desk.key(Key::Escape);
    let further = desk.handle(start, Vec3::Y, 2.0);
    desk.move_to(further);
    desk.release();
    assert_eq!((desk.origin(3), desk.steps().len(), desk.selected()), (start, 0, "Well".into()));
}

#[test]
fn control_inverts_snapping_and_a_move_lands_on_the_grid() {
    let mut desk = Desk::with(&[(1, "Transform: (position: (0.3, 0.3, 0.3)), Mesh: ()")]);
    desk.select(&[1]);
    desk.pull(Vec3::splat(0.3), Vec3::Z * 0.7, Vec3::Z * 1.6);
    desk.hold(Modifiers::COMMAND);
    desk.release();
    assert_eq!(desk.transform(1).position, vec3(0.3, 0.3, 2.0));
}

#[test]
fn each_pivot_turns_about_its_own_point() {
    let records = [
        (1, "Transform: (position: (-2, 0, 0), scale: (3, 1, 1)), Mesh: ()"),
        (2, "Transform: (position: (2, 0, 0)), Mesh: ()"),
    ];
    let mut desk = Desk::with(&records);
    desk.select(&[1, 2]);
    desk.keys(&[Key::E, Key::Y]);
    for (pivot, x, expected) in [
        ("Pivot: median", 0.0, vec3(0.0, 0.0, 2.0)),
        ("Pivot: bounds centre", -0.5, vec3(-0.5, 0.0, 1.5)),
        ("Pivot: active object", 2.0, vec3(2.0, 0.0, 4.0)),
        ("Pivot: individual origins", 0.0, vec3(-2.0, 0.0, 0.0)),
    ] {
        desk.command(pivot);
        let start = vec3(0.4, 0.0, 0.9).normalize();
        desk.pull(Vec3::X * x, start, start.rotate_y(90_f32.to_radians()));
        // The ring follows the pointer's angle on screen, so it is steered until it reads a quarter turn.
        for degrees in (40..140).step_by(4) {
            let place = desk.handle(Vec3::X * x, start.rotate_y((degrees as f32).to_radians()), 1.0);
            desk.move_to(place);
            if desk.transform(1).rotation.y == 90.0 {
                break;
            }
        }
        desk.release();
        assert_eq!((desk.transform(1).position, desk.transform(1).rotation), (expected, Vec3::Y * 90.0), "{pivot}");
        desk.ctrl(Key::Z);
    }
}

#[test]
fn dragging_a_scale_handle_outward_grows_it_and_never_flips_a_sign() {
    let mut desk = Desk::with(&[(1, "Transform: (scale: (-1, 1, 1)), Mesh: ()")]);
    desk.select(&[1]);
    desk.key(Key::R);
    for (round, rotation) in
        [Vec3::ZERO, vec3(0.0, 180.0, 0.0), vec3(10.0, 200.0, 160.0), vec3(90.0, 0.0, 35.0)].into_iter().enumerate()
    {
        desk.workspace().edit("Turn", |tx| {
            tx.update(super::id(1), |it: &mut engine_core::level::Transform| it.rotation = rotation)
        });
        for is_local in [true, false] {
            desk.editor().tools.is_local = is_local;
            desk.settle();
            let axis = if is_local { desk.transform(1).orientation() * Vec3::X } else { Vec3::AXES[round % 2] };
            desk.pull(Vec3::ZERO, axis * 0.9, axis * 1.6);
            desk.release();
            let grown = desk.transform(1).scale * vec3(-1.0, 1.0, 1.0);
            assert!(grown.min_element() >= 1.0 && grown.max_element() > 1.3, "{rotation}: {grown}");
            assert!(!is_local || (grown.y, grown.z) == (1.0, 1.0));
            desk.ctrl(Key::Z);
        }
    }
}

#[test]
fn clicks_and_boxes_select_at_any_scale_and_are_not_steps() {
    let mut desk = Desk::with(YARD);
    for scale in [1.0, 1.75] {
        desk.harness.set_pixels_per_point(scale);
        desk.settle();
        desk.click_on(1);
        desk.hold(Modifiers::SHIFT);
        desk.click_on(3);
        assert_eq!(desk.selected(), "Cart, Well");
        desk.hold(Modifiers::COMMAND);
        desk.click_on(1);
        desk.hold(Modifiers::NONE);
        assert_eq!(desk.selected(), "Well");
        let (from, to) =
            (desk.on_screen(vec3(-3.0, 2.5, 0.0)) - vec2(60.0, 50.0), desk.on_screen(vec3(-3.0, 0.5, 0.0)));
        desk.drag(from, to);
        desk.hold(Modifiers::ALT);
        desk.release();
        desk.hold(Modifiers::NONE);
        assert_eq!(desk.selected(), "Cart, Load");
        desk.click_at(from);
        assert_eq!((desk.selected(), desk.steps().len()), (String::new(), 0));
    }
}

#[test]
fn flying_takes_its_keys_from_the_tools_and_the_axis_widget_gives_flat_views() {
    let mut desk = Desk::with(YARD);
    desk.key(Key::R);
    let (middle, before) = (desk.on_screen(Vec3::ZERO), desk.editor().view.camera_view().position);
    desk.move_to(middle);
    desk.button(egui::PointerButton::Secondary, true);
    desk.key(Key::W);
    desk.button(egui::PointerButton::Secondary, false);
    assert!(desk.editor().view.camera_view().depth_of(before) < 0.0 && !desk.shows("Duplicate"));
    assert_eq!(desk.editor().tools.mode, viewport::gizmo::Mode::Scale);
    desk.click("Top view");
    let eye = desk.editor().view.camera_view();
    assert!(eye.is_orthographic() && eye.forward().abs_diff_eq(Vec3::NEG_Y, 1e-5));
}
