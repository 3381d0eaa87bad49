//! Turns the presses of a frame into actions.

use egui::{Event, Key, KeyboardShortcut};

use crate::Workspace;
use crate::actions::flight;
use crate::keyboard::press::Press;
use crate::keyboard::shortcut::is_for_text;
use crate::panels::browser;
use crate::window::command::Trigger;

/// Who had a use for keys at the end of the last frame. egui drops focus and closes popups on Esc before this one starts.
#[derive(Clone, Copy, Default)]
pub struct LastFrame {
    pub was_typing: bool,
    had_popup: bool,
    was_dragging: bool,
}

impl LastFrame {
    pub fn of(ctx: &egui::Context) -> Self {
        Self {
            was_typing: ctx.text_edit_focused(),
            had_popup: ctx.any_popup_open(),
            was_dragging: ctx.dragged_id().is_some(),
        }
    }
}

fn is_escape(event: &Event) -> bool {
    matches!(event, Event::Key { key: Key::Escape, pressed: true, .. })
}

/// Whether a tool that takes a typed number would want it.
fn is_for_number(press: &Press) -> bool {
    let KeyboardShortcut { modifiers, logical_key: key } = press.meanings[0];
    let is_named = matches!(key, Key::X | Key::Y | Key::Z | Key::Backspace | Key::Enter | Key::Minus);
    let is_digit_or_sign = key.symbol_or_name().parse().is_ok_and(|symbol: char| "0123456789.,+*/".contains(symbol));
    !modifiers.command && (is_named || is_digit_or_sign)
}

pub fn read(workspace: &mut Workspace, last: LastFrame) {
    let ctx = workspace.window.ctx.clone();
    crate::widgets::take_dropdown_keys(&ctx);
    let events = ctx.input(|input| input.events.clone());
    let is_typing_taken = std::mem::take(&mut workspace.window.is_typing_taken);
    let is_button_down = ctx.input(|input| input.pointer.any_down());
    if events.contains(&Event::WindowFocused(true)) {
        workspace.window.reread_key_file();
    }
    workspace.window.keyboard.read(&events, is_button_down);
    if ctx.input(|input| input.pointer.secondary_down()) {
        flight::steer(&workspace.window);
    }
    if events.iter().any(is_escape) {
        workspace.tab.document.cancel_gesture();
        if workspace.tab.eyedropper.take().is_some() {
            return;
        }
    }
    // A held button means a drag or a flight, whose keys are its own.
    if !workspace.window.dialogs.is_empty() || is_button_down {
        return;
    }
    for press in workspace.window.keyboard.presses.clone() {
        if is_typing_taken && is_for_number(&press) {
            continue;
        }
        if let Event::Paste(text) = &press.event
            && !workspace.files_have_keys()
            && !last.was_typing
            && let assets @ [_, ..] = &workspace.project.assets_named_in(text)[..]
        {
            workspace.window.assets_to_use.extend_from_slice(assets);
        } else if !workspace.window.keyboard.is_left_from_drag(&press) {
            run_action_of(&press, workspace, last);
        }
    }
}

fn run_action_of(press: &Press, workspace: &mut Workspace, last: LastFrame) {
    let ctx = workspace.window.ctx.clone();
    let moves_cursor = browser::moves_cursor(&press.event);
    let is_for_panel = moves_cursor && workspace.files_have_keys();
    let Some(command) = workspace.window.command_for_key(press, is_for_panel).cloned() else {
        if !last.was_typing && !is_escape(&press.event) {
            workspace.window.explain_idle_key(press);
        }
        return;
    };
    let is_taken = is_escape(&press.event) && (last.had_popup || last.was_dragging);
    let is_typed = last.was_typing && (!command.works_while_typing || is_for_text(&press.meanings[0]));
    if is_taken || is_typed || command.trigger == Trigger::Hold {
        return;
    }
    if last.was_typing {
        ctx.memory_mut(egui::Memory::stop_text_input);
        workspace.tab.document.commit_gesture();
    }
    // The key's letter must not land in a field that the action opens.
    ctx.input_mut(|input| input.events.retain(|event| !matches!(event, Event::Text(_))));
    if command.is_enabled {
        // Nor may an arrow or Tab also move egui's focus, or the cursor of a list.
        ctx.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        if moves_cursor {
            ctx.input_mut(|input| input.events.retain(|event| *event != press.event));
        }
    }
    workspace.window.keyboard.note_action(press);
    workspace.window.run(command.id);
    workspace.window.pasted = if let Event::Paste(text) = &press.event { Some(text.clone()) } else { None };
}
