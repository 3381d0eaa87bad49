//! Several versions of one document: comparing them, merging them, and getting them from git.

pub mod diff;
pub mod git;
pub mod merge;
