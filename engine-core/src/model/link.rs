//! The files that a model reads, and the faults that it meets meanwhile.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use crate::assets::lookup::resolve_in;
pub use crate::assets::lookup::{any_spelling, resolve};
use crate::assets::{HandleFile, Sources};
use crate::files::{Disk, FileReader, normalized};
use crate::image::{Image, ImageUse};
use crate::{Diagnostic, text};

/// Whether a file is a glTF buffer or an MTL library. It goes by the file's own name, not by that of a symlink to it.
pub fn is_buffer_or_library(file: &Path) -> bool {
    is_buffer_or_library_in(&Disk, file)
}

fn is_buffer_or_library_in(files: &dyn FileReader, file: &Path) -> bool {
    let real = files.real_path(file).filter(|real| files.is_file(real)).unwrap_or_default();
    let endings = ["bin", "glbin", "glbuf", "buf", "dat", "raw", "mtl"];
    real.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

fn is_same_file(files: &dyn FileReader, a: &Path, b: &Path) -> bool {
    a == b || files.real_path(a).is_some_and(|a| files.real_path(b) == Some(a))
}

/// The bytes that a `data:` URI holds.
fn embedded_bytes(uri: &str) -> Result<Vec<u8>, String> {
    let Some((_, data)) = uri.split_once(";base64,") else {
        let start: String = uri.chars().take(80).collect();
        return Err(format!("{start}: only files and base64 data are read"));
    };
    STANDARD_NO_PAD.decode(data.trim_end_matches('=')).map_err(|_| "embedded data is not valid base64".to_owned())
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The features of a file that Quintet does not support. One warning names them all.
#[derive(Default)]
pub(super) struct LeftOut(Mutex<BTreeSet<String>>);

impl LeftOut {
    pub fn note(&self, what: impl ToString) {
        locked(&self.0).insert(what.to_string());
    }
}

/// Finds and reads the files that one model refers to, and gathers the warnings of its import.
pub(super) struct Links<'a> {
    model: &'a Path,
    folder: &'a Path,
    handle: Option<HandleFile>,
    pub sources: &'a Sources,
    /// The file that each URI led to.
    used: Mutex<BTreeMap<String, PathBuf>>,
    warnings: Mutex<Vec<Diagnostic>>,
    unread: Mutex<Vec<Diagnostic>>,
    pub left_out: LeftOut,
}

impl<'a> Links<'a> {
    pub fn new(model: &'a Path, handle: Option<HandleFile>, sources: &'a Sources) -> Self {
        Self {
            model,
            folder: model.parent().unwrap_or(Path::new("")),
            handle,
            sources,
            used: Mutex::default(),
            warnings: Mutex::default(),
            unread: Mutex::default(),
            left_out: LeftOut::default(),
        }
    }

    pub fn files(&self) -> &dyn FileReader {
        self.sources.files()
    }

    /// Whether `name` leads to a file from the model's own folder, whatever its handle says.
    pub fn has_nearby(&self, name: &str) -> bool {
        resolve_in(self.files(), self.folder, name).is_some_and(|file| self.files().is_file(&file))
    }

    /// Whether the file that `uri` names is there. Asking does not count as using it.
    pub fn has(&self, uri: &str) -> bool {
        self.locate(uri).is_some_and(|file| self.files().is_file(&file))
    }

    /// A file is looked for where the model's handle says, and then where the model itself does.
    fn locate(&self, uri: &str) -> Option<PathBuf> {
        // A build names its files exactly.
        if self.sources.catalog.manifest().is_some() && !uri.starts_with("data:") {
            return Some(normalized(&self.folder.join(&*percent_decode_str(uri).decode_utf8_lossy())));
        }
        let named = resolve_in(self.files(), self.folder, uri)?;
        match self.recorded(uri, &named) {
            Some(recorded) if self.files().is_file(&recorded) => Some(recorded),
            _ => Some(named),
        }
    }

    /// The file that `uri` names, which the model is then known to use.
    pub fn find(&self, uri: &str) -> Option<PathBuf> {
        let file = self.locate(uri)?;
        locked(&self.used).insert(uri.to_owned(), file.clone());
        Some(file)
    }

    /// The file that the model's handle records for `uri`. `named` is where `uri` itself leads.
    ///
    /// An asset is recorded by its id. Any other file is recorded by its path, which wins over a file at `named` only
    /// while the handle is up to date.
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
        let files = self.files();
        if !files.is_file(named) {
            return Some(file);
        }
        if is_same_file(files, named, &file) {
            return None;
        }
        let has_model_moved = !is_same_file(files, self.model, &catalog.root().join(&handle.path));
        if has_model_moved {
            return None;
        }
        let hash = text::content_hash(&files.read(self.model).ok()?);
        let is_up_to_date = u64::from_str_radix(&handle.hash, 16) == Ok(hash);
        is_up_to_date.then_some(file)
    }

    fn is_beside_model(&self, file: &Path) -> bool {
        let folder = self.files().real_path(&self.folder.join("."));
        self.files().real_path(file).is_some_and(|real| real.parent() == folder.as_deref())
    }

    /// Only buffers, MTL files and the model's neighbours are read.
    /// The bytes of any other file would pass for vertices, and so get into an export.
    fn may_read(&self, file: &Path) -> bool {
        !self.files().is_file(file) || is_buffer_or_library_in(self.files(), file) || self.is_beside_model(file)
    }

    /// The bytes that `uri` holds or names.
    pub fn read(&self, uri: &str) -> Result<Vec<u8>, String> {
        let Some(file) = self.find(uri) else { return embedded_bytes(uri) };
        if !self.may_read(&file) {
            return Err(format!("{uri}: this lies elsewhere, and is not a buffer or an MTL file"));
        }
        text::read_file_from(self.files(), &file).map_err(|problem| format!("{uri}: {}", problem.message))
    }

    /// An image file is loaded with its import settings. `None` if it cannot be, or if textures are not wanted.
    pub fn image(&self, uri: &str, usage: ImageUse) -> Option<Arc<Image>> {
        let Some(file) = self.find(uri) else {
            return match self.read(uri) {
                Ok(bytes) => self.embedded_image(&bytes, "an embedded image", usage),
                Err(cause) => {
                    self.warn_of_unread(cause);
                    None
                }
            };
        };
        let (image, problem) = self.sources.texture(&file, ImageUse { is_in_model: true, ..usage });
        match problem {
            // Its last good version stands in.
            Some(problem) if image.is_some() => locked(&self.warnings).push(problem),
            Some(problem) => self.warn_of_unread(format!("{uri}: {}", problem.message)),
            None => {}
        }
        image
    }

    /// As [`Self::image`]. Where textures are not wanted, its header is checked all the same.
    pub fn embedded_image(&self, bytes: &[u8], name: &str, usage: ImageUse) -> Option<Arc<Image>> {
        let decoded = match &self.sources.images {
            Some(cache) => cache.decode(bytes, ImageUse { is_in_model: true, ..usage }).map(Some),
            None => Image::size_of(bytes).map(|_| None),
        };
        match decoded {
            Ok(image) => image,
            Err(cause) => {
                self.warn_of_unread(format!("{name}: {cause}"));
                None
            }
        }
    }

    /// Records a fault that does not stop the model from loading.
    pub fn warn(&self, cause: String) {
        self.report(Diagnostic::warning(self.model, cause));
    }

    /// As [`Self::warn`], for a warning that names its line.
    pub fn report(&self, warning: Diagnostic) {
        locked(&self.warnings).push(warning);
    }

    /// As [`Self::warn`], for a file or an image that is missing or damaged.
    pub fn warn_of_unread(&self, cause: String) {
        locked(&self.unread).push(Diagnostic::warning(self.model, &cause));
        self.warn(cause);
    }

    /// Gives `model` the warnings, and the list of files that it uses.
    pub fn finish(self, model: &mut super::Model) {
        model.warnings = std::mem::take(&mut locked(&self.warnings));
        model.unread = std::mem::take(&mut locked(&self.unread));
        model.warnings.sort();
        model.warnings.dedup();
        let left_out = std::mem::take(&mut *locked(&self.left_out.0));
        if !left_out.is_empty() {
            let cause = format!("these are not supported, and are left out: {}", text::listed(left_out));
            model.warnings.push(Diagnostic::warning(self.model, cause));
        }
        model.files = std::mem::take(&mut locked(&self.used));
    }
}
