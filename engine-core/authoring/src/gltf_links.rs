//! Points a glTF file's links at where its files will be.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use engine_core::model::split_glb;
use engine_core::{Diagnostic, text};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'#').add(b'?').add(b'"').add(b':').add(b'[').add(b']');

pub fn uri_of(path: &str) -> String {
    utf8_percent_encode(path, ESCAPED).to_string()
}

/// The way from `folder` to `file`, with forward slashes.
fn link_path(folder: &Path, file: &Path) -> String {
    let way = crate::paths::relative(folder, file);
    way.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// The bytes a glTF `model` needs to work from `folder`, given the new place of each file it names.
/// `None` if it can be copied as it is. Other formats rely on the links in their handle.
pub fn relinked(
    model: &Path,
    folder: &Path,
    places: &BTreeMap<String, PathBuf>,
) -> Result<Option<Vec<u8>>, Diagnostic> {
    let is_gltf = model
        .extension()
        .is_some_and(|ending| ["gltf", "glb", "vrm", "vrma"].iter().any(|own| ending.eq_ignore_ascii_case(own)));
    if places.is_empty() || !is_gltf {
        return Ok(None);
    }
    let bytes = text::read_file(model)?;
    let (json, binary) = split_glb(&bytes).map_err(|cause| Diagnostic::error(model, cause))?;
    let mut root: serde_json::Value = serde_json::from_str(text::decode(json, model)?.trim_end_matches('\0'))
        .map_err(|error| Diagnostic::error(model, error))?;
    let mut is_changed = false;
    for list in ["buffers", "images"] {
        let items = root.get_mut(list).and_then(serde_json::Value::as_array_mut).into_iter().flatten();
        for uri in items.filter_map(|item| item.get_mut("uri")) {
            let old = uri.as_str().unwrap_or_default();
            let Some(file) = places.get(old) else {
                continue;
            };
            let new = link_path(folder, file);
            if percent_decode_str(old).decode_utf8_lossy().trim_start_matches("./") != new {
                *uri = uri_of(&new).into();
                is_changed = true;
            }
        }
    }
    if !is_changed {
        return Ok(None);
    }
    let is_binary = bytes.starts_with(b"glTF");
    Ok(Some(if is_binary { glb(&root, binary) } else { format!("{root:#}\n").into_bytes() }))
}

/// Packs JSON and a buffer as a `.glb`.
pub fn glb(json: &serde_json::Value, binary: &[u8]) -> Vec<u8> {
    let chunk = |kind: &[u8], data: &[u8], padding: u8| {
        let length = data.len().next_multiple_of(4);
        let bytes = [&(length as u32).to_le_bytes(), kind, data, &[padding; 3][..length - data.len()]].concat();
        if data.is_empty() { Vec::new() } else { bytes }
    };
    let body = [chunk(b"JSON", json.to_string().as_bytes(), b' '), chunk(b"BIN\0", binary, 0)].concat();
    [b"glTF", &2_u32.to_le_bytes(), &(body.len() as u32 + 12).to_le_bytes(), &body[..]].concat()
}
