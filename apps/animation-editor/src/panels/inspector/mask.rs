//! A mask, as a tree of joints to tick.

use egui::{Checkbox, Ui};
use engine_core::animation::components::{JointWeight, Mask};
use engine_core::model::Model;
use engine_core::reflect::{About, Hints};
use shell::inspector::Form;

use crate::panels::number;

/// Sets a joint and all below it, with as few entries as that takes.
fn set_branch(mask: &mut Mask, names: &[String], weight: f32, inherited: f32) {
    mask.0.retain(|entry| !names.contains(&entry.joint));
    if weight != inherited {
        mask.0.push(JointWeight { joint: names[0].clone(), weight });
    }
}

pub fn joint_tree(ui: &mut Ui, form: &mut Form, about: &About, mask: &Mask, model: &Model) {
    form.row(ui, about, Some(&engine_core::Reflect::to_value(&Mask::default())), |ui, _| {
        ui.weak(if mask.0.is_empty() { "Every joint, until you tick some" } else { "The ticked joints" });
    });
    let weights = if mask.0.is_empty() { vec![0.0; model.nodes.len()] } else { mask.weights(model) };
    let joints: Vec<_> = model.joint_nodes().collect();
    let is_listed = |node: &usize| joints.is_empty() || joints.contains(node);
    let mut rows: Vec<_> = model
        .scene_nodes
        .iter()
        .copied()
        .filter(is_listed)
        .map(|node| lineage(model, node).filter(is_listed).collect::<Vec<_>>())
        .collect();
    for path in rows.iter_mut() {
        path.reverse();
    }
    rows.sort();
    ui.spacing_mut().item_spacing.y = 1.0;
    for path in rows.into_iter().take(400) {
        let node = path[path.len() - 1];
        ui.push_id(node, |ui| {
            ui.horizontal(|ui| {
                ui.add_space((path.len() - 1).min(14) as f32 * 9.0);
                joint_row(ui, form, mask, model, &weights, node);
            })
        });
    }
}

/// `node`, then each of its ancestors.
fn lineage(model: &Model, node: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(node), |node| model.nodes[*node].parent)
}

/// A joint's checkbox, and its weight if the mask has an entry for it.
fn joint_row(ui: &mut Ui, form: &mut Form, mask: &Mask, model: &Model, weights: &[f32], node: usize) {
    let name = &model.nodes[node].name;
    let mut is_on = weights[node] > 0.0;
    let is_toggled = ui.add(Checkbox::new(&mut is_on, name)).changed();
    let mut edit = None;
    if mask.0.iter().any(|entry| entry.joint == *name && entry.weight > 0.0) {
        let hints = Hints { min: Some(0.0), max: Some(1.0), ..Hints::default() };
        edit = number(ui, &format!("Weight of {name}"), weights[node], &hints, false, 56.0);
    }
    if is_toggled {
        let is_below = |other: &usize| *other != node && lineage(model, *other).any(|above| above == node);
        let branch = [node].into_iter().chain((0..model.nodes.len()).filter(is_below));
        let names: Vec<_> = branch.map(|joint| model.nodes[joint].name.clone()).collect();
        let inherited = model.nodes[node].parent.map_or(0.0, |parent| weights[parent]);
        form.change(ui.id(), move |mask: &mut Mask| set_branch(mask, &names, f32::from(is_on), inherited));
    } else if let Some(edit) = edit {
        let name = name.clone();
        form.change(edit.owner, move |mask: &mut Mask| {
            for entry in mask.0.iter_mut().filter(|entry| entry.joint == name) {
                entry.weight = (edit.apply(entry.weight.into()) as f32).max(0.01);
            }
        });
    }
}
