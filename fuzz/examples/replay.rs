//! Runs every target on the files of some corpus folders and on seeded inputs, and prints each
//! digest. A corpus folder has a folder for each target.

use std::path::{Path, PathBuf};
use std::{env, fs, io, panic};

use samehit::conformance::Generator;
use samehit_fuzz::TARGETS;

const SEEDED_INPUTS: u64 = 100;

fn files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn main() -> io::Result<()> {
    let mut failed = Vec::new();
    for &(name, target) in TARGETS {
        let mut replay = |label: String, input: &[u8]| match panic::catch_unwind(|| target(input)) {
            Ok(digest) => println!("{name} {label} {digest:016x}"),
            Err(_) => failed.push(format!("{name} {label}")),
        };
        for corpus in env::args_os().skip(1) {
            for path in files(&Path::new(&corpus).join(name))? {
                replay(path.display().to_string(), &fs::read(&path)?);
            }
        }
        for seed in 0..SEEDED_INPUTS {
            let mut random = Generator::new(seed);
            let input: Vec<_> = (0..256).flat_map(|_| random.bits().to_le_bytes()).collect();
            replay(format!("seed {seed}"), &input);
        }
    }
    if failed.is_empty() {
        Ok(())
    } else {
        Err(io::Error::other(format!("failed: {}", failed.join(", "))))
    }
}
