//! The user's own text, flat and in space. Both are laid out and drawn as a game's would be.

use std::sync::Arc;

use authoring::font::{self, kern};
use egui::{Align2, Color32, Rect, Response, Sense, Ui, vec2};
use engine_core::Reflect;
use engine_core::document::{value_from_ron, value_to_ron};
use engine_core::font::{Layout, LoadedFont, Quad};
use engine_core::level::{Camera, Justify, Projection, Text};
use glam::{Affine3A, Vec3, Vec4};
use shell::inspector::Draft;
use shell::{Workspace, icons, theme, widgets};
use viewport::widget::{Picture, Placement, View};
use viewport::{Backdrop, CameraView, Grid, Look, Scene, Settings};

use crate::model::Model;

const POINTS_TO_A_METRE: f32 = 100.0;
const MARGIN: f32 = 16.0;

/// The sample text, laid out and ready to draw.
struct TextLayout {
    /// The model's revision and the text that it was made from.
    key: (u64, Text),
    layout: Layout,
    /// Metres to a pixel of the font.
    scale: f32,
    scene: Scene,
}

impl TextLayout {
    /// The text's top left corner is at the origin. A proposed slicing shows as if it were applied.
    fn new(model: &Model, text: Text) -> Self {
        let mut data = model.data.clone();
        let mut pages = model.cleaned();
        if let Some((proposal, sheet)) = model.proposal.as_ref().zip(model.shown()) {
            proposal.apply(&mut data, model.page);
            let page = usize::from(model.page);
            pages[page] = Some(data.font.pages[page].cleaned(&sheet.image, &data.font).into());
        }
        let font = LoadedFont::new(&data, &pages, |code| {
            Some(code) == data.font.fallback.code() || code == 32 || text.text.chars().any(|it| it as i32 == code)
        });
        let layout = font.layout(&text);
        let scale = font.scale(&text);
        let origin = LoadedFont::origin(&text, &layout) * scale;
        let transform = Affine3A::from_translation(Vec3::new(origin.x, -origin.y, 0.0));
        let look = Look::new(&Arc::new(font.figure(&text)), |_| None);
        let mut scene = Scene::default();
        scene.set(Default::default(), transform, Some(look), None);
        Self { key: (model.revision, text), layout, scale, scene }
    }
}

pub struct Sample {
    pub text: Text,
    is_actual_size: bool,
    is_light: bool,
    laid_out: Option<TextLayout>,
    flat: Picture,
    view: View,
    /// Whether the user has moved the camera. Until then it keeps the text in view.
    is_steered: bool,
    /// The pair being kerned, and its amount when the drag began.
    kerned: Option<([i32; 2], f32)>,
    /// Where the top left of the flat text is.
    corner: egui::Pos2,
}

impl Default for Sample {
    fn default() -> Self {
        let text = Text {
            text: "AVATAR To the Tower! 0123456789\nThe quick brown fox jumps over the lazy dog.".into(),
            size: 0.4,
            justify: Justify::Left,
            ..Text::default()
        };
        Self {
            text,
            is_actual_size: false,
            is_light: false,
            laid_out: None,
            flat: Picture::default(),
            view: View::default(),
            is_steered: false,
            kerned: None,
            corner: egui::Pos2::ZERO,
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

    /// Lays out `text`, unless neither it nor the font has changed.
    fn lay_out(&mut self, model: &Model, text: Text) -> &TextLayout {
        let key = (model.revision, text);
        let kept = self.laid_out.take().filter(|laid_out| laid_out.key == key);
        self.laid_out.insert(kept.unwrap_or_else(|| TextLayout::new(model, key.1)))
    }

    fn settings(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let side = egui::Panel::left(ui.id().with("settings")).frame(egui::Frame::new()).default_size(300.0);
        side.show(ui, |ui| {
            widgets::page(ui, |ui| Draft::edit(ui, workspace, &mut self.text, &["font", "facing", "lit"]))
        });
    }

    fn switches(&mut self, ui: &mut Ui, picture: Rect) {
        let corner = Rect::from_min_size(picture.left_bottom() + vec2(6.0, -28.0), vec2(60.0, 24.0));
        ui.painter().rect_filled(
            corner.with_max_x(corner.left() + 54.0).expand(2.0),
            4.0,
            shell::theme::palette(ui).panel,
        );
        ui.new_child(egui::UiBuilder::new().max_rect(corner)).horizontal(|ui| {
            self.is_actual_size ^=
                widgets::tool(ui, icons::NUMBER_SQUARE_ONE, "Actual pixels", self.is_actual_size).clicked();
            self.is_light ^= widgets::tool(ui, icons::CIRCLE_HALF, "Light ground", self.is_light).clicked();
        });
    }

    fn picture_settings(&self) -> Settings {
        let ground = if self.is_light { Vec4::new(0.86, 0.86, 0.84, 1.0) } else { Vec4::new(0.16, 0.18, 0.22, 1.0) };
        Settings { backdrop: Backdrop::Color(ground), shadows: false, antialiasing: false, ..Settings::default() }
    }

    pub fn show_flat(&mut self, ui: &mut Ui, workspace: &mut Workspace, model: &Model) {
        self.settings(ui, workspace);
        if model.data.glyphs.is_empty() && model.proposal.as_ref().is_none_or(|it| it.expected == 0) {
            return widgets::empty_state(ui, icons::TEXT_AA, "Your text shows here once glyphs have characters.");
        }
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        widgets::name_widget(&response, egui::WidgetType::Other, "Sample");
        let size = if self.is_actual_size {
            model.data.font.size / ui.pixels_per_point() / POINTS_TO_A_METRE
        } else {
            self.text.size
        };
        let wrap = self.text.wrap.unwrap_or((rect.width() - 2.0 * MARGIN) / POINTS_TO_A_METRE);
        let settings = self.picture_settings();
        let justify = self.text.justify;
        let laid_out = self.lay_out(model, Text { size, wrap: Some(wrap), ..self.text.clone() });
        let spare = (wrap - laid_out.layout.size.x * laid_out.scale).max(0.0) * POINTS_TO_A_METRE;
        let inset = glam::vec2(MARGIN + (spare * justify as u8 as f32 / 2.0).round(), MARGIN);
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
        ui.set_clip_rect(rect);
        self.switches(ui, rect);
        if model.proposal.is_none() {
            self.kern(ui, &response, workspace, model);
        }
    }

    /// Where each glyph's cell is in the flat view.
    pub fn cells(&self, line_height: f32) -> Vec<(Quad, Rect)> {
        let cell = |quad: &Quad, scale: f32| {
            Rect::from_min_size(
                self.corner + vec2(quad.pen.x, quad.pen.y) * scale,
                vec2(quad.advance, line_height) * scale,
            )
        };
        self.laid_out
            .iter()
            .flat_map(|laid_out| {
                laid_out.layout.quads.iter().map(|quad| (*quad, cell(quad, laid_out.scale * POINTS_TO_A_METRE)))
            })
            .collect()
    }

    fn kern(&mut self, ui: &Ui, response: &Response, workspace: &mut Workspace, model: &Model) {
        let cells = self.cells(model.data.font.line_height);
        let pointer = ui.input(|input| input.pointer.press_origin()).or(response.hover_pos());
        let under = match pointer {
            Some(pointer) if response.hovered() || response.dragged() => {
                cells.iter().rposition(|(_, cell)| cell.contains(pointer))
            }
            _ => None,
        };
        let pair = under
            .and_then(|at| Some([cells.get(at.checked_sub(1)?)?.0, cells[at].0]))
            .filter(|[a, b]| a.line == b.line)
            .map(|pair| pair.map(|it| it.character as i32));
        if response.drag_started() {
            self.kerned = pair.map(|pair| (pair, kern::amount(&model.data, pair)));
        } else if response.clicked() {
            workspace
                .tab
                .selection
                .set(under.and_then(|at| model.data.glyph(&cells[at].0.character.into())).map(|(id, _)| *id));
        }
        if !response.dragged() {
            self.kerned = None;
        }
        if let (Some((pair, before)), Some(by), Some(laid_out)) =
            (self.kerned, response.total_drag_delta(), &self.laid_out)
        {
            let amount = before + (by.x / (laid_out.scale * POINTS_TO_A_METRE).max(1e-3)).round();
            workspace.gesture(response.id, "Kern", |tx| font::edit(tx, |data| kern::set(data, pair, amount)));
        } else if let Some(at) = under {
            ui.painter().rect_stroke(cells[at].1, 0.0, (1.0, theme::palette(ui).accent), egui::StrokeKind::Inside);
        }
        if let Some(pair) = self.kerned.map(|(pair, _)| pair).or(pair) {
            let [first, second] = pair.map(|code| engine_core::font::Letter::from_code(code).label());
            let text = format!("{first} {second}: {} px. Drag to kern", kern::amount(&model.data, pair));
            widgets::paint_text(ui, response.rect.shrink(8.0), Align2::RIGHT_BOTTOM, &text, Color32::GRAY);
            ui.set_cursor_icon(egui::CursorIcon::ResizeHorizontal);
        }
    }

    pub fn show_in_space(&mut self, ui: &mut Ui, workspace: &mut Workspace, model: &Model) {
        self.settings(ui, workspace);
        let bounds = self.lay_out(model, self.text.clone()).scene.bounds();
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
