//! The commands that play clips and graphs.

use std::path::PathBuf;
use std::sync::Arc;

use authoring::outputs::{Maker, Outputs};
use authoring::simulation::{Playback, Setting, Simulation};
use engine_core::animation::components::ParameterKind;
use engine_core::animation::{Graph, Trace};
use engine_core::assets::{Load, Sources};
use engine_core::model::Model;
use engine_core::{Diagnostic, Severity};
use serde_json::{Map, Value, json};

use crate::{Failure, report, say, warn};

const MAX_TICKS: f64 = 1e8;
const MAX_TRACED_TICKS: f64 = 5e6;

fn number(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|number: &f64| number.abs() < 1e30).ok_or_else(|| "expected a number".to_owned())
}

fn span(text: &str) -> Result<f64, String> {
    number(text).ok().filter(|number| *number >= 0.0).ok_or_else(|| "expected a number that is not negative".to_owned())
}

fn rate(text: &str) -> Result<f64, String> {
    number(text).ok().filter(|rate| *rate > 0.0).ok_or_else(|| "expected a number above zero".to_owned())
}

#[derive(clap::Args)]
pub struct Pose {
    model: PathBuf,
    #[arg(long, value_name = "INDEX_OR_NAME")]
    clip: String,
    /// It is clamped to the clip, not looped
    #[arg(long, value_name = "SECONDS", value_parser = number, allow_negative_numbers = true)]
    time: f64,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Pose {
    pub fn run(&self) -> Result<(), Failure> {
        let model = Model::load(&self.model, &Sources::for_file(&self.model).untextured())?;
        warn(&model.warnings);
        let by_index = self.clip.parse().ok().and_then(|index: usize| model.clips.get(index));
        let clip = by_index.or_else(|| model.clips.iter().find(|clip| clip.name == self.clip)).ok_or_else(|| {
            let names: Vec<_> = model.clips.iter().map(|clip| clip.name.as_str()).collect();
            let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            Diagnostic::error(&self.model, format!("it has no clip \"{}\"; it has {names}", self.clip))
        })?;
        let mut pose = model.rest_pose();
        clip.apply(self.time as f32, &mut pose);
        let bounds = model.posed(&pose).exact_bounds(&glam::Affine3A::IDENTITY);
        let placed = model.model_from_nodes(&pose);
        let nodes = model
            .nodes
            .iter()
            .zip(placed)
            .map(|(node, placed)| {
                (Some(&node.given_name).filter(|name| !name.is_empty()), placed.translation.to_array())
            })
            .enumerate();
        if self.json {
            let nodes: Map<_, _> = nodes
                .map(|(index, (name, position))| (index.to_string(), json!({ "name": name, "position": position })))
                .collect();
            say(format_args!("{:#}", json!({ "bounds": crate::info::corners(bounds), "nodes": nodes })));
        } else {
            for (index, (name, [x, y, z])) in nodes {
                say(format_args!("{index:>4}  {x:>9.4} {y:>9.4} {z:>9.4}  {}", name.map_or("", String::as_str)));
            }
        }
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct Simulate {
    graph: PathBuf,
    #[arg(long, value_name = "S", value_parser = span)]
    seconds: f64,
    /// Ticks a second
    #[arg(long, value_name = "HZ", default_value = "60", value_parser = rate)]
    rate: f64,
    /// Sets a parameter at a time, as in 0.5:forward=2, 1:jump=true or 2:target=0,1.5,3
    #[arg(long, value_name = "TIME:NAME=VALUE", value_parser = setting)]
    set: Vec<(f64, String, Setting)>,
    /// The character's seed, for its random pickers
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    /// Also give this curve's value after each tick
    #[arg(long, value_name = "NAME")]
    curve: Vec<String>,
    /// Also write a trace, which the animation editor can rewind
    #[arg(long, value_name = "NAME.trace.ron")]
    trace: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn setting(text: &str) -> Result<(f64, String, Setting), String> {
    let (time, (name, value)) = text
        .split_once(':')
        .and_then(|(time, rest)| Some((time, rest.rsplit_once('=')?)))
        .ok_or("expected TIME:NAME=VALUE")?;
    Ok((span(time)?, name.to_owned(), value_of(value)?))
}

fn value_of(text: &str) -> Result<Setting, String> {
    if let Ok(is_on) = text.parse::<bool>() {
        return Ok(Setting::Number(is_on.into()));
    }
    let numbers: Vec<f64> = text.split(',').map(|part| number(part.trim())).collect::<Result<_, _>>()?;
    match numbers[..] {
        [number] => Ok(Setting::Number(number)),
        [x, y, z] => Ok(Setting::Vector(glam::dvec3(x, y, z).as_vec3())),
        _ => Err("expected one number, or X,Y,Z".to_owned()),
    }
}

impl Simulate {
    pub fn run(&self) -> Result<(), Failure> {
        let graph = Arc::new(Graph::load(&self.graph, &Sources::for_project(&self.graph).untextured())?);
        report(&graph.problems);
        if graph.problems.iter().any(|problem| problem.severity == Severity::Error) {
            return Err(Failure::Reported);
        }
        self.check_arguments(&graph)?;
        let mut outputs = Outputs::made_from([self.graph.clone()]);
        if let Some(file) = &self.trace {
            outputs.claim(file, || if Trace::read(file).is_ok() { Maker::Quintet } else { Maker::Unknown })?;
        }
        let simulation = Simulation {
            seconds: self.seconds,
            rate: self.rate,
            settings: self.set.clone(),
            is_traced: self.trace.is_some(),
            seed: self.seed,
            curves: self.curve.clone(),
        };
        let played = simulation.play(graph).map_err(|cause| Diagnostic::error(&self.graph, cause))?;
        if let Some((file, trace)) = self.trace.clone().zip(played.trace.as_ref()) {
            outputs.write(&[(file, trace.to_ron().into_bytes())])?;
        }
        if self.json {
            say(format_args!("{:#}", played.to_json()));
        } else {
            print_timeline(&played);
            say(format_args!("root motion: {:.3} m", played.travel.translation));
        }
        Ok(())
    }

    fn check_arguments(&self, graph: &Graph) -> Result<(), Diagnostic> {
        let names: Vec<_> = graph.parameters().map(|(_, name, _)| name).collect();
        if let Some((_, name, _)) = self.set.iter().find(|(_, name, _)| !names.contains(&name.as_str())) {
            let cause = format!("it has no parameter \"{name}\"; it has: {}", names.join(", "));
            return Err(Diagnostic::error(&self.graph, cause));
        }
        for (_, name, value) in &self.set {
            let is_vector =
                graph.parameters().any(|(_, own, kind)| own == name && matches!(kind, ParameterKind::Vector { .. }));
            if is_vector != matches!(value, Setting::Vector(_)) {
                let wanted = if is_vector { "X,Y,Z" } else { "one number" };
                return Err(Diagnostic::error(&self.graph, format!("its parameter \"{name}\" takes {wanted}")));
            }
        }
        let max_ticks = if self.trace.is_some() { MAX_TRACED_TICKS } else { MAX_TICKS };
        if self.seconds * self.rate > max_ticks {
            return Err(Diagnostic::error(&self.graph, format!("that would be over {max_ticks} ticks")));
        }
        Ok(())
    }
}

fn print_timeline(played: &Playback) {
    let text = |entry: &Value, key: &str| entry[key].as_str().unwrap_or_default().to_owned();
    let time = |entry: &Value| entry["time"].as_f64().unwrap_or_default();
    let mut lines = Vec::new();
    for transition in &played.transitions {
        lines.push((time(transition), format!("{} → {}", text(transition, "from"), text(transition, "to"))));
    }
    for event in &played.events {
        let mut line = format!("event {}", text(event, "name"));
        if event.get("duration").is_some() {
            line += " begins";
        }
        for payload in ["text", "numbers"].into_iter().filter_map(|key| event.get(key)) {
            line += &format!(" {payload}");
        }
        lines.push((time(event), line));
    }
    for end in &played.ends {
        let how = if end["interrupted"] == true { "is interrupted" } else { "ends" };
        lines.push((time(end), format!("event {} {how}", text(end, "name"))));
    }
    for (name, samples) in &played.curves {
        lines.extend(samples.iter().map(|(time, value)| (*time, format!("curve {name} = {value}"))));
    }
    lines.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (time, line) in lines {
        say(format_args!("{time:>8.3} s  {line}"));
    }
}
