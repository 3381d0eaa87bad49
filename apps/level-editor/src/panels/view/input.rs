//! Translates egui's input for the tools.

use egui::{DragAndDrop, Key, PointerButton, Response};
use viewport::widget::Placement;

use crate::tools::{Event, Input, Keystroke, Modifiers, Pointer, Typed};

pub fn read(
    response: &Response,
    placement: &Placement,
    is_navigating: bool,
    is_current_pane: bool,
    snaps_vertices: bool,
) -> Input {
    let ctx = &response.ctx;
    let is_dragging = response.dragged() || response.drag_stopped();
    let position = if response.hovered() || is_dragging { ctx.pointer_latest_pos() } else { None };
    let held = ctx.input(|input| input.modifiers);
    let is_press_live = ctx.input(|input| input.pointer.any_down() || input.pointer.any_released());
    Input {
        camera: placement.eye,
        pixels_per_point: ctx.pixels_per_point(),
        pointer: position.map(|position| Pointer::at(&placement.eye, placement.to_view(position))),
        modifiers: Modifiers { shift: held.shift, ctrl: held.command, alt: held.alt, vertex_snap: snaps_vertices },
        is_button_held: ctx.input(|input| input.pointer.any_down() && !input.pointer.primary_pressed()),
        is_dragging,
        is_navigating: is_navigating && is_press_live,
        is_drag_and_drop: DragAndDrop::has_any_payload(ctx),
        is_current_pane,
        typed: Typed::default(),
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
    if !ctx.text_edit_focused() && ctx.memory(|memory| memory.top_modal_layer().is_none()) {
        ctx.input(|input| events.extend(input.events.iter().flat_map(typed)));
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

/// Digits go by their text, which follows the layout, and the axes by their keys, which every layout has.
fn typed(event: &egui::Event) -> Vec<Event> {
    match event {
        egui::Event::Text(text) => text.chars().map(|letter| Event::Key(Keystroke::Letter(letter))).collect(),
        egui::Event::Key { key, pressed: true, modifiers, .. } if !modifiers.command => match key {
            Key::X => vec![Event::Key(Keystroke::Axis(0))],
            Key::Y => vec![Event::Key(Keystroke::Axis(1))],
            Key::Z => vec![Event::Key(Keystroke::Axis(2))],
            Key::Backspace => vec![Event::Key(Keystroke::Backspace)],
            Key::Enter => vec![Event::Confirm],
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}
