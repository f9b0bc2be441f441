//! Rows as Markdown or as JSON Lines.

use crate::level::MOVERS;

pub struct Row {
    pub workload: String,
    pub input: String,
    pub peer: String,
    /// For one query: ours, then the peer's.
    pub nanoseconds: [f64; 2],
    /// The share of queries whose answers differ.
    pub disagreement: f64,
}

impl Row {
    /// Its workload, and its mover if it has one and a mesh.
    fn family(&self) -> String {
        match self.input.split_once(' ') {
            Some((mesh, mover)) if MOVERS.contains(&mover) && !MOVERS.contains(&mesh) => {
                format!("{} {mover}", self.workload)
            }
            _ => self.workload.clone(),
        }
    }

    fn ratio(&self) -> f64 {
        self.nanoseconds[1] / self.nanoseconds[0]
    }
}

/// A time with three or four significant digits.
pub fn duration(nanoseconds: f64) -> String {
    let (value, unit) = match nanoseconds {
        ..1e4 => return format!("{nanoseconds:.0} ns"),
        ..1e6 => (nanoseconds / 1e3, "µs"),
        _ => (nanoseconds / 1e6, "ms"),
    };
    format!("{value:.*} {unit}", if value < 10.0 { 2 } else { usize::from(value < 100.0) })
}

/// Starts a Markdown table.
pub fn heading(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

pub fn row(row: &Row, is_first: bool, is_json: bool) {
    let (Row { workload, input, peer, .. }, ratio) = (row, row.ratio());
    if is_json {
        let ratio = (ratio * 1000.0).round() / 1000.0;
        let line =
            serde_json::json!({"workload": workload, "input": input, "peer": peer, "ratio": ratio});
        return println!("{line}");
    }
    if is_first {
        heading(&["Workload", "Input", "Peer", "Ours", "Peer's", "Ratio", "Answers that differ"]);
    }
    let ([ours, theirs], percent) = (row.nanoseconds.map(duration), 100.0 * row.disagreement);
    println!("| {workload} | {input} | {peer} | {ours} | {theirs} | {ratio:.2} | {percent:.2}% |");
}

/// One line for each workload, mover and peer.
pub fn means(rows: &[Row]) {
    heading(&["Workload", "Peer", "Inputs", "Geometric mean", "Least", "Greatest"]);
    let is_alike = |a: &Row, b: &Row| a.family() == b.family() && a.peer == b.peer;
    for (index, first) in rows.iter().enumerate() {
        if rows[..index].iter().any(|earlier| is_alike(earlier, first)) {
            continue;
        }
        let mut ratios: Vec<_> =
            rows.iter().filter(|row| is_alike(row, first)).map(Row::ratio).collect();
        ratios.sort_by(f64::total_cmp);
        let (count, least, greatest) = (ratios.len(), ratios[0], ratios[ratios.len() - 1]);
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / count as f64).exp();
        let (workload, peer) = (first.family(), &first.peer);
        println!("| {workload} | {peer} | {count} | {mean:.2} | {least:.2} | {greatest:.2} |");
    }
}
