//! A scene that has followed edits is the one that is built afresh.

use std::sync::Arc;

use engine_core::document::Record;
use engine_core::glam::Vec3;
use engine_core::level::{Brush, BrushRole, CutsOutside, Movable, Prefab, Transform};
use fastrand::Rng;

use crate::stage::{Stage, cuboid, id, record};

/// The numbers from 1 to this are groups.
const GROUPS: u32 = 3;
const ENTITIES: u32 = 16;

fn random_brush(rng: &mut Rng) -> Brush {
    let min = [(); 3].map(|()| f64::from(rng.i32(-3..3)) / 2.0);
    let max = min.map(|low| low + f64::from(rng.i32(1..5)) / 2.0);
    let roles = [
        BrushRole::Cut,
        BrushRole::Cut,
        BrushRole::Undrawn,
        BrushRole::Trigger,
        BrushRole::Passable,
        BrushRole::Passable,
    ];
    let role = roles.get(rng.usize(..16)).copied().unwrap_or_default();
    Brush { role, smoothing: if rng.bool() { 100.0 } else { 0.0 }, ..cuboid(min, max) }
}

fn random_transform(rng: &mut Rng) -> Transform {
    Transform {
        position: Vec3::from([(); 3].map(|()| rng.i32(-2..=2) as f32 / 2.0)),
        rotation: Vec3::Y * [0.0, 0.0, 90.0, 30.0][rng.usize(..4)],
        scale: Vec3::new(if rng.u8(..8) == 0 { -1.0 } else { 1.0 }, 1.0, 1.0),
    }
}

fn edit_at_random(stage: &mut Stage, rng: &mut Rng) {
    let any = rng.u32(1..=ENTITIES);
    let brush = rng.u32(GROUPS + 1..=ENTITIES);
    match rng.u8(..10) {
        0 | 1 => stage.set(brush, Some(record(&random_brush(rng)))),
        2 => stage.set(any, None),
        3 | 4 => stage.change(any, |record| record.with_component(&random_transform(rng))),
        5 | 6 => {
            let parent = rng.bool().then(|| id(rng.u32(1..=GROUPS + 1)));
            stage.change(any, |record| record.with_place(parent, &rng.lowercase().to_string()));
        }
        7 => {
            let group = rng.u32(1..=GROUPS);
            let plain = stage.document.record(id(group)).cloned().unwrap_or_default();
            let plain = plain.with("Movable", None).with("Prefab", None).with("CutsOutside", None);
            let kinds = [
                plain.with_component(&Movable {}),
                plain.with_component(&Prefab::default()),
                plain.with_component(&CutsOutside {}),
                plain,
            ];
            stage.set(group, rng.choice(kinds));
        }
        8 => stage.toggle_hidden(brush),
        _ => stage.change(brush, |record| {
            record.updated(|brush: &mut Brush| {
                let face = &mut brush.faces[rng.usize(..6)];
                face.texture = rng.lowercase().to_string().into();
                face.undrawn = rng.u8(..4) == 0;
            })
        }),
    }
}

/// Every number of every look.
fn described(stage: &Stage) -> Vec<String> {
    let describe = |(key, look): (_, &Arc<engine_core::scene::Look>)| {
        let names: Vec<_> = look.surfaces().iter().map(|surface| &surface.name).collect();
        format!("{key:?} {names:?} {:?} {:?}", look.bounds(), look.figure().parts)
    };
    stage.seen.looks.iter().map(describe).collect()
}

#[test]
fn an_incremental_result_equals_a_rebuilt_one() {
    for seed in 0..30 {
        let rng = &mut Rng::with_seed(seed);
        let first = |number| if number > GROUPS { record(&random_brush(rng)) } else { Record::default() };
        let mut stage = Stage::new((1..=ENTITIES).map(first));
        for step in 0..50 {
            edit_at_random(&mut stage, rng);
            let afresh = Stage::of(stage.document.clone(), Arc::default(), stage.seen.hidden.clone());
            assert!(described(&stage) == described(&afresh), "seed {seed}, step {step}");
        }
    }
}
