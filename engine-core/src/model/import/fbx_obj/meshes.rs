//! The meshes of FBX and OBJ files, as primitives.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::{Source, color, deformers, name_of, vector};
use crate::image::srgb;
use crate::material::Surface;
use crate::model::deform::Primitive;
use crate::model::{Geometry, Mesh, Topology, plain_surface};
use crate::text::UniqueNames;

/// The model's meshes. Each mesh of the file comes first with its own materials,
/// and again for each node that gives it others.
pub struct Meshes<'a> {
    pub all: Vec<Mesh>,
    surfaces: &'a [Arc<Surface>],
    /// For each mesh of the file, the material slot of each of its primitives.
    slots: Vec<Vec<usize>>,
    /// The index in `all`, by the mesh of the file and the ids of its materials.
    indices: FxHashMap<(usize, Vec<u32>), usize>,
    names: UniqueNames,
}

fn ids(materials: &ufbx::RefList<ufbx::Material>) -> Vec<u32> {
    materials.iter().map(|material| material.element.typed_id).collect()
}

/// Its own name, or else that of the first named node that shows it.
fn mesh_name(mesh: &ufbx::Mesh) -> String {
    let users = mesh.element.instances.iter().map(|node| &node.element);
    std::iter::once(&mesh.element).chain(users).map(name_of).find(|name| !name.is_empty()).unwrap_or_default()
}

impl<'a> Meshes<'a> {
    pub fn read(source: &Source, surfaces: &'a [Arc<Surface>]) -> Self {
        let mut meshes = Self {
            all: Vec::new(),
            surfaces,
            slots: Vec::new(),
            indices: FxHashMap::default(),
            names: UniqueNames::default(),
        };
        let mut groups = source.obj.map_or(&[][..], |obj| &obj.smoothing_groups);
        for given in &source.scene.meshes {
            let polygons = given.faces.iter().filter(|face| face.num_indices >= 3).count();
            let own_groups = groups.split_off(..polygons).unwrap_or_default();
            meshes.add(given, &Corners::of(source, given, own_groups));
            if given.uv_sets.len() > Geometry::UV_SETS {
                source.links.left_out.note("UV sets after the fourth");
            }
        }
        meshes
    }

    /// The material in one slot of a list of material ids.
    fn surface(&self, materials: &[u32], slot: usize) -> Arc<Surface> {
        materials.get(slot).and_then(|id| self.surfaces.get(*id as usize)).cloned().unwrap_or_else(plain_surface)
    }

    fn add(&mut self, given: &ufbx::Mesh, corners: &Corners) {
        let materials = ids(&given.materials);
        let mut primitives = Vec::new();
        let mut slots = Vec::new();
        for topology in [Topology::Triangles, Topology::Lines, Topology::Points] {
            for part in &given.material_parts {
                let (geometry, vertices) = corners.geometry(part, topology);
                if !geometry.indices.is_empty() {
                    let surface = self.surface(&materials, part.index as usize);
                    let deformation = deformers::deformation(given, &geometry, &vertices);
                    primitives.push(Primitive::new(geometry, surface, deformation));
                    slots.push(part.index as usize);
                }
            }
        }
        let name = self.names.next(&mesh_name(given), "Mesh");
        let (morph_names, weights) = deformers::shapes(given).map(|shape| (shape.name(), shape.rest_weight())).unzip();
        let mesh = Mesh { morph_names, ..Mesh::new(name, primitives, weights) };
        self.indices.insert((self.all.len(), materials), self.all.len());
        self.all.push(mesh);
        self.slots.push(slots);
    }

    /// The index of the mesh that a node shows. A copy is added if the node has materials of its own.
    pub fn of_node(&mut self, node: &ufbx::Node) -> Option<usize> {
        let given = node.mesh.as_ref()?;
        let original = given.element.typed_id as usize;
        if node.materials.is_empty() {
            return Some(original);
        }
        let key = (original, ids(&node.materials));
        if let Some(known) = self.indices.get(&key) {
            return Some(*known);
        }
        let (_, materials) = key;
        let name = self.names.next(&mesh_name(given), "Mesh");
        let mesh = &self.all[original];
        let repainted = |(primitive, slot): (&Primitive, &usize)| Primitive {
            surface: self.surface(&materials, *slot),
            ..primitive.clone()
        };
        let primitives = mesh.primitives.iter().zip(&self.slots[original]).map(repainted).collect();
        let variant =
            Mesh { morph_names: mesh.morph_names.clone(), ..Mesh::new(name, primitives, mesh.weights.clone()) };
        let index = self.all.len();
        self.all.push(variant);
        self.indices.insert((original, materials), index);
        Some(index)
    }
}

/// What each corner of a mesh's faces has.
struct Corners<'a> {
    mesh: &'a ufbx::Mesh,
    /// Empty for a mesh that is flat throughout.
    normals: Vec<Vec3>,
    colors: Vec<Vec4>,
}

/// A corner's value. `None` where it has none.
fn at<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
    values.get(*indices.get(corner)? as usize).copied()
}

fn corners_of(face: &ufbx::Face) -> std::ops::Range<usize> {
    face.index_begin as usize..face.index_begin as usize + face.num_indices as usize
}

impl<'a> Corners<'a> {
    fn of(source: &Source, mesh: &'a ufbx::Mesh, smoothing_groups: &[u32]) -> Self {
        let mut colors: Vec<_> = mesh.vertex_color.values.iter().copied().map(color).collect();
        // Scanners write an OBJ file's colours as bytes.
        let are_bytes = source.obj.is_some() && colors.iter().any(|color| color.max_element() > 2.0);
        for color in &mut colors {
            let encoded = if are_bytes { color.truncate() / 255.0 } else { color.truncate() };
            let light = if source.settings.linear_vertex_colors { encoded } else { encoded.map(srgb::decoded) };
            let linear = light.extend(color.w);
            *color = if linear.is_finite() { linear } else { Vec4::ONE };
        }
        let mut corners = Self { mesh, normals: Vec::new(), colors };
        if mesh.vertex_normal.exists || smoothing_groups.iter().any(|group| *group != 0) {
            corners.normals = corners.normals(smoothing_groups);
        }
        corners
    }

    fn position(&self, corner: usize) -> Vec3 {
        at(&self.mesh.vertex_position.values, &self.mesh.vertex_position.indices, corner).map_or(Vec3::ZERO, vector)
    }

    /// The normal of each corner. Where the file has none, it is the mean over the faces
    /// that share the vertex and the smoothing group.
    fn normals(&self, smoothing_groups: &[u32]) -> Vec<Vec3> {
        let given = &self.mesh.vertex_normal;
        let own = |corner: usize| at(&given.values, &given.indices, corner).map_or(Vec3::ZERO, vector);
        let mut normals: Vec<_> = (0..self.mesh.num_indices).map(own).collect();
        if !normals.contains(&Vec3::ZERO) {
            return normals;
        }
        let polygons = self.mesh.faces.iter().filter(|face| face.num_indices >= 3);
        let mut sums = FxHashMap::<(u32, u32), Vec3>::default();
        let mut smooth = Vec::new();
        for (face, group) in polygons.zip(smoothing_groups.iter().chain(std::iter::repeat(&0))) {
            let flat = vector(ufbx::get_weighted_face_normal(&self.mesh.vertex_position, *face)).normalize_or_zero();
            for corner in corners_of(face) {
                let key = (self.mesh.vertex_indices[corner], *group);
                if *group != 0 {
                    *sums.entry(key).or_default() += flat * self.angle_at(face, corner);
                }
                if normals[corner] == Vec3::ZERO {
                    normals[corner] = flat;
                    smooth.push((corner, key));
                }
            }
        }
        for (corner, key) in smooth {
            normals[corner] = sums.get(&key).and_then(|sum| sum.try_normalize()).unwrap_or(normals[corner]);
        }
        normals
    }

    /// The angle of a face at one corner, which is its weight in that corner's normal.
    fn angle_at(&self, face: &ufbx::Face, corner: usize) -> f32 {
        let all = corners_of(face);
        let edge = |step: usize| {
            let other = all.start + (corner - all.start + step) % all.len();
            (self.position(other) - self.position(corner)).normalize_or_zero()
        };
        edge(1).dot(edge(all.len() - 1)).clamp(-1.0, 1.0).acos()
    }

    /// The faces of one kind in a part. Also returns the mesh's own vertex for each of the geometry's.
    fn geometry(&self, part: &ufbx::MeshPart, topology: Topology) -> (Geometry, Vec<u32>) {
        let mut geometry = Geometry { topology, ..Geometry::default() };
        let mut vertices = Vec::new();
        let mut known = FxHashMap::default();
        let mut corners = Vec::new();
        for face in part.face_indices.iter().filter_map(|face| self.mesh.faces.get(*face as usize)) {
            match (topology, face.num_indices) {
                (Topology::Triangles, 3..) => {
                    ufbx::triangulate_face_vec(&mut corners, self.mesh, *face);
                }
                (Topology::Lines, 2) | (Topology::Points, 1) => {
                    corners = corners_of(face).map(|corner| corner as u32).collect();
                }
                _ => continue,
            }
            for corner in corners.iter().map(|corner| *corner as usize) {
                let index = *known.entry(self.identity(corner)).or_insert_with(|| {
                    vertices.push(self.mesh.vertex_indices[corner]);
                    self.add_vertex(&mut geometry, corner)
                });
                geometry.indices.push(index);
            }
        }
        (geometry, vertices)
    }

    /// Corners that agree in this are one vertex.
    fn identity(&self, corner: usize) -> impl Eq + std::hash::Hash + use<> {
        let index = |indices: &[u32]| indices.get(corner).copied();
        let uvs: [_; Geometry::UV_SETS] =
            std::array::from_fn(|set| index(&self.mesh.uv_sets.get(set)?.vertex_uv.indices));
        let normal = self.normals.get(corner).map(|normal| normal.to_array().map(f32::to_bits));
        (self.mesh.vertex_indices[corner], normal, uvs, index(&self.mesh.vertex_color.indices))
    }

    fn add_vertex(&self, geometry: &mut Geometry, corner: usize) -> u32 {
        geometry.positions.push(self.position(corner));
        if geometry.topology == Topology::Triangles {
            geometry.normals.extend(self.normals.get(corner));
        }
        for (uvs, set) in geometry.uvs.iter_mut().zip(&self.mesh.uv_sets) {
            let uv = at(&set.vertex_uv.values, &set.vertex_uv.indices, corner).unwrap_or_default();
            // V runs up in these formats, and down in ours.
            uvs.push(Vec2::new(uv.x as f32, 1.0 - uv.y as f32));
        }
        if self.mesh.vertex_color.exists {
            geometry.colors.push(at(&self.colors, &self.mesh.vertex_color.indices, corner).unwrap_or(Vec4::ONE));
        }
        geometry.positions.len() as u32 - 1
    }
}
