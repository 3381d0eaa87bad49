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
    /// Whether the tool is Draw boxes, and not Select boxes.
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

    /// The pixels that a part of the window shows, and one more all round.
    fn on_page(&self, rect: Rect) -> Area {
        let [min, max] = [rect.min, rect.max].map(|corner| self.canvas.to_image(corner));
        let pixel = |at: Pos2| glam::vec2(at.x, at.y).clamp(glam::Vec2::splat(-1e8), glam::Vec2::splat(1e8)).as_ivec2();
        Area { min: pixel(min) - 1, max: pixel(max) + 2 }
    }

    pub fn frame(&mut self, workspace: &Workspace, model: &Model) {
        let selected = model.on_page().filter(|(id, _)| workspace.tab.selection.contains(*id));
        let Some(area) = selected.map(|(_, glyph)| glyph.area()).reduce(Area::union) else { return self.canvas.fit() };
        self.canvas.frame(Rect::from_min_max(point(area.min), point(area.max)).expand(model.data.font.line_height));
    }

    /// Starts typing characters into boxes: from the selected one, or else from the first that has no character.
    pub fn start_typing(&mut self, workspace: &mut Workspace, model: &Model) {
        let run = model.run_of_boxes(workspace);
        let is_free = |id: &&RecordId| {
            !workspace.tab.selection.is_empty()
                || model.on_page().any(|(known, glyph)| known == *id && glyph.character.0.is_empty())
        };
        workspace.tab.selection.set(run.iter().find(is_free).or(run.first()).copied());
        self.is_typing = true;
        // The key that began it is not a character.
        workspace.window.ctx.input_mut(|input| input.events.retain(|event| !matches!(event, egui::Event::Text(_))));
        workspace.window.show_panel("panel.atlas");
        workspace.window.give_keys_to("panel.atlas");
    }

    /// Brings a glyph into view when it becomes the only one selected.
    fn reveal_selection(&mut self, workspace: &Workspace, model: &mut Model) {
        let active = active_glyph(workspace).filter(|(_, glyph)| !glyph.area().is_empty());
        let id = active.as_ref().map(|(id, _)| *id);
        if id == self.revealed {
            return;
        }
        self.revealed = id;
        if let Some((_, glyph)) = &active
            && workspace.tab.selection.len() == 1
            && usize::from(glyph.page) < model.sheets.len()
        {
            model.page = glyph.page;
            self.canvas.reveal(point(glyph.area().min + glyph.area().size() / 2));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, model: &mut Model) {
        self.reveal_selection(workspace, model);
        widgets::toolbar(ui, |ui| self.toolbar(ui, workspace, model));
        let area = ui.available_rect_before_wrap();
        if let Some(dragged) = egui::DragAndDrop::payload::<DraggedAssets>(ui.ctx())
            && ui.rect_contains_pointer(area)
            && ui.input(|input| input.pointer.any_released())
        {
            for path in dragged.paths() {
                workspace.use_textures(vec![path.clone()]);
            }
        }
        if model.sheets.is_empty() {
            return widgets::empty_state(
                ui,
                icons::TEXT_AA,
                "Drop a painted sheet, a typeface or a BMFont file here, or double-click one in Assets.",
            );
        }
        let whole = model
            .shown()
            .map(|sheet| sheet.ink.whole)
            .or_else(|| model.on_page().map(|(_, it)| it.area()).reduce(Area::union));
        let texture = model.shown().map(|sheet| sheet.texture.id());
        let pans = ui.input(|input| input.pointer.secondary_down());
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
            let labels: Vec<_> = (0..model.sheets.len()).map(|page| format!("Page {page}")).collect();
            let items: Vec<_> = labels.iter().map(|label| widgets::Item::new(label)).collect();
            let field = |ui: &mut Ui| widgets::dropdown_field(ui, "Page", &items, Some(model.page.into()));
            if let Some(page) = ui.allocate_ui([90.0, shell::theme::ROW_HEIGHT].into(), field).inner {
                model.page = page as u16;
            }
        }
        if let Some(sheet) = model.shown() {
            let text = format!("{} × {}  ·  {:.0}%", sheet.image.width, sheet.image.height, self.canvas.zoom() * 100.0);
            ui.add(egui::Label::new(egui::RichText::new(text).weak()).truncate());
        }
    }

    /// A text field takes the keys, so that dead keys and input methods work.
    fn type_through(&mut self, ui: &mut Ui, workspace: &mut Workspace, model: &Model) {
        let id = egui::Id::new("typing");
        let pressed = |key| ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key));
        let is_over = pressed(Key::Escape) || pressed(Key::Enter);
        let mut steps =
            isize::from(pressed(Key::ArrowRight)) - isize::from(pressed(Key::ArrowLeft) || pressed(Key::Backspace));
        let mut text = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_default();
        let is_composing = is_composing(ui).unwrap_or(!text.is_empty());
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
        if let Some(id) = next
            && steps != 0
        {
            workspace.tab.selection.set([*id]);
        }
        let clicks_elsewhere =
            !workspace.window.last_clicked_is("panel.atlas") && ui.input(|input| input.pointer.any_pressed());
        if is_over || next.is_none() || clicks_elsewhere {
            self.is_typing = false;
            field.surrender_focus();
        }
    }
}

/// Whether an input method is in the middle of a character, if it has said so in this frame.
fn is_composing(ui: &Ui) -> Option<bool> {
    ui.input(|input| {
        input.events.iter().rev().find_map(|event| match event {
            egui::Event::Ime(egui::ImeEvent::Preedit { text, .. }) => Some(!text.is_empty()),
            egui::Event::Ime(_) => Some(false),
            _ => None,
        })
    })
}

/// The arrow keys move the selected boxes, or with Ctrl resize them.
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
