//! Hands events to the active tools in order, and runs the one drag that may be open.

use glam::Vec2;

use super::tool::{Context, Drag, DragEnd, Input, Reply, Tool, ToolEntry};
use super::typed::{Keystroke, Typing};
use crate::overlay::{Overlay, Shape};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// The left button went down.
    Press,
    /// The press, which began here, has moved too far to be a click.
    DragStart(Vec2),
    /// The left button is up.
    Release,
    /// Follows a release in place.
    Click,
    RightClick,
    /// Esc.
    Cancel,
    /// Enter.
    Confirm,
    Key(Keystroke),
}

pub struct ToolChain {
    entries: &'static [ToolEntry],
    chosen: Option<&'static str>,
    active: Vec<Box<dyn Tool>>,
    drag: Option<Box<dyn Drag>>,
    /// A tool took the latest press. It stays taken after Esc, so that the release selects nothing.
    is_press_taken: bool,
    typing: Typing,
}

fn tools_for(entries: &[ToolEntry], chosen: Option<&str>) -> Vec<Box<dyn Tool>> {
    let is_active = |entry: &&ToolEntry| match chosen {
        Some(id) => entry.id == id,
        None => entry.button.is_none(),
    };
    entries.iter().filter(is_active).map(|entry| (entry.new)()).collect()
}

impl ToolChain {
    pub fn new(entries: &'static [ToolEntry]) -> Self {
        let active = tools_for(entries, None);
        Self { entries, chosen: None, active, drag: None, is_press_taken: false, typing: Typing::default() }
    }

    /// Whether digits and the letters of the axes are for a tool, and so are no shortcuts.
    pub fn takes_typing(&self) -> bool {
        self.drag.is_some() || self.active.iter().any(|tool| tool.takes_typing())
    }

    fn with_typed(&self, input: &Input) -> Input {
        Input { typed: self.typing.typed(), ..*input }
    }

    /// Call once a frame, before that frame's events.
    pub fn update(&mut self, cx: &mut Context, input: &Input) {
        if self.chosen != cx.settings.tool {
            self.switch_tools(cx);
        }
        if !self.takes_typing() {
            self.typing = Typing::default();
        }
        let input = &self.with_typed(input);
        for tool in &mut self.active {
            tool.update(cx, input);
        }
        if let Some(drag) = &mut self.drag {
            drag.update(cx, input);
        }
    }

    /// Returns whether a tool took the event.
    pub fn handle(&mut self, cx: &mut Context, input: &Input, event: Event) -> bool {
        let input = &self.with_typed(input);
        match event {
            Event::Key(_) | Event::Confirm if !self.takes_typing() => false,
            Event::Key(key) => {
                self.typing.take(key);
                self.update(cx, input);
                true
            }
            Event::Confirm if self.drag.is_some() => self.end_drag(cx, input),
            Event::Confirm => {
                self.is_press_taken = self.offer(cx, input, |tool, cx| tool.confirm(cx, input));
                self.is_press_taken
            }
            Event::Press => {
                self.is_press_taken = self.offer(cx, input, |tool, cx| tool.press(cx, input));
                self.is_press_taken
            }
            Event::DragStart(_) | Event::Click if self.is_press_taken => true,
            Event::DragStart(origin) => self.offer(cx, input, |tool, cx| tool.start_drag(cx, input, origin)),
            Event::Click => self.offer(cx, input, |tool, cx| tool.click(cx, input)),
            Event::RightClick => self.offer(cx, input, |tool, cx| tool.right_click(cx, input)),
            Event::Release => self.end_drag(cx, input),
            Event::Cancel => self.cancel_drag(cx),
        }
    }

    /// Call when any button goes down, since the press before it is then over.
    pub fn forget_press(&mut self) {
        self.is_press_taken = self.drag.is_some();
    }

    pub fn overlay(&self, input: &Input) -> Overlay {
        let input = &self.with_typed(input);
        let mut overlay = Overlay::new();
        for tool in self.active.iter().rev() {
            tool.draw(input, &mut overlay);
        }
        if let Some(drag) = &self.drag {
            drag.draw(&mut overlay);
        }
        if let Some(text) = self.typing.text() {
            overlay.retain(|shape| !matches!(shape, Shape::Hint(_) | Shape::Status(_)));
            overlay.push(Shape::Status(format!("Typed: {text}   Enter confirms")));
        }
        overlay
    }

    fn switch_tools(&mut self, cx: &mut Context) {
        self.cancel_drag(cx);
        for tool in &mut self.active {
            tool.deactivate(cx);
        }
        self.typing = Typing::default();
        self.chosen = cx.settings.tool;
        self.active = tools_for(self.entries, self.chosen);
    }

    fn offer(&mut self, cx: &mut Context, input: &Input, ask: impl Fn(&mut dyn Tool, &mut Context) -> Reply) -> bool {
        if self.drag.is_some() {
            return true;
        }
        for tool in &mut self.active {
            match ask(tool.as_mut(), cx) {
                Reply::Pass => {}
                Reply::Taken => {
                    self.typing = Typing::default();
                    return true;
                }
                Reply::Drag(drag) => {
                    self.drag.insert(drag).update(cx, input);
                    return true;
                }
            }
        }
        false
    }

    fn end_drag(&mut self, cx: &mut Context, input: &Input) -> bool {
        let Some(mut drag) = self.drag.take() else { return false };
        self.is_press_taken = drag.end(cx, input) == DragEnd::Done;
        self.typing = Typing::default();
        true
    }

    fn cancel_drag(&mut self, cx: &mut Context) -> bool {
        let Some(mut drag) = self.drag.take() else { return false };
        drag.cancel(cx);
        self.typing = Typing::default();
        true
    }
}
