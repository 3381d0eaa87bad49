//! Finds the files that a model names, as exporters really write them.

use std::path::{Path, PathBuf};

use base64::Engine;

/// The file that `uri` names from `folder`, with percent-escapes, backslashes and another letter case
/// forgiven. If nothing is there, where it should have been. `None` for embedded data and for URLs.
pub fn resolve(folder: &Path, uri: &str) -> Option<PathBuf> {
    if uri.starts_with("data:") || uri.contains("://") {
        return None;
    }
    let literal = uri.replace('\\', "/");
    let decoded = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    let file_name = decoded.rsplit('/').next().unwrap_or_default();
    // An absolute path is from the exporting machine; only a file of that name nearby can be meant.
    let is_absolute = decoded.starts_with('/') || decoded.contains(':');
    let candidates = if is_absolute { [file_name; 3] } else { [&decoded, &literal, file_name] };
    let found = candidates.iter().find_map(|relative| any_case(folder, relative));
    Some(found.unwrap_or_else(|| folder.join(candidates[0])))
}

fn any_case(folder: &Path, relative: &str) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for part in relative.split('/').filter(|part| !matches!(*part, "" | ".")) {
        path = match path.join(part) {
            exact if exact.exists() => exact,
            _ => {
                let mut entries = path.join(".").read_dir().ok()?.flatten().map(|entry| entry.file_name());
                path.join(entries.find(|name| name.to_string_lossy().to_lowercase() == part.to_lowercase())?)
            }
        };
    }
    path.is_file().then_some(path)
}

/// The bytes that `uri` holds or names.
pub(crate) fn read(folder: &Path, uri: &str) -> Result<Vec<u8>, String> {
    match (resolve(folder, uri), uri.split_once(";base64,")) {
        (Some(file), _) => crate::text::read_file(&file).map_err(|problem| format!("{uri}: {}", problem.message)),
        (None, Some((_, data))) => base64::engine::general_purpose::STANDARD_NO_PAD
            .decode(data.trim_end_matches('='))
            .map_err(|_| "embedded data is not valid base64".to_owned()),
        (None, None) => {
            Err(format!("{}: only files and base64 data are read", uri.chars().take(80).collect::<String>()))
        }
    }
}
