//! Hands egui one step of input a frame.
//!
//! egui sees only the sum of a frame's events. After a slow frame that would lose a whole quick drag, or run a
//! shortcut before the click that came first.

use std::collections::VecDeque;

use egui::Event;

#[derive(Default)]
pub struct InputQueue(VecDeque<Event>);

impl InputQueue {
    /// Exchanges `events` for those of the next step. Returns whether more are waiting.
    pub fn step(&mut self, events: &mut Vec<Event>) -> bool {
        for event in events.drain(..) {
            // A held key must not pile up and go on acting after it is let go.
            let is_repeat = matches!(event, Event::Key { pressed: true, .. }) && self.0.back() == Some(&event);
            self.0.extend((!is_repeat).then_some(event));
        }
        let (mut has_moved, mut has_typed, mut has_pressed) = (false, false, false);
        while let Some(next) = self.0.front() {
            let is_followed_by_text = matches!(self.0.get(1), Some(Event::Text(_)));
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
            if must_wait {
                break;
            }
            has_moved |= matches!(next, Event::PointerMoved(_));
            has_typed |= matches!(next, Event::Text(_));
            has_pressed |= matches!(next, Event::PointerButton { .. });
            events.extend(self.0.pop_front());
            if is_last {
                break;
            }
        }
        !self.0.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use egui::{Event, Key, Modifiers, PointerButton, Pos2};

    use super::InputQueue;

    fn step_sizes(mut events: Vec<Event>) -> Vec<usize> {
        let (mut queue, mut sizes) = (InputQueue::default(), Vec::new());
        loop {
            let has_more = queue.step(&mut events);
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
}
