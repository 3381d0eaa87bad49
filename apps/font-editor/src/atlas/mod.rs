//! A page, with the glyphs' boxes over it.

mod drag;
mod guides;
mod paint;

use authoring::font::assign;
use egui::{Key, Popup, Pos2, Rect, TextEdit, Ui, vec2};
use engine_core::document::RecordId;
use engine_core::font::Area;
use glam::{IVec2, ivec2};
use shell::widgets::{self, ImageCanvas};
use shell::{DraggedAssets, Workspace, icons};

use self::drag::Drag;
use crate::model::{Model, active_glyph, each_selected};

#[derive(Default)]
pub struct Atlas {
    pub canvas: ImageCanvas,
    pub draws: bool,
    pub hides_grid: bool,
    pub is_typing: bool,
    drag: Option<Drag>,
    /// The active glyph that was last brought into view.
    revealed: Option<RecordId>,
}

fn point(pixel: IVec2) -> Pos2 {
    Pos2::new(pixel.x as f32, pixel.y as f32)
}

impl Atlas {
    pub fn on_screen(&self, area: Area) -> Rect {
        Rect::from_min_max(self.canvas.to_window(point(area.min)), self.canvas.to_window(point(area.max)))
    }

    pub fn frame(&mut self, workspace: &Workspace, model: &Model) {
        match model
            .on_page()
            .filter(|(id, _)| workspace.tab.selection.contains(*id))
            .map(|(_, it)| it.area())
            .reduce(Area::union)
        {
            Some(area) => self
                .canvas
                .frame(Rect::from_min_max(point(area.min), point(area.max)).expand(model.data.font.line_height)),
            None => self.canvas.fit(),
        }
    }

    /// From the selected box, or else the first that has no character.
    pub fn start_typing(&mut self, workspace: &mut Workspace, model: &Model) {
        let run = model.run_of_boxes(workspace);
        let is_free = |id: &&RecordId| {
            !workspace.tab.selection.is_empty()
                || model.on_page().any(|(known, it)| known == *id && it.character.0.is_empty())
        };
        workspace.tab.selection.set(run.iter().find(is_free).or(run.first()).copied());
        self.is_typing = true;
        // The key that began it is not a character.
        workspace.window.ctx.input_mut(|input| input.events.retain(|event| !matches!(event, egui::Event::Text(_))));
        workspace.window.show_panel("panel.atlas");
        workspace.window.give_keys_to("panel.atlas");
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, model: &mut Model) {
        let active = active_glyph(workspace).filter(|(_, it)| !it.area().is_empty());
        if std::mem::replace(&mut self.revealed, active.as_ref().map(|(id, _)| *id)) != self.revealed
            && let Some((_, glyph)) = &active
            && workspace.tab.selection.len() == 1
            && usize::from(glyph.page) < model.sheets.len()
        {
            model.page = glyph.page;
            self.canvas.reveal(point(glyph.area().min + glyph.area().size() / 2));
        }
        widgets::toolbar(ui, |ui| self.toolbar(ui, workspace, model));
        let area = ui.available_rect_before_wrap();
        if let Some(dragged) = egui::DragAndDrop::payload::<DraggedAssets>(ui.ctx())
            .filter(|_| ui.rect_contains_pointer(area) && ui.input(|input| input.pointer.any_released()))
        {
            dragged.paths().iter().for_each(|path| workspace.use_textures(vec![path.clone()]));
        }
        if model.sheets.is_empty() {
            return widgets::empty_state(
                ui,
                icons::TEXT_AA,
                "Drop a painted sheet, a TTF or OTF, or a BMFont file here, or double-click one in Assets.",
            );
        }
        let whole = model
            .shown()
            .map(|sheet| sheet.ink.whole)
            .or_else(|| model.on_page().map(|(_, it)| it.area()).reduce(Area::union));
        let (texture, pans) =
            (model.shown().map(|sheet| sheet.texture.id()), ui.input(|input| input.pointer.secondary_down()));
        let response = self.canvas.show(ui, texture, point(whole.unwrap_or_default().max).to_vec2(), pans);
        widgets::name_widget(&response, egui::WidgetType::Other, "Page");
        ui.set_clip_rect(response.rect);
        self.follow_pointer(ui, &response, workspace, model);
        self.paint(ui, workspace, model);
        if model.proposal.is_none() && self.drag.is_none() {
            self.guides(ui, workspace, model);
        }
        if workspace.window.has_keys("panel.atlas") {
            nudge(ui, workspace);
        }
        Popup::context_menu(&response).show(|ui| workspace.menu(ui, "Glyph"));
    }

    fn toolbar(&mut self, ui: &mut Ui, workspace: &mut Workspace, model: &mut Model) {
        ui.spacing_mut().item_spacing.x = 3.0;
        for group in [
            &["select_boxes", "draw_boxes"][..],
            &["type_characters", "skip_this_character", "skip_this_box"],
            &["shrink_to_ink", "frame_selection", "grid"],
        ] {
            for id in group {
                workspace.window.tool_button(ui, id);
            }
            ui.separator();
        }
        if self.is_typing {
            return self.type_through(ui, workspace, model);
        }
        if model.sheets.len() > 1 {
            let page = model.page;
            egui::ComboBox::from_id_salt("page")
                .selected_text(format!("Page {page}"))
                .icon(widgets::combo_caret)
                .width(80.0)
                .show_ui(ui, |ui| {
                    (0..model.sheets.len() as u16)
                        .for_each(|page| _ = ui.selectable_value(&mut model.page, page, format!("Page {page}")));
                });
        }
        if let Some(sheet) = model.shown() {
            let text = format!("{} × {}  ·  {:.0}%", sheet.image.width, sheet.image.height, self.canvas.zoom() * 100.0);
            ui.add(egui::Label::new(egui::RichText::new(text).weak()).truncate());
        }
    }

    /// A text field takes the keys, so that dead keys and input methods work.
    fn type_through(&mut self, ui: &mut Ui, workspace: &mut Workspace, model: &Model) {
        let (id, pressed) =
            (egui::Id::new("typing"), |key| ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key)));
        let (is_over, mut steps) = (
            pressed(Key::Escape) || pressed(Key::Enter),
            isize::from(pressed(Key::ArrowRight)) - isize::from(pressed(Key::ArrowLeft) || pressed(Key::Backspace)),
        );
        let mut text = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_default();
        let preedit = ui.input(|input| {
            input.events.iter().rev().find_map(|event| {
                if let egui::Event::Ime(event) = event {
                    Some(matches!(event, egui::ImeEvent::Preedit { text, .. } if !text.is_empty()))
                } else {
                    None
                }
            })
        });
        let is_composing = preedit.unwrap_or(!text.is_empty());
        widgets::keep_focus(ui, id, None);
        let field = ui.add(
            TextEdit::singleline(&mut text)
                .id(id)
                .hint_text("Type each box's character. ← → skip, Esc ends")
                .desired_width(ui.available_width())
                .margin(vec2(6.0, 3.0)),
        );
        let order = assign::in_order(&model.data, model.page);
        let at = order.iter().position(|id| workspace.tab.selection.active() == Some(*id)).unwrap_or(0);
        if is_composing {
            ui.data_mut(|data| data.insert_temp(id, text));
        } else if !text.is_empty() {
            model.assign(workspace, &order[at..], &text);
            steps += text.chars().count() as isize;
        }
        let next = order.get(at.saturating_add_signed(steps));
        next.filter(|_| steps != 0).into_iter().for_each(|id| workspace.tab.selection.set([*id]));
        if is_over
            || next.is_none()
            || !(workspace.window.last_clicked_is("panel.atlas") || ui.input(|input| !input.pointer.any_pressed()))
        {
            self.is_typing = false;
            field.surrender_focus();
        }
    }
}

fn nudge(ui: &Ui, workspace: &mut Workspace) {
    let arrows = [
        (Key::ArrowLeft, IVec2::NEG_X),
        (Key::ArrowRight, IVec2::X),
        (Key::ArrowUp, IVec2::NEG_Y),
        (Key::ArrowDown, IVec2::Y),
    ];
    for event in ui.input(|input| input.events.clone()) {
        let egui::Event::Key { key, modifiers, pressed: true, .. } = event else { continue };
        let Some(step) =
            arrows.iter().find(|(arrow, _)| *arrow == key).map(|(_, step)| *step * if modifiers.shift { 8 } else { 1 })
        else {
            continue;
        };
        let (label, sides) =
            if modifiers.command { ("Resize", [ivec2(0, 0), ivec2(1, 1)]) } else { ("Nudge", [IVec2::ONE; 2]) };
        workspace.edit(label, each_selected(workspace, |glyph| drag::reshape(glyph, sides, step)));
    }
}
