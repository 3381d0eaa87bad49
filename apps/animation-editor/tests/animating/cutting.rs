//! Cutting parts from clips, renaming them, and undoing changes to import settings.

use authoring::project::clip_uses::ClipRename;
use egui::{Key, vec2};
use engine_core::animation::components::{Clip, Timeline};
use engine_core::model::{ClipCut, ClipEdit, ModelSettings};
use shell::keys::{CTRL, PLAIN, SHIFT};
use shell::testing::Sandbox;

use crate::setup::*;

fn settings(window: &mut Window, asset: u32) -> ModelSettings {
    window.workspace().project.import_settings(asset_id(asset)).unwrap()
}

fn change_settings(window: &mut Window, asset: u32, change: impl FnOnce(&mut ModelSettings) + Send + 'static) {
    window.workspace().change_import_settings("Prepare", asset_id(asset), change);
    window.settle();
}

fn cut(clip: &str, name: &str, start: f32, end: f32) -> ClipCut {
    ClipCut { clip: clip.into(), name: name.into(), start, end }
}

fn played_clips(window: &mut Window) -> Vec<String> {
    all::<Clip>(window).iter().map(|(_, node)| node.clip.split_part().unwrap().1.to_owned()).collect()
}

/// Three strides as the character, and a second capture.
fn with_take(records: &[(u32, &str)], angles: fn(&str, f32) -> [f32; 3]) -> (Sandbox, Window) {
    let sandbox = Sandbox::default();
    let take = fixtures::capture(3.0, |time| [0.0, 88.0, 120.0 * time], angles);
    fixtures::write_asset(&sandbox.project(), "take.bvh", 90, "Model", take);
    fixtures::write_asset(&sandbox.project(), "jog.bvh", 60, "Model", fixtures::walk_capture(1.2));
    let window = open(&sandbox, &fixtures::graph(records).replace(r#", root_joint: "root""#, ""));
    (sandbox, window)
}

#[test]
fn a_part_is_cut_with_handles_and_typed_times_and_then_changed_and_deleted() {
    let (_sandbox, mut window) = with_take(&[], fixtures::walking);
    window.click("take");
    window.command("Cut a part…");
    let track = window.rect_of("The time in the take");
    let handle = window.place_of("Start handle");
    drag(&mut window, handle, handle + vec2(track.width() / 3.0, 0.0));
    set(&mut window, "End", "45f");
    for _ in 0..20 {
        window.settle();
        let (_, time) = window.app().editor.player().solo.clone().unwrap();
        assert!((1.0..=1.5).contains(&time), "{time}");
    }
    window.click("Pause the part");
    set(&mut window, "Name of the part", "Step");
    assert_eq!(window.nameless_controls(), [""; 0]);
    window.click("Make the clip");
    assert_eq!(settings(&mut window, 90).cuts, [cut("Motion", "Step", 1.0, 1.5)]);

    window.click("Change the cut…");
    window.click("Pause the part");
    set(&mut window, "End", "2");
    window.click("Save the cut");
    assert_eq!(settings(&mut window, 90).cuts, [cut("Motion", "Step", 1.0, 2.0)]);

    // A part of a part counts from the start of the file's clip.
    window.click("Cut a part…");
    window.click("Pause the part");
    set(&mut window, "Start", "250ms");
    window.click("Make the clip");
    assert_eq!(settings(&mut window, 90).cuts[1], cut("Motion", "Step part", 1.25, 2.0));
    window.click("Delete the cut");
    assert_eq!(settings(&mut window, 90).cuts.len(), 1);
    undo_all(&mut window);
    assert_eq!(settings(&mut window, 90).cuts, []);
}

#[test]
fn undo_takes_back_the_latest_change_of_settings_wherever_it_was_made_and_says_so() {
    let (_sandbox, mut window) = with_take(&[], fixtures::walking);
    change_settings(&mut window, 90, |settings| settings.cuts.push(cut("Motion", "Step", 1.0, 2.0)));
    window.workspace().show_import_settings(asset_id(60));
    window.settle();
    window.click("Z is up");
    assert!(settings(&mut window, 60).z_is_up);
    window.click_tab("Graph");
    window.press(CTRL, Key::Z);
    assert!(!settings(&mut window, 60).z_is_up && window.shows("Undone: Change the settings of jog.bvh"));
    assert_eq!(settings(&mut window, 90).cuts.len(), 1);
}

#[test]
fn all_that_uses_a_cut_follows_its_new_name_in_one_step() {
    let timeline = r#"Timeline: (clip: "@90#clip/Step", markers: [(name: "left", time: 0.1)])"#;
    let records = [(1, r#"name: "Going", plays Step"#), (2, timeline)];
    let (sandbox, mut window) = with_take(&records, fixtures::walking);
    let other = sandbox.write("b.anim.ron", fixtures::graph(&records));
    change_settings(&mut window, 90, |settings| {
        settings.cuts.push(cut("Motion", "Step", 1.0, 2.0));
        settings.clip_edits.push(ClipEdit { close_loop: true, ..ClipEdit::of("Step") });
    });
    window.click("Step");
    window.command("Add the clips to the graph");
    let assert_named = |window: &mut Window, name: &str| {
        let settings = settings(window, 90);
        assert_eq!([&settings.cuts[0].name, &settings.clip_edits[0].clip.0], [name; 2]);
        assert_eq!(played_clips(window), [name; 2]);
        assert_eq!(all::<Timeline>(window)[0].1.clip.split_part(), Some(("clip", name)));
        for file in [&other, &sandbox.project().join(GRAPH)] {
            assert_eq!(std::fs::read_to_string(file).unwrap().matches(&format!("#clip/{name}\"")).count(), 2);
        }
    };
    let steps = window.steps().len();
    window.click_tab("Clip settings");
    window.click("Name of the clip");
    window.press(CTRL, Key::A);
    window.enter("Stride");
    assert_named(&mut window, "Stride");
    assert_eq!(window.steps()[steps..], ["Rename Step to Stride"]);
    window.press(CTRL, Key::Z);
    assert_named(&mut window, "Step");
    window.press(CTRL | SHIFT, Key::Z);
    assert_named(&mut window, "Stride");

    let taken = ClipRename { model: asset_id(90), old: "Stride".into(), new: "Motion".into() };
    assert!(!window.workspace().rename_clip(taken));
}

#[test]
fn only_an_edit_of_a_name_alone_is_a_renaming() {
    let with = |names: &[&str]| {
        let cuts = names.iter().zip(1..).map(|(name, end)| cut("Motion", name, 0.0, end as f32)).collect();
        ModelSettings { cuts, ..ModelSettings::default() }
    };
    let between = |after: &ModelSettings| ClipRename::between(asset_id(90), &with(&["A", "B"]), after);
    assert_eq!(between(&with(&["A", "C"])).map(|it| [it.old, it.new]).unwrap(), ["B", "C"]);
    let mut reordered = with(&["A", "B"]);
    reordered.cuts.reverse();
    for other in [reordered, with(&["B"]), with(&["A", ""]), with(&["A", "B", "C"])] {
        assert!(between(&other).is_none());
    }
}

#[test]
fn a_missing_clip_names_its_state_and_is_replaced_in_all_its_uses() {
    let records = [(1, r#"name: "Going", plays Gone"#), (2, r#"name: "Also", plays Gone"#)];
    let (sandbox, mut window) = with_take(&records, fixtures::walking);
    let other = sandbox.write("b.anim.ron", fixtures::graph(&records));
    window.click_tab("Problems");
    window.wait_until("it is checked", |window| window.shows(r#"in "Going", Clip.clip"#));
    assert!(window.shows("Replace the clip…"));
    select(&mut window, &[id(1)]);
    window.command("Replace the clip…");
    window.press(PLAIN, Key::Enter);
    assert_eq!(played_clips(&mut window), ["Motion"; 2]);
    assert!(!std::fs::read_to_string(&other).unwrap().contains("Gone"));
    window.press(CTRL, Key::Z);
    assert_eq!(played_clips(&mut window), ["Gone"; 2]);
    assert!(std::fs::read_to_string(&other).unwrap().contains("Gone"));
}

#[test]
fn a_foot_that_skims_the_ground_lands_where_it_stops() {
    // The swinging foot is down after three fifths of its way.
    let skimming = |joint: &str, time: f32| {
        let phase = (time + if joint.starts_with("Right") { 0.5 } else { 0.0 }).fract();
        let ahead = if phase < 0.5 { 30.0 - 120.0 * phase } else { 120.0 * phase - 90.0 };
        let down = 77.0 - 12.0 * (((phase - 0.5) / 0.3).clamp(0.0, 1.0) * std::f32::consts::PI).sin();
        let bend = (ahead.hypot(down) / 84.0).acos().to_degrees();
        match joint {
            "LeftUpLeg" | "RightUpLeg" => [0.0, -ahead.atan2(down).to_degrees() - bend, 0.0],
            "LeftLeg" | "RightLeg" => [0.0, 2.0 * bend, 0.0],
            _ => [0.0; 3],
        }
    };
    let (_sandbox, mut window) = with_take(&[], skimming);
    let model = graph(&mut window).model.clone();
    let cues = authoring::footfalls::footfalls(&model, &model.clips[0]);
    let right: Vec<_> = cues.iter().filter(|cue| cue.name == "right").map(|cue| (cue.time * 20.0).round()).collect();
    assert_eq!(right, [10.0, 30.0, 50.0]);
}

#[test]
fn scattered_letters_match_only_when_no_clip_has_the_word() {
    let (_sandbox, mut window) = with_take(&[], fixtures::walking);
    change_settings(&mut window, 90, |settings| {
        settings.cuts = vec![cut("Motion", "Idle", 0.0, 1.0), cut("Motion", "Dualwield_Slice", 1.0, 2.0)];
    });
    assert!(!window.shows("Clips of /"));
    window.click("Search clips");
    window.type_text("idle");
    assert!(window.shows("Idle") && !window.shows("Dualwield_Slice"));
    window.press(CTRL, Key::A);
    window.type_text("dwsl");
    assert!(window.shows("Dualwield_Slice"));
}
