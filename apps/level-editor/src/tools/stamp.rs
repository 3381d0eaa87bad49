//! Places the assets chosen in the asset panel: one for a click, a row or a floor for a drag.

use shell::named;
use std::cell::RefCell;
use std::rc::Rc;

use engine_core::document::Record;
use engine_core::level::Transform;
use glam::{IVec2, Quat, Vec3};
use shell::icons;

use super::settings::ToolSettings;
use super::support::{Ghost, landing_point};
use super::tool::{Button, Context, Drag, DragEnd, Input, Pointer, Reply, Tool, ToolEntry};
use crate::ops::snapped;
use crate::overlay::{Overlay, Shape};

pub const STAMP: ToolEntry = ToolEntry {
    id: "stamp",
    button: Some(Button { name: named("stamp", "Stamp"), icon: icons::STAMP, shortcut: "T" }),
    new: || Box::<StampTool>::default(),
};

/// Along each side of one drag.
const MAX_PIECES: i32 = 50;

/// What the next click or the open drag would leave.
struct Preview {
    ghost: Ghost,
    /// Of the random choices.
    seed: u64,
    /// It follows the pointer until a press fixes it.
    anchor: StampAnchor,
    is_fixed: bool,
}

#[derive(Default)]
struct StampTool {
    /// Shared with the drag.
    preview: Rc<RefCell<Option<Preview>>>,
}

impl StampTool {
    fn follow(&mut self, cx: &mut Context, input: &Input, pointer: Pointer) {
        let mut preview = self.preview.borrow_mut();
        let ghost = preview.as_ref().map(|preview| preview.ghost.id);
        let hit = cx.host.pick(pointer.screen, &|id| ghost.is_some_and(|ghost| cx.world.is_within(id, ghost)));
        let point = landing_point(&input.camera, pointer.screen, hit, cx.snapping(input));
        let anchor = StampAnchor { point, normal: hit.map(|hit| hit.normal), pitch: Vec3::ONE };
        let choices = cx.host.chosen_assets();
        if preview.is_none() && !choices.is_empty() {
            *preview = Ghost::new(cx).map(|ghost| Preview { ghost, seed: fastrand::u64(..), anchor, is_fixed: false });
        }
        if let Some(preview) = preview.as_mut() {
            preview.anchor = anchor;
            let pieces = anchor.pieces(&choices, IVec2::ZERO, preview.seed, cx.settings);
            preview.ghost.show(cx, pieces);
        }
    }
}

impl Tool for StampTool {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        let is_fixed = self.preview.borrow().as_ref().is_some_and(|preview| preview.is_fixed);
        // Esc or an edit takes the preview out of the document.
        let is_taken_back = self.preview.borrow().is_some() && !cx.host.document().has_preview();
        match input.free_pointer() {
            Some(_) if is_taken_back => self.deactivate(cx),
            Some(_) if is_fixed => {}
            Some(pointer) => self.follow(cx, input, pointer),
            None => self.deactivate(cx),
        }
    }

    fn press(&mut self, cx: &mut Context, input: &Input) -> Reply {
        let mut preview = self.preview.borrow_mut();
        let Some(preview) = preview.as_mut() else { return Reply::Pass };
        let piece_size = cx.world.bounds(&[preview.ghost.id]).size();
        preview.anchor = preview.anchor.spaced(piece_size, cx.grid(input));
        preview.is_fixed = true;
        Reply::Drag(Box::new(StampDrag { preview: self.preview.clone() }))
    }

    fn draw(&self, input: &Input, overlay: &mut Overlay) {
        if input.free_pointer().is_some() {
            overlay.push(Shape::Crosshair);
        }
        let hint = if self.preview.borrow().is_none() && input.pointer.is_some() {
            "Select a model or a prefab in Assets. Esc ends"
        } else {
            "Click for one, or drag for a row or a floor. Q turns. Esc ends"
        };
        overlay.push(Shape::Hint(hint.into()));
    }

    fn deactivate(&mut self, cx: &mut Context) {
        if let Some(preview) = self.preview.take() {
            preview.ghost.discard(cx);
        }
    }
}

struct StampDrag {
    preview: Rc<RefCell<Option<Preview>>>,
}

impl Drag for StampDrag {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        let mut preview = self.preview.borrow_mut();
        let Some(Preview { ghost, seed, anchor, .. }) = preview.as_mut() else { return };
        let far = match input.pointer.and_then(|pointer| pointer.on_plane(anchor.point, Vec3::Y)) {
            Some(reached) if input.is_dragging => anchor.cell_of(reached),
            _ => IVec2::ZERO,
        };
        let pieces = anchor.pieces(&cx.host.chosen_assets(), far, *seed, cx.settings);
        ghost.show(cx, pieces);
    }

    fn end(&mut self, cx: &mut Context, _: &Input) -> DragEnd {
        if let Some(preview) = self.preview.take() {
            preview.ghost.commit(cx);
        }
        DragEnd::Done
    }

    fn cancel(&mut self, cx: &mut Context) {
        if let Some(preview) = self.preview.take() {
            preview.ghost.discard(cx);
        }
    }
}

/// Where a stamp was put down.
#[derive(Clone, Copy)]
struct StampAnchor {
    point: Vec3,
    normal: Option<Vec3>,
    /// From one piece to the next.
    pitch: Vec3,
}

impl StampAnchor {
    /// Pieces of this size meet, or on a grid come as near to that as it allows.
    fn spaced(self, size: Vec3, grid: Option<f32>) -> Self {
        let step = grid.unwrap_or(0.001);
        let pitch = size.map(|side| if side.is_finite() { snapped(side, step) } else { 1.0 });
        Self { pitch: pitch.max(Vec3::splat(step.max(0.05))), ..self }
    }

    /// How many pieces away `point` is, along X and Z.
    fn cell_of(&self, point: Vec3) -> IVec2 {
        let cell = ((point - self.point) / self.pitch).round().as_ivec3();
        IVec2::new(cell.x, cell.z).clamp(IVec2::splat(1 - MAX_PIECES), IVec2::splat(MAX_PIECES - 1))
    }

    /// One of `choices` in each cell up to `far`.
    fn pieces(&self, choices: &[Record], far: IVec2, seed: u64, settings: &ToolSettings) -> Vec<Record> {
        let mut pieces = Vec::new();
        for z in 0..=far.y.abs() {
            for x in 0..=far.x.abs() {
                pieces.extend(self.piece(choices, IVec2::new(x, z) * far.signum(), seed, settings));
            }
        }
        pieces
    }

    /// A cell keeps its piece, turn and size for as long as `seed` stays.
    fn piece(&self, choices: &[Record], cell: IVec2, seed: u64, settings: &ToolSettings) -> Option<Record> {
        let mut random = fastrand::Rng::with_seed(seed ^ (cell.x * 1000 + cell.y) as u64);
        let [turn, growth] = settings.scatter.map(|most| (random.f32() * 2.0 - 1.0) * most);
        let record = random.choice(choices)?;
        let turn = snapped(turn, if settings.snaps { settings.steps.angle } else { 1.0 });
        let tilt = match self.normal {
            Some(normal) if settings.follows_normal => Quat::from_rotation_arc(Vec3::Y, normal),
            _ => Quat::IDENTITY,
        };
        let own: Transform = record.component().unwrap_or_default();
        let position = self.point + own.position + self.pitch * Vec3::new(cell.x as f32, 0.0, cell.y as f32);
        let placed = Transform { rotation: Vec3::Y * settings.stamp_turn, ..own.moved_to(position) }
            .turned_to(tilt * Quat::from_rotation_y((settings.stamp_turn + turn).to_radians()))
            .scaled_to(Vec3::splat(1.0 + snapped(growth, 0.01)));
        Some(record.with_component(&placed))
    }
}
