//! Cameras, which show the start of their frustum.

use engine_core::level::Camera;
use glam::vec2;
use shell::icons;
use shell::named;
use viewport::CameraView;

use super::editor::{ComponentEditor, CreateGroup, CreateItem, Entity, ViewportIcon};
use crate::ops::create;
use crate::overlay::{Color, Overlay, Shape};

pub const EDITOR: ComponentEditor = ComponentEditor {
    is_on: |_, record| record.has::<Camera>(),
    icon: |_, _| Some(icons::VIDEO_CAMERA),
    viewport_icon: ViewportIcon::Always,
    overlay: draw_frustum,
    create: &[CreateItem {
        name: named("camera", "Camera"),
        icon: icons::VIDEO_CAMERA,
        group: CreateGroup::Other,
        rank: 0,
        record: |_| create::camera(),
    }],
    ..ComponentEditor::PLAIN
};

/// In metres.
const MAX_DRAWN_DEPTH: f32 = 3.0;

fn draw_frustum(entity: &Entity, overlay: &mut Overlay) {
    let Some(camera) = entity.record.component::<Camera>() else { return };
    let view = CameraView::through(camera, &entity.hierarchy.world_from_local(entity.id), vec2(16.0, 9.0));
    let corners = [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0)].map(|corner| corner * view.size);
    let near = corners.map(|corner| view.unproject(corner, view.lens.near));
    let far = corners.map(|corner| view.unproject(corner, view.lens.far.min(MAX_DRAWN_DEPTH)));
    let mut segments = Vec::new();
    for corner in 0..4 {
        let next = (corner + 1) % 4;
        segments.extend([[near[corner], far[corner]], [far[corner], far[next]], [near[corner], near[next]]]);
    }
    overlay.push(Shape::Lines { segments, width: 1.0, color: Color::Selection });
}
