//! Starts jobs, and runs their callbacks.

use engine_core::Diagnostic;

use crate::Workspace;
use crate::document::TabId;
use crate::services::jobs::{Claim, Job, Progress};

impl Workspace {
    /// Runs `work` on another thread, shown in the status bar, and `then` on this one with its result.
    ///
    /// It is for work that writes nothing, so it starts at once. If it is cancelled, `then` does not run.
    /// The tab in front stays there until then.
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
        if self.is_free(&claim) {
            then(self);
        } else {
            self.services.jobs.wait(claim, Box::new(then));
        }
    }

    pub(crate) fn is_free(&self, claim: &Claim) -> bool {
        self.services.jobs.is_free(claim) && self.window.incoming.is_none()
    }

    /// Runs `then` once no job is running. All that is asked for meanwhile waits behind it.
    pub(crate) fn when_idle(&mut self, then: impl FnOnce(&mut Self) + 'static) {
        self.when_free(Claim::Everything, then);
    }

    /// Runs `then`, the last step of quitting, once no job is left. The user can work on meanwhile.
    pub(crate) fn quit_after_jobs(&mut self, then: impl FnOnce(&mut Self) + 'static) {
        self.services.jobs.pending_quit = None;
        if self.is_idle() {
            then(self);
        } else {
            self.services.jobs.pending_quit = Some(Box::new(then));
        }
    }

    /// Reports why a job failed. A window that was to quit stays, so that this is read.
    pub(crate) fn report_failed_job(&mut self, problem: &Diagnostic) {
        self.services.jobs.pending_quit = None;
        self.report(problem);
    }

    /// Runs `then` with `tab` in front and its document free, unless it has been closed.
    ///
    /// It is for the answer to a dialog, since another tab may have come forward while that was open.
    pub(crate) fn in_tab(&mut self, tab: TabId, then: impl FnOnce(&mut Self) + 'static) {
        self.when_free(Claim::Document, move |this| {
            if this.tab.id == tab {
                return then(this);
            }
            let position = this.tabs().position(|other| other.id == tab);
            if let Some(position) = position {
                this.switch_to(position);
                this.in_tab(tab, then);
            }
        });
    }

    pub(crate) fn finish_jobs(&mut self) {
        while self.window.incoming.is_none()
            && let Some(then) = self.services.jobs.take_ready()
        {
            then(self);
        }
        for ending in self.services.jobs.take_ended() {
            self.services.jobs.begin_first_turn();
            match ending {
                Ok(then) => then(self),
                Err(message) => self.window.warn(message),
            }
            self.window.ctx.request_repaint();
        }
        self.services.jobs.end_turn();
        if self.is_idle()
            && let Some(then) = self.services.jobs.pending_quit.take()
        {
            then(self);
        }
    }

    pub(crate) fn holds_keys(&mut self) -> bool {
        if self.is_free(&Claim::Tabs) {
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
