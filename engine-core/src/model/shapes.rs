//! The built-in shapes. Each fits a one-metre cube around its origin.

use std::f32::consts::PI;
use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec3, vec2, vec3};

use super::{Figure, Geometry};
use crate::Reflect;
use crate::material::Surface;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
pub enum Shape {
    #[default]
    Cube,
    Sphere,
    Plane,
    Cylinder,
    Ramp,
}

const QUAD_UVS: [Vec2; 4] = [vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0), vec2(0.0, 0.0)];

impl Shape {
    pub const ALL: [Self; 5] = [Self::Cube, Self::Sphere, Self::Plane, Self::Cylinder, Self::Ramp];

    pub fn figure(self) -> &'static Arc<Figure> {
        static FIGURES: LazyLock<[Arc<Figure>; 5]> = LazyLock::new(|| {
            let surface = Surface::clone(&super::plain_surface());
            Shape::ALL.map(|shape| Arc::new(Figure::single(shape.geometry(), surface.clone())))
        });
        &FIGURES[self as usize]
    }

    pub fn geometry(self) -> Geometry {
        let mut geometry = Geometry::default();
        let mut face = |corners: &[Vec3]| geometry.add_face(&corners.iter().copied().zip(QUAD_UVS).collect::<Vec<_>>());
        let square =
            |center: Vec3, right: Vec3, up: Vec3| QUAD_UVS.map(|uv| center + right * (uv.x - 0.5) + up * (0.5 - uv.y));
        match self {
            Self::Cube => {
                for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
                    let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
                    face(&square(normal * 0.5, up.cross(normal), up));
                }
            }
            Self::Plane => face(&square(Vec3::ZERO, Vec3::X, Vec3::NEG_Z)),
            Self::Ramp => {
                face(&square(Vec3::ZERO, Vec3::X, vec3(0.0, 1.0, -1.0)));
                face(&square(Vec3::NEG_Y * 0.5, Vec3::X, Vec3::Z));
                face(&square(Vec3::NEG_Z * 0.5, Vec3::NEG_X, Vec3::Y));
                face(&[vec3(0.5, -0.5, 0.5), vec3(0.5, -0.5, -0.5), vec3(0.5, 0.5, -0.5)]);
                face(&[vec3(-0.5, 0.5, -0.5), vec3(-0.5, -0.5, -0.5), vec3(-0.5, -0.5, 0.5)]);
            }
            Self::Sphere => {
                let normals = (0..=24).map(|ring| (ring as f32 * PI / 24.0).sin_cos().into());
                geometry.add_lathe(&normals.map(|normal: Vec2| (normal * 0.5, normal)).collect::<Vec<_>>(), 48);
            }
            Self::Cylinder => {
                let outline = [vec2(0.0, 0.5), vec2(0.5, 0.5), vec2(0.5, -0.5), vec2(0.0, -0.5)];
                for (edge, normal) in outline.windows(2).zip([Vec2::Y, Vec2::X, Vec2::NEG_Y]) {
                    geometry.add_lathe(&[(edge[0], normal), (edge[1], normal)], 32);
                }
                let vertices = geometry.uvs[0].iter_mut().zip(&geometry.positions).zip(&geometry.normals);
                for ((uv, position), normal) in vertices.filter(|(_, normal)| normal.y != 0.0) {
                    *uv = vec2(position.x, position.z * normal.y) + 0.5;
                }
            }
        }
        geometry
    }
}
