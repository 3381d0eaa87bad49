//! A tick box for each mesh of a model.

use authoring::search::Query;
use egui::{Checkbox, RichText, ScrollArea, Ui};
use engine_core::Reflect;
use engine_core::assets::AssetRef;
use engine_core::document::RecordId;
use engine_core::level::{HiddenMeshes, Mesh};
use engine_core::model::Model;
use engine_core::reflect::About;
use shell::inspector::Form;
use shell::theme::{self, ROW_HEIGHT};
use shell::{Workspace, icons, widgets};

/// A longer list scrolls, and has a search box.
const MAX_ROWS: usize = 10;

/// The selected entities that show `model`, each with the meshes that it hides. Others have no use for its names.
fn showing(workspace: &Workspace, model: &AssetRef) -> Vec<(RecordId, HiddenMeshes)> {
    let meshes =
        workspace.tab.selection.ids().filter_map(|id| Some((id, workspace.tab.document.component::<Mesh>(id)?)));
    meshes.filter(|(_, mesh)| mesh.model == *model).map(|(id, mesh)| (id, mesh.hidden_meshes)).collect()
}

fn set_hidden(workspace: &mut Workspace, model: &AssetRef, names: &[&str], is_hidden: bool) {
    let verb = if is_hidden { "Hide" } else { "Show" };
    let label = if let [name] = names { format!("{verb} {name}") } else { format!("{verb} meshes") };
    let entities = showing(workspace, model);
    workspace.edit(&label, |tx| {
        for (id, _) in &entities {
            tx.update(*id, |mesh: &mut Mesh| mesh.hidden_meshes.set(names, is_hidden))?;
        }
        Ok(())
    });
}

/// A row of exactly the height that the list counts on.
fn centered_row<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    let size = egui::vec2(ui.available_width(), ROW_HEIGHT);
    let row = ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.set_min_height(ROW_HEIGHT);
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        add(ui)
    });
    row.inner
}

/// Returns whether to hide the listed meshes or to show them, if either was asked for.
fn buttons(ui: &mut Ui, summary: String) -> Option<bool> {
    let shows = widgets::tool(ui, icons::EYE, "Show the listed meshes", false).clicked();
    let hides = widgets::tool(ui, icons::EYE_SLASH, "Hide the listed meshes", false).clicked();
    ui.weak(summary);
    (shows || hides).then_some(hides)
}

/// The meshes of the active entity's model.
pub struct MeshList<'a> {
    pub reference: &'a AssetRef,
    pub model: &'a Model,
    pub hidden: &'a HiddenMeshes,
}

impl MeshList<'_> {
    pub fn show(&self, ui: &mut Ui, form: &mut Form, about: &About) {
        let lacking = self.hidden.lacking_in(self.model);
        let mut names: Vec<_> = self.model.drawn_nodes().map(|node| node.name.as_str()).collect();
        if names.len() < 2 && self.hidden.0.is_empty() {
            return;
        }
        let count = names.len();
        let hidden_count = self.hidden.0.len() - lacking.len();
        names.extend(&lacking);
        // Half a row shows that there are more.
        let height = (names.len() as f32).min(MAX_ROWS as f32 + 0.5) * ROW_HEIGHT;
        let summary = format!("{} of {count} shown", count.saturating_sub(hidden_count));
        let mut hides_listed = None;
        form.row(ui, about, Some(&HiddenMeshes::default().to_value()), |ui, _| {
            hides_listed = centered_row(ui, |ui| buttons(ui, summary));
        });
        if names.len() > MAX_ROWS {
            let query = self.search_box(ui);
            names.retain(|name| query.rank(name).is_some());
        }
        if let Some(is_hidden) = hides_listed {
            set_hidden(form.workspace, self.reference, &names, is_hidden);
        }
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = ScrollArea::vertical().id_salt("meshes").auto_shrink(false);
            area.max_height(height).min_scrolled_height(height).show_rows(ui, ROW_HEIGHT, names.len(), |ui, rows| {
                self.tick_boxes(ui, form, &names[rows], &lacking);
            });
        });
    }

    /// Each model keeps its own text.
    fn search_box(&self, ui: &mut Ui) -> Query {
        let id = ui.id().with(("mesh search", self.reference));
        let mut text: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        widgets::search_box(ui, id, &mut text, "Search meshes", ui.available_width());
        let query = Query::new(&text);
        ui.data_mut(|data| data.insert_temp(id, text));
        query
    }

    fn tick_boxes(&self, ui: &mut Ui, form: &mut Form, names: &[&str], lacking: &[&str]) {
        let others = if form.is_mixed() { showing(form.workspace, self.reference) } else { Vec::new() };
        for name in names {
            let is_hidden = self.hidden.contains(name);
            let is_mixed = others.iter().any(|(_, other)| other.contains(name) != is_hidden);
            let text = if lacking.contains(name) {
                RichText::new(format!("{name} (not in the model)")).color(theme::palette(ui).warning)
            } else {
                RichText::new(*name)
            };
            let mut is_shown = !is_hidden && !is_mixed;
            if centered_row(ui, |ui| ui.add(Checkbox::new(&mut is_shown, text).indeterminate(is_mixed))).changed() {
                set_hidden(form.workspace, self.reference, &[name], !is_shown);
            }
        }
    }
}
