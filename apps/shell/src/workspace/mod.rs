//! What every panel and action is handed, and the flows that need several of its four parts.

mod dialogs;
pub(crate) mod documents;
mod files;
mod generating;
mod jobs;
mod launching;
mod menus;
mod playing;
mod returning;

use std::path::{Path, PathBuf};

use authoring::{EditError, Transaction};
use engine_core::assets::{AssetId, AssetKind, AssetRef, Catalog};
use engine_core::document::RecordId;
use engine_core::{Diagnostic, text};
use serde::Serialize;
use serde::de::DeserializeOwned;
use viewport::Renderer;

use crate::Subject;
use crate::document::{DocumentTab, Program};
use crate::project::{OpenProject, Watched};
use crate::services::Services;
use crate::services::prefs::{self, Home};
use crate::window::focus::Focus;
use crate::window::{self, WindowState, panel_ids};

/// A question with a few answers, as buttons.
pub type Prompt = window::dialogs::Prompt<Workspace>;
/// A question with many answers, as a list to search.
pub type Pick = window::dialogs::Pick<Workspace>;
type Then = Box<dyn FnOnce(&mut Workspace)>;

pub struct Workspace {
    /// The document in front.
    pub tab: DocumentTab,
    pub project: OpenProject,
    pub services: Services<Self>,
    pub window: WindowState<Self>,
}

impl Workspace {
    pub(crate) fn new(ctx: &egui::Context, program: Program, focus: Focus, renderer: Renderer, home: Home) -> Self {
        Self {
            tab: DocumentTab::new(0, program.untitled(), Vec::new()),
            project: OpenProject::new(ctx, home.data.clone()),
            services: Services::new(ctx, renderer, home, program.name),
            window: WindowState::new(ctx, program, focus),
        }
    }

    /// The project's assets, by id and by path.
    pub fn catalog(&self) -> &Catalog {
        self.project.catalog()
    }

    /// The open document as an asset, if it is saved in the project.
    pub fn document_id(&self) -> Option<AssetId> {
        Some(self.catalog().at(&self.catalog().relative(self.tab.document.path()?)?)?.id)
    }

    /// One undo step. A refusal is shown to the user, and gives `None`.
    pub fn edit<R>(&mut self, label: &str, edit: impl FnOnce(&mut Transaction) -> Result<R, EditError>) -> Option<R> {
        match self.tab.document.transact(label, edit) {
            Ok(result) => Some(result),
            Err(refusal) => {
                self.window.warn(refusal);
                None
            }
        }
    }

    /// Shows the effect of a drag or of typing so far; `edit` starts from the values before it began.
    ///
    /// It becomes one undo step when the pointer is released or `owner` loses the keyboard. Esc cancels it.
    pub fn gesture(
        &mut self,
        owner: egui::Id,
        label: &str,
        edit: impl FnOnce(&mut Transaction) -> Result<(), EditError>,
    ) {
        if let Err(refusal) = self.tab.gesture(&self.window.ctx, owner, label, edit) {
            self.window.warn(refusal);
        }
    }

    /// The records changed since the last call. Those that are gone leave the selection.
    pub fn take_changes(&mut self) -> Vec<RecordId> {
        let changed = self.tab.document.take_changes();
        // Losing a part of the selection is not selecting, so it does not move the keys.
        self.give_keys_to_new_selection();
        self.tab.selection.remove(changed.iter().copied().filter(|id| self.tab.document.record(*id).is_none()));
        self.window.focus.seen_selection = self.tab.selection.revision();
        if self.tab.conflicts.update(&self.tab.document, &changed) {
            self.window.show_panel(panel_ids::CONFLICTS);
        }
        changed
    }

    pub fn report(&mut self, problem: &Diagnostic) {
        let shown = Diagnostic { path: self.project.short_path(&problem.path).into(), ..problem.clone() };
        self.window.notices.add(&self.window.ctx, Some(problem.severity), shown.to_string());
    }

    pub fn file_name(&self) -> String {
        let opens_projects_alone = self.window.program.blank.is_none();
        let root = if opens_projects_alone { self.project.watched.as_ref().map(Watched::root) } else { None };
        let name = self.tab.document.origin.as_deref().or(self.tab.document.path()).or(root).and_then(Path::file_name);
        name.map_or_else(|| "Untitled".to_owned(), |name| name.to_string_lossy().into_owned())
    }

    pub fn files_have_keys(&self) -> bool {
        self.project.watched.is_some() && self.window.key_subject() == Subject::Files
    }

    pub(crate) fn give_keys_to_new_selection(&mut self) {
        self.window.follow_selection(&self.tab.selection);
    }

    /// Gives the waiting field the first of `clicked` that suits it. With none, the wait ends.
    pub fn eyedrop(&mut self, clicked: &[RecordId]) {
        let Some(mut waiting) = self.tab.eyedropper.take() else { return };
        let suits = |id: &RecordId| {
            let Some(record) = self.tab.document.record(*id) else { return false };
            waiting.component.is_empty() || record.get(&waiting.component).is_some()
        };
        waiting.picked = clicked.iter().copied().find(suits);
        match waiting.picked {
            Some(_) => self.tab.eyedropper = Some(waiting),
            None if clicked.is_empty() => {}
            None => self.window.warn(format!("That has no {}", waiting.component)),
        }
        self.window.ctx.request_repaint();
    }

    /// What an asset is called, even if it is missing.
    pub fn asset_name(&self, asset: &AssetRef) -> String {
        let path =
            self.catalog().entry(asset.id).map(|entry| &entry.path).or(self.tab.document.asset_paths.get(&asset.id));
        let title = path.map_or("Unknown asset", |path| AssetKind::title(path));
        match asset.split_part() {
            None => title.to_owned(),
            Some(("clip", name)) => {
                let index = self.project.index();
                engine_core::model::Clip::label(title, name, index.parts(path.map_or("", String::as_str), "clip"))
            }
            Some((_, part)) => format!("{title} › {part}"),
        }
    }

    /// As [`Self::asset_name`]. A clip's file is named too, since many files have a Walk.
    pub fn full_asset_name(&self, asset: &AssetRef) -> String {
        let name = self.asset_name(asset);
        let file = self.asset_name(&asset.id.into());
        let is_clip = matches!(asset.split_part(), Some(("clip", _)));
        if is_clip && !name.starts_with(&file) { format!("{name} ({file})") } else { name }
    }

    /// A square picture of an asset, or the last one while a newer is made.
    pub fn thumbnail(&mut self, id: AssetId) -> Option<egui::TextureId> {
        self.services.thumbnails.get(&self.project.index(), id)
    }

    pub(crate) fn update_thumbnails(&mut self) {
        let open = (self.document_id(), self.tab.document.len());
        let is_loading = self.project.assets.loading() > 0;
        self.services.thumbnails.update(self.project.index(), open, is_loading, &mut self.services.renderer);
    }

    fn view_file(&self) -> Option<PathBuf> {
        let hash = text::content_hash(self.tab.document.path()?.as_os_str().as_encoded_bytes());
        Some(self.services.home.data.join(format!("views/{hash:016x}.ron")))
    }

    /// How this user last looked at this document.
    pub fn recall_view<T: DeserializeOwned>(&self) -> Option<T> {
        text::read_ron(&self.view_file()?).ok()
    }

    pub fn remember_view(&self, view: &impl Serialize) {
        if let Some(file) = self.view_file() {
            prefs::store(&file, view);
        }
    }
}
