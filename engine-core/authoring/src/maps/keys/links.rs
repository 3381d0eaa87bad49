//! TrenchBroom's linked groups. Each copy has a matrix, which tells how it has been moved from the first.

use glam::{DAffine3, DMat4, DVec3};

use super::{Keys, spaced};
use crate::maps::space::Units;

/// The same for all copies.
const LINK: &str = "_tb_linked_group_id";
const MATRIX: &str = "_tb_transformation";
/// Where the group's entity stood in the level when it had that matrix.
const ORIGIN: &str = "_quintet_origin";

pub fn note_origin(keys: &mut Keys, origin: DVec3) {
    if keys.get(LINK).is_some() {
        keys.set(ORIGIN, spaced(origin.to_array(), 9));
    }
}

/// Brings the matrix up to date with where the group stands now.
pub fn follow(keys: &mut Keys, world_from_local: DAffine3, units: Units) {
    let Some(origin) = keys.vector(ORIGIN) else { return };
    let moved = world_from_local * DAffine3::from_translation(-origin);
    if moved.abs_diff_eq(DAffine3::IDENTITY, 1e-7) {
        return;
    }
    let by_row = keys.numbers(MATRIX).first_chunk().map_or(DMat4::IDENTITY, DMat4::from_cols_array);
    let level_from_map = units.level_from_map();
    let matrix = DMat4::from(level_from_map.inverse() * moved * level_from_map) * by_row.transpose();
    keys.set(MATRIX, spaced(matrix.transpose().to_cols_array(), 9));
}

pub fn unlink(keys: &mut Keys) {
    keys.remove(LINK);
    keys.remove(MATRIX);
}
