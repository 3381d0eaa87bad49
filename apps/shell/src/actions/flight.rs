//! The keys that fly the camera of a 3D view while the right button is down. They go by place, on any layout.

use egui::Key;
use glam::Vec3;
use viewport::widget::View;

use crate::keys::PLAIN;
use crate::window::command::Trigger;
use crate::{Action, ActionName, WindowState, icons, named};

const MOVES: [(ActionName, &str, Key, Vec3); 6] = [
    (named("fly_forward", "Fly forward"), icons::ARROW_UP, Key::W, Vec3::NEG_Z),
    (named("fly_left", "Fly left"), icons::ARROW_LEFT, Key::A, Vec3::NEG_X),
    (named("fly_back", "Fly back"), icons::ARROW_DOWN, Key::S, Vec3::Z),
    (named("fly_right", "Fly right"), icons::ARROW_RIGHT, Key::D, Vec3::X),
    (named("fly_down", "Fly down"), icons::ARROW_LINE_DOWN, Key::Q, Vec3::NEG_Y),
    (named("fly_up", "Fly up"), icons::ARROW_LINE_UP, Key::E, Vec3::Y),
];

pub fn actions<E>() -> [Action<E>; 6] {
    MOVES.map(|(name, icon, key, direction)| {
        // They are in no menu, but the menu bar shows each name that an action gives.
        let mut action = Action::new("Window", name, icon, |_, _| ()).key(PLAIN, key);
        action.command.trigger = Trigger::Flight(direction);
        action
    })
}

/// Tells the 3D views where the keys lead in this frame.
pub fn steer<W>(window: &WindowState<W>) {
    let mut direction = Vec3::ZERO;
    for command in &window.commands {
        if let Trigger::Flight(own) = command.trigger
            && command.shortcuts.iter().any(|key| window.keyboard.is_place_down(key.logical_key))
        {
            direction += own;
        }
    }
    let [forward, left, back, right, down, up] = MOVES.map(|(name, ..)| window.keys_of(name.id));
    View::steer(&window.ctx, direction, format!("{forward} {left} {back} {right}, {down} {up}"));
}
