//! Running one process, and what it cost.

use std::io::{self, Error, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Cost {
    /// Seconds, user and system together.
    pub cpu: f64,
    pub wall: f64,
    pub megabytes: f64,
}

/// It is an error if the command fails, or is still running at `limit`.
pub fn run(command: &mut Command, limit: Duration) -> io::Result<Cost> {
    let start = Instant::now();
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let (mut stderr, (sender, receiver)) = (child.stderr.take().expect("piped"), mpsc::channel());
    // The pipe closes when the process ends.
    std::thread::spawn(move || {
        let mut messages = String::new();
        sender.send(stderr.read_to_string(&mut messages).map(|_| messages))
    });
    let Ok(messages) = receiver.recv_timeout(limit) else {
        child.kill()?;
        child.wait()?;
        return Err(Error::other(format!("stopped at the limit of {limit:?}")));
    };
    let wait4::ResUse { status, rusage } = child.wait4()?;
    if !status.success() {
        return Err(Error::other(format!("{status}: {}", messages?.trim_end())));
    }
    Ok(Cost {
        cpu: (rusage.utime + rusage.stime).as_secs_f64(),
        wall: start.elapsed().as_secs_f64(),
        megabytes: rusage.maxrss as f64 / 1e6,
    })
}
