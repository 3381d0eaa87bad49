//! Colours are stored as linear light and picked as sRGB.

use egui::color_picker::{Alpha, color_picker_hsva_2d, show_color_at};
use egui::ecolor::Hsva;
use egui::{Align2, Color32, Popup, PopupCloseBehavior, Rgba, Sense, TextEdit, Ui, WidgetType, vec2};
use engine_core::reflect::{Value, Vector};

use super::Form;
use crate::{theme, widgets};

fn rounded(hsva: Hsva, len: usize) -> Vector {
    Vector::new(&hsva.to_rgba_unmultiplied().map(|channel| (channel * 1e4).round() / 1e4)[..len])
}

pub fn show(ui: &mut Ui, form: &mut Form, color: Vector) {
    let (rect, button) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW_HEIGHT), Sense::click());
    widgets::name_widget(&button, WidgetType::ColorButton, &form.label);
    let [r, g, b, a] = [0, 1, 2, 3].map(|channel| color.get(channel).map_or(1.0, |amount| amount.clamp(0.0, 1.0)));
    let opaque = Color32::from(Rgba::from_rgb(r, g, b));
    let hex = opaque.to_hex()[..7].to_uppercase();
    ui.painter().rect(rect, 4.0, opaque, (1.0, theme::palette(ui).line), egui::StrokeKind::Inside);
    if a < 1.0 {
        show_color_at(ui.painter(), opaque.gamma_multiply(a), rect.with_min_x(rect.center().x).shrink(2.0));
    }
    let ink = if Rgba::from(opaque).intensity() > 0.3 { Color32::from_black_alpha(190) } else { Color32::WHITE };
    widgets::paint_text(
        ui,
        rect.shrink2(vec2(7.0, 0.0)),
        Align2::LEFT_CENTER,
        if form.is_mixed() { "—" } else { &hex },
        ink,
    );

    Popup::from_toggle_button_response(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        // Black and grey have no hue, so the one being picked is kept while it still gives this colour.
        let kept = ui.data(|data| data.get_temp::<Hsva>(button.id)).filter(|kept| rounded(*kept, color.len()) == color);
        let mut hsva = kept.unwrap_or_else(|| Hsva::from_rgba_unmultiplied(r, g, b, a));
        if color_picker_hsva_2d(ui, &mut hsva, if color.len() == 4 { Alpha::OnlyBlend } else { Alpha::Opaque }) {
            ui.data_mut(|data| data.insert_temp(button.id, hsva));
            form.set(button.id, Value::Vector(rounded(hsva, color.len())));
        }
        let id = button.id.with("hex");
        let typed = ui.data(|data| data.get_temp::<String>(id)).filter(|_| ui.memory(|memory| memory.has_focus(id)));
        let mut text = typed.unwrap_or(hex);
        if ui.add(TextEdit::singleline(&mut text).id(id).desired_width(200.0)).changed()
            && let Ok(typed) = Color32::from_hex(&format!("#{}", text.trim().trim_start_matches('#')))
        {
            form.set(id, Value::Vector(rounded(Hsva { a, ..typed.to_opaque().into() }, color.len())));
        }
        ui.data_mut(|data| data.insert_temp(id, text));
    });
}
