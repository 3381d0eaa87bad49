//! Brushes, which are drawn merged and picked one by one.

use engine_core::assets::Assets;
use engine_core::document::{Document, RecordId};
use engine_core::level::{self, Hierarchy};
use engine_core::scene::Changes;
use fixtures::brush;
use viewport::{Emphasis, LevelScene, Scene};

use crate::stage::Stage;

fn id(number: u32) -> RecordId {
    fixtures::id(number).parse().unwrap()
}

fn parsed(text: &str) -> Document {
    Document::parse(text.as_bytes(), "a.level.ron".as_ref(), &level::format()).unwrap().document
}

fn as_edited(text: &str) -> Scene {
    let document = parsed(text);
    let changes = Changes { edited: document.ids().collect(), ..Changes::default() };
    let mut level = LevelScene::default();
    level.apply(&document, &mut Hierarchy::new(&document), &mut Assets::new(Default::default()), changes, |_, _| false);
    level.scene
}

/// Two slabs side by side, and a trigger that stands on the first.
fn slabs() -> String {
    let west = brush([[-4.0, -1.0, -4.0], [0.0, 0.0, 4.0]], "", "");
    let east = brush([[0.0, -1.0, -4.0], [4.0, 0.0, 4.0]], "", "");
    let trigger = brush([[-3.0, 0.0, -3.0], [-1.0, 1.0, -1.0]], "role: Trigger,", "");
    fixtures::level(&[(1, &west), (2, &east), (3, &trigger)])
}

#[test]
fn thousands_of_brushes_are_a_few_draw_calls() {
    let mut stage = Stage::new();
    stage.scene = as_edited(&fixtures::brush_rooms(3500));
    stage.settings.shadows = false;
    let mut camera = viewport::OrbitCamera::default();
    camera.fit(&stage.scene, stage.view.size);
    stage.view = camera.camera_view(stage.view.size);
    stage.picture();
    let calls = stage.renderer.stats().draw_calls;
    assert!((1..100).contains(&calls), "{calls}");
}

#[test]
fn a_trigger_is_a_tinted_volume_that_can_be_picked_and_only_an_editor_shows_it() {
    let mut stage = Stage::new();
    stage.scene = as_edited(&slabs());
    let point = [-2.3, 0.0, -2.3];
    let [red, green, _] = stage.color_at(point);
    assert_eq!((stage.id_at(point), stage.id_at([2.0, 0.0, 2.0])), (Some(id(3)), Some(id(2))));

    stage.settings.editing_aids = false;
    let without_aids = stage.picture();
    let [plain_red, plain_green, _] = stage.color_at(point);
    assert!(green > plain_green + 5 && red < plain_red + 5, "{red} {green} {plain_red} {plain_green}");

    stage.settings.editing_aids = true;
    stage.scene = LevelScene::loaded(&parsed(&slabs()), &mut Assets::new(Default::default())).scene;
    assert_eq!((stage.id_at(point), stage.picture() == without_aids), (Some(id(1)), true));
}

#[test]
fn merged_brushes_keep_their_own_edges_and_leave_no_trace_when_they_go() {
    let mut stage = Stage::new();
    stage.scene = as_edited(&slabs());
    let plain = stage.color_at([-0.05, 0.0, 2.3]);
    stage.settings.edges = true;
    assert_ne!(stage.color_at([-0.05, 0.0, 2.3]), plain);
    stage.scene.remove(id(1));
    assert_eq!((stage.color_at([-2.3, 0.0, 2.3]), stage.id_at([2.0, 0.0, 2.0])), ([0; 3], Some(id(2))));
    assert_ne!(stage.color_at([2.3, 0.0, 2.3]), [0; 3]);
}

#[test]
fn a_section_caps_a_brush_whose_sides_are_hidden_and_leaves_a_trigger_open() {
    let buried = brush([[-1.0, 0.0, -1.0], [1.0, 3.0, 1.0]], "", "");
    let around = brush([[-2.0, 0.0, -2.0], [2.0, 2.0, 2.0]], "", "");
    let trigger = brush([[3.0, 0.0, 3.0], [4.0, 2.0, 4.0]], "role: Trigger,", "");
    let mut stage = Stage::new();
    stage.scene = as_edited(&fixtures::level(&[(1, &buried), (2, &around), (3, &trigger)]));
    stage.scene.remove(id(2));
    stage.view.section = Some(1.0);
    assert_eq!(stage.pick_at([0.3, 1.0, 0.3]).map(|hit| (hit.id, hit.position.y)), Some((id(1), 1.0)));
    assert_eq!(stage.id_at([3.5, 1.0, 3.5]), None);
}

#[test]
fn a_hidden_brush_and_a_ghost_leave_no_hole_in_their_neighbours() {
    let document = parsed(&slabs());
    let triangles_of_first = |is_hidden: bool, emphasis: Emphasis| {
        let changes = Changes { edited: document.ids().collect(), ..Changes::default() };
        let assets = &mut Assets::new(Default::default());
        let mut level = LevelScene::default();
        level.scene.set_emphasis(id(2), emphasis);
        level.apply(&document, &mut Hierarchy::new(&document), assets, changes, |_, it| is_hidden && it == id(2));
        level.scene.look(id(1)).unwrap().triangles()
    };
    assert_eq!(triangles_of_first(false, Emphasis::Normal), 10);
    assert_eq!([triangles_of_first(true, Emphasis::Normal), triangles_of_first(false, Emphasis::Ghost)], [12, 12]);
}
