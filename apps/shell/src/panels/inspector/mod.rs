//! Shows and edits the selected records, wholly from their schemas.

mod collider;
mod color;
mod components;
mod curves;
mod draft;
mod form;
mod model_pickers;
mod references;
mod values;

use authoring::search::Query;
pub use collider::collider_rows;
pub use components::{optional_section, paste_component, section, show_component, show_component_with};
pub use draft::Draft;
use egui::{Frame, Margin, ScrollArea, Ui};
use engine_core::document::{Component, Record, RecordId};
use engine_core::level::Environment;
use engine_core::reflect::{Field, Name, Step, Value};
use engine_core::text::counted;
pub use form::{Form, Widgets};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::widgets::{self, Choice};
use crate::{Workspace, icons, theme};

/// How the selected records compare with the active one.
#[derive(Default)]
struct Survey {
    /// Of the document and of the selection, when this was made.
    revisions: Option<(u64, u64)>,
    /// How many have each component.
    counts: FxHashMap<Name, usize>,
    /// The paths of the values that they differ in.
    mixed: FxHashSet<Vec<Step>>,
}

#[derive(Default)]
pub struct Inspector {
    survey: Survey,
    copied: Option<(Name, Value)>,
    /// A record's components define what it is, so none can be added or removed.
    is_fixed: bool,
}

impl Survey {
    fn update(&mut self, workspace: &Workspace, active: &Record) {
        let document = &workspace.tab.document;
        let selection = &workspace.tab.selection;
        let revisions = Some((document.revision(), selection.revision()));
        if self.revisions == revisions {
            return;
        }
        *self = Self { revisions, ..Self::default() };
        let schema = document.format().record();
        let shown = Value::Struct(active.clone());
        let mut path = Vec::new();
        for record in selection.ids().filter_map(|id| document.record(id)) {
            for (name, _) in record.iter() {
                *self.counts.entry(name.clone()).or_default() += 1;
            }
            schema.differences(&shown, &Value::Struct(record.clone()), &mut path, &mut |path| {
                if !self.mixed.contains(path) {
                    self.mixed.insert(path.to_vec());
                }
            });
        }
    }
}

fn active_record(workspace: &Workspace) -> Option<(RecordId, Record)> {
    let id = workspace.tab.selection.active()?;
    let record = workspace.tab.document.record(id)?;
    Some((id, record.clone()))
}

fn has_visible_fields(component: &Field) -> bool {
    component.schema.fields().iter().any(|field| !field.hints.hidden)
}

impl Inspector {
    /// The selection's name and components. `noun` is what a record is called.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, noun: &str, widgets: &Widgets) {
        let Some((_, record)) = active_record(workspace) else {
            return widgets::empty_state(ui, icons::CURSOR_CLICK, "Select something to see its components.");
        };
        self.survey.update(workspace, &record);
        let ids: Vec<RecordId> = workspace.tab.selection.ids().collect();
        if workspace.tab.document.is_read_only() {
            ui.disable();
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            Frame::new().inner_margin(Margin::same(8)).show(ui, |ui| self.heading(ui, workspace, &record, &ids, noun));
            let format = workspace.tab.document.format().clone();
            let known = format.components().map(|field| &field.about.name);
            let unknown = record.iter().map(|(name, _)| name).filter(|name| {
                format.is_component(name) && format.record().fields().iter().all(|field| field.about.name != **name)
            });
            let (shared, partial): (Vec<_>, Vec<_>) = known
                .chain(unknown)
                .filter(|name| self.survey.counts.contains_key(*name))
                .partition(|name| self.survey.counts[*name] == ids.len());
            for name in shared {
                self.component(ui, workspace, &record, &ids, name, widgets);
            }
            Frame::new().inner_margin(Margin::same(8)).show(ui, |ui| {
                if !partial.is_empty() {
                    let names: Vec<&str> = partial.iter().map(|name| format.name_in_files(name)).collect();
                    ui.weak(format!("Only some have: {}", names.join(", ")));
                }
                if let Some(footer) = widgets.footer {
                    footer(ui, workspace);
                }
                self.add_button(ui, workspace, &ids);
            });
        });
    }

    /// As [`Self::show`], but no component can be added or removed. A `title` takes the place of the name field, and
    /// an empty one takes no room.
    /// When one record is selected, the components of the records in `also` follow its own.
    pub fn show_fixed(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        title: Option<&str>,
        also: &[RecordId],
        widgets: &Widgets,
    ) {
        let Some((active, record)) = active_record(workspace) else { return };
        self.is_fixed = true;
        self.survey.update(workspace, &record);
        let ids: Vec<RecordId> = workspace.tab.selection.ids().collect();
        let format = workspace.tab.document.format().clone();
        if workspace.tab.document.is_read_only() {
            ui.disable();
        }
        ScrollArea::vertical().id_salt(active).auto_shrink(false).show(ui, |ui| {
            let frame = Frame::new().inner_margin(Margin::same(8));
            match title {
                Some("") => {}
                Some(title) => _ = frame.show(ui, |ui| ui.label(theme::bold(title))),
                None => _ = frame.show(ui, |ui| self.heading(ui, workspace, &record, &ids, "item")),
            }
            let mut shown = vec![(ids.clone(), record)];
            if ids.len() == 1 {
                for id in also {
                    if let Some(other) = workspace.tab.document.record(*id) {
                        shown.push((vec![*id], other.clone()));
                    }
                }
            }
            for (ids, record) in shown {
                for field in format.components().filter(|field| has_visible_fields(field)) {
                    if ids.len() == 1 || self.survey.counts.get(&field.about.name) == Some(&ids.len()) {
                        self.component(ui, workspace, &record, &ids, &field.about.name, widgets);
                    }
                }
            }
        });
    }

    fn heading(&self, ui: &mut Ui, workspace: &mut Workspace, record: &Record, ids: &[RecordId], noun: &str) {
        let is_mixed = self.survey.mixed.contains(&vec![Step::Field("name".into())]);
        let mut name = if is_mixed { String::new() } else { record.name().to_owned() };
        let hint = if ids.len() > 1 { counted(ids.len(), noun) } else { "Name".to_owned() };
        let response = widgets::text_field(ui, &mut name, false, |edit| {
            edit.hint_text(hint).desired_width(f32::INFINITY).margin(6)
        });
        response.ctx.accesskit_node_builder(response.id, |node| node.set_label("Name"));
        if response.changed() {
            workspace.gesture(response.id, "Rename", |tx| {
                ids.iter().try_for_each(|id| tx.change(*id, |old| old.with_name(&name)))
            });
        }
    }

    fn add_button(&self, ui: &mut Ui, workspace: &mut Workspace, ids: &[RecordId]) {
        let format = workspace.tab.document.format().clone();
        let label = (egui::Atom::grow(), theme::icon(icons::PLUS), "Add component", egui::Atom::grow());
        let button = ui.add_sized([ui.available_width(), 26.0], egui::Button::new(label));
        widgets::name_widget(&button, egui::WidgetType::Button, "Add component");
        let chosen = widgets::picker(&button, "Search components", |query| {
            let lacking =
                format.components().filter(|field| self.survey.counts.get(&field.about.name) != Some(&ids.len()));
            let choices =
                Query::best(lacking, |field| query.rank(&field.about.label)).into_iter().map(|field| Choice {
                    value: field,
                    icon: theme::named_icon(&field.schema.icon),
                    label: field.about.label.to_string(),
                    detail: field.about.doc.to_string(),
                });
            choices.collect()
        });
        if let Some(field) = chosen {
            let with_component = |old: &Record| {
                if field.about.name == Environment::NAME && !old.has::<Environment>() {
                    return old.with_component(&Environment::with_effects());
                }
                old.with(&field.about.name, Some(field.value_in(old).clone()))
            };
            workspace.edit(&format!("Add {}", field.about.label), |tx| {
                ids.iter().try_for_each(|id| tx.change(*id, with_component))
            });
        }
    }
}
