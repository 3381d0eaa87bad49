//! The parameters with the preview's controls, the layers, and the modifiers of the whole character.

use egui::{Align, Button, Layout, Popup, Rect, Response, ScrollArea, Ui, UiBuilder, vec2};
use engine_core::animation::components::{Layer, ParameterKind};
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::Hierarchy;
use engine_core::reflect::Hints;
use shell::theme::ROW_HEIGHT;
use shell::widgets::{self, Number, Row};
use shell::{Workspace, icons, theme};
use viewport::gizmo::AXIS_COLORS;

use crate::actions::{NEW_MODIFIERS, NEW_PARAMETERS, parameter_icon};
use crate::canvas::Canvas;
use crate::muting::Switch;
use crate::ops::NodeKind;
use crate::player::Player;
use crate::rig::Rig;

const CONTROL_WIDTH: f32 = 78.0;
const SWITCHES_WIDTH: f32 = 2.0 * ROW_HEIGHT + 2.0;

pub fn show_parameters(ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &mut Player, canvas: &mut Canvas) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let memory = ui.id().with("revealed");
        let active = workspace.tab.selection.active();
        let revealed = ui.data(|data| data.get_temp::<Option<RecordId>>(memory)).flatten();
        let revealed = if revealed == active { revealed } else { None };
        let tops = top_records(workspace, rig);
        let mut lists = Lists { workspace, rig, player, canvas, revealed };
        lists.parameters(ui);
        lists.layers(ui, &tops);
        lists.modifiers(ui, &tops);
        ui.data_mut(|data| data.insert_temp(memory, lists.revealed));
    });
}

/// The records that have no parent, in order, with those of the graph that this one follows.
fn top_records(workspace: &Workspace, rig: &Rig) -> Vec<(RecordId, Record)> {
    let (document, ids): (&Document, Vec<_>) = match rig.graph.document() {
        Some(joined) if rig.original().is_some() => (joined, Hierarchy::new(joined).children(None).collect()),
        _ => (&workspace.tab.document, rig.hierarchy.children(None).collect()),
    };
    ids.into_iter().filter_map(|id| Some((id, document.record(id)?.clone()))).collect()
}

fn name_of(record: &Record) -> &str {
    if record.name().is_empty() { "Unnamed" } else { record.name() }
}

struct Lists<'a> {
    workspace: &'a mut Workspace,
    rig: &'a Rig,
    player: &'a mut Player,
    canvas: &'a mut Canvas,
    /// The active record, once its row has been scrolled into view.
    revealed: Option<RecordId>,
}

impl Lists<'_> {
    fn parameters(&mut self, ui: &mut Ui) {
        heading(ui, "Parameters", |ui| self.add_menu(ui, "Add a parameter", &NEW_PARAMETERS.map(|it| it.0.id)));
        let values = self.player.values();
        for (number, (id, name, kind)) in self.rig.graph.parameters().enumerate() {
            let is_vector = matches!(kind, ParameterKind::Vector { .. });
            let reserved = if is_vector { 0.0 } else { CONTROL_WIDTH };
            let rect = self.row(ui, id, Row { reserved, ..Row::new(parameter_icon(kind), name) }).rect;
            if is_vector {
                self.vector(ui, id, number, name);
                continue;
            }
            let value = values.iter().find(|it| it.0 == id).map_or(0.0, |it| it.1);
            let ui = &mut self.controls(ui, id, right_end(rect, CONTROL_WIDTH));
            if let Some(value) = control(ui, kind, value, &format!("Set {name}")) {
                self.player.set(id, value);
            }
        }
    }

    /// Its three numbers have a line of their own.
    fn vector(&mut self, ui: &mut Ui, id: RecordId, number: usize, name: &str) {
        let (_, line) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        let place = right_end(line, line.width() - 34.0);
        let ui = &mut self.controls(ui, id, place);
        let vector = self.player.shown().vector(number).unwrap_or_default();
        let hints = Hints { step: Some(0.01), ..Hints::default() };
        for (axis, letter) in ["X", "Y", "Z"].into_iter().enumerate() {
            let [red, green, blue] = AXIS_COLORS[axis];
            let field = Number {
                name: &format!("Set {name} {letter}"),
                value: vector[axis].into(),
                hints: &hints,
                is_whole: false,
                is_mixed: false,
                tint: Some(egui::Color32::from_rgb(red, green, blue)),
            };
            if let Some(edit) = field.show(ui, (place.width() - 4.0) / 3.0) {
                let mut changed = vector;
                changed[axis] = edit.apply(edit.before) as f32;
                self.player.set_vector(id, changed);
            }
        }
    }

    fn layers(&mut self, ui: &mut Ui, tops: &[(RecordId, Record)]) {
        heading(ui, "Layers", |ui| self.workspace.window.tool_button(ui, "add_layer"));
        let shown = self.player.shown();
        let playing: Vec<_> = shown.layer_ids().zip(shown.states().map(str::to_owned)).collect();
        let left_out = self.player.muting().left_out(shown);
        let open_layer = self.rig.hierarchy.lineage(self.canvas.open).last();
        for &(id, ref record) in tops.iter().filter(|(_, record)| record.has::<Layer>()) {
            let name = name_of(record);
            let is_own = self.is_own(id);
            let icon = match open_layer {
                _ if !is_own => icons::LINK,
                Some(open) if open == id => icons::CARET_RIGHT,
                _ => icons::STACK,
            };
            let number = playing.iter().position(|(layer, _)| *layer == id);
            let state = number.map_or("", |number| &playing[number].1);
            let row = Row {
                detail: if !is_own || self.rig.hierarchy.has_children(id) { state } else { "" },
                reserved: SWITCHES_WIDTH,
                is_faint: number.is_some_and(|number| left_out.contains(&number)),
                ..Row::new(icon, name)
            };
            let response = self.row(ui, id, row);
            if is_own && response.clicked() {
                self.canvas.open = id;
            }
            let ui = &mut self.controls(ui, id, right_end(response.rect, SWITCHES_WIDTH));
            self.switches(ui, id, name);
        }
    }

    fn switches(&mut self, ui: &mut Ui, layer: RecordId, name: &str) {
        ui.spacing_mut().button_padding.x = 2.0;
        for (switch, verb, effect) in [
            (Switch::Solo, "Solo", "The preview shows only the solo layers"),
            (Switch::Mute, "Mute", "The preview leaves this layer out"),
        ] {
            let button = Button::selectable(self.player.muting().is_on(layer, switch), &verb[..1]);
            let response = ui.add_sized([ROW_HEIGHT; 2], button).on_hover_text(format!("{verb}. {effect}"));
            widgets::name_widget(&response, egui::WidgetType::Button, &format!("{verb} {name}"));
            if response.clicked() {
                self.player.toggle_layer(layer, switch);
            }
        }
    }

    /// In the order in which they act.
    fn modifiers(&mut self, ui: &mut Ui, tops: &[(RecordId, Record)]) {
        heading(ui, "Whole character", |ui| self.add_menu(ui, "Add a modifier", &NEW_MODIFIERS.map(|it| it.0.id)));
        let mut is_empty = true;
        for &(id, ref record) in tops {
            let Some(kind) = NodeKind::of(record) else { continue };
            let plain_icon = if self.is_own(id) { kind.icon() } else { icons::LINK };
            let problems = self.rig.graph.problems.iter().filter(|problem| problem.record == Some(id));
            let fault = problems.map(|problem| problem.severity).min().map(|worst| theme::severity(ui, Some(worst)));
            let (icon, icon_color) = fault.unzip();
            self.row(ui, id, Row { icon_color, ..Row::new(icon.unwrap_or(plain_icon), name_of(record)) });
            is_empty = false;
        }
        if is_empty {
            Row { is_faint: true, indent: -18.0, ..Row::new("", "IK, feet, look-at and springs") }.show(ui);
        }
    }

    fn add_menu(&mut self, ui: &mut Ui, name: &str, actions: &[&'static str]) {
        Popup::menu(&widgets::tool(ui, icons::PLUS, name, false)).show(|ui| {
            for action in actions {
                self.workspace.menu_item(ui, action);
            }
        });
    }

    /// Room for controls that steer the preview, so that Delete after one of them must not take the selected state.
    fn controls(&mut self, ui: &mut Ui, id: RecordId, place: Rect) -> Ui {
        self.workspace.window.take_keys_on_press(ui, place);
        let builder = UiBuilder::new().id(egui::Id::new(("control", id))).max_rect(place);
        let mut ui = ui.new_child(builder.layout(Layout::left_to_right(Align::Min)));
        ui.spacing_mut().item_spacing.x = 2.0;
        ui
    }

    /// Whether a record is of this graph, and not of one that it follows.
    fn is_own(&self, id: RecordId) -> bool {
        self.workspace.tab.document.record(id).is_some()
    }

    fn row(&mut self, ui: &mut Ui, id: RecordId, row: Row) -> Response {
        let response = Row { is_selected: self.workspace.tab.selection.contains(id), ..row }.show(ui);
        if !self.is_own(id) {
            return response.on_hover_text("It is edited in the graph that this one follows");
        }
        if self.workspace.tab.selection.active() == Some(id) && self.revealed != Some(id) {
            response.scroll_to_me(None);
            self.revealed = Some(id);
        }
        if response.double_clicked() {
            self.canvas.rename(self.workspace, id);
        } else if response.clicked() || response.secondary_clicked() {
            self.workspace.tab.selection.set([id]);
        }
        Popup::context_menu(&response).show(|ui| {
            for action in ["rename", "move_earlier", "move_later", "delete"] {
                self.workspace.menu_item(ui, action);
            }
        });
        self.canvas.renaming().show(ui, self.workspace, id, row.text_rect(response.rect));
        response
    }
}

fn heading(ui: &mut Ui, title: &str, button: impl FnOnce(&mut Ui)) {
    widgets::toolbar(ui, |ui| {
        ui.label(theme::bold(title).weak());
        ui.with_layout(Layout::right_to_left(Align::Center), button);
    });
}

fn right_end(row: Rect, width: f32) -> Rect {
    Rect::from_min_max(row.right_top() - vec2(width + 6.0, 0.0), row.max - vec2(6.0, 0.0))
}

fn control(ui: &mut Ui, kind: ParameterKind, value: f32, name: &str) -> Option<f32> {
    let button = |ui: &mut Ui, text: &str| {
        let response = ui.add_sized([CONTROL_WIDTH, ROW_HEIGHT], Button::new(text).selected(value != 0.0));
        widgets::name_widget(&response, egui::WidgetType::Button, name);
        response.clicked()
    };
    match kind {
        ParameterKind::Trigger { .. } => button(ui, "Fire").then_some(1.0),
        ParameterKind::Bool { .. } => {
            button(ui, if value != 0.0 { "true" } else { "false" }).then_some(f32::from(value == 0.0))
        }
        _ => {
            super::number(ui, name, value, &Hints::default(), matches!(kind, ParameterKind::Int { .. }), CONTROL_WIDTH)
                .map(|edit| edit.apply(edit.before) as f32)
        }
    }
}
