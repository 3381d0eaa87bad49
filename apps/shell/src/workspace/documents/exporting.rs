//! Exporting the open document, on request or with every save.

use std::path::{Path, PathBuf};

use authoring::export;
use authoring::project::Operation;
use engine_core::Diagnostic;
use engine_core::runtime::Engine;
use engine_core::text::counted;

use crate::services::jobs::{Claim, Job, Progress};
use crate::widgets::Choice;
use crate::window::dialogs::{FileRequest, Purpose};
use crate::{Pick, Workspace, icons};

const ENGINES: [(Engine, &str); 4] = [
    (Engine::Blender, "Blender"),
    (Engine::Bevy, "Bevy"),
    (Engine::Godot, "Godot"),
    (Engine::Other, "Another engine, with no exposure"),
];

const NAVIGATION_FORMS: [(&str, &str); 3] =
    [(".nav.json", "Polygons with neighbours"), (".navmesh", "Tiles for Detour"), (".nav.obj", "A model to look at")];

/// Some faults arise only in exporting, so Problems does not have them.
fn with_warnings(done: &str, warnings: &[Diagnostic]) -> String {
    const MAX_SHOWN: usize = 4;
    let mut lines = vec![format!("{done}, with {}:", counted(warnings.len(), "fault"))];
    for warning in warnings.iter().rev().take(MAX_SHOWN) {
        lines.push(format!("{}: {}", warning.path.file_name().unwrap_or_default().display(), warning.message));
    }
    if warnings.len() > MAX_SHOWN {
        lines.push("See Problems for more".to_owned());
    }
    lines.join("\n")
}

impl Workspace {
    /// Asks where to write a file that is named after the document.
    pub fn pick_export(&mut self, ending: &'static str, then: impl FnOnce(&mut Self, PathBuf) + 'static) {
        let (folder, name) = self.proposed_export(ending);
        let endings = [&[ending], export::endings(self.tab.kind())].concat();
        let tab = self.tab.id;
        self.pick_one(FileRequest::new("Export", Purpose::Save(name), folder).ending_in(&endings), move |this, out| {
            this.in_tab(tab, |this| {
                this.remember_export(&out);
                then(this, out);
            });
        });
    }

    /// Asks where to write a file that is made from other assets than the document.
    pub fn pick_output(&mut self, name: &str, ending: &'static str, then: impl FnOnce(&mut Self, PathBuf) + 'static) {
        let (folder, _) = self.proposed_export(ending);
        let purpose = Purpose::Save(format!("{name}{ending}"));
        self.pick_one(FileRequest::new("Export", purpose, folder).ending_in(&[ending]), then);
    }

    /// Runs an export in the background, with its progress and Cancel. `work` returns warnings.
    ///
    /// It must write nothing before [`authoring::outputs::Monitor::commit`] has succeeded.
    pub fn queue_export(
        &mut self,
        out: PathBuf,
        done: String,
        work: impl FnOnce(&Path, &Progress) -> Result<Vec<Diagnostic>, Diagnostic> + Send + 'static,
    ) {
        let label = format!("Exporting {}", out.file_name().unwrap_or_default().display());
        let claim = Claim::File(out.clone());
        // One that has not begun would only be written over.
        self.services.jobs.drop_waiting(|other| *other == claim);
        self.queue_job(
            Job::reading(label, claim),
            move |progress| work(&out, progress),
            move |this, result| match result {
                Ok(warnings) if warnings.is_empty() => this.window.tell(done),
                Ok(warnings) => this.window.warn(with_warnings(&done, &warnings)),
                Err(problem) => this.report_failed_job(&problem),
            },
        );
    }

    pub(crate) fn export_as(&mut self, ending: &'static str) {
        self.pick_export_and_save(ending, Self::export_to);
    }

    /// Asks which form the level's navigation meshes are to have, and exports them.
    pub(crate) fn export_navigation(&mut self) {
        let choice = |(ending, label): (&'static str, &str)| Choice {
            value: ending,
            icon: icons::EXPORT,
            label: label.to_owned(),
            detail: ending.to_owned(),
        };
        self.window.choose(Pick::new("Export navigation as", NAVIGATION_FORMS.map(choice).into(), Self::export_as));
    }

    /// It is the file that is exported, so the document is saved. Cancelling the dialog leaves its file alone.
    fn pick_export_and_save(&mut self, ending: &'static str, then: impl FnOnce(&mut Self, PathBuf) + 'static) {
        if self.tab.document.path().is_none() {
            return self.save(move |this| this.pick_export(ending, then));
        }
        self.pick_export(ending, |this, out| this.save(|this| then(this, out)));
    }

    fn export_to(&mut self, out: PathBuf) {
        let Some(file) = self.tab.document.path().map(Path::to_owned) else { return };
        let catalog = self.project.assets.catalog().clone();
        let done = format!("Exported {} from the saved file", self.project.short_path(&out));
        self.queue_export(out, done, move |out, progress| {
            export::export_monitored(&file, out, None, catalog, progress)
        });
    }

    /// Asks which engine the project's glTF exports are for.
    pub(crate) fn choose_engine(&mut self) {
        let current = self.project.settings().engine;
        let choice = |(value, label): (Engine, &str)| {
            let icon = if value == current { icons::CHECK } else { icons::EXPORT };
            Choice { value, icon, label: label.to_owned(), detail: String::new() }
        };
        let set = |this: &mut Self, engine| {
            this.operate(move |index| Operation::set_engine(index, engine), |this, _| this.export_saved_file());
        };
        self.window.choose(Pick::new("Make exported lights look right in", ENGINES.map(choice).into(), set));
    }

    pub(crate) fn export_saved_file(&mut self) {
        if let Some(out) = self.export_on_save() {
            self.export_to(out);
        }
    }

    pub(crate) fn toggle_export_on_save(&mut self) {
        if self.export_on_save().is_some() {
            self.set_export_on_save(None);
        } else {
            let ending = export::endings(self.tab.kind())[0];
            self.pick_export_and_save(ending, |this, out| {
                this.set_export_on_save(Some(out));
                this.export_saved_file();
            });
        }
    }
}
