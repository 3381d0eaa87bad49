//! A level's brushes, blockouts and patches, as a map holds them.

use std::sync::Arc;

use engine_core::assets::{AssetId, AssetRef, Catalog, Load, Sources};
use engine_core::document::{Document, Record, RecordId};
use engine_core::image::ImageCache;
use engine_core::level::{Blockout, Brush, BrushFace, BrushRole, Hierarchy, Patch, UvMapping, cuts_that_carve};
use engine_core::material::LoadedMaterial;
use engine_core::reflect::Name;
use engine_core::scene::{Brushes, texture_size};
use engine_core::solids::{Bounds, Error, Plane, Solid};
use glam::{DAffine3, DVec3, UVec2};
use quake_formats::map::{self, Axis, ControlPoint, Projection, Surface};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::maps::space::{Units, z_up};
use crate::maps::texture_names;
use crate::maps::tools::{self, Family, NO_TEXTURE, Purpose};

pub fn has_shape(record: &Record) -> bool {
    record.has::<Brush>() || record.has::<Blockout>() || record.has::<Patch>()
}

/// What one entity comes to.
#[derive(Default)]
pub struct Shapes {
    pub brushes: Vec<map::Brush>,
    pub patch: Option<map::Patch>,
    /// Its textures make it a liquid.
    pub is_liquid: bool,
    /// Its own textures make it neither drawn nor solid, as a hint's do.
    pub is_compiler_tool: bool,
    /// Its textures and its entity's class give it its role.
    pub is_told: bool,
}

pub struct Geometry<'a> {
    level: &'a Document,
    hierarchy: &'a Hierarchy,
    catalog: &'a Arc<Catalog>,
    brushes: Brushes,
    cuts: FxHashSet<RecordId>,
    family: Family,
    pub units: Units,
    /// The size of the texture of each material that a blockout wears.
    blockout_sizes: FxHashMap<AssetId, UVec2>,
}

impl<'a> Geometry<'a> {
    pub fn new(
        level: &'a Document,
        hierarchy: &'a Hierarchy,
        catalog: &'a Arc<Catalog>,
        family: Family,
        units: Units,
    ) -> Self {
        let brushes = Brushes::of(level, hierarchy, catalog.clone());
        let cuts = level.all::<Brush>().filter(|(_, brush)| brush.role == BrushRole::Cut).map(|(id, _)| id).collect();
        Self { level, hierarchy, catalog, brushes, cuts, family, units, blockout_sizes: FxHashMap::default() }
    }

    /// `class` is that of the entity that will hold them, if any.
    pub fn shapes(
        &mut self,
        id: RecordId,
        record: &Record,
        world_from_local: DAffine3,
        class: &str,
    ) -> Result<Shapes, Error> {
        let mut shapes = Shapes::default();
        if let Some(brush) = record.component::<Brush>() {
            let purposes: Vec<_> = brush.faces.iter().map(|face| self.purpose(face)).collect();
            shapes.is_liquid = purposes.contains(&Purpose::Liquid);
            shapes.is_compiler_tool = tools::role("", &purposes) == BrushRole::Trigger;
            shapes.is_told = tools::role(class, &purposes) == brush.role;
            for piece in self.pieces(id, &brush, world_from_local)? {
                self.add_solid(&piece, brush.role, shapes.is_told, &mut shapes.brushes)?;
            }
        }
        if let Some(blockout) = record.component::<Blockout>() {
            let size = self.blockout_texture_size(&blockout.material);
            for solid in blockout.solids(world_from_local)? {
                let solid = solid.map(|face| BrushFace { uv: face.data.uv.in_texels(size), ..face.data.clone() });
                self.add_solid(&solid, BrushRole::Solid, true, &mut shapes.brushes)?;
            }
        }
        if let Some(patch) = record.component::<Patch>() {
            shapes.patch = Some(self.patch(&patch, world_from_local)?);
        }
        Ok(shapes)
    }

    /// The role that a brush would have in an entity of `class`, with its own textures.
    pub fn role_in(&self, class: &str, brush: &Brush) -> BrushRole {
        tools::role(class, &Vec::from_iter(brush.faces.iter().map(|face| self.purpose(face))))
    }

    /// What live cuts leave of a brush, in the world.
    fn pieces(&self, id: RecordId, brush: &Brush, world_from_local: DAffine3) -> Result<Vec<Solid<BrushFace>>, Error> {
        if brush.role == BrushRole::Cut {
            return Ok(Vec::new());
        }
        let whole = brush.world_solid(world_from_local)?;
        let mut pieces = vec![whole.clone()];
        if !brush.role.is_carved() {
            return Ok(pieces);
        }
        let near = self.brushes.touching(whole.bounds()).into_iter().filter(|other| self.cuts.contains(other));
        for cut in cuts_that_carve(self.level, self.hierarchy, id, near) {
            let Some(cutter) = self.brushes.solid(cut) else { continue };
            let hole = cutter.map(|face| face.data.as_wall_in(&whole));
            pieces = pieces.iter().map(|piece| piece.subtract(&hole)).collect::<Result<Vec<_>, _>>()?.concat();
        }
        Ok(pieces)
    }

    fn blockout_texture_size(&mut self, material: &AssetRef) -> UVec2 {
        let load = || {
            let sources = Sources { catalog: self.catalog.clone(), images: Some(ImageCache::default()) };
            let loaded = self.catalog.file(material.id).and_then(|file| LoadedMaterial::load(&file, &sources).ok());
            loaded.map_or(UvMapping::PLACEHOLDER_SIZE, |loaded| texture_size(&loaded.surface))
        };
        *self.blockout_sizes.entry(material.id).or_insert_with(load)
    }

    fn material_name(&self, material: &AssetRef) -> Name {
        let path =
            self.catalog.entry(material.id).map(|entry| &entry.path).or(self.level.asset_paths.get(&material.id));
        match (material.split_part(), path) {
            (Some((_, name)), _) => name.into(),
            (None, Some(path)) => texture_names::name_of(path).into(),
            (None, None) => NO_TEXTURE.into(),
        }
    }

    fn texture_name(&self, texture: &Name, material: &AssetRef) -> Name {
        if texture.is_empty() { self.material_name(material) } else { texture.clone() }
    }

    fn purpose(&self, face: &BrushFace) -> Purpose {
        self.family.purpose(&self.texture_name(&face.texture, &face.material), surface_of(face))
    }

    /// `is_told` says that the brush's textures and class give it its role as they are.
    fn add_solid(
        &self,
        solid: &Solid<BrushFace>,
        role: BrushRole,
        is_told: bool,
        brushes: &mut Vec<map::Brush>,
    ) -> Result<(), Error> {
        for part in compilable_parts(solid.clone())? {
            let face = |index| self.face(&part, index, role, is_told);
            brushes.push(map::Brush { line: 0, faces: (0..part.faces().len()).map(face).collect() });
        }
        Ok(())
    }

    fn face(&self, solid: &Solid<BrushFace>, index: usize, role: BrushRole, is_told: bool) -> map::Face {
        let own = &solid.faces()[index].data;
        let mut texture = self.texture_name(&own.texture, &own.material);
        let mut surface = surface_of(own);
        let is_named_drawn = self.purpose(own).is_drawn();
        let needs_tool = match role {
            BrushRole::Trigger | BrushRole::Undrawn => !is_told || texture == NO_TEXTURE,
            _ => own.undrawn && is_named_drawn,
        };
        if needs_tool {
            texture = self.family.tool_for(role).into();
        } else if role.is_drawn() && !own.undrawn && !is_named_drawn {
            texture = self.material_name(&own.material);
            surface = Surface::default();
        }
        let size = if needs_tool { UvMapping::PLACEHOLDER_SIZE } else { self.brushes.texture_size(&own.material) };
        let uv = own.uv.in_texels(size);
        let axis = |per_metre: DVec3, offset| Axis { gradient: z_up(per_metre) / self.units.per_metre(), offset };
        let projection = Projection { axes: [axis(uv.u, uv.offset.x), axis(uv.v, uv.offset.y)], is_in_repeats: false };
        map::Face { points: self.plane_points(solid, index), texture, projection, surface }
    }

    /// Three corners of a face that are far apart, so that a face on the grid has whole numbers.
    fn plane_points(&self, solid: &Solid<BrushFace>, index: usize) -> [DVec3; 3] {
        // Compilers take a smaller triangle for a line.
        const LEAST_SPAN: f64 = 0.25;
        let plane = solid.faces()[index].plane;
        let normal = z_up(plane.normal);
        let corners: Vec<_> = solid.corners(index).map(|corner| self.units.to_map(plane.project(corner))).collect();
        let first = corners[0];
        let farthest = |measure: &dyn Fn(DVec3) -> f64| {
            let offsets = corners.iter().map(|corner| *corner - first);
            offsets.max_by(|a, b| measure(*a).total_cmp(&measure(*b))).unwrap_or_default()
        };
        let mut along = farthest(&DVec3::length);
        let direction = along.normalize_or(normal.any_orthonormal_vector());
        let mut across = farthest(&|offset| offset.cross(direction).length());
        if across.cross(direction).length() < LEAST_SPAN {
            along = direction.reject_from_normalized(normal).normalize_or(direction) * 64.0;
            across = normal.cross(along);
        }
        let [a, b, c] = [first, first + along, first + across].map(|point| point.map(without_noise));
        if map::normal_of([a, b, c]).dot(normal) > 0.0 { [a, b, c] } else { [a, c, b] }
    }

    fn patch(&self, patch: &Patch, world_from_local: DAffine3) -> Result<map::Patch, Error> {
        patch.mesh()?;
        let columns = patch.columns as usize;
        let placed = |local: DVec3| self.units.to_map(world_from_local.transform_point3(local)).map(without_noise);
        let mut points: Vec<_> =
            patch.points.iter().map(|it| ControlPoint { position: placed(it.position), uv: it.uv }).collect();
        if world_from_local.matrix3.determinant() < 0.0 {
            for row in points.chunks_mut(columns) {
                row.reverse();
            }
        }
        let surface = Surface { contents: patch.contents as u32, flags: patch.flags as u32, value: patch.value as i32 };
        let mut texture = self.texture_name(&patch.texture, &patch.material);
        if patch.undrawn && self.family.purpose(&texture, surface).is_drawn() {
            texture = self.family.tool_for(BrushRole::Undrawn).into();
        }
        Ok(map::Patch { line: 0, texture, surface, columns, points })
    }
}

/// Halves a solid until `qbsp` takes each part. It has room for 128 faces with its own bevels, and for 64 corners of each.
fn compilable_parts(solid: Solid<BrushFace>) -> Result<Vec<Solid<BrushFace>>, Error> {
    const MAX_FACES: usize = 72;
    const MAX_CORNERS: usize = 56;
    const MAX_HALVINGS: usize = 10;
    let mut parts = Vec::new();
    let mut waiting = vec![(solid, 0)];
    while let Some((solid, halvings)) = waiting.pop() {
        let crowded = solid.faces().iter().position(|face| face.corners.len() > MAX_CORNERS);
        if halvings == MAX_HALVINGS || (crowded.is_none() && solid.faces().len() <= MAX_FACES) {
            parts.push(solid);
            continue;
        }
        let bounds = crowded.map_or(solid.bounds(), |face| Bounds::of(solid.corners(face)));
        let normal = DVec3::AXES[bounds.size().max_position()];
        let plane = Plane::through(bounds.center(), normal).ok_or(Error::NotFinite)?;
        let model = &solid.best_match(&plane).data;
        let inner = BrushFace { plane, uv: UvMapping::aligned(normal), ..model.clone() };
        let (behind, in_front) = solid.split(plane, inner)?;
        waiting.extend(in_front.into_iter().chain(behind).map(|half| (half, halvings + 1)));
    }
    Ok(parts)
}

fn surface_of(face: &BrushFace) -> Surface {
    Surface { contents: face.contents as u32, flags: face.flags as u32, value: face.value as i32 }
}

fn without_noise(units: f64) -> f64 {
    let short = (units * 1e3).round() / 1e3;
    if (short - units).abs() < 1e-7 { short } else { units }
}
