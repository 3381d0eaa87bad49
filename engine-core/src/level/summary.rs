//! Counts what a level holds.

use std::collections::BTreeMap;

use glam::Affine3A;
use rustc_hash::FxHashMap;

use super::{Blockout, Hierarchy, Mesh, Text};
use crate::assets::{AssetId, AssetRef, Catalog, Load, Sources};
use crate::document::{Document, Format, Record};
use crate::font::LoadedFont;
use crate::model::{Figure, Model};
use crate::{Bounds, Diagnostic};

/// What a level holds, in figures.
#[derive(Debug, Default)]
pub struct Summary {
    /// How many records the document has.
    pub entities: usize,
    /// Of all its meshes, blockouts and text.
    pub triangles: usize,
    /// The box around those, in the world.
    pub bounds: Bounds,
    /// How many entities have each component, known or not.
    pub components: BTreeMap<String, usize>,
    /// Models and fonts that could not be counted.
    pub problems: Vec<Diagnostic>,
}

/// Loads each asset that a level refers to once.
struct Loader<'a, T> {
    level: &'a Document,
    sources: &'a Sources,
    loaded: FxHashMap<AssetId, Result<T, Diagnostic>>,
}

impl<'a, T: Load> Loader<'a, T> {
    fn new(level: &'a Document, sources: &'a Sources) -> Self {
        Self { level, sources, loaded: FxHashMap::default() }
    }

    fn get(&mut self, asset: &AssetRef) -> Result<&T, Diagnostic> {
        let catalog = &self.sources.catalog;
        let load = || match catalog.file(asset.id) {
            Some(file) => T::load(&file, self.sources),
            None => Err(self.level.missing(asset, catalog)),
        };
        self.loaded.entry(asset.id).or_insert_with(load).as_ref().map_err(Clone::clone)
    }
}

impl Summary {
    /// Loads the level's models and fonts, without textures. Prefabs count only if they are already filled in.
    pub fn of(document: &Document, catalog: &Catalog) -> Self {
        let hierarchy = Hierarchy::new(document);
        let sources = Sources { catalog: catalog.clone().into(), images: None };
        let mut models = Loader::<Model>::new(document, &sources);
        let mut fonts = Loader::<LoadedFont>::new(document, &sources);
        let mut summary = Self { entities: document.len(), ..Self::default() };
        for (id, record) in document.records() {
            summary.count_components(record, document.format());
            let world_from_local = hierarchy.world_from_local(id);
            if let Some(blockout) = record.component::<Blockout>() {
                summary.add(&blockout.figure(), &world_from_local);
            }
            if let Some(text) = record.component::<Text>()
                && text.font.is_set()
            {
                match fonts.get(&text.font) {
                    Ok(font) => summary.add(&font.figure(&text), &world_from_local),
                    Err(problem) => summary.problems.push(problem),
                }
            }
            let Some(mesh) = record.component::<Mesh>() else { continue };
            if !mesh.model.is_set() {
                summary.add(mesh.shape.figure(), &world_from_local);
                continue;
            }
            let shown = models.get(&mesh.model).and_then(|model| {
                let figure = model.figure(&mesh.model).ok_or_else(|| document.missing(&mesh.model, catalog))?;
                Ok(mesh.mask(model).map_or_else(|| figure.clone(), |mask| mask.apply(figure).into()))
            });
            match shown {
                Ok(figure) => summary.add(&figure, &world_from_local),
                Err(problem) => summary.problems.push(problem),
            }
        }
        summary.problems.sort();
        summary.problems.dedup();
        summary
    }

    fn count_components(&mut self, record: &Record, format: &Format) {
        for (key, _) in record.iter().filter(|(key, _)| format.is_component(key)) {
            *self.components.entry(format.name_in_files(key).to_owned()).or_default() += 1;
        }
    }

    fn add(&mut self, figure: &Figure, world_from_local: &Affine3A) {
        self.triangles += figure.triangles();
        self.bounds = self.bounds.union(figure.exact_bounds(world_from_local));
    }
}
