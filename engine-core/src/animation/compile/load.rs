//! Loads a graph's file, with the models that it names.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::borrowing;
use crate::Diagnostic;
use crate::animation::reuse::Original;
use crate::animation::{Graph, format};
use crate::assets::{AssetId, AssetKind, Load, Sources};
use crate::document::Document;
use crate::model::Model;

impl Load for Graph {
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        let loaded = Document::read_in(path, &format(), &sources.catalog)?;
        let mut models = FxHashMap::<AssetId, Result<Arc<Model>, Diagnostic>>::default();
        let load_model = |id: AssetId| {
            let catalog = &sources.catalog;
            let file = catalog.file(id).ok_or_else(|| loaded.document.missing(&id.into(), catalog))?;
            Model::load(&file, sources).map(Arc::new)
        };
        let mut model = |id: AssetId| Some(models.entry(id).or_insert_with(|| load_model(id)).clone());
        let built_clips = borrowing::built_clips(path, sources)?;
        let mut graph = match Original::of(&loaded.document, &sources.catalog) {
            Some(original) => Self::follow(built_clips, &loaded.document, original.as_ref(), path, &mut model, None),
            None => Self::compile_for(None, built_clips, &loaded.document, path, &mut model, None),
        };
        graph.problems.splice(..0, loaded.problems);
        if let Some((last_good, own)) = sources.catalog.last_good_at(path) {
            let is_model = |id: &AssetId| sources.catalog.entry(*id).is_some_and(|it| it.kind == AssetKind::Model);
            match models.into_iter().filter(|(id, _)| is_model(id)).filter_map(|(_, model)| model.err()).min() {
                // The store then keeps the version that has the model's clips.
                Some(fault) if last_good.was_whole(own) => return Err(fault),
                Some(_) => {}
                None => last_good.note_whole(own),
            }
        }
        Ok(graph)
    }
}
