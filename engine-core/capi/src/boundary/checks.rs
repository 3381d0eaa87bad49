//! Refuses numbers that would spread through a game as NaNs.

use engine_core::glam::{Affine3A, Mat4, Vec3, Vec4};

use super::failure::{Failure, Outcome};
use super::pointers::In;
use crate::math::{quintet_mat4, quintet_vec3};

fn not_finite(name: &str) -> Failure {
    Failure::bad_argument(format!("`{name}` is not finite"))
}

#[inline]
pub fn finite(number: f32, name: &str) -> Outcome<f32> {
    if number.is_finite() { Ok(number) } else { Err(not_finite(name)) }
}

#[inline]
pub fn not_negative(number: f32, name: &str) -> Outcome<f32> {
    if finite(number, name)? >= 0.0 { Ok(number) } else { Err(Failure::bad_argument(format!("`{name}` is negative"))) }
}

/// How far a ray goes, which may be without end.
#[inline]
pub fn reach(metres: f32) -> Outcome<f32> {
    not_negative(if metres == f32::INFINITY { f32::MAX } else { metres }, "reach")
}

#[inline]
pub fn vector(vector: quintet_vec3, name: &str) -> Outcome<Vec3> {
    let vector = Vec3::from(vector);
    if vector.is_finite() { Ok(vector) } else { Err(not_finite(name)) }
}

#[inline]
pub fn direction(direction: quintet_vec3) -> Outcome<Vec3> {
    let direction = vector(direction, "direction")?;
    if direction == Vec3::ZERO { Err(Failure::bad_argument("`direction` has no length")) } else { Ok(direction) }
}

pub fn matrix(matrix: &In<quintet_mat4>, name: &str) -> Outcome<Affine3A> {
    let matrix = Mat4::from_cols_array(&matrix.read(name)?.m);
    if !matrix.is_finite() {
        return Err(not_finite(name));
    }
    if !matrix.row(3).abs_diff_eq(Vec4::W, 1e-4) {
        return Err(Failure::bad_argument(format!("the last row of `{name}` is not 0, 0, 0, 1; is it transposed?")));
    }
    Ok(Affine3A::from_mat4(matrix))
}

/// Room for later fields must be zero, or a later library would read rubbish there.
pub fn unused(reserved: &[u64], name: &str) -> Outcome<()> {
    if reserved.iter().all(|word| *word == 0) {
        return Ok(());
    }
    Err(Failure::bad_argument(format!("`{name}.reserved` is not zero; set the whole struct to zero first")))
}
