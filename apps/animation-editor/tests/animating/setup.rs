//! A project to open the editor on, and ways to ask what it holds.

use std::path::Path;
use std::sync::Arc;

use animation_editor::AnimationEditor;
use egui::{Key, PointerButton, Pos2};
use engine_core::animation::Graph;
use engine_core::document::{Component, RecordId};
use shell::keys::{CTRL, PLAIN};
use shell::testing::{Driver, Sandbox};

pub type Window = Driver<AnimationEditor>;

/// The name of the graph's file.
pub const GRAPH: &str = "a.anim.ron";

/// An empty project with the demo's hero, as `hero.glb` and asset 90.
pub fn hero_project() -> Sandbox {
    let hero = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/characters/hero.glb");
    let sandbox = Sandbox::default();
    fixtures::write_asset(&sandbox.project(), "hero.glb", 90, "Model", std::fs::read(hero).unwrap());
    sandbox
}

/// Opens a graph with this text, and pauses the preview at its start.
pub fn open(sandbox: &Sandbox, text: &str) -> Window {
    let file = sandbox.write(GRAPH, text);
    let mut window = Window::start(sandbox, Some(&file));
    window.app().editor.player().is_playing = false;
    window.press(PLAIN, Key::Home);
    window
}

/// The hero, with no root motion, in a graph whose `records` are as for [`fixtures::graph`].
pub fn with_hero(records: &[(u32, &str)]) -> (Sandbox, Window) {
    let sandbox = hero_project();
    let window = open(&sandbox, &fixtures::graph(records).replace(r#", root_joint: "root""#, ""));
    (sandbox, window)
}

/// As [`with_hero`], for [`fixtures::walker`], whose poses are known exactly and which is quicker to draw.
pub fn with_walker(records: &[(u32, &str)]) -> (Sandbox, Window) {
    let sandbox = Sandbox::default();
    fixtures::write_asset(&sandbox.project(), "walker.gltf", 90, "Model", fixtures::walker().to_string());
    let window = open(&sandbox, &fixtures::graph(records));
    (sandbox, window)
}

/// The record that a fixture calls `@number`.
pub fn id(number: u32) -> RecordId {
    fixtures::id(number).parse().unwrap()
}

/// The asset that a fixture calls `@number`.
pub fn asset_id(number: u32) -> engine_core::assets::AssetId {
    fixtures::id(number).parse().unwrap()
}

pub fn graph(window: &mut Window) -> Arc<Graph> {
    window.app().editor.rig().graph.clone()
}

pub fn component<T: Component>(window: &mut Window, id: RecordId) -> T {
    window.workspace().tab.document.component(id).expect("a record with the component")
}

/// The records that have a `T`, by their order among siblings.
pub fn all<T: Component>(window: &mut Window) -> Vec<(RecordId, T)> {
    let document = &window.workspace().tab.document;
    let mut all: Vec<_> = document.all::<T>().collect();
    all.sort_by_key(|(id, _)| document.record(*id).map(|record| record.order().to_owned()));
    all
}

/// The states that the preview shows, one for each layer.
pub fn playing(window: &mut Window) -> String {
    window.app().editor.player().shown().states().collect::<Vec<_>>().join(", ")
}

pub fn select(window: &mut Window, ids: &[RecordId]) {
    window.workspace().tab.selection.set(ids.iter().copied());
    window.settle();
}

pub fn drag(window: &mut Window, from: Pos2, to: Pos2) {
    window.drag(from, to);
    window.release();
}

pub fn right_click(window: &mut Window, place: Pos2) {
    window.move_to(place);
    window.button(PointerButton::Secondary, true);
    window.button(PointerButton::Secondary, false);
}

/// Types into the field with this label.
pub fn set(window: &mut Window, label: &str, text: &str) {
    window.click(label);
    window.enter(text);
}

pub fn text_of(window: &mut Window) -> String {
    window.workspace().tab.document.to_ron()
}

pub fn undo_all(window: &mut Window) {
    for _ in window.steps() {
        window.press(CTRL, Key::Z);
    }
}
