//! The presets as thumbnails: the project's, and then those that come with Quintet.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use authoring::font::bake::Specimen;
use authoring::font::bake::looks::{self, Preset, library};
use egui::{Align2, Popup, Response, Sense, StrokeKind, Ui, WidgetType, vec2};
use engine_core::Diagnostic;
use engine_core::font::{Bake, GlyphEffect};
use shell::{Prompt, Workspace, icons, theme, widgets};

use super::preview::Swatch;

/// Of a thumbnail's letters, in points.
pub const EM: f32 = 30.0;
const MIN_WIDTH: f32 = 58.0;
const PICTURE_HEIGHT: f32 = 44.0;
const LABEL_HEIGHT: f32 = 16.0;
const GAP: f32 = 4.0;

#[derive(Default)]
pub struct Gallery {
    /// The project's presets, each with its file and the time of that.
    own: Vec<(PathBuf, Option<SystemTime>, Result<Preset, Diagnostic>)>,
    /// By the preset's file, if it has one, and its name.
    swatches: HashMap<(Option<PathBuf>, String), Swatch>,
    /// To save the look as.
    name: String,
}

impl Gallery {
    /// Returns the preset that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        settings: &Bake,
        specimen: Option<&Arc<Specimen>>,
    ) -> Option<Preset> {
        ui.horizontal(|ui| self.save_row(ui, workspace, &settings.effects));
        self.read_changed(workspace.catalog().root());
        let own = self.own.iter().filter_map(|(file, _, read)| Some((Some(file.clone()), read.clone().ok()?)));
        let all: Vec<_> = own.chain(looks::built_in().into_iter().map(|preset| (None, preset))).collect();
        let columns = ((ui.available_width() + GAP) / (MIN_WIDTH + GAP)).floor().max(1.0);
        let width = ((ui.available_width() + GAP) / columns - GAP).floor();
        let mut clicked = None;
        for row in all.chunks(columns as usize) {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = GAP;
                for (file, preset) in row {
                    let (response, picture) = frame(ui, preset, settings, width);
                    let shown = Bake { effects: preset.effects.clone(), ..settings.clone() };
                    let swatch = self.swatches.entry((file.clone(), preset.name.clone())).or_default();
                    swatch.show(ui, workspace, picture, specimen, &shown);
                    if response.clicked() {
                        clicked = Some(preset.clone());
                    }
                    if let Some(file) = file {
                        Popup::context_menu(&response).show(|ui| offer_to_delete(ui, workspace, file, &preset.name));
                    }
                }
            });
        }
        for problem in self.own.iter().filter_map(|(.., read)| read.as_ref().err()) {
            let file = workspace.project.short_path(&problem.path);
            ui.colored_label(theme::palette(ui).error, format!("{file}: {}", problem.message));
        }
        clicked
    }

    fn read_changed(&mut self, root: &Path) {
        let mut known = std::mem::take(&mut self.own);
        for file in library::files(root) {
            let time = file.metadata().and_then(|about| about.modified()).ok();
            // A file can be written twice within one tick of the disk's clock.
            let is_fresh = time.and_then(|time| time.elapsed().ok()).is_some_and(|age| age < Duration::from_secs(2));
            match known.iter().position(|(path, then, _)| *path == file && *then == time && !is_fresh) {
                Some(same) => self.own.push(known.swap_remove(same)),
                None => self.own.push((file.clone(), time, library::read(&file))),
            }
        }
    }

    fn save_row(&mut self, ui: &mut Ui, workspace: &mut Workspace, effects: &[GlyphEffect]) {
        let width = (ui.available_width() - 44.0).max(40.0);
        let field = egui::TextEdit::singleline(&mut self.name).hint_text("Save this look as…").desired_width(width);
        let field = ui.add(field);
        ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Preset name"));
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        if !widgets::tool(ui, icons::FLOPPY_DISK, "Save as a preset", false).clicked() && !is_entered {
            return;
        }
        let name = self.name.trim().to_owned();
        let file = match library::file_for(workspace.catalog().root(), &name) {
            Ok(file) => file,
            Err(refusal) => return workspace.window.warn(refusal),
        };
        self.name.clear();
        let is_taken = file.exists();
        let effects = effects.to_vec();
        let save = move |workspace: &mut Workspace| match library::write(&file, &effects) {
            Ok(()) => workspace.window.tell(format!("Saved {}", workspace.project.short_path(&file))),
            Err(problem) => workspace.report(&problem),
        };
        if is_taken {
            let prompt =
                Prompt::new(format!("Replace the preset {name}?"), "Fonts that were given it keep their look.");
            workspace.window.ask(prompt.risky_choice("Replace", save));
        } else {
            save(workspace);
        }
    }
}

/// A thumbnail's button and label. Also returns where its picture goes.
fn frame(ui: &mut Ui, preset: &Preset, settings: &Bake, width: f32) -> (Response, egui::Rect) {
    let (rect, mut response) = ui.allocate_exact_size(vec2(width, PICTURE_HEIGHT + LABEL_HEIGHT), Sense::click());
    widgets::name_widget(&response, WidgetType::Button, &format!("Preset {}", preset.name));
    let (picture, label) = rect.split_top_bottom_at_y(rect.top() + PICTURE_HEIGHT);
    let colors = theme::palette(ui);
    let is_current = preset.effects == settings.effects;
    if is_current || response.hovered() || response.has_focus() {
        let color = if is_current { colors.accent } else { colors.weak };
        ui.painter().rect_stroke(picture, 4.0, (2.0, color), StrokeKind::Outside);
    }
    let color = if is_current { colors.text } else { colors.weak };
    widgets::paint_text(ui, label, Align2::CENTER_CENTER, &preset.name, color);
    if let Some(reason) = preset.effects.iter().find_map(|effect| looks::why_unusable(&effect.kind, settings.mode)) {
        response = response.on_hover_text(format!("A part of it is left out, as {reason}"));
    }
    (response, picture)
}

fn offer_to_delete(ui: &mut Ui, workspace: &mut Workspace, file: &Path, name: &str) {
    if !widgets::menu_button(ui, icons::TRASH, "Delete the preset").clicked() {
        return;
    }
    let file = file.to_owned();
    let delete = move |workspace: &mut Workspace| {
        if let Err(cause) = std::fs::remove_file(&file) {
            workspace.report(&Diagnostic::error(&file, format!("cannot delete it: {cause}")));
        }
    };
    let prompt = Prompt::new(format!("Delete the preset {name}?"), "This cannot be undone. Fonts keep their look.");
    workspace.window.ask(prompt.risky_choice("Delete", delete));
}
