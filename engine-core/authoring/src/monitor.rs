//! How slow work reports its progress, and learns that it has been cancelled.

use engine_core::Diagnostic;

/// The work is to stop, and to leave nothing behind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cancelled;

impl From<Cancelled> for Diagnostic {
    fn from(_: Cancelled) -> Self {
        Self::error("", "it was cancelled, so nothing was written")
    }
}

/// Follows an import, an export or a bake.
pub trait Monitor: Sync {
    /// Takes the share of the work that is done, from 0 to 1.
    fn advance(&self, share: f32) -> Result<(), Cancelled>;

    /// Called just before the first file takes its place. Once it has succeeded, the work cannot be cancelled.
    fn commit(&self) -> Result<(), Cancelled>;
}

/// A function is told the share, and never cancels.
impl<F: Fn(f32) + Sync> Monitor for F {
    fn advance(&self, share: f32) -> Result<(), Cancelled> {
        self(share);
        Ok(())
    }

    fn commit(&self) -> Result<(), Cancelled> {
        Ok(())
    }
}

/// The part of the work between two shares.
#[derive(Clone, Copy)]
pub(crate) struct Phase {
    pub from: f32,
    pub to: f32,
}

impl Phase {
    /// The share of all the work, once `done` of this phase's `count` items are done.
    pub fn share(self, done: usize, count: usize) -> f32 {
        self.from + (self.to - self.from) * done as f32 / count.max(1) as f32
    }
}
