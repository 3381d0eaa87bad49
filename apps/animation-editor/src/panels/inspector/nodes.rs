//! The fields of clips, samples and blendspaces that depend on where those are.

use engine_core::Reflect;
use engine_core::animation::components::{Axis, Blendspace, Clip, Sample, SpaceKind};
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::document::{Document, RecordId};
use engine_core::reflect::Hints;
use glam::Vec2;
use shell::Workspace;
use shell::inspector::Widgets;
use shell::widgets::Number;

use crate::replacing;

/// `shown` are the records whose fields are edited.
pub fn with_fields<'a>(mut widgets: Widgets<'a>, workspace: &Workspace, shown: &[RecordId]) -> Widgets<'a> {
    let document = &workspace.tab.document;
    let mut kinds = shown.iter().filter_map(|id| space_kind(document, *id));
    if kinds.all(|kind| kind == SpaceKind::Line) {
        widgets = with_one_axis(widgets);
    }
    if let Some(&node) = shown.last()
        && workspace.tab.selection.len() == 1
        && replacing::state_named_after(workspace, node).is_some()
    {
        widgets = with_renaming_clip(widgets, node);
    }
    widgets
}

/// Of a blendspace, or of the one that a sample is in.
fn space_kind(document: &Document, id: RecordId) -> Option<SpaceKind> {
    let record = document.record(id)?;
    let space = if record.has::<Sample>() { record.parent()? } else { id };
    document.component::<Blendspace>(space).map(|space| space.kind)
}

/// Leaves out all that is about the second axis.
fn with_one_axis(widgets: Widgets<'_>) -> Widgets<'_> {
    let widgets = widgets.with_field::<Blendspace, Axis>("y", |_, _, _, _| {});
    widgets.with_field::<Sample, Vec2>("at", |ui, form, about, at| {
        form.row(ui, about, Some(&Vec2::ZERO.to_value()), |ui, form| {
            let hints = Hints { step: Some(0.02), ..Hints::default() };
            let is_mixed = form.is_mixed();
            let field =
                Number { name: &about.label, value: at.x.into(), hints: &hints, is_whole: false, is_mixed, tint: None };
            let width = ui.available_width();
            if let Some(edit) = field.show(ui, width) {
                form.change(edit.owner, move |at: &mut Vec2| at.x = edit.apply(at.x.into()) as f32);
            }
        });
    })
}

/// Picking a clip for `node` does what dropping one on its state does.
fn with_renaming_clip(widgets: Widgets<'_>, node: RecordId) -> Widgets<'_> {
    widgets.with_field::<Clip, AssetRef>("clip", move |ui, form, about, clip| {
        form.row(ui, about, None, |ui, form| match form.asset_picker(ui, &clip, Some(AssetKind::Clip), "None") {
            Some(picked) if picked.is_set() => {
                let name = form.workspace.asset_name(&picked);
                replacing::replace_clip(form.workspace, node, &(picked, name));
            }
            Some(_) => form.change(ui.id(), |clip: &mut AssetRef| *clip = AssetRef::default()),
            None => {}
        });
    })
}
