//! A game's process, with only what the standard library has on every system.

use std::io::{self, PipeReader};
use std::process::{Child, Command, ExitStatus};

pub struct Process(Child);

impl Process {
    /// With its standard output and standard error as one stream.
    pub fn spawn(mut command: Command) -> io::Result<(Self, PipeReader)> {
        let (output, to_editor) = io::pipe()?;
        let game = command.stdout(to_editor.try_clone()?).stderr(to_editor).spawn()?;
        Ok((Self(game), output))
    }

    /// `None` while it runs.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.0.try_wait().ok().flatten()
    }

    /// There is no gentler way.
    pub fn ask_to_end(&mut self) {
        self.kill();
    }

    pub fn kill(&mut self) {
        _ = self.0.kill();
    }

    pub fn finish(mut self) -> Option<ExitStatus> {
        self.0.wait().ok()
    }
}
