//! The C library: its header, its tests under sanitizers, its CMake package and its firmware.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::{Transcripts, files, folder, generated, readme};
use crate::cross::Build;
use crate::image::Image;
use crate::platform::M4;
use crate::process::{Tool, cargo, output, root, run, target_dir};

pub const FOLDER: &str = "bindings/c";

const GCC: Tool = Tool { program: "gcc", install: "apt-get install gcc" };
const GXX: Tool = Tool { program: "g++", install: "apt-get install g++" };
const ARM_GCC: Tool =
    Tool { program: "arm-none-eabi-gcc", install: "apt-get install gcc-arm-none-eabi" };
const CMAKE: Tool = Tool { program: "cmake", install: "apt-get install cmake" };
const CLANG_FORMAT: Tool =
    Tool { program: "clang-format", install: "apt-get install clang-format" };
const CPPCHECK: Tool = Tool { program: "cppcheck", install: "apt-get install cppcheck" };

const STRICT: [&str; 5] = ["-pedantic", "-Wall", "-Wextra", "-Werror", "-Iinclude"];

pub fn check(cooked: &Path) -> Result<Transcripts> {
    for tool in [ARM_GCC, CMAKE] {
        tool.find()?;
    }
    let header = generated::HEADER.check()?;
    lint()?;
    test(&header)?;
    readme::follow("bindings/c/README.md", |shell| {
        _ = shell.env("CARGO_TARGET_DIR", target_dir())
    })?;
    firmware(cooked)?;

    let (library, program) = (shared_library()?, folder("c")?.join("scenario"));
    let mut gcc = in_folder(GCC)?;
    gcc.args(STRICT).args(["-std=c99", "tests/scenario.c", "tests/check.c"]);
    run(gcc.arg(library).arg("-o").arg(&program))?;
    Ok(vec![("C", output(Command::new(program).arg(cooked))?)])
}

/// Builds it as CMake and the C# project do, so that one build serves all.
pub fn shared_library() -> Result<PathBuf> {
    run(cargo(FOLDER).args(["build", "--release", "--locked"]))?;
    let (prefix, suffix) = (std::env::consts::DLL_PREFIX, std::env::consts::DLL_SUFFIX);
    Ok(target_dir().join(format!("release/{prefix}samehit_c{suffix}")))
}

fn in_folder(tool: Tool) -> Result<Command> {
    let mut command = tool.command()?;
    command.current_dir(root().join(FOLDER));
    Ok(command)
}

/// All the C and C++ in the checkout, the benchmarks' included.
fn lint() -> Result<()> {
    for (folder, extension, standard) in [
        ("bindings/c/tests", "c", "--std=c99"),
        ("bindings/c/firmware", "c", "--std=c99"),
        ("benches/engines/src", "cpp", "--language=c++"),
    ] {
        let sources = files(folder, extension)?;
        let mut format = in_folder(CLANG_FORMAT)?;
        format.args(["--style=file:.clang-format", "--dry-run", "-Werror"]);
        run(format.args(&sources).args(files(folder, "h")?))?;
        let mut cppcheck = in_folder(CPPCHECK)?;
        cppcheck.args(["--quiet", "--error-exitcode=1", "-Iinclude", "-DROBOT=\"\"", standard]);
        run(cppcheck.arg("--enable=warning,style,performance,portability").args(sources))?;
    }
    for (compiler, language) in [(GCC, ["-xc", "-std=c99"]), (GXX, ["-xc++", "-std=c++11"])] {
        let more = ["-Wshadow", "-Wconversion", "-fsyntax-only", "include/samehit.h"];
        run(in_folder(compiler)?.args(STRICT).args(language).args(more))?;
    }
    Ok(())
}

/// The library is built with AddressSanitizer too, since it does most of the reading and writing.
/// Rust has no UBSan, and its debug build checks alignment and overflow instead.
fn test(header: &str) -> Result<()> {
    let mut tests = files("bindings/c/tests", "c")?;
    tests.retain(|path| !path.ends_with("scenario.c"));
    let text = tests.iter().map(fs::read_to_string).collect::<Result<String, _>>()?;
    let calls = header.split_inclusive('(').filter_map(|part| part.rsplit([' ', '\n']).next());
    let untested: Vec<_> =
        calls.filter(|call| call.starts_with("samehit_") && !text.contains(call)).collect();
    ensure!(untested.is_empty(), "no C test calls {untested:?}");

    let (build, host) = (folder("c")?, output(Command::new("rustc").arg("--print=host-tuple"))?);
    let mut library = cargo(FOLDER);
    library.args(["rustc", "--locked", "--crate-type=staticlib", "--target", host.trim()]);
    library.env("RUSTFLAGS", "-Zsanitizer=address -Zexternal-clangrt").env("RUSTC_BOOTSTRAP", "1");
    run(library.env("CARGO_TARGET_DIR", &build))?;

    let mut gcc = in_folder(GCC)?;
    gcc.args(STRICT).args([
        "-std=c99",
        "-g",
        "-fsanitize=address,undefined",
        "-fno-sanitize-recover=all",
    ]);
    gcc.args(tests).arg(build.join(host.trim()).join("debug/libsamehit_c.a"));
    run(gcc.args(["-Wl,--gc-sections", "-o"]).arg(build.join("tests")))?;
    run(&mut Command::new(build.join("tests")))
}

/// Builds the example for the board and for this machine. The two must print the same numbers.
fn firmware(cooked: &Path) -> Result<()> {
    let build = |name: &str, options: &[&str], cargo: Command| -> Result<PathBuf> {
        let build = folder("c")?.join(name);
        let environment: Vec<_> =
            cargo.get_envs().filter_map(|(key, value)| Some((key, value?))).collect();
        let mut configure = in_folder(CMAKE)?;
        configure.args(["-S", "firmware", "-B"]).arg(&build).args(options);
        configure.arg(format!("-DROBOT={}", cooked.join("arm.samehit").display()));
        output(configure.envs(environment.clone()))?;
        output(in_folder(CMAKE)?.arg("--build").arg(&build).envs(environment))?;
        Ok(build.join("arm"))
    };
    let host = output(&mut Command::new(build("host", &[], cargo(FOLDER))?))?;
    let cross = Build { folder: FOLDER, ..Build::default() }.command("build", &[M4])?;
    let image = build("m4", &["-DCMAKE_TOOLCHAIN_FILE=cortex-m4.cmake"], cross)?;

    // The board's console is QEMU's standard error unless it is given another.
    let console = ["-chardev", "stdio,id=console", "-semihosting-config", "chardev=console"];
    let board = output(M4.command(&image)?.args(console))?;
    let Image { flash, ram, .. } = Image::read(&image)?;
    println!("{board}The C firmware takes {flash} bytes of flash, and {ram} of statics.");
    ensure!(board == host, "this machine printed something else:\n{host}");
    let is_right = board.contains("back: free") && board.contains("forward: refused");
    ensure!(is_right, "the arm must be free to move back, and refuse to move through the plate");
    Ok(())
}
