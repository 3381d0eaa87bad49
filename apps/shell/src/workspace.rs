//! What every panel and action is handed: the document, the selection, the project and the means to speak to the user.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use authoring::{EditError, OpenDocument, Selection, Transaction};
use engine_core::assets::{AssetId, AssetRef, Assets, Catalog};
use engine_core::document::RecordId;
use engine_core::{Diagnostic, Severity};
use viewport::Renderer;

use crate::action::Command;
use crate::browser::Browser;
use crate::dialogs::Dialog;
use crate::focus::Focus;
use crate::jobs::Jobs;
use crate::notices::Notices;
use crate::prefs::{Home, Prefs};
use crate::project::Project;
use crate::reload::DiskState;
use crate::thumbnails::Thumbnails;
use crate::{Editor, Program};

/// While many assets load, views take them in batches this far apart, and do not redraw for each.
const ARRIVAL_INTERVAL: Duration = Duration::from_millis(300);

pub struct Workspace {
    pub document: OpenDocument,
    pub selection: Selection,
    pub assets: Assets,
    pub renderer: Renderer,
    pub ctx: egui::Context,
    pub(crate) program: Program,
    pub(crate) home: Home,
    pub(crate) prefs: Prefs,
    /// False on the start page, where `document` is a blank.
    pub(crate) is_open: bool,
    pub(crate) project: Option<Project>,
    pub(crate) tabs: crate::tabs::Tabs,
    pub(crate) browser: Browser,
    pub(crate) thumbnails: Thumbnails,
    /// For the editor, which gets them before the next action.
    pub(crate) assets_to_use: Vec<AssetRef>,
    /// Takes the place of `document` at the start of the next frame.
    pub(crate) incoming: Option<Incoming>,
    pub(crate) file_problems: Vec<Diagnostic>,
    pub(crate) disk: DiskState,
    pub(crate) recovery: crate::recovery::Recovery,
    pub(crate) conflicts: crate::panels::Conflicts,
    pub(crate) is_renaming: bool,
    pub(crate) eyedropper: Option<crate::inspector::Eyedropper>,
    pub(crate) jobs: Jobs,
    pub(crate) notices: Notices,
    /// The last one is shown.
    pub(crate) dialogs: Vec<Dialog>,
    pub(crate) commands: Vec<Command>,
    pub(crate) queued: Vec<&'static str>,
    pub(crate) pasted: Option<String>,
    pub(crate) panel_to_show: Option<&'static str>,
    /// The panel that has the keys.
    pub(crate) last_clicked_panel: &'static str,
    pub(crate) focus: Focus,
    pub(crate) checks: crate::checking::Checks,
    pub(crate) resets_layout: bool,
    pub(crate) may_quit: bool,
    pub(crate) has_system_dialogs: bool,
    gesture_owner: Option<egui::Id>,
    /// The gesture is typing, and not a drag.
    is_gesture_typed: bool,
    last_arrival: f64,
}

pub(crate) enum Incoming {
    /// In a new tab, or in place of all of them if it lies in another project.
    Document(Box<OpenDocument>, Vec<Diagnostic>, Option<Arc<Catalog>>),
    Tab(usize),
    /// The tab in front goes, and after the last comes the start page.
    Closing,
}

impl Workspace {
    pub(crate) fn new<E: Editor>(ctx: &egui::Context, renderer: Renderer, home: Home) -> Self {
        let program = E::PROGRAM;
        let focus = Focus::new::<E>();
        let waker = ctx.clone();
        Self {
            document: program.untitled(),
            selection: Selection::default(),
            assets: Assets::new(Arc::default()).waking(move || waker.request_repaint()),
            renderer,
            ctx: ctx.clone(),
            program,
            prefs: home.prefs(program.name),
            home,
            is_open: false,
            project: None,
            tabs: Default::default(),
            browser: Browser::default(),
            thumbnails: Thumbnails::new(ctx),
            assets_to_use: Vec::new(),
            incoming: None,
            file_problems: Vec::new(),
            disk: DiskState::default(),
            recovery: Default::default(),
            conflicts: Default::default(),
            is_renaming: false,
            eyedropper: None,
            jobs: Jobs::default(),
            notices: Notices::default(),
            dialogs: Vec::new(),
            commands: Vec::new(),
            queued: Vec::new(),
            pasted: None,
            panel_to_show: None,
            last_clicked_panel: focus.main_panel(),
            focus,
            checks: Default::default(),
            resets_layout: false,
            may_quit: false,
            has_system_dialogs: true,

            gesture_owner: None,
            is_gesture_typed: false,
            last_arrival: 0.0,
        }
    }

    pub fn catalog(&self) -> &Catalog {
        self.assets.catalog()
    }

    /// The open document as an asset, if it is saved in the project.
    pub fn document_id(&self) -> Option<AssetId> {
        Some(self.catalog().at(&self.catalog().relative(self.document.path()?)?)?.id)
    }

    /// One undo step. A refusal is shown to the user, and gives `None`.
    pub fn edit<R>(&mut self, label: &str, edit: impl FnOnce(&mut Transaction) -> Result<R, EditError>) -> Option<R> {
        let result = self.document.transact(label, edit);
        result.map_err(|refusal| self.warn(refusal)).ok()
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
        if self.gesture_owner.replace(owner) != Some(owner) {
            self.document.commit_gesture();
        }
        self.is_gesture_typed = self.is_typing_in_gesture();
        if let Err(refusal) = self.document.gesture(label, edit) {
            self.warn(refusal);
        }
        self.ctx.request_repaint();
    }

    fn is_typing_in_gesture(&self) -> bool {
        self.ctx.text_edit_focused() && self.ctx.memory(|memory| memory.focused()) == self.gesture_owner
    }

    pub(crate) fn end_finished_gesture(&mut self) {
        let is_offered = egui::DragAndDrop::has_any_payload(&self.ctx);
        // Typing ends before a drag begins, which would otherwise cancel it along with its own preview.
        let goes_on = if self.is_gesture_typed {
            self.is_typing_in_gesture() && !is_offered
        } else {
            self.ctx.input(|input| (input.pointer.any_down() || is_offered) && !input.pointer.any_released())
        };
        self.is_gesture_typed &= goes_on;
        if self.document.has_gesture() && !goes_on {
            self.document.commit_gesture();
            self.ctx.request_repaint();
        }
    }

    /// The records changed since the last call. Those that are gone leave the selection.
    pub fn take_changes(&mut self) -> Vec<RecordId> {
        let changed = self.document.take_changes();
        // Losing a part of the selection is not selecting, so it does not move the keys.
        self.give_keys_to_new_selection();
        self.selection.remove(changed.iter().copied().filter(|id| self.document.record(*id).is_none()));
        self.focus.seen_selection = self.selection.revision();
        if self.conflicts.update(&self.document, &changed) {
            self.show_panel("Conflicts");
        }
        changed
    }

    /// The assets that have finished loading since the last call.
    pub fn take_arrivals(&mut self) -> Vec<AssetId> {
        let now = self.ctx.input(|input| input.time);
        if self.assets.loading() > 0 && now - self.last_arrival < ARRIVAL_INTERVAL.as_secs_f64() {
            self.ctx.request_repaint_after(ARRIVAL_INTERVAL);
            return Vec::new();
        }
        self.last_arrival = now;
        self.assets.poll()
    }

    /// The text being pasted, within a Paste action. If there is none yet, the system is asked and the action runs again.
    pub fn take_pasted(&mut self) -> Option<String> {
        if self.pasted.is_none() {
            self.ctx.send_viewport_cmd(egui::ViewportCommand::RequestPaste);
        }
        self.pasted.take()
    }

    pub fn tell(&mut self, message: impl ToString) {
        self.notices.add(&self.ctx, None, message.to_string());
    }

    pub fn warn(&mut self, message: impl ToString) {
        self.notices.add(&self.ctx, Some(Severity::Warning), message.to_string());
    }

    pub fn report(&mut self, problem: &Diagnostic) {
        let shown = Diagnostic { path: self.short_path(&problem.path).into(), ..problem.clone() };
        self.notices.add(&self.ctx, Some(problem.severity), shown.to_string());
    }

    /// From the project's root, if it is in the project.
    pub fn short_path(&self, path: &Path) -> String {
        let inside = self.project.as_ref().and_then(|_| self.catalog().relative(path)).filter(|path| !path.is_empty());
        inside.unwrap_or_else(|| path.display().to_string())
    }

    /// Opens a panel, or brings it to the front of its tabs.
    pub fn show_panel(&mut self, title: &'static str) {
        self.panel_to_show = Some(title);
        self.ctx.request_repaint();
    }

    pub(crate) fn file_name(&self) -> String {
        let root = self.project.as_ref().map(Project::root).filter(|_| self.program.blank.is_none());
        let name = self.document.origin.as_deref().or(self.document.path()).or(root).and_then(Path::file_name);
        name.map_or_else(|| "Untitled".to_owned(), |name| name.to_string_lossy().into_owned())
    }
}
