//! What new faces show.

use engine_core::level::{BrushFace, BrushRole, UvMapping};
use engine_core::solids::Plane;

use super::placed::WorldSolid;

/// A face with no material. A cut's is seen from within.
pub fn plain_face(plane: Plane, role: BrushRole) -> BrushFace {
    let face = BrushFace::on(plane);
    if role == BrushRole::Cut { seen_from_behind(&face) } else { face }
}

/// With its texture mirrored, so that it reads the right way from the other side.
pub(super) fn seen_from_behind(face: &BrushFace) -> BrushFace {
    let mut uv = face.uv;
    if face.plane.normal.y.abs() > 0.9999 {
        uv.v = -uv.v;
        uv.offset.y = -uv.offset.y;
    } else {
        uv.u = -uv.u;
        uv.offset.x = -uv.offset.x;
    }
    BrushFace { uv, ..face.clone() }
}

/// Lays the texture afresh, at its old size, on each face that has turned by more than `degrees` from the one that it
/// was copied from. It would be stretched there.
pub(super) fn realigned(solid: &WorldSolid, degrees: f64) -> WorldSolid {
    solid.map(|face| {
        let old = &face.data;
        if old.plane.normal.angle_between(face.plane.normal).to_degrees() <= degrees {
            return old.clone();
        }
        let side = old.uv.v.cross(old.uv.u).dot(old.plane.normal).signum();
        let aligned = UvMapping::aligned(face.plane.normal * side);
        let uv = UvMapping { u: aligned.u * old.uv.u.length(), v: aligned.v * old.uv.v.length(), ..old.uv };
        BrushFace { plane: face.plane, uv, ..old.clone() }
    })
}
