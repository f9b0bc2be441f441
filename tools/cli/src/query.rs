//! `samehit query`.

use std::process::ExitCode;

use samehit::{
    Body, Filter, Flight, Found, Geometry, HeapScene, Id, Manifold, Pair, Pose, Proximity, Ray,
    RayHit, Real, SharedShape, Sweep, SweepHit, Turns, Vec3,
};
use samehit_cook::Result;
use serde_json::{Value, json};

use crate::json::{Json, Object};
use crate::shapes::BODY;
use crate::world::World;
use crate::{answer, arguments, cells, edit, lines};

const KINDS: &str = "raycast sweep impact overlap nearest project contains contacts outline edit";
/// The keys that choose which colliders a query sees.
const FILTER: &str = "mask group skip_sensors exclude";

/// A query's answer, and what a picture needs in order to show the question.
pub struct Reply {
    pub answer: Value,
    /// The query's shape at its start.
    pub body: Option<(SharedShape, Pose)>,
    /// Where a ray or a motion starts and ends.
    pub path: Option<[Vec3; 2]>,
}

pub fn run(arguments: &arguments::Query) -> Result<ExitCode> {
    let mut world = World::load(&arguments.world, &arguments.reading.options())?;
    world.use_broad_phase(arguments.broad)?;
    lines::answer_each(arguments.queries.as_deref(), |line| Ok(ask(&mut world, line)?.answer))
}

pub fn ask(world: &mut World, line: Json) -> Result<Reply> {
    let (kind, json) = line.choice(KINDS)?;
    if kind == "edit" {
        return Ok(Reply { answer: edit::apply(&mut world.scene, json)?, body: None, path: None });
    }
    if kind == "outline" {
        return Ok(Reply { answer: outline(&world.scene, json)?, body: None, path: None });
    }
    let fields = json.object(&match kind {
        "raycast" => ["from to direction reach", "all any exit skip_back_faces", FILTER],
        "sweep" => [BODY, "motion all any skip_back_faces skip_started_inside", FILTER],
        "impact" => [BODY, "motion axis angle", FILTER],
        "overlap" => [BODY, "any", FILTER],
        "nearest" => [BODY, "reach k", FILTER],
        "project" => ["point", "reach", FILTER],
        "contains" => ["point", "", FILTER],
        _ => [BODY, "margin merged", FILTER],
    })?;
    let has_body = BODY.split(' ').any(|key| fields.get(key).is_some());
    let body = has_body.then(|| world.shapes.body(&fields)).transpose()?;

    let excluded = fields.optional("exclude", |ids| ids.list(Json::whole::<u32>))?;
    let is_included = |Id(id)| excluded.as_ref().is_none_or(|ids| !ids.contains(&id));
    let mut filter = Filter::ALL.with_predicate(&is_included);
    filter = fields.optional("mask", Json::whole)?.into_iter().fold(filter, Filter::with_mask);
    filter = fields.optional("group", Json::whole)?.into_iter().fold(filter, Filter::with_group);
    if fields.is_set("skip_sensors")? {
        filter = filter.skip_sensors();
    }

    let mut query = Query { scene: &world.scene, fields, filter, body: body.as_ref(), path: None };
    let mut answer = match kind {
        "raycast" => query.raycast(),
        "sweep" => query.sweep(),
        "impact" => query.impact(),
        "overlap" => query.overlap(),
        "nearest" => query.nearest(),
        "project" => query.project(),
        "contains" => query.contains(),
        _ => query.contacts(),
    }?;
    let path = query.path;
    cells::name_in(&mut answer, &world.scene);
    Ok(Reply { answer, body, path })
}

fn outline(scene: &HeapScene, json: Json) -> Result<Value> {
    let fields = json.object(&["id sides"])?;
    let (id, sides) = (fields.need("id")?, fields.optional("sides", Json::whole)?);
    let placed =
        scene.placed(Id(id.whole()?)).ok_or_else(|| id.error("no collider has this id"))?;
    let mut segments = Vec::new();
    placed.outline(sides.unwrap_or(24), |ends| segments.push(ends.map(Vec3::to_f64)));
    Ok(json!({"segments": segments}))
}

struct Query<'a> {
    scene: &'a HeapScene,
    fields: Object<'a>,
    filter: Filter<'a>,
    body: Option<&'a (SharedShape, Pose)>,
    path: Option<[Vec3; 2]>,
}

/// Which hits of a ray or a sweep are wanted.
enum Wanted {
    Closest,
    Any,
    All,
}

impl<'a> Query<'a> {
    fn raycast(&mut self) -> Result<Value> {
        let Self { scene, ref fields, filter, .. } = *self;
        let from = fields.need("from")?.vector()?;
        let (mut ray, to) = match fields.one_of("to direction")? {
            ("to", to) => {
                fields.exclude("reach", "\"to\"")?;
                (Ray::between(from, to.vector()?), to.vector()?)
            }
            (_, direction) => {
                let (direction, reach) = (direction.direction()?, fields.need("reach")?.size()?);
                (Ray::new(from, direction, reach), from + direction * reach)
            }
        };
        if fields.is_set("skip_back_faces")? {
            ray = ray.skip_back_faces();
        }
        self.path = Some([from, to]);
        let wants_exit = fields.is_set("exit")?;
        let describe = |hit: &RayHit| {
            let mut answer = answer::ray_hit(hit);
            if wants_exit {
                answer["exit"] = json!(scene.ray_exit(ray, hit).map(Real::to_f64));
            }
            answer
        };
        Ok(match self.wanted()? {
            Wanted::Closest => one(scene.raycast(ray, filter), describe),
            Wanted::Any if wants_exit => {
                return Err(fields.whole().error("give \"any\" or \"exit\", not both"));
            }
            Wanted::Any => json!({"any": scene.raycast_any(ray, filter)}),
            Wanted::All => {
                many(all(RayHit::EMPTY, |out| scene.raycast_all(ray, filter, out)), describe)
            }
        })
    }

    fn sweep(&mut self) -> Result<Value> {
        let (body, motion) = (self.body()?, self.motion()?);
        let Self { scene, ref fields, filter, .. } = *self;
        let mut sweep = fields.whole().blame(Sweep::new(body, motion))?;
        if fields.is_set("skip_back_faces")? {
            sweep = sweep.skip_back_faces();
        }
        if fields.is_set("skip_started_inside")? {
            sweep = sweep.skip_started_inside();
        }
        Ok(match self.wanted()? {
            Wanted::Closest => one(scene.sweep(sweep, filter), answer::sweep_hit),
            Wanted::Any => json!({"any": scene.sweep_any(sweep, filter)}),
            Wanted::All => {
                let hits = all(SweepHit::EMPTY, |out| scene.sweep_all(sweep, filter, out));
                many(hits, answer::sweep_hit)
            }
        })
    }

    fn impact(&mut self) -> Result<Value> {
        let (body, motion) = (self.body()?, self.motion()?);
        let axis = self.fields.need("axis")?.direction()?;
        let spin = Turns::from_radians(self.fields.need("angle")?.wide()?);
        let flight = self.fields.whole().blame(Flight::new(body, motion, axis, spin))?;
        Ok(one(self.scene.impact(flight, self.filter), |hit| {
            answer::impact(hit, body.pose().position)
        }))
    }

    fn overlap(&self) -> Result<Value> {
        let body = self.body()?;
        if self.fields.is_set("any")? {
            return Ok(json!({"any": self.scene.overlaps(body, self.filter)}));
        }
        Ok(ids(all(Id(0), |out| self.scene.overlapping(body, self.filter, out))))
    }

    fn nearest(&self) -> Result<Value> {
        let (body, reach) = (self.body()?, self.reach()?);
        let Some(count) = self.fields.optional("k", Json::whole::<u32>)? else {
            return Ok(one(self.scene.nearest(body, reach, self.filter), answer::proximity));
        };
        let mut hits = vec![Proximity::EMPTY; self.scene.len().min(count as usize)];
        let hits = self.scene.nearest_k(body, reach, self.filter, &mut hits);
        Ok(many(hits.to_vec(), answer::proximity))
    }

    fn project(&self) -> Result<Value> {
        Ok(one(self.scene.project(self.point()?, self.reach()?, self.filter), answer::proximity))
    }

    fn contains(&self) -> Result<Value> {
        let point = self.point()?;
        Ok(ids(all(Id(0), |out| self.scene.containing(point, self.filter, out))))
    }

    fn contacts(&self) -> Result<Value> {
        let Self { scene, filter, .. } = *self;
        let margin = self.fields.optional("margin", Json::size)?.unwrap_or_default();
        let is_merged = self.fields.is_set("merged")?;
        if self.body.is_some() {
            let body = self.body()?;
            let found = all(Manifold::EMPTY, |out| {
                if is_merged {
                    scene.merged_contacts_with(body, margin, filter, out)
                } else {
                    scene.contacts_with(body, margin, filter, out)
                }
            });
            let without_b = |manifold| answer::manifold(manifold, None);
            return Ok(json!({"contacts": found.iter().map(without_b).collect::<Value>()}));
        }
        let sees = |id| scene.get(id).is_some_and(|collider| filter.accepts(id, collider));
        let contacts = all(Manifold::EMPTY, |out| {
            if is_merged { scene.merged_contacts(margin, out) } else { scene.contacts(margin, out) }
        });
        let contacts = contacts.iter().filter(|pair| sees(pair.a) && sees(pair.b));
        let contacts = contacts.map(|manifold| answer::manifold(manifold, Some(manifold.b)));
        let mut reply = json!({"contacts": contacts.collect::<Value>()});
        let mut sensed = all(Pair::EMPTY, |out| scene.sensor_overlaps(out));
        sensed.retain(|pair| sees(pair.a) && sees(pair.b));
        if !sensed.is_empty() {
            reply["sensors"] = sensed.iter().map(|pair| json!([pair.a.0, pair.b.0])).collect();
        }
        Ok(reply)
    }

    fn body(&self) -> Result<Body<'a>> {
        let whole = self.fields.whole();
        let (shape, pose) = self.body.ok_or_else(|| whole.error("the key \"shape\" is missing"))?;
        whole.blame(Body::new(shape.shape(), *pose))
    }

    fn motion(&mut self) -> Result<Vec3> {
        let motion = self.fields.need("motion")?.vector()?;
        self.path = self.body.map(|(_, pose)| [pose.position, pose.position + motion]);
        Ok(motion)
    }

    fn point(&self) -> Result<Vec3> {
        let json = self.fields.need("point")?;
        let point = Some(json.vector()?).filter(|point| point.is_in_world());
        json.blame(point.ok_or(samehit::Error::OutsideWorld))
    }

    fn reach(&self) -> Result<Real> {
        Ok(self.fields.optional("reach", Json::size)?.unwrap_or(Real::MAX))
    }

    fn wanted(&self) -> Result<Wanted> {
        match (self.fields.is_set("any")?, self.fields.is_set("all")?) {
            (false, false) => Ok(Wanted::Closest),
            (true, false) => Ok(Wanted::Any),
            (false, true) => Ok(Wanted::All),
            (true, true) => Err(self.fields.whole().error("give \"any\" or \"all\", not both")),
        }
    }
}

/// Every result of a query, in a buffer that grows until they fit.
fn all<T: Copy>(empty: T, query: impl for<'b> Fn(&'b mut [T]) -> Found<'b, T>) -> Vec<T> {
    let mut buffer = vec![empty; 64];
    loop {
        let found = query(&mut buffer);
        if !found.overflowed() {
            return found.to_vec();
        }
        buffer.resize(buffer.len() * 8, empty);
    }
}

fn one<T>(hit: Option<T>, describe: impl Fn(&T) -> Value) -> Value {
    json!({"hit": hit.as_ref().map(describe)})
}

fn many<T>(hits: Vec<T>, describe: impl Fn(&T) -> Value) -> Value {
    json!({"hits": hits.iter().map(describe).collect::<Value>()})
}

fn ids(ids: Vec<Id>) -> Value {
    json!({"ids": ids.iter().map(|id| id.0).collect::<Value>()})
}
