//! The records of new brushes.

use authoring::{EditError, Transaction};
use engine_core::document::{Component, Record, RecordId};
use engine_core::level::{Blockout, Brush, Hierarchy, Transform};
use glam::DAffine3;

use super::placed::{ORIGIN_GRID, WorldSolid, bounds_of, centred, origin_within, refusal, with_solid};
use crate::ops::{Spot, create};

/// One brush, or a group and the brushes in it.
pub struct NewBrushes {
    pub top: Record,
    pub members: Vec<Record>,
}

/// What new brushes are like, apart from their shapes.
pub struct Template<'a> {
    pub name: &'a str,
    /// Its faces do not count.
    pub brush: Brush,
    /// Their origins are points of this grid.
    pub grid: f64,
}

impl Template<'_> {
    pub fn records(&self, solids: &[WorldSolid], world_from_parent: DAffine3) -> Result<NewBrushes, EditError> {
        if let [only] = solids {
            return Ok(NewBrushes { top: self.record(self.name, only, world_from_parent)?, members: Vec::new() });
        }
        let origin = origin_within(bounds_of(solids), self.grid);
        let transform = Transform::at(world_from_parent.inverse().transform_point3(origin).as_vec3());
        let members = self.members(solids, world_from_parent * transform.exact_parent_from_local())?;
        Ok(NewBrushes { top: create::empty().with_name(self.name).with_component(&transform), members })
    }

    fn record(&self, name: &str, solid: &WorldSolid, world_from_parent: DAffine3) -> Result<Record, EditError> {
        centred(&create::empty().with_name(name).with_component(&self.brush), world_from_parent, solid, self.grid)
    }

    fn members(&self, solids: &[WorldSolid], world_from_group: DAffine3) -> Result<Vec<Record>, EditError> {
        let member = |(index, solid)| self.record(&format!("Brush {}", index + 1), solid, world_from_group);
        solids.iter().enumerate().map(member).collect()
    }
}

/// Makes a blockout brushes that look the same.
pub fn convert_blockout(tx: &mut Transaction, hierarchy: &Hierarchy, id: RecordId) -> Result<(), EditError> {
    let Some(blockout) = tx.document().component::<Blockout>(id) else { return Ok(()) };
    if tx.document().record(id).is_some_and(Record::has::<Brush>) {
        return Err("An entity that has a brush already cannot be converted".into());
    }
    let solids = blockout.solids(hierarchy.exact_world_from_local(tx.document(), id)).map_err(refusal)?;
    tx.change(id, |record| record.with(Blockout::NAME, None))?;
    fill(tx, hierarchy, id, Brush { color: blockout.color, ..Brush::default() }, &solids)
}

/// Makes an entity one brush like `brush`, or the group of several. Its place and all else about it stay.
pub(super) fn fill(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    id: RecordId,
    brush: Brush,
    solids: &[WorldSolid],
) -> Result<(), EditError> {
    let world_from_local = hierarchy.exact_world_from_local(tx.document(), id);
    let record = tx.document().record(id).ok_or("It no longer exists")?;
    if let [only] = solids {
        tx.insert(id, with_solid(&record.with_component(&brush), world_from_local, only)?);
        return Ok(());
    }
    tx.insert(id, record.with(Brush::NAME, None));
    let members = Template { name: "", brush, grid: ORIGIN_GRID }.members(solids, world_from_local)?;
    // Before its other children, so that cuts among those go on carving.
    let spot = hierarchy.children(Some(id)).next().map_or(Spot::Inside(Some(id)), Spot::Before);
    create::insert(tx, hierarchy, spot, &members)?;
    Ok(())
}
