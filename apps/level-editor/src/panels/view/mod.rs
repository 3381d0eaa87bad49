//! The 3D view of the level.

mod asset_drop;
mod camera_preview;
mod caps;
mod colliders;
mod context_menu;
mod entities;
mod host;
mod input;
mod material_drop;
mod paint;
mod split;
mod status;
mod toolbar;

use egui::{CursorIcon, Popup, Response, Ui};
use engine_core::Bounds;
use engine_core::document::RecordId;
use engine_core::level::Transform;
use glam::{UVec2, Vec2, Vec3};
use shell::Workspace;
use viewport::widget::{Picture, Placement, View};
use viewport::{CameraView, Grid, OrbitCamera, Settings, ViewMode};

use self::asset_drop::AssetDrop;
use self::host::{PaneHost, hit_at};
use self::material_drop::MaterialDrop;
pub use self::split::{show_viewport, side_views};
use crate::ops::decal;
use crate::overlay::Shape;
use crate::scene::World;
use crate::scene::navigation::MeasuredPath;
use crate::tools::{
    Context, Event, Input, TOOLS, ToolChain, ToolMemory, ToolSettings, entities_along, landing_point, pick_past_volumes,
};

/// One pane of the viewport.
pub struct ViewPanel {
    view: View,
    pub looking_through: Option<RecordId>,
    /// As last drawn.
    pub placement: Placement,
    /// The level has not been seen before, so it is framed as it loads, until the camera is moved.
    frames_on_load: bool,
    /// Where the open context menu was called up.
    menu_place: Option<Vec2>,
    /// What lies there, from front to back.
    under_menu: Vec<RecordId>,
    /// The pointer was in this pane last.
    pub is_current: bool,
    chain: ToolChain,
    asset_drop: AssetDrop,
    material_drop: MaterialDrop,
    /// Of what the selected camera sees.
    preview: Picture,
}

impl ViewPanel {
    pub fn new(camera: Option<OrbitCamera>) -> Self {
        let camera = camera.filter(|camera| camera.position().is_finite() && camera.distance > 0.0);
        let mut view = View::default();
        view.camera = camera.unwrap_or_default();
        let placement = Placement {
            rect: egui::Rect::ZERO,
            eye: view.camera.camera_view(Vec2::splat(512.0)),
            pixels: UVec2::splat(512),
        };
        Self {
            view,
            looking_through: None,
            placement,
            frames_on_load: camera.is_none(),
            menu_place: None,
            under_menu: Vec::new(),
            is_current: false,
            chain: ToolChain::new(TOOLS),
            asset_drop: AssetDrop::default(),
            material_drop: MaterialDrop::default(),
            preview: Picture::default(),
        }
    }

    pub fn camera(&self) -> Option<OrbitCamera> {
        (!self.frames_on_load).then_some(self.view.camera)
    }

    /// Taking hold of the camera ends looking through a level's own.
    pub fn camera_mut(&mut self) -> &mut OrbitCamera {
        self.looking_through = None;
        self.frames_on_load = false;
        &mut self.view.camera
    }

    /// Frees the render targets, which are made again when next drawn.
    pub fn drop_pictures(&mut self) {
        self.view.picture = Picture::default();
        self.preview = Picture::default();
    }

    pub fn camera_view(&self) -> CameraView {
        self.placement.eye
    }

    /// Frames the whole level if `ids` is empty.
    pub fn frame(&mut self, world: &World, ids: &[RecordId]) {
        let size = self.placement.eye.size;
        if ids.is_empty() && world.level.scene.triangles() > 0 {
            return self.camera_mut().fit(&world.level.scene, size);
        }
        let bounds = if ids.is_empty() {
            world.bounds(&world.hierarchy.children(None).collect::<Vec<_>>())
        } else {
            world.bounds(ids)
        };
        self.camera_mut().frame(&Bounds::around(bounds.center(), bounds.size() * 0.75), size);
    }

    /// Where a new entity goes: under the context menu, or else in the middle of the view.
    pub fn spawn_point(&self, workspace: &mut Workspace, world: &World, tools: &ToolSettings) -> Vec3 {
        let hit = self.spawn_surface(workspace, world, tools);
        landing_point(&self.camera_view(), self.spawn_place(), hit, tools.snapping(false))
    }

    /// As [`Self::spawn_point`] and `lift` beyond it, for what floats. It is lifted no further than it can be seen.
    pub fn floating_point(&self, workspace: &mut Workspace, world: &World, tools: &ToolSettings, lift: Vec3) -> Vec3 {
        let eye = self.camera_view();
        let hit = self.spawn_surface(workspace, world, tools);
        let [snapped, exact] =
            [tools.snapping(false), None].map(|steps| landing_point(&eye, self.spawn_place(), hit, steps));
        let margin = eye.size * 0.05;
        let is_seen = |point: &Vec3| eye.project(*point).is_some_and(|at| at == at.clamp(margin, eye.size - margin));
        let lifted = |base: Vec3| [1.0, 0.5, 0.2, 0.1].map(|share| base + lift * share);
        lifted(snapped).into_iter().chain(lifted(exact)).find(is_seen).unwrap_or(exact + lift * 0.1)
    }

    /// What is seen there, or the floor beside it if that is a section's cap.
    pub fn spawn_surface(
        &self,
        workspace: &mut Workspace,
        world: &World,
        tools: &ToolSettings,
    ) -> Option<viewport::Hit> {
        let hit = hit_at(workspace, world, &self.placement, self.spawn_place(), |_| false)?;
        Some(caps::step_off(workspace, world, &self.placement, tools, hit))
    }

    fn spawn_place(&self) -> glam::Vec2 {
        self.menu_place.unwrap_or(self.camera_view().size * 0.5)
    }

    /// As [`Self::spawn_point`], for a decal. It faces the surface there, or else the ground.
    pub fn decal_place(&self, workspace: &mut Workspace, world: &World) -> Transform {
        let eye = self.camera_view();
        let screen = self.menu_place.unwrap_or(eye.size * 0.5);
        let mut host = PaneHost { workspace, world, placement: &self.placement, owner: egui::Id::NULL };
        let hit = pick_past_volumes(&mut host, screen, &|_| false);
        let normal = hit.map_or(Vec3::Y, |hit| hit.normal);
        decal::place_on(landing_point(&eye, screen, hit, None), normal, eye.orientation * Vec3::X)
    }

    fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        world: &mut World,
        memory: &mut ToolMemory,
        tools: &mut ToolSettings,
    ) {
        let before = self.view.camera;
        let (response, placement) = self.view.interact(ui);
        self.placement = placement;
        self.settle_camera(before, workspace, world);
        let at = self.placement;

        if !Popup::is_id_open(&response.ctx, Popup::default_response_id(&response)) {
            self.menu_place = None;
        }
        let snaps_vertices = workspace.window.is_held("snap_vertices");
        let input = input::read(&response, &at, self.view.is_navigating(), self.is_current, snaps_vertices);
        let mut host = PaneHost { workspace, world, placement: &at, owner: response.id };
        self.run_tools(&response, &input, &mut Context { host: &mut host, world, memory, settings: tools });
        if self.chain.takes_typing() {
            workspace.window.take_typing();
        }
        world.show_phantoms(&memory.phantoms);
        self.asset_drop.update(&response, &at, workspace, world, tools);
        self.material_drop.update(&response, &at, workspace, world, memory);
        if self.menu_place.is_some() {
            Popup::context_menu(&response).show(|ui| context_menu::show(ui, workspace, world, &self.under_menu));
        }
        world.sync(workspace);
        world.shown_scene_mut().dim_outlines(shell::theme::is_selection_dimmed(ui));

        memory.path.update(world.navigation.outcome(), world.navigation.revision);
        self.paint(ui, workspace, world, tools, &input, &memory.path);
        if workspace.tab.is_eyedropping() && response.hovered() {
            ui.set_cursor_icon(CursorIcon::Crosshair);
        }
    }

    fn run_tools(&mut self, response: &Response, input: &Input, cx: &mut Context) {
        if response.ctx.input(|input| input.pointer.any_pressed()) {
            self.chain.forget_press();
        }
        self.chain.update(cx, input);
        for event in input::events(response, &self.placement) {
            if self.chain.handle(cx, input, event) {
                response.ctx.request_repaint();
            } else if event == Event::RightClick {
                self.open_context_menu(cx, input);
            }
        }
    }

    /// The menu acts on what is under the pointer, so that is selected first.
    fn open_context_menu(&mut self, cx: &mut Context, input: &Input) {
        self.menu_place = input.free_pointer().map(|pointer| pointer.screen);
        self.under_menu = self.menu_place.map_or(Vec::new(), |screen| entities_along(cx, &input.camera, screen));
        let Some(&under) = self.under_menu.first() else { return };
        if cx.memory.faces.is_empty() && !cx.world.hierarchy.lineage(under).any(|id| cx.host.selection().contains(id)) {
            let clicked = cx.world.clicked(cx.host.document(), cx.host.selection(), under);
            cx.host.selection_mut().set([clicked]);
        }
    }

    fn render_settings(&self, tools: &ToolSettings) -> Settings {
        let axis = match self.view.camera.facing_axis() {
            Some(facing) if self.placement.eye.is_orthographic() => facing.abs().max_position(),
            _ => 1,
        };
        let shows_grid = tools.shows_grid && self.looking_through.is_none();
        Settings {
            grid: shows_grid.then_some(Grid { spacing: tools.steps.grid, axis }),
            outlines: true,
            shadows: tools.shows_shadows,
            effects: tools.shows_effects,
            mode: tools.view_mode,
            work_light: tools.has_work_light,
            edges: tools.shows_edges && self.placement.eye.is_orthographic() && self.looking_through.is_none(),
            editing_aids: self.looking_through.is_none(),
            ..Settings::default()
        }
    }

    fn paint(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        world: &World,
        tools: &ToolSettings,
        input: &Input,
        path: &MeasuredPath,
    ) {
        let at = self.placement;
        let settings = self.render_settings(tools);
        let for_colliders = Settings { mode: ViewMode::Lit, work_light: true, edges: true, ..settings };
        let shown = if world.collider_view.is_some() { for_colliders } else { settings };
        self.view.picture.paint(ui, &mut workspace.services.renderer, &at, world.shown_scene(), shown);

        ui.set_clip_rect(at.rect);
        colliders::paint_outlines(ui, &at, world);
        paint::overlay(ui, &at, &entities::overlay(workspace, world, tools.shows_icons, self.looking_through));
        if tools.shows_icons {
            entities::paint_icons(ui, &at, workspace, world);
        }
        paint::overlay(ui, &at, &path.overlay());
        let mut overlay = self.chain.overlay(input);
        for shape in &mut overlay {
            if let Shape::Hint(text) = shape {
                *text = with_keys(workspace, text);
            }
        }
        paint::overlay(ui, &at, &overlay);
        self.asset_drop.paint(ui, &at, workspace);
        self.material_drop.paint(ui, &at, workspace);
        match self.looking_through {
            Some(id) => camera_preview::banner(ui, &at, workspace, id),
            None => {
                camera_preview::show(
                    ui,
                    &at,
                    workspace,
                    world,
                    &mut self.preview,
                    Settings { edges: false, work_light: false, ..settings },
                );
                if paint::is_roomy(&at) {
                    self.view.show_axes(ui, &at);
                }
            }
        }
    }

    /// Decides what the pane looks through. Moving the view leaves a level's camera, starting from its place.
    fn settle_camera(&mut self, before: OrbitCamera, workspace: &Workspace, world: &World) {
        let size = self.placement.eye.size;
        let through = self.looking_through.and_then(|id| camera_preview::eye_of(workspace, world, id, size));
        if self.view.camera != before {
            let camera = self.camera_mut();
            if let Some(eye) = &through {
                camera.stand_at(eye);
            }
        } else if self.frames_on_load {
            if world.has_something_to_see(&workspace.tab.document) {
                self.frame(world, &[]);
            }
            self.frames_on_load = workspace.project.assets.pending() > 0;
        }
        match through {
            Some(eye) if self.looking_through.is_some() => self.placement.eye = eye,
            _ => {
                self.looking_through = None;
                self.placement.eye = self.view.camera.camera_view(size);
                self.placement.eye.section = world.marks.section();
            }
        }
    }
}

/// Puts the keys of an action in the place of each `{id}`.
fn with_keys(workspace: &Workspace, hint: &str) -> String {
    let Some((before, rest)) = hint.rsplit_once('{') else { return hint.to_owned() };
    let Some((id, after)) = rest.split_once('}') else { return hint.to_owned() };
    format!("{}{}{after}", with_keys(workspace, before), workspace.window.keys_of(id))
}
