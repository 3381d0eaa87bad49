//! The frame loop, and the frame around the panels.

mod bars;
mod dialogs;
mod dock;
mod incoming_drag;
mod key_presses;
pub(crate) mod native;
mod start_page;
mod tab_strip;

use std::collections::BTreeMap;

use egui::{Event, Ui, ViewportCommand};
use viewport::Renderer;

use self::dock::Dock;
use self::key_presses::LastFrame;
use crate::actions::{flight, standard};
use crate::document::{Incoming, TabId};
use crate::panels::{self, browser};
use crate::services::prefs::{Home, Prefs};
use crate::ui::input_queue::{InputQueue, Listener};
use crate::{Action, Editor, Workspace, theme};

pub struct App<E: Editor> {
    pub editor: E,
    pub workspace: Workspace,
    /// The editors of the tabs that are not in front.
    parked: BTreeMap<TabId, E>,
    actions: Vec<Action<E>>,
    /// How many of them every project has. The rest are this one's own.
    fixed_actions: usize,
    input: InputQueue,
    dock: Dock,
    title: String,
    saved_prefs: Prefs,
    last_frame: LastFrame,
}

impl<E: Editor> App<E> {
    pub(crate) fn new(ctx: &egui::Context, renderer: Renderer, home: Home) -> Self {
        let mut workspace = Workspace::new(ctx, E::PROGRAM, panels::focus::<E>(), renderer, home);
        theme::install(ctx, workspace.services.prefs.is_light, workspace.services.prefs.zoom);
        workspace.services.renderer.quality = workspace.services.setting("quality");
        let mut actions = standard::leading(E::PROGRAM);
        actions.extend(E::actions());
        actions.extend(browser::actions::<E>());
        actions.extend(standard::trailing(E::PROGRAM, panels::all::<E>()));
        actions.extend(flight::actions());
        workspace.window.commands = actions.iter().map(|action| action.command.clone()).collect();
        workspace.window.read_key_file(workspace.services.home.key_file());
        Self {
            editor: E::new(&mut workspace),
            dock: Dock::new::<E>(&workspace),
            saved_prefs: workspace.services.prefs.clone(),
            workspace,
            parked: BTreeMap::new(),
            fixed_actions: actions.len(),
            actions,
            input: InputQueue::default(),
            title: String::new(),
            last_frame: LastFrame::default(),
        }
    }

    /// Exchanges the events that have come for those of the next frame. Returns whether more are waiting.
    pub(crate) fn admit(&mut self, events: &mut Vec<Event>) -> bool {
        let is_held = self.workspace.holds_keys();
        let listener =
            if self.last_frame.was_typing || self.workspace.window.ctx.input(|input| input.pointer.any_down()) {
                Listener::Widget
            } else if is_held {
                Listener::Awaited
            } else {
                Listener::Shortcuts
            };
        self.input.step(events, listener)
    }

    /// What must happen even while the window is minimised.
    pub(crate) fn tick(&mut self) {
        let workspace = &mut self.workspace;
        workspace.follow_project();
        workspace.finish_jobs();
        workspace.follow_game();
        if let Some(incoming) = workspace.window.incoming.take() {
            self.change_document(incoming);
        }
        let workspace = &mut self.workspace;
        workspace.recover();
        workspace.catch_up_with_file();
        workspace.follow_bake();
        workspace.keep_journals();
        if workspace.window.ctx.input(|input| input.viewport().close_requested()) && !workspace.window.may_quit {
            workspace.window.ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            if workspace.window.dialogs.is_empty() {
                self.quit_after_typing();
            }
        }
    }

    fn quit_after_typing(&mut self) {
        let ctx = self.workspace.window.ctx.clone();
        // A window that is out of sight draws no panels, and so runs no actions.
        if self.last_frame.was_typing && ctx.input(|input| input.viewport().visible()) != Some(false) {
            ctx.memory_mut(egui::Memory::stop_text_input);
            self.workspace.window.run("quit");
        } else {
            self.workspace.quit();
        }
    }

    /// Brings another document to the front, with the editor that its tab had, or with a new one.
    fn change_document(&mut self, incoming: Incoming) {
        let workspace = &mut self.workspace;
        let old_tab = workspace.tab.id;
        self.editor.remember(workspace);
        workspace.take_in(incoming);
        let mut editor = match self.parked.remove(&workspace.tab.id) {
            Some(mut editor) => {
                editor.resume(workspace);
                editor
            }
            None => E::new(workspace),
        };
        // The old editor holds its assets until the new one has asked for those that they share.
        editor.sync(workspace);
        let mut old_editor = std::mem::replace(&mut self.editor, editor);
        old_editor.park();
        self.parked.insert(old_tab, old_editor);
        self.parked.retain(|tab, _| workspace.window.tabs.is_parked(*tab));
        workspace.services.renderer.sweep();
        workspace.window.ctx.request_repaint();
        self.save_prefs();
    }

    pub(crate) fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        crate::widgets::set_frame_rate(&ctx, self.workspace.project.settings().frame_rate);
        key_presses::read(&mut self.workspace, self.last_frame);
        // A field hands over its text when it is next drawn, so actions such as Save wait for the panels.
        if self.last_frame.was_typing {
            self.editor.sync(&mut self.workspace);
        } else {
            self.run_queued();
        }
        let dropped: Vec<_> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().into()).collect());
        if !dropped.is_empty() {
            self.workspace.take_dropped(dropped);
        }

        bars::menus(ui, &mut self.workspace);
        tab_strip::show(ui, &mut self.workspace);
        bars::status(ui, &mut self.workspace, &self.editor);
        egui::CentralPanel::no_frame().show(ui, |ui| {
            if self.workspace.window.is_open {
                self.dock.show(ui, &mut self.editor, &mut self.workspace)
            } else {
                start_page::show(ui, &mut self.workspace)
            }
        });
        self.workspace.window.dropped = None;
        dialogs::show(&ctx, &mut self.workspace);
        let window = &mut self.workspace.window;
        if let Some(action) = window.notices.show(&ctx, window.dialogs.is_empty()) {
            window.run(action);
        }
        self.workspace.update_thumbnails();

        self.workspace.tab.end_finished_gesture(&ctx);
        self.workspace.keep_journals();
        self.run_queued();
        self.workspace.follow_bake();
        self.workspace.project.keep_checking(&self.workspace.tab);
        self.update_title(&ctx);
        self.last_frame = LastFrame::of(&ctx);
        if ctx.input(|input| !input.pointer.any_down()) {
            self.workspace.services.prefs.layout = self.dock.layout().filter(|layout| *layout != E::layout());
            self.save_prefs();
        }
    }

    fn run_queued(&mut self) {
        self.editor.sync(&mut self.workspace);
        for asset in std::mem::take(&mut self.workspace.window.assets_to_use) {
            self.editor.use_asset(&mut self.workspace, &asset);
            self.editor.sync(&mut self.workspace);
        }
        for id in std::mem::take(&mut self.workspace.window.queued) {
            let action = self.actions.iter().find(|action| action.command.id == id);
            if let Some(action) = action
                && action.is_enabled(&self.editor, &self.workspace)
            {
                (action.run)(&mut self.editor, &mut self.workspace);
                self.editor.sync(&mut self.workspace);
            }
        }
        self.workspace.give_keys_to_new_selection();
        self.follow_project_actions();
        for (index, action) in self.actions.iter().enumerate() {
            let is_enabled = action.is_enabled(&self.editor, &self.workspace);
            let is_checked = action.is_checked(&self.editor, &self.workspace);
            let command = &mut self.workspace.window.commands[index];
            command.is_enabled = is_enabled;
            command.is_checked = is_checked;
        }
    }

    fn follow_project_actions(&mut self) {
        let Some(actions) = self.editor.changed_project_actions(&self.workspace) else { return };
        let window = &mut self.workspace.window;
        window.commands.truncate(self.fixed_actions);
        window.commands.extend(actions.iter().map(|action| action.command.clone()));
        window.reread_key_file();
        self.actions.truncate(self.fixed_actions);
        self.actions.extend(actions);
    }

    fn update_title(&mut self, ctx: &egui::Context) {
        let workspace = &self.workspace;
        let mark = if workspace.tab.document.is_dirty() { "*" } else { "" };
        let title = if workspace.window.is_open {
            format!("{}{mark} - {}", workspace.file_name(), E::PROGRAM.title)
        } else {
            E::PROGRAM.title.to_owned()
        };
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    #[cfg(feature = "testing")]
    pub fn title(&self) -> &str {
        &self.title
    }

    fn save_prefs(&mut self) {
        if self.workspace.services.prefs != self.saved_prefs {
            self.saved_prefs = self.workspace.services.prefs.clone();
            self.workspace.services.home.save_prefs(E::PROGRAM.name, &self.saved_prefs);
        }
    }

    /// Stores the settings and any unsaved work as the window closes.
    pub(crate) fn remember(&mut self) {
        let size = self.workspace.window.ctx.content_rect().size() * self.workspace.window.ctx.zoom_factor();
        self.workspace.services.prefs.window = Some(size.into());
        self.editor.remember(&mut self.workspace);
        self.save_prefs();
        if !self.workspace.window.may_quit {
            self.workspace.abandon_journals();
        }
    }
}
