//! A script's file: loading it, compiling it and running its top level.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rhai::{AST, Engine};

use super::guard::{Budget, Constants, Failure, Guard, Usage};
use super::{memory, probes};
use crate::assets::{Asset, Load, Sources};
use crate::runtime::Game;
use crate::{Diagnostic, text};

pub(super) struct Source {
    path: PathBuf,
    text: String,
}

impl Load for Source {
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        let files = sources.files();
        let path = &sources.catalog.stored_file(path);
        let bytes = if files.is_empty_file(path) { Vec::new() } else { text::read_file_from(files, path)? };
        Ok(Self { path: path.to_owned(), text: text::decode(&bytes, path)?.into_owned() })
    }
}

/// One version of a file.
pub(super) struct Compiled {
    pub ast: AST,
    path: PathBuf,
    pub has_start: bool,
    pub has_update: bool,
}

impl Compiled {
    fn new(Source { path, text }: &Source) -> Result<Self, Diagnostic> {
        let ast = probes::compile(text)
            .map_err(|error| Diagnostic { line: error.1.line(), ..Diagnostic::error(path, error.0) })?;
        for function in ast.iter_functions() {
            let cause = match (function.name, function.params.len()) {
                ("start", 1..) => "it should be `fn start()`",
                ("update", 0 | 2..) => "it should be `fn update(seconds)`",
                _ => continue,
            };
            let line = text.lines().position(|line| line.contains(&format!("fn {}", function.name)));
            return Err(Diagnostic { line: line.map(|at| at + 1), ..Diagnostic::error(path, cause) });
        }
        let has = |name: &str| ast.iter_functions().any(|function| function.name == name);
        Ok(Self { has_start: has("start"), has_update: has("update"), ast, path: path.clone() })
    }

    #[cfg(feature = "physics")]
    pub fn has_function(&self, name: &str, parameters: usize) -> bool {
        self.ast.iter_functions().any(|function| function.name == name && function.params.len() == parameters)
    }

    pub fn diagnostic(&self, failure: Failure) -> Diagnostic {
        Diagnostic { line: failure.line, ..Diagnostic::error(&self.path, failure.cause) }
    }
}

/// Compiles a script, and runs none of it.
pub fn check(path: &Path) -> Result<(), Diagnostic> {
    Compiled::new(&Source::load(path, &Sources::default())?).map(drop)
}

/// A file, and what all the entities that run it share.
pub(super) struct Program {
    asset: Asset<Source>,
    /// The last version of the file that was looked at, or why it did not load.
    seen: Option<Result<Arc<Source>, Diagnostic>>,
    /// The last version that compiled.
    pub compiled: Option<Rc<Compiled>>,
    /// Why the version in `seen` did not compile.
    fault: Option<Diagnostic>,
    /// What came of running the top level of `compiled`. `None` until that has been done.
    pub top_level: Option<Result<Constants, Diagnostic>>,
    pub constant_bytes: usize,
    pub budget: Budget,
}

impl Program {
    pub fn new(asset: Asset<Source>) -> Self {
        Self {
            asset,
            seen: None,
            compiled: None,
            fault: None,
            top_level: None,
            constant_bytes: 0,
            budget: Budget::default(),
        }
    }

    /// Compiles the file if it has changed. Returns the new error.
    pub fn refresh(&mut self, game: &Game) -> Option<Diagnostic> {
        let id = self.asset.id();
        let now = match self.asset.problem() {
            Some(problem) if game.catalog().entry(id).is_some() => Err(problem),
            Some(_) => Err(game.document().missing(&id.into(), game.catalog())),
            None => Ok(self.asset.get()?),
        };
        if self.seen.as_ref().is_some_and(|seen| seen.as_ref().map(Arc::as_ptr) == now.as_ref().map(Arc::as_ptr)) {
            return None;
        }
        self.seen = Some(now.clone());
        match now.and_then(|source| Compiled::new(&source)) {
            Ok(compiled) => {
                self.compiled = Some(Rc::new(compiled));
                self.top_level = None;
                self.fault = None;
            }
            Err(fault) => self.fault = Some(fault),
        }
        self.fault.clone()
    }

    /// Runs the statements outside its functions, unless that has been done. Returns the new error.
    pub fn run_top_level(&mut self, engine: &Engine, guard: &Guard) -> Option<Diagnostic> {
        if self.top_level.is_some() {
            return None;
        }
        let compiled = self.compiled.as_ref()?;
        let constants = Constants::default();
        let mut usage = Usage::default();
        let ran = guard.watch(&mut self.budget, &mut usage, &constants, || engine.run_ast(&compiled.ast));
        let result = ran.map_err(|failure| compiled.diagnostic(failure)).and_then(|()| {
            memory::size_of_all(constants.borrow().values()).map_err(|cause| Diagnostic::error(&compiled.path, cause))
        });
        self.constant_bytes = result.clone().unwrap_or(0);
        self.top_level = Some(result.clone().map(|_| constants));
        result.err()
    }

    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.fault.iter().chain(self.top_level.as_ref().and_then(|result| result.as_ref().err()))
    }
}
