//! Parts
//!
//! A part is one draw call: a mesh, a material and a matrix. Models, blockout, text, decals and brushes all come as
//! parts.

use std::sync::Arc;

use engine_core::glam::{Affine3A, Vec2};
use engine_core::level::{BrushRole, Facing};
use engine_core::model::Part;
use engine_core::runtime::Look;

use self::quintet_facing::*;
use crate::api::basics::{quintet_entity, quintet_game, quintet_material, quintet_mesh};
use crate::boundary::calls::{answer, list};
use crate::boundary::failure::Outcome;
use crate::boundary::pointers::Out;
use crate::math::{quintet_bounds, quintet_mat4, quintet_vec2};
use crate::objects::resources::Resources;
use crate::objects::session::GAMES;
use crate::status::quintet_status;

/// Which way a part is turned.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum quintet_facing {
    /// It turns with its entity.
    QUINTET_FACING_FIXED = 0,
    /// Keep the place and the scale of its matrix, and turn its +Z to the camera.
    QUINTET_FACING_CAMERA = 1,
    /// Draw it over everything, with its origin at `anchor`. The screen counts as 10 m high.
    QUINTET_FACING_SCREEN = 2,
}

/// One draw call. To pose a vertex, add its weighted morph offsets, then apply the weighted sum of its joints, and then
/// `world_from_part`.
#[repr(C)]
pub struct quintet_part {
    pub mesh: quintet_mesh,
    pub material: quintet_material,
    /// The entity that it moves with. It is QUINTET_NONE for static brushes that are merged.
    pub entity: quintet_entity,
    /// If its determinant is negative, front faces wind the other way.
    pub world_from_part: quintet_mat4,
    /// The skinning matrices, with the inverse bind matrices applied, or NULL. Lent.
    pub joints: *const quintet_mat4,
    pub joint_count: usize,
    /// One for each morph target, or NULL. Lent.
    pub morph_weights: *const f32,
    pub morph_count: usize,
    pub facing: quintet_facing,
    /// From (0, 0) at the top left of the screen to (1, 1).
    pub anchor: quintet_vec2,
    /// It is of a brush or a patch. Draw either these, or what quintet_brush_parts gives.
    pub is_brushwork: bool,
    pub reserved: [u64; 4],
}

/// NULL for an empty one.
pub(crate) fn start_of<T, C>(items: &[T]) -> *const C {
    if items.is_empty() { std::ptr::null() } else { items.as_ptr().cast() }
}

/// What the parts of one look have in common.
struct Placing<'a> {
    look: &'a Look,
    entity: quintet_entity,
    world_from_local: Affine3A,
    first_brush_slot: usize,
}

impl Placing<'_> {
    fn convert(&self, part: &Part, resources: &mut Resources) -> Outcome<quintet_part> {
        let deform = part.deform.as_deref();
        let joints = deform.map_or(&[][..], |deform| &deform.joints);
        let morph_weights = deform.map_or(&[][..], |deform| &deform.morph_weights);
        let (facing, anchor) = match part.facing {
            Facing::Fixed => (QUINTET_FACING_FIXED, Vec2::ZERO),
            Facing::Camera => (QUINTET_FACING_CAMERA, Vec2::ZERO),
            Facing::Screen { anchor } => (QUINTET_FACING_SCREEN, anchor),
        };
        Ok(quintet_part {
            mesh: resources.mesh(&part.geometry, deform.map(|deform| &deform.deformation))?,
            material: resources.material(&self.look.surfaces()[part.slot])?,
            entity: self.entity,
            world_from_part: (self.world_from_local * part.figure_from_part).into(),
            joints: start_of(joints),
            joint_count: joints.len(),
            morph_weights: start_of(morph_weights),
            morph_count: morph_weights.len(),
            facing,
            anchor: anchor.into(),
            is_brushwork: part.slot >= self.first_brush_slot,
            reserved: [0; _],
        })
    }
}

/// Lists what an entity shows, in its present place and pose. Most entities show nothing, or a few parts. The game owns
/// their meshes and materials.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_parts(
    game: quintet_game,
    entity: quintet_entity,
    out: Out<quintet_part>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let mut session = GAMES.take(game)?;
        let tracked = session.entities.get(entity)?;
        let own = tracked.entity;
        let world_from_local = tracked.world_from_local;
        let brush_slots = tracked.brush_slots;
        let (game, resources) = session.game_and_resources();
        let Some(look) = game.look(own) else { return Ok(()) };
        let first_brush_slot = look.surfaces().len().saturating_sub(brush_slots);
        let placing = Placing { look, entity, world_from_local, first_brush_slot };
        for part in &look.figure().parts {
            out.push(placing.convert(part, resources)?);
        }
        Ok(())
    })
}

/// Lists the parts of an entity's Mesh component alone and at rest, even if that is hidden.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_rest_parts(
    game: quintet_game,
    entity: quintet_entity,
    out: Out<quintet_part>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let mut session = GAMES.take(game)?;
        let tracked = session.entities.get(entity)?;
        let own = tracked.entity;
        let world_from_local = tracked.world_from_local;
        let (game, resources) = session.game_and_resources();
        let Some(look) = game.mesh_look(own) else { return Ok(()) };
        let placing = Placing { look, entity, world_from_local, first_brush_slot: usize::MAX };
        for part in &look.figure().parts {
            out.push(placing.convert(part, resources)?);
        }
        Ok(())
    })
}

/// Lists all that is drawn of the level's brushes and patches, merged by material: parts for the static ones, and for
/// each entity that moves some. They are merged again only after QUINTET_BRUSHES_CHANGED, so call it each frame to
/// follow those that move. The game owns their meshes and materials.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_brush_parts(
    game: quintet_game,
    out: Out<quintet_part>,
    capacity: usize,
    count: Out<usize>,
) -> quintet_status {
    list(out, capacity, count, |out| {
        let mut session = GAMES.take(game)?;
        let meshes: Arc<[_]> = session.brush_meshes();
        for mesh in meshes.iter().filter(|mesh| BrushRole::is_drawn(mesh.role)) {
            let entity = mesh.body.map_or(0, |body| session.handle_of_id(body));
            let world_from_local = match entity {
                0 => Affine3A::IDENTITY,
                body => session.entities.get(body)?.world_from_local,
            };
            let placing = Placing { look: &mesh.look, entity, world_from_local, first_brush_slot: 0 };
            for part in &mesh.look.figure().parts {
                out.push(placing.convert(part, &mut session.resources)?);
            }
        }
        Ok(())
    })
}

/// Gives a box in the world around what an entity shows in its present pose, for culling.
#[unsafe(no_mangle)]
pub extern "C" fn quintet_get_bounds(
    game: quintet_game,
    entity: quintet_entity,
    out: Out<quintet_bounds>,
) -> quintet_status {
    answer(out, || {
        let session = GAMES.take(game)?;
        let tracked = session.entities.get(entity)?;
        let look = session.game().look(tracked.entity);
        Ok(look.map(|look| look.bounds().transformed(&tracked.world_from_local)).unwrap_or_default().into())
    })
}
