//! Translates egui's input for the tools.

use egui::{DragAndDrop, Key, PointerButton, Response};
use viewport::widget::Placement;

use crate::tools::{Event, Input, Modifiers, Pointer};

pub fn read(response: &Response, placement: &Placement, is_navigating: bool) -> Input {
    let ctx = &response.ctx;
    let is_dragging = response.dragged() || response.drag_stopped();
    let position = if response.hovered() || is_dragging { ctx.pointer_latest_pos() } else { None };
    let held = ctx.input(|input| input.modifiers);
    let holds_v = ctx.input(|input| input.key_down(Key::V)) && !held.command && !ctx.text_edit_focused();
    Input {
        camera: placement.eye,
        pixels_per_point: ctx.pixels_per_point(),
        pointer: position.map(|position| Pointer::at(&placement.eye, placement.to_view(position))),
        modifiers: Modifiers { shift: held.shift, ctrl: held.command, alt: held.alt, vertex_snap: holds_v },
        is_button_held: ctx.input(|input| input.pointer.any_down() && !input.pointer.primary_pressed()),
        is_dragging,
        is_navigating,
        is_drag_and_drop: DragAndDrop::has_any_payload(ctx),
    }
}

/// In the order that they happened. A press with Alt is the camera's.
pub fn events(response: &Response, placement: &Placement) -> Vec<Event> {
    let ctx = &response.ctx;
    let mut events = Vec::new();
    if response.hovered() && ctx.input(|input| input.pointer.primary_pressed() && !input.modifiers.alt) {
        events.push(Event::Press);
    }
    if response.drag_started_by(PointerButton::Primary)
        && let Some(origin) = ctx.input(|input| input.pointer.press_origin())
    {
        events.push(Event::DragStart(placement.to_view(origin)));
    }
    if ctx.input(|input| input.key_pressed(Key::Escape)) {
        events.push(Event::Cancel);
    }
    // Also when the release itself was missed, as it is while the panel is hidden.
    if ctx.input(|input| !input.pointer.primary_down()) {
        events.push(Event::Release);
    }
    if response.clicked() {
        events.push(Event::Click);
    }
    if response.secondary_clicked() {
        events.push(Event::RightClick);
    }
    events
}
