//! The command that writes a whole project for a game.

use std::io::Write;
use std::path::PathBuf;

use authoring::build::{Builder, Report};
use authoring::project;
use engine_core::Diagnostic;
use engine_core::text::counted;

use crate::{Failure, report, say};

#[derive(clap::Args)]
pub struct Arguments {
    /// A project, or anything in one
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The folder to write, with manifest.json
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// Build again after each change, until it is stopped
    #[arg(long)]
    watch: bool,
    /// Print what was built, written and removed as JSON, on one line for each build
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(&self) -> Result<(), Failure> {
        self.dir.metadata().map_err(Diagnostic::io(&self.dir, "read"))?;
        let mut builder = Builder::new(&project::root_of(&self.dir)?, &self.output);
        if self.watch {
            return Ok(builder.watch(&|_| (), |result| self.tell(result))?);
        }
        let result = builder.build(&|_| ());
        self.tell(&result);
        result.map(drop).or(Err(Failure::Reported))
    }

    fn tell(&self, result: &Result<Report, Vec<Diagnostic>>) {
        match result {
            Ok(built) => {
                report(&built.warnings);
                if self.json {
                    say(to_json(built))
                } else {
                    say(format_args!("{}.", built.summary(self.output.display())))
                }
            }
            Err(errors) => {
                report(errors);
                _ = writeln!(std::io::stderr(), "The build failed with {}.", counted(errors.len(), "error"));
            }
        }
    }
}

fn to_json(report: &Report) -> serde_json::Value {
    let Report { assets, files, bytes, clips, built, written, removed, .. } = report;
    serde_json::json!({
        "assets": assets, "files": files, "bytes": bytes, "clips": clips.count, "clip_bytes": clips.bytes,
        "built": built, "written": written, "removed": removed,
    })
}
