//! The parameters with the preview's controls, and the layers.

use egui::{Align, Layout, Popup, Rect, Response, ScrollArea, Ui, UiBuilder, vec2};
use engine_core::animation::components::{Layer, Parameter, ParameterKind};
use engine_core::document::RecordId;
use engine_core::reflect::Hints;
use shell::widgets::{self, Row};
use shell::{Workspace, icons, theme};

use crate::actions::{NEW_PARAMETERS, parameter_icon};
use crate::canvas::Canvas;
use crate::player::Player;
use crate::rig::{self, Rig};

const CONTROL_WIDTH: f32 = 78.0;

pub fn show_parameters(ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, player: &mut Player, canvas: &mut Canvas) {
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        heading(ui, "Parameters", |ui| {
            Popup::menu(&widgets::tool(ui, icons::PLUS, "Add a parameter", false)).show(|ui| {
                for (name, ..) in NEW_PARAMETERS {
                    workspace.menu_item(ui, name.id);
                }
            });
        });
        let values = player.values();
        for (id, Parameter { kind }) in rig.children(&workspace.tab.document, None) {
            let rect = row(ui, workspace, canvas, id, parameter_icon(kind), "", CONTROL_WIDTH).rect;
            let place =
                Rect::from_min_max(rect.right_top() - vec2(CONTROL_WIDTH + 6.0, 0.0), rect.max - vec2(6.0, 0.0));
            let value = values.iter().find(|it| it.0 == id).map_or(0.0, |it| it.1);
            let name = format!("Set {}", rig::name(&workspace.tab.document, id));
            // The control steers the preview, so Delete after it must not take the selected state.
            workspace.window.take_keys_on_press(ui, place);
            let ui = &mut ui.new_child(UiBuilder::new().id(egui::Id::new(("control", id))).max_rect(place));
            if let Some(value) = control(ui, kind, value, &name) {
                player.set(id, value);
            }
        }
        heading(ui, "Layers", |ui| workspace.window.tool_button(ui, "add_layer"));
        let states: Vec<_> = player.shown().states().map(str::to_owned).collect();
        for (number, (id, _)) in rig.children::<Layer>(&workspace.tab.document, None).into_iter().enumerate() {
            let icon =
                if rig.hierarchy.lineage(canvas.open).last() == Some(id) { icons::CARET_RIGHT } else { icons::STACK };
            let state = if rig.hierarchy.has_children(id) { states.get(number) } else { None };
            if row(ui, workspace, canvas, id, icon, state.map_or("", String::as_str), 0.0).clicked() {
                canvas.open = id;
            }
        }
    });
}

fn heading(ui: &mut Ui, title: &str, button: impl FnOnce(&mut Ui)) {
    widgets::toolbar(ui, |ui| {
        ui.label(theme::bold(title).weak());
        ui.with_layout(Layout::right_to_left(Align::Center), button);
    });
}

fn row(
    ui: &mut Ui,
    workspace: &mut Workspace,
    canvas: &mut Canvas,
    id: RecordId,
    icon: &str,
    detail: &str,
    reserved: f32,
) -> Response {
    let name = rig::name(&workspace.tab.document, id);
    let row = Row { detail, reserved, is_selected: workspace.tab.selection.contains(id), ..Row::new(icon, &name) };
    let response = row.show(ui);
    if response.double_clicked() {
        canvas.rename(workspace, id);
    } else if response.clicked() || response.secondary_clicked() {
        workspace.tab.selection.set([id]);
    }
    Popup::context_menu(&response).show(|ui| {
        for id in ["rename", "move_earlier", "move_later", "delete"] {
            workspace.menu_item(ui, id);
        }
    });
    canvas.renaming().show(ui, workspace, id, row.text_rect(response.rect));
    response
}

fn control(ui: &mut Ui, kind: ParameterKind, value: f32, name: &str) -> Option<f32> {
    let button = |ui: &mut Ui, text: &str| {
        let response = ui.add_sized([CONTROL_WIDTH, theme::ROW_HEIGHT], egui::Button::new(text).selected(value != 0.0));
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
