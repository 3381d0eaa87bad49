//! Player starts, and the Project settings form.

use engine_core::level::PlayerStart;

use super::*;
use crate::components::{self, Entity};
use crate::overlay::Shape;

const TYPED: &str = "(\n    // Ours.\n    difficulty: 3,\n    walker: (\n        height: 2, // Tall.\n    ),\n)\n";

fn project_file(desk: &Desk) -> String {
    std::fs::read_to_string(desk.sandbox.project().join("project.ron")).unwrap()
}

fn with_settings_open(records: &[(u32, &str)]) -> Desk {
    let sandbox = Sandbox::default();
    sandbox.write("project.ron", TYPED);
    let mut desk = Desk::in_sandbox(sandbox, &fixtures::level(records));
    desk.command("Project settings");
    desk
}

fn type_into(desk: &mut Desk, label: &str, text: &str) {
    desk.click(label);
    desk.enter(text);
    desk.settle();
}

/// The size of the box around the lines that are drawn for an entity.
fn overlay_size(desk: &mut Desk, id: RecordId) -> Vec3 {
    let workspace = desk.workspace();
    let document = &workspace.tab.document;
    let hierarchy = &engine_core::level::Hierarchy::new(document);
    let settings = workspace.project.settings();
    let mut overlay = Vec::new();
    let entity = Entity { id, record: document.record(id).unwrap(), document, hierarchy, settings };
    components::draw_selected(&entity, &mut overlay);
    let Some(Shape::Lines { segments, .. }) = overlay.first() else { panic!("nothing is drawn") };
    segments.iter().flatten().copied().collect::<engine_core::Bounds>().size()
}

#[test]
fn a_player_start_is_created_and_play_begins_at_the_selected_one() {
    let mut desk = Desk::with(YARD);
    desk.command("Player start");
    let (start, _) = desk.workspace().tab.document.all::<PlayerStart>().next().unwrap();
    let arguments = |desk: &mut Desk| {
        let app = desk.app();
        app.editor.play_request(&app.workspace).player_arguments()
    };
    assert_eq!(arguments(&mut desk)[1], format!("--start={start}"));
    desk.select(&[1]);
    assert!(matches!(&arguments(&mut desk)[..], [camera] if camera.starts_with("--or-from=")));
}

#[test]
fn a_player_start_made_over_a_cut_wall_stands_on_the_floor_beside_it() {
    let floor = "Transform: (position: (0, -0.2, 0)), Blockout: (size: (40, 0.2, 40))";
    let mut desk = Desk::with(&[(1, floor), (2, "Transform: (), Blockout: (size: (3, 4, 30))")]);
    desk.keys(&[Key::Num7, Key::C]);
    desk.command("Player start");
    let document = &desk.workspace().tab.document;
    let (start, _) = document.all::<PlayerStart>().next().unwrap();
    let feet = document.component::<Transform>(start).unwrap().position;
    assert!(feet.y.abs() < 0.01 && (1.8..5.0).contains(&feet.x.abs()), "{feet}");
}

#[test]
fn the_form_opens_beside_the_inspector_and_the_menu_of_its_tab_closes_it() {
    let mut desk = with_settings_open(&[]);
    let [inspector, settings] = ["Inspector", "Project settings"].map(|title| desk.rect_of(title));
    assert!((settings.left_top() - inspector.right_top()).length() < 5.0, "{inspector} {settings}");
    desk.close_tab("Project settings");
    assert!(!desk.shows("Step height"));
    desk.command("Project settings");
    assert!(desk.shows("Step height"));
}

#[test]
fn the_form_changes_one_line_which_the_overlay_follows_and_undo_takes_back() {
    let mut desk = with_settings_open(&[(1, "Transform: (scale: (3, 3, 3)), PlayerStart: ()")]);
    assert!(overlay_size(&mut desk, id(1)).abs_diff_eq(Vec3::new(0.6, 2.0, 0.6), 1e-4));
    type_into(&mut desk, "Height", "1.5");
    assert_eq!(project_file(&desk), TYPED.replace("height: 2,", "height: 1.5,"));
    assert!(overlay_size(&mut desk, id(1)).abs_diff_eq(Vec3::new(0.6, 1.5, 0.6), 1e-4));
    assert!(!desk.workspace().tab.document.is_dirty());

    desk.ctrl(Key::Z);
    assert_eq!((project_file(&desk).as_str(), desk.workspace().project.settings().walker.height), (TYPED, 2.0));
    desk.ctrl(Key::Y);
    assert!(project_file(&desk).contains("height: 1.5,"));
}

#[test]
fn the_form_follows_an_outside_edit_and_shows_why_a_file_cannot_be_read() {
    let mut desk = with_settings_open(&[]);
    let outside = TYPED.replace("height: 2,", "height: 2.25,");
    desk.sandbox.write("project.ron", &outside);
    desk.wait_until("the edit", |it| it.workspace().project.settings().walker.height == 2.25);
    type_into(&mut desk, "Radius", "0.5");
    assert_eq!(project_file(&desk), outside.replace("Tall.\n", "Tall.\n        radius: 0.5,\n"));

    desk.sandbox.write("project.ron", TYPED.replace("height: 2,", "height: -2,"));
    desk.wait_until("the error", |it| it.shows("Mend the file"));
    assert!(desk.shows("project.ron:5: `walker.height` is -2"));
    assert_eq!(desk.workspace().project.settings().walker.radius, 0.5);
}
