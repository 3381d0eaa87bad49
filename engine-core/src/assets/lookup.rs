//! Finds the file that a name inside a model or a font stands for, as exporters really write those.

use std::path::{Path, PathBuf};

use super::AssetKind;
use crate::files::{Disk, FileReader};
use crate::text;

/// Where artists and asset stores keep a model's textures: beside it, or beside its folder.
const TEXTURE_FOLDERS: [&str; 8] = ["textures", "texture", "tex", "maps", "images", "materials", "sourceimages", "img"];
/// Images that are not read. A pack often holds a copy in a format that is.
const SOURCE_IMAGES: [&str; 4] = ["psd", "tif", "tiff", "ktx"];

/// The file that `uri` names from `folder`. Percent-escapes, backslashes, letter case and Unicode's normal form are
/// forgiven, and an image is looked for nearby. If nothing is there, where it should have been.
///
/// `None` for embedded data and for URLs.
pub fn resolve(folder: &Path, uri: &str) -> Option<PathBuf> {
    resolve_in(&Disk, folder, uri)
}

/// As [`resolve`], through any reader.
pub fn resolve_in(files: &dyn FileReader, folder: &Path, uri: &str) -> Option<PathBuf> {
    if uri.starts_with("data:") || uri.contains("://") {
        return None;
    }
    let literal = uri.replace('\\', "/");
    let bytes: Vec<u8> = percent_encoding::percent_decode_str(uri).collect();
    let decoded = text::escaped(&bytes).replace('\\', "/");
    let file_name = decoded.rsplit('/').next().unwrap_or_default();
    let with_its_folder = decoded.rmatch_indices('/').nth(1).map_or(file_name, |(at, _)| &decoded[at + 1..]);
    // An absolute path is from the exporting machine; only a file of that name nearby can be meant.
    let is_absolute = decoded.starts_with('/') || decoded.contains(':');
    let candidates: &[&str] =
        if is_absolute { &[with_its_folder, file_name] } else { &[&decoded, &literal, with_its_folder, file_name] };
    if let Some(found) = candidates.iter().find_map(|relative| any_spelling_in(files, folder, relative)) {
        return Some(found);
    }
    if let Some(found) = image_nearby(files, folder, &decoded) {
        return Some(found);
    }
    Some(folder.join(if is_absolute { file_name } else { &decoded }))
}

/// What a folder holds, each with its name as it is compared.
fn listing(files: &dyn FileReader, folder: &Path) -> Vec<(String, PathBuf)> {
    let names = files.names_in(folder).into_iter();
    let mut all: Vec<_> =
        names.map(|name| (text::folded(&text::escaped(name.as_encoded_bytes())), folder.join(name))).collect();
    all.sort();
    all
}

/// The file at a relative path, in any letter case and normal form.
pub fn any_spelling(folder: &Path, relative: &str) -> Option<PathBuf> {
    any_spelling_in(&Disk, folder, relative)
}

fn any_spelling_in(files: &dyn FileReader, folder: &Path, relative: &str) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for part in relative.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if files.exists(&path.join(part)) {
            path.push(part);
        } else {
            let wanted = text::folded(part);
            path = listing(files, &path).into_iter().find(|(name, _)| *name == wanted)?.1;
        }
    }
    files.is_file(&path).then_some(path)
}

/// An image of the same name in a folder for textures, or else one that differs only in its ending.
fn image_nearby(files: &dyn FileReader, folder: &Path, path: &str) -> Option<PathBuf> {
    let path = text::folded(path);
    let mut parts = path.rsplit('/');
    let name = parts.next()?;
    let own_folder = parts.next();
    let (stem, ending) = name.rsplit_once('.')?;
    let is_texture = |name: &str| AssetKind::of(name) == Some(AssetKind::Texture);
    if !is_texture(name) && !SOURCE_IMAGES.contains(&ending) {
        return None;
    }
    let is_for_textures =
        |name: &str| TEXTURE_FOLDERS.contains(&name) || name.ends_with(".fbm") || Some(name) == own_folder;
    let mut nearby = listing(files, folder);
    let around = [nearby.clone(), listing(files, &folder.join(".."))].concat();
    for (_, inner) in around.iter().filter(|(name, _)| is_for_textures(name)) {
        nearby.extend(listing(files, inner));
    }
    nearby.retain(|(other, _)| is_texture(other) && other.rsplit_once('.').is_some_and(|(own, _)| own == stem));
    let is_in_own_folder = |file: &Path| {
        let holder = file.parent().and_then(Path::file_name).map(|holder| text::folded(&holder.to_string_lossy()));
        holder.is_some() && holder.as_deref() == own_folder
    };
    let best = nearby.into_iter().min_by_key(|(other, file)| (!is_in_own_folder(file), other != name));
    best.map(|(_, file)| file).filter(|file| files.is_file(file))
}
