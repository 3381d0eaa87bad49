//! Dragging a face along its normal with those that lie in its plane, or extruding it into a new brush.

use std::cell::RefCell;
use std::rc::Rc;

use engine_core::document::{Record, RecordId};
use engine_core::solids::{Error, Plane};
use glam::{DVec3, Vec2};
use shell::{icons, named};

use super::following::{Progress, metres_text, show_reshaped, snapped_move};
use super::pick::{FacePoint, face_to_drag};
use super::support::{SelectedBrushes, button, draw_face, start_snapping};
use crate::ops::brushes::{Piece, PlacedBrush, Reshaped, WorldSolid, refusal, write_all};
use crate::ops::exact;
use crate::overlay::{Overlay, Shape};
use crate::tools::select::SELECT;
use crate::tools::support::work_plane::{flat_axis, slide};
use crate::tools::tool::{Context, Drag, DragEnd, Input, Pointer, Reply, Tool, ToolEntry};

pub const FACE_DRAG: ToolEntry = ToolEntry {
    id: "drag_faces",
    button: Some(button(named("drag_faces", "Drag faces"), icons::ARROWS_OUT_LINE_HORIZONTAL, "S")),
    new: || Box::new(FaceDragTool { select: Some((SELECT.new)()), ..FaceDragTool::default() }),
};

/// The same while no tool is chosen, for as long as Shift is held.
pub const FACE_DRAG_WITH_SHIFT: ToolEntry =
    ToolEntry { id: "drag_faces_with_shift", button: None, new: || Box::<FaceDragTool>::default() };

/// A face that moves with the one that is held.
#[derive(Clone, Copy)]
struct MovedFace {
    brush: usize,
    face: usize,
    /// It faces the held one, and so gives way to it.
    is_opposed: bool,
}

/// A face under the pointer, and the others in its plane.
#[derive(Clone)]
struct Grip {
    brushes: Rc<[PlacedBrush]>,
    at: FacePoint,
    plane: Plane,
    faces: Vec<MovedFace>,
}

impl Grip {
    fn find(brushes: &Rc<[PlacedBrush]>, input: &Input, pointer: Pointer) -> Option<Self> {
        let solids: Vec<_> = brushes.iter().map(|brush| &brush.solid).collect();
        let at = face_to_drag(&solids, &input.camera, pointer)?;
        let plane = solids[at.solid].faces()[at.face].plane;
        let mut faces = Vec::new();
        for (brush, solid) in solids.iter().enumerate() {
            for (face, other) in solid.planes().enumerate() {
                let is_opposed = other.coincides(&plane.flipped());
                if is_opposed || other.coincides(&plane) {
                    faces.push(MovedFace { brush, face, is_opposed });
                }
            }
        }
        Some(Self { brushes: brushes.clone(), at, plane, faces })
    }

    /// Snaps along the world axis that is nearest to the normal, so that a slanted face keeps its corners on the grid.
    fn snapped(&self, distance: f64, grid: Option<f64>) -> f64 {
        let axis = self.plane.normal.abs().max_position();
        let share = if grid.is_some() { self.plane.normal[axis] } else { 1.0 };
        let corner = self.brushes[self.at.solid].solid.corners(self.at.face).next().unwrap_or(self.at.point);
        snapped_move(corner[axis], distance / share, grid) * share
    }

    fn reshaped(
        &self,
        reshape: impl Fn(&WorldSolid, MovedFace) -> Result<WorldSolid, Error>,
    ) -> Result<Reshaped<'_>, Error> {
        let each = |moved: &MovedFace| {
            let brush = &self.brushes[moved.brush];
            Ok((brush, reshape(&brush.solid, *moved)?))
        };
        self.faces.iter().map(each).collect()
    }

    fn moved(&self, by: f64) -> Result<Reshaped<'_>, Error> {
        self.reshaped(|solid, moved| solid.move_faces(&[moved.face], if moved.is_opposed { -by } else { by }))
    }

    /// The new brush on each face. Going inward, it is a slice of the old one, which has to be left with something.
    fn extruded(&self, by: f64) -> Result<Reshaped<'_>, Error> {
        if by < 0.0 {
            self.moved(by)?;
        }
        self.reshaped(|solid, moved| solid.extrude(moved.face, by))
    }
}

#[derive(Default)]
struct FaceDragTool {
    /// While it is the chosen tool, it selects too.
    select: Option<Box<dyn Tool>>,
    selected: SelectedBrushes,
    hovered: Option<Grip>,
}

impl FaceDragTool {
    /// In the chosen tool, a face of any brush can be taken. That brush then becomes the selection.
    fn grip_at(&mut self, cx: &mut Context, input: &Input, pointer: Pointer) -> Option<Grip> {
        if self.select.is_none() && !input.modifiers.shift {
            return None;
        }
        self.selected.update(cx);
        let of_selection = Grip::find(&self.selected.brushes, input, pointer);
        if of_selection.is_some() || self.select.is_none() {
            return of_selection;
        }
        let hit = cx.host.pick(pointer.screen, &|id| cx.world.is_locked(id))?;
        // The inside of a prefab is changed only on purpose, once it has been selected.
        if cx.host.document().record(hit.id)?.instance().is_some() {
            return None;
        }
        Grip::find(&[PlacedBrush::of(cx.host.document(), &cx.world.hierarchy, hit.id)?].into(), input, pointer)
    }
}

impl Tool for FaceDragTool {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        if self.select.is_some() {
            start_snapping(cx);
        }
        let pointer = if input.is_button_held { None } else { input.free_pointer() };
        self.hovered = pointer.and_then(|pointer| self.grip_at(cx, input, pointer));
    }

    fn start_drag(&mut self, cx: &mut Context, input: &Input, origin: Vec2) -> Reply {
        let pressed_at = Pointer::at(&input.camera, origin);
        let grip = if input.is_navigating { None } else { self.grip_at(cx, input, pressed_at) };
        match grip {
            Some(grip) => Reply::Drag(Box::new(FaceDrag::new(cx, grip, pressed_at, input.modifiers.ctrl))),
            None => self.select.as_mut().map_or(Reply::Pass, |select| select.start_drag(cx, input, origin)),
        }
    }

    fn click(&mut self, cx: &mut Context, input: &Input) -> Reply {
        self.select.as_mut().map_or(Reply::Pass, |select| select.click(cx, input))
    }

    fn draw(&self, input: &Input, overlay: &mut Overlay) {
        if let Some(grip) = &self.hovered {
            for moved in grip.faces.iter().filter(|moved| !moved.is_opposed) {
                draw_face(&grip.brushes[moved.brush].solid, moved.face, overlay);
            }
        }
        if !input.is_dragging && (self.select.is_some() || self.hovered.is_some()) {
            let what = if flat_axis(&input.camera).is_some() { "a face by its edge" } else { "a face" };
            overlay.push(Shape::Hint(format!("Drag {what}. With Ctrl it is extruded into a new brush")));
        }
    }
}

/// The brushes that an extrusion adds, one for each face.
#[derive(Default)]
struct Extrusion {
    pieces: Vec<Piece>,
    /// What made room for them. Each update of the gesture does that again.
    changes: Vec<(RecordId, Option<Record>)>,
}

impl Extrusion {
    fn begin(cx: &mut Context, grip: &Grip) -> Self {
        let made = RefCell::new(Self::default());
        cx.host.gesture("Extrude", &|tx| {
            let mut pieces = Vec::new();
            for moved in &grip.faces {
                pieces.extend(grip.brushes[moved.brush].new_pieces(tx, &cx.world.hierarchy, 1)?);
            }
            made.replace(Self { pieces, changes: tx.changes() });
            Ok(())
        });
        cx.host.document_mut().cancel_gesture();
        made.into_inner()
    }

    fn show(&self, cx: &mut Context, grip: &Grip, slices: &Reshaped, by: f64) {
        cx.host.gesture("Extrude", &|tx| {
            if slices.is_empty() {
                return Ok(());
            }
            tx.replay(&self.changes);
            for (piece, (_, solid)) in self.pieces.iter().zip(slices) {
                piece.write(tx, solid)?;
            }
            if by < 0.0 {
                write_all(tx, &grip.moved(by).map_err(refusal)?)?;
            }
            Ok(())
        });
    }
}

struct FaceDrag {
    grip: Grip,
    pressed_at: Pointer,
    extrusion: Option<Extrusion>,
    /// Along X, how far the face has come outward.
    progress: Progress,
}

impl FaceDrag {
    fn new(cx: &mut Context, mut grip: Grip, pressed_at: Pointer, extrudes: bool) -> Self {
        let held = grip.brushes[grip.at.solid].id;
        if !cx.world.hierarchy.lineage(held).any(|id| cx.host.selection().contains(id)) {
            cx.host.selection_mut().set([held]);
        }
        if extrudes {
            grip.faces.retain(|moved| !moved.is_opposed);
        }
        let extrusion = extrudes.then(|| Extrusion::begin(cx, &grip));
        Self { grip, pressed_at, extrusion, progress: Progress::default() }
    }

    fn wanted(&self, input: &Input, grid: Option<f64>) -> Option<f64> {
        if let Some(typed) = input.typed.number() {
            return Some(exact(typed));
        }
        let point = self.grip.at.point.as_vec3();
        let along = |pointer| slide(&input.camera, self.pressed_at, pointer, point, self.grip.plane.normal.as_vec3());
        Some(self.grip.snapped((along(input.pointer?)? - along(self.pressed_at)?).into(), grid))
    }
}

impl Drag for FaceDrag {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        // Ctrl has asked for the extrusion, and so does not invert snapping too.
        let steps = cx.settings.snapping(input.modifiers.ctrl && self.extrusion.is_none());
        let grid = steps.map(|steps| exact(steps.grid));
        let Some(wanted) = self.wanted(input, grid) else { return };
        let grip = &self.grip;
        let snapped = |amount: DVec3| DVec3::X * grip.snapped(amount.x, grid);
        let attempt = |by: DVec3| if self.extrusion.is_some() { grip.extruded(by.x) } else { grip.moved(by.x) };
        let Some(reshaped) = self.progress.advance(DVec3::X * wanted, snapped, attempt) else { return };
        match &self.extrusion {
            Some(extrusion) => extrusion.show(cx, grip, &reshaped, self.progress.reached.x),
            None => show_reshaped(cx, "Drag a face", &reshaped),
        }
    }

    fn end(&mut self, cx: &mut Context, _: &Input) -> DragEnd {
        cx.host.document_mut().commit_gesture();
        if let Some(extrusion) = &self.extrusion
            && self.progress.reached != DVec3::ZERO
        {
            cx.host.selection_mut().set(extrusion.pieces.iter().map(|piece| piece.id));
        }
        DragEnd::Done
    }

    fn draw(&self, overlay: &mut Overlay) {
        let from = self.grip.at.point;
        let distance = self.progress.reached.x;
        overlay.push(Shape::Trail([from, from + self.grip.plane.normal * distance].map(|end| end.as_vec3())));
        self.progress.draw(metres_text(distance), "Type how far it moves outward", overlay);
    }
}
