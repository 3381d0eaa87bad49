//! The clips of a flat graph, with their events and curves.

use std::sync::Arc;

use serde::Serialize;

use crate::animation::clips::baked::BakedClip;
use crate::animation::clips::curves::BakedCurve;
use crate::animation::graph::{ClipEvent, Graph, Payload, Source};
use crate::assets::Catalog;

#[derive(Serialize)]
pub struct FlatClip<'a> {
    clip: Option<String>,
    duration: f32,
    speed: f32,
    loops: bool,
    /// An additive node or layer takes its difference from the rest pose, and not from its first frame.
    additive: bool,
    branch: usize,
    phase: Option<FlatPhase<'a>>,
    events: Vec<FlatEvent<'a>>,
    curves: Vec<FlatCurve>,
}

#[derive(Serialize)]
struct FlatPhase<'a> {
    knots: &'a [f64],
    step: f64,
}

#[derive(Serialize)]
struct FlatEvent<'a> {
    time: f32,
    event: usize,
    #[serde(skip_serializing_if = "is_zero")]
    duration: f32,
    #[serde(skip_serializing_if = "str::is_empty")]
    text: &'a str,
    #[serde(skip_serializing_if = "<[f32]>::is_empty")]
    numbers: &'a [f32],
}

#[derive(Serialize)]
struct FlatCurve {
    curve: usize,
    keys: Vec<FlatKey>,
}

#[derive(Serialize)]
struct FlatKey {
    time: f32,
    value: f32,
    interpolation: String,
    slope: f32,
}

fn is_zero(number: &f32) -> bool {
    *number == 0.0
}

fn flat_curve((curve, baked): &(usize, BakedCurve)) -> FlatCurve {
    let keys = baked.keys().iter().zip(baked.slopes()).map(|(key, slope)| FlatKey {
        time: key.time,
        value: key.value,
        interpolation: format!("{:?}", key.interpolation),
        slope: *slope,
    });
    FlatCurve { curve: *curve, keys: keys.collect() }
}

impl Graph {
    pub(super) fn path_of_clip(&self, clip: &Arc<BakedClip>, catalog: &Catalog) -> Option<String> {
        let (reference, _) = self.baked.iter().find(|(_, (_, baked))| Arc::ptr_eq(baked, clip))?;
        catalog.path_of(reference)
    }

    fn flat_event(&self, event: &ClipEvent) -> FlatEvent<'_> {
        let Payload { text, numbers } = &self.payloads[event.payload];
        FlatEvent { time: event.time as f32, event: event.name, duration: event.duration as f32, text, numbers }
    }

    pub(super) fn flat_clip<'a>(&'a self, source: &'a Source, catalog: &Catalog) -> FlatClip<'a> {
        let phase = source.timing.as_deref().map(|timing| FlatPhase { knots: timing.knots(), step: timing.step() });
        FlatClip {
            clip: self.path_of_clip(&source.clip, catalog),
            duration: source.clip.duration as f32,
            speed: source.speed,
            loops: source.loops,
            additive: source.clip.is_additive,
            branch: source.branch,
            phase,
            events: source.events.iter().map(|event| self.flat_event(event)).collect(),
            curves: source.curves.iter().map(flat_curve).collect(),
        }
    }
}
