//! A scene's reflection probes: where they are, what they have captured, and which of that is out of date.

mod baked;
mod cube;
mod map;
mod placed;
mod run;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use baked::BakedProbes;
use engine_core::Bounds;
use engine_core::document::RecordId;
use engine_core::image::Image;
use engine_core::level::{LightKind, ReflectionProbe};
use glam::Affine3A;
use image::Rgba32FImage;
pub use map::ProbeMap;
pub use placed::PlacedProbe;

use self::run::{Maps, Run};
use super::contents::PlacedLight;
use crate::camera::CameraView;

/// A scene's reflection probes.
#[derive(Debug, Default)]
pub struct Probes {
    placed: BTreeMap<RecordId, PlacedProbe>,
    /// A renderer brings these up to date, and it is given the scene only to read.
    captures: Mutex<Captures>,
    is_held: bool,
}

#[derive(Debug, Default)]
struct Captures {
    /// What pictures show. An outdated map stays until its new one is complete.
    maps: Maps,
    outdated: BTreeMap<RecordId, Urgency>,
    run: Option<Run>,
    /// Goes up when pictures would look different.
    revision: u64,
    /// Whether something has changed since [`Probes::has_settled`] was last called.
    was_disturbed: bool,
}

/// A probe, with the light that it gives.
pub struct MappedProbe {
    pub id: RecordId,
    pub placed: PlacedProbe,
    pub map: Arc<ProbeMap>,
}

/// How much a change is likely to matter to a probe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    Distant,
    Near,
}

impl Probes {
    /// Sets or removes the probe of `id`. One that has changed keeps its map until it is captured again.
    pub fn set(&mut self, id: RecordId, world_from_local: Affine3A, probe: Option<ReflectionProbe>) {
        let new = probe.and_then(|probe| PlacedProbe::new(&probe, &world_from_local));
        let old = match new {
            Some(new) => self.placed.insert(id, new),
            None => self.placed.remove(&id),
        };
        if old == new {
            return;
        }
        if old.map(PlacedProbe::in_captures) != new.map(PlacedProbe::in_captures) {
            for changed in old.iter().chain(&new) {
                self.disturb(&changed.reach());
            }
        }
        let mut captures = self.captures();
        captures.revision += 1;
        let over_the_limit = self.placed.keys().nth(ReflectionProbe::MAX_IN_LEVEL);
        if let Some(gone) = if new.is_none() { Some(&id) } else { over_the_limit } {
            captures.run = None;
            captures.maps.remove(gone);
            captures.outdated.remove(gone);
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.placed.is_empty()
    }

    /// Whether one has never been captured.
    pub fn lacks_maps(&self) -> bool {
        let captures = self.captures();
        self.in_force().any(|(id, _)| !captures.maps.contains_key(id))
    }

    /// Whether every map shows the scene as it is.
    pub fn is_up_to_date(&self) -> bool {
        self.captures().outdated.is_empty()
    }

    /// Takes the maps of a bake that was made from this very scene, in place of capturing them.
    pub fn use_baked(&mut self, baked: &BakedProbes) {
        let mut captures = self.captures();
        for (id, map) in baked.maps.iter().filter(|(id, _)| self.placed.contains_key(id)) {
            captures.maps.insert(*id, map.clone());
            captures.outdated.remove(id);
            captures.run = None;
            captures.revision += 1;
        }
    }

    /// While they are held, views do not capture them. That is for a level that is still loading.
    pub fn hold(&mut self, is_held: bool) {
        self.is_held = is_held;
    }

    /// Notes that what is in `region`, or its light, has changed. Any probe may see that.
    pub(crate) fn disturb(&mut self, region: &Bounds) {
        self.outdate(|probe| probe.is_near(region));
    }

    /// As [`Self::disturb`], for all that a light reaches.
    pub(crate) fn disturb_by(&mut self, light: &PlacedLight) {
        if light.light.kind == LightKind::Sun { self.disturb_all() } else { self.disturb(&light.reach()) }
    }

    /// As [`Self::disturb`], for the whole scene.
    pub(crate) fn disturb_all(&mut self) {
        self.outdate(|_| true);
    }

    fn outdate(&self, is_near: impl Fn(&PlacedProbe) -> bool) {
        if self.is_empty() {
            return;
        }
        let mut captures = self.captures();
        captures.run = None;
        captures.was_disturbed = true;
        for (id, probe) in self.in_force() {
            let urgency = captures.outdated.entry(*id).or_insert(Urgency::Distant);
            if *urgency == Urgency::Distant && is_near(probe) {
                *urgency = Urgency::Near;
            }
        }
    }

    fn captures(&self) -> MutexGuard<'_, Captures> {
        self.captures.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn in_force(&self) -> impl Iterator<Item = (&RecordId, &PlacedProbe)> {
        self.placed.iter().take(ReflectionProbe::MAX_IN_LEVEL)
    }

    pub(crate) fn contains(&self, id: RecordId) -> bool {
        self.placed.contains_key(&id)
    }

    pub(crate) fn revision(&self) -> u64 {
        self.captures().revision
    }

    /// The probes that light a picture or a capture, smallest first.
    pub(crate) fn lighting(&self, is_capture: bool) -> Vec<MappedProbe> {
        let captures = self.captures();
        let run = if is_capture { captures.run.as_ref() } else { None };
        let mut lighting = Vec::new();
        for (id, probe) in self.in_force() {
            let map = run.and_then(|run| run.lighting.get(id)).or(captures.maps.get(id));
            if is_capture {
                let map = map.unwrap_or(ProbeMap::black()).clone();
                lighting.push(MappedProbe { id: *id, placed: probe.in_captures(), map });
            } else if let Some(map) = map {
                lighting.push(MappedProbe { id: *id, placed: *probe, map: map.clone() });
            }
        }
        lighting.sort_by(|a, b| a.placed.volume().total_cmp(&b.placed.volume()));
        lighting
    }

    /// Whether they are not held, and nothing has changed since the last call.
    pub(crate) fn has_settled(&self) -> bool {
        !std::mem::take(&mut self.captures().was_disturbed) && !self.is_held
    }

    pub(crate) fn is_held(&self) -> bool {
        self.is_held
    }

    /// Keeps the maps as they are until the next change.
    pub(crate) fn give_up(&self) {
        let mut captures = self.captures();
        captures.run = None;
        captures.outdated.clear();
    }

    /// The next view to capture, which takes in all within `scene`. `None` if all are up to date.
    pub(crate) fn next_view(&self, scene: &Bounds) -> Option<CameraView> {
        let mut captures = self.captures();
        if captures.run.is_none() {
            captures.start_run();
        }
        let face = captures.run.as_ref()?.next_face()?;
        Some(cube::face_view(self.placed.get(&face.probe)?, face.index, face.side, scene))
    }

    /// Takes the radiance in [`Self::next_view`]. Returns a probe's panorama, if that completes it.
    pub(crate) fn add_face(&self, picture: Rgba32FImage) -> Option<(RecordId, Image)> {
        let mut captures = self.captures();
        let run = captures.run.as_mut()?;
        let rounds_before = run.rounds_done();
        let completed = run.add_face(picture);
        if run.rounds_done() > rounds_before {
            captures.end_round();
        }
        completed
    }

    /// Of the capture that is under way, from 0 to 1.
    pub(crate) fn share_done(&self) -> f32 {
        self.captures().run.as_ref().map_or(0.0, Run::share_done)
    }
}

impl Captures {
    /// For the most urgent of the outdated probes, if there are any.
    fn start_run(&mut self) {
        let Some(greatest) = self.outdated.values().max() else { return };
        let urgent = self.outdated.iter().filter(|(_, urgency)| *urgency == greatest);
        self.run = Some(Run::new(urgent.map(|(id, _)| *id).collect()));
    }

    fn end_round(&mut self) {
        let Some(run) = &self.run else { return };
        let is_done = run.next_face().is_none();
        for (id, map) in &run.lighting {
            // A new probe shows its first round at once.
            if is_done || !self.maps.contains_key(id) {
                self.maps.insert(*id, map.clone());
                self.revision += 1;
            }
            if is_done {
                self.outdated.remove(id);
            }
        }
        if is_done {
            self.run = None;
        }
    }
}
