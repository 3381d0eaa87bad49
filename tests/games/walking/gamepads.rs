//! From the events that gilrs gives, since a test cannot plug a gamepad in.

use engine_core::input::{GAMEPAD_NAMES, Input};
use gilrs::{Axis, Button, EventType};
use player::Pads;

use super::*;

fn code() -> gilrs::ev::Code {
    Button::South.to_nec().unwrap()
}

fn stick(axis: Axis, value: f32) -> EventType {
    EventType::AxisChanged(axis, value, code())
}

fn send(pads: &mut Pads, number: usize, event: EventType, input: &mut Input) {
    pads.take(number, event);
    pads.feed(input);
}

#[test]
fn every_name_in_the_manual_is_fed_by_one_control() {
    use Button::*;
    let buttons = [South, East, West, North, DPadUp, DPadDown, DPadLeft, DPadRight].into_iter();
    let buttons = buttons.chain([LeftTrigger, RightTrigger, Select, Start, LeftThumb, RightThumb]);
    let triggers = [LeftTrigger2, RightTrigger2].map(|trigger| EventType::ButtonChanged(trigger, 1.0, code()));
    let sticks = [Axis::LeftStickX, Axis::LeftStickY, Axis::RightStickX, Axis::RightStickY].map(|it| stick(it, 1.0));
    let events = buttons.map(|button| EventType::ButtonPressed(button, code())).chain(triggers).chain(sticks);
    let held = events.map(|event| {
        let mut input = Input::default();
        send(&mut Pads::default(), 0, event, &mut input);
        GAMEPAD_NAMES.into_iter().filter(|name| input.held(name) && input.axis(name) == 1.0).collect::<String>()
    });
    assert_eq!(held.collect::<Vec<_>>(), GAMEPAD_NAMES);
}

#[test]
fn a_drifting_stick_does_nothing_and_a_pushed_one_walks_at_its_share_of_the_pace() {
    let mut walk = Walk::of(&[FLOOR, START]);
    let pads = &mut Pads::default();
    for axis in [Axis::LeftStickY, Axis::RightStickX] {
        send(pads, 0, stick(axis, 0.15), &mut walk.session.input);
    }
    walk.run(60);
    assert_at(walk.feet().with_y(walk.yaw("Walker")), [0.0; 3]);
    send(pads, 0, stick(Axis::LeftStickY, 0.575), &mut walk.session.input);
    walk.run(60);
    assert_at(walk.feet(), [0.0, 0.0, -2.0]);
    send(pads, 0, stick(Axis::RightStickX, 1.0), &mut walk.session.input);
    walk.run(30);
    assert!((walk.yaw("Walker") + 90.0).abs() < 3.1, "{}", walk.yaw("Walker"));
}

#[test]
fn unplugging_a_gamepad_lets_go_of_what_it_alone_held() {
    let pads = &mut Pads::default();
    let input = &mut Input::default();
    for number in [0, 1] {
        send(pads, number, EventType::Connected, input);
        send(pads, number, EventType::ButtonPressed(Button::South, code()), input);
    }
    send(pads, 1, stick(Axis::LeftStickX, -1.0), input);
    assert_eq!(input.axis("GamepadLeftX"), -1.0);
    input.end_step();
    send(pads, 1, EventType::Disconnected, input);
    assert_eq!((input.held("GamepadSouth"), input.axis("GamepadLeftX")), (true, 0.0));
    send(pads, 0, EventType::Disconnected, input);
    assert!(input.released("GamepadSouth"));
}

#[test]
fn a_gamepad_walks_and_jumps_the_demos_hero() {
    let mut walk = Walk::open(Project::demo(), authoring::project::DEMO_LEVEL, Arguments::default());
    let pads = &mut Pads::default();
    send(pads, 0, stick(Axis::LeftStickY, 1.0), &mut walk.session.input);
    walk.run(150);
    let top = walk.position("Hero");
    assert!(top.z < 9.5 && (top.y - 2.2).abs() < 0.05, "{top}");
    send(pads, 0, EventType::ButtonPressed(Button::South, code()), &mut walk.session.input);
    walk.run(20);
    assert!(walk.position("Hero").y > top.y + 0.5);
}
