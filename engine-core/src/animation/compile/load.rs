//! Loads a graph's file, with the models that it names.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Diagnostic;
use crate::animation::{Graph, format};
use crate::assets::{AssetId, Load, Sources};
use crate::document::Document;
use crate::model::Model;

impl Load for Graph {
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        let loaded = Document::read_in(path, &format(), &sources.catalog)?;
        let mut models = FxHashMap::<AssetId, Result<Arc<Model>, Diagnostic>>::default();
        let mut model = |id: AssetId| {
            let file = || sources.catalog.file(id).ok_or_else(|| loaded.document.missing(&id.into(), &sources.catalog));
            Some(models.entry(id).or_insert_with(|| Model::load(&file()?, sources).map(Arc::new)).clone())
        };
        let mut graph = Self::compile(&loaded.document, path, &mut model, None);
        graph.problems.splice(..0, loaded.problems);
        Ok(graph)
    }
}
