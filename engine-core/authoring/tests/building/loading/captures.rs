//! A bare skeleton, and the clips that its import settings make, reach a build and an export.

use engine_core::Reflect;
use engine_core::assets::{HandleFile, Load, Sources, handle_path};
use engine_core::model::{AdditiveBase, ClipEdit, Model, ModelSettings, RootMotionEdit};
use engine_core::runtime::Game;
use glam::Vec3;

use super::Project;

const CAPTURE: &str = "walk.bvh";

fn with_capture() -> Project {
    let project = Project::new();
    project.asset(CAPTURE, 90, fixtures::walk_capture(1.2));
    let copy = |name: &str| ClipEdit { name: name.to_owned(), ..ClipEdit::of("Motion") };
    let clip_edits = vec![
        ClipEdit { mirror: true, root_motion: RootMotionEdit::InPlace { turn: true }, ..copy("Mirrored") },
        ClipEdit { additive: AdditiveBase::Frame { time: 0.5 }, ..copy("Added") },
    ];
    let file = project.root.join(CAPTURE);
    let mut handle = HandleFile::of(&file).unwrap();
    handle.set_settings_value(
        &ModelSettings::schema(),
        &ModelSettings { clip_edits, ..ModelSettings::default() }.to_value(),
    );
    std::fs::write(handle_path(&file), handle.to_ron()).unwrap();
    project
}

fn assert_has_the_edits(model: &Model) {
    let clips: Vec<_> = model.clips.iter().map(|clip| (clip.name.as_str(), clip.is_additive)).collect();
    assert_eq!(clips, [("Motion", false), ("Mirrored", false), ("Added", true)]);
    assert_eq!((model.joints, model.is_only_skeleton()), (21, true));
    assert!(model.bounds().max.abs_diff_eq(Vec3::new(0.85, 1.75, 0.18), 1e-4));
    let mut pose = model.rest_pose();
    model.clips[1].apply(0.2, &mut pose);
    let foot = model.nodes.iter().position(|node| node.name == "RightFoot").unwrap();
    let found = Vec3::from(model.model_from_nodes(&pose)[foot].translation);
    assert!(found.abs_diff_eq(Vec3::new(-0.09, 0.06, 0.06), 1e-3), "{found}");
}

#[test]
fn a_build_holds_a_capture_with_its_edited_clips() {
    let project = with_capture();
    let states = [(20, "Layer: (additive: true), Machine: ()"), (1, r#"name: "Add", parent: "@20", plays Added"#)];
    project.asset("a.anim.ron", 71, fixtures::graph(&states).replace(r#""root""#, r#""Hips""#));
    project.build();
    let mut game = Game::open(&project.out).unwrap();
    assert_has_the_edits(&game.load::<Model>(fixtures::id(90).parse().unwrap()).get().unwrap());
    let graph: fixtures::Value =
        serde_json::from_slice(&std::fs::read(project.out.join("a.anim.json")).unwrap()).unwrap();
    assert_eq!(graph["compiled"]["clips"][0]["additive"], true);
}

#[test]
fn an_export_holds_a_capture_with_its_edited_clips() {
    let project = with_capture();
    let file = project.root.join(CAPTURE);
    let out = project.root.with_file_name("walk.glb");
    assert_eq!(authoring::export::export(&file, &out, None, Sources::for_file(&file).catalog).unwrap(), []);
    assert_has_the_edits(&Model::load(&out, &Sources::default()).unwrap());
    assert_eq!(std::fs::read_to_string(file).unwrap(), fixtures::walk_capture(1.2));
}
