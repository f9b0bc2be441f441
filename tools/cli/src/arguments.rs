//! The command line.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, ValueEnum};
use samehit::{Real, TreeKind, Vec3};
use samehit_cook::{Error, Number, Options, Result, UpAxis};

/// Fixed-point collision queries with the same bits on every machine.
#[derive(Parser)]
#[command(name = "samehit", version)]
pub enum Command {
    /// Answer rays, sweeps, overlaps and contacts, one JSON line each
    #[command(after_help = r#"Example:
  echo '{"raycast": {"from": [0, 9, 0], "to": [0, -9, 0]}}' | samehit query level.obj"#)]
    Query(Query),
    /// Turn a mesh, a point cloud, a heightmap or a robot into bytes that the library reads in place
    Cook(Cook),
    /// Describe a mesh, a point cloud, a heightmap, a robot, a scene or a cooked file
    Info(Info),
    /// Draw a world or a robot with the library's own rays
    Render(Box<Render>),
    /// Move a scene's rigid bodies, and print their states as JSON lines
    #[command(after_help = "Example:\n  samehit simulate yard.json --ticks 600 --every 60")]
    Simulate(Simulate),
    /// Check a robot's states and motions, one JSON line each
    #[command(after_help = r#"Example:
  echo '{"joints": {"elbow": 0.5}}' | samehit robot arm.urdf"#)]
    Robot(Robot),
    /// Work out the pairs of a robot's links to ignore, and write them as an SRDF
    Srdf(Srdf),
}

#[derive(Args)]
pub struct Query {
    /// A scene (.json), or one mesh, cloud, heightmap or cooked file, which becomes collider 0
    pub world: PathBuf,
    /// JSON Lines; standard input when left out
    pub queries: Option<PathBuf>,
    /// The scene's broad phase; it changes no answer
    #[arg(long, default_value = "tree")]
    pub broad: Broad,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Cook {
    /// An OBJ, STL, glTF, GLB, DAE, PLY, PCD, XYZ, VOX, PNG, RAW, R16 or URDF file
    pub file: PathBuf,
    /// Where to write the cooked bytes
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub robot: RobotReading,
}

#[derive(Args)]
pub struct Info {
    /// Any file that the other commands read
    pub file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub robot: RobotReading,
}

#[derive(Args)]
pub struct Render {
    /// A scene (.json), or one mesh, cloud, heightmap, robot or cooked file
    pub world: PathBuf,
    /// Where to write the picture
    #[arg(short, long, value_name = "PICTURE.png")]
    pub output: PathBuf,
    /// Draw these queries with their hits and normals
    #[arg(long)]
    pub queries: Option<PathBuf>,
    /// Draw the boxes of each mesh's tree, this many levels below the root
    #[arg(long, value_name = "N")]
    pub depth: Option<u32>,
    /// The picture's width and height
    #[arg(long, value_name = "WxH", default_value = "960x600", value_parser = picture_size)]
    pub size: [usize; 2],
    /// Where the camera is; chosen to frame everything when left out
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    pub eye: Option<[f64; 3]>,
    /// What the camera looks at
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    pub target: Option<[f64; 3]>,
    /// Cut away everything above this height
    #[arg(long, value_name = "HEIGHT", allow_hyphen_values = true, value_parser = length)]
    pub cut: Option<Real>,
    /// See through triangles from behind, and so through a room's near walls and ceiling
    #[arg(long)]
    pub skip_back_faces: bool,
    /// Draw this robot in the world; Z is then up
    #[arg(long = "robot", value_name = "ROBOT.urdf")]
    pub robot_file: Option<PathBuf>,
    /// The robot's state, such as '{"elbow": 0.5}'
    #[arg(long, value_name = "JSON")]
    pub joints: Option<String>,
    /// Draw the robot in each of these states, one such object a line
    #[arg(long, value_name = "FILE", conflicts_with = "joints")]
    pub path: Option<PathBuf>,
    /// Draw the scene's rigid bodies after this many ticks
    #[arg(long, value_name = "N")]
    pub ticks: Option<u32>,
    #[command(flatten)]
    pub physics: Physics,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub robot: RobotReading,
}

#[derive(Args)]
pub struct Simulate {
    /// A scene (.json) in which some colliders have a "body"
    pub world: PathBuf,
    /// How many ticks to run
    #[arg(long, value_name = "N")]
    pub ticks: u32,
    /// Print after every K ticks, and not only after the last
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    pub every: Option<u32>,
    /// The scene's broad phase; it changes no answer
    #[arg(long, default_value = "tree")]
    pub broad: Broad,
    #[command(flatten)]
    pub physics: Physics,
    #[command(flatten)]
    pub reading: Reading,
}

/// How bodies move.
#[derive(Args)]
#[command(next_help_heading = "Moving bodies")]
pub struct Physics {
    /// Ticks a second, from 15 to 1,000
    #[arg(long, default_value = "60", requires = "ticks")]
    pub hz: u32,
    /// Substeps a tick, from 1 to 16 [default: enough for 240 a second]
    #[arg(long, value_name = "N", requires = "ticks")]
    pub substeps: Option<u32>,
    /// The acceleration of a falling body
    #[arg(long, value_name = "X,Y,Z", default_value = "0,-9.81,0", allow_hyphen_values = true,
        value_parser = vector, requires = "ticks")]
    pub gravity: Vec3,
}

#[derive(Args)]
pub struct Robot {
    /// A URDF, a cooked robot, or a cell of several (.json)
    #[arg(value_name = "ROBOT.urdf")]
    pub file: PathBuf,
    /// JSON Lines; standard input when left out
    pub states: Option<PathBuf>,
    /// A scene, mesh, URDF or cooked file to check the robot against
    #[arg(long)]
    pub world: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub robot: RobotReading,
}

#[derive(Args)]
pub struct Srdf {
    /// The robot; with --srdf, all of that file is kept and added to
    #[arg(value_name = "ROBOT.urdf")]
    pub file: PathBuf,
    /// Where to write the SRDF
    #[arg(short, long, value_name = "OUT.srdf")]
    pub output: PathBuf,
    /// Ignore as never meeting only pairs that stay more than this far apart [default: 0]
    #[arg(long, value_name = "D", value_parser = size)]
    pub margin: Option<Real>,
    /// The most states that the proof for one pair looks at [default: 20000]
    #[arg(long, value_name = "N")]
    pub budget: Option<u32>,
    /// Ignore pairs that collide in at least this share of the states tried [default: 100, or 95
    /// if that leaves none of them free]
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(1..=100))]
    pub mostly: Option<u8>,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub robot: RobotReading,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Base {
    Fixed,
    Moving,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Broad {
    Tree,
    Grid,
    Hash,
}

/// How files become shapes.
#[derive(Args)]
#[command(next_help_heading = "Reading files")]
pub struct Reading {
    /// The tree of each mesh; it changes no answer [default: wide]
    #[arg(long, value_name = "T", value_parser = tree())]
    pub tree: Option<TreeKind>,
    /// Multiply every length in the files by this; query and state lines are not scaled
    #[arg(long, value_name = "S", allow_negative_numbers = true, value_parser = positive)]
    pub scale: Option<Number>,
    /// The axis that is up in mesh files; they are turned so that it becomes Y, and a URDF's glTF
    /// meshes so that it becomes Z [default: what the file says, or y]
    #[arg(long, value_name = "AXIS", value_parser = up_axis(), ignore_case = true)]
    pub up: Option<UpAxis>,
    /// Merge vertices at the same position, or within --weld=DISTANCE
    #[arg(long, value_name = "DISTANCE", value_parser = size, num_args = 0..=1,
        require_equals = true, default_missing_value = "0")]
    pub weld: Option<Real>,
    /// Use a mesh's convex hull in its place
    #[arg(long)]
    pub hull: bool,
    /// Make a ball of this radius of each point of a cloud, vertex of a mesh or voxel
    #[arg(long, value_name = "R", value_parser = size, conflicts_with = "hull")]
    pub radius: Option<Real>,
    /// Make voxels of this width of a mesh, a cloud or a VOX file
    #[arg(long, value_name = "S", value_parser = size, conflicts_with_all = ["hull", "radius"])]
    pub cell: Option<Real>,
    /// Also fill the voxels inside a closed mesh
    #[arg(long, requires = "cell")]
    pub solid: bool,
    /// Simplify hulls outward to this many vertices
    #[arg(long, value_name = "N")]
    pub max_vertices: Option<u32>,
    /// Keep each triangle's material, numbered in order of first use
    #[arg(long)]
    pub materials: bool,
    /// The distance between a heightmap's pixels along X and Z [default: 1,1]
    #[arg(long, value_name = "X,Z", value_parser = spacing)]
    pub spacing: Option<[Number; 2]>,
    /// The height of white in a heightmap [default: 32]
    #[arg(long, value_name = "H", value_parser = positive)]
    pub height: Option<Number>,
    /// The samples in a row of a raw heightmap that is not square
    #[arg(long, value_name = "N")]
    pub columns: Option<u32>,
    /// A raw heightmap has the high byte of each sample first
    #[arg(long)]
    pub big_endian: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Reading robots")]
pub struct RobotReading {
    /// The pairs to ignore; without it, links joined by a joint or rigidly attached
    #[arg(long, value_name = "FILE")]
    pub srdf: Option<PathBuf>,
    /// A folder to search for package:// meshes; may be given more than once
    #[arg(long, value_name = "DIR")]
    pub package_path: Vec<PathBuf>,
    /// Keep the triangles of link meshes, in place of their convex hulls
    #[arg(long)]
    pub keep_triangles: bool,
    /// Cover each concave link, or a mesh that is cooked alone, with at most this many hulls
    #[arg(long, value_name = "N")]
    pub parts: Option<u32>,
    /// Simplify the links' hulls outward until the robot takes at most this many bytes
    #[arg(long, value_name = "N")]
    pub max_bytes: Option<usize>,
    /// Whether the SRDF's virtual joint moves [default: a planar one does, a floating one does not]
    #[arg(long)]
    pub base: Option<Base>,
}

impl Reading {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.tree = self.tree.unwrap_or(options.tree);
        options.scale = self.scale.clone().unwrap_or(options.scale);
        options.up = self.up.unwrap_or(options.up);
        options.force_up = self.up.is_some();
        options.spacing = self.spacing.clone().unwrap_or(options.spacing);
        options.height = self.height.clone().unwrap_or(options.height);
        (options.weld, options.materials) = (self.weld, self.materials);
        (options.hull, options.max_vertices) = (self.hull, self.max_vertices);
        (options.radius, options.columns) = (self.radius, self.columns);
        (options.cell, options.solid) = (self.cell, self.solid);
        options.big_endian = self.big_endian;
        options
    }

    /// For the world of a robot. Z is up there, so no file is turned for saying so.
    pub fn options_beside_robot(&self) -> Options {
        let mut options = self.options();
        options.force_up = true;
        options
    }
}

impl RobotReading {
    pub fn options(&self, reading: &Reading) -> Options {
        let mut options = reading.options();
        options.srdf = self.srdf.clone();
        options.package_paths = self.package_path.clone();
        options.keep_triangles = self.keep_triangles;
        (options.parts, options.max_bytes) = (self.parts, self.max_bytes);
        options.moving_base = self.base.map(|base| base == Base::Moving);
        options
    }

    /// For a URDF that stands still as a world.
    pub fn options_of_world(&self, reading: &Reading) -> Options {
        let mut options = self.options(reading);
        (options.srdf, options.max_bytes, options.moving_base) = (None, None, None);
        options
    }
}

fn tree() -> impl TypedValueParser<Value = TreeKind> {
    PossibleValuesParser::new(TreeKind::ALL.iter().map(|tree| tree.name()))
        .try_map(|name| TreeKind::from_name(&name).ok_or("no such tree"))
}

fn up_axis() -> impl TypedValueParser<Value = UpAxis> {
    PossibleValuesParser::new(["x", "y", "z"]).map(|name| match name.as_str() {
        "x" | "X" => UpAxis::X,
        "z" | "Z" => UpAxis::Z,
        _ => UpAxis::Y,
    })
}

fn positive(text: &str) -> Result<Number> {
    Some(text.trim().parse()?)
        .filter(Number::is_positive)
        .ok_or(Error::new("it must be above zero"))
}

fn length(text: &str) -> Result<Real> {
    text.trim().parse::<Number>()?.to_real()
}

fn size(text: &str) -> Result<Real> {
    Some(length(text)?).filter(|&size| size >= Real::ZERO).ok_or(Error::new("it is negative"))
}

fn list<T, const N: usize>(text: &str, item: fn(&str) -> Result<T>) -> Result<[T; N]> {
    let items = text.split(',').map(item).collect::<Result<Vec<_>>>()?;
    items.try_into().map_err(|_| Error::new(format_args!("give {N} numbers with commas between")))
}

fn point(text: &str) -> Result<[f64; 3]> {
    list(text, |along| length(along).map(Real::to_f64))
}

fn vector(text: &str) -> Result<Vec3> {
    list(text, length).map(Vec3::from)
}

fn spacing(text: &str) -> Result<[Number; 2]> {
    list(text, positive).or_else(|error| positive(text).map(|n| [n.clone(), n]).or(Err(error)))
}

fn picture_size(text: &str) -> Result<[usize; 2]> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=8192).contains(side));
    let sides = text.split_once(['x', 'X']).and_then(|(w, h)| Some([side(w)?, side(h)?]));
    sides.ok_or(Error::new("write it like 960x600, with sides from 1 to 8192"))
}
