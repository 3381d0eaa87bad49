//! Brushes in files, and what the scene makes of them.

mod cuts;
mod decals;
mod faces;
mod files;
mod incremental;
mod stage;
