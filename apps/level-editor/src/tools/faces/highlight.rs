//! Tints and outlines what shows of faces.

use engine_core::document::Document;
use glam::{DVec3, Vec3};
use rustc_hash::FxHashSet;
use viewport::CameraView;

use crate::ops::faces::{FaceId, PlacedFace};
use crate::overlay::{Color, Overlay, Shape};
use crate::scene::World;

/// Of a larger selection, only so many are drawn.
const MAX_DRAWN: usize = 10_000;
const EDGE: Color = Color::Rgba([0, 0, 0, 130]);

pub struct Style {
    /// Light enough to judge the texture under it.
    pub tint: Color,
    pub outline: Color,
    pub width: f32,
}

struct ShownFace {
    normal: Vec3,
    triangles: Vec<[Vec3; 3]>,
    border: Vec<[Vec3; 2]>,
}

#[derive(Default)]
pub struct Highlight(Vec<ShownFace>);

/// The edges that only one of the triangles has.
fn border_of(triangles: &[[Vec3; 3]]) -> Vec<[Vec3; 2]> {
    let key = |ends: [Vec3; 2]| ends.map(|end| (end + 0.0).to_array().map(f32::to_bits));
    let edges = || triangles.iter().flat_map(|[a, b, c]| [[*a, *b], [*b, *c], [*c, *a]]);
    let all: FxHashSet<_> = edges().map(key).collect();
    edges().filter(|[from, to]| !all.contains(&key([*to, *from]))).collect()
}

impl ShownFace {
    /// A face of which nothing shows has the outline of its corners.
    fn new(world: &World, face: &PlacedFace) -> Self {
        let shown = world.level.brushes().shown_triangles(face.id.brush, face.id.index);
        let triangles: Vec<_> = shown.into_iter().map(|corners| corners.map(DVec3::as_vec3)).collect();
        let mut border = border_of(&triangles);
        if triangles.is_empty() {
            let edges = face.corners.iter().zip(face.corners.iter().cycle().skip(1));
            border.extend(edges.map(|(from, to)| [from.as_vec3(), to.as_vec3()]));
        }
        Self { normal: face.normal().as_vec3(), triangles, border }
    }

    fn is_seen_by(&self, camera: &CameraView) -> bool {
        let Some([corner, ..]) = self.triangles.first() else { return false };
        let sight = if camera.is_orthographic() { camera.forward() } else { *corner - camera.position };
        sight.dot(self.normal) < 0.0
    }
}

impl Highlight {
    pub fn of(world: &World, document: &Document, faces: &[FaceId]) -> Self {
        let placed = world.face_space().place(document, &faces[..faces.len().min(MAX_DRAWN)]);
        Self(placed.iter().map(|face| ShownFace::new(world, face)).collect())
    }

    /// Those that are turned away, or covered by other brushes, get only a thin outline.
    pub fn draw(&self, camera: &CameraView, style: &Style, overlay: &mut Overlay) {
        let mut front = Vec::new();
        let mut back = Vec::new();
        for face in &self.0 {
            if face.is_seen_by(camera) {
                let filled = |corners: &[Vec3; 3]| Shape::Polygon { corners: corners.to_vec(), color: style.tint };
                overlay.extend(face.triangles.iter().map(filled));
                front.extend(&face.border);
            } else {
                back.extend(&face.border);
            }
        }
        overlay.push(Shape::Lines { segments: back, width: style.width * 0.3, color: style.outline });
        // A dark edge keeps it clear against any texture.
        overlay.push(Shape::Lines { segments: front.clone(), width: style.width * 1.8, color: EDGE });
        overlay.push(Shape::Lines { segments: front, width: style.width, color: style.outline });
    }
}
