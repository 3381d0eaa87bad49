//! The settings of one declared component, field or choice.

use authoring::rename::FIRST_CHOICE;
use authoring::search::Query;
use egui::style::ScrollAnimation;
use egui::{Color32, TextEdit, Ui};
use engine_core::Reflect;
use engine_core::declared::{Choice, Declaration, Declarations, Property, PropertyKind, Wrapper};
use engine_core::document::{Component, Record, RecordId, value_to_ron};
use engine_core::reflect::{About, Draw, Field, Fields, Kind, Ron, Schema, Value};
use shell::inspector::{Draft, Form};
use shell::{Workspace, icons, theme, widgets};

use super::DeclarationsPanel;

pub fn type_name(property: &Property) -> String {
    let schema = PropertyKind::schema();
    let value = property.kind.to_value();
    let own = value
        .as_variant()
        .and_then(|(name, _)| schema.variant(name))
        .map(|it| it.about.label.to_lowercase())
        .unwrap_or_default();
    property.inside.iter().rfold(own, |inner, wrapper| {
        if *wrapper == Wrapper::List { format!("list of {inner}") } else { format!("optional {inner}") }
    })
}

fn row(ui: &mut Ui, workspace: &mut Workspace, label: &str, show: impl FnOnce(&mut Ui)) {
    Form::detached(workspace, |form| form.row(ui, &About::new(label, label, ""), None, |ui, _| show(ui)));
}

impl DeclarationsPanel {
    pub(super) fn form(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let id = self.chosen;
        let Some((record, path)) =
            self.file.as_ref().and_then(|file| Some((file.document.record(id)?.clone(), file.path.clone())))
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
                (.., Some(own)) => self.choice(ui, workspace, own),
                _ => {}
            });
            if let Some(file) = &self.file {
                let mut declarations = Declarations::new(&file.document, &path);
                declarations.added_to(engine_core::document::Format::clone(&engine_core::level::format()));
                for problem in &declarations.problems {
                    ui.colored_label(theme::palette(ui).error, &problem.message);
                }
            }
            if let Some(name) = renamed {
                self.save(workspace);
                workspace.rename_declared(path, id, name);
            }
        });
    }

    /// Returns a new name when the typing ends.
    fn name_field(&mut self, ui: &mut Ui, name: &str) -> Option<String> {
        let id = egui::Id::new("declared name");
        let (mut text, is_new) = self.name.take().unwrap_or((name.to_owned(), false));
        let waits = is_new && !widgets::can_take_keyboard(ui);
        if is_new && !waits {
            widgets::keep_focus(ui, id, Some(&text));
        }
        let field =
            ui.add(TextEdit::singleline(&mut text).id(id).desired_width(f32::INFINITY).margin(egui::vec2(6.0, 3.5)));
        field.ctx.accesskit_node_builder(id, |node| node.set_label("Declared name"));
        if is_new {
            field.scroll_to_me_animation(None, ScrollAnimation::none());
        }
        let has_keyboard = ui.memory(|memory| memory.has_focus(id));
        let new = text.trim().replace(' ', "_");
        if has_keyboard || waits {
            self.name = Some((text, waits));
        }
        let is_confirmed = field.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape));
        (is_confirmed && new != name).then_some(new)
    }

    fn set<T: Component>(&mut self, workspace: &mut Workspace, new: T) {
        let id = self.chosen;
        self.edit(workspace, |tx, _| tx.update(id, |old| *old = new));
    }

    fn choice(&mut self, ui: &mut Ui, workspace: &mut Workspace, mut own: Choice) {
        if Draft::edit(ui, workspace, &mut own, &[]) {
            self.set(workspace, own);
        }
    }

    fn declaration(&mut self, ui: &mut Ui, workspace: &mut Workspace, old: Declaration) {
        let mut own = old.clone();
        row(ui, workspace, "Icon", |ui| {
            let mut tint = Color32::from_hex(&own.tint).unwrap_or(crate::components::declared::PLAIN_TINT);
            if widgets::color_button(ui, "Tint", &mut tint).on_hover_text("Its colour in the viewport").changed() {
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
            if let Some(icon) = picked {
                own.icon = icon;
            }
        });
        Draft::edit(ui, workspace, &mut own, &["icon", "tint"]);
        if own != old {
            self.set(workspace, own);
        }
    }

    fn property(&mut self, ui: &mut Ui, workspace: &mut Workspace, old: Property) {
        let mut own = old.clone();
        ui.push_id("type", |ui| {
            Draft::edit(
                ui,
                workspace,
                &mut own,
                &["inside", "default", "min", "max", "step", "unit", "draw", "label", "doc"],
            )
        });
        wrappers_row(ui, workspace, &mut own);
        if let Some(file) = &self.file
            && !matches!(old.kind, PropertyKind::Entity { .. })
        {
            let field = Declarations::new(&file.document, &file.path).field(self.chosen);
            if let Some(default) = default_row(ui, workspace, field) {
                own.default = default;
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
        if own != old {
            self.change_property(workspace, &old, own);
        }
    }

    /// A change of type resets what depended on the old one, and an enum gets its first choice.
    fn change_property(&mut self, workspace: &mut Workspace, old: &Property, mut own: Property) {
        let id = self.chosen;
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
            if needs_choice
                && hierarchy.children(Some(id)).all(|child| tx.document().component::<Choice>(child).is_none())
            {
                tx.insert(
                    RecordId::random(),
                    Record::default()
                        .with_name(FIRST_CHOICE)
                        .with_place(Some(id), "V")
                        .with_component(&Choice::default()),
                );
            }
            Ok(())
        });
    }
}

fn wrappers_row(ui: &mut Ui, workspace: &mut Workspace, own: &mut Property) {
    row(ui, workspace, "Holds", |ui| {
        ui.spacing_mut().item_spacing.x = 12.0;
        for (wrapper, label) in [(Wrapper::List, "A list"), (Wrapper::Option, "Optional")] {
            let mut is_on = own.inside.contains(&wrapper);
            if ui.checkbox(&mut is_on, label).changed() {
                own.inside.retain(|it| *it != wrapper);
                if is_on {
                    own.inside.insert(0, wrapper);
                }
            }
        }
    });
}

/// Edits a field's default as the only field of a struct. Returns it if it was changed.
fn default_row(ui: &mut Ui, workspace: &mut Workspace, mut field: Field) -> Option<Ron> {
    let schema = field.schema.clone();
    let before = Value::Struct(Fields::default().with("default", Some(field.default.clone())));
    field.about = About::new("default", "", "What it has until it is set.");
    field.default = schema.default.clone();
    let holder = Schema::unnamed(Kind::Struct(vec![field]), Value::Struct(Fields::default()));
    let mut value = before.clone();
    Draft::edit_value(ui, workspace, &holder, &mut value);
    if value == before {
        return None;
    }
    let default = value.as_fields().and_then(|fields| fields.get("default"));
    Some(Ron(default.map(|default| value_to_ron(default, Some(&schema))).unwrap_or_default().into()))
}
