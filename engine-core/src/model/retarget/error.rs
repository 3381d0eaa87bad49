//! Why one skeleton's clips cannot play on another.

use std::fmt;

use crate::text::listed;

/// What each skeleton lacks. The source is the clip's own model, and the target is the character.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RetargetError {
    /// Bones, chains or joints, as a sentence would name them.
    pub missing_in_source: Vec<String>,
    /// Likewise.
    pub missing_in_target: Vec<String>,
    /// Other faults, such as a setting that names no joint.
    pub faults: Vec<String>,
}

impl fmt::Display for RetargetError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut causes = self.faults.clone();
        for (owner, missing) in
            [("the character", &self.missing_in_target), ("the clip's skeleton", &self.missing_in_source)]
        {
            // A list is cut short past twelve, and a humanoid has fourteen bones that it needs.
            let names = if missing.len() > 14 { listed(missing) } else { missing.join(", ") };
            if !missing.is_empty() {
                causes.push(format!("{owner} lacks {names}"));
            }
        }
        write!(formatter, "{}", causes.join("; "))
    }
}

impl std::error::Error for RetargetError {}
