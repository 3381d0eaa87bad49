//! Facts, faults, import settings, parts, and who uses what.

use authoring::project::clip_uses::ClipRename;
use authoring::project::{File, Index, folder_of};
use egui::{Align2, Sense, Ui, vec2};
use engine_core::Reflect;
use engine_core::assets::{Asset, AssetId, AssetKind, AssetRef, HandleFile};
use engine_core::image::Pixels;
use engine_core::model::{Model, ModelSettings};
use engine_core::reflect::Value;
use engine_core::text::{counted, size_text};
use viewport::{AssetPreview, Subject};

use super::{Preview, model_collider, model_materials};
use crate::inspector::Draft;
use crate::project::listing::age_text;
use crate::widgets::{self, Row, number_text};
use crate::{DraggedAssets, Workspace, icons, theme};

const MAX_ROWS: usize = 200;
/// The import settings that are about meshes.
const NOT_FOR_BVH: [&str; 3] = ["linear_vertex_colors", "collision_names", "collider"];

impl Preview {
    pub(super) fn details(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        path: &str,
        file: &File,
        portrait: Option<&AssetPreview>,
    ) {
        let index = workspace.project.index();
        self.faults(ui, workspace, path, portrait);
        let mut facts = portrait.map(facts_of).unwrap_or_default();
        facts.push(size_on_disk(&index, path, file));
        facts.push(("Folder", format!("/{}", folder_of(path))));
        for (name, text) in &facts {
            fact(ui, name, text);
        }

        let Some(entry) = index.catalog.at(path) else { return };
        model_materials::show(ui, workspace, entry);
        if let Some(handle) = index.handles.get(path) {
            self.import_settings(ui, workspace, handle, portrait);
        }
        if let Some(Subject::Model(model)) = portrait.map(|portrait| &portrait.subject) {
            parts(ui, entry.id, model);
        }
        let mut uses: Vec<_> = index.uses(entry.id).into_iter().map(|asset| asset.id).collect();
        uses.dedup();
        for (title, ids) in [("Uses", uses), ("Used by", index.used_by(entry.id).collect())] {
            heading(ui, title);
            asset_rows(ui, workspace, ids);
        }
    }

    /// What the project's check found in the file or, failing that, what loading it did.
    fn faults(&self, ui: &mut Ui, workspace: &Workspace, path: &str, portrait: Option<&AssetPreview>) {
        let checked = workspace.project.watched.as_ref().and_then(|project| project.faults.get(path));
        let mut faults: Vec<_> = checked.into_iter().flatten().cloned().collect();
        if faults.is_empty() {
            faults.extend(self.asset.as_ref().and_then(Asset::problem));
            if let Some(portrait) = portrait {
                faults.extend(portrait.warnings.clone());
            }
        }
        for fault in faults.iter().take(8) {
            let (_, color) = theme::severity(ui, Some(fault.severity));
            ui.colored_label(color, &fault.message);
        }
    }

    fn import_settings(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        handle: &HandleFile,
        portrait: Option<&AssetPreview>,
    ) {
        let Some(schema) = handle.kind.settings() else { return };
        let saved = handle.settings_value(&schema);
        let kept = self.settings.take().filter(|(known, _)| *known == saved);
        let (saved, draft) = self.settings.insert(kept.unwrap_or((saved.clone(), Draft::new(saved))));
        heading(ui, "Import settings");
        let mut widgets = model_collider::widgets(portrait.map(|portrait| portrait.scene.bounds()).unwrap_or_default());
        if let Some(Subject::Model(model)) = portrait.map(|portrait| &portrait.subject) {
            widgets = widgets.with_pickers_for(handle.id, model).with_label_width(96.0);
        }
        let is_bvh =
            workspace.catalog().entry(handle.id).is_some_and(|entry| entry.path.to_lowercase().ends_with(".bvh"));
        let schema = schema.hiding(if is_bvh { &NOT_FOR_BVH } else { &["bvh"] });
        let Some(finished) = draft.show_with(ui, workspace, &schema, &widgets).filter(|value| value != saved) else {
            return;
        };
        let Some(rename) = clip_rename(handle, &finished) else {
            return workspace.set_settings_value(handle.id, &finished);
        };
        if !workspace.rename_clip(rename) {
            self.settings = None;
        }
    }
}

/// The renaming of a clip that these new settings amount to, if any.
fn clip_rename(handle: &HandleFile, settings: &Value) -> Option<ClipRename> {
    if handle.kind != AssetKind::Model {
        return None;
    }
    ClipRename::between(handle.id, &handle.settings(), &ModelSettings::from_value(settings)?)
}

fn size_on_disk(index: &Index, path: &str, file: &File) -> (&'static str, String) {
    if !file.is_folder {
        return ("File", format!("{}, changed {}", size_text(file.size), age_text(file.modified)));
    }
    let sizes: Vec<_> = index.under(path).filter(|(_, file)| !file.is_folder).map(|(_, file)| file.size).collect();
    ("Holds", format!("{}, {}", counted(sizes.len(), "file"), size_text(sizes.iter().sum())))
}

fn facts_of(portrait: &AssetPreview) -> Vec<(&'static str, String)> {
    let bounds = match &portrait.subject {
        Subject::Model(model) if model.is_only_skeleton() => model.bounds(),
        _ => portrait.scene.bounds(),
    };
    let holds = |counts: &[(usize, &str)]| {
        let listed: Vec<_> =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(*count, noun)).collect();
        let contents = if listed.is_empty() { "nothing".to_owned() } else { listed.join(", ") };
        let mut facts = vec![("Holds", contents)];
        if !bounds.is_empty() {
            let sides = bounds.size().to_array().map(|side| number_text(side.into()));
            facts.push(("Size", sides.join(" × ") + " m"));
        }
        facts
    };
    let triangles = (portrait.scene.triangles(), "triangle");
    match &portrait.subject {
        Subject::Model(model) => {
            let triangles = (model.scene.triangles(), "triangle");
            let variants = (model.variants.len(), "variant");
            let mut facts = holds(&[triangles, (model.joints, "joint"), (model.clips.len(), "clip"), variants]);
            facts.extend(model.bvh.map(|read_as| ("Read as", read_as.to_string())));
            facts
        }
        Subject::Level { entities } => holds(&[(*entities, "entity"), triangles]),
        Subject::Image(image) => {
            let range = if matches!(image.pixels, Pixels::Floats(_)) { ", HDR" } else { "" };
            vec![("Size", format!("{} × {} px{range}", image.width, image.height))]
        }
        Subject::Font { glyphs } => vec![("Holds", counted(*glyphs, "glyph"))],
        Subject::None => Vec::new(),
    }
}

fn fact(ui: &mut Ui, name: &str, text: &str) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 16.0), Sense::hover());
    let colors = theme::palette(ui);
    widgets::name_widget(&response, egui::WidgetType::Label, &format!("{name}: {text}"));
    widgets::paint_text(ui, rect, Align2::LEFT_CENTER, name, colors.weak);
    widgets::paint_text(ui, rect.with_min_x(rect.left() + 56.0), Align2::LEFT_CENTER, text, colors.text);
    response.on_hover_text(text);
}

fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(theme::bold(title));
}

fn rows(ui: &mut Ui, count: usize, mut row: impl FnMut(&mut Ui, usize)) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for index in 0..count.min(MAX_ROWS) {
            row(ui, index);
        }
        if count > MAX_ROWS {
            ui.weak(format!("and {} more", count - MAX_ROWS));
        }
    });
}

/// A model's meshes, materials and clips. Each can be dragged wherever an asset of its kind can.
fn parts(ui: &mut Ui, id: AssetId, model: &Model) {
    let parts: Vec<_> = model.parts().filter(|(kind, _)| *kind != "node").collect();
    ui.add_space(6.0);
    let title = theme::bold(format!("Parts ({})", parts.len()));
    egui::CollapsingHeader::new(title).id_salt("parts").show_unindented(ui, |ui| {
        rows(ui, parts.len(), |ui, index| {
            let (kind, name) = parts[index];
            let icon = match kind {
                "mesh" => icons::CUBE,
                "material" => icons::SPHERE,
                _ => icons::FILM_STRIP,
            };
            let response = Row { detail: kind, sense: Sense::DRAG, ..Row::new(icon, name) }.show(ui);
            DraggedAssets::offer_parts(ui, &response, vec![AssetRef::part_of(id, kind, name)], icon, name);
        });
    });
}

/// A click shows an asset in the asset panel, and a double click opens it.
pub fn asset_rows(ui: &mut Ui, workspace: &mut Workspace, mut ids: Vec<AssetId>) {
    let index = workspace.project.index();
    ids.sort_by_key(|id| index.catalog.entry(*id).map(|entry| &entry.path));
    if ids.is_empty() {
        ui.weak("Nothing");
    }
    rows(ui, ids.len(), |ui, position| match index.catalog.entry(ids[position]) {
        Some(entry) => {
            let row = Row {
                detail: folder_of(&entry.path),
                ..Row::new(theme::kind_icon(entry.kind), AssetKind::title(&entry.path))
            };
            let response = row.show(ui).on_hover_text(&entry.path);
            if response.double_clicked() {
                workspace.open_file(&entry.path);
            } else if response.clicked() {
                workspace.reveal(&entry.path);
            }
        }
        None => {
            let cause = index.lacks(&ids[position].into()).unwrap_or_default();
            Row { icon_color: Some(theme::palette(ui).error), ..Row::new(icons::WARNING, &cause) }.show(ui);
        }
    });
}
