//! Writes the firmware example's level to the file that the argument names.

#[path = "../../../../examples/firmware/level.rs"]
mod level;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("name the file to write")?;
    let bytes = level::cook()?;
    // An untouched file spares the programs that include it a rebuild.
    if std::fs::read(&path).ok().as_ref() != Some(&bytes) {
        std::fs::write(path, bytes)?;
    }
    Ok(())
}
