//! The first step of an update: reads the brushes that have changed, and notes where that may change others.

use std::sync::Arc;

use rayon::prelude::*;

use super::frames::Frame;
use super::materials::GRID;
use super::state::{BRUSHES_PER_THREAD, Brushes, Carved, Dressed, Medium, PlacedBrush};
use crate::Bounds;
use crate::document::{Component, Record, RecordId};
use crate::level::{Brush, BrushRole, Patch};
use crate::material::Alpha;
use crate::reflect::Reflect;
use crate::scene::LevelContext;

/// The boxes in the world where something has changed.
#[derive(Default)]
pub struct Disturbance {
    /// Where a brush was or is.
    pub of_brushes: Vec<Bounds>,
    /// Where a cut was or is.
    pub of_cuts: Vec<Bounds>,
}

/// What an entity's record says, against what is kept for it.
enum Reading {
    /// It has no brush, or one with no volume.
    Nothing,
    Same,
    New(Box<PlacedBrush>),
}

fn read(record: Option<&Record>, frame: Frame, old: Option<&PlacedBrush>) -> Reading {
    let Some(source) = record.and_then(|record| record.get(Brush::NAME)) else { return Reading::Nothing };
    if old.is_some_and(|old| old.source == *source && old.frame.is_alike(&frame)) {
        return Reading::Same;
    }
    let Some(brush) = Brush::from_value(source) else { return Reading::Nothing };
    let Ok(shape) = brush.shape().and_then(|shape| shape.transformed(frame.body_from_local)) else {
        return Reading::Nothing;
    };
    Reading::New(Box::new(PlacedBrush {
        source: source.clone(),
        brush,
        frame,
        shape: Arc::new(shape),
        grid: GRID.clone(),
        medium: None,
        stamp: 0,
        cuts: Vec::new(),
        carved: Carved::default(),
        dressed: Dressed::default(),
    }))
}

/// Whether only what is on its faces differs, so that no facet changes. A cut's faces are on other brushes, though.
fn is_only_repainted(old: &PlacedBrush, new: &PlacedBrush) -> bool {
    !new.is_cut()
        && old.brush.role == new.brush.role
        && old.brush.smoothing == new.brush.smoothing
        && old.frame.body == new.frame.body
        && old.shape == new.shape
}

impl Brushes {
    /// `frames` has one for each of `ids`.
    pub(super) fn place(&mut self, level: &mut LevelContext, ids: &[RecordId], frames: &[Frame]) -> Disturbance {
        let document = level.document;
        let read_one = |(id, frame): (&RecordId, &Frame)| read(document.record(*id), *frame, self.brushes.get(id));
        let readings: Vec<_> = ids.par_iter().zip(frames).with_min_len(BRUSHES_PER_THREAD).map(read_one).collect();
        let may_be_reordered = self.shape_revision != level.hierarchy.shape_revision();
        let mut disturbance = Disturbance::default();
        for ((&id, &frame), reading) in ids.iter().zip(frames).zip(readings) {
            let old = self.brushes.get(&id).map(|old| (old.stamp, old.frame));
            let was_cut = self.cuts.get(id).is_some();
            self.take_in(level, id, frame, reading);
            let new = self.brushes.get(&id);
            let is_cut = new.is_some_and(PlacedBrush::is_cut);
            // What a cut carves also depends on the entities above it.
            if old == new.map(|new| (new.stamp, new.frame)) && !may_be_reordered && !is_cut {
                continue;
            }
            let regions = self.file(id).into_iter().flatten();
            let list = if was_cut || is_cut { &mut disturbance.of_cuts } else { &mut disturbance.of_brushes };
            list.extend(regions);
        }
        disturbance
    }

    fn take_in(&mut self, level: &mut LevelContext, id: RecordId, frame: Frame, reading: Reading) {
        match reading {
            Reading::Same => {}
            Reading::Nothing => _ = self.brushes.remove(&id),
            Reading::New(mut new) => {
                match self.brushes.remove(&id) {
                    Some(old) if is_only_repainted(&old, &new) => {
                        *new = PlacedBrush { source: new.source, brush: new.brush, dressed: new.dressed, ..old };
                    }
                    _ => new.stamp = self.new_stamp(),
                }
                new.grid = self.materials.grid(new.brush.color);
                self.brushes.insert(id, *new);
            }
        }
        self.wear_materials(level, id);
        let shown = if (level.is_left_out)(id) { None } else { self.brushes.get(&id) };
        let medium = shown.and_then(|placed| self.medium_of(placed));
        let stamp = self.new_stamp();
        let Some(placed) = self.brushes.get_mut(&id) else { return };
        let is_repainted = self.repainted.contains(&id);
        if is_repainted {
            placed.dressed.inputs = None;
        }
        if placed.medium != medium || (is_repainted && placed.is_cut()) {
            placed.stamp = stamp;
        }
        placed.medium = medium;
        placed.frame = frame;
    }

    fn new_stamp(&mut self) -> u64 {
        self.last_stamp += 1;
        self.last_stamp
    }

    /// Loads the materials of an entity's brush and of its patch.
    fn wear_materials(&mut self, level: &mut LevelContext, id: RecordId) {
        let patch = level.document.component::<Patch>(id);
        let faces = self.brushes.get(&id).into_iter().flat_map(|placed| &placed.brush.faces);
        let of_patch = patch.iter().map(|patch| (&patch.material, &patch.texture));
        self.materials.wear(level, id, faces.map(|face| (&face.material, &face.texture)).chain(of_patch));
    }

    /// As in a map compiler, an undrawn face does not make a brush see-through, unless all its faces are undrawn.
    fn medium_of(&self, placed: &PlacedBrush) -> Option<Medium> {
        let faces = placed.shape.faces().iter().map(|face| &placed.brush.faces[face.data]);
        let mut surfaces = faces.filter(|face| !face.undrawn).map(|face| self.surface_of(placed, face)).peekable();
        let first = *surfaces.peek()?;
        match placed.brush.role {
            BrushRole::Solid => {
                surfaces.all(|surface| surface.alpha == Alpha::Opaque && !surface.transmits()).then_some(Medium::Opaque)
            }
            BrushRole::Passable if !matches!(first.alpha, Alpha::CutOut(_)) => {
                surfaces.all(|surface| Arc::ptr_eq(surface, first)).then_some(Medium::Liquid(Arc::as_ptr(first).addr()))
            }
            _ => None,
        }
    }

    /// Files a brush under its present region. Returns its old one, and the new one if that differs.
    fn file(&mut self, id: RecordId) -> [Option<Bounds>; 2] {
        let placed = self.brushes.get(&id);
        let region = placed.map(PlacedBrush::region);
        let region_as = |role| if placed?.brush.role == role { region } else { None };
        self.cuts.set(id, region_as(BrushRole::Cut));
        self.triggers.set(id, region_as(BrushRole::Trigger));
        let old = self.regions.set(id, region);
        [old, if region == old { None } else { self.regions.get(id) }]
    }
}
