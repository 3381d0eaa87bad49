//! Drawing an outline corner by corner, and raising it.

use authoring::EditError;
use engine_core::level::{Brush, BrushRole};
use engine_core::solids::shapes::{MAX_OUTLINE, raise};
use glam::{DAffine3, DVec3};
use shell::{icons, named};

use super::{anchor, options, shape};
use crate::ops::brushes::create::{NewBrushes, Template};
use crate::ops::brushes::refusal;
use crate::ops::exact;
use crate::overlay::{Color, Overlay, Shape};
use crate::tools::brush::following::metres_text;
use crate::tools::brush::pick::nearness;
use crate::tools::brush::support::{button, start_snapping};
use crate::tools::support::Ghost;
use crate::tools::support::sketch::{Raising, THICKNESS};
use crate::tools::support::work_plane::{FREE_STEP, WorkPlane, exact_grid, flat_axis};
use crate::tools::tool::{Button, Context, Input, Reply, Tool, ToolEntry};

pub const OUTLINE: ToolEntry = ToolEntry {
    id: "draw_outline",
    button: Some(Button {
        options: &[options::HEIGHT],
        ..button(named("draw_outline", "Draw an outline and raise it"), icons::POLYGON, "Shift+N")
    }),
    new: || Box::<OutlineTool>::default(),
};

/// An outline that has been closed.
struct Closed {
    ghost: Ghost,
    raising: Option<Raising>,
    height: f64,
}

#[derive(Default)]
struct OutlineTool {
    /// The one that the first corner is on, or would be.
    plane: Option<WorkPlane>,
    /// In the plane's space.
    corners: Vec<DVec3>,
    /// Where a click would put the next.
    cursor: Option<DVec3>,
    closed: Option<Closed>,
}

impl OutlineTool {
    /// With no height it is a floor, whose top is where it was drawn.
    fn records(&self, cx: &Context, plane: &WorkPlane, height: f64) -> Result<NewBrushes, EditError> {
        let rise = DVec3::AXES[plane.across] * plane.outward * if height == 0.0 { -THICKNESS } else { height };
        let solids = raise(&self.corners, rise).map_err(refusal)?;
        let solids = shape::dressed(cx, &solids, plane.world_from_plane, BrushRole::Solid).map_err(refusal)?;
        let template = Template { name: "Outline", brush: Brush::default(), grid: exact(cx.settings.steps.grid) };
        template.records(&solids, DAffine3::IDENTITY)
    }

    /// A typed number is the length of the side.
    fn next_corner(&self, cx: &Context, input: &Input, plane: &WorkPlane) -> Option<DVec3> {
        let pointer = input.free_pointer()?;
        let first = *self.corners.first()?;
        let last = *self.corners.last()?;
        let pointed = plane.snapped_under(pointer, exact_grid(cx, input))?;
        if let Some(typed) = input.typed.offset((pointed - last).as_vec3().normalize_or_zero()) {
            let mut corner = last + DVec3::from_array(typed.to_array().map(exact));
            corner[plane.across] = last[plane.across];
            return Some(corner);
        }
        let is_at_first = nearness(&input.camera, pointer.screen, plane.to_world(first)).is_some();
        Some(if is_at_first { first } else { pointed })
    }

    fn close(&mut self, cx: &mut Context, input: &Input, plane: &WorkPlane) {
        let step = exact_grid(cx, input).unwrap_or(THICKNESS);
        let is_in_flat_view = flat_axis(&input.camera).is_some();
        let height = match plane.across {
            1 => exact(cx.settings.brush.height),
            _ if is_in_flat_view => anchor::depth_in_flat_view(cx, plane, step),
            _ => step,
        };
        let NewBrushes { top, members } = match self.records(cx, plane, height) {
            Ok(records) => records,
            Err(refusal) => return cx.host.warn(refusal),
        };
        let Some(mut ghost) = Ghost::new(cx) else { return };
        ghost.show_group(cx, top, members);
        self.closed = Some(Closed { ghost, raising: input.pointer.map(Raising::new), height });
        if is_in_flat_view {
            self.finish(cx, plane);
        }
    }

    fn raise(&mut self, cx: &mut Context, input: &Input, plane: &WorkPlane, mut closed: Closed) {
        let step = exact_grid(cx, input).unwrap_or(FREE_STEP);
        let corner = self.cursor.unwrap_or(plane.anchor);
        let height = closed.raising.as_mut().and_then(|raising| raising.height(input, plane, corner, step));
        if let Some(height) = height.filter(|height| *height != closed.height)
            && let Ok(NewBrushes { top, members }) = self.records(cx, plane, height)
        {
            closed.ghost.show_group(cx, top, members);
            closed.height = height;
        }
        self.closed = Some(closed);
    }

    fn finish(&mut self, cx: &mut Context, plane: &WorkPlane) {
        let Some(Closed { ghost, height, .. }) = std::mem::take(self).closed else { return };
        if plane.across == 1 {
            cx.settings.brush.height = height as f32;
        }
        ghost.commit(cx);
    }
}

impl Tool for OutlineTool {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        start_snapping(cx);
        // Esc or an edit takes the preview out of the document.
        if self.closed.is_some() && !cx.host.document().has_preview() {
            *self = Self::default();
        }
        if self.corners.is_empty() {
            self.plane = input.free_pointer().map(|pointer| anchor::for_solid(cx, input, pointer));
            self.cursor = self.plane.map(|plane| plane.anchor);
        } else if let Some(plane) = self.plane {
            match self.closed.take() {
                Some(closed) => self.raise(cx, input, &plane, closed),
                None => self.cursor = self.next_corner(cx, input, &plane),
            }
        }
    }

    fn takes_typing(&self) -> bool {
        !self.corners.is_empty()
    }

    fn press(&mut self, cx: &mut Context, input: &Input) -> Reply {
        let Some(plane) = self.plane else { return Reply::Pass };
        let is_an_end = |corner: &DVec3| [self.corners.first(), self.corners.last()].contains(&Some(corner));
        match self.cursor {
            _ if self.closed.is_some() => self.finish(cx, &plane),
            Some(corner) if is_an_end(&corner) && self.corners.len() >= 3 => self.close(cx, input, &plane),
            Some(_) if self.corners.len() == MAX_OUTLINE => {
                cx.host.warn(EditError(format!("An outline has at most {MAX_OUTLINE} corners")));
            }
            Some(corner) if !is_an_end(&corner) => self.corners.push(corner),
            _ => {}
        }
        Reply::Taken
    }

    /// With no length typed, Enter closes the outline.
    fn confirm(&mut self, cx: &mut Context, input: &Input) -> Reply {
        match self.plane {
            Some(plane) if self.closed.is_none() && !input.typed.has_number() => {
                self.close(cx, input, &plane);
                Reply::Taken
            }
            _ => self.press(cx, input),
        }
    }

    fn right_click(&mut self, _: &mut Context, _: &Input) -> Reply {
        if self.closed.is_none() && self.corners.pop().is_some() { Reply::Taken } else { Reply::Pass }
    }

    fn draw(&self, _: &Input, overlay: &mut Overlay) {
        if let Some(closed) = &self.closed {
            overlay.push(Shape::Readout(metres_text(closed.height)));
            return overlay.push(Shape::Hint("Raise it or type its height, and click. Esc ends".into()));
        }
        if let Some(plane) = self.plane {
            let corners = self.corners.iter().chain(&self.cursor);
            let places: Vec<_> = corners.map(|corner| plane.to_world(*corner).as_vec3()).collect();
            let segments = places.windows(2).map(|ends| [ends[0], ends[1]]).collect();
            overlay.push(Shape::Lines { segments, width: 2.0, color: Color::Tool });
            overlay.extend(places.into_iter().map(Shape::Marker));
        }
        if let Some(cursor) = self.cursor {
            overlay.push(Shape::Crosshair);
            overlay.extend(self.corners.last().map(|last| Shape::Readout(metres_text(last.distance(cursor)))));
        }
        overlay.push(Shape::Hint(if self.corners.len() < 3 {
            "Click each corner, on the grid or on any face. Esc ends".into()
        } else {
            "Click the first corner or press Enter to close it. Right-click takes one back. Esc ends".into()
        }));
    }

    fn deactivate(&mut self, cx: &mut Context) {
        if let Some(closed) = self.closed.take() {
            closed.ghost.discard(cx);
        }
    }
}
