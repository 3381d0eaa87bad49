//! Changes to a project's files that can be undone. Nothing is ever deleted or overwritten; it is only moved.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use engine_core::assets::{AssetId, AssetKind, Entry, HandleFile, PROJECT_FILE, handle_path};
use engine_core::{Diagnostic, safe_write};

use super::facts::hash_text;
use super::model_links::{is_companion, passes_over_a_namesake};
use super::repair::{relink, with_references};
use super::steps::{self, Step};
use super::trash::{Trashed, bin, trashed};
use super::{Index, Scanner, folder_of, is_within, joined, name_of, symlinks};

#[derive(Clone, Debug)]
pub struct Operation {
    pub label: String,
    /// The paths that it brings about, and those that it takes away.
    pub results: Vec<String>,
    sources: Vec<String>,
    steps: Vec<Step>,
    /// The assets that it adds, with the hashes of their bytes.
    added: Vec<(Entry, u64)>,
}

/// Those of `paths` that are not inside another of them, with the companions that nothing else needs.
fn with_companions(index: &Index, paths: &[String]) -> Vec<String> {
    let own =
        paths.iter().flat_map(|path| index.companions(path).filter(move |file| folder_of(file) == folder_of(path)));
    let own = own.filter(|file| {
        index.files.contains_key(*file)
            && index.dependents(&[(*file).clone()]).iter().all(|user| paths.iter().any(|path| is_within(user, path)))
    });
    let all: BTreeSet<&String> = paths.iter().chain(own).collect();
    let is_inside_another = |path: &str| {
        std::iter::successors(Some(folder_of(path)), |it| (!it.is_empty()).then(|| folder_of(it)))
            .any(|above| all.contains(&above.to_owned()))
    };
    all.iter().filter(|path| !is_inside_another(path)).map(|path| (*path).clone()).collect()
}

/// `wanted`, or with " 2", " 3" and so on before its ending if that is taken.
fn free_path(index: &Index, wanted: &str, taken: &[String]) -> String {
    let name = name_of(wanted);
    let stem = if AssetKind::of(name).is_some() {
        AssetKind::title(name)
    } else {
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    };
    let numbered = (2..).map(|number| joined(folder_of(wanted), &format!("{stem} {number}{}", &name[stem.len()..])));
    let is_free = |path: &String| {
        let file = index.file(path);
        !taken.contains(path) && !steps::is_taken(&file) && !steps::is_taken(&handle_path(&file))
    };
    std::iter::once(wanted.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
}

impl Operation {
    fn new(verb: &str, paths: &[String]) -> Self {
        let what =
            if let [only] = paths { name_of(only).to_owned() } else { engine_core::text::counted(paths.len(), "item") };
        Self::named(format!("{verb} {what}"))
    }

    fn rename_with_handle(&mut self, from: PathBuf, to: PathBuf) {
        let handles = AssetKind::of(&from)
            .filter(|_| !from.is_dir())
            .map(|_| Step::Rename { from: handle_path(&from), to: handle_path(&to) });
        self.steps.extend([Step::Rename { from, to }].into_iter().chain(handles));
    }

    pub(super) fn rewrite(&mut self, file: PathBuf, after: Vec<u8>) -> Result<(), Diagnostic> {
        let before = std::fs::read(&file).map_err(Diagnostic::io(&file, "read"))?;
        self.steps.push(Step::Rewrite { file, before, after });
        Ok(())
    }

    /// Moves or renames one file or folder.
    pub fn rename(index: &Index, from: &str, to: &str) -> Result<Self, Diagnostic> {
        if folder_of(from) != folder_of(to) && name_of(from) == name_of(to) {
            return Self::move_into(index, &[from.to_owned()], folder_of(to));
        }
        let mut operation = Self::new("Rename", &[from.to_owned()]);
        let companions = with_companions(index, &[from.to_owned()])
            .into_iter()
            .filter(|path| path != from && folder_of(from) != folder_of(to));
        let pairs = companions.map(|path| (path.clone(), joined(folder_of(to), name_of(&path))));
        operation.plan_moves(index, pairs.chain([(from.to_owned(), to.to_owned())]).collect()).map(|()| operation)
    }

    pub fn move_into(index: &Index, paths: &[String], folder: &str) -> Result<Self, Diagnostic> {
        let mut operation = Self::new("Move", paths);
        let pairs =
            with_companions(index, paths).into_iter().map(|path| (path.clone(), joined(folder, name_of(&path))));
        operation.plan_moves(index, pairs.collect()).map(|()| operation)
    }

    fn plan_moves(&mut self, index: &Index, mut pairs: Vec<(String, String)>) -> Result<(), Diagnostic> {
        pairs.retain(|(from, to)| from != to);
        for (from, to) in pairs {
            refuse_bad_move(index, &from, &to)?;
            if self.results.contains(&to) {
                return Err(Diagnostic::error(index.file(&from), "another of the files has the same name"));
            }
            self.sources.push(from);
            self.results.push(to);
        }
        self.update_model_handles(index)?;
        for (from, to) in self.sources.clone().iter().zip(self.results.clone()) {
            self.rename_with_handle(index.file(from), index.file(&to));
        }
        self.steps.extend(symlinks::retargeting(index, &self.steps));
        Ok(())
    }

    /// Tells each model where its companions go, and makes sure that it keeps its files among any namesakes.
    fn update_model_handles(&mut self, index: &Index) -> Result<(), Diagnostic> {
        for (model, old) in index.handles.iter().filter(|(_, handle)| !handle.links.is_empty()) {
            let Some(facts) = index.facts.get(model) else { continue };
            let mut handle = old.clone();
            for link in handle.links.values_mut().filter(|link| is_companion(link)) {
                if let Some(new) = self.destination_of(link) {
                    *link = new;
                }
            }
            // Without companions, the scan that follows keeps its links, if it knows the model to be unchanged.
            let could_be_misled = index.companions(model).next().is_some() || old.hash != facts.hash;
            if could_be_misled && let Some(new) = self.destination_of(model) {
                handle.path = new;
            }
            let file = handle_path(&index.file(model));
            if handle != *old && !file.is_symlink() {
                handle.hash.clone_from(&facts.hash);
                self.rewrite(file, handle.to_ron().into_bytes())?;
            }
        }
        Ok(())
    }

    /// With a `replacement`, everything that used the assets is pointed at it.
    pub fn trash(index: &Index, paths: &[String], replacement: Option<AssetId>) -> Result<Self, Diagnostic> {
        let (mut operation, bin) = (Self::new("Delete", paths), bin(index)?);
        if let Some(new) = replacement.and_then(|id| index.catalog.entry(id)) {
            let renumbering = index.replacements(paths, new);
            for user in index.dependents(paths) {
                let mut handle = index.handles[user].clone();
                relink(&mut handle, &renumbering);
                if handle != index.handles[user] {
                    handle.hash.clone_from(&index.facts[user].hash);
                    operation.rewrite(handle_path(&index.file(user)), handle.to_ron().into_bytes())?;
                }
                let rewritten =
                    with_references(index, user, &renumbering, &BTreeMap::from([(new.id, new.path.clone())]));
                rewritten.map(|bytes| operation.rewrite(index.file(user), bytes)).transpose()?;
            }
        }
        for path in with_companions(index, paths) {
            refuse_project_file(index, &path)?;
            operation.rename_with_handle(index.file(&path), bin.join(&path));
            operation.sources.push(path);
        }
        Ok(operation)
    }

    /// Puts files back where they were, under another name if that is taken. A model comes back with its companions.
    pub fn restore(index: &Index, trashed: &Trashed) -> Result<Self, Diagnostic> {
        let mut operation = Self::new("Restore", &trashed.paths);
        let handles: Vec<_> =
            trashed.paths.iter().filter_map(|path| Some((path, HandleFile::of(&trashed.bin.join(path))?))).collect();
        let companions: BTreeSet<&String> =
            handles.iter().flat_map(|(_, handle)| handle.links.values()).filter(|link| is_companion(link)).collect();
        let mut files: BTreeMap<&String, PathBuf> = trashed.paths.iter().map(|it| (it, trashed.bin.join(it))).collect();
        for companion in companions {
            let Some(file) = trashed_companion(index, trashed, companion) else { continue };
            if has_same_bytes(&file, &index.file(companion)) {
                files.remove(companion);
            } else if !files.contains_key(companion) {
                // The models that it was deleted with still need it there.
                let staged = bin(index)?.join(companion);
                stage_copy(&file, &staged)?;
                files.insert(companion, staged);
            }
        }
        let mut targets = BTreeMap::new();
        for path in files.keys() {
            let target = free_path(index, path, &operation.results);
            targets.insert(*path, target.clone());
            operation.results.push(target);
        }
        for (model, old) in &handles {
            let mut handle = old.clone();
            for link in handle.links.values_mut() {
                if let Some(target) = targets.get(link) {
                    link.clone_from(target);
                }
            }
            if handle != *old {
                let file = trashed.bin.join(model);
                handle.hash = hash_text(&engine_core::text::read_file(&file)?);
                handle.path.clone_from(&targets[model]);
                operation.rewrite(handle_path(&file), handle.to_ron().into_bytes())?;
            }
        }
        for (path, file) in files {
            operation.rename_with_handle(file, index.file(&targets[path]));
        }
        Ok(operation)
    }

    /// Copies into `folder`, or beside each original. The scan that follows gives the copies ids of their own.
    pub fn copy(index: &Index, paths: &[String], folder: Option<&str>) -> Result<Self, Diagnostic> {
        let (mut operation, bin) = (Self::new("Duplicate", paths), bin(index)?);
        for path in paths {
            refuse_project_file(index, path)?;
            let target =
                free_path(index, &joined(folder.unwrap_or(folder_of(path)), name_of(path)), &operation.results);
            let inside = index.under(path).map(|(inner, _)| inner.as_str());
            for source in std::iter::once(path.as_str()).chain(inside) {
                let (from, to) = (index.file(source), bin.join(format!("{target}{}", &source[path.len()..])));
                stage_copy(&from, &to)?;
                index.handles.get(source).map(|_| stage_copy(&handle_path(&from), &handle_path(&to))).transpose()?;
            }
            operation.copy_companions(index, &bin, path, &target)?;
            operation.bring_in(index, &bin, target);
        }
        Ok(operation)
    }

    /// Gives the staged copy of a model its own buffers, so that exporting one of the two again cannot break the other.
    fn copy_companions(&mut self, index: &Index, bin: &Path, model: &str, copy: &str) -> Result<(), Diagnostic> {
        let Some(mut handle) = index.handles.get(model).cloned() else { return Ok(()) };
        let mut shared = handle.clone();
        shared.links.retain(|_, link| !is_buffer(link));
        let mut places = BTreeMap::new();
        for (uri, link) in
            handle.links.iter_mut().filter(|(_, link)| is_buffer(link) && index.files.contains_key(*link))
        {
            let target = free_path(index, &joined(folder_of(copy), name_of(link)), &self.results);
            stage_copy(&index.file(link), &bin.join(&target))?;
            places.insert(uri.clone(), index.file(&target));
            link.clone_from(&target);
            self.bring_in(index, bin, target);
        }
        let relinked = crate::import::relinked(&index.file(model), &index.file(folder_of(copy)), &places)?;
        relinked.map(|bytes| safe_write::replace(&bin.join(copy), &bytes)).transpose()?;
        handle.hash = hash_text(&engine_core::text::read_file(&bin.join(copy))?);
        // The scan would take a namesake in the new folder for a companion that was copied along.
        if passes_over_a_namesake(index, copy, &shared) {
            handle.id = AssetId::random();
            handle.path = copy.to_owned();
        }
        safe_write::replace(&handle_path(&bin.join(copy)), handle.to_ron().as_bytes())
    }

    pub fn named(label: impl ToString) -> Self {
        Self {
            label: label.to_string(),
            results: Vec::new(),
            sources: Vec::new(),
            steps: Vec::new(),
            added: Vec::new(),
        }
    }

    /// Adds a new asset, whose id other new files can refer to. One that already holds these bytes is used instead.
    pub fn add_asset(&mut self, index: &Index, wanted: &str, contents: &[u8]) -> Result<Entry, Diagnostic> {
        let (path, hash) = (free_path(index, wanted, &self.results), engine_core::text::content_hash(contents));
        let kind = AssetKind::of(&path).ok_or_else(|| Diagnostic::error(&path, "this is not a kind of asset"))?;
        let is_twin = |entry: &&Entry| {
            index.hash_of(&entry.path) == Some(hash)
                && (kind == AssetKind::Texture || name_of(&entry.path).starts_with(AssetKind::title(wanted)))
        };
        if let Some(twin) = index.catalog.entries().find(is_twin) {
            return Ok(twin.clone());
        }
        let (bin, mut handle) = (bin(index)?, HandleFile::new(AssetId::random(), path.clone(), kind));
        handle.hash = hash_text(contents);
        safe_write::create(&bin.join(&path), contents)?;
        safe_write::create(&handle_path(&bin.join(&path)), handle.to_ron().as_bytes())?;
        let file = index.file(&path);
        let new_folders: Vec<_> = file.ancestors().skip(1).take_while(|folder| !steps::is_taken(folder)).collect();
        self.steps.extend(new_folders.into_iter().rev().map(|folder| Step::MakeFolder(folder.to_owned())));
        self.bring_in(index, &bin, path.clone());
        let entry = Entry { id: handle.id, path, kind };
        self.added.push((entry.clone(), hash));
        Ok(entry)
    }

    /// Adds a file or folder that the caller is about to write, so that it can be undone. What is there goes to the trash.
    pub(crate) fn expect(&mut self, index: &Index, bins: &[PathBuf; 2], target: &Path) -> Result<(), Diagnostic> {
        let top = target.ancestors().take_while(|path| !path.exists()).last().unwrap_or(target);
        let Some(path) = index.catalog.relative(top) else { return Ok(()) };
        if target.exists() {
            stage_copy(target, &bins[0].join(&path))?;
            self.steps.push(Step::Rename { from: target.to_owned(), to: bins[0].join(&path) });
            self.steps.push(Step::Rename { from: bins[1].join(&path), to: target.to_owned() });
        } else {
            self.bring_in(index, &bins[1], path);
        }
        Ok(())
    }

    /// A new file with these contents, or a new folder.
    pub fn create(index: &Index, wanted: &str, contents: Option<&[u8]>) -> Result<Self, Diagnostic> {
        let (path, bin) = (free_path(index, wanted, &[]), bin(index)?);
        let (mut operation, staged) = (Self::new("Create", std::slice::from_ref(&path)), bin.join(&path));
        match contents {
            Some(contents) => safe_write::create(&staged, contents).map(drop),
            None => std::fs::create_dir_all(&staged).map_err(Diagnostic::io(&staged, "create")),
        }?;
        operation.bring_in(index, &bin, path);
        Ok(operation)
    }

    fn bring_in(&mut self, index: &Index, bin: &Path, path: String) {
        self.rename_with_handle(bin.join(&path), index.file(&path));
        self.results.push(path);
    }

    pub fn change_handle(index: &Index, handle: &HandleFile) -> Result<Self, Diagnostic> {
        let mut operation = Self::new("Change the settings of", std::slice::from_ref(&handle.path));
        operation.set_handle(index, handle).map(|()| operation)
    }

    /// Gives the document at `path` the ids of its stand-ins. Also returns the new id for each lost one.
    pub fn keep_stand_ins(index: &Index, path: &str) -> Result<(Self, BTreeMap<AssetId, AssetId>), Diagnostic> {
        let mut operation = Self::new("Mend the references of", &[path.to_owned()]);
        let stand_ins = index.stand_ins_of(path);
        if let Some(bytes) = super::stand_ins::with_ids_of(index, path, &stand_ins) {
            operation.rewrite(index.file(path), bytes)?;
        }
        Ok((operation, stand_ins.into_iter().map(|(lost, entry)| (lost, entry.id)).collect()))
    }

    /// Adds writing a document over its file.
    pub fn set_document(
        &mut self,
        index: &Index,
        file: PathBuf,
        mut document: engine_core::document::Document,
    ) -> Result<(), Diagnostic> {
        let paths =
            document.used_assets().into_iter().filter_map(|id| Some((id, index.catalog.entry(id)?.path.clone())));
        document.asset_paths.extend(paths.collect::<Vec<_>>());
        self.rewrite(file, document.to_ron().into_bytes())
    }

    pub fn set_handle(&mut self, index: &Index, handle: &HandleFile) -> Result<(), Diagnostic> {
        self.rewrite(handle_path(&index.file(&handle.path)), handle.to_ron().into_bytes())
    }

    /// Where `path` is afterwards, if this moves it.
    pub fn destination_of(&self, path: &str) -> Option<String> {
        let (from, to) = self.sources.iter().zip(&self.results).find(|(from, _)| is_within(path, from))?;
        Some(format!("{to}{}", &path[from.len()..]))
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    #[must_use]
    pub fn reversed(&self) -> Self {
        let steps = self.steps.iter().rev().map(Step::reversed).collect();
        Self { results: self.sources.clone(), sources: self.results.clone(), steps, ..Self::named(&self.label) }
    }

    /// Adds an operation that has run after this one, so that the two are undone together. Neither may be a move.
    pub fn append(&mut self, later: Self) {
        self.results.extend(later.results);
        self.sources.extend(later.sources);
        self.steps.extend(later.steps);
        self.added.extend(later.added);
    }

    /// What `file` holds before and afterwards, if this rewrites it.
    pub fn rewrite_of(&self, file: &Path) -> Option<(&[u8], &[u8])> {
        self.steps.iter().find_map(|step| match step {
            Step::Rewrite { file: own, before, after } if own == file => Some((&before[..], &after[..])),
            _ => None,
        })
    }

    /// Whether this rewrites the asset at `file`, or its handle.
    pub fn rewrites_asset(&self, file: &Path) -> bool {
        self.rewrite_of(file).is_some() || self.rewrite_of(&handle_path(file)).is_some()
    }

    /// Leaves `file` as it is.
    pub fn spare(&mut self, file: &Path) {
        self.steps.retain(|step| !matches!(step, Step::Rewrite { file: own, .. } if own == file));
    }

    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.steps.iter().flat_map(|step| match step {
            Step::Rename { from, to } => vec![from, to],
            Step::Rewrite { file, .. } | Step::Retarget { link: file, .. } => vec![file],
            Step::MakeFolder(_) | Step::RemoveFolder(_) => Vec::new(),
        })
    }

    /// Whether this acts on a file that `earlier` does, or on a folder that holds one.
    pub fn builds_on(&self, earlier: &Self) -> bool {
        let own: BTreeSet<&Path> = self.files().map(PathBuf::as_path).collect();
        earlier.files().any(|file| file.ancestors().any(|path| own.contains(path)))
    }

    /// Refuses if an asset that this added no longer holds what it did.
    pub fn check_added_assets(&self, index: &Index) -> Result<(), Diagnostic> {
        for (entry, hash) in &self.added {
            let file = index.file(&entry.path);
            if index.catalog.at(&entry.path) != Some(entry) {
                return Err(Diagnostic::error(file, "it has been moved or deleted since, so nothing was done"));
            }
            if index.hash_of(&entry.path) != Some(*hash) {
                return Err(steps::changed_since(&file));
            }
        }
        Ok(())
    }

    /// The paths that it takes away.
    pub fn sources(&self) -> &[String] {
        &self.sources
    }

    /// Does all of it or, as far as the disk allows, none of it. Returns the project as it is afterwards.
    pub fn run(&self, scanner: &mut Scanner) -> Result<Index, Diagnostic> {
        let _lock = scanner.lock();
        steps::take(&self.steps, &scanner.root)?;
        let mut moves = BTreeMap::new();
        for (path, _) in scanner.cache.last_seen.values() {
            moves.extend(self.destination_of(path).map(|new| (path.clone(), new)));
        }
        Ok(scanner.repair_after(moves).0)
    }
}

fn is_buffer(link: &str) -> bool {
    is_companion(link) && !link.to_lowercase().ends_with(".mtl")
}

fn has_same_bytes(a: &Path, b: &Path) -> bool {
    let hash = engine_core::text::file_hash;
    hash(a).is_ok_and(|a| hash(b).is_ok_and(|b| a == b))
}

/// The trashed file that lay at `path` when `deletion` was made. One that other models shared went later, if at all.
fn trashed_companion(index: &Index, deletion: &Trashed, path: &String) -> Option<PathBuf> {
    if deletion.paths.contains(path) {
        return Some(deletion.bin.join(path));
    }
    let first_after = trashed(index).into_iter().rfind(|it| it.when > deletion.when && it.paths.contains(path))?;
    Some(first_after.bin.join(path))
}

/// Copies a file to a new one, or makes a folder.
pub(super) fn stage_copy(from: &Path, to: &Path) -> Result<(), Diagnostic> {
    let copy = || {
        if from.is_dir() {
            return std::fs::create_dir_all(to);
        }
        std::fs::create_dir_all(to.parent().unwrap_or(to))?;
        let mut source = std::fs::File::open(from)?;
        let mut target = std::fs::File::create_new(to)?;
        std::io::copy(&mut source, &mut target)?;
        // A copy is made to be changed, so it is never read-only. Some shares refuse to set permissions at all.
        let permissions = source.metadata()?.permissions();
        if !permissions.readonly() {
            _ = target.set_permissions(permissions);
        }
        Ok(())
    };
    copy().map_err(Diagnostic::io(from, "copy"))
}

fn refuse_project_file(index: &Index, path: &str) -> Result<(), Diagnostic> {
    match path {
        "" | PROJECT_FILE => Err(Diagnostic::error(index.file(path), "this marks the project, so it has to stay")),
        _ if !index.files.contains_key(path) => {
            Err(Diagnostic::error(index.file(path), "there is no such asset, file or folder"))
        }
        _ => Ok(()),
    }
}

fn refuse_bad_move(index: &Index, from: &str, to: &str) -> Result<(), Diagnostic> {
    refuse_project_file(index, from)?;
    let is_bad_name = |name: &str| {
        name.is_empty()
            || name.starts_with('.')
            || name.ends_with([' ', '.'])
            || name.contains(|letter: char| letter.is_control() || "\\:*?\"<>|".contains(letter))
    };
    let extension = |path: &str| Path::new(path).extension().map(std::ffi::OsStr::to_ascii_lowercase);
    let is_asset = index.facts.contains_key(from);
    let folded = to.to_lowercase();
    let cause = if to
        .split('/')
        .zip(from.split('/').chain(std::iter::repeat("..")))
        .any(|(new, old)| new != old && is_bad_name(new))
    {
        "a name cannot be empty, start with a dot, end in a dot or a space, or hold any of \\ : * ? \" < > |"
    } else if is_within(to, from) {
        "a folder cannot go inside itself"
    } else if is_asset && (AssetKind::of(from), extension(from)) != (AssetKind::of(to), extension(to)) {
        "an asset has to keep its ending"
    } else if index.files.keys().any(|other| other != from && other.len() == to.len() && other.to_lowercase() == folded)
    {
        "something of this name is already there"
    } else if index.handles.contains_key(to) {
        "the handle of a missing asset is there; delete it, or bring that asset back"
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(index.file(to), cause))
}
