//! `quintet retarget`, and `quintet info --rig`.

use engine_core::assets::{Load, Sources};
use engine_core::model::Model;

use crate::Studio;
use crate::common::{Ran, quintet};

/// A walk, a dwarf with a clip of his own, and a model that is no humanoid.
fn studio() -> Studio {
    let studio = Studio::new();
    studio.write("walk.bvh", fixtures::walk_capture(1.2));
    studio.write(
        "dwarf.bvh",
        fixtures::capture(2.0, |_| [0.0, 71.0, 0.0], |_, _| [0.0; 3]).replace(" -42.0 ", " -30.0 "),
    );
    studio.write("crane.gltf", fixtures::walker().to_string());
    studio
}

fn run(studio: &Studio, line: &str) -> Ran {
    quintet(&studio.path(""), &line.split(' ').collect::<Vec<_>>())
}

#[test]
fn the_model_gets_the_source_s_clips_and_no_others() {
    let studio = studio();
    for _ in 0..2 {
        run(&studio, "retarget walk.bvh --onto dwarf.bvh -o out.glb").ok();
    }
    let [walk, dwarf, out] =
        ["walk.bvh", "dwarf.bvh", "out.glb"].map(|name| Model::load(&studio.path(name), &Sources::default()).unwrap());
    let [clip] = &out.clips[..] else { panic!("{} clips", out.clips.len()) };
    assert_eq!((&clip.name, clip.duration), (&walk.clips[0].name, walk.clips[0].duration));
    assert_eq!(out.nodes.len(), dwarf.nodes.len());

    run(&studio, "retarget crane.gltf --onto crane.gltf -o one.glb --clip down --clip down").ok();
    let facts = run(&studio, "info one.glb --json").json();
    assert_eq!((facts["clips"].as_array().unwrap().len(), &facts["clips"][0]["name"]), (1, &"down".into()));
    assert_eq!(facts["triangles"], 2);
}

#[test]
fn what_cannot_be_done_is_named_and_nothing_is_written() {
    let studio = studio();
    studio.write("still.gltf", fixtures::square([1.0; 3]).to_string());
    for (arguments, words) in [
        ("walk.bvh --onto crane.gltf", &["walk.bvh", "crane.gltf", "lacks hips, head, left upper arm"][..]),
        ("walk.bvh --onto dwarf.bvh --clip Run", &["no clip named \"Run\""]),
        ("still.gltf --onto dwarf.bvh", &["still.gltf", "no clips"]),
        ("walk.bvh --onto gone.glb", &["gone.glb"]),
    ] {
        run(&studio, &format!("retarget {arguments} -o out.glb")).fails_saying(words);
        assert!(!studio.path("out.glb").exists());
    }
    run(&studio, "retarget walk.bvh --onto dwarf.bvh -o out.fbx").fails_saying(&[".glb"]);
    run(&studio, "retarget walk.bvh --onto dwarf.bvh -o out.glb").ok();
    run(&studio, "retarget walk.bvh --onto out.glb -o out.glb").fails_saying(&["its own source"]);
}

#[test]
fn info_tells_how_a_rig_is_recognised() {
    let studio = studio();
    let rig = run(&studio, "info walk.bvh --rig --json").json();
    assert_eq!(rig["humanoid"], true);
    assert_eq!(rig["bones"]["LeftLowerLeg"], fixtures::json!({ "joint": "LeftLeg", "found_by": "name" }));
    assert_eq!(run(&studio, "info crane.gltf --rig --json").json()["missing"][0], "Hips");
}
