//! The level's layers, each with its eye and its lock.

use std::collections::BTreeSet;

use egui::{Popup, Response, ScrollArea, Ui};
use engine_core::text::counted;
use shell::theme::ROW_HEIGHT;
use shell::widgets::{self, Row};
use shell::{Workspace, icons};

use super::row_button::{mark_buttons, row_button};
use crate::commands::layers;
use crate::scene::World;

const PANEL: &str = "panel.layers";

struct Renaming {
    old: String,
    text: String,
    /// Its field has yet to take the keyboard.
    is_new: bool,
    /// The layer is being made, and gets the selection when it has its name.
    takes_selection: bool,
}

#[derive(Default)]
pub struct LayersPanel {
    /// The layers made here that hold nothing yet. A level keeps only those that hold something.
    unfilled: BTreeSet<String>,
    renaming: Option<Renaming>,
}

impl LayersPanel {
    /// In the order of the alphabet.
    pub fn names(&self, world: &World) -> Vec<String> {
        let all: BTreeSet<_> = world.layers.names().chain(&self.unfilled).cloned().collect();
        all.into_iter().collect()
    }

    /// Asks for its name, and then moves the selection into it.
    pub fn start_new(&mut self, workspace: &mut Workspace, world: &World) {
        let taken = self.names(world);
        let Some(name) = (1..).map(|number| format!("Layer {number}")).find(|name| !taken.contains(name)) else {
            return;
        };
        self.unfilled.insert(name.clone());
        self.renaming = Some(Renaming { old: name.clone(), text: name, is_new: true, takes_selection: true });
        workspace.window.show_panel(PANEL);
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, world: &mut World) {
        self.unfilled.retain(|name| world.layers.count(name) == 0);
        widgets::toolbar(ui, |ui| {
            let text = if workspace.tab.selection.is_empty() { "New layer" } else { "New layer from the selection" };
            if widgets::menu_button(ui, icons::PLUS, text).clicked() {
                workspace.window.run("new_layer");
            }
        });
        let names = self.names(world);
        if names.is_empty() {
            return widgets::empty_state(
                ui,
                icons::STACK,
                "Put roofs or props in a layer, to hide or lock them as one.",
            );
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, names.len(), |ui, range| {
            if let Some(index) = self.renaming.as_ref().and_then(|renaming| names.binary_search(&renaming.old).ok()) {
                let top = ui.cursor().top() + (index as f32 - range.start as f32) * ROW_HEIGHT;
                ui.scroll_to_rect(egui::Rect::from_x_y_ranges(ui.cursor().x_range(), top..=top + ROW_HEIGHT), None);
            }
            for name in &names[range] {
                self.row(ui, workspace, world, name);
            }
        });
    }

    fn row(&mut self, ui: &mut Ui, workspace: &mut Workspace, world: &mut World, name: &str) {
        let was_hidden = world.marks.hidden_layers.contains(name);
        let was_locked = world.marks.locked_layers.contains(name);
        let count = counted(world.layers.count(name), "entity");
        let row = Row { detail: &count, reserved: 62.0, is_faint: was_hidden, ..Row::new(icons::STACK, name) };
        let response = row.show(ui);
        let label = format!("the layer {name}");
        let [is_hidden, is_locked] = mark_buttons(ui, &response, &label, [was_hidden, was_locked], true);
        if is_hidden != was_hidden {
            world.set_layer_hidden(name, is_hidden);
        }
        if is_locked != was_locked {
            world.set_layer_locked(name, is_locked);
        }
        let offer = format!("Move the selection to {name}");
        if !world.tops.is_empty() && row_button(ui, &response, response.rect.right() - 60.0, icons::SIGN_IN, &offer) {
            layers::move_to(workspace, &world.tops, Some(name));
        }
        self.respond(workspace, world, name, &response);
        self.name_field(ui, workspace, world, name, row.text_rect(response.rect).with_max_x(response.rect.right()));
    }

    fn respond(&mut self, workspace: &mut Workspace, world: &World, name: &str, row: &Response) {
        let mut renames = row.double_clicked();
        Popup::context_menu(row).show(|ui| {
            if widgets::menu_button(ui, icons::SELECTION_ALL, "Select its entities").clicked() {
                workspace.tab.selection.set(world.layers.members(name));
            }
            if !world.tops.is_empty() && widgets::menu_button(ui, icons::SIGN_IN, "Move the selection here").clicked() {
                layers::move_to(workspace, &world.tops, Some(name));
            }
            renames |= widgets::menu_button(ui, icons::PENCIL_SIMPLE, "Rename the layer").clicked();
            if widgets::menu_button(ui, icons::TRASH, "Remove the layer, and keep its entities").clicked() {
                self.unfilled.remove(name);
                layers::remove(workspace, world, name);
            }
        });
        if renames {
            self.renaming =
                Some(Renaming { old: name.into(), text: name.into(), is_new: true, takes_selection: false });
        }
    }

    fn name_field(&mut self, ui: &mut Ui, workspace: &mut Workspace, world: &mut World, name: &str, rect: egui::Rect) {
        let Some(renaming) = self.renaming.as_mut().filter(|renaming| renaming.old == name) else { return };
        let Some(is_kept) = widgets::rename_field(ui, rect, &mut renaming.text, &mut renaming.is_new) else { return };
        let Some(Renaming { text, takes_selection, .. }) = self.renaming.take() else { return };
        let new = if text.trim().is_empty() { name } else { text.trim() };
        if !is_kept {
            if takes_selection {
                self.unfilled.remove(name);
            }
            return;
        }
        if self.unfilled.remove(name) {
            self.unfilled.insert(new.to_owned());
        }
        if takes_selection {
            layers::move_to(workspace, &world.tops, Some(new));
        } else {
            layers::rename(workspace, world, name, new);
        }
    }
}
