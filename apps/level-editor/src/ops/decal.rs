//! New decals, and sticking one on a surface.

use engine_core::assets::{AssetKind, AssetRef, Catalog};
use engine_core::document::Record;
use engine_core::level::{Decal, Transform};
use glam::{Mat3, Quat, UVec2, Vec2, Vec3};

use super::to_millimetres;

/// A surface whose normal is more upright than this is a floor or a ceiling, on which no way is up.
const LEVEL: f32 = 0.95;

/// Named after its material, and a metre along the longer side of `picture`.
pub fn new(catalog: &Catalog, material: AssetRef, picture: Option<UVec2>) -> Record {
    let name = catalog.entry(material.id).map_or("Decal", |entry| AssetKind::title(&entry.path));
    let picture = picture.map_or(Vec2::ONE, |size| size.as_vec2());
    let across = (picture / picture.max_element()).map(to_millimetres).max(Vec2::splat(0.01));
    let decal = Decal { material, size: across.extend(Decal::default().size.z), ..Decal::default() };
    Record::default().with_name(name).with_component(&decal)
}

/// Facing the surface, and upright. On a floor it is turned by quarters, to read rightly for a viewer with this `right`.
fn orientation_on(normal: Vec3, right: Vec3) -> Quat {
    let across = if normal.y.abs() < LEVEL {
        Vec3::Y.cross(normal)
    } else if right.x.abs() >= right.z.abs() {
        (Vec3::X * right.x.signum()).reject_from(normal)
    } else {
        (Vec3::Z * right.z.signum()).reject_from(normal)
    };
    let across = across.normalize_or(Vec3::X);
    Quat::from_mat3(&Mat3::from_cols(across, normal.cross(across), normal)).normalize()
}

pub fn place_on(point: Vec3, normal: Vec3, right: Vec3) -> Transform {
    // Adding zero keeps −0 out of the file.
    Transform::at(point.map(to_millimetres) + 0.0).turned_to(orientation_on(normal, right))
}

/// Turns a decal with these `axes` to face another surface. One that was askew stays so.
pub fn turn_onto(axes: Quat, normal: Vec3) -> Quat {
    let right = axes * Vec3::X;
    orientation_on(normal, right) * orientation_on(axes * Vec3::Z, right).inverse()
}
