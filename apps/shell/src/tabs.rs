//! Several documents of one project in a window. The one in front is the workspace's; the others are parked here.

use std::path::Path;

use authoring::{OpenDocument, Selection};
use egui::{Align2, Frame, Margin, PointerButton, Rect, Sense, Ui, vec2};
use engine_core::Diagnostic;
use engine_core::assets::AssetKind;

use crate::reload::DiskState;
use crate::workspace::Incoming;
use crate::{Workspace, icons, theme, widgets};

/// Names a tab for as long as it is open, wherever it lies among the others.
pub type TabId = u64;

pub struct Parked {
    id: TabId,
    document: OpenDocument,
    selection: Selection,
    file_problems: Vec<Diagnostic>,
    disk: DiskState,
}

#[derive(Default)]
pub struct Tabs {
    parked: Vec<Parked>,
    /// Where among them the one in front goes.
    pub front: usize,
    pub front_id: TabId,
    last_id: TabId,
}

impl Tabs {
    pub fn is_parked(&self, id: TabId) -> bool {
        self.parked.iter().any(|tab| tab.id == id)
    }

    pub fn drop_parked(&mut self) {
        self.parked.clear();
        self.front = 0;
    }
}

impl Workspace {
    /// In the order of their tabs.
    pub(crate) fn documents(&self) -> impl Iterator<Item = &OpenDocument> {
        let (before, after) = self.tabs.parked.split_at(self.tabs.front);
        before.iter().map(|tab| &tab.document).chain([&self.document]).chain(after.iter().map(|tab| &tab.document))
    }

    /// All but the one in front.
    pub(crate) fn parked_documents(&self) -> impl Iterator<Item = &OpenDocument> {
        self.tabs.parked.iter().map(|tab| &tab.document)
    }

    pub(crate) fn documents_mut(&mut self) -> impl Iterator<Item = &mut OpenDocument> {
        self.tabs.parked.iter_mut().map(|tab| &mut tab.document).chain([&mut self.document])
    }

    pub(crate) fn tab_of(&self, file: &Path) -> Option<usize> {
        self.documents().position(|document| document.path() == Some(file))
    }

    pub(crate) fn switch_to(&mut self, tab: usize) {
        self.when_idle(move |this| {
            this.document.commit_gesture();
            this.incoming = (tab != this.tabs.front && tab <= this.tabs.parked.len()).then_some(Incoming::Tab(tab));
            this.ctx.request_repaint();
        });
    }

    pub(crate) fn step_tabs(&mut self, steps: isize) {
        self.switch_to((self.tabs.front as isize + steps).rem_euclid(self.documents().count() as isize) as usize);
    }

    /// Puts `new` in front, and returns what was there.
    fn exchange(&mut self, mut new: Parked) -> Parked {
        new.document.touch_all();
        self.conflicts = Default::default();
        self.eyedropper = None;
        std::mem::swap(&mut self.tabs.front_id, &mut new.id);
        std::mem::swap(&mut self.document, &mut new.document);
        std::mem::swap(&mut self.selection, &mut new.selection);
        std::mem::swap(&mut self.file_problems, &mut new.file_problems);
        std::mem::swap(&mut self.disk, &mut new.disk);
        new
    }

    pub(crate) fn bring_tab_forward(&mut self, tab: usize) {
        let front = std::mem::replace(&mut self.tabs.front, tab);
        let new = self.tabs.parked.remove(tab - usize::from(tab > front));
        let old = self.exchange(new);
        self.tabs.parked.insert(front - usize::from(front > tab), old);
        self.give_keys_to(self.focus.main_panel());
    }

    pub(crate) fn drop_front_tab(&mut self) {
        self.tabs.front = self.tabs.front.min(self.tabs.parked.len() - 1);
        let new = self.tabs.parked.remove(self.tabs.front);
        self.exchange(new);
    }

    /// An untouched new document is not worth a tab.
    pub(crate) fn add_tab(&mut self, document: OpenDocument, file_problems: Vec<Diagnostic>) {
        self.tabs.last_id += 1;
        let old = self.exchange(Parked {
            id: self.tabs.last_id,
            document,
            file_problems,
            selection: Selection::default(),
            disk: DiskState::default(),
        });
        if old.document.path().is_some() || old.document.history().labels().len() > 0 {
            self.tabs.parked.insert(self.tabs.front, old);
            self.tabs.front += 1;
        }
    }
}

/// The strip of tabs, once there is more than one.
pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let describe = |document: &OpenDocument| {
        let path = document.path().map_or("Untitled".to_owned(), |file| workspace.short_path(file));
        (path, document.is_dirty())
    };
    let tabs: Vec<_> = workspace.documents().map(describe).collect();
    if tabs.len() < 2 {
        return;
    }
    let frame =
        Frame::new().fill(theme::palette(ui).base).inner_margin(Margin { left: 6, right: 6, top: 2, bottom: 4 });
    egui::Panel::top("documents").frame(frame).show_separator_line(false).show(ui, |ui| {
        let width = (ui.available_width() / tabs.len() as f32 - 3.0).min(190.0);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            tabs.iter()
                .enumerate()
                .for_each(|(position, (path, is_dirty))| tab(ui, workspace, position, path, *is_dirty, width));
        });
    });
}

fn tab(ui: &mut Ui, workspace: &mut Workspace, position: usize, path: &str, is_dirty: bool, width: f32) {
    let ((rect, response), colors) = (ui.allocate_exact_size(vec2(width, 24.0), Sense::CLICK), theme::palette(ui));
    let (is_front, title) = (position == workspace.tabs.front, AssetKind::title(path));
    widgets::name_widget(&response, egui::WidgetType::Button, &format!("Tab {title}"));
    ui.painter().rect_filled(
        rect,
        4.0,
        if is_front {
            colors.selected
        } else if response.hovered() {
            colors.raised
        } else {
            colors.panel
        },
    );
    let (at, glyph) = (rect.left_center() + vec2(14.0, 0.0), theme::kind_icon(workspace.kind()));
    ui.painter().text(at, Align2::CENTER_CENTER, glyph, theme::icon_font(14.0), colors.weak);
    let text = format!("{title}{}", if is_dirty { "*" } else { "" });
    widgets::paint_text(
        ui,
        rect.shrink2(vec2(26.0, 0.0)),
        Align2::LEFT_CENTER,
        &text,
        if is_front { colors.text } else { colors.weak },
    );
    let cross = ui.interact(
        Rect::from_center_size(rect.right_center() - vec2(13.0, 0.0), vec2(18.0, 18.0)),
        response.id.with("close"),
        Sense::CLICK,
    );
    widgets::name_widget(&cross, egui::WidgetType::Button, &format!("Close {title}"));
    ui.painter().text(
        cross.rect.center(),
        Align2::CENTER_CENTER,
        icons::X,
        theme::icon_font(11.0),
        if cross.hovered() { colors.text } else { colors.weak },
    );
    if cross.clicked() || response.clicked_by(PointerButton::Middle) {
        workspace.switch_to(position);
        workspace.close();
    } else if response.on_hover_text(path).clicked() {
        workspace.switch_to(position);
    }
}
