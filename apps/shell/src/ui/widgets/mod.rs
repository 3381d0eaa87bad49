//! Small widgets that panels are built from.

mod arithmetic;
mod canvas;
mod color_picker;
mod dropdown;
mod number;
mod row;
mod search_list;
mod time;
mod variant;

pub use arithmetic::evaluate;
pub use canvas::ImageCanvas;
pub use color_picker::{color_button, color_picker};
pub(crate) use dropdown::take_dropdown_keys;
pub use dropdown::{Item, check_list, dropdown, dropdown_field};
use egui::text::{CCursor, CCursorRange};
use egui::{Align2, Button, Frame, Id, Margin, Response, TextEdit, Ui, WidgetInfo, WidgetType, vec2};
pub use number::{Number, NumberEdit, number_text};
pub use row::{Row, paint_text, rename_field};
pub use search_list::{Choice, picker, search_list};
pub(crate) use time::set_frame_rate;
pub use time::{frame_rate, snap_to_frame, time_text};
pub use variant::variant_dropdown;

pub use super::scripts::text_field;
use crate::icons;
use crate::theme::{self, icon};

pub(crate) fn icon_button(glyph: &str, is_on: bool) -> impl egui::Widget {
    move |ui: &mut Ui| {
        let padding = std::mem::replace(&mut ui.spacing_mut().button_padding, vec2(4.5, 2.0));
        let response = ui.add(Button::selectable(is_on, icon(glyph)).min_size(egui::Vec2::splat(theme::ROW_HEIGHT)));
        ui.spacing_mut().button_padding = padding;
        response
    }
}

/// A button that shows an icon alone. `name` is its tooltip and what a screen reader says.
pub fn tool(ui: &mut Ui, glyph: &str, name: &str, is_on: bool) -> Response {
    let response = ui.add(icon_button(glyph, is_on)).on_hover_text(name);
    name_widget(&response, WidgetType::Button, name);
    response
}

pub fn name_widget(response: &Response, kind: WidgetType, name: &str) {
    response.widget_info(|| WidgetInfo::labeled(kind, response.enabled(), name));
}

pub fn menu_button(ui: &mut Ui, glyph: &str, label: &str) -> Response {
    let response = ui.add(Button::new((icon(glyph), label)).gap(8.0));
    name_widget(&response, WidgetType::Button, label);
    response
}

fn combo_caret(ui: &Ui, rect: egui::Rect) {
    let color = theme::palette(ui).weak;
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, icons::CARET_DOWN, theme::icon_font(11.0), color);
}

/// A field that opens something when clicked. It takes the rest of its row.
pub fn field_button(ui: &mut Ui, glyph: &str, text: &str, color: Option<egui::Color32>) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW_HEIGHT), egui::Sense::click());
    let colors = theme::palette(ui);
    let outline = if response.hovered() || response.has_focus() { colors.hovered } else { colors.field };
    ui.painter().rect(rect, 4.0, colors.field, (1.0, outline), egui::StrokeKind::Inside);
    let icon_at = rect.left_center() + vec2(6.0, 0.0);
    let icon_color = color.unwrap_or(colors.accent);
    let icon_rect = ui.painter().text(icon_at, Align2::LEFT_CENTER, glyph, theme::icon_font(14.0), icon_color);
    let start = icon_rect.right() + 4.0;
    let space = rect.with_min_x(start).with_max_x(rect.right() - 22.0);
    paint_text(ui, space, Align2::LEFT_CENTER, text, color.unwrap_or(colors.text));
    combo_caret(ui, rect.with_min_x(rect.right() - 30.0));
    response
}

/// The strip of tools at the top of a panel.
pub fn toolbar<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().inner_margin(Margin::symmetric(6, 5));
    let area = egui::ScrollArea::horizontal()
        .id_salt(ui.next_auto_id())
        .auto_shrink([false, true])
        .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
    // What does not fit is reached with the wheel, and does not widen the panel.
    let scrolled = |ui: &mut Ui| {
        ui.style_mut().always_scroll_the_only_direction = true;
        area.show(ui, |ui| ui.horizontal(add).inner).inner
    };
    let inner = frame.show(ui, scrolled).inner;
    ui.add_space(-ui.spacing().item_spacing.y);
    inner
}

pub fn search_box(ui: &mut Ui, id: Id, text: &mut String, hint: &str, width: f32) -> Response {
    let margin = Margin { left: 26, right: 22, top: 4, bottom: 3 };
    let edit = TextEdit::singleline(text).id(id).hint_text(hint).margin(margin);
    let mut response = ui.add_sized([width.max(60.0), theme::ROW_HEIGHT], edit);
    response.ctx.accesskit_node_builder(id, |node| node.set_label(hint));
    let rect = response.rect;
    let weak = theme::palette(ui).weak;
    let glyph = |at, glyph| ui.painter().text(at, Align2::CENTER_CENTER, glyph, theme::icon_font(13.0), weak);
    glyph(rect.left_center() + vec2(13.0, 0.0), icons::MAGNIFYING_GLASS);
    if !text.is_empty() {
        let cross = glyph(rect.right_center() - vec2(11.0, 0.0), icons::X).expand(4.0);
        let is_escaped = response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape));
        if ui.interact(cross, id.with("clear"), egui::Sense::CLICK).clicked() || is_escaped {
            text.clear();
            response.mark_changed();
        }
    }
    response
}

/// Gives a text field the keyboard before it is drawn, so that no typed letter is lost, and may select its text.
pub fn keep_focus(ui: &Ui, id: Id, selected_text: Option<&String>) {
    if !ui.memory(|memory| memory.has_focus(id)) {
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    if let Some(text) = selected_text {
        let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
        state.store(ui.ctx(), id);
    }
}

pub(crate) fn focus_at_end(ui: &Ui, id: Id, text: &str) {
    keep_focus(ui, id, None);
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(text.chars().count()))));
    state.store(ui.ctx(), id);
    ui.request_repaint();
}

/// The rest of a panel, with margins, scrolling if need be.
pub fn page<R>(ui: &mut Ui, add: impl FnOnce(&mut Ui) -> R) -> R {
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .show(ui, |ui| Frame::new().inner_margin(8).show(ui, add).inner)
        .inner
}

/// A highlighted button, for a panel's main action.
pub fn main_button(ui: &mut Ui, glyph: &str, label: &str) -> Response {
    let response = ui.add(Button::new((icon(glyph), label)).fill(theme::palette(ui).selected));
    name_widget(&response, WidgetType::Button, label);
    response
}

/// A whole texture in `rect`.
pub fn paint_texture(ui: &Ui, rect: egui::Rect, texture: egui::TextureId) {
    egui::Image::new((texture, rect.size())).corner_radius(4).paint_at(ui, rect);
}

/// Says why a panel is empty, and what would fill it.
pub fn empty_state(ui: &mut Ui, glyph: &str, text: &str) {
    ui.add_space((ui.available_height() * 0.5 - 44.0).clamp(6.0, 300.0));
    Frame::new().inner_margin(Margin::symmetric(16, 0)).show(ui, |ui| {
        ui.vertical_centered(|ui| {
            ui.label(icon(glyph).size(28.0).color(theme::palette(ui).weak.gamma_multiply(0.6)));
            ui.weak(text);
        });
    });
}

/// Lights up a place that would take what is being dragged.
pub fn drop_highlight(ui: &Ui, rect: egui::Rect, is_under_pointer: bool) {
    let accent = theme::palette(ui).accent;
    let stroke = if is_under_pointer { (2.0, accent) } else { (1.0, accent.gamma_multiply(0.7)) };
    ui.painter().rect_stroke(rect, 4.0, stroke, egui::StrokeKind::Inside);
}

/// A tag that follows the pointer during a drag.
pub fn drag_tag(ui: &Ui, glyph: &str, text: &str) {
    let Some(pointer) = ui.ctx().pointer_latest_pos() else { return };
    let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, Id::new("drag tag")));
    let colors = theme::palette(ui);
    let galley = painter.layout_job(theme::icon_and_text(glyph, text));
    let rect = egui::Rect::from_min_size(pointer + vec2(22.0, 20.0), galley.size());
    painter.rect(rect.expand2(vec2(7.0, 4.0)), 4.0, colors.raised, (1.0, colors.line), egui::StrokeKind::Inside);
    painter.galley(rect.min, galley, colors.text);
}

/// The box that a drag selects with.
pub fn selection_box(ui: &Ui, painter: &egui::Painter, rect: egui::Rect) {
    let accent = theme::palette(ui).accent;
    painter.rect(rect, 0.0, accent.gamma_multiply(0.15), (1.0, accent), egui::StrokeKind::Inside);
}

/// An icon and a few words with no frame. `name` is its tooltip, and a screen reader says it before the words.
pub fn flat_button(ui: &mut Ui, glyph: &str, text: &str, name: &str) -> Response {
    let response = ui.add(Button::new((icon(glyph), text)).frame_when_inactive(false)).on_hover_text(name);
    name_widget(&response, WidgetType::Button, &format!("{name}: {text}"));
    response
}

/// Whether a field that took the keyboard now would keep it. If not, another frame is asked for.
///
/// A dialog has the keyboard for one frame after it closes, a press takes it away, and a new popup is only measured.
pub fn can_take_keyboard(ui: &Ui) -> bool {
    let is_covered = ui.memory(|memory| memory.top_modal_layer().is_some());
    let must_wait = is_covered || ui.is_sizing_pass() || ui.input(|input| input.pointer.any_pressed());
    if must_wait {
        ui.request_repaint();
    }
    !must_wait
}
