//! The changes that can be made to the mappings of several faces at once.

use engine_core::level::UvMapping;
use engine_core::solids::Plane;
use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

use super::placed::PlacedFace;
use super::uv::{self, Side, ViewAxes};

/// A Quake map's texel density at a scale of one.
const MAP_TEXELS_PER_METRE: f64 = 32.0;

#[derive(Clone, Copy, Debug)]
pub enum UvEdit {
    /// In repeats, along the texture's axes.
    Move(DVec2),
    /// In repeats, to the right of a view and down it. With no view, each face is seen from the front.
    Nudge {
        repeats: DVec2,
        view: Option<ViewAxes>,
    },
    Scale {
        factor: DVec2,
        fixed: DVec2,
    },
    /// Faces in one plane turn about their common middle, or about `pivot` if that lies in the plane.
    Turn {
        degrees: f64,
        pivot: Option<DVec3>,
    },
    /// Across for 0, and down for 1.
    Flip(usize),
    /// With `as_one`, faces in one plane get one mapping, laid over them all.
    Fit {
        repeats: [Option<f64>; 2],
        as_one: bool,
    },
    Align {
        side: Side,
        as_one: bool,
    },
    TurnToNextEdge,
    ProjectFromWorld,
    ProjectFromFace,
    Reset,
}

impl UvEdit {
    /// What its undo step is called.
    pub fn label(self) -> &'static str {
        match self {
            Self::Move(_) | Self::Nudge { .. } => "Move the texture",
            Self::Scale { .. } => "Scale the texture",
            Self::Turn { .. } | Self::TurnToNextEdge => "Turn the texture",
            Self::Flip(_) => "Flip the texture",
            Self::Fit { .. } => "Fit the texture",
            Self::Align { .. } | Self::ProjectFromWorld | Self::ProjectFromFace => "Align the texture",
            Self::Reset => "Reset the texture",
        }
    }

    pub fn apply(self, faces: &mut [PlacedFace]) {
        let as_one = matches!(self, Self::Fit { as_one: true, .. } | Self::Align { as_one: true, .. });
        let shares_corners = as_one || matches!(self, Self::Turn { .. });
        let groups = if shares_corners { by_plane(faces) } else { (0..faces.len()).map(|face| vec![face]).collect() };
        for group in groups {
            let corners: Vec<_> = group.iter().flat_map(|face| faces[*face].corners.iter().copied()).collect();
            let common = if as_one { Some(self.mapping(&faces[group[0]], &corners)) } else { None };
            for face in group {
                let new = common.unwrap_or_else(|| self.mapping(&faces[face], &corners));
                faces[face].set_uv(new);
            }
        }
    }

    fn mapping(self, face: &PlacedFace, corners: &[DVec3]) -> UvMapping {
        let old = &face.uv();
        let normal = face.normal();
        match self {
            Self::Move(repeats) => uv::moved(old, repeats),
            Self::Nudge { repeats, view } => {
                uv::nudged(old, normal, &view.unwrap_or(ViewAxes::facing(normal)), repeats)
            }
            Self::Scale { factor, fixed } => uv::scaled(old, factor, fixed),
            Self::Turn { degrees, pivot } => {
                let in_plane = pivot.filter(|pivot| face.look.plane.height(*pivot).abs() < 1e-4);
                uv::turned(
                    old,
                    normal,
                    degrees,
                    in_plane.unwrap_or_else(|| ViewAxes::facing(normal).center_of(corners)),
                )
            }
            Self::Flip(direction) => uv::flipped(old, normal, direction),
            Self::Fit { repeats, .. } => uv::fitted(old, normal, corners, repeats),
            Self::Align { side, .. } => uv::aligned_to(old, normal, corners, side),
            Self::TurnToNextEdge => uv::turned_to_next_edge(old, normal, corners),
            Self::ProjectFromWorld => uv::projected(old, nearest_axis(normal)),
            Self::ProjectFromFace => uv::projected(old, normal),
            Self::Reset => uv::scaled(&UvMapping::aligned(normal), plain_scale(face), DVec2::ZERO),
        }
    }
}

/// A slope of 45° counts as a floor, whatever its rounding.
fn nearest_axis(normal: DVec3) -> DVec3 {
    let axis = (normal.abs() + DVec3::new(1e-9, 2e-9, 0.0)).max_position();
    DVec3::AXES[axis] * normal[axis].signum()
}

/// A repeat is a metre wide, with square texels. A face from a map keeps the density of maps.
fn plain_scale(face: &PlacedFace) -> DVec2 {
    let size = face.texture_size.as_dvec2().max(DVec2::ONE);
    if face.look.uv.counts_texels { size / MAP_TEXELS_PER_METRE } else { size / size.x }
}

/// The indices of the faces in each plane.
fn by_plane(faces: &[PlacedFace]) -> Vec<Vec<usize>> {
    // The odd fraction keeps round numbers away from the border between two keys.
    let key = |plane: Plane| plane.normal.extend(plane.distance).to_array().map(|it| (it * 1e4 + 0.37).floor() as i64);
    let mut groups = FxHashMap::<_, Vec<usize>>::default();
    for (index, face) in faces.iter().enumerate() {
        groups.entry(key(face.look.plane)).or_default().push(index);
    }
    groups.into_values().collect()
}
