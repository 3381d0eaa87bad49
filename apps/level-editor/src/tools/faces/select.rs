//! The Faces tool.

use engine_core::level::Brush;
use glam::Vec2;
use shell::{icons, named};
use viewport::CameraView;

use super::highlight::{Highlight, Style};
use super::stroke::{SelectStroke, WrapStroke, add_faces, transfer};
use super::under::face_under;
use crate::ops::faces::{FaceId, FaceMaterial, Transfer, faces_of};
use crate::overlay::{Color, Overlay, Shape};
use crate::tools::tool::{Button, Context, Input, Modifiers, Reply, Tool, ToolEntry};

pub const FACES: ToolEntry = ToolEntry {
    id: "faces",
    button: Some(Button {
        menu: "Faces",
        ..Button::new(named("select_faces", "Select faces"), icons::CHECKERBOARD, "Shift+F")
    }),
    new: || Box::<FacesTool>::default(),
};

/// The way to a face while no tool is chosen.
pub const FACE_CLICK: ToolEntry = ToolEntry { id: "face_click", button: None, new: || Box::new(FaceClick) };

const SELECTED: Style = Style { tint: Color::Rgba([26, 15, 3, 22]), outline: Color::Selection, width: 2.5 };
const HOVERED: Style = Style { tint: Color::Rgba([10, 10, 10, 10]), outline: Color::Rgba([200; 4]), width: 1.2 };
/// A click this many points from the last is one on the same spot.
const SAME_SPOT: f32 = 4.0;

/// What a click takes. Each further one on the same spot takes the next.
#[derive(Clone, Copy)]
enum Reach {
    Face,
    Brush,
    FlatSurface,
}

struct LastClick {
    screen: Vec2,
    face: FaceId,
    reach: Reach,
    /// Of the document and the face selection, after it.
    revisions: (u64, u64),
    /// What was selected before the first click on this spot, and is to stay so.
    kept: Vec<FaceId>,
}

#[derive(Default)]
struct FacesTool {
    selected: Highlight,
    /// Of the world and the face selection, when `selected` was made.
    selected_at: Option<(u64, u64)>,
    hovered: Highlight,
    /// The pointer, the camera and the world's revision that `hovered` is for.
    hovered_at: Option<(Vec2, CameraView, u64)>,
    has_faces: bool,
    last_click: Option<LastClick>,
}

fn revisions(cx: &Context) -> (u64, u64) {
    (cx.host.document().revision(), cx.memory.faces.revision())
}

/// Its material becomes that of new brushes.
fn take_material(cx: &mut Context, face: FaceId) {
    let brush = cx.host.document().component::<Brush>(face.brush).unwrap_or_default();
    if let Some(face) = brush.faces.get(face.index).filter(|face| face.material.is_set()) {
        let size = cx.world.level.brushes().texture_size(&face.material);
        cx.memory.material = FaceMaterial { asset: face.material.clone(), size: Some(size) };
    }
}

fn select_only(cx: &mut Context, face: FaceId) {
    cx.memory.faces.clear();
    add_faces(cx, &[face]);
    take_material(cx, face);
}

/// From the active face onto `face`.
fn copy_look(cx: &mut Context, face: FaceId, held: Modifiers) {
    let Some(source) = cx.memory.faces.active() else {
        return cx.host.warn("Select the face to copy from first".into());
    };
    let how = match held {
        Modifiers { ctrl: true, .. } => Transfer::MaterialOnly,
        Modifiers { shift: true, .. } => Transfer::Project,
        _ => Transfer::Wrap,
    };
    let space = cx.world.face_space();
    cx.host.edit(how.label(), &|tx| transfer(tx, space, how, &[[source, face]]));
    // The next click goes on from here, round the next corner.
    select_only(cx, face);
}

impl FacesTool {
    fn select(&mut self, cx: &mut Context, screen: Vec2, face: FaceId, adds: bool) {
        let repeated = self.last_click.take().filter(|last| {
            last.face == face && last.screen.distance(screen) <= SAME_SPOT && last.revisions == revisions(cx)
        });
        let (reach, kept) = match repeated {
            Some(LastClick { reach: Reach::Face, kept, .. }) => (Reach::Brush, kept),
            Some(LastClick { reach: Reach::Brush, kept, .. }) => (Reach::FlatSurface, kept),
            Some(LastClick { reach: Reach::FlatSurface, kept, .. }) => (Reach::Face, kept),
            None if adds => (Reach::Face, cx.memory.faces.ids()),
            None => (Reach::Face, Vec::new()),
        };
        let more = match reach {
            Reach::Face => Vec::new(),
            Reach::Brush => faces_of(cx.host.document(), [face.brush]),
            Reach::FlatSurface => cx.world.flat_surface(cx.host.document(), &[face]),
        };
        cx.memory.faces.clear();
        add_faces(cx, &[&kept[..], &more, &[face]].concat());
        take_material(cx, face);
        self.last_click = Some(LastClick { screen, face, reach, revisions: revisions(cx), kept });
    }

    fn update_hover(&mut self, cx: &mut Context, input: &Input) {
        let is_free = !input.is_button_held && !input.is_drag_and_drop;
        let pointer = if is_free { input.free_pointer() } else { None };
        let now = pointer.map(|pointer| (pointer.screen, input.camera, cx.world.revision));
        if std::mem::replace(&mut self.hovered_at, now) != now {
            let face = pointer.and_then(|pointer| face_under(cx, &input.camera, pointer.screen));
            self.hovered = Highlight::of(cx.world, cx.host.document(), face.as_slice());
        }
    }

    fn hint(&self, held: Modifiers) -> &'static str {
        if held.alt && self.has_faces {
            "Click to wrap the texture on. Shift projects it; Ctrl gives only the material"
        } else if held.ctrl && !held.shift {
            "Drag from a face to wrap its texture along others. A click toggles a face"
        } else if self.has_faces {
            "Click again for more. Alt+click or Ctrl+drag wraps a texture, and arrows nudge it"
        } else {
            "Click or drag over faces; Shift adds. {apply_material} applies the material chosen in Assets"
        }
    }
}

impl Tool for FacesTool {
    fn update(&mut self, cx: &mut Context, input: &Input) {
        let now = Some((cx.world.revision, cx.memory.faces.revision()));
        if std::mem::replace(&mut self.selected_at, now) != now {
            self.selected = Highlight::of(cx.world, cx.host.document(), &cx.memory.faces.ids());
        }
        self.has_faces = !cx.memory.faces.is_empty();
        self.update_hover(cx, input);
    }

    fn start_drag(&mut self, cx: &mut Context, input: &Input, origin: Vec2) -> Reply {
        if input.is_navigating {
            return Reply::Pass;
        }
        let held = input.modifiers;
        let first = face_under(cx, &input.camera, origin);
        if held.ctrl && !held.shift {
            return first.map_or(Reply::Pass, |first| Reply::Drag(Box::new(WrapStroke::new(origin, first))));
        }
        let before = cx.memory.faces.ids();
        if !held.shift {
            cx.memory.faces.clear();
        }
        add_faces(cx, first.as_slice());
        Reply::Drag(Box::new(SelectStroke { last: origin, before }))
    }

    /// A press with Alt is the camera's, but a click with it moves nothing.
    fn click(&mut self, cx: &mut Context, input: &Input) -> Reply {
        let Some(pointer) = input.pointer else { return Reply::Pass };
        let held = input.modifiers;
        match face_under(cx, &input.camera, pointer.screen) {
            Some(face) if held.alt => copy_look(cx, face, held),
            Some(face) if held.ctrl && cx.memory.faces.contains(face) => {
                cx.memory.faces.toggle(cx.host.document(), face)
            }
            Some(face) => self.select(cx, pointer.screen, face, held.shift || held.ctrl),
            None if held.shift || held.ctrl || held.alt => {}
            None => {
                cx.memory.faces.clear();
                cx.host.selection_mut().clear();
            }
        }
        Reply::Taken
    }

    /// The context menu acts on the face under the pointer, so that is selected first.
    fn right_click(&mut self, cx: &mut Context, input: &Input) -> Reply {
        if let Some(pointer) = input.free_pointer()
            && let Some(face) = face_under(cx, &input.camera, pointer.screen)
            && !cx.memory.faces.contains(face)
        {
            select_only(cx, face);
        }
        Reply::Pass
    }

    fn draw(&self, input: &Input, overlay: &mut Overlay) {
        self.hovered.draw(&input.camera, &HOVERED, overlay);
        self.selected.draw(&input.camera, &SELECTED, overlay);
        overlay.push(Shape::Hint(self.hint(input.modifiers).into()));
    }
}

struct FaceClick;

impl Tool for FaceClick {
    fn click(&mut self, cx: &mut Context, input: &Input) -> Reply {
        if input.modifiers.ctrl
            && input.modifiers.shift
            && let Some(pointer) = input.free_pointer()
            && let Some(face) = face_under(cx, &input.camera, pointer.screen)
        {
            cx.settings.tool = Some(FACES.id);
            select_only(cx, face);
            return Reply::Taken;
        }
        Reply::Pass
    }
}
