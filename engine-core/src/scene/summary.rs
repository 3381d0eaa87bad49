//! Counts what a level holds.

use glam::Affine3A;
use rustc_hash::FxHashMap;

use super::cache::decal_meshes;
use super::systems::Brushes;
use crate::Diagnostic;
use crate::assets::{AssetId, AssetRef, Catalog, Load, Sources};
use crate::document::{Document, Format, Record};
use crate::font::LoadedFont;
use crate::level::{Blockout, Brush, Hierarchy, Mesh, Patch, Summary, Text};
use crate::model::{Figure, Model};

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
    /// Loads the level's models and fonts, and the materials of its brushes. Prefabs count only if they are already filled in.
    pub fn of(document: &Document, catalog: &Catalog) -> Self {
        let hierarchy = Hierarchy::new(document);
        let sources = Sources { catalog: catalog.clone().into(), images: None };
        let mut models = Loader::<Model>::new(document, &sources);
        let mut fonts = Loader::<LoadedFont>::new(document, &sources);
        let mut summary = Self { entities: document.len(), ..Self::default() };
        for (id, record) in document.records() {
            summary.count_components(record, document.format());
            summary.patches += usize::from(record.has::<Patch>());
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
        if document.records().any(|(_, record)| record.has::<Brush>() || record.has::<Patch>()) {
            summary.add_brushes(&Brushes::of(document, &hierarchy, sources.catalog.clone()), &hierarchy);
        }
        for (id, look) in decal_meshes(document, sources.catalog.clone()) {
            summary.add(look.figure(), &hierarchy.world_from_local(id));
        }
        summary.problems.sort();
        summary.problems.dedup();
        summary
    }

    fn add_brushes(&mut self, brushes: &Brushes, hierarchy: &Hierarchy) {
        for mesh in brushes.merged().iter().filter(|mesh| mesh.role.is_drawn()) {
            let world_from_body = mesh.body.map_or(Affine3A::IDENTITY, |body| hierarchy.world_from_local(body));
            self.add(mesh.look.figure(), &world_from_body);
        }
        for shape in brushes.world_shapes() {
            self.brushes += 1;
            self.brush_volume += shape.volume();
            self.brush_bounds = self.brush_bounds.union(shape.vertices().iter().map(|it| it.as_vec3()).collect());
        }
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
