//! The passes that work on the whole picture.

pub mod bloom;
pub mod occlusion;
pub mod resolve;
pub mod tone_mapping;
