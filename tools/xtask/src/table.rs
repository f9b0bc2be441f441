//! Tables that read well in a terminal and can be pasted into the manual.

/// Prints a Markdown table whose first row is the heading.
pub fn print(heading: &[&str], rows: &[Vec<String>]) {
    let heading: Vec<_> = heading.iter().map(ToString::to_string).collect();
    let width = |column: usize| {
        rows.iter().chain([&heading]).map(|row| row[column].chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<_> = (0..heading.len()).map(width).collect();
    let rule: Vec<_> = widths.iter().map(|&width| "-".repeat(width)).collect();
    println!();
    for row in [&heading, &rule].into_iter().chain(rows) {
        let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}"));
        println!("| {} |", cells.collect::<Vec<_>>().join(" | "));
    }
}
