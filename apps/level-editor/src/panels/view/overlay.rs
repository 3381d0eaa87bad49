//! Icons for what has no mesh, and the reach of selected lights and cameras.

use std::f32::consts::TAU;

use egui::{Align2, Color32, Rgba, Ui};
use engine_core::document::RecordId;
use engine_core::level::{Camera, Light, LightKind, Mesh};
use glam::{Vec2, Vec3, vec2};
use shell::{Workspace, theme};
use viewport::CameraView;
use viewport::widget::Placement;

use super::paint_lines;
use crate::hints::{self, Figure};
use crate::panels::entity_icon;
use crate::tools::ToolSettings;
use crate::world::World;

pub const ICON_RADIUS: f32 = 11.0;
const SELECTED: Color32 = Color32::from_rgb(255, 176, 64);
/// With more selected than this, their ranges would only be clutter.
const MAX_WITH_RANGES: usize = 16;
const MAX_WITH_HINTS: usize = 400;

pub fn icons_in_view<'a>(
    workspace: &'a Workspace,
    world: &'a World,
    tools: &'a ToolSettings,
    at: &'a Placement,
) -> impl Iterator<Item = (RecordId, Vec2)> + 'a {
    world.iconic.iter().filter(|_| tools.shows_icons).filter_map(|&id| {
        let record = workspace.document.record(id)?;
        let is_lone = !record.has::<Mesh>() && (!world.hierarchy.has_children(id) || world.annotated.contains(&id));
        // A level of torches would be a field of icons, so those inside an instance show only while it is selected.
        let holder = workspace.document.instances().origin(id).map(|(instance, _)| instance);
        holder
            .is_none_or(|holder| {
                world.annotated.contains(&id)
                    || workspace
                        .selection
                        .active()
                        .is_some_and(|active| world.hierarchy.lineage(active).any(|it| it == holder))
            })
            .then_some(())?;
        let place = (is_lone
            || record.has::<Light>()
            || record.has::<Camera>()
            || record.has::<engine_core::level::ParticleEmitter>())
        .then(|| at.eye.project(world.origin(id)))??;
        (at.rect.expand(ICON_RADIUS).contains(at.to_window(place)) && !world.is_hidden(id)).then_some((id, place))
    })
}

pub fn paint(
    ui: &Ui,
    at: &Placement,
    workspace: &Workspace,
    world: &World,
    tools: &ToolSettings,
    looking_through: Option<RecordId>,
) {
    let highlight = theme::selection_line(ui, SELECTED);
    let selected = workspace.selection.ids().filter(|id| !world.is_hidden(*id) && Some(*id) != looking_through);
    for id in selected.take(if workspace.selection.len() <= MAX_WITH_RANGES { usize::MAX } else { 0 }) {
        let (light, camera) = (workspace.document.component::<Light>(id), workspace.document.component::<Camera>(id));
        let own =
            CameraView::through(camera.unwrap_or_default(), &world.hierarchy.world_from_local(id), vec2(16.0, 9.0));
        let lines =
            light.map(|light| light_lines(light.kind, &own)).into_iter().chain(camera.map(|_| camera_lines(&own)));
        paint_lines(ui, at, lines.flatten(), 1.0, highlight.gamma_multiply(0.8));
    }
    let (chosen, others): (Vec<&RecordId>, Vec<_>) =
        world.annotated.iter().filter(|id| !world.is_hidden(**id)).partition(|id| workspace.selection.contains(**id));
    for id in chosen.into_iter().chain(others.into_iter().filter(|_| tools.shows_icons)).take(MAX_WITH_HINTS) {
        paint_hints(ui, at, workspace, world, *id);
    }
    for (id, place) in icons_in_view(workspace, world, tools, at) {
        let (Some(record), center) = (workspace.document.record(id), at.to_window(place)) else { continue };
        // An icon would cover the particles that are being worked on.
        if record.has::<engine_core::level::ParticleEmitter>() && workspace.selection.contains(id) {
            continue;
        }
        let color = record.component::<Light>().map_or(Vec3::ONE, |light| light.color.lerp(Vec3::ONE, 0.25));
        let ring =
            if workspace.selection.contains(id) { (2.0, highlight) } else { (1.0, Color32::from_white_alpha(40)) };
        ui.painter().circle(center, ICON_RADIUS, Color32::from_black_alpha(140), ring);
        let format = workspace.document.format();
        let (glyph, color) = (
            entity_icon(format, record, false),
            hints::first_of(format, record).map_or(Rgba::from_rgb(color.x, color.y, color.z).into(), hints::tint),
        );
        ui.painter().text(center, Align2::CENTER_CENTER, glyph, theme::icon_font(14.0), color);
    }
}

fn paint_hints(ui: &Ui, at: &Placement, workspace: &Workspace, world: &World, id: RecordId) {
    let (place, is_selected) = (world.hierarchy.world_from_local(id), workspace.selection.contains(id));
    let (origin, [x, y, z]) = (world.origin(id), Vec3::AXES.map(|axis| place.transform_vector3(axis)));
    for hint in
        workspace.document.record(id).map(|record| hints::of(workspace.document.format(), record)).unwrap_or_default()
    {
        let color = hint.tint.gamma_multiply(if is_selected { 1.0 } else { 0.55 });
        let lines: Vec<_> = match hint.figure {
            Figure::Radius(radius) => [(x, z), (x, y), (y, z)]
                .into_iter()
                .take(if is_selected { 3 } else { 1 })
                .flat_map(|(a, b)| circle(origin, a * radius, b * radius, 48))
                .collect(),
            Figure::Box(size) => super::edges(engine_core::Bounds::around(Vec3::ZERO, size * 0.5), place).collect(),
            Figure::Point(point) => vec![[origin, place.transform_point3(point)]],
            Figure::Path(points) => {
                points.array_windows().map(|pair: &[Vec3; 2]| pair.map(|it| place.transform_point3(it))).collect()
            }
            Figure::Arrow(target) => {
                workspace
                    .document
                    .record(target)
                    .into_iter()
                    .for_each(|_| super::paint_arrow(ui, at, [origin, world.origin(target)], color));
                continue;
            }
        };
        paint_lines(ui, at, lines, 1.5, color);
    }
}

fn circle(center: Vec3, right: Vec3, up: Vec3, sides: usize) -> impl Iterator<Item = [Vec3; 2]> {
    let point = move |index: usize| {
        let (sin, cos) = (index as f32 / sides as f32 * TAU).sin_cos();
        center + right * cos + up * sin
    };
    (0..sides).map(move |index| [point(index), point(index + 1)])
}

fn light_lines(kind: LightKind, own: &CameraView) -> Vec<[Vec3; 2]> {
    let (center, [right, up, back]) = (own.position, Vec3::AXES.map(|axis| own.orientation * axis));
    match kind {
        LightKind::Sun => {
            let rays = circle(center, right * 0.3, up * 0.3, 8).map(|[start, _]| [start, start - back * 2.0]);
            circle(center, right * 0.3, up * 0.3, 24).chain(rays).collect()
        }
        LightKind::Point { range } => [(right, up), (up, back), (back, right)]
            .into_iter()
            .flat_map(|(a, b)| circle(center, a * range, b * range, 64))
            .collect(),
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

fn camera_lines(own: &CameraView) -> Vec<[Vec3; 2]> {
    let corners = [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0)].map(|corner| corner * own.size);
    let [near, far] =
        [own.lens.near, own.lens.far.min(3.0)].map(|depth| corners.map(|corner| own.unproject(corner, depth)));
    (0..4).flat_map(|at| [[near[at], far[at]], [far[at], far[(at + 1) % 4]], [near[at], near[(at + 1) % 4]]]).collect()
}
