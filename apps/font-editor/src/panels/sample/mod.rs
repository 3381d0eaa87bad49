//! The user's own text, flat and in space. Both are laid out and drawn as a game's would be.

mod absent;
mod kerning;
mod layout;
mod preview;

use egui::{Pos2, Rect, Sense, Ui, vec2};
use engine_core::Reflect;
use engine_core::document::{value_from_ron, value_to_ron};
use engine_core::level::{Camera, Justify, Projection, Text};
use glam::{Affine3A, Vec3, Vec4};
use shell::inspector::Draft;
use shell::{BakeState, Workspace, icons, theme, widgets};
use viewport::widget::{Picture, Placement, View};
use viewport::{Backdrop, CameraView, Grid, Settings};

pub use self::kerning::pair_label;
use self::kerning::{KernDrag, Letters};
use self::layout::{Cell, TextLayout};
use self::preview::Preview;
use crate::model::Model;

const POINTS_TO_A_METRE: f32 = 100.0;
const MARGIN: f32 = 16.0;
/// Of the buttons in the corner of the picture.
const SWITCHES_WIDTH: f32 = 86.0;

pub struct Sample {
    pub text: Text,
    is_actual_size: bool,
    is_light: bool,
    laid_out: Option<TextLayout>,
    preview: Preview,
    flat: Picture,
    view: View,
    /// Whether the user has moved the camera. Until then it keeps the text in view.
    is_steered: bool,
    drag: Option<KernDrag>,
    /// Where the top left of the flat text is.
    corner: Pos2,
}

impl Default for Sample {
    fn default() -> Self {
        let text = Text {
            text: "AVATAR To the Tower! 0123456789\nThe quick brown fox jumps over the lazy dog.".into(),
            size: 0.4,
            justify: Justify::Start,
            ..Text::default()
        };
        Self {
            text,
            is_actual_size: false,
            is_light: false,
            laid_out: None,
            preview: Preview::default(),
            flat: Picture::default(),
            view: View::default(),
            is_steered: false,
            drag: None,
            corner: Pos2::ZERO,
        }
    }
}

impl Sample {
    pub fn recalled(workspace: &Workspace) -> Self {
        let text =
            workspace.recall_view::<String>().and_then(|ron| Text::from_value(&value_from_ron(&ron, &Text::schema())?));
        text.map_or_else(Self::default, |text| Self { text, ..Self::default() })
    }

    pub fn remember(&self, workspace: &Workspace) {
        workspace.remember_view(&value_to_ron(&self.text.to_value(), Some(&Text::schema())));
    }

    /// Lays out `text`, unless neither it nor the font has changed. The last picture stays while new pages are read.
    fn lay_out(&mut self, workspace: &Workspace, model: &Model, text: Text) -> &TextLayout {
        self.preview.follow(workspace, model, &text.text);
        let key = (model.revision, self.preview.revision, text);
        let kept = self.laid_out.take().filter(|laid_out| laid_out.key == key || model.is_loading());
        self.laid_out.insert(kept.unwrap_or_else(|| TextLayout::new(model, &self.preview, key.2)))
    }

    fn settings(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let side = egui::Panel::left(ui.id().with("settings")).frame(egui::Frame::new()).default_size(300.0);
        side.show(ui, |ui| {
            widgets::page(ui, |ui| Draft::edit(ui, workspace, &mut self.text, &["font", "facing", "lit"]))
        });
    }

    fn switches(&mut self, ui: &mut Ui, picture: Rect, workspace: &mut Workspace) {
        let corner = Rect::from_min_size(picture.left_bottom() + vec2(6.0, -28.0), vec2(SWITCHES_WIDTH - 2.0, 24.0));
        ui.painter().rect_filled(corner.expand(2.0), 4.0, theme::palette(ui).panel);
        ui.new_child(egui::UiBuilder::new().max_rect(corner)).horizontal(|ui| {
            self.is_actual_size ^=
                widgets::tool(ui, icons::NUMBER_SQUARE_ONE, "Actual pixels", self.is_actual_size).clicked();
            self.is_light ^= widgets::tool(ui, icons::CIRCLE_HALF, "Light ground", self.is_light).clicked();
            workspace.window.tool_button(ui, "capitals");
        });
    }

    fn picture_settings(&self) -> Settings {
        let ground = if self.is_light { Vec4::new(0.86, 0.86, 0.84, 1.0) } else { Vec4::new(0.16, 0.18, 0.22, 1.0) };
        Settings { backdrop: Backdrop::Color(ground), shadows: false, antialiasing: false, ..Settings::default() }
    }

    pub fn show_flat(&mut self, ui: &mut Ui, workspace: &mut Workspace, model: &Model) {
        self.settings(ui, workspace);
        if model.data.glyphs.is_empty() && model.proposal.as_ref().is_none_or(|it| it.expected == 0) {
            let is_baking = workspace.bake_state() == BakeState::Following;
            let text = if is_baking { "Baking…" } else { "Your text shows here once glyphs have characters." };
            return widgets::empty_state(ui, icons::TEXT_AA, text);
        }
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        widgets::name_widget(&response, egui::WidgetType::Other, "Sample");
        self.paint_flat(ui, rect, workspace, model);
        ui.set_clip_rect(rect);
        self.switches(ui, rect, workspace);
        let Some(laid_out) = &self.laid_out else { return };
        let zoom = laid_out.scale * POINTS_TO_A_METRE;
        for absent in &laid_out.layout.absent {
            let top = self.corner + vec2(absent.pen.x, absent.pen.y) * zoom;
            if rect.contains(top) {
                absent::mark(ui, Rect::from_min_size(top, vec2(0.0, laid_out.line_height * zoom)));
            }
        }
        absent::explain(ui, rect, rect.left() + SWITCHES_WIDTH + 6.0, &laid_out.layout, workspace, model);
        if model.proposal.is_none() && self.preview.font.is_none() {
            let letters = Letters { cells: &self.cells(), zoom, response: &response };
            letters.follow_pointer(ui, &mut self.drag, workspace, model);
        }
    }

    fn paint_flat(&mut self, ui: &mut Ui, rect: Rect, workspace: &mut Workspace, model: &Model) {
        let font = self.preview.font.as_ref().map_or(&model.data.font, |preview| &preview.data.font);
        let actual_size = font.size / ui.pixels_per_point() / POINTS_TO_A_METRE;
        let size = if self.is_actual_size { actual_size } else { self.text.size };
        let wrap = self.text.wrap.unwrap_or((rect.width() - 2.0 * MARGIN) / POINTS_TO_A_METRE);
        let settings = self.picture_settings();
        let anchor = self.drag.as_ref().map(|drag| drag.anchor);
        let laid_out = self.lay_out(workspace, model, Text { size, wrap: Some(wrap), ..self.text.clone() });
        let spare = (wrap - laid_out.layout.size.x * laid_out.scale).max(0.0) * POINTS_TO_A_METRE;
        let mut inset = glam::vec2(MARGIN + (spare * laid_out.share_left).round(), MARGIN);
        // However the line is justified, the pair's other letter stays put, so the dragged one keeps to the pointer.
        if let Some(anchor) = anchor
            && let Some(cell) = laid_out.cells.get(anchor.cell)
        {
            let edge = if anchor.is_on_right { cell.pen.x + cell.size.x } else { cell.pen.x };
            inset.x = anchor.edge - rect.left() - edge * laid_out.scale * POINTS_TO_A_METRE;
        }
        let at = Placement::new(ui, rect, |size| {
            let lens = Camera {
                projection: Projection::Orthographic { height: size.y / POINTS_TO_A_METRE },
                ..Camera::default()
            };
            let middle = (size / 2.0 - inset) / POINTS_TO_A_METRE;
            CameraView::through(lens, &Affine3A::from_translation(Vec3::new(middle.x, -middle.y, 1.0)), size)
        });
        self.corner = at.to_window(inset);
        if let Some(laid_out) = &self.laid_out {
            self.flat.paint(ui, &mut workspace.services.renderer, &at, &laid_out.scene, settings);
        }
    }

    /// Where each letter is in the flat view.
    pub fn cells(&self) -> Vec<(Cell, Rect)> {
        let Some(laid_out) = &self.laid_out else { return Vec::new() };
        let in_points = |pixels: glam::Vec2| vec2(pixels.x, pixels.y) * laid_out.scale * POINTS_TO_A_METRE;
        let place = |cell: &Cell| Rect::from_min_size(self.corner + in_points(cell.pen), in_points(cell.size));
        laid_out.cells.iter().map(|cell| (*cell, place(cell))).collect()
    }

    pub fn show_in_space(&mut self, ui: &mut Ui, workspace: &mut Workspace, model: &Model) {
        self.settings(ui, workspace);
        let bounds = self.lay_out(workspace, model, self.text.clone()).scene.bounds();
        let settings = self.picture_settings();
        if !self.is_steered {
            self.view.camera.yaw = -0.5;
            self.view.camera.pitch = -0.15;
            self.view
                .camera
                .frame(&bounds, glam::vec2(ui.available_width(), ui.available_height()).max(glam::Vec2::ONE));
        }
        let framed = self.view.camera;
        let (response, at) = self.view.interact_freely(ui);
        self.is_steered = (self.is_steered || self.view.camera != framed) && !response.double_clicked();
        let settings = Settings { grid: Some(Grid { spacing: 1.0, axis: 2 }), ..settings };
        if let Some(laid_out) = &self.laid_out {
            self.view.picture.paint(ui, &mut workspace.services.renderer, &at, &laid_out.scene, settings);
        }
    }
}
