//! Runs of walls, along a line or round a room. Their middle lines join the corners that the drag gives.

use std::f32::consts::FRAC_PI_2;

use engine_core::Bounds;
use engine_core::document::Record;
use engine_core::text::counted;
use glam::{IVec2, Quat, Vec3};
use shell::widgets::number_text;

use super::kit::{Kit, Laid, MAX_PIECES, typed_counts};
use crate::ops::{snapped, to_millimetres};
use crate::scene::World;
use crate::scene::pieces::{Form, Piece, PlacedPiece, long_axis, wall_ends};
use crate::tools::support::{Aim, Scatter, metres_per_point};
use crate::tools::tool::{Context, Input, Pointer};

/// How near to a joint a run has to start to snap to it, in points. From close by, it is a share of a wall's length.
const CORNER_REACH: f32 = 16.0;
const HINT: &str = "Drag across for a room. Shift gives any angle. Type how many, as in X 4 Z 3. Esc cancels";

fn heading(direction: Vec3) -> f32 {
    direction.x.atan2(direction.z)
}

/// Where a run would begin: on the floor at the pointer, or at a wall's end or a tile's corner near that.
pub fn starting_corner(aim: &Aim, wall_length: f32) -> Vec3 {
    let point = aim.floor_point();
    if !aim.settings.snaps_to_pieces {
        return point;
    }
    let reach = (CORNER_REACH * metres_per_point(aim.camera, point)).clamp(wall_length * 0.3, wall_length * 0.5);
    // The grid may have rounded the point away from what the pointer is nearest to.
    let pointed = Aim { steps: None, ..*aim }.floor_point();
    let near = aim.world.objects_touching(&Bounds::around(pointed, Vec3::new(reach, 0.3, reach)));
    let joints = near.filter_map(|(id, _)| aim.world.piece(id)).flat_map(|piece| match piece.form() {
        Form::Wall => piece.ends().to_vec(),
        Form::Tile => piece.bounds.corners().map(|corner| piece.to_world(corner)).to_vec(),
        Form::Prop => Vec::new(),
    });
    let level = joints.map(|joint| joint.with_y(point.y).map(to_millimetres));
    let nearest = level.min_by(|a, b| a.distance(pointed).total_cmp(&b.distance(pointed)));
    nearest.filter(|joint| (*joint - pointed).abs().max_element() <= reach).unwrap_or(point)
}

/// The walls from `start` to the pointer. `None` until there is room for one.
pub fn lay(cx: &Context, input: &Input, pointer: Pointer, kit: &Kit, start: Vec3) -> Option<Laid> {
    let dragged = pointer.on_plane(start, Vec3::Y)? - start;
    let length = kit.wall_length();
    let count_in = |metres: f32| ((metres / length).round() as i32).clamp(0, MAX_PIECES);
    let mut builder =
        Builder { world: cx.world, kit, is_flipped: cx.settings.stamp_turn >= 180.0, records: Vec::new() };
    let typed = typed_counts(input.typed, dragged);
    let legs = 2.0 * builder.corner_leg();
    let is_wide = dragged.x.abs().min(dragged.z.abs()) >= length.max(legs) * 0.5;
    let is_room = !input.modifiers.shift && typed.map_or(is_wide, |counts| counts.x != 0 && counts.y != 0);
    let size = if is_room {
        let counts =
            typed.map_or(IVec2::new(count_in(dragged.x.abs() - legs), count_in(dragged.z.abs() - legs)), IVec2::abs);
        let signs = typed.map_or(dragged, |counts| Vec3::new(counts.x as f32, 0.0, counts.y as f32)).signum();
        let sides = Vec3::new(counts.x as f32, 0.0, counts.y as f32) * length + legs;
        builder.room(start, (sides * signs).with_y(0.0), counts);
        format!("{} × {} m", number_text(sides.x.into()), number_text(sides.z.into()))
    } else {
        let free_step = cx.snapping(input).map_or(1.0, |steps| steps.angle).to_radians();
        let angle = match typed {
            _ if input.modifiers.shift => snapped(heading(dragged), free_step),
            Some(counts) => heading(Vec3::new(counts.x as f32, 0.0, counts.y as f32)),
            None => snapped(heading(dragged), FRAC_PI_2),
        };
        let direction = Vec3::Z.rotate_y(angle);
        let count = typed.map_or(count_in(dragged.dot(direction)), |counts| counts.abs().max_element());
        if count == 0 {
            return None;
        }
        let side = Vec3::Y.cross(direction);
        let towards_camera = side * side.dot(input.camera.position - start).signum();
        builder.run(start, direction, count, towards_camera, 0);
        format!("{}   {} m", counted(count as usize, "wall"), number_text((count as f32 * length).into()))
    };
    Some(Laid { records: builder.records, size, hint: HINT })
}

struct Builder<'a> {
    world: &'a World,
    kit: &'a Kit,
    /// The walls show their backs.
    is_flipped: bool,
    records: Vec<Record>,
}

/// For an L, how far its legs reach from its origin along its own X and Z, with their signs. Zero for a pillar.
fn legs_of(corner: &Piece) -> Vec3 {
    let Bounds { min, max } = corner.extent();
    let longer = Vec3::select(max.abs().cmpgt(min.abs()), max, min).with_y(0.0);
    let lopsided = (max + min).abs();
    if lopsided.x.min(lopsided.z) > 0.25 * longer.abs().max_element() { longer } else { Vec3::ZERO }
}

impl Builder<'_> {
    /// How much of a side each corner piece fills.
    fn corner_leg(&self) -> f32 {
        self.kit.corner.as_ref().map_or(0.0, |corner| to_millimetres(legs_of(corner).abs().max_element()))
    }

    /// Four sides that face inwards, with `counts` walls along X and along Z.
    fn room(&mut self, start: Vec3, diagonal: Vec3, counts: IVec2) {
        let corners = [Vec3::ZERO, diagonal * Vec3::X, diagonal, diagonal * Vec3::Z].map(|offset| start + offset);
        for side in 0..4 {
            let from = corners[side];
            let direction = (corners[(side + 1) % 4] - from).normalize_or(Vec3::X);
            let inward = (corners[(side + 3) % 4] - from).normalize_or(Vec3::Z);
            self.corner(from, direction + inward);
            self.run(from + direction * self.corner_leg(), direction, counts[side % 2], inward, side as i32);
        }
    }

    /// `side` tells the runs of one drag apart, for their random choices.
    fn run(&mut self, from: Vec3, direction: Vec3, count: i32, facing: Vec3, side: i32) {
        let facing = if self.is_flipped { -facing } else { facing };
        for index in 0..count {
            let middle = from + direction * self.kit.wall_length() * (index as f32 + 0.5);
            if self.is_walled(middle, direction) {
                continue;
            }
            let (piece, _) = self.kit.choice(IVec2::new(index, side));
            let own_front = Vec3::X + Vec3::Z - long_axis(piece.extent());
            let orientation = Quat::from_rotation_y(heading(facing) - heading(own_front));
            let [low, high] = wall_ends(piece.extent());
            let position = (middle - orientation * low.midpoint(high)).map(to_millimetres);
            self.records.push(Scatter::default().place(piece, position, orientation));
        }
    }

    /// `inward` points between the corner's two sides.
    fn corner(&mut self, position: Vec3, inward: Vec3) {
        let Some(piece) = &self.kit.corner else { return };
        let legs = legs_of(piece);
        let yaw = if legs == Vec3::ZERO { 0.0 } else { snapped(heading(inward) - heading(legs), FRAC_PI_2) };
        // An L of the next room turns another way, and would leave this room's side open.
        let is_the_same = |other: PlacedPiece| {
            let turns_alike = legs == Vec3::ZERO || (other.yaw - yaw).cos() > 0.9;
            other.form() == Form::Prop && other.origin.distance(position) < 0.1 && turns_alike
        };
        if self.standing_at(position).any(is_the_same) {
            return;
        }
        self.records.push(Scatter::default().place(piece, position, Quat::from_rotation_y(yaw)));
    }

    fn standing_at(&self, point: Vec3) -> impl Iterator<Item = PlacedPiece> {
        let near = self.world.objects_touching(&Bounds::around(point + Vec3::Y * 0.4, Vec3::splat(0.05)));
        near.filter_map(|(id, _)| self.world.piece(id))
    }

    /// Whether a wall runs through `point` that way already, as it does where two rooms meet.
    fn is_walled(&self, point: Vec3, direction: Vec3) -> bool {
        self.standing_at(point).filter(|other| other.form() == Form::Wall).any(|other| {
            let [from, to] = other.ends();
            let along = (to - from).normalize_or_zero();
            along.dot(direction).abs() > 0.99 && (point - from).with_y(0.0).reject_from(along).length() < 0.3
        })
    }
}
