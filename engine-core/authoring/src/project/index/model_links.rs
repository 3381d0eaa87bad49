//! Works out which file of the project each name inside a model stands for.
//!
//! An asset is linked by its id. A companion, such as a buffer or an MTL file, has none and is linked by its path.

use std::collections::BTreeMap;

use engine_core::assets::{AssetId, AssetKind, HandleFile, handle_path};
use engine_core::model::link;

use super::Index;
use crate::paths::{folder_of, name_of, normalized};

pub(in crate::project) fn is_companion(link: &str) -> bool {
    link.parse::<AssetId>().is_err()
}

/// The path that `uri` names for a model at `model`, whether a file is there or not.
pub(in crate::project) fn named_path(index: &Index, model: &str, uri: &str) -> Option<String> {
    let file = link::resolve(&index.file(folder_of(model)), uri)?;
    index.catalog.relative(&normalized(&file))
}

/// The file that `uri` names for a model at `model`, if there is one.
pub(in crate::project) fn named_file(index: &Index, model: &str, uri: &str) -> Option<String> {
    named_path(index, model, uri).filter(|path| index.file(path).is_file())
}

/// Whether the model at `path` uses a companion though it names another file that exists.
pub(in crate::project) fn passes_over_a_namesake(index: &Index, path: &str, handle: &HandleFile) -> bool {
    let mut companions = handle.links.iter().filter(|(_, link)| is_companion(link));
    companions.any(|(uri, link)| named_file(index, path, uri).is_some_and(|named| named != *link))
}

/// Whether the model at `path` keeps the companion in its handle, though `uri` now names the file at `named`.
fn keeps_companion(index: &Index, path: &str, handle: &HandleFile, uri: &str, named: &str) -> bool {
    let old = &handle.links[uri];
    if old == named || !index.files.contains_key(old) {
        return false;
    }
    let is_another_models = || {
        let mut settled = index.handles.iter().filter(|(model, other)| *model != path && other.path == **model);
        settled.any(|(_, other)| other.links.values().any(|link| link == named))
    };
    // It has been moved or copied. The file beside it came along, unless it is known not to be the model's own.
    if handle.path != path {
        return named_path(index, &handle.path, uri).as_ref() != Some(old) || is_another_models();
    }
    if handle.hash == index.facts[path].hash {
        return true;
    }
    // It has been changed. An export would have written the file beside it as well.
    let modified = |file: std::path::PathBuf| file.metadata().and_then(|it| it.modified()).ok();
    is_another_models() && modified(index.file(named)) <= modified(handle_path(&index.file(path)))
}

/// The one file with the name of a companion that is gone.
fn only_namesake(index: &Index, old: &str) -> Option<String> {
    let mut named = index.files.keys().filter(|path| name_of(path) == name_of(old));
    let first = named.next()?;
    named.next().is_none().then(|| first.clone())
}

/// A link holds while what it leads to exists, unless the model itself has changed and names another file.
pub(in crate::project) fn wanted_link(index: &Index, path: &str, handle: &HandleFile, uri: &str) -> Option<String> {
    let old = handle.links.get(uri);
    let is_live_asset = old.is_some_and(|old| old.parse().is_ok_and(|id| index.catalog.has(id)));
    if is_live_asset && handle.hash == index.facts[path].hash {
        return old.cloned();
    }
    let old_companion = old.filter(|old| is_companion(old));
    if let Some(named) = named_file(index, path, uri) {
        if old_companion.is_some() && keeps_companion(index, path, handle, uri, &named) {
            return old.cloned();
        }
        if let Some(entry) = index.catalog.at(&named) {
            return Some(entry.id.to_string());
        }
        if AssetKind::of(&named).is_none() {
            return Some(named);
        }
    }
    let gone = old_companion.filter(|old| !index.files.contains_key(*old));
    gone.and_then(|old| only_namesake(index, old)).or(old.cloned())
}

/// The links that the handle of the model at `path` should hold.
pub(in crate::project) fn wanted_links(index: &Index, path: &str, handle: &HandleFile) -> BTreeMap<String, String> {
    let facts = &index.facts[path];
    let mut uris: Vec<&String> = facts.uris.iter().collect();
    // A model that cannot be read, or that was read with another's MTL file, does not show all that it names.
    let is_outdated = handle.path != path || handle.hash != facts.hash;
    if facts.fault.is_some() || (is_outdated && passes_over_a_namesake(index, path, handle)) {
        uris.extend(handle.links.keys());
    }
    uris.into_iter().filter_map(|uri| Some((uri.clone(), wanted_link(index, path, handle, uri)?))).collect()
}
