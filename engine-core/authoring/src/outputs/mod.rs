//! The one writer for what is made from assets: exports, pictures, traces and merges.
//!
//! An operation claims each of its files before it does its work, and then writes them together. A claim is refused
//! if the file is an input, another asset, something that an asset uses, or a project's file from another program.

pub mod picture;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use engine_core::Diagnostic;
use engine_core::assets::{self, AssetKind, PROJECT_FILE};
use engine_core::safe_write::Batch;

pub(crate) use crate::monitor::Phase;
pub use crate::monitor::{Cancelled, Monitor};
use crate::paths::refuse_built_place;
use crate::project::{Usage, real_path};

/// Who made the file that is in an output's place, as far as its contents tell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Maker {
    /// This same operation, from the same source.
    Itself,
    /// Quintet, from another source. It can be made again.
    Quintet,
    /// Another program, so it is somebody's work.
    Foreign,
    Unknown,
}

impl Maker {
    /// For a file that Quintet made from an asset with this title.
    pub fn of_titles(made_from: &str, source: &Path) -> Self {
        if made_from == AssetKind::title(&source.to_string_lossy()) { Self::Itself } else { Self::Quintet }
    }
}

/// The files of one operation.
pub struct Outputs {
    inputs: Vec<PathBuf>,
    usage: Usage,
    /// For each claim, whether something was there.
    claims: BTreeMap<PathBuf, bool>,
}

impl Outputs {
    /// All that `inputs` use, at any depth, is an input too.
    pub fn made_from(inputs: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { inputs: inputs.into_iter().collect(), usage: Usage::default(), claims: BTreeMap::new() }
    }

    /// Claims the file that the user named. `maker` is asked only if a file is there.
    pub fn claim(&mut self, file: &Path, maker: impl FnOnce() -> Maker) -> Result<(), Diagnostic> {
        // An export can be made again, but a merged document is a source.
        if AssetKind::of(file).and_then(AssetKind::format).is_some() && !file.exists() {
            refuse_built_place(file)?;
        }
        let refusal = if is_bookkeeping(file) || is_bookkeeping(&real_path(file)) {
            Some("this name belongs to the project's own records".to_owned())
        } else if file.is_file() {
            self.refusal(file, maker())
        } else {
            None
        };
        if let Some(cause) = refusal {
            return Err(Diagnostic::error(file, format!("{cause}, so nothing was written; choose another name")));
        }
        self.claims.insert(file.to_owned(), file.symlink_metadata().is_ok());
        Ok(())
    }

    fn refusal(&mut self, file: &Path, maker: Maker) -> Option<String> {
        if self.is_input(file) {
            return Some("that would replace its own source, or a file that the source uses".to_owned());
        }
        if maker == Maker::Itself {
            return None;
        }
        self.usage.learn_around(file);
        if let Some(user) = self.usage.users_of(file).first() {
            return Some(format!("{} uses this file", user.display()));
        }
        if file.metadata().is_ok_and(|it| it.len() == 0) {
            return None;
        }
        let Some(kind) = AssetKind::of(file).or(AssetKind::of(real_path(file))) else {
            let is_projects = maker != Maker::Quintet && assets::find_root(&real_path(file)).is_some();
            return is_projects
                .then(|| "that would replace a file of the project that Quintet did not make".to_owned());
        };
        let is_asset = match maker {
            Maker::Quintet => assets::handle_path(file).exists(),
            Maker::Unknown if matches!(kind, AssetKind::Model | AssetKind::Texture) => self.usage.is_asset(file),
            _ => true,
        };
        is_asset.then(|| format!("that would replace another {} file", kind.noun()))
    }

    fn is_input(&mut self, file: &Path) -> bool {
        for input in &self.inputs {
            self.usage.learn(input);
        }
        self.usage.is_needed_by(file, &self.inputs)
    }

    /// Claims files that go with `main`, such as its buffer or its pages, unless one of them is somebody else's.
    ///
    /// The user did not name them. So a file that is there has to be one that `is_own` knows as an earlier output.
    pub fn claim_beside(&mut self, main: &Path, files: &[PathBuf], is_own: impl Fn(usize) -> bool) -> bool {
        for (number, file) in files.iter().enumerate() {
            let is_free = file.symlink_metadata().is_err();
            if self.claims.contains_key(file) || !(is_free || is_own(number) && self.is_only_for(main, file)) {
                return false;
            }
        }
        self.claims.extend(files.iter().map(|file| (file.clone(), file.symlink_metadata().is_ok())));
        true
    }

    fn is_only_for(&mut self, main: &Path, file: &Path) -> bool {
        if self.is_input(file) {
            return false;
        }
        self.usage.learn_around(file);
        // One font's BMFont files, in their several variants, share their pages.
        let is_variant = |user: &Path| AssetKind::of(user).is_none() && user.file_stem() == main.file_stem();
        self.usage.users_of(file).into_iter().all(|user| user == real_path(main) || is_variant(user))
    }

    /// Claims `STEM.ending` beside `main`, or else the first of `STEM_2.ending` and so on that it can.
    pub fn claim_companion(&mut self, main: &Path, ending: &str, is_own: impl Fn(&Path) -> bool) -> PathBuf {
        let mut file = main.with_extension(ending);
        let mut number = 1;
        while !self.claim_beside(main, std::slice::from_ref(&file), |_| is_own(&file)) {
            number += 1;
            let mut name = main.file_stem().unwrap_or_default().to_owned();
            name.push(format!("_{number}.{ending}"));
            file = main.with_file_name(name);
        }
        file
    }

    /// Writes all the files or none, in this order. So the one that names the others should come last.
    pub fn write(self, files: &[(PathBuf, Vec<u8>)]) -> Result<(), Diagnostic> {
        let mut batch = Batch::default();
        for (file, bytes) in files {
            match self.claims.get(file) {
                Some(true) => batch.replace(file, bytes)?,
                Some(false) => batch.create(file, bytes)?,
                None => return Err(Diagnostic::error(file, "it is not among the outputs, so nothing was written")),
            }
        }
        batch.commit()
    }
}

fn is_bookkeeping(file: &Path) -> bool {
    let is_handle = file.extension() == Some("handle".as_ref());
    let is_gits = file.iter().any(|name| [".git", ".gitattributes", ".gitignore"].iter().any(|own| name == *own));
    is_handle || is_gits || file.ends_with(PROJECT_FILE)
}
