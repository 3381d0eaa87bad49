//! Selecting by a click or a dragged box.

use authoring::{OpenDocument, Selection};
use engine_core::document::RecordId;
use engine_core::level::Mesh;
use glam::Vec2;
use viewport::CameraView;

use super::tool::{Context, Drag, DragEnd, Input, Modifiers, Reply, Tool, ToolEntry};
use crate::components;
use crate::overlay::{Overlay, Shape};
use crate::scene::World;

pub const SELECT: ToolEntry = ToolEntry { id: "select", button: None, new: || Box::new(SelectTool) };

/// In points.
pub const ICON_RADIUS: f32 = 11.0;

struct SelectTool;

impl Tool for SelectTool {
    fn start_drag(&mut self, _: &mut Context, _: &Input, origin: Vec2) -> Reply {
        Reply::Drag(Box::new(BoxDrag { origin, corner: None }))
    }

    fn click(&mut self, cx: &mut Context, input: &Input) -> Reply {
        let Some(pointer) = input.free_pointer() else { return Reply::Pass };
        let under = entity_at(cx, &input.camera, pointer.screen);
        if cx.host.is_eyedropping() {
            let candidates: Vec<_> = under.into_iter().flat_map(|id| cx.world.hierarchy.lineage(id)).collect();
            cx.host.eyedrop(&candidates);
            return Reply::Taken;
        }
        let held = input.modifiers;
        let clicked = under.map(|id| {
            if held.shift || held.ctrl || held.alt {
                outermost_instance(cx.host.document(), id)
            } else {
                cx.world.clicked(cx.host.document(), cx.host.selection(), id)
            }
        });
        select(cx.host.selection_mut(), clicked, held);
        Reply::Taken
    }
}

struct BoxDrag {
    origin: Vec2,
    /// `None` while the camera has the pointer.
    corner: Option<Vec2>,
}

impl Drag for BoxDrag {
    fn update(&mut self, _: &mut Context, input: &Input) {
        self.corner = input.free_pointer().map(|pointer| pointer.screen);
    }

    fn end(&mut self, cx: &mut Context, input: &Input) -> DragEnd {
        if let Some(corner) = self.corner {
            let found = entities_in(cx, &input.camera, [self.origin.min(corner), self.origin.max(corner)]);
            select(cx.host.selection_mut(), found, input.modifiers);
        }
        DragEnd::Done
    }

    fn draw(&self, overlay: &mut Overlay) {
        if let Some(corner) = self.corner {
            overlay.push(Shape::SelectionBox([self.origin, corner]));
        }
    }
}

fn select(selection: &mut Selection, found: impl IntoIterator<Item = RecordId>, held: Modifiers) {
    if held.ctrl {
        for id in found {
            selection.toggle(id);
        }
    } else if held.shift {
        selection.add(found);
    } else {
        selection.set(found);
    }
}

fn outermost_instance(document: &OpenDocument, id: RecordId) -> RecordId {
    document.instances().origin(id).map_or(id, |(instance, _)| instance)
}

fn is_within([min, max]: [Vec2; 2], point: Vec2) -> bool {
    point.cmpge(min).all() && point.cmple(max).all()
}

/// The entities that are shown as icons, each with its place on screen.
pub fn icons_in_view<'a>(
    document: &'a OpenDocument,
    selection: &'a Selection,
    world: &'a World,
    camera: &'a CameraView,
) -> impl Iterator<Item = (RecordId, Vec2)> + 'a {
    let view = [Vec2::splat(-ICON_RADIUS), camera.size + ICON_RADIUS];
    world.iconic.iter().filter_map(move |&id| {
        if !shows_icon(document, selection, world, id) {
            return None;
        }
        let place = camera.project(world.origin(id))?;
        (is_within(view, place) && !world.is_hidden(id)).then_some((id, place))
    })
}

fn shows_icon(document: &OpenDocument, selection: &Selection, world: &World, id: RecordId) -> bool {
    let Some(record) = document.record(id) else { return false };
    let is_annotated = world.annotated.contains(&id);
    // A level of torches would be a field of icons, so those inside an instance show only while it is selected.
    if let Some((instance, _)) = document.instances().origin(id)
        && !is_annotated
        && !selection.active().is_some_and(|active| world.is_within(active, instance))
    {
        return false;
    }
    let is_lone = !record.has::<Mesh>() && (is_annotated || !world.hierarchy.has_children(id));
    is_lone || components::always_has_icon(document.format(), record)
}

fn unlocked_icons(cx: &Context, camera: &CameraView) -> Vec<(RecordId, Vec2)> {
    if !cx.settings.shows_icons {
        return Vec::new();
    }
    let icons = icons_in_view(cx.host.document(), cx.host.selection(), cx.world, camera);
    icons.filter(|(id, _)| !cx.world.is_locked(*id)).collect()
}

/// An icon, or else the mesh under `screen`. Locked entities are seen through.
pub fn entity_at(cx: &mut Context, camera: &CameraView, screen: Vec2) -> Option<RecordId> {
    let icons = unlocked_icons(cx, camera).into_iter().map(|(id, place)| (id, place.distance(screen)));
    let nearest = icons.filter(|(_, distance)| *distance <= ICON_RADIUS).min_by(|a, b| a.1.total_cmp(&b.1));
    match nearest {
        Some((id, _)) => Some(id),
        None => cx.host.pick(screen, &|id| cx.world.is_locked(id)).map(|hit| hit.id),
    }
}

fn entities_in(cx: &mut Context, camera: &CameraView, area: [Vec2; 2]) -> Vec<RecordId> {
    let in_view = area.map(|corner| corner.clamp(Vec2::ZERO, camera.size));
    let mut found = cx.host.pick_area(in_view, &|id| cx.world.is_locked(id));
    let icons = unlocked_icons(cx, camera).into_iter().filter(|(_, place)| is_within(area, *place));
    found.extend(icons.map(|(id, _)| id));
    for id in &mut found {
        *id = outermost_instance(cx.host.document(), *id);
    }
    found.sort_unstable();
    found.dedup();
    found
}
