//! Follows a project on a thread of its own. Events from the system are only hints: each leads to a scan.
//! It also scans now and then unprompted, since a watch can succeed and stay silent.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use engine_core::assets::{is_hidden, rescan_interval};
use notify::Watcher as _;

use super::{Index, Scanner};

/// Changes are looked at after this long without another, or after the longest wait.
const LULL: Duration = Duration::from_millis(60);
const LONGEST_WAIT: Duration = Duration::from_millis(400);
/// Repairs wait longer, so that a copy or a checkout under way is not mistaken for files without handles.
const CALM: Duration = Duration::from_millis(350);
/// A lock of git's that has lain there this long was left by a crash.
const STALE_LOCK: Duration = Duration::from_secs(60);

/// It returns a function that sends its result back, which is called once the new index has been published.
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
        let (messages, inbox) = mpsc::channel();
        let (outbox, indexes) = mpsc::channel();
        let root = root.to_owned();
        let hints = messages.clone();
        std::thread::spawn(move || {
            let _events = subscribe(&root, move || _ = hints.send(Message::Hint));
            let mut last = None;
            follow(&root, &inbox, |index| {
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

    /// Has the project scanned soon, without waiting for the system to report a change.
    pub fn rescan(&self) {
        _ = self.messages.send(Message::Hint);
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

/// Calls `hint` whenever the system reports a change in the project, until the result is dropped.
pub(crate) fn subscribe(root: &Path, hint: impl Fn() + Send + 'static) -> Option<notify::RecommendedWatcher> {
    let base = root.to_owned();
    let is_hidden = move |path: &PathBuf| path.strip_prefix(&base).is_ok_and(is_hidden);
    let on_event = move |event: notify::Result<notify::Event>| {
        let is_harmless = event.is_ok_and(|event| {
            event.kind.is_access() || (!event.paths.is_empty() && event.paths.iter().all(&is_hidden))
        });
        if !is_harmless {
            hint();
        }
    };
    let mut watcher = notify::recommended_watcher(on_event).ok()?;
    watcher.watch(root, notify::RecursiveMode::Recursive).ok()?;
    Some(watcher)
}

/// A repair, or while git is changing files only a survey. Returns the index, and whether a repair is still owed.
fn repair_unless_git_is_busy(scanner: &mut Scanner, known: &Index) -> (Index, bool) {
    if is_git_busy(&scanner.root, known) {
        let mut index = scanner.survey();
        index.choices.clone_from(&known.choices);
        (index, true)
    } else {
        (scanner.repair().0, false)
    }
}

fn follow(root: &Path, inbox: &Receiver<Message>, mut publish: impl FnMut(Index)) {
    let mut scanner = Scanner::new(root);
    let (mut settled, mut owes_repair) = repair_unless_git_is_busy(&mut scanner, &Index::default());
    publish(settled.clone());
    // When the oldest change not yet looked at came.
    let mut unseen_since = None::<Instant>;
    let mut survey_cost = Duration::ZERO;
    loop {
        let wait = match (unseen_since, owes_repair) {
            (Some(_), _) => LULL,
            (None, true) => CALM,
            (None, false) => rescan_interval(survey_cost),
        };
        match inbox.recv_timeout(wait) {
            Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return,
            Ok(Message::Work(work)) => {
                let reply = work(&mut scanner);
                settled = scanner.repair().0;
                publish(settled.clone());
                reply();
                continue;
            }
            Ok(Message::Hint) if unseen_since.get_or_insert_with(Instant::now).elapsed() < LONGEST_WAIT => continue,
            Ok(Message::Hint) | Err(RecvTimeoutError::Timeout) => {}
        }
        if unseen_since.take().is_none() && owes_repair {
            (settled, owes_repair) = repair_unless_git_is_busy(&mut scanner, &settled);
            publish(settled.clone());
            continue;
        }
        let began = Instant::now();
        let mut index = scanner.survey();
        survey_cost = began.elapsed();
        index.choices.clone_from(&settled.choices);
        owes_repair |= index.files != settled.files || index.handles != settled.handles || index.facts != settled.facts;
        if owes_repair {
            publish(index);
        }
    }
}

/// Where git keeps the repository whose working tree is `folder`. In a worktree or a submodule, `.git` is a file that
/// names the place.
fn git_folder(folder: &Path) -> PathBuf {
    let own = folder.join(".git");
    let text = if own.is_file() { engine_core::text::read_file(&own).unwrap_or_default() } else { Vec::new() };
    String::from_utf8_lossy(&text).strip_prefix("gitdir:").map_or(own, |place| folder.join(place.trim()))
}

/// Whether git is changing a working tree that holds the project, or one inside it.
fn is_git_busy(root: &Path, index: &Index) -> bool {
    let is_locked = |folder: &Path| {
        let modified = git_folder(folder).join("index.lock").metadata().and_then(|it| it.modified());
        // A server's clock may be ahead of ours.
        modified.is_ok_and(|time| time.elapsed().unwrap_or_else(|ahead| ahead.duration()) < STALE_LOCK)
    };
    let mut inner = index.files.iter().filter(|(_, file)| file.is_folder);
    root.ancestors().any(is_locked) || inner.any(|(path, _)| is_locked(&root.join(path)))
}
