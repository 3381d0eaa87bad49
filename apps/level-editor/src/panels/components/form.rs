//! The settings of one declared component, field or choice.

use authoring::search::Query;
use egui::{Color32, TextEdit, Ui};
use engine_core::Reflect;
use engine_core::declared::{Choice, Declaration, Declarations, Property, PropertyKind, Wrapper};
use engine_core::document::{Component, Record, RecordId, value_to_ron};
use engine_core::reflect::{About, Draw, Fields, Kind, Ron, Schema, Value};
use shell::inspector::{Draft, Form};
use shell::{Workspace, icons, theme, widgets};

use super::Components;

pub fn type_name(property: &Property) -> String {
    let (schema, value) = (PropertyKind::schema(), property.kind.to_value());
    let own = value
        .as_variant()
        .and_then(|(name, _)| schema.variant(name))
        .map(|it| it.about.label.to_lowercase())
        .unwrap_or_default();
    property.inside.iter().rfold(own, |inner, it| {
        if *it == Wrapper::List { format!("list of {inner}") } else { format!("optional {inner}") }
    })
}

fn row(ui: &mut Ui, workspace: &mut Workspace, label: &str, show: impl FnOnce(&mut Ui)) {
    Form::detached(workspace, |form| form.row(ui, &About::new(label, label, ""), None, |ui, _| show(ui)));
}

impl Components {
    pub(super) fn form(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let id = self.chosen;
        let Some((record, path)) =
            self.file.as_ref().and_then(|it| Some((it.document.record(id)?.clone(), it.path.clone())))
        else {
            return widgets::empty_state(
                ui,
                icons::PUZZLE_PIECE,
                "Declare your game's components here. They can then be added to any entity.",
            );
        };
        widgets::page(ui, |ui| {
            ui.set_max_width(520.0);
            let mut renamed = None;
            row(ui, workspace, "Name", |ui| renamed = self.name_field(ui, record.name()));
            ui.push_id(id, |ui| match (record.component(), record.component(), record.component::<Choice>()) {
                (Some(own), ..) => self.declaration(ui, workspace, own),
                (_, Some(own), _) => self.property(ui, workspace, own),
                (.., Some(mut own)) => _ = Draft::edit(ui, workspace, &mut own, &[]).then(|| self.set(workspace, own)),
                _ => {}
            });
            if let Some(file) = &self.file {
                let mut declarations = Declarations::new(&file.document, &path);
                declarations.added_to(engine_core::document::Format::clone(&engine_core::level::format()));
                declarations.problems.iter().for_each(|it| _ = ui.colored_label(theme::palette(ui).error, &it.message));
            }
            if let Some(name) = renamed {
                self.save(workspace);
                workspace.rename_declared(path, id, name);
            }
        });
    }

    /// Returns a new name when the typing ends.
    fn name_field(&mut self, ui: &mut Ui, name: &str) -> Option<String> {
        let (id, (mut text, is_new)) =
            (egui::Id::new("declared name"), self.name.take().unwrap_or((name.to_owned(), false)));
        let waits = is_new && !widgets::can_take_keyboard(ui);
        if is_new && !waits {
            widgets::keep_focus(ui, id, Some(&text));
        }
        let field =
            ui.add(TextEdit::singleline(&mut text).id(id).desired_width(f32::INFINITY).margin(egui::vec2(6.0, 3.5)));
        field.ctx.accesskit_node_builder(id, |node| node.set_label("Declared name"));
        let has_keyboard = ui.memory(|memory| memory.has_focus(id));
        self.name = (has_keyboard || waits).then(|| (text.clone(), waits));
        Some(text.trim().replace(' ', "_"))
            .filter(|new| field.lost_focus() && new != name && !ui.input(|input| input.key_pressed(egui::Key::Escape)))
    }

    fn set<T: Component>(&mut self, workspace: &mut Workspace, new: T) {
        let id = self.chosen;
        self.edit(workspace, |tx, _| tx.update(id, |old| *old = new));
    }

    fn declaration(&mut self, ui: &mut Ui, workspace: &mut Workspace, old: Declaration) {
        let mut own = old.clone();
        row(ui, workspace, "Icon", |ui| {
            let mut tint = Color32::from_hex(&own.tint).unwrap_or(crate::hints::tint(&f32::schema()));
            if egui::color_picker::color_edit_button_srgba(ui, &mut tint, egui::color_picker::Alpha::Opaque)
                .on_hover_text("Its colour in the viewport")
                .changed()
            {
                own.tint = tint.to_hex()[..7].to_owned();
            }
            let button = widgets::field_button(ui, theme::named_icon(&own.icon), &own.icon, Some(tint));
            widgets::name_widget(&button, egui::WidgetType::ComboBox, "Icon");
            let picked = widgets::picker(&button, "Search icons", |query| {
                let choice = |(name, icon): &(&str, &'static str)| widgets::Choice {
                    value: name.to_lowercase().replace('_', "-"),
                    icon,
                    label: name.to_lowercase().replace('_', " "),
                    detail: String::new(),
                };
                Query::best(icons::ICONS.iter().map(choice), |it| query.rank(&it.label))
            });
            own.icon = picked.unwrap_or(own.icon.clone());
        });
        Draft::edit(ui, workspace, &mut own, &["icon", "tint"]);
        if own != old {
            self.set(workspace, own);
        }
    }

    fn property(&mut self, ui: &mut Ui, workspace: &mut Workspace, old: Property) {
        let (mut own, id) = (old.clone(), self.chosen);
        ui.push_id("type", |ui| {
            Draft::edit(
                ui,
                workspace,
                &mut own,
                &["inside", "default", "min", "max", "step", "unit", "draw", "label", "doc"],
            )
        });
        row(ui, workspace, "Holds", |ui| {
            ui.spacing_mut().item_spacing.x = 12.0;
            for (wrapper, label) in [(Wrapper::List, "A list"), (Wrapper::Option, "Optional")] {
                let mut is_on = own.inside.contains(&wrapper);
                if ui.checkbox(&mut is_on, label).changed() {
                    own.inside.retain(|it| *it != wrapper);
                    own.inside.splice(..0, is_on.then_some(wrapper));
                }
            }
        });
        if let Some(file) = self.file.as_ref().filter(|_| !matches!(old.kind, PropertyKind::Entity { .. })) {
            let mut field = Declarations::new(&file.document, &file.path).field(id);
            let (mut value, inner) =
                (Value::Struct(Fields::default().with("default", Some(field.default.clone()))), field.schema.clone());
            (field.about, field.default) =
                (About::new("default", "", "What it has until it is set."), inner.default.clone());
            let (before, holder) =
                (value.clone(), Schema::unnamed(Kind::Struct(vec![field]), Value::Struct(Fields::default())));
            Draft::edit_value(ui, workspace, &holder, &mut value);
            if value != before {
                own.default = Ron(value
                    .as_fields()
                    .and_then(|it| it.get("default"))
                    .map(|it| value_to_ron(it, Some(&inner)))
                    .unwrap_or_default()
                    .into());
            }
        }
        let is_number = matches!(
            own.kind,
            PropertyKind::Float | PropertyKind::Int | PropertyKind::Vec2 | PropertyKind::Vec3 | PropertyKind::Vec4
        );
        let can_draw = matches!(own.kind, PropertyKind::Float | PropertyKind::Vec3 | PropertyKind::Entity { .. });
        let unused = [
            &["kind", "inside", "default"][..],
            if is_number { &[] } else { &["min", "max", "step", "unit"] },
            if can_draw { &[] } else { &["draw"] },
        ];
        Draft::edit(ui, workspace, &mut own, &unused.concat());
        if own == old {
            return;
        }
        let is_retyped = std::mem::discriminant(&own.kind) != std::mem::discriminant(&old.kind);
        if is_retyped || own.inside != old.inside {
            own.default = Ron::default();
        }
        if is_retyped {
            own.draw = if let PropertyKind::Entity { .. } = own.kind { Draw::Arrow } else { Draw::Nothing };
        }
        let needs_choice = matches!(own.kind, PropertyKind::Enum | PropertyKind::Flags);
        self.set(workspace, own);
        self.edit(workspace, |tx, hierarchy| {
            if needs_choice && hierarchy.children(Some(id)).all(|it| tx.document().component::<Choice>(it).is_none()) {
                tx.insert(
                    RecordId::random(),
                    Record::default().with_name("First").with_place(Some(id), "V").with_component(&Choice::default()),
                );
            }
            Ok(())
        });
    }
}
