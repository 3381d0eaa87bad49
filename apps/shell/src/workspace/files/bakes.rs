//! Bakes a level in the background.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use authoring::bakes::{self, Report};
use authoring::outputs::{Cancelled, Monitor};
use engine_core::Diagnostic;
use engine_core::assets::{AssetKind, Catalog, Sources};
use viewport::Renderer;

use crate::Workspace;
use crate::services::jobs::{Claim, Job};

fn bake(
    file: &Path,
    catalog: Arc<Catalog>,
    renderer: &mut Renderer,
    monitor: &dyn Monitor,
) -> Result<Report, Diagnostic> {
    let sources = Sources { catalog, images: None };
    bakes::update(file, &sources, monitor, |level| {
        let baked = renderer.bake_probes(level, &sources.catalog, |share| monitor.advance(share).is_ok());
        Ok(baked.map_err(|error| Diagnostic::error(file, error))?.ok_or(Cancelled)?)
    })
}

impl Workspace {
    /// Brings the bakes of the level in front up to date. It is the file that is baked, so the level is saved.
    pub fn bake_level(&mut self) {
        self.tab.document.commit_gesture();
        let bake_saved = |this: &mut Self| {
            let file = this.tab.document.path().map(Path::to_owned).unwrap_or_default();
            // A level that has just been saved for the first time is still being entered in the project.
            this.when_free(Claim::Project, |this| this.queue_bake(file));
        };
        if self.tab.document.is_dirty() || self.tab.document.path().is_none() {
            self.save(bake_saved);
        } else {
            bake_saved(self);
        }
    }

    /// As [`Self::bake_level`], for any level of the project.
    pub(crate) fn bake_level_at(&mut self, file: PathBuf) {
        if self.tab.document.path() == Some(&file) { self.bake_level() } else { self.queue_bake(file) }
    }

    fn queue_bake(&mut self, file: PathBuf) {
        let label = format!("Baking {}", AssetKind::title(&file.to_string_lossy()));
        let catalog = self.project.assets.catalog().clone();
        let job = Job::stoppable(label, Claim::File(file.clone()));
        let level = file.clone();
        self.queue_job(
            job,
            move |progress| {
                let result = bake(&level, catalog, &mut Renderer::headless().ok()?, progress);
                Some((result, progress.is_cancelled()))
            },
            move |this, ending| match ending {
                Some((_, true)) => {}
                Some((result, false)) => this.end_bake(result),
                None => this.bake_with_own_renderer(&file),
            },
        );
    }

    /// For a system that cannot draw without a window. The window waits meanwhile.
    fn bake_with_own_renderer(&mut self, file: &Path) {
        let catalog = self.project.assets.catalog().clone();
        let result = bake(file, catalog, &mut self.services.renderer, &|_| ());
        self.end_bake(result);
    }

    fn end_bake(&mut self, result: Result<Report, Diagnostic>) {
        match result {
            Ok(report) => self.window.tell(report.summary()),
            Err(problem) => self.report_failed_job(&problem),
        }
        self.project.checks.look_at_bakes_again();
        self.keep_built();
    }
}
