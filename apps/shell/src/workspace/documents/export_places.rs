//! Where a document was last exported to, and what to propose for one that never was.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use engine_core::assets::AssetKind;
use serde::{Deserialize, Serialize};

use crate::Workspace;

/// For each document, where it is exported when it is saved.
const ON_SAVE: &str = "export on save";
/// The last export of each document, the latest first.
const LAST: &str = "last exports";
const MAX_REMEMBERED: usize = 200;

#[derive(Serialize, Deserialize)]
struct LastExport {
    /// For a document with no file, the folder that it would be saved in.
    document: PathBuf,
    out: PathBuf,
}

impl Workspace {
    fn export_key(&self) -> PathBuf {
        self.tab.document.path().map_or_else(|| self.current_folder(), Path::to_owned)
    }

    /// The folder and the name to propose.
    pub(crate) fn proposed_export(&self, ending: &str) -> (PathBuf, String) {
        let mut earlier: Vec<LastExport> = self.services.setting(LAST);
        earlier.retain(|last| last.out.parent().is_some_and(Path::is_dir));
        let own = earlier.iter().find(|last| Some(last.document.as_path()) == self.tab.document.path());
        if let Some(own) = own
            && let Some(folder) = own.out.parent()
            && let Some(stem) = own.out.file_stem()
        {
            let name = own.out.file_name().unwrap_or_default().to_string_lossy();
            let stem = match authoring::export::ending_of(self.tab.kind(), &name) {
                Some(last_ending) => name[..name.len() - last_ending.len()].into(),
                None => stem.to_string_lossy(),
            };
            return (folder.to_owned(), format!("{stem}{ending}"));
        }
        (self.first_export_folder(&earlier), format!("{}{ending}", AssetKind::title(&self.file_name())))
    }

    /// It lies outside the project, where an export would be taken for one more asset.
    fn first_export_folder(&self, earlier: &[LastExport]) -> PathBuf {
        let Some(project) = &self.project.watched else { return self.current_folder() };
        let root = project.root();
        let neighbour = earlier.iter().find(|last| last.document.starts_with(root) && !last.out.starts_with(root));
        if let Some(folder) = neighbour.and_then(|last| last.out.parent()) {
            return folder.to_owned();
        }
        self.folder_outside(root)
    }

    /// The first place to propose for what is made from the project at `root`.
    pub(crate) fn folder_outside(&self, root: &Path) -> PathBuf {
        // The demo lies among the program's own data, where nobody would look for an export.
        if root.starts_with(authoring::project::resolved(&self.services.home.data))
            && let Some(home) = dirs::home_dir()
        {
            return home;
        }
        root.parent().unwrap_or(root).to_owned()
    }

    pub(super) fn remember_export(&mut self, out: &Path) {
        let document = self.export_key();
        let mut all: Vec<LastExport> = self.services.setting(LAST);
        all.retain(|last| last.document != document);
        all.insert(0, LastExport { document, out: out.to_owned() });
        all.truncate(MAX_REMEMBERED);
        self.services.set_setting(LAST, &all);
    }

    pub(crate) fn export_on_save(&self) -> Option<PathBuf> {
        self.services.setting::<BTreeMap<PathBuf, PathBuf>>(ON_SAVE).remove(self.tab.document.path()?)
    }

    pub(super) fn set_export_on_save(&mut self, out: Option<PathBuf>) {
        let mut targets: BTreeMap<PathBuf, PathBuf> = self.services.setting(ON_SAVE);
        match out {
            Some(out) => targets.insert(self.export_key(), out),
            None => targets.remove(&self.export_key()),
        };
        self.services.set_setting(ON_SAVE, &targets);
    }

    /// A document that has been moved is still exported to the same file.
    pub(super) fn carry_export_places(&mut self, from: &Path, to: &Path) {
        let mut all: Vec<LastExport> = self.services.setting(LAST);
        if all.iter().any(|last| last.document == from) {
            all.retain(|last| last.document != to);
            for last in all.iter_mut().filter(|last| last.document == from) {
                last.document = to.to_owned();
            }
            self.services.set_setting(LAST, &all);
        }
        let mut targets: BTreeMap<PathBuf, PathBuf> = self.services.setting(ON_SAVE);
        if let Some(out) = targets.remove(from) {
            targets.insert(to.to_owned(), out);
            self.services.set_setting(ON_SAVE, &targets);
        }
    }
}
