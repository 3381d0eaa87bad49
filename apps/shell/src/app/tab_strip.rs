//! The strip of document tabs.

use authoring::OpenDocument;
use egui::{Align2, Frame, Margin, PointerButton, Rect, Sense, Ui, vec2};
use engine_core::assets::AssetKind;

use crate::{Workspace, icons, theme, widgets};

/// The strip of tabs, once there is more than one.
pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let describe = |document: &OpenDocument| {
        let path = document.path().map_or("Untitled".to_owned(), |file| workspace.project.short_path(file));
        (path, document.is_dirty())
    };
    let tabs: Vec<_> = workspace.documents().map(describe).collect();
    if tabs.len() < 2 {
        return;
    }
    let frame =
        Frame::new().fill(theme::palette(ui).base).inner_margin(Margin { left: 6, right: 6, top: 2, bottom: 4 });
    egui::Panel::top("documents").frame(frame).show_separator_line(false).show(ui, |ui| {
        let width = (ui.available_width() / tabs.len() as f32 - 3.0).min(190.0);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for (position, (path, is_dirty)) in tabs.iter().enumerate() {
                tab(ui, workspace, position, path, *is_dirty, width);
            }
        });
    });
}

fn tab(ui: &mut Ui, workspace: &mut Workspace, position: usize, path: &str, is_dirty: bool, width: f32) {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 24.0), Sense::CLICK);
    let colors = theme::palette(ui);
    let is_front = position == workspace.window.tabs.front;
    let title = AssetKind::title(path);
    widgets::name_widget(&response, egui::WidgetType::Button, &format!("Tab {title}"));

    let fill = if is_front {
        colors.selected
    } else if response.hovered() {
        colors.raised
    } else {
        colors.panel
    };
    ui.painter().rect_filled(rect, 4.0, fill);
    let glyph = theme::kind_icon(workspace.tab.kind());
    let glyph_center = rect.left_center() + vec2(14.0, 0.0);
    ui.painter().text(glyph_center, Align2::CENTER_CENTER, glyph, theme::icon_font(14.0), colors.weak);
    let text = format!("{title}{}", if is_dirty { "*" } else { "" });
    let text_color = if is_front { colors.text } else { colors.weak };
    widgets::paint_text(ui, rect.shrink2(vec2(26.0, 0.0)), Align2::LEFT_CENTER, &text, text_color);

    let cross_rect = Rect::from_center_size(rect.right_center() - vec2(13.0, 0.0), vec2(18.0, 18.0));
    let cross = ui.interact(cross_rect, response.id.with("close"), Sense::CLICK);
    widgets::name_widget(&cross, egui::WidgetType::Button, &format!("Close {title}"));
    let cross_color = if cross.hovered() { colors.text } else { colors.weak };
    ui.painter().text(cross.rect.center(), Align2::CENTER_CENTER, icons::X, theme::icon_font(11.0), cross_color);

    if cross.clicked() || response.clicked_by(PointerButton::Middle) {
        workspace.switch_to(position);
        workspace.close();
    } else if response.on_hover_text(path).clicked() {
        workspace.switch_to(position);
    }
}
