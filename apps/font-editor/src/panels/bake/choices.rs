//! The rows of the Bake form that offer what a typeface has: members, instances, axes, features and languages.

use std::rc::Rc;

use authoring::font::bake::{self, AxisRange, Description};
use egui::Ui;
use engine_core::Reflect;
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::document::RecordId;
use engine_core::font::{Axis, Bake};
use engine_core::reflect::{About, Hints, Step};
use shell::inspector::Form;
use shell::widgets::{self, Item, Number};
use shell::{icons, theme};

use super::descriptions::Descriptions;

/// The room beside a text field for the button that lists its choices.
const BUTTON_WIDTH: f32 = 27.0;

/// Each row is for the font itself, or for the style that the form is in.
#[derive(Clone, Copy)]
pub struct Choices<'a> {
    pub font: RecordId,
    pub settings: &'a Bake,
    pub descriptions: &'a Descriptions,
}

/// The settings that say which face is baked, each of which depends on those before it.
struct FaceSettings<'a> {
    typeface: &'a mut AssetRef,
    member: &'a mut String,
    instance: &'a mut String,
    axes: &'a mut Vec<Axis>,
}

fn style_number(form: &Form) -> Option<usize> {
    form.path().iter().find_map(|step| if let Step::Index(number) = step { Some(*number) } else { None })
}

impl Choices<'_> {
    /// The settings in effect where the form is, and what their typeface has.
    fn here(&self, form: &mut Form) -> (Bake, Option<Rc<Description>>) {
        let style = style_number(form).and_then(|number| self.settings.styles.get(number));
        let settings = style.map_or_else(|| self.settings.clone(), |style| self.settings.in_style(style));
        let description = self.descriptions.of(&settings, form.workspace);
        (settings, description)
    }

    fn change_face(&self, form: &mut Form, about: &About, change: impl FnOnce(FaceSettings)) {
        let style = style_number(form);
        let edit = |bake: &mut Bake| {
            let Bake { typeface, member, instance, axes, styles, .. } = bake;
            change(match style.and_then(|number| styles.get_mut(number)) {
                Some(style) => FaceSettings {
                    typeface: &mut style.typeface,
                    member: &mut style.member,
                    instance: &mut style.instance,
                    axes: &mut style.axes,
                },
                None => FaceSettings { typeface, member, instance, axes },
            });
        };
        form.workspace.edit(&format!("Change {}", about.label.to_lowercase()), |tx| tx.update(self.font, edit));
    }

    pub fn typeface(&self, ui: &mut Ui, form: &mut Form, about: &About, current: &AssetRef) {
        let unset = if style_number(form).is_some() { "The font's" } else { "None" };
        form.row(ui, about, None, |ui, form| {
            if let Some(picked) = form.asset_picker(ui, current, Some(AssetKind::Typeface), unset)
                && picked != *current
            {
                self.change_face(form, about, |face| {
                    *face.typeface = picked;
                    face.member.clear();
                    face.instance.clear();
                    face.axes.clear();
                });
            }
        });
    }

    pub fn member(&self, ui: &mut Ui, form: &mut Form, about: &About, current: &str) {
        let Some(description) = self.here(form).1 else { return };
        if description.members.len() < 2 {
            // It may still choose among the fonts of a fallback.
            if !current.is_empty() {
                form.row(ui, about, Some(&String::new().to_value()), |ui, form| {
                    text_field(ui, form, about, current, "")
                });
            }
            return;
        }
        form.row(ui, about, None, |ui, form| {
            let items: Vec<_> = description.members.iter().map(|name| Item::new(name)).collect();
            if let Some(chosen) = widgets::dropdown_field(ui, &about.label, &items, Some(description.member)) {
                self.change_face(form, about, |face| face.member.clone_from(&description.members[chosen]));
            }
        });
    }

    pub fn instance(&self, ui: &mut Ui, form: &mut Form, about: &About, current: &str) {
        let Some(description) = self.here(form).1 else { return };
        if description.instances.is_empty() && current.is_empty() {
            return;
        }
        let mut names = vec![""];
        names.extend(description.instances.iter().map(|instance| instance.name.as_str()));
        let position = names.iter().position(|name| name.eq_ignore_ascii_case(current));
        form.row(ui, about, None, |ui, form| {
            let items: Vec<_> =
                names.iter().map(|name| Item::new(if name.is_empty() { "The default" } else { name })).collect();
            if let Some(chosen) = widgets::dropdown_field(ui, &about.label, &items, position) {
                self.change_face(form, about, |face| {
                    names[chosen].clone_into(face.instance);
                    face.axes.clear();
                });
            }
        });
    }

    /// A slider for each of the typeface's axes, and for any other that has been set.
    pub fn axes(&self, ui: &mut Ui, form: &mut Form, own: &[Axis]) {
        let (settings, Some(description)) = self.here(form) else { return };
        let instance = description.instances.iter().find(|it| it.name.eq_ignore_ascii_case(&settings.instance));
        let in_effect = instance.iter().flat_map(|instance| &instance.axes).chain(&settings.axes);
        for AxisRange { tag, name, min, default, max } in &description.axes {
            let value = in_effect.clone().rfind(|axis| axis.tag == *tag).map_or(*default, |axis| axis.value);
            let hints = Hints { min: Some((*min).into()), max: Some((*max).into()), ..Hints::default() };
            let about = About::new(tag, name, &format!("The typeface's {tag} axis, from {min} to {max}."));
            axis_row(ui, form, &about, &hints, value, own);
        }
        for axis in own.iter().filter(|axis| description.axes.iter().all(|known| known.tag != axis.tag)) {
            let about = About::new(&axis.tag, &axis.tag, "The typeface has no such axis. Reset removes it.");
            axis_row(ui, form, &about, &Hints::default(), axis.value, own);
        }
    }

    pub fn features(&self, ui: &mut Ui, form: &mut Form, about: &About, current: &str) {
        let (settings, description) = self.here(form);
        let offered = description.as_ref().map_or(&[][..], |description| &description.features);
        let chosen = bake::parse_features(&settings.features).unwrap_or_default();
        let is_on = |feature: &bake::Feature| {
            chosen.iter().rfind(|(tag, _)| *tag == feature.tag).map_or(feature.is_default, |(_, value)| *value > 0)
        };
        let is_in_style = style_number(form).is_some();
        form.row(ui, about, Some(&String::new().to_value()), |ui, form| {
            let Some(button) = field_with_list(ui, form, about, current, "smcp, -liga", !offered.is_empty()) else {
                return;
            };
            let labels: Vec<_> = offered.iter().map(|feature| format!("{} ({})", feature.name, feature.tag)).collect();
            let list: Vec<_> =
                labels.iter().zip(offered).map(|(label, feature)| (label.as_str(), is_on(feature))).collect();
            if let Some(feature) = widgets::check_list(&button, &list).map(|number| &offered[number]) {
                let turns_on = !is_on(feature);
                let needs_word = is_in_style || turns_on != feature.is_default;
                let features = with_feature(current, &feature.tag, needs_word.then_some(turns_on));
                form.change(button.id, move |text: &mut String| text.clone_from(&features));
            }
        });
    }

    pub fn language(&self, ui: &mut Ui, form: &mut Form, about: &About, current: &str) {
        let description = self.here(form).1;
        let offered = description.as_ref().map_or(&[][..], |description| &description.languages);
        form.row(ui, about, Some(&String::new().to_value()), |ui, form| {
            let Some(button) = field_with_list(ui, form, about, current, "Any", !offered.is_empty()) else { return };
            let mut items = vec![Item::new("Any")];
            items.extend(offered.iter().map(|language| Item { shortcut: &language.tag, ..Item::new(&language.name) }));
            let position = items.iter().position(|item| item.shortcut == current);
            if let Some(chosen) = widgets::dropdown(&button, &items, position) {
                let tag = items[chosen].shortcut.to_owned();
                form.change(button.id, move |text: &mut String| text.clone_from(&tag));
            }
        });
    }
}

/// `about` is named by the axis's tag, and `own` are the axes that the form holds.
fn axis_row(ui: &mut Ui, form: &mut Form, about: &About, hints: &Hints, value: f32, own: &[Axis]) {
    let tag = about.name.to_string();
    let others: Vec<Axis> = own.iter().filter(|axis| axis.tag != tag).cloned().collect();
    form.row(ui, about, Some(&others.to_value()), |ui, form| {
        let field =
            Number { name: &about.label, value: value.into(), hints, is_whole: false, is_mixed: false, tint: None };
        let Some(edit) = field.show(ui, ui.available_width()) else { return };
        let value = edit.apply(edit.before) as f32;
        form.change(edit.owner, move |axes: &mut Vec<Axis>| match axes.iter_mut().rfind(|axis| axis.tag == tag) {
            Some(axis) => axis.value = value,
            None => axes.push(Axis { tag: tag.clone(), value }),
        });
    });
}

fn text_field(ui: &mut Ui, form: &mut Form, about: &About, current: &str, hint: &str) {
    let mut text = current.to_owned();
    let edit = egui::TextEdit::singleline(&mut text).hint_text(hint).desired_width(f32::INFINITY);
    let field = ui.add(edit.margin(egui::vec2(6.0, 3.5)));
    field.ctx.accesskit_node_builder(field.id, |node| node.set_label(about.label.as_str()));
    if field.changed() {
        form.change(field.id, move |stored: &mut String| stored.clone_from(&text));
    }
}

/// A text field, and with `has_list` the button beside it that drops the list down.
fn field_with_list(
    ui: &mut Ui,
    form: &mut Form,
    about: &About,
    current: &str,
    hint: &str,
    has_list: bool,
) -> Option<egui::Response> {
    let width = (ui.available_width() - if has_list { BUTTON_WIDTH } else { 0.0 }).max(20.0);
    ui.allocate_ui([width, theme::ROW_HEIGHT].into(), |ui| text_field(ui, form, about, current, hint));
    if !has_list {
        return None;
    }
    Some(widgets::tool(ui, icons::CARET_DOWN, &format!("Choose the {}", about.label.to_lowercase()), false))
}

/// The list with one feature switched on or off, or with `None` left out. The rest stays as it was typed.
fn with_feature(list: &str, tag: &str, is_on: Option<bool>) -> String {
    let is_about_tag = |word: &str| word.trim_start_matches(['+', '-']).split('=').next() == Some(tag);
    let words = list.split([',', ' ']).filter(|word| !word.is_empty() && !is_about_tag(word));
    let mut words: Vec<String> = words.map(str::to_owned).collect();
    words.extend(is_on.map(|is_on| if is_on { tag.to_owned() } else { format!("-{tag}") }));
    words.join(", ")
}
