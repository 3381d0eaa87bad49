//! The `quintet` command. It needs no window or display.

mod agent;
mod animate;
mod bake;
mod build;
mod codegen;
mod export;
mod font;
mod font_bake;
mod font_layout;
mod import;
mod info;
mod manage;
mod merge;
mod path;
mod render;
mod retarget;
mod versions;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use authoring::project;
use clap::{Parser, Subcommand};
use engine_core::Diagnostic;
use engine_core::assets::{self, Catalog};
use engine_core::document::Document;

/// Makes and inspects Quintet projects.
#[derive(Parser)]
#[command(name = "quintet", version, after_help = "Exit status: 0 done, 1 bad input or a conflict, 2 wrong usage.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Creates an empty project, or a copy of the demo
    New {
        dir: PathBuf,
        /// Start from the demo
        #[arg(long)]
        demo: bool,
    },
    /// Copies files or folders into a project, with what they refer to, and gives them handles
    Import(import::Arguments),
    /// Gives new files handles, and repairs moves and copies made by other programs
    Scan(manage::Scan),
    /// Lists a project's assets
    List(manage::List),
    /// Moves or renames an asset or a folder; references hold
    Move(manage::Move),
    /// Finds broken references, bad handles and values out of range, and changes nothing
    Check(manage::Check),
    /// Tells what an asset or a BMFont file holds
    Info(info::Arguments),
    /// Tells where a model's nodes are at one moment of a clip
    Pose(animate::Pose),
    /// Plays an animation graph, and tells its transitions, events and root motion
    Simulate(animate::Simulate),
    /// Writes a model with the clips of another, whatever the two rigs
    Retarget(retarget::Arguments),
    /// Draws an asset, framed and lit, or through one of its cameras
    Render(render::Arguments),
    /// Brings a level's baked reflection probes up to date
    Bake(bake::Arguments),
    /// Finds the way between two points of a level
    Path(path::Arguments),
    /// Writes an asset in a format that other programs read
    Export(export::Arguments),
    /// Writes a whole project as a game wants it, and rewrites only what has changed
    Build(build::Arguments),
    /// Writes C, C# or Rust types for the project's components, and constants for its animation graphs
    Codegen(codegen::Arguments),
    /// Tells what has changed between two versions of a document, by entity and field
    Diff(versions::Diff),
    /// Merges two versions of a document that came from one base
    Merge(merge::Arguments),
    /// Makes git merge and compare a project's documents with Quintet
    GitSetup {
        #[arg(default_value = ".")]
        dir: PathBuf,
    },
    /// Prints a shell's completions for this command
    Completions { shell: clap_complete::Shell },
    #[command(hide = true)]
    GitDiff {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<PathBuf>,
    },
    /// Slices or bakes a font
    #[command(subcommand)]
    Font(font::Command),
}

/// Why a command ends with status 1.
enum Failure {
    Problem(Diagnostic),
    /// The causes are on standard error already.
    Reported,
}

impl From<Diagnostic> for Failure {
    fn from(problem: Diagnostic) -> Self {
        Self::Problem(problem)
    }
}

pub fn main() -> ExitCode {
    let command = Arguments::parse().command;
    logging::start(&logging::user_folder(), "quintet");
    let result = match command {
        Command::New { dir, demo } => new(&dir, demo),
        Command::Import(arguments) => import::run(&arguments),
        Command::Scan(arguments) => arguments.run(),
        Command::List(arguments) => arguments.run(),
        Command::Move(arguments) => arguments.run(),
        Command::Check(arguments) => arguments.run(),
        Command::Info(arguments) => info::run(&arguments),
        Command::Pose(arguments) => arguments.run(),
        Command::Simulate(arguments) => arguments.run(),
        Command::Retarget(arguments) => retarget::run(&arguments),
        Command::Render(arguments) => render::run(&arguments),
        Command::Bake(arguments) => bake::run(&arguments),
        Command::Path(arguments) => arguments.run(),
        Command::Export(arguments) => export::run(&arguments),
        Command::Build(arguments) => arguments.run(),
        Command::Codegen(arguments) => arguments.run(),
        Command::Font(command) => command.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut <Arguments as clap::CommandFactory>::command(), "quintet", &mut script);
            say(String::from_utf8_lossy(&script));
            Ok(())
        }
        Command::Diff(arguments) => arguments.run(),
        Command::Merge(arguments) => arguments.run(),
        Command::GitSetup { dir } => versions::git_setup(&dir),
        Command::GitDiff { arguments } => versions::git_diff(&arguments),
    };
    if let Err(Failure::Problem(problem)) = &result {
        report([problem]);
    }
    if result.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn new(folder: &Path, is_demo: bool) -> Result<(), Failure> {
    if is_demo { project::create_demo(folder) } else { project::create(folder) }?;
    say(format_args!("Created {0}. Open it with: quintet-level {0}", folder.display()));
    Ok(())
}

/// Prints a result. A reader that has gone away, as `head` does, is no fault.
fn say(line: impl std::fmt::Display) {
    _ = writeln!(std::io::stdout(), "{line}");
}

fn report<'a>(problems: impl IntoIterator<Item = &'a Diagnostic>) {
    for problem in problems {
        _ = writeln!(std::io::stderr(), "{}: {problem}", problem.severity);
    }
}

/// A level with its prefabs filled in, and the assets of its project, if it lies in one. Writes nothing.
fn read_level(path: &Path) -> Result<(Document, Catalog), Diagnostic> {
    let sources = assets::Sources::for_project(path);
    let level = <engine_core::level::ResolvedLevel as assets::Load>::load(path, &sources)?;
    warn(&level.problems);
    Ok((level.document, Catalog::clone(&sources.catalog)))
}

/// Reports faults that the command can work around.
fn warn(problems: &[Diagnostic]) {
    for problem in problems {
        report([&Diagnostic { severity: engine_core::Severity::Warning, ..problem.clone() }]);
    }
}

/// The kind of asset that a file is. A BMFont file counts as a font.
fn kind_of(file: &Path) -> Option<assets::AssetKind> {
    match assets::AssetKind::of(file) {
        None if engine_core::font::bmfont::claims(file) => Some(assets::AssetKind::Font),
        kind => kind,
    }
}

fn unknown_kind(path: &Path) -> Diagnostic {
    engine_core::text::read_file(path).err().unwrap_or_else(|| {
        let kinds = assets::AssetKind::ALL.iter().flat_map(|kind| kind.suffixes());
        let endings = kinds.copied().collect::<Vec<_>>().join(" ");
        Diagnostic::error(path, format!("this is not an asset; their names end in one of {endings}"))
    })
}
