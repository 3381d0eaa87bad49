//! The components that need no more than a few lines.

use engine_core::assets::AssetKind;
use engine_core::document::Record;
use engine_core::level::{Attachment, Environment, Overrides, ParticleEmitter, Prefab, Script, Text};
use shell::inspector::Widgets;
use shell::named;
use shell::{Workspace, icons};
use viewport::AnimationSystem;

use super::editor::{ComponentEditor, CreateGroup, CreateItem, Inspected, RowTint, ViewportIcon};
use crate::ops::create;

pub const PREFAB: ComponentEditor = ComponentEditor {
    is_on: |_, record| record.has::<Prefab>(),
    icon: |_, _| Some(icons::PACKAGE),
    row_tint: Some(RowTint::Geometry),
    has_body: Some(|_| true),
    // The strip below the inspector lists the overrides instead.
    inspector: |widgets, _| widgets.with(|_, _, _, _: Overrides| ()),
    ..ComponentEditor::PLAIN
};

pub const ENVIRONMENT: ComponentEditor = ComponentEditor {
    is_on: |_, record| record.has::<Environment>(),
    icon: |_, _| Some(icons::CLOUD_SUN),
    ..ComponentEditor::PLAIN
};

pub const TEXT: ComponentEditor = ComponentEditor {
    is_on: |_, record| record.has::<Text>(),
    icon: |_, _| Some(icons::TEXT_T),
    has_body: Some(|_| true),
    create: &[CreateItem {
        name: named("text", "Text"),
        icon: icons::TEXT_T,
        group: CreateGroup::Other,
        rank: 2,
        record: text_in_first_font,
    }],
    ..ComponentEditor::PLAIN
};

pub const PARTICLES: ComponentEditor = ComponentEditor {
    is_on: |_, record| record.has::<ParticleEmitter>(),
    icon: |_, _| Some(icons::SPARKLE),
    viewport_icon: ViewportIcon::UnlessSelected,
    inspector: |widgets, _| widgets.with_curves(),
    create: &[
        CreateItem {
            name: named("particles", "Particles"),
            icon: icons::SPARKLE,
            group: CreateGroup::Other,
            rank: 1,
            record: |_| create::particles(),
        },
        CreateItem {
            name: named("fire", "Fire"),
            icon: icons::FIRE,
            group: CreateGroup::Other,
            rank: 1,
            record: |_| create::fire(),
        },
        CreateItem {
            name: named("smoke", "Smoke"),
            icon: icons::CLOUD,
            group: CreateGroup::Other,
            rank: 1,
            record: |_| create::smoke(),
        },
    ],
    ..ComponentEditor::PLAIN
};

pub const SCRIPT: ComponentEditor = ComponentEditor {
    is_on: |_, record| record.has::<Script>(),
    icon: |_, _| Some(icons::CODE),
    ..ComponentEditor::PLAIN
};

pub const ATTACHMENT: ComponentEditor = ComponentEditor {
    is_on: |_, record| record.has::<Attachment>(),
    inspector: joint_picker,
    ..ComponentEditor::PLAIN
};

fn text_in_first_font(workspace: &mut Workspace) -> Record {
    let font = workspace.catalog().entries().find(|entry| entry.kind == AssetKind::Font).map(|entry| entry.id);
    if font.is_none() {
        workspace.window.warn("Text needs a font. Make one with Assets › New font");
    }
    create::text(font.unwrap_or_default().into())
}

/// Offers the joints of the parent's model.
fn joint_picker<'a>(widgets: Widgets<'a>, inspected: &mut Inspected<'a, '_>) -> Widgets<'a> {
    let workspace = &mut *inspected.workspace;
    let is_attached = workspace.tab.document.component::<Attachment>(inspected.id).is_some();
    let skeleton = match inspected.hierarchy.parent(inspected.id) {
        Some(parent) if is_attached => {
            AnimationSystem::model_of(parent, &workspace.tab.document, &mut workspace.project.assets)
        }
        _ => None,
    };
    let skeleton = skeleton.unwrap_or_default();
    widgets.with(move |ui, form, about, joint| form.joint_row(ui, about, &joint, &skeleton))
}
