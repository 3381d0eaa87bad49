//! The state of the window: its commands, who has the keys, and what it is telling or asking the user.

mod bindings;
pub(crate) mod command;
pub(crate) mod dialogs;
pub(crate) mod focus;
mod notices;
pub mod panel_ids;

use engine_core::Severity;
use engine_core::assets::AssetRef;

use self::command::Command;
use self::dialogs::{Dialog, Pick, Prompt};
use self::focus::Focus;
use self::notices::Notices;
use crate::document::{Incoming, Program, Tabs};
use crate::keyboard::Keyboard;
use crate::keyboard::file::KeyFile;

/// Files that were dropped from the desktop, and are assets by now.
pub struct DroppedAssets {
    pub assets: Vec<AssetRef>,
    pub place: egui::Pos2,
}

/// `W` is what a dialog's callback is handed.
pub struct WindowState<W> {
    pub ctx: egui::Context,
    pub(crate) program: Program,
    /// False on the start page, where the document is a blank.
    pub(crate) is_open: bool,
    pub(crate) may_quit: bool,
    pub(crate) has_system_dialogs: bool,
    pub(crate) tabs: Tabs,
    /// Takes the place of the tab in front at the start of the next frame.
    pub(crate) incoming: Option<Incoming>,
    pub(crate) notices: Notices,
    /// The last one is shown.
    pub(crate) dialogs: Vec<Dialog<W>>,
    pub(crate) commands: Vec<Command>,
    pub(crate) key_file: KeyFile,
    pub(crate) keyboard: Keyboard,
    /// The actions to run once the panels are drawn.
    pub(crate) queued: Vec<&'static str>,
    /// The editor is given these before the next action.
    pub(crate) assets_to_use: Vec<AssetRef>,
    /// The panels have one frame in which to take it.
    pub(crate) dropped: Option<DroppedAssets>,
    pub(crate) pasted: Option<String>,
    pub(crate) panel_to_show: Option<&'static str>,
    /// The panel that has the keys.
    pub(crate) last_clicked_panel: &'static str,
    pub(crate) focus: Focus,
    pub(crate) resets_layout: bool,
    /// A tool took what was typed in the last frame, and will in this one.
    pub(crate) is_typing_taken: bool,
}

impl<W> WindowState<W> {
    pub(crate) fn new(ctx: &egui::Context, program: Program, focus: Focus) -> Self {
        Self {
            ctx: ctx.clone(),
            program,
            is_open: false,
            may_quit: false,
            has_system_dialogs: true,
            tabs: Tabs::default(),
            incoming: None,
            notices: Notices::default(),
            dialogs: Vec::new(),
            commands: Vec::new(),
            key_file: KeyFile::default(),
            keyboard: Keyboard::default(),
            queued: Vec::new(),
            assets_to_use: Vec::new(),
            dropped: None,
            pasted: None,
            panel_to_show: None,
            last_clicked_panel: focus.main_panel(),
            focus,
            resets_layout: false,
            is_typing_taken: false,
        }
    }

    pub fn tell(&mut self, message: impl ToString) {
        self.notices.add(&self.ctx, None, message.to_string());
    }

    pub fn warn(&mut self, message: impl ToString) {
        self.notices.add(&self.ctx, Some(Severity::Warning), message.to_string());
    }

    /// Opens a panel, or brings it to the front of its tabs.
    pub fn show_panel(&mut self, id: &'static str) {
        self.panel_to_show = Some(id);
        self.ctx.request_repaint();
    }

    /// The text being pasted, within a Paste action. If there is none yet, the system is asked and the action runs again.
    pub fn take_pasted(&mut self) -> Option<String> {
        if self.pasted.is_none() {
            self.ctx.send_viewport_cmd(egui::ViewportCommand::RequestPaste);
        }
        self.pasted.take()
    }

    /// What was dropped from the desktop on `rect`. Files from outside the project come once they are imported.
    pub fn take_dropped_on(&mut self, rect: egui::Rect) -> Option<DroppedAssets> {
        self.dropped.take_if(|dropped| rect.contains(dropped.place))
    }

    /// Leaves digits, signs and the letters of the axes to a tool in the next frame, so that they run no actions.
    pub fn take_typing(&mut self) {
        self.is_typing_taken = true;
    }

    /// Shows a question.
    pub fn ask(&mut self, prompt: Prompt<W>) {
        self.dialogs.push(Dialog::Prompt(prompt));
        self.ctx.request_repaint();
    }

    pub fn choose(&mut self, pick: Pick<W>) {
        self.dialogs.push(Dialog::Pick(pick));
        self.ctx.request_repaint();
    }
}
