//! The Retarget panel, and a clip beside its source.

use std::path::PathBuf;

use egui::Key;
use engine_core::Reflect;
use engine_core::assets::{AssetRef, HandleFile, handle_path};
use engine_core::model::rig::{Bone, ChainChoice};
use engine_core::model::{Joint, Model, ModelSettings};
use glam::Vec3;
use shell::keys::CTRL;
use shell::testing::Sandbox;

use crate::setup::*;

const HERO: u32 = 90;
const CAPTURE: u32 = 94;

fn capture_file(sandbox: &Sandbox) -> PathBuf {
    sandbox.project().join("stroll.bvh")
}

fn settings(sandbox: &Sandbox, name: &str) -> ModelSettings {
    HandleFile::of(&sandbox.project().join(name)).unwrap().settings()
}

/// Changes the capture's handle, as another program would.
fn change_capture(sandbox: &Sandbox, change: impl FnOnce(&mut ModelSettings)) {
    let mut handle = HandleFile::of(&capture_file(sandbox)).unwrap();
    let mut settings: ModelSettings = handle.settings();
    change(&mut settings);
    handle.set_settings_value(&ModelSettings::schema(), &settings.to_value());
    std::fs::write(handle_path(&capture_file(sandbox)), handle.to_ron()).unwrap();
}

/// The hero, whose state 1 plays a capture with these import settings.
fn with_capture(change: impl FnOnce(&mut ModelSettings)) -> (Sandbox, Window) {
    let sandbox = hero_project();
    fixtures::write_asset(&sandbox.project(), "stroll.bvh", CAPTURE, "Model", fixtures::walk_capture(1.2));
    change_capture(&sandbox, change);
    let text = fixtures::graph(&[(1, r#"name: "Stroll", plays Motion"#)]);
    let own_clip = format!("{}#clip", fixtures::id(HERO));
    let window = open(&sandbox, &text.replace(&own_clip, &format!("{}#clip", fixtures::id(CAPTURE))));
    (sandbox, window)
}

fn map_joints(window: &mut Window) {
    select(window, &[id(1)]);
    window.command("Map the joints");
}

fn joint(window: &mut Window, model: u32, name: &str) -> (Vec3, egui::Pos2) {
    window.app().editor.view().joint(asset_id(model), name).expect("a joint in the preview")
}

fn bone(window: &mut Window, model: u32, [from, to]: [&str; 2]) -> Vec3 {
    joint(window, model, to).0 - joint(window, model, from).0
}

fn show_at(window: &mut Window, time: f32) {
    let player = window.app().editor.player();
    player.solo = Some((AssetRef::part_of(asset_id(CAPTURE), "clip", "Motion"), time));
    player.revision += 1;
    window.settle();
}

#[test]
fn a_problem_leads_to_the_missing_bone_whose_correction_keeps_another_programs_change_and_is_undone() {
    let (sandbox, mut window) = with_capture(|settings| settings.rig.set(Bone::LeftHand, ""));
    assert_eq!(graph(&mut window).clips().count(), 0);
    window.click_tab("Problems");
    window.problems();
    window.click("Map the joints");
    assert!(window.shows("cannot play until the map is whole"));
    window.click("Left hand");
    assert!(window.shows("stroll: missing") && window.nameless_controls().is_empty());

    window.click("Search joints");
    window.type_text("LeftHand");
    change_capture(&sandbox, |settings| settings.linear_vertex_colors = true);
    window.press(shell::keys::PLAIN, Key::Enter);
    window.wait_until("the clip plays", |window| graph(window).clips().count() == 1);
    let saved = settings(&sandbox, "stroll.bvh");
    assert!(saved.linear_vertex_colors && saved.rig.bones[0].joint.0 == "LeftHand");
    assert!(window.shows("stroll: corrected") && window.steps() == ["Map a bone"]);

    window.press(CTRL, Key::Z);
    window.wait_until("the clip is refused again", |window| graph(window).clips().count() == 0);
    let restored = settings(&sandbox, "stroll.bvh");
    assert!(restored.linear_vertex_colors && restored.rig.bones[0].joint.0.is_empty());
}

#[test]
fn a_joint_is_clicked_in_the_preview_then_cleared_and_left_to_be_found_again() {
    let (sandbox, mut window) = with_capture(|_| ());
    let handle = || std::fs::read(handle_path(&sandbox.project().join("hero.glb"))).unwrap();
    map_joints(&mut window);
    let before = handle();
    window.click("Chest of the character");
    let (_, place) = joint(&mut window, HERO, "chest");
    window.click_at(place);
    window.wait_until("it is corrected", |window| window.shows("hero: corrected"));
    let choice = settings(&sandbox, "hero.glb").rig.bones.remove(0);
    assert_eq!((choice.bone, &*choice.joint.0), (Bone::Chest, "chest"));
    window.click("Clear");
    window.wait_until("it is cleared", |window| window.shows("hero: cleared"));
    window.click("Automatic");
    window.wait_until("it is found again", |window| window.shows("hero: not needed"));
    assert_eq!(window.steps(), ["Map a bone", "Clear a bone", "Reset a bone"]);
    assert_eq!(settings(&sandbox, "hero.glb"), ModelSettings::default());
    undo_all(&mut window);
    assert_eq!(handle(), before);
}

#[test]
fn a_chain_is_added_by_its_name_and_its_ends() {
    let (sandbox, mut window) = with_capture(|_| ());
    map_joints(&mut window);
    window.click("Chains");
    set(&mut window, "Add a chain", "Whip");
    set(&mut window, "Search joints", "right_arm");
    window.wait_until("it has joints", |window| window.shows("hero: corrected"));
    window.click("Last joint of whip of the character");
    set(&mut window, "Search joints", "right_forearm");
    let whip =
        ChainChoice { name: "whip".into(), first: Joint("right_arm".into()), last: Joint("right_forearm".into()) };
    assert_eq!(settings(&sandbox, "hero.glb").rig.chains, [whip]);
    assert!(window.nameless_controls().is_empty());
}

#[test]
fn the_source_keeps_step_beside_the_result_and_both_stay_in_the_picture() {
    let (_sandbox, mut window) = with_capture(|settings| settings.scale = 40.0);
    for time in [0.1, 0.45, 0.95] {
        show_at(&mut window, time);
        let given = bone(&mut window, CAPTURE, ["LeftArm", "LeftForeArm"]);
        let result = bone(&mut window, HERO, ["left_arm", "left_forearm"]);
        assert!(given.angle_between(result).to_degrees() < 10.0, "at {time}");
        let [(source_head, left), (head, right)] =
            [(CAPTURE, "Head"), (HERO, "head")].map(|(model, name)| joint(&mut window, model, name));
        assert!((0.7..1.4).contains(&(source_head.y / head.y)), "{source_head} and {head}");
        let picture = window.rect_of("3D view");
        assert!(picture.contains(left) && picture.contains(right) && right.x - left.x > picture.width() / 4.0);
    }
    window.command("Show the matched T-poses");
    for (model, arm) in [(CAPTURE, ["LeftArm", "LeftHand"]), (HERO, ["left_arm", "left_hand"])] {
        assert!(bone(&mut window, model, arm).angle_between(Vec3::X).to_degrees() < 2.0);
    }
    assert!(window.steps().is_empty());
}

#[test]
fn the_export_is_the_character_with_the_sources_clips() {
    let (sandbox, mut window) = with_capture(|_| ());
    let out = sandbox.outside("out.glb");
    window.command("Export retargeted clips");
    window.press(CTRL, Key::A);
    window.enter(out.to_str().unwrap());
    let exported = Model::load_untextured(&out).unwrap();
    assert_eq!(exported.clips.iter().map(|clip| &clip.name).collect::<Vec<_>>(), ["Motion"]);
    assert_eq!(exported.scene.triangles(), graph(&mut window).model.scene.triangles());
}
