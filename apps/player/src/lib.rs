//! The player: a small game on `engine-core` and `viewport` alone, and a model for your own.

mod camera;
mod picture;
mod session;
mod window;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

/// Plays a Quintet level. A click captures the pointer, Esc frees it, and Ctrl+Q quits.
#[derive(Parser)]
#[command(name = "quintet-play", version)]
struct Arguments {
    /// A level, or a project to play its largest level
    #[arg(default_value = ".")]
    level: PathBuf,
    /// Start from this point of view, with its angles in degrees
    #[arg(long, value_name = "X,Y,Z,YAW,PITCH", value_parser = camera::StartPoint::parse, allow_hyphen_values = true)]
    from: Option<camera::StartPoint>,
    /// Print an entity's position and rotation whenever they change
    #[arg(long, value_name = "NAME")]
    report: Vec<String>,
}

/// Runs the player with the arguments of this process.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    logging::start(&logging::user_folder(), "quintet-play");
    let session = session::Session::start(arguments).map_err(|problem| problem.to_string());
    if let Err(cause) = session.and_then(window::run) {
        eprintln!("error: {cause}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
