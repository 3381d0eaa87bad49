//! Makes thumbnails on a thread with its own renderer, and caches them in the project by fingerprint.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, LazyLock};
use std::thread::JoinHandle;

use authoring::project::{Index, ignored_folder};
use engine_core::assets::{AssetId, Load, Sources};
use engine_core::image::{Image, ImageCache, ImageUse};
use glam::UVec2;
use image::RgbaImage;
use rustc_hash::FxHashSet;
use viewport::{AssetPreview, Renderer, Subject};

use super::SIDE;

/// Its number goes up when the same asset would be pictured differently.
const CACHE: &str = ".quintet/thumbnails-1";

#[derive(Clone)]
pub struct Order {
    pub id: AssetId,
    pub fingerprint: u64,
    /// If not, it is only cached.
    pub is_shown: bool,
    /// If not, only the cache is looked in.
    pub may_draw: bool,
    pub index: Arc<Index>,
}

pub enum Outcome {
    Picture(Option<RgbaImage>),
    /// This system cannot draw without a window, so the window must.
    Undrawn(Arc<AssetPreview>),
}

pub struct Worker {
    orders: Option<Sender<Vec<Order>>>,
    outcomes: Receiver<(Order, Outcome)>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    pub fn start(ctx: egui::Context) -> Self {
        let (orders, inbox) = mpsc::channel();
        let (outbox, outcomes) = mpsc::channel();
        let deliver = move |order, outcome| {
            _ = outbox.send((order, outcome));
            ctx.request_repaint_after(std::time::Duration::from_millis(60));
        };
        Self { orders: Some(orders), outcomes, thread: Some(std::thread::spawn(move || work(&inbox, deliver))) }
    }

    /// Replaces the orders not yet begun.
    pub fn set_orders(&self, orders: Vec<Order>) {
        if let Some(sender) = &self.orders {
            _ = sender.send(orders);
        }
    }

    pub fn take(&self) -> Option<(Order, Outcome)> {
        self.outcomes.try_recv().ok()
    }
}

impl Drop for Worker {
    /// A driver may crash if the process ends while another thread draws.
    fn drop(&mut self) {
        self.set_orders(Vec::new());
        self.orders = None;
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

fn work(inbox: &Receiver<Vec<Order>>, deliver: impl Fn(Order, Outcome)) {
    static IMAGES: LazyLock<ImageCache> = LazyLock::new(ImageCache::default);
    let mut queue = VecDeque::new();
    let mut tried = FxHashSet::default();
    let mut pruned = PathBuf::new();
    let mut renderer = None;
    // The last preview is held so that the pieces of a kit decode their shared texture once.
    let mut _last_preview = None;
    let mut just_done = None;
    loop {
        if queue.is_empty() {
            let Ok(orders) = inbox.recv() else { return };
            queue = orders.into();
        }
        for orders in inbox.try_iter() {
            queue = orders.into();
        }
        let Some(order) = queue.pop_front() else {
            _last_preview = None;
            just_done = None;
            continue;
        };
        if pruned != order.index.root() {
            pruned = order.index.root().to_owned();
            prune(&order.index);
        }
        let is_new = tried.insert(order.fingerprint);
        let key = (order.id, order.fingerprint, order.may_draw);
        let is_repeat = order.is_shown && just_done.replace(key) == Some(key);
        if is_repeat || (!order.is_shown && (!is_new || order.cache_file().exists())) {
            continue;
        }
        let make = || {
            if let Ok(cached) = image::open(order.cache_file()) {
                return Some(Outcome::Picture(Some(cached.into_rgba8())));
            }
            if !order.may_draw {
                return None;
            }
            let sources = Sources { catalog: order.index.catalog.clone(), images: Some(IMAGES.clone()) };
            let preview = Arc::new(AssetPreview::load(&order.index.catalog.file(order.id)?, &sources).ok()?);
            _last_preview = Some(preview.clone());
            Some(match renderer.get_or_insert_with(Renderer::headless) {
                Ok(renderer) => Outcome::Picture(order.draw(&preview, renderer)),
                Err(_) => Outcome::Undrawn(preview),
            })
        };
        let outcome = catch_unwind(AssertUnwindSafe(make)).ok().flatten().unwrap_or(Outcome::Picture(None));
        if order.is_shown {
            deliver(order, outcome);
        }
    }
}

impl Order {
    fn cache_file(&self) -> PathBuf {
        self.index.file(CACHE).join(format!("{:016x}.png", self.fingerprint))
    }

    /// Draws the picture and caches it.
    pub fn draw(&self, preview: &AssetPreview, renderer: &mut Renderer) -> Option<RgbaImage> {
        let picture = match &preview.subject {
            Subject::Image(image) => fitted(image),
            _ => preview.draw(renderer, UVec2::splat(SIDE)).ok()?,
        };
        let file = self.cache_file();
        if ignored_folder(&self.index.file(".quintet")).is_ok()
            && file.parent().is_some_and(|folder| std::fs::create_dir_all(folder).is_ok())
        {
            // A torn file fails to decode, and is drawn again.
            _ = picture.save(file);
        }
        Some(picture)
    }
}

/// Centred in a transparent square. A small image keeps its pixels sharp.
fn fitted(image: &Image) -> RgbaImage {
    let longest = image.width.max(image.height).max(1);
    let [width, height] = [image.width, image.height].map(|side| (side * SIDE / longest).max(1));
    let scaled = image.resized(width, height, ImageUse { is_nearest: longest <= SIDE, ..ImageUse::PICTURE }).to_srgb();
    let mut square = RgbaImage::new(SIDE, SIDE);
    image::imageops::replace(&mut square, &scaled, ((SIDE - width) / 2).into(), ((SIDE - height) / 2).into());
    square
}

/// Removes the pictures of versions that are gone.
fn prune(index: &Index) {
    let current: FxHashSet<_> = index.catalog.entries().filter_map(|entry| index.fingerprint(entry.id)).collect();
    let fingerprint = |file: &Path| u64::from_str_radix(file.file_stem()?.to_str()?, 16).ok();
    let Ok(entries) = std::fs::read_dir(index.file(CACHE)) else { return };
    for entry in entries.flatten() {
        let file = entry.path();
        if fingerprint(&file).is_some_and(|version| !current.contains(&version)) {
            _ = std::fs::remove_file(file);
        }
    }
}
