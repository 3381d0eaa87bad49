//! The reflection probes of one picture, as the shader reads them.

mod atlas;
mod table;

use std::rc::Rc;

pub use atlas::ProbeAtlas;

use self::table::Table;
use super::shaders::units;
use crate::gl::{Buffer, Gl, GlError, Texture};
use crate::scene::MappedProbe;

pub struct ProbeLighting {
    atlas: Rc<Texture>,
    table: Buffer,
}

impl ProbeLighting {
    /// `None` if there are no `probes`. The shader knows each by its place among them.
    pub fn of(gl: &Gl, atlas: &mut ProbeAtlas, probes: &[MappedProbe]) -> Result<Option<Self>, GlError> {
        if probes.is_empty() {
            atlas.sweep();
            return Ok(None);
        }
        let maps: Vec<_> = probes.iter().map(|probe| &probe.map).collect();
        let (atlas, origins) = atlas.hold(gl, &maps)?;
        let mut table = Table::spanning(probes.iter().map(|probe| probe.placed.center).collect());
        for (index, probe) in probes.iter().enumerate() {
            table.set(index, &probe.placed, origins[index], probe.map.side);
        }
        Ok(Some(Self { atlas, table: Buffer::of_uniforms(gl, bytemuck::bytes_of(&table))? }))
    }

    pub fn bind(&self) {
        self.atlas.bind(units::PROBES, None);
        self.table.bind_uniforms();
    }
}
