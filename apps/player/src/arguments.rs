//! The command line.

use std::path::PathBuf;

use clap::Parser;

use crate::quality::Quality;
use crate::start::Viewpoint;

/// Plays a Quintet level. A click captures the pointer, Esc frees it, and Ctrl+Q quits.
#[derive(Default, Parser)]
#[command(name = "quintet-play", version)]
pub struct Arguments {
    /// A level, or a project or a built folder to play its largest level
    #[arg(default_value = ".")]
    pub level: PathBuf,
    /// Start from this point of view, with its angles in degrees
    #[arg(long, value_name = "X,Y,Z,YAW,PITCH", value_parser = Viewpoint::parse, allow_hyphen_values = true)]
    pub from: Option<Viewpoint>,
    /// Start at the Player start that has this name or id, and not at the first
    #[arg(long, value_name = "NAME", conflicts_with = "from")]
    pub start: Option<String>,
    /// Start the walker from this point of view if the level has no Player start
    #[arg(long, value_name = "X,Y,Z,YAW,PITCH", value_parser = Viewpoint::parse, allow_hyphen_values = true)]
    pub or_from: Option<Viewpoint>,
    /// Have the walker begin by flying
    #[arg(long)]
    pub fly: bool,
    /// Add no walker: look through the level's first camera, or else fly
    #[arg(long, conflicts_with = "fly")]
    pub no_walker: bool,
    /// How well to draw
    #[arg(long, value_enum, default_value_t)]
    pub quality: Quality,
    /// Print an entity's position and rotation whenever they change
    #[arg(long, value_name = "NAME")]
    pub report: Vec<String>,
}
