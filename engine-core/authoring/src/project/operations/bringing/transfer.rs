//! Works out what has to be brought from another project, and where each file goes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use engine_core::assets::{AssetId, AssetKind, Entry, HandleFile};
use engine_core::document::{Document, Format};
use engine_core::reflect::Field;
use engine_core::{Diagnostic, level, text};

use super::needs::{Need, Needs, unknown_components};
use super::source::{self, Declared};
use crate::kinds;
use crate::paths::{folder_of, name_of};
use crate::project::index::references::{Renumbering, relink, with_references};
use crate::project::index::{Index, model_links};
use crate::project::operations::free_path;
use crate::project::steps::is_taken;

const MAX_FILES: usize = 10_000;

/// A file to copy. Only an asset has a handle.
pub(super) struct Parcel {
    pub from: String,
    pub to: String,
    pub handle: Option<HandleFile>,
    size: u64,
}

pub struct Transfer {
    source: Arc<Index>,
    /// The formats of levels there and here.
    formats: [Arc<Format>; 2],
    needs: Needs,
    /// Each comes after those that it uses.
    pub(super) parcels: Vec<Parcel>,
    pub(super) declarations: Vec<Declared>,
    /// The id here of each asset that is here under another id, or will lie at another path.
    renumbering: Renumbering,
    /// Where each asset that is needed lies here, by its id here.
    pub(super) paths: BTreeMap<AssetId, String>,
    /// What is needed and cannot be brought, each with the cause.
    pub left_out: Vec<String>,
}

/// Reads what was copied in a project whose levels have the format `there`, for a document of the format `here`.
fn read_copied(text: &str, there: &Arc<Format>, here: &Arc<Format>) -> Result<Document, Diagnostic> {
    // A name may mean a built-in component in one project, and a declared one in the other.
    let format = if here.kind() == there.kind() && !here.shadows_as(there) { there } else { here };
    let mut copied = Document::parse(text.as_bytes(), "clipboard".as_ref(), format)?.document;
    if format != here {
        copied.carry_over_to(here);
    }
    Ok(copied)
}

impl Transfer {
    /// Plans to paste `text`, which was copied in `source`, into a document of this format.
    pub fn for_paste(source: Arc<Index>, index: &Index, text: &str, format: &Arc<Format>) -> Result<Self, Diagnostic> {
        let there = level::format_in(&source.catalog);
        let copied = read_copied(text, &there, format)?;
        let mut needs = Needs::of(&copied, &index.catalog);
        if format.kind() == there.kind() {
            needs.add_clashes(&copied, &there);
        }
        Self::plan(source, index, needs)
    }

    /// What was copied, as a document of this format that refers to the assets here.
    pub fn read(&self, text: &str, format: &Arc<Format>) -> Result<Document, Diagnostic> {
        let mut copied = read_copied(text, &self.formats[0], format)?;
        self.redirect(&mut copied);
        Ok(copied)
    }

    /// Plans to meet `needs` in the project of `index`. Nothing is written.
    pub fn plan(source: Arc<Index>, index: &Index, needs: Needs) -> Result<Self, Diagnostic> {
        let formats = [&source.catalog, &index.catalog].map(|catalog| level::format_in(catalog));
        let transfer = Self::empty(source.clone(), formats, needs);
        let mut planner = Planner {
            transfer,
            source: &source,
            index,
            declared: source::declarations(&source),
            taken: Vec::new(),
            promised: BTreeSet::new(),
        };
        for need in planner.in_order_of_use()? {
            match need {
                Need::Asset(id) => planner.add_asset(id)?,
                Need::Component(name) => planner.add_component(&name),
            }
        }
        Ok(planner.transfer)
    }

    /// The same paste with nothing brought.
    pub fn without_assets(&self) -> Self {
        Self::empty(self.source.clone(), self.formats.clone(), self.needs.clone())
    }

    fn empty(source: Arc<Index>, formats: [Arc<Format>; 2], needs: Needs) -> Self {
        Self {
            source,
            formats,
            needs,
            parcels: Vec::new(),
            declarations: Vec::new(),
            renumbering: Renumbering::new(),
            paths: BTreeMap::new(),
            left_out: Vec::new(),
        }
    }

    pub fn plan_again(self, index: &Index) -> Result<Self, Diagnostic> {
        Self::plan(self.source, index, self.needs)
    }

    /// The folder of the other project.
    pub fn source(&self) -> &Path {
        self.source.root()
    }

    pub fn is_empty(&self) -> bool {
        self.parcels.is_empty() && self.declarations.is_empty()
    }

    /// The path that each file will have, in name order.
    pub fn files(&self) -> BTreeSet<String> {
        self.parcels.iter().map(|parcel| parcel.to.clone()).collect()
    }

    /// Of all the files, in bytes.
    pub fn size(&self) -> u64 {
        self.parcels.iter().map(|parcel| parcel.size).sum()
    }

    pub fn components(&self) -> Vec<&str> {
        self.declarations.iter().map(|declared| declared.name.as_str()).collect()
    }

    /// Makes records from the other project refer to the assets here.
    pub fn redirect(&self, document: &mut Document) {
        document.map_records(|record| record.with_ids(&|old| Some(self.renumbering.get(&AssetId(old))?.0)));
        document.asset_paths.extend(self.paths.clone());
    }

    /// What the other project's file at `path` is to hold here.
    pub(super) fn bytes_of(&self, path: &str) -> Result<Vec<u8>, Diagnostic> {
        let file = self.source.file(path);
        source::size_if_allowed(&self.source, path).map_err(|cause| Diagnostic::error(&file, cause))?;
        let [there, here] = &self.formats;
        if AssetKind::of(path) == Some(AssetKind::Level) && !here.shadows_as(there) {
            let mut loaded = Document::read(&file, there)?;
            if !loaded.is_newer {
                loaded.document.carry_over_to(here);
                self.redirect(&mut loaded.document);
                return Ok(loaded.document.to_ron().into_bytes());
            }
        }
        match with_references(&self.source, path, &self.renumbering, &self.paths) {
            Some(bytes) => Ok(bytes),
            None => std::fs::read(&file).map_err(Diagnostic::io(&file, "read")),
        }
    }
}

struct Planner<'a> {
    transfer: Transfer,
    source: &'a Index,
    /// The project that things are brought to.
    index: &'a Index,
    declared: BTreeMap<String, Declared>,
    /// The paths that the parcels go to.
    taken: Vec<String>,
    /// The assets that an earlier one refers to. In a circle of references that comes first, and they must keep their ids.
    promised: BTreeSet<AssetId>,
}

impl Planner<'_> {
    /// All that is needed at any depth, each after what it uses.
    fn in_order_of_use(&self) -> Result<Vec<Need>, Diagnostic> {
        let mut ordered = Vec::new();
        let mut seen = BTreeSet::new();
        let mut stack: Vec<_> = self.transfer.needs.all.iter().rev().map(|need| (need.clone(), false)).collect();
        while let Some((need, is_explored)) = stack.pop() {
            if is_explored {
                ordered.push(need);
            } else if seen.insert(need.clone()) {
                let used = self.used_by(&need);
                stack.push((need, true));
                stack.extend(used.into_iter().map(|need| (need, false)));
            }
            if seen.len() > MAX_FILES {
                let cause = format!("more than the limit of {} would be needed", text::counted(MAX_FILES, "asset"));
                return Err(Diagnostic::error(self.source.root(), cause));
            }
        }
        Ok(ordered)
    }

    /// What `need` uses in turn, and this project lacks.
    fn used_by(&self, need: &Need) -> Vec<Need> {
        let mut assets = BTreeSet::new();
        let mut components = Vec::new();
        match need {
            Need::Asset(id) => {
                let Some(entry) = self.source.catalog.entry(*id) else { return Vec::new() };
                if self.index.catalog.has(entry.id) || source::size_if_allowed(self.source, &entry.path).is_err() {
                    return Vec::new();
                }
                assets.extend(self.source.uses(entry.id).into_iter().map(|asset| asset.id));
                assets.extend(self.handle_of(entry).links.values().filter_map(|link| link.parse::<AssetId>().ok()));
                let [there, here] = &self.transfer.formats;
                if entry.kind == AssetKind::Level
                    && let Ok(mut loaded) = Document::read(&self.source.file(&entry.path), there)
                {
                    loaded.document.carry_over_to(here);
                    components = unknown_components(&loaded.document);
                }
            }
            Need::Component(name) => {
                let defaults = self.declared.get(name).into_iter().flat_map(|it| it.records.used_assets());
                assets.extend(defaults.filter(|id| self.source.catalog.entry(*id).is_some()));
            }
        }
        let missing = assets.into_iter().filter(|id| self.index.catalog.entry(*id).is_none());
        missing.map(Need::Asset).chain(components).collect()
    }

    /// The asset's handle there, with its links up to date.
    fn handle_of(&self, entry: &Entry) -> HandleFile {
        let known = self.source.handles.get(&entry.path).cloned();
        let mut handle = known.unwrap_or_else(|| HandleFile::new(entry.id, entry.path.clone(), entry.kind));
        handle.kind = entry.kind;
        handle.links = model_links::wanted_links(self.source, &entry.path, &handle);
        handle
    }

    fn leave_out(&mut self, what: &str, cause: &str) {
        let line = format!("{what} ({cause})");
        if !self.transfer.left_out.contains(&line) {
            self.transfer.left_out.push(line);
        }
    }

    fn add_component(&mut self, name: &str) {
        let [there, here] = self.transfer.formats.clone();
        let declaration = format!("the declaration of {}", there.name_in_files(name));
        if Field::find(here.record().fields(), name).is_some() {
            return self.leave_out(&declaration, "this project has a different one");
        }
        if there.name_in_files(name) != name {
            return self.leave_out(&declaration, "a built-in component has that name here");
        }
        let Some(declared) = self.declared.get(name) else {
            return self.leave_out(name, "that project does not declare it");
        };
        let is_known = Field::find(here.record().fields(), &declared.name).is_some();
        if !is_known && self.transfer.declarations.iter().all(|other| other.name != declared.name) {
            self.transfer.declarations.push(declared.clone());
        }
    }

    fn add_asset(&mut self, id: AssetId) -> Result<(), Diagnostic> {
        let Some(entry) = self.source.catalog.entry(id) else {
            self.note_missing(id);
            return Ok(());
        };
        // The other project may know one asset by a lost id as well as by its own.
        let own = self.transfer.renumbering.get(&entry.id).copied().unwrap_or(entry.id);
        let known_path = self.transfer.paths.get(&own).or(self.index.catalog.entry(own).map(|it| &it.path)).cloned();
        let here = match known_path {
            Some(path) => Entry { id: own, path, kind: entry.kind },
            None => match source::size_if_allowed(self.source, &entry.path) {
                Ok(size) => self.reuse_or_bring(entry, size)?,
                Err(cause) => {
                    self.leave_out(&entry.path, cause);
                    return Ok(());
                }
            },
        };
        if here.id != id || here.path != entry.path {
            self.transfer.renumbering.extend([(id, here.id), (entry.id, here.id)]);
        }
        self.transfer.paths.insert(here.id, here.path);
        Ok(())
    }

    fn note_missing(&mut self, id: AssetId) {
        let copied = self.transfer.needs.last_paths.iter().find(|(other, _)| *other == id).map(|(_, path)| path);
        let recorded = || self.source.facts.values().find_map(|facts| facts.last_paths.get(&id));
        let name = copied.or_else(recorded).map_or_else(|| id.to_string(), String::clone);
        // A paste falls back on the asset at the same path.
        if self.index.catalog.at(&name).is_none() {
            self.leave_out(&name, "it is missing there too");
        }
    }

    /// What the other project's `entry` is here.
    fn reuse_or_bring(&mut self, entry: &Entry, size: u64) -> Result<Entry, Diagnostic> {
        let mut handle = self.handle_of(entry);
        relink(&mut handle, &self.transfer.renumbering);
        let twin = if self.promised.contains(&entry.id) { None } else { self.twin_of(entry, &handle)? };
        self.promised.extend(self.source.uses(entry.id).into_iter().map(|asset| asset.id));
        if let Some(twin) = twin {
            return Ok(twin);
        }
        for link in handle.links.values_mut().filter(|link| model_links::is_companion(link)) {
            if let Some(path) = self.add_companion(link) {
                *link = path;
            }
        }
        // A link to what was not brought could only lead to some other file.
        handle.links.retain(|_, link| {
            !model_links::is_companion(link) || self.taken.contains(link) || self.holds_same(link, link)
        });
        self.add_files_named_by(entry);
        let path = self.add_parcel(&entry.path, Some(handle), size);
        Ok(Entry { path, ..entry.clone() })
    }

    /// An asset here with the same bytes, settings and companions. One at the same path is preferred.
    fn twin_of(&self, entry: &Entry, handle: &HandleFile) -> Result<Option<Entry>, Diagnostic> {
        let hash = match entry.kind.format() {
            Some(_) => Some(text::content_hash(&self.transfer.bytes_of(&entry.path)?)),
            None => self.source.hash_of(&entry.path),
        };
        let settings_of = |handle: &HandleFile| entry.kind.settings().map(|schema| handle.settings_value(&schema));
        let links_alike = |other: &HandleFile| {
            handle.links.iter().all(|(uri, link)| match other.links.get(uri) {
                Some(other) if model_links::is_companion(link) => self.holds_same(link, other),
                other => other == Some(link),
            })
        };
        let is_twin = |other: &&Entry| {
            let is_same_file = other.kind == entry.kind && hash.is_some() && self.index.hash_of(&other.path) == hash;
            let other_handle = if is_same_file { self.index.handles.get(&other.path) } else { None };
            other_handle.is_some_and(|other| settings_of(other) == settings_of(handle) && links_alike(other))
        };
        let catalog = &self.index.catalog;
        Ok(catalog.at(&entry.path).into_iter().chain(catalog.entries()).find(is_twin).cloned())
    }

    /// Whether the file at `here` has the bytes of the other project's file at `there`.
    fn holds_same(&self, there: &str, here: &str) -> bool {
        let size = self.index.files.get(here).filter(|file| !file.is_folder).map(|file| file.size);
        if size.is_none() || source::size_if_allowed(self.source, there).ok() != size {
            return false;
        }
        let hashes = (text::file_hash(&self.source.file(there)), text::file_hash(&self.index.file(here)));
        matches!(hashes, (Ok(theirs), Ok(ours)) if theirs == ours)
    }

    /// Where a model's buffer or MTL file lies here. `None` if it cannot be brought.
    fn add_companion(&mut self, path: &str) -> Option<String> {
        if let Some(parcel) = self.transfer.parcels.iter().find(|parcel| parcel.from == path) {
            return Some(parcel.to.clone());
        }
        if self.holds_same(path, path) {
            return Some(path.to_owned());
        }
        match source::size_if_allowed(self.source, path) {
            Ok(size) => Some(self.add_parcel(path, None, size)),
            Err(cause) => {
                self.leave_out(path, cause);
                None
            }
        }
    }

    /// What an asset names by path alone, such as a font's list of characters, is of use only at that path.
    fn add_files_named_by(&mut self, entry: &Entry) {
        let catalog = &self.source.catalog;
        let by_id: BTreeSet<_> = self.source.uses(entry.id).iter().filter_map(|it| catalog.file(it.id)).collect();
        for file in (kinds::of(entry.kind).unindexed_files)(&self.source.file(&entry.path), catalog) {
            let Some(path) = catalog.relative(&file).filter(|path| self.source.files.contains_key(path)) else {
                continue;
            };
            if by_id.contains(&file) || self.taken.contains(&path) || self.holds_same(&path, &path) {
                continue;
            }
            if self.place_for(&path) == path {
                self.add_companion(&path);
            } else {
                self.leave_out(&path, "a different file has its place here");
            }
        }
    }

    fn add_parcel(&mut self, from: &str, handle: Option<HandleFile>, size: u64) -> String {
        let to = self.place_for(from);
        self.taken.push(to.clone());
        self.transfer.parcels.push(Parcel { from: from.to_owned(), to: to.clone(), handle, size });
        to
    }

    /// The same path, numbered if that is taken. If its folder is a file here or leads outside, it goes to the root.
    fn place_for(&self, path: &str) -> String {
        let mut folder = folder_of(path);
        while !folder.is_empty() && !is_taken(&self.index.file(folder)) {
            folder = folder_of(folder);
        }
        let is_own_folder = self.index.files.get(folder).is_some_and(|file| file.is_folder)
            && source::is_really_inside(self.index, folder);
        let wanted = if folder.is_empty() || is_own_folder { path } else { name_of(path) };
        free_path(self.index, wanted, &self.taken)
    }
}
