//! Puts a level together, with ids that come from names.

use authoring::order;
use engine_core::assets::{AssetKind, AssetRef, Catalog};
use engine_core::document::{Component, Document, Record, RecordId};
use engine_core::level::{self, Mesh, Override, Prefab, Transform};
use engine_core::reflect::{About, Ron};
use glam::{Vec3, vec3};

pub struct Builder<'a> {
    pub document: Document,
    pub catalog: &'a Catalog,
    /// Unused sort keys, so that siblings keep the order in which they were added.
    keys: std::vec::IntoIter<String>,
    parent: Option<RecordId>,
}

/// At `position`, turned about Y.
pub fn turned(position: Vec3, degrees: f32) -> Transform {
    Transform { rotation: Vec3::Y * degrees, ..Transform::at(position) }
}

/// "lamp_post" becomes "Lamp post".
fn label(title: &str) -> String {
    About::new(title, "", "").label.to_string()
}

impl<'a> Builder<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        Self {
            document: Document::new(level::format_in(catalog)),
            catalog,
            keys: order::sequence("V", 1000).into_iter(),
            parent: None,
        }
    }

    pub fn asset(&self, path: &str) -> AssetRef {
        self.catalog.at(path).expect("a generated asset").id.into()
    }

    pub fn set_component(&mut self, id: RecordId, component: &impl Component) {
        self.document.replace(id, self.document.record(id).map(|record| record.with_component(component)));
    }

    /// Each override is the name of a top-level entity of the prefab, a field and a value.
    pub fn instance(&mut self, path: &str, transform: Transform, overrides: &[[&str; 3]]) -> RecordId {
        let to_override = |[name, field, value]: &[&str; 3]| Override {
            entity: crate::id_of(&format!("None/{name}")).to_string(),
            name: name.to_string(),
            field: field.to_string(),
            value: Ron((*value).into()),
        };
        let mut prefab = Prefab { level: self.asset(path), ..Prefab::default() };
        prefab.overrides.0.extend(overrides.iter().map(to_override));
        prefab.overrides.0.sort_by(|a, b| (&a.entity, &a.field).cmp(&(&b.entity, &b.field)));
        self.add(&label(AssetKind::title(path)), transform, Record::default().with_component(&prefab))
    }

    /// An id and a name that no sibling has yet: "Crate", then "Crate 2".
    fn unused_name(&self, stem: &str) -> (RecordId, String) {
        let mut name = stem.to_owned();
        let mut number = 1;
        loop {
            let id = RecordId(crate::id_of(&format!("{:?}/{name}", self.parent)));
            if self.document.record(id).is_none() {
                return (id, name);
            }
            number += 1;
            name = format!("{stem} {number}");
        }
    }

    pub fn add(&mut self, name: &str, transform: Transform, record: Record) -> RecordId {
        let (id, name) = self.unused_name(name);
        let record = record.with_name(&name).with_place(self.parent, &self.keys.next().unwrap_or_default());
        self.document.replace(id, Some(record.with_component(&transform)));
        id
    }

    /// What `build` adds becomes children of `parent`.
    pub fn under(&mut self, parent: RecordId, build: impl FnOnce(&mut Self)) {
        let outer = self.parent.replace(parent);
        build(self);
        self.parent = outer;
    }

    pub fn group(&mut self, name: &str, transform: Transform, build: impl FnOnce(&mut Self)) {
        let group = self.add(name, transform, Record::default());
        self.under(group, build);
    }

    pub fn model(&mut self, title: &str, transform: Transform) -> RecordId {
        self.named_model(&label(title), title, transform)
    }

    /// Adds the model whose file is called `title`. A slot uses the material file of its name, if there is one.
    pub fn named_model(&mut self, name: &str, title: &str, transform: Transform) -> RecordId {
        let entry = self
            .catalog
            .entries()
            .find(|entry| entry.kind == AssetKind::Model && AssetKind::title(&entry.path) == title)
            .expect("a generated model");
        self.document.asset_paths.insert(entry.id, entry.path.clone());
        let mut mesh = Mesh { model: entry.id.into(), ..Mesh::default() };
        let model = engine_core::model::Model::load_untextured(&self.catalog.root().join(&entry.path))
            .expect("a generated model");
        for (slot, surface) in model.scene.slots.iter().enumerate() {
            if let Some(file) = self.catalog.at(&crate::materials::path(&surface.name)) {
                self.document.asset_paths.insert(file.id, file.path.clone());
                mesh.materials.set(slot, file.id.into());
            }
        }
        self.add(name, transform, Record::default().with_component(&mesh))
    }

    /// Adds a model that stands on its parent's ground plane.
    pub fn place(&mut self, title: &str, x: f32, z: f32, degrees: f32) -> RecordId {
        self.model(title, turned(vec3(x, 0.0, z), degrees))
    }
}
