//! Signs of life during long work. They show only on a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Does `work` behind a spinner.
pub fn during<T>(message: String, work: impl FnOnce() -> T) -> T {
    let spinner = styled(ProgressBar::new_spinner(), "{spinner} {msg} {elapsed}", message);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    work()
}

/// A bar of `length` steps, which goes when dropped.
pub fn bar(message: &str, length: usize) -> ProgressBar {
    styled(ProgressBar::new(length as u64), "{msg} {wide_bar} {eta}", message.to_owned())
}

fn styled(bar: ProgressBar, template: &str, message: String) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| bar.style());
    bar.with_style(style).with_message(message).with_finish(ProgressFinish::AndClear)
}
