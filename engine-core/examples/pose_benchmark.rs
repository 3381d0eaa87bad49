//! The cost of one pose: three clips sampled, blended and taken to model space.
//!
//! `cargo run --release -p engine-core --example pose_benchmark -- MODEL CLIP CLIP CLIP`
//!
//! The baseline does less: it samples the three clips key by key and takes one to model space, with no blending.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use engine_core::animation::{self, Animator, Graph, components::*};
use engine_core::assets::{AssetId, AssetRef};
use engine_core::document::{Document, Record, RecordId};
use engine_core::model::Model;
use glam::vec2;

const TICK: f32 = 1.0 / 60.0;

/// The best of several rounds, in microseconds.
fn cost(mut work: impl FnMut(f32)) -> f64 {
    let mut round = || {
        let start = Instant::now();
        (0..20_000).for_each(|tick| work((tick % 48) as f32 * TICK));
        start.elapsed().as_secs_f64() / 20_000.0 * 1e6
    };
    (0..7).map(|_| round()).fold(f64::MAX, f64::min)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, file, names @ ..] =
        <&[String; 5]>::try_from(&arguments[..]).map_err(|_| "give a model and three of its clips")?;
    let (model, asset, mut document) =
        (Arc::new(Model::load_untextured(file.as_ref())?), AssetId::random(), Document::new(animation::format()));
    let mut add = |id: RecordId, parent: Option<RecordId>, record: Record| {
        document.replace(id, Some(record.with_place(parent, "")))
    };
    let ([layer, state, space], new) = ([(); 3].map(|()| RecordId::random()), Record::default);
    add(RecordId::random(), None, new().with_component(&Character { model: asset.into(), ..Character::default() }));
    add(layer, None, new().with_component(&Layer::default()));
    add(state, Some(layer), new().with_component(&State { motion: space, ..State::default() }));
    add(space, Some(state), new().with_component(&Blendspace::default()));
    let clips = names.each_ref().map(|name| AssetRef::part_of(asset, "clip", name));
    for (clip, at) in clips.iter().zip([vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(0.0, 1.0)]) {
        add(
            RecordId::random(),
            Some(space),
            new().with_component(&Clip { clip: clip.clone(), ..Clip::default() }).with_component(&Sample { at }),
        );
    }
    let clips = clips.iter().map(|clip| model.clip(clip).ok_or("no such clip")).collect::<Result<Vec<_>, _>>()?;
    let mut animator =
        Animator::new(Arc::new(Graph::compile(&document, file.as_ref(), &mut |_| Some(Ok(model.clone())), None)));

    let mut pose = model.rest_pose();
    let baseline = cost(|time| {
        clips.iter().for_each(|clip| clip.apply(time, &mut pose));
        black_box(model.model_from_nodes(&pose));
    });
    let ours = cost(|_| {
        animator.tick(TICK);
        black_box(animator.joints());
    });
    println!("{} nodes: a whole tick takes {ours:.2} µs; the baseline takes {baseline:.2} µs", model.nodes.len());
    Ok(())
}
