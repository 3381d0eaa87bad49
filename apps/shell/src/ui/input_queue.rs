//! Hands egui one step of input a frame.
//!
//! egui sees only the sum of a frame's events. After a slow frame that would lose a whole quick drag, or run a
//! shortcut before the click that came first. Keys also wait here for a text field that is about to open.

use std::collections::VecDeque;

use egui::{Event, Key};

use crate::keyboard::shortcut::is_modifier;

/// The most frames that a click or a key takes to open a text field and give it the keyboard.
const FRAMES_TO_OPEN_A_FIELD: u32 = 3;

/// Who would get a key that came now.
#[derive(Clone, Copy, PartialEq)]
pub enum Listener {
    /// A text field or a drag, which takes any number of keys a frame.
    Widget,
    /// The actions. Each may open a field that the next key is meant for.
    Shortcuts,
    /// Nobody yet: a field will open when a job has ended.
    Awaited,
}

#[derive(Default)]
pub struct InputQueue {
    waiting: VecDeque<Event>,
    /// How many more frames the last click or key may need to open a field.
    unsettled_frames: u32,
    /// The key pressed last, until it is let go.
    held: Option<Key>,
}

impl InputQueue {
    /// Exchanges `events` for those of the next step. Returns whether more are waiting.
    pub fn step(&mut self, events: &mut Vec<Event>, listener: Listener) -> bool {
        self.enqueue(events);
        if listener == Listener::Awaited {
            self.unsettled_frames = FRAMES_TO_OPEN_A_FIELD;
        }
        let mut is_settled = self.unsettled_frames == 0;
        self.unsettled_frames = self.unsettled_frames.saturating_sub(1);
        let mut has_moved = false;
        let mut has_typed = false;
        let mut has_pressed = false;
        while let Some(next) = self.waiting.front() {
            let is_followed_by_text = matches!(self.waiting.get(1), Some(Event::Text(_)));
            let (must_wait, is_last) = match next {
                Event::PointerMoved(_) | Event::PointerGone => (has_pressed, false),
                Event::PointerButton { pressed: true, .. } => (has_moved || has_typed || has_pressed, false),
                Event::PointerButton { pressed: false, .. } => (has_moved, true),
                Event::ModifiersChanged(_) => (has_moved || has_pressed, false),
                Event::Key { pressed: true, .. } if is_followed_by_text => (has_pressed, false),
                Event::Key { pressed: true, .. } | Event::Cut | Event::Copy | Event::Paste(_) => {
                    (has_moved || has_typed || has_pressed, true)
                }
                _ => (false, false),
            };
            let is_early = listener != Listener::Widget && !is_settled && self.is_new_key(next, events.last());
            if must_wait || is_early {
                break;
            }
            has_moved |= matches!(next, Event::PointerMoved(_));
            has_typed |= matches!(next, Event::Text(_));
            has_pressed |= matches!(next, Event::PointerButton { .. });
            if may_open_field(next) {
                is_settled = false;
                self.unsettled_frames = FRAMES_TO_OPEN_A_FIELD;
            }
            self.hand_over_next(events);
            if is_last {
                break;
            }
        }
        !self.waiting.is_empty()
    }

    fn enqueue(&mut self, events: &mut Vec<Event>) {
        for event in events.drain(..) {
            // A held key must not pile up and go on acting after it is let go.
            let is_repeat = matches!(event, Event::Key { pressed: true, .. }) && self.waiting.back() == Some(&event);
            if !is_repeat {
                self.waiting.push_back(event);
            }
        }
    }

    /// Whether `event` is typing, other than the repeat of a held key or the letter of the key `before` it.
    fn is_new_key(&self, event: &Event, before: Option<&Event>) -> bool {
        match event {
            Event::Key { key, pressed: true, .. } => self.held != Some(*key) && !is_modifier(*key),
            Event::Text(_) => !matches!(before, Some(Event::Key { pressed: true, .. })),
            Event::Cut | Event::Copy | Event::Paste(_) | Event::Ime(egui::ImeEvent::Commit(_)) => true,
            _ => false,
        }
    }

    fn hand_over_next(&mut self, events: &mut Vec<Event>) {
        match self.waiting.front() {
            Some(Event::Key { key, pressed: true, .. }) => self.held = Some(*key),
            Some(Event::Key { key, .. }) if self.held == Some(*key) => self.held = None,
            _ => {}
        }
        events.extend(self.waiting.pop_front());
    }
}

fn may_open_field(event: &Event) -> bool {
    match event {
        Event::Key { key, pressed, .. } => *pressed && !is_modifier(*key),
        Event::PointerButton { pressed, .. } => !pressed,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use egui::{Event, Key, Modifiers, PointerButton, Pos2};

    use super::{InputQueue, Listener};

    fn step_sizes(mut events: Vec<Event>) -> Vec<usize> {
        let mut queue = InputQueue::default();
        let mut sizes = Vec::new();
        loop {
            let has_more = queue.step(&mut events, Listener::Widget);
            sizes.push(std::mem::take(&mut events).len());
            if !has_more {
                return sizes;
            }
        }
    }

    fn button(pressed: bool) -> Event {
        Event::PointerButton { pos: Pos2::ZERO, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
    }

    fn key(key: Key) -> Event {
        Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE }
    }

    #[test]
    fn a_drag_within_one_frame_is_spread_over_several() {
        let moved = Event::PointerMoved(Pos2::ZERO);
        let drag = vec![moved.clone(), button(true), moved.clone(), moved, button(false), key(Key::Delete)];
        assert_eq!(step_sizes(drag), [1, 1, 2, 1, 1]);
    }

    #[test]
    fn typing_stays_together_and_a_held_key_does_not_pile_up() {
        let typed = [key(Key::A), Event::Text("a".into()), key(Key::B), Event::Text("b".into())];
        assert_eq!(step_sizes([typed.to_vec(), vec![key(Key::Enter); 5]].concat()), [4, 1]);
    }

    #[test]
    fn a_letter_after_a_shortcut_waits_for_the_field_that_it_opens() {
        let mut queue = InputQueue::default();
        let mut events = vec![key(Key::T), Event::Text("t".into()), key(Key::A), Event::Text("a".into())];
        let mut sizes = Vec::new();
        for listener in [Listener::Shortcuts, Listener::Shortcuts, Listener::Awaited, Listener::Widget] {
            queue.step(&mut events, listener);
            sizes.push(std::mem::take(&mut events).len());
        }
        assert_eq!(sizes, [2, 0, 0, 2]);
    }
}
