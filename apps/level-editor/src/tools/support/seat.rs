//! Where one piece goes for the pointer: on a floor, on a wall, beside a neighbour, or in another's place.

use engine_core::Bounds;
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::Transform;
use glam::{Affine3A, BVec3, Quat, Vec2, Vec3};
use viewport::{CameraView, Hit};

use super::neighbours::Neighbours;
use super::placement::{landing_point, metres_per_point};
use super::scatter::Scatter;
use crate::ops::{create, to_millimetres};
use crate::scene::World;
use crate::scene::pieces::{Form, Piece, PlacedPiece, long_axis};
use crate::tools::settings::{Steps, ToolSettings};

/// How near a prop has to come to a neighbour to snap to it, in points.
const PROP_REACH: f32 = 6.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    Standing,
    /// Upright on a wall, which faces this way.
    Mounted(Vec3),
    /// In the place of this entity, a piece of the same size.
    Replacing(RecordId),
}

#[derive(Clone, Copy, Debug)]
pub struct Seat {
    /// Of the piece's origin.
    pub position: Vec3,
    pub orientation: Quat,
    pub fit: Fit,
}

impl Seat {
    pub fn record(&self, piece: &Piece) -> Record {
        Scatter::default().place(piece, self.position, self.orientation)
    }
}

/// The pointer, and what lies under it.
#[derive(Clone, Copy)]
pub struct Aim<'a> {
    pub world: &'a World,
    pub settings: &'a ToolSettings,
    pub camera: &'a CameraView,
    pub screen: Vec2,
    pub hit: Option<Hit>,
    pub steps: Option<Steps>,
    /// The objects that show what is being placed.
    pub skips: &'a dyn Fn(RecordId) -> bool,
}

impl Aim<'_> {
    fn landing(&self) -> Vec3 {
        landing_point(self.camera, self.screen, self.hit, self.steps)
    }

    fn under(&self) -> Option<PlacedPiece> {
        self.world.piece(self.hit?.id)
    }

    /// Where a wall would stand. Pointing at another wall, even at its top, means the floor beneath that.
    pub fn floor_point(&self) -> Vec3 {
        let landing = self.landing();
        let Some((hit, under)) = self.hit.zip(self.under()) else { return landing };
        match under.form() {
            Form::Wall => {
                let [from, to] = under.ends();
                let on_middle = from + (hit.position - from).project_onto(to - from);
                let hit = Hit { position: on_middle, normal: Vec3::Y, ..hit };
                landing_point(self.camera, self.screen, Some(hit), self.steps).with_y(to_millimetres(under.base()))
            }
            Form::Prop
                if hit.normal.y < 0.5 || under.bounds.size().y > under.bounds.size().x.min(under.bounds.size().z) =>
            {
                landing.with_y(to_millimetres(under.base()))
            }
            // A kit's floor is a little thicker than its origin is high, and its walls stand at the origin.
            Form::Tile if (landing.y - under.origin.y).abs() < 0.3 && under.bounds.min.y < 0.0 => {
                landing.with_y(under.origin.y)
            }
            Form::Prop | Form::Tile => landing,
        }
    }

    /// Just where the pointer is, with no fitting. `yaw` is in radians.
    pub fn free_seat(&self, piece: &Piece, yaw: f32) -> Seat {
        let tilt = match self.hit {
            Some(hit) if self.settings.follows_normal => Quat::from_rotation_arc(Vec3::Y, hit.normal),
            _ => Quat::IDENTITY,
        };
        let position = self.landing() + piece.record.component::<Transform>().unwrap_or_default().position;
        Seat { position, orientation: tilt * Quat::from_rotation_y(yaw), fit: Fit::Standing }
    }

    pub fn seat(&self, piece: &Piece, form: Form, yaw: f32) -> Seat {
        let mut seat = self.free_seat(piece, yaw);
        if self.settings.follows_normal {
            return seat;
        }
        match (form, self.wall_normal()) {
            (Form::Prop, Some(outward)) => return self.mounted(piece, outward, yaw),
            (Form::Wall, _) | (Form::Tile, Some(_)) => seat.position = self.floor_point(),
            (Form::Prop, None) => seat.position = self.landing() + piece.lift(),
            (Form::Tile, None) => seat.position = self.roof_position(piece, seat).unwrap_or(seat.position),
        }
        if self.settings.snaps_to_pieces && !piece.bounds.is_empty() {
            seat.position += self.edge_snap(piece, form, seat).unwrap_or_default();
        }
        seat
    }

    /// For a tile on top of a wall: over the floor that lies at the wall's foot, from the nearest corner of a tile there.
    fn roof_position(&self, piece: &Piece, seat: Seat) -> Option<Vec3> {
        let wall = self.under().filter(|under| under.form() == Form::Wall && self.settings.snaps_to_pieces)?;
        let foot = self.hit?.position.with_y(wall.base());
        let near = self.world.objects_touching(&Bounds::around(foot, Vec3::new(1.0, 0.3, 1.0)));
        let tiles = near.filter(|(id, _)| self.world.piece(*id).is_some_and(|other| other.form() == Form::Tile));
        let distance = |tile: &Bounds| tile.center().distance(foot);
        let floor = tiles.map(|(_, bounds)| bounds).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let roof = piece.extent().transformed(&Affine3A::from_quat(seat.orientation));
        let position = Vec3::select(foot.cmplt(floor.center()), floor.min - roof.min, floor.max - roof.max);
        Some(position.map(to_millimetres).with_y(seat.position.y))
    }

    /// The place of the wall or tile under the pointer, if `piece` would fill the same.
    pub fn replacing(&self, document: &Document, piece: &Piece, form: Form) -> Option<Seat> {
        let under = self.under().filter(|under| under.form() == form)?;
        let record = document.record(under.id)?;
        let is_own_model = record.instance().is_none() && create::asset_of(record).is_some();
        let low = (under.bounds.min - piece.bounds.min).abs();
        let high = (under.bounds.max - piece.bounds.max).abs();
        let misfit = low.max(high);
        let fits = match form {
            Form::Wall => {
                long_axis(under.bounds) == long_axis(piece.bounds) && misfit.dot(long_axis(piece.bounds)) < 0.05
            }
            Form::Tile => misfit.x.max(misfit.z) < 0.05 && low.y.min(high.y) < 0.02,
            Form::Prop => false,
        };
        let seat = Seat {
            position: under.origin,
            orientation: Quat::from_rotation_y(under.yaw),
            fit: Fit::Replacing(under.id),
        };
        (fits && is_own_model && self.world.is_touchable(under.id)).then_some(seat)
    }

    /// The level direction that the upright surface under the pointer faces. The bevels of its stones do not count.
    fn wall_normal(&self) -> Option<Vec3> {
        let hit = self.hit?;
        let Some(under) = self.under() else {
            return if hit.normal.y.abs() < 0.5 { hit.normal.with_y(0.0).try_normalize() } else { None };
        };
        let is_wall = under.form() == Form::Wall;
        let is_cut = self.camera.section.is_some_and(|height| hit.position.y > height - 0.01);
        if is_wall && hit.position.y < under.top() - 0.15 && !is_cut {
            let [from, to] = under.ends();
            let across = (to - from).cross(Vec3::Y).try_normalize()?;
            let is_on_end = hit.normal.dot(to - from).abs() > 0.95 * from.distance(to);
            if !is_on_end && self.camera.ray(self.screen).direction.dot(across).abs() > 0.01 {
                return Some(across * -self.camera.ray(self.screen).direction.dot(across).signum());
            }
        }
        if hit.normal.y.abs() >= 0.5 || under.form() == Form::Tile {
            return None;
        }
        let normal = hit.normal.with_y(0.0).try_normalize()?;
        let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|side| side.rotate_y(under.yaw));
        Some(sides.into_iter().find(|side| side.dot(normal) > 0.9).unwrap_or(normal))
    }

    /// Upright, facing out, with its back against the wall.
    fn mounted(&self, piece: &Piece, outward: Vec3, yaw: f32) -> Seat {
        let heading = |direction: Vec3| direction.x.atan2(direction.z);
        let orientation = Quat::from_rotation_y(heading(outward) - heading(front_of(piece.extent())) + yaw);
        let surface = self.hit.map_or(Vec3::ZERO, |hit| hit.position);
        let landing = self.landing();
        let on_wall = landing - (landing - surface).project_onto(outward);
        let corners = piece.extent().corners();
        let back = corners.map(|corner| (orientation * corner).dot(outward)).into_iter().fold(f32::MAX, f32::min);
        // A banner's origin is on the floor beneath it.
        let is_origin_outside = piece.extent().min.y > 0.01 || piece.extent().max.y < -0.01;
        let lift = if is_origin_outside { -piece.extent().center().y } else { 0.0 };
        // One that hangs well in front of its origin was made to have that in the wall's middle, clear of its stones.
        let wall = self.under().filter(|under| under.form() == Form::Wall && back > 0.1);
        let depth = wall.map_or(back, |wall| back.min((on_wall - wall.ends()[0]).dot(outward).max(back - 0.2)));
        let position = (on_wall - outward * depth + Vec3::Y * lift).map(to_millimetres);
        Seat { position, orientation, fit: Fit::Mounted(outward) }
    }

    fn edge_snap(&self, piece: &Piece, form: Form, seat: Seat) -> Option<Vec3> {
        let neighbours = Neighbours { world: self.world, axes: seat.orientation, skips: self.skips };
        let moved = piece.bounds.transformed(&Affine3A::from_translation(seat.orientation.inverse() * seat.position));
        let level = BVec3::new(true, false, true);
        let snap = if form == Form::Prop {
            if self.steps.is_some() {
                return None;
            }
            let reach = PROP_REACH * metres_per_point(self.camera, seat.position);
            neighbours.snap(moved, level, Vec3::splat(reach.min(0.3)), |_| true)
        } else {
            let is_alike = |other: Bounds| match form {
                Form::Wall => long_axis(other) == long_axis(moved) && other.size().y > 0.4 * moved.size().y,
                _ => other.size().x.min(other.size().z) >= 0.9 && other.size().y < 1.5,
            };
            neighbours.snap(moved, level, Vec3::splat((piece.length() * 0.25).min(1.0)), is_alike)
        };
        Some(seat.orientation * snap?.offset)
    }
}

/// Which way a prop faces. That is +Z, as in glTF, unless all of it lies to another side of its origin.
fn front_of(bounds: Bounds) -> Vec3 {
    let lies_towards = |side: &Vec3| {
        let back = bounds.min.dot(*side).min(bounds.max.dot(*side));
        back >= -0.1 * bounds.size().dot(side.abs())
    };
    [Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X].into_iter().find(lies_towards).unwrap_or(Vec3::Z)
}
