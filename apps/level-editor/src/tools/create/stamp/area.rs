//! Rows and floors of pieces that meet, and rows along a wall.

use std::f32::consts::FRAC_PI_2;

use engine_core::Bounds;
use engine_core::text::counted;
use glam::{Affine3A, IVec2, Vec3};
use shell::widgets::number_text;

use super::kit::{Kit, Laid, MAX_PIECES, typed_counts};
use crate::ops::{snapped, to_millimetres};
use crate::scene::World;
use crate::scene::pieces::{Form, PlacedPiece};
use crate::tools::support::Seat;
use crate::tools::tool::{Context, Input, Pointer};

/// From one piece to the next. They meet, or on a grid come as near to that as it allows.
fn pitch_for(size: Vec3, grid: Option<f32>) -> Vec3 {
    let step = grid.unwrap_or(0.001);
    let pitch = size.map(|side| if side > 0.0 { snapped(side, step) } else { 1.0 });
    pitch.max(Vec3::splat(step.max(0.05)))
}

/// Whether a tile whose origin is as high covers `center` already.
fn is_tiled(world: &World, center: Vec3, origin_height: f32) -> bool {
    let mut here = world.objects_touching(&Bounds::around(center, Vec3::new(0.0, 1.0, 0.0)));
    here.any(|(id, _)| {
        world.piece(id).is_some_and(|other| other.form() == Form::Tile && (other.origin.y - origin_height).abs() < 0.02)
    })
}

/// Fills the rectangle from `seat` to the pointer, leaving out the tiles that are there.
pub fn fill(cx: &Context, input: &Input, pointer: Pointer, kit: &Kit, seat: Seat) -> Option<Laid> {
    let front = seat.orientation * Vec3::Z;
    let yaw = front.x.atan2(front.z);
    // The rows follow the piece's own sides, under the names of the world's axes that lie nearest.
    let quarter_turns = snapped(yaw, FRAC_PI_2);
    let slant = yaw - quarter_turns;
    let turned = kit.first().extent().transformed(&Affine3A::from_rotation_y(quarter_turns));
    let pitch = pitch_for(turned.size().map(to_millimetres), cx.grid(input));
    let dragged = (pointer.on_plane(seat.position, Vec3::Y)? - seat.position).rotate_y(-slant);
    let far = match typed_counts(input.typed, dragged) {
        Some(counts) => counts - counts.signum(),
        None => {
            let cell = (dragged / pitch).round().as_ivec3();
            IVec2::new(cell.x, cell.z).clamp(IVec2::splat(1 - MAX_PIECES), IVec2::splat(MAX_PIECES - 1))
        }
    };
    if far == IVec2::ZERO {
        return None;
    }
    let mut records = Vec::new();
    for z in 0..=far.y.abs() {
        for x in 0..=far.x.abs() {
            let cell = IVec2::new(x, z) * far.signum();
            let position = seat.position + (pitch * Vec3::new(cell.x as f32, 0.0, cell.y as f32)).rotate_y(slant);
            let center = position + turned.center().rotate_y(slant);
            if kit.form != Form::Tile || !is_tiled(cx.world, center, position.y) {
                records.push(kit.record(cell, position, seat.orientation));
            }
        }
    }
    let counts = far.abs() + 1;
    let [width, depth] = [pitch.x * counts.x as f32, pitch.z * counts.y as f32].map(|side| number_text(side.into()));
    let size = format!("{} × {}   {width} × {depth} m", counts.x, counts.y);
    Some(Laid { records, size, hint: "Type how many, as in X 4 Z 3. Esc cancels" })
}

/// A level row on the wall that faces `outward`: one for each piece of a kit's wall, or a typed number up to the pointer.
pub fn along_wall(
    input: &Input,
    pointer: Pointer,
    kit: &Kit,
    seat: Seat,
    outward: Vec3,
    wall: Option<PlacedPiece>,
) -> Option<Laid> {
    let along = Vec3::Y.cross(outward);
    let dragged = (pointer.on_plane(seat.position, outward)? - seat.position).dot(along);
    let wall_length = wall.filter(|wall| wall.form() == Form::Wall).map(|wall| wall.bounds.size().max_element());
    let usual = wall_length.filter(|length| *length <= 8.0).unwrap_or(2.0).max(kit.first().length());
    let (count, pitch) = match input.typed.number().map(f32::round) {
        Some(count) if count >= 2.0 && dragged.abs() > 0.1 => (count, dragged.abs() / (count - 1.0)),
        Some(count) => (count, usual),
        None => ((dragged.abs() / usual).round() + 1.0, usual),
    };
    let count = (count as i32).min(MAX_PIECES);
    let placed = |index: i32| {
        let position = seat.position + along * pitch.copysign(dragged) * index as f32;
        Seat { position, ..seat }.record(kit.choice(IVec2::new(index, 0)).0)
    };
    (count > 1).then(|| Laid {
        records: (0..count).map(placed).collect(),
        size: format!("{}, {} m apart", counted(count as usize, "piece"), number_text(pitch.into())),
        hint: "Type how many, to spread them up to the pointer. Esc cancels",
    })
}
