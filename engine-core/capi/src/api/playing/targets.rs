//! Targets and the ground
//!
//! IK and look-at take their targets from Vector parameters. They, and feet and springs, also need to know where the
//! character is. A game tells its entities' animators that, and finds the ground for them. For an animator that you
//! created, do this before each tick: set its place, list its ground rays, cast them in your own world, and answer each.

use engine_core::animation::{Animator, GroundHit};

use super::animators::{no_parameter, number_of};
use crate::api::basics::quintet_animator;
use crate::boundary::calls::{act, answer, list};
use crate::boundary::checks;
use crate::boundary::failure::{Failure, Outcome};
use crate::boundary::pointers::{In, Out, Text};
use crate::math::{quintet_mat4, quintet_vec3};
use crate::objects::animators::with_animator;
use crate::status::quintet_status;

/// A ray that looks for the ground under a foot, in the world.
#[repr(C)]
pub struct quintet_ground_ray {
    pub origin: quintet_vec3,
    /// Of length 1.
    pub direction: quintet_vec3,
    pub length: f32,
}

/// Where a ground ray met the ground, in the world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct quintet_ground_hit {
    pub point: quintet_vec3,
    pub normal: quintet_vec3,
}

fn vector_of(animator: &Animator, number: usize) -> Outcome<quintet_vec3> {
    if let Some(vector) = animator.vector(number) {
        return Ok(vector.into());
    }
    Err(match animator.graph().parameters().nth(number) {
        Some((_, name, _)) => Failure::bad_argument(format!("the parameter \"{name}\" is not a vector")),
        None => no_parameter(animator, &number.to_string()),
    })
}

/// Sets a Vector parameter. The graph says whether that is in the model's space or the world's.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_set_vector(
    animator: quintet_animator,
    name: Text,
    value: quintet_vec3,
) -> quintet_status {
    act(|| {
        let name = name.read("name")?;
        let value = checks::vector(value, "value")?;
        with_animator(animator, |animator| {
            let number = number_of(animator, name)?;
            vector_of(animator, number)?;
            animator.set_vector_by_number(number, value);
            Ok(())
        })
    })
}

/// Sets a Vector parameter by its place in quintet_animator_parameters.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_set_vector_by_number(
    animator: quintet_animator,
    number: u32,
    value: quintet_vec3,
) -> quintet_status {
    act(|| {
        let value = checks::vector(value, "value")?;
        with_animator(animator, |animator| {
            vector_of(animator, number as usize)?;
            animator.set_vector_by_number(number as usize, value);
            Ok(())
        })
    })
}

/// Gives a Vector parameter's value.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_get_vector(
    animator: quintet_animator,
    name: Text,
    out: Out<quintet_vec3>,
) -> quintet_status {
    answer(out, || {
        let name = name.read("name")?;
        with_animator(animator, |animator| vector_of(animator, number_of(animator, name)?))
    })
}

/// Says where the character is in the world, for the next ticks. A move of over a metre plus 50 m/s, or a turn of over
/// 90 degrees, is a teleport, which shakes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_set_place(
    animator: quintet_animator,
    world_from_model: In<quintet_mat4>,
) -> quintet_status {
    act(|| {
        let place = checks::matrix(&world_from_model, "world_from_model")?;
        if !place.inverse().is_finite() {
            return Err(Failure::bad_argument("`world_from_model` has a scale of zero"));
        }
        with_animator(animator, |animator| {
            animator.set_place(place);
            Ok(())
        })
    })
}

/// Lists the rays whose answers the feet need for the next tick. A graph always has the same number.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_ground_rays(
    animator: quintet_animator,
    out: Out<quintet_ground_ray>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        with_animator(animator, |animator| {
            for ray in animator.ground_rays() {
                let origin = ray.origin.into();
                out.push(quintet_ground_ray { origin, direction: ray.direction.into(), length: ray.length });
            }
            Ok(())
        })
    })
}

/// Answers a ray, by its place in quintet_animator_ground_rays. The answer stays until the next one. With NULL, as for a
/// miss or for a character that is jumping, the foot is left as in the clip.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_animator_set_ground(
    animator: quintet_animator,
    ray: u32,
    hit: In<quintet_ground_hit>,
) -> quintet_status {
    act(|| {
        let mut ground = None;
        if let Some(quintet_ground_hit { point, normal }) = hit.read_optional() {
            let point = checks::vector(point, "hit.point")?;
            ground = Some(GroundHit { point, normal: checks::vector(normal, "hit.normal")? });
        }
        with_animator(animator, |animator| {
            let count = animator.ground_rays().len();
            if ray as usize >= count {
                return Err(Failure::not_found(format!("the graph has no ground ray {ray}; it has {count}")));
            }
            animator.set_ground(ray as usize, ground);
            Ok(())
        })
    })
}
