//! Colours are stored as linear light and picked as sRGB.

use egui::color_picker::show_color_at;
use egui::ecolor::{Hsva, linear_f32_from_gamma_u8, linear_u8_from_linear_f32};
use egui::{Align2, Color32, Popup, PopupCloseBehavior, Rgba, Sense, TextEdit, Ui, WidgetType, vec2};
use engine_core::reflect::{Value, Vector};

use super::Form;
use crate::{theme, widgets};

/// To four decimals, which is enough to tell all 256 steps of sRGB apart.
fn stored(channels: [f32; 4], len: usize) -> Vector {
    Vector::new(&channels.map(|channel| (channel * 1e4).round() / 1e4)[..len])
}

fn rounded(hsva: Hsva, len: usize) -> Vector {
    stored(hsva.to_rgba_unmultiplied(), len)
}

/// Reads `RGB`, `RGBA`, `RRGGBB` or `RRGGBBAA`, after `#`, `0x` or nothing. Gives sRGB, and the alpha if there is one.
///
/// `Color32::from_hex` will not do, as it multiplies the colour by its alpha and so loses most of it.
fn parse_hex(text: &str) -> Option<([u8; 3], Option<u8>)> {
    let text = text.trim().to_lowercase();
    let text = text.strip_prefix("0x").unwrap_or(text.trim_start_matches('#'));
    let digits: Vec<u8> = text.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect::<Option<_>>()?;
    let bytes: Vec<u8> = match digits.len() {
        3 | 4 => digits.iter().map(|digit| digit * 17).collect(),
        6 | 8 => digits.chunks(2).map(|pair| pair[0] * 16 + pair[1]).collect(),
        _ => return None,
    };
    Some(([bytes[0], bytes[1], bytes[2]], bytes.get(3).copied()))
}

/// `old` in the colour that `text` names. Without an alpha in the text, it keeps its own.
fn with_hex(old: &Value, text: &str) -> Value {
    let Value::Vector(color) = old else { return old.clone() };
    let Some((srgb, alpha)) = parse_hex(text) else { return old.clone() };
    let [r, g, b] = srgb.map(linear_f32_from_gamma_u8);
    let a = match alpha {
        Some(alpha) => f32::from(alpha) / 255.0,
        None => color.get(3).copied().unwrap_or(1.0),
    };
    Value::Vector(stored([r, g, b, a], color.len()))
}

fn hex_field(ui: &mut Ui, form: &mut Form, id: egui::Id, hex: String) {
    // The field takes the keyboard when its popup opens.
    let opened_id = id.with("last shown");
    let pass = ui.ctx().cumulative_pass_nr();
    let was_shown = ui.data(|data| data.get_temp::<u64>(opened_id)).is_some_and(|last| last + 1 >= pass);
    let is_typing = ui.memory(|memory| memory.has_focus(id));
    let typed = if is_typing { ui.data(|data| data.get_temp::<String>(id)) } else { None };
    let mut text = typed.unwrap_or(hex);
    if was_shown || widgets::can_take_keyboard(ui) {
        ui.data_mut(|data| data.insert_temp(opened_id, pass));
        if !was_shown {
            widgets::keep_focus(ui, id, Some(&text));
        }
    }
    let field = ui.add(TextEdit::singleline(&mut text).id(id).desired_width(200.0));
    ui.ctx().accesskit_node_builder(id, |node| node.set_label("Hex colour"));
    if parse_hex(&text).is_none() {
        ui.painter().rect_stroke(field.rect, 4.0, (1.5, theme::palette(ui).error), egui::StrokeKind::Inside);
    }
    if field.changed() {
        let typed = text.clone();
        form.change_value(id, move |old| with_hex(old, &typed));
    }
    if field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) && parse_hex(&text).is_some() {
        ui.close();
    }
    ui.data_mut(|data| data.insert_temp(id, text));
}

pub fn show(ui: &mut Ui, form: &mut Form, color: Vector) {
    let (rect, button) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW_HEIGHT), Sense::click());
    widgets::name_widget(&button, WidgetType::ColorButton, &form.label);
    let [r, g, b, a] = [0, 1, 2, 3].map(|channel| color.get(channel).map_or(1.0, |amount| amount.clamp(0.0, 1.0)));
    let opaque = Color32::from(Rgba::from_rgb(r, g, b));
    let mut hex = opaque.to_hex()[..7].to_uppercase();
    if a < 1.0 {
        hex += &format!("{:02X}", linear_u8_from_linear_f32(a));
    }
    ui.painter().rect(rect, 4.0, opaque, (1.0, theme::palette(ui).line), egui::StrokeKind::Inside);
    if a < 1.0 {
        show_color_at(ui.painter(), opaque.gamma_multiply(a), rect.with_min_x(rect.center().x).shrink(2.0));
    }
    let ink = if Rgba::from(opaque).intensity() > 0.3 { Color32::from_black_alpha(190) } else { Color32::WHITE };
    let text = if form.is_mixed() { "—" } else { &hex };
    widgets::paint_text(ui, rect.shrink2(vec2(7.0, 0.0)), Align2::LEFT_CENTER, text, ink);

    Popup::from_toggle_button_response(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        // Black and grey have no hue, so the one being picked is kept while it still gives this colour.
        let kept = ui.data(|data| data.get_temp::<Hsva>(button.id)).filter(|kept| rounded(*kept, color.len()) == color);
        let mut hsva = kept.unwrap_or_else(|| Hsva::from_rgba_unmultiplied(r, g, b, a));
        let before = rounded(hsva, color.len());
        if widgets::color_picker(ui, &mut hsva, color.len() == 4) {
            ui.data_mut(|data| data.insert_temp(button.id, hsva));
        }
        // A change of hue leaves a grey as it is.
        let after = rounded(hsva, color.len());
        if after != before {
            form.set(button.id, Value::Vector(after));
        }
        hex_field(ui, form, button.id.with("hex"), hex);
    });
}
