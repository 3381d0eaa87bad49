use egui::{Checkbox, Ui};
use engine_core::animation::components::{Character, JointWeight, Layer, Mask, Parameter, State, Transition};
use engine_core::assets::AssetKind;
use engine_core::model::Model;
use engine_core::reflect::{About, Hints};
use shell::inspector::{Form, Inspector, Widgets};
use shell::{Workspace, icons, widgets};

use crate::rig::{self, Rig};

/// With nothing selected it shows the character.
pub fn show_inspector(ui: &mut Ui, workspace: &mut Workspace, rig: &Rig, inspector: &mut Inspector) {
    let model = &rig.graph.model;
    let widgets = Widgets::default()
        .with(|ui, form, about, conditions| super::conditions::show(ui, form, about, &conditions, &rig.graph))
        .with(|ui, form, about, joint| form.joint_row(ui, about, &joint, model))
        .with(|ui, form, about, mask| joint_tree(ui, form, about, &mask, model));
    let Some((id, record)) =
        workspace.tab.selection.active().and_then(|id| Some((id, workspace.tab.document.record(id)?)))
    else {
        return match rig.character_record(&workspace.tab.document) {
            Some(character) => {
                let mut only_it = authoring::Selection::default();
                only_it.set([character]);
                let selection = std::mem::replace(&mut workspace.tab.selection, only_it);
                Inspector::default().show_fixed(ui, workspace, Some("This graph"), &[], &widgets);
                workspace.tab.selection = selection;
            }
            None => widgets::empty_state(
                ui,
                icons::PERSON,
                &format!("Drop a {} on the graph to animate it.", AssetKind::Model.noun()),
            ),
        };
    };
    let title = match rig::clip_of(&workspace.tab.document, id) {
        _ if record.has::<State>() || record.has::<Layer>() || record.has::<Parameter>() => None,
        _ if record.has::<Transition>() => Some(rig::name(&workspace.tab.document, id)),
        _ if record.has::<Character>() => Some("This graph".to_owned()),
        Some(clip) => Some(workspace.asset_name(&clip)),
        None => Some(format!("In {}", rig::name(&workspace.tab.document, rig.hierarchy.parent(id).unwrap_or(id)))),
    };
    let motion: Vec<_> = record.component::<State>().map(|state| state.motion).into_iter().collect();
    inspector.show_fixed(ui, workspace, title.as_deref(), &motion, &widgets);
}

/// Sets a joint and all below it, with as few entries as that takes.
fn set_branch(mask: &mut Mask, names: &[String], weight: f32, inherited: f32) {
    mask.0.retain(|entry| !names.contains(&entry.joint));
    mask.0.extend((weight != inherited).then(|| JointWeight { joint: names[0].clone(), weight }));
}

fn joint_tree(ui: &mut Ui, form: &mut Form, about: &About, mask: &Mask, model: &Model) {
    form.row(ui, about, Some(&engine_core::Reflect::to_value(&Mask::default())), |ui, _| {
        ui.weak(if mask.0.is_empty() { "Every joint, until you tick some" } else { "The ticked joints" });
    });
    let weights = if mask.0.is_empty() { vec![0.0; model.nodes.len()] } else { mask.weights(model) };
    let (lineage, joints) = (
        |node: usize| std::iter::successors(Some(node), |node| model.nodes[*node].parent),
        model.joint_nodes().collect::<Vec<_>>(),
    );
    let is_listed = |node: &usize| joints.is_empty() || joints.contains(node);
    let mut rows: Vec<_> = model
        .scene_nodes
        .iter()
        .copied()
        .filter(is_listed)
        .map(|node| lineage(node).filter(is_listed).collect::<Vec<_>>())
        .collect();
    rows.iter_mut().for_each(|path| path.reverse());
    rows.sort();
    ui.spacing_mut().item_spacing.y = 1.0;
    for path in rows.into_iter().take(400) {
        let node = path[path.len() - 1];
        ui.push_id(node, |ui| {
            ui.horizontal(|ui| {
                ui.add_space((path.len() - 1).min(14) as f32 * 9.0);
                let (name, mut is_on) = (&model.nodes[node].name, weights[node] > 0.0);
                let ticked = ui.add(Checkbox::new(&mut is_on, name)).changed().then(|| (ui.id(), f32::from(is_on)));
                let (hints, is_entry) = (
                    Hints { min: Some(0.0), max: Some(1.0), ..Hints::default() },
                    mask.0.iter().any(|it| it.joint == *name && it.weight > 0.0),
                );
                let edit = is_entry
                    .then(|| super::number(ui, &format!("Weight of {name}"), weights[node], &hints, false, 56.0))
                    .flatten();
                if let Some((owner, weight)) = ticked {
                    let below = (0..model.nodes.len())
                        .filter(|other| *other != node && lineage(*other).any(|above| above == node));
                    let names: Vec<_> =
                        [node].into_iter().chain(below).map(|it| model.nodes[it].name.clone()).collect();
                    let inherited = model.nodes[node].parent.map_or(0.0, |parent| weights[parent]);
                    form.change(owner, move |mask: &mut Mask| set_branch(mask, &names, weight, inherited));
                } else if let Some((edit, name)) = edit.zip(Some(name.clone())) {
                    form.change(edit.owner, move |mask: &mut Mask| {
                        mask.0
                            .iter_mut()
                            .filter(|it| it.joint == name)
                            .for_each(|it| it.weight = (edit.apply(it.weight.into()) as f32).max(0.01))
                    });
                }
            })
        });
    }
}
