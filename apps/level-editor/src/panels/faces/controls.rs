//! The numbers and buttons below the UV view.

use egui::{Checkbox, Color32, Ui, WidgetType};
use engine_core::reflect::{About, Hints};
use glam::DVec2;
use shell::Workspace;
use shell::inspector::Form;
use shell::widgets::{self, Number, NumberEdit};
use viewport::gizmo::AXIS_COLORS;

use super::survey::Survey;
use crate::ops::faces::FaceSpace;
use crate::ops::faces::uv::UvField;

/// How the commands that fit and align do it.
#[derive(Clone, Copy)]
pub struct Fitting {
    /// Across and down.
    pub repeats: DVec2,
    /// Faces in one plane count as one surface.
    pub as_one: bool,
}

impl Default for Fitting {
    fn default() -> Self {
        Self { repeats: DVec2::ONE, as_one: false }
    }
}

struct NumberRow {
    label: &'static str,
    doc: &'static str,
    unit: &'static str,
    /// How much a dragged point changes it.
    step: f64,
    fields: &'static [(&'static str, UvField)],
}

const NUMBER_ROWS: [NumberRow; 3] = [
    NumberRow {
        label: "Offset",
        doc: "The UV of the world's origin. 1 is a whole repeat.",
        unit: "",
        step: 0.005,
        fields: &[("Offset U", UvField::Offset(0)), ("Offset V", UvField::Offset(1))],
    },
    NumberRow {
        label: "Scale",
        doc: "The width and height of one repeat. A negative number mirrors it.",
        unit: "m",
        step: 0.01,
        fields: &[("Scale U", UvField::Scale(0)), ("Scale V", UvField::Scale(1))],
    },
    NumberRow {
        label: "Angle",
        doc: "Anticlockwise from upright.",
        unit: "°",
        step: 0.5,
        fields: &[("Angle", UvField::Angle)],
    },
];

pub fn axis_color(axis: usize) -> Color32 {
    let [red, green, blue] = AXIS_COLORS[axis];
    Color32::from_rgb(red, green, blue)
}

/// A label as the inspector has them, and `add` beside it.
fn row(ui: &mut Ui, workspace: &mut Workspace, label: &str, doc: &str, add: impl FnOnce(&mut Ui, &mut Workspace)) {
    Form::detached(workspace, |form| {
        form.row(ui, &About::new(label, label, doc), None, |ui, form| add(ui, form.workspace));
    });
}

/// The width of each of `count` widgets that fill a row.
fn share_of_row(ui: &Ui, count: usize) -> f32 {
    let gap = ui.spacing().item_spacing.x;
    ((ui.available_width() + gap) / count as f32 - gap).max(20.0)
}

pub fn numbers(ui: &mut Ui, workspace: &mut Workspace, space: FaceSpace, survey: &Survey) {
    let Some(first) = &survey.first else { return };
    for NumberRow { label, doc, unit, step, fields } in NUMBER_ROWS {
        row(ui, workspace, label, doc, |ui, workspace| {
            let hints = Hints { step: Some(step), unit: unit.into(), ..Hints::default() };
            let width = share_of_row(ui, fields.len());
            for (axis, (name, field)) in fields.iter().enumerate() {
                let number = Number {
                    name,
                    value: field.get(&first.uv(), first.normal()),
                    hints: &hints,
                    is_whole: false,
                    is_mixed: survey.mixed.contains(field),
                    tint: (fields.len() > 1).then(|| axis_color(axis)),
                };
                if let Some(edit) = number.show(ui, width) {
                    set_number(workspace, space, survey, label, *field, edit);
                }
            }
        });
    }
}

fn set_number(
    workspace: &mut Workspace,
    space: FaceSpace,
    survey: &Survey,
    label: &str,
    field: UvField,
    edit: NumberEdit,
) {
    workspace.gesture(edit.owner, &format!("Change the texture's {}", label.to_lowercase()), |tx| {
        space.edit(tx, &survey.ids, |faces| {
            for face in faces {
                let old = field.get(&face.uv(), face.normal());
                if edit.apply(old) != old {
                    face.set_uv(field.set(&face.uv(), face.normal(), edit.apply(old)));
                }
            }
        })
    });
}

fn action_buttons(ui: &mut Ui, workspace: &mut Workspace, ids: &[&'static str]) {
    ui.horizontal(|ui| {
        for id in ids {
            workspace.window.tool_button(ui, id);
        }
    });
}

pub fn buttons(ui: &mut Ui, workspace: &mut Workspace, fitting: &mut Fitting) {
    row(ui, workspace, "Fit", "Stretches the texture so that it repeats so many times.", |ui, workspace| {
        action_buttons(ui, workspace, &["fit_texture", "fit_texture_across", "fit_texture_down"]);
        let hints = Hints { min: Some(0.01), step: Some(0.05), unit: "×".into(), ..Hints::default() };
        let width = share_of_row(ui, 2);
        for (direction, name) in ["Repeats across", "Repeats down"].into_iter().enumerate() {
            let value = fitting.repeats[direction];
            let number = Number { name, value, hints: &hints, is_whole: false, is_mixed: false, tint: None };
            if let Some(edit) = number.show(ui, width) {
                fitting.repeats[direction] = edit.apply(edit.before);
            }
        }
    });
    row(ui, workspace, "Align", "Slides the texture to a side of the face.", |ui, workspace| {
        action_buttons(ui, workspace, &["align_texture_left", "align_texture_right"]);
        action_buttons(ui, workspace, &["align_texture_top", "align_texture_bottom", "centre_texture"]);
    });
    row(ui, workspace, "Turn", "Turns or mirrors the texture.", |ui, workspace| {
        action_buttons(ui, workspace, &["turn_texture_left", "turn_texture_right", "turn_texture_to_edge"]);
        action_buttons(ui, workspace, &["flip_texture_across", "flip_texture_down"]);
    });
    row(ui, workspace, "Reset", "Lays the texture afresh.", |ui, workspace| {
        action_buttons(ui, workspace, &["reset_texture", "align_texture_to_world", "align_texture_to_face"]);
    });
    row(ui, workspace, "As one", "Faces in one plane are fitted and aligned as one surface.", |ui, _| {
        let response = ui.add(Checkbox::without_text(&mut fitting.as_one));
        widgets::name_widget(&response, WidgetType::Checkbox, "As one");
    });
}

pub fn drawn_box(ui: &mut Ui, workspace: &mut Workspace, survey: &Survey) {
    row(ui, workspace, "Undrawn", "The face is solid, but a game does not draw it.", |ui, workspace| {
        let mut is_undrawn = survey.undrawn == survey.ids.len();
        let is_mixed = survey.undrawn > 0 && !is_undrawn;
        let response = ui.add(Checkbox::without_text(&mut is_undrawn).indeterminate(is_mixed));
        widgets::name_widget(&response, WidgetType::Checkbox, "Undrawn");
        if response.clicked() {
            workspace.window.run("toggle_undrawn_faces");
        }
    });
}
