//! Bakes the open font, on request or because it is about to be saved or exported with new settings.

use authoring::font::bake;
use engine_core::font::{self, Bake, FontData};

use crate::Workspace;
use crate::services::jobs::{Claim, Job};

impl Workspace {
    /// `then` is told whether the bake worked.
    pub fn bake_font(&mut self, then: impl FnOnce(&mut Self, bool) + 'static) {
        let settings = self.tab.document.component::<Bake>(FontData::of(&self.tab.document).id).unwrap_or_default();
        let catalog = self.project.assets.catalog().clone();
        let file = self.tab.document.path().unwrap_or("Untitled".as_ref()).to_owned();
        self.services.jobs.start(
            Job::reading("Baking", Claim::Document),
            move |_| bake::bake(&settings, &catalog, &file),
            |this, baked| {
                let is_baked = match baked {
                    Ok(baked) => this.take_bake(baked),
                    Err(problem) => {
                        this.report(&problem);
                        false
                    }
                };
                then(this, is_baked);
            },
        );
    }

    fn take_bake(&mut self, baked: bake::Baked) -> bool {
        let index = self.project.index();
        if let Err(refusal) = baked.apply(&mut self.tab.document, &index) {
            self.window.warn(refusal);
            return false;
        }
        if !baked.lacking.is_empty() {
            self.window.warn(format!("No typeface has {}", font::listed(baked.lacking.into_iter())));
        }
        true
    }

    /// Bakes a font whose settings have changed. `then` is told whether the document is now up to date.
    pub fn catch_up_with_bake(&mut self, then: impl FnOnce(&mut Self, bool) + 'static) {
        self.tab.document.commit_gesture();
        if bake::is_due(&self.tab.document) && !self.tab.document.is_read_only() {
            self.bake_font(then)
        } else {
            then(self, true)
        }
    }
}
