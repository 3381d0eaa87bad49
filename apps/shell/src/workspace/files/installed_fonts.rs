//! Copies an installed font into the project.

use authoring::import::{OnClash, Plan};
use authoring::installed_fonts::{self, InstalledFont};
use authoring::maps::Units;
use authoring::project::Scanner;
use engine_core::assets::AssetRef;

use crate::Workspace;
use crate::document::TabId;
use crate::services::jobs::{Claim, Job, Progress};
use crate::window::dialogs::{Dialog, FontPicker, families};

type Copied = Box<dyn FnOnce(&mut Workspace, AssetRef, InstalledFont)>;

impl Workspace {
    /// Asks for an installed font, among those that have any of `wanted` unless that is empty.
    ///
    /// `then` runs once it is in the project, with the tab that asked in front.
    pub fn pick_installed_font(
        &mut self,
        title: &str,
        wanted: Vec<char>,
        then: impl FnOnce(&mut Self, AssetRef, InstalledFont) + 'static,
    ) {
        if self.project.watched.is_none() {
            return self.window.warn("A typeface is copied into a project, and none is open");
        }
        let title = title.to_owned();
        let tab = self.tab.id;
        let none = if wanted.is_empty() { "No fonts are installed" } else { "No installed font has those characters" };
        let list = move |_: &Progress| families(&installed_fonts::all_afresh(), &wanted);
        self.spawn("Looking for installed fonts", list, move |this, families| {
            if families.is_empty() {
                return this.window.warn(none);
            }
            let copy = move |this: &mut Self, font: InstalledFont| this.plan_font_copy(font, tab, Box::new(then));
            let picker = FontPicker::new(&this.window.ctx, title, families, Box::new(copy));
            this.window.dialogs.push(Dialog::Fonts(Box::new(picker)));
        });
    }

    /// It goes beside the open font.
    fn plan_font_copy(&mut self, font: InstalledFont, tab: TabId, then: Copied) {
        let beside = self.current_folder();
        let into = if self.catalog().relative(&beside).is_some() { beside } else { self.catalog().root().to_owned() };
        let sources = vec![font.file.clone()];
        self.with_remote(
            Job::reading("Checking the font to copy", Claim::Project),
            move |remote, progress| {
                let index = remote.run(|scanner| scanner.survey())?;
                Some(Plan::monitored(&sources, &into, Units::default(), &index, progress).map_err(Into::into))
            },
            move |this, plan: Plan| this.copy_font(plan, font, tab, then),
        );
    }

    fn copy_font(&mut self, plan: Plan, font: InstalledFont, tab: TabId, then: Copied) {
        for problem in &plan.problems {
            self.report(problem);
        }
        let Some(path) = plan.assets.first().map(|file| self.project.short_path(file)) else { return };
        if plan.clashes().next().is_some() {
            return self.window.warn(format!("The project has a different {path}; rename that, or pick it instead"));
        }
        let work = move |scanner: &mut Scanner, progress: &Progress| {
            plan.run(scanner, OnClash::KeepExisting, progress.clone())
        };
        self.in_project(Job::uninterrupted("Copying the font", Claim::Project), work, move |this, operation| {
            this.project.history.record(operation);
            let Some(id) = this.catalog().at(&path).map(|entry| entry.id) else { return };
            this.in_tab(tab, move |this| then(this, id.into(), font));
        });
    }
}
