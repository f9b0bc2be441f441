//! The Franka Panda in `SAMEHIT_DATA` against parry in `f64`, which reads the files and does the
//! kinematics on its own. `SAMEHIT_PANDA=10000` checks that many states, and a tenth as many motions.

use std::collections::HashMap;
use std::path::Path;

use parry3d_f64::math::{Pose, Rotation, Vector};
use parry3d_f64::query;
use parry3d_f64::shape::ConvexPolyhedron;
use roxmltree::{Document, Node};
use samehit::robot::{Checker, LinkFrame, Motion, Part, Robot, Verdict};
use samehit::{Digest, Wide};
use samehit_cook::{Options, cook};

const PACKAGE: &str = "moveit_resources_panda_description";

struct Joint {
    name: String,
    kind: String,
    links: [String; 2],
    origin: Pose,
    axis: Vector,
}

/// The reference robot.
struct Reference {
    joints: Vec<Joint>,
    hulls: HashMap<String, (Pose, ConvexPolyhedron)>,
    pairs: Vec<[String; 2]>,
}

fn find<'a, 'i>(node: Node<'a, 'i>, tag: &str) -> Option<Node<'a, 'i>> {
    node.descendants().find(|child| child.has_tag_name(tag))
}

fn text(node: Node, tag: &str, attribute: &str) -> Option<String> {
    find(node, tag)?.attribute(attribute).map(String::from)
}

fn vector(node: Node, tag: &str, attribute: &str) -> Vector {
    let text = text(node, tag, attribute).unwrap_or("0 0 0".into());
    Vector::from_slice(&text.split(' ').map(|word| word.parse().unwrap()).collect::<Vec<_>>())
}

fn origin(node: Node) -> Pose {
    let angles = vector(node, "origin", "rpy");
    let rotation = Rotation::from_rotation_z(angles.z)
        * Rotation::from_rotation_y(angles.y)
        * Rotation::from_rotation_x(angles.x);
    Pose::from_parts(vector(node, "origin", "xyz"), rotation)
}

fn stl_hull(path: &Path) -> ConvexPolyhedron {
    let bytes = std::fs::read(path).unwrap();
    let floats = bytes[84..].chunks(50).flat_map(|facet| facet[12..48].as_chunks().0);
    let floats: Vec<f64> = floats.map(|&bytes| f32::from_le_bytes(bytes).into()).collect();
    let points: Vec<Vector> = floats.chunks(3).map(Vector::from_slice).collect();
    ConvexPolyhedron::from_convex_hull(&points).unwrap()
}

impl Reference {
    fn load(data: &Path) -> Self {
        let read = |name| std::fs::read_to_string(data.join(PACKAGE).join(name)).unwrap();
        let (urdf, srdf) = (read("urdf/panda.urdf"), read("panda.srdf"));
        let (urdf, srdf) = (Document::parse(&urdf).unwrap(), Document::parse(&srdf).unwrap());
        let (mut joints, mut hulls, mut names) = (Vec::new(), HashMap::new(), Vec::new());
        for node in urdf.root_element().children().filter(Node::is_element) {
            let name = node.attribute("name").unwrap().to_owned();
            if let Some(collision) = find(node, "collision") {
                let file = text(collision, "mesh", "filename").unwrap().replace("package://", "");
                hulls.insert(name.clone(), (origin(collision), stl_hull(&data.join(file))));
                names.push(name);
            } else if node.has_tag_name("joint") {
                joints.push(Joint {
                    name: text(node, "mimic", "joint").unwrap_or(name),
                    kind: node.attribute("type").unwrap().into(),
                    links: ["parent", "child"].map(|tag| text(node, tag, "link").unwrap()),
                    origin: origin(node),
                    axis: vector(node, "axis", "xyz"),
                });
            }
        }
        let is_disabled = |a: &str, b: &str| {
            let ends =
                srdf.descendants().map(|node| ["link1", "link2"].map(|end| node.attribute(end)));
            ends.into_iter().any(|ends| ends.contains(&Some(a)) && ends.contains(&Some(b)))
        };
        let pairs = (0..names.len()).flat_map(|b| (0..b).map(move |a| [a, b]));
        let pairs = pairs.map(|pair| pair.map(|at| names[at].clone()));
        Self { joints, hulls, pairs: pairs.filter(|[a, b]| !is_disabled(a, b)).collect() }
    }

    /// The distance of each checked pair, which is zero where they overlap.
    fn gaps(&self, robot: Robot, state: &[f64]) -> Vec<f64> {
        let mut frames = HashMap::from([(&self.joints[0].links[0], Pose::IDENTITY)]);
        for joint in &self.joints {
            let index = robot.joints().position(|known| known.name() == joint.name);
            let value = index.map_or(0.0, |index| state[index]);
            let moved = match joint.kind.as_str() {
                "revolute" => {
                    Pose::from_parts(Vector::ZERO, Rotation::from_axis_angle(joint.axis, value))
                }
                _ => Pose::from_parts(joint.axis * value, Rotation::IDENTITY),
            };
            frames.insert(&joint.links[1], frames[&joint.links[0]] * joint.origin * moved);
        }
        let gap = |pair: &[String; 2]| {
            let [a, b] = pair
                .each_ref()
                .map(|link| (frames[link] * self.hulls[link].0, &self.hulls[link].1));
            query::distance(&a.0, a.1, &b.0, b.1).unwrap().distance
        };
        self.pairs.iter().map(gap).collect()
    }

    fn clearance(&self, robot: Robot, state: &[f64]) -> f64 {
        self.gaps(robot, state).into_iter().fold(f64::INFINITY, f64::min)
    }
}

/// The reference, the cooked robot and the number of states, if there is data.
fn panda() -> Option<(Reference, Vec<u8>, u32)> {
    let data = samehit_oracle::real_data()?;
    let mut options = Options::default();
    options.srdf = Some(data.join(PACKAGE).join("panda.srdf"));
    let bytes = cook(data.join(PACKAGE).join("urdf/panda.urdf"), &options).unwrap().bytes;
    let count = std::env::var("SAMEHIT_PANDA").map_or(300, |count| count.parse().unwrap());
    Some((Reference::load(&data), bytes, count))
}

/// A state that is uniform within the joints' limits.
fn random_state(robot: Robot, seed: [u32; 2]) -> Vec<f64> {
    let values = robot.joints().map(|joint| {
        let share = (Digest::of(&(seed, joint.name())) >> 11) as f64 / 2f64.powi(53);
        let [lower, upper] = joint.limits().map(Wide::to_f64);
        lower + (upper - lower) * share
    });
    values.collect()
}

fn fixed(state: &[f64]) -> Vec<Wide> {
    state.iter().map(|&value| Wide::from_f64(value).unwrap()).collect()
}

#[test]
fn clearance_agrees_and_no_collision_is_missed() {
    let Some((reference, bytes, count)) = panda() else { return };
    let robot = Robot::from_bytes(&bytes).unwrap();
    let (checker, mut frames) = (Checker::new(robot), [LinkFrame::EMPTY; 12]);
    let (mut worst, mut colliding) = (0f64, 0);
    for case in 0..count {
        let state = random_state(robot, [0, case]);
        let posture = checker.posture(&fixed(&state), &mut frames).unwrap();
        let found: Vec<_> = posture.colliding().collect();
        for (pair, gap) in reference.pairs.iter().zip(reference.gaps(robot, &state)) {
            let [a, b] = pair.each_ref().map(|name| Part::Link(robot.find_link(name).unwrap()));
            let is_reported = found.contains(&(a, b));
            assert!(if is_reported { gap < 2e-4 } else { gap > 0.0 }, "{case}: {pair:?} {gap}");
        }
        let clearance = posture.clearance().unwrap().distance.to_f64();
        assert_eq!(clearance <= 0.0, posture.collides(), "{case}");
        worst = worst.max((clearance.max(0.0) - reference.clearance(robot, &state)).abs());
        colliding += u32::from(!found.is_empty());
    }
    println!("{count} states, {colliding} in collision; worst error {:.4} mm", worst * 1000.0);
    assert!(worst <= 2e-4 && colliding > count / 50);
}

#[test]
fn free_stretches_are_free_and_blocked_motions_come_within_two_millimetres() {
    let Some((reference, bytes, count)) = panda() else { return };
    let robot = Robot::from_bytes(&bytes).unwrap();
    let (checker, mut frames) = (Checker::new(robot), [LinkFrame::EMPTY; 12]);
    let (motions, samples) = (count / 10, (count / 10).clamp(100, 1000));
    let (mut free, mut widest, mut steps, mut most_steps) = (0, 0f64, 0, 0);
    for case in 0..motions {
        let [from, to] = [1, 2].map(|end| random_state(robot, [end, case]));
        let ends = [fixed(&from), fixed(&to)];
        let (mut motion, mut own_steps) = (Motion::new(&ends[0], &ends[1]), 1);
        while checker.advance(&mut motion, 1, &mut frames).unwrap() == Verdict::Unfinished {
            own_steps += 1;
        }
        (steps, most_steps) = (steps + own_steps, most_steps.max(own_steps));
        let verified = motion.verified().to_f64();
        let clearance_at = |share: f64| {
            let state =
                from.iter().zip(&to).map(|(from, to)| from + (to - from) * verified * share);
            reference.clearance(robot, &state.collect::<Vec<_>>())
        };
        for sample in (0..=samples).filter(|_| verified > 0.0) {
            assert!(clearance_at(f64::from(sample) / f64::from(samples)) > 0.0, "{case}");
        }
        if verified == 1.0 {
            free += 1;
        } else {
            widest = widest.max(clearance_at(1.0));
        }
    }
    println!(
        "{motions} motions, {free} free, {samples} samples each; blocked within {:.3} mm",
        widest * 1000.0
    );
    println!("{} steps on average and {most_steps} at most", steps / motions);
    assert!(widest < 2e-3 && free > motions / 2 && free < motions);
}
