//! Keeps a build up to date.

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use engine_core::Diagnostic;
use engine_core::assets::rescan_interval;

use super::builder::{Builder, Report};
use crate::outputs::Monitor;

/// A save is several events. They are taken together once they have stopped for this long.
const LULL: Duration = Duration::from_millis(50);
/// Events that never stop, as from a log file, hold a build back for this long at most.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// How often an idle watch asks whether it has been cancelled.
const CANCEL_CHECK: Duration = Duration::from_millis(100);

impl Builder {
    /// Builds now and after each change, until `monitor` cancels it.
    ///
    /// `tell` hears of the first build, and of each that writes something or has other problems than the one before.
    /// The only error is a folder that can never be built into.
    pub fn watch(
        &mut self,
        monitor: &dyn Monitor,
        mut tell: impl FnMut(&Result<Report, Vec<Diagnostic>>),
    ) -> Result<(), Diagnostic> {
        Self::check_folder(&self.root, &self.output)?;
        let (sender, hints) = mpsc::channel();
        let hint = sender.clone();
        let _events = crate::project::subscribe(&self.root, move || _ = hint.send(()));
        let mut last_problems = None;
        let mut idle_cost = Duration::ZERO;
        loop {
            let began = Instant::now();
            let result = self.build(monitor);
            if monitor.advance(0.0).is_err() {
                return Ok(());
            }
            let has_changes = result.as_ref().is_ok_and(Report::has_changes);
            let problems = Some(result.as_ref().map_or_else(Vec::clone, |report| report.warnings.clone()));
            if has_changes || problems != last_problems {
                tell(&result);
            } else {
                idle_cost = began.elapsed();
            }
            last_problems = problems;
            // The system says nothing of a link's target or of a share, so it also builds unprompted.
            if !wait_for_hints(&hints, rescan_interval(idle_cost), monitor) {
                return Ok(());
            }
        }
    }
}

/// Waits for a burst of hints to end, or else for `timeout`. Returns false if it is cancelled.
fn wait_for_hints(hints: &Receiver<()>, timeout: Duration, monitor: &dyn Monitor) -> bool {
    let began = Instant::now();
    while hints.recv_timeout(CANCEL_CHECK).is_err() {
        if monitor.advance(0.0).is_err() {
            return false;
        }
        if began.elapsed() >= timeout {
            return true;
        }
    }
    let began = Instant::now();
    while began.elapsed() < LONGEST_WAIT && hints.recv_timeout(LULL).is_ok() {}
    true
}
