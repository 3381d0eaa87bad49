//! A colour picker. egui's own always has a button that changes how the whole program shows numbers.

use egui::color_picker::show_color_at;
use egui::ecolor::{Hsva, HsvaGamma};
use egui::{Color32, DragValue, Mesh, Popup, PopupCloseBehavior, Rect, Response, Sense, Ui, Vec2, WidgetType, vec2};

use crate::theme::{self, ROW_HEIGHT};

const WIDTH: f32 = 208.0;
/// A gradient is drawn as this many cells each way. It is a multiple of six, so that each pure hue is on an edge.
const CELLS: u32 = 12;

/// Returns whether the user changed the colour.
pub fn color_picker(ui: &mut Ui, color: &mut Hsva, has_alpha: bool) -> bool {
    let old = HsvaGamma::from(*color);
    let opaque = HsvaGamma { a: 1.0, ..old };
    let mut new = old;
    let shade = |at: Vec2| HsvaGamma { s: at.x, v: 1.0 - at.y, ..opaque };
    if let Some(at) = gradient(ui, "Saturation and value", 150.0, vec2(old.s, 1.0 - old.v), shade) {
        new = HsvaGamma { a: old.a, ..shade(at) };
    }
    if let Some(at) = gradient(ui, "Hue", 16.0, vec2(old.h, 0.5), |at| HsvaGamma { h: at.x, s: 1.0, v: 1.0, a: 1.0 }) {
        new.h = at.x;
    }
    if has_alpha && let Some(at) = gradient(ui, "Opacity", 16.0, vec2(old.a, 0.5), |at| HsvaGamma { a: at.x, ..old }) {
        new.a = at.x;
    }
    if new != old {
        *color = new.into();
    }
    channels(ui, color, has_alpha) || new != old
}

/// A swatch that opens the picker, for a colour without alpha.
pub fn color_button(ui: &mut Ui, name: &str, color: &mut Color32) -> Response {
    let (rect, mut button) = ui.allocate_exact_size(vec2(40.0, ROW_HEIGHT), Sense::click());
    button.widget_info(|| egui::WidgetInfo::labeled(WidgetType::ColorButton, true, name));
    ui.painter().rect(rect, 4.0, *color, (1.0, theme::palette(ui).line), egui::StrokeKind::Inside);
    let id = button.id;
    let popup = Popup::from_toggle_button_response(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup.show(|ui| {
        // Black and grey have no hue, so the one being picked is kept while it still gives this colour.
        let kept = ui.data(|data| data.get_temp::<Hsva>(id)).filter(|kept| Color32::from(*kept) == *color);
        let mut hsva = kept.unwrap_or_else(|| Hsva::from(*color));
        if color_picker(ui, &mut hsva, false) {
            ui.data_mut(|data| data.insert_temp(id, hsva));
            *color = hsva.into();
            button.mark_changed();
        }
    });
    button
}

/// Places run from 0 to 1 each way. Returns the one that is being pressed.
fn gradient(ui: &mut Ui, name: &str, height: f32, marked: Vec2, color_at: impl Fn(Vec2) -> HsvaGamma) -> Option<Vec2> {
    let (rect, response) = ui.allocate_exact_size(vec2(WIDTH, height), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(WidgetType::Slider, true, name));
    show_color_at(ui.painter(), Color32::TRANSPARENT, rect);
    ui.painter().add(gradient_mesh(rect, &color_at));
    let marker = rect.lerp_inside(marked);
    ui.painter().circle_stroke(marker, 6.0, (3.0, Color32::from_black_alpha(160)));
    ui.painter().circle_stroke(marker, 6.5, (1.5, Color32::WHITE));
    let pointer = response.interact_pointer_pos()?;
    Some(((pointer - rect.min) / rect.size()).clamp(Vec2::ZERO, Vec2::ONE))
}

fn gradient_mesh(rect: Rect, color_at: impl Fn(Vec2) -> HsvaGamma) -> Mesh {
    let mut mesh = Mesh::default();
    for row in 0..=CELLS {
        for column in 0..=CELLS {
            let at = vec2(column as f32, row as f32) / CELLS as f32;
            mesh.colored_vertex(rect.lerp_inside(at), color_at(at).into());
            if row < CELLS && column < CELLS {
                let corner = row * (CELLS + 1) + column;
                let below = corner + CELLS + 1;
                mesh.add_triangle(corner, corner + 1, below);
                mesh.add_triangle(corner + 1, below + 1, below);
            }
        }
    }
    mesh
}

/// The channels in sRGB, from 0 to 255. Returns whether one was changed.
fn channels(ui: &mut Ui, color: &mut Hsva, has_alpha: bool) -> bool {
    let names = &["Red", "Green", "Blue", "Alpha"][..if has_alpha { 4 } else { 3 }];
    let old = color.to_srgba_unmultiplied();
    let mut new = old;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 2.0;
        let width = (WIDTH + 4.0) / names.len() as f32 - 4.0;
        for (name, channel) in names.iter().zip(&mut new) {
            let field = DragValue::new(channel).speed(0.5).prefix(format!("{} ", &name[..1]));
            let field = ui.add_sized([width, ROW_HEIGHT], field);
            ui.ctx().accesskit_node_builder(field.id, |node| node.set_label(*name));
        }
    });
    if new != old {
        *color = Hsva::from_srgba_unmultiplied(new);
    }
    new != old
}
