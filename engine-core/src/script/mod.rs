//! Runs the `.rhai` files of a level's `Script` components.
//!
//! A script reaches the game and its input, and nothing else: no files, network or processes.

mod bindings;
mod guard;
mod memory;
#[cfg(feature = "navigation")]
mod paths;
#[cfg(feature = "physics")]
mod physics;
mod probes;
mod program;
mod timelines;
mod values;
#[cfg(feature = "physics")]
mod visitors;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::rc::Rc;
use std::sync::Arc;

use rhai::{CallFnOptions, Dynamic, Engine, EvalAltResult, Scope};

use self::bindings::Context;
use self::guard::{Budget, Guard, Usage};
pub use self::program::check;
use self::program::{Compiled, Program};
use crate::Diagnostic;
use crate::assets::AssetId;
use crate::input::Input;
use crate::runtime::{Entity, Game};

/// An engine that can reach no file and cannot block.
fn sandbox() -> Engine {
    let mut engine = Engine::new();
    engine.set_module_resolver(rhai::module_resolvers::DummyModuleResolver);
    engine.on_print(|text| _ = writeln!(std::io::stdout(), "{text}"));
    let refuse =
        || Err::<(), Box<EvalAltResult>>("a script cannot sleep; count the seconds that `update` is given".into());
    engine.register_fn("sleep", move |_: i64| refuse()).register_fn("sleep", move |_: f64| refuse());
    engine
}

/// A script on one entity.
struct Running {
    /// The version whose `start` has been called.
    started: Option<Rc<Compiled>>,
    this: Dynamic,
    usage: Usage,
    failure: Option<Diagnostic>,
    #[cfg(feature = "physics")]
    visitors: visitors::Visitors,
}

impl Running {
    fn new(entity: Entity) -> Self {
        let this = rhai::Map::from([("entity".into(), Dynamic::from(entity))]);
        Self {
            started: None,
            this: this.into(),
            usage: Usage::default(),
            failure: None,
            #[cfg(feature = "physics")]
            visitors: visitors::Visitors::default(),
        }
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
        timelines::register(&mut engine, &context);
        #[cfg(feature = "navigation")]
        paths::register(&mut engine, &context);
        #[cfg(feature = "physics")]
        physics::register(&mut engine, &context);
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
        let next_level = self.context.borrow_mut().next_level.take();
        if let Some(path) = next_level {
            errors.extend(game.load_level(path).err());
        }
        errors
    }

    /// The errors that are in force: of files that do not compile, and of scripts that have stopped.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.programs
            .values()
            .flat_map(Program::problems)
            .chain(self.running.values().flat_map(|running| &running.failure))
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

    /// Calls one entity's `start`, `on_enter` and `on_leave` if they are due, and its `update`. Returns the new error.
    fn run(&mut self, entity: Entity, script: AssetId, seconds: f32) -> Option<Diagnostic> {
        let program = self.programs.get_mut(&script)?;
        let compiled = program.compiled.as_ref()?;
        let constants = program.top_level.as_ref()?.as_ref().ok()?;
        if !self.context.borrow().game.is_alive(entity) {
            return None;
        }
        let running = self.running.entry(entity).or_insert_with(|| Running::new(entity));
        #[cfg(feature = "physics")]
        let visits = running.visitors.update(&self.context.borrow().game, entity);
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
        #[cfg(feature = "physics")]
        for (name, other) in visits {
            if result.is_ok() && compiled.has_function(name, 1) && self.context.borrow().game.is_alive(entity) {
                result = call(name, vec![Dynamic::from(other)]);
            }
        }
        // A pickup destroys itself as it is entered.
        if result.is_ok() && compiled.has_update && self.context.borrow().game.is_alive(entity) {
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
