//! Hashes of what a bake is made from. They depend on no name, path or machine.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::Xxh3;

use crate::assets::{AssetId, Catalog, Entry, HandleFile};
use crate::document::{Component, Document, Record, value_to_ron};
use crate::level::{Hierarchy, Transform};
use crate::reflect::{Fields, Value};
use crate::text;

/// The fingerprint of a bake's inputs, in two halves.
pub struct Fingerprint {
    records: u64,
    /// The assets that those records name. They are read only if the first half does not settle the matter.
    assets: BTreeSet<AssetId>,
}

/// Hashes values, and notes the assets that they name.
#[derive(Default)]
struct Digest {
    hasher: Xxh3,
    assets: BTreeSet<AssetId>,
}

impl Fingerprint {
    /// Of the `inputs` in a level that has its prefabs filled in. Each is a component, or a `Component.field`.
    pub fn of(level: &Document, inputs: &[&str]) -> Self {
        let hierarchy = Hierarchy::new(level);
        let mut involved = FxHashSet::default();
        for (id, record) in level.records() {
            if inputs.iter().any(|input| part_of(record, input).is_some()) {
                involved.extend(hierarchy.lineage(id));
            }
        }
        let mut digest = Digest::default();
        // The order counts, as it decides what a cut carves.
        for id in hierarchy.in_tree_order(involved) {
            let Some(record) = level.record(id) else { continue };
            digest.text(&format!("{id} {}", hierarchy.parent(id).unwrap_or_default()));
            for input in inputs.iter().chain(&[Transform::NAME]) {
                if let Some(part) = part_of(record, input) {
                    digest.text(input);
                    digest.fields(&part);
                }
            }
        }
        Self { records: digest.hasher.digest(), assets: digest.assets }
    }

    /// As 32 hexadecimal digits. It reads every asset that is an input.
    pub fn stamp(&self, catalog: &Catalog) -> String {
        format!("{:016x}{:016x}", self.records, hash_of_assets(&self.assets, catalog))
    }

    /// Whether `stamp` is what [`Self::stamp`] gives.
    pub fn matches(&self, stamp: &str, catalog: &Catalog) -> bool {
        stamp.starts_with(&format!("{:016x}", self.records)) && stamp == self.stamp(catalog)
    }
}

/// The fields that an input names. `None` if the record lacks its component.
fn part_of(record: &Record, input: &str) -> Option<Fields> {
    let (component, field) = input.split_once('.').unwrap_or((input, ""));
    let fields = record.get(component)?.as_fields()?;
    if field.is_empty() {
        return Some(fields.clone());
    }
    Some(Fields::default().with(field, fields.get(field).cloned()))
}

/// Of `assets` and all that they use, at any depth.
fn hash_of_assets(assets: &BTreeSet<AssetId>, catalog: &Catalog) -> u64 {
    let mut digest = Digest { assets: assets.clone(), ..Digest::default() };
    let mut done = FxHashSet::default();
    while let Some(id) = digest.assets.pop_first() {
        if done.insert(id)
            && let Some(entry) = catalog.entry(id)
        {
            digest.asset(entry, catalog);
        }
    }
    digest.hasher.digest()
}

impl Digest {
    fn text(&mut self, text: &str) {
        self.hasher.update(text.as_bytes());
        self.hasher.update(&[0]);
    }

    fn fields(&mut self, fields: &Fields) {
        self.text(&value_to_ron(&Value::Struct(fields.clone()), None));
        fields.visit_references(&mut |asset, _| {
            self.assets.insert(asset.id);
        });
    }

    fn file(&mut self, file: &Path, catalog: &Catalog) {
        let bytes = text::read_file_from(catalog.files(), file).unwrap_or_default();
        self.hasher.update(&text::content_hash(&bytes).to_le_bytes());
    }

    fn asset(&mut self, entry: &Entry, catalog: &Catalog) {
        let file = catalog.root().join(&entry.path);
        self.text(&entry.id.to_string());
        // A document goes by its records, since its text also holds the paths of other assets.
        match entry.kind.format().and_then(|format| Document::read_from(catalog.files(), &file, &format).ok()) {
            Some(loaded) => {
                for (_, record) in loaded.document.sorted() {
                    self.fields(record);
                }
            }
            None => self.file(&file, catalog),
        }
        if let Some(handle) = HandleFile::read_from(catalog.files(), &file) {
            self.handle(&handle, catalog);
        }
    }

    fn handle(&mut self, handle: &HandleFile, catalog: &Catalog) {
        if let Some(schema) = handle.kind.settings()
            && let Value::Struct(settings) = handle.settings_value(&schema)
        {
            self.fields(&settings);
        }
        for link in handle.links.values() {
            match link.parse() {
                Ok(id) => _ = self.assets.insert(id),
                Err(_) => self.file(&catalog.root().join(link), catalog),
            }
        }
    }
}
