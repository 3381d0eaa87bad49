//! A level's navigation meshes: as JSON, as tiles for Detour, or as OBJ to look at.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_core::Diagnostic;
use engine_core::assets::AssetKind;
use engine_core::navigation::navmesh::{DetourFile, Link, NavGraph, PlainPolygon};
use engine_core::navigation::{AgentSettings, LevelNavigation, entity_of};
use engine_core::text::counted;
use serde_json::{Value as Json, json};

use super::numbers::{number, numbers};
use crate::outputs::{Maker, Monitor, Outputs, Phase};

/// How every JSON export of ours starts.
const JSON_SIGNATURE: &str = r#"{"kind":"navigation","generator":"Quintet","#;
/// The first line of an OBJ export, before the level's title.
const OBJ_SIGNATURE: &str = "# Quintet navigation of ";
const BUILDING: Phase = Phase { from: 0.3, to: 1.0 };

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Json,
    Detour,
    Obj,
}

impl Form {
    pub fn of(ending: &str) -> Option<Self> {
        match ending {
            ".nav.json" => Some(Self::Json),
            ".navmesh" => Some(Self::Detour),
            ".nav.obj" => Some(Self::Obj),
            _ => None,
        }
    }
}

/// An export whose files are claimed.
pub struct Export<'a> {
    level: &'a Path,
    form: Form,
    agents: Vec<AgentSettings>,
    outputs: Outputs,
    /// One file, or for Detour one for each agent.
    files: Vec<PathBuf>,
}

impl<'a> Export<'a> {
    pub fn claim(level: &'a Path, out: &Path, form: Form, agents: Vec<AgentSettings>) -> Result<Self, Diagnostic> {
        let mut outputs = Outputs::made_from([level.to_owned()]);
        outputs.claim(out, || maker(out, level))?;
        let mut files = vec![out.to_owned()];
        if form == Form::Detour {
            for agent in agents.iter().skip(1) {
                let ending = format!("{}.navmesh", plain_name(agent));
                files.push(outputs.claim_companion(out, &ending, |file| maker(file, level) == Maker::Quintet));
            }
        }
        Ok(Self { level, form, agents, outputs, files })
    }

    /// Builds each agent's mesh and writes the files. Returns warnings.
    pub fn write(self, navigation: &LevelNavigation, monitor: &dyn Monitor) -> Result<Vec<Diagnostic>, Diagnostic> {
        let mut warnings = Vec::new();
        let mut meshes = Vec::new();
        for (number, agent) in self.agents.iter().enumerate() {
            let [from, to] = [number, number + 1].map(|done| BUILDING.share(done, self.agents.len()));
            monitor.advance(from)?;
            let built = navigation
                .build_with(agent, &|tiles| monitor.advance(Phase { from, to }.share(tiles.done, tiles.total)).is_ok());
            // A build that was cancelled has failed too, and this tells which it was.
            monitor.advance(to)?;
            let built = built?;
            for warning in built.warnings {
                if !warnings.contains(&warning) {
                    warnings.push(warning);
                }
            }
            if built.graph.mesh().polygon_count() == 0 {
                let cause = format!("{} has nowhere to stand, so its mesh is empty", agent.described());
                warnings.push(Diagnostic::warning(self.level, cause));
            }
            meshes.push((agent, built.graph));
        }
        let contents = match self.form {
            Form::Json => vec![to_json(&meshes)],
            Form::Obj => vec![to_obj(self.level, &meshes)],
            Form::Detour => to_detour(self.level, &meshes, &mut warnings)?,
        };
        monitor.commit()?;
        self.outputs.write(&Vec::from_iter(self.files.into_iter().zip(contents)))?;
        Ok(warnings)
    }
}

pub type AgentGraph<'a> = (&'a AgentSettings, Arc<NavGraph>);

fn maker(file: &Path, level: &Path) -> Maker {
    // An export may be larger than the files that Quintet opens.
    let bytes = if file.is_file() { std::fs::read(file).unwrap_or_default() } else { Vec::new() };
    if bytes.starts_with(JSON_SIGNATURE.as_bytes()) || DetourFile::is_own(&bytes) {
        return Maker::Quintet;
    }
    let first_line = bytes.split(|byte| *byte == b'\n').next().unwrap_or_default();
    match String::from_utf8_lossy(first_line).trim_end().strip_prefix(OBJ_SIGNATURE) {
        Some(title) => Maker::of_titles(title, level),
        None => Maker::Foreign,
    }
}

/// An agent's name as part of a file's name, or as an OBJ object's.
pub fn plain_name(agent: &AgentSettings) -> String {
    let name = if agent.name.is_empty() { "agent" } else { &agent.name };
    name.replace(|character: char| !character.is_alphanumeric() && character != '-', "_")
}

pub fn to_detour(
    level: &Path,
    meshes: &[AgentGraph],
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Vec<u8>>, Diagnostic> {
    let mut contents = Vec::new();
    for (agent, graph) in meshes {
        let file = graph.to_detour().map_err(|error| Diagnostic::error(level, agent.refusal(&error)))?;
        if let Some(&first) = file.overlong_links.first() {
            let cause = format!(
                "{} of {} left out, since Detour joins only tiles that touch; keep links under {:.1} m. One starts at {:.1}",
                counted(file.overlong_links.len(), "link"),
                agent.described(),
                graph.mesh().settings().tile_size(),
                graph.links()[first].from.position,
            );
            warnings.push(Diagnostic::warning(level, cause));
        }
        contents.push(file.bytes);
    }
    Ok(contents)
}

pub fn to_json(meshes: &[AgentGraph]) -> Vec<u8> {
    let agents: Json = meshes.iter().map(|(agent, graph)| agent_json(agent, graph)).collect();
    format!("{JSON_SIGNATURE}\"version\":1,\"agents\":{agents}}}\n").into_bytes()
}

fn agent_json(agent: &AgentSettings, graph: &NavGraph) -> Json {
    let mesh = graph.to_polygons();
    let polygon_json = |polygon: &PlainPolygon| {
        json!({
            "vertices": polygon.vertices,
            "neighbours": polygon.neighbours,
            "triangles": polygon.triangles,
            "cost": number(polygon.cost),
            "island": polygon.island,
        })
    };
    let link_json = |link: &Link| {
        json!({
            "kind": link.travel.name(),
            "from": numbers(link.from.position.to_array()),
            "to": numbers(link.to.position.to_array()),
            "from_polygon": graph.mesh().polygon_index(link.from.polygon),
            "to_polygon": graph.mesh().polygon_index(link.to.polygon),
            "two_way": link.two_way,
            "cost": number(link.cost),
            "entity": link.owner.map(|owner| entity_of(owner).to_string()),
        })
    };
    json!({
        "name": agent.name,
        "radius": number(agent.radius),
        "height": number(agent.height),
        "step_height": number(agent.step_height),
        "max_slope": number(agent.max_slope),
        "vertices": Json::from_iter(mesh.vertices.iter().map(|vertex| numbers(vertex.to_array()))),
        "polygons": Json::from_iter(mesh.polygons.iter().map(polygon_json)),
        "links": Json::from_iter(graph.links().iter().map(link_json)),
    })
}

/// An object for each agent, with its surface as triangles and its links as lines.
fn to_obj(level: &Path, meshes: &[AgentGraph]) -> Vec<u8> {
    let mut text = format!("{OBJ_SIGNATURE}{}\n", AssetKind::title(&level.to_string_lossy()).replace('\n', " "));
    let mut first = 1;
    for (agent, graph) in meshes {
        let mesh = graph.to_polygons();
        _ = writeln!(text, "o {}", plain_name(agent));
        let ends = graph.links().iter().flat_map(|link| [link.from.position, link.to.position]);
        for vertex in mesh.vertices.iter().copied().chain(ends) {
            _ = writeln!(text, "v {} {} {}", vertex.x, vertex.y, vertex.z);
        }
        for triangle in mesh.polygons.iter().flat_map(|polygon| &polygon.triangles) {
            let [a, b, c] = triangle.map(|vertex| first + vertex as usize);
            _ = writeln!(text, "f {a} {b} {c}");
        }
        first += mesh.vertices.len();
        for _link in graph.links() {
            _ = writeln!(text, "l {first} {}", first + 1);
            first += 2;
        }
    }
    text.into_bytes()
}
