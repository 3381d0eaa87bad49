//! Drawing brushes, live cuts and rooms.

mod anchor;
mod options;
mod outline;
mod shape;
mod through;

use authoring::EditError;
use engine_core::document::Record;
use engine_core::level::{Brush, BrushRole};
use engine_core::solids::Error;
use glam::{DAffine3, DVec3};
use shell::{icons, named};

pub use self::options::SHAPES;
pub use self::outline::OUTLINE;
use self::through::depth_through;
use super::support::{button, start_snapping};
use crate::ops::brushes::create::{NewBrushes, Template};
use crate::ops::brushes::{WorldSolid, bounds_of, cuts, refusal};
use crate::ops::{Spot, create, exact};
use crate::tools::settings::BrushShape;
use crate::tools::support::Ghost;
use crate::tools::support::sketch::{Sketch, SketchTool, Sketched, THICKNESS};
use crate::tools::support::work_plane::{WorkPlane, exact_grid};
use crate::tools::tool::{Button, Context, Input, Pointer, ToolEntry};

pub const DRAW: ToolEntry = ToolEntry {
    id: "draw_brush",
    button: Some(Button {
        options: options::OF_SOLIDS,
        is_in_toolbar: true,
        ..button(named("draw_brush", "Draw a brush"), icons::CUBE, "A")
    }),
    new: || SketchTool::boxed(Kind::Solid),
};

pub const ROOM: ToolEntry = ToolEntry {
    id: "draw_room",
    button: Some(Button {
        options: options::OF_ROOMS,
        ..button(named("draw_room", "Draw a room"), icons::HOUSE_SIMPLE, "Shift+W")
    }),
    new: || SketchTool::boxed(Kind::Room),
};

pub const CUT: ToolEntry = ToolEntry {
    id: "draw_cut",
    button: Some(Button {
        options: options::OF_CUTS,
        ..button(named("draw_cut", "Draw a live cut"), icons::DOOR, "Z")
    }),
    new: || SketchTool::boxed(Kind::Cut),
};

/// Round shapes are shaded as curves where their faces meet at no more than this, in degrees.
const SMOOTHING: f32 = 40.0;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Solid,
    Room,
    Cut,
}

fn name_parts_of_room(members: &mut [Record], solids: &[WorldSolid]) {
    let room = bounds_of(solids);
    let mut walls = 0;
    for (member, solid) in members.iter_mut().zip(solids) {
        let part = solid.bounds();
        let name = if part.max.y < room.center().y {
            "Floor".to_owned()
        } else if part.min.y > room.center().y {
            "Ceiling".to_owned()
        } else {
            walls += 1;
            format!("Wall {walls}")
        };
        *member = member.with_name(&name);
    }
}

impl Kind {
    fn shape(self, cx: &Context) -> BrushShape {
        match self {
            Self::Solid => cx.settings.brush.shape,
            Self::Room => cx.settings.brush.room_shape,
            Self::Cut => cx.settings.brush.cut_shape,
        }
    }

    fn role(self) -> BrushRole {
        if self == Self::Cut { BrushRole::Cut } else { BrushRole::Solid }
    }

    fn solids(self, cx: &Context, sketch: &Sketch) -> Result<Vec<WorldSolid>, Error> {
        let settings = &cx.settings.brush;
        let solids = match self {
            Self::Solid => shape::solids(settings, sketch)?,
            Self::Room => shape::room(settings, sketch)?,
            Self::Cut => shape::cut(settings, sketch)?,
        };
        shape::dressed(cx, &solids, sketch.plane.world_from_plane, self.role())
    }

    fn records(
        self,
        cx: &Context,
        solids: &[WorldSolid],
        world_from_parent: DAffine3,
    ) -> Result<NewBrushes, EditError> {
        let shape = self.shape(cx);
        let name = match self {
            Self::Solid if shape == BrushShape::Box => "Brush",
            Self::Solid => SHAPES[shape as usize].1,
            Self::Room => "Room",
            Self::Cut => "Cut",
        };
        let smoothing = if shape.is_round() { SMOOTHING } else { 0.0 };
        let brush = Brush { role: self.role(), smoothing, ..Brush::default() };
        let mut new =
            Template { name, brush, grid: exact(cx.settings.steps.grid) }.records(solids, world_from_parent)?;
        if self == Self::Room {
            name_parts_of_room(&mut new.members, solids);
        }
        Ok(new)
    }

    /// A cut goes last in the innermost group that holds all that it carves.
    fn finish_cut(self, cx: &mut Context, sketch: &Sketch, ghost: Ghost) {
        let Ok(solids) = self.solids(cx, sketch) else { return ghost.discard(cx) };
        let document = cx.host.document();
        let hierarchy = &cx.world.hierarchy;
        let carved: Vec<_> = solids.iter().flat_map(|solid| cx.world.brushes_overlapping(document, solid)).collect();
        let group = cuts::group_around(document, hierarchy, &carved, |group| cx.world.is_touchable(group));
        let records = self.records(cx, &solids, cuts::world_from_group(document, hierarchy, group));
        let (Some(_), Ok(NewBrushes { top, .. })) = (group, records) else { return ghost.commit(cx) };
        let id = ghost.id();
        ghost.discard(cx);
        cx.host.edit("Add Cut", &|tx| create::insert_as(tx, hierarchy, Spot::Inside(group), vec![(id, top.clone())]));
        cx.host.selection_mut().set([id]);
    }
}

impl Sketched for Kind {
    fn plane_under(&self, cx: &mut Context, input: &Input, pointer: Pointer) -> WorkPlane {
        start_snapping(cx);
        match self {
            Self::Solid => anchor::for_solid(cx, input, pointer),
            Self::Room => anchor::for_room(cx, input, pointer),
            Self::Cut => anchor::for_cut(cx, input, pointer),
        }
    }

    fn first_height(&self, cx: &Context, input: &Input, sketch: &Sketch) -> f64 {
        let settings = &cx.settings.brush;
        let step = exact_grid(cx, input).unwrap_or(THICKNESS);
        match self {
            Self::Cut if let Some(depth) = depth_through(cx, sketch) => -depth,
            _ if sketch.plane.across != 1 && sketch.is_in_flat_view => {
                anchor::depth_in_flat_view(cx, &sketch.plane, step)
            }
            Self::Cut => -step,
            _ if sketch.plane.across != 1 => step,
            Self::Room => exact(settings.room_height),
            // Only a box can be a floor.
            Self::Solid if settings.height == 0.0 && settings.shape != BrushShape::Box => 1.0,
            Self::Solid => exact(settings.height),
        }
    }

    fn needs_no_raising(&self, cx: &Context, input: &Input, sketch: &Sketch) -> bool {
        *self == Self::Cut && !input.modifiers.shift && depth_through(cx, sketch).is_some()
    }

    fn goes_inward(&self) -> bool {
        *self == Self::Cut
    }

    fn show(&self, cx: &mut Context, sketch: &Sketch, ghost: &mut Ghost) -> Result<DVec3, String> {
        let solids = self.solids(cx, sketch).map_err(|error| refusal(error).0)?;
        let NewBrushes { top, members } = self.records(cx, &solids, DAffine3::IDENTITY).map_err(|error| error.0)?;
        ghost.show_group(cx, top, members);
        Ok(sketch.bounds(*self == Self::Solid && self.shape(cx) == BrushShape::Box).size())
    }

    fn finish(&self, cx: &mut Context, sketch: &Sketch, ghost: Ghost) {
        match self {
            Self::Cut => return self.finish_cut(cx, sketch, ghost),
            _ if sketch.plane.across != 1 => {}
            Self::Room => cx.settings.brush.room_height = sketch.height() as f32,
            Self::Solid => cx.settings.brush.height = sketch.height() as f32,
        }
        ghost.commit(cx);
    }

    fn hint_from_above(&self) -> Option<&'static str> {
        (*self == Self::Cut).then_some("Drag on a floor or a roof to cut through it")
    }

    fn hints(&self) -> [&'static str; 2] {
        match self {
            Self::Solid => ["Drag its base on the grid or on any face", "Raise it or type its height, and click"],
            Self::Room => ["Drag around the outside of its walls", "Raise it or type its height, and click"],
            Self::Cut => [
                "Drag on a wall to cut through it. Let go with Shift to choose the depth",
                "Push it in or type its depth, and click",
            ],
        }
    }
}
