//! Deleting, which asks first if a parameter that goes is still in use.

use std::cell::Cell;

use engine_core::animation::components::{Blendspace, Layer, Parameter, Transition};
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::Hierarchy;
use engine_core::text::counted;
use rustc_hash::FxHashSet;
use shell::widgets::Choice;
use shell::{Pick, Prompt, Workspace};

use crate::actions::parameter_icon;
use crate::ops::{self, NodeKind};
use crate::rig::{self, Rig};

const CONSEQUENCE: &str = "A condition on a deleted parameter never holds. Problems lists each use until it is mended.";

pub fn delete(workspace: &mut Workspace, rig: &Rig, ids: Vec<RecordId>) {
    let document = &workspace.tab.document;
    let parameters: Vec<_> = ids.iter().copied().filter(|id| document.component::<Parameter>(*id).is_some()).collect();
    let gone: FxHashSet<_> = rig.hierarchy.with_descendants(&ids).into_iter().collect();
    let staying = document.records().filter(|(id, record)| !ops::goes_with(&gone, *id, record));
    let users = staying.filter(|(_, record)| mentions_any(record, &parameters));
    let mut uses: Vec<_> = users.map(|(id, record)| describe(document, id, record)).collect();
    if uses.is_empty() {
        return delete_now(workspace, &ids);
    }
    uses.sort();
    let names: Vec<_> = parameters.iter().map(|id| rig::name(document, *id)).collect();
    let title = format!("Delete {}? It is used in {}:", names.join(", "), counted(uses.len(), "place"));
    let mut prompt = Prompt::listing(title, &uses).with_note(CONSEQUENCE);
    if let [only] = ids[..]
        && let Some(pick) = replacement_pick(document, rig, only)
    {
        prompt = prompt.choice("Use another parameter…", |workspace| workspace.window.choose(pick));
    }
    workspace.window.ask(prompt.risky_choice("Delete anyway", move |workspace| delete_now(workspace, &ids)));
}

fn delete_now(workspace: &mut Workspace, ids: &[RecordId]) {
    workspace.edit("Delete", |tx| ops::delete(tx, &Hierarchy::new(tx.document()), ids));
}

fn mentions_any(record: &Record, ids: &[RecordId]) -> bool {
    let is_mentioned = Cell::new(false);
    _ = record.with_ids(&|id| {
        is_mentioned.set(is_mentioned.get() || ids.contains(&RecordId(id)));
        None
    });
    is_mentioned.get()
}

fn describe(document: &Document, id: RecordId, record: &Record) -> String {
    let holder = rig::name(document, record.parent().unwrap_or(id));
    if record.has::<Transition>() {
        format!("the transition {}", rig::name(document, id))
    } else if record.has::<Layer>() {
        format!("the weight of the layer {}", rig::name(document, id))
    } else if record.has::<Blendspace>() {
        format!("a blendspace in {holder}")
    } else if record.parent().is_none() {
        format!("{holder}, on the whole character")
    } else if let Some(kind) = NodeKind::of(record) {
        format!("the node {} in {holder}", kind.label())
    } else {
        format!("a node in {holder}")
    }
}

/// Offers the other parameters of the same kind, if there are any.
fn replacement_pick(document: &Document, rig: &Rig, old: RecordId) -> Option<Pick> {
    let wanted = std::mem::discriminant(&rig::parameter_kind(document, old)?);
    let mut choices = Vec::new();
    for (id, name, kind) in rig.graph.parameters() {
        if id != old && std::mem::discriminant(&kind) == wanted {
            choices.push(Choice {
                value: id,
                icon: parameter_icon(kind),
                label: name.to_owned(),
                detail: String::new(),
            });
        }
    }
    if choices.is_empty() {
        return None;
    }
    Some(Pick::new("Use which parameter instead?", choices, move |workspace: &mut Workspace, new| {
        workspace.edit("Replace a parameter", |tx| {
            ops::replace_parameter(tx, old, new);
            Ok(())
        });
    }))
}
