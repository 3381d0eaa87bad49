//! A bake of just the sample's characters, which follows a slider while it is dragged.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use authoring::font::bake;
use engine_core::font::{Bake, FontData, Presets, Shaping};
use image::RgbaImage;
use shell::{BakeState, Workspace};

use crate::model::{Model, file_of};

pub struct PreviewFont {
    pub data: FontData,
    pub pages: Vec<Option<Arc<RgbaImage>>>,
}

#[derive(Default)]
pub struct Preview {
    /// It stands in for the font until the whole of that has been baked.
    pub font: Option<PreviewFont>,
    /// Goes up when `font` changes.
    pub revision: u64,
    asked: Option<Bake>,
    running: Option<Receiver<PreviewFont>>,
}

impl Preview {
    pub fn follow(&mut self, workspace: &Workspace, model: &Model, text: &str) {
        let (BakeState::Following, Some(settings)) = (workspace.bake_state(), workspace.unbaked_settings()) else {
            if self.asked.is_some() && !model.is_loading() {
                *self = Self { revision: self.revision + 1, ..Self::default() };
            }
            return;
        };
        match self.running.as_ref().map(Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) => return,
            Some(Ok(font)) => {
                self.font = Some(font);
                self.revision += 1;
            }
            // Settings that cannot be baked are reported when the drag or the typing ends.
            Some(Err(TryRecvError::Disconnected)) | None => {}
        }
        self.running = None;
        if workspace.tab.document.has_gesture() && self.asked.as_ref() != Some(settings) {
            self.asked = Some(settings.clone());
            self.start(workspace, model, for_text(settings, &model.data, text));
        }
    }

    fn start(&mut self, workspace: &Workspace, model: &Model, settings: Bake) {
        let (sender, receiver) = mpsc::channel();
        let catalog = workspace.project.assets.catalog().clone();
        let file = file_of(workspace);
        let data = model.data.clone();
        let ctx = workspace.window.ctx.clone();
        std::thread::spawn(move || {
            if let Ok(baked) = bake::bake(&settings, &catalog, &file) {
                let (data, pages) = baked.preview(data);
                _ = sender.send(PreviewFont { data, pages });
            }
            drop(sender);
            ctx.request_repaint();
        });
        self.running = Some(receiver);
    }
}

/// The settings for those characters of `text` that the font has, or is to have.
fn for_text(settings: &Bake, data: &FontData, text: &str) -> Bake {
    let is_in_font =
        |character: &char| data.glyph(&(*character).into()).is_some() || settings.characters.contains(*character);
    let capitals = if data.font.capitals { text.to_uppercase() } else { String::new() };
    let mut few = settings.clone();
    few.characters = text.chars().chain(capitals.chars()).filter(is_in_font).collect();
    few.presets = Presets::empty();
    few.ranges.clear();
    few.text_file.clear();
    few.strings.clear();
    if data.is_shaped() && few.shaping == Shaping::WhenNeeded {
        few.shaping = Shaping::On;
    }
    few
}
