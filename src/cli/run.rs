//! `wanderlab run`: the window's systems, with no window.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use clap::Args;
use serde_json::json;

use super::arguments::{SceneArgs, ThreadArgs, ticks};
use super::messages::{CliError, tell};
use super::progress::ProgressLine;
use crate::files::error::SceneError;
use crate::files::{Disk, csv};
use crate::scene::{OutputRole, SceneFile};
use crate::sim::animation::SpriteAnim;
use crate::sim::body::{self, BodyId, KindId};
use crate::sim::motion::{Heading, Position, Velocity};
use crate::sim::replay::Stage;
use crate::sim::simulation::Simulation;

const DEFAULT_TICKS: u32 = 600;

#[derive(Args)]
pub struct RunOptions {
    #[command(flatten)]
    scene: SceneArgs,
    /// How many steps to take [default: a recording's length, or 600]
    #[arg(long, value_name = "N", value_parser = ticks)]
    ticks: Option<u32>,

    #[command(flatten)]
    threads: ThreadArgs,
    /// Write a row for each body at each tick to this file, or to standard output for `-`
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write only every Kth tick, and the last
    #[arg(long, value_name = "K", requires = "csv", value_parser = clap::value_parser!(u32).range(1..))]
    every: Option<u32>,
    /// Write the scene, with the --set values in it, to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print the final tick, count of bodies, hash, score and goal as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(options: &RunOptions) -> Result<(), CliError> {
    let scene = options.scene.open()?;
    let to_stdout = options.csv.as_deref() == Some(Path::new("-"));
    let file_error = |error: io::Error| match &options.csv {
        Some(path) if !to_stdout => SceneError::new(
            path.display(),
            format!("cannot write it: {error}; choose another place"),
        )
        .into(),
        _ => CliError::Output(error),
    };
    let mut outputs = Vec::new();
    outputs.extend(
        options
            .save
            .as_deref()
            .map(|path| (path, OutputRole::Scene)),
    );
    outputs.extend(
        options
            .csv
            .as_deref()
            .filter(|_| !to_stdout)
            .map(|path| (path, OutputRole::Other)),
    );
    scene.origin.check_outputs(&outputs, &scene.sources)?;
    if let Some(path) = &options.save {
        scene.save(path)?;
    }
    let sink: Option<Box<dyn Write>> = match &options.csv {
        Some(_) if to_stdout => Some(Box::new(io::stdout().lock())),
        Some(path) => Some(Box::new(Disk::create(path).map_err(file_error)?)),
        None => None,
    };

    options.threads.start();
    let simulation = simulate(&scene, options, sink.map(BufWriter::new)).map_err(file_error)?;
    if let Some(overrun) = simulation.overrun() {
        return Err(SceneError::new(
            &scene.origin.name,
            format!("at tick {}, {overrun}", simulation.tick()),
        )
        .into());
    }

    let ticks = simulation.tick();
    let bodies = body::count(&simulation.world);
    let goal = simulation.outcome().map(|outcome| outcome.word());
    if options.json {
        let mut summary = json!({ "ticks": ticks, "bodies": bodies, "hash": format!("{:016x}", simulation.hash()) });
        if let Some(goal) = goal {
            summary["goal"] = goal.into();
        }
        if let Some(score) = simulation.score() {
            summary["score"] = score.into();
        }
        writeln!(io::stdout(), "{summary}")?;
    } else if !to_stdout {
        let score = simulation
            .score()
            .map(|score| format!(", score {score}"))
            .unwrap_or_default();
        let goal = goal
            .map(|goal| format!(", goal {goal}"))
            .unwrap_or_default();
        writeln!(
            io::stdout(),
            "{ticks} ticks, {bodies} bodies, hash {:016x}{score}{goal}",
            simulation.hash()
        )?;
    }
    Ok(())
}

fn simulate(
    scene: &SceneFile,
    options: &RunOptions,
    mut csv: Option<impl Write>,
) -> io::Result<Simulation> {
    let last = options
        .ticks
        .or(scene.recording.as_ref().map(|recording| recording.ticks))
        .unwrap_or(DEFAULT_TICKS);
    let rows_on_screen =
        options.csv.as_deref() == Some(Path::new("-")) && io::stdout().is_terminal();
    let mut progress = ProgressLine::new(!rows_on_screen);
    let mut simulation = Simulation::new(&scene.setup());
    if let Some(csv) = &mut csv {
        writeln!(csv, "tick,time,id,kind,x,y,vx,vy,heading,frame")?;
    }
    for tick in 0..=last {
        if tick > 0 {
            simulation.step();
        }
        if simulation.overrun().is_some() {
            break;
        }
        if let Some(csv) = csv
            .as_mut()
            .filter(|_| tick % options.every.unwrap_or(1) == 0 || tick == last)
        {
            write_rows(csv, &mut simulation.world, tick, scene.tick_rate())?;
        }
        let replayed = scene
            .recording
            .as_ref()
            .filter(|recording| recording.ticks == tick);
        if let Some(warning) = replayed.and_then(|recording| recording.warning(simulation.hash())) {
            tell("warning", warning);
        }
        progress.show(|| {
            format!(
                "tick {tick} of {last} ({}%)",
                u64::from(tick) * 100 / u64::from(last.max(1))
            )
        });
    }
    csv.map_or(Ok(()), |mut csv| csv.flush())?;
    Ok(simulation)
}

#[derive(QueryData)]
struct CsvRow {
    id: &'static BodyId,
    kind: &'static KindId,
    position: &'static Position,
    velocity: &'static Velocity,
    heading: &'static Heading,
    sprite: Option<&'static SpriteAnim>,
}

fn write_rows(
    out: &mut impl Write,
    world: &mut World,
    tick: u32,
    tick_rate: f64,
) -> io::Result<()> {
    let mut query = world.query::<CsvRow>();
    let mut bodies: Vec<_> = query.iter(world).collect();
    bodies.sort_unstable_by_key(|body| *body.id);
    let kinds = &world.resource::<Stage>().kinds;
    let mut names = vec![String::new(); kinds.next_id().index()];
    kinds
        .iter()
        .for_each(|(id, kind)| names[id.index()] = csv::text(&kind.name));

    let when = format!("{tick},{}", f64::from(tick) / tick_rate);
    for CsvRowItem {
        id,
        kind,
        position,
        velocity,
        heading,
        sprite,
    } in bodies
    {
        // Adding zero turns -0 into 0.
        let at = position.0 + 0.0;
        let velocity = velocity.0 + 0.0;
        write!(
            out,
            "{when},{},{},{},{},{},{},{},",
            id.0,
            names[kind.index()],
            at.x,
            at.y,
            velocity.x,
            velocity.y,
            heading.0
        )?;
        sprite.map_or(Ok(()), |sprite| write!(out, "{}", sprite.frame()))?;
        writeln!(out)?;
    }
    Ok(())
}
