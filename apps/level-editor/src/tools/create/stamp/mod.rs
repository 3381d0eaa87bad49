//! Places the assets chosen in the asset panel: one for a click, and a row, a floor or walls for a drag.

mod area;
mod kit;
mod walls;

use std::cell::RefCell;
use std::rc::Rc;

use engine_core::document::{Record, RecordId};
use glam::{Affine3A, Quat, Vec3};
use shell::{icons, named};

use self::kit::{Kit, Laid};
use crate::ops::{create, place, shown_name};
use crate::overlay::{Color, Overlay, Shape, box_edges};
use crate::scene::pieces::{Form, PlacedPiece};
use crate::tools::settings::StampLayout;
use crate::tools::support::{Aim, Fit, Ghost, Seat};
use crate::tools::tool::{Button, Context, Drag, DragEnd, Input, Pointer, Reply, Tool, ToolEntry, ToolOption};

pub const STAMP: ToolEntry = ToolEntry {
    id: "stamp",
    button: Some(Button { options: OPTIONS, ..Button::new(named("stamp", "Stamp"), icons::STAMP, "T") }),
    new: || Box::<StampTool>::default(),
};

const LAYOUTS: [StampLayout; 3] = [StampLayout::Automatic, StampLayout::Area, StampLayout::Walls];

const OPTIONS: &[ToolOption] = &[
    ToolOption::Choice {
        name: "What a drag lays",
        choices: &[(icons::MAGIC_WAND, "By shape"), (icons::GRID_NINE, "An area"), (icons::WALL, "Walls")],
        get: |settings| settings.stamp_layout as usize,
        set: |settings, index| settings.stamp_layout = LAYOUTS[index],
    },
    ToolOption::Number {
        label: "Random",
        name: "Random turn",
        unit: "°",
        range: [0.0, 180.0],
        step: 1.0,
        value: |settings| &mut settings.scatter[0],
    },
    ToolOption::Number {
        label: "",
        name: "Random scale",
        unit: "×",
        range: [0.0, 0.9],
        step: 0.01,
        value: |settings| &mut settings.scatter[1],
    },
];

/// What the next click or the open drag would leave.
struct Preview {
    ghost: Ghost,
    kit: Kit,
    /// Of the one piece that a click leaves.
    seat: Seat,
    /// Where a run of walls would begin.
    corner: Option<Vec3>,
    /// What the pointer is on.
    under: Option<PlacedPiece>,
    /// A press has fixed it, so it no longer follows the pointer.
    is_fixed: bool,
}

#[derive(Default)]
struct StampTool {
    /// Shared with the drag.
    preview: Rc<RefCell<Option<Preview>>>,
    /// The name of the entity that a click would replace.
    replaced: Option<String>,
}

impl StampTool {
    fn follow(&mut self, cx: &mut Context, input: &Input, pointer: Pointer) {
        let earlier = self.preview.take();
        let seed = earlier.as_ref().map_or_else(|| fastrand::u64(..), |preview| preview.kit.seed);
        let ghost = earlier.map(|preview| preview.ghost);
        let Some(kit) = Kit::new(cx.host.chosen_pieces(), seed, cx.settings) else {
            if let Some(ghost) = ghost {
                ghost.discard(cx);
            }
            return;
        };
        let Some(mut ghost) = ghost.or_else(|| Ghost::new(cx)) else { return };
        let aim = Aim {
            world: cx.world,
            camera: &input.camera,
            screen: pointer.screen,
            hit: cx.host.pick(pointer.screen, &|_| false),
            steps: cx.snapping(input),
            settings: cx.settings,
            skips: &|_| false,
        };
        let piece = kit.first();
        let yaw = cx.settings.stamp_turn.to_radians();
        let seat = if input.modifiers.shift {
            aim.free_seat(piece, yaw)
        } else {
            aim.replacing(cx.host.document(), piece, kit.form).unwrap_or_else(|| aim.seat(piece, kit.form, yaw))
        };
        let corner = (kit.form == Form::Wall).then(|| walls::starting_corner(&aim, kit.wall_length()));
        let under = aim.hit.and_then(|hit| cx.world.piece(hit.id));
        if let Fit::Replacing(id) = seat.fit {
            self.replaced = cx.host.document().record(id).map(|record| shown_name(record).to_owned());
        }
        ghost.show(cx, vec![kit.single(seat)]);
        self.preview.replace(Some(Preview { ghost, kit, seat, corner, under, is_fixed: false }));
    }

    fn hint(&self, preview: &Preview) -> String {
        let click = match (&self.replaced, preview.seat.fit) {
            (Some(name), _) => format!("Click to replace {name}"),
            (None, Fit::Mounted(_)) => "Click to mount one".to_owned(),
            (None, _) => "Click for one".to_owned(),
        };
        let drag = match (preview.kit.form, preview.seat.fit) {
            (Form::Wall, _) => "drag from the dot for a run or a room",
            (_, Fit::Mounted(_)) => "drag along the wall",
            _ => "drag for a row or a floor",
        };
        format!("{click}, or {drag}. {{turn_quarter_left}} turns. Shift places freely. Esc ends")
    }
}

impl Tool for StampTool {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        self.replaced = None;
        if self.preview.borrow().as_ref().is_some_and(|preview| preview.is_fixed) {
            return;
        }
        // Esc, an edit or a save takes the preview out of the document.
        if !cx.host.document().has_preview() {
            self.preview.take();
        }
        match input.free_pointer() {
            Some(pointer) => self.follow(cx, input, pointer),
            None => self.deactivate(cx),
        }
    }

    fn press(&mut self, _: &mut Context, _: &Input) -> Reply {
        let mut preview = self.preview.borrow_mut();
        let Some(preview) = preview.as_mut() else { return Reply::Pass };
        preview.is_fixed = true;
        Reply::Drag(Box::new(StampDrag { preview: self.preview.clone(), laid: None }))
    }

    fn draw(&self, input: &Input, overlay: &mut Overlay) {
        if input.free_pointer().is_some() {
            overlay.push(Shape::Crosshair);
        }
        let preview = self.preview.borrow();
        let Some(preview) = preview.as_ref() else {
            return overlay.push(Shape::Hint("Select a model or a prefab in Assets, and point here. Esc ends".into()));
        };
        overlay.extend(preview.corner.map(Shape::Marker));
        if preview.is_fixed {
            return;
        }
        if self.replaced.is_some()
            && let Some(under) = preview.under
        {
            let world_from_piece = Affine3A::from_rotation_translation(Quat::from_rotation_y(under.yaw), under.origin);
            let segments = box_edges(under.bounds, world_from_piece).collect();
            overlay.push(Shape::Lines { segments, width: 1.5, color: Color::Tool });
        }
        overlay.push(Shape::Hint(self.hint(preview)));
    }

    fn deactivate(&mut self, cx: &mut Context) {
        if let Some(preview) = self.preview.take() {
            preview.ghost.discard(cx);
        }
    }
}

struct StampDrag {
    preview: Rc<RefCell<Option<Preview>>>,
    /// `None` while the press is still a click.
    laid: Option<Laid>,
}

/// What a drag to the pointer lays. `None` if it has not come far enough to be more than a click.
fn lay(cx: &Context, input: &Input, preview: &Preview) -> Option<Laid> {
    let pointer = input.pointer?;
    if !input.is_dragging && !input.typed.has_number() {
        return None;
    }
    let Preview { kit, seat, .. } = preview;
    match (preview.corner, seat.fit) {
        (Some(corner), _) => walls::lay(cx, input, pointer, kit, corner),
        (None, Fit::Mounted(outward)) => area::along_wall(input, pointer, kit, *seat, outward, preview.under),
        (None, _) => area::fill(cx, input, pointer, kit, *seat),
    }
}

fn replace(cx: &mut Context, id: RecordId, like: &Record) {
    let old_name = |old: &Record| cx.host.asset_title(&create::asset_of(old)?);
    let old_name = cx.host.document().record(id).and_then(old_name);
    cx.host.edit(&format!("Replace with {}", like.name()), &|tx| place::replace(tx, &[id], like, |_| old_name.clone()));
    cx.host.selection_mut().set([id]);
}

impl Drag for StampDrag {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        let mut preview = self.preview.borrow_mut();
        let Some(preview) = preview.as_mut() else { return };
        self.laid = lay(cx, input, preview);
        let records =
            self.laid.as_ref().map_or_else(|| vec![preview.kit.single(preview.seat)], |laid| laid.records.clone());
        preview.ghost.show(cx, records);
    }

    fn end(&mut self, cx: &mut Context, _: &Input) -> DragEnd {
        let Some(Preview { ghost, kit, seat, .. }) = self.preview.take() else { return DragEnd::Done };
        match seat.fit {
            Fit::Replacing(id) if self.laid.is_none() => {
                ghost.discard(cx);
                replace(cx, id, &kit.first().record);
            }
            _ => ghost.commit(cx),
        }
        DragEnd::Done
    }

    fn cancel(&mut self, cx: &mut Context) {
        if let Some(preview) = self.preview.take() {
            preview.ghost.discard(cx);
        }
    }

    fn draw(&self, overlay: &mut Overlay) {
        if let Some(laid) = &self.laid {
            overlay.push(Shape::Readout(laid.size.clone()));
            overlay.push(Shape::Hint(laid.hint.into()));
        }
    }
}
