//! Measures between two points, and changes nothing.

use std::cell::Cell;
use std::rc::Rc;

use glam::Vec3;
use shell::widgets::number_text;
use shell::{icons, named};

use super::support::vertex_or_landing;
use super::tool::{Button, Context, Drag, Input, Reply, Tool, ToolEntry};
use crate::overlay::{Color, Overlay, Shape};

pub const RULER: ToolEntry = ToolEntry {
    id: "ruler",
    button: Some(Button::new(named("ruler", "Ruler"), icons::RULER, "M")),
    new: || Box::<RulerTool>::default(),
};

/// Shared by the tool and its drag.
#[derive(Default)]
struct Ruler {
    cursor: Cell<Option<Vec3>>,
    /// It stays on show after the drag.
    measured: Cell<Option<[Vec3; 2]>>,
}

#[derive(Default)]
struct RulerTool(Rc<Ruler>);

impl Tool for RulerTool {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        self.0.cursor.set(vertex_or_landing(cx, input));
    }

    fn press(&mut self, _: &mut Context, _: &Input) -> Reply {
        match self.0.cursor.get() {
            Some(from) => Reply::Drag(Box::new(RulerDrag { ruler: self.0.clone(), from })),
            None => Reply::Pass,
        }
    }

    fn draw(&self, _: &Input, overlay: &mut Overlay) {
        if let Some(cursor) = self.0.cursor.get() {
            overlay.extend([Shape::Crosshair, Shape::Marker(cursor)]);
        }
        if let Some([from, to]) = self.0.measured.get() {
            let [x, y, z] = (to - from).abs().to_array().map(|metres| number_text(metres.into()));
            let length = number_text(from.distance(to).into());
            overlay.extend([
                Shape::Marker(from),
                Shape::Marker(to),
                Shape::Lines { segments: vec![[from, to]], width: 2.0, color: Color::Tool },
                Shape::Label { position: from.midpoint(to), text: format!("{length} m   (X {x}  Y {y}  Z {z})") },
            ]);
        }
        overlay.push(Shape::Hint("Drag between two points. Esc ends".into()));
    }
}

struct RulerDrag {
    ruler: Rc<Ruler>,
    from: Vec3,
}

impl Drag for RulerDrag {
    fn update(&mut self, _: &mut Context, input: &Input) {
        if let Some(to) = self.ruler.cursor.get() {
            self.ruler.measured.set(Some([self.from, self.from + input.typed.applied_to(to - self.from)]));
        }
    }
}
