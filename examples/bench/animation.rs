//! One pose, and a crowd. The character is the corpus's Knight, or without a corpus the demo's hero.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_core::animation::components::{Blendspace, Character, Clip, Layer, Sample, State, Transition};
use engine_core::animation::{self, Animator, Graph};
use engine_core::assets::{AssetId, AssetRef, files_under};
use engine_core::document::{Document, Record, RecordId};
use engine_core::model::Model;
use glam::vec2;

use crate::{Outcome, compare, median, seconds, typical};

const TICK: f32 = 1.0 / 60.0;

/// Each state is a blendspace of three clips, and fades into the next near its end.
fn graph(model: &Arc<Model>, clips: &[&engine_core::model::Clip], layers: usize, states: usize) -> Arc<Graph> {
    let (asset, mut document, new) = (AssetId::random(), Document::new(animation::format()), Record::default);
    let mut add = |id: RecordId, parent: Option<RecordId>, record: Record| {
        _ = document.replace(id, Some(record.with_place(parent, "")))
    };
    add(RecordId::random(), None, new().with_component(&Character { model: asset.into(), ..Character::default() }));
    for layer in (0..layers).map(|_| RecordId::random()) {
        add(layer, None, new().with_component(&Layer { weight: 1.0 / layers as f32, ..Layer::default() }));
        let ids: Vec<_> = (0..states).map(|_| RecordId::random()).collect();
        for (&from, &to) in ids.iter().zip(ids.iter().cycle().skip(1)) {
            let space = RecordId::random();
            add(from, Some(layer), new().with_component(&State { motion: space, ..State::default() }));
            add(space, Some(from), new().with_component(&Blendspace::default()));
            for (clip, at) in clips.iter().zip([vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(0.0, 1.0)]) {
                let clip = Clip { clip: AssetRef::part_of(asset, "clip", &clip.name), ..Clip::default() };
                add(RecordId::random(), Some(space), new().with_component(&clip).with_component(&Sample { at }));
            }
            if from != to {
                add(
                    RecordId::random(),
                    Some(layer),
                    new().with_component(&Transition { from, to, exit_time: Some(0.8), ..Transition::default() }),
                );
            }
        }
    }
    Arc::new(Graph::compile(&document, "bench".as_ref(), &mut |_| Some(Ok(model.clone())), None))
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

    let each =
        |work: &mut dyn FnMut(f32)| typical(9, || (0..10_000).for_each(|tick| work((tick % 48) as f32 * TICK))) / 1e4;
    let (mut animator, mut pose) = (Animator::new(graph(&model, &clips, 1, 1)), model.rest_pose());
    // The baseline does less: it blends nothing.
    let plain = each(&mut |time| {
        clips.iter().for_each(|clip| clip.apply(time, &mut pose));
        black_box(model.model_from_nodes(&pose));
    });
    let ours = each(&mut |_| black_box(&mut animator).tick(TICK));
    compare(&format!("A pose of {} nodes from three clips", model.nodes.len()), ours, "sampling key by key", plain);

    let whole = graph(&model, &clips, 2, 3);
    let mut crowd: Vec<_> = (0..1000).map(|_| Animator::new(whole.clone())).collect();
    (0..).zip(&mut crowd).for_each(|(number, it)| it.tick(number as f32 * 0.003));
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pools = [pool(1)?, pool(2)?];
    let mut round = || {
        pools
            .each_ref()
            .map(|pool| seconds(|| pool.install(|| (0..20).for_each(|_| animation::tick_all(&mut crowd, TICK)))) / 20.0)
    };
    let rounds: Vec<_> = (0..11).map(|_| round()).collect();
    compare(
        "1,000 characters on one thread",
        median(rounds.iter().map(|it| it[0])),
        "on two",
        median(rounds.iter().map(|it| it[1])),
    );
    Ok(())
}
