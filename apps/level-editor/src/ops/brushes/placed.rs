//! Reading a brush into the world's space, and writing it back.

use authoring::{EditError, Transaction};
use engine_core::document::{Component, Document, Record, RecordId};
use engine_core::level::{Brush, BrushFace, BrushRole, CutsOutside, Hierarchy, Layer, Transform};
use engine_core::solids::{Bounds, Error, Solid};
use glam::{DAffine3, DVec3};

/// Its planes and its faces' mappings are in the world's space.
pub type WorldSolid = Solid<BrushFace>;

/// Brushes with their new shapes.
pub type Reshaped<'a> = Vec<(&'a PlacedBrush, WorldSolid)>;

/// The grid that an origin is put on where the user's is not known, in metres.
pub(super) const ORIGIN_GRID: f64 = 1.0;
/// The grid is halved at most this often in the search for an origin.
const MAX_HALVINGS: i32 = 6;

pub fn refusal(error: Error) -> EditError {
    EditError(format!("A brush cannot take that shape: {error}"))
}

pub fn bounds_of<'a>(solids: impl IntoIterator<Item = &'a WorldSolid>) -> Bounds {
    Bounds::of(solids.into_iter().flat_map(|solid| solid.vertices().iter().copied()))
}

pub fn write_all(tx: &mut Transaction, reshaped: &Reshaped) -> Result<(), EditError> {
    for (brush, solid) in reshaped {
        brush.write(tx, solid)?;
    }
    Ok(())
}

/// A brush as it lies in the world.
#[derive(Clone, Debug)]
pub struct PlacedBrush {
    pub id: RecordId,
    pub role: BrushRole,
    pub solid: WorldSolid,
    pub(super) world_from_local: DAffine3,
    pub(super) world_from_parent: DAffine3,
    /// The entity is a brush and no more: nothing else depends on where its origin is.
    pub(super) is_bare: bool,
}

impl PlacedBrush {
    /// `None` if the entity has no brush, or one without a volume.
    pub fn of(document: &Document, hierarchy: &Hierarchy, id: RecordId) -> Option<Self> {
        let record = document.record(id)?;
        let brush: Brush = record.component()?;
        let world_from_local = hierarchy.exact_world_from_local(document, id);
        let transform: Transform = record.component().unwrap_or_default();
        Some(Self {
            id,
            role: brush.role,
            solid: brush.world_solid(world_from_local).ok()?,
            world_from_local,
            world_from_parent: world_from_local * transform.exact_parent_from_local().inverse(),
            is_bare: has_only(document, record, &[Brush::NAME]) && !hierarchy.has_children(id),
        })
    }

    /// Those of `ids` that are brushes.
    pub fn all(document: &Document, hierarchy: &Hierarchy, ids: impl IntoIterator<Item = RecordId>) -> Vec<Self> {
        ids.into_iter().filter_map(|id| Self::of(document, hierarchy, id)).collect()
    }

    pub fn is_cut(&self) -> bool {
        self.role == BrushRole::Cut
    }

    /// Stores a new shape. Its textures stay where they are in the world, and an origin that it has left follows it.
    pub fn write(&self, tx: &mut Transaction, solid: &WorldSolid) -> Result<(), EditError> {
        let old = tx.document().record(self.id).ok_or("It no longer exists")?;
        let reach = solid.bounds().grown(solid.bounds().size().max_element() * 0.1);
        let origin = self.world_from_local.translation;
        let has_left_origin = origin.clamp(reach.min, reach.max) != origin;
        let new = if has_left_origin && self.is_bare && old.instance().is_none() {
            centred(old, self.world_from_parent, solid, ORIGIN_GRID)?
        } else {
            with_solid(old, self.world_from_local, solid)?
        };
        tx.insert(self.id, new);
        Ok(())
    }

    /// As [`Self::write`], but a bare brush always gets another origin.
    pub(super) fn write_with_new_origin(&self, tx: &mut Transaction, solid: &WorldSolid) -> Result<(), EditError> {
        let old = tx.document().record(self.id).ok_or("It no longer exists")?;
        let bounds = solid.bounds();
        let mut origins = [origin_within(bounds, ORIGIN_GRID), bounds.min, bounds.max].into_iter();
        match origins.find(|origin| origin.distance(self.world_from_local.translation) > 1e-3) {
            Some(origin) if self.is_bare && old.instance().is_none() => {
                let new = with_origin(old, self.world_from_parent, solid, origin)?;
                tx.insert(self.id, new);
                Ok(())
            }
            _ => self.write(tx, solid),
        }
    }
}

/// Whether an entity has no components but its place, its layer, the reach of its cuts and `others`.
pub(super) fn has_only(document: &Document, record: &Record, others: &[&str]) -> bool {
    let is_listed =
        |name: &str| [Transform::NAME, Layer::NAME, CutsOutside::NAME].contains(&name) || others.contains(&name);
    record.iter().all(|(name, _)| is_listed(name) || !document.format().is_component(name))
}

pub(super) fn with_solid(record: &Record, world_from_local: DAffine3, solid: &WorldSolid) -> Result<Record, EditError> {
    let old: Brush = record.component().unwrap_or_default();
    let new = old.with_world_solid(solid, world_from_local).map_err(refusal)?;
    Ok(record.updated(|brush: &mut Brush| *brush = new))
}

/// `record` with this shape, and with its origin on the grid in the middle of that.
pub(super) fn centred(
    record: &Record,
    world_from_parent: DAffine3,
    solid: &WorldSolid,
    grid: f64,
) -> Result<Record, EditError> {
    with_origin(record, world_from_parent, solid, origin_within(solid.bounds(), grid))
}

fn with_origin(
    record: &Record,
    world_from_parent: DAffine3,
    solid: &WorldSolid,
    origin: DVec3,
) -> Result<Record, EditError> {
    let position = world_from_parent.inverse().transform_point3(origin);
    let transform = record.component::<Transform>().unwrap_or_default().moved_to(position.as_vec3());
    let moved = record.updated(|stored: &mut Transform| *stored = transform);
    with_solid(&moved, world_from_parent * transform.exact_parent_from_local(), solid)
}

/// The point of the grid that is nearest to the middle of a box. One that lies between its lines halves the grid.
pub(super) fn origin_within(bounds: Bounds, grid: f64) -> DVec3 {
    let reach = bounds.grown(1e-6);
    DVec3::from_array(std::array::from_fn(|axis| {
        let middle = bounds.center()[axis];
        let steps = (0..=MAX_HALVINGS).map(|halvings| grid / 2_f64.powi(halvings));
        let mut points = steps.map(|step| (middle / step).round_ties_even() * step);
        points.find(|point| (reach.min[axis]..=reach.max[axis]).contains(point)).unwrap_or(middle)
    }))
}
