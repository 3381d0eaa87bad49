//! Makes something to draw from a collider, once for all that share its shapes, and off the window's thread.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, OnceLock, Weak};
use std::time::Duration;

use engine_core::collision::{Effort, EntityCollider};
use rustc_hash::FxHashMap;
use shell::ColliderKind;

/// Results that come in quick succession share a frame.
const SHOWING_DELAY: Duration = Duration::from_millis(15);

/// A result, or the promise of one. Dropping the last of its holders withdraws the request.
pub struct Made<T> {
    /// It keeps the shapes alive, by whose addresses this is found.
    collider: Arc<EntityCollider>,
    value: OnceLock<T>,
}

impl<T> Made<T> {
    pub fn get(&self) -> Option<&T> {
        self.value.get()
    }
}

pub struct Maker<T> {
    make: fn(&EntityCollider) -> T,
    known: FxHashMap<(Vec<usize>, u8), Weak<Made<T>>>,
    /// Each feeds a thread. Decompositions have the second, so that they hold up nothing else.
    queues: [Option<Sender<Weak<Made<T>>>>; 2],
    has_news: Arc<AtomicBool>,
}

impl<T: Send + Sync + 'static> Maker<T> {
    /// `make` may go by the collider's shapes and its kind.
    pub fn new(make: fn(&EntityCollider) -> T) -> Self {
        Self { make, known: FxHashMap::default(), queues: [None, None], has_news: Arc::default() }
    }

    /// With `has_time`, a quick one is made before this returns, so that it keeps up with a drag.
    pub fn request(&mut self, collider: &Arc<EntityCollider>, has_time: bool, ctx: &egui::Context) -> Arc<Made<T>> {
        let key = (collider.shapes_id(), ColliderKind::of(collider) as u8);
        if let Some(known) = self.known.get(&key).and_then(Weak::upgrade) {
            return known;
        }
        let made = Arc::new(Made { collider: collider.clone(), value: OnceLock::new() });
        self.forget_unused();
        self.known.insert(key, Arc::downgrade(&made));
        match collider.effort() {
            Effort::Trivial if has_time => _ = made.value.set((self.make)(collider)),
            effort => _ = self.queue(usize::from(effort == Effort::Long), ctx).send(Arc::downgrade(&made)),
        }
        made
    }

    /// Whether anything has been finished in the background since the last call.
    pub fn take_news(&self) -> bool {
        self.has_news.swap(false, Ordering::SeqCst)
    }

    fn forget_unused(&mut self) {
        if self.known.len() == self.known.capacity() {
            self.known.retain(|_, made| made.strong_count() > 0);
            // Otherwise a table that is nearly all in use would be swept for each new key.
            self.known.reserve(self.known.len());
        }
    }

    /// Its thread starts with the first request, and ends with the maker.
    fn queue(&mut self, index: usize, ctx: &egui::Context) -> &Sender<Weak<Made<T>>> {
        self.queues[index].get_or_insert_with(|| {
            let (sender, requests) = mpsc::channel::<Weak<Made<T>>>();
            let make = self.make;
            let has_news = self.has_news.clone();
            let ctx = ctx.clone();
            std::thread::spawn(move || {
                for made in requests.into_iter().filter_map(|request| request.upgrade()) {
                    made.value.get_or_init(|| make(&made.collider));
                    if !has_news.swap(true, Ordering::SeqCst) {
                        ctx.request_repaint_after(SHOWING_DELAY);
                    }
                }
            });
            sender
        })
    }
}
