//! Panels as tabs that can be dragged into any arrangement.

use egui::{Ui, WidgetText};
use egui_dock::{DockArea, DockState, NodeIndex, NodePath, TabIndex, TabViewer};

use crate::panels::{self, SharedPanels};
use crate::ui::layout::Tab;
use crate::window::panel_ids;
use crate::{Editor, Layout, Workspace, theme};

pub struct Dock {
    state: DockState<Tab>,
    shared: SharedPanels,
}

/// The panels as `wanted` places them, or in the editor's default layout if that cannot be used.
fn arranged<E: Editor>(wanted: Option<&Layout>) -> DockState<Tab> {
    let attempt = |layout: &Layout| {
        let mut state = DockState::new(vec![Tab::default()]);
        let mut unplaced = panels::all::<E>();
        let main_panel = unplaced[0].id;
        layout.build(state.main_surface_mut(), NodeIndex::root(), &mut unplaced)?;
        if unplaced.iter().any(|tab| tab.id == main_panel) {
            return None;
        }
        Some(state)
    };
    wanted.and_then(attempt).or_else(|| attempt(&E::layout())).unwrap_or_else(|| DockState::new(panels::all::<E>()))
}

impl Dock {
    pub fn new<E: Editor>(workspace: &Workspace) -> Self {
        Self { state: arranged::<E>(workspace.services.prefs.layout.as_ref()), shared: SharedPanels::default() }
    }

    pub fn layout(&self) -> Option<Layout> {
        Layout::of(self.state.main_surface(), NodeIndex::root())
    }

    pub fn show<E: Editor>(&mut self, ui: &mut Ui, editor: &mut E, workspace: &mut Workspace) {
        if std::mem::take(&mut workspace.window.resets_layout) {
            self.state = arranged::<E>(None);
        }
        let wanted = workspace.window.panel_to_show.take();
        if let Some(tab) = wanted.and_then(|id| panels::all::<E>().into_iter().find(|tab| tab.id == id)) {
            self.bring_forward::<E>(tab);
        }
        self.follow_pointer(ui, workspace);
        let area = DockArea::new(&mut self.state).style(theme::dock_style(ui));
        let area = area.show_leaf_close_all_buttons(false).show_leaf_collapse_buttons(false).show_close_buttons(false);
        let mut viewer = Viewer { editor, workspace, shared: &mut self.shared, closed: None };
        area.show_inside(ui, &mut viewer);
        if let Some(path) = viewer.closed.and_then(|tab| self.state.find_tab(&tab)) {
            self.state.remove_tab(path);
            ui.ctx().request_repaint();
        }
        self.outline_panel_with_keys(ui, workspace);
    }

    /// Gives the keys to the panel under a press or a drop.
    fn follow_pointer(&self, ui: &Ui, workspace: &mut Workspace) {
        let is_offered = egui::DragAndDrop::has_any_payload(ui.ctx());
        if !ui.input(|input| input.pointer.any_pressed() || (is_offered && input.pointer.any_released())) {
            return;
        }
        for (_, leaf) in self.state.iter_leaves() {
            if ui.rect_contains_pointer(leaf.rect)
                && let Some(tab) = leaf.tabs.get(leaf.active.0)
            {
                workspace.window.give_keys_to(tab.id);
            }
        }
    }

    /// A panel that is out of sight passes the keys to the one that covers it, or if closed, to the main one.
    fn outline_panel_with_keys(&self, ui: &Ui, workspace: &mut Workspace) {
        if workspace.window.panel_to_show.is_some() {
            return;
        }
        let mut leaves = self.state.iter_leaves().map(|(_, leaf)| leaf);
        let Some(leaf) = leaves.find(|leaf| leaf.tabs.iter().any(|tab| workspace.window.last_clicked_is(tab.id)))
        else {
            return workspace.window.give_keys_to(workspace.window.focus.main_panel());
        };
        if let Some(front) = leaf.tabs.get(leaf.active.0)
            && !workspace.window.last_clicked_is(front.id)
        {
            workspace.window.give_keys_to(front.id);
        }
        ui.painter().rect_stroke(leaf.rect, 3.0, (1.0, theme::palette(ui).accent), egui::StrokeKind::Inside);
    }

    /// A closed panel comes back beside one that it shares tabs with by default, or else beside Problems or at the right.
    fn bring_forward<E: Editor>(&mut self, tab: Tab) {
        if self.state.find_tab(&tab).is_none() {
            let default = arranged::<E>(None);
            let mates = default.iter_leaves().map(|(_, leaf)| &leaf.tabs).filter(|tabs| tabs.contains(&tab)).flatten();
            let tree = self.state.main_surface_mut();
            let beside_mate = mates.into_iter().find_map(|mate| tree.find_tab(mate));
            // The settings' form needs a tall place, as the Inspector does.
            let is_settings = tab.id == panel_ids::SETTINGS;
            let host = if is_settings { panel_ids::INSPECTOR } else { panel_ids::PROBLEMS };
            let place = beside_mate.or_else(|| tree.find_tab_from(|other| other.id == host));
            if let Some((node, index)) = place {
                if is_settings {
                    // At the end of a narrow bar, its tab would be out of sight.
                    tree[node].insert_tab(TabIndex(index.0 + 1), tab);
                } else {
                    tree[node].append_tab(tab);
                }
            } else {
                tree.split_right(NodeIndex::root(), 0.8, vec![tab]);
            }
        }
        if let Some(path) = self.state.find_tab(&tab) {
            _ = self.state.set_active_tab(path);
        }
    }
}

struct Viewer<'a, E> {
    editor: &'a mut E,
    workspace: &'a mut Workspace,
    shared: &'a mut SharedPanels,
    closed: Option<Tab>,
}

impl<E: Editor> TabViewer for Viewer<'_, E> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> egui::Id {
        egui::Id::new(("panel", tab.id))
    }

    fn title(&mut self, tab: &mut Tab) -> WidgetText {
        theme::icon_and_text(tab.icon, tab.title).into()
    }

    fn ui(&mut self, ui: &mut Ui, tab: &mut Tab) {
        self.editor.sync(self.workspace);
        theme::dim_selections(ui, !self.workspace.window.is_lit(tab.id));
        match E::PANELS.iter().find(|panel| panel.id == tab.id) {
            Some(panel) => (panel.show)(self.editor, self.workspace, ui),
            None => self.shared.show(tab.id, ui, self.editor, self.workspace),
        }
        theme::dim_selections(ui, false);
    }

    fn on_tab_button(&mut self, tab: &mut Tab, response: &egui::Response) {
        crate::widgets::name_widget(response, egui::WidgetType::Button, tab.title);
        if response.clicked() {
            self.workspace.window.give_keys_to(tab.id);
        }
    }

    /// The dock offers its own Close only where tabs have close buttons.
    fn context_menu(&mut self, ui: &mut Ui, tab: &mut Tab, _: NodePath) {
        if ui.add_enabled(self.is_closeable(tab), egui::Button::new("Close panel")).clicked() {
            self.closed = Some(*tab);
            ui.close();
        }
    }

    fn is_closeable(&self, tab: &Tab) -> bool {
        tab.id != panels::all::<E>()[0].id
    }

    fn allowed_in_windows(&self, _: &mut Tab) -> bool {
        false
    }

    fn scroll_bars(&self, _: &Tab) -> [bool; 2] {
        [false; 2]
    }
}
