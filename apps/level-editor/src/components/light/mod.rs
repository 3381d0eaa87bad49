//! Lights, which show their direction, reach and size.

mod handles;
mod inspector;

use egui::{Color32, Rgba};
use engine_core::document::{Format, Record};
use engine_core::level::{Light, LightKind};
use glam::{Vec2, Vec3};
use shell::icons;
use shell::named;
use viewport::CameraView;

use super::editor::{ComponentEditor, CreateGroup, CreateItem, Entity, RowTint, ViewportIcon};
use crate::ops::create;
use crate::overlay::{Color, Overlay, Shape, circle};

pub const EDITOR: ComponentEditor = ComponentEditor {
    is_on: |_, record| record.has::<Light>(),
    icon,
    icon_color,
    row_tint: Some(RowTint::Light),
    viewport_icon: ViewportIcon::Always,
    is_hidden_in_games: |record| record.component::<Light>().is_some_and(|light| light.hidden),
    handles: handles::all,
    overlay: draw_reach,
    inspector: inspector::widgets,
    create: &[
        CreateItem {
            name: named("sun", "Sun"),
            icon: icons::SUN,
            group: CreateGroup::Lights,
            rank: 0,
            record: |_| create::sun(),
        },
        CreateItem {
            name: named("point_light", "Point light"),
            icon: icons::LIGHTBULB,
            group: CreateGroup::Lights,
            rank: 0,
            record: |_| create::point_light(),
        },
        CreateItem {
            name: named("spot_light", "Spot light"),
            icon: icons::FLASHLIGHT,
            group: CreateGroup::Lights,
            rank: 0,
            record: |_| create::spot_light(),
        },
    ],
    ..ComponentEditor::PLAIN
};

fn icon(_: &Format, record: &Record) -> Option<&'static str> {
    Some(match record.component::<Light>()?.kind {
        LightKind::Sun => icons::SUN,
        LightKind::Point { .. } => icons::LIGHTBULB,
        LightKind::Spot { .. } => icons::FLASHLIGHT,
    })
}

fn icon_color(_: &Format, record: &Record) -> Option<Color32> {
    let color = record.component::<Light>()?.emitted_color();
    let paler = (color / color.max_element().max(1.0)).lerp(Vec3::ONE, 0.25);
    Some(Rgba::from_rgb(paler.x, paler.y, paler.z).into())
}

fn draw_reach(entity: &Entity, overlay: &mut Overlay) {
    let Some(light) = entity.record.component::<Light>() else { return };
    // A light points the way a camera in its place would look.
    let view = CameraView::through(Default::default(), &entity.hierarchy.world_from_local(entity.id), Vec2::ONE);
    overlay.push(Shape::Lines { segments: reach_lines(light.kind, &view), width: 1.0, color: Color::Selection });
    if light.kind != LightKind::Sun {
        let size = light.size.unwrap_or(light.least_automatic_size());
        overlay.push(Shape::Lines { segments: sphere_lines(size, &view), width: 1.0, color: Color::Selection });
    }
}

fn sphere_lines(radius: f32, view: &CameraView) -> Vec<[Vec3; 2]> {
    let [right, up, back] = Vec3::AXES.map(|axis| view.orientation * axis * radius);
    let planes = [(right, up), (up, back), (back, right)];
    planes.into_iter().flat_map(|(a, b)| circle(view.position, a, b, 64)).collect()
}

fn reach_lines(kind: LightKind, view: &CameraView) -> Vec<[Vec3; 2]> {
    let center = view.position;
    let [right, up, back] = Vec3::AXES.map(|axis| view.orientation * axis);
    match kind {
        LightKind::Sun => {
            let rays = circle(center, right * 0.3, up * 0.3, 8).map(|[start, _]| [start, start - back * 2.0]);
            circle(center, right * 0.3, up * 0.3, 24).chain(rays).collect()
        }
        LightKind::Point { range } => sphere_lines(range, view),
        LightKind::Spot { range, inner_angle, outer_angle } => {
            let rim = |angle: f32, sides| {
                let (sin, cos) = angle.to_radians().sin_cos();
                circle(center - back * range * cos, right * range * sin, up * range * sin, sides)
            };
            let edges = rim(outer_angle, 4).map(|[end, _]| [center, end]);
            rim(outer_angle, 48).chain(rim(inner_angle, 48).step_by(2)).chain(edges).collect()
        }
    }
}
