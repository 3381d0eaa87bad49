//! Follows a project on a thread of its own. Events from the system are only hints: each leads to a scan.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use notify::Watcher as _;

use super::{Index, Scanner};

/// Changes are looked at after this long without another, or after the longest wait.
const LULL: Duration = Duration::from_millis(60);
const LONGEST_WAIT: Duration = Duration::from_millis(400);
/// Repairs wait longer, so that a copy or a checkout under way is not mistaken for files without handles.
const CALM: Duration = Duration::from_millis(350);
/// Where the system gives no events.
const POLL: Duration = Duration::from_millis(700);

/// It returns what hands over its result.
type Work = Box<dyn FnOnce(&mut Scanner) -> Box<dyn FnOnce()> + Send>;

enum Message {
    Hint,
    Work(Work),
    Stop,
}

/// Has work done on a watcher's thread, from any other.
#[derive(Clone)]
pub struct Remote(Sender<Message>);

pub struct Watcher {
    messages: Sender<Message>,
    indexes: Receiver<Arc<Index>>,
}

impl Watcher {
    /// `wake` is called on the watcher's thread when [`Self::latest`] has news.
    pub fn start(root: &Path, wake: impl Fn() + Send + 'static) -> Self {
        let ((messages, inbox), (outbox, indexes)) = (mpsc::channel(), mpsc::channel());
        let (root, hints) = (root.to_owned(), messages.clone());
        std::thread::spawn(move || {
            let (events, mut last) = (subscribe(&root, hints), None);
            follow(&root, &inbox, events.is_none(), |index| {
                if last.as_deref() != Some(&index) {
                    _ = outbox.send(Arc::clone(last.insert(Arc::new(index))));
                    wake();
                }
            });
        });
        Self { messages, indexes }
    }

    /// The project as it is now, if that differs from the last call's.
    pub fn latest(&self) -> Option<Arc<Index>> {
        self.indexes.try_iter().last()
    }

    pub fn remote(&self) -> Remote {
        Remote(self.messages.clone())
    }
}

impl Remote {
    /// Runs `work` between scans and waits until [`Watcher::latest`] shows its effect. `None` if the watcher is gone.
    pub fn run<T: Send + 'static>(&self, work: impl FnOnce(&mut Scanner) -> T + Send + 'static) -> Option<T> {
        let (reply, result) = mpsc::channel();
        _ = self.0.send(Message::Work(Box::new(move |scanner| {
            let result = work(scanner);
            Box::new(move || _ = reply.send(result))
        })));
        result.recv().ok()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.messages.send(Message::Stop);
    }
}

fn subscribe(root: &Path, hints: Sender<Message>) -> Option<notify::RecommendedWatcher> {
    let base = root.to_owned();
    let is_hidden = move |path: &PathBuf| {
        path.strip_prefix(&base).is_ok_and(|inside| inside.iter().any(|name| name.as_encoded_bytes().starts_with(b".")))
    };
    let on_event = move |event: notify::Result<notify::Event>| {
        if !event.is_ok_and(|event| {
            event.kind.is_access() || (!event.paths.is_empty() && event.paths.iter().all(&is_hidden))
        }) {
            _ = hints.send(Message::Hint);
        }
    };
    let mut watcher = notify::recommended_watcher(on_event).ok()?;
    watcher.watch(root, notify::RecursiveMode::Recursive).ok().map(|()| watcher)
}

fn follow(root: &Path, inbox: &Receiver<Message>, polls: bool, mut publish: impl FnMut(Index)) {
    let mut scanner = Scanner::new(root);
    let mut settled = scanner.repair().0;
    publish(settled.clone());
    // When the oldest change not yet looked at came, and whether a repair is owed.
    let (mut unseen_since, mut owes_repair) = (None::<Instant>, false);
    loop {
        let wait = match (unseen_since, owes_repair) {
            (Some(_), _) => LULL,
            (None, true) => CALM,
            (None, false) => {
                if polls {
                    POLL
                } else {
                    Duration::MAX
                }
            }
        };
        let is_quiet = match inbox.recv_timeout(wait) {
            Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return,
            Ok(Message::Work(work)) => {
                let reply = work(&mut scanner);
                settled = scanner.repair().0;
                publish(settled.clone());
                reply();
                continue;
            }
            Ok(Message::Hint) if unseen_since.get_or_insert_with(Instant::now).elapsed() < LONGEST_WAIT => continue,
            Ok(Message::Hint) => false,
            Err(RecvTimeoutError::Timeout) => true,
        };
        if unseen_since.take().is_none() && owes_repair && is_quiet && !is_git_busy(root) {
            (settled, owes_repair) = (scanner.repair().0, false);
            publish(settled.clone());
        } else {
            let mut index = scanner.survey();
            index.choices.clone_from(&settled.choices);
            owes_repair |= (&index.files, &index.handles) != (&settled.files, &settled.handles);
            if owes_repair {
                publish(index);
            }
        }
    }
}

/// A lock that has lain there for a minute was left by a crash.
fn is_git_busy(root: &Path) -> bool {
    let age = |folder: &Path| folder.join(".git/index.lock").metadata().ok()?.modified().ok()?.elapsed().ok();
    root.ancestors().find_map(age).is_some_and(|age| age < Duration::from_secs(60))
}
