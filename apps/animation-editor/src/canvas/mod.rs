//! The Graph panel: a machine's states, a state's tree or a blendspace's samples, under breadcrumbs.

mod arrows;
mod nodes;
mod space;
mod states;
mod tree;

use egui::{Align, Button, DragAndDrop, Layout, Popup, Rect, Response, Ui};
use engine_core::animation::components::{Blendspace, Layer, Machine, Sample, State};
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::document::RecordId;
use glam::Vec2;
use shell::{DraggedAssets, Workspace, icons, theme, widgets};

use self::states::StateCanvas;
use self::tree::TreeCanvas;
use crate::player::Player;
use crate::rig::{self, Rig};
use crate::{actions, commands, ops};

#[derive(Default)]
pub struct Canvas {
    /// The machine, state or blendspace whose inside is shown.
    pub open: RecordId,
    shown: RecordId,
    states: StateCanvas,
    tree: TreeCanvas,
    space: space::SpaceCanvas,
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
            self.frame();
        }
    }

    pub fn frame(&mut self) {
        self.states = StateCanvas::default();
        self.tree = TreeCanvas::default();
    }

    pub fn renaming(&mut self) -> &mut Renaming {
        &mut self.renaming
    }

    /// Opens the name field of a state, a parameter or a layer, and brings its panel into view.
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

    /// Shows the inside of `id`. A state whose motion is a blendspace opens that blendspace.
    pub fn enter(&mut self, workspace: &mut Workspace, id: RecordId) {
        let motion = workspace.tab.document.component::<State>(id).map(|state| state.motion);
        self.open =
            motion.filter(|motion| workspace.tab.document.component::<Blendspace>(*motion).is_some()).unwrap_or(id);
        workspace.tab.selection.set([self.open]);
    }

    /// Goes up a level. It skips the tree of a state that holds nothing but the open blendspace.
    pub fn leave(&mut self, workspace: &mut Workspace, rig: &Rig) {
        let parent = rig.hierarchy.parent(self.open).unwrap_or(self.open);
        let is_alone = workspace.tab.document.component::<Blendspace>(self.open).is_some()
            && rig.hierarchy.children(Some(parent)).count() == 1;
        let left = if is_alone { parent } else { self.open };
        workspace.tab.selection.set([left]);
        self.open = rig.hierarchy.parent(left).unwrap_or(left);
    }

    /// Where a new state goes: under the context menu, or else beside the others.
    pub fn free_place(&self, workspace: &Workspace, rig: &Rig) -> Vec2 {
        let places =
            rig.children::<engine_core::animation::components::Place>(&workspace.tab.document, Some(self.open));
        let mut candidates = (0..).map(|step| glam::vec2((step / 3) as f32 * 240.0, (step % 3) as f32 * 120.0));
        let free =
            candidates.find(|at| places.iter().all(|(_, it)| (it.at - *at).abs().cmpgt(glam::vec2(170.0, 60.0)).any()));
        self.states.menu_place.or(free).unwrap_or_default()
    }

    pub fn add_clip(&self, workspace: &mut Workspace, rig: &Rig, clip: &AssetRef) {
        add_clip(
            workspace,
            self.open,
            clip,
            if workspace.tab.document.component::<Blendspace>(self.open).is_some() {
                Vec2::ZERO
            } else {
                self.free_place(workspace, rig)
            },
        );
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &mut Player) {
        widgets::toolbar(ui, |ui| self.toolbar(ui, workspace, rig));
        self.settle(workspace, rig);
        ui.shrink_clip_rect(ui.available_rect_before_wrap());
        ui.painter().rect_filled(ui.available_rect_before_wrap(), 0.0, theme::palette(ui).field);
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(ui.available_rect_before_wrap()));
        let Some(open) = workspace.tab.document.record(self.open) else {
            return widgets::empty_state(ui, icons::STACK, "Add a layer in the Parameters panel.");
        };
        let entered = if open.has::<Machine>() || open.has::<Layer>() {
            self.states.show(ui, workspace, rig, player, self.open, &mut self.renaming)
        } else if open.has::<Blendspace>() {
            self.space.show(ui, workspace, rig, player, self.open);
            None
        } else {
            self.tree.show(ui, workspace, rig, player, self.open)
        };
        if let Some(id) = entered {
            self.enter(workspace, id);
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, workspace: &mut Workspace, rig: &Rig) {
        ui.spacing_mut().item_spacing.x = 2.0;
        workspace.window.tool_button(ui, "go_outside");
        for (depth, id) in rig.hierarchy.lineage(self.open).collect::<Vec<_>>().into_iter().rev().enumerate() {
            if depth > 0 {
                ui.label(theme::icon(icons::CARET_RIGHT).size(10.0).weak());
            }
            let name = if workspace.tab.document.component::<Blendspace>(id).is_some() {
                "Blendspace".to_owned()
            } else {
                rig::name(&workspace.tab.document, id)
            };
            let crumb = ui.add(Button::new(&name).frame_when_inactive(false));
            widgets::name_widget(&crumb, egui::WidgetType::Link, &format!("Inside {name}"));
            if crumb.clicked() {
                self.open = id;
                workspace.tab.selection.set([id]);
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for id in ["frame_graph", "arrange_states"] {
                workspace.window.tool_button(ui, id);
            }
            if workspace.tab.document.component::<Machine>(self.open).is_some() {
                Popup::menu(&widgets::tool(ui, icons::PLUS, "Add a state", false)).show(|ui| {
                    for (name, ..) in actions::NEW_STATES {
                        workspace.menu_item(ui, name.id);
                    }
                });
            }
        });
    }
}

/// Adds `clip` as a state, a sample or a node, whichever `parent` holds.
fn add_clip(workspace: &mut Workspace, parent: RecordId, clip: &AssetRef, at: Vec2) {
    let name = workspace.asset_name(clip);
    let holder = workspace.tab.document.record(parent).cloned().unwrap_or_default();
    let record = ops::with(&ops::clip(clip, &name));
    let made = workspace.edit(&format!("Add {name}"), |tx| {
        if holder.has::<State>() && !holder.has::<Machine>() {
            ops::add_node(tx, parent, at, record)
        } else if holder.has::<Blendspace>() {
            ops::add(tx, Some(parent), record.with_component(&Sample { at }))
        } else {
            ops::add_state(tx, parent, &name, at, Some(record))
        }
    });
    workspace.tab.selection.set(made);
}

/// Lights up while a clip or a character is dragged, and takes it. `place` turns the pointer into the canvas's units.
fn accept_drop(
    ui: &Ui,
    response: &Response,
    workspace: &mut Workspace,
    rig: &Rig,
    parent: RecordId,
    place: impl Fn(egui::Pos2) -> Vec2,
) {
    let Some(dragged) = DragAndDrop::payload::<DraggedAssets>(ui.ctx()) else { return };
    let clips: Vec<_> = dragged.assets.iter().filter_map(|asset| rig.clip_in(workspace, asset)).collect();
    let needs_character = !rig.graph.character.model.is_set();
    let model = dragged.assets.first().filter(|asset| workspace.catalog().kind_of(asset) == Some(AssetKind::Model));
    let character = if needs_character { model.or(clips.first()) } else { None };
    let pointer = if ui.rect_contains_pointer(response.rect) { ui.ctx().pointer_latest_pos() } else { None };
    if !clips.is_empty() || character.is_some() {
        widgets::drop_highlight(ui, response.rect, pointer.is_some());
    }
    if let Some(pointer) = pointer
        && ui.input(|input| input.pointer.primary_released())
    {
        if let Some(model) = character {
            commands::set_character(workspace, rig, model);
        }
        for (row, clip) in clips.iter().enumerate() {
            add_clip(workspace, parent, clip, place(pointer + egui::vec2(0.0, 70.0) * row as f32));
        }
    }
}

fn hint(ui: &Ui, rect: Rect, text: &str) {
    widgets::paint_text(ui, rect.shrink(8.0), egui::Align2::CENTER_BOTTOM, text, theme::palette(ui).weak);
}
