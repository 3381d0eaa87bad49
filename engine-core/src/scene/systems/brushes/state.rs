//! What is kept for each brush and patch between updates.

use std::sync::Arc;

use glam::{DAffine3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use solids::Solid;
use solids::surface::{Facet, REACH};

use super::frames::{Frame, Frames};
use super::materials::Materials;
use crate::Bounds;
use crate::document::RecordId;
use crate::level::{Brush, BrushFace, BrushRole};
use crate::material::Surface;
use crate::reflect::Value;
use crate::scene::Look;
use crate::scene::regions::Regions;

/// A brush that touches more brushes than this keeps all its faces.
const MAX_NEIGHBOURS: usize = 16_384;
/// So does one whose centre is in more boxes than this. The cost of a pile of copies grows with its square.
const MAX_PILE: usize = 256;

/// Fewer brushes than this are not worth another thread.
pub const BRUSHES_PER_THREAD: usize = 32;

/// A level's brushes and patches, as the scene has worked them out.
#[derive(Default)]
pub struct Brushes {
    /// Those that have a volume.
    pub(super) brushes: FxHashMap<RecordId, PlacedBrush>,
    pub(super) patches: FxHashMap<RecordId, PlacedPatch>,
    /// The box in the world of every brush.
    pub(super) regions: Regions,
    pub(super) cuts: Regions,
    pub(super) triggers: Regions,
    pub(super) frames: Frames,
    pub(super) materials: Materials,
    /// The entities whose materials have loaded or changed since the last update.
    pub(super) repainted: FxHashSet<RecordId>,
    pub(super) last_stamp: u64,
    /// The hierarchy's at the last update. While it stays, so does the order of all brushes.
    pub(super) shape_revision: u64,
}

pub struct PlacedBrush {
    /// The component as its record holds it.
    pub source: Value,
    pub brush: Brush,
    pub frame: Frame,
    /// In its body's space. Each face holds its index in the component.
    pub shape: Arc<Solid<usize>>,
    /// What its faces show while they have no material.
    pub grid: Arc<Surface>,
    /// `None` if it hides no faces of other brushes, and has none hidden.
    pub medium: Option<Medium>,
    /// It is new whenever something changes that the facets of this brush or of others depend on.
    pub stamp: u64,
    /// The cuts that carve it.
    pub cuts: Vec<RecordId>,
    pub carved: Carved,
    pub dressed: Dressed,
}

/// What fills a brush. Brushes of one medium hide each other's faces.
#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    Opaque,
    /// Passable, and with the surface at this address on every face, as the brushes of a pool are.
    Liquid(usize),
}

/// What shows of a brush, in its body's space.
#[derive(Default)]
pub struct Carved {
    /// A hash of all that it was made from.
    pub inputs: u64,
    pub facets: Vec<Facet>,
    /// What the facets' sources count in.
    pub cutters: Vec<Cutter>,
}

/// A cut, in the space of a brush near it.
pub struct Cutter {
    pub id: RecordId,
    pub shape: Arc<Solid<usize>>,
    pub body_from_local: DAffine3,
}

#[derive(Default)]
pub struct Dressed {
    /// A hash of the neighbours that it was smoothed with. `None` if it must be dressed again.
    pub inputs: Option<u64>,
    pub drawn: Option<Arc<Look>>,
    /// Its undrawn faces, or the volume of a cut or a trigger.
    pub undrawn: Option<Arc<Look>>,
}

pub struct PlacedPatch {
    pub source: Value,
    pub frame: Frame,
    pub is_drawn: bool,
    pub look: Arc<Look>,
}

impl PlacedBrush {
    pub fn is_cut(&self) -> bool {
        self.brush.role == BrushRole::Cut
    }

    pub fn is_carved(&self) -> bool {
        self.brush.role.is_carved()
    }

    pub fn is_smooth(&self) -> bool {
        self.brush.role.is_drawn() && self.brush.smoothing > 0.0
    }

    /// The shapes of the cuts that carve it, in its body's space.
    pub fn own_cutters(&self) -> Vec<Arc<Solid<usize>>> {
        let own = self.carved.cutters.iter().filter(|cutter| self.cuts.contains(&cutter.id));
        own.map(|cutter| cutter.shape.clone()).collect()
    }

    /// Its shape in its body's space, with what is on each face.
    pub fn solid(&self) -> Solid<BrushFace> {
        self.shape.map(|face| self.brush.faces[face.data].transformed(self.frame.body_from_local))
    }

    /// The box of its corners after `matrix`.
    pub fn bounds_in(&self, matrix: DAffine3) -> Bounds {
        self.shape.vertices().iter().map(|vertex| matrix.transform_point3(*vertex).as_vec3()).collect()
    }

    /// The box in the world within which it affects other brushes.
    pub fn region(&self) -> Bounds {
        let bounds = self.bounds_in(self.frame.world_from_body);
        let rounding = bounds.min.abs().max(bounds.max.abs()) * f32::EPSILON;
        bounds.grown(rounding + Vec3::splat(REACH as f32))
    }
}

impl Brushes {
    /// What shows on a face of a brush, or on a wall that is cut in it.
    pub(super) fn surface_of<'a>(&'a self, placed: &'a PlacedBrush, face: &BrushFace) -> &'a Arc<Surface> {
        self.materials.surface(&face.material, &face.texture).unwrap_or(&placed.grid)
    }

    /// The brushes whose boxes touch that of a brush, itself too. `None` if they are too many.
    fn near(&self, id: RecordId) -> Option<Vec<RecordId>> {
        let region = self.regions.get(id)?;
        if let Some(few) = self.regions.touching_at_most(&region, MAX_PILE) {
            return Some(few);
        }
        self.regions.touching_at_most(&Bounds::around(region.center(), Vec3::ZERO), MAX_PILE)?;
        self.regions.touching_at_most(&region, MAX_NEIGHBOURS + 1)
    }

    /// The other brushes of its body that touch a brush and pass `test`, in no order.
    pub(super) fn neighbours(&self, id: RecordId, test: impl Fn(&PlacedBrush) -> bool) -> Vec<RecordId> {
        let own = &self.brushes[&id];
        let bounds = own.shape.bounds();
        let mut near = self.near(id).unwrap_or_default();
        near.retain(|other| {
            let placed = &self.brushes[other];
            *other != id
                && placed.frame.body == own.frame.body
                && test(placed)
                && placed.shape.bounds().touches(&bounds)
        });
        near
    }

    /// The brushes that touch any of `regions`.
    pub(super) fn within(&self, regions: &[Bounds]) -> FxHashSet<RecordId> {
        // When a level opens, asking about each region would find them all several times over.
        if regions.len() >= self.brushes.len() {
            return self.brushes.keys().copied().collect();
        }
        regions.iter().flat_map(|region| self.regions.touching(region)).collect()
    }
}
