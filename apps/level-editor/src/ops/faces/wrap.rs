//! Giving one face's material and mapping to others.

use std::collections::VecDeque;

use engine_core::level::BrushFace;
use glam::UVec2;

use super::material::FaceMaterial;
use super::placed::PlacedFace;
use super::uv;

/// Finding which faces meet costs the square of their number. More than this are each wrapped from the source.
const MAX_CHAINED: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transfer {
    /// The texture goes on round the corner between the two.
    Wrap,
    /// It is cast onto the other face from where it is.
    Project,
    /// The other face keeps its own mapping.
    MaterialOnly,
}

impl Transfer {
    /// What its undo step is called.
    pub fn label(self) -> &'static str {
        match self {
            Self::Wrap => "Wrap a texture",
            Self::Project => "Project a texture",
            Self::MaterialOnly => "Copy a material",
        }
    }

    /// `source` is in the world, with the plane that it is seen from. Content flags are the brush's, and stay.
    pub fn apply(self, source: &BrushFace, texture_size: UVec2, target: &mut PlacedFace) {
        let uv = match self {
            Self::Wrap => uv::wrapped(&source.uv, &source.plane, &target.look.plane),
            Self::Project => source.uv,
            Self::MaterialOnly => {
                let material = FaceMaterial { asset: source.material.clone(), size: Some(texture_size) };
                material.put_on(&mut target.look, target.texture_size);
                target.look.uv
            }
        };
        target.look = BrushFace { plane: target.look.plane, uv, contents: target.look.contents, ..source.clone() };
        target.texture_size = texture_size;
    }
}

/// Wraps `source` onto the targets, from each to those that it meets, so that it runs round every corner between them.
pub fn wrap_onto(source: &BrushFace, texture_size: UVec2, targets: &mut [PlacedFace]) {
    let mut left: Vec<_> = (0..targets.len()).collect();
    // The last is taken first: one in the source's plane, or else one that reaches it.
    left.sort_by_key(|it| (targets[*it].look.plane.coincides(&source.plane), targets[*it].reaches(&source.plane)));
    let is_chained = targets.len() <= MAX_CHAINED;
    while let Some(first) = left.pop() {
        Transfer::Wrap.apply(source, texture_size, &mut targets[first]);
        let mut done = VecDeque::from([first]);
        while is_chained && let Some(from) = done.pop_front() {
            let from = targets[from].clone();
            let met: Vec<_> = left.extract_if(.., |other| from.meets(&targets[*other])).collect();
            for next in met {
                Transfer::Wrap.apply(&from.look, texture_size, &mut targets[next]);
                done.push_back(next);
            }
        }
    }
}
