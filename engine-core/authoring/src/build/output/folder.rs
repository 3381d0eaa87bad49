//! Choosing the folder, and keeping other builds out of it.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use engine_core::Diagnostic;
use engine_core::assets::{self, BUILD_STAGE, PROJECT_FILE};

use super::commit::has_record_of;
use super::stage::{Files, Stage};
use crate::build::tracking::FileHashes;
use crate::outputs::Monitor;
use crate::paths::{real_path, resolved};

const LOCK_RETRY: Duration = Duration::from_millis(30);

/// Where the editors and the demo keep sources, at the top of a project.
const SOURCE_FOLDERS: [&str; 9] =
    ["animations", "characters", "fonts", "levels", "materials", "models", "prefabs", "scripts", "textures"];

/// No other build can use it until it is dropped.
pub struct OutputFolder {
    /// Absolute, with every link followed.
    pub path: PathBuf,
    /// The folders that were made for it, from the bottom up. They go again if they stay empty.
    made: Vec<PathBuf>,
    _lock: Option<File>,
}

impl OutputFolder {
    /// The one path that all ways to a folder share, even if it is not there yet.
    pub fn real_place(folder: &Path) -> PathBuf {
        let folder = resolved(folder);
        let Some(existing) = folder.ancestors().find(|above| above.exists()) else { return folder };
        let rest = folder.strip_prefix(existing).unwrap_or(Path::new(""));
        real_path(existing).components().chain(rest.components()).collect()
    }

    /// Makes the folder at a [`Self::real_place`], and waits for any build that is writing it.
    ///
    /// `spare_lock` is locked where a folder cannot be.
    pub fn open(
        path: &Path,
        root: &Path,
        spare_lock: Option<&Path>,
        monitor: &dyn Monitor,
    ) -> Result<Self, Diagnostic> {
        loop {
            Self::check(path, root)?;
            let made = path.ancestors().take_while(|above| !above.exists()).map(Path::to_owned).collect();
            fs::create_dir_all(path).map_err(Diagnostic::io(path, "make the folder"))?;
            let lock = lock(File::open(path).ok().or_else(|| open_spare(spare_lock?)), monitor)?;
            // A build that failed meanwhile may have taken its empty folder away.
            if path.is_dir() {
                return Ok(Self { path: path.to_owned(), made, _lock: lock });
            }
        }
    }

    /// Refuses a [`Self::real_place`] that the project at `root` must not be built into.
    pub fn check(path: &Path, root: &Path) -> Result<(), Diagnostic> {
        refuse_project(path, root)?;
        let stage = path.join(BUILD_STAGE);
        if stage.symlink_metadata().is_ok_and(|found| !found.is_dir()) {
            return Err(Diagnostic::error(stage, "a build needs this name for a folder, so nothing was written"));
        }
        if assets::is_build_folder(path) { Ok(()) } else { refuse_source_folder(path) }
    }

    /// Refuses it if one of the project's `assets` lies in it by way of a link.
    pub fn refuse_linked(&self, assets: impl IntoIterator<Item = PathBuf>) -> Result<(), Diagnostic> {
        let is_empty = fs::read_dir(&self.path).is_ok_and(|mut entries| entries.next().is_none());
        if is_empty || assets::is_build_folder(&self.path) {
            return Ok(());
        }
        let is_linked = assets.into_iter().any(|asset| real_path(&asset).starts_with(&self.path));
        if is_linked { Err(holds_project_files(&self.path)) } else { Ok(()) }
    }

    /// Whether a build has left its record of `files`, and not its stage, as one that was killed does.
    pub fn was_finished(&self, files: &Files) -> bool {
        has_record_of(&self.path, files) && !self.path.join(BUILD_STAGE).exists()
    }

    pub fn stage(&self, hashes: Arc<FileHashes>) -> Stage {
        Stage::new(&self.path, hashes)
    }
}

impl Drop for OutputFolder {
    fn drop(&mut self) {
        for folder in &self.made {
            _ = fs::remove_dir(folder);
        }
    }
}

fn holds_project_files(folder: &Path) -> Diagnostic {
    Diagnostic::error(folder, "it holds files of a project, so nothing was written; choose a new or an empty folder")
}

/// A project does not look inside a build, so the files that are or will be in the folder would drop out of it.
fn refuse_source_folder(folder: &Path) -> Result<(), Diagnostic> {
    let inside = assets::find_root(folder).and_then(|root| folder.strip_prefix(root).ok());
    let Some(inside) = inside.filter(|inside| !assets::is_hidden(inside)) else { return Ok(()) };
    if assets::files_under(folder).next().is_some() {
        return Err(holds_project_files(folder));
    }
    if let Some(name) = SOURCE_FOLDERS.iter().find(|name| inside.as_os_str().eq_ignore_ascii_case(name)) {
        let cause = format!("this is where a project keeps its own {name}, so nothing was written");
        return Err(Diagnostic::error(folder, format!("{cause}; choose another name, such as data")));
    }
    Ok(())
}

fn refuse_project(folder: &Path, root: &Path) -> Result<(), Diagnostic> {
    let cause = if folder == root {
        "this is the project itself"
    } else if root.starts_with(folder) {
        "it holds the project"
    } else if folder.join(PROJECT_FILE).exists() {
        "this is another project"
    } else if folder.exists() && !folder.is_dir() {
        "this is not a folder"
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(folder, format!("{cause}, so nothing was written; choose a folder for the build alone")))
}

fn open_spare(file: &Path) -> Option<File> {
    fs::create_dir_all(file.parent()?).ok()?;
    File::options().create(true).append(true).open(file).ok()
}

/// Some network drives cannot lock. A build goes on without.
fn lock(file: Option<File>, monitor: &dyn Monitor) -> Result<Option<File>, Diagnostic> {
    while let Some(Err(TryLockError::WouldBlock)) = file.as_ref().map(File::try_lock) {
        monitor.advance(0.0)?;
        std::thread::sleep(LOCK_RETRY);
    }
    Ok(file)
}
