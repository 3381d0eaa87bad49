//! Carries out a plan: all its files and their handles, or none.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use engine_core::assets::{self, AssetId, AssetKind, Catalog, Entry, HandleFile};
use engine_core::safe_write::Batch;
use engine_core::{Diagnostic, text};

use super::{Copy, OnClash, Plan};
use crate::kinds::{self, Importer};
use crate::outputs::{Monitor, Phase};
use crate::paths::refuse_built_place;
use crate::project::{self, Index, Operation, Scanner, Usage, real_path};

const COMPARING: Phase = Phase { from: 0.0, to: 0.05 };
const KEEPING_REPLACED: Phase = Phase { from: 0.05, to: 0.1 };
const COPYING: Phase = Phase { from: 0.1, to: 0.9 };

/// What becomes of one file of the plan.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Create,
    Replace,
    /// The same bytes are there already, as after an import that was cut off.
    Present,
    /// A different file is there, and stays.
    Kept,
}

struct Arrival<'a> {
    target: &'a Path,
    copy: &'a Copy,
    fate: Fate,
}

/// The folders that an import makes as it goes. They are removed on drop, unless it has succeeded.
struct Scaffolding {
    /// Those that its files need, and that were not there.
    new_folders: BTreeSet<PathBuf>,
    /// Holds copies of the files that it replaces.
    bin: PathBuf,
    is_kept: bool,
}

impl Scaffolding {
    fn new(folders: &BTreeSet<&Path>, bin: &Path) -> Self {
        let missing = folders.iter().flat_map(|folder| folder.ancestors().take_while(|above| !above.exists()));
        Self { new_folders: missing.map(Path::to_owned).collect(), bin: bin.to_owned(), is_kept: false }
    }
}

impl Drop for Scaffolding {
    fn drop(&mut self) {
        if self.is_kept {
            return;
        }
        _ = std::fs::remove_dir_all(&self.bin);
        // Inner ones go first. One that another program has put a file in stays.
        for folder in self.new_folders.iter().rev() {
            _ = std::fs::remove_dir(folder);
        }
    }
}

impl Plan {
    /// Copies the files and gives the assets handles. Returns what was done, for undoing.
    ///
    /// If it fails, or `monitor` cancels it, the project is left as it was.
    pub fn run(
        &self,
        scanner: &mut Scanner,
        on_clash: OnClash,
        monitor: impl Monitor,
    ) -> Result<Operation, Diagnostic> {
        let lock = scanner.lock();
        let index = scanner.survey();
        let arrivals = self.arrivals(on_clash, &monitor)?;
        self.spare_other_assets(&arrivals, &index)?;
        let catalog = catalog_with(&arrivals, &index)?;
        let folders: BTreeSet<_> = arrivals.iter().filter_map(|arrival| arrival.target.parent()).collect();
        for folder in &folders {
            refuse_built_place(folder)?;
        }
        let bins = [project::bin(&index)?, project::bin(&index)?];
        // It is dropped after the batch, which empties the folders.
        let mut scaffolding = Scaffolding::new(&folders, &bins[0]);
        let operation = self.operation_for(&arrivals, &index, &bins, &monitor)?;
        let mut batch = Batch::tagged("import", folders);
        for (done, arrival) in arrivals.iter().enumerate() {
            arrival.stage(&mut batch, &catalog)?;
            monitor.advance(COPYING.share(done + 1, arrivals.len()))?;
        }
        monitor.commit()?;
        batch.commit()?;
        scaffolding.is_kept = true;
        drop(lock);
        scanner.repair();
        Ok(operation)
    }

    /// Looks at each place again, now that the project is locked. Each file comes after those that it may use.
    fn arrivals(&self, on_clash: OnClash, monitor: &dyn Monitor) -> Result<Vec<Arrival<'_>>, Diagnostic> {
        let mut arrivals = Vec::new();
        for (target, copy) in &self.copies {
            monitor.advance(COMPARING.share(arrivals.len(), self.copies.len()))?;
            let fate = if !target.exists() {
                Fate::Create
            } else if copy.supersedes.is_some() && copy.supersedes == std::fs::read(target).ok() {
                if copy.supersedes == copy.relinked { Fate::Present } else { Fate::Replace }
            } else if copy.is_clash && on_clash == OnClash::Replace {
                Fate::Replace
            } else if copy.is_clash {
                Fate::Kept
            } else if std::fs::read(target).ok() == Some(copy.bytes()?) {
                Fate::Present
            } else {
                return Err(Diagnostic::error(
                    target,
                    "a different file has just been put there, so nothing was imported",
                ));
            };
            arrivals.push(Arrival { target, copy, fate });
        }
        arrivals.sort_by_key(|arrival| match AssetKind::of(arrival.target).map(|kind| kinds::of(kind).importer) {
            Some(Importer::Alone(_)) | None => 0,
            Some(Importer::Model) => 1,
            Some(Importer::Document) => 2,
        });
        Ok(arrivals)
    }

    /// A file that merely comes along, such as a buffer or a texture, is replaced only along with the models that read it.
    fn spare_other_assets(&self, arrivals: &[Arrival], index: &Index) -> Result<(), Diagnostic> {
        let asked_for: BTreeSet<_> = self.assets.iter().map(PathBuf::as_path).collect();
        let is_side_file = |it: &&Arrival| {
            let is_plain = matches!(AssetKind::of(it.target), None | Some(AssetKind::Texture));
            it.fate == Fate::Replace && is_plain && !asked_for.contains(it.target)
        };
        let side_files: Vec<_> = arrivals.iter().filter(is_side_file).collect();
        if side_files.is_empty() {
            return Ok(());
        }
        let usage = Usage::of(index);
        let imported: BTreeSet<_> = self.copies.keys().map(|target| real_path(target)).collect();
        for Arrival { target, .. } in side_files {
            let users = usage.users_of(target);
            // A kit's models share their materials, and a new version of one brings the new version of those.
            let is_library = target.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("mtl"));
            let is_material = is_library || AssetKind::of(target).is_some();
            let is_own_kit = is_material && users.iter().any(|user| imported.contains(*user));
            if !is_own_kit && let Some(other) = users.iter().find(|user| !imported.contains(**user)) {
                let cause =
                    format!("{} uses this file, so nothing was imported; choose another folder", other.display());
                return Err(Diagnostic::error(target, cause));
            }
        }
        Ok(())
    }

    /// What undoes the import. Files that are about to be replaced are copied to the trash.
    fn operation_for(
        &self,
        arrivals: &[Arrival],
        index: &Index,
        bins: &[PathBuf; 2],
        monitor: &dyn Monitor,
    ) -> Result<Operation, Diagnostic> {
        let mut operation = Operation::named(format!("Import {}", text::counted(self.assets.len(), "asset")));
        let written = arrivals.iter().filter(|it| matches!(it.fate, Fate::Create | Fate::Replace));
        for (done, arrival) in written.enumerate() {
            monitor.advance(KEEPING_REPLACED.share(done, arrivals.len()))?;
            let path = index.catalog.relative(arrival.target).unwrap_or_default();
            let is_in_new_folder = operation.results.iter().any(|new| project::is_within(&path, new));
            if !is_in_new_folder {
                operation.expect(index, bins, arrival.target)?;
            }
        }
        Ok(operation)
    }
}

/// The project's assets, with those that are arriving.
fn catalog_with(arrivals: &[Arrival], index: &Index) -> Result<Catalog, Diagnostic> {
    let mut catalog = Catalog::clone(&index.catalog);
    for Arrival { target, copy, .. } in arrivals.iter().filter(|arrival| arrival.fate != Fate::Kept) {
        let Some(kind) = AssetKind::of(target) else { continue };
        let path = catalog.relative(target).ok_or_else(|| Diagnostic::error(target, "it is outside the project"))?;
        let id = copy.id_at(target, index, &catalog)?;
        if copy.id.is_some_and(|promised| promised != id) {
            return Err(Diagnostic::error(target, "another program has just imported it; import it again"));
        }
        catalog.insert(Entry { id, path, kind });
    }
    Ok(catalog)
}

impl Arrival<'_> {
    /// The handle comes first, so that an import that is killed and run again gives the same ids.
    fn stage(&self, batch: &mut Batch, catalog: &Catalog) -> Result<(), Diagnostic> {
        if self.fate == Fate::Kept {
            return Ok(());
        }
        let bytes = self.copy.bytes()?;
        if let Some(entry) = catalog.relative(self.target).and_then(|path| catalog.at(&path)) {
            let old = HandleFile::of(self.target);
            let mut handle = old.clone().unwrap_or_else(|| self.copy.first_handle(entry, &bytes));
            handle.links =
                self.copy.links.iter().filter_map(|(uri, file)| Some((uri.clone(), link_to(file, catalog)?))).collect();
            let handle_path = assets::handle_path(self.target);
            match old {
                None => batch.create(&handle_path, handle.to_ron().as_bytes())?,
                Some(old) if old != handle => batch.replace(&handle_path, handle.to_ron().as_bytes())?,
                Some(_) => {}
            }
        }
        match self.fate {
            Fate::Create => batch.create(self.target, &bytes),
            Fate::Replace => batch.replace(self.target, &bytes),
            Fate::Present | Fate::Kept => Ok(()),
        }
    }
}

/// An asset's id, or another file's path.
fn link_to(file: &Path, catalog: &Catalog) -> Option<String> {
    let path = catalog.relative(file)?;
    Some(catalog.at(&path).map_or(path.clone(), |entry| entry.id.to_string()))
}

impl Copy {
    /// The handle that lies beside the source, as one from another project does.
    pub(super) fn foreign_handle(&self, kind: Option<AssetKind>) -> Option<HandleFile> {
        HandleFile::of(&self.source).filter(|handle| Some(handle.kind) == kind)
    }

    /// An asset from another project keeps its id, so that the levels that come with it still find it.
    pub(super) fn id_at(&self, target: &Path, index: &Index, catalog: &Catalog) -> Result<AssetId, Diagnostic> {
        let handle_path = assets::handle_path(target);
        if handle_path.exists() {
            return Ok(text::read_ron::<HandleFile>(&handle_path)?.id);
        }
        let foreign = self.foreign_handle(AssetKind::of(target)).map(|handle| handle.id);
        let path = catalog.relative(target);
        let lost = path.as_ref().and_then(|path| index.lost_at(path));
        let by_path = if self.has_id_by_path { path.map(|path| AssetId::derived(path.as_bytes())) } else { None };
        let free = [self.id, foreign, lost, by_path].into_iter().flatten().find(|id| !catalog.has(*id));
        Ok(free.unwrap_or_else(AssetId::random))
    }

    /// An asset from another project keeps its settings too.
    fn first_handle(&self, entry: &Entry, bytes: &[u8]) -> HandleFile {
        let new = project::new_handle(entry, bytes);
        let Some(mut handle) = self.foreign_handle(Some(entry.kind)) else { return new };
        handle.id = new.id;
        handle.path = new.path;
        handle.hash = new.hash;
        handle
    }
}
