//! Lets a system finish an entity's geometry on a worker thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError, mpsc};

use rustc_hash::FxHashMap;

use crate::document::RecordId;

/// What the scene asks of a [`Background`], whatever its types.
pub trait BackgroundWork {
    /// Whether some job has not been reported yet.
    fn is_busy(&self) -> bool;

    /// The entities that have a new result since the last call. With `waits`, it first waits for every job.
    fn take_finished(&mut self, waits: bool) -> Vec<RecordId>;
}

struct Entry<Input, Output> {
    /// Of the latest job. Its address tells that job from earlier ones.
    input: Arc<Input>,
    output: Option<Output>,
}

struct Finished<Input, Output> {
    id: RecordId,
    input: Arc<Input>,
    /// `None` if the job was skipped or has panicked.
    output: Option<Output>,
}

/// For each entity, the result of a slow function of some input.
pub struct Background<Input, Output> {
    entries: FxHashMap<RecordId, Entry<Input, Output>>,
    sender: mpsc::Sender<Finished<Input, Output>>,
    /// The mutex only makes the scene `Sync`. It is never locked.
    receiver: Mutex<mpsc::Receiver<Finished<Input, Output>>>,
    unreported: usize,
}

impl<Input, Output> Default for Background<Input, Output> {
    fn default() -> Self {
        let (sender, receiver) = mpsc::channel();
        Self { entries: FxHashMap::default(), sender, receiver: Mutex::new(receiver), unreported: 0 }
    }
}

impl<Input: PartialEq + Send + Sync + 'static, Output: Send + 'static> Background<Input, Output> {
    /// Starts `work`, unless the entity's last job had an equal input.
    ///
    /// Returns the entity's latest result, which is of an earlier input until the new job ends.
    pub fn request(
        &mut self,
        id: RecordId,
        input: Input,
        work: impl FnOnce(&Input) -> Output + Send + 'static,
    ) -> Option<&Output> {
        if self.entries.get(&id).is_none_or(|entry| *entry.input != input) {
            let input = Arc::new(input);
            let output = self.entries.remove(&id).and_then(|entry| entry.output);
            self.entries.insert(id, Entry { input: input.clone(), output });
            self.start(id, input, work);
        }
        self.entries.get(&id)?.output.as_ref()
    }

    fn start(&mut self, id: RecordId, input: Arc<Input>, work: impl FnOnce(&Input) -> Output + Send + 'static) {
        self.unreported += 1;
        let sender = self.sender.clone();
        let job = move || {
            // Once the entry has let go of the input, nobody wants the result.
            let is_wanted = Arc::strong_count(&input) > 1;
            // The panic hook reports the message. A result is sent all the same, or the scene would stay busy.
            let output = if is_wanted { catch_unwind(AssertUnwindSafe(|| work(&input))).ok() } else { None };
            _ = sender.send(Finished { id, input, output });
        };
        // A worker that waited for other workers could be waiting for itself.
        if rayon::current_thread_index().is_some() { job() } else { rayon::spawn(job) }
    }

    /// Drops an entity's result, and that of any job of its that is under way.
    pub fn forget(&mut self, id: RecordId) {
        self.entries.remove(&id);
    }
}

impl<Input, Output> BackgroundWork for Background<Input, Output> {
    fn is_busy(&self) -> bool {
        self.unreported > 0
    }

    fn take_finished(&mut self, waits: bool) -> Vec<RecordId> {
        let receiver = self.receiver.get_mut().unwrap_or_else(PoisonError::into_inner);
        let mut renewed = Vec::new();
        while self.unreported > 0 {
            let next = if waits { receiver.recv().ok() } else { receiver.try_recv().ok() };
            let Some(finished) = next else { break };
            self.unreported -= 1;
            if let Some(entry) = self.entries.get_mut(&finished.id)
                && Arc::ptr_eq(&entry.input, &finished.input)
            {
                entry.output = finished.output;
                renewed.push(finished.id);
            }
        }
        renewed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_that_panics_ends_and_the_next_one_runs() {
        let id = RecordId::default();
        let mut jobs = Background::default();
        let halve = |number: &u32| {
            assert!(number.is_multiple_of(2), "an odd number");
            number / 2
        };
        for (number, half) in [(4, Some(2)), (3, None), (8, Some(4))] {
            jobs.request(id, number, halve);
            assert_eq!(jobs.take_finished(true), [id]);
            assert!(!jobs.is_busy());
            assert_eq!(jobs.request(id, number, halve).copied(), half);
        }
    }
}
