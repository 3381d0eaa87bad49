//! What field widgets share: where they are in the record, and a way to say what changed.

use egui::{Align, Align2, Id, Layout, Popup, Sense, Ui, UiBuilder, vec2};
use engine_core::Reflect;
use engine_core::document::RecordId;
use engine_core::reflect::{About, Name, Step, Value};
use rustc_hash::FxHashSet;

use crate::theme::{self, ROW_HEIGHT};
use crate::{Workspace, icons, widgets};

type Widget<'a> = Box<dyn Fn(&mut Ui, &mut Form, &About, &Value) + 'a>;

/// A program's own widgets, chosen by type.
#[derive(Default)]
pub struct Widgets<'a> {
    by_type: Vec<(Name, Widget<'a>)>,
    /// The dotted names of the fields that a prefab instance overrides.
    pub overridden: Vec<String>,
    /// One of those that the user wants back as the prefab has it, or with `true`, written to the prefab.
    pub chosen: std::cell::Cell<Option<(usize, bool)>>,
}

impl<'a> Widgets<'a> {
    /// `widget` shows every `T`, as rows of the form, and edits it with [`Form::change`].
    #[must_use]
    pub fn with<T: Reflect>(mut self, widget: impl Fn(&mut Ui, &mut Form, &About, T) + 'a) -> Self {
        let typed = move |ui: &mut Ui, form: &mut Form, about: &About, value: &Value| {
            widget(ui, form, about, T::from_value(value).unwrap_or_default());
        };
        self.by_type.push((T::schema().about.name, Box::new(typed)));
        self
    }

    pub(super) fn find(&self, name: &str) -> Option<&Widget<'a>> {
        self.by_type.iter().find(|(known, _)| known == name && !name.is_empty()).map(|(_, widget)| widget)
    }
}

/// All of a drag or of the typing so far.
pub struct Edit {
    pub owner: Id,
    pub label: Name,
    pub(super) path: Vec<Step>,
    pub(super) change: Box<dyn Fn(&Value) -> Value>,
}

pub struct Form<'a> {
    pub workspace: &'a mut Workspace,
    pub(super) widgets: &'a Widgets<'a>,
    mixed: &'a FxHashSet<Vec<Step>>,
    path: Vec<Step>,
    /// Of the row being shown. It names the undo step and the widget.
    pub(super) label: Name,
    depth: usize,
    pub(super) edit: Option<Edit>,
}

impl<'a> Form<'a> {
    pub(super) fn new(
        workspace: &'a mut Workspace,
        widgets: &'a Widgets<'a>,
        mixed: &'a FxHashSet<Vec<Step>>,
        path: Vec<Step>,
    ) -> Self {
        Self { workspace, widgets, mixed, path, label: Name::default(), depth: 0, edit: None }
    }

    pub(super) fn apply(self, ids: &[RecordId]) {
        if let Some(Edit { owner, label, path, change }) = self.edit {
            self.workspace.gesture(owner, &format!("Change {}", label.to_lowercase()), |tx| {
                for id in ids {
                    tx.edit(*id, &path, &change);
                }
                Ok(())
            });
        }
    }

    /// Whether the selected records differ in the value being shown, or in any part of it.
    pub fn is_mixed(&self) -> bool {
        self.mixed.iter().any(|path| path.starts_with(&self.path) || self.path.starts_with(path))
    }

    /// Whether they differ in what kind of value this is: its variant, its length, or being there at all.
    pub(super) fn differs_in_shape(&self) -> bool {
        self.mixed.contains(&self.path)
    }

    /// For a widget with no row of its own: what the undo step says was changed.
    pub fn name_step(&mut self, what: &str) {
        self.label = what.into();
    }

    /// Shows a part of the current value.
    pub fn inside<R>(&mut self, step: Step, show: impl FnOnce(&mut Self) -> R) -> R {
        self.path.push(step);
        let result = show(self);
        self.path.pop();
        result
    }

    /// Steps out to the value that holds the current one.
    pub(super) fn outside(&mut self, act: impl FnOnce(&mut Self)) {
        let step = self.path.pop();
        act(self);
        self.path.extend(step);
    }

    pub(super) fn indented(&mut self, show: impl FnOnce(&mut Self)) {
        self.depth += 1;
        show(self);
        self.depth -= 1;
    }

    /// Changes the current value in every selected record. Calls by one `owner` during a drag are one undo step.
    pub fn change<T: Reflect>(&mut self, owner: Id, change: impl Fn(&mut T) + 'static) {
        self.change_value(owner, move |stored| {
            let mut typed = T::from_value(stored).unwrap_or_default();
            let before = typed.to_value();
            change(&mut typed);
            stored.patched(&before, &typed.to_value())
        });
    }

    pub(super) fn change_value(&mut self, owner: Id, change: impl Fn(&Value) -> Value + 'static) {
        self.edit = Some(Edit { owner, label: self.label.clone(), path: self.path.clone(), change: Box::new(change) });
    }

    pub(super) fn set(&mut self, owner: Id, value: Value) {
        self.change_value(owner, move |_| value.clone());
    }

    /// A label with its tooltip, and `widget` beside it. With a `default`, the label's menu can reset the value.
    pub fn row(
        &mut self,
        ui: &mut Ui,
        about: &About,
        default: Option<&Value>,
        widget: impl FnOnce(&mut Ui, &mut Self),
    ) {
        let (id, colors, width) = (ui.id().with((&self.path, &about.name)), theme::palette(ui), ui.available_width());
        self.label = about.label.clone();
        let row = UiBuilder::new().id(id).layout(Layout::left_to_right(Align::Min));
        ui.scope_builder(row, |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let (rect, mut label) =
                ui.allocate_exact_size(vec2((width * 0.32).clamp(64.0, 170.0), ROW_HEIGHT), Sense::CLICK);
            let space = rect.with_min_x(rect.left() + self.depth as f32 * 10.0);
            let names: Option<Vec<_>> = self
                .path
                .iter()
                .map(|step| if let Step::Field(name) = step { Some(name.as_str()) } else { None })
                .collect();
            let overridden = names.filter(|_| !self.widgets.overridden.is_empty()).and_then(|names| {
                self.widgets.overridden.iter().position(|it| names.join(".") == *it || names[..1] == [it])
            });
            let color = if self.is_mixed() {
                colors.warning
            } else if overridden.is_some() {
                colors.accent
            } else {
                colors.weak.lerp_to_gamma(colors.text, 0.5)
            };
            overridden.map(|_| ui.painter().vline(rect.left() - 6.0, rect.y_range(), (3.0, colors.accent)));
            widgets::paint_text(ui, space, Align2::LEFT_CENTER, &about.label, color);
            let differs = if self.is_mixed() { "\nThe selected things differ in this." } else { "" };
            label =
                label.on_hover_text(format!("{}\n{}{differs}", about.label, about.doc).replace("\n\n", "\n").trim());
            if let Some(default) = default {
                Popup::context_menu(&label).show(|ui| {
                    if widgets::menu_button(ui, icons::ARROW_COUNTER_CLOCKWISE, "Reset").clicked() {
                        self.set(id, default.clone());
                    }
                    for (glyph, label, applies) in [
                        (icons::ARROW_U_UP_LEFT, "Revert to the prefab", false),
                        (icons::UPLOAD_SIMPLE, "Apply to the prefab", true),
                    ] {
                        if let Some(at) = overridden
                            && widgets::menu_button(ui, glyph, label).clicked()
                        {
                            self.widgets.chosen.set(Some((at, applies)));
                        }
                    }
                });
            }
            widget(ui, self);
        });
    }
}
