//! The flat faces that close objects where a section cuts them.
//!
//! They are real geometry. Kit pieces have no underside, so from above there are no back faces to show in their place.

mod contour;
mod fill;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use engine_core::model::{Geometry, Topology};
use engine_core::scene::Look;
use glam::{I64Vec4, Vec3};
use rustc_hash::FxHashMap;

use self::contour::{Contour, Plane};
use super::contents::Object;
use crate::camera::Section;

/// A cap is dropped when this many pictures of its scene have not shown it.
const KEPT_FOR_PICTURES: u64 = 16;
/// Planes that are equal when rounded to one part in this many share a cap.
const PLANE_PRECISION: f32 = 65_536.0;

#[derive(Clone, Debug)]
pub struct Cap {
    /// In the figure's space. Lines, if the cut encloses nothing or is too intricate to fill.
    pub geometry: Arc<Geometry>,
    /// The material slot of the first part that is cut.
    pub slot: usize,
}

/// The caps in use. Objects with one look that are cut alike share one, and so are still drawn together.
#[derive(Debug, Default)]
pub struct Caps(Mutex<Cache>);

#[derive(Debug, Default)]
struct Cache {
    /// By the look's address, and the plane in the figure's space.
    entries: FxHashMap<(usize, I64Vec4), Entry>,
    pictures: u64,
}

#[derive(Debug)]
struct Entry {
    /// Keeps the look's address from being reused.
    look: Weak<Look>,
    cap: Option<Cap>,
    last_picture: u64,
}

impl Caps {
    /// `None` if the section passes through nothing solid.
    pub fn of(&self, object: &Object, section: Section) -> Option<Cap> {
        let up = Vec3::from(object.world_from_figure.matrix3.row(1));
        let height = section.cut - object.world_from_figure.translation.y;
        let key = (Arc::as_ptr(&object.look).addr(), (up.extend(height) * PLANE_PRECISION).round().as_i64vec4());
        let mut cache = self.lock();
        let last_picture = cache.pictures;
        let entry = cache.entries.entry(key).or_insert_with(|| {
            let plane = Plane::new(up, height, &object.look.bounds());
            let cap = plane.and_then(|plane| build(&object.look.closed(), &plane));
            Entry { look: Arc::downgrade(&object.look), cap, last_picture }
        });
        entry.last_picture = last_picture;
        entry.cap.clone()
    }

    /// Counts a picture, and drops the caps that are out of use.
    pub fn sweep(&self) {
        let mut cache = self.lock();
        cache.pictures += 1;
        let oldest = cache.pictures.saturating_sub(KEPT_FOR_PICTURES);
        cache.entries.retain(|_, entry| entry.last_picture >= oldest && entry.look.strong_count() > 0);
    }

    fn lock(&self) -> MutexGuard<'_, Cache> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn build(look: &Look, plane: &Plane) -> Option<Cap> {
    let contour = Contour::of(look, plane)?;
    let triangles = contour.closed().and_then(|segments| fill::triangles(&segments));
    let (topology, points) = match triangles {
        Some(corners) if !corners.is_empty() => (Topology::Triangles, corners),
        _ => (Topology::Lines, contour.segments.as_flattened().iter().map(|end| end.as_dvec2()).collect()),
    };
    let geometry = Geometry {
        topology,
        indices: (0..points.len() as u32).collect(),
        positions: points.into_iter().map(|point| plane.position_of(point)).collect(),
        ..Geometry::default()
    };
    Some(Cap { geometry: Arc::new(geometry), slot: contour.slot })
}
