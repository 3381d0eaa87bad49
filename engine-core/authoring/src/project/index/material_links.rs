//! Reads and edits the material files that a model's handle names.

use engine_core::Reflect;
use engine_core::assets::{AssetKind, Entry, HandleFile};
use engine_core::model::{MaterialLink, MaterialSlot, ModelSettings};

use super::Index;

/// Changes the links alone, so that settings which this version does not know survive.
pub(in crate::project) fn edit_links(handle: &mut HandleFile, edit: impl FnOnce(&mut Vec<MaterialLink>)) {
    if handle.kind != AssetKind::Model {
        return;
    }
    let before: ModelSettings = handle.settings();
    let mut after = before.clone();
    edit(&mut after.materials);
    if after.materials != before.materials {
        let schema = ModelSettings::schema();
        let value = handle.settings_value(&schema).patched(&before.to_value(), &after.to_value());
        handle.set_settings_value(&schema, &value);
    }
}

impl Index {
    /// The materials of the model at `path`, without the files that stand for them.
    pub fn material_slots(&self, path: &str) -> &[MaterialSlot] {
        self.facts.get(path).map_or(&[], |facts| &facts.material_slots)
    }

    /// The links of the model at `path`, each with the index of its slot unless the model has lost that.
    pub fn material_links(&self, path: &str) -> Vec<(Option<usize>, MaterialLink)> {
        let Some(handle) = self.handles.get(path).filter(|handle| handle.kind == AssetKind::Model) else {
            return Vec::new();
        };
        let links = handle.settings::<ModelSettings>().materials;
        MaterialLink::slots_of(&links, self.material_slots(path)).into_iter().zip(links).collect()
    }

    /// Brings the names, marks and paths in the handle of the model at `path` up to date.
    pub(in crate::project) fn renew_material_links(&self, path: &str, handle: &mut HandleFile) {
        let slots = self.material_slots(path);
        edit_links(handle, |links| {
            let found = MaterialLink::slots_of(links, slots);
            for (link, slot) in links.iter_mut().zip(found) {
                if let Some(slot) = slot {
                    link.name.clone_from(&slots[slot].name);
                    link.marks.clone_from(&slots[slot].marks);
                }
                if let Some(entry) = link.entry(&self.catalog) {
                    link.file.id = entry.id;
                    link.path.clone_from(&entry.path);
                }
            }
        });
    }

    /// The handle of the model at `path` with these files for the materials of these names. `None` clears one.
    pub fn handle_with_materials(&self, path: &str, files: &[(String, Option<Entry>)]) -> Option<HandleFile> {
        let mut handle = self.handles.get(path)?.clone();
        self.renew_material_links(path, &mut handle);
        let slots = self.material_slots(path);
        edit_links(&mut handle, |links| {
            for (name, file) in files {
                links.retain(|link| link.name != *name);
                if let Some(file) = file
                    && let Some(slot) = slots.iter().find(|slot| slot.name == *name)
                {
                    links.push(MaterialLink::new(slot, file));
                }
            }
            // A fixed order lets git merge changes to different slots.
            links.sort_by(|a, b| a.name.cmp(&b.name));
        });
        Some(handle)
    }
}
