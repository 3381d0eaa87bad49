//! What a tool is, and what it is given.

use authoring::{EditError, OpenDocument, Selection, Transaction};
use engine_core::assets::AssetRef;
use engine_core::document::RecordId;
use glam::{Vec2, Vec3};
use viewport::{AreaPick, CameraView, Hit, Ray};

use super::settings::{Steps, ToolSettings};
use super::typed::Typed;
use crate::ops::brushes::clip::ClipPoint;
use crate::ops::brushes::vertices::VertexSet;
use crate::ops::faces::FaceMaterial;
use crate::overlay::Overlay;
use crate::scene::faces::FaceSelection;
use crate::scene::navigation::MeasuredPath;
use crate::scene::pieces::Piece;
use crate::scene::{PartSelection, Phantom, World};

/// A tool's line in [`super::TOOLS`].
pub struct ToolEntry {
    /// Unique among tools. Keys are bound by the id in the button's name, not by this one.
    pub id: &'static str,
    /// A tool with a button is active while it is chosen. Those without are active while none is.
    pub button: Option<Button>,
    pub new: fn() -> Box<dyn Tool>,
}

/// How a tool is chosen, in the Tools menu and the toolbar.
pub struct Button {
    pub name: shell::ActionName,
    pub icon: &'static str,
    /// The name of a key, such as `"B"`, `"Shift+B"` or `"Ctrl+B"`.
    pub shortcut: &'static str,
    pub menu: &'static str,
    pub is_in_toolbar: bool,
    /// What the toolbar offers while it is chosen.
    pub options: &'static [ToolOption],
}

impl Button {
    /// In the Tools menu and the toolbar, with no options.
    pub const fn new(name: shell::ActionName, icon: &'static str, shortcut: &'static str) -> Self {
        Self { name, icon, shortcut, menu: "Tools", is_in_toolbar: true, options: &[] }
    }
}

/// One of a tool's settings. `label` stands in the toolbar, and `name` is the tooltip.
pub enum ToolOption {
    Number {
        label: &'static str,
        name: &'static str,
        unit: &'static str,
        range: [f32; 2],
        /// How much a dragged point changes it.
        step: f32,
        value: fn(&mut ToolSettings) -> &mut f32,
    },
    Choice {
        name: &'static str,
        /// The icon and label of each.
        choices: &'static [(&'static str, &'static str)],
        get: fn(&ToolSettings) -> usize,
        set: fn(&mut ToolSettings, usize),
    },
    Count {
        label: &'static str,
        name: &'static str,
        range: [u32; 2],
        value: fn(&mut ToolSettings) -> &mut u32,
    },
    /// One that only some settings have a use for.
    When(fn(&ToolSettings) -> bool, &'static Self),
}

/// Each pane of the viewport has its own instance of a tool, for as long as that is active.
pub trait Tool {
    /// Called each frame before any event, also during a drag.
    fn update(&mut self, _cx: &mut Context, _input: &Input) {}

    /// The left button went down.
    fn press(&mut self, _cx: &mut Context, _input: &Input) -> Reply {
        Reply::Pass
    }

    /// A press that no tool took has moved away from `origin`.
    fn start_drag(&mut self, _cx: &mut Context, _input: &Input, _origin: Vec2) -> Reply {
        Reply::Pass
    }

    /// A press that no tool took was released in place.
    fn click(&mut self, _cx: &mut Context, _input: &Input) -> Reply {
        Reply::Pass
    }

    /// If no tool takes it, the context menu opens.
    fn right_click(&mut self, _cx: &mut Context, _input: &Input) -> Reply {
        Reply::Pass
    }

    /// Whether typed numbers are for it while no button is held.
    fn takes_typing(&self) -> bool {
        false
    }

    /// Enter was pressed while it takes typing.
    fn confirm(&mut self, cx: &mut Context, input: &Input) -> Reply {
        self.press(cx, input)
    }

    fn draw(&self, _input: &Input, _overlay: &mut Overlay) {}

    /// Another tool was chosen. Takes back any preview.
    fn deactivate(&mut self, _cx: &mut Context) {}
}

/// A tool's answer to an event.
pub enum Reply {
    /// The next tool is asked.
    Pass,
    Taken,
    /// Taken, and the drag gets the pointer until the button is released.
    Drag(Box<dyn Drag>),
}

pub trait Drag {
    /// Called each frame, from the first to that of the release.
    fn update(&mut self, cx: &mut Context, input: &Input);

    /// The button was released.
    fn end(&mut self, cx: &mut Context, _input: &Input) -> DragEnd {
        cx.host.document_mut().commit_gesture();
        DragEnd::Done
    }

    /// Esc was pressed, or another tool was chosen.
    fn cancel(&mut self, cx: &mut Context) {
        cx.host.document_mut().cancel_gesture();
    }

    fn draw(&self, _overlay: &mut Overlay) {}
}

#[derive(PartialEq)]
pub enum DragEnd {
    Done,
    /// Nothing came of it, so the press may still be another tool's click.
    Unused,
}

#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    /// In points from the view's top left corner.
    pub screen: Vec2,
    pub ray: Ray,
}

impl Pointer {
    pub fn at(camera: &CameraView, screen: Vec2) -> Self {
        Self { screen, ray: camera.ray(screen) }
    }

    /// Where the ray meets the plane through `point`.
    pub fn on_plane(&self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        self.ray.distance_to_plane(point, normal).map(|distance| self.ray.at(distance))
    }

    /// How far along the line through `point` the ray passes nearest. `None` if it looks along that line.
    pub fn along_line(&self, point: Vec3, direction: Vec3) -> Option<f32> {
        let facing = self.ray.direction.reject_from(direction).try_normalize()?;
        Some((self.on_plane(point, facing)? - point).dot(direction))
    }
}

/// The keys that are held.
#[derive(Clone, Copy, Debug, Default)]
pub struct Modifiers {
    pub shift: bool,
    pub ctrl: bool,
    pub alt: bool,
    /// The key that snaps vertices.
    pub vertex_snap: bool,
}

/// The state of one pane's camera, pointer and keys in this frame.
#[derive(Clone, Copy, Debug)]
pub struct Input {
    pub camera: CameraView,
    pub pixels_per_point: f32,
    /// While it is over the pane, or dragging from there.
    pub pointer: Option<Pointer>,
    pub modifiers: Modifiers,
    /// A button has been down since an earlier frame.
    pub is_button_held: bool,
    /// The press has moved too far to be a click.
    pub is_dragging: bool,
    /// The press under way, or the one just released, moved the camera.
    pub is_navigating: bool,
    /// Assets or entities are being dragged from a panel.
    pub is_drag_and_drop: bool,
    /// This is the pane that the pointer was in last.
    pub is_current_pane: bool,
    /// What has been typed for the open drag. The chain fills it in.
    pub typed: Typed,
}

impl Input {
    /// The pointer, unless the camera has it.
    pub fn free_pointer(&self) -> Option<Pointer> {
        if self.is_navigating { None } else { self.pointer }
    }
}

pub type Edit<'a> = &'a dyn Fn(&mut Transaction) -> Result<(), EditError>;

/// What tools need from the program around them. Tests supply one with no window.
pub trait Host {
    fn document(&self) -> &OpenDocument;
    fn document_mut(&mut self) -> &mut OpenDocument;
    fn selection(&self) -> &Selection;
    fn selection_mut(&mut self) -> &mut Selection;
    /// One undo step. A refusal is shown to the user.
    fn edit(&mut self, label: &str, edit: Edit);
    /// The whole effect of a drag so far. `edit` starts from the values before the drag.
    fn gesture(&mut self, label: &str, edit: Edit);
    fn warn(&mut self, refusal: EditError);
    /// The surface seen at `screen`, looking through previews, decals and the entities that `skips` names.
    fn pick(&mut self, screen: Vec2, skips: &dyn Fn(RecordId) -> bool) -> Option<Hit>;
    /// As [`Self::pick`], but it meets decals too.
    fn pick_entity(&mut self, screen: Vec2, skips: &dyn Fn(RecordId) -> bool) -> Option<RecordId> {
        self.pick(screen, skips).map(|hit| hit.id)
    }
    /// The entities whose meshes are in a rectangle.
    fn pick_area(&mut self, area: [Vec2; 2], how: AreaPick, skips: &dyn Fn(RecordId) -> bool) -> Vec<RecordId>;
    /// The placeable assets that are selected in the asset panel.
    fn chosen_pieces(&mut self) -> Vec<Piece>;
    /// What an entity that shows this asset is first called.
    fn asset_title(&self, asset: &AssetRef) -> Option<String>;
    /// Whether a field of the inspector is waiting for an entity to be clicked.
    fn is_eyedropping(&self) -> bool;
    /// Offers that field these entities, best first.
    fn eyedrop(&mut self, candidates: &[RecordId]);
}

/// What the tools of all panes share, for one document.
#[derive(Default)]
pub struct ToolMemory {
    pub parts: PartSelection,
    /// The last duplicate's originals and copies.
    pub last_copies: Vec<(RecordId, RecordId)>,
    /// Shown until a tool changes them.
    pub phantoms: Vec<Phantom>,
    /// The material or texture that new brushes get.
    pub material: FaceMaterial,
    pub faces: FaceSelection,
    /// Those of the selected brushes that are selected themselves.
    pub vertices: VertexSet,
    pub clip_points: Vec<ClipPoint>,
    pub path: MeasuredPath,
}

/// What a tool works on.
pub struct Context<'a> {
    pub host: &'a mut dyn Host,
    pub world: &'a World,
    pub memory: &'a mut ToolMemory,
    pub settings: &'a mut ToolSettings,
}

impl Context<'_> {
    /// The steps to snap to, if snapping is in force.
    pub fn snapping(&self, input: &Input) -> Option<Steps> {
        self.settings.snapping(input.modifiers.ctrl)
    }

    pub fn grid(&self, input: &Input) -> Option<f32> {
        self.snapping(input).map(|steps| steps.grid)
    }
}
