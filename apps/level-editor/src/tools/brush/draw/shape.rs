//! The solids that fill a sketch.

use engine_core::level::BrushRole;
use engine_core::solids::shapes::{MAX_PARTS, Shape};
use engine_core::solids::{Error, Solid};
use glam::{DAffine3, DVec3};

use crate::ops::brushes::shapes::{self, Stance};
use crate::ops::brushes::{WorldSolid, plain_face};
use crate::ops::exact;
use crate::tools::settings::{BrushSettings, BrushShape};
use crate::tools::support::sketch::Sketch;
use crate::tools::tool::Context;

/// The share of a spiral's radius that is left open.
const SPIRAL_WELL: f64 = 0.2;
/// A sphere of more sides would have more faces than a brush may.
const MAX_SPHERE_SIDES: usize = 44;

/// `height` decides how many steps there are.
fn shape_of(shape: BrushShape, settings: &BrushSettings, height: f64) -> Shape {
    let sides = settings.sides as usize;
    let thickness = exact(settings.thickness);
    let steps = ((height / exact(settings.rise)).round() as usize).clamp(1, MAX_PARTS);
    match shape {
        BrushShape::Box => Shape::Box,
        BrushShape::Wedge => Shape::Wedge,
        BrushShape::Cylinder => Shape::Cylinder { sides },
        BrushShape::Cone => Shape::Cone { sides },
        BrushShape::Sphere => {
            let sides = sides.min(MAX_SPHERE_SIDES);
            Shape::Sphere { sides, rings: (sides / 2).max(2) }
        }
        BrushShape::Arch => Shape::Arch { segments: arch_segments(settings), thickness },
        BrushShape::Pipe => Shape::Pipe { sides, thickness },
        BrushShape::Stairs => Shape::Stairs { steps },
        BrushShape::SpiralStairs => {
            let turn = exact(settings.turn);
            Shape::SpiralStairs { steps: steps.max((turn.abs() / 90.0).ceil() as usize), turn, well: SPIRAL_WELL }
        }
    }
}

/// An arch is half a ring.
fn arch_segments(settings: &BrushSettings) -> usize {
    (settings.sides as usize / 2).max(2)
}

fn stance_of(shape: BrushShape, sketch: &Sketch) -> Stance {
    let across = DVec3::AXES[sketch.plane.across];
    let outward = across * sketch.plane.outward;
    let is_on_floor = sketch.plane.across == 1;
    let level_axis = 2 - sketch.plane.across;
    let upright = |ahead| Stance { up: DVec3::Y, ahead };
    match shape {
        BrushShape::Box | BrushShape::Sphere => upright(DVec3::NEG_Z),
        BrushShape::Cylinder | BrushShape::Cone | BrushShape::Pipe => {
            let up = if sketch.height() < 0.0 && !sketch.is_in_flat_view { -outward } else { outward };
            Stance { up, ahead: if is_on_floor { DVec3::NEG_Z } else { DVec3::Y } }
        }
        BrushShape::Arch if is_on_floor => upright(sketch.heading().cross(DVec3::Y)),
        BrushShape::Arch => upright(across),
        // Stairs rise the way the drag went, or up to the wall that they are drawn on.
        _ if is_on_floor => upright(sketch.heading()),
        _ if sketch.is_in_flat_view => upright(DVec3::AXES[level_axis] * sketch.reach[level_axis].signum()),
        _ => upright(-outward),
    }
}

pub fn solids(settings: &BrushSettings, sketch: &Sketch) -> Result<Vec<Solid<()>>, Error> {
    let bounds = sketch.bounds(settings.shape == BrushShape::Box);
    stance_of(settings.shape, sketch).fit(bounds, |own| shape_of(settings.shape, settings, own.size().y).solids(own))
}

/// Always one solid. An arch is the opening of one.
pub fn cut(settings: &BrushSettings, sketch: &Sketch) -> Result<Vec<Solid<()>>, Error> {
    stance_of(settings.cut_shape, sketch).fit(sketch.bounds(false), |own| match settings.cut_shape {
        BrushShape::Arch => shapes::arched_opening(own, arch_segments(settings)),
        shape => shape_of(shape, settings, own.size().y).solids(own),
    })
}

pub fn room(settings: &BrushSettings, sketch: &Sketch) -> Result<Vec<Solid<()>>, Error> {
    let shape = shape_of(settings.room_shape, settings, 0.0);
    shapes::room(shape, sketch.bounds(false), exact(settings.thickness), settings.has_ceiling)
}

/// Puts solids in the world, wearing the current material. A cut has none, and so shows that of what it carves.
pub fn dressed(
    cx: &Context,
    solids: &[Solid<()>],
    world_from_plane: DAffine3,
    role: BrushRole,
) -> Result<Vec<WorldSolid>, Error> {
    let dress = |solid: &Solid<()>| {
        Ok(solid.transformed(world_from_plane)?.map(|face| {
            let mut new = plain_face(face.plane, role);
            if role != BrushRole::Cut {
                cx.memory.material.put_on_new(&mut new);
            }
            new
        }))
    };
    solids.iter().map(dress).collect()
}
