use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Hierarchy, Mesh, Text};
use crate::assets::{AssetId, Catalog, Load, Sources};
use crate::document::Document;
use crate::font::LoadedFont;
use crate::model::Model;
use crate::{Bounds, Diagnostic};

/// What a level holds, in figures.
#[derive(Debug, Default)]
pub struct Summary {
    pub entities: usize,
    pub triangles: usize,
    pub bounds: Bounds,
    /// How many entities have each component, known or not.
    pub components: BTreeMap<String, usize>,
    /// Models and fonts that could not be counted.
    pub problems: Vec<Diagnostic>,
}

impl Summary {
    fn add(&mut self, figure: &crate::model::Figure, world_from_local: &glam::Affine3A) {
        self.triangles += figure.triangles();
        self.bounds = self.bounds.union(figure.exact_bounds(world_from_local));
    }

    pub fn of(document: &Document, catalog: &Catalog) -> Self {
        let (hierarchy, sources) =
            (Hierarchy::new(document), Sources { catalog: catalog.clone().into(), images: None });
        let mut summary = Self { entities: document.len(), ..Self::default() };
        let mut models: FxHashMap<AssetId, Result<Model, Diagnostic>> = FxHashMap::default();
        let mut fonts: FxHashMap<AssetId, Result<LoadedFont, Diagnostic>> = FxHashMap::default();
        for (id, record) in document.records() {
            for (name, _) in record.iter().filter(|(name, _)| document.format().is_component(name)) {
                *summary.components.entry(document.format().name_in_files(name).to_owned()).or_default() += 1;
            }
            if let Some(figure) = record.component::<super::Blockout>().map(|it| it.figure()) {
                summary.add(&figure, &hierarchy.world_from_local(id));
            }
            if let Some(text) = record.component::<Text>().filter(|it| it.font.is_set()) {
                let file = || catalog.file(text.font.id).ok_or_else(|| document.missing(&text.font, catalog));
                match fonts.entry(text.font.id).or_insert_with(|| LoadedFont::load(&file()?, &sources)) {
                    Ok(font) => summary.add(&font.figure(&text), &hierarchy.world_from_local(id)),
                    Err(problem) => summary.problems.push(problem.clone()),
                }
            }
            let Some(Mesh { model, shape, .. }) = record.component() else { continue };
            let figure = if model.is_set() {
                let missing = || document.missing(&model, catalog);
                let load = || Model::load(&catalog.file(model.id).ok_or_else(missing)?, &sources);
                let loaded = models.entry(model.id).or_insert_with(load).as_ref().map_err(Clone::clone);
                loaded.and_then(|loaded| loaded.figure(&model).ok_or_else(missing))
            } else {
                Ok(shape.figure())
            };
            match figure {
                Ok(figure) => summary.add(figure, &hierarchy.world_from_local(id)),
                Err(problem) => summary.problems.push(problem),
            }
        }
        summary.problems.sort();
        summary.problems.dedup();
        summary
    }
}
