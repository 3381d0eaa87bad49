//! Merging the handles of one asset, whose import settings several people may change.

use std::collections::BTreeSet;

use engine_core::assets::{AssetId, HandleFile};
use engine_core::reflect::Value;

use super::values;

/// Where both sides differ, ours stays and `field` is added to `clashes`.
fn choose<T: PartialEq>([base, ours, theirs]: [T; 3], field: &str, clashes: &mut Vec<String>) -> T {
    if base == ours {
        return theirs;
    }
    if base != theirs && ours != theirs {
        clashes.push(field.to_owned());
    }
    ours
}

/// Also returns the fields that clash, where ours is taken. Without a `base`, both sides have made the handle.
pub fn merge_handles(base: Option<&HandleFile>, ours: &HandleFile, theirs: &HandleFile) -> (HandleFile, Vec<String>) {
    let mut merged = ours.clone();
    let mut clashes = Vec::new();
    let blank = HandleFile::new(AssetId::default(), String::new(), ours.kind);
    let sides = [base.unwrap_or(&blank), ours, theirs];
    merged.id = choose(sides.map(|side| side.id), "id", &mut clashes);
    merged.kind = choose(sides.map(|side| side.kind), "kind", &mut clashes);
    merged.path = choose(sides.map(|side| side.path.clone()), "path", &mut clashes);
    // The hash is only a hint, so either will do.
    merged.hash = choose(sides.map(|side| side.hash.clone()), "hash", &mut Vec::new());

    merged.links.clear();
    let names: BTreeSet<_> = ours.links.keys().chain(theirs.links.keys()).collect();
    for name in names {
        let links = sides.map(|side| side.links.get(name));
        if let Some(link) = choose(links, &format!("links.{name}"), &mut clashes) {
            merged.links.insert(name.clone(), link.clone());
        }
    }

    if let Some(schema) = merged.kind.settings() {
        let settings = sides.map(|side| side.settings_value(&schema).as_fields().cloned().unwrap_or_default());
        let fields = values::fields(settings.each_ref(), "settings", &mut clashes);
        merged.set_settings_value(&schema, &Value::Struct(fields));
    }
    (merged, clashes)
}
