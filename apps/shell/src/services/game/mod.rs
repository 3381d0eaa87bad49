//! The game that Play has started: a process of its own, whose output is collected and which can be stopped.

pub(crate) mod consent;
mod output;
#[cfg(not(unix))]
mod portable;
pub(crate) mod request;
#[cfg(unix)]
mod unix;

use std::ffi::OsString;
use std::io::{self, PipeReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use engine_core::text;

pub(crate) use self::output::Output;
#[cfg(not(unix))]
use self::portable::Process;
use self::request::PlayRequest;
#[cfg(unix)]
use self::unix::Process;

/// How long a game has to end by itself once it is asked to.
const GRACE: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(30);
/// A game may print in each of its frames, and the window need not draw as often.
const REPAINT_DELAY: Duration = Duration::from_millis(100);

/// A command that is ready to run.
pub struct Launch {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    pub folder: PathBuf,
}

impl Launch {
    /// On one line, with quotes where an argument needs them to be seen as one.
    fn shown(&self) -> String {
        let words = std::iter::once(self.program.as_os_str()).chain(self.arguments.iter().map(OsString::as_os_str));
        let quoted = |word: String| if word.is_empty() || word.contains(' ') { format!("\"{word}\"") } else { word };
        words.map(|word| quoted(text::visible(&word.to_string_lossy()))).collect::<Vec<_>>().join(" ")
    }
}

/// What the window and a run's threads share.
#[derive(Default)]
pub struct RunState {
    pub output: Output,
    /// Set once the program that was started has ended.
    pub status: Option<ExitStatus>,
    pub stop_asked_at: Option<Instant>,
    /// All that the program started has let go of the output too.
    pub is_over: bool,
}

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<RunState>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, RunState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One run of a game. Dropping it leaves the game running.
pub struct GameRun {
    pub command: String,
    /// The window has dealt with how it ended.
    pub is_end_known: bool,
    shared: Shared,
}

impl GameRun {
    pub fn start(launch: &Launch, ctx: &egui::Context) -> io::Result<Self> {
        let mut command = Command::new(located(&launch.program, &launch.folder));
        command.args(&launch.arguments).current_dir(&launch.folder).stdin(Stdio::null());
        let (process, output) = Process::spawn(command)?;
        let shared = Shared::default();
        let reader = std::thread::spawn({
            let shared = shared.clone();
            let ctx = ctx.clone();
            move || collect(output, &shared, &ctx)
        });
        std::thread::spawn({
            let shared = shared.clone();
            let ctx = ctx.clone();
            move || supervise(process, &reader, &shared, &ctx)
        });
        Ok(Self { command: launch.shown(), is_end_known: false, shared })
    }

    pub fn state(&self) -> MutexGuard<'_, RunState> {
        self.shared.lock()
    }

    pub fn is_over(&self) -> bool {
        self.state().is_over
    }

    /// It returns at once. A game that does not end by itself is soon killed.
    pub fn stop(&self) {
        let mut state = self.state();
        if !state.is_over {
            state.stop_asked_at.get_or_insert_with(Instant::now);
        }
    }
}

/// A name alone is left for `PATH` to find. Systems differ on which folder any other path would start from.
fn located(program: &Path, folder: &Path) -> PathBuf {
    if program.components().count() > 1 { folder.join(program) } else { program.to_owned() }
}

fn collect(mut output: PipeReader, shared: &Shared, ctx: &egui::Context) {
    let mut buffer = [0; 16 * 1024];
    loop {
        match output.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => return,
            Ok(length) => shared.lock().output.append(&buffer[..length]),
        }
        ctx.request_repaint_after(REPAINT_DELAY);
    }
}

fn supervise(mut process: Process, reader: &JoinHandle<()>, shared: &Shared, ctx: &egui::Context) {
    let mut was_asked = false;
    let mut was_killed = false;
    loop {
        let status = process.status();
        let mut state = shared.lock();
        if state.status != status {
            state.status = status;
            ctx.request_repaint();
        }
        if was_killed || (status.is_some() && reader.is_finished()) {
            break;
        }
        match state.stop_asked_at {
            Some(_) if !was_asked => {
                process.ask_to_end();
                was_asked = true;
            }
            Some(time) if time.elapsed() > GRACE => {
                process.kill();
                was_killed = true;
            }
            _ => {}
        }
        drop(state);
        std::thread::sleep(POLL_INTERVAL);
    }
    let status = process.finish();
    let mut state = shared.lock();
    state.status = status;
    state.is_over = true;
    drop(state);
    ctx.request_repaint();
}

impl RunState {
    /// In a few words.
    pub fn summary(&self) -> String {
        match (self.stop_asked_at, self.status) {
            (Some(_), _) if self.is_over => "Stopped".to_owned(),
            (Some(_), _) => "Stopping…".to_owned(),
            (None, None) if self.is_over => "Ended".to_owned(),
            (None, None) => "Running".to_owned(),
            (None, Some(status)) => match status.code() {
                Some(code) => format!("Ended with status {code}"),
                None => format!("Ended by {}", status.to_string().replace("signal:", "signal")),
            },
        }
    }

    pub fn has_failed(&self) -> bool {
        self.stop_asked_at.is_none() && self.status.is_some_and(|status| !status.success())
    }
}

/// A window plays one game at a time.
#[derive(Default)]
pub struct Games {
    /// The latest run, which may be over.
    pub current: Option<GameRun>,
    /// Starts once that is over.
    pub next: Option<Launch>,
    /// The level's file, and where it was played from.
    pub last_played: Option<(PathBuf, PlayRequest)>,
}
