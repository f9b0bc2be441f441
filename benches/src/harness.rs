//! Choosing, timing and cross-checking.
//!
//! The two sides take turns, a whole round of queries each. A round is timed in slices on the
//! thread's own clock, and the best time of each slice counts, so that other processes matter little.

use std::hint::black_box;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::host;
use crate::report::{self, Row};

const SLICES: usize = 64;

/// Float peers slip through edges and round grazing cases their own way, but only rarely.
const MOST_DISAGREEMENT: f64 = 0.01;

pub struct Options {
    pub workloads: Vec<String>,
    pub input: String,
    pub peer: String,
    pub rounds: NonZeroU32,
    pub plot: Option<PathBuf>,
    pub is_json: bool,
    pub is_listing: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            workloads: Vec::new(),
            input: String::new(),
            peer: String::new(),
            rounds: NonZeroU32::MIN.saturating_add(4),
            plot: None,
            is_json: false,
            is_listing: false,
        }
    }
}

/// Names a row.
#[derive(Clone, Copy)]
pub struct Label<'a> {
    pub workload: &'a str,
    pub input: &'a str,
    pub peer: &'a str,
}

#[derive(Default)]
pub struct Bench {
    pub options: Options,
    /// Every workload and study that a module has asked about.
    names: Vec<String>,
    rows: Vec<Row>,
}

impl Bench {
    /// Whether a race is chosen. Ask before preparing its inputs, and for every workload.
    pub fn wants(&mut self, workload: &str) -> bool {
        let chosen = &self.options.workloads;
        let is_chosen = chosen.is_empty() || chosen.iter().any(|start| workload.starts_with(start));
        self.offer(workload) && is_chosen
    }

    /// Whether a study was named. A study prints its own table.
    pub fn wants_study(&mut self, study: &str) -> bool {
        self.offer(study) && self.options.workloads.iter().any(|name| name == study)
    }

    fn offer(&mut self, name: &str) -> bool {
        if !self.names.iter().any(|known| known == name) {
            self.names.push(name.into());
        }
        !self.options.is_listing
    }

    pub fn wants_input(&self, input: &str) -> bool {
        input.contains(&self.options.input)
    }

    pub fn wants_peer(&self, peer: &str) -> bool {
        peer.contains(&self.options.peer)
    }

    /// Runs queries `0..count` on both sides, compares their answers, then times them. Each side
    /// converts its inputs beforehand and returns its full answer. For one long job, such as a
    /// build or a tick, `count` is 1.
    pub fn race<A, B>(
        &mut self,
        label: Label,
        count: usize,
        mut ours: impl FnMut(usize) -> A,
        mut peer: impl FnMut(usize) -> B,
        agree: impl Fn(&A, &B) -> bool,
    ) {
        if !(self.wants(label.workload)
            && self.wants_input(label.input)
            && self.wants_peer(label.peer))
        {
            return;
        }
        let disagreements = (0..count).filter(|&query| !agree(&ours(query), &peer(query))).count();
        let mut watches = [Stopwatch::new(count), Stopwatch::new(count)];
        for _ in 0..self.options.rounds.get() {
            watches[0].round(&mut ours);
            watches[1].round(&mut peer);
        }
        let row = Row {
            workload: label.workload.into(),
            input: label.input.into(),
            peer: label.peer.into(),
            nanoseconds: watches.map(|watch| watch.nanoseconds()),
            disagreement: disagreements as f64 / count as f64,
        };
        report::row(&row, self.rows.is_empty(), self.options.is_json);
        self.rows.push(row);
    }

    /// The nanoseconds that one of queries `0..count` takes, with no peer. For studies.
    pub fn time<A>(&self, count: usize, mut run: impl FnMut(usize) -> A) -> f64 {
        let mut watch = Stopwatch::new(count);
        (0..self.options.rounds.get()).for_each(|_| watch.round(&mut run));
        watch.nanoseconds()
    }

    /// Prints the means. Fails on an unknown workload, and if the two sides of a row disagree.
    pub fn finish(self) -> Result<()> {
        if self.options.is_listing {
            println!("{}", self.names.join("\n"));
        } else if !self.options.is_json && !self.rows.is_empty() {
            report::means(&self.rows);
        }
        for start in &self.options.workloads {
            let is_known = self.names.iter().any(|name| name.starts_with(start));
            ensure!(
                is_known,
                "no workload starts with `{start}`; there are {}",
                self.names.join(", ")
            );
        }
        for Row { workload, input, peer, disagreement, .. } in &self.rows {
            ensure!(
                *disagreement <= MOST_DISAGREEMENT,
                "{workload} on {input}: {peer} disagrees on {:.1}% of the queries, so the times do not compare",
                100.0 * disagreement
            );
        }
        Ok(())
    }
}

struct Stopwatch {
    count: usize,
    best: Vec<Duration>,
}

impl Stopwatch {
    fn new(count: usize) -> Self {
        Self { count, best: vec![Duration::MAX; count.min(SLICES)] }
    }

    #[inline(never)]
    fn round<A>(&mut self, run: &mut impl FnMut(usize) -> A) {
        let slices = self.best.len();
        for (slice, best) in self.best.iter_mut().enumerate() {
            let start = host::clock();
            for query in self.count * slice / slices..self.count * (slice + 1) / slices {
                black_box(&run(query));
            }
            *best = (host::clock() - start).min(*best);
        }
    }

    fn nanoseconds(&self) -> f64 {
        self.best.iter().sum::<Duration>().as_secs_f64() * 1e9 / self.count as f64
    }
}
