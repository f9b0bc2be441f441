use std::path::PathBuf;
use std::process::Command;

use samehit_cook::{Options, cook_in_build};

use crate::assert_refused;

const FLOOR: &str = "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n";

/// Runs itself again with `OUT_DIR` set, as Cargo runs a build script.
#[test]
fn a_build_script_does_not_write_over_its_input() {
    if std::env::var_os("SAMEHIT_AS_BUILD_SCRIPT").is_some() {
        let source = PathBuf::from(std::env::var_os("OUT_DIR").unwrap()).join("floor.obj");
        assert_refused(cook_in_build(&source, "floor.obj", &Options::default()), &["an input"]);
        cook_in_build(&source, "floor.samehit", &Options::default()).unwrap();
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("floor.obj"), FLOOR).unwrap();
    let mut script = Command::new(std::env::current_exe().unwrap());
    script.args(["build_script", "--nocapture"]).env("SAMEHIT_AS_BUILD_SCRIPT", "1");
    let printed = script.env("OUT_DIR", folder.path()).output().unwrap().stdout;
    assert!(String::from_utf8(printed).unwrap().contains("rerun-if-env-changed=AMENT_PREFIX_PATH"));
    assert_eq!(std::fs::read_to_string(folder.path().join("floor.obj")).unwrap(), FLOOR);
    assert!(folder.path().join("floor.samehit").is_file());
}
