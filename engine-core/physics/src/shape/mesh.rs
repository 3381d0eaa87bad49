//! Indexed triangles.

use glam::Vec3;

/// Indexed triangles. Seen from outside, their corners run anticlockwise.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// The triangles that have an area and finite corners, and only the vertices that those use.
    pub(crate) fn cleaned(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        let mut mesh = Self::default();
        let mut new_indices = vec![None; vertices.len()];
        for triangle in triangles {
            let [Some(&a), Some(&b), Some(&c)] = triangle.map(|index| vertices.get(index as usize)) else { continue };
            if !(b - a).cross(c - a).length_squared().is_normal() {
                continue;
            }
            let renumbered = triangle.map(|index| {
                *new_indices[index as usize].get_or_insert_with(|| {
                    mesh.vertices.push(vertices[index as usize]);
                    mesh.vertices.len() as u32 - 1
                })
            });
            mesh.triangles.push(renumbered);
        }
        mesh
    }

    pub(crate) fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|index| self.vertices[index as usize])
    }

    /// Whether each edge is run along as often one way as the other, around a volume.
    pub(crate) fn is_closed(&self) -> bool {
        let is_whole = self.triangles.as_flattened().iter().all(|index| (*index as usize) < self.vertices.len());
        let mut edges: Vec<_> = self.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        let mut reversed: Vec<_> = edges.iter().map(|&(from, to)| (to, from)).collect();
        edges.sort_unstable();
        reversed.sort_unstable();
        is_whole && edges == reversed && self.volume() > 0.0
    }

    /// The volume inside, if the mesh is closed.
    pub fn volume(&self) -> f32 {
        let Some(&apex) = self.vertices.first() else { return 0.0 };
        let tetrahedron = |triangle| {
            let [a, b, c] = self.corners(triangle).map(|corner| corner - apex);
            a.dot(b.cross(c)) / 6.0
        };
        (0..self.triangles.len()).map(tetrahedron).sum()
    }
}
