//! Loads assets by id on worker threads, shares them, and frees each with its last strong handle.

use std::any::{Any, TypeId};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak, mpsc};

use rustc_hash::FxHashMap;

use super::{AssetId, Catalog, Load, Sources};
use crate::Diagnostic;
use crate::image::{Image, ImageCache, ImageUse};

/// A strong handle: the asset stays loaded while one exists.
pub struct Asset<T>(Arc<Slot<T>>);

/// A handle that does not keep its asset loaded.
pub struct WeakAsset<T>(Weak<Slot<T>>);

/// What all handles to one asset share.
struct Slot<T> {
    id: AssetId,
    load: Box<Loader<T>>,
    state: Mutex<State<T>>,
}

type Loader<T> = dyn Fn(&Path, &Sources) -> Result<T, Diagnostic> + Send + Sync;

/// An asset is held once for each type that it is loaded as, and an image once for each use.
type SlotKey = (AssetId, TypeId, Option<ImageUse>);

struct State<T> {
    value: Option<Arc<T>>,
    problem: Option<Diagnostic>,
    /// The latest load asked for and the latest finished, so that a slow old one cannot win.
    asked: u64,
    finished: u64,
}

impl<T> Slot<T> {
    fn state(&self) -> MutexGuard<'_, State<T>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Asset<T> {
    /// The id that it was loaded by.
    pub fn id(&self) -> AssetId {
        self.0.id
    }

    /// The last version that loaded.
    pub fn get(&self) -> Option<Arc<T>> {
        self.0.state().value.clone()
    }

    /// Why the latest load failed.
    pub fn problem(&self) -> Option<Diagnostic> {
        self.0.state().problem.clone()
    }

    /// A handle to the same asset that does not keep it loaded.
    pub fn downgrade(&self) -> WeakAsset<T> {
        WeakAsset(Arc::downgrade(&self.0))
    }
}

impl<T> WeakAsset<T> {
    /// Whether a strong handle still exists.
    pub fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }

    /// A strong handle, unless the asset has been freed.
    pub fn upgrade(&self) -> Option<Asset<T>> {
        self.0.upgrade().map(Asset)
    }
}

impl<T> Clone for Asset<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Clone for WeakAsset<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

trait AnySlot: Any + Send + Sync {
    /// Takes a place in the order of loads now, and returns the work to do later.
    fn prepare(self: Arc<Self>, file: Result<PathBuf, Diagnostic>, sources: Sources) -> Box<dyn FnOnce() + Send>;
}

impl<T: Load> AnySlot for Slot<T> {
    fn prepare(self: Arc<Self>, file: Result<PathBuf, Diagnostic>, sources: Sources) -> Box<dyn FnOnce() + Send> {
        self.state().asked += 1;
        let turn = self.state().asked;
        let slot = Arc::downgrade(&self);
        Box::new(move || {
            let Some(slot) = slot.upgrade() else { return };
            let result = file.and_then(|file| {
                catch_unwind(AssertUnwindSafe(|| (slot.load)(&file, &sources)))
                    .unwrap_or_else(|_| Err(Diagnostic::error(&file, "the decoder failed on this file")))
            });
            let mut state = slot.state();
            if turn > state.finished {
                state.finished = turn;
                match result {
                    Ok(value) => {
                        state.value = Some(Arc::new(value));
                        state.problem = None;
                    }
                    Err(problem) => state.problem = Some(problem),
                }
            }
        })
    }
}

/// Loads a catalog's assets in the background. Asking twice for one gives two handles to the same value.
pub struct Assets {
    catalog: Arc<Catalog>,
    slots: FxHashMap<SlotKey, Weak<dyn AnySlot>>,
    /// `None` if models and materials are loaded without their textures.
    images: Option<ImageCache>,
    /// Each load sends its asset's id as it ends.
    sender: mpsc::Sender<AssetId>,
    finished: mpsc::Receiver<AssetId>,
    pending: usize,
    loading: Arc<AtomicUsize>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl Assets {
    /// A store that has loaded nothing yet.
    pub fn new(catalog: Arc<Catalog>) -> Self {
        let (sender, finished) = mpsc::channel();
        Self {
            catalog,
            slots: FxHashMap::default(),
            images: Some(ImageCache::default()),
            sender,
            finished,
            pending: 0,
            loading: Arc::default(),
            wake: Arc::new(|| ()),
        }
    }

    /// `wake` is called on a worker thread each time a load ends.
    #[must_use]
    pub fn waking(self, wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self { wake: Arc::new(wake), ..self }
    }

    /// For when only shapes matter: models and materials are loaded without their textures, which is much quicker.
    #[must_use]
    pub fn untextured(self) -> Self {
        Self { images: None, ..self }
    }

    /// Decodes its images through a cache that others share.
    #[doc(hidden)]
    #[must_use]
    pub fn with_images(self, images: ImageCache) -> Self {
        Self { images: Some(images), ..self }
    }

    /// What ids are looked up in.
    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    /// Loads again whatever is held and has moved, come or gone.
    pub fn set_catalog(&mut self, catalog: Arc<Catalog>) {
        self.update(catalog, |_| false);
    }

    /// As [`Self::set_catalog`], and also loads again what `has_changed` picks.
    pub fn update(&mut self, catalog: Arc<Catalog>, has_changed: impl Fn(AssetId) -> bool) {
        let old = std::mem::replace(&mut self.catalog, catalog);
        self.reload(|id, new| old.file(id) != new.file(id) || has_changed(id));
    }

    /// Loads again each held asset that `is_stale` picks. One that fails keeps its last good version.
    pub fn reload(&mut self, is_stale: impl Fn(AssetId, &Catalog) -> bool) {
        self.slots.retain(|_, slot| slot.strong_count() > 0);
        let stale = self.slots.iter().filter(|((id, ..), _)| is_stale(*id, &self.catalog));
        let stale: Vec<_> = stale.filter_map(|((id, ..), slot)| Some((*id, slot.upgrade()?))).collect();
        for (id, slot) in stale {
            self.start(id, slot);
        }
    }

    /// Returns at once. The asset is there when [`Self::poll`] or [`Self::wait`] has named it.
    pub fn load<T: Load>(&mut self, id: AssetId) -> Asset<T> {
        self.load_with(id, None, T::load)
    }

    /// As [`Self::load`], for an image that is not a plain picture, such as a material's map.
    pub fn load_image(&mut self, id: AssetId, usage: ImageUse) -> Asset<Arc<Image>> {
        self.load_with(id, Some(usage), move |path, sources| sources.read_image(path, usage))
    }

    fn load_with<T: Load>(
        &mut self,
        id: AssetId,
        usage: Option<ImageUse>,
        load: impl Fn(&Path, &Sources) -> Result<T, Diagnostic> + Send + Sync + 'static,
    ) -> Asset<T> {
        let key = (id, TypeId::of::<T>(), usage);
        let held = self.slots.get(&key).and_then(Weak::upgrade).map(|slot| slot as Arc<dyn Any + Send + Sync>);
        if let Some(slot) = held.and_then(|slot| slot.downcast().ok()) {
            return Asset(slot);
        }
        let state = Mutex::new(State { value: None, problem: None, asked: 0, finished: 0 });
        let slot = Arc::new(Slot { id, load: Box::new(load), state });
        self.slots.insert(key, Arc::downgrade(&slot) as Weak<dyn AnySlot>);
        self.start(id, slot.clone());
        Asset(slot)
    }

    fn start(&mut self, id: AssetId, slot: Arc<dyn AnySlot>) {
        let file = self.catalog.file(id).ok_or_else(|| Diagnostic::error(self.catalog.root(), "an asset is missing"));
        let work = slot.prepare(file, Sources { catalog: self.catalog.clone(), images: self.images.clone() });
        let sender = self.sender.clone();
        let wake = self.wake.clone();
        let loading = self.loading.clone();
        loading.fetch_add(1, Ordering::SeqCst);
        self.pending += 1;
        let job = move || {
            work();
            _ = sender.send(id);
            loading.fetch_sub(1, Ordering::SeqCst);
            wake();
        };
        // A worker that waited for other workers could be waiting for itself.
        if rayon::current_thread_index().is_some() { job() } else { rayon::spawn(job) }
    }

    /// Every asset that is held and has loaded as a `T`.
    pub fn held<T: Load>(&self) -> impl Iterator<Item = (AssetId, Arc<T>)> {
        let slots = self.slots.values().filter_map(Weak::upgrade).map(|slot| slot as Arc<dyn Any + Send + Sync>);
        slots
            .filter_map(|slot| slot.downcast::<Slot<T>>().ok())
            .filter_map(|slot| Some((slot.id, slot.state().value.clone()?)))
    }

    /// How many loads are still under way.
    pub fn loading(&self) -> usize {
        self.loading.load(Ordering::SeqCst)
    }

    /// How many loads have not been reported yet.
    pub fn pending(&self) -> usize {
        self.pending
    }

    /// The assets whose loading has ended, well or badly, since the last call.
    pub fn poll(&mut self) -> Vec<AssetId> {
        let ended: Vec<_> = self.finished.try_iter().collect();
        self.pending -= ended.len();
        ended
    }

    /// As [`Self::poll`], after waiting for every load under way.
    pub fn wait(&mut self) -> Vec<AssetId> {
        let count = std::mem::take(&mut self.pending);
        self.finished.iter().take(count).collect()
    }
}
