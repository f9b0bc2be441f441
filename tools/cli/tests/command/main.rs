//! The command, run as its users run it.

mod cook;
mod formats;
mod interop;
mod output;
mod published;
mod query;
mod render;
mod robot;
mod simulate;
mod urdf;
mod worlds;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use samehit_oracle::real_data;
use serde_json::Value;
use tempfile::TempDir;

const KEEP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/keep");

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../cook/tests/files");

/// A floor from -4 to 4, as one face.
const FLOOR: &str = "v -4 0 -4\nv -4 0 4\nv 4 0 4\nv 4 0 -4\nf 1 2 3 4\n";

/// A scratch folder that the command runs in.
struct Folder(TempDir);

struct Outcome {
    status: Option<i32>,
    out: String,
    errors: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    /// A folder with a copy of the sample level, its scene and its queries.
    fn with_keep() -> Self {
        let folder = Self::with(&[]);
        for name in ["keep.obj", "scene.json", "queries.jsonl"] {
            folder.write(name, std::fs::read(Path::new(KEEP).join(name)).unwrap());
        }
        folder
    }

    /// A folder with a copy of the cooker's sample of each format.
    fn with_samples() -> Self {
        let folder = Self::with(&[]);
        for entry in Path::new(SAMPLES).read_dir().unwrap().map(Result::unwrap) {
            folder.write(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_samehit"));
        command
            .current_dir(self.0.path())
            .env_remove("ROS_PACKAGE_PATH")
            .env_remove("AMENT_PREFIX_PATH")
            .args(arguments.split(' '));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &str, input: impl AsRef<[u8]>) -> Outcome {
        Outcome::of(&mut self.command(arguments), input.as_ref())
    }
}

impl Outcome {
    fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command.spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // The command may fail before it reads.
            scope.spawn(move || pipe.write_all(input));
            child.wait_with_output().unwrap()
        });
        let [out, errors] = [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
        Self { status: output.status.code(), out, errors }
    }

    #[track_caller]
    fn ok(self) -> Self {
        assert_eq!(self.status, Some(0), "{}{}", self.out, self.errors);
        self
    }

    fn lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The one line of a run that succeeded.
    #[track_caller]
    fn answer(self) -> Value {
        let [answer] = self.ok().lines().try_into().unwrap();
        answer
    }

    #[track_caller]
    fn fails_with(self, words: &[&str]) {
        let text = self.errors + &self.out.replace("\\\"", "\"");
        assert_eq!(self.status, Some(1), "{text}");
        assert!(words.iter().all(|word| text.contains(word)), "{text} lacks one of {words:?}");
    }
}

/// Asserts that `found` has all that `expected` has, with numbers within `slack`.
#[track_caller]
fn assert_like(found: &Value, expected: &Value, slack: f64) {
    fn is_like(found: &Value, expected: &Value, slack: f64) -> bool {
        match (found, expected) {
            (Value::Number(a), Value::Number(b)) => {
                (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() <= slack
            }
            (Value::Array(a), Value::Array(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_like(a, b, slack))
            }
            (Value::Object(_), Value::Object(b)) => {
                b.iter().all(|(key, b)| is_like(&found[key], b, slack))
            }
            _ => found == expected,
        }
    }
    assert!(is_like(found, expected, slack), "{found} is not like {expected}");
}
