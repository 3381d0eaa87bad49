//! Small pictures of assets. Panels ask for those they show; the most wanted is made next.

mod worker;

use std::sync::Arc;

use authoring::project::Index;
use egui::{ColorImage, TextureHandle, TextureId, TextureOptions};
use engine_core::assets::AssetId;
use rustc_hash::{FxHashMap, FxHashSet};
use viewport::Renderer;

use self::worker::{Order, Outcome, Worker};

pub const SIDE: u32 = 192;
const MAX_KEPT: usize = 600;
/// An asset of more objects takes as long to picture as to open, so it waits until it is pointed at.
const MAX_OBJECTS_UNASKED: usize = 5000;

struct Thumbnail {
    fingerprint: u64,
    /// `None` if the asset has never been drawn without fault.
    texture: Option<TextureHandle>,
    last_shown: u64,
}

pub struct Thumbnails {
    ctx: egui::Context,
    /// Started when first needed.
    worker: Option<Worker>,
    kept: FxHashMap<AssetId, Thumbnail>,
    /// This frame's wishes: those in view, and those that may soon be.
    shown: Vec<(AssetId, u64)>,
    upcoming: Vec<(AssetId, u64)>,
    pointed_at: FxHashSet<AssetId>,
}

impl Thumbnails {
    pub fn new(ctx: &egui::Context) -> Self {
        Self {
            ctx: ctx.clone(),
            worker: None,
            kept: FxHashMap::default(),
            shown: Vec::new(),
            upcoming: Vec::new(),
            pointed_at: FxHashSet::default(),
        }
    }

    fn keep(&mut self, order: &Order, picture: Option<image::RgbaImage>) {
        let upload = |picture: image::RgbaImage| {
            let size = [picture.width() as usize, picture.height() as usize];
            self.ctx.load_texture(
                "thumbnail",
                ColorImage::from_rgba_unmultiplied(size, &picture),
                TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear)),
            )
        };
        let texture = picture.map(upload).or_else(|| self.kept.remove(&order.id)?.texture);
        let now = self.ctx.cumulative_pass_nr();
        self.kept.insert(order.id, Thumbnail { fingerprint: order.fingerprint, texture, last_shown: now });
        if self.kept.len() > MAX_KEPT
            && let Some((&id, oldest)) = self.kept.iter().min_by_key(|(_, kept)| kept.last_shown)
            && oldest.last_shown + 1 < now
        {
            self.kept.remove(&id);
        }
    }

    /// A square picture of an asset, or the last one while a newer is made.
    pub fn get(&mut self, index: &Index, id: AssetId) -> Option<TextureId> {
        let fingerprint = index.fingerprint(id)?;
        if self.kept.get(&id).is_none_or(|kept| kept.fingerprint != fingerprint) {
            self.shown.push((id, fingerprint));
        }
        let kept = self.kept.get_mut(&id)?;
        kept.last_shown = self.ctx.cumulative_pass_nr();
        kept.texture.as_ref().map(TextureHandle::id)
    }

    /// Has its thumbnail made, however long that takes.
    pub(crate) fn insist_on(&mut self, id: AssetId) {
        let Thumbnails { pointed_at, kept, .. } = self;
        if pointed_at.insert(id) && kept.get(&id).is_some_and(|kept| kept.texture.is_none()) {
            kept.remove(&id);
        }
    }

    /// Has a thumbnail made and cached once those in view are.
    pub(crate) fn prepare(&mut self, index: &Index, id: AssetId) {
        if let Some(fingerprint) = index.fingerprint(id) {
            self.upcoming.push((id, fingerprint));
        }
    }

    /// Called at the end of each frame. `open` is the document in front, and its number of records.
    pub(crate) fn update(
        &mut self,
        index: Arc<Index>,
        open: (Option<AssetId>, usize),
        is_loading: bool,
        renderer: &mut Renderer,
    ) {
        let (open_id, open_objects) = open;
        let order = |(id, fingerprint), is_shown| {
            let objects = if open_id == Some(id) { open_objects } else { index.objects(id) };
            let may_draw = objects <= MAX_OBJECTS_UNASKED || self.pointed_at.contains(&id);
            Order { id, fingerprint, is_shown, may_draw, index: Arc::clone(&index) }
        };
        let mut orders: Vec<_> = self.shown.drain(..).map(|wish| order(wish, true)).collect();
        orders.extend(self.upcoming.drain(..).map(|wish| order(wish, false)));
        while let Some((order, outcome)) = self.worker.as_ref().and_then(Worker::take) {
            orders.retain(|other| other.id != order.id);
            self.ctx.request_repaint();
            match outcome {
                Outcome::Picture(picture) => self.keep(&order, picture),
                Outcome::Undrawn(preview) => {
                    self.keep(&order, order.draw(&preview, renderer));
                    break;
                }
            }
        }
        // The document's own assets come first.
        if is_loading {
            orders.clear();
        }
        if !orders.is_empty() || self.worker.is_some() {
            self.worker.get_or_insert_with(|| Worker::start(self.ctx.clone())).set_orders(orders);
        }
    }
}
