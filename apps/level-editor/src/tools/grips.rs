//! The dots that resize a blockout shape, or change a radius, a box or a path.

use authoring::{EditError, Transaction};
use engine_core::Reflect;
use engine_core::document::{Document, RecordId};
use engine_core::level::{Blockout, Transform};
use engine_core::reflect::{Step, Value};
use glam::{Affine3A, Vec3};
use viewport::CameraView;

use super::snapped;
use crate::hints::{self, Figure};

#[derive(Clone)]
enum Effect {
    Face,
    Radius(Vec<Step>),
    Side(Vec<Step>),
    Point(Vec<Step>),
    /// Adds a point to a path, at this place in it.
    Insert(Vec<Step>, usize),
}

#[derive(Clone)]
pub struct DragPoint {
    id: RecordId,
    world_from_local: Affine3A,
    /// In the entity's space. Without an axis it moves level, or else up and down.
    local: Vec3,
    axis: Option<Vec3>,
    effect: Effect,
}

pub fn grips_of(document: &Document, id: RecordId, world_from_local: Affine3A) -> Vec<DragPoint> {
    let Some(record) = document.record(id).filter(|_| world_from_local.inverse().is_finite()) else {
        return Vec::new();
    };
    let grip = |local, axis, effect| DragPoint { id, world_from_local, local, axis, effect };
    let sides = || Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let faces = record
        .component::<Blockout>()
        .into_iter()
        .flat_map(|it| sides().map(move |side| grip((side + Vec3::Y) * it.size * 0.5, Some(side), Effect::Face)));
    let mut all: Vec<_> = faces.collect();
    for hints::Hint { path, figure, .. } in hints::of(document.format(), record) {
        match figure {
            Figure::Radius(radius) => all.extend(
                sides()
                    .filter(|side| side.y == 0.0)
                    .map(|side| grip(side * radius, Some(side), Effect::Radius(path.clone()))),
            ),
            Figure::Box(size) => {
                all.extend(sides().map(|side| grip(side * size * 0.5, Some(side), Effect::Side(path.clone()))))
            }
            Figure::Point(point) => all.push(grip(point, None, Effect::Point(path))),
            Figure::Path(points) => {
                all.extend(
                    (0..)
                        .zip(&points)
                        .map(|(at, point)| grip(*point, None, Effect::Point([&path[..], &[Step::Index(at)]].concat()))),
                );
                all.extend(
                    (1..)
                        .zip(points.windows(2))
                        .map(|(at, pair)| grip(pair[0].midpoint(pair[1]), None, Effect::Insert(path.clone(), at))),
                );
                let onward = if let [.., before, last] = points[..] {
                    (last - before).normalize_or(Vec3::X)
                } else {
                    Vec3::new(-0.7, 0.0, 0.7)
                };
                all.push(grip(
                    points.last().copied().unwrap_or_default() + onward,
                    None,
                    Effect::Insert(path, points.len()),
                ));
            }
            Figure::Arrow(_) => {}
        }
    }
    all
}

impl DragPoint {
    pub fn position(&self) -> Vec3 {
        self.world_from_local.transform_point3(self.local)
    }

    pub fn adds(&self) -> bool {
        matches!(self.effect, Effect::Insert(..))
    }

    /// For the point of a path: the edit that takes it out.
    pub fn removal(&self) -> Option<impl FnOnce(&mut Transaction) -> Result<(), EditError>> {
        let Effect::Point(path) = &self.effect else { return None };
        let (Step::Index(at), list) = path.split_last()? else { return None };
        Some(|tx: &mut Transaction| {
            tx.edit(self.id, list, &|old| edited(old, |points| _ = (*at < points.len()).then(|| points.remove(*at))));
            Ok(())
        })
    }

    /// Where in the world the pointer would take it. With a grid, it lands on that along the way it moves.
    pub fn follow(&self, eye: &CameraView, screen: glam::Vec2, is_upright: bool, grid: Option<f32>) -> Option<Vec3> {
        let (ray, start, step) = (eye.ray(screen), self.position(), grid.unwrap_or(0.01));
        let Some(axis) = self
            .axis
            .map(|axis| self.world_from_local.transform_vector3(axis).normalize())
            .or(is_upright.then_some(Vec3::Y))
        else {
            let normal = if eye.is_orthographic() { eye.forward() } else { Vec3::Y };
            let point = ray.at(ray.distance_to_plane(start, normal)?);
            return Some(start + (point.map(|it| snapped(it, step)) - start).reject_from(normal));
        };
        let along = ray.at(ray.distance_to_plane(start, ray.direction.reject_from(axis).try_normalize()?)?).dot(axis);
        let from = if axis.abs().max_element() > 0.999 && matches!(self.effect, Effect::Face | Effect::Point(_)) {
            0.0
        } else {
            start.dot(axis)
        };
        Some(start + axis * (snapped(along - from, step) + from - start.dot(axis)))
    }

    pub fn apply(&self, tx: &mut Transaction, to: Vec3) -> Result<(), EditError> {
        let (local, side) = (
            self.world_from_local.inverse().transform_point3(to).map(|it| (it * 1e3).round() / 1e3 + 0.0),
            self.axis.unwrap_or_default(),
        );
        let (reach, axis) = (local.dot(side).max(0.0), side.abs().max_position());
        match &self.effect {
            Effect::Radius(path) => tx.edit(self.id, path, &|_| Value::Float(reach)),
            Effect::Side(path) => {
                tx.edit(self.id, &[&path[..], &[Step::Index(axis)]].concat(), &|_| Value::Float(reach * 2.0))
            }
            Effect::Point(path) => tx.edit(self.id, path, &|_| local.to_value()),
            Effect::Insert(path, at) => {
                tx.edit(self.id, path, &|old| edited(old, |points| points.insert(points.len().min(*at), local)))
            }
            Effect::Face => {
                let old = tx.document().component::<Blockout>(self.id).unwrap_or_default().size[axis];
                let new = ((old + (local - self.local).dot(side)).max(0.01) * 1e3).round() / 1e3;
                // The opposite face stays where it is. The origin is in the middle of the bottom one.
                let shift = if axis == 1 { side.min(Vec3::ZERO) } else { side * 0.5 } * (new - old);
                tx.update(self.id, |it: &mut Blockout| it.size[axis] = new)?;
                tx.update(self.id, |it: &mut Transform| {
                    *it = it.moved_to(it.parent_from_local().transform_point3(shift))
                })?;
            }
        }
        Ok(())
    }
}

fn edited(list: &Value, edit: impl FnOnce(&mut Vec<Vec3>)) -> Value {
    Vec::from_value(list).map_or(list.clone(), |mut points| {
        edit(&mut points);
        points.to_value()
    })
}
