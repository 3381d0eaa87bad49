//! Tells each of several readers what has changed since it last asked.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use rustc_hash::FxHashSet;

use crate::document::RecordId;

type Unread = Mutex<FxHashSet<RecordId>>;

/// One reader's place in the changes of [`Colliders`](super::Colliders). Dropping it ends their upkeep.
#[derive(Default)]
pub struct Feed(Arc<Unread>);

#[derive(Default)]
pub(super) struct Feeds(Mutex<Vec<Weak<Unread>>>);

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Feeds {
    pub fn publish(&self, changed: &[RecordId]) {
        let mut feeds = locked(&self.0);
        feeds.retain(|feed| feed.strong_count() > 0);
        for feed in feeds.iter().filter_map(Weak::upgrade) {
            locked(&feed).extend(changed);
        }
    }

    /// `None` for a feed that is new here, which is told of all changes from now on.
    pub fn take(&self, feed: &mut Feed) -> Option<Vec<RecordId>> {
        let mut feeds = locked(&self.0);
        if feeds.iter().any(|known| known.as_ptr() == Arc::as_ptr(&feed.0)) {
            return Some(std::mem::take(&mut *locked(&feed.0)).into_iter().collect());
        }
        *feed = Feed::default();
        feeds.push(Arc::downgrade(&feed.0));
        None
    }
}
