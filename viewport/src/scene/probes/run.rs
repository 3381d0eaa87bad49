//! One capture of a set of probes, a face at a time.
//!
//! It goes in rounds. In the first these probes give no light, so that the sky cannot get into a room through its
//! roof. Each later round sees the surfaces lit by the one before, which adds a bounce.

use std::collections::BTreeMap;
use std::sync::Arc;

use engine_core::document::RecordId;
use engine_core::image::Image;
use image::Rgba32FImage;

use super::cube::{self, FACES};
use super::map::ProbeMap;

/// The side of a face in each round, in pixels. Only the last is ever seen in a mirror.
const FACE_SIDES: [u32; 3] = [32, 32, 128];

pub type Maps = BTreeMap<RecordId, Arc<ProbeMap>>;

#[derive(Debug)]
pub struct Run {
    ids: Vec<RecordId>,
    round: usize,
    /// What the last round gave. It lights this one.
    pub lighting: Maps,
    /// What this round has given so far.
    captured: Maps,
    faces: Vec<Rgba32FImage>,
}

/// The next picture to draw.
pub struct Face {
    pub probe: RecordId,
    pub index: usize,
    pub side: u32,
}

impl Run {
    pub fn new(ids: Vec<RecordId>) -> Self {
        let lighting = ids.iter().map(|id| (*id, ProbeMap::black().clone())).collect();
        Self { ids, round: 0, lighting, captured: Maps::new(), faces: Vec::new() }
    }

    /// `None` once it is done.
    pub fn next_face(&self) -> Option<Face> {
        let side = *FACE_SIDES.get(self.round)?;
        Some(Face { probe: *self.ids.get(self.captured.len())?, index: self.faces.len(), side })
    }

    /// Takes the picture of [`Self::next_face`]. Returns a probe's panorama, if that completes its last round.
    pub fn add_face(&mut self, picture: Rgba32FImage) -> Option<(RecordId, Image)> {
        let probe = self.next_face()?.probe;
        self.faces.push(picture);
        if self.faces.len() < FACES {
            return None;
        }
        let panorama = cube::panorama(&std::mem::take(&mut self.faces));
        self.captured.insert(probe, Arc::new(ProbeMap::of(&panorama)));
        let is_last_round = self.round + 1 == FACE_SIDES.len();
        if self.captured.len() == self.ids.len() {
            self.lighting = std::mem::take(&mut self.captured);
            self.round += 1;
        }
        is_last_round.then_some((probe, panorama))
    }

    pub fn rounds_done(&self) -> usize {
        self.round
    }

    /// From 0 to 1.
    pub fn share_done(&self) -> f32 {
        let done = self.round * self.ids.len() + self.captured.len();
        done as f32 / (FACE_SIDES.len() * self.ids.len()).max(1) as f32
    }
}
