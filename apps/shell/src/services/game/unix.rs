//! A game's process on Unix.
//!
//! It writes to a pseudo-terminal, since C's `printf` holds back what goes to a pipe or a file. A relay copies that to
//! the editor. The relay outlives the editor and then drops what comes, so the game never meets a closed output.

#![expect(unsafe_code, reason = "the standard library has no pseudo-terminals, and signals no process groups")]

use std::io::{self, PipeReader};
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::ptr::null_mut;

/// It shares the game's process group, and must still pass on what a game prints when that is asked to end.
const RELAY: &str = "trap '' TERM; cat; exec cat > /dev/null";

pub struct Process {
    game: Child,
    /// The leader of the group. It is waited for last, so that the group's id cannot pass to another process.
    relay: Child,
}

/// The end to read and the end to write.
fn terminal() -> io::Result<(OwnedFd, OwnedFd)> {
    let mut reading = 0;
    let mut writing = 0;
    // SAFETY: The first two pointers are valid, and the others may be null.
    if unsafe { libc::openpty(&raw mut reading, &raw mut writing, null_mut(), null_mut(), null_mut()) } != 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: Both have just been opened, and nothing else owns them.
    let (reading, writing) = unsafe { (OwnedFd::from_raw_fd(reading), OwnedFd::from_raw_fd(writing)) };
    // Unlike these two, their clones are not inherited by other programs.
    Ok((reading.try_clone()?, writing.try_clone()?))
}

fn pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    io::pipe().map(|(reading, writing)| (reading.into(), writing.into()))
}

impl Process {
    /// With its standard output and standard error as one stream.
    pub fn spawn(mut command: Command) -> io::Result<(Self, PipeReader)> {
        let (from_game, to_relay) = terminal().or_else(|_| pipe())?;
        let (output, to_editor) = io::pipe()?;
        command.stdout(to_relay.try_clone()?).stderr(to_relay).env("TERM", "dumb");
        let mut relay = Command::new("/bin/sh")
            .args(["-c", RELAY])
            .current_dir("/")
            .stdin(from_game)
            .stdout(to_editor)
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        match command.process_group(relay.id().cast_signed()).spawn() {
            Ok(game) => Ok((Self { game, relay }, output)),
            Err(error) => {
                // The relay ends once nothing can write to it.
                drop(command);
                std::thread::spawn(move || relay.wait());
                Err(error)
            }
        }
    }

    /// `None` while it runs.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.game.try_wait().ok().flatten()
    }

    /// It reaches what the command has started too, such as the game behind a script.
    fn signal_group(&self, signal: libc::c_int) {
        // SAFETY: It takes no pointer.
        unsafe { libc::killpg(self.relay.id().cast_signed(), signal) };
    }

    pub fn ask_to_end(&mut self) {
        self.signal_group(libc::SIGTERM);
    }

    pub fn kill(&mut self) {
        self.signal_group(libc::SIGKILL);
        // It may have left the group.
        _ = self.game.kill();
    }

    pub fn finish(mut self) -> Option<ExitStatus> {
        _ = self.relay.wait();
        self.game.wait().ok()
    }
}
