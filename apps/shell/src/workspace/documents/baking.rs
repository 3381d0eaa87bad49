//! Keeps the font in front baked: after each change of its settings or of a file that it is made from.
//!
//! The bake, and then its merge with the hand fixes, run on other threads. It joins the undo step that is in effect when
//! it ends. An earlier step that this leaves unbaked is baked if Undo comes back to it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use authoring::font::bake::{self, Baked};
use authoring::font::{Landing, Snapshot};
use authoring::{EditError, strings};
use engine_core::Diagnostic;
use engine_core::assets::{AssetKind, AssetRef, Catalog};
use engine_core::document::{Document, RecordId};
use engine_core::font::{self, Bake, Font};

use crate::Workspace;
use crate::services::baking::{Baking, Need, Stage, Stamps, stamp};
use crate::services::jobs::{Claim, Job, Progress};

/// How the font in front stands to its settings.
#[derive(Clone, Debug, PartialEq)]
pub enum BakeState {
    Current,
    /// A bake is under way, or starts when a drag or some typing ends.
    Following,
    /// Its bake was cancelled or undone.
    Behind,
    Failed(String),
}

/// Whether its string tables, typefaces or textures have changed since it was baked.
fn is_stale(font: &Document, settings: &Bake, catalog: &Catalog, file: &Path) -> bool {
    let needed = strings::fingerprint(catalog.root(), &settings.strings);
    font.all::<Font>().any(|(_, font)| font.baked_strings != needed) || bake::stale_input(font, catalog, file).is_some()
}

impl Workspace {
    /// Bakes even if nothing has changed.
    pub fn bake_font(&mut self) {
        self.ask_for_bake(Need::Yes);
        self.follow_bake();
    }

    /// Waits for the font to be baked, if it needs that. `then` is told whether the document is up to date.
    pub fn catch_up_with_bake(&mut self, then: impl FnOnce(&mut Self, bool) + 'static) {
        self.tab.document.commit_gesture();
        if self.tab.kind() != AssetKind::Font {
            return then(self, true);
        }
        self.ask_for_bake(Need::IfStale);
        let baking = &mut self.services.baking;
        baking.waiting.push(Box::new(then));
        if let Some(progress) = baking.stage.progress() {
            self.services.jobs.set_claim(progress, Claim::Document);
        }
        self.follow_bake();
    }

    pub fn bake_state(&self) -> BakeState {
        let baking = &self.services.baking;
        if let Some(failure) = &baking.failure {
            BakeState::Failed(failure.message.clone())
        } else if !matches!(baking.stage, Stage::Idle) || self.wants_bake() {
            BakeState::Following
        } else if baking.is_due {
            BakeState::Behind
        } else {
            BakeState::Current
        }
    }

    /// The settings of the font in front, while it has not been baked with them.
    pub fn unbaked_settings(&self) -> Option<&Bake> {
        let baking = &self.services.baking;
        if baking.is_due { baking.settings.as_ref() } else { None }
    }

    fn ask_for_bake(&mut self, need: Need) {
        self.look_at_font();
        let baking = &mut self.services.baking;
        baking.need = baking.need.max(need);
        baking.has_given_up = false;
        baking.failure = None;
    }

    /// Takes the bake a stage further. It is called each frame.
    pub(crate) fn follow_bake(&mut self) {
        if self.tab.kind() != AssetKind::Font {
            return;
        }
        self.look_at_font();
        let baking = &mut self.services.baking;
        if baking.stage.progress().is_some_and(|progress| !self.services.jobs.is_running(progress)) {
            // It was cancelled, and so is a save that waited for it.
            baking.waiting.clear();
            self.give_up_bake();
        }
        if self.tab.document.has_gesture() {
            return;
        }
        match self.services.baking.stage.clone() {
            Stage::Idle if self.wants_bake() => self.start_baking(),
            Stage::Idle => self.release_waiters(),
            Stage::Baked(baked) => self.start_merging(baked),
            Stage::Baking(_) | Stage::Merging(_) => {}
        }
    }

    fn wants_bake(&self) -> bool {
        let baking = &self.services.baking;
        if baking.settings.is_none() {
            return false;
        }
        let history = self.tab.document.history();
        // With no step to join, a bake would be one of its own, and take the place of those that can be redone.
        let is_all_undone = history.position() == 0 && history.redo_label().is_some();
        let follows_settings = baking.is_due && (!is_all_undone || !baking.waiting.is_empty());
        let follows_files = baking.need == Need::IfStale && baking.may_be_stale;
        let is_wanted = follows_settings || follows_files || baking.need == Need::Yes;
        is_wanted && !baking.has_given_up && !self.tab.document.is_read_only()
    }

    fn release_waiters(&mut self) {
        let baking = &mut self.services.baking;
        baking.need = Need::No;
        baking.has_other_tables = false;
        let is_current = baking.failure.is_none();
        for then in std::mem::take(&mut baking.waiting) {
            then(self, is_current);
        }
    }

    fn font_record(&self) -> Option<RecordId> {
        self.tab.document.records().filter(|(_, record)| record.has::<Font>()).map(|(id, _)| id).min()
    }

    /// Notes what has changed since the last look, and stops a bake that this makes useless.
    fn look_at_font(&mut self) {
        if self.services.baking.tab != Some(self.tab.id) {
            self.stop_bake();
            let stamps = std::mem::take(&mut self.services.baking.stamps);
            self.services.baking = Baking { tab: Some(self.tab.id), stamps, ..Baking::default() };
        }
        let revision = self.tab.document.revision();
        let index = self.project.watched.as_ref().filter(|project| project.is_read).map(|project| &project.index);
        let is_seen = self.services.baking.seen.as_ref().is_some_and(|(seen_revision, seen_index)| {
            *seen_revision == revision && seen_index.as_ref().map(Arc::as_ptr) == index.map(Arc::as_ptr)
        });
        if is_seen {
            return;
        }
        self.services.baking.seen = Some((revision, index.cloned()));
        let document = &self.tab.document;
        let record = self.font_record().and_then(|id| document.record(id));
        let settings = record.and_then(|record| record.component::<Bake>()).filter(|bake| bake.typeface.is_set());
        let font = record.and_then(|record| record.component::<Font>()).unwrap_or_default();
        let baking = &mut self.services.baking;
        let has_tables = settings.as_ref().is_some_and(|settings| !settings.strings.is_empty());
        baking.is_due = settings.is_some() && (font.baked.is_none() || bake::is_due(document));
        baking.may_be_stale = has_tables || !font.baked_strings.is_empty() || !font.baked_textures.is_empty();
        if let (Some(settings), Some(index)) = (&settings, index) {
            let catalog = &index.catalog;
            let hash_of = |typeface: &AssetRef| index.hash_of(&catalog.relative(&catalog.file(typeface.id)?)?);
            baking.may_be_stale |= bake::has_other_typefaces(&font, settings, hash_of);
        }
        if let (Some(old), Some(new)) = (&baking.settings, &settings)
            && old.strings != new.strings
        {
            baking.has_other_tables = true;
            baking.need = baking.need.max(Need::IfStale);
        }
        if settings != baking.settings {
            baking.settings = settings;
            self.stop_bake();
        }
        self.look_at_bake_files();
    }

    fn look_at_bake_files(&mut self) {
        let baking = &mut self.services.baking;
        let (Some(settings), Some((_, Some(index)))) = (&baking.settings, &baking.seen) else { return };
        let paths = bake::inputs(settings, &index.catalog).into_iter();
        let stamps: Stamps = paths.map(|path| (path.clone(), stamp(index, &path))).collect();
        let Some(old) = baking.stamps.insert(self.tab.id, stamps.clone()) else {
            baking.need = baking.need.max(Need::IfStale);
            return;
        };
        let mut need = Need::No;
        for (path, _) in stamps.iter().filter(|(path, new)| old.get(*path).is_some_and(|old| old != *new)) {
            let is_table = settings.strings.iter().any(|tables| authoring::project::is_within(path, tables));
            need = need.max(if is_table { Need::IfStale } else { Need::Yes });
        }
        if need != Need::No {
            baking.need = baking.need.max(need);
            self.stop_bake();
        }
    }

    /// Forgets the bake that is under way, and how the last one ended.
    fn stop_bake(&mut self) {
        let baking = &mut self.services.baking;
        if let Some(progress) = std::mem::take(&mut baking.stage).progress() {
            self.services.jobs.forget(progress);
        }
        baking.has_given_up = false;
        baking.failure = None;
    }

    fn give_up_bake(&mut self) {
        let baking = &mut self.services.baking;
        baking.stage = Stage::Idle;
        baking.need = Need::No;
        baking.has_given_up = true;
    }

    fn font_file(&self) -> PathBuf {
        self.tab.document.path().unwrap_or("Untitled".as_ref()).to_owned()
    }

    /// Other tabs may come forward meanwhile, unless a save or an export waits for it.
    fn start_bake_job<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) -> Progress {
        let is_awaited = !self.services.baking.waiting.is_empty();
        let claim = if is_awaited { Claim::Document } else { Claim::File(self.font_file()) };
        let finish = |this: &mut Self, (progress, result): (Progress, T)| {
            this.look_at_font();
            if this.services.baking.stage.progress().is_some_and(|current| current.is_same_job(&progress)) {
                this.services.baking.stage = Stage::Idle;
                then(this, result);
            }
            this.follow_bake();
        };
        let work = move |progress: &Progress| (progress.clone(), work(progress));
        self.services.jobs.start_followed(Job::reading("Baking", claim), work, finish)
    }

    fn start_baking(&mut self) {
        let baking = &mut self.services.baking;
        let Some(settings) = baking.settings.clone() else { return };
        baking.failure = None;
        let is_certain = baking.is_due || baking.need == Need::Yes;
        let to_check = if is_certain { None } else { Some(Document::clone(&self.tab.document)) };
        let catalog = self.project.assets.catalog().clone();
        let file = self.font_file();
        let work = move |progress: &Progress| {
            if to_check.is_some_and(|font| !is_stale(&font, &settings, &catalog, &file)) {
                return Ok(None);
            }
            bake::bake_monitored(&settings, &catalog, &file, progress).map(Some)
        };
        let progress = self.start_bake_job(work, |this, baked| match baked {
            Ok(Some(baked)) => this.services.baking.stage = Stage::Baked(Arc::new(baked)),
            Ok(None) => this.services.baking.need = Need::No,
            Err(problem) => this.fail_bake(problem),
        });
        self.services.baking.stage = Stage::Baking(progress);
    }

    fn fail_bake(&mut self, problem: Diagnostic) {
        self.report(&problem);
        self.give_up_bake();
        self.services.baking.failure = Some(problem);
    }

    fn start_merging(&mut self, baked: Arc<Baked>) {
        let snapshot = Snapshot::of(&self.tab.document);
        let revision = self.tab.document.revision();
        let index = self.project.index();
        let shared = baked.clone();
        let work = move |_: &Progress| snapshot.landing_of(&shared, &index);
        let progress = self.start_bake_job(work, move |this, landing| {
            if this.tab.document.revision() != revision || this.tab.document.has_gesture() {
                this.services.baking.stage = Stage::Baked(baked);
            } else if let Err(refusal) = this.land_bake(landing) {
                this.fail_bake(Diagnostic::error(this.font_file(), refusal.to_string()));
            }
        });
        self.services.baking.stage = Stage::Merging(progress);
    }

    fn land_bake(&mut self, landing: Result<Landing, EditError>) -> Result<(), EditError> {
        let lacking = |this: &Self| {
            let font = this.font_record().and_then(|id| this.tab.document.component::<Font>(id));
            font.map(|font| font.lacking).unwrap_or_default()
        };
        let lacking_before = lacking(self);
        let follows_an_edit = self.services.baking.is_due || self.services.baking.has_other_tables;
        let joins_last_step = follows_an_edit && self.tab.document.history().position() > 0;
        landing?.apply(&mut self.tab.document, joins_last_step)?;
        self.look_at_font();
        let baking = &mut self.services.baking;
        baking.need = Need::No;
        // Were it still due, the same bake again would not mend that.
        baking.has_given_up = baking.is_due;
        let newly_lacking: Vec<char> = lacking(self).chars().filter(|it| !lacking_before.contains(*it)).collect();
        if !newly_lacking.is_empty() {
            self.window.warn(format!("No typeface has {}", font::listed(newly_lacking.into_iter())));
        }
        Ok(())
    }
}
