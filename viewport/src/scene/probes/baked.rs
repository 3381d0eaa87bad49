//! A level's baked probes, made ready to light a scene as they load.

use std::path::Path;
use std::sync::Arc;

use engine_core::Diagnostic;
use engine_core::assets::{Load, Sources};
use engine_core::bake::ProbeBake;

use super::map::ProbeMap;
use super::run::Maps;

/// The maps in a level's bake. Load it by the level's id; it is empty if the bake is missing or stale.
#[derive(Debug, Default)]
pub struct BakedProbes {
    pub(super) maps: Maps,
}

impl Load for BakedProbes {
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        let panoramas = ProbeBake::load(path, sources)?.panoramas.into_iter();
        Ok(Self { maps: panoramas.map(|(id, panorama)| (id, Arc::new(ProbeMap::of(&panorama)))).collect() })
    }
}
