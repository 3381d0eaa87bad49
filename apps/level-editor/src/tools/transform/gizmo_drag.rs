//! One drag of the gizmo: by the pointer or by typed numbers, of the selection or of a new copy of it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use authoring::Selection;
use engine_core::Bounds;
use engine_core::document::{Record, RecordId};
use glam::{Affine3A, BVec3, Vec2, Vec3};
use rustc_hash::FxHashSet;
use shell::widgets::number_text;
use viewport::gizmo::{Frame, Gizmo, Mode, Motion};

use crate::ops::{copy, step_label};
use crate::overlay::{Color, Overlay, Shape, box_edges};
use crate::tools::settings::PlacedPivot;
use crate::tools::support::neighbours::{Gap, Neighbours};
use crate::tools::support::{TransformDrag, landing_point, metres_per_point};
use crate::tools::tool::{Context, Drag, DragEnd, Input, Pointer};
use crate::tools::typed::{AXIS_NAMES, Typed};

/// A press that stays within this many points is a click, and selects what is behind the gizmo.
const CLICK_SLACK: f32 = 2.0;
/// How near to a neighbour's edge a piece snaps to it, in points.
const EDGE_REACH: f32 = 8.0;

/// The copies that a drag with Shift moves in the place of the selection.
struct Duplicate {
    /// What adds them. Each update of the gesture does that again, so that they keep their ids and names.
    changes: Vec<(RecordId, Option<Record>)>,
    pairs: copy::Copies,
    /// To go back to if the drag is cancelled.
    selected_before: Selection,
    pivot_before: Option<PlacedPivot>,
}

pub struct GizmoDrag {
    gizmo: Rc<RefCell<Gizmo>>,
    alive: Rc<()>,
    mode: Mode,
    /// The frame's axes that the grabbed handle acts on.
    grabbed: BVec3,
    /// In tree order.
    tops: Rc<[RecordId]>,
    moved: FxHashSet<RecordId>,
    transform: TransformDrag,
    label: String,
    pressed_at: Pointer,
    /// `None` until the pointer has left the slack of a click, or something is typed.
    motion: Option<Motion>,
    wants_duplicate: bool,
    duplicate: Option<Duplicate>,
    /// Around what is moved, at the start and in the frame's axes.
    start_box: Option<Bounds>,
    /// The neighbour that it has snapped to, in the frame's axes.
    met: Option<Bounds>,
    gaps: Vec<Gap>,
}

impl GizmoDrag {
    pub fn new(
        cx: &Context,
        gizmo: Rc<RefCell<Gizmo>>,
        tops: &Rc<[RecordId]>,
        frame: Frame,
        pressed_at: Pointer,
        wants_duplicate: bool,
    ) -> Self {
        let document = cx.host.document();
        let active = cx.host.selection().active().unwrap_or_default();
        let mode = cx.settings.mode;
        let verb = match mode {
            _ if wants_duplicate => "Duplicate",
            Mode::Move => "Move",
            Mode::Rotate => "Rotate",
            Mode::Scale => "Scale",
        };
        let grabbed = gizmo.borrow().grabbed_axes();
        Self {
            gizmo,
            alive: Rc::new(()),
            mode,
            grabbed,
            tops: tops.clone(),
            moved: tops.iter().copied().collect(),
            transform: TransformDrag::new(document, cx.world, tops, active, frame, cx.settings),
            label: step_label(verb, document, tops),
            pressed_at,
            motion: None,
            wants_duplicate,
            duplicate: None,
            start_box: Neighbours { world: cx.world, axes: frame.axes, skips: &|_| false }.box_around(tops),
            met: None,
            gaps: Vec::new(),
        }
    }

    /// Alive for as long as the drag is open.
    pub fn lifetime(&self) -> Weak<()> {
        Rc::downgrade(&self.alive)
    }

    fn is_moved(&self, cx: &Context, id: RecordId) -> bool {
        cx.world.hierarchy.lineage(id).any(|id| self.moved.contains(&id))
    }

    /// What the pointer asks for, kept to a typed axis.
    fn dragged(&self, cx: &Context, input: &Input, pointer: Pointer) -> Option<Motion> {
        let angle_step = cx.snapping(input).map(|steps| steps.angle.to_radians());
        let motion = self.gizmo.borrow_mut().drag(pointer.screen, angle_step);
        let Some(axis) = input.typed.axis else { return motion };
        let along = Vec3::AXES[axis];
        Some(match motion {
            _ if self.mode == Mode::Move => {
                let Frame { origin, axes } = self.transform.frame();
                let [from, to] = [self.pressed_at, pointer].map(|pointer| pointer.along_line(origin, axes * along));
                Motion::Move(along * (to? - from?))
            }
            Some(Motion::Turn { radians, .. }) => Motion::Turn { axis: along, radians },
            Some(Motion::Scale(factors)) => {
                let growth = factors - 1.0;
                Motion::Scale(Vec3::ONE + along * growth[growth.abs().max_position()])
            }
            _ => return None,
        })
    }

    /// What a typed number asks for. With no axis it goes with the handle, and on a plane the way the drag has gone most.
    fn typed(&self, typed: Typed, dragged: Option<Motion>) -> Option<Motion> {
        let grabbed = Vec3::select(self.grabbed, Vec3::ONE, Vec3::ZERO);
        match self.mode {
            Mode::Move => {
                let so_far = if let Some(Motion::Move(offset)) = dragged { offset.abs() } else { Vec3::ZERO };
                typed.offset(Vec3::AXES[((so_far + 1e-3) * grabbed).max_position()]).map(Motion::Move)
            }
            Mode::Rotate => {
                let axis = match (typed.axis, dragged) {
                    (Some(axis), _) => Vec3::AXES[axis],
                    (None, Some(Motion::Turn { axis, .. })) if self.grabbed.all() => axis,
                    (None, _) => Vec3::AXES[grabbed.max_position()],
                };
                typed.number().map(|degrees| Motion::Turn { axis, radians: degrees.to_radians() })
            }
            Mode::Scale => {
                let factor = |axis: usize| typed.by_axis[axis].or(typed.amount.filter(|_| self.grabbed.test(axis)));
                // "0.5" is 0 before it is finished, and nothing can be scaled back from that.
                let factors = [0, 1, 2].map(|axis| factor(axis).filter(|factor| *factor > 0.0).unwrap_or(1.0));
                typed.has_number().then_some(Motion::Scale(factors.into()))
            }
        }
    }

    /// A move that ends near a neighbour's edge meets it, unless that would take something off the grid.
    fn snapped_to_edges(&mut self, cx: &Context, input: &Input, dragged: Vec3, snapped: Vec3) -> Vec3 {
        let Some(start) = self.start_box.filter(|start| start.size() != Vec3::ZERO) else { return snapped };
        let Frame { origin, axes } = self.transform.frame();
        let mut free = dragged.abs().cmpgt(Vec3::splat(1e-5));
        if cx.snapping(input).is_some() {
            free &= !self.transform.stepping_axes();
        }
        let reach = EDGE_REACH * metres_per_point(&input.camera, origin + axes * dragged);
        let offset = Vec3::select(free, dragged, snapped);
        let neighbours = Neighbours { world: cx.world, axes, skips: &|id| self.is_moved(cx, id) };
        let moved = start.transformed(&Affine3A::from_translation(offset));
        let snap = neighbours.snap(moved, free, Vec3::splat(reach.min(start.size().max_element() * 0.25)), |_| true);
        let Some(snap) = snap else { return snapped };
        self.met = Some(snap.neighbour);
        Vec3::select(snap.axes, offset + snap.offset, snapped)
    }

    fn motion_for(&mut self, cx: &Context, input: &Input, pointer: Pointer) -> Option<Motion> {
        self.met = None;
        let dragged = self.dragged(cx, input, pointer);
        if let Some(typed) = self.typed(input.typed, dragged) {
            return Some(typed);
        }
        Some(match (dragged?, self.transform.snapped(dragged?, cx.snapping(input))) {
            (Motion::Move(dragged), Motion::Move(snapped)) if cx.settings.snaps_to_pieces => {
                Motion::Move(self.snapped_to_edges(cx, input, dragged, snapped))
            }
            (_, snapped) => snapped,
        })
    }

    /// The point and normal of the surface to stand on, if the move follows surfaces. An arrow keeps to its axis.
    fn surface(&self, cx: &mut Context, input: &Input, screen: Vec2) -> Option<(Vec3, Vec3)> {
        let is_free = self.grabbed.bitmask().count_ones() > 1 && input.typed == Typed::default();
        if !cx.settings.snaps_to_surfaces || self.mode != Mode::Move || !is_free {
            return None;
        }
        let hit = cx.host.pick(screen, &|id| cx.world.hierarchy.lineage(id).any(|id| self.moved.contains(&id)))?;
        Some((landing_point(&input.camera, screen, Some(hit), cx.snapping(input)), hit.normal))
    }

    /// Copies the selection, selects the copies, and makes them what is dragged.
    fn start_duplicate(&mut self, cx: &mut Context) {
        let made = RefCell::new(None);
        cx.host.gesture(&self.label, &|tx| {
            let copies = copy::duplicate(tx, &cx.world.hierarchy, &self.tops)?;
            made.replace(Some((copies, tx.changes())));
            Ok(())
        });
        let Some((pairs, changes)) = made.into_inner() else { return };
        let copies: Vec<_> = pairs.iter().map(|(_, copy)| *copy).collect();
        let selected_before = cx.host.selection().clone();
        let active = pairs.iter().find(|(original, _)| Some(*original) == selected_before.active());
        let active_copy = active.map(|(_, copy)| *copy);
        cx.host.selection_mut().set(copies.iter().copied().chain(active_copy));
        let pivot_before = cx.settings.placed_pivot;
        cx.settings.placed_pivot = pivot_before.zip(active_copy).map(|(pivot, entity)| PlacedPivot {
            entity,
            selected: copies.len(),
            ..pivot
        });
        self.transform.retarget(&pairs);
        self.moved = copies.into_iter().collect();
        self.duplicate = Some(Duplicate { changes, pairs, selected_before, pivot_before });
    }

    fn measure_gaps(&mut self, cx: &Context, motion: Motion) {
        self.gaps = match (motion, self.start_box) {
            (Motion::Move(offset), Some(start)) if cx.settings.shows_distances => {
                let axes = self.transform.frame().axes;
                let neighbours = Neighbours { world: cx.world, axes, skips: &|id| self.is_moved(cx, id) };
                neighbours.gaps(start.transformed(&Affine3A::from_translation(offset)))
            }
            _ => Vec::new(),
        };
    }
}

impl Drag for GizmoDrag {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        let Some(pointer) = input.pointer else { return };
        let is_in_slack = pointer.screen.distance(self.pressed_at.screen) <= CLICK_SLACK;
        if self.motion.is_none() && is_in_slack && !input.typed.has_number() {
            return;
        }
        if std::mem::take(&mut self.wants_duplicate) {
            self.start_duplicate(cx);
        }
        self.transform.set_grid(cx.grid(input));
        let Some(motion) = self.motion_for(cx, input, pointer) else { return };
        if self.motion.replace(motion) == Some(motion) {
            return;
        }
        let surface = self.surface(cx, input, pointer.screen);
        cx.host.gesture(&self.label, &|tx| {
            if let Some(duplicate) = &self.duplicate {
                tx.replay(&duplicate.changes);
            }
            match surface {
                Some((point, normal)) => self.transform.land(tx, point, normal, cx.settings.follows_normal),
                None => self.transform.apply(tx, motion),
            }
        });
        if surface.is_some() {
            self.met = None;
            self.gaps.clear();
        } else {
            self.measure_gaps(cx, motion);
        }
    }

    fn end(&mut self, cx: &mut Context, _: &Input) -> DragEnd {
        let is_at_rest = match self.motion {
            Some(Motion::Move(offset)) => offset == Vec3::ZERO && !cx.settings.snaps_to_surfaces,
            Some(Motion::Turn { radians, .. }) => radians == 0.0,
            Some(Motion::Scale(factors)) => factors == Vec3::ONE,
            None if self.duplicate.is_none() => return DragEnd::Unused,
            None => true,
        };
        match &self.duplicate {
            // A copy that lies in its original would never be found again.
            Some(_) if is_at_rest => self.cancel(cx),
            Some(duplicate) => cx.memory.last_copies = duplicate.pairs.clone(),
            None => {}
        }
        cx.host.document_mut().commit_gesture();
        DragEnd::Done
    }

    fn cancel(&mut self, cx: &mut Context) {
        cx.host.document_mut().cancel_gesture();
        if let Some(Duplicate { selected_before, pivot_before, .. }) = self.duplicate.take() {
            cx.host.selection_mut().set(selected_before.ids().chain(selected_before.active()));
            cx.settings.placed_pivot = pivot_before;
        }
    }

    fn draw(&self, overlay: &mut Overlay) {
        let Some(motion) = self.motion else { return };
        let Frame { origin, axes } = self.transform.frame();
        if let Motion::Move(offset) = motion {
            overlay.push(Shape::Trail([origin, origin + axes * offset]));
        }
        if let Some(neighbour) = self.met {
            let segments = box_edges(neighbour, Affine3A::from_quat(axes)).collect();
            overlay.push(Shape::Lines { segments, width: 1.0, color: Color::Tool });
        }
        overlay.extend(self.gaps.iter().map(|gap| Shape::Dimension(gap.ends)));
        overlay.push(Shape::Readout(readout(motion)));
        overlay.push(Shape::Hint("Type a number, with X, Y or Z for the axis. Esc cancels".into()));
    }
}

fn readout(motion: Motion) -> String {
    let by_axis = |amounts: Vec3, at_rest: f32| {
        let changed = AXIS_NAMES.into_iter().zip(amounts.to_array()).filter(|(_, amount)| *amount != at_rest);
        changed.map(|(axis, amount)| format!("{axis} {}", number_text(amount.into()))).collect::<Vec<_>>().join("   ")
    };
    match motion {
        Motion::Move(Vec3::ZERO) => "0 m".to_owned(),
        Motion::Move(offset) => format!("{} m", by_axis(offset, 0.0)),
        Motion::Turn { radians, .. } => format!("{}°", number_text(radians.to_degrees().into())),
        Motion::Scale(factors) if factors.min_element() == factors.max_element() => {
            format!("{}×", number_text(factors.x.into()))
        }
        Motion::Scale(factors) => format!("{}×", by_axis(factors, 1.0)),
    }
}
