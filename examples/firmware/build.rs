//! Cooks the level and the arm on the workstation, for the programs to read from flash.

mod level;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use samehit::robot::{Joint, Link, RobotBuilder};
use samehit::{Capsule, Cuboid, Dir, Hull, HullBuilder, Pose, Real, Vec3, Wide, real, vec3};

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("level.samehit"), level::cook()?)?;
    fs::write(out.join("arm.samehit"), arm()?)?;

    fs::write(out.join("memory.x"), include_bytes!("memory.x"))?;
    println!("cargo::rustc-link-search={}", out.display());
    println!("cargo::rustc-link-arg=-Tlink.x");
    println!("cargo::rustc-link-arg=-Tdefmt.x");
    println!("cargo::rerun-if-changed=memory.x");
    Ok(())
}

/// A turntable, a shoulder, an elbow and a wrist, in metres. At zero it stands straight up along Y.
fn arm() -> Result<Vec<u8>, samehit::Error> {
    let up = |height: Real| Pose::at(Vec3::Y * height);
    let hinge = |name, height| {
        Joint::revolute(name, Dir::Z, -Wide::from_int(3), Wide::from_int(3)).at(up(height))
    };
    let wedge = [vec3!(0.03, 0.03, 0.05), vec3!(0.005, 0.14, 0.02)].map(|corner| {
        [(1, 1), (1, -1), (-1, 1), (-1, -1)]
            .map(|(x, z)| Vec3::new(corner.x * x, corner.y, corner.z * z))
    });
    let wedge = HullBuilder::new(wedge.as_flattened()).compact().build()?;

    let plinth = [(Cuboid::new(vec3!(0.12, 0.05, 0.12))?.into(), up(real!(0.05)))];
    let turret = [(Capsule::new(real!(0.04), real!(0.06))?.into(), up(real!(0.1)))];
    let upper_arm = [(Capsule::new(real!(0.16), real!(0.04))?.into(), up(real!(0.2)))];
    let forearm = [(Capsule::new(real!(0.12), real!(0.03))?.into(), up(real!(0.15)))];
    let gripper = [(Hull::from_bytes(&wedge)?.into(), Pose::IDENTITY)];
    RobotBuilder::new(&[
        Link::root("plinth", &plinth),
        Link::new("turret", 0, Joint::continuous("turntable", Dir::Y).at(up(real!(0.1))), &turret),
        Link::new("upper arm", 1, hinge("shoulder", real!(0.2)), &upper_arm),
        Link::new("forearm", 2, hinge("elbow", real!(0.4)), &forearm),
        Link::new("gripper", 3, hinge("wrist", real!(0.3)), &gripper),
    ])
    .build()
}
