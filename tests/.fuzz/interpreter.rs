//! Any script runs, or gets a message, and stops soon after it is interrupted.

#![no_main]

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use grundy::shell::{Files, Fill, Format, Host, Interrupt, Session};

/// Every file holds the script itself, and the output has a fixed size.
struct World(Vec<u8>, io::Cursor<Box<[u8]>>);

impl Files for World {
    fn read(&self, _: &Path, _: usize) -> io::Result<Option<String>> {
        Ok(self.0.rsplit(|&byte| byte == b'@').next().map(|bytes| String::from_utf8_lossy(bytes).into()))
    }

    fn write(&self, _: &Path, _: Fill) -> io::Result<()> {
        Ok(())
    }

    fn identity(&self, _: &Path) -> PathBuf {
        PathBuf::new()
    }
}

impl Host for World {
    fn output(&mut self) -> &mut dyn io::Write {
        &mut self.1
    }

    fn note(&mut self, _: &str) {}

    fn ask(&mut self, _: &str) -> Option<String> {
        self.0.pop().map(|byte| ["1", "undo", "hint", "2 -> 1", "take 1", "[]"][usize::from(byte % 6)].into())
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let world = |room: usize| World(bytes.to_vec(), io::Cursor::new(vec![0; room].into()));
    let (interrupt, started) = (Interrupt::default(), Instant::now());
    let mut session = Session::new(Rc::new(world(0)), interrupt.clone());
    session.set_output([Format::Text, Format::Json, Format::Text, Format::Csv, Format::Bfile][bytes.len() % 5], false);
    (session.limits.memory, session.limits.effort, session.interactive) = (Some(32 << 20), 0.002, bytes.len() % 2 == 0);
    session.limits.time = Some(Duration::from_millis(25));
    session.watch(move |_| {
        if started.elapsed() > Duration::from_millis(60) {
            interrupt.raise();
        }
    });
    let mut host = world(1 << 16);
    // Each paragraph is one input, so that a session goes on after its errors.
    for input in String::from_utf8_lossy(bytes).split("\n\n") {
        if let Err(failure) = session.run("<fuzz>", input, &mut host) {
            failure.render(false, 80);
        }
    }
});
