//! Rigid bodies, their joints and the materials of colliders, as a scene file gives them.

use std::collections::HashMap;

use samehit::dynamics::{BodyJoint, HeapDynamics, Locks, Material, RigidBody};
use samehit::{HeapScene, Id, Real, Vec3};
use samehit_cook::Result;

use crate::json::{Json, Object};

/// The keys of a collider that only a simulation reads.
pub const KEYS: &str = "body friction restitution surfaces";

const BODY_KEYS: &str = "density mass kinematic velocity angular_velocity can_sleep linear_damping \
    angular_damping gravity_scale center_of_mass lock_travel lock_turning";

#[derive(Default)]
pub struct Bodies {
    pub dynamics: HeapDynamics,
    /// By collider, and by the number of a triangle's or a cell's material or `None` for the rest.
    materials: HashMap<(Id, Option<u16>), Material>,
}

impl Bodies {
    /// Reads the [`KEYS`] of a collider that is in the scene.
    pub fn add(&mut self, scene: &HeapScene, id: Id, fields: &Object) -> Result<()> {
        let own = material(fields, Material::DEFAULT)?;
        if own != Material::DEFAULT {
            self.materials.insert((id, None), own);
        }
        for json in fields.optional("surfaces", |list| list.list(Ok))?.unwrap_or_default() {
            let surface = json.object(&["material friction restitution"])?;
            let number = surface.need("material")?.whole()?;
            if self.materials.insert((id, Some(number)), material(&surface, own)?).is_some() {
                return Err(json.error(format_args!("material {number} is given twice")));
            }
        }
        let Some(json) = fields.get("body") else { return Ok(()) };
        json.blame(self.dynamics.insert(scene, id, body(json)?.with_material(own)))
    }

    /// Reads a scene's `joints`. A joint's id is its place in the list.
    pub fn join(&mut self, scene: &HeapScene, joints: Json) -> Result<()> {
        joints.list(Ok)?.into_iter().zip(0..).try_for_each(|(json, id)| {
            json.blame(self.dynamics.insert_joint(scene, Id(id), joint(json)?))
        })
    }

    /// The dynamics, and what the file says of a collider's material with some number.
    pub fn split(&mut self) -> (&mut HeapDynamics, impl Fn(Id, u16) -> Option<Material>) {
        let materials = &self.materials;
        (&mut self.dynamics, |id, number| {
            materials.get(&(id, Some(number))).or_else(|| materials.get(&(id, None))).copied()
        })
    }
}

/// A number that is no length, so that no scale applies to it.
fn plain(json: Json) -> Result<Real> {
    json.blame(json.number()?.to_real())
}

fn material(fields: &Object, usual: Material) -> Result<Material> {
    let friction = fields.optional("friction", plain)?.unwrap_or(usual.friction());
    let restitution = fields.optional("restitution", plain)?.unwrap_or(usual.restitution());
    fields.whole().blame(Material::new(friction, restitution))
}

fn body(json: Json) -> Result<RigidBody> {
    let fields = json.object(&[BODY_KEYS])?;
    let body = if fields.is_set("kinematic")? {
        // A file may keep the mass of a body that it holds still.
        fields.optional("density", Json::wide).and(fields.optional("mass", Json::wide))?;
        RigidBody::kinematic()
    } else {
        match fields.one_of("density mass")? {
            ("density", density) => RigidBody::of_density(density.wide()?),
            (_, mass) => RigidBody::of_mass(mass.wide()?),
        }
    };
    let number = |key| fields.optional(key, plain).map(Option::unwrap_or_default);
    let axes = |key| fields.optional(key, |it| it.array(Json::flag)).map(Option::unwrap_or_default);
    let spin = fields.optional("angular_velocity", |it| it.array(plain).map(Vec3::from))?;
    let body = body
        .with_velocity(fields.optional("velocity", Json::vector)?.unwrap_or_default())
        .with_angular_velocity(spin.unwrap_or_default())
        .with_sleep(fields.optional("can_sleep", Json::flag)?.unwrap_or(true))
        .with_damping(number("linear_damping")?, number("angular_damping")?)
        .with_gravity_scale(fields.optional("gravity_scale", plain)?.unwrap_or(Real::ONE))
        .with_locks(Locks::new(axes("lock_travel")?, axes("lock_turning")?));
    let center = fields.optional("center_of_mass", Json::vector)?;
    Ok(center.into_iter().fold(body, RigidBody::with_center_of_mass))
}

fn joint(json: Json) -> Result<BodyJoint> {
    let (kind, json) = json.choice("ball hinge slider fixed distance")?;
    let own_keys = match kind {
        "ball" => "anchor",
        "hinge" => "anchor axis limits motor",
        "slider" => "axis limits motor",
        "distance" => "anchor to_anchor limits",
        _ => "",
    };
    let fields = json.object(&["body to collide", own_keys])?;
    let body = Id(fields.need("body")?.whole()?);
    let (point, axis) = (|key| fields.need(key)?.vector(), || fields.need("axis")?.direction());
    let mut joint = match kind {
        "ball" => BodyJoint::ball(body, point("anchor")?),
        "hinge" => BodyJoint::hinge(body, point("anchor")?, axis()?),
        "slider" => BodyJoint::slider(body, axis()?),
        "distance" => BodyJoint::distance(body, point("anchor")?, point("to_anchor")?),
        _ => BodyJoint::fixed(body),
    };
    let measure = |json: Json| if kind == "hinge" { plain(json) } else { json.length() };
    if let Some(base) = fields.optional("to", Json::whole)? {
        joint = joint.to(Id(base));
    }
    if let Some(limits) = fields.get("limits") {
        let [least, most] = limits.array(measure)?;
        joint = joint.with_limits(least, most);
    }
    if let Some(motor) = fields.get("motor") {
        let motor = motor.object(&["speed strength"])?;
        joint = joint.with_motor(measure(motor.need("speed")?)?, motor.need("strength")?.wide()?);
    }
    Ok(joint.with_collisions(fields.is_set("collide")?))
}
