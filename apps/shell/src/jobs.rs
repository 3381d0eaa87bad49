//! Slow work, off the UI thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, TryRecvError};
use std::time::{Duration, Instant};

use crate::Workspace;

pub(crate) type Then = Box<dyn FnOnce(&mut Workspace)>;

/// The share of a job that is done.
#[derive(Clone)]
pub struct Progress {
    share: Arc<AtomicU32>,
    ctx: egui::Context,
}

impl Progress {
    pub fn set(&self, share: f32) {
        self.share.store(share.to_bits(), Ordering::Relaxed);
        self.ctx.request_repaint_after(std::time::Duration::from_millis(100));
    }

    /// `None` if the job has not said.
    pub(crate) fn get(&self) -> Option<f32> {
        Some(f32::from_bits(self.share.load(Ordering::Relaxed))).filter(|share| *share > 0.0)
    }
}

pub(crate) struct Job {
    pub label: String,
    pub progress: Progress,
    /// Gives what to do next, once the work has ended.
    poll: Box<dyn FnMut() -> Option<Then>>,
}

#[derive(Default)]
pub(crate) struct Jobs {
    pub running: Vec<Job>,
    /// Runs when no job does, in order.
    waiting: Vec<Then>,
    /// Keys wait for the jobs to end, but no longer than this.
    holds_keys_until: Option<Instant>,
}

impl Workspace {
    /// Runs `work` on another thread, shown in the status bar, and `then` on this one with its result.
    pub fn spawn<T: Send + 'static>(
        &mut self,
        label: impl ToString,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        let (sender, receiver) = mpsc::channel();
        let progress = Progress { share: Arc::default(), ctx: self.ctx.clone() };
        let shared = progress.clone();
        std::thread::spawn(move || {
            _ = sender.send(catch_unwind(AssertUnwindSafe(|| work(&shared))).ok());
            shared.ctx.request_repaint();
        });
        let (mut then, failure) = (Some(then), format!("{} failed on an internal error", label.to_string()));
        let poll = move || -> Option<Then> {
            let (result, failure) = (receiver.try_recv(), failure.clone());
            match result {
                Err(TryRecvError::Empty) => None,
                Ok(Some(result)) => then.take().map(|then| Box::new(|this: &mut Self| then(this, result)) as Then),
                _ => Some(Box::new(|this| this.warn(failure))),
            }
        };
        self.jobs.running.push(Job { label: label.to_string(), progress, poll: Box::new(poll) });
        self.ctx.request_repaint();
    }

    /// Runs `then` once no job is running, so that saves keep their order and none is cut off.
    pub(crate) fn when_idle(&mut self, then: impl FnOnce(&mut Self) + 'static) {
        if self.jobs.running.is_empty() && self.incoming.is_none() {
            then(self);
        } else {
            self.jobs.waiting.push(Box::new(then));
        }
    }

    pub(crate) fn finish_jobs(&mut self) {
        while self.jobs.running.is_empty() && self.incoming.is_none() && !self.jobs.waiting.is_empty() {
            self.jobs.waiting.remove(0)(self);
        }
        let mut ended = Vec::new();
        self.jobs.running.retain_mut(|job| (job.poll)().map(|then| ended.push(then)).is_none());
        for then in ended {
            then(self);
            self.ctx.request_repaint();
        }
    }

    /// Makes the keys that follow wait until the jobs have ended, as they are meant for what those bring.
    pub(crate) fn hold_keys_for(&mut self, longest: Duration) {
        self.jobs.holds_keys_until = Some(Instant::now() + longest);
    }

    pub(crate) fn holds_keys(&mut self) -> bool {
        if self.is_idle() {
            self.jobs.holds_keys_until = None;
        }
        self.jobs.holds_keys_until.is_some_and(|until| Instant::now() < until)
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.jobs.running.is_empty() && self.jobs.waiting.is_empty() && self.incoming.is_none()
    }

    pub fn is_busy(&self) -> bool {
        !self.is_idle() || self.is_reading_project()
    }
}
