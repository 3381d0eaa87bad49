//! The 3D view of the level.

mod asset_drop;
mod camera_preview;
mod context;
mod gripping;
mod handles;
mod making;
mod material_drop;
mod overlay;
mod selecting;
mod split;
mod status;
mod toolbar;

use egui::{Popup, Ui};
use engine_core::Bounds;
use engine_core::document::RecordId;
use glam::{UVec2, Vec2, Vec3};
use shell::Workspace;
use viewport::widget::{Picture, Placement, View};
use viewport::{CameraView, Grid, Hit, OrbitCamera, Settings};

use self::asset_drop::AssetDrop;
use self::context::Pane;
pub use self::context::{edges, paint_arrow, paint_lines};
use self::handles::Handles;
use self::selecting::BoxSelect;
pub use self::split::{show_viewport, side_views};
use crate::tools::{Tool, ToolSettings, landing_point};
use crate::world::World;

/// The opacity of the gizmo while the keys are not for the selection.
const DIMMED_HANDLES: f32 = 0.3;

pub struct ViewPanel {
    view: View,
    pub looking_through: Option<RecordId>,
    /// As last drawn.
    pub placement: Placement,
    /// The level has not been seen before, so it is framed as it loads, until the camera is moved.
    frames_on_load: bool,
    /// Where the open context menu was called up.
    menu_place: Option<Vec2>,
    handles: Handles,
    box_select: BoxSelect,
    asset_drop: AssetDrop,
    material_drop: material_drop::MaterialDrop,
    preview: Picture,
    gripping: gripping::Gripping,
    making: making::Making,
}

/// What is under `screen`, apart from what `skips` names.
fn hit_at(
    workspace: &mut Workspace,
    world: &World,
    at: &Placement,
    screen: Vec2,
    skips: impl Fn(RecordId) -> bool,
) -> Option<Hit> {
    let hit = workspace.renderer.pick(&world.level.scene, &at.eye, at.pixels, screen, |id| {
        workspace.document.record(id).is_some() && !skips(id)
    });
    hit.map_err(|error| workspace.warn(error)).ok()?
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
        let (looking_through, menu_place, handles, box_select, asset_drop, preview) = Default::default();
        Self {
            view,
            looking_through,
            placement,
            frames_on_load: camera.is_none(),
            menu_place,
            handles,
            box_select,
            asset_drop,
            material_drop: Default::default(),
            preview,
            gripping: Default::default(),
            making: Default::default(),
        }
    }

    pub fn camera(&self) -> Option<OrbitCamera> {
        (!self.frames_on_load).then_some(self.view.camera)
    }

    /// Taking hold of the camera ends looking through a level's own.
    pub fn camera_mut(&mut self) -> &mut OrbitCamera {
        (self.looking_through, self.frames_on_load) = (None, false);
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
        let screen = self.menu_place.unwrap_or(self.camera_view().size * 0.5);
        let hit = hit_at(workspace, world, &self.placement, screen, |_| false);
        landing_point(&self.camera_view(), screen, hit, tools.snapping(false))
    }

    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, world: &mut World, tools: &ToolSettings) {
        let before = self.view.camera;
        let (response, placement) = self.view.interact(ui);
        self.placement = placement;
        self.settle_camera(before, workspace, world);
        let at = self.placement;

        let (is_free, pane) = (!self.view.is_navigating(), Pane { ui, response: &response, at: &at, world, tools });
        self.making.update(&pane, workspace, is_free);
        let selects = tools.tool == Tool::Select;
        let is_gripping = selects && self.gripping.update(&pane, workspace, is_free);
        let is_on_handles = selects
            && self.handles.update(
                &response,
                &at,
                workspace,
                world,
                tools,
                is_free && !is_gripping && !workspace.is_eyedropping(),
            );
        self.box_select.update(
            &response,
            &at,
            workspace,
            world,
            tools,
            selects && is_free && !is_on_handles && !self.gripping.owns_press,
        );
        self.asset_drop.update(&response, &at, workspace, world, tools);
        self.material_drop.update(&response, &at, workspace, world);
        if !self.gripping.owns_press {
            self.context_menu(&response, workspace, world, tools);
        }
        world.sync(workspace);
        let is_dimmed = shell::theme::is_selection_dimmed(ui);
        world.level.scene.dim_outlines(is_dimmed);

        let axis = self
            .view
            .camera
            .facing_axis()
            .filter(|_| at.eye.is_orthographic())
            .map_or(1, |axis| axis.abs().max_position());
        let grid =
            (tools.shows_grid && self.looking_through.is_none()).then_some(Grid { spacing: tools.steps.grid, axis });
        let settings = Settings {
            grid,
            outlines: true,
            shadows: tools.shows_shadows,
            mode: tools.view_mode,
            ..Settings::default()
        };
        self.view.picture.paint(ui, &mut workspace.renderer, &at, &world.level.scene, settings);

        ui.set_clip_rect(at.rect);
        overlay::paint(ui, &at, workspace, world, tools, self.looking_through);
        if selects {
            let opacity = ui.opacity();
            ui.multiply_opacity(if is_dimmed { DIMMED_HANDLES } else { 1.0 });
            self.handles.paint(ui, &at);
            self.gripping.paint(ui);
            ui.set_opacity(opacity);
        }
        self.making.paint(&Pane { ui, response: &response, at: &at, world, tools });
        if workspace.is_eyedropping() && response.hovered() {
            ui.set_cursor_icon(egui::CursorIcon::Crosshair);
        }
        self.box_select.paint(ui, &at);
        self.asset_drop.paint(ui, &at, workspace);
        self.material_drop.paint(ui, &at, workspace);
        match self.looking_through {
            Some(id) => camera_preview::banner(ui, &at, workspace, id),
            None => {
                camera_preview::show(ui, &at, workspace, world, &mut self.preview, settings);
                if context::is_roomy(&at) {
                    self.view.show_axes(ui, &at);
                }
            }
        }
    }

    fn settle_camera(&mut self, before: OrbitCamera, workspace: &Workspace, world: &World) {
        let size = self.placement.eye.size;
        let through = self.looking_through.and_then(|id| camera_preview::eye_of(workspace, world, id, size));
        if self.view.camera != before {
            through.iter().for_each(|eye| self.view.camera.stand_at(eye));
            self.camera_mut();
        } else if self.frames_on_load {
            self.frame(world, &[]);
            self.frames_on_load = workspace.assets.pending() > 0;
        }
        let through = through.filter(|_| self.looking_through.is_some());
        self.looking_through = self.looking_through.filter(|_| through.is_some());
        self.placement.eye = through.unwrap_or_else(|| self.view.camera.camera_view(size));
    }

    fn context_menu(
        &mut self,
        response: &egui::Response,
        workspace: &mut Workspace,
        world: &World,
        tools: &ToolSettings,
    ) {
        let id = Popup::default_response_id(response);
        if !Popup::is_id_open(&response.ctx, id) {
            self.menu_place = None;
        }
        if response.secondary_clicked() {
            let pointer = response.interact_pointer_pos().filter(|_| !self.view.is_navigating());
            self.menu_place = pointer.map(|pointer| self.placement.to_view(pointer));
            let under = self
                .menu_place
                .and_then(|screen| selecting::entity_at(workspace, world, tools, &self.placement, screen));
            let is_selected = |id: &RecordId| world.hierarchy.lineage(*id).any(|id| workspace.selection.contains(id));
            let under = under.filter(|id| !is_selected(id)).map(|id| world.clicked(workspace, id));
            under.into_iter().for_each(|id| workspace.selection.set([id]));
        }
        if self.menu_place.is_some() {
            Popup::context_menu(response).show(|ui| super::context_menu(ui, workspace));
        }
    }
}
