//! Places the ends of a path to try, and changes nothing in the level.

use glam::Vec3;
use shell::{icons, named};

use super::ends::{draw_handles, end_under, point_under};
use crate::overlay::{Overlay, Shape};
use crate::tools::tool::{Button, Context, Drag, Input, Reply, Tool, ToolEntry};

pub const PATH: ToolEntry = ToolEntry {
    id: "path",
    button: Some(Button {
        is_in_toolbar: false,
        ..Button::new(named("try_path", "Try a path"), icons::PATH, "Ctrl+R")
    }),
    new: || Box::<PathTool>::default(),
};

#[derive(Default)]
struct PathTool {
    ends: Option<[Vec3; 2]>,
}

impl Tool for PathTool {
    fn update(&mut self, cx: &mut Context, _: &Input) {
        self.ends = cx.memory.path.ends;
    }

    fn press(&mut self, cx: &mut Context, input: &Input) -> Reply {
        let before = cx.memory.path.ends;
        if let Some(end) = before.and_then(|ends| end_under(ends, input)) {
            return Reply::Drag(Box::new(EndDrag { end, before }));
        }
        let Some(point) = point_under(cx, input, false) else { return Reply::Pass };
        cx.memory.path.ends = match before {
            // A click has placed only the start, so that the view can be moved before the end is placed.
            Some([from, to]) if from == to => Some([from, point]),
            _ => Some([point; 2]),
        };
        Reply::Drag(Box::new(EndDrag { end: 1, before }))
    }

    fn draw(&self, input: &Input, overlay: &mut Overlay) {
        draw_handles(self.ends, input, overlay);
        let hint = match self.ends {
            None => "Drag between two places, or click each. Esc ends",
            Some([from, to]) if from == to => "Click where the path ends",
            Some(_) => "Drag an end, or a new path. Esc ends, and the path stays to follow edits",
        };
        overlay.push(Shape::Hint(hint.into()));
    }
}

struct EndDrag {
    end: usize,
    before: Option<[Vec3; 2]>,
}

impl Drag for EndDrag {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        if input.is_dragging
            && let Some(point) = point_under(cx, input, false)
            && let Some(ends) = &mut cx.memory.path.ends
        {
            ends[self.end] = point;
        }
    }

    fn cancel(&mut self, cx: &mut Context) {
        cx.memory.path.ends = self.before;
    }
}
