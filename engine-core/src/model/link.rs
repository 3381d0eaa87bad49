//! Finds the files that a model names, as exporters really write them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use base64::Engine;

use crate::Diagnostic;
use crate::assets::{HandleFile, Sources};
use crate::image::Image;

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

/// Goes by the name of the file itself, and not by that of a link to it.
#[doc(hidden)]
pub fn is_buffer_or_library(file: &Path) -> bool {
    let real = file.canonicalize().ok().filter(|real| real.is_file()).unwrap_or_default();
    let endings = ["bin", "glbin", "glbuf", "buf", "dat", "raw", "mtl"];
    real.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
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

/// The files that one model reads.
pub(super) struct Links<'a> {
    model: &'a Path,
    folder: &'a Path,
    handle: Option<HandleFile>,
    pub sources: &'a Sources,
    used: Mutex<BTreeMap<String, PathBuf>>,
    /// Faults of images whose last good version stands in.
    stale: Mutex<Vec<Diagnostic>>,
}

impl<'a> Links<'a> {
    pub fn new(model: &'a Path, handle: Option<HandleFile>, sources: &'a Sources) -> Self {
        Self {
            model,
            folder: model.parent().unwrap_or(Path::new("")),
            handle,
            sources,
            used: Mutex::default(),
            stale: Mutex::default(),
        }
    }

    /// A file is looked for where the model's handle says, and then where the model itself does.
    pub fn find(&self, uri: &str) -> Option<PathBuf> {
        let named = resolve(self.folder, uri)?;
        let file = self.recorded(uri, &named).filter(|file| file.is_file()).unwrap_or(named);
        self.used.lock().unwrap_or_else(PoisonError::into_inner).insert(uri.to_owned(), file.clone());
        Some(file)
    }

    /// An asset is recorded by its id. Any other file is recorded by its path, which counts over a namesake beside the
    /// model only while the handle is up to date.
    fn recorded(&self, uri: &str, named: &Path) -> Option<PathBuf> {
        let handle = self.handle.as_ref()?;
        let link = handle.links.get(uri)?;
        let catalog = &self.sources.catalog;
        if let Ok(id) = link.parse() {
            return catalog.file(id);
        }
        if catalog.root().as_os_str().is_empty() {
            return None;
        }
        let file = catalog.root().join(link);
        if !named.is_file() {
            return Some(file);
        }
        if is_same_file(named, &file) || !is_same_file(self.model, &catalog.root().join(&handle.path)) {
            return None;
        }
        let hash = crate::text::file_hash(self.model).ok()?;
        (u64::from_str_radix(&handle.hash, 16) == Ok(hash)).then_some(file)
    }

    fn is_beside_model(&self, file: &Path) -> bool {
        let (folder, real) = (self.folder.join(".").canonicalize(), file.canonicalize());
        real.is_ok_and(|real| real.parent() == folder.ok().as_deref())
    }

    /// The bytes that `uri` holds or names.
    pub fn read(&self, uri: &str) -> Result<Vec<u8>, String> {
        match (self.find(uri), uri.split_once(";base64,")) {
            // Its bytes would pass for vertices, and so into an export.
            (Some(file), _) if file.is_file() && !is_buffer_or_library(&file) && !self.is_beside_model(&file) => {
                Err(format!("{uri}: this lies elsewhere, and is not a buffer or an MTL file"))
            }
            (Some(file), _) => crate::text::read_file(&file).map_err(|problem| format!("{uri}: {}", problem.message)),
            (None, Some((_, data))) => base64::engine::general_purpose::STANDARD_NO_PAD
                .decode(data.trim_end_matches('='))
                .map_err(|_| "embedded data is not valid base64".to_owned()),
            (None, None) => {
                Err(format!("{}: only files and base64 data are read", uri.chars().take(80).collect::<String>()))
            }
        }
    }

    /// An image file is loaded with its import settings. `None` if textures are not wanted.
    pub fn image(&self, uri: &str) -> Option<Result<Arc<Image>, String>> {
        let (file, cache) = (self.find(uri), self.sources.images.as_ref()?);
        Some(match file {
            Some(file) => match cache.load(&file) {
                (Some(image), problem) => {
                    self.stale.lock().unwrap_or_else(PoisonError::into_inner).extend(problem);
                    Ok(image)
                }
                (None, problem) => {
                    Err(format!("{uri}: {}", problem.map(|problem| problem.message).unwrap_or_default()))
                }
            },
            None => self
                .read(uri)
                .and_then(|bytes| cache.decode(&bytes).map_err(|cause| format!("an embedded image: {cause}"))),
        })
    }

    pub fn finish(self, model: &mut super::Model) {
        model.warnings.extend(self.stale.into_inner().unwrap_or_else(PoisonError::into_inner));
        model.files = self.used.into_inner().unwrap_or_else(PoisonError::into_inner);
    }
}
