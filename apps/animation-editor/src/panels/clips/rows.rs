//! How a line of the Clips panel looks.

use egui::{Align2, Color32, Response, Sense, Ui, WidgetType};
use engine_core::model::retarget::Relation;
use shell::widgets::{self, Row};
use shell::{icons, theme};

use super::fits::Fit;
use super::listing::{Group, Listed};

/// Room for a duration at the right of a row.
const DURATION_WIDTH: f32 = 44.0;

/// What a row says of a file that the character does not play as it is.
struct Mark {
    icon: &'static str,
    color: Color32,
    text: String,
}

fn mark_of(ui: &Ui, fit: Option<&Fit>) -> Option<Mark> {
    let colors = theme::palette(ui);
    let retargeted = |how: &str| Mark { icon: icons::SWAP, color: colors.accent, text: format!("Retargeted {how}") };
    match fit? {
        Ok(Relation::SameRig) => None,
        Ok(Relation::Humanoid) => Some(retargeted("from another humanoid")),
        Ok(_) => Some(retargeted("by its chains of joints")),
        Err(cause) => {
            Some(Mark { icon: icons::PROHIBIT, color: colors.warning, text: format!("Cannot be played: {cause}") })
        }
    }
}

fn duration_text(seconds: f32) -> String {
    if seconds <= 0.0 {
        "pose".to_owned()
    } else if seconds < 10.0 {
        format!("{seconds:.2} s")
    } else if seconds < 100.0 {
        format!("{seconds:.1} s")
    } else {
        format!("{seconds:.0} s")
    }
}

pub fn heading(ui: &mut Ui, group: &Group, count: usize, is_open: bool, fit: Option<&Fit>) -> Response {
    let mark = mark_of(ui, fit);
    let count = count.to_string();
    let row = Row {
        detail: &count,
        label_color: Some(theme::palette(ui).weak),
        indent: -4.0,
        id: Some(ui.id().with(&group.path)),
        sense: Sense::CLICK | Sense::DRAG,
        ..Row::new(if is_open { icons::CARET_DOWN } else { icons::CARET_RIGHT }, &group.title)
    };
    let response = row.show(ui);
    widgets::name_widget(&response, WidgetType::CollapsingHeader, &format!("Clips of {}", group.title));
    response.on_hover_ui(|ui| {
        ui.label(&group.path);
        if let Some(mark) = &mark {
            ui.colored_label(mark.color, &mark.text);
        }
    })
}

pub fn clip(ui: &mut Ui, listed: &Listed, is_selected: bool, fit: Option<&Fit>) -> Response {
    let mark = mark_of(ui, fit);
    let row = Row {
        icon_color: mark.as_ref().map(|mark| mark.color),
        indent: 6.0,
        reserved: DURATION_WIDTH,
        is_selected,
        is_faint: fit.is_some_and(Result::is_err),
        id: Some(ui.id().with(&listed.clip)),
        sense: Sense::CLICK | Sense::DRAG,
        ..Row::new(mark.as_ref().map_or(icons::FILM_STRIP, |mark| mark.icon), &listed.label)
    };
    let response = row.show(ui);
    let duration = duration_text(listed.duration);
    let space = response.rect.with_max_x(response.rect.right() - 8.0);
    widgets::paint_text(ui, space, Align2::RIGHT_CENTER, &duration, theme::palette(ui).weak);
    let value = mark.as_ref().map_or(duration.clone(), |mark| format!("{duration}. {}", mark.text));
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_value(value));
    response.on_hover_ui(|ui| {
        ui.label(&listed.label);
        ui.weak(widgets::time_text(ui.ctx(), listed.duration));
        if let Some(mark) = &mark {
            ui.colored_label(mark.color, &mark.text);
        }
    })
}
