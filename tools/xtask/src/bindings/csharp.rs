//! The C# layer: its lints and quick start, and its tests on .NET and on Mono.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::{SCENARIO, Transcripts, c, files, folder, generated, readme};
use crate::process::{Tool, cargo, output, root, run, target_dir};

const FOLDER: &str = "bindings/csharp";

const DOTNET: Tool = Tool {
    program: "dotnet",
    install: "micromamba create -p DIR -c conda-forge dotnet-sdk=8; PATH=DIR/lib/dotnet:$PATH",
};
const MONO: Tool = Tool { program: "mono", install: "apt-get install mono-runtime" };

pub fn check(cooked: &Path) -> Result<Transcripts> {
    generated::DECLARATIONS.check()?;
    let (build, library) = (folder("csharp")?, c::shared_library()?);
    let dotnet = || -> Result<Command> {
        let mut dotnet = DOTNET.command()?;
        keep_to_itself(dotnet.current_dir(root().join(FOLDER)), &build);
        Ok(dotnet)
    };
    let operators =
        output(cargo(SCENARIO).args(["run", "--quiet", "--locked", "--bin=operators"]))?;
    fs::write(cooked.join("operators.txt"), operators)?;

    // The build runs the analyzers, and holds the layer to .NET Standard 2.1 and C# 9, as Unity does.
    run(dotnet()?.args(["format", "whitespace", "--folder", "--verify-no-changes"]))?;
    output(dotnet()?.args(["build", "Tests", "--nologo", "-warnaserror"]))?;
    let on_dotnet = output(dotnet()?.arg(build.join("bin/Tests/debug/Tests.dll")).arg(cooked))?;
    readme::follow("bindings/csharp/README.md", |shell| keep_to_itself(shell, &build))?;

    // Unity compiles the sources against Mono's class library, and so does this.
    let sdks = output(dotnet()?.arg("--list-sdks"))?;
    let (version, sdks) =
        sdks.lines().last().and_then(|it| it.split_once(' ')).context("no .NET SDK")?;
    let compiler =
        Path::new(sdks.trim_matches(['[', ']'])).join(version).join("Roslyn/bincore/csc.dll");
    let classes = MONO.find()?.canonicalize()?.with_file_name("../lib/mono/4.5/mscorlib.dll");
    let program = build.join("Tests.exe");
    let mut csc = dotnet()?;
    csc.arg(compiler).args([
        "-nologo",
        "-noconfig",
        "-nostdlib",
        "-unsafe",
        "-optimize",
        "-langversion:9",
    ]);
    csc.arg(format!("-reference:{}", classes.display())).arg(format!("-out:{}", program.display()));
    csc.args(files(&format!("{FOLDER}/Samehit"), "cs")?);
    output(csc.args(files(&format!("{FOLDER}/Tests"), "cs")?))?;
    fs::copy(&library, build.join(library.file_name().context("the library has no name")?))?;
    let on_mono = output(MONO.command()?.arg(program).arg(cooked))?;
    Ok(vec![("C# on .NET", on_dotnet), ("C# on Mono", on_mono)])
}

/// Has `dotnet` build outside the checkout, use no network and leave no server running.
fn keep_to_itself(command: &mut Command, build: &Path) {
    command.env("CARGO_TARGET_DIR", target_dir()).env("SAMEHIT_ARTIFACTS", build);
    command.env("RestoreSources", build).envs([
        ("NuGetAudit", "false"),
        ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
        ("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "1"),
        ("DOTNET_GENERATE_ASPNET_CERTIFICATE", "false"),
        ("DOTNET_NOLOGO", "1"),
        ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
        ("MSBUILDDISABLENODEREUSE", "1"),
        ("UseSharedCompilation", "false"),
    ]);
}
