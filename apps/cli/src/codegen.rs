//! The command that writes types and constants for a game's own code.

use std::path::PathBuf;

use authoring::codegen::{self, Language, Target};
use authoring::project;
use clap::error::ErrorKind;
use engine_core::Diagnostic;
use engine_core::text::counted;

use crate::{Failure, report, say};

#[derive(clap::Args)]
pub struct Arguments {
    /// A project, or a folder in one
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Without it, the output's ending decides
    #[arg(long, value_parser = Language::ALL.map(Language::name))]
    lang: Option<String>,
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The prefix of every name in C, in place of game; the namespace in C#, in place of GameData
    #[arg(long, value_name = "NAME")]
    namespace: Option<String>,
}

impl Arguments {
    fn target(&self) -> Result<Target, String> {
        let language = match &self.lang {
            Some(name) => Language::ALL.into_iter().find(|language| language.name() == name),
            None => Language::of_file(&self.output),
        };
        let language = language.ok_or("give --lang, or end the file's name in .h, .cs or .rs")?;
        Target::new(language, self.namespace.as_deref()).map_err(|cause| format!("bad --namespace: {cause}"))
    }

    pub fn run(&self) -> Result<(), Failure> {
        let target = match self.target() {
            Ok(target) => target,
            Err(cause) => clap::Error::raw(ErrorKind::InvalidValue, format!("{cause}\n")).exit(),
        };
        self.dir.metadata().map_err(Diagnostic::io(&self.dir, "open"))?;
        let generated = codegen::generate(&project::root_of(&self.dir)?, &target).map_err(|problems| {
            report(&problems);
            Failure::Reported
        })?;
        report(&generated.warnings);
        let file = self.output.display();
        if generated.write(&self.output, &|_| ())? {
            let components = counted(generated.component_count, "component");
            say(format_args!("Wrote {file}: {components} and {}", counted(generated.graph_count, "graph")));
        } else {
            say(format_args!("{file} is up to date"));
        }
        Ok(())
    }
}
