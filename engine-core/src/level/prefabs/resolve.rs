//! Reads the levels that a level places, at any depth, and fills them in.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::{Instances, MAX_ENTITIES, ResolvedLevel};
use crate::Diagnostic;
use crate::assets::{AssetId, AssetKind, Catalog, HandleFile, Load, Sources};
use crate::built::BuiltAsset;
use crate::document::{Document, Format, Prefab};
use crate::level::{format_in, limits};

const MAX_DEPTH: usize = 64;

/// Reads each level once. All are counted before any is filled in, so that nesting cannot multiply without bound.
struct Reader<'a> {
    catalog: &'a Catalog,
    format: Arc<Format>,
    /// The levels that are being read, outermost first.
    open: Vec<AssetId>,
    /// Each after those that it places.
    read: Vec<(AssetId, Document)>,
    /// How many entities each would have once it is filled in.
    sizes: FxHashMap<AssetId, usize>,
    problems: Vec<Diagnostic>,
}

impl Reader<'_> {
    /// How many entities `document` would have once it is filled in. It reads the levels that it places.
    fn size_of(&mut self, document: &Document, path: &Path) -> usize {
        let instances = document.all::<Prefab>().filter(|(_, prefab)| prefab.level.is_set());
        let mut placed: Vec<_> = instances.map(|(id, prefab)| (id, prefab.level.id)).collect();
        placed.sort_unstable();
        let mut total = document.len();
        for (id, asset) in placed {
            match self.visit(asset, document, path) {
                Ok(size) => total = total.saturating_add(size),
                Err(problem) => self.problems.push(problem.about(id)),
            }
        }
        total
    }

    /// The size of a level that `user`, at `path`, places.
    fn visit(&mut self, asset: AssetId, user: &Document, path: &Path) -> Result<usize, Diagnostic> {
        if let Some(size) = self.sizes.get(&asset) {
            return Ok(*size);
        }
        let entry = self
            .catalog
            .entry(asset)
            .filter(|entry| entry.kind == AssetKind::Level)
            .ok_or_else(|| user.missing(&asset.into(), self.catalog))?;
        if self.open.contains(&asset) {
            let cause = format!("placing {} here makes a cycle: it would contain itself", entry.path);
            return Err(Diagnostic::error(path, cause));
        }
        if self.open.len() > MAX_DEPTH {
            return Err(Diagnostic::error(path, format!("prefabs are nested deeper than the limit of {MAX_DEPTH}")));
        }
        let file = self.catalog.root().join(&entry.path);
        // If it cannot be read, this size stays, so that it is tried and reported only once.
        self.sizes.insert(asset, 0);
        let (document, stand_ins) = Document::read_used(&file, &self.format, self.catalog)?;
        self.problems.extend(stand_ins);
        self.sizes.remove(&asset);
        self.open.push(asset);
        let size = self.size_of(&document, &file);
        self.open.pop();
        self.sizes.insert(asset, size);
        self.read.push((asset, document));
        Ok(size)
    }
}

impl ResolvedLevel {
    /// Fills in a document that lies, or would lie, at `path`.
    pub fn of(document: Document, path: &Path, catalog: &Catalog) -> Result<Self, Diagnostic> {
        let own = HandleFile::read_from(catalog.files(), path).map(|handle| handle.id);
        let mut reader = Reader {
            catalog,
            format: document.format().clone(),
            open: Vec::from_iter(own),
            read: Vec::new(),
            sizes: FxHashMap::default(),
            problems: Vec::new(),
        };
        if reader.size_of(&document, path) > MAX_ENTITIES {
            let cause = format!("with its prefabs it would pass the limit of {MAX_ENTITIES} entities");
            return Err(Diagnostic::error(path, cause));
        }
        // Each prefab is filled in and kept, so a large one counts again in every prefab around it.
        if reader.sizes.values().sum::<usize>() > MAX_ENTITIES {
            let cause = format!("its prefabs, each filled in once, would pass the limit of {MAX_ENTITIES} entities");
            return Err(Diagnostic::error(path, cause));
        }
        let mut done = FxHashMap::default();
        for (asset, document) in reader.read {
            done.insert(asset, Arc::new(Self::filled(document, &done)));
        }
        let level = Self::filled(document, &done);
        let problems =
            [reader.problems, level.instances.problems(path), limits::warnings(&level.document, path)].concat();
        Ok(Self { problems, ..level })
    }

    /// `document` with its instances filled from the `known` prefabs.
    fn filled(mut document: Document, known: &FxHashMap<AssetId, Arc<Self>>) -> Self {
        let mut instances = Instances::default();
        let mut prefabs = BTreeSet::new();
        let placed: Vec<_> =
            document.records().filter(|(_, record)| record.has::<Prefab>()).map(|(id, _)| id).collect();
        instances.update(&mut document, placed);
        for (asset, _) in instances.wanted().collect::<Vec<_>>() {
            prefabs.insert(asset);
            let prefab = known.get(&asset);
            if let Some(prefab) = prefab {
                prefabs.extend(&prefab.prefabs);
                document.asset_paths.extend(prefab.document.asset_paths.clone());
            }
            instances.set_prefab(&mut document, asset, prefab.cloned());
        }
        Self::new(document, prefabs, instances)
    }

    fn new(document: Document, prefabs: BTreeSet<AssetId>, instances: Instances) -> Self {
        Self { document, problems: Vec::new(), prefabs, instances, by_half: OnceLock::new(), left_out: OnceLock::new() }
    }

    /// A level of a build, whose prefabs are filled in already.
    fn built(document: Document, asset: &BuiltAsset, catalog: &Catalog) -> Self {
        let used = asset.uses.iter().filter_map(|source| catalog.at(source));
        let prefabs = used.filter(|entry| entry.kind == AssetKind::Level).map(|entry| entry.id).collect();
        Self::new(document, prefabs, Instances::default())
    }
}

impl Load for ResolvedLevel {
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        let loaded = Document::read_in(path, &format_in(&sources.catalog), &sources.catalog)?;
        if let Some(asset) = sources.catalog.built_asset(path) {
            return Ok(Self::built(loaded.document, asset, &sources.catalog));
        }
        let mut level = Self::of(loaded.document, path, &sources.catalog)?;
        level.problems.extend(loaded.problems);
        Ok(level)
    }
}
