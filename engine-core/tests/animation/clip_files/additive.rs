//! An additive clip adds its difference from the pose that its settings name.

use std::sync::Arc;

use engine_core::animation::{self, Animator, Graph};
use engine_core::assets::AssetId;
use engine_core::document::Document;
use engine_core::model::{AdditiveBase, ClipCut, ClipEdit, ClipName, Model, ModelSettings};
use glam::Vec3;

use super::{as_gltf, assert_near, copy, flailing, load, positions, scrambled, try_load};

/// The capture with "Copy", which is additive, and "Held", which is its frame at half a second.
fn with_base(additive: AdditiveBase) -> Arc<Model> {
    let held = |name: &str, time| ClipCut { clip: "Motion".into(), name: name.into(), start: time, end: time + 1e-6 };
    let cuts = vec![held("Held", 0.5), held("First", 0.0)];
    let settings =
        ModelSettings { cuts, clip_edits: vec![ClipEdit { additive, ..copy() }], ..ModelSettings::default() };
    Arc::new(try_load("a.bvh", flailing(), settings).unwrap())
}

/// Where the joints of `character` are after 0.8 s, with clips of `source`: "Copy" in a layer that adds to `below`.
fn layered(character: &Arc<Model>, source: &Arc<Model>, below: Option<&str>) -> Vec<Vec3> {
    let base = below.map(|clip| format!(r#"name: "Base", plays {clip}, loops: false"#));
    let mut records = vec![
        (20, "Layer: (additive: true), Machine: ()"),
        (2, r#"name: "Over", parent: "@20", plays Copy, loops: false"#),
    ];
    records.extend(base.as_deref().map(|base| (1, base)));
    let text = fixtures::graph(&records).replace(r#", root_joint: "root""#, "");
    let text = text.replace(&format!("{}#clip", fixtures::id(90)), &format!("{}#clip", fixtures::id(89)));
    let document = Document::parse(text.as_bytes(), "test".as_ref(), &animation::format()).unwrap().document;
    let mut models =
        |id: AssetId| Some(Ok(if id.to_string() == fixtures::id(90) { character } else { source }.clone()));
    let mut animator = Animator::new(Arc::new(Graph::compile(&document, "test".as_ref(), &mut models, None)));
    animator.tick(0.8);
    animator.joints().iter().map(|joint| joint.translation.into()).collect()
}

#[test]
fn added_to_its_base_it_gives_the_original_clip_back() {
    for (base, below) in [
        (AdditiveBase::FirstFrame, Some("First")),
        (AdditiveBase::Frame { time: 0.5 }, Some("Held")),
        (AdditiveBase::OtherClip { clip: ClipName("Held".into()), time: 0.0 }, Some("Held")),
        (AdditiveBase::RestPose, None),
    ] {
        let model = with_base(base);
        assert!(model.clips[3].is_additive && !model.clips[0].is_additive);
        for (found, wanted) in layered(&model, &model, below).into_iter().zip(positions(&model, &model.clips[0], 0.8)) {
            assert_near(found, wanted, 1e-3);
        }
    }
}

#[test]
fn on_another_rig_it_adds_nothing_at_its_base_frame() {
    let source = with_base(AdditiveBase::Frame { time: 0.8 });
    // Its arms rest by its sides, where those of the source are stretched out.
    let standing = fixtures::capture(
        1.0,
        |_| [0.0, 95.0, 0.0],
        |joint, _| {
            if joint.ends_with("tArm") { fixtures::walking(joint, 0.25) } else { [0.0; 3] }
        },
    );
    let character = Arc::new(load(&as_gltf(&load(&standing), scrambled, Some(0.0)).to_string()));
    let at_rest = character.model_from_nodes(&character.rest_pose());
    for (found, wanted) in layered(&character, &source, None).into_iter().zip(at_rest) {
        assert_near(found, wanted.translation.into(), 1e-3);
    }
    let moving = layered(&character, &with_base(AdditiveBase::FirstFrame), None);
    assert!(moving[0].distance(character.nodes[0].translation) > 0.3);
}
