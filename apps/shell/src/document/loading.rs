//! Works out what a path stands for and reads it, off the UI thread.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use authoring::{OpenDocument, project};
use engine_core::Diagnostic;
use engine_core::assets::{self, AssetKind, Catalog};
use engine_core::document::Format;

use super::Program;

/// What comes to the front at the start of the next frame.
pub(crate) enum Incoming {
    /// In a new tab, or in place of all of them if it lies in another project.
    Document(Box<OpenDocument>, Vec<Diagnostic>, Option<Arc<Catalog>>),
    Tab(usize),
    /// The tab in front goes, and after the last comes the start page.
    Closing,
}

/// Enough to start loading assets, while the index is still being made.
pub(crate) fn catalog_of(root: &Path) -> Arc<Catalog> {
    Arc::new(Catalog::read(root).0)
}

pub(crate) fn read(path: &Path, program: Program, recent: &[PathBuf]) -> Result<Incoming, Diagnostic> {
    let path = project::resolved(path);
    if program.kind() == Some(AssetKind::Font) && authoring::font::is_source(&path) {
        return begin_font(&path, program);
    }
    let catalog = assets::find_root(&path).map(|root| catalog_of(&root));
    let format = match &catalog {
        Some(catalog) => program.format_in(catalog),
        None => program.untitled().format().clone(),
    };
    let means_project = path.is_dir()
        || path.ends_with(assets::PROJECT_FILE)
        || (AssetKind::of(&path) == Some(AssetKind::Components) && format.kind() == AssetKind::Level);
    if program.blank.is_some() && !means_project {
        let (document, problems) = read_document(&path, &format)?;
        return Ok(Incoming::Document(Box::new(document), problems, catalog));
    }
    let root = project::root_of(&path)?;
    let used_last = recent.iter().filter(|file| file.starts_with(&root)).cloned();
    let mut files = used_last.chain([root.join(project::DEMO_LEVEL)]).chain(assets::files_under(&root));
    let file = program.kind().and_then(|kind| files.find(|file| AssetKind::of(file) == Some(kind) && file.is_file()));
    let (document, problems) = match file {
        Some(file) => read_document(&file, &format).unwrap_or_else(|problem| (program.untitled(), vec![problem])),
        None => (program.untitled(), Vec::new()),
    };
    Ok(Incoming::Document(Box::new(document), problems, catalog))
}

/// The font beside a sheet, a typeface or a BMFont file, which is begun if there is none.
fn begin_font(source: &Path, program: Program) -> Result<Incoming, Diagnostic> {
    let path = authoring::font::path_for(source);
    if path.exists() {
        return read(&path, program, &[]);
    }
    let mut catalog = assets::find_root(source).map(|root| Catalog::read(&root).0);
    let (document, problems) = authoring::font::begun_from(source, catalog.as_mut())?;
    let mut document = OpenDocument::begun(path, document);
    document.origin = Some(source.to_owned());
    Ok(Incoming::Document(Box::new(document), problems, catalog.map(Arc::new)))
}

fn read_document(path: &Path, format: &Arc<Format>) -> Result<(OpenDocument, Vec<Diagnostic>), Diagnostic> {
    if let Some(kind) = AssetKind::of(path)
        && kind != format.kind()
    {
        return Err(Diagnostic::error(path, format!("this is a {}, not a {}", kind.noun(), format.kind().noun())));
    }
    OpenDocument::open(path, format)
}
