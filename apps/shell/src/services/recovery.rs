//! How far the search for work that a crash left behind has come.

use std::time::Instant;

use authoring::recovery::Subject;

#[derive(Default)]
pub struct Recovery {
    pub written: Option<Instant>,
    pub has_looked: bool,
    /// The user asked for one file, so that stays in front.
    pub was_given_file: bool,
    /// Those that the user has been told of, or that could not be opened.
    pub passed_over: Vec<Subject>,
}

impl Recovery {
    pub fn look_again(&mut self) {
        self.has_looked = false;
    }
}
