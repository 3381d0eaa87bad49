//! Opens a project or a built folder, and finds its levels.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::reload::{Recorder, declaration_errors};
use super::world::LevelSource;
use super::{Game, ProjectSettings};
use crate::Diagnostic;
use crate::assets::{self, AssetId, AssetKind, Catalog, PROJECT_FILE};
use crate::built::{MANIFEST_FILE, Manifest};
use crate::files::{Disk, FileReader};
use crate::level::ResolvedLevel;
use crate::text::read_file;

/// The built folder that `path` lies in, unless a project is nearer.
fn find_build(path: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(path).ok()?;
    let existing = absolute.ancestors().find_map(|folder| folder.canonicalize().ok())?;
    let is_build = |folder: &&Path| read_file(&folder.join(MANIFEST_FILE)).is_ok_and(|it| Manifest::is_claimed_by(&it));
    existing.ancestors().take_while(|folder| !folder.join(PROJECT_FILE).is_file()).find(is_build).map(Path::to_owned)
}

impl Game {
    /// Opens the project or the built folder that `path` lies in, with no level yet. It writes nothing.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let path = path.as_ref();
        if let Some(folder) = find_build(path) {
            return Self::open_build(Arc::new(Disk), &folder);
        }
        if let Some(root) = assets::find_root(path) {
            return Self::open_project(Recorder::of_disk(), &root);
        }
        if path.join(MANIFEST_FILE).exists() {
            return Self::open_build(Arc::new(Disk), path);
        }
        Err(Diagnostic::error(path, "not in a project: no project.ron here or above; `quintet new` makes one"))
    }

    /// As [`Self::open`], but every file comes from `files`, such as a game's own archive.
    ///
    /// `root` holds `project.ron`, or else a build's `manifest.json`. No folder of a build is ever listed.
    pub fn open_from(files: Arc<dyn FileReader>, root: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let root = root.as_ref();
        if !files.exists(&root.join(PROJECT_FILE)) && files.exists(&root.join(MANIFEST_FILE)) {
            return Self::open_build(files, root);
        }
        Self::open_project(Recorder::new(files), root)
    }

    fn open_project(recorder: Recorder, root: &Path) -> Result<Self, Diagnostic> {
        let recorder = Arc::new(recorder);
        let (catalog, mut project_problems) = Catalog::read_from(recorder.clone(), root);
        let catalog = catalog.keeping_last_good();
        let settings = ProjectSettings::read_from(catalog.files(), root)?;
        project_problems.extend(settings.warnings_from(catalog.files(), root));
        project_problems.extend(declaration_errors(&catalog));
        let mut game = Self { settings, project_problems, ..Self::over(catalog.into()) };
        game.reloading.recorder = Some(recorder);
        Ok(game)
    }

    fn open_build(files: Arc<dyn FileReader>, root: &Path) -> Result<Self, Diagnostic> {
        let manifest = Manifest::read(&*files, root)?;
        let settings = ProjectSettings::from_json(&manifest.settings, &root.join(MANIFEST_FILE))?;
        Ok(Self { settings, ..Self::over(Catalog::of_build(manifest, files, root).into()) })
    }

    /// What the build holds, such as the files of each asset. `None` for a project.
    pub fn manifest(&self) -> Option<&Manifest> {
        self.catalog().manifest()
    }

    /// The level at `file`. In a build, its own file will do as well as its source's path.
    fn level_id(&self, file: &Path) -> Option<AssetId> {
        let catalog = self.catalog();
        let at = |file: &Path| {
            let path = catalog.relative(file)?;
            let built = || self.manifest()?.assets.iter().find(|asset| asset.path == path);
            let entry = catalog.at(&path).or_else(|| catalog.entry(built()?.id))?;
            (entry.kind == AssetKind::Level).then_some(entry.id)
        };
        let real = |path: &Path| catalog.files().real_path(path);
        // In a build, only the folder of a level's source is there.
        let in_real_folder = || Some(real(file.parent()?)?.join(file.file_name()?));
        at(file).or_else(|| at(&real(file).or_else(in_real_folder)?))
    }

    /// Loads the level at a path from the project's root.
    pub(super) fn level_at(&mut self, path: &Path) -> Result<LevelSource, Diagnostic> {
        let file = self.catalog().root().join(path);
        let id = self.level_id(&file).ok_or_else(|| self.no_level_at(&file))?;
        let asset = self.load::<ResolvedLevel>(id);
        let level = asset.get().ok_or_else(|| asset.problem().unwrap_or_else(|| self.no_level_at(&file)))?;
        Ok(LevelSource { asset, level })
    }

    fn no_level_at(&self, file: &Path) -> Diagnostic {
        let cause = if self.manifest().is_some() {
            "the build has no such level"
        } else if self.catalog().files().is_file(file) {
            "this is not a level of the project; if it is new, run `quintet scan`"
        } else {
            "there is no such level"
        };
        Diagnostic::error(file, cause)
    }
}
