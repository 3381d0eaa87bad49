//! The Clip settings panel: how one clip is changed on its way out of its file.

use authoring::project::clip_uses::ClipRename;
use egui::{Frame, Margin, ScrollArea, TextEdit, Ui};
use engine_core::Reflect;
use engine_core::assets::{Asset, AssetRef};
use engine_core::model::{ClipEdit, Model, ModelSettings};
use engine_core::reflect::Value;
use shell::inspector::{Draft, Widgets};
use shell::{Workspace, icons, theme, widgets};

use super::{cutter, edits, menu};

/// The clip that plays alone, and that of the selected record.
type Offered = [Option<AssetRef>; 2];

/// What the user has asked for that reaches beyond the panel.
pub enum Request {
    /// These clips are being made or renamed.
    Select(Vec<AssetRef>),
    NewCut(AssetRef),
    ChangeCut(AssetRef),
}

#[derive(Default)]
pub struct SettingsPanel {
    offered: Offered,
    clip: AssetRef,
    model: Option<Asset<Model>>,
    /// The clip's edit as saved, and as it is being changed.
    draft: Option<(Value, Draft)>,
    copy_name: String,
    /// The clip's new name, while that is being typed.
    typed_name: Option<String>,
}

impl SettingsPanel {
    /// Of the clips that the user has chosen in one place or another, the one that was chosen last.
    fn choose(&self, offered: &Offered) -> Option<AssetRef> {
        let new =
            offered.iter().zip(&self.offered).filter(|(now, before)| now != before).find_map(|(now, _)| now.as_ref());
        let kept = offered.iter().flatten().find(|clip| **clip == self.clip);
        new.or(kept).or(offered.iter().flatten().next()).cloned()
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, offered: Offered) -> Option<Request> {
        let index = workspace.project.index();
        let Some(clip) = self.choose(&offered).filter(|clip| index.lacks(clip).is_none()) else {
            *self = Self::default();
            widgets::empty_state(ui, icons::FILM_STRIP, "Select a clip, or a state that plays one.");
            return None;
        };
        if clip != self.clip {
            *self = Self { model: Some(workspace.project.assets.load(clip.id)), clip, ..Self::default() };
        }
        self.offered = offered;
        let label = workspace.asset_name(&self.clip);
        widgets::toolbar(ui, |ui| ui.add(egui::Label::new(theme::bold(&label)).truncate()));
        let model = self.model.as_ref().and_then(Asset::get).unwrap_or_default();
        let contents = |ui: &mut Ui| {
            self.origin(ui, workspace, &model);
            let renamed = self.naming(ui, workspace);
            let cut = ui.horizontal_wrapped(|ui| self.cutting(ui, workspace)).inner;
            ui.add_space(4.0);
            self.form(ui, workspace, &model);
            ui.add_space(6.0);
            let copies = self.copying(ui, workspace, &label);
            if copies.is_empty() { renamed.or(cut) } else { Some(Request::Select(copies)) }
        };
        let framed = |ui: &mut Ui| Frame::new().inner_margin(Margin::symmetric(8, 4)).show(ui, contents).inner;
        ScrollArea::vertical().auto_shrink(false).show(ui, framed).inner
    }

    /// Where the clip comes from, and what could not be done to it.
    fn origin(&self, ui: &mut Ui, workspace: &Workspace, model: &Model) {
        let name = edits::name_of(&self.clip);
        let path = workspace.catalog().entry(self.clip.id).map_or("", |entry| &entry.path);
        let settings = edits::settings_of(workspace, &self.clip);
        let origin = match (settings.original_of(name), cutter::cut_of(&settings, name)) {
            (Some(original), _) => format!("A copy of {original} in {path}"),
            (None, Some(cut)) => format!("Cut from {path} at {:.2} s", cut.start),
            (None, None) => format!("In {path}"),
        };
        ui.weak(format!("{origin}. These settings hold in every graph."));
        let quoted = format!("\"{name}\"");
        for warning in model.warnings.iter().filter(|warning| warning.message.contains(&quoted)) {
            ui.colored_label(theme::palette(ui).warning, &warning.message);
        }
    }

    /// The name of a cut or a copy. The file's own clips keep theirs.
    fn naming(&mut self, ui: &mut Ui, workspace: &mut Workspace) -> Option<Request> {
        if !edits::is_made(workspace, &self.clip) {
            return None;
        }
        let old = edits::name_of(&self.clip).to_owned();
        let mut typed = self.typed_name.take().unwrap_or(old.clone());
        let row = |ui: &mut Ui| {
            ui.weak("Name");
            ui.add(TextEdit::singleline(&mut typed).desired_width(f32::INFINITY))
        };
        let field = ui.horizontal(row).inner.on_hover_text("Its name. All that uses the clip follows a change");
        widgets::name_widget(&field, egui::WidgetType::TextEdit, "Name of the clip");
        let new = typed.trim().to_owned();
        if field.has_focus() {
            self.typed_name = Some(typed);
        }
        let is_entered = field.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape));
        if !is_entered || new.is_empty() || new == old {
            return None;
        }
        let rename = ClipRename { model: self.clip.id, old, new };
        let renamed = rename.replacement().new;
        workspace.rename_clip(rename).then_some(Request::Select(vec![renamed]))
    }

    fn cutting(&self, ui: &mut Ui, workspace: &mut Workspace) -> Option<Request> {
        let name = edits::name_of(&self.clip).to_owned();
        let mut request = None;
        if widgets::menu_button(ui, icons::SCISSORS, menu::CUT.label).clicked() {
            request = Some(Request::NewCut(self.clip.clone()));
        }
        if cutter::cut_of(&edits::settings_of(workspace, &self.clip), &name).is_none() {
            return request;
        }
        if widgets::menu_button(ui, icons::ARROWS_OUT_LINE_HORIZONTAL, "Change the cut…").clicked() {
            request = Some(Request::ChangeCut(self.clip.clone()));
        }
        if widgets::menu_button(ui, icons::TRASH, "Delete the cut").clicked() {
            if edits::is_made(workspace, &self.clip) {
                edits::delete_made(workspace, vec![self.clip.clone()]);
            } else {
                let untrim =
                    move |settings: &mut ModelSettings| settings.cuts.retain(|cut| !cutter::is_cut_of(cut, &name));
                workspace.change_import_settings("Delete a cut", self.clip.id, untrim);
            }
        }
        request
    }

    fn form(&mut self, ui: &mut Ui, workspace: &mut Workspace, model: &Model) {
        let saved = edits::settings_of(workspace, &self.clip).edit_of(edits::name_of(&self.clip)).to_value();
        let kept = self.draft.take().filter(|(known, _)| *known == saved);
        let (saved, draft) = self.draft.insert(kept.unwrap_or((saved.clone(), Draft::new(saved))));
        let schema = ClipEdit::schema().hiding(&["clip", "name"]);
        let pickers = Widgets::default().with_pickers_for(self.clip.id, model).with_label_width(100.0);
        let Some(finished) = draft.show_with(ui, workspace, &schema, &pickers) else { return };
        let before = saved.clone();
        edits::change(workspace, "Change a clip's settings", std::slice::from_ref(&self.clip), move |edit| {
            if let Some(changed) = ClipEdit::from_value(&edit.to_value().patched(&before, &finished)) {
                *edit = changed;
            }
        });
    }

    fn copying(&mut self, ui: &mut Ui, workspace: &mut Workspace, label: &str) -> Vec<AssetRef> {
        let suggested = format!("{label} copy");
        let row = |ui: &mut Ui| {
            let button =
                ui.button("Make a copy").on_hover_text("A new clip that follows this one, with settings of its own");
            let field =
                ui.add(TextEdit::singleline(&mut self.copy_name).hint_text(&suggested).desired_width(f32::INFINITY));
            widgets::name_widget(&field, egui::WidgetType::TextEdit, "Name of the copy");
            button.clicked() || (field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)))
        };
        if !ui.horizontal(row).inner {
            return Vec::new();
        }
        let typed = std::mem::take(&mut self.copy_name);
        let name = if typed.trim().is_empty() { &suggested } else { typed.trim() };
        edits::copy(workspace, "Copy a clip", std::slice::from_ref(&self.clip), &ClipEdit::default(), |_| {
            name.to_owned()
        })
    }
}
