//! Gamepads, which may come and go at any time. All of them act as one.

use std::collections::BTreeMap;

use engine_core::input::Input;
use gilrs::ev::filter::{Filter, axis_dpad_to_button};
use gilrs::{Axis, Button, EventType, Gilrs, GilrsBuilder};
use glam::Vec2;

/// A stick or a trigger counts from this far out, where a worn one no longer drifts.
const STICK_DEAD_ZONE: f32 = 0.2;
const TRIGGER_DEAD_ZONE: f32 = 0.08;
/// A stick reaches its full value here, since many never report 1.
const STICK_RIM: f32 = 0.95;

const BUTTONS: [(Button, &str); 14] = [
    (Button::South, "GamepadSouth"),
    (Button::East, "GamepadEast"),
    (Button::West, "GamepadWest"),
    (Button::North, "GamepadNorth"),
    (Button::DPadUp, "GamepadUp"),
    (Button::DPadDown, "GamepadDown"),
    (Button::DPadLeft, "GamepadLeft"),
    (Button::DPadRight, "GamepadRight"),
    (Button::LeftTrigger, "GamepadLeftBumper"),
    (Button::RightTrigger, "GamepadRightBumper"),
    (Button::Select, "GamepadSelect"),
    (Button::Start, "GamepadStart"),
    (Button::LeftThumb, "GamepadLeftStick"),
    (Button::RightThumb, "GamepadRightStick"),
];
const TRIGGERS: [&str; 2] = ["GamepadLeftTrigger", "GamepadRightTrigger"];
const STICKS: [[&str; 2]; 2] = [["GamepadLeftX", "GamepadLeftY"], ["GamepadRightX", "GamepadRightY"]];

/// One gamepad, as it last reported. The left of each pair is first.
#[derive(Default)]
struct Pad {
    down: Vec<Button>,
    triggers: [f32; 2],
    sticks: [Vec2; 2],
}

/// The state of every gamepad that has been used, by its number.
#[derive(Default)]
pub struct Pads(BTreeMap<usize, Pad>);

impl Pads {
    pub fn take(&mut self, number: usize, event: EventType) {
        let pad = self.0.entry(number).or_default();
        match event {
            EventType::ButtonChanged(Button::LeftTrigger2, value, _) => pad.triggers[0] = value,
            EventType::ButtonChanged(Button::RightTrigger2, value, _) => pad.triggers[1] = value,
            EventType::ButtonPressed(button, _) if !pad.down.contains(&button) => pad.down.push(button),
            EventType::ButtonReleased(button, _) => pad.down.retain(|other| *other != button),
            EventType::AxisChanged(Axis::LeftStickX, value, _) => pad.sticks[0].x = value,
            EventType::AxisChanged(Axis::LeftStickY, value, _) => pad.sticks[0].y = value,
            EventType::AxisChanged(Axis::RightStickX, value, _) => pad.sticks[1].x = value,
            EventType::AxisChanged(Axis::RightStickY, value, _) => pad.sticks[1].y = value,
            EventType::Disconnected => *pad = Pad::default(),
            _ => {}
        }
    }

    /// Gives `input` each button that is down on any pad, and the stick and the trigger that is pushed furthest.
    pub fn feed(&self, input: &mut Input) {
        let pads = self.0.values();
        for (button, name) in BUTTONS {
            input.set_key(name, pads.clone().any(|pad| pad.down.contains(&button)));
        }
        for side in 0..2 {
            let trigger = pads.clone().map(|pad| pad.triggers[side]).fold(0.0, f32::max);
            input.set_analog(TRIGGERS[side], past_dead_zone(trigger, TRIGGER_DEAD_ZONE, 1.0));
            let sticks = pads.clone().map(|pad| pad.sticks[side]).filter(|stick| stick.is_finite());
            let furthest = sticks.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
            // The dead zone is round, so that a slight turn off an axis is kept.
            let stick = furthest.normalize_or_zero() * past_dead_zone(furthest.length(), STICK_DEAD_ZONE, STICK_RIM);
            input.set_analog(STICKS[side][0], stick.x);
            input.set_analog(STICKS[side][1], stick.y);
        }
    }
}

/// From 0 at `start` to 1 at `end`.
fn past_dead_zone(value: f32, start: f32, end: f32) -> f32 {
    ((value - start) / (end - start)).clamp(0.0, 1.0)
}

pub struct Gamepads {
    system: Gilrs,
    pads: Pads,
}

impl Gamepads {
    /// `None` where the system gives no access to them.
    pub fn open() -> Option<Self> {
        // gilrs's own dead zones are those that each driver states, which are often none.
        let builder = GilrsBuilder::new().with_default_filters(false).with_force_feedback(false);
        match builder.set_update_state(false).build() {
            Ok(system) => Some(Self { system, pads: Pads::default() }),
            Err(error) => {
                eprintln!("warning: gamepads cannot be read: {error}");
                None
            }
        }
    }

    /// Takes in what has happened. Without `input`, as while another window has the focus, it only keeps track.
    pub fn poll(&mut self, mut input: Option<&mut Input>) {
        while let Some(raw) = self.system.next_event() {
            let Some(event) = Some(raw).filter_ev(&axis_dpad_to_button, &mut self.system) else { continue };
            self.system.update(&event);
            self.pads.take(event.id.into(), event.event);
            // After each event, so that a tap within one frame is not lost.
            if let Some(input) = &mut input {
                self.pads.feed(input);
            }
        }
        if let Some(input) = input
            && !self.pads.0.is_empty()
        {
            self.pads.feed(input);
        }
    }
}
