//! Panels as tabs that can be dragged into any arrangement.

use egui::{Ui, WidgetText};
use egui_dock::{DockArea, DockState, Node, NodeIndex, TabViewer, Tree};
use serde::{Deserialize, Serialize};

use crate::panels::{self, SharedPanels};
use crate::{Editor, Workspace, theme};

/// An arrangement of panels, named by their titles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Layout {
    /// The titles, and which is in front.
    Tabs(Vec<String>, usize),
    /// The share of the left one, and the two.
    Beside(f32, Box<[Layout; 2]>),
    Above(f32, Box<[Layout; 2]>),
}

type Tab = (&'static str, &'static str);

impl Layout {
    pub fn tabs(titles: &[&str]) -> Self {
        Self::Tabs(titles.iter().map(|title| title.to_string()).collect(), 0)
    }

    #[must_use]
    pub fn beside(self, share: f32, right: Self) -> Self {
        Self::Beside(share, Box::new([self, right]))
    }

    #[must_use]
    pub fn above(self, share: f32, below: Self) -> Self {
        Self::Above(share, Box::new([self, below]))
    }

    fn of(tree: &Tree<Tab>, index: NodeIndex) -> Option<Self> {
        let halves = || Some(Box::new([Self::of(tree, index.left())?, Self::of(tree, index.right())?]));
        match tree.iter().nth(index.0)? {
            Node::Leaf(leaf) => Some(Self::Tabs(leaf.tabs.iter().map(|tab| tab.0.to_owned()).collect(), leaf.active.0)),
            Node::Horizontal(split) => Some(Self::Beside(split.fraction, halves()?)),
            Node::Vertical(split) => Some(Self::Above(split.fraction, halves()?)),
            Node::Empty => None,
        }
    }

    /// Fills the leaf at `index`, taking each panel out of `unplaced`. Fails on a layout that could not be shown.
    fn build(&self, tree: &mut Tree<Tab>, index: NodeIndex, unplaced: &mut Vec<Tab>) -> Option<()> {
        match self {
            Self::Tabs(titles, active) => {
                let take = |title: &String| Some(unplaced.remove(unplaced.iter().position(|tab| tab.0 == title)?));
                tree[index] = Node::leaf_with(titles.iter().map(take).collect::<Option<_>>()?);
                tree.set_active_tab(index, *active).ok()
            }
            Self::Beside(share, halves) | Self::Above(share, halves) => {
                let side =
                    if matches!(self, Self::Beside(..)) { egui_dock::Split::Right } else { egui_dock::Split::Below };
                let share = Some(*share).filter(|share| (0.0..=1.0).contains(share) && index.0 < 1 << 12)?;
                let places = tree.split(index, side, share, Node::leaf(("", "")));
                halves.iter().zip(places).try_for_each(|(half, place)| half.build(tree, place, unplaced))
            }
        }
    }
}

pub struct Dock {
    state: DockState<Tab>,
    shared: SharedPanels,
}

fn arranged<E: Editor>(wanted: Option<&Layout>) -> DockState<Tab> {
    let attempt = |layout: &Layout| {
        let (mut state, mut unplaced) = (DockState::new(vec![("", "")]), panels::all::<E>());
        layout.build(state.main_surface_mut(), NodeIndex::root(), &mut unplaced)?;
        unplaced.iter().all(|tab| tab.0 != panels::all::<E>()[0].0).then_some(state)
    };
    wanted.and_then(attempt).or_else(|| attempt(&E::layout())).unwrap_or_else(|| DockState::new(panels::all::<E>()))
}

impl Dock {
    pub fn new<E: Editor>(workspace: &Workspace) -> Self {
        Self { state: arranged::<E>(workspace.prefs.layout.as_ref()), shared: SharedPanels::default() }
    }

    pub fn layout(&self) -> Option<Layout> {
        Layout::of(self.state.main_surface(), NodeIndex::root())
    }

    pub fn show<E: Editor>(&mut self, ui: &mut Ui, editor: &mut E, workspace: &mut Workspace) {
        if std::mem::take(&mut workspace.resets_layout) {
            self.state = arranged::<E>(None);
        }
        let wanted = workspace.panel_to_show.take();
        if let Some(tab) = wanted.and_then(|title| panels::all::<E>().into_iter().find(|tab| tab.0 == title)) {
            self.bring_forward::<E>(tab);
        }
        self.follow_pointer(ui, workspace);
        let area = DockArea::new(&mut self.state).style(theme::dock_style(ui));
        let area = area.show_leaf_close_all_buttons(false).show_leaf_collapse_buttons(false).show_close_buttons(false);
        area.show_inside(ui, &mut Viewer { editor, workspace, shared: &mut self.shared });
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
                && let Some((title, _)) = leaf.tabs.get(leaf.active.0)
            {
                workspace.give_keys_to(title);
            }
        }
    }

    /// A panel that is out of sight passes the keys to the one that covers it, or if closed, to the main one.
    fn outline_panel_with_keys(&self, ui: &Ui, workspace: &mut Workspace) {
        if workspace.panel_to_show.is_some() {
            return;
        }
        let mut leaves = self.state.iter_leaves().map(|(_, leaf)| leaf);
        let Some(leaf) = leaves.find(|leaf| leaf.tabs.iter().any(|(title, _)| workspace.last_clicked_is(title))) else {
            return workspace.give_keys_to(workspace.focus.main_panel());
        };
        if let Some((front, _)) = leaf.tabs.get(leaf.active.0)
            && !workspace.last_clicked_is(front)
        {
            workspace.give_keys_to(front);
        }
        ui.painter().rect_stroke(leaf.rect, 3.0, (1.0, theme::palette(ui).accent), egui::StrokeKind::Inside);
    }

    /// A closed panel comes back beside one that it shares tabs with by default, or else beside Problems or at the right.
    fn bring_forward<E: Editor>(&mut self, tab: Tab) {
        if self.state.find_tab(&tab).is_none() {
            let default = arranged::<E>(None);
            let mates = default.iter_leaves().map(|(_, leaf)| &leaf.tabs).filter(|tabs| tabs.contains(&tab)).flatten();
            let tree = self.state.main_surface_mut();
            match mates
                .into_iter()
                .find_map(|mate| tree.find_tab(mate))
                .or_else(|| tree.find_tab_from(|other| other.0 == "Problems"))
            {
                Some((node, _)) => tree[node].append_tab(tab),
                None => _ = tree.split_right(NodeIndex::root(), 0.8, vec![tab]),
            }
        }
        self.state.find_tab(&tab).into_iter().for_each(|path| _ = self.state.set_active_tab(path));
    }
}

struct Viewer<'a, E> {
    editor: &'a mut E,
    workspace: &'a mut Workspace,
    shared: &'a mut SharedPanels,
}

impl<E: Editor> TabViewer for Viewer<'_, E> {
    type Tab = Tab;

    fn id(&mut self, tab: &mut Tab) -> egui::Id {
        egui::Id::new(("panel", tab.0))
    }

    fn title(&mut self, (title, icon): &mut Tab) -> WidgetText {
        theme::icon_and_text(icon, title).into()
    }

    fn ui(&mut self, ui: &mut Ui, &mut (title, _): &mut Tab) {
        self.editor.sync(self.workspace);
        theme::dim_selections(ui, !self.workspace.is_lit(title));
        match E::PANELS.iter().find(|panel| panel.title == title) {
            Some(panel) => (panel.show)(self.editor, self.workspace, ui),
            None => self.shared.show(title, ui, self.editor, self.workspace),
        }
        theme::dim_selections(ui, false);
    }

    fn on_tab_button(&mut self, (title, _): &mut Tab, response: &egui::Response) {
        crate::widgets::name_widget(response, egui::WidgetType::Button, title);
        if response.clicked() {
            self.workspace.give_keys_to(title);
        }
    }

    fn is_closeable(&self, tab: &Tab) -> bool {
        tab.0 != panels::all::<E>()[0].0
    }

    fn allowed_in_windows(&self, _: &mut Tab) -> bool {
        false
    }

    fn scroll_bars(&self, _: &Tab) -> [bool; 2] {
        [false; 2]
    }
}
