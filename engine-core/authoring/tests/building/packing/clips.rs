//! Built clips keep within the stated error at the skin, in each of their forms.

use std::path::PathBuf;

use engine_core::model::{Channel, Clip, Figure, Model, Property, packed};
use fixtures::{Track, Value, json};
use glam::{Mat4, Quat, Vec3};

use super::Site;

const FORMS: [&str; 3] = ["", "meshopt: true,", "packed_clips: true,"];
/// ozz-animation 0.16's archives of the Knight's clips, after its optimiser at 0.1 mm.
const BYTES_IN_OZZ: u64 = 662_015;

/// The meshes of `source`, in the pose that a clip gives `model`.
fn figure_at(source: &Model, model: &Model, clip: &Clip, time: f32) -> Figure {
    let mut pose = model.rest_pose();
    clip.apply(time, &mut pose);
    source.for_renderer(&model.model_from_nodes(&pose), |node| pose.morph_weights(node))
}

/// Morphs and skins every vertex.
fn vertices(figure: &Figure) -> Vec<Vec3> {
    let mut all = Vec::new();
    for part in &figure.parts {
        let start = all.len();
        all.extend(&part.geometry.positions);
        for (vertex, position) in all[start..].iter_mut().enumerate() {
            if let Some(deform) = &part.deform {
                for ([offsets, _], weight) in deform.deformation.morphs.iter().zip(&deform.morph_weights) {
                    *position += offsets[vertex] * *weight;
                }
                if let Some(set) = deform.deformation.influences.first() {
                    *position = skinned(*position, set[vertex], &deform.joints);
                }
            }
            *position = part.figure_from_part.transform_point3(*position);
        }
    }
    all
}

fn skinned(position: Vec3, (joints, weights): ([u16; 4], [f32; 4]), matrices: &[Mat4]) -> Vec3 {
    let mut sum = Vec3::ZERO;
    for (joint, weight) in joints.into_iter().zip(weights).filter(|(_, weight)| *weight > 0.0) {
        sum += matrices[usize::from(joint)].transform_point3(position) * weight;
    }
    sum
}

/// In millimetres, for each of `built`: the farthest that a vertex gets from its place, at `rate` times a second.
fn errors(source: &Model, built: &[Model], rate: f32) -> Vec<f32> {
    let mut errors = vec![0.0_f32; built.len()];
    for (index, clip) in source.clips.iter().enumerate() {
        for step in 0..=(clip.duration * rate).ceil() as u32 {
            let time = step as f32 / rate;
            let wanted = vertices(&figure_at(source, source, clip, time));
            for (model, error) in built.iter().zip(&mut errors) {
                assert_eq!((&model.clips[index].name, model.clips[index].duration), (&clip.name, clip.duration));
                let given = vertices(&figure_at(source, model, &model.clips[index], time));
                for (given, wanted) in given.iter().zip(&wanted) {
                    assert!(given.is_finite());
                    *error = error.max(given.distance(*wanted) * 1000.0);
                }
            }
        }
    }
    errors
}

impl Site {
    /// Builds its one model. Returns that, and the bytes that the build reports for its clips.
    fn built_with(&self, options: &str) -> (Model, u64) {
        fixtures::write(&self.root(), "project.ron", format!("(kind: Project, version: 1, build: ({options}))"));
        let report = authoring::build::build(&self.root(), &self.out()).unwrap();
        let model = self.built_model(report.written.iter().find(|path| path.ends_with(".glb")).unwrap());
        assert_eq!((&model.warnings[..], report.clips.count), (&[][..], model.clips.len()));
        std::fs::remove_dir_all(self.out()).unwrap();
        (model, report.clips.bytes)
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "QUINTET_CORPUS is not set")]
fn the_knights_skin_keeps_within_a_tenth_of_a_millimetre_and_packed_he_is_smaller_than_in_ozz() {
    let file = PathBuf::from(std::env::var_os("QUINTET_CORPUS").unwrap()).join("gltf/KayKitKnight/Knight.glb");
    let mut site = Site::new();
    site.add("knight.glb", std::fs::read(file).unwrap());
    let (built, sizes): (Vec<_>, Vec<_>) = FORMS.into_iter().map(|form| site.built_with(form)).unzip();
    // His keys are 30 a second, so this is at each and half way to the next.
    let errors = errors(&site.source_model("knight.glb"), &built, 60.0);
    println!("{FORMS:?}: {sizes:?} bytes, {errors:?} mm");
    assert!(errors.iter().all(|error| *error <= 0.1));
    assert!(sizes[2] <= BYTES_IN_OZZ && sizes.is_sorted_by(|a, b| a > b));
}

/// 600 keys of slow waves, with a hold in the middle.
fn waves(width: usize, seed: u64, value: impl Fn(&[f32]) -> Vec<f32>) -> (Vec<f32>, Vec<f32>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let rates: Vec<_> = (0..width).map(|_| random.f32()).collect();
    let times: Vec<_> = (0..600_u16).map(|key| f32::from(key) / 120.0).collect();
    let at = |time: &f32| {
        let time = time.min(2.0) + (time - 3.0).max(0.0);
        value(&Vec::from_iter(rates.iter().map(|rate| (rate * time).sin())))
    };
    let values = times.iter().flat_map(at).collect();
    (times, values)
}

/// A node, a property, and its times and values.
type Keys = (usize, &'static str, (Vec<f32>, Vec<f32>));

/// Every node moves, turns and stretches, and the last one morphs.
fn restless_keys(seed: u64) -> Vec<Keys> {
    let mut keys = vec![(2, "weights", waves(3, seed, <[f32]>::to_vec))];
    for node in 0..3 {
        let seed = seed + node as u64 * 3;
        let turn = |axis: &[f32]| Quat::from_scaled_axis(Vec3::from_slice(axis) * 3.0).to_array().to_vec();
        let growth = |waves: &[f32]| waves.iter().map(|wave| 1.0 + wave * 0.3).collect();
        keys.push((node, "translation", waves(3, seed + 1, <[f32]>::to_vec)));
        keys.push((node, "rotation", waves(3, seed + 2, turn)));
        keys.push((node, "scale", waves(3, seed + 3, growth)));
    }
    keys
}

fn tracks<'a>(keys: &'a [Keys], interpolation: &'a str) -> Vec<Track<'a>> {
    keys.iter().map(|(node, path, (times, values))| (*node, *path, interpolation, &times[..], &values[..])).collect()
}

/// A clip of each interpolation. The last node holds a mesh with three morph targets, and a copy 7 m across.
fn restless() -> Value {
    let [smooth, stepped] = [0, 100].map(restless_keys);
    let curve = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 9.0, 0.0, 0.0, 0.0, 9.0, 0.0, 0.1, 0.2, 0.3, 0.0, 0.0, 0.0];
    let curved = [(1, "translation", "CUBICSPLINE", &[0.0, 1.0][..], &curve[..])];
    let mut model = fixtures::rigged(&[
        ("smooth", &tracks(&smooth, "LINEAR")),
        ("stepped", &tracks(&stepped, "STEP")),
        ("curved", &curved),
    ]);
    model["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": 0 }, { "POSITION": 0 }, { "POSITION": 0 }]);
    model["nodes"][2]["children"] = json!([3]);
    model["nodes"].as_array_mut().unwrap().push(json!({ "mesh": 0, "scale": [5, 5, 5] }));
    model
}

#[test]
fn moves_turns_scales_morphs_and_steps_keep_within_the_error_and_a_larger_one_takes_less_room() {
    let mut site = Site::new();
    site.add_with("rig.gltf", "scale: 2", restless().to_string());
    let source = site.source_model("rig.gltf");
    for form in FORMS {
        let allowed = [0.0, 0.1, 2.0, 50.0];
        let build = |error: f32| site.built_with(&format!("{form} clip_error_mm: {error:?}"));
        let (built, sizes): (Vec<_>, Vec<_>) = allowed.into_iter().map(build).unzip();
        let errors = errors(&source, &built, 317.0);
        println!("{form} {sizes:?} bytes, {errors:?} mm");
        assert!(errors.iter().zip(allowed).all(|(error, allowed)| *error <= allowed));
        assert!(sizes.is_sorted_by(|a, b| a > b));
    }
}

fn channel_of(clip: &Clip, node: usize, property: Property) -> Channel {
    clip.exact_channels().find(|channel| (channel.node, channel.property) == (node, property)).unwrap()
}

#[test]
fn a_loop_stays_closed_a_stride_keeps_its_length_and_half_turns_keep_their_direction() {
    let times: Vec<_> = (0..=40_u8).map(|key| f32::from(key) / 40.0).collect();
    let stride: Vec<_> = times.iter().flat_map(|time| [0.0, 0.0, time * 1.5]).collect();
    let swing: Vec<_> =
        times.iter().flat_map(|time| Quat::from_rotation_x(0.3 + time * (1.0 - time)).to_array()).collect();
    let spin: Vec<_> =
        [0.4_f32, 3.541_59, 6.683_18].into_iter().flat_map(|turn| Quat::from_rotation_z(turn).to_array()).collect();
    let tracks: [Track; 3] = [
        (0, "translation", "LINEAR", &times, &stride),
        (1, "rotation", "LINEAR", &times, &swing),
        (2, "rotation", "LINEAR", &[0.0, 0.5, 1.0], &spin),
    ];
    let mut site = Site::new();
    site.add("rig.gltf", fixtures::rigged(&[("walk", &tracks)]).to_string());
    for form in FORMS {
        let (built, _) = site.built_with(&format!("{form} clip_error_mm: 10"));
        let clip = &built.clips[0];
        assert_eq!(channel_of(clip, 0, Property::Translation).values, [0.0, 0.0, 0.0, 0.0, 0.0, 1.5]);
        let swing = channel_of(clip, 1, Property::Rotation).values;
        assert_eq!(swing.first_chunk::<4>(), swing.last_chunk());
        assert_eq!(channel_of(clip, 2, Property::Rotation).values, spin);
    }
}

#[test]
fn plain_gltf_leaves_out_only_what_no_clip_moves_and_the_library_puts_that_back() {
    let ends = &[0.0, 2.0][..];
    let noisy_scale = (1, "scale", "LINEAR", ends, &[1.0, 1.000_000_1, 1.0, 1.0, 1.0, 0.999_999_9][..]);
    let stands = (1, "translation", "LINEAR", ends, &[0.0; 6][..]);
    let rises = (1, "translation", "LINEAR", ends, &[0.0, 0.0, 0.0, 0.0, 1.0, 0.0][..]);
    let clips: [(&str, &[Track]); 3] =
        [("stand", &[noisy_scale, stands]), ("rise", &[rises]), ("wait", &[noisy_scale])];
    let mut site = Site::new();
    site.add("rig.gltf", fixtures::rigged(&clips).to_string());
    site.build("");
    let json = site.json_of("rig.gltf.glb");
    assert_eq!(
        json["animations"][0]["channels"],
        json!([{ "sampler": 0, "target": { "node": 1, "path": "translation" } }])
    );
    assert_eq!(json["asset"]["extras"]["quintet_model"]["rest_channels"], json!([[1, "scale", [0, 2]]]));
    assert!(json["extensionsRequired"].is_null());
    std::fs::remove_dir_all(site.out()).unwrap();
    for form in FORMS {
        let (built, _) = site.built_with(form);
        let facts: Vec<_> = built.clips.iter().map(|clip| (clip.duration, clip.moved_nodes().count())).collect();
        assert_eq!(facts, [(2.0, 2), (2.0, 1), (2.0, 1)]);
    }
}

#[test]
fn the_reported_size_is_what_the_clips_add_to_the_file() {
    let mut without_clips = restless();
    without_clips["animations"] = json!([]);
    let mut site = Site::new();
    site.add("a.gltf", restless().to_string());
    site.add("b.gltf", without_clips.to_string());
    for form in FORMS {
        site.build(form);
        let report = authoring::build::build(&site.root(), &site.folder.path().join("again")).unwrap();
        let added = site.read("a.gltf.glb").len() - site.read("b.gltf.glb").len();
        // The names of the lists and of the extensions are not counted.
        assert!((0..250).contains(&(added as i64 - report.clips.bytes as i64)), "{added} {report:?}");
        assert!(report.summary("again").ends_with("for 3 clips"));
    }
}

#[test]
fn damaged_packed_clips_are_refused_or_play_and_never_panic() {
    let mut site = Site::new();
    site.add("rig.gltf", restless().to_string());
    let (built, _) = site.built_with("packed_clips: true, clip_error_mm: 100");
    let budget = |count: usize, _| if count < 100_000 { Ok(()) } else { Err("too much".to_owned()) };
    let mut random = fastrand::Rng::with_seed(1);
    for clip in &built.clips {
        let channels: Vec<_> = clip.exact_channels().collect();
        let whole = packed::write(&channels);
        assert_eq!(
            format!("{:?}", packed::read(&whole, &budget).unwrap()),
            format!("{channels:?}").replace("-0.0,", "0.0,").replace("-0.0]", "0.0]")
        );
        assert_eq!(packed::read(&whole[..whole.len() - 1], &budget).unwrap_err(), "its packed keys are cut off");
        for _ in 0..500 {
            let mut bytes = whole.clone();
            let among = random.usize(1..=bytes.len());
            bytes[random.usize(..among)] = random.u8(..);
            for channel in packed::read(&bytes, &budget).unwrap_or_default() {
                assert!(!channel.times.is_empty() && channel.values.len() >= channel.times.len() * channel.width);
                assert!(channel.values.iter().all(|value| value.is_finite()));
            }
        }
    }

    site.build("packed_clips: true");
    let mut json = site.json_of("rig.gltf.glb");
    assert_eq!(json["extensionsRequired"], json!(["QUINTET_packed_clips"]));
    let view = json["animations"][1]["extensions"]["QUINTET_packed_clips"]["bufferView"].as_u64().unwrap();
    json["bufferViews"][view as usize]["byteLength"] = 40.into();
    let error =
        super::models::load_changed(site.folder.path(), &site.read("rig.gltf.glb"), json).unwrap_err().to_string();
    assert!(
        error.contains("changed.gltf") && error.contains(r#"clip "stepped": its packed keys are cut off"#),
        "{error}"
    );
}
