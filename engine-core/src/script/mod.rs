//! Runs the `.rhai` files of a level's `Script` components.
//!
//! A script reaches the game and its input, and nothing else: no files, network or processes.

mod bindings;
mod guard;
mod memory;
mod probes;
mod values;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rhai::{AST, CallFnOptions, Dynamic, Engine, EvalAltResult, Scope};

use self::guard::{Budget, Constants, Failure, Guard, Usage};
use crate::assets::{Asset, AssetId, Load, Sources};
use crate::input::Input;
use crate::runtime::{Entity, Game};
use crate::{Diagnostic, text};

struct Source(PathBuf, String);

impl Load for Source {
    fn load(path: &Path, _: &Sources) -> Result<Self, Diagnostic> {
        let bytes = if path.metadata().is_ok_and(|it| it.len() == 0) { Vec::new() } else { text::read_file(path)? };
        Ok(Self(path.to_owned(), text::decode(&bytes, path)?.into_owned()))
    }
}

fn sandbox() -> Engine {
    let mut engine = Engine::new();
    engine.set_module_resolver(rhai::module_resolvers::DummyModuleResolver);
    engine.on_print(|text| _ = writeln!(std::io::stdout(), "{text}"));
    let refuse =
        || Err::<(), Box<EvalAltResult>>("a script cannot sleep; count the seconds that `update` is given".into());
    engine.register_fn("sleep", move |_: i64| refuse()).register_fn("sleep", move |_: f64| refuse());
    engine
}

/// One version of a file.
struct Compiled {
    ast: AST,
    path: PathBuf,
    has_start: bool,
    has_update: bool,
}

impl Compiled {
    fn new(Source(path, text): &Source) -> Result<Self, Diagnostic> {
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

    fn diagnostic(&self, failure: Failure) -> Diagnostic {
        Diagnostic { line: failure.line, ..Diagnostic::error(&self.path, failure.cause) }
    }
}

/// Compiles a script, and runs none of it.
pub fn check(path: &Path) -> Result<(), Diagnostic> {
    Compiled::new(&Source::load(path, &Sources::default())?).map(drop)
}

/// What the functions that scripts call work on. The game is lent to it for the length of an update.
struct Context {
    game: Game,
    input: Input,
    next_level: Option<String>,
}

/// A file, and what all the entities that run it share.
struct Program {
    asset: Asset<Source>,
    seen: Option<Result<Arc<Source>, Diagnostic>>,
    /// The last version that compiled.
    compiled: Option<Rc<Compiled>>,
    /// Why the version that was last seen did not.
    fault: Option<Diagnostic>,
    /// What came of running the top level of `compiled`. `None` until that has been done.
    top_level: Option<Result<Constants, Diagnostic>>,
    constant_bytes: usize,
    budget: Budget,
}

impl Program {
    fn new(asset: Asset<Source>) -> Self {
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
    fn refresh(&mut self, game: &Game) -> Option<Diagnostic> {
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
    fn run_top_level(&mut self, engine: &Engine, guard: &Guard) -> Option<Diagnostic> {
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

    fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.fault.iter().chain(self.top_level.as_ref().and_then(|result| result.as_ref().err()))
    }
}

/// A script on one entity.
struct Running {
    /// The version whose `start` has been called.
    started: Option<Rc<Compiled>>,
    this: Dynamic,
    usage: Usage,
    failure: Option<Diagnostic>,
}

impl Running {
    fn new(entity: Entity) -> Self {
        let this = rhai::Map::from([("entity".into(), Dynamic::from(entity))]);
        Self { started: None, this: this.into(), usage: Usage::default(), failure: None }
    }
}

/// The scripts of a game's level, and what each remembers between steps.
pub struct Scripts {
    engine: Engine,
    guard: Guard,
    context: Rc<RefCell<Context>>,
    /// The loading of the level that the programs' top levels have seen.
    epoch: Option<u32>,
    programs: BTreeMap<AssetId, Program>,
    running: BTreeMap<Entity, Running>,
}

impl Default for Scripts {
    fn default() -> Self {
        let context = Rc::new(RefCell::new(Context {
            game: Game::over(Arc::default()),
            input: Input::default(),
            next_level: None,
        }));
        let mut engine = sandbox();
        let guard = Guard::install(&mut engine);
        bindings::register(&mut engine, &context, &guard);
        Self { engine, guard, context, epoch: None, programs: BTreeMap::new(), running: BTreeMap::new() }
    }
}

impl Scripts {
    /// Runs the top level and `start` of each script that is new or was saved, and then `update` in all. Returns the new
    /// errors. A script that fails is stopped, for that entity alone, until its file is saved.
    pub fn update(&mut self, game: &mut Game, input: &Input, seconds: f32) -> Vec<Diagnostic> {
        let scripted: BTreeMap<Entity, AssetId> = game.scripted().collect();
        self.running.retain(|entity, _| scripted.contains_key(entity));
        let mut errors = self.refresh_programs(game, scripted.values().copied().collect());
        let constant_bytes: usize = self.programs.values().map(|program| program.constant_bytes).sum();
        let running_bytes: usize = self.running.values().map(|running| running.usage.bytes()).sum();
        self.guard.set_bytes_held(constant_bytes + running_bytes);

        self.context.borrow_mut().input.clone_from(input);
        std::mem::swap(game, &mut self.context.borrow_mut().game);
        for program in self.programs.values_mut() {
            errors.extend(program.run_top_level(&self.engine, &self.guard));
        }
        for (entity, id) in scripted {
            errors.extend(self.run(entity, id, seconds));
        }
        std::mem::swap(game, &mut self.context.borrow_mut().game);
        errors.extend(self.context.borrow_mut().next_level.take().and_then(|path| game.load_level(path).err()));
        errors
    }

    /// The errors that are in force: of files that do not compile, and of scripts that have stopped.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.programs.values().flat_map(Program::problems).chain(self.running.values().flat_map(|it| &it.failure))
    }

    /// Gets the `used` files ready for a step. Returns the new errors.
    fn refresh_programs(&mut self, game: &mut Game, used: BTreeSet<AssetId>) -> Vec<Diagnostic> {
        let is_new_level = self.epoch.replace(game.epoch()) != Some(game.epoch());
        // One whose entities have all gone is kept, so that its top level does not run again for the next.
        self.programs.retain(|id, program| used.contains(id) || (!is_new_level && program.problems().count() == 0));
        let mut errors = Vec::new();
        for id in used {
            let program = self.programs.entry(id).or_insert_with(|| Program::new(game.load(id)));
            program.budget = Budget::default();
            // Its constants may name entities of the last level.
            if is_new_level {
                program.top_level = None;
            }
            errors.extend(program.refresh(game));
        }
        errors
    }

    /// Returns the new error.
    fn run(&mut self, entity: Entity, script: AssetId, seconds: f32) -> Option<Diagnostic> {
        let program = self.programs.get_mut(&script)?;
        let compiled = program.compiled.as_ref()?;
        let constants = program.top_level.as_ref()?.as_ref().ok()?;
        if !self.context.borrow().game.is_alive(entity) {
            return None;
        }
        let running = self.running.entry(entity).or_insert_with(|| Running::new(entity));
        let is_new = running.started.replace(compiled.clone()).is_none_or(|old| !Rc::ptr_eq(&old, compiled));
        if is_new {
            running.failure = None;
        }
        if running.failure.is_some() {
            return None;
        }
        let mut call = |name: &str, arguments: Vec<Dynamic>| {
            self.guard.watch(&mut program.budget, &mut running.usage, constants, || {
                let options = CallFnOptions::new().bind_this_ptr(&mut running.this).eval_ast(false);
                let scope = &mut Scope::new();
                self.engine.call_fn_with_options::<Dynamic>(options, scope, &compiled.ast, name, arguments).map(drop)
            })
        };
        let mut result = Ok(());
        if is_new && compiled.has_start {
            result = call("start", Vec::new());
        }
        if result.is_ok() && compiled.has_update {
            result = call("update", vec![f64::from(seconds).into()]);
        }
        let failure = result.err()?;
        if failure.is_out_of_memory {
            running.this = Running::new(entity).this;
        }
        running.failure = Some(compiled.diagnostic(failure).about(entity.id()));
        running.failure.clone()
    }
}
