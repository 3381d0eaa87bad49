//! The material files that stand for a model's own materials, wherever the model is shown.

mod matching;
mod slots;

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(super) use self::slots::mark_of_image_file;
pub use self::slots::{MaterialLink, MaterialSlot};
use super::Model;
use crate::Diagnostic;
use crate::assets::{AssetKind, Entry, Load, Sources};
use crate::material::{LoadedMaterial, Surface};

/// A file and what was loaded from it.
type Linked<'a> = (&'a Entry, LoadedMaterial);

fn load_linked<'a>(link: &MaterialLink, model: &Path, sources: &'a Sources) -> Result<Linked<'a>, Diagnostic> {
    let fault = |cause: String| Diagnostic::warning(model, format!("{cause}, so \"{}\" has its own look", link.name));
    let Some(entry) = link.entry(&sources.catalog) else { return Err(fault(format!("{} is missing", link.path))) };
    if entry.kind != AssetKind::Material {
        return Err(fault(format!("{} is not a material", entry.path)));
    }
    match LoadedMaterial::load(&sources.catalog.root().join(&entry.path), sources) {
        Ok(material) => Ok((entry, material)),
        Err(problem) => Err(fault(format!("{} cannot be read ({})", entry.path, problem.message))),
    }
}

impl Model {
    /// Puts the files of `links` in the place of its own materials. Call it before the figures are built.
    pub(super) fn use_material_files(&mut self, links: &[MaterialLink], path: &Path, sources: &Sources) {
        // Outside a project, an id means nothing.
        if links.is_empty() || sources.catalog.root().as_os_str().is_empty() {
            return;
        }
        let mut surfaces = FxHashMap::default();
        for (link, slot) in links.iter().zip(MaterialLink::slots_of(links, &self.material_slots)) {
            let Some(slot) = slot else {
                let cause = format!("it no longer has the material \"{}\" that {} is for", link.name, link.path);
                self.warnings.push(Diagnostic::warning(path, cause));
                continue;
            };
            match load_linked(link, path, sources) {
                Ok((entry, material)) => {
                    self.material_slots[slot].file = Some(entry.id);
                    self.warnings.extend(material.warnings);
                    surfaces.insert(slot, material.surface);
                }
                Err(problem) => {
                    self.unread.push(problem.clone());
                    self.warnings.push(problem);
                }
            }
        }
        self.exchange_surfaces(surfaces);
    }

    /// `surfaces` is keyed by slot. Each takes the name and the custom properties of the material that it replaces.
    fn exchange_surfaces(&mut self, surfaces: FxHashMap<usize, Arc<Surface>>) {
        let own = self.slot_surfaces();
        let mut replacements = FxHashMap::default();
        for (slot, surface) in surfaces {
            let name = self.material_slots[slot].name.clone();
            let new = Surface { name, extras: own[slot].extras.clone(), ..Surface::clone(&surface) };
            replacements.insert(Arc::as_ptr(&own[slot]), Arc::new(new));
        }
        let primitives = self.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives);
        for surface in primitives.map(|primitive| &mut primitive.surface).chain(&mut self.materials) {
            if let Some(new) = replacements.get(&Arc::as_ptr(surface)) {
                *surface = new.clone();
            }
        }
    }
}
