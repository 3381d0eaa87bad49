//! Selecting by a click or a dragged box.

use authoring::{OpenDocument, Selection};
use engine_core::Bounds;
use engine_core::document::{Record, RecordId};
use engine_core::level::{Mesh, Prefab};
use glam::Vec2;
use rustc_hash::FxHashSet;
use viewport::{AreaPick, CameraView};

use super::tool::{Context, Drag, DragEnd, Input, Modifiers, Reply, Tool, ToolEntry};
use crate::components;
use crate::overlay::{Overlay, Shape};
use crate::scene::World;

pub const SELECT: ToolEntry = ToolEntry { id: "select", button: None, new: || Box::<SelectTool>::default() };

/// In points.
pub const ICON_RADIUS: f32 = 11.0;

/// A click this many points from the last is one on the same spot.
const SAME_SPOT: f32 = 4.0;
/// Of the entities behind each other.
const MAX_LISTED: usize = 16;

/// Where the last plain click was, and how deep it has come.
struct LastClick {
    screen: Vec2,
    camera: CameraView,
    selection_revision: u64,
    /// What lies in front of the entity that it selected.
    passed: Vec<RecordId>,
}

#[derive(Default)]
struct SelectTool {
    last_click: Option<LastClick>,
}

impl SelectTool {
    /// Each click on the same spot goes one further: into a prefab, and then to what is behind.
    fn click_through(&mut self, cx: &mut Context, camera: &CameraView, screen: Vec2) {
        let repeated = self.last_click.take().filter(|last| {
            let is_same_spot = last.camera == *camera && last.screen.distance(screen) <= SAME_SPOT;
            is_same_spot && last.selection_revision == cx.host.selection().revision()
        });
        let is_repeated = repeated.is_some();
        let mut passed = repeated.map(|last| last.passed).unwrap_or_default();
        let mut under = entity_behind(cx, camera, screen, &passed);
        if let Some(selected) = under.filter(|id| is_repeated && cx.host.selection().contains(*id)) {
            passed.push(selected);
            under = entity_behind(cx, camera, screen, &passed);
        }
        if under.is_none() && !passed.is_empty() {
            passed.clear();
            under = entity_at(cx, camera, screen);
        }
        let clicked = under.map(|id| cx.world.clicked(cx.host.document(), cx.host.selection(), id));
        cx.host.selection_mut().set(clicked);
        let selection_revision = cx.host.selection().revision();
        self.last_click = Some(LastClick { screen, camera: *camera, selection_revision, passed });
    }
}

impl Tool for SelectTool {
    fn start_drag(&mut self, _: &mut Context, _: &Input, origin: Vec2) -> Reply {
        Reply::Drag(Box::new(BoxDrag { origin, corner: None, how: AreaPick::Enclosed }))
    }

    fn click(&mut self, cx: &mut Context, input: &Input) -> Reply {
        let Some(pointer) = input.free_pointer() else { return Reply::Pass };
        let held = input.modifiers;
        if cx.host.is_eyedropping() {
            let under = entity_at(cx, &input.camera, pointer.screen);
            let candidates: Vec<_> = under.into_iter().flat_map(|id| cx.world.hierarchy.lineage(id)).collect();
            cx.host.eyedrop(&candidates);
        } else if held.shift || held.ctrl || held.alt {
            let under = entity_at(cx, &input.camera, pointer.screen);
            let clicked = under.map(|id| outermost_instance(cx.host.document(), id));
            select(cx.host.selection_mut(), clicked, held);
        } else {
            self.click_through(cx, &input.camera, pointer.screen);
        }
        Reply::Taken
    }
}

struct BoxDrag {
    origin: Vec2,
    /// `None` while the camera has the pointer.
    corner: Option<Vec2>,
    how: AreaPick,
}

impl Drag for BoxDrag {
    fn update(&mut self, _: &mut Context, input: &Input) {
        self.corner = input.free_pointer().map(|pointer| pointer.screen);
        self.how = if input.modifiers.alt { AreaPick::Touched } else { AreaPick::Enclosed };
    }

    fn end(&mut self, cx: &mut Context, input: &Input) -> DragEnd {
        if let Some(corner) = self.corner {
            let found = entities_in(cx, &input.camera, [self.origin.min(corner), self.origin.max(corner)], self.how);
            select(cx.host.selection_mut(), found, input.modifiers);
        }
        DragEnd::Done
    }

    fn draw(&self, overlay: &mut Overlay) {
        if let Some(corner) = self.corner {
            overlay.push(Shape::SelectionBox([self.origin, corner]));
            overlay.push(Shape::Hint(if self.how == AreaPick::Enclosed {
                "Takes what lies wholly inside. Hold Alt for all that it touches".into()
            } else {
                "Takes all that it touches".into()
            }));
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
        let origin = world.origin(id);
        if camera.section.is_some_and(|height| origin.y > height) && !selection.contains(id) {
            return None;
        }
        let place = camera.project(origin)?;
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
fn entity_at(cx: &mut Context, camera: &CameraView, screen: Vec2) -> Option<RecordId> {
    entity_behind(cx, camera, screen, &[])
}

fn entity_behind(cx: &mut Context, camera: &CameraView, screen: Vec2, passed: &[RecordId]) -> Option<RecordId> {
    let icons = unlocked_icons(cx, camera).into_iter().map(|(id, place)| (id, place.distance(screen)));
    let near = icons.filter(|(id, distance)| *distance <= ICON_RADIUS && !passed.contains(id));
    match near.min_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((id, _)) => Some(id),
        None => cx.host.pick_entity(screen, &|id| cx.world.is_locked(id) || passed.contains(&id)),
    }
}

/// The entities under `screen`, from front to back.
pub fn entities_along(cx: &mut Context, camera: &CameraView, screen: Vec2) -> Vec<RecordId> {
    let mut found = Vec::new();
    while found.len() < MAX_LISTED
        && let Some(next) = entity_behind(cx, camera, screen, &found)
    {
        found.push(next);
    }
    found
}

fn entities_in(cx: &mut Context, camera: &CameraView, area: [Vec2; 2], how: AreaPick) -> Vec<RecordId> {
    let in_view = area.map(|corner| corner.clamp(Vec2::ZERO, camera.size));
    let mut inside: FxHashSet<_> = cx.host.pick_area(in_view, how, &|id| cx.world.is_locked(id)).into_iter().collect();
    let icons = unlocked_icons(cx, camera).into_iter().filter(|(_, place)| is_within(area, *place));
    inside.extend(icons.map(|(id, _)| id));
    let document = cx.host.document();
    let mut found: Vec<_> = inside.iter().map(|id| outermost_instance(document, *id)).collect();
    found.sort_unstable();
    found.dedup();
    if how == AreaPick::Enclosed {
        let sticks_out = |id: RecordId| {
            let is_seen = |bounds: Bounds| camera.section.is_none_or(|height| bounds.min.y < height);
            cx.world.shown_scene().bounds_of(id).is_some_and(is_seen) && !inside.contains(&id)
        };
        let is_instance = |id: RecordId| document.record(id).is_some_and(Record::has::<Prefab>);
        found
            .retain(|id| !is_instance(*id) || !cx.world.hierarchy.with_descendants(&[*id]).into_iter().any(sticks_out));
    }
    found
}
