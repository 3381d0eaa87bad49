//! What tools and games ask about brushes. Points and boxes are in the world.

use glam::{DVec3, UVec2};
use solids::Solid;
use solids::surface::{Facet, Source};

use super::materials::texture_size;
use super::state::{Brushes, PlacedBrush};
use crate::Bounds;
use crate::assets::AssetRef;
use crate::document::RecordId;
use crate::level::{Brush, BrushFace, UvMapping};
use crate::reflect::Name;

/// Where a ray meets a face of a brush.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FaceHit {
    /// The brush that has the face. On the wall of a live cut, that is the cut.
    pub entity: RecordId,
    /// Its index in that brush's faces.
    pub face: usize,
    /// In lengths of the ray's direction.
    pub distance: f64,
    /// Where the ray meets it.
    pub point: DVec3,
    /// It faces the ray's side.
    pub normal: DVec3,
}

fn triangles_of(facet: &Facet) -> impl Iterator<Item = [DVec3; 3]> {
    facet.triangles.iter().map(|triangle| triangle.map(|corner| facet.positions[corner as usize]))
}

/// How far along a ray it meets the front of a facet.
fn distance_to(facet: &Facet, origin: DVec3, direction: DVec3) -> Option<f64> {
    let approach = facet.normal.dot(direction);
    let distance = facet.normal.dot(*facet.positions.first()? - origin) / approach;
    let point = origin + direction * distance;
    let is_left_of = |from: DVec3, to: DVec3| {
        (to - from).cross(point - from).dot(facet.normal) >= -solids::TOLERANCE * from.distance(to)
    };
    let holds_point = |[a, b, c]: [DVec3; 3]| is_left_of(a, b) && is_left_of(b, c) && is_left_of(c, a);
    (approach < 0.0 && distance >= 0.0 && triangles_of(facet).any(holds_point)).then_some(distance)
}

/// The entity that a facet of the brush `id` comes from, and the index of its face there.
fn source_of(id: RecordId, placed: &PlacedBrush, facet: &Facet) -> (RecordId, usize) {
    match facet.source {
        Source::Own { face } => (id, placed.shape.faces()[face].data),
        Source::Cutter { cutter, face } => {
            let cutter = &placed.carved.cutters[cutter];
            (cutter.id, cutter.shape.faces()[face].data)
        }
    }
}

fn narrowed(bounds: solids::Bounds) -> Bounds {
    Bounds { min: bounds.min.as_vec3(), max: bounds.max.as_vec3() }
}

impl Brushes {
    /// The face that a ray meets first, of what shows of the brush `picked`.
    pub fn face_at(&self, picked: RecordId, origin: DVec3, direction: DVec3) -> Option<FaceHit> {
        let placed = self.brushes.get(&picked)?;
        let body_from_world = placed.frame.world_from_body.inverse();
        let start = body_from_world.transform_point3(origin);
        let way = body_from_world.transform_vector3(direction);
        let hits = placed.carved.facets.iter().filter_map(|facet| Some((distance_to(facet, start, way)?, facet)));
        let (distance, normal, (entity, face)) = match hits.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((distance, facet)) => (distance, facet.normal, source_of(picked, placed, facet)),
            None if placed.is_carved() => return None,
            None => {
                let hit = placed.shape.hit(start, way)?;
                let face = &placed.shape.faces()[hit.face];
                (hit.distance, face.plane.normal, (picked, face.data))
            }
        };
        let normal = (body_from_world.matrix3.transpose() * normal).normalize_or(normal);
        Some(FaceHit { entity, face, distance, point: origin + direction * distance, normal })
    }

    /// What shows of a face. For a cut, that is the walls that it leaves in other brushes, and for a trigger the whole.
    pub fn shown_triangles(&self, entity: RecordId, face: usize) -> Vec<[DVec3; 3]> {
        let Some(own) = self.brushes.get(&entity) else { return Vec::new() };
        let placed_in_world = |placed: &PlacedBrush, triangle: [DVec3; 3]| {
            triangle.map(|corner| placed.frame.world_from_body.transform_point3(corner))
        };
        let mut triangles = Vec::new();
        let holders = if own.is_cut() { self.regions.neighbours_of(entity) } else { vec![entity] };
        for id in holders {
            let placed = &self.brushes[&id];
            let facets = placed.carved.facets.iter().filter(|facet| source_of(id, placed, facet) == (entity, face));
            triangles.extend(facets.flat_map(triangles_of).map(|triangle| placed_in_world(placed, triangle)));
        }
        if triangles.is_empty()
            && !own.is_carved()
            && let Some(index) = own.shape.faces().iter().position(|own| own.data == face)
        {
            let corners = Vec::from_iter(own.shape.corners(index));
            let fan = corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]);
            triangles.extend(fan.map(|triangle| placed_in_world(own, triangle)));
        }
        triangles
    }

    /// A brush in the world, with what is on each face. `None` if it has no volume.
    pub fn solid(&self, id: RecordId) -> Option<Solid<BrushFace>> {
        let placed = self.brushes.get(&id)?;
        Brush::transform_solid(&placed.solid(), placed.frame.world_from_body).ok()
    }

    /// The brushes of any role whose boxes touch `bounds`, by id.
    pub fn touching(&self, bounds: solids::Bounds) -> Vec<RecordId> {
        let mut found = self.regions.touching(&narrowed(bounds));
        found.sort_unstable();
        found
    }

    /// Each cut and carvable brush that share a volume, of which `id` is one. Their places in the tree do not count.
    pub fn cut_overlaps(&self, id: RecordId) -> Vec<(RecordId, RecordId)> {
        let Some((placed, region)) = self.brushes.get(&id).zip(self.regions.get(id)) else { return Vec::new() };
        let mut pairs: Vec<_> = if placed.is_cut() {
            self.regions.touching(&region).into_iter().map(|brush| (id, brush)).collect()
        } else {
            self.cuts.touching(&region).into_iter().map(|cut| (cut, id)).collect()
        };
        pairs.retain(|(cut, brush)| {
            self.brushes[brush].is_carved()
                && self.world_shape(*cut).zip(self.world_shape(*brush)).is_some_and(|(cut, brush)| cut.overlaps(&brush))
        });
        pairs
    }

    /// The triggers whose boxes touch `bounds`, each with its shape, in no order.
    pub(crate) fn triggers_near(&self, bounds: &Bounds) -> impl Iterator<Item = (RecordId, Solid<usize>)> {
        self.triggers.touching(bounds).into_iter().filter_map(|id| Some((id, self.world_shape(id)?)))
    }

    fn world_shape(&self, id: RecordId) -> Option<Solid<usize>> {
        let placed = self.brushes.get(&id)?;
        placed.shape.transformed(placed.frame.world_from_body).ok()
    }

    /// The shape of every brush that has a volume, by id.
    pub(crate) fn world_shapes(&self) -> impl Iterator<Item = Solid<usize>> {
        let mut ids = Vec::from_iter(self.brushes.keys().copied());
        ids.sort_unstable();
        ids.into_iter().filter_map(|id| self.world_shape(id))
    }

    /// The size that a mapping in texels goes by, for a material that some face wears.
    pub fn texture_size(&self, material: &AssetRef) -> UVec2 {
        let surface = self.materials.surface(material, &Name::default());
        surface.map_or(UvMapping::PLACEHOLDER_SIZE, |surface| texture_size(surface))
    }
}
