//! The built-in shapes. Each fits a one-metre cube around its origin.

use std::f32::consts::PI;
use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec3, vec2, vec3};

use super::{Figure, Geometry};
use crate::Reflect;
use crate::material::Surface;

/// A built-in shape, a metre across.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
pub enum Shape {
    /// A box, a metre on each side.
    #[default]
    Cube,
    /// A ball, a metre across.
    Sphere,
    /// A flat square that faces up.
    Plane,
    /// An upright cylinder, a metre tall and a metre across.
    Cylinder,
    /// A wedge that rises towards −Z.
    Ramp,
}

const QUAD_UVS: [Vec2; 4] = [vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0), vec2(0.0, 0.0)];

impl Shape {
    /// Every shape, in the order of the variants.
    pub const ALL: [Self; 5] = [Self::Cube, Self::Sphere, Self::Plane, Self::Cylinder, Self::Ramp];

    /// The shape with a plain grey material. It is built once, and shared.
    pub fn figure(self) -> &'static Arc<Figure> {
        static FIGURES: LazyLock<[Arc<Figure>; 5]> = LazyLock::new(|| {
            let surface = Surface::clone(&super::plain_surface());
            Shape::ALL.map(|shape| Arc::new(Figure::single(shape.geometry(), surface.clone())))
        });
        &FIGURES[self as usize]
    }

    /// Builds the shape's triangles, with normals and UVs.
    pub fn geometry(self) -> Geometry {
        let mut geometry = Geometry::default();
        match self {
            Self::Cube => add_cube(&mut geometry),
            Self::Sphere => add_sphere(&mut geometry),
            Self::Plane => add_rectangle(&mut geometry, Vec3::ZERO, Vec3::X, Vec3::NEG_Z),
            Self::Cylinder => add_cylinder(&mut geometry),
            Self::Ramp => add_ramp(&mut geometry),
        }
        geometry
    }
}

/// Adds a face of three or four corners.
fn add_polygon(geometry: &mut Geometry, corners: &[Vec3]) {
    let corners: Vec<_> = corners.iter().copied().zip(QUAD_UVS).collect();
    geometry.add_face(&corners);
}

/// `right` and `up` are its sides, as seen from the front.
fn add_rectangle(geometry: &mut Geometry, center: Vec3, right: Vec3, up: Vec3) {
    add_polygon(geometry, &QUAD_UVS.map(|uv| center + right * (uv.x - 0.5) + up * (0.5 - uv.y)));
}

fn add_cube(geometry: &mut Geometry) {
    for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
        add_rectangle(geometry, normal * 0.5, up.cross(normal), up);
    }
}

/// Adds the slope, the bottom, the back and the two sides.
fn add_ramp(geometry: &mut Geometry) {
    add_rectangle(geometry, Vec3::ZERO, Vec3::X, vec3(0.0, 1.0, -1.0));
    add_rectangle(geometry, Vec3::NEG_Y * 0.5, Vec3::X, Vec3::Z);
    add_rectangle(geometry, Vec3::NEG_Z * 0.5, Vec3::NEG_X, Vec3::Y);
    add_polygon(geometry, &[vec3(0.5, -0.5, 0.5), vec3(0.5, -0.5, -0.5), vec3(0.5, 0.5, -0.5)]);
    add_polygon(geometry, &[vec3(-0.5, 0.5, -0.5), vec3(-0.5, -0.5, -0.5), vec3(-0.5, -0.5, 0.5)]);
}

fn add_sphere(geometry: &mut Geometry) {
    const RINGS: u32 = 24;
    let normals = (0..=RINGS).map(|ring| Vec2::from((ring as f32 * PI / RINGS as f32).sin_cos()));
    let profile: Vec<_> = normals.map(|normal| (normal * 0.5, normal)).collect();
    geometry.add_lathe(&profile, 2 * RINGS);
}

fn add_cylinder(geometry: &mut Geometry) {
    let outline = [vec2(0.0, 0.5), vec2(0.5, 0.5), vec2(0.5, -0.5), vec2(0.0, -0.5)];
    for (edge, normal) in outline.windows(2).zip([Vec2::Y, Vec2::X, Vec2::NEG_Y]) {
        geometry.add_lathe(&[(edge[0], normal), (edge[1], normal)], 32);
    }
    // A texture lies flat on the caps, instead of being wound about their centres.
    for ((uv, position), normal) in geometry.uvs[0].iter_mut().zip(&geometry.positions).zip(&geometry.normals) {
        if normal.y != 0.0 {
            *uv = vec2(position.x, position.z * normal.y) + 0.5;
        }
    }
}
