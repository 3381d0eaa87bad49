//! A component's collapsing section, and its menu.

use egui::{Align2, Frame, Margin, Popup, Rect, Sense, Ui, vec2};
use engine_core::document::{Record, RecordId, value_from_ron, value_to_ron};
use engine_core::reflect::{About, Field, Name, Step, Value};
use rustc_hash::FxHashSet;

use super::{Form, Inspector, Widgets, values};
use crate::widgets::{self, menu_button};
use crate::{Workspace, icons, theme};

fn set_all(workspace: &mut Workspace, label: &str, ids: &[RecordId], name: &str, value: Option<&Value>) {
    workspace
        .edit(label, |tx| ids.iter().try_for_each(|id| tx.change(*id, |record| record.with(name, value.cloned()))));
}

/// Gives the selection the component in `text`, as another window copied it. Returns whether `text` was a component.
pub fn paste_component(workspace: &mut Workspace, text: &str) -> bool {
    let format = workspace.tab.document.format().clone();
    let Some((name, ron)) = text.split_once(':') else { return false };
    let Some(field) = format.components().find(|field| field.about.name == name.trim()) else { return false };
    let Some(value) = value_from_ron(ron.trim(), &field.schema) else { return false };
    let ids: Vec<_> = workspace.tab.selection.ids().collect();
    set_all(workspace, &format!("Paste {}", field.about.label), &ids, &field.about.name, Some(&value));
    true
}

impl Inspector {
    pub(super) fn component(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        record: &Record,
        ids: &[RecordId],
        name: &Name,
        widgets: &Widgets,
    ) {
        let format = workspace.tab.document.format().clone();
        let Some(value) = record.get(name) else { return };
        let field = Field::find(format.record().fields(), name);
        let unknown = About::new(name, name, "No schema describes this, so it is kept as it was written.");
        let about = field.map_or(&unknown, |field| &field.about);
        let glyph = field.map_or(icons::QUESTION, |field| theme::named_icon(&field.schema.icon));
        let is_open = if self.is_fixed {
            heading(ui, about, glyph, true).0
        } else {
            heading_with_menu(ui, about, glyph, field.is_some(), &mut |ui| {
                self.menu(ui, workspace, ids, about, field, value)
            })
        };
        if !is_open {
            return;
        }
        Frame::new().inner_margin(Margin { left: 10, right: 8, top: 2, bottom: 6 }).show(ui, |ui| {
            let mut form = Form::new(workspace, widgets, &self.survey.mixed, vec![Step::Field(name.clone())]);
            ui.scope_builder(egui::UiBuilder::new().id(ui.id().with(name)), |ui| match field {
                Some(field) => values::contents(ui, &mut form, field, value),
                None => values::raw(ui, value),
            });
            form.apply(ids);
        });
    }

    fn menu(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        ids: &[RecordId],
        about: &About,
        field: Option<&Field>,
        value: &Value,
    ) {
        let About { name, label, .. } = about;
        if let Some(field) = field
            && menu_button(ui, icons::ARROW_COUNTER_CLOCKWISE, "Reset").clicked()
        {
            set_all(workspace, &format!("Reset {label}"), ids, name, Some(&field.default));
        }
        if menu_button(ui, icons::COPY, "Copy component").clicked() {
            ui.ctx().copy_text(format!("{name}: {}", value_to_ron(value, field.map(|field| &field.schema))));
            self.copied = Some((name.clone(), value.clone()));
        }
        if let Some((name, value)) = &self.copied
            && menu_button(ui, icons::CLIPBOARD, &format!("Paste {name}")).clicked()
        {
            set_all(workspace, &format!("Paste {name}"), ids, name, Some(value));
        }
        ui.separator();
        if menu_button(ui, icons::TRASH, "Remove component").clicked() {
            set_all(workspace, &format!("Remove {label}"), ids, name, None);
        }
    }
}

/// The fields of one record's component, whatever is selected.
pub fn show_component(ui: &mut Ui, workspace: &mut Workspace, id: RecordId, name: &str) {
    show_component_with(ui, workspace, id, name, &Widgets::default(), &[]);
}

/// As [`show_component`], with widgets of the caller's own, and without some fields.
pub fn show_component_with(
    ui: &mut Ui,
    workspace: &mut Workspace,
    id: RecordId,
    name: &str,
    widgets: &Widgets,
    left_out: &[&str],
) {
    let format = workspace.tab.document.format().clone();
    let value = workspace.tab.document.record(id).and_then(|record| record.get(name)).cloned();
    if let Some((field, value)) = Field::find(format.record().fields(), name).zip(value) {
        let mut shown = field.clone();
        shown.schema = shown.schema.hiding(left_out);
        let mixed = FxHashSet::default();
        let mut form = Form::new(workspace, widgets, &mixed, vec![Step::Field(name.into())]);
        values::contents(ui, &mut form, &shown, &value);
        form.apply(&[id]);
    }
}

/// A heading like a component's, with no menu. Returns whether it is open.
pub fn section(ui: &mut Ui, title: &str, glyph: &str) -> bool {
    heading(ui, &About::new(title, title, ""), glyph, true).0
}

/// As [`section`], for one that is folded until it is used or opened. A folded one that is in use has a dot.
pub fn optional_section(ui: &mut Ui, about: &About, glyph: &str, is_used: bool) -> bool {
    let was_used = egui::Id::new(("section in use", &about.name));
    ui.data_mut(|data| {
        if is_used && data.get_temp(was_used) != Some(true) {
            data.insert_temp(egui::Id::new(("component", &about.name)), true);
        }
        data.insert_temp(was_used, is_used);
    });
    let (is_open, response) = heading(ui, about, glyph, false);
    if is_used && !is_open {
        ui.painter().circle_filled(response.rect.right_center() - vec2(16.0, 0.0), 3.0, theme::palette(ui).accent);
    }
    is_open
}

/// Returns whether the section is open.
fn heading_with_menu(
    ui: &mut Ui,
    about: &About,
    glyph: &str,
    starts_open: bool,
    menu: &mut dyn FnMut(&mut Ui),
) -> bool {
    let (is_open, response) = heading(ui, about, glyph, starts_open);
    let place = Rect::from_center_size(response.rect.right_center() - vec2(18.0, 0.0), vec2(24.0, 22.0));
    let dots =
        ui.place(place, |ui: &mut Ui| widgets::tool(ui, icons::DOTS_THREE, &format!("{} menu", about.label), false));
    Popup::menu(&dots).show(&mut *menu);
    Popup::context_menu(&response).show(menu);
    is_open
}

/// The bar that opens and closes a section. Returns whether that is open, and the bar's response.
fn heading(ui: &mut Ui, about: &About, glyph: &str, starts_open: bool) -> (bool, egui::Response) {
    let id = egui::Id::new(("component", &about.name));
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 26.0));
    let mut response = ui.interact(rect, id, Sense::CLICK);
    widgets::name_widget(&response, egui::WidgetType::CollapsingHeader, &about.label);
    let was_open = ui.data(|data| data.get_temp::<bool>(id)).unwrap_or(starts_open);
    let is_open = if response.clicked() { !was_open } else { was_open };
    ui.data_mut(|data| data.insert_temp(id, is_open));

    let colors = theme::palette(ui);
    let painter = ui.painter();
    let at = |x: f32| rect.left_center() + vec2(x, 0.0);
    painter.rect_filled(rect, 0.0, colors.raised);
    let caret = if is_open { icons::CARET_DOWN } else { icons::CARET_RIGHT };
    painter.text(at(13.0), Align2::CENTER_CENTER, caret, theme::icon_font(11.0), colors.weak);
    painter.text(at(31.0), Align2::CENTER_CENTER, glyph, theme::icon_font(15.0), colors.accent);
    painter.text(at(45.0), Align2::LEFT_CENTER, &about.label, theme::bold_font(), colors.text);
    if !about.doc.is_empty() {
        response = response.on_hover_text(about.doc.as_str());
    }
    (is_open, response)
}
