//! Bakes the open font, on request or because it is about to be saved or exported with new settings.

use authoring::font::bake;
use engine_core::font::{self, Bake, FontData};

use crate::Workspace;

impl Workspace {
    /// `then` is told whether the bake worked.
    pub fn bake_font(&mut self, then: impl FnOnce(&mut Self, bool) + 'static) {
        let settings = self.document.component::<Bake>(FontData::of(&self.document).id).unwrap_or_default();
        let catalog = self.assets.catalog().clone();
        let file = self.document.path().unwrap_or("Untitled".as_ref()).to_owned();
        self.spawn(
            "Baking",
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
        let index = self.index();
        if let Err(refusal) = baked.apply(&mut self.document, &index) {
            self.warn(refusal);
            return false;
        }
        if !baked.lacking.is_empty() {
            self.warn(format!("No typeface has {}", font::listed(baked.lacking.into_iter())));
        }
        true
    }

    /// Bakes a font whose settings have changed. `then` is told whether the document is now up to date.
    pub fn catch_up_with_bake(&mut self, then: impl FnOnce(&mut Self, bool) + 'static) {
        self.document.commit_gesture();
        if bake::is_due(&self.document) && !self.document.is_read_only() {
            self.bake_font(then)
        } else {
            then(self, true)
        }
    }
}
