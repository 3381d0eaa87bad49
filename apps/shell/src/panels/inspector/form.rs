//! What field widgets share: where they are in the record, and a way to say what changed.

use egui::{Align, Align2, Id, Layout, Popup, Sense, Ui, UiBuilder, vec2};
use engine_core::Reflect;
use engine_core::document::{Component, RecordId};
use engine_core::reflect::{About, Name, Step, Value};
use rustc_hash::FxHashSet;

use crate::theme::{self, ROW_HEIGHT};
use crate::{Workspace, icons, widgets};

type Widget<'a> = Box<dyn Fn(&mut Ui, &mut Form, &About, &Value) + 'a>;
type RecordPicker<'a> = Box<dyn Fn(&mut Ui, &mut Form, RecordId) + 'a>;
type Footer<'a> = &'a dyn Fn(&mut Ui, &mut Workspace);

/// A program's own widgets, chosen by type or by field.
#[derive(Default)]
pub struct Widgets<'a> {
    by_type: Vec<(Name, Widget<'a>)>,
    by_path: Vec<(Vec<Step>, Widget<'a>)>,
    /// By the names of a list, and of a field of its items.
    by_item_field: Vec<([Step; 2], Widget<'a>)>,
    pub(super) record_picker: Option<RecordPicker<'a>>,
    /// In points, for a form whose labels need more than their usual share.
    min_label_width: f32,
    /// What is shown below the components.
    pub footer: Option<Footer<'a>>,
    /// The dotted names of the fields that a prefab instance overrides.
    pub overridden: Vec<String>,
    /// The index in `overridden` that the user chose, and whether to apply it to the prefab or else revert it.
    pub chosen: std::cell::Cell<Option<(usize, bool)>>,
}

fn untyped<'a, T: Reflect>(widget: impl Fn(&mut Ui, &mut Form, &About, T) + 'a) -> Widget<'a> {
    Box::new(move |ui, form, about, value| widget(ui, form, about, T::from_value(value).unwrap_or_default()))
}

impl<'a> Widgets<'a> {
    /// `widget` shows every `T`, as rows of the form, and edits it with [`Form::change`].
    #[must_use]
    pub fn with<T: Reflect>(mut self, widget: impl Fn(&mut Ui, &mut Form, &About, T) + 'a) -> Self {
        self.by_type.push((T::schema().about.name, untyped(widget)));
        self
    }

    /// As [`Self::with`], for one field of a component alone.
    #[must_use]
    pub fn with_field<C: Component, T: Reflect>(
        mut self,
        field: &str,
        widget: impl Fn(&mut Ui, &mut Form, &About, T) + 'a,
    ) -> Self {
        self.by_path.push((vec![Step::Field(C::NAME.into()), Step::Field(field.into())], untyped(widget)));
        self
    }

    /// As [`Self::with`], for one field of a struct that is edited as a draft.
    #[must_use]
    pub fn with_draft_field<T: Reflect>(
        mut self,
        field: &str,
        widget: impl Fn(&mut Ui, &mut Form, &About, T) + 'a,
    ) -> Self {
        self.by_path.push((vec![Step::Field(field.into())], untyped(widget)));
        self
    }

    /// As [`Self::with_draft_field`], for one field of each item in a list.
    #[must_use]
    pub fn with_item_field<T: Reflect>(
        mut self,
        list: &str,
        field: &str,
        widget: impl Fn(&mut Ui, &mut Form, &About, T) + 'a,
    ) -> Self {
        self.by_item_field.push(([Step::Field(list.into()), Step::Field(field.into())], untyped(widget)));
        self
    }

    /// `picker` stands beside the label of every field that names a record. [`Form::path`] says which field that is.
    #[must_use]
    pub fn with_record_picker(self, picker: impl Fn(&mut Ui, &mut Form, RecordId) + 'a) -> Self {
        Self { record_picker: Some(Box::new(picker)), ..self }
    }

    /// Gives labels this many points, or half of a row if that is less.
    #[must_use]
    pub fn with_label_width(self, min_label_width: f32) -> Self {
        Self { min_label_width, ..self }
    }

    pub(super) fn find(&self, name: &str) -> Option<&Widget<'a>> {
        if name.is_empty() {
            return None;
        }
        self.by_type.iter().find(|(known, _)| known == name).map(|(_, widget)| widget)
    }
}

/// The whole of a drag, or of the typing so far.
pub struct Edit {
    pub owner: Id,
    pub label: Name,
    pub(super) path: Vec<Step>,
    pub(super) change: Box<dyn Fn(&Value) -> Value>,
}

/// Lays out rows of fields, and keeps the edit that one of them made.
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

    /// The program's own widget for the value being shown, whose type has this name.
    pub(super) fn own_widget(&self, type_name: &str) -> Option<&'a Widget<'a>> {
        for ([list, field], widget) in &self.widgets.by_item_field {
            if matches!(&self.path[..], [.., first, _, last] if first == list && last == field) {
                return Some(widget);
            }
        }
        let for_field = self.widgets.by_path.iter().find(|(path, _)| self.path == *path);
        for_field.map(|(_, widget)| widget).or_else(|| self.widgets.find(type_name))
    }

    /// Where the value being shown lies in its record.
    pub fn path(&self) -> &[Step] {
        &self.path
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
        let id = ui.id().with((&self.path, &about.name));
        let least_width = self.widgets.min_label_width.min(ui.available_width() / 2.0);
        let label_width = (ui.available_width() * 0.32).clamp(64.0, 170.0).max(least_width);
        self.label = about.label.clone();
        let row = UiBuilder::new().id(id).layout(Layout::left_to_right(Align::Min));
        ui.scope_builder(row, |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let overridden = self.override_index();
            let label = self.row_label(ui, about, label_width, overridden.is_some());
            if let Some(default) = default {
                Popup::context_menu(&label).show(|ui| self.label_menu(ui, id, default, overridden));
            }
            widget(ui, self);
        });
    }

    /// Where the current field, or its whole component, is among those that a prefab instance overrides.
    fn override_index(&self) -> Option<usize> {
        if self.widgets.overridden.is_empty() {
            return None;
        }
        let mut names = Vec::new();
        for step in &self.path {
            let Step::Field(name) = step else { return None };
            names.push(name.as_str());
        }
        let component = *names.first()?;
        let dotted = names.join(".");
        self.widgets.overridden.iter().position(|name| *name == dotted || name == component)
    }

    fn row_label(&self, ui: &mut Ui, about: &About, width: f32, is_overridden: bool) -> egui::Response {
        let (rect, label) = ui.allocate_exact_size(vec2(width, ROW_HEIGHT), Sense::CLICK);
        let colors = theme::palette(ui);
        let is_mixed = self.is_mixed();
        let color = if is_mixed {
            colors.warning
        } else if is_overridden {
            colors.accent
        } else {
            colors.weak.lerp_to_gamma(colors.text, 0.5)
        };
        if is_overridden {
            ui.painter().vline(rect.left() - 6.0, rect.y_range(), (3.0, colors.accent));
        }
        let space = rect.with_min_x(rect.left() + self.depth as f32 * 10.0);
        widgets::paint_text(ui, space, Align2::LEFT_CENTER, &about.label, color);
        let differs = if is_mixed { "\nThe selected things differ in this." } else { "" };
        let tooltip = format!("{}\n{}{differs}", about.label, about.doc).replace("\n\n", "\n");
        label.on_hover_text(tooltip.trim())
    }

    fn label_menu(&mut self, ui: &mut Ui, owner: Id, default: &Value, overridden: Option<usize>) {
        if widgets::menu_button(ui, icons::ARROW_COUNTER_CLOCKWISE, "Reset").clicked() {
            self.set(owner, default.clone());
        }
        let Some(index) = overridden else { return };
        if widgets::menu_button(ui, icons::ARROW_U_UP_LEFT, "Revert to the prefab").clicked() {
            self.widgets.chosen.set(Some((index, false)));
        }
        if widgets::menu_button(ui, icons::UPLOAD_SIMPLE, "Apply to the prefab").clicked() {
            self.widgets.chosen.set(Some((index, true)));
        }
    }
}
