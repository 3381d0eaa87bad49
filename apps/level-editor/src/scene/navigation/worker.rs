//! The thread's side: builds the tiles that have changed, floods the mesh from the start, and makes its picture.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};

use engine_core::document::RecordId;
use engine_core::navigation::navmesh::{Error, NavGraph, Progress};
use engine_core::navigation::{AgentMesh, AgentSettings, Fault, Source, Sources, landing_spot};
use glam::Vec3;
use rayon::{ThreadPool, ThreadPoolBuilder};
use viewport::DiagramPart;

use super::drawing::TilePictures;
use super::links;

pub struct Request {
    /// Those that may have changed since the last request.
    pub sources: Vec<(RecordId, Source)>,
    pub agent: AgentSettings,
    pub start: Option<Vec3>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    Missing,
    OffTheMesh,
    OnTheMesh,
}

/// The result of one job.
pub struct Outcome {
    pub agent: AgentSettings,
    /// The mesh, or why there is none.
    pub graph: Result<Arc<NavGraph>, String>,
    pub diagram: Vec<DiagramPart>,
    pub start: Start,
    pub faults: Vec<Fault>,
}

impl Outcome {
    fn failed(agent: AgentSettings, cause: String) -> Self {
        Self { agent, graph: Err(cause), diagram: Vec::new(), start: Start::Missing, faults: Vec::new() }
    }
}

/// What is kept from one job to the next.
#[derive(Default)]
pub struct Worker {
    sources: Sources,
    mesh: Option<AgentMesh>,
    pictures: TilePictures,
    /// The graph and the start of the last outcome.
    shown: Option<(Arc<NavGraph>, Option<Vec3>)>,
    /// Its own threads, since the window's loading and carving must not wait behind tiles.
    pool: Option<Arc<ThreadPool>>,
}

impl Worker {
    /// `None` if it was cancelled, or if the last outcome still holds.
    fn run(&mut self, request: Request, watch: &Watch) -> Option<Outcome> {
        if self.pool.is_none() {
            let threads = std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
            self.pool = ThreadPoolBuilder::new().num_threads(threads).build().ok().map(Arc::new);
        }
        let agent = request.agent.clone();
        let result = match self.pool.clone() {
            Some(pool) => pool.install(|| self.update(request, watch)),
            None => self.update(request, watch),
        };
        match result {
            Ok(outcome) => outcome,
            Err(Error::Cancelled) => None,
            Err(error) => {
                self.shown = None;
                let cause = agent.refusal(&error);
                Some(Outcome::failed(agent, cause))
            }
        }
    }

    fn update(&mut self, request: Request, watch: &Watch) -> Result<Option<Outcome>, Error> {
        let changed = self.sources.apply(request.sources);
        let mesh = match self.mesh.take().filter(|mesh| *mesh.agent() == request.agent) {
            Some(mesh) => mesh,
            None => AgentMesh::new(&request.agent, &self.sources)?,
        };
        let mesh = self.mesh.insert(mesh);
        mesh.mark_stale(&changed);
        let graph = mesh.update(&self.sources, &|progress| watch.note(progress))?;
        let last = self.shown.replace((graph.clone(), request.start));
        if last.is_some_and(|(shown, start)| Arc::ptr_eq(&shown, &graph) && start == request.start) {
            return Ok(None);
        }

        let spot = request.start.map(|point| landing_spot(&graph, point));
        let reachable = spot.flatten().map(|spot| graph.reachable_from(spot));
        let is_reached = |polygon| reachable.as_ref().is_none_or(|reachable| reachable.contains(polygon));
        let mut diagram = self.pictures.draw(graph.mesh(), is_reached);
        diagram.extend(links::draw(&graph, mesh, is_reached));
        let start = match spot {
            None => Start::Missing,
            Some(None) => Start::OffTheMesh,
            Some(Some(_)) => Start::OnTheMesh,
        };
        Ok(Some(Outcome { agent: request.agent, graph: Ok(graph.clone()), diagram, start, faults: mesh.faults() }))
    }
}

/// What the window and the thread share while a job runs.
#[derive(Default)]
struct Watch {
    done: AtomicUsize,
    total: AtomicUsize,
    is_cancelled: AtomicBool,
}

impl Watch {
    /// Returns whether to go on.
    fn note(&self, progress: Progress) -> bool {
        self.done.fetch_max(progress.done, Ordering::Relaxed);
        self.total.store(progress.total, Ordering::Relaxed);
        !self.is_cancelled.load(Ordering::Relaxed)
    }
}

/// The worker, unless it has panicked, and any new outcome.
type JobResult = (Option<Worker>, Option<Outcome>);

/// One update on a thread of its own. Dropping it cancels it.
pub struct Job {
    watch: Arc<Watch>,
    result: mpsc::Receiver<JobResult>,
}

impl Job {
    pub fn start(mut worker: Worker, request: Request, ctx: egui::Context) -> Self {
        let (sender, result) = mpsc::channel();
        let watch = Arc::<Watch>::default();
        let job = Self { watch: watch.clone(), result };
        std::thread::spawn(move || {
            let agent = request.agent.clone();
            let result = match catch_unwind(AssertUnwindSafe(|| worker.run(request, &watch))) {
                Ok(outcome) => (Some(worker), outcome),
                Err(_) => (None, Some(Outcome::failed(agent, "the build failed; the log has the cause".to_owned()))),
            };
            _ = sender.send(result);
            ctx.request_repaint();
        });
        job
    }

    /// `None` while it runs.
    pub fn take_result(&self) -> Option<JobResult> {
        self.result.try_recv().ok()
    }

    pub fn progress(&self) -> Progress {
        Progress { done: self.watch.done.load(Ordering::Relaxed), total: self.watch.total.load(Ordering::Relaxed) }
    }

    pub fn cancel(&self) {
        self.watch.is_cancelled.store(true, Ordering::Relaxed);
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel();
    }
}
