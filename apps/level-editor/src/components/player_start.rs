//! Player starts, which show the walker's true size and the way that it will face.

use engine_core::level::PlayerStart;
use engine_core::runtime::WalkerSettings;
use glam::Vec3;
use shell::{icons, named};

use super::editor::{ComponentEditor, CreateGroup, CreateItem, Entity, ViewportIcon};
use crate::ops::create;
use crate::overlay::{Color, Overlay, Shape, circle};

pub const EDITOR: ComponentEditor = ComponentEditor {
    is_on: |_, record| record.has::<PlayerStart>(),
    icon: |_, _| Some(icons::FLAG),
    icon_color: |_, _| Some(egui::Color32::from_rgb(110, 231, 150)),
    viewport_icon: ViewportIcon::Always,
    overlay: draw_walker,
    create: &[CreateItem {
        name: named("player_start", "Player start"),
        icon: icons::FLAG,
        group: CreateGroup::Other,
        rank: 0,
        record: |_| create::player_start(),
    }],
    ..ComponentEditor::PLAIN
};

const SIDES: usize = 24;

/// The walker stands upright and has its own size, however the entity is tilted or scaled.
fn draw_walker(entity: &Entity, overlay: &mut Overlay) {
    let WalkerSettings { height, radius, .. } = entity.settings.walker;
    let radius = radius.min(height / 2.0);
    let place = entity.hierarchy.world_from_local(entity.id);
    let feet = Vec3::from(place.translation);
    let forward = -Vec3::from(place.z_axis).with_y(0.0).normalize_or(Vec3::Z);
    let ahead = forward * radius;
    let right = forward.cross(Vec3::Y) * radius;
    let up = Vec3::Y * radius;
    let low = feet + up;
    let high = feet + Vec3::Y * height - up;
    let mut segments = Vec::new();
    for (center, outward) in [(low, -up), (high, up)] {
        segments.extend(circle(center, right, ahead, SIDES));
        segments.extend(circle(center, right, outward, SIDES).take(SIDES / 2));
        segments.extend(circle(center, ahead, outward, SIDES).take(SIDES / 2));
    }
    segments.extend([ahead, -ahead, right, -right].map(|side| [low + side, high + side]));
    overlay.push(Shape::Lines { segments, width: 1.5, color: Color::Selection });
    let tip = high + ahead + forward * height / 2.0;
    overlay.push(Shape::Arrow { ends: [high + ahead, tip], color: Color::Selection });
}
