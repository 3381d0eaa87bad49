//! Mends handles after files were added, moved or copied by any program.

use std::collections::BTreeMap;

use engine_core::assets::{AssetId, AssetKind, HandleFile, handle_path};
use engine_core::{Diagnostic, safe_write, text};

use super::{Cache, Scanner};
use crate::kinds;
use crate::paths::{folder_of, is_within, joined};
use crate::project::index::matching::{self, Findings, shared_tail};
use crate::project::index::model_links::{is_companion, passes_over_a_namesake, wanted_link, wanted_links};
use crate::project::index::references::{Renumbering, relink, with_references};
use crate::project::index::stand_ins::{self, Rewrites};
use crate::project::index::{Choice, Index};
use crate::project::steps;

/// One round of repairs, made against one index.
struct Mender<'a> {
    index: &'a Index,
    /// What was done, in words.
    notes: Vec<String>,
    problems: Vec<Diagnostic>,
    /// The old and new path of each asset that was found to have moved.
    moves: BTreeMap<String, String>,
    has_written: bool,
}

/// What the handle of such an asset can hold, other than its id.
fn settings_in_words(kind: AssetKind) -> Option<&'static str> {
    match kind {
        AssetKind::Model => Some("import settings and links to material files"),
        AssetKind::Texture => Some("import settings"),
        _ => None,
    }
}

impl Scanner {
    /// Surveys, repairs what is certain, and lists the rest as choices. Returns what was done, in words.
    pub fn repair(&mut self) -> (Index, Vec<String>) {
        let _lock = self.lock();
        let finished = steps::finish(&self.root);
        let (mut index, mut notes) = self.repair_locked();
        match finished {
            Ok(true) => notes.insert(0, "finished an operation that was cut off".to_owned()),
            Ok(false) => {}
            Err(problem) => index.problems.push(problem),
        }
        (index, notes)
    }

    /// As [`Self::repair`], and documents that rely on a stand-in are given its id. Windows never do that unasked.
    pub fn repair_documents_too(&mut self) -> (Index, Vec<String>) {
        let (index, mut notes) = self.repair();
        if index.catalog.stand_ins().next().is_none() {
            return (index, notes);
        }
        let _lock = self.lock();
        let mut mender = Mender::new(&index);
        for document in mender.rewrite(stand_ins::made_permanent(&index, &self.cache.last_seen)) {
            notes.push(format!("gave {document} the ids of the files that it found by their paths"));
        }
        if !mender.has_written && mender.problems.is_empty() {
            return (index, notes);
        }
        let mut mended = self.repair_locked().0;
        mended.problems.extend(mender.problems);
        (mended, notes)
    }

    pub(in crate::project) fn repair_locked(&mut self) -> (Index, Vec<String>) {
        self.repair_after(BTreeMap::new())
    }

    /// `moves` holds the old and new paths of assets whose handles already show the new.
    pub(in crate::project) fn repair_after(&mut self, mut moves: BTreeMap<String, String>) -> (Index, Vec<String>) {
        let mut index = self.survey();
        let mut notes = Vec::new();
        let mut problems = Vec::new();
        // Ids first, then links, which hold ids. A mended link may let a model be read, and show more links.
        for round in 0..4 {
            let findings = matching::examine(&index, &self.cache.last_seen);
            let mut mender = Mender { notes, ..Mender::new(&index) };
            if round == 0 {
                mender.give_ids(&findings, &self.cache);
            } else {
                mender.update_handles(&findings.choices);
            }
            moves.append(&mut mender.moves);
            if round == 1 {
                mender.rewrite(stand_ins::with_paths_mended(&index, &self.cache.last_seen, &moves));
            }
            let has_written = mender.has_written;
            problems.append(&mut mender.problems);
            notes = mender.notes;
            if has_written {
                index = self.survey();
            }
            index.choices = findings.choices;
            if round > 0 && !has_written {
                break;
            }
        }
        index.problems.extend(problems);
        self.remember(&index);
        self.store();
        (index, notes)
    }

    /// Notes where each asset is and what it holds. One that is gone is remembered while something still wants it.
    fn remember(&mut self, index: &Index) {
        let is_in_question = |id: AssetId| index.choices.iter().any(|choice| choice.id == id);
        let is_wanted = |id: AssetId| index.used_by(id).next().is_some() || is_in_question(id);
        self.cache.last_seen.retain(|id, (path, _)| is_wanted(*id) || index.handles.contains_key(path));
        for entry in index.catalog.entries().filter(|entry| !is_in_question(entry.id)) {
            self.cache.last_seen.insert(entry.id, (entry.path.clone(), index.facts[&entry.path].hash.clone()));
            match index.handles.get(&entry.path).filter(|handle| handle.may_refer_to_files()) {
                Some(handle) => self.cache.last_handles.insert(entry.id, handle.to_ron()),
                None => self.cache.last_handles.remove(&entry.id),
            };
        }
        self.cache.last_handles.retain(|id, _| self.cache.last_seen.contains_key(id));
    }

    /// Answers each question that is settled by knowing that `from` became `to`. Returns how many there were.
    pub fn settle_folder(&mut self, from: &str, to: &str) -> Result<usize, Diagnostic> {
        let mut count = 0;
        for choice in self.repair().0.choices.iter().filter(|choice| is_within(&choice.old_path, from)) {
            let moved = joined(to, choice.old_path[from.len()..].trim_start_matches('/'));
            if let Some(chosen) = choice.candidates.iter().find(|path| **path == moved.trim_end_matches('/')) {
                self.settle(choice, Some(chosen))?;
                count += 1;
            }
        }
        Ok(count)
    }

    /// Gives the id in question to `chosen`, or with `None` to none of the candidates. The others get ids of their own.
    pub fn settle(&mut self, choice: &Choice, chosen: Option<&str>) -> Result<Index, Diagnostic> {
        let _lock = self.lock();
        let index = self.survey();
        let mut mender = Mender::new(&index);
        let rivals = matching::examine(&index, &self.cache.last_seen).choices;
        let is_contested =
            |path: &String| rivals.iter().any(|other| other.id != choice.id && other.candidates.contains(path));
        for path in choice.candidates.iter().filter(|path| index.facts.contains_key(*path)) {
            let own =
                index.handles.get(path).or(index.handles.get(&choice.old_path).filter(|handle| handle.id == choice.id));
            if chosen == Some(path) {
                mender.write(path, choice.id, own.or(self.cache.last_handle(choice.id).as_ref()));
            } else if !is_contested(path) && own.is_none_or(|handle| handle.id == choice.id) {
                mender.write(path, AssetId::random(), index.handles.get(path));
            }
        }
        mender.remove_stray(&choice.old_path);
        self.cache.last_seen.remove(&choice.id);
        match mender.problems.pop() {
            Some(problem) => Err(problem),
            None => Ok(self.repair_locked().0),
        }
    }
}

impl Cache {
    /// The handle that an asset had at the last repair, if that held import settings or links.
    fn last_handle(&self, id: AssetId) -> Option<HandleFile> {
        text::parse_ron(self.last_handles.get(&id)?.as_bytes(), "".as_ref()).ok()
    }
}

impl<'a> Mender<'a> {
    fn new(index: &'a Index) -> Self {
        Self { index, notes: Vec::new(), problems: Vec::new(), moves: BTreeMap::new(), has_written: false }
    }

    /// Returns the paths of the documents that were written.
    fn rewrite(&mut self, rewrites: Rewrites) -> Vec<String> {
        let mut written = Vec::new();
        for (path, bytes) in rewrites {
            let result = safe_write::replace(&self.index.file(&path), &bytes);
            if result.is_ok() {
                written.push(path);
            }
            self.record(result);
        }
        written
    }

    fn record(&mut self, result: Result<(), Diagnostic>) {
        match result {
            Ok(()) => self.has_written = true,
            Err(problem) => self.problems.push(problem),
        }
    }

    /// Writes the handle of the asset at `path`, with the settings and links of `like`.
    fn write(&mut self, path: &str, id: AssetId, like: Option<&HandleFile>) {
        let Some(kind) = AssetKind::of(path) else { return };
        let mut handle = like.cloned().unwrap_or_else(|| kinds::first_handle(id, String::new(), kind));
        // Once the handle shows the new path, nothing tells which companions came along.
        if let Some(old) = like.filter(|old| old.path != path) {
            for (uri, link) in handle.links.iter_mut().filter(|(_, link)| is_companion(link)) {
                if let Some(wanted) = wanted_link(self.index, path, old, uri) {
                    *link = wanted;
                }
            }
        }
        handle.id = id;
        handle.path = path.to_owned();
        handle.kind = kind;
        handle.hash.clone_from(&self.index.facts[path].hash);
        let file = handle_path(&self.index.file(path));
        let text = handle.to_ron();
        // A linked handle belongs to the file that it lies beside, so this asset gets one of its own.
        if file.is_symlink()
            && let Err(error) = std::fs::remove_file(&file)
        {
            return self.record(Err(Diagnostic::io(&file, "replace")(error)));
        }
        let is_new = !self.index.handles.contains_key(path);
        self.record(if is_new {
            safe_write::create(&file, text.as_bytes()).map(drop)
        } else {
            safe_write::replace(&file, text.as_bytes())
        });
    }

    fn remove_stray(&mut self, path: &str) {
        if self.index.handles.contains_key(path) && !self.index.files.contains_key(path) && self.problems.is_empty() {
            let file = handle_path(&self.index.file(path));
            self.record(std::fs::remove_file(&file).map_err(Diagnostic::io(&file, "remove")));
        }
    }

    fn give_ids(&mut self, findings: &Findings, cache: &Cache) {
        for (lost, path) in &findings.found {
            let id = lost.handle.id;
            let remembered = if lost.left_its_handle { None } else { cache.last_handle(id) };
            self.write(path, id, Some(remembered.as_ref().unwrap_or(&lost.handle)));
            self.remove_stray(&lost.path);
            self.moves.insert(lost.path.clone(), path.clone());
            self.notes.push(if lost.path == *path {
                format!("restored the handle of {path}")
            } else {
                format!("moved {} to {path}", lost.path)
            });
            let is_known = lost.left_its_handle || cache.last_seen.contains_key(&id);
            if !is_known && let Some(settings) = settings_in_words(lost.handle.kind) {
                self.notes.push(format!("any {settings} of {path} are lost; version control may have its old handle"));
            }
        }
        for path in &findings.new {
            self.write(path, AssetId::random(), None);
            self.notes.push(format!("new {path}"));
        }
        // Files copied from one folder to one other were copied together, and refer to each other's copies.
        let mut together: BTreeMap<[&str; 2], Vec<&String>> = BTreeMap::new();
        for (original, copy) in &findings.copies {
            let above = |path| (0..shared_tail(original, copy).max(1)).fold(path, |path, _| folder_of(path));
            together.entry([above(original.as_str()), above(copy.as_str())]).or_default().push(copy);
            self.notes.push(format!("copied {original} to {copy}"));
        }
        for copies in together.values() {
            self.renumber(copies);
        }
    }

    fn renumber(&mut self, copies: &[&String]) {
        // Derived, not random, so that a repair that was cut off carries on with the same ids.
        let new_id = |path: &String| {
            let seed = format!("{}{path}{}", self.index.handles[path].id, self.index.files[path].modified);
            AssetId(uuid::Builder::from_random_bytes(text::long_hash(seed.as_bytes()).to_le_bytes()).into_uuid())
        };
        let ids: Vec<_> = copies.iter().map(|path| (self.index.handles[*path].id, new_id(path))).collect();
        let mut renumbering = Renumbering::new();
        // Where one original has several copies here, none of them is "the" copy.
        let repeated: Vec<_> = ids.iter().filter(|(old, new)| renumbering.insert(*old, *new).is_some()).collect();
        for (old, _) in repeated {
            renumbering.remove(old);
        }
        let paths = ids.iter().zip(copies).map(|((_, new), path)| (*new, (*path).clone())).collect();
        for (path, (_, id)) in copies.iter().zip(&ids) {
            let mut handle = self.index.handles[*path].clone();
            relink(&mut handle, &renumbering);
            // Writing through a link would change the original.
            let file = self.index.file(path);
            if !file.is_symlink()
                && let Some(bytes) = with_references(self.index, path, &renumbering, &paths)
            {
                self.record(safe_write::replace(&file, &bytes));
            }
            self.write(path, *id, Some(&handle));
        }
    }

    /// Brings paths and links up to date.
    fn update_handles(&mut self, choices: &[Choice]) {
        for entry in self.index.catalog.entries().filter(|entry| choices.iter().all(|choice| choice.id != entry.id)) {
            let old = &self.index.handles[&entry.path];
            let mut handle = old.clone();
            handle.links = wanted_links(self.index, &entry.path, old);
            self.index.renew_material_links(&entry.path, &mut handle);
            handle.path.clone_from(&entry.path);
            // Only a handle that is up to date leads a model past a namesake of its companion.
            let needs_hash = old.hash != self.index.facts[&entry.path].hash
                && passes_over_a_namesake(self.index, &entry.path, &handle);
            if handle != *old || old.kind != entry.kind || needs_hash {
                self.write(&entry.path, entry.id, Some(&handle));
            }
            if old.path != entry.path {
                self.notes.push(format!("moved {} to {}", old.path, entry.path));
                self.moves.insert(old.path.clone(), entry.path.clone());
            }
        }
    }
}
