//! Vectors and matrices
//!
//! Lengths are in metres and times in seconds. Y is up, the axes are right-handed, and cameras and lights look along
//! -Z. Colours are linear.

use engine_core::Bounds;
use engine_core::glam::{Affine3A, Mat4, Vec2, Vec3, Vec4};

/// A point on a plane, or texture coordinates.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct quintet_vec2 {
    pub x: f32,
    pub y: f32,
}

/// A point, a direction, or red, green and blue.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct quintet_vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A colour with alpha, a tangent, or a quaternion.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct quintet_vec4 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// Column by column, as in OpenGL and glTF: the translation is m[12], m[13] and m[14].
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct quintet_mat4 {
    pub m: [f32; 16],
}

/// A box along the axes. In an empty one, min is greater than max.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct quintet_bounds {
    pub min: quintet_vec3,
    pub max: quintet_vec3,
}

impl From<Vec2> for quintet_vec2 {
    fn from(Vec2 { x, y }: Vec2) -> Self {
        Self { x, y }
    }
}

impl From<Vec3> for quintet_vec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<quintet_vec3> for Vec3 {
    fn from(quintet_vec3 { x, y, z }: quintet_vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<Vec4> for quintet_vec4 {
    fn from(vector: Vec4) -> Self {
        let [x, y, z, w] = vector.to_array();
        Self { x, y, z, w }
    }
}

impl From<Affine3A> for quintet_mat4 {
    #[inline]
    fn from(matrix: Affine3A) -> Self {
        Self { m: Mat4::from(matrix).to_cols_array() }
    }
}

impl From<Bounds> for quintet_bounds {
    fn from(bounds: Bounds) -> Self {
        Self { min: bounds.min.into(), max: bounds.max.into() }
    }
}
