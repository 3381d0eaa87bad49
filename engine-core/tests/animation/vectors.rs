//! Sampling and placing eight joints at a time, against one joint at a time and against plain instructions.

use std::sync::Arc;

use engine_core::animation::{Animator, Graph};
use engine_core::model::Model;
use fixtures::{Track, json};
use glam::{Affine3A, Quat, Vec3, Vec4};

use crate::{compiled_for, model};

/// Translation, rotation and scale.
type Local = (Vec3, Quat, Vec3);

/// A tree of nodes in no order, with clips that each go from one random pose to another in a second.
struct Sample {
    model: Arc<Model>,
    /// For each clip and node, where it starts and ends.
    clips: Vec<Vec<[Local; 2]>>,
}

fn rest_scale(node: usize) -> Vec3 {
    Vec3::new(1.0, 1.0 + node as f32 / 50.0, 0.9)
}

/// Only every second clip changes scales. Half of the quaternions are negated.
fn random_ends(random: &mut fastrand::Rng, clip: usize, node: usize) -> [Local; 2] {
    [(); 2].map(|()| {
        let [translation, axis, growth] = [(); 3].map(|()| Vec3::new(random.f32(), random.f32(), random.f32()));
        let rotation = Quat::from_rotation_y(node as f32) * Quat::from_scaled_axis(axis * 0.1);
        let scale = if clip % 2 == 1 { growth * 0.2 + 0.9 } else { rest_scale(node) };
        (translation, if random.bool() { rotation } else { -rotation }, scale)
    })
}

fn sample(node_count: usize, clip_count: usize) -> Sample {
    let random = &mut fastrand::Rng::with_seed((node_count * 10 + clip_count) as u64);
    let mut clips = Vec::new();
    let mut keys = Vec::new();
    for clip in 0..clip_count {
        let ends: Vec<_> = (0..node_count).map(|node| random_ends(random, clip, node)).collect();
        let mut own = Vec::new();
        for (node, [from, to]) in ends.iter().enumerate() {
            own.push((node, "translation", [from.0.to_array(), to.0.to_array()].concat()));
            own.push((node, "rotation", [from.1.to_array(), to.1.to_array()].concat()));
            own.push((node, "scale", [from.2.to_array(), to.2.to_array()].concat()));
        }
        clips.push(ends);
        keys.push((format!("c{clip}"), own));
    }
    let tracks: Vec<Vec<Track>> = keys
        .iter()
        .map(|(_, own)| {
            own.iter().map(|(node, path, values)| (*node, *path, "LINEAR", &[0.0, 1.0][..], &values[..])).collect()
        })
        .collect();
    let named: Vec<_> = keys.iter().zip(&tracks).map(|((name, _), tracks)| (name.as_str(), &tracks[..])).collect();
    let mut gltf = fixtures::rigged(&named);

    let mut order: Vec<_> = (0..node_count).collect();
    random.shuffle(&mut order);
    let mut children = vec![Vec::new(); node_count];
    for place in 1..node_count {
        children[order[random.usize(..place)]].push(order[place]);
    }
    gltf["nodes"] =
        (0..node_count).map(|node| json!({ "children": children[node], "scale": rest_scale(node) })).collect();
    gltf["scenes"][0]["nodes"] = json!([order[0]]);
    Sample { model: model(&gltf), clips }
}

impl Sample {
    /// All its clips lie at one point of a blendspace, and so have equal weights.
    fn graph(&self) -> Graph {
        let clips =
            (0..self.clips.len()).map(|clip| format!(r#"parent: "@2", Sample: (), Clip: (clip: "@90#clip/c{clip}")"#));
        let clips: Vec<_> = clips.collect();
        let mut records = vec![(1, r#"State: (motion: "@2")"#), (2, r#"parent: "@1", Blendspace: ()"#)];
        records.extend((3..).zip(clips.iter().map(String::as_str)));
        let text = fixtures::graph(&records).replace(r#"root_joint: "root""#, r#"root_joint: """#);
        Arc::into_inner(compiled_for(&self.model, &text)).unwrap()
    }

    fn expected(&self, node: usize, time: f32) -> Affine3A {
        let near = Vec4::from(self.clips[0][node][0].1);
        let aligned = |rotation: Quat| Vec4::from(rotation) * near.dot(rotation.into()).signum();
        let mut translation = Vec3::ZERO;
        let mut rotation = Vec4::ZERO;
        let mut scale = Vec3::ZERO;
        for [from, to] in self.clips.iter().map(|clip| clip[node]) {
            translation += from.0.lerp(to.0, time);
            rotation += aligned(from.1).lerp(aligned(to.1), time);
            scale += from.2.lerp(to.2, time);
        }
        let count = self.clips.len() as f32;
        let rotation = Quat::from_vec4(rotation.normalize());
        let local = Affine3A::from_scale_rotation_translation(scale / count, rotation, translation / count);
        self.model.nodes[node].parent.map_or(local, |parent| self.expected(parent, time) * local)
    }
}

#[test]
fn any_number_of_joints_and_clips_gives_the_right_pose_and_the_same_bits_without_wide_vectors() {
    for (node_count, clip_count) in [(1, 1), (3, 2), (4, 3), (5, 4), (8, 5), (9, 1), (13, 8), (16, 3), (21, 9)] {
        let sample = sample(node_count, clip_count);
        let mut plain_graph = sample.graph();
        plain_graph.use_baseline_instructions();
        let mut plain = Animator::new(plain_graph.into());
        let mut wide = Animator::new(sample.graph().into());
        for tick in 1..8_u8 {
            plain.tick(0.3);
            wide.tick(0.3);
            assert_eq!(wide.snapshot(), plain.snapshot());
            for (node, (joint, plain_joint)) in wide.joints().iter().zip(plain.joints()).enumerate() {
                assert_eq!(joint.to_cols_array().map(f32::to_bits), plain_joint.to_cols_array().map(f32::to_bits));
                let expected = sample.expected(node, (f32::from(tick) * 0.3).fract());
                assert!(
                    joint.abs_diff_eq(expected, 1e-4),
                    "{node_count} nodes, {clip_count} clips: {joint}, {expected}"
                );
            }
        }
    }
}
