//! One build from start to end.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_core::text::{counted, size_text};
use engine_core::{Diagnostic, Severity};
use rayon::prelude::*;

use super::cache::{Cache, Summary, user_caches};
use super::output::OutputFolder;
use super::project::Project;
use super::tracking::{Answers, FileHashes, SourceFiles, Trace};
use super::{assets, manifest, schedule};
use crate::export::ClipSizes;
use crate::outputs::Monitor;
use crate::paths::real_path;
use crate::project::check::put_in_order;

/// What a build that succeeded did. Paths are in order, from the project's root or from the output's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// How many assets and files the folder holds, and the size of those files.
    pub assets: usize,
    pub files: usize,
    pub bytes: u64,
    /// The clips in all those files.
    pub clips: ClipSizes,
    /// The assets that were built anew. One may have come out as it was, and so not have been written.
    pub built: Vec<String>,
    pub written: Vec<String>,
    pub removed: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

impl Report {
    fn of(summary: &Summary) -> Self {
        Self {
            assets: summary.assets,
            files: summary.files.len(),
            bytes: summary.files.values().map(|contents| contents.bytes).sum(),
            clips: summary.clips,
            warnings: summary.warnings.iter().map(Diagnostic::from).collect(),
            ..Self::default()
        }
    }

    pub fn has_changes(&self) -> bool {
        !self.written.is_empty() || !self.removed.is_empty()
    }

    /// One line, for a build into the folder of this name.
    pub fn summary(&self, folder: impl std::fmt::Display) -> String {
        let assets = counted(self.assets, "asset");
        if !self.has_changes() {
            return format!("{folder} is up to date, with {assets}");
        }
        let written = counted(self.written.len(), "file");
        let removed = match self.removed.len() {
            0 => String::new(),
            count => format!(", and removed {}", counted(count, "file")),
        };
        let clips = match self.clips {
            ClipSizes { count: 0, .. } => String::new(),
            ClipSizes { count, bytes } => {
                format!(
                    ". It takes {}, with {} for {}",
                    size_text(self.bytes),
                    size_text(bytes),
                    counted(count, "clip")
                )
            }
        };
        format!("Built {assets} into {folder}: wrote {written}{removed}{clips}")
    }
}

/// Builds one project into one folder, as often as it is asked to.
pub struct Builder {
    pub(super) root: PathBuf,
    pub(super) output: PathBuf,
    caches: Option<PathBuf>,
    /// The errors in the project that stopped the last build, and what that had read.
    failure: Option<(Answers, Vec<Diagnostic>)>,
}

/// All that a build holds on to while it runs.
struct Session<'a> {
    folder: OutputFolder,
    files: Arc<SourceFiles>,
    cache: Cache,
    monitor: &'a dyn Monitor,
}

impl Builder {
    /// `root` holds `project.ron`.
    pub fn new(root: &Path, output: &Path) -> Self {
        Self { root: real_path(root), output: output.to_owned(), caches: user_caches(), failure: None }
    }

    /// Keeps its cache in another folder than the user's. With none, each build runs every job.
    #[must_use]
    pub fn with_cache_in(self, caches: Option<&Path>) -> Self {
        Self { caches: caches.map(Path::to_owned), ..self }
    }

    /// Brings the folder up to date. With errors, or if `monitor` cancels it, the folder stays as it was.
    pub fn build(&mut self, monitor: &dyn Monitor) -> Result<Report, Vec<Diagnostic>> {
        let session = self.begin(monitor).map_err(|problem| vec![problem])?;
        if let Some((answers, errors)) = &self.failure
            && session.files.still_give(answers)
        {
            return Err(errors.clone());
        }
        self.failure = None;
        if session.is_up_to_date() {
            let report = Report::of(session.cache.summary());
            if session.files.hashes.has_news() {
                session.cache.store(session.files.hashes.take_known());
            }
            return Ok(report);
        }
        self.run(session)
    }

    /// Refuses a folder that is the project at `root`, holds that, or holds files of a project. It writes nothing.
    pub fn check_folder(root: &Path, output: &Path) -> Result<(), Diagnostic> {
        OutputFolder::check(&OutputFolder::real_place(output), &real_path(root))
    }

    fn begin<'a>(&self, monitor: &'a dyn Monitor) -> Result<Session<'a>, Diagnostic> {
        let output = OutputFolder::real_place(&self.output);
        let cache_file = self.caches.as_deref().map(|caches| Cache::file_for(caches, &output));
        let spare_lock = cache_file.as_ref().map(|file| file.with_extension("lock"));
        let folder = OutputFolder::open(&output, &self.root, spare_lock.as_deref(), monitor)?;
        let mut cache = Cache::read(cache_file, &self.root);
        let hashes = Arc::new(FileHashes::new(cache.take_hashes()));
        Ok(Session { folder, files: Arc::new(SourceFiles::new(&self.root, &output, hashes)), cache, monitor })
    }

    /// Remembers the errors, so that nothing is tried again until one of `answers` has changed.
    fn fail(&mut self, answers: Answers, mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
        // A fault that several assets meet is listed once, and not for each of their records.
        for error in &mut errors {
            error.record = None;
        }
        put_in_order(&mut errors);
        // A fault of the output, such as a full disk, may be gone by the next try.
        let output = OutputFolder::real_place(&self.output);
        if !errors.iter().any(|error| error.path.starts_with(&output)) {
            self.failure = Some((answers, errors.clone()));
        }
        errors
    }

    fn run(&mut self, Session { folder, files, mut cache, monitor }: Session) -> Result<Report, Vec<Diagnostic>> {
        let trace = Trace::new(&files);
        let project = match Project::read(&files, &trace, assets::wanted_path) {
            Ok(project) => project,
            Err(problem) => return Err(self.fail(trace.answers(), vec![problem])),
        };
        let sources = project.catalog.entries().map(|entry| self.root.join(&entry.path));
        folder.refuse_linked(sources).map_err(|problem| vec![problem])?;
        let stage = folder.stage(files.hashes.clone());
        let (roots, mut errors) = project.roots();
        let outcome = schedule::run(&project, roots, &cache.products(), &stage, monitor);
        monitor.advance(0.99).map_err(|cancelled| vec![cancelled.into()])?;

        let (project_errors, mut warnings): (Vec<_>, Vec<_>) =
            project.problems.iter().cloned().partition(|problem| problem.severity == Severity::Error);
        errors.extend(project_errors);
        errors.extend(outcome.errors);
        let products = outcome.products;
        let built_files = if errors.is_empty() {
            manifest::write(&project, &products, &stage).map_err(|problem| vec![problem])
        } else {
            Err(errors)
        };
        let mut answers = trace.answers();
        let mut clips = ClipSizes::default();
        for product in products.assets.values() {
            clips += product.clips;
            answers.extend(&product.answers);
            warnings.extend(product.warnings.iter().map(Diagnostic::from));
        }
        let built_files = match built_files {
            Ok(built_files) => built_files,
            Err(errors) => return Err(self.fail(answers, errors)),
        };
        let committed = stage.commit(&built_files, &cache.summary().files, monitor)?;

        put_in_order(&mut warnings);
        let warnings = warnings.iter().map(Into::into).collect();
        let summary = Summary { answers, files: built_files, assets: products.assets.len(), clips, warnings };
        let mut report = Report::of(&summary);
        report.built = outcome.built;
        report.written = committed.written;
        report.removed = committed.removed;
        report.warnings.extend(committed.warnings);
        cache.set(&self.root, summary, &products);
        cache.store(files.hashes.take_known());
        Ok(report)
    }
}

impl Session<'_> {
    /// Whether nothing that the last build read or wrote has changed.
    fn is_up_to_date(&self) -> bool {
        let Summary { answers, files, .. } = self.cache.summary();
        let hashes = &self.files.hashes;
        let output = &self.folder.path;
        self.cache.is_usable
            && self.folder.was_finished(files)
            && self.files.are_unchanged(answers)
            && files.par_iter().all(|(path, contents)| hashes.of(&output.join(path)) == Some(contents.hash))
    }
}
