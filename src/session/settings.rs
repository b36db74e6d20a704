//! The `set` command.

use std::time::Duration;

use super::Session;
use super::commands::Call;
use crate::cpu::{Level, Simd};
use crate::diagnostic::{Error, Result, brief, closest};
use crate::report::Notice;

pub const SETTINGS: [&str; 9] =
    ["width", "color", "format", "effort", "time", "memory", "engine", "simd", "threads"];

/// Reads a size such as `512M`, `2GB` or `1000000`, in bytes.
pub fn parse_size(text: &str) -> std::result::Result<usize, String> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text.trim()).ok();
    bytes
        .filter(|&bytes| bytes >= 1 << 20)
        .map(|bytes| bytes.min(isize::MAX as u64) as usize)
        .ok_or_else(|| "expected a size of at least 1M, such as 500M or 2G".into())
}

/// Reads a time in seconds, such as `2` or `0.5`.
pub fn parse_seconds(text: &str) -> std::result::Result<Duration, String> {
    let seconds: Option<f64> =
        text.trim().trim_end_matches('s').trim().parse().ok().filter(|&seconds| seconds > 0.0);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or_else(|| "expected seconds, such as 10 or 0.5".into())
}

impl Session {
    fn change(&mut self, name: &str, value: &str) -> std::result::Result<(), String> {
        match (name, value) {
            ("width", "auto") => self.fixed_width = false,
            ("width", _) => {
                let width: Option<usize> =
                    value.parse().ok().filter(|width| (20..=10_000).contains(width));
                (self.printer.width, self.fixed_width) =
                    (width.ok_or("expected `auto`, or a width from 20 to 10000")?, true);
            }
            ("color", "on" | "always") => self.printer.color = true,
            ("color", "off" | "never") => self.printer.color = false,
            ("color", _) => return Err("expected `on` or `off`".into()),
            ("format", _) => self.printer.format = value.parse()?,
            ("effort", _) => {
                let effort: Option<f64> =
                    value.parse().ok().filter(|effort| (0.001..=1e6).contains(effort));
                self.limits.effort = effort.ok_or("expected a factor from 0.001 to 1000000")?;
            }
            ("time", "off") => self.limits.time = None,
            ("time", _) => self.limits.time = Some(parse_seconds(value)?),
            ("memory", "auto") => self.limits.memory = None,
            ("memory", _) => self.limits.memory = Some(parse_size(value)?),
            ("simd", "auto") => self.limits.simd = Simd::widest(),
            ("simd", _) => {
                let level = Level::ALL.into_iter().find(|level| level.name() == value);
                let level = level.ok_or("expected `auto`, `portable`, `avx2` or `avx512`")?;
                self.limits.simd = Simd::of(level)
                    .ok_or("this processor lacks it; `auto` picks the widest that it has")?;
            }
            ("threads", "auto") => self.limits.threads = None,
            ("threads", _) => {
                let threads = value.parse().ok().filter(|threads| (1..=1024).contains(threads));
                self.limits.threads =
                    Some(threads.ok_or("expected `auto`, or a number from 1 to 1024")?);
            }
            _ => {
                if !self.solver.set_engine(value) {
                    return Err("expected `auto` or `reference`".into());
                }
            }
        }
        Ok(())
    }

    /// The settings that bear on results, each with its value.
    pub(super) fn lasting_settings(&self) -> Vec<(String, String)> {
        let settings = SETTINGS.into_iter().zip(self.settings());
        let kept = settings
            .filter(|(name, _)| ["format", "effort", "time", "memory", "engine"].contains(name));
        kept.map(|(name, value)| (name.into(), value)).collect()
    }

    /// Only those that differ are set, as setting the engine drops every cache.
    pub(super) fn restore_settings(&mut self, settings: &[(String, String)]) {
        let present = self.lasting_settings();
        for (name, value) in settings.iter().filter(|setting| !present.contains(setting)) {
            _ = self.change(name, value);
        }
    }

    /// In the order of [`SETTINGS`].
    fn settings(&self) -> [String; 9] {
        [
            format!("{}{}", self.printer.width, if self.fixed_width { "" } else { " (auto)" }),
            (if self.printer.color { "on" } else { "off" }).into(),
            format!("{:?}", self.printer.format).to_lowercase(),
            self.limits.effort.to_string(),
            self.limits.time.map_or("off".into(), |time| time.as_secs_f64().to_string()),
            self.limits.memory.map_or("auto".into(), |bytes| format!("{}M", bytes >> 20)),
            self.solver.engine_name().into(),
            self.limits.simd.level().name().into(),
            self.limits.threads.map_or("auto".into(), |threads| threads.to_string()),
        ]
    }
}

pub fn set(call: &mut Call) -> Result<()> {
    let rest: String = call.command.rest.to_lowercase().replace(['=', '"'], " ");
    let Some(word) = rest.split_whitespace().next() else {
        let rows = SETTINGS.into_iter().map(String::from).zip(call.session.settings());
        return call.emit(Notice::default().columns(rows));
    };
    let name: &str = if word == "colour" { "color" } else { word.trim_end_matches("-limit") };
    if !SETTINGS.contains(&name) {
        let help: String = match closest(name, SETTINGS) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => {
                format!("the settings are {}; a name is defined with `let`", SETTINGS.join(", "))
            }
        };
        return Err(Error::new(format!("there is no setting `{}`", brief(name))).help(help));
    }
    let value: &str = rest.trim_start()[word.len()..].trim();
    call.session.change(name, value).map_err(|help| {
        Error::new(format!("`{}` is not a value for `{name}`", brief(value))).help(help)
    })
}
