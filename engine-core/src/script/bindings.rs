//! The functions that scripts call. `docs/playing.md` lists them.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{Affine3A, Vec3};
use rhai::{Array, Dynamic, Engine, EvalAltResult, Map};

use super::guard::Guard;
use super::values::{from_script, number, to_script};
use crate::animation::Animator;
use crate::assets::AssetKind;
use crate::input::Input;
use crate::level::Transform;
use crate::reflect::{Field, Step, Value};
use crate::runtime::key_names::is_key;
use crate::runtime::{Entity, Game, overlaid};

/// What the functions that scripts call work on. The game is lent to it for the length of an update.
pub(super) struct Context {
    pub game: Game,
    pub input: Input,
    /// The level to switch to once every script has run.
    pub next_level: Option<String>,
}

pub(super) type Outcome<T> = Result<T, Box<EvalAltResult>>;
pub(super) type Shared = Rc<RefCell<Context>>;

pub(super) const GONE: &str = "the entity is gone; `.alive` tells beforehand";

/// Registers closures whose first parameter stands for the lent game.
macro_rules! with_game {
    ($engine:ident, $context:ident; $($how:ident $name:expr => |$game:ident $(, $argument:ident: $type:ty)*| $body:expr;)*) => {$({
        let context = $context.clone();
        $engine.$how($name, move |$($argument: $type),*| -> Outcome<_> {
            let $game = &mut context.borrow_mut().game;
            Ok($body)
        });
    })*};
}
pub(super) use with_game;

pub(super) fn register(engine: &mut Engine, context: &Shared, guard: &Guard) {
    vectors(engine);
    input(engine, context);
    entities(engine, context);
    placement(engine, context);
    components(engine, context);
    animation(engine, context);
    world(engine, context, guard.clone());
}

fn vectors(engine: &mut Engine) {
    engine.register_type_with_name::<Vec3>("Vec3");
    engine.register_fn("vec3", |x: Dynamic, y: Dynamic, z: Dynamic| -> Outcome<_> {
        Ok(Vec3::new(number(&x)?, number(&y)?, number(&z)?))
    });
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        engine.register_get(name, move |it: &mut Vec3| f64::from(it[axis]));
        engine.register_set(name, move |it: &mut Vec3, to: Dynamic| -> Outcome<()> {
            it[axis] = number(&to)?;
            Ok(())
        });
    }
    engine
        .register_fn("+", |a: Vec3, b: Vec3| a + b)
        .register_fn("-", |a: Vec3, b: Vec3| a - b)
        .register_fn("-", |a: Vec3| -a);
    engine.register_fn("==", |a: Vec3, b: Vec3| a == b).register_fn("!=", |a: Vec3, b: Vec3| a != b);
    engine.register_fn("*", |a: Vec3, by: f64| a * by as f32).register_fn("*", |a: Vec3, by: i64| a * by as f32);
    engine.register_fn("*", |by: f64, a: Vec3| a * by as f32).register_fn("*", |by: i64, a: Vec3| a * by as f32);
    engine.register_fn("/", |a: Vec3, by: f64| a / by as f32).register_fn("/", |a: Vec3, by: i64| a / by as f32);
    engine.register_fn("length", |a: Vec3| f64::from(a.length())).register_fn("normalized", Vec3::normalize_or_zero);
    engine.register_fn("dot", |a: Vec3, b: Vec3| f64::from(a.dot(b))).register_fn("cross", Vec3::cross);
    engine.register_fn("rotated", |a: Vec3, rotation: Vec3| {
        Transform { rotation, ..Transform::default() }.orientation() * a
    });
    engine.register_fn("to_string", |a: Vec3| a.to_string()).register_fn("to_debug", |a: Vec3| a.to_string());
    engine.register_fn("clamp", |it: Dynamic, least: Dynamic, most: Dynamic| -> Outcome<_> {
        Ok(f64::from(number(&it)?.max(number(&least)?).min(number(&most)?)))
    });
}

fn input(engine: &mut Engine, context: &Shared) {
    type Reading = fn(&Input, &str) -> Dynamic;
    let readings: [(&str, Reading); 4] = [
        ("held", |input, name| input.held(name).into()),
        ("pressed", |input, name| input.pressed(name).into()),
        ("released", |input, name| input.released(name).into()),
        ("axis", |input, name| f64::from(input.axis(name)).into()),
    ];
    for (function, read) in readings {
        let context = context.clone();
        engine.register_fn(function, move |name: &str| -> Outcome<_> {
            let input = &context.borrow().input;
            if !input.binds(name) && !is_key(name) {
                return Err(format!("project.ron binds no action or axis named `{name}`, nor is it a key").into());
            }
            Ok(read(input, name))
        });
    }
}

fn transform(game: &Game, entity: Entity) -> Outcome<Transform> {
    Ok(game.record(entity).ok_or(GONE)?.component().unwrap_or_default())
}

fn place(game: &Game, entity: Entity) -> Outcome<Affine3A> {
    Ok(game.world_from_local(entity).ok_or(GONE)?)
}

pub(super) fn animator(game: &mut Game, entity: Entity) -> Outcome<&mut Animator> {
    Ok(game.animator(entity).ok_or("the entity has no Animator that plays")?)
}

fn component<'a>(game: &'a Game, path: &str) -> Outcome<&'a Field> {
    let name = path.split('.').next().unwrap_or(path);
    let format = game.document().format();
    let known = format.components().find(|it| it.about.name == format.key_of(name));
    Ok(known.ok_or_else(|| format!("no component named `{name}` is built in or declared"))?)
}

/// A dotted path into `component`, as records hold that.
fn keyed_path(component: &Field, path: &str) -> String {
    let fields = path.find('.').map_or("", |dot| &path[dot..]);
    [component.about.name.as_str(), fields].concat()
}

fn get(game: &Game, entity: Entity, path: &str) -> Outcome<Dynamic> {
    let record = game.record(entity).ok_or(GONE)?;
    let own = component(game, path)?;
    match game.document().format().field(record, &keyed_path(own, path)) {
        Some((Some(field), value)) => Ok(to_script(game, &field.schema, &value)),
        _ if record.get(&own.about.name).is_none() => Ok(Dynamic::UNIT),
        _ => Err(format!("there is no field `{path}`").into()),
    }
}

/// A component that the entity lacks is added. A map sets only the fields that it holds.
fn set(game: &mut Game, entity: Entity, path: &str, given: &Dynamic) -> Outcome<()> {
    let format = game.document().format().clone();
    let own = component(game, path)?;
    let record = game.record(entity).ok_or(GONE)?;
    let record = record.with(&own.about.name, Some(own.value_in(record).clone()));
    let keyed = keyed_path(own, path);
    let field = format
        .field(&record, &keyed)
        .and_then(|(field, _)| field)
        .ok_or_else(|| format!("there is no field `{path}`"))?;
    let new = from_script(game, &field.schema, given).map_err(|cause| format!("{path}: {cause}"))?;
    let change = |old: &Value| overlaid(old, &new);
    let steps: Vec<_> = keyed.split('.').map(|name| Step::Field(name.into())).collect();
    if let Some(Value::Struct(edited)) = format.record().edited(&Value::Struct(record), &steps, &change) {
        game.change(entity, |_| edited);
    }
    Ok(())
}

/// An entity, or `()` for none.
pub(super) fn optional_entity(given: &Dynamic) -> Outcome<Option<Entity>> {
    match given.read_lock::<Entity>() {
        Some(entity) => Ok(Some(*entity)),
        None if given.is_unit() => Ok(None),
        None => Err(format!("expected an entity, not `{given}`").into()),
    }
}

fn set_parent(game: &mut Game, entity: Entity, parent: &Dynamic) -> Outcome<()> {
    if !game.set_parent(entity, optional_entity(parent)?) {
        return Err("that parent is gone, or would make a cycle".into());
    }
    Ok(())
}

fn set_position(game: &mut Game, entity: Entity, position: Vec3) -> Outcome<()> {
    if !game.set_position(entity, position) {
        return Err("the entity is gone, or the position is not finite".into());
    }
    Ok(())
}

fn set_parameter(game: &mut Game, entity: Entity, name: &str, given: &Dynamic) -> Outcome<()> {
    let animator = animator(game, entity)?;
    let place =
        animator.graph().parameter_number(name).ok_or_else(|| format!("its graph has no parameter `{name}`"))?;
    if animator.vector(place).is_some() {
        let vector = given.clone().try_cast::<Vec3>().filter(|vector| vector.is_finite());
        animator.set_vector_by_number(place, vector.ok_or_else(|| format!("`{name}` takes a finite vec3"))?);
    } else {
        animator.set_by_number(place, given.as_bool().map(f32::from).or_else(|_| number(given))?);
    }
    Ok(())
}

pub(super) fn listed(entities: impl IntoIterator<Item = Entity>) -> Array {
    entities.into_iter().map(Dynamic::from).collect()
}

fn entities(engine: &mut Engine, context: &Shared) {
    engine.register_type_with_name::<Entity>("Entity");
    engine.register_fn("==", |a: Entity, b: Entity| a == b).register_fn("!=", |a: Entity, b: Entity| a != b);
    engine.register_fn("==", |_: Entity, (): ()| false).register_fn("!=", |_: Entity, (): ()| true);
    with_game! { engine, context;
        register_get "alive" => |game, it: &mut Entity| game.is_alive(*it);
        register_get "name" => |game, it: &mut Entity| game.name(*it).ok_or(GONE)?.to_owned();
        register_fn "to_string" => |game, it: Entity| game.name(it).unwrap_or("a destroyed entity").to_owned();
        register_get "parent" => |game, it: &mut Entity| game.parent(*it).map_or(Dynamic::UNIT, Dynamic::from);
        register_set "parent" => |game, it: &mut Entity, to: Dynamic| set_parent(game, *it, &to)?;
        register_fn "destroy" => |game, it: Entity| { game.destroy(it); };
        register_get "children" => |game, it: &mut Entity| listed(game.children(*it));
    }
}

fn placement(engine: &mut Engine, context: &Shared) {
    with_game! { engine, context;
        register_get "position" => |game, it: &mut Entity| game.position(*it).ok_or(GONE)?;
        register_set "position" => |game, it: &mut Entity, to: Vec3| set_position(game, *it, to)?;
        register_get "rotation" => |game, it: &mut Entity| transform(game, *it)?.rotation;
        register_set "rotation" => |game, it: &mut Entity, to: Vec3| set(game, *it, "Transform.rotation", &Dynamic::from(to))?;
        register_get "scale" => |game, it: &mut Entity| transform(game, *it)?.scale;
        register_set "scale" => |game, it: &mut Entity, to: Vec3| set(game, *it, "Transform.scale", &Dynamic::from(to))?;
        register_fn "to_world" => |game, it: Entity, point: Vec3| place(game, it)?.transform_point3(point);
        register_fn "to_local" => |game, it: Entity, point: Vec3| place(game, it)?.inverse().transform_point3(point);
    }
}

fn components(engine: &mut Engine, context: &Shared) {
    with_game! { engine, context;
        register_fn "has" => |game, it: Entity, name: &str| game.record(it).is_some_and(|record| record.get(name).is_some());
        register_fn "get" => |game, it: Entity, path: &str| get(game, it, path)?;
        register_fn "set" => |game, it: Entity, path: &str, to: Dynamic| set(game, it, path, &to)?;
        register_fn "remove" => |game, it: Entity, name: &str| { game.change(it, |record| record.with(name, None)); };
    }
}

fn animation(engine: &mut Engine, context: &Shared) {
    with_game! { engine, context;
        register_fn "fire" => |game, it: Entity| game.fire(it);
        register_fn "set_parameter" => |game, it: Entity, name: &str, to: Dynamic| set_parameter(game, it, name, &to)?;
        register_get "state" => |game, it: &mut Entity| animator(game, *it)?.states().next().unwrap_or_default().to_owned();
        register_get "events" => |game, it: &mut Entity| animator(game, *it)?.events().map(|event| event.name.into()).collect::<Array>();
        register_get "root_motion" => |game, it: &mut Entity| animator(game, *it)?.root_motion().translation;
        register_get "root_turn" => |game, it: &mut Entity| f64::from(animator(game, *it)?.root_motion().turn.to_degrees());
    }
}

/// A ray's hit or a sphere's contact, as a map. The last field is its distance or its depth.
pub(super) fn touch(entity: Entity, point: Vec3, normal: Vec3, (name, length): (&str, f32)) -> Dynamic {
    let fields = [
        ("entity", Dynamic::from(entity)),
        ("point", Dynamic::from(point)),
        ("normal", Dynamic::from(normal)),
        (name, f64::from(length).into()),
    ];
    Map::from(fields.map(|(name, value)| (name.into(), value))).into()
}

/// Accepts all but an entity and what is below it.
fn other_than<'a>(game: &'a Game, ignored: &Dynamic) -> Outcome<impl Fn(Entity) -> bool + use<'a>> {
    let ignored = optional_entity(ignored)?;
    Ok(move |entity| ignored.is_none_or(|top| !game.is_within(entity, top)))
}

fn spawn_prefab(game: &mut Game, guard: &Guard, path: &str, at: Vec3) -> Outcome<Entity> {
    game.catalog().at(path).ok_or_else(|| format!("there is no level at {path}"))?;
    guard.allow_spawning()?;
    let before = game.document().len();
    let entity = game.spawn_prefab(path, Transform::at(at)).map_err(|problem| problem.to_string())?;
    guard.add_spawned(game.document().len() - before);
    Ok(entity)
}

fn world(engine: &mut Engine, context: &Shared, guard: Guard) {
    with_game! { engine, context;
        register_fn "time" => |game| game.time();
        register_fn "find" => |game, name: &str| game.find(name).map_or(Dynamic::UNIT, Dynamic::from);
        register_fn "find_all" => |game, name: &str| listed(game.having_key(&component(game, name)?.about.name));
        register_fn "spawn_prefab" => |game, path: &str, at: Vec3| spawn_prefab(game, &guard, path, at)?;
        register_fn "cast_ray" => |game, origin: Vec3, direction: Vec3, reach: Dynamic, ignored: Dynamic| {
            let hit = game.cast_ray(origin, direction, number(&reach)?, other_than(game, &ignored)?);
            hit.map_or(Dynamic::UNIT, |it| touch(it.entity, it.point, it.normal, ("distance", it.distance)))
        };
        register_fn "overlap_sphere" => |game, center: Vec3, radius: Dynamic, ignored: Dynamic| {
            let contacts = game.overlap_sphere(center, number(&radius)?, other_than(game, &ignored)?);
            contacts.into_iter().map(|it| touch(it.entity, it.point, it.normal, ("depth", it.depth))).collect::<Array>()
        };
        register_fn "overlap_box" => |game, center: Vec3, size: Vec3, ignored: Dynamic| {
            let world_from_box = Affine3A::from_translation(center) * Affine3A::from_scale(size);
            listed(game.overlap_box(world_from_box, other_than(game, &ignored)?))
        };
        register_fn "triggers_at" => |game, point: Vec3| listed(game.triggers_at(point));
        register_fn "triggers_in_sphere" => |game, center: Vec3, radius: Dynamic| {
            listed(game.triggers_in_sphere(center, number(&radius)?))
        };
        register_fn "triggers_in_box" => |game, center: Vec3, size: Vec3| {
            listed(game.triggers_in_box(Affine3A::from_translation(center) * Affine3A::from_scale(size)))
        };
    }
    let context = context.clone();
    engine.register_fn("load_level", move |path: &str| -> Outcome<()> {
        let context = &mut *context.borrow_mut();
        let level = context.game.catalog().at(path).filter(|entry| entry.kind == AssetKind::Level);
        context.next_level = Some(level.ok_or_else(|| format!("there is no level at {path}"))?.path.clone());
        Ok(())
    });
}
