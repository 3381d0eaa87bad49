//! The list of effects, with the settings of the one that is open.

use authoring::font::bake::looks;
use egui::{Align, Checkbox, Layout, Popup, Ui};
use engine_core::Reflect;
use engine_core::font::{Bake, BakeMode, EffectKind, GlyphEffect};
use engine_core::reflect::{Fields, Step};
use shell::inspector::{Form, Widgets};
use shell::{Workspace, icons, theme, widgets};

use super::target::Target;

#[derive(Default)]
pub struct Stack {
    /// The effect whose settings show.
    pub open: Option<usize>,
}

impl Stack {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, target: Target, settings: &Bake) {
        for (index, effect) in settings.effects.iter().enumerate() {
            ui.push_id(index, |ui| {
                let name = name_of(&settings.effects, index);
                ui.horizontal(|ui| {
                    self.heading(ui, workspace, target, settings, index, &name);
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        self.buttons(ui, workspace, target, index, settings.effects.len(), &name);
                    });
                });
                match looks::why_unusable(&effect.kind, settings.mode) {
                    Some(reason) if effect.enabled => {
                        ui.colored_label(theme::palette(ui).warning, format!("Left out, as {reason}."));
                    }
                    None if self.open == Some(index) => show_settings(ui, workspace, target, effect, index),
                    _ => {}
                }
            });
        }
        let has_room = settings.effects.len() < GlyphEffect::MAX_COUNT;
        let button = ui.add_enabled_ui(has_room, |ui| widgets::menu_button(ui, icons::PLUS, "Add an effect")).inner;
        let button = button.on_disabled_hover_text(format!("A look has at most {} effects", GlyphEffect::MAX_COUNT));
        if let Some(kind) = Popup::menu(&button).show(|ui| choose_kind(ui, settings.mode)).and_then(|menu| menu.inner) {
            let place = place_for(&kind, &settings.effects);
            target.edit(workspace, "Add an effect", |effects| effects.insert(place, kind.into()));
            self.open = Some(place);
        }
    }

    fn heading(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        target: Target,
        settings: &Bake,
        index: usize,
        name: &str,
    ) {
        let effect = &settings.effects[index];
        let mut is_on = effect.enabled;
        let switch = ui.add(Checkbox::without_text(&mut is_on));
        ui.ctx().accesskit_node_builder(switch.id, |node| node.set_label(format!("{name} is on")));
        if switch.changed() {
            let label = if is_on { "Switch an effect on" } else { "Switch an effect off" };
            target.edit(workspace, label, |effects| effects[index].enabled = is_on);
        }
        let is_open = self.open == Some(index);
        let caret = if is_open { icons::CARET_DOWN } else { icons::CARET_RIGHT };
        let reason = looks::why_unusable(&effect.kind, settings.mode);
        let button = ui.add_enabled_ui(reason.is_none(), |ui| widgets::flat_button(ui, caret, name, "Settings")).inner;
        if button.on_disabled_hover_text(not_in_this_mode(reason)).clicked() {
            self.open = if is_open { None } else { Some(index) };
        }
    }

    /// From the right.
    fn buttons(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        target: Target,
        index: usize,
        count: usize,
        name: &str,
    ) {
        ui.spacing_mut().item_spacing.x = 0.0;
        if widgets::tool(ui, icons::TRASH, &format!("Remove {name}"), false).clicked() {
            target.edit(workspace, "Remove an effect", |effects| _ = effects.remove(index));
            self.open = None;
        }
        let moves = [(icons::ARROW_DOWN, "down", index + 1), (icons::ARROW_UP, "up", index.wrapping_sub(1))];
        for (icon, way, other) in moves {
            let label = format!("Move {name} {way}");
            if ui.add_enabled_ui(other < count, |ui| widgets::tool(ui, icon, &label, false)).inner.clicked() {
                target.edit(workspace, "Move an effect", |effects| effects.swap(index, other));
                if self.open == Some(index) {
                    self.open = Some(other);
                } else if self.open == Some(other) {
                    self.open = Some(index);
                }
            }
        }
    }
}

/// The second of a kind is "Outline 2".
fn name_of(effects: &[GlyphEffect], index: usize) -> String {
    let kind = &effects[index].kind;
    let is_alike = |other: &&GlyphEffect| std::mem::discriminant(&other.kind) == std::mem::discriminant(kind);
    match effects[..index].iter().filter(is_alike).count() {
        0 => looks::label(kind),
        earlier => format!("{} {}", looks::label(kind), earlier + 1),
    }
}

fn not_in_this_mode(reason: Option<&str>) -> String {
    format!("Not in this font's mode, as {}", reason.unwrap_or_default())
}

fn choose_kind(ui: &mut Ui, mode: BakeMode) -> Option<EffectKind> {
    let engine_core::reflect::Kind::Enum(variants) = EffectKind::schema().kind else { return None };
    let mut chosen = None;
    for variant in variants.iter().filter(|variant| !variant.fields.is_empty()) {
        let kind = EffectKind::from_value(&variant.value(&Fields::default()))?;
        let reason = looks::why_unusable(&kind, mode);
        let button = ui.add_enabled(reason.is_none(), egui::Button::new(variant.about.label.as_str()));
        if button.on_hover_text(variant.about.doc.as_str()).on_disabled_hover_text(not_in_this_mode(reason)).clicked() {
            chosen = Some(kind);
        }
    }
    chosen
}

/// Where a new effect shows at once: a fill on the other fills, an outline outside the other outlines, and so on.
fn place_for(kind: &EffectKind, effects: &[GlyphEffect]) -> usize {
    let depth = |kind: &EffectKind| match kind {
        _ if kind.is_fill() => 1,
        _ if kind.is_on_letter() => 0,
        EffectKind::Outline { .. } | EffectKind::Extrusion { .. } => 2,
        _ => 3,
    };
    let goes_behind = |other: &GlyphEffect| depth(&other.kind) + usize::from(kind.is_on_letter()) <= depth(kind);
    effects.iter().rposition(goes_behind).map_or(0, |last| last + 1)
}

fn show_settings(ui: &mut Ui, workspace: &mut Workspace, target: Target, effect: &GlyphEffect, index: usize) {
    let kinds = EffectKind::schema();
    let value = effect.kind.to_value();
    let Some((name, values)) = value.as_variant() else { return };
    let Some(variant) = kinds.variant(name) else { return };
    let edit = Form::detached_with(workspace, &Widgets::default().with_curves(), |form| {
        form.inside(Step::Field("kind".into()), |form| {
            for field in &variant.fields {
                form.field(ui, field, values);
            }
        });
    });
    ui.separator();
    let Some(edit) = edit else { return };
    let change = |effects: &mut Vec<GlyphEffect>| {
        if let Some(effect) = effects.get_mut(index)
            && let Some(edited) = GlyphEffect::from_value(&edit.applied(&GlyphEffect::schema(), &effect.to_value()))
        {
            *effect = edited;
        }
    };
    let label = format!("Change the {}", variant.about.label.to_lowercase());
    workspace.gesture(edit.owner, &label, |tx| target.change(tx, change));
}
