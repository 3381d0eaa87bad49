//! Runs a job for each asset that is wanted and has changed, on all cores.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use engine_core::Diagnostic;
use engine_core::assets::{AssetId, AssetKind, Entry};
use engine_core::image::ImageCache;
use engine_core::runtime::ProjectSettings;

use super::assets;
use super::cache::Products;
use super::job::{Context, Job, Order};
use super::output::Stage;
use super::product::Product;
use super::project::Project;
use super::texture_use::TextureUse;
use super::tracking::{hash_of_debug, locked};
use crate::kinds::{self, Dependence};
use crate::outputs::{Monitor, Phase};

const JOBS: Phase = Phase { from: 0.02, to: 0.98 };

#[derive(Default)]
pub struct Outcome {
    /// Those of the jobs that failed too.
    pub products: Products,
    /// The sources of the assets whose jobs ran.
    pub built: Vec<String>,
    pub errors: Vec<Diagnostic>,
    /// Those that jobs have met in other files than their own, until they join the rest.
    errors_of_used: Vec<Diagnostic>,
}

struct Scheduler<'a> {
    context: Context<'a>,
    earlier: &'a Products,
    /// The settings that each kind goes by, and a hash of those.
    settings: BTreeMap<AssetKind, (ProjectSettings, u64)>,
    monitor: &'a dyn Monitor,
    done: AtomicUsize,
    outcome: Mutex<Outcome>,
}

/// Builds `roots`, and all that they use at any depth.
pub fn run(project: &Project, roots: Vec<&Entry>, earlier: &Products, stage: &Stage, monitor: &dyn Monitor) -> Outcome {
    let share = Mutex::new(JOBS.from);
    let is_cancelled = || monitor.advance(*locked(&share)).is_err();
    let context = Context {
        project,
        stage,
        images: ImageCache::for_build(),
        earlier_shared: &earlier.shared_files,
        shared: Mutex::default(),
        misused: Mutex::default(),
        is_cancelled: &is_cancelled,
    };
    let settings = AssetKind::ALL.iter().map(|kind| (*kind, settings_for(*kind, project))).collect();
    let scheduler =
        Scheduler { context, earlier, settings, monitor, done: AtomicUsize::new(0), outcome: Mutex::default() };
    scheduler.run_from(roots, &share);
    let mut outcome = std::mem::take(&mut *locked(&scheduler.outcome));
    let shared = std::mem::take(&mut *locked(&scheduler.context.shared));
    outcome.products.shared_files = shared.into_iter().filter_map(|(path, contents)| Some((path, contents?))).collect();
    outcome.built.sort();
    let misused = locked(&scheduler.context.misused);
    outcome.errors_of_used.retain(|error| !misused.contains(&error.path));
    outcome.errors.append(&mut outcome.errors_of_used);
    outcome
}

fn settings_for(kind: AssetKind, project: &Project) -> (ProjectSettings, u64) {
    let settings = assets::settings_for(kind, &project.settings);
    // A job's trace tells which of these it has read, but not that there are no others.
    let mut declarations = Vec::new();
    if matches!(kinds::of(kind).checks.depend_on, Dependence::Declarations) {
        declarations.extend(project.catalog.entries().filter(|entry| entry.kind == AssetKind::Components));
    }
    let hash = hash_of_debug((&settings, declarations));
    (settings, hash)
}

impl Scheduler<'_> {
    /// Goes in waves, since only a job tells what its asset uses. Textures wait until all their uses are known.
    fn run_from(&self, roots: Vec<&Entry>, share: &Mutex<f32>) {
        let catalog = &self.context.project.catalog;
        let mut wanted: BTreeSet<_> = roots.iter().map(|entry| entry.id).collect();
        let (mut textures, mut wave): (Vec<_>, Vec<_>) = roots.into_iter().partition(|entry| is_texture(entry));
        while !wave.is_empty() {
            self.run_wave(std::mem::take(&mut wave), &BTreeMap::new(), wanted.len(), share);
            let outcome = locked(&self.outcome);
            let used = outcome.products.assets.values().flat_map(|product| &product.uses);
            for entry in used.filter(|id| wanted.insert(**id)).filter_map(|id| catalog.entry(*id)) {
                if is_texture(entry) { textures.push(entry) } else { wave.push(entry) }
            }
        }
        let texture_uses = self.texture_uses();
        self.run_wave(textures, &texture_uses, wanted.len(), share);
    }

    fn texture_uses(&self) -> BTreeMap<AssetId, TextureUse> {
        let mut uses = BTreeMap::<_, TextureUse>::new();
        for (id, usage) in locked(&self.outcome).products.assets.values().flat_map(|product| &product.texture_uses) {
            uses.entry(*id).and_modify(|all| *all = all.merged(*usage)).or_insert(*usage);
        }
        uses
    }

    /// Jobs have threads of their own. On rayon's, a level could not have its models loaded side by side.
    fn run_wave(&self, mut wave: Vec<&Entry>, uses: &BTreeMap<AssetId, TextureUse>, total: usize, share: &Mutex<f32>) {
        let root = self.context.project.catalog.root();
        // The slowest start first, so that no core is left to finish alone.
        let size = |entry: &Entry| root.join(&entry.path).metadata().map_or(0, |metadata| metadata.len());
        wave.sort_by_cached_key(|entry| (entry.kind == AssetKind::Level, size(entry)));
        let threads = rayon::current_num_threads().min(wave.len());
        let waiting = Mutex::new(wave);
        let next = || locked(&waiting).pop();
        let work = || {
            while let Some(entry) = next() {
                self.build_unless_current(entry, uses.get(&entry.id).copied().unwrap_or_default());
                let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
                let mut share = locked(share);
                *share = JOBS.share(done, total).max(*share);
                if self.monitor.advance(*share).is_err() {
                    locked(&waiting).clear();
                }
            }
        };
        std::thread::scope(|scope| {
            for _ in 1..threads {
                scope.spawn(work);
            }
            work();
        });
    }

    fn build_unless_current(&self, entry: &Entry, texture_use: TextureUse) {
        let (settings, settings_hash) = &self.settings[&entry.kind];
        let path = self.context.project.names.main_of(&entry.path);
        let order = Order { settings, texture_use, key: hash_of_debug((entry, path, settings_hash, texture_use)) };
        if let Some(product) = self.take_over(entry, order.key) {
            locked(&self.outcome).products.assets.insert(entry.path.clone(), product);
            return;
        }
        let job = Job::new(entry, &order, &self.context);
        let result = catch_unwind(AssertUnwindSafe(|| assets::build(&job)))
            .unwrap_or_else(|_| Err(Diagnostic::error(&job.file, "building it failed on an internal error")));
        // Whatever stopped a job, its files are not all there.
        let failure = result.err().map(|problem| Diagnostic { severity: engine_core::Severity::Error, ..problem });
        job.report(failure);
        let file = job.file.clone();
        let (product, errors) = job.finish();
        let (own, of_used): (Vec<_>, Vec<_>) = errors.into_iter().partition(|error| error.path == file);
        let mut outcome = locked(&self.outcome);
        outcome.products.assets.insert(entry.path.clone(), product);
        outcome.built.push(entry.path.clone());
        outcome.errors.extend(own);
        outcome.errors_of_used.extend(of_used);
    }

    /// The last build's product, if its job would do the same again and its files are still in place.
    fn take_over(&self, entry: &Entry, key: u64) -> Option<Product> {
        let Context { project, stage, .. } = self.context;
        let product = self.earlier.assets.get(&entry.path)?;
        let is_current = product.key == key
            && product.lookups.iter().all(|(lookup, answer)| project.answer(lookup) == *answer)
            && project.files.still_give(&product.answers)
            && product.own_files.iter().all(|(path, contents)| stage.is_in_place(path, *contents));
        if !is_current {
            return None;
        }
        let mut shared = Vec::new();
        for path in &product.shared_files {
            shared.push((path.clone(), Some(self.context.kept_shared(path)?)));
        }
        locked(&self.context.shared).extend(shared);
        Some(product.clone())
    }
}

fn is_texture(entry: &Entry) -> bool {
    entry.kind == AssetKind::Texture
}
