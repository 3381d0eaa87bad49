//! Slow work, off the UI thread.
//!
//! Each job claims what it writes. What wants to write the same waits for it, in the order of asking.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc::{self, TryRecvError};
use std::time::{Duration, Instant};

type Then<W> = Box<dyn FnOnce(&mut W)>;

/// What a job writes, or must have to itself.
#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    Nothing,
    File(PathBuf),
    /// The document in front, and its file. No other comes to the front while any job runs.
    Document,
    /// For a change of tab, or an operation that may rewrite any file of the project.
    Everything,
}

impl Claim {
    fn overlaps(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Everything, _) | (_, Self::Everything) => true,
            (Self::Nothing, _) => false,
            _ => self == other,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum OnCancel {
    /// The job is forgotten at once, and its callback never runs.
    Forget,
    /// The work stops when it next looks at the flag, and its callback runs as usual.
    Stop,
    /// Cancel is not offered.
    Refuse,
}

/// What is known of a job before it runs.
pub struct Job {
    pub(crate) label: String,
    pub(crate) claim: Claim,
    on_cancel: OnCancel,
}

impl Job {
    /// One that writes no file, so that Cancel can simply drop its result.
    pub fn reading(label: impl ToString, claim: Claim) -> Self {
        Self { label: label.to_string(), claim, on_cancel: OnCancel::Forget }
    }

    /// One that heeds [`Progress::is_cancelled`], and then takes back what it has written.
    pub fn stoppable(label: impl ToString, claim: Claim) -> Self {
        Self { label: label.to_string(), claim, on_cancel: OnCancel::Stop }
    }

    /// One that must not be cut off, such as a save.
    pub fn uninterrupted(label: impl ToString, claim: Claim) -> Self {
        Self { label: label.to_string(), claim, on_cancel: OnCancel::Refuse }
    }
}

/// What a job's work and the window tell each other.
#[derive(Clone)]
pub struct Progress {
    share: Arc<AtomicU32>,
    is_cancelled: Arc<AtomicBool>,
    ctx: egui::Context,
}

impl Progress {
    /// Says what share of the work is done, from 0 to 1.
    pub fn set(&self, share: f32) {
        self.share.store(share.to_bits(), Ordering::Relaxed);
        self.ctx.request_repaint_after(Duration::from_millis(100));
    }

    /// Whether the user has pressed Cancel.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }

    /// `None` if the job has not said.
    pub(crate) fn get(&self) -> Option<f32> {
        Some(f32::from_bits(self.share.load(Ordering::Relaxed))).filter(|share| *share > 0.0)
    }
}

/// What to do now that a job has ended, or what to tell the user if it panicked.
type Ending<W> = Result<Then<W>, String>;

pub(crate) struct Running<W> {
    pub job: Job,
    pub progress: Progress,
    poll: Box<dyn FnMut() -> Option<Ending<W>>>,
}

impl<W> Running<W> {
    pub fn can_cancel(&self) -> bool {
        self.job.on_cancel != OnCancel::Refuse && !self.progress.is_cancelled()
    }
}

/// `W` is what the callbacks are handed.
pub(crate) struct Jobs<W> {
    pub running: Vec<Running<W>>,
    waiting: Vec<(Claim, Then<W>)>,
    /// Keys wait for the jobs to end, but no longer than this.
    holds_keys_until: Option<Instant>,
    ctx: egui::Context,
}

impl<W: 'static> Jobs<W> {
    pub fn new(ctx: &egui::Context) -> Self {
        Self { running: Vec::new(), waiting: Vec::new(), holds_keys_until: None, ctx: ctx.clone() }
    }

    pub fn start<T: Send + 'static>(
        &mut self,
        job: Job,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
        then: impl FnOnce(&mut W, T) + 'static,
    ) {
        let (sender, receiver) = mpsc::channel();
        let progress = Progress { share: Arc::default(), is_cancelled: Arc::default(), ctx: self.ctx.clone() };
        let shared = progress.clone();
        let label = job.label.clone();
        std::thread::spawn(move || {
            let result = catch_unwind(AssertUnwindSafe(|| work(&shared)));
            _ = sender.send(result.map_err(|panic| failure(&label, &*panic)));
            shared.ctx.request_repaint();
        });
        let mut then = Some(then);
        let poll = move || match receiver.try_recv() {
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => Some(Err("A job ended without a result".to_owned())),
            Ok(Err(message)) => Some(Err(message)),
            Ok(Ok(result)) => {
                let then = then.take()?;
                Some(Ok(Box::new(|workspace: &mut W| then(workspace, result)) as Then<W>))
            }
        };
        self.running.push(Running { job, progress, poll: Box::new(poll) });
        self.ctx.request_repaint();
    }

    /// `position` is among the running ones.
    pub fn cancel(&mut self, position: usize) {
        let running = &self.running[position];
        running.progress.is_cancelled.store(true, Ordering::Relaxed);
        if running.job.on_cancel == OnCancel::Forget {
            self.running.remove(position);
        }
        self.ctx.request_repaint();
    }

    /// Whether something with this claim may run now.
    pub fn is_free(&self, claim: &Claim) -> bool {
        // With nothing running, the caller is a callback whose turn it is, and so comes before those that wait.
        self.running.is_empty() || self.is_free_after(claim, self.waiting.len())
    }

    /// Whether neither a running job nor one of the first `waiters` is in the way.
    fn is_free_after(&self, claim: &Claim, waiters: usize) -> bool {
        let running = self.running.iter().map(|running| &running.job.claim);
        let earlier = self.waiting[..waiters].iter().map(|(claim, _)| claim);
        !running.chain(earlier).any(|other| claim.overlaps(other))
    }

    pub fn wait(&mut self, claim: Claim, then: Then<W>) {
        self.waiting.push((claim, then));
    }

    /// The first of those that wait whose turn has come.
    pub fn take_ready(&mut self) -> Option<Then<W>> {
        let ready = (0..self.waiting.len()).find(|at| self.is_free_after(&self.waiting[*at].0, *at))?;
        Some(self.waiting.remove(ready).1)
    }

    pub fn take_ended(&mut self) -> Vec<Ending<W>> {
        let mut ended = Vec::new();
        self.running.retain_mut(|running| {
            let Some(ending) = (running.poll)() else { return true };
            ended.push(ending);
            false
        });
        ended
    }

    pub fn is_empty(&self) -> bool {
        self.running.is_empty() && self.waiting.is_empty()
    }

    /// Makes the keys that follow wait until the jobs have ended, as they are meant for what those bring.
    pub fn hold_keys_for(&mut self, longest: Duration) {
        self.holds_keys_until = Some(Instant::now() + longest);
    }

    pub fn release_keys(&mut self) {
        self.holds_keys_until = None;
    }

    pub fn holds_keys(&self) -> bool {
        self.holds_keys_until.is_some_and(|until| Instant::now() < until)
    }
}

/// Logs a job's panic, and words it for the user.
fn failure(label: &str, panic: &(dyn Any + Send)) -> String {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    let cause = formatted.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("no cause was given");
    let message = format!("{label} failed on an internal error: {cause}");
    log::error!("{message}");
    message
}
