//! Pictures of words in installed fonts, drawn on another thread as their rows come into view.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, Sender};

use authoring::installed_fonts::InstalledFont;
use egui::{Color32, ColorImage, Context, TextureHandle, TextureOptions, Vec2};

/// In points.
pub const SIZE: Vec2 = Vec2::new(330.0, 36.0);
/// Past this many, all are dropped, and those in view are drawn again.
const MAX_KEPT: usize = 200;

/// The numbers of a family and of its style.
pub type Key = (usize, usize);

pub struct Specimens {
    /// `None` until it has been drawn.
    pictures: BTreeMap<Key, Option<TextureHandle>>,
    requests: Sender<(Key, InstalledFont, String)>,
    drawn: Receiver<(Key, TextureHandle)>,
}

impl Specimens {
    /// Its thread ends when it is dropped.
    pub fn new(ctx: &Context) -> Self {
        let (requests, requested) = mpsc::channel::<(Key, InstalledFont, String)>();
        let (sender, drawn) = mpsc::channel();
        let ctx = ctx.clone();
        let [width, height] = [SIZE.x, SIZE.y].map(|side| (side * ctx.pixels_per_point()).round() as u32);
        std::thread::spawn(move || {
            for (key, font, text) in requested {
                let Some(coverage) = font.specimen(&text, width, height) else { continue };
                let pixels = coverage.iter().map(|alpha| Color32::from_white_alpha(*alpha)).collect();
                let image = ColorImage::new([width as usize, height as usize], pixels);
                if sender.send((key, ctx.load_texture("specimen", image, TextureOptions::LINEAR))).is_err() {
                    return;
                }
                ctx.request_repaint();
            }
        });
        Self { pictures: BTreeMap::new(), requests, drawn }
    }

    /// To be called before a frame's rows are shown, as it may free textures.
    pub fn take_in(&mut self) {
        if self.pictures.len() > MAX_KEPT {
            self.pictures.clear();
        }
        for (key, texture) in self.drawn.try_iter() {
            self.pictures.insert(key, Some(texture));
        }
    }

    pub fn get(&mut self, key: Key, font: &InstalledFont, text: &str) -> Option<egui::TextureId> {
        if !self.pictures.contains_key(&key) {
            _ = self.requests.send((key, font.clone(), text.to_owned()));
        }
        self.pictures.entry(key).or_default().as_ref().map(TextureHandle::id)
    }
}
