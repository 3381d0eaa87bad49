//! A bake's folder, and the manifest that vouches for the files in it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use crate::assets::Catalog;
use crate::document::Document;
use crate::{Diagnostic, text};

/// The folder in a project's root that holds the bakes. It is hidden, so none of its files is an asset.
pub const FOLDER: &str = ".bakes";

const ADVICE: &str = "are out of date; run `quintet bake`";

/// A kind of bake.
#[derive(Debug)]
pub struct Kind {
    /// The name of its folder.
    pub name: &'static str,
    /// What it holds, for messages. It is a plural.
    pub noun: &'static str,
    /// Goes up when the same inputs would give other files.
    pub version: u32,
    /// What it is made from, as [`Fingerprint::of`] takes it.
    pub inputs: &'static [&'static str],
}

/// The contents of a bake's files, by their names.
pub type Files = BTreeMap<String, Vec<u8>>;

/// What a bake's folder holds.
#[derive(Debug, PartialEq)]
pub enum Stored {
    /// The level has not been baked.
    Nothing,
    /// It was made from other inputs, or is damaged.
    Stale,
    /// It was made from the level as it is.
    Fresh(Files),
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    kind: String,
    version: u32,
    fingerprint: String,
    /// The hash of each file. So a folder that holds parts of two bakes is stale.
    files: BTreeMap<String, String>,
}

/// One kind of bake of one level, whether or not it has been made.
pub struct Bake<'a> {
    /// What it holds.
    pub kind: &'a Kind,
    /// Where its files lie.
    pub folder: PathBuf,
    catalog: &'a Catalog,
}

fn hash_of(bytes: &[u8]) -> String {
    format!("{:016x}", text::content_hash(bytes))
}

impl<'a> Bake<'a> {
    /// The name of the file that lists the others.
    pub const MANIFEST: &'static str = "bake.json";

    /// For the level at `file`. `None` if that is no asset of the project.
    pub fn of(kind: &'a Kind, file: &Path, catalog: &'a Catalog) -> Option<Self> {
        let listed = |file: &Path| catalog.at(&catalog.relative(file)?);
        let level = listed(file).or_else(|| listed(&catalog.files().real_path(file)?))?;
        let folder = catalog.root().join(FOLDER).join(level.id.to_string()).join(kind.name);
        Some(Self { kind, folder, catalog })
    }

    /// Whether it has been made, however long ago.
    pub fn exists(&self) -> bool {
        self.catalog.files().exists(&self.folder.join(Self::MANIFEST))
    }

    /// Reads it, if it was made from `level`, which has its prefabs filled in.
    pub fn read(&self, level: &Document) -> Stored {
        if !self.exists() {
            return Stored::Nothing;
        }
        self.fresh_files(level).map_or(Stored::Stale, Stored::Fresh)
    }

    fn fresh_files(&self, level: &Document) -> Option<Files> {
        let manifest: Manifest = serde_json::from_slice(&self.read_file(Self::MANIFEST)?).ok()?;
        if manifest.version != self.kind.version
            || !Fingerprint::of(level, self.kind.inputs).matches(&manifest.fingerprint, self.catalog)
        {
            return None;
        }
        let mut files = Files::new();
        for (name, hash) in manifest.files {
            let bytes = self.read_file(&name).filter(|bytes| hash_of(bytes) == hash)?;
            files.insert(name, bytes);
        }
        Some(files)
    }

    /// `None` if it cannot be read, or if `name` leads out of the folder.
    fn read_file(&self, name: &str) -> Option<Vec<u8>> {
        if Path::new(name).file_name()? != name {
            return None;
        }
        text::read_file_from(self.catalog.files(), &self.folder.join(name)).ok()
    }

    /// A warning if it is stale. `level` has its prefabs filled in, and lies at `file`.
    pub fn problem(&self, level: &Document, file: &Path) -> Option<Diagnostic> {
        let is_stale = self.read(level) == Stored::Stale;
        is_stale.then(|| Diagnostic::warning(file, format!("its baked {} {ADVICE}", self.kind.noun)))
    }

    /// Whether baking the level that `problem` is about would mend it.
    pub fn would_mend(problem: &Diagnostic) -> bool {
        problem.message.ends_with(ADVICE)
    }

    /// Changes whenever a file in its folder comes, goes or changes its size, or the manifest changes.
    #[doc(hidden)]
    pub fn state(&self) -> u64 {
        let reader = self.catalog.files();
        let mut names = reader.names_in(&self.folder);
        names.sort();
        let sizes: Vec<_> = names.iter().map(|name| reader.kind(&self.folder.join(name)).ok()).collect();
        text::content_hash(format!("{:?}", (names, sizes, self.read_file(Self::MANIFEST))).as_bytes())
    }

    /// The manifest for `files`, which were made from inputs with this [`Fingerprint::stamp`].
    pub fn manifest(&self, stamp: String, files: &Files) -> Vec<u8> {
        let manifest = Manifest {
            kind: self.kind.name.to_owned(),
            version: self.kind.version,
            fingerprint: stamp,
            files: files.iter().map(|(name, bytes)| (name.clone(), hash_of(bytes))).collect(),
        };
        // All keys are strings, so this cannot fail.
        let mut bytes = serde_json::to_vec_pretty(&manifest).unwrap_or_default();
        bytes.push(b'\n');
        bytes
    }
}
