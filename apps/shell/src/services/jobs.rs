//! Slow work, off the UI thread.
//!
//! Each job claims what it writes. What wants to write the same waits for it, in the order of asking.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicU32, Ordering};
use std::sync::mpsc::{self, TryRecvError};
use std::time::{Duration, Instant};

use authoring::outputs::{Cancelled, Monitor};

type Then<W> = Box<dyn FnOnce(&mut W)>;

/// How long keys wait for a file that is being made or renamed.
pub const LONGEST_WAIT_FOR_A_FILE: Duration = Duration::from_secs(15);

/// What a job writes, or must have to itself.
#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    /// It writes nothing. Its result is for the tab in front, which stays there until the job ends.
    Nothing,
    /// A file that no tab has open, such as an export. Any tab may be in front when the job ends.
    File(PathBuf),
    /// The project's scanner, for work that leaves the open documents alone. Any tab may be in front when it ends.
    Project,
    /// The document in front, and its file.
    Document,
    /// For changing which tab is in front.
    Tabs,
    /// For leaving the project, or an operation that may move or rewrite any of its files.
    Everything,
}

impl Claim {
    fn overlaps(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Everything, _) | (_, Self::Everything) => true,
            (Self::Tabs, other) | (other, Self::Tabs) => !other.is_background(),
            (Self::Nothing, _) => false,
            _ => self == other,
        }
    }

    /// Whether its job goes on whichever tab is in front.
    fn is_background(&self) -> bool {
        matches!(self, Self::File(_) | Self::Project)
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
    /// One that writes no file, or none before [`Monitor::commit`], so that Cancel can simply drop its result.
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

// A job leaves the first of these stages for one of the others, and stays there.
const CANCELLABLE: u8 = 0;
const CANCELLED: u8 = 1;
const COMMITTED: u8 = 2;

/// What a job's work and the window tell each other.
#[derive(Clone)]
pub struct Progress {
    share: Arc<AtomicU32>,
    stage: Arc<AtomicU8>,
    ctx: egui::Context,
}

impl Progress {
    /// Says what share of the work is done, from 0 to 1.
    pub fn set(&self, share: f32) {
        let earlier = f32::from_bits(self.share.swap(share.to_bits(), Ordering::Relaxed));
        // It may be called for each of a million entities, and asking for a frame takes egui's lock.
        let percent = |share: f32| (share * 100.0).ceil() as u32;
        if percent(share) != percent(earlier) {
            self.ctx.request_repaint_after(Duration::from_millis(100));
        }
    }

    /// Whether the user has pressed Cancel.
    pub fn is_cancelled(&self) -> bool {
        self.stage.load(Ordering::SeqCst) == CANCELLED
    }

    pub(crate) fn is_same_job(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.stage, &other.stage)
    }

    /// Returns whether the job is now at `stage`.
    fn enter(&self, stage: u8) -> bool {
        let earlier = self.stage.compare_exchange(CANCELLABLE, stage, Ordering::SeqCst, Ordering::SeqCst);
        earlier.is_ok() || earlier == Err(stage)
    }

    /// `None` if the job has not said.
    pub(crate) fn get(&self) -> Option<f32> {
        Some(f32::from_bits(self.share.load(Ordering::Relaxed))).filter(|share| *share > 0.0)
    }
}

impl Monitor for Progress {
    fn advance(&self, share: f32) -> Result<(), Cancelled> {
        if self.is_cancelled() {
            return Err(Cancelled);
        }
        self.set(share);
        Ok(())
    }

    fn commit(&self) -> Result<(), Cancelled> {
        self.ctx.request_repaint();
        if self.enter(COMMITTED) { Ok(()) } else { Err(Cancelled) }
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
        self.job.on_cancel != OnCancel::Refuse && self.progress.stage.load(Ordering::SeqCst) == CANCELLABLE
    }

    /// Returns whether it is to be forgotten.
    fn cancel(&self) -> bool {
        self.can_cancel() && self.progress.enter(CANCELLED) && self.job.on_cancel == OnCancel::Forget
    }
}

/// `W` is what the callbacks are handed.
pub(crate) struct Jobs<W> {
    pub running: Vec<Running<W>>,
    waiting: Vec<(Claim, Then<W>)>,
    /// While a callback runs: how many of those that wait come before it. What it asks for takes its place in line.
    turn: Option<usize>,
    /// The last step of quitting. It runs once no job is left, and holds none up meanwhile.
    pub pending_quit: Option<Then<W>>,
    /// Keys wait for the jobs to end, but no longer than this.
    holds_keys_until: Option<Instant>,
    ctx: egui::Context,
}

impl<W: 'static> Jobs<W> {
    pub fn new(ctx: &egui::Context) -> Self {
        Self {
            running: Vec::new(),
            waiting: Vec::new(),
            turn: None,
            pending_quit: None,
            holds_keys_until: None,
            ctx: ctx.clone(),
        }
    }

    pub fn start<T: Send + 'static>(
        &mut self,
        job: Job,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
        then: impl FnOnce(&mut W, T) + 'static,
    ) {
        self.start_followed(job, work, then);
    }

    /// As [`Self::start`]. What it returns names the job.
    pub fn start_followed<T: Send + 'static>(
        &mut self,
        job: Job,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
        then: impl FnOnce(&mut W, T) + 'static,
    ) -> Progress {
        let (sender, receiver) = mpsc::channel();
        let progress = Progress { share: Arc::default(), stage: Arc::default(), ctx: self.ctx.clone() };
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
        self.running.push(Running { job, progress: progress.clone(), poll: Box::new(poll) });
        self.ctx.request_repaint();
        progress
    }

    fn position_of(&self, job: &Progress) -> Option<usize> {
        self.running.iter().position(|running| running.progress.is_same_job(job))
    }

    pub fn is_running(&self, job: &Progress) -> bool {
        self.position_of(job).is_some()
    }

    /// Cancels a job whose result is no longer wanted.
    pub fn forget(&mut self, job: &Progress) {
        if let Some(position) = self.position_of(job) {
            self.cancel(position);
        }
    }

    pub fn set_claim(&mut self, job: &Progress, claim: Claim) {
        if let Some(position) = self.position_of(job) {
            self.running[position].job.claim = claim;
        }
    }

    /// `position` is among the running ones. Returns whether the job is gone, with no callback to say so.
    pub fn cancel(&mut self, position: usize) -> bool {
        let is_forgotten = self.running[position].cancel();
        if is_forgotten {
            self.running.remove(position);
        }
        self.ctx.request_repaint();
        is_forgotten
    }

    /// The labels of the imports and exports that can still be cancelled.
    pub fn background_labels(&self) -> Vec<String> {
        let jobs = self.running.iter().filter(|running| running.job.claim.is_background() && running.can_cancel());
        jobs.map(|running| running.job.label.clone()).collect()
    }

    /// Cancels the imports and exports, and drops those that wait.
    pub fn cancel_background(&mut self) {
        self.running.retain(|running| !(running.job.claim.is_background() && running.cancel()));
        self.drop_waiting(Claim::is_background);
    }

    pub fn has_waiting(&self, claim: &Claim) -> bool {
        self.waiting.iter().any(|(wanted, _)| wanted == claim)
    }

    pub fn drop_waiting(&mut self, is_dropped: impl Fn(&Claim) -> bool) {
        if let Some(turn) = &mut self.turn {
            *turn -= self.waiting[..*turn].iter().filter(|(claim, _)| is_dropped(claim)).count();
        }
        self.waiting.retain(|(claim, _)| !is_dropped(claim));
    }

    /// Where something that is asked for now goes among those that wait.
    fn place_in_line(&self) -> usize {
        self.turn.unwrap_or(self.waiting.len())
    }

    /// Whether something with this claim may run now.
    pub fn is_free(&self, claim: &Claim) -> bool {
        self.is_free_after(claim, self.place_in_line())
    }

    /// Whether neither a running job nor one of the first `waiters` is in the way.
    fn is_free_after(&self, claim: &Claim, waiters: usize) -> bool {
        let running = self.running.iter().map(|running| &running.job.claim);
        let earlier = self.waiting[..waiters].iter().map(|(claim, _)| claim);
        !running.chain(earlier).any(|other| claim.overlaps(other))
    }

    pub fn wait(&mut self, claim: Claim, then: Then<W>) {
        self.waiting.insert(self.place_in_line(), (claim, then));
        if let Some(turn) = &mut self.turn {
            *turn += 1;
        }
        self.ctx.request_repaint();
    }

    /// Whether something waits for an import or an export, and so may wait long.
    pub fn is_held_up(&self) -> bool {
        let mut background = self.running.iter().map(|running| &running.job.claim).filter(|it| it.is_background());
        background.any(|claim| self.waiting.iter().any(|(wanted, _)| wanted.overlaps(claim)))
    }

    /// The first of those that wait whose turn has come. That turn lasts until the next, or [`Self::end_turn`].
    pub fn take_ready(&mut self) -> Option<Then<W>> {
        let ready = (0..self.waiting.len()).find(|at| self.is_free_after(&self.waiting[*at].0, *at))?;
        self.turn = Some(ready);
        Some(self.waiting.remove(ready).1)
    }

    /// For the callback of a job that has ended, which comes before all that wait.
    pub fn begin_first_turn(&mut self) {
        self.turn = Some(0);
    }

    pub fn end_turn(&mut self) {
        self.turn = None;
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
