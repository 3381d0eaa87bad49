//! One pose, the solvers of IK, and a crowd. The character is the corpus's Knight, or without a corpus the demo's hero.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_core::animation::components::{Blendspace, Character, Clip, Layer, Sample, State, Transition};
use engine_core::animation::solvers::{Aim, TwoBone};
use engine_core::animation::{self, Animator, Graph};
use engine_core::assets::{AssetId, AssetRef, files_under};
use engine_core::document::{Document, Record, RecordId};
use engine_core::model::Model;
use engine_core::model::rig::{Bone, Rig, Side};
use glam::{Vec3A, vec2, vec3a};

use crate::{Outcome, compare, median, seconds, shown, typical};

const TICK: f32 = 1.0 / 60.0;

/// Each state is a blendspace of three clips, and fades into the next near its end.
fn graph(model: &Arc<Model>, clips: &[&engine_core::model::Clip], layers: usize, states: usize) -> Graph {
    let asset = AssetId::random();
    let mut document = Document::new(animation::format());
    let mut add = |id: RecordId, parent: Option<RecordId>, record: Record| {
        document.replace(id, Some(record.with_place(parent, "")));
    };
    add(
        RecordId::random(),
        None,
        Record::default().with_component(&Character { model: asset.into(), ..Character::default() }),
    );
    for _ in 0..layers {
        let layer = RecordId::random();
        add(layer, None, Record::default().with_component(&Layer { weight: 1.0 / layers as f32, ..Layer::default() }));
        let ids: Vec<_> = (0..states).map(|_| RecordId::random()).collect();
        for (&from, &to) in ids.iter().zip(ids.iter().cycle().skip(1)) {
            let space = RecordId::random();
            add(from, Some(layer), Record::default().with_component(&State { motion: space, ..State::default() }));
            add(space, Some(from), Record::default().with_component(&Blendspace::default()));
            for (clip, at) in clips.iter().zip([vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(0.0, 1.0)]) {
                let clip = Clip { clip: AssetRef::part_of(asset, "clip", &clip.name), ..Clip::default() };
                add(
                    RecordId::random(),
                    Some(space),
                    Record::default().with_component(&clip).with_component(&Sample { at }),
                );
            }
            if from != to {
                add(
                    RecordId::random(),
                    Some(layer),
                    Record::default().with_component(&Transition {
                        from,
                        to,
                        exit_time: Some(0.8),
                        ..Transition::default()
                    }),
                );
            }
        }
    }
    Graph::compile(&document, "bench".as_ref(), &mut |_| Some(Ok(model.clone())), None)
}

fn character() -> Option<PathBuf> {
    let knight = std::env::var_os("QUINTET_CORPUS").map(|corpus| Path::new(&corpus).join("gltf/KayKitKnight"));
    let folder = knight.unwrap_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/characters"));
    files_under(&folder).find(|file| file.extension().is_some_and(|it| it == "glb"))
}

pub fn run() -> Outcome {
    let model = Arc::new(Model::load_untextured(&character().ok_or("the character is missing")?)?);
    let named = |word: &str| {
        model.clips.iter().find(|clip| clip.name.to_lowercase().starts_with(word)).ok_or("a clip is missing")
    };
    let clips = [named("idle")?, named("walk")?, named("run")?];
    one_pose(&model, &clips);
    solvers(&model, &clips)?;
    crowd(&graph(&model, &clips, 2, 3).into())
}

/// The typical seconds of one call of `work`, which is given the call's number. Short rounds are seldom interrupted.
fn seconds_per_call(calls: usize, mut work: impl FnMut(usize)) -> f64 {
    let total = typical(201, || {
        for call in 0..calls {
            work(call);
        }
    });
    total / calls as f64
}

fn seconds_per_tick(graph: Graph) -> f64 {
    let mut animator = Animator::new(graph.into());
    seconds_per_call(480, |_| black_box(&mut animator).tick(TICK))
}

fn one_pose(model: &Arc<Model>, clips: &[&engine_core::model::Clip]) {
    let mut pose = model.rest_pose();
    // The baseline does less: it blends nothing.
    let plain = seconds_per_call(48, |tick| {
        for clip in clips {
            clip.apply(tick as f32 * TICK, &mut pose);
        }
        black_box(model.model_from_nodes(&pose));
    });
    let ours = seconds_per_tick(graph(model, clips, 1, 1));
    compare(&format!("A pose of {} nodes from three clips", model.nodes.len()), ours, "sampling key by key", plain);
    let mut narrow = graph(model, clips, 1, 1);
    narrow.use_baseline_instructions();
    compare("The same, with this processor's vectors", ours, "with the baseline's", seconds_per_tick(narrow));
}

/// Each takes joints in the model's space and a target, and gives corrections in the joints' own axes.
fn solvers(model: &Arc<Model>, clips: &[&engine_core::model::Clip]) -> Outcome {
    let animator = Animator::new(graph(model, clips, 1, 1).into());
    let rig = Rig::of(model);
    let [upper, lower, end] = rig.leg(Side::Left).ok_or("the leg is missing")?.map(|node| &animator.joints()[node]);
    let head = &animator.joints()[rig.node(Bone::Head).ok_or("the head is missing")?];
    let targets: [Vec3A; 64] = std::array::from_fn(|index| {
        let angle = index as f32;
        vec3a(0.2 + 0.1 * angle.cos(), 0.25 + 0.05 * (2.0 * angle).sin(), 0.15 * angle.sin())
    });

    let pole = Some(upper.translation + Vec3A::Z);
    let limb = TwoBone { upper, lower, end, target: Vec3A::ZERO, pole, fold: Vec3A::Z, softness: 0.0, weight: 1.0 };
    let two_bone = seconds_per_call(6400, |call| {
        black_box(black_box(&TwoBone { target: targets[call % 64], ..limb }).solve());
    });
    println!("{:<44} {:>10}", "Two-bone IK with a pole", shown(two_bone));

    let forward = head.matrix3.z_axis;
    let gaze = Aim { joint: head, eye: head.translation, forward, up: Vec3A::Y, target: Vec3A::ZERO, weight: 1.0 };
    let aim = seconds_per_call(6400, |call| {
        black_box(black_box(&Aim { target: targets[call % 64] + vec3a(0.0, 1.0, 2.0), ..gaze }).solve());
    });
    println!("{:<44} {:>10}", "Aiming one joint", shown(aim));
    Ok(())
}

fn crowd(graph: &Arc<Graph>) -> Outcome {
    let mut crowd: Vec<_> = (0..1000).map(|_| Animator::new(graph.clone())).collect();
    // Staggered, so that they are not all in a transition at once.
    for (number, animator) in crowd.iter_mut().enumerate() {
        animator.tick(number as f32 * 0.003);
    }
    let mut seconds_on = |pool: &rayon::ThreadPool| {
        let ticks = || {
            for _ in 0..20 {
                animation::tick_all(&mut crowd, TICK);
            }
        };
        seconds(|| pool.install(ticks)) / 20.0
    };
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let two_threads = rayon::ThreadPoolBuilder::new().num_threads(2).build()?;
    let mut on_one = Vec::new();
    let mut on_two = Vec::new();
    for _ in 0..11 {
        on_one.push(seconds_on(&one_thread));
        on_two.push(seconds_on(&two_threads));
    }
    compare("1,000 characters on one thread", median(on_one), "on two", median(on_two));
    Ok(())
}
