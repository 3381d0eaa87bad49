//! Drags across faces, which select them or wrap a texture along them.

use authoring::{EditError, Transaction};
use engine_core::text::counted;
use glam::Vec2;

use super::under::faces_along;
use crate::ops::faces::{FaceId, FaceSpace, Transfer};
use crate::overlay::{Overlay, Shape};
use crate::tools::tool::{Context, Drag, Input};

/// Faces take the place of the selected entities.
pub fn add_faces(cx: &mut Context, faces: &[FaceId]) {
    if !cx.host.selection().is_empty() {
        cx.host.selection_mut().clear();
    }
    cx.memory.faces.add(cx.host.document(), faces.iter().copied());
}

/// Gives the look of the first face of each pair to the second, in order.
pub fn transfer(tx: &mut Transaction, space: FaceSpace, how: Transfer, pairs: &[[FaceId; 2]]) -> Result<(), EditError> {
    for [from, to] in pairs {
        let Some(source) = space.place_one(tx.document(), *from) else { continue };
        let Some(mut target) = space.place_one(tx.document(), *to) else { continue };
        how.apply(&source.look, source.texture_size, &mut target);
        space.write(tx, &[target])?;
    }
    Ok(())
}

/// The faces crossed since the pointer was at `last`, which then moves on.
fn advance(last: &mut Vec2, cx: &mut Context, input: &Input) -> Vec<FaceId> {
    let Some(pointer) = input.free_pointer() else { return Vec::new() };
    faces_along(cx, &input.camera, std::mem::replace(last, pointer.screen), pointer.screen)
}

pub struct SelectStroke {
    pub last: Vec2,
    /// The selection before it began.
    pub before: Vec<FaceId>,
}

impl Drag for SelectStroke {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        let mut crossed = advance(&mut self.last, cx, input);
        crossed.retain(|face| !cx.memory.faces.contains(*face));
        if !crossed.is_empty() {
            add_faces(cx, &crossed);
        }
    }

    fn cancel(&mut self, cx: &mut Context) {
        cx.memory.faces.clear();
        cx.memory.faces.add(cx.host.document(), self.before.iter().rev().copied());
    }
}

pub struct WrapStroke {
    last: Vec2,
    first: FaceId,
    /// The one that the next is wrapped from.
    latest: FaceId,
    pairs: Vec<[FaceId; 2]>,
}

impl WrapStroke {
    pub fn new(origin: Vec2, first: FaceId) -> Self {
        Self { last: origin, first, latest: first, pairs: Vec::new() }
    }
}

impl Drag for WrapStroke {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        let count = self.pairs.len();
        for face in advance(&mut self.last, cx, input) {
            if face != self.first && self.pairs.iter().all(|[_, done]| *done != face) {
                self.pairs.push([self.latest, face]);
            }
            self.latest = face;
        }
        if self.pairs.len() != count {
            let space = cx.world.face_space();
            cx.host.gesture(Transfer::Wrap.label(), &|tx| transfer(tx, space, Transfer::Wrap, &self.pairs));
        }
    }

    fn draw(&self, overlay: &mut Overlay) {
        overlay.push(Shape::Readout(format!("Wrapped onto {}", counted(self.pairs.len(), "face"))));
    }
}
