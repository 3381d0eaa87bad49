//! The Problems panel and `quintet check` are one list.

use std::path::PathBuf;

use authoring::project::check::Checker;
use authoring::project::{Scanner, check};
use egui::Key;
use engine_core::level::Script;
use level_editor::LevelEditor;
use shell::Editor;
use shell::keys::CTRL;
use shell::testing::{Driver, Sandbox};

use crate::{id, start};

fn checked(sandbox: &Sandbox) -> Vec<String> {
    let mut all: Vec<_> = check(&mut Scanner::new(&sandbox.project())).1.iter().map(ToString::to_string).collect();
    all.sort();
    all
}

fn listed<E: Editor>(window: &mut Driver<E>) -> Vec<String> {
    let mut all = window.problems();
    all.sort();
    all
}

/// A project with a fault of each sort, and its level.
fn faulty() -> (Sandbox, PathBuf) {
    let sandbox = crate::animation::sandbox();
    let root = sandbox.project();
    let level = sandbox.write(
        "a.level.ron",
        fixtures::level(&[
            (1, r#"name: "Door", Script: (script: "@70")"#),
            (2, r#"name: "Spot", Light: (kind: Spot(inner_angle: 50, outer_angle: 20))"#),
            (3, r#"name: "Hero", Mesh: (model: "@90"), Transform: (positon: (1, 2, 3))"#),
            (4, r#"name: "Sword", parent: "@3", Attachment: (joint: "paw")"#),
            (5, r#"name: "Day", Environment: ()"#),
            (6, r#"name: "Night", Environment: ()"#),
            (7, r#"name: "Ghost", Mesh: (), Animator: (graph: "@73")"#),
        ]),
    );
    fixtures::write_asset(&root, "b.anim.ron", 73, "Graph", fixtures::graph(&[]));
    fixtures::write_asset(&root, "lift.rhai", 71, "Script", "fn start( {");
    fixtures::write_asset(&root, "torn.png", 72, "Texture", "not a picture");
    sandbox.write("other.level.ron", fixtures::level(&[(1, r#"Mesh: (model: "@8")"#)]));
    Scanner::new(&root).repair();
    (sandbox, level)
}

#[test]
fn every_editor_lists_just_what_check_does() {
    fn agrees<E: Editor>(sandbox: &Sandbox, expected: &[String]) {
        let mut window = start::<E>(sandbox, &sandbox.project());
        assert_eq!(listed(&mut window), expected, "{}", E::PROGRAM.name);
    }
    let (sandbox, _) = faulty();
    let expected = checked(&sandbox);
    let faults = ["Script.script", "inner angle", "`position`", "paw", "environment has no effect", "another model"];
    for fault in faults.into_iter().chain(["lift.rhai", "torn.png", "other.level.ron", "a.anim.ron"]) {
        assert!(expected.iter().any(|problem| problem.contains(fault)), "{fault} is not in {expected:#?}");
    }
    agrees::<LevelEditor>(&sandbox, &expected);
    agrees::<material_editor::MaterialEditor>(&sandbox, &expected);
    agrees::<animation_editor::AnimationEditor>(&sandbox, &expected);
    agrees::<font_editor::FontEditor>(&sandbox, &expected);
    agrees::<asset_browser::AssetBrowser>(&sandbox, &expected);
}

#[test]
fn the_list_follows_unsaved_edits_and_changes_on_disk() {
    let (sandbox, level) = faulty();
    let mut window = start::<LevelEditor>(&sandbox, &level);
    let misses_script = |window: &mut Driver<_>| window.problems().iter().any(|it| it.contains("Script.script"));
    let count = window.problems().len();
    let script = fixtures::id(71).parse::<engine_core::assets::AssetId>().unwrap();
    window.workspace().edit("Mend", |tx| tx.update(id(1), |it: &mut Script| it.script = script.into()));
    assert!(!misses_script(&mut window) && window.problems().len() == count - 1);
    window.press(CTRL, Key::S);
    let agrees = |window: &mut Driver<_>| listed(window) == checked(&sandbox);
    window.wait_until("the saved level is listed as check lists it", agrees);

    for file in ["lift.rhai", "lift.rhai.handle"] {
        std::fs::remove_file(sandbox.project().join(file)).unwrap();
    }
    window.wait_until("the script is missed", misses_script);
    window.wait_until("the lists agree", agrees);
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "work is counted in debug builds")]
fn an_asset_that_passed_is_not_read_again_by_the_next_window() {
    let (sandbox, _) = faulty();
    let index = Scanner::new(&sandbox.project()).survey();
    let first = Checker::default();
    first.all_assets(&index);
    first.remember(&sandbox.outside("passed"));
    let next = Checker::default();
    next.recall(&sandbox.outside("passed"));
    let before = engine_core::work::done();
    assert!(next.one_asset(&index, "walker.gltf").is_empty());
    assert_eq!(engine_core::work::done(), before);
    assert_eq!(next.all_assets(&index), first.all_assets(&index));
}
