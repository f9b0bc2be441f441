//! `samehit render`.

mod canvas;
mod overlay;
mod space;
mod trace;

use std::ops::ControlFlow;
use std::path::Path;

use overlay::Overlay;
use samehit::robot::{Checker, LinkFrame, Part, Robot};
use samehit::{Aabb, Collider, Geometry, HeapScene, Id, Shape, SharedShape, Vec3, Wide};
use samehit_cook::{Error, Number, Result, extension};
use space::{Camera, Extent, V};
use trace::Tracer;

use crate::arguments::Render;
use crate::json::Json;
use crate::world::World;
use crate::{lines, output, query, robot, simulate};

pub fn run(arguments: &Render) -> Result<()> {
    if !["png", ""].contains(&extension(&arguments.output).as_str()) {
        return Err(Error::new("the picture is a PNG; name it .png").in_file(&arguments.output));
    }
    let (mut world, colliding) = load(arguments)?;
    let has_robot = colliding.is_some();
    let mut overlay = Overlay::new()?;
    if let Some(path) = &arguments.queries {
        let is_standard_input = path == Path::new("-");
        world.shapes.inputs.push(if is_standard_input {
            "/dev/stdin".into()
        } else {
            path.clone()
        });
        let mut outcome = Ok(());
        lines::read_each(Some(path), |line, _| {
            outcome = line.and_then(|line| overlay.add_query(&query::ask(&mut world, line)?));
            outcome.is_ok()
        })?;
        outcome.map_err(|error| error.in_file(path))?;
    }
    output::check(&arguments.output, &world.shapes.inputs)?;
    if let Some(depth) = arguments.depth {
        overlay.add_trees(&world.scene, depth);
    }

    // Robots follow ROS, where Z is up. The view and the light turn with that.
    let up_axis = if has_robot { 2 } else { 1 };
    let upright = |[x, y, z]: [f64; 3]| V(if has_robot { [x, -z, y] } else { [x, y, z] }).unit();
    let mut stage = stage([&world.scene, &overlay.ghosts])?;
    if let Some(cut) = arguments.cut.map(samehit::Real::to_f64) {
        let floor = stage.min.0[up_axis];
        if cut <= floor {
            return Err(Error::new(format_args!(
                "--cut {cut} leaves nothing; the world starts at {floor:.3}"
            )));
        }
        stage.max.0[up_axis] = stage.max.0[up_axis].min(cut);
    }

    let target = arguments.target.map_or(stage.center(), V);
    let eye = arguments.eye.map_or(target + upright([0.55, 0.8, 1.0]) * stage.diagonal(), V);
    let camera = Camera::new(eye, target, upright([0.0, 1.0, 0.0]), arguments.size);
    let mut camera = camera.ok_or(Error::new("--eye is at the target; move one of them"))?;
    if arguments.eye.is_none() {
        let mut points = silhouette(&world.scene, &stage);
        points.extend(silhouette(&overlay.ghosts, &stage).into_iter().chain(overlay.landmarks()));
        camera.frame(&points, arguments.target.is_none());
    }

    let tracer = Tracer {
        scene: &world.scene,
        ghosts: &overlay.ghosts,
        colliding: &colliding.unwrap_or_default(),
        camera: &camera,
        stage,
        light: upright([-0.35, 1.0, 0.55]),
        skips_back_faces: arguments.skip_back_faces,
    };
    let mut canvas = tracer.draw(arguments.size);
    overlay.draw(&camera, &mut canvas);
    output::write(&arguments.output, &canvas.to_png()?)
}

/// The world with any robot's shapes added. If there is a robot, also the ids of those of its links
/// that collide.
fn load(arguments: &Render) -> Result<(World, Option<Vec<Id>>)> {
    let (path, reading) = (&arguments.world, &arguments.reading);
    let (mut world, path) = match &arguments.robot_file {
        Some(robot) => (robot::load_world(path, reading, &arguments.robot)?, robot),
        None if robot::is_robot(path)? => {
            (World::empty(path, &reading.options_beside_robot())?, path)
        }
        None if arguments.joints.is_some() || arguments.path.is_some() => {
            let option = if arguments.path.is_some() { "--path" } else { "--joints" };
            return Err(Error::new(format_args!("{option} needs a robot; give one with --robot")));
        }
        None => {
            let mut options = reading.options();
            options.parts = arguments.robot.parts;
            let mut world = World::load(path, &options)?;
            play(&mut world, arguments)?;
            return Ok((world, None));
        }
    };
    play(&mut world, arguments)?;
    let colliding = add_robot(&mut world, path, arguments)?;
    Ok((world, Some(colliding)))
}

/// Runs the world's bodies for `--ticks`.
fn play(world: &mut World, arguments: &Render) -> Result<()> {
    let Some(ticks) = arguments.ticks else { return Ok(()) };
    output::check(&arguments.output, &world.shapes.inputs)?;
    simulate::play(world, &arguments.physics, ticks, |_, _, _| ControlFlow::Continue(()))?;
    Ok(())
}

fn add_robot(world: &mut World, path: &Path, arguments: &Render) -> Result<Vec<Id>> {
    let cooked = robot::load(path, &arguments.robot.options(&arguments.reading))?;
    world.shapes.inputs.extend(cooked.inputs.into_iter().chain(arguments.path.clone()));
    let robot = Robot::from_bytes(&cooked.bytes)?;
    let (checker, mut shapes) = (Checker::new(robot).with_scene(&world.scene), Vec::new());
    let mut frames = vec![LinkFrame::EMPTY; robot.link_count()];
    for state in states(robot, arguments)? {
        let posture = checker.posture(&state, &mut frames)?;
        let colliding: Vec<Part> = posture.colliding().flat_map(<[Part; 2]>::from).collect();
        for link in robot.links() {
            let frame = posture.link_pose(link).unwrap_or_default();
            for (shape, pose) in robot.shapes(link) {
                let collider = Collider::new(SharedShape::copy_of(shape)).at(frame * pose);
                shapes.push((collider, colliding.contains(&Part::Link(link))));
            }
        }
    }
    let mut marked = Vec::new();
    for (collider, collides) in shapes {
        let id = add(&mut world.scene, Id(1), collider)?;
        marked.extend(collides.then_some(id));
    }
    Ok(marked)
}

fn states(robot: Robot, arguments: &Render) -> Result<Vec<Vec<Wide>>> {
    let Some(path) = &arguments.path else {
        let state = Json::parse(arguments.joints.as_deref().unwrap_or("{}"), 1, &Number::from(1))
            .and_then(|joints| robot::read_state(robot, joints));
        return Ok(vec![state.map_err(|error| error.about("--joints"))?]);
    };
    let mut states = Vec::new();
    lines::read_each(Some(path), |line, _| {
        states.push(line.and_then(|line| robot::read_state(robot, line)));
        states.last().is_some_and(Result::is_ok)
    })?;
    states.into_iter().collect::<Result<_>>().map_err(|error| error.in_file(path))
}

/// Inserts under a free id, from `lowest` on.
fn add(scene: &mut HeapScene, Id(lowest): Id, collider: Collider<SharedShape>) -> Result<Id> {
    if scene.len() == scene.capacity() {
        scene.reserve(scene.len() + 1)?;
    }
    let mut ids = (lowest.max(scene.len() as u32)..=u32::MAX).map(Id);
    let id = ids.find(|&id| scene.get(id).is_none()).unwrap_or(Id(0));
    scene.insert(id, collider)?;
    Ok(id)
}

/// The box that holds everything. A plane shows as a tile around the other colliders.
fn stage(scenes: [&HeapScene; 2]) -> Result<Extent> {
    let (mut bounds, mut planes) = (Aabb::EMPTY, Vec::new());
    for scene in scenes {
        for (id, collider) in scene.iter().filter(|(_, collider)| collider.is_enabled) {
            match (scene.placed(id).and_then(|placed| placed.bounds()), collider.shape.shape()) {
                (Some(own), _) => bounds = bounds.union(&own),
                (None, Shape::Plane(plane)) => planes.push((collider.pose, plane.normal())),
                (None, _) => {}
            }
        }
    }
    if bounds.is_empty() {
        let (pose, _) = planes.first().ok_or(Error::new("the world has nothing to draw"))?;
        bounds = Aabb::around(pose.position, Vec3::from_ints(1, 1, 1));
    }
    let center = bounds.center();
    for (pose, normal) in &planes {
        let foot = center - (center - pose.position).project_onto(pose.rotation * *normal);
        bounds = bounds.union(&Aabb::from_points([foot]));
    }
    let extent = Extent::from(bounds);
    Ok(extent.grown(extent.diagonal() * if planes.is_empty() { 0.002 } else { 0.1 } + 1.0 / 1024.0))
}

/// Points whose outline is that of the colliders on the stage.
fn silhouette(scene: &HeapScene, stage: &Extent) -> Vec<V> {
    let mut points = Vec::new();
    for (id, collider) in scene.iter().filter(|(_, collider)| collider.is_enabled) {
        let mut add = |corners: [Vec3; 3]| {
            points.extend(corners.map(|corner| V::from(collider.pose.transform_point(corner))));
        };
        match collider.shape.shape() {
            Shape::Mesh(mesh) => mesh.triangles().for_each(|facet| add(facet.corners)),
            Shape::Heightfield(field) => field.triangles().for_each(|facet| add(facet.corners)),
            _ => {
                let bounds = scene.placed(id).and_then(|placed| placed.bounds());
                points.extend(bounds.map_or(*stage, Extent::from).grown(1.0 / 1024.0).corners());
            }
        }
    }
    points.into_iter().map(|point| point.zip(stage.max, f64::min)).collect()
}
