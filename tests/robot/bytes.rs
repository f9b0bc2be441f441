use samehit::robot::{Checker, Joint, Link, Motion, Robot, RobotBuilder};
use samehit::{
    Digest, Dir, Error, Mesh, MeshBuilder, Plane, Pose, RobotError, TreeKind, Wide, vec3,
};

use crate::{FRAMES, arm, cell, wide};

#[test]
fn flawed_descriptions_are_refused_and_write_nothing() {
    let root = Link::root("root", &[]);
    let spin = Joint::continuous("spin", Dir::Z);
    let floor = [(Plane::new(Dir::Z).into(), Pose::IDENTITY)];
    let backward = Joint::revolute("back", Dir::Z, Wide::ONE, Wide::ZERO);
    for (link, fault) in [
        (Link::root("second", &[]), RobotError::Parent(1).into()),
        (Link::new("arm", 1, spin, &[]), RobotError::Parent(1).into()),
        (Link::new("root", 0, spin, &[]), RobotError::Name(1).into()),
        (Link::new("arm", 0, backward, &[]), RobotError::Limits(1).into()),
        (
            Link::new("arm", 0, spin.mimicking(0, Wide::ONE, Wide::ZERO), &[]),
            RobotError::Mimic(1).into(),
        ),
        (Link::new("arm", 0, spin, &floor), RobotError::Shape(1).into()),
        (Link::new("arm", 0, spin.at(vec3!(20000, 0, 0).into()), &[]), Error::OutsideWorld),
    ] {
        let mut out = [7; 1024];
        assert_eq!(RobotBuilder::new(&[root, link]).build_into(&mut out), Err(fault));
        assert_eq!(out, [7; 1024]);
    }
    assert_eq!(RobotBuilder::new(&[]).build(), Err(RobotError::LinkCount(0).into()));
    let unknown = RobotBuilder::new(&[root]).ignore(&[(0, 3)]).build();
    assert_eq!(unknown, Err(RobotError::NoSuchLink(3).into()));
}

#[test]
fn shared_geometry_is_stored_once_and_its_tree_is_no_part_of_the_key() {
    let corners = [vec3!(0, 0, 0), vec3!(1, 0, 0), vec3!(0, 1, 0)];
    let build = |tree, copies| {
        let mesh = MeshBuilder::new(&corners, &[[0, 1, 2]]).tree(tree).build().unwrap();
        let shapes = vec![(Mesh::from_bytes(&mesh).unwrap().into(), Pose::IDENTITY); copies];
        (RobotBuilder::new(&[Link::root("root", &shapes)]).build().unwrap(), mesh.len())
    };
    let ((one, mesh_length), (two, _)) = (build(TreeKind::Wide, 1), build(TreeKind::Wide, 2));
    assert!(two.len() - one.len() < mesh_length);
    let key = |bytes: &[u8]| Robot::from_bytes(bytes).unwrap().key();
    assert_eq!(key(&two), key(&build(TreeKind::BoxTree, 2).0));
    assert_ne!(key(&two), key(&one));
}

/// The file was written from [`arm`] by version 1 of the format. Never write it again.
#[test]
fn a_robot_of_version_one_still_opens_and_answers() {
    let (fresh, scene) = (arm(), cell());
    let [old, new] =
        [include_bytes!("arm-1.bin"), &fresh[..]].map(|bytes| Robot::from_bytes(bytes).unwrap());
    assert_eq!((old.key(), old.links()), (new.key(), new.links()));
    for link in new.links() {
        let facts = |robot: Robot| {
            let ignored = Vec::from_iter(robot.links().map(|other| robot.ignores(link, other)));
            format!("{:?}", (robot.link_name(link), robot.parent(link), ignored))
        };
        assert_eq!(facts(old), facts(new));
    }
    let mut colliding = 0;
    for tenths in -30..=30 {
        let angle = f64::from(tenths) / 10.0;
        let state = [angle, angle / 2.0, angle, 0.1, 0.05].map(wide);
        let [then, now] = [old, new].map(|robot| {
            let mut frames = FRAMES;
            let checker = Checker::new(robot).with_scene(&scene);
            let posture = checker.posture(&state, &mut frames).unwrap();
            (Vec::from_iter(posture.colliding()), posture.clearance())
        });
        assert_eq!(then, now);
        colliding += usize::from(!then.0.is_empty());
    }
    assert!((5..56).contains(&colliding), "{colliding}");
}

#[test]
fn bytes_that_pass_the_check_never_panic() {
    let (original, scene) = (arm(), cell());
    let [from, to] = [[0.0; 5], [1.0, 1.0, 2.9, 0.1, 0.1]].map(|state| state.map(wide));
    let (mut opened, mut refused) = (0, 0);
    for (at, value) in (24..original.len()).flat_map(|at| [1, 0x3f, 0x80, 0xff].map(|v| (at, v))) {
        let mut bytes = original.clone();
        bytes[at] = value;
        let checksum = Digest::new().add_bytes(&bytes[..12]).add_bytes(&bytes[16..]).finish();
        bytes[12..16].copy_from_slice(&(checksum as u32).to_le_bytes());
        let Ok(robot) = Robot::from_bytes(&bytes) else {
            refused += 1;
            continue;
        };
        opened += 1;
        let (checker, mut frames) = (Checker::new(robot).with_scene(&scene), FRAMES);
        let _ = checker.posture(&to, &mut frames).map(|posture| posture.colliding().count());
        let _ = checker.advance(&mut Motion::new(&from, &to), 1, &mut frames);
    }
    assert!(opened > 1000 && refused > 1000, "{opened} {refused}");
}
