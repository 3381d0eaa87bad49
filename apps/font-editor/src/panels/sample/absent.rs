//! Marks the letters of the sample that the font lacks, and says what is wrong with its markup.

use std::collections::BTreeSet;

use egui::{Color32, Rect, Shape, Ui, UiBuilder, vec2};
use engine_core::font::{self, Bake, Layout};
use shell::{Workspace, theme};

use crate::model::Model;

const MARK: Color32 = Color32::from_rgb(255, 84, 76);
const BAR_HEIGHT: f32 = 28.0;

/// `line` is as high as a line of the text, and has no width.
pub fn mark(ui: &Ui, line: Rect) {
    let painter = ui.painter();
    painter.rect_filled(line.expand2(vec2(3.0, 0.0)), 1.0, MARK.gamma_multiply(0.3));
    painter.vline(line.left(), line.y_range(), (1.0, MARK));
    let tip = line.left_bottom() - vec2(0.0, 5.0);
    painter.add(Shape::convex_polygon(
        vec![tip, tip + vec2(5.0, 7.0), tip + vec2(-5.0, 7.0)],
        MARK,
        egui::Stroke::NONE,
    ));
}

/// A bar along the foot of the picture, which starts at `left`.
pub fn explain(ui: &mut Ui, picture: Rect, left: f32, layout: &Layout, workspace: &mut Workspace, model: &Model) {
    let absent: BTreeSet<char> = layout.absent.iter().map(|absent| absent.character).collect();
    if absent.is_empty() && layout.problems.is_empty() {
        return;
    }
    let bar = picture.with_min_y(picture.bottom() - BAR_HEIGHT - 2.0).with_min_x(left).shrink2(vec2(4.0, 2.0));
    let ground = ui.painter().add(Shape::Noop);
    let row = UiBuilder::new().max_rect(bar.shrink2(vec2(6.0, 0.0)));
    let mut row = ui.new_child(row.layout(egui::Layout::left_to_right(egui::Align::Center)));
    if let Some(settings) = model.bake(workspace) {
        offer_remedy(&mut row, &absent, &settings, workspace, model);
    }
    let text = match layout.problems.first() {
        Some(problem) => format!("Markup: {problem}"),
        None => format!("The font lacks {}", font::listed(absent.into_iter())),
    };
    row.add(egui::Label::new(egui::RichText::new(text).color(theme::palette(ui).warning)).truncate());
    let fill = theme::palette(ui).panel;
    ui.painter().set(ground, Shape::rect_filled(bar.with_max_x(row.min_rect().right() + 6.0), 4.0, fill));
}

fn offer_remedy(ui: &mut Ui, absent: &BTreeSet<char>, settings: &Bake, workspace: &mut Workspace, model: &Model) {
    let lacking = &model.data.font.lacking;
    let is_asked_for = |character: char| lacking.contains(character) || settings.characters.contains(character);
    let unasked: String = absent.iter().filter(|character| !is_asked_for(**character)).collect();
    if !unasked.is_empty() {
        if ui.small_button("Bake them too").clicked() {
            workspace.edit("Add characters", |tx| {
                tx.update(model.data.id, |bake: &mut Bake| {
                    bake.characters.push_str(&unasked);
                    bake.except.retain(|character| !unasked.contains(character));
                })
            });
        }
    } else if absent.iter().any(|character| lacking.contains(*character))
        && ui.small_button("Add a fallback…").clicked()
    {
        workspace.window.run("add_fallback");
    }
}
