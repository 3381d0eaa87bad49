//! A line of a list, and the field that renames it.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, vec2};

use crate::theme::{self, ROW_HEIGHT};

/// One line of a list: an icon, a label, and a fainter detail at the right.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub icon: &'a str,
    pub icon_color: Option<Color32>,
    pub label: &'a str,
    pub label_color: Option<Color32>,
    pub detail: &'a str,
    /// Room left free at the left.
    pub indent: f32,
    /// Room left free at the right.
    pub reserved: f32,
    pub is_selected: bool,
    pub is_faint: bool,
    pub sense: Sense,
    /// Ties a drag or a menu to the item, wherever it scrolls to.
    pub id: Option<egui::Id>,
}

impl<'a> Row<'a> {
    pub fn new(icon: &'a str, label: &'a str) -> Self {
        Self {
            icon,
            icon_color: None,
            label_color: None,
            label,
            detail: "",
            indent: 0.0,
            reserved: 0.0,
            is_selected: false,
            is_faint: false,
            sense: Sense::CLICK,
            id: None,
        }
    }

    pub fn show(self, ui: &mut Ui) -> Response {
        let (id, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        let response = ui.interact(rect, self.id.unwrap_or(id), self.sense);
        response.widget_info(|| WidgetInfo::selected(WidgetType::SelectableLabel, true, self.is_selected, self.label));
        let colors = theme::palette(ui);
        if self.is_selected || (response.contains_pointer() && ui.ctx().dragged_id().is_none()) {
            let fill = if self.is_selected { theme::selection_fill(ui) } else { colors.hovered.gamma_multiply(0.5) };
            ui.painter().rect_filled(rect.shrink2(vec2(2.0, 0.0)), 3.0, fill);
        }
        let fade = |color: Color32| color.gamma_multiply(if self.is_faint { 0.45 } else { 1.0 });
        let at = rect.left_center() + vec2(self.indent + 15.0, 0.0);
        let icon_color = self.icon_color.unwrap_or(colors.weak);
        ui.painter().text(at, Align2::CENTER_CENTER, self.icon, theme::icon_font(15.0), fade(icon_color));
        let space = self.text_rect(rect);
        let label_color = self.label_color.unwrap_or(colors.text);
        let label = paint_text(ui, space, Align2::LEFT_CENTER, self.label, fade(label_color));
        if !self.detail.is_empty() && space.right() - label.right() > 40.0 {
            let rest = space.with_min_x(label.right() + 14.0);
            paint_text(ui, rest, Align2::RIGHT_CENTER, self.detail, fade(colors.weak));
        }
        response
    }

    pub fn text_rect(&self, row: Rect) -> Rect {
        row.with_min_x(row.left() + self.indent + 28.0).with_max_x(row.right() - self.reserved - 8.0)
    }
}

/// A text field over a row that is being renamed. Returns `None` while typing goes on, then whether to keep the text.
///
/// `is_new` stays set until the field has taken the keyboard.
pub fn rename_field(ui: &mut Ui, rect: Rect, text: &mut String, is_new: &mut bool) -> Option<bool> {
    let id = egui::Id::new("rename field");
    if *is_new {
        if !super::can_take_keyboard(ui) {
            return None;
        }
        super::keep_focus(ui, id, Some(text));
        *is_new = false;
    }
    ui.place(rect, egui::TextEdit::singleline(text).id(id).margin(vec2(4.0, 3.0)));
    ui.ctx().accesskit_node_builder(id, |node| node.set_label("New name"));
    if ui.memory(|memory| memory.has_focus(id)) {
        return None;
    }
    Some(!ui.input(|input| input.key_pressed(egui::Key::Escape)))
}

/// One line, cut short with an ellipsis if it does not fit. Returns where it went.
pub fn paint_text(ui: &Ui, space: Rect, align: Align2, text: &str, color: Color32) -> Rect {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), theme::text_font(), color);
    job.wrap = TextWrapping::truncate_at_width(space.width().max(0.0));
    let galley = ui.painter().layout_job(job);
    let rect = align.align_size_within_rect(galley.size(), space);
    ui.painter().galley(rect.min, galley, color);
    rect
}
