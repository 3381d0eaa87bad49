use egui::Key;
use engine_core::document::{Document, Record, RecordId};
use engine_core::{Reflect, declared};
use glam::{Vec3, vec3};
use shell::testing::Sandbox;

use super::{Desk, YARD, id};

#[derive(Debug, Default, PartialEq, Reflect)]
struct Guard {
    #[reflect(range = 0.0.., draw = Radius)]
    sight: f32,
    #[reflect(draw = Path)]
    route: Vec<Vec3>,
    #[reflect(draw = Arrow)]
    post: RecordId,
    mood: Mood,
}

#[derive(Debug, Default, PartialEq, Reflect)]
enum Mood {
    #[default]
    Calm,
    Angry,
}

const GUARD: (u32, &str) = (
    4,
    r#"name: "Sentry", order: "c", Transform: (), Guard: (sight: 4, route: [(0, 0, -5), (4, 0, -5)], mood: Angry)"#,
);

fn with_guard() -> Desk {
    let sandbox = Sandbox::default();
    fixtures::write_asset(
        &sandbox.project(),
        "game.components.ron",
        60,
        "Components",
        declared::document(&[Guard::schema()]).to_ron(),
    );
    fixtures::write_asset(&sandbox.project(), "other.level.ron", 61, "Level", fixtures::level(&[GUARD]));
    let mut desk = Desk::in_sandbox(sandbox, &fixtures::level(&[YARD[2], GUARD]));
    desk.select(&[4]);
    desk
}

impl Desk {
    fn guard(&mut self) -> Guard {
        self.workspace().tab.document.record(id(4)).unwrap().read("Guard").unwrap()
    }
}

#[test]
fn a_component_declared_in_the_panel_can_be_added_at_once() {
    let mut desk = Desk::with(YARD);
    desk.click("Components");
    desk.click("Component");
    desk.enter("Loot");
    desk.click("Field");
    desk.enter("gold");
    desk.wait_until("it is declared", |desk| {
        desk.workspace()
            .tab
            .document
            .format()
            .components()
            .any(|it| it.schema.fields().iter().any(|it| it.about.name == "gold"))
    });
    desk.select(&[3]);
    desk.click("Add component");
    desk.enter("loot");
    desk.click("Gold");
    desk.enter("2*1.5");
    assert!(desk.saved().contains("Loot: (\n                gold: 3.0,"));
}

#[test]
fn handles_drag_a_radius_and_a_point_and_add_one() {
    let mut desk = with_guard();
    desk.key(Key::Y);
    desk.drag_between(vec3(0.0, 0.0, 4.0), vec3(0.0, 0.0, 5.1));
    desk.drag_between(vec3(4.0, 0.0, -5.0), vec3(2.1, 0.0, -7.1));
    desk.drag_between(vec3(1.0, 0.0, -6.0), vec3(-2.0, 0.0, -6.0));
    let guard = desk.guard();
    assert_eq!(
        (guard.sight, guard.route),
        (5.0, vec![vec3(0.0, 0.0, -5.0), vec3(-2.0, 0.0, -6.0), vec3(2.0, 0.0, -7.0)])
    );
    assert_eq!((desk.steps().len(), desk.selected()), (3, "Sentry".into()));
}

#[test]
fn the_eyedropper_sets_a_reference_and_keeps_the_selection() {
    let mut desk = with_guard();
    desk.click("Pick post in the level");
    desk.click_on(3);
    assert_eq!((desk.guard().post, desk.selected()), (id(3), "Sentry".into()));
}

#[test]
fn renaming_carries_values_in_every_level_and_in_unsaved_work() {
    let mut desk = with_guard();
    desk.click("Sight");
    desk.enter("9");
    desk.click("Components");
    for (old, new) in [("sight", "view"), ("Angry", "Cross")] {
        let (file, record) =
            (desk.sandbox.project().join("game.components.ron"), declared::document(&[Guard::schema()]));
        let id = record.records().find(|(_, it)| it.name() == old).unwrap().0;
        desk.workspace().rename_declared(file, id, new.into());
        desk.settle();
        assert!(desk.shows("other.level.ron: 1 entity"));
        desk.click("Rename");
    }
    let (own, other) = (desk.saved(), std::fs::read_to_string(desk.sandbox.project().join("other.level.ron")).unwrap());
    assert!(own.contains("view: 9.0") && own.contains("mood: Cross") && !own.contains("sight"), "{own}");
    assert!(other.contains("view: 4.0") && other.contains("mood: Cross"), "{other}");
    assert_eq!(desk.problems(), [""; 0]);
}

#[test]
fn data_whose_schema_is_gone_is_kept_and_is_typed_again_when_that_returns() {
    let mut desk = with_guard();
    let (file, before) = (desk.sandbox.project().join("game.components.ron"), desk.guard());
    let original = std::fs::read(&file).unwrap();
    let count = |desk: &mut shell::testing::Driver<_>| {
        crate::components::declared::all(desk.workspace().tab.document.format()).count()
    };
    desk.sandbox.write("game.components.ron", declared::document(&[]).to_ron());
    desk.wait_until("it is gone", |desk| count(desk) == 0);
    desk.select(&[3]);
    desk.key(Key::Delete);
    desk.select(&[4]);
    assert!(desk.shows("Guard") && desk.saved().contains("mood: Angry"));
    desk.sandbox.write("game.components.ron", original);
    desk.wait_until("it is back", |desk| count(desk) == 1);
    assert_eq!(desk.guard(), before);
}

#[test]
fn the_outliner_finds_entities_by_component() {
    let mut desk = with_guard();
    desk.select(&[]);
    desk.ctrl(Key::F);
    desk.enter("t:guard");
    assert!(desk.selected() == "Sentry" && !desk.shows("Well"));
}

#[test]
fn a_new_fields_name_and_row_come_into_view() {
    let mut desk = with_guard();
    desk.click("Components");
    desk.click("sight");
    let name_at = desk.place_of("Declared name");
    desk.move_to(name_at);
    let (unit, phase) = (egui::MouseWheelUnit::Point, egui::TouchPhase::Move);
    desk.send([egui::Event::MouseWheel { unit, phase, delta: egui::vec2(0.0, -400.0), modifiers: Default::default() }]);
    desk.harness.run_steps(30);
    assert!(desk.place_of("Declared name").y < name_at.y - 40.0);
    for name in ["a", "b", "c", "d", "e", "last"] {
        desk.click("Field");
        assert!(desk.place_of("Declared name").distance(name_at) < 12.0);
        desk.enter(name);
    }
    let status_bar = desk.rect_of("yard.level.ron");
    assert!(desk.rect_of("last").bottom() < status_bar.top());
}

#[test]
fn a_colour_is_picked_with_no_stray_button() {
    let mut desk = with_guard();
    desk.select(&[]);
    desk.click("Components");
    desk.click("Guard");
    desk.click("Tint");
    assert!(!desk.shows("U8") && desk.nameless_controls().is_empty());
    let hue = desk.rect_of("Hue");
    let shades = desk.rect_of("Saturation and value");
    desk.drag(shades.center(), shades.right_top() + egui::vec2(20.0, -20.0));
    desk.release();
    desk.click_at(hue.center());
    let file = desk.sandbox.project().join("game.components.ron");
    desk.wait_until("it is saved", |_| std::fs::read_to_string(&file).unwrap().contains("#00ffff"));
}

/// Each declaration's name and former names, in the order of the alphabet.
fn declared_names(desk: &Desk) -> Vec<String> {
    let file = desk.sandbox.project().join("game.components.ron");
    let document = Document::read(&file, &declared::format()).unwrap().document;
    let described = |(_, record): (RecordId, &Record)| format!("{}{:?}", record.name(), declared::former_names(record));
    let mut names: Vec<_> = document.records().map(described).collect();
    names.sort();
    names
}

fn with_new_pickup() -> Desk {
    let mut desk = Desk::with(YARD);
    desk.click("Components");
    desk.click("Component");
    desk.enter("Pickup");
    desk
}

#[test]
fn an_offered_name_that_nothing_used_does_not_become_a_former_one() {
    let mut desk = with_new_pickup();
    for name in ["amount", "target", "sort"] {
        desk.click("Field");
        desk.enter(name);
    }
    desk.click("Type");
    desk.click("Enum");
    desk.click("First");
    desk.key(Key::F2);
    desk.enter("Gold");
    desk.click("Pickup");
    desk.click("Field");
    desk.key(Key::Enter);
    assert_eq!(declared_names(&desk), ["Gold[]", "Pickup[]", "amount[]", "field1[]", "sort[]", "target[]"]);
    assert_eq!(desk.problems(), [""; 0]);
}

#[test]
fn an_offered_name_that_a_level_used_is_remembered_and_is_not_offered_again() {
    let mut desk = with_new_pickup();
    desk.click("Field");
    desk.key(Key::Enter);
    let user = fixtures::level(&[(1, "Pickup: (field1: 7)")]);
    fixtures::write_asset(&desk.sandbox.project(), "other.level.ron", 61, "Level", user);
    desk.click("field1");
    desk.key(Key::F2);
    desk.enter("amount");
    desk.click("Rename");
    desk.click("Field");
    desk.key(Key::Enter);
    assert_eq!(declared_names(&desk), ["Pickup[]", r#"amount["field1"]"#, "field2[]"]);
}

#[test]
fn a_former_name_of_two_fields_is_a_problem_and_gives_its_value_to_neither() {
    let sandbox = Sandbox::default();
    let declarations = fixtures::level(&[
        (1, r#"name: "Pickup", Declaration: ()"#),
        (2, r#"name: "amount", parent: "@1", order: "A", Property: (formerly: ["field1"])"#),
        (3, r#"name: "weight", parent: "@1", order: "B", Property: (formerly: ["field1", "mass"])"#),
    ]);
    let declarations = declarations.replace("kind: Level", "kind: Components");
    fixtures::write_asset(&sandbox.project(), "game.components.ron", 60, "Components", declarations);
    let mut desk = Desk::in_sandbox(sandbox, &fixtures::level(&[(4, "Pickup: (field1: 7, mass: 2)")]));
    let text = desk.workspace().tab.document.to_ron();
    assert!(text.contains("field1: 7") && text.contains("weight: 2.0") && !text.contains("amount"), "{text}");
    let problems = desk.problems();
    assert!(problems.iter().any(|it| it.contains("amount and weight were each named field1")), "{problems:?}");
}

#[test]
fn every_type_of_field_is_in_view_when_the_list_opens() {
    let mut desk = with_new_pickup();
    desk.click("Field");
    desk.enter("target");
    desk.click("Type");
    desk.click("Entity");
    let file = desk.sandbox.project().join("game.components.ron");
    assert!(std::fs::read_to_string(file).unwrap().contains("kind: Entity"));
}
