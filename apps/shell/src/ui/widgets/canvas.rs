//! An image to zoom and pan, with crisp pixels over a checker.

use egui::{
    Color32, PointerButton, Pos2, Rect, Response, Sense, TextureFilter, TextureId, TextureOptions, Ui, Vec2, pos2, vec2,
};
use engine_core::image::{Image, ImageUse};

use crate::theme;

const CHECKER: f32 = 10.0;

#[derive(Default)]
pub struct ImageCanvas {
    /// The pixel in the middle, and the zoom in points per pixel. `None` keeps the whole image in view.
    view: Option<(Pos2, f32)>,
    rect: Option<Rect>,
    size: Vec2,
}

/// Where the image is drawn.
struct Placement {
    /// The canvas, in the window.
    rect: Rect,
    /// The pixel in the middle of the canvas.
    center: Pos2,
    zoom: f32,
}

impl ImageCanvas {
    /// Uploads an image for a canvas, shrunk if it is too large for the graphics card.
    pub fn texture(ctx: &egui::Context, image: &image::RgbaImage) -> egui::TextureHandle {
        let limit = ctx.input(|input| input.max_texture_side) as u32;
        let is_too_large = image.width().max(image.height()) > limit;
        let small = if is_too_large {
            Image::from(image.clone()).shrunk_to(limit, ImageUse::PICTURE).map(|small| small.to_srgb())
        } else {
            None
        };
        let shown = small.as_ref().unwrap_or(image);
        let pixels = egui::ColorImage::from_rgba_unmultiplied([shown.width() as usize, shown.height() as usize], shown);
        let options = TextureOptions {
            magnification: TextureFilter::Nearest,
            mipmap_mode: Some(TextureFilter::Linear),
            ..TextureOptions::LINEAR
        };
        ctx.load_texture("canvas", pixels, options)
    }

    pub fn fit(&mut self) {
        self.view = None;
    }

    /// Shows a part of the image, in the middle.
    pub fn frame(&mut self, part: Rect) {
        let zoom = (self.placement().rect.size() / part.size().max(Vec2::ONE)).min_elem();
        self.view = Some((part.center(), zoom.clamp(0.01, 32.0)));
    }

    /// Pans, if need be, until a pixel is in view.
    pub fn reveal(&mut self, pixel: Pos2) {
        if !self.placement().rect.contains(self.to_window(pixel)) {
            self.view = Some((pixel, self.zoom()));
        }
    }

    fn placement(&self) -> Placement {
        let rect = self.rect.unwrap_or(Rect::ZERO);
        if let Some((center, zoom)) = self.view {
            return Placement { rect, center, zoom };
        }
        let room = rect.size() - vec2(16.0, 16.0);
        let zoom = (room / self.size).min_elem().max(1e-3);
        Placement { rect, center: (self.size / 2.0).to_pos2(), zoom }
    }

    pub fn zoom(&self) -> f32 {
        self.placement().zoom
    }

    pub fn to_window(&self, pixel: Pos2) -> Pos2 {
        let Placement { rect, center, zoom } = self.placement();
        rect.center() + (pixel - center) * zoom
    }

    pub fn to_image(&self, position: Pos2) -> Pos2 {
        let Placement { rect, center, zoom } = self.placement();
        center + (position - rect.center()) / zoom
    }

    /// Takes the rest of `ui`. The wheel zooms; the middle button pans, as does any if `any_button_pans`.
    pub fn show(&mut self, ui: &mut Ui, texture: Option<TextureId>, size: Vec2, any_button_pans: bool) -> Response {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        self.rect = Some(rect);
        self.size = size.max(Vec2::splat(1.0));
        let Placement { center, zoom, .. } = self.placement();
        let notches = ui.input(viewport::widget::wheel_notches);
        if let Some(pointer) = response.hover_pos()
            && notches != 0.0
        {
            let closer = (zoom * 1.25_f32.powf(notches)).clamp(0.01, 128.0);
            self.view = Some((self.to_image(pointer) - (pointer - rect.center()) / closer, closer));
        } else if response.dragged_by(PointerButton::Middle) || (any_button_pans && response.dragged()) {
            self.view = Some((center - response.drag_delta() / zoom, zoom));
        }
        let painter = ui.painter_at(rect);
        let shown = Rect::from_min_max(self.to_window(Pos2::ZERO), self.to_window(self.size.to_pos2()));
        painter.rect_filled(rect, 0.0, theme::palette(ui).field);
        paint_checker(&ui.painter_at(rect.intersect(shown)), rect);
        if let Some(texture) = texture {
            painter.image(texture, shown, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        }
        response
    }
}

fn paint_checker(painter: &egui::Painter, rect: Rect) {
    let id = egui::Id::new("checker");
    let texture = painter.ctx().data(|data| data.get_temp::<egui::TextureHandle>(id)).unwrap_or_else(|| {
        let image = egui::ColorImage::new([2, 2], [72, 88, 88, 72].map(Color32::from_gray).into());
        let texture = painter.ctx().load_texture("checker", image, TextureOptions::NEAREST_REPEAT);
        painter.ctx().data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    });
    painter.image(texture.id(), rect, Rect::from_min_size(Pos2::ZERO, rect.size() / (2.0 * CHECKER)), Color32::WHITE);
}
