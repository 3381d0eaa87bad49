//! Starts jobs, and runs their callbacks.

use crate::Workspace;
use crate::services::jobs::{Claim, Job, Progress};

impl Workspace {
    /// Runs `work` on another thread, shown in the status bar, and `then` on this one with its result.
    ///
    /// It is for work that writes nothing, so it starts at once. If it is cancelled, `then` does not run.
    pub fn spawn<T: Send + 'static>(
        &mut self,
        label: impl ToString,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        self.services.jobs.start(Job::reading(label, Claim::Nothing), work, then);
    }

    /// As [`Self::spawn`], for any job. It starts once no other has what it claims.
    pub fn queue_job<T: Send + 'static>(
        &mut self,
        job: Job,
        work: impl FnOnce(&Progress) -> T + Send + 'static,
        then: impl FnOnce(&mut Self, T) + 'static,
    ) {
        self.when_free(job.claim.clone(), |this| this.services.jobs.start(job, work, then));
    }

    /// Runs `then` once no job has `claim`, so that writes to one file keep their order.
    pub(crate) fn when_free(&mut self, claim: Claim, then: impl FnOnce(&mut Self) + 'static) {
        if self.services.jobs.is_free(&claim) && self.window.incoming.is_none() {
            then(self);
        } else {
            self.services.jobs.wait(claim, Box::new(then));
        }
    }

    /// Runs `then` once no job is running.
    pub(crate) fn when_idle(&mut self, then: impl FnOnce(&mut Self) + 'static) {
        self.when_free(Claim::Everything, then);
    }

    pub(crate) fn finish_jobs(&mut self) {
        while self.window.incoming.is_none()
            && let Some(then) = self.services.jobs.take_ready()
        {
            then(self);
        }
        for ending in self.services.jobs.take_ended() {
            match ending {
                Ok(then) => then(self),
                Err(message) => self.window.warn(message),
            }
            self.window.ctx.request_repaint();
        }
    }

    pub(crate) fn holds_keys(&mut self) -> bool {
        if self.is_idle() {
            self.services.jobs.release_keys();
        }
        self.services.jobs.holds_keys()
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.services.jobs.is_empty() && self.window.incoming.is_none()
    }

    pub fn is_busy(&self) -> bool {
        !self.is_idle() || self.project.is_reading()
    }
}
