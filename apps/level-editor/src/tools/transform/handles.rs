//! Dragging the handles that the selected entity's components offer.

use glam::{Vec2, Vec3};
use shell::widgets::number_text;

use crate::components::{self, Handle};
use crate::overlay::{Overlay, Shape};
use crate::scene::{Part, RecordPart};
use crate::tools::tool::{Context, Drag, DragEnd, Input, Pointer, Reply, Tool, ToolEntry};

pub const HANDLES: ToolEntry = ToolEntry { id: "handles", button: None, new: || Box::<HandleTool>::default() };

/// How near the pointer has to be, in points.
const REACH: f32 = 9.0;

struct Shown {
    part: RecordPart,
    handle: Handle,
    is_selected: bool,
}

#[derive(Default)]
struct HandleTool {
    shown: Vec<Shown>,
}

impl HandleTool {
    /// The handle under the pointer.
    fn pick(&self, input: &Input) -> Option<&Shown> {
        let screen = input.free_pointer()?.screen;
        let distances = self.shown.iter().filter_map(|shown| {
            let place = input.camera.project(shown.handle.position())?;
            Some((shown, place.distance(screen)))
        });
        let nearest = distances.filter(|(_, distance)| *distance < REACH).min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.map(|(shown, _)| shown)
    }
}

impl Tool for HandleTool {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        self.shown.clear();
        let selection = cx.host.selection();
        let Some(record) = selection.active() else { return };
        if selection.len() > 1 || !cx.world.is_touchable(record) || input.modifiers.vertex_snap {
            return;
        }
        let place = cx.world.hierarchy.world_from_local(record);
        let mut handles = components::handles(cx.host.document(), record, place);
        if let Some(fitted) = cx.world.selected_colliders.fitted() {
            handles.extend(components::fitted_collider_handles(fitted, record, place));
        }
        for (index, handle) in handles.into_iter().enumerate() {
            if !handle.is_shown(&input.camera) {
                continue;
            }
            let part = RecordPart { record, part: Part::Handle(index) };
            self.shown.push(Shown { part, handle, is_selected: cx.memory.parts.contains(&part) });
        }
    }

    fn press(&mut self, cx: &mut Context, input: &Input) -> Reply {
        let Some((shown, pointer)) = self.pick(input).zip(input.pointer) else { return Reply::Pass };
        // A handle that adds a point is replaced by that point's own, so there is nothing to select.
        if !shown.handle.adds() {
            cx.memory.parts.insert(shown.part);
        }
        let handle = shown.handle.clone();
        Reply::Drag(Box::new(HandleDrag { part: shown.part, handle, pressed_at: pointer.screen, offset: None }))
    }

    fn right_click(&mut self, cx: &mut Context, input: &Input) -> Reply {
        match self.pick(input) {
            Some(Shown { handle, .. }) if handle.can_remove() => {
                cx.host.edit("Remove a point", &|tx| handle.remove(tx));
                Reply::Taken
            }
            _ => Reply::Pass,
        }
    }

    fn draw(&self, input: &Input, overlay: &mut Overlay) {
        let hovered = self.pick(input).map(|shown| shown.part);
        for Shown { part, handle, is_selected } in &self.shown {
            let is_lit = *is_selected || hovered == Some(*part);
            overlay.push(Shape::Handle { position: handle.position(), is_lit, adds: handle.adds() });
        }
    }
}

/// The handle is selected for as long as it is dragged.
struct HandleDrag {
    part: RecordPart,
    handle: Handle,
    pressed_at: Vec2,
    /// `None` until it has moved.
    offset: Option<Vec3>,
}

impl HandleDrag {
    /// A typed number is how far the handle moves, and for one that slides, outwards.
    fn offset_for(&self, cx: &Context, input: &Input, pointer: Pointer) -> Vec3 {
        let handle = &self.handle;
        let is_upright = input.modifiers.shift || input.typed.axis == Some(1);
        let followed = handle.follow(&input.camera, pointer.ray, is_upright, cx.grid(input));
        let dragged = followed.map_or(Vec3::ZERO, |to| to - handle.position());
        match handle.world_axis() {
            Some(axis) => input.typed.offset(axis).map_or(dragged, |offset| offset.project_onto(axis)),
            None => input.typed.applied_to(dragged),
        }
    }
}

impl Drag for HandleDrag {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        let Some(pointer) = input.pointer else { return };
        let handle = &self.handle;
        if pointer.screen != self.pressed_at || self.offset.is_some() || input.typed.has_number() {
            self.offset = Some(self.offset_for(cx, input, pointer));
        } else if !handle.adds() {
            return;
        }
        let target = handle.position() + self.offset.unwrap_or_default();
        let label = if handle.adds() { "Add a point" } else { "Drag a handle" };
        cx.host.gesture(label, &|tx| handle.apply(tx, target));
    }

    fn end(&mut self, cx: &mut Context, _: &Input) -> DragEnd {
        cx.memory.parts.remove(&self.part);
        cx.host.document_mut().commit_gesture();
        DragEnd::Done
    }

    fn cancel(&mut self, cx: &mut Context) {
        cx.memory.parts.remove(&self.part);
        cx.host.document_mut().cancel_gesture();
    }

    fn draw(&self, overlay: &mut Overlay) {
        if let Some(offset) = self.offset {
            let metres = self.handle.world_axis().map_or(offset.length(), |axis| offset.dot(axis));
            let own = self.handle.readout(self.handle.position() + offset);
            overlay.push(Shape::Readout(own.unwrap_or_else(|| format!("{} m", number_text(metres.into())))));
        }
    }
}
