//! The Graph panel: a machine's states, a state's tree, a blendspace's samples or a picker's clips, under breadcrumbs.

mod choices;
mod drops;
mod space;
mod states;
mod tree;

use egui::{Align, Align2, Button, Color32, Layout, Popup, Rect, Ui, vec2};
use engine_core::animation::components::{Layer, State};
use engine_core::assets::AssetRef;
use engine_core::document::{Document, RecordId};
use glam::Vec2;
use shell::{Workspace, icons, theme, widgets};

use self::space::SpaceCanvas;
use self::states::StateCanvas;
use self::tree::TreeCanvas;
use crate::actions;
use crate::ops::{self, Holder, NodeKind};
use crate::player::Player;
use crate::rig::{self, Rig};

/// The colour of what is playing.
pub const ACTIVE: Color32 = Color32::from_rgb(86, 200, 130);

#[derive(Default)]
pub struct Canvas {
    /// The machine, state, blendspace or picker whose inside is shown.
    pub open: RecordId,
    shown: RecordId,
    states: StateCanvas,
    tree: TreeCanvas,
    space: SpaceCanvas,
    renaming: Renaming,
}

/// The record whose name is being typed, the text, and whether that has just begun.
#[derive(Default)]
pub struct Renaming(Option<(RecordId, String, bool)>);

impl Renaming {
    /// Shows the field in `rect` if `id` is being renamed.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, id: RecordId, rect: Rect) {
        let Some((_, text, is_new)) = self.0.as_mut().filter(|(renamed, ..)| *renamed == id) else { return };
        if *is_new {
            ui.scroll_to_rect(rect, None);
        }
        if let Some(keeps) = widgets::rename_field(ui, rect, text, is_new) {
            if keeps && !text.trim().is_empty() {
                workspace.edit("Rename", |tx| tx.change(id, |record| record.with_name(text.trim())));
            }
            self.0 = None;
        }
    }
}

impl Canvas {
    pub fn at(open: RecordId) -> Self {
        Self { open, ..Self::default() }
    }

    /// Falls back to the first layer when what was open is gone.
    pub fn settle(&mut self, workspace: &Workspace, rig: &Rig) {
        if workspace.tab.document.record(self.open).is_none() {
            self.open =
                rig.children::<Layer>(&workspace.tab.document, None).first().map(|(id, _)| *id).unwrap_or_default();
        }
        if std::mem::replace(&mut self.shown, self.open) != self.open {
            // Coming back out finds each machine as it was left.
            self.reset(&rig.hierarchy.lineage(self.open).collect::<Vec<_>>());
        }
    }

    pub fn frame(&mut self) {
        self.reset(&[]);
    }

    fn reset(&mut self, kept_views: &[RecordId]) {
        self.states.reset(kept_views);
        self.tree = TreeCanvas::default();
        self.space = SpaceCanvas::default();
    }

    /// Where the pointer or its menu is, in the units of what is open.
    pub fn pointer(&self) -> Option<Vec2> {
        self.states.menu_place.or(self.states.pointer).or(self.tree.pointer).or(self.space.pointer)
    }

    pub fn renaming(&mut self) -> &mut Renaming {
        &mut self.renaming
    }

    /// Opens the name field of a state, a parameter, a layer or a modifier, and brings its panel into view.
    pub fn rename(&mut self, workspace: &mut Workspace, id: RecordId) {
        let Some(record) = workspace.tab.document.record(id) else { return };
        self.renaming = Renaming(Some((id, record.name().to_owned(), true)));
        let mut panel = "panel.parameters";
        if let Some(machine) = record.parent() {
            self.open = machine;
            panel = "panel.graph";
        }
        workspace.tab.selection.set([id]);
        workspace.window.show_panel(panel);
        workspace.window.give_keys_to(panel);
    }

    /// Shows the inside of `id`. A state whose motion is a blendspace or a picker opens that.
    pub fn enter(&mut self, workspace: &mut Workspace, id: RecordId) {
        let motion = workspace.tab.document.component::<State>(id).map(|state| state.motion);
        self.open = motion.filter(|motion| holds_clips(&workspace.tab.document, *motion)).unwrap_or(id);
        workspace.tab.selection.set([self.open]);
    }

    /// Goes up a level. It skips the tree of a state that holds nothing but the open blendspace or picker.
    pub fn leave(&mut self, workspace: &mut Workspace, rig: &Rig) {
        let parent = rig.hierarchy.parent(self.open).unwrap_or(self.open);
        let is_alone =
            holds_clips(&workspace.tab.document, self.open) && rig.hierarchy.children(Some(parent)).count() == 1;
        let left = if is_alone { parent } else { self.open };
        workspace.tab.selection.set([left]);
        self.open = rig.hierarchy.parent(left).unwrap_or(left);
    }

    /// Where a new state goes: under the context menu, or else beside the others.
    pub fn free_place(&self, workspace: &Workspace) -> Vec2 {
        self.states.menu_place.unwrap_or_else(|| ops::free_place(&workspace.tab.document, self.open, Vec2::ZERO))
    }

    pub fn add_clips(&self, workspace: &mut Workspace, clips: &[AssetRef]) {
        let clips: Vec<_> = clips.iter().map(|clip| (clip.clone(), workspace.asset_name(clip))).collect();
        drops::add_clips(workspace, self.open, &clips, Vec2::ZERO);
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &mut Player) {
        widgets::toolbar(ui, |ui| self.toolbar(ui, workspace, rig));
        self.settle(workspace, rig);
        ui.shrink_clip_rect(ui.available_rect_before_wrap());
        ui.painter().rect_filled(ui.available_rect_before_wrap(), 0.0, theme::palette(ui).field);
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(ui.available_rect_before_wrap()));
        let mut entered = None;
        match Holder::of(&workspace.tab.document, self.open) {
            Some(Holder::Machine) => {
                entered = self.states.show(ui, workspace, rig, player, self.open, &mut self.renaming);
            }
            Some(Holder::Tree) => entered = self.tree.show(ui, workspace, rig, player, self.open),
            Some(Holder::Blendspace) => self.space.show(ui, workspace, rig, player, self.open),
            Some(Holder::Picker) => choices::show(ui, workspace, rig, player, self.open),
            None => widgets::empty_state(ui, icons::STACK, "Add a layer in the Parameters panel."),
        }
        if let Some(id) = entered {
            self.enter(workspace, id);
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, workspace: &mut Workspace, rig: &Rig) {
        ui.spacing_mut().item_spacing.x = 2.0;
        workspace.window.tool_button(ui, "go_outside");
        self.breadcrumbs(ui, workspace, rig);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for id in ["frame_graph", "arrange_states", "jump_to_state"] {
                workspace.window.tool_button(ui, id);
            }
            if Holder::of(&workspace.tab.document, self.open) == Some(Holder::Machine) {
                Popup::menu(&widgets::tool(ui, icons::PLUS, "Add a state", false)).show(|ui| {
                    for (name, ..) in actions::NEW_STATES {
                        workspace.menu_item(ui, name.id);
                    }
                });
            }
        });
    }

    /// States that are dragged onto one go into that machine.
    fn breadcrumbs(&mut self, ui: &mut Ui, workspace: &mut Workspace, rig: &Rig) {
        let open = self.open;
        self.states.crumbs.clear();
        for (depth, id) in rig.hierarchy.lineage(open).collect::<Vec<_>>().into_iter().rev().enumerate() {
            if depth > 0 {
                ui.label(theme::icon(icons::CARET_RIGHT).size(10.0).weak());
            }
            let document = &workspace.tab.document;
            let node = document.record(id).and_then(NodeKind::of);
            let name = node.map_or_else(|| rig::name(document, id), |kind| kind.label().to_owned());
            let crumb = ui.add(Button::new(&name).frame_when_inactive(false));
            widgets::name_widget(&crumb, egui::WidgetType::Link, &format!("Inside {name}"));
            if id != open {
                self.states.crumbs.push((id, crumb.rect));
                if self.states.is_moving_states() {
                    widgets::drop_highlight(ui, crumb.rect, self.states.nesting_target() == Some(id));
                }
            }
            if crumb.clicked() {
                self.open = id;
                workspace.tab.selection.set([id]);
            }
        }
    }
}

fn holds_clips(document: &Document, id: RecordId) -> bool {
    matches!(Holder::of(document, id), Some(Holder::Blendspace | Holder::Picker))
}

/// Lights up the thing that a drop would land on, and says above it what would happen.
fn mark_target(ui: &Ui, rect: Rect, text: &str) {
    let colors = theme::palette(ui);
    let painter = ui.painter();
    painter.rect_filled(rect, 4.0, colors.accent.gamma_multiply(0.2));
    widgets::drop_highlight(ui, rect, true);
    let galley = painter.layout_no_wrap(text.to_owned(), theme::text_font(), colors.base);
    let tag = Align2::CENTER_BOTTOM.anchor_size(rect.center_top() - vec2(0.0, 7.0), galley.size());
    painter.rect_filled(tag.expand2(vec2(6.0, 3.0)), 4.0, colors.accent);
    painter.galley(tag.min, galley, colors.base);
    let spot = ui.interact(tag, ui.id().with("drop target"), egui::Sense::hover());
    widgets::name_widget(&spot, egui::WidgetType::Label, text);
}

fn hint(ui: &Ui, rect: Rect, text: &str) {
    widgets::paint_text(ui, rect.shrink(8.0), Align2::CENTER_BOTTOM, text, theme::palette(ui).weak);
}
